//! Undoes what a printed page does to a table: it sets the rows in two halves, and puts a footer between them.

use super::headings::{is_column_headings, is_title};
use super::ranges::{self, follows};
use super::report::Findings;
use super::shuffled;
use super::text_lines::Line;
use crate::error::Result;
use crate::exchange::pattern;
use crate::names::excerpt;
use crate::pack::Range;

/// How many lines the text of one row may wrap over.
const TALLEST_ROW: usize = 16;

/// A range that starts a row, and the byte of its line at which it starts.
#[derive(Clone, Copy)]
struct Mark {
    at: usize,
    range: Range,
}

/// The numbered lines of `text`, with the right half of a table that is printed in two put under its left half.
pub(super) fn in_reading_order(text: &str) -> Result<Vec<(&str, usize)>> {
    let lines: Vec<&str> = text.lines().collect();
    let marks: Vec<Vec<Mark>> = lines.iter().map(|line| marks(line)).collect();
    let (mut ordered, mut top) = (Vec::new(), 0);
    while top < lines.len() {
        let Some(cuts) = halves(&lines[top..], &marks[top..]) else {
            ordered.push((lines[top], top + 1));
            top += 1;
            continue;
        };
        // The headings are printed over each half.
        if let Some((above, _)) = ordered.iter_mut().rfind(|(line, _)| !line.trim().is_empty()) {
            *above = said_once(above);
        }
        let split = || cuts.iter().zip(top..).map(|(&cut, place)| (lines[place].split_at(cut), place + 1));
        ordered.extend(split().filter(|(line, _)| !line.0.trim().is_empty()).map(|(line, number)| (line.0, number)));
        ordered.extend(split().filter(|(line, _)| !line.1.trim().is_empty()).map(|(line, number)| (line.1, number)));
        top += cuts.len();
    }
    unstack(&mut ordered)?;
    Ok(with_ranges_on_top(&ordered).unwrap_or(ordered))
}

/// Where each range is printed at the middle height of its row, moves it above the row. None, unless all of them are.
fn with_ranges_on_top<'a>(lines: &[(&'a str, usize)]) -> Option<Vec<(&'a str, usize)>> {
    let is_wrapped = |line: &&(&str, usize)| line.0.starts_with("    ") && !line.0.trim().is_empty();
    let (mut ordered, mut next, mut has_moved) = (Vec::new(), 0, false);
    for (place, &(line, number)) in lines.iter().enumerate() {
        let Some(range) = pattern!(r"^ {0,3}\d+(?: ?[-–—] ?\d+|\+)?(?:  +|\s*$)").find(line) else { continue };
        let height = lines.get(next..place)?.iter().rev().take_while(is_wrapped).count();
        let (above, below) = (&lines[place - height..place], lines.get(place + 1..place + 1 + height)?);
        let is_mid_sentence = above.first().is_some_and(|top| top.0.trim_start().starts_with(char::is_lowercase));
        below.iter().all(|line| is_wrapped(&line) && !is_mid_sentence).then_some(())?;
        ordered.extend(&lines[next..place - height]);
        ordered.push((range.as_str(), number));
        ordered
            .extend(above.iter().copied().chain(Some((&line[range.end()..], number)).filter(|own| !own.0.is_empty())));
        ordered.extend(below);
        (next, has_moved) = (place + 1 + height, has_moved || height > 0);
    }
    has_moved.then(|| [&ordered, &lines[next..]].concat())
}

/// Where a paste took a column of ranges and then the column of results, puts each range above its result.
fn unstack(lines: &mut [(&str, usize)]) -> Result<()> {
    let bare = |line: &(&str, usize)| ranges::first(line.0.trim());
    let mut top = 0;
    while top < lines.len() {
        let steps = |pair: &&[(&str, usize)]| bare(&pair[0]).zip(bare(&pair[1])).is_some_and(|(a, b)| follows(a, b));
        let count = 1 + lines[top..].windows(2).take_while(steps).count();
        let rest = &lines[top + count..];
        let skipped = rest.iter().take_while(|line| count > 2 && is_column_headings(line.0)).count();
        if skipped == 0 {
            top += count;
            continue;
        }
        let texts = &rest[skipped..];
        let texts = &texts[..texts.iter().take_while(|line| !line.0.trim().is_empty() && bare(line).is_none()).count()];
        let is_a_line_each = texts.len() == count;
        let results: Vec<_> =
            texts.chunk_by(|line, _| !is_a_line_each && !line.0.trim_end().ends_with(['.', '!'])).collect();
        if results.len() != count || texts.iter().any(|line| pattern!(r"\d[-–]\d+\s*$").is_match(line.0)) {
            return Err(shuffled::refusal(lines[top].1, "the ranges have come apart from their results"));
        }
        let paired = lines[top..].iter().zip(results).flat_map(|(range, result)| [range].into_iter().chain(result));
        let paired: Vec<_> = paired.copied().chain(std::iter::repeat_n(("", 0), skipped)).collect();
        lines[top..][..paired.len()].copy_from_slice(&paired);
        top += paired.len();
    }
    Ok(())
}

fn said_once(line: &str) -> &str {
    let words: Vec<_> = pattern!(r"\S+").find_iter(line).collect();
    let (left, right) = words.split_at(words.len() / 2);
    let is_twice = left.iter().map(|word| word.as_str()).eq(right.iter().map(|word| word.as_str()));
    right.first().filter(|_| is_twice).map_or(line, |second| &line[..second.start()])
}

