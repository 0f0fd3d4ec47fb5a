//! Gives tables their ids, and joins them: by their source's own links, and from a location chart to its tables.

use super::draft::{Draft, DraftRow, Link};
use super::ranges;
use super::report::{FaultKind, Findings};
use crate::exchange::pattern;
use crate::names::{excerpt, fold};
use indexmap::IndexSet;
use std::collections::HashMap;

/// Charts are looked for only among this many tables, and have at most this many rows.
const LARGEST_SEARCH: usize = 100;

const LONGEST_ID: usize = 48;

/// The id that a title gives: `Slash Table (Class B)` is `slash`.
pub(in crate::exchange) fn slug(title: &str) -> String {
    let title = fold(title);
    let bare = pattern!(
        r"^location: |^(?:table|chart) [\d.-]+:? |^the (?:table|chart)$| ?\([^)]*\)| [-–—] .*%.*|\b\d*d(?:\d+\b|%)"
    )
    .replace_all(&title, "");
    let words = |text: &str| {
        text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect::<Vec<_>>()
    };
    let mut kept = words(&bare);
    kept.retain(|word| !["table", "chart"].contains(&word.as_str()));
    let id = if kept.is_empty() { words(&title) } else { kept }.join("-");
    id[..id.floor_char_boundary(LONGEST_ID)].trim_end_matches('-').into()
}

/// A different id for each table. Every table has a title by now.
pub(super) fn ids(drafts: &[Draft]) -> Vec<String> {
    let (mut ids, mut uses) = (IndexSet::new(), HashMap::<String, usize>::new());
    for draft in drafts {
        let base =
            Some(slug(&draft.full_title().unwrap_or_default())).filter(|id| !id.is_empty()).unwrap_or("table".into());
        let used = uses.entry(base.clone()).or_default();
        loop {
            *used += 1;
            if ids.insert(if *used == 1 { base.clone() } else { format!("{base}-{used}") }) {
                break;
            }
        }
    }
    ids.into_iter().collect()
}

/// Finds tables by their keys and names.
pub(super) struct Directory {
    by_key: HashMap<String, String>,
    /// A name that two tables share finds neither.
    by_name: HashMap<String, Option<String>>,
}

impl Directory {
    pub(super) fn of(drafts: &[Draft], ids: &[String]) -> Self {
        let (mut by_name, mut by_piece) = (HashMap::new(), HashMap::new());
        for (draft, id) in drafts.iter().zip(ids) {
            // Rows leave out what a title has before or after the name: "Limb Table - [XY]", "Crits: Limbs".
            let title = draft.full_title().unwrap_or_default();
            let pieces = pattern!(r": | [-–—|] |[\[\]]").split(&title).chain(draft.key.as_deref());
            let names: IndexSet<String> =
                pieces.map(|piece| singular(&slug(piece.trim_start_matches(|c: char| !c.is_alphabetic())))).collect();
            for (names, known) in [(IndexSet::from([singular(&slug(&title))]), &mut by_name), (names, &mut by_piece)] {
                for name in names.into_iter().filter(|name| !name.is_empty()) {
                    known.entry(name).and_modify(|shared| *shared = None).or_insert(Some(id.clone()));
                }
            }
        }
        by_piece.extend(by_name);
        let by_key = drafts.iter().zip(ids).filter_map(|(draft, id)| Some((draft.key.clone()?, id.clone()))).collect();
        Self { by_key, by_name: by_piece }
    }

    pub(super) fn named(&self, name: &str) -> Option<String> {
        self.by_name.get(&singular(&slug(name)))?.clone()
    }

    pub(super) fn follow(&self, link: &Link) -> Option<String> {
        link.key.as_ref().and_then(|key| self.by_key.get(key).cloned()).or_else(|| self.named(&link.name))
    }

    /// Makes one row of a result and the working links that share its range, and reports the links that lead nowhere.
    pub(super) fn gather_links(&self, draft: &mut Draft, id: &str, findings: &mut Findings) {
        let mut by_range = HashMap::new();
        let mut rows: Vec<DraftRow> = Vec::new();
        for mut row in std::mem::take(&mut draft.rows) {
            row.links.retain(|link| !link.may_be_other || self.follow(link).is_some());
            let is_sound = !row.links.is_empty() && row.links.iter().all(|link| self.follow(link).is_some());
            for link in row.links.iter().filter(|link| self.follow(link).is_none()) {
                let message = format!(
                    "in {id}, the row {} links to the table `{}`, which is missing; import its file too",
                    row.range,
                    excerpt(&link.name)
                );
                findings.fault(FaultKind::MissingLink, row.line, message);
            }
            let place = *by_range.entry(row.range).or_insert(rows.len());
            match rows.get_mut(place).filter(|_| is_sound && draft.overlaps_are_meant) {
                Some(first) => first.links.append(&mut row.links),
                None => rows.push(row),
            }
        }
        draft.rows = rows;
    }
}

fn singular(id: &str) -> String {
    pattern!(r"(?:ies|y|s)\b").replace_all(id, "").into()
}

