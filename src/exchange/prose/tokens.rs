//! Cuts a row into tokens, with one spelling for each number, unit and common word.

use super::parser::{Matches, rules_to_try};
use crate::exchange::pattern;
use crate::names::plain_dashes;
use std::ops::Range;

#[derive(Clone)]
pub(super) struct Token {
    /// A word in lower case, a number or dice with any sign, or a mark.
    pub word: String,
    /// Where it is in the row.
    pub span: Range<usize>,
    /// It has a capital that the start of a sentence does not account for.
    pub is_name: bool,
    /// For each rule of the grammar, whether it is worth trying here.
    pub may_start: &'static [bool],
}

const NUMBERS: [&str; 13] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

/// Terms that are often mistyped, and that no other word is one slip away from.
const TERMS: &str = "additional advantage bleeding bludgeoning condition consciousness constitution dexterity disadvantage \
    exhaustion immediately initiative intelligence opponent paralyzed penalty permanent permanently receive receives \
    strength temporary unconscious";

pub(super) fn tokens(text: &str) -> Vec<Token> {
    let lexeme = pattern!(
        r"(?ix) \b(?:vs|approx|immed|temp|e\.g|i\.e|h\.p)\b\.? | ft\.(?-i:\ [a-z])? | \[[-+]\] | \d*\ ?[∑∏π∫]+
        | \d[-\ ]in[-\ ]\d+\b | \d+(?:[-–−]|\ to\ )\d+\b | \b\d/\d\b
        | [-+–−]?(?:\d+\+)?(?:\d+|\b)d\d+ (?:(?:[-+]|\ ?\+\ )\d*d?\d+\b)* (?:\ ?[x×*]\ ?\d+|/[2-4]\b)?
        | (?:[-+–−]|minus\ )?\d+(?:[.,]\d+)?(?:%|\ percent)? | \p{L}+(?:-\p{L}+)* | ['’](?:s|t|re|ll|ve)\b | \S"
    );
    let (mut raw, mut at) = (Vec::<Token>::new(), 0);
    while let Some(found) = lexeme.find_at(text, at) {
        // The full stop of "ft." ends no sentence if a small letter follows.
        let abbreviated = found.as_str().get(..3).filter(|start| start.eq_ignore_ascii_case("ft."));
        let length = abbreviated.map_or(found.len(), |_| if found.len() > 3 { 3 } else { 2 });
        let span = found.start()..found.start() + length;
        at = span.end;
        let is_inside = text[..span.start].trim_end().ends_with(|c: char| c.is_alphanumeric() || ",&/(%".contains(c));
        let written = found.as_str();
        let is_name = written.starts_with(char::is_uppercase) && (is_inside || !written.contains(char::is_lowercase));
        raw.extend(Token::each_of(&respell(text, &span), span, is_name));
    }
    mark_cases(&mut raw);
    let (mut tokens, mut rest) = (Vec::new(), &raw[..]);
    while let Some(first) = rest.first() {
        let spelling = rest.parses("spelling").into_iter().next();
        let (words, written) =
            spelling.map_or((&*first.word, &rest[..1]), |spelling| (spelling.value, spelling.tokens));
        tokens.extend(Token::each_of(words, span_of(written), first.is_name));
        rest = &rest[written.len()..];
    }
    tokens
}

/// The words for one lexeme: none for a mark that means nothing, and several for shorthand.
fn respell(text: &str, span: &Range<usize>) -> String {
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let word = plain_dashes(text[span.clone()].trim()).to_lowercase().replace('’', "'");
    let follows_number = before.ends_with(|c: char| c.is_ascii_digit());
    let count = word.trim_end_matches(|c: char| !c.is_ascii_digit());
    let (symbols, count) = (word[count.len()..].trim(), if count.is_empty() { "1" } else { count });
    match (word.as_str(), symbols) {
        ("-", _) if follows_number && after.starts_with(char::is_alphabetic) && &text[span.clone()] == "-" => "".into(),
        // "Strength- and Dexterity-based".
        ("-", _) if before.ends_with(char::is_alphabetic) && pattern!(r"^(?:,| and | or )").is_match(after) => {
            "".into()
        }
        ("'" | "′", _) if follows_number => "ft".into(),
        ("\"" | "“" | "”" | "*" | "_" | "`" | "'" | "‘", _) => "".into(),
        ("/", _) if pattern!(r"(?i)^ ?(?:sec|round|rnd|rd|min|turn|hour|hr|day)").is_match(after) => "per".into(),
        ("[", _) => "(".into(),
        ("]", _) => ")".into(),
        ("[-]", _) => "disadvantage".into(),
        ("[+]", _) => "advantage".into(),
        ("ft." | "vs.", _) => word[..2].into(),
        ("dm", _) if after.starts_with(['+', '-', '−', '–']) => "".into(),
        ("r", _) if follows_number => "rounds".into(),
        ("h", _) if pattern!(r"\+\d+$").is_match(before) => "hp".into(),
        // The shorthand of percentile games.
        (_, "∫") => format!(", bleeds {count} per round"),
        (_, "∑") => format!(", stunned {count} rounds"),
        (_, "∏") => format!(", no parry {count} rounds"),
        (_, "π") => format!(", must parry {count} rounds"),
        (_, "∑∏") => format!(", stunned and no parry {count} rounds"),
        _ if word.contains(|c: char| c.is_ascii_digit()) => word
            .replace("minus ", "-")
            .replace("percent", "%")
            .replace(" to ", "-")
            .replace("-in-", "in")
            .replace(['x', '×'], "*")
            .replace(' ', ""),
        _ => match NUMBERS.iter().position(|number| *number == word && word != "one") {
            Some(number) => number.to_string(),
            None => mistyped(&word).unwrap_or(&word).replace("-based", " based").replace("-sav", " sav"),
        },
    }
}

/// The term that a word is a slip for. Another last letter is more likely to be another form of it.
fn mistyped(word: &str) -> Option<&'static str> {
    let is_alike =
        |term: &&str| term[..1] == word[..word.ceil_char_boundary(1)] && term.chars().last() == word.chars().last();
    TERMS.split(' ').filter(is_alike).find(|term| word != "breeding" && strsim::osa_distance(term, word) == 1)
}

/// In "1-5 damage, 6-9 damage" the ranges are cases, and must not be read as dice.
fn mark_cases(tokens: &mut [Token]) {
    let ranges: Vec<(usize, (u32, u32))> = (0..).zip(&*tokens).filter_map(|(at, t)| Some((at, t.range()?))).collect();
    for ((at, (_, high)), (next, (low, _))) in ranges.iter().zip(ranges.iter().skip(1)) {
        if low.checked_sub(1) == Some(*high) {
            [at, next].into_iter().for_each(|&at| tokens[at].word.insert(0, '#'));
        }
    }
}

impl Token {
    fn each_of(words: &str, span: Range<usize>, is_name: bool) -> impl Iterator<Item = Self> {
        let token =
            move |word: &str| Self { word: word.into(), span: span.clone(), is_name, may_start: rules_to_try(word) };
        words.split_whitespace().map(token)
    }

    pub(super) fn range(&self) -> Option<(u32, u32)> {
        let (low, high) = self.word.split_once('-')?;
        low.parse().ok().zip(high.parse().ok())
    }
}

/// Where some tokens are in their row.
pub(super) fn span_of(tokens: &[Token]) -> Range<usize> {
    tokens.first().zip(tokens.last()).map_or(0..0, |(first, last)| first.span.start..last.span.end)
}
