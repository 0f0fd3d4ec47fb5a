//! Works out what each column of a block holds, and makes a table of each column of results.

use super::draft::{Draft, DraftRow, as_sentence};
use super::headings::{self, Role};
use super::ranges::{self, holds_range};
use super::record::{Block, Record};
use super::report::{FaultKind, Findings};
use crate::names::{excerpt, fold};
use crate::pack::Range;
use indexmap::IndexMap;
use std::collections::HashSet;

/// Where a row's totals are given.
#[derive(Clone, Copy)]
enum Totals {
    Range(usize),
    Between(usize, usize),
    Weight(usize),
}

pub(super) struct Columns {
    totals: Totals,
    dice: Option<usize>,
    /// It names the table that the row belongs to.
    group: Option<usize>,
    name: Option<usize>,
    /// For each table, the columns that make up its text.
    results: Vec<Vec<usize>>,
    details: Vec<usize>,
}

impl Columns {
    pub(super) fn of(block: &Block) -> Option<Self> {
        let width = block.records.iter().map(|record| record.cells.len()).max()?;
        let mut roles: Vec<Role> = (0..width).map(|column| headings::role(block.headings.cell(column))).collect();
        // A remark under the table, or a stray cell, says nothing of its columns.
        let rows: Vec<&Record> = block.records.iter().filter(|record| record.filled().any(holds_range)).collect();
        let cells = |column: usize| rows.iter().map(move |record| record.cell(column)).filter(|cell| !cell.is_empty());
        let mostly = |column: usize, test: &dyn Fn(&str) -> bool| {
            cells(column).take(500).filter(|cell| test(cell)).count() * 2 > cells(column).take(500).count()
        };
        let numeric: Vec<usize> = (0..width).filter(|&column| mostly(column, &holds_range)).collect();
        let totals = totals(block, &roles, &numeric)?;
        // Over words, a "D" is one of the severities A to E, and no die.
        for column in (0..width).filter(|column| !numeric.contains(column) && block.headings.cell(*column).len() == 1) {
            roles[column] = Role::Unknown;
        }
        let is_free = |column: &usize| match totals {
            Totals::Range(own) | Totals::Weight(own) => own != *column,
            Totals::Between(low, high) => low != *column && high != *column,
        };
        let mut rest: Vec<usize> =
            (0..width).filter(is_free).filter(|&column| cells(column).next().is_some()).collect();
        let mut take = |test: &dyn Fn(usize) -> bool| rest.extract_if(.., |column| test(*column)).next();
        let dice = take(&|column| roles[column] == Role::Dice);
        let is_named = |column: usize| {
            ["table", "table name", "chart"].contains(&block.headings.cell(column).to_lowercase().as_str())
        };
        let group = take(&is_named).or_else(|| {
            take(&|column| !numeric.contains(&column) && tells_tables_apart(block, totals, column, roles[column]))
        });

        let is_prose = |cell: &str| {
            cell.contains(char::is_alphabetic)
                && !["true", "false", "yes", "no"].contains(&cell.to_lowercase().as_str())
        };
        let prose: Vec<usize> = rest.iter().copied().filter(|&column| mostly(column, &is_prose)).collect();
        let with = |wanted: &[Role]| {
            prose.iter().copied().filter(|&column| wanted.contains(&roles[column])).collect::<Vec<_>>()
        };
        let (mut texts, mut unknown) = (with(&[Role::Text]), with(&[Role::Unknown]));
        let words = |column: usize| {
            cells(column).map(|cell| cell.split(' ').count()).sum::<usize>() / cells(column).count().max(1)
        };
        let mut name = with(&[Role::Name]).into_iter().chain(with(&[Role::Group])).next();
        if name.is_none()
            && let Some(&first) = unknown.first()
        {
            let is_label = words(first) <= 4 && !mostly(first, &|cell| cell.ends_with('.'));
            let is_beside_text = texts.iter().any(|&text| text > first) && unknown.len() == 1;
            if is_label && (is_beside_text || (block.headings.cells.is_empty() && unknown.len() > 1)) {
                name = Some(unknown.remove(0));
            }
        }
        // Beside several longer columns, a short "Result" only names the row.
        if let ([text], [_, _, ..], None) = (&texts[..], &unknown[..], name)
            && unknown.iter().all(|&column| words(column) > words(*text))
        {
            name = texts.pop();
        }
        let results = match (texts.is_empty(), unknown.is_empty()) {
            (false, _) => vec![texts],
            (true, false) if block.headings.cells.is_empty() && unknown.len() == 2 => vec![unknown],
            (true, false) => unknown.into_iter().map(|column| vec![column]).collect(),
            (true, true) => vec![vec![name.take().or(prose.first().copied())?]],
        };
        rest.retain(|column| Some(*column) != name && !results.iter().flatten().any(|result| result == column));
        Some(Self { totals, dice, group, name, results, details: rest })
    }