/// Links each row of a location chart to that location's table. Where each location has several tables, such as a
/// serious and a critical one, the chart is copied for each.
pub(super) fn join_locations(drafts: &mut Vec<Draft>) {
    if drafts.len() > LARGEST_SEARCH {
        return;
    }
    for (index, draft) in drafts.iter_mut().enumerate() {
        draft.key.get_or_insert_with(|| format!("#{index}"));
    }
    let is_chart = |draft: &Draft| {
        draft.rows.len() <= LARGEST_SEARCH && draft.rows.iter().all(|row| row.links.is_empty() && place(row).len() <= 5)
    };
    let is_titled = |draft: &Draft| {
        pattern!(r"(?i)location|where|body|\bparts?\b|zone|area").is_match(draft.title.as_deref().unwrap_or(""))
    };
    let mut charts = (0..drafts.len()).filter(|&index| {
        is_chart(&drafts[index]) && drafts[index].column.is_none() && (index == 0 || is_titled(&drafts[index]))
    });
    let Some((chart, targets)) = charts.find_map(|chart| Some((chart, targets(drafts, chart)?))) else { return };
    let is_single = targets.len() == 1;
    for (column, keys) in targets {
        let mut rows = drafts[chart].rows.clone();
        for (row, key) in rows.iter_mut().zip(keys) {
            row.links.extend(key.map(|key| Link { key: Some(key), name: row.text.clone(), may_be_other: false }));
        }
        let Draft { file, line, title, dice, weighted, .. } = &drafts[chart];
        if is_single || column.is_none() {
            drafts[chart].rows = rows;
        } else {
            rows.iter_mut().for_each(|row| drop(row.links.drain(..row.links.len().saturating_sub(1))));
            drafts.push(Draft {
                file: file.clone(),
                line: *line,
                title: title.clone(),
                dice: dice.clone(),
                weighted: *weighted,
                column,
                rows,
                ..Draft::default()
            });
        }
    }
}

/// For each set of tables that serves the chart, the key of the table for each of its rows.
type Targets = Vec<(Option<String>, Vec<Option<String>>)>;

fn targets(drafts: &[Draft], chart: usize) -> Option<Targets> {
    let others = || drafts.iter().enumerate().filter(|&(index, _)| index != chart).map(|(_, draft)| draft);
    let columns: IndexSet<Option<&String>> = others().map(|draft| draft.column.as_ref()).collect();
    // The locations are the titles of tables, or the headings of one table's columns.
    let mut sets = Vec::new();
    sets.push((None, others().filter_map(|draft| Some((draft, draft.column.as_deref()?))).collect::<Vec<_>>()));
    for column in columns {
        let titled = others()
            .filter(|draft| draft.column.as_ref() == column)
            .filter_map(|draft| Some((draft, draft.title.as_deref()?)));
        sets.push((column.cloned(), titled.collect()));
    }
    let rows = &drafts[chart].rows;
    let keys = |tables: &[(&Draft, &str)]| rows.iter().map(|row| best(row, tables)?.key.clone()).collect::<Vec<_>>();
    let serves = |keys: &[Option<String>]| {
        keys.iter().flatten().count() * 2 > rows.len() && keys.iter().flatten().collect::<IndexSet<_>>().len() > 1
    };
    let mut found: Targets =
        sets.into_iter().map(|(column, tables)| (column, keys(&tables))).filter(|(_, keys)| serves(keys)).collect();
    found.dedup_by_key(|(column, _)| column.clone());
    Some(found).filter(|found| !found.is_empty())
}

/// The one table whose label gives the row's range, or else shares the most words with it.
fn best<'a>(row: &DraftRow, tables: &[(&'a Draft, &str)]) -> Option<&'a Draft> {
    let own = place(row);
    let score = |label: &str| {
        let range =
            pattern!(r"\(([^)]*)\)$").captures(label).and_then(|found| ranges::parse(&found[1])).unwrap_or_default();
        let holds =
            range.iter().any(|range| range.low <= row.range.low && row.range.band().end() <= range.band().end());
        let is_shared = |word: &&String| {
            own.iter().any(|own| {
                own == *word || (own.len().min(word.len()) >= 5 && (own.starts_with(*word) || word.starts_with(own)))
            })
        };
        let words = stems(label);
        let (sides, parts): (Vec<&String>, Vec<&String>) =
            words.iter().filter(is_shared).partition(|word| ["left", "right"].contains(&word.as_str()));
        usize::from(holds) * 100 + parts.len() * 10 + sides.len().min(parts.len())
    };
    let scores: Vec<usize> = tables.iter().map(|(_, label)| score(label)).collect();
    let top = *scores.iter().max().filter(|&&top| top > 0)?;
    let mut winners = tables.iter().zip(&scores).filter(|(_, score)| **score == top);
    winners.next().filter(|_| winners.next().is_none()).map(|((draft, _), _)| *draft)
}

fn place(row: &DraftRow) -> Vec<String> {
    stems(row.text.split('(').next().unwrap_or(""))
}

fn stems(text: &str) -> Vec<String> {
    let general = "hit table chart location critical crit injury injurie wound severity effect the and";
    let text = fold(&excerpt(text));
    let words = text.split(|c: char| !c.is_alphabetic()).map(|word| word.strip_suffix('s').unwrap_or(word));
    words
        .filter(|word| word.len() >= 3 && !general.split(' ').any(|general| general == *word))
        .map(String::from)
        .collect()
}
