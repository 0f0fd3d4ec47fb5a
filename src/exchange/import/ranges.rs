//! Ranges as people write them, and as spreadsheets mangle them.

use crate::exchange::pattern;
use crate::names::plain_dashes;
use crate::pack::Range;
use unicode_normalization::UnicodeNormalization;

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// The first range that a cell gives.
pub(super) fn first(cell: &str) -> Option<Range> {
    Some(parse(cell)?[0])
}

/// Reads `7`, `01-05`, `96-00`, `13+`, `1 to 3`, `<=0` or a list such as `1,8,16`. Neighbours in a list are joined.
pub(super) fn parse(cell: &str) -> Option<Vec<Range>> {
    if cell.len() > 200 || !cell.contains(char::is_numeric) {
        return None;
    }
    let cell = if cell.is_ascii() { cell.into() } else { cell.nfkc().collect::<String>() }.to_lowercase();
    let text = plain_dashes(&cell).replace(['û', '―', '~', '\u{96}'], "-").replace("â€“", "-").replace("--", "-\u{1}");
    let text = pattern!(r"-\x01(\d)")
        .replace_all(&text, if text.starts_with('-') { "--$1" } else { "-$1" })
        .replace('\u{1}', "");
    let text = text.trim_matches(['\'', '"', '=', '(', ')', '[', ']', '.', ':', '%', '#', ' ']);
    let mut ranges: Vec<Range> = Vec::new();
    for item in text.split([',', '&', ';']) {
        let range = one(item.trim())?;
        match ranges.last_mut() {
            Some(last) if last.high.is_some() && last.high.map(|high| high + 1) == range.low => last.high = range.high,
            _ => ranges.push(range),
        }
    }
    Some(ranges)
}

/// A whole number as a spreadsheet may format it: `7.00`, `1.0e+02`.
fn whole(text: &str) -> Option<i64> {
    text.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && number.abs() < 1e9).map(|number| number as i64)
}

fn one(text: &str) -> Option<Range> {
    let number = |text: &str| match text {
        "00" => Some(100),
        "000" => Some(1_000),
        _ => text.parse::<i32>().ok().map(i64::from),
    };
    if let Some(total) = number(text).or_else(|| whole(text)) {
        return Some((total..=total).into());
    }
    if let Some(found) = pattern!(r"^([-+]?\d+) ?(?:-|to|through|thru|\.\.+|…) ?([-+]?\d+)$").captures(text) {
        // `00-04` starts at nought, and `9-0` ends at the ten of a d10.
        let low: i64 = found[1].parse::<i32>().ok()?.into();
        let high = if &found[2] == "0" && (1..=9).contains(&low) { 10 } else { number(&found[2])? };
        return Some((low.min(high)..=low.max(high)).into());
    }
    let found = pattern!(r"^(<=?|>=?|≤|≥|up to|under|below|over|above)? ?([-+]?\d+) ?(\+|-|(?:or|and) [a-z]+)?$")
        .captures(text)?;
    let total = number(&found[2])?;
    let words = found.get(1).or(found.get(3))?.as_str().rsplit(' ').next()?;
    let (low, high) = match (words, found.get(1).is_some()) {
        ("<" | "under" | "below", true) => (None, Some(total - 1)),
        (">" | "over" | "above", true) => (Some(total + 1), None),
        ("<=" | "≤" | "to" | "-" | "less" | "lower" | "fewer" | "below" | "under", _) => (None, Some(total)),
        (">=" | "≥" | "+" | "more" | "higher" | "greater" | "above" | "over" | "up" | "better", _) => {
            (Some(total), None)
        }
        _ => return None,
    };
    Some(Range { low, high })
}

