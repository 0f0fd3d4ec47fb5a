//! Reads the effects in a row's prose.
//!
//! `tokens` cuts the row up. `parser` matches it against the rules in `grammar/`, which are written in the `notation`.
//! `meaning` turns each clause's parse into effects, and `scope` works out what governs each. Every clause ends as understood,
//! as a note, or as narration. What could kill or maim is only suggested where the row has a note.

mod heading;
mod likeness;
mod meaning;
mod notation;
mod parser;
mod reading;
mod rule;
mod scope;
mod tokens;
mod voice;

pub(super) use heading::{is_label_of_its_own, split_name};
pub(super) use likeness::resolve_likenesses;
pub(crate) use reading::ReadAs;
pub(super) use reading::{Passage, Reading};
pub(super) use rule::{Deed, Guard, Outcome, REMEDY, Rule, is_length, is_remedy};
pub(super) use voice::{Measures, Reader, Turn};

use meaning::{Clause, Joint, RowContext};
use parser::Matches;
use tokens::{Token, span_of, tokens};

/// A longer text is an article and no row, and is not searched for effects.
pub(super) const LONGEST_ROW: usize = 2_000;

/// What reading a row needs to know of the source around it.
pub(super) struct Context<'a> {
    pub measures: Measures,
    pub reader: Reader,
    /// The id of the table that some words name.
    pub find_table: &'a dyn Fn(&str) -> Option<String>,
}

impl Context<'_> {
    /// For words that stand alone.
    pub(super) const PLAIN: Self = Self { measures: Measures::USUAL, reader: Reader::Either, find_table: &|_| None };
}

/// Reads a row, with its heading if it has one.
pub(super) fn read(name: Option<&str>, text: &str, context: &Context<'_>) -> Reading {
    if text.len() > LONGEST_ROW {
        return Reading::unread("This row is too long to have been searched for effects.");
    }
    let tokens = tokens(text);
    let (you, foe) = context.reader.cast(text);
    let row_context = RowContext {
        text,
        measures: context.measures,
        reader: context.reader,
        you,
        foe,
        find_table: context.find_table,
    };
    let clauses = row_context.clauses(&tokens);
    let (rules, marks, note_ends) = scope::read(&clauses, &row_context);
    let side = side_of(&[self::tokens(name.unwrap_or("")), tokens.clone()].concat());
    let mut reading = Reading {
        rules,
        passages: passages(&clauses, &marks, text),
        side,
        note_ends,
        amends: tokens.has("exception"),
        asides: 0,
    };
    if let Some(name) = name {
        heading::add_heading(&mut reading, name, context);
    }
    for rule in reading.rules.iter_mut().filter(|rule| !rule.on_attacker) {
        if let Deed::Part {
            side: own @ None, part: "arm" | "hand" | "leg" | "foot" | "lower arm" | "lower leg", ..
        } = &mut rule.deed
        {
            *own = side.flatten();
        }
    }
    if let Some(stuck) = reading.rules.iter().find(|rule| rule.until == ["extraction"]) {
        let deed = Deed::Item { item: "weapon or point", fate: "lodged" };
        reading.rules.push(Rule { deed, until: Vec::new(), ..stuck.clone() });
    }
    reading.rules = reading::without_repeats(reading.rules);
    reading.suggest_what_is_grave();
    reading
}

/// The sides of the body that some words name, if any: the one, or none where they name several.
fn side_of(tokens: &[Token]) -> Option<Option<&'static str>> {
    let mut sides = tokens.each("sided_part").map(|part| part.value);
    let is_choice = ["left", "right"].iter().all(|side| tokens.iter().any(|token| token.word == *side));
    sides.next().map(|first| Some(first).filter(|_| !is_choice && sides.all(|other| other == first)))
}

/// The row cut where a sentence ends or its reading changes. Narration that shares a sentence with a note is part of it.
fn passages(clauses: &[Clause<'_>], marks: &[ReadAs], text: &str) -> Vec<Passage> {
    let marked: Vec<(&Clause<'_>, ReadAs)> = clauses.iter().zip(marks.iter().copied()).collect();
    let mut passages = Vec::new();
    for sentence in marked.chunk_by(|_, (next, _)| next.joint != Joint::Stop) {
        let has_note = sentence.iter().any(|(_, mark)| *mark == ReadAs::Note);
        let read_as = |mark: ReadAs| if has_note && mark == ReadAs::Narration { ReadAs::Note } else { mark };
        for run in sentence.chunk_by(|a, b| read_as(a.1) == read_as(b.1)) {
            let span = span_of(run[0].0.tokens).start..span_of(run[run.len() - 1].0.tokens).end;
            passages.push(Passage { text: balanced(&text[span]), read_as: read_as(run[0].1) });
        }
    }
    passages
}

/// A piece cut from a row, without half a pair of brackets.
fn balanced(piece: &str) -> String {
    let mut piece = piece.to_string();
    for (open, close) in [('(', ')'), ('[', ']')] {
        if piece.find(close).is_some_and(|at| !piece[..at].contains(open)) {
            piece.insert(0, open);
        }
        if piece.rfind(open).is_some_and(|at| !piece[at..].contains(close)) {
            piece.push(close);
        }
    }
    piece
}

#[cfg(test)]
mod tests;
