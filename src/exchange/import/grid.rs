//! Finds the tables in rows of cells, whether they came from a sheet, a page or pasted text.

use super::columns::Columns;
use super::draft::Draft;
use super::headings::{self, Role};
use super::ranges::{self, holds_range};
use super::record::{Block, MOST_COLUMNS, Record};
use super::report::{FaultKind, Findings};

/// Rows of cells, and what stood above them.
#[derive(Debug, Default)]
pub(super) struct Grid {
    pub title: Option<String>,
    /// The dice that the words above it name.
    pub dice: Option<String>,
    pub records: Vec<Record>,
}

pub(super) fn read(mut grid: Grid, findings: &mut Findings) -> Vec<Draft> {
    if !findings.has_room_for(0) {
        return Vec::new();
    }
    super::weights::make_whole(&mut grid.records);
    grid.records.retain(|record| record.filled().next().is_some());
    for record in grid.records.iter_mut().filter(|record| record.cells.len() > MOST_COLUMNS) {
        if record.cells.drain(MOST_COLUMNS..).any(|cell| !cell.is_empty()) {
            findings.fault(FaultKind::UnreadRow, record.line, format!("cells past column {MOST_COLUMNS} are left out"));
        }
    }
    if let Some(across) = grid.records.iter().take(4).position(Record::runs_across).filter(|&at| is_turned(&grid, at)) {
        grid = turned(grid, across);
    }
    let mut drafts = Vec::new();
    for block in blocks(grid, findings).into_iter().flat_map(side_by_side) {
        match Columns::of(&block) {
            Some(columns) => drafts.extend(columns.drafts(block, findings)),
            None => {
                let first = &block.records[0];
                findings.remark(first.line, format!("passed over rows with no results, from {}", first.quoted()));
            }
        }
    }
    drafts
}

/// Ranges that run across are the table's own only if none run down.
fn is_turned(grid: &Grid, across: usize) -> bool {
    let below = &grid.records[across + 1..];
    !below.is_empty()
        && below.len() < MOST_COLUMNS
        && below.iter().all(|record| ranges::parse(record.cell(0)).is_none())
}

fn turned(mut grid: Grid, across: usize) -> Grid {
    let rows = grid.records.split_off(across);
    let line = rows[0].line;
    let column = |index: usize| Record { line, cells: rows.iter().map(|row| row.cell(index).to_string()).collect() };
    grid.records.extend((0..rows[0].cells.len()).map(column).filter(|record| record.filled().next().is_some()));
    grid
}

/// The column in which most records have a range. A heading that says so outweighs a count.
fn range_column(records: &[Record]) -> Option<usize> {
    let sample = &records[..records.len().min(500)];
    let width = sample.iter().map(|record| record.cells.len()).max()?;
    let count = |column: usize| sample.iter().filter(|record| holds_range(record.cell(column))).count();
    let counts: Vec<usize> = (0..width).map(count).collect();
    let most = *counts.iter().max().filter(|&&most| most > 0)?;
    counts.iter().position(|&count| count * 2 > most)
}

