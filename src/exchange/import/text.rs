//! Text pasted from a page or a PDF: ranges beside or above their text, wrapped lines, headings and notes.

use super::draft::{Draft, is_unfinished};
use super::grid::{self, Grid};
use super::headings::{self, is_column_headings, is_title};
use super::ranges::follows;
use super::record::Record;
use super::report::Findings;
use super::text_lines::{Line, Start, lines};
use super::{pdf_layout, run_together, shuffled};
use crate::error::Result;
use crate::exchange::pattern;
use crate::names::excerpt;

/// A table that is being gathered.
struct Open {
    grid: Grid,
    first: Start,
    last: Start,
    rows: usize,
    /// Some row has run on over a finished sentence.
    has_paragraphs: bool,
    /// Some row has had its name on a line of its own.
    has_names: bool,
}

pub(super) fn read(text: &str, findings: &mut Findings) -> Result<Vec<Draft>> {
    // A web page lines its columns up with no-break spaces.
    let text = text.replace('\u{a0}', " ");
    let mut lines = lines(pdf_layout::in_reading_order(&text)?);
    pdf_layout::drop_footers(&mut lines, findings);
    shuffled::check_columns(&lines)?;
    let mut upcoming = vec![None; lines.len()];
    for index in (1..lines.len()).rev() {
        upcoming[index - 1] = lines[index].start.filter(|start| !start.weak).or(upcoming[index]);
    }
    let (mut grids, mut open, mut between) = (Vec::new(), None::<Open>, Vec::<&Line>::new());
    let mut index = 0;
    while let Some(line) = lines.get(index) {
        let next = upcoming[index];
        index += 1;
        if line.cells.len() > 3 && record(line).runs_across() {
            let below =
                lines[index..].iter().take_while(|row| row.start.is_none() && row.cells.len() + 1 >= line.cells.len());
            let records: Vec<Record> = [line].into_iter().chain(below).map(record).collect();
            index += records.len() - 1;
            grids.extend(open.take().map(|table| table.close(&mut between)));
            let title = line.start.is_none().then(|| line.cells[0].split(':').next().unwrap_or("").trim().to_string());
            let grid = headed(&mut between, findings);
            grids.push(Grid {
                records,
                title: grid.title.or(title.filter(|title| !is_column_headings(title))),
                ..grid
            });
            continue;
        }
        let Some(start) = line.start else {
            between.push(line);
            continue;
        };
        match &mut open {
            Some(table) if table.is_page_number(start, next) || table.is_page_footer(line, start, next) => {
                findings.remark(line.number, format!("passed over `{}` as a page number", line.whole))
            }
            Some(table) if table.is_stray(start, next, &between) => between.push(line),
            Some(table) if !table.ends_before(start, &between) => table.add(line, start, &mut between, findings),
            None if start.weak
                && !lines[index..]
                    .iter()
                    .take(8)
                    .filter_map(|line| line.start)
                    .any(|next| follows(start.range, next.range)) =>
            {
                between.push(line)
            }
            _ => {
                grids.extend(open.take().map(|table| table.close(&mut between)));
                let mut grid = headed(&mut between, findings);
                grid.records.push(record(line));
                open = Some(Open { grid, first: start, last: start, rows: 1, has_paragraphs: false, has_names: false });
            }
        }
    }
    grids.extend(open.map(|table| table.close(&mut between)));
    pass_over(&between, findings);
    let mut drafts = Vec::new();
    for mut grid in grids {
        run_together::split_marked_cases(&mut grid);
        run_together::split_by_sentence(&mut grid)?;
        shuffled::check_rows(&grid.records)?;
        let (first, is_across) = (grid.records[0].clone(), grid.records[0].runs_across());
        // One numbered line is no table, unless headings say so, or it has a range and is all that there is.
        let is_alone = lines.len() <= 3
            && lines.iter().filter_map(|line| line.start).any(|start| start.range.low < start.range.high);
        if grid.records.len() > 1 || is_alone || is_across || grid.dice.is_some() {
            drafts.extend(grid::read(grid, findings));
        } else {
            findings.remark(first.line, format!("passed over {}, which is in no table", first.quoted()));
        }
    }
    Ok(drafts)
}

fn record(line: &Line) -> Record {
    Record { line: line.number, cells: line.cells.clone() }
}

impl Open {
    fn is_next(&self, start: Start) -> bool {
        let descends = self.rows == 1 || self.first.range.low > self.last.range.low;
        follows(self.last.range, start.range)
            || (descends && follows(start.range, self.last.range) && start.mark == self.last.mark)
    }

