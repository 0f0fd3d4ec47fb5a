//! From people's files to a pack: read the tables, join them, settle their dice, find their effects, write the TOML.

mod archive;
mod columns;
mod coverage;
mod delimited;
mod draft;
mod effects;
mod fantasy_grounds;
mod fields;
mod format;
mod foundry;
mod fumbles;
mod further_columns;
mod grid;
mod headings;
mod healing;
mod html;
mod leveldb;
mod links;
mod markdown;
mod markup;
mod ods;
mod page;
mod pdf_layout;
mod ranges;
mod record;
mod report;
mod roll20;
mod run_together;
mod sheet;
mod shuffled;
mod sources;
pub(super) mod stat_blocks;
mod structured;
mod text;
mod text_lines;
mod tree;
mod weights;
mod workbook;
mod write;

pub(crate) use archive::File;
pub(crate) use format::Format;
pub(super) use links::slug;
use report::ImportedTable;
pub(crate) use report::{ImportReport, ImportedRow};
pub(crate) use sources::may_hold_tables;

use super::prose::{Deed, Measures, Rule, Turn};
use crate::dice::Dice;
use crate::effect::{self, Effect};
use crate::error::{Error, Result};
use crate::pack::{MOST_PACK_BYTES, Rules};
use crate::report::{RuleWords, Words};
use draft::Draft;
use healing::ReadRow;
use report::Findings;

/// A pack made from other people's tables.
#[derive(Clone, Debug)]
pub(crate) struct Imported {
    /// Its TOML, which has been checked to load.
    pub source: String,
    pub report: ImportReport,
}

/// A table that is ready to be written.
struct Table {
    id: String,
    draft: Draft,
    roll: coverage::Roll,
    /// One for each of the draft's rows.
    readings: Vec<ReadRow>,
}

/// What the GM has said of an import.
#[derive(Clone, Copy, Default)]
pub(crate) struct ImportOptions<'a> {
    /// Left out, it is told from each file.
    pub format: Option<Format>,
    /// Left out, they are told from each table.
    pub dice: Option<&'a Dice>,
    /// The files are all that a folder holds, so those with no table are passed over.
    pub is_folder: bool,
    /// The effects that would be suggested are applied.
    pub accept: bool,
    /// The campaign's rules, which the pack follows. Left out, they are the built-in ones.
    pub rules: Option<&'a Rules>,
}

/// Makes one pack of the tables in `files`.
pub(crate) fn import(files: &[File], options: ImportOptions<'_>) -> Result<Imported> {
    let dice = options.dice;
    dice.map(Dice::totals).transpose()?;
    let mut findings = Findings::default();
    let mut drafts = read(files, options, &mut findings)?;
    links::join_locations(&mut drafts);
    fumbles::mark(&mut drafts);
    let ids = links::ids(&drafts);
    let directory = links::Directory::of(&drafts, &ids);
    let measures = Measures::of(drafts.iter().flat_map(|draft| &draft.rows).map(|row| row.text.as_str()));
    let (mut rolls, mut readings) = (Vec::new(), Vec::new());
    for (draft, id) in drafts.iter_mut().zip(&ids) {
        findings.file.clone_from(&draft.file);
        directory.gather_links(draft, id, &mut findings);
        rolls.push(coverage::settle(draft, id, dice, &mut findings)?);
        readings.push(effects::read(draft, id, measures, &directory, &mut findings));
    }
    effects::break_circles(&ids, &mut readings);
    let parts = ids.into_iter().zip(drafts).zip(rolls.into_iter().zip(readings));
    let mut tables: Vec<Table> = parts
        .map(|((id, draft), (roll, readings))| Table { id, readings: healing::wounds(&draft, readings), draft, roll })
        .collect();
    let suggestions = tables.iter_mut().flat_map(|table| &mut table.readings).flat_map(|read| &mut read.reading.rules);
    suggestions.for_each(|rule| rule.suggested &= !options.accept);
    let rules = options.rules.cloned().unwrap_or_else(Rules::built_in);
    state_assumptions(&tables, measures, &mut findings);

    let names: indexmap::IndexSet<String> = tables.iter().map(|table| sources::base_name(&table.draft.file)).collect();
    let names = Vec::from_iter(names);
    let title = if let [only] = &tables[..] { only.draft.full_title() } else { None };
    let source = write::pack(
        &title.unwrap_or_else(|| sources::stem(&tables[0].draft.file)),
        &names.join(", "),
        measures.percent,
        &tables,
        rules.followed_by_new_tables(),
    );
    let Findings { mut faults, mut remarks, .. } = findings;
    faults.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    remarks.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    Ok(Imported { report: ImportReport { tables: describe(tables, &source, rules)?, faults, remarks }, source })
}

