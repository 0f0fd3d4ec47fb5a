//! The lines of pasted text, each cut into cells, with any range that it starts with.

use super::draft::tidy;
use super::headings::{self, Role};
use super::ranges;
use crate::exchange::pattern;
use crate::pack::Range;

pub(super) struct Line {
    pub number: usize,
    pub cells: Vec<String>,
    pub after_blank: bool,
    /// A form feed follows it, as pdftotext writes after each page.
    pub ends_page: bool,
    /// Set if it starts with a range. That is then its first cell.
    pub start: Option<Start>,
    /// The line as it would read in the middle of a row.
    pub whole: String,
}

#[derive(Clone, Copy)]
pub(super) struct Start {
    pub range: Range,
    /// What comes after the range: a tab, a mark, a space, or a line end.
    pub mark: char,
    /// What follows reads like the middle of a sentence.
    pub weak: bool,
}

pub(super) fn lines(numbered: Vec<(&str, usize)>) -> Vec<Line> {
    let (mut lines, mut after_blank) = (Vec::<Line>::new(), false);
    let mut columns: Option<Vec<usize>> = None;
    for (raw, number) in numbered {
        if let Some(last) = lines.last_mut().filter(|_| raw.starts_with('\u{c}')) {
            last.ends_page = true;
        }
        let raw = raw.trim_start_matches('\u{c}');
        let headings = column_starts(raw);
        let is_headings = headings.is_some();
        columns = headings.or(columns);
        let is_row = |cells: &Vec<String>| is_headings || cells[0].is_empty() || ranges::parse(&cells[0]).is_some();
        let aligned = columns.as_ref().and_then(|starts| cut(raw, starts)).filter(is_row);
        columns = columns.filter(|_| aligned.is_some());
        // A row can run on past the headings that a new page repeats.
        let mut last_lines = lines.iter().enumerate().rev().take(4);
        let row = last_lines.find(|(_, line)| line.start.is_some() && raw.trim_start().starts_with(char::is_lowercase));
        let above = row.map(|(place, _)| place).or(lines.len().checked_sub(1));
        if let (Some(cells), Some(above)) =
            (aligned.as_ref().filter(|cells| cells[0].is_empty()), above.map(|above| &mut lines[above]))
        {
            let wrapped = above.cells.iter_mut().zip(cells).filter(|(_, more)| !more.is_empty());
            wrapped.for_each(|(cell, more)| cell.extend([" ", more]));
            after_blank = raw.trim().is_empty();
            continue;
        }
        let raw = raw.trim_start_matches(|c: char| c.is_whitespace() || "|•·>#".contains(c) && !raw.starts_with(">="));
        let raw = pattern!(r"^[-*] +(\**\d)").replace(raw, "$1").replace("**", "");
        let mut cells =
            aligned.unwrap_or_else(|| raw.trim_end_matches(['|', ' ', '\t']).split(['\t', '|']).map(tidy).collect());
        if !cells.iter().any(|cell| cell.contains(char::is_alphanumeric)) {
            after_blank = true;
            continue;
        }
        let whole = tidy(&cells.join(" "));
        let start = take_range(&mut cells);
        lines.push(Line {
            number,
            cells,
            after_blank: std::mem::take(&mut after_blank),
            ends_page: false,
            start,
            whole,
        });
    }
    lines
}

/// Moves a range at the start of the first cell into a cell of its own.
fn take_range(cells: &mut Vec<String>) -> Option<Start> {
    if let Some(ranges) = ranges::parse(&cells[0]) {
        let mark = if cells.len() > 1 { '\t' } else { '\n' };
        let weak = cells.len() == 1 && cells[0].ends_with(['.', ')', '%']) && !cells[0].starts_with('(');
        cells.resize(cells.len().max(2), String::new());
        return Some(Start { range: ranges[0], mark, weak });
    }
    let leading = pattern!(
        r"^([(\[]?[<>≤≥]?=?[-−–]?\d+(?: ?(?:[-–—−‑‒]+|to|,|&) ?[-−–]?\d+\b)*(?:\+| or (?:less|more|lower|higher))?[)\]]?)(\.|:| ?[-–—=:] |) *(\D.*|\d.*)$"
    );
    // In "4 -2 to attacks" the -2 is no end of a range.
    let penalty = pattern!(r"^(\d+)() ([-−–]\d+%? (?:[a-z]|[A-Z]{2}).*)$");
    let found = penalty.captures(&cells[0]).or_else(|| leading.captures(&cells[0]))?;
    let (range, rest) = (found[1].to_string(), found[3].to_string());
    let is_parted = found.get(3)?.start() > found.get(1)?.end()
        && (found[2].is_empty()
            || found.get(3)?.start() > found.get(2)?.end()
            || !rest.starts_with(|c: char| c.is_ascii_digit())
            || found[2].ends_with(' '));
    let parsed = ranges::parse(&range).filter(|_| is_parted)?;
    let mark = found[2].trim().chars().next().unwrap_or(' ');
    let is_measure = pattern!(r"(?i)^(?:hp|hits?|points?|rounds?|turns?|minutes?|hours?|days?|weeks?|months?|damage|feet|ft|per|to|on|penalty|str|dex|con|int|wis|cha|ac)\b").is_match(&rest);
    let weak = mark == ' ' && (is_measure || rest.starts_with(char::is_lowercase));
    if mark == ' ' && is_measure && !pattern!(r"^\p{Lu}\p{Ll}").is_match(&rest) {
        return None;
    }
    cells.splice(0..1, [range, rest]);
    Some(Start { range: parsed[0], mark, weak })
}

/// Where the columns start, if the line is the headings of three or more that are lined up with spaces.
fn column_starts(line: &str) -> Option<Vec<usize>> {
    let cells: Vec<_> = pattern!(r"\S+(?: \S+)*").find_iter(line).take(32).collect();
    let is_headings =
        cells.len() >= 3 && !line.contains(['\t', '|']) && headings::role(cells[0].as_str()) == Role::Range;
    is_headings.then(|| cells[1..].iter().map(|cell| line[..cell.start()].chars().count()).collect())
}

/// The cells of a line that keeps to the columns.
fn cut(line: &str, starts: &[usize]) -> Option<Vec<String>> {
    let chars: Vec<char> = line.chars().collect();
    let edges: Vec<usize> = [0].iter().chain(starts).chain([&chars.len()]).map(|&edge| edge.min(chars.len())).collect();
    let keeps_to_them = starts.iter().all(|&start| chars.get(start - 1).is_none_or(|&before| before == ' '));
    keeps_to_them
        .then(|| edges.windows(2).map(|pair| tidy(&chars[pair[0]..pair[1]].iter().collect::<String>())).collect())
}