/// The ranges in a line that stand before a capital or a figure.
fn marks(line: &str) -> Vec<Mark> {
    if line.contains(['\t', '|']) {
        return Vec::new();
    }
    let found = pattern!(r"(?:^| |[a-z]{2})(\d+(?: ?[-–—] ?\d+|\+)?)[.:]? +(?:\p{Lu}|[-+]\d|\d+d\d)")
        .captures_iter(line)
        .take(6);
    found.filter_map(|found| Some(Mark { at: found.get(1)?.start(), range: ranges::first(&found[1])? })).collect()
}

/// Where to cut each line, if the first starts a table with a second run of ranges to the right of the first.
fn halves(lines: &[&str], marks: &[Vec<Mark>]) -> Option<Vec<usize>> {
    let leading = |place: usize| marks[place].first().filter(|mark| lines[place][..mark.at].trim().is_empty());
    leading(0).filter(|mark| mark.range.low <= Some(11))?;
    marks[0][1..].iter().find_map(|first| {
        let gutter = lines[0].trim().contains("  ").then(|| lines[0][..first.at].chars().count());
        let (mut cuts, mut left, mut right) = (vec![first.at], marks[0][0].range, first.range);
        let (mut right_rows, mut since_row) = (1, 0);
        for (place, line) in lines.iter().enumerate().skip(1) {
            let starts_left = leading(place).filter(|mark| {
                follows(left, mark.range) && !follows(right, mark.range)
                    || follows(left, mark.range) && marks[place].len() > 1
            });
            let starts_right =
                marks[place].iter().skip(usize::from(starts_left.is_some())).find(|mark| follows(right, mark.range));
            let is_row = starts_left.or(starts_right).is_some();
            if !is_row
                && (since_row >= TALLEST_ROW
                    || (place > 1 && lines[place - 1].trim().is_empty() && !line.trim().is_empty()))
            {
                break;
            }
            since_row = if is_row { 0 } else { since_row + 1 };
            left = starts_left.map_or(left, |mark| mark.range);
            right = starts_right.map_or(right, |mark| mark.range);
            right_rows += usize::from(starts_right.is_some());
            cuts.push(
                starts_right.map_or_else(|| gutter.map_or(line.len(), |gutter| cut_near(line, gutter)), |mark| mark.at),
            );
        }
        let is_second_table = gutter.is_some() && first.range.low == marks[0][0].range.low && right_rows >= 3;
        (right_rows >= 2 && (follows(left, first.range) || is_second_table)).then_some(cuts)
    })
}

/// The start of the first words that are set apart at about the column `gutter`, or to its right.
fn cut_near(line: &str, gutter: usize) -> usize {
    let from = line.char_indices().nth(gutter.saturating_sub(6)).map_or(line.len(), |(at, _)| at);
    pattern!(r"  \S").find_at(line, from).map_or(line.len(), |gap| gap.start())
}

/// Drops page numbers that come with a running title, such as "142 CHAPTER 9 | COMBAT".
pub(super) fn drop_footers(lines: &mut Vec<Line>, findings: &mut Findings) {
    let starts: Vec<(usize, Range)> = lines
        .iter()
        .enumerate()
        .filter_map(|(place, line)| Some((place, line.start.filter(|start| !start.weak)?.range)))
        .collect();
    let is_running_title = |text: &str| {
        let is_capitals = !text.contains(char::is_lowercase) && text.matches(char::is_uppercase).count() >= 7;
        is_title(text)
            && !text.contains(['+', '%'])
            && (is_capitals || pattern!(r"\b(?:Chapter|Appendix|Part|Page) [\dA-Z]+\b|©").is_match(text))
    };
    let is_footer = |place: usize, line: &Line| {
        // Shops stamp each page with the buyer's name.
        if pattern!(r"^\pL[\pL .'-]+ \((?i:order) #\d+\)$").is_match(&line.whole) {
            return true;
        }
        let is_marked = is_running_title(&line.whole) || (line.ends_page && is_title(&line.whole));
        let Ok(own) = starts.binary_search_by_key(&place, |start| start.0) else {
            // Among rows, a title with a page number after it. Above the first it may be the table's own.
            let after = starts.partition_point(|start| start.0 < place);
            let is_among_rows = after > 0 && starts.get(after).is_none_or(|next| follows(starts[after - 1].1, next.1));
            return is_among_rows && is_marked && pattern!(r"\pL.* \d+$|^(?i:chapter|appendix) ").is_match(&line.whole);
        };
        let (before, range, after) =
            (own.checked_sub(1).map(|own| starts[own].1), starts[own].1, starts.get(own + 1).map(|next| next.1));
        let is_skipped = before.zip(after).is_some_and(|(before, after)| follows(before, after));
        let is_near = |other: Option<Range>| {
            other.is_some_and(|other| {
                [other.low, other.high].iter().flatten().any(|end| range.low.is_some_and(|own| own.abs_diff(*end) <= 5))
            })
        };
        is_marked && range.low == range.high && (is_skipped || !(is_near(before) || is_near(after)))
    };
    let mut place = 0;
    lines.retain(|line| {
        place += 1;
        let is_footer = is_footer(place - 1, line);
        if is_footer {
            findings.remark(line.number, format!("passed over `{}` as a page's footer", excerpt(&line.whole)));
        }
        !is_footer
    });
}