fn read(files: &[File], options: ImportOptions<'_>, findings: &mut Findings) -> Result<Vec<Draft>> {
    let drafts = sources::read(files, options.format, options.is_folder, findings)?;
    // Each row takes at least this much of a pack, so a hopeless import stops before its rows are read.
    let least_bytes: usize = drafts.iter().flat_map(|draft| &draft.rows).map(|row| 20 + row.text.len()).sum();
    match least_bytes {
        0 => Err(Error::bad_file("no table was found")),
        bytes if bytes > MOST_PACK_BYTES => Err(too_large()),
        _ => Ok(drafts),
    }
}

fn too_large() -> Error {
    Error::limit("the pack would be larger than the limit of 16 MiB; import fewer rows at a time")
}

/// Says what the pack takes for granted, at the first row that rests on it.
fn state_assumptions(tables: &[Table], measures: Measures, findings: &mut Findings) {
    let mut state = |applies: &dyn Fn(&str, &Rule) -> bool, message: &str| {
        let mut rows =
            tables.iter().flat_map(|table| table.draft.rows.iter().zip(&table.readings).map(move |row| (table, row)));
        if let Some((table, (row, _))) =
            rows.find(|(_, (row, read))| read.reading.rules.iter().any(|rule| applies(&row.text, rule)))
        {
            findings.file.clone_from(&table.draft.file);
            findings.remark(row.line, message);
        }
    };
    state(
        &|_, rule| matches!(rule.deed, Deed::GradedBleed(_)),
        "grades of bleeding take their usual rates; change them under [bleeds]",
    );
    state(
        &|_, rule| rule.deed.is_condition("stunned") && rule.until.is_empty(),
        "a stun with no length lasts until the fight ends",
    );
    let counts_turns = |text: &str| super::pattern!(r"(?i)(?:\d |per |each |/)turn").is_match(text);
    let length = if measures.turn == Turn::Round { "a round" } else { "10 minutes" };
    state(&|text, _| measures.turn != Turn::Unclear && counts_turns(text), &format!("a turn is read as {length}"));
}

/// Loads the pack, so that the report's words are those of the effects that were really written.
fn describe(mut tables: Vec<Table>, source: &str, mut rules: Rules) -> Result<Vec<ImportedTable>> {
    if source.len() > MOST_PACK_BYTES {
        return Err(too_large());
    }
    // Loading takes more memory than anything else, and the rules have been written by now.
    tables.iter_mut().flat_map(|table| &mut table.readings).for_each(|read| read.reading.rules = Vec::new());
    let unsound = |faults| {
        Error::bad_file(format!("the imported pack does not load, which is a fault in Woundwright:\n{faults}"))
    };
    let id = rules.free_id("imported");
    rules.add_pack(&id, source).map_err(unsound)?;
    let pack = rules.find_pack(&id)?;
    let words = Words { rules: &rules, pack, now: 0 };
    let table = |(Table { id, draft, roll, readings }, loaded): (Table, &std::sync::Arc<crate::pack::Table>)| {
        let title = draft.full_title().unwrap_or_default();
        let rows = draft.rows.into_iter().zip(readings).zip(&loaded.rows).map(|((row, read), loaded)| {
            let is_read = |effect: &&Effect| match effect.deed {
                effect::Deed::Heals(_) => read.assumed_healing.is_none() || effect.guard.is_some(),
                _ => !matches!(effect.deed, effect::Deed::Note(_)),
            };
            let (mut applied, mut suggested) = (Vec::new(), Vec::new());
            for effect in loaded.effects.iter().filter(is_read) {
                match effect.once_accepted() {
                    Some(accepted) => suggested.push(accepted),
                    None => applied.push(effect.clone()),
                }
            }
            let words = RuleWords::new(words, None);
            ImportedRow {
                range: [row.range.low, row.range.high],
                label: row.range.to_string(),
                line: row.line,
                name: row.name,
                text: row.text,
                understood: words.effects(&applied),
                suggested: words.effects(&suggested),
                left: read.reading.notes().map(String::from).collect(),
                passages: read.reading.passages,
            }
        });
        let file = draft.file;
        ImportedTable {
            id,
            title,
            file,
            line: draft.line,
            dice: roll.dice.to_string(),
            dice_from: roll.origin,
            rows: rows.collect(),
        }
    };
    Ok(tables.into_iter().zip(pack.tables.values()).map(table).collect())
}

#[cfg(test)]
mod tests;