/// Cuts a grid where titles or headings interrupt its rows.
fn blocks(grid: Grid, findings: &mut Findings) -> Vec<Block> {
    let Some(mut column) = range_column(&grid.records) else { return Vec::new() };
    let mut blocks: Vec<Block> = Vec::new();
    let mut between: Vec<Record> = Vec::new();
    for record in grid.records {
        // An open end leaves one of a minimum and a maximum empty.
        let is_open = record.cell(column).is_empty() && holds_range(record.cell(column + 1)) && !blocks.is_empty();
        if between.last().is_some_and(Record::is_headings) && !holds_range(record.cell(column)) {
            column = record.cells.iter().position(|cell| holds_range(cell)).filter(|_| !is_open).unwrap_or(column);
        }
        if !holds_range(record.cell(column)) && !is_open {
            between.push(record);
            continue;
        }
        let start = |record: &Record| ranges::first(record.cell(column)).map(|range| range.low);
        let restarts = |block: &Block| {
            start(&record).is_some_and(|low| {
                block.records.iter().rev().find_map(start).is_some_and(|last| low <= last)
                    && start(&block.records[0]).is_some_and(|first| low <= first.map(|first| first + 1))
            })
        };
        let is_repeat =
            |block: &Block| between.len() == 1 && between[0].cells == block.headings.cells && !restarts(block);
        match blocks.last_mut() {
            Some(block) if between.is_empty() || is_repeat(block) => between.clear(),
            Some(block) if !restarts(block) && !between.iter().any(Record::is_headings) => {
                block.records.append(&mut between)
            }
            before => {
                let inherited = before.map(|block| block.headings.clone());
                let mut block = opened(std::mem::take(&mut between), inherited, findings);
                if blocks.is_empty() {
                    (block.title, block.dice) = (block.title.or(grid.title.clone()), block.dice.or(grid.dice.clone()));
                }
                blocks.push(block);
            }
        }
        blocks.last_mut().expect("a block is open").records.push(record);
    }
    if let Some(last) = blocks.last_mut() {
        last.records.append(&mut between);
    }
    blocks
}

/// A block, from the records above its first row.
fn opened(mut above: Vec<Record>, inherited: Option<Record>, findings: &mut Findings) -> Block {
    let is_wide =
        |record: &Record| record.filled().count() >= 2 || (record.cell(0).is_empty() && record.cells.len() == 2);
    let place = above
        .iter()
        .rposition(Record::is_headings)
        .or(above.len().checked_sub(1).filter(|&last| is_wide(&above[last])));
    let headings = place.map(|place| above.remove(place)).or(inherited).unwrap_or_default();
    let is_title = |record: &Record| record.filled().count() == 1 && record.filled().all(headings::is_title);
    let title =
        above.iter().rposition(is_title).and_then(|place| above.remove(place).filled().next().map(String::from));
    for record in &above {
        findings.remark(record.line, format!("passed over {}, which is no row", record.quoted()));
    }
    Block { dice: title.as_deref().and_then(headings::dice_in), title, headings, records: Vec::new() }
}

/// Splits tables that are printed beside one another, and joins up one that is printed in several columns.
fn side_by_side(block: Block) -> Vec<Block> {
    let is_range = |column: &usize| {
        let mut cells =
            block.records.iter().take(50).map(|record| record.cell(*column)).filter(|cell| !cell.is_empty()).peekable();
        let is_headed = block.headings.cells.is_empty() || headings::role(block.headings.cell(*column)) == Role::Range;
        is_headed && cells.peek().is_some() && cells.all(holds_range)
    };
    let width = block.records.iter().map(|record| record.cells.len()).max().unwrap_or(0);
    let starts: Vec<usize> = (0..width).filter(is_range).chain([width]).collect();
    if starts.len() < 3
        || starts.windows(2).any(|pair| pair[1] - pair[0] < 2)
        || block.records[0].cells[..starts[0].min(block.records[0].cells.len())].iter().any(|cell| !cell.is_empty())
    {
        return vec![block];
    }
    let mut parts: Vec<Block> = Vec::new();
    for pair in starts.windows(2) {
        let slice = |record: &Record| Record {
            line: record.line,
            cells: (pair[0]..pair[1]).map(|column| record.cell(column).into()).collect(),
        };
        let records: Vec<Record> =
            block.records.iter().map(slice).filter(|record| record.filled().next().is_some()).collect();
        let range = |record: Option<&Record>| ranges::first(record?.cell(0));
        let goes_on = |before: &&mut Block| {
            range(before.records.last()).zip(range(records.first())).is_some_and(|(a, b)| ranges::follows(a, b))
        };
        match parts.last_mut().filter(goes_on) {
            Some(before) => before.records.extend(records),
            None => parts.push(Block {
                title: block.title.clone(),
                dice: block.dice.clone(),
                headings: slice(&block.headings),
                records,
            }),
        }
    }
    parts
}
