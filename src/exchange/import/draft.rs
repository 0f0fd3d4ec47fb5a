//! Tables as a reader finds them: ranges and prose, before dice, links and effects are worked out.

use super::report::{FaultKind, Findings};
use crate::exchange::pattern;
use crate::pack::Range;

#[derive(Debug, Default)]
pub(super) struct Draft {
    /// The name of the file that it is from.
    pub file: String,
    pub line: usize,
    pub title: Option<String>,
    /// The result column that it was made from, where its source has several.
    pub column: Option<String>,
    /// The id by which other tables of its source point at it.
    pub key: Option<String>,
    /// The dice that its source names.
    pub dice: Option<String>,
    /// Its ranges were counted up from weights.
    pub weighted: bool,
    /// Its source applies every row that matches.
    pub overlaps_are_meant: bool,
    /// Its rows befall whoever attacked.
    pub is_fumbles: bool,
    pub rows: Vec<DraftRow>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct DraftRow {
    pub line: usize,
    pub range: Range,
    pub name: Option<String>,
    pub text: String,
    /// Its cells in further columns, each under its heading.
    pub details: Vec<(String, String)>,
    pub links: Vec<Link>,
    /// The source has no such row.
    pub fills_gap: bool,
}

/// A pointer to another table, by its key or else by its name.
#[derive(Clone, Debug)]
pub(super) struct Link {
    pub key: Option<String>,
    pub name: String,
    /// Its source does not say whether it points at a table, or at an item or the like.
    pub may_be_other: bool,
}

impl Draft {
    /// Its title with its column.
    pub(super) fn full_title(&self) -> Option<String> {
        match (&self.title, &self.column) {
            (Some(title), Some(column)) => Some(format!("{title}: {column}")),
            (title, column) => title.clone().or(column.clone()),
        }
    }

    /// Adds a row that takes the next `weight` totals.
    pub(super) fn push_weighted(&mut self, weight: u32, row: DraftRow) {
        let before = self.rows.last().and_then(|last| last.range.high).unwrap_or(0);
        self.weighted = true;
        self.rows.push(DraftRow { range: (before + 1..=before + i64::from(weight)).into(), ..row });
    }

    /// Drops the rows that a pack's numbers cannot hold.
    pub(super) fn keep_within_limits(&mut self, findings: &mut Findings) {
        self.rows.retain(|row| {
            let fits = [row.range.low, row.range.high].iter().flatten().all(|end| end.unsigned_abs() < 1_000_000_000);
            if !fits {
                findings.fault(FaultKind::UnreadRow, row.line, "this row's range is past a billion, so it is left out");
            }
            fits
        });
    }
}

/// Text on one line, with single spaces, and without control characters or the invisible ones that pages leave in.
pub(super) fn tidy(text: &str) -> String {
    let is_invisible = |c: char| matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}');
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).map(|word| word.replace(is_invisible, ""));
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    // Markdown's bold comes along into cells and pastes.
    let line = if line.contains("**") { pattern!(r"\*\*(\S.*?)\*\*").replace_all(&line, "$1").into() } else { line };
    if line.is_ascii() {
        return line;
    }
    // An en dash that has been through a DOS code page.
    let line: String = unicode_normalization::UnicodeNormalization::nfc(line.as_str()).collect();
    pattern!(r"û(\d)").replace_all(&line, "-$1").replace('ﬁ', "fi").replace('ﬂ', "fl").replace('ﬀ', "ff")
}

/// A spreadsheet's cell as tidy text. A line that starts with a capital or a sign is a sentence of its own.
pub(super) fn tidy_cell(text: &str) -> String {
    if !text.contains('\n') {
        return tidy(text);
    }
    let run_on = |whole: String, line: &str| {
        let is_new = line.trim_start().starts_with(|c: char| c.is_uppercase() || "+-".contains(c));
        let is_over = whole[whole.floor_char_boundary(whole.len().saturating_sub(60))..].trim_start().contains(' ')
            && whole.ends_with(|c: char| c.is_alphanumeric() || c == ')')
            && !is_unfinished(&whole);
        whole + if is_new && is_over { ". " } else { " " } + line.trim_end()
    };
    tidy(text.lines().fold(String::new(), run_on).as_str())
}

/// Whether text breaks off in the middle of a sentence.
pub(super) fn is_unfinished(text: &str) -> bool {
    let tail = &text[text.floor_char_boundary(text.len().saturating_sub(12))..];
    pattern!(r"(?:[,;]|[a-z]-| (?:and|or|the|a|an|of|to|for|with|by|is|are|at|in|if|takes?|until|per))$").is_match(tail)
}

/// Finds the line of a byte of a text.
pub(super) struct Lines(Vec<usize>);

impl Lines {
    pub(super) fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(at, _)| at).collect())
    }

    pub(super) fn at(&self, byte: usize) -> usize {
        self.0.partition_point(|&end| end < byte) + 1
    }
}

/// Text with a full stop, unless it ends in a mark already.
pub(super) fn as_sentence(text: String) -> String {
    if text.is_empty() || text.ends_with(['.', '!', '?', ':', ';', ',']) { text } else { text + "." }
}
