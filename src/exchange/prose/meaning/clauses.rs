//! Cuts a row into clauses. A clause is understood only if every token of it is.

use super::super::parser::{Matches, Tree};
use super::super::tokens::Token;
use super::{Phrase, RowContext, Statement};

/// No clause that can be understood has more tokens.
const LONGEST_CLAUSE: usize = 64;
/// A rule of more tokens than this is too long to show as a condition.
const LONGEST_LABEL: usize = 16;

/// What stands between a clause and the one before. Of several, the last listed here counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in super::super) enum Joint {
    /// Nothing: it was cut from the clause before, as only one of the two is understood.
    None,
    Comma,
    And,
    Close,
    But,
    Colon,
    Semicolon,
    Open,
    /// It starts a sentence.
    Stop,
}

impl Joint {
    fn of(token: &Token) -> Option<Self> {
        Some(match std::slice::from_ref(token).parses("joint").first()?.value {
            "," => Self::Comma,
            "and" => Self::And,
            ")" => Self::Close,
            "but" => Self::But,
            ":" => Self::Colon,
            ";" => Self::Semicolon,
            "(" => Self::Open,
            _ => Self::Stop,
        })
    }
}

pub(in super::super) struct Clause<'a> {
    pub joint: Joint,
    pub tokens: &'a [Token],
    /// None, if it is not understood.
    pub phrases: Vec<Phrase>,
}

/// How many tokens a clause has, and its phrases.
type Cut = (usize, Vec<Phrase>);

impl RowContext<'_> {
    pub(in super::super) fn clauses<'a>(&self, mut rest: &'a [Token]) -> Vec<Clause<'a>> {
        let (mut clauses, mut joint) = (Vec::new(), Joint::Stop);
        while !rest.is_empty() {
            if let Some(own) = Joint::of(&rest[0]) {
                (joint, rest) = (joint.max(own), &rest[1..]);
                continue;
            }
            let (length, phrases) = match self.longest(rest, "clause", |tree| ends_at(rest, tree.tokens.len())) {
                Some((length, phrases)) if phrases.is_empty() => (length, vec![Phrase::Effect(Statement::default())]),
                understood => understood.unwrap_or_else(|| self.loosely(rest, joint)),
            };
            clauses.push(Clause { joint, tokens: &rest[..length], phrases });
            (joint, rest) = (Joint::None, &rest[length..]);
        }
        clauses
    }

    /// The longest match of a rule that `fits` and makes sense.
    fn longest(&self, tokens: &[Token], rule: &str, fits: impl Fn(&Tree<'_>) -> bool) -> Option<Cut> {
        let parses = tokens[..tokens.len().min(LONGEST_CLAUSE)].parses(rule);
        parses.iter().filter(|tree| fits(tree)).find_map(|tree| Some((tree.tokens.len(), self.phrases(tree)?)))
    }

    /// A clause that is not understood may be offered in its own words. Or else it is cut before and after an island,
    /// which is a run of words in it that is understood.
    fn loosely(&self, tokens: &[Token], joint: Joint) -> Cut {
        let length = (1..tokens.len()).find(|&length| ends_at(tokens, length)).unwrap_or(tokens.len());
        if length > LONGEST_CLAUSE || !tokens[..length].has("jargon") {
            return (length, Vec::new());
        }
        let island_at = |start: usize| {
            let is_cut_short = |tree: &Tree<'_>| tree.has("own_state") && !ends_at(tokens, start + tree.tokens.len());
            let fits = |tree: &Tree<'_>| {
                is_telling(tree) && !is_cut_short(tree) || joint == Joint::None && tree.has("late_end")
            };
            Some((start, self.longest(&tokens[start..], "island", fits).filter(|(_, phrases)| !phrases.is_empty())?))
        };
        let last_start = (0..length).find(|&start| tokens[start..].starts("barrier")).unwrap_or(length - 1);
        let is_whole = |tree: &Tree<'_>| {
            let is_short = tree.has("cure_words") || tree.tokens.len() <= LONGEST_LABEL;
            is_short && ends_at(tokens, tree.tokens.len())
        };
        let own_words = if joint == Joint::None { None } else { self.longest(tokens, "own_clause", is_whole) };
        match ((0..=last_start).find_map(island_at), own_words) {
            (Some((start @ 1.., (own, _))), _) if ends_at(tokens, start + own) => (start, Vec::new()),
            (_, Some(whole)) | (Some((0, whole)), _) => whole,
            (island, None) => (island.map_or(length, |(start, _)| start), Vec::new()),
        }
    }
}

fn ends_at(tokens: &[Token], length: usize) -> bool {
    tokens.get(length).is_none_or(|next| Joint::of(next).is_some())
}

/// Whether a statement says enough to be taken from among words that are not understood. A bare word does not.
fn is_telling(island: &Tree<'_>) -> bool {
    let Some(statement) = island.find("statement") else { return false };
    let has_any = |rules: &str| rules.split(' ').any(|rule| statement.has(rule));
    let is_vague = (statement.tokens.starts("amount") && !statement.has("harmed"))
        || has_any("nothing another_row full_damage own_adjective")
        || (statement.has("modifier") && !has_any("targets stat own_rolls"))
        || (statement.has("dies") && !has_any("subject delay"));
    let is_specific = has_any("ending helper subject weapon item lost_turns edge harmed share_left share strikes");
    !is_vague && (is_specific || statement.tokens.has("numeral"))
}