    fn is_page_number(&self, start: Start, next: Option<Start>) -> bool {
        let is_lone = start.mark == '\n' && !start.weak && start.range.low == start.range.high;
        let is_skipped = next.is_some_and(|next| follows(self.last.range, next.range));
        // Where rows start on lines of their own, a repeated number is an overlap, and a last one a row.
        let is_odd = self.last.mark != '\n';
        is_lone
            && if is_skipped {
                is_odd || start.range.low != self.last.range.high
            } else {
                is_odd && !self.is_next(start)
            }
    }

    /// Whether it is a page number with the book's title: out of step with the rows around it, and set apart or no sentence.
    fn is_page_footer(&self, line: &Line, start: Start, next: Option<Start>) -> bool {
        let is_skipped = next.is_some_and(|next| {
            let is_apart = line.after_blank && !(self.last.range.low..=next.range.high).contains(&start.range.low);
            follows(self.last.range, next.range) && (is_apart || self.text().ends_with('.') && start.mark == ' ')
        });
        is_skipped && start.range.low == start.range.high && is_title(&line.whole)
    }

    /// Whether the number only happens to start a wrapped line.
    fn is_stray(&self, start: Start, next: Option<Start>, between: &[&Line]) -> bool {
        let is_skipped = next.is_some_and(|next| follows(self.last.range, next.range));
        let is_odd = start.mark != self.last.mark;
        let has_heading = between.last().is_some_and(|line| is_title(&line.whole) && !is_unfinished(&line.whole));
        let before = between.last().map_or(self.text(), |line| &line.whole);
        let is_mid_sentence = is_unfinished(before);
        // Where rows end in full stops, a line that has none goes on.
        let is_cut_short = before.ends_with(char::is_alphanumeric) && before.contains(". ");
        match (self.is_next(start), start.weak) {
            _ if start.mark == ' ' && before.ends_with(" DC") => true,
            (true, _) if is_skipped && is_mid_sentence && start.mark == ' ' => true,
            (false, false)
                if start.mark == ' ' && (is_mid_sentence || is_cut_short) && (is_skipped || next.is_none()) =>
            {
                true
            }
            (true, weak) => is_skipped && (weak || is_odd),
            (false, true) => !(has_heading && self.last.weak),
            (false, false) => is_skipped && (is_odd || is_mid_sentence) && !has_heading,
        }
    }

    fn ends_before(&self, start: Start, between: &[&Line]) -> bool {
        let starts_again = start.range.low <= self.first.range.low && self.last.range.low > self.first.range.low;
        let has_heading =
            between.iter().any(|line| is_title(&line.whole) && (line.after_blank || is_column_headings(&line.whole)));
        let steps_back =
            start.range.low < self.last.range.low || self.rows == 1 || self.first.range.low > self.last.range.low;
        let starts_low = steps_back
            && start.range.low <= Some(3)
            && between.last().is_some_and(|line| is_title(&line.whole) && !is_unfinished(&line.whole));
        !self.is_next(start)
            && (starts_again || starts_low || (has_heading && (steps_back || start.mark != self.last.mark)))
    }

    fn text(&self) -> &str {
        self.grid.records.last().and_then(|record| record.cells.last()).map_or("", String::as_str)
    }

    fn add(&mut self, line: &Line, start: Start, between: &mut Vec<&Line>, findings: &mut Findings) {
        for more in between.drain(..) {
            let is_repeated = Some(&more.whole) == self.grid.title.as_ref()
                || (is_column_headings(&more.whole)
                    && (more.whole.contains(' ') || more.after_blank)
                    && is_title(&more.whole));
            let is_footer = more.after_blank && pattern!(r"^\p{Lu}[^\p{Ll}\d]{7,} \d+$").is_match(&more.whole);
            let is_furniture =
                is_repeated || is_footer || pattern!(r"(?i)^page \d+(?: of \d+)?$|^\(?continued").is_match(&more.whole);
            if is_furniture && !self.text().is_empty() {
                pass_over(&[more], findings);
            } else {
                self.has_paragraphs |= self.text().ends_with(['.', '!']);
                self.run_on(more);
            }
        }
        self.grid.records.push(record(line));
        (self.last, self.rows) = (start, self.rows + 1);
    }

    fn run_on(&mut self, line: &Line) {
        let Some(text) = self.grid.records.last_mut().and_then(|record| record.cells.last_mut()) else { return };
        let starts_lower = line.whole.starts_with(char::is_lowercase);
        let is_name = text.len() < 40
            && text.split(' ').count() <= 4
            && text.ends_with(char::is_alphabetic)
            && !is_unfinished(text);
        if starts_lower && text.strip_suffix('-').is_some_and(|stem| stem.ends_with(char::is_alphabetic)) {
            text.pop();
        } else if is_name && line.whole.starts_with(char::is_uppercase) {
            *text += ": ";
            self.has_names = true;
        } else if !text.is_empty() {
            text.push(' ');
        }
        *text += &line.whole;
    }