/// The range that a spreadsheet took for a date. `1-3` is the same whether day or month came first, but the first of
/// October 2015 may have been `1-10` or `10-15`, so the total that should come `next` decides.
pub(super) fn from_date(cell: &str, next: Option<i64>) -> Option<Range> {
    let text = cell.to_lowercase();
    let text = pattern!(r"[t ]\d+:\d+(?::[\d.]+)?z?(?: [ap]m)?$").replace(&text, "");
    let found =
        pattern!(r"^(\d{1,4}|[a-z]{3,9})[-/. ]+(\d{1,4}|[a-z]{3,9})(?:[-/., ]+(\d{1,4}))?\.?$").captures(&text)?;
    let month = |word: &str| MONTHS.iter().position(|month| word.starts_with(month)).map(|index| index as i64 + 1);
    let part = |index: usize| found[index].parse().ok().or_else(|| month(&found[index]));
    let (first, second) = (part(1)?, part(2)?);
    let (a, b, year) = match found.get(3).and_then(|_| part(3)) {
        Some(day) if first > 31 => (second, day, Some(first)),
        None if month(&found[1]).or(month(&found[2])).is_none() => return None,
        year => (first, second, year),
    };
    let (low, high) = (a.min(b), a.max(b));
    let by_year = year.filter(|_| low == 1).map(|year| (high, if year % 100 == 0 { 100 } else { year % 100 }));
    let is_by_year = |&(month, end): &(i64, i64)| {
        month <= end && next.map_or(year < Some(2000), |next| next == month && (next != 1 || high == 1))
    };
    let (low, high) = by_year.filter(is_by_year).unwrap_or(if low == 0 { (high, 100) } else { (low, high % 100) });
    (low <= high).then(|| (low..=high).into())
}

/// Whether a cell is a range, or a date that was one.
pub(super) fn holds_range(cell: &str) -> bool {
    cell.len() <= 200 && (parse(cell).is_some() || from_date(cell, None).is_some())
}

/// Whether `next` starts just after `before` ends, on ordinary dice or a d66.
pub(super) fn follows(before: Range, next: Range) -> bool {
    let (Some(end), Some(start)) = (before.high, next.low) else { return false };
    start == end + 1 || (end % 10 == 6 && (16..=56).contains(&end) && start == end + 5)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn shown(cell: &str) -> String {
        parse(cell).unwrap_or_default().iter().map(Range::to_string).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ranges_are_read_as_people_write_them() {
        let cases = [
            ("01-05", "1-5"),
            ("96–00", "96-100"),
            ("00", "100"),
            ("00-04", "0-4"),
            ("9-0", "9-10"),
            ("13+", "13+"),
            ("1 to 3", "1-3"),
            ("1,8,16", "1 8 16"),
            ("19, 20", "19-20"),
            ("6û7", "6-7"),
            ("0", "0"),
            ("−3", "-3"),
            ("-9--5", "-9 to -5"),
            ("1--3", "1-3"),
            ("-4 - 0", "-4 to 0"),
            ("-10 or less", "-10 or less"),
            ("≥ 20", "20+"),
            ("<2", "1 or less"),
            ("'1-3", "1-3"),
            ("=\"4-6\"", "4-6"),
            ("7.0", "7"),
            ("１-３", "1-3"),
            ("2d6", ""),
            ("3 rounds", ""),
        ];
        for (cell, range) in cases {
            assert_eq!(shown(cell), range, "{cell}");
        }
    }

    #[test]
    fn dates_are_turned_back_into_ranges() {
        let cases = [
            ("3-Jan", 1, "1-3"),
            ("01-Mar", 1, "1-3"),
            ("2025-04-06", 4, "4-6"),
            ("6/4/2025", 4, "4-6"),
            ("Nov-35", 11, "11-35"),
            ("2015-10-01", 10, "10-15"),
            ("2015-10-01", 1, "1-10"),
            ("2000-12-01T00:00:00", 12, "12-100"),
        ];
        for (cell, next, range) in cases {
            assert_eq!(from_date(cell, Some(next)).unwrap().to_string(), range, "{cell}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn any_dash_joins_any_two_totals(low in -200..200i64, width in 1..50i64, dash in "( ?[-–—û] ?| to )") {
            prop_assert_eq!(parse(&format!("{low}{dash}{}", low + width)), Some(vec![(low..=low + width).into()]));
        }
    }
}
