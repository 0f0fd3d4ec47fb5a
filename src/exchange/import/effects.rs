//! Finds the effects of a table's rows, from their prose, their further columns and their links.

use super::draft::{Draft, DraftRow, as_sentence};
use super::fields::{Fields, name_rows};
use super::further_columns::{Column, with_unit};
use super::links::Directory;
use super::markup;
use super::report::{FaultKind, Findings};
use crate::exchange::pattern;
use crate::exchange::prose::{self, Context, Deed, Measures, ReadAs, Reader, Reading};
use crate::pack::Range;
use std::collections::{HashMap, HashSet};

pub(super) fn read(
    draft: &mut Draft,
    id: &str,
    measures: Measures,
    tables: &Directory,
    findings: &mut Findings,
) -> Vec<Reading> {
    // A spreadsheet or a paste may hold the markup of whatever it was copied from.
    for row in &mut draft.rows {
        let cells = row.details.iter_mut().map(|(_, cell)| cell);
        cells.chain([&mut row.text]).for_each(|text| *text = markup::without_markup(text));
    }
    name_rows(&mut draft.rows);
    let (title, texts) = (draft.full_title().unwrap_or_default(), draft.rows.iter().map(|row| row.text.as_str()));
    let reader = if draft.is_fumbles { Reader::Fumbler } else { Reader::of(&title, texts) };
    // A table with links of its own says in them, and not in its prose, what is rolled next.
    let has_links = draft.rows.iter().any(|row| !row.links.is_empty());
    let find_table = |name: &str| tables.named(name).filter(|found| !has_links && found != id);
    let context = Context { measures, reader, find_table: &find_table };
    let fields = Fields::of(&draft.rows);
    let mut readings: Vec<Reading> = draft.rows.iter().map(|row| read_row(row, &fields, tables, &context)).collect();
    if draft.is_fumbles {
        readings.iter_mut().for_each(Reading::deal_the_weapon);
    }
    let ranges: Vec<Range> = draft.rows.iter().map(|row| row.range).collect();
    let names: Vec<&str> = draft.rows.iter().map(|row| row.name.as_deref().unwrap_or("")).collect();
    for index in prose::resolve_likenesses(&mut readings, &ranges, &names) {
        let row = &draft.rows[index];
        findings.fault(
            FaultKind::MissingLink,
            row.line,
            format!("in {id}, the row {} is said to be like a row that the table does not have", row.range),
        );
        readings[index] = Reading::unread(&row.text);
    }
    readings
}

fn read_row(row: &DraftRow, fields: &Fields, tables: &Directory, context: &Context<'_>) -> Reading {
    if row.fills_gap {
        return Reading::default();
    }
    let (text, mut details) = fields.split(&row.text);
    let mut text = text.to_string();
    // Within a row's text, a cure is one sentence, and whatever follows it is about the injury again.
    for (heading, cell) in &mut details {
        if let (Column::Remedy, Some((cure, rest))) = (Column::of(heading, cell), cell.split_once(". ")) {
            (*cell, text) = (cure, format!("{} {rest}", as_sentence(text)));
        }
    }
    details.extend(row.details.iter().map(|(heading, cell)| (&**heading, &**cell)));
    let cells = Vec::from_iter(details.into_iter().map(|(heading, cell)| (heading, with_unit(heading, cell))));
    let details = cells.iter().map(|(heading, cell)| (Column::of(heading, cell), heading, cell.as_str()));
    for (column, _, cell) in details.clone() {
        if let Column::Phrase(label) = column {
            text = format!("{} {label}{cell}", as_sentence(text));
        }
    }
    let mut reading = prose::read(row.name.as_deref(), &text, context);
    let mut aside = Vec::new();
    for (column, heading, cell) in details {
        let note = format!("{heading}: {cell}");
        match column {
            Column::Phrase(_) => {}
            Column::Aside => aside.push(note),
            Column::Later => reading.add_note(note),
            Column::Other => {
                // What the column is for is not known, so any effects in its words are only suggested.
                let words = Some(cell).filter(|cell| pattern!(r"\pL{3}").is_match(cell));
                let found = words.map(|words| prose::read(None, words, context).rules).unwrap_or_default();
                reading.suggest(found);
                reading.add_note(note);
            }
            Column::Save => {
                reading.suggest_all();
                reading.add_note(note);
            }
            Column::Remedy => {
                let remedy = prose::read(None, &format!("Remedy: {cell}"), context);
                let is_read = remedy.passages.iter().all(|passage| passage.read_as == ReadAs::Understood);
                let healers = remedy.healers();
                aside.extend((healers.is_empty() || !is_read).then_some(note));
                reading.heal_with(healers);
            }
        }
    }
    reading.use_own_cures();
    if !aside.is_empty() {
        reading.add_aside(aside.join("; "));
    }
    for link in &row.links {
        match tables.follow(link) {
            Some(id) => {
                let named = reading.passages.iter_mut().filter(|passage| passage.text.starts_with("Roll on"));
                named.for_each(|passage| passage.read_as = ReadAs::Understood);
                reading.rules.push(Deed::Table(id).into());
            }
            None => reading.add_note(format!("Roll on {}, which was not imported", link.name)),
        }
    }
    if row.text.is_empty() && row.name.is_none() && row.links.is_empty() {
        reading.add_note("The source leaves this row blank.");
    }
    reading
}

/// Turns the links of tables that could only roll one another for ever into notes.
pub(super) fn break_circles(ids: &[String], tables: &mut [Vec<Reading>]) {
    let index: HashMap<&str, usize> = ids.iter().map(String::as_str).zip(0..).collect();
    let target = |deed: &Deed| if let Deed::Table(id) = deed { index.get(id.as_str()).copied() } else { None };
    // For each row, its table and how many of its links are not yet known to end.
    let (mut rows, mut waiting_on) = (Vec::new(), vec![Vec::new(); tables.len()]);
    let mut ending = Vec::new();
    for (table, reading) in tables.iter().enumerate().flat_map(|(table, rows)| rows.iter().map(move |row| (table, row)))
    {
        let links: HashSet<usize> = reading.rules.iter().filter_map(|rule| target(&rule.deed)).collect();
        links.iter().for_each(|&link| waiting_on[link].push(rows.len()));
        ending.extend(links.is_empty().then_some(table));
        rows.push((table, links.len()));
    }
    let mut ends = vec![false; tables.len()];
    while let Some(table) = ending.pop() {
        ends[table] = true;
        for row in std::mem::take(&mut waiting_on[table]) {
            rows[row].1 -= 1;
            ending.extend((rows[row].1 == 0).then_some(rows[row].0));
        }
    }
    for reading in tables.iter_mut().zip(&ends).filter(|(_, ends)| !**ends).flat_map(|(rows, _)| rows) {
        let endless = reading.rules.extract_if(.., |rule| target(&rule.deed).is_some_and(|link| !ends[link]));
        let notes: Vec<String> =
            endless.filter_map(|rule| Some(format!("Roll on {}", ids[target(&rule.deed)?]))).collect();
        notes.into_iter().for_each(|note| reading.add_note(note));
    }
}