    pub(super) fn drafts(&self, block: Block, findings: &mut Findings) -> Vec<Draft> {
        let heading = |column: usize| match block.headings.cell(column) {
            "" => format!("Column {}", column + 1),
            heading => heading.into(),
        };
        if let (false, Some(first)) = (self.details.is_empty(), block.records.first()) {
            let names: Vec<String> = self.details.iter().map(|&column| heading(column)).collect();
            findings
                .remark(first.line, format!("these columns are kept with each row: {}", excerpt(&names.join(", "))));
        }
        let mut groups: IndexMap<String, (&str, Vec<&Record>)> = IndexMap::new();
        let mut group = "";
        for record in &block.records {
            // A name that is given once holds for the rows below it.
            group = self.group.map(|column| record.cell(column)).filter(|cell| !cell.is_empty()).unwrap_or(group);
            groups.entry(fold(group.trim_end_matches(['.', ':']))).or_insert((group, Vec::new())).1.push(record);
        }
        let mut drafts = Vec::new();
        for (group, records) in groups.into_values() {
            let rows = self.ranged(&records, findings);
            let own_dice =
                self.dice.and_then(|column| records.iter().find_map(|record| headings::formula(record.cell(column))));
            let (Totals::Range(first) | Totals::Between(first, _) | Totals::Weight(first)) = self.totals;
            let dice = own_dice.or_else(|| headings::dice_in(block.headings.cell(first))).or(block.dice.clone());
            for result in &self.results {
                let column = (self.results.len() > 1).then(|| heading(result[0]));
                let own = Some(block.headings.cell(result[0]))
                    .filter(|own| !own.is_empty() && column.is_none() && headings::role(own) != Role::Text);
                let title =
                    Some(group).filter(|group| !group.is_empty()).or(block.title.as_deref()).or(own).map(String::from);
                let weighted = matches!(self.totals, Totals::Weight(_));
                let mut draft = Draft {
                    line: records[0].line,
                    title,
                    column,
                    dice: dice.clone().filter(|_| !weighted),
                    weighted,
                    ..Draft::default()
                };
                for (ranges, records) in &rows {
                    let row = self.row(records, result, &heading);
                    let details: usize =
                        row.details.iter().map(|(heading, cell)| heading.len() + cell.len() + 48).sum();
                    let size =
                        size_of::<DraftRow>() + row.text.len() + row.name.as_ref().map_or(0, String::len) + details;
                    if !findings.has_room_for(size * ranges.len()) {
                        return drafts;
                    }
                    draft.rows.extend(ranges.iter().map(|&range| DraftRow { range, ..row.clone() }));
                }
                drafts.push(draft);
            }
        }
        drafts.retain(|draft| !draft.rows.is_empty());
        drafts
    }