    /// Takes as many of the lines after its last row as belong to that row.
    fn close(mut self, after: &mut Vec<&Line>) -> Grid {
        let mut taken = 0;
        while let Some(line) = after.get(taken) {
            let (text, words) = (self.text(), line.whole.as_str());
            let is_aside = pattern!(r"(?i)^(?:[*†]|notes?\b|source\b)").is_match(words)
                || line.cells.len() > 1 && line.start.is_none();
            let is_finished = text.ends_with(['.', '!', '?']);
            let is_heading = is_title(words)
                && (after.len() - taken <= 3 || is_column_headings(words) || is_finished && words.len() < 40);
            let belongs = match (text.is_empty(), line.after_blank) {
                _ if self.has_names && self.last.mark == '\n' && taken < 2 && !is_finished => true,
                (true, after_blank) => {
                    after.len() == 1 && self.rows == 1
                        || !(is_column_headings(words) || (after_blank && is_heading && after.len() > 1))
                }
                _ if is_unfinished(text)
                    || (!is_finished && words.starts_with(char::is_lowercase) && !is_title(words)) =>
                {
                    true
                }
                (false, true) => false,
                (false, false) => {
                    !is_heading
                        && !is_aside
                        && (!is_finished
                            || self.has_paragraphs
                            || taken > 0 && self.last.mark != '\n'
                            || text.len() > 30 && words.len() <= text.len() + 20 && self.last.mark != '\t')
                }
            };
            if !belongs {
                break;
            }
            self.run_on(line);
            taken += 1;
        }
        after.drain(..taken);
        self.grid
    }
}

/// An empty grid, with the title, dice and headings that the lines above a table give.
fn headed(above: &mut Vec<&Line>, findings: &mut Findings) -> Grid {
    let mut grid = Grid::default();
    if let Some(headings) = above.pop_if(|line| line.cells.len() > 1 && line.start.is_none()) {
        grid.records.push(record(headings));
    } else if let Some(cells) = above.last().and_then(|line| run_together::headings(&line.whole)) {
        grid.records.extend(above.pop().map(|line| Record { line: line.number, cells }));
    }
    let mut column = None;
    while let Some(line) = above.pop_if(|line| is_column_headings(&line.whole)) {
        grid.dice = grid.dice.or_else(|| headings::dice_in(&line.whole));
        column = Some(line).filter(|line| headings::role(&line.whole) == headings::Role::Group).or(column);
    }
    // A sentence or two may stand between a title and its table.
    let near = above.len().saturating_sub(if grid.records.is_empty() { 4 } else { 1 });
    let is_own = |line: &&Line| {
        is_title(&line.whole) && line.start.is_none() && !line.whole.contains(". ") && !is_unfinished(&line.whole)
    };
    let runs_on = |place: usize| {
        above.get(place + 1).is_some_and(|next| {
            !next.after_blank && next.whole.starts_with(char::is_lowercase) && !is_title(&next.whole)
        })
    };
    let mut titles = (near..above.len()).rev().filter(|&place| is_own(&above[place]) && !runs_on(place));
    let nearest = titles.next();
    // "d20 Wound" under "Arrows" heads the columns.
    let is_subheading = |place: &usize| pattern!(r"(?i)^(?:\d*d\d+|d%|roll) ").is_match(&above[*place].whole);
    let place = nearest.filter(is_subheading).and_then(|_| titles.next()).or(nearest);
    for line in above[place.unwrap_or(above.len().saturating_sub(1))..].iter().rev() {
        let names_the_roll = is_title(&line.whole) || line.whole.to_lowercase().contains("roll");
        grid.dice = grid.dice.or_else(|| headings::dice_in(&line.whole).filter(|_| names_the_roll));
    }
    above.truncate(above.len() - usize::from(nearest != place && nearest == Some(above.len() - 1)));
    grid.title = place.map(|place| above.remove(place)).or(column).map(|line| line.whole.trim_end_matches(':').into());
    pass_over(above, findings);
    above.clear();
    grid
}

fn pass_over(lines: &[&Line], findings: &mut Findings) {
    if let Some(first) = lines.first() {
        let count = crate::clock::count(lines.len(), "line");
        findings
            .remark(first.number, format!("passed over {count} outside any table, from `{}`", excerpt(&first.whole)));
    }
}
