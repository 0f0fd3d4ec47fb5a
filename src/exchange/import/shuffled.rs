//! Refuses a paste from a PDF whose order cannot be mended.

use super::headings::{is_column_headings, is_title};
use super::ranges::{self, follows};
use super::record::Record;
use super::text_lines::Line;
use crate::error::{Error, Result};
use crate::exchange::pattern;
use crate::pack::Range;

pub(super) fn refusal(line: usize, what: &str) -> Error {
    Error::bad_file(format!(
        "from line {line}, {what}; copy the table from another PDF viewer, or a few rows at a time"
    ))
}

/// Refuses rows that hold, among their words, the ranges of rows that are missing.
pub(super) fn check_rows(rows: &[Record]) -> Result<()> {
    let own: Vec<Range> = rows.iter().filter_map(|row| ranges::first(row.cell(0))).collect();
    let Some(last) = own.iter().copied().max_by_key(|range| range.high) else { return Ok(()) };
    let inner = |row: &Record| {
        let found = pattern!(r"\S +(\d+[-–—]\d+) \pL|[.!] +(\d+) \p{Lu}").captures_iter(row.cells.last()?);
        let found = found.filter_map(|found| ranges::first(found.get(1).or(found.get(2))?.as_str()));
        Some((row.line, found.take(6).collect::<Vec<_>>()))
    };
    let mut inner =
        rows.iter().filter_map(inner).flat_map(|(line, ranges)| ranges.into_iter().map(move |range| (line, range)));
    match inner.find(|(_, range)| follows(last, *range)) {
        Some((line, first)) if inner.any(|(other, range)| other > line && follows(first, range)) => {
            Err(refusal(line, "rows that were printed side by side have run together"))
        }
        _ => Ok(()),
    }
}

/// Refuses a paste that has put several columns of results one under another, as it has their headings.
pub(super) fn check_columns(lines: &[Line]) -> Result<()> {
    let is_own_column = |line: &Line| {
        line.cells.len() == 1
            && line.start.is_none()
            && line.whole.split(' ').count() <= 2
            && is_title(&line.whole)
            && !is_column_headings(&line.whole)
    };
    for (place, die) in
        lines.iter().enumerate().filter(|(_, line)| pattern!(r"(?i)^\d?d(?:\d+|%)$").is_match(&line.whole))
    {
        let columns = lines[place + 1..].iter().take_while(|line| is_own_column(line)).count();
        let first_row = lines.get(place + 1 + columns).and_then(|line| line.start);
        if columns > 1 && first_row.is_some_and(|start| start.mark == '\n') {
            return Err(refusal(die.number, "several columns of results have been pasted one under another"));
        }
    }
    Ok(())
}