    /// Each row's ranges, with its record and any that its text runs on into.
    fn ranged<'a>(&self, records: &[&'a Record], findings: &mut Findings) -> Vec<(Vec<Range>, Vec<&'a Record>)> {
        let mut rows: Vec<(Vec<Range>, Vec<&Record>)> = Vec::new();
        for &record in records {
            let next = rows.last().and_then(|(ranges, _)| ranges[0].high).map(|high| high + 1);
            let end = |column: usize| ranges::first(record.cell(column));
            let (column, ranges) = match self.totals {
                Totals::Range(column) => (column, ranges::parse(record.cell(column))),
                Totals::Weight(column) => {
                    let (low, weight) =
                        (next.unwrap_or(1), end(column).and_then(|weight| weight.high).filter(|&weight| weight > 0));
                    (column, weight.map(|weight| vec![(low..=low + weight - 1).into()]))
                }
                Totals::Between(low, high) => {
                    let is_last = std::ptr::eq(record, records[records.len() - 1]);
                    let is_unread =
                        |column: usize| end(column).is_none() && !["", "+", "-"].contains(&record.cell(column));
                    let range = match (end(low), end(high)) {
                        _ if is_unread(low) || is_unread(high) => None,
                        (Some(low), None) if is_last => Some(Range { high: None, ..low }),
                        (Some(low), high) => Some(Range { low: low.low, high: high.unwrap_or(low).high }),
                        (None, high) => high.filter(|_| rows.is_empty()).map(|high| Range { low: None, ..high }),
                    };
                    (low, range.filter(|range| !range.band().is_empty()).map(|range| vec![range]))
                }
            };
            let cell = record.cell(column);
            let runs_on = cell.is_empty() && record.filled().all(|cell| cell.starts_with(char::is_lowercase));
            if let Some(ranges) = ranges {
                rows.push((ranges, vec![record]));
            } else if let Some(range) = ranges::from_date(cell, next) {
                findings.fault(FaultKind::Date, record.line, format!("the date `{cell}` is read as the range {range}"));
                rows.push((vec![range], vec![record]));
            } else if let Some((_, above)) = rows.last_mut().filter(|_| runs_on) {
                above.push(record);
            } else {
                let message = format!("{} has no range that can be read, so it is left out", record.quoted());
                findings.fault(FaultKind::UnreadRow, record.line, message);
            }
        }
        rows
    }

    fn row(&self, records: &[&Record], result: &[usize], heading: &dyn Fn(usize) -> String) -> DraftRow {
        let cell = |column: usize| {
            let parts: Vec<&str> =
                records.iter().map(|record| record.cell(column)).filter(|cell| !cell.is_empty()).collect();
            Some(parts.join(" ")).filter(|text| !text.is_empty())
        };
        DraftRow {
            line: records[0].line,
            name: self.name.and_then(cell),
            text: result
                .iter()
                .filter_map(|&column| cell(column))
                .reduce(|text, more| as_sentence(text) + " " + &more)
                .unwrap_or_default(),
            details: self.details.iter().filter_map(|&column| Some((heading(column), cell(column)?))).collect(),
            ..DraftRow::default()
        }
    }
}

fn totals(block: &Block, roles: &[Role], numeric: &[usize]) -> Option<Totals> {
    let headed = |role: Role| numeric.iter().copied().find(|&column| roles[column] == role);
    if let Some((low, high)) = headed(Role::Minimum).zip(headed(Role::Maximum)) {
        return Some(Totals::Between(low, high));
    }
    let first = headed(Role::Range)
        .or_else(|| numeric.iter().copied().find(|&column| !matches!(roles[column], Role::Weight | Role::Detail)));
    let Some(first) = first else {
        return headed(Role::Weight).map(Totals::Weight).or(numeric.first().copied().map(Totals::Range));
    };
    // Two columns of numbers are a minimum and a maximum if each row takes up where the last left off.
    let number = |record: &Record, column: usize| record.cell(column).parse::<i32>().ok().map(i64::from);
    let joins =
        |pair: &&[Record]| number(&pair[0], first + 1).is_some_and(|high| number(&pair[1], first) == Some(high + 1));
    let is_pair = numeric.contains(&(first + 1))
        && roles[first + 1] == Role::Unknown
        && block.records.windows(2).filter(joins).count() * 2 >= block.records.len();
    // Ages or prices are numbers too, but none of them takes up where another left off.
    let own: Vec<Range> =
        block.records.iter().take(500).filter_map(|record| ranges::first(record.cell(first))).collect();
    let has_steps = own.iter().any(|before| own.iter().any(|next| ranges::follows(*before, *next)));
    let is_roll = first == 0 || roles[first] != Role::Unknown || block.dice.is_some() || has_steps;
    if is_pair { Some(Totals::Between(first, first + 1)) } else { is_roll.then_some(Totals::Range(first)) }
}

/// Whether ranges repeat in the block, but hardly within the rows that share a value in `column`.
fn tells_tables_apart(block: &Block, totals: Totals, column: usize, role: Role) -> bool {
    let (Totals::Range(first) | Totals::Between(first, _) | Totals::Weight(first)) = totals;
    let mut value = "";
    let keyed = block.records.iter().map(|record| {
        value = Some(record.cell(column)).filter(|cell| !cell.is_empty()).unwrap_or(value);
        (value, record.cell(first))
    });
    let pairs: HashSet<(&str, &str)> = keyed.collect();
    let groups = pairs.iter().map(|pair| pair.0).collect::<HashSet<_>>().len();
    let starts = pairs.iter().map(|pair| ranges::first(pair.1).map(|range| range.low)).collect::<HashSet<_>>().len();
    let rows = block.records.len();
    (role == Role::Group || column < first) && groups > 1 && groups * 2 <= rows && starts + groups - 1 <= pairs.len()
}
