//! Says what each clause's parse means.

mod clauses;
mod effects;
mod penalties;
mod quantities;

pub(super) use clauses::{Clause, Joint};

use super::REMEDY;
use super::parser::{Matches, Tree};
use super::rule::{Deed, Guard, Outcome, Rule, Save};
use super::tokens::{Token, span_of};
use super::voice::{Measures, Reader, Who};

/// What is known of the row that is being read.
pub(super) struct RowContext<'a> {
    pub text: &'a str,
    pub measures: Measures,
    pub reader: Reader,
    /// Who "you" and "the foe" are.
    pub you: Who,
    pub foe: Who,
    pub find_table: &'a dyn Fn(&str) -> Option<String>,
}

#[derive(Clone)]
pub(super) enum Phrase {
    Effect(Statement),
    If(Guard),
    /// "A helm prevents this".
    Cancelled(Guard),
    /// "If it is a troll": something about the blow that only the GM can answer.
    IfTheGmSays,
    /// What comes of a failed save, in words that are not understood.
    Unknown,
    Otherwise,
    /// "Either way".
    Regardless,
    Instead,
    /// A save or a check. It is none if the row does not say enough to roll it.
    Save(Option<Save>),
    /// "On a failure", "or", "for half": what has to come of the last save.
    On(Outcome),
    /// "Negates": what came before happens only if the save fails.
    Negates,
    /// "For 2 rounds", apart from any effect.
    Until(Vec<String>),
    /// "During which": for as long as the last thing that was timed.
    Meanwhile,
    /// "This lasts 2 rounds": an end for the effects before it, or for those like one deed.
    Lasts(Option<Deed>, Vec<String>),
    /// "Each round", before the damage that it repeats. It holds the interval, unless that is a round.
    Each(Option<String>),
    /// "(5 rounds with no helm)": the last effect again, in another case.
    Variant(Change, Guard),
}

#[derive(Clone)]
pub(super) enum Change {
    Amount(String),
    Length(String),
    Doubled,
}

#[derive(Clone, Default)]
pub(super) struct Statement {
    /// None, in "no further effect".
    pub rules: Vec<Rule>,
    pub subject: Option<Who>,
    /// Whom its object or a possessive says that it lands on.
    pub owner: Option<Who>,
    pub verb: Verb,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Verb {
    /// "2d6 damage", "stunned".
    #[default]
    None,
    /// "Takes", "is": it happens to the subject.
    Suffers,
    /// "Deals", "knocks": the subject does it to another.
    Inflicts,
}

impl RowContext<'_> {
    /// None, if the words fit the grammar and still make no sense.
    fn phrases(&self, tree: &Tree<'_>) -> Option<Vec<Phrase>> {
        Some(vec![match tree.rule {
            "statement" | "timed_rule" | "untimed_rule" | "timed_state" => Phrase::Effect(self.statement(tree)?),
            "cure_words" if tree.tokens.has("stops_bleeding") => {
                Phrase::Lasts(Some(Deed::GradedBleed("minor")), self.ends_within(tree)?)
            }
            "cure_words" => {
                let rules = vec![Rule { suggested: true, ..Deed::Heals(self.healers(tree)?).into() }];
                Phrase::Effect(Statement { rules, owner: Some(Who::Victim), ..Statement::default() })
            }
            "guard" if tree.has("cancels") => Phrase::Cancelled(self.guard(tree)?),
            "guard" => self.guard(tree).map_or(Phrase::IfTheGmSays, Phrase::If),
            "question" => Phrase::IfTheGmSays,
            "otherwise" => Phrase::Otherwise,
            "regardless" => Phrase::Regardless,
            "instead" | "replaces" => Phrase::Instead,
            "unknown" => Phrase::Unknown,
            "call" if tree.has("occasion") => {
                let is_victims = |person: &&Tree<'_>| !matches!(self.who(person), Who::Attacker | Who::Other);
                Phrase::Save(Some(save(tree).filter(|_| tree.all("person").iter().all(is_victims))?))
            }
            "call" => Phrase::Save(save(tree)),
            "fails" | "or_else" => Phrase::On(Outcome::Failed),
            "passes" => Phrase::On(Outcome::Passed),
            "halves" | "for_half" => Phrase::On(Outcome::Halved),
            "negates" | "unless_passed" => Phrase::Negates,
            "save_ends" => Phrase::Lasts(None, vec![save_ends(tree)]),
            "ending" | "needs_help" => Phrase::Until(self.ends(tree)?),
            "rate" => Phrase::Each(self.interval(tree)?),
            "meanwhile" if tree.find("known_state").is_some_and(|state| !self.was_said(state)) => return None,
            "meanwhile" => Phrase::Meanwhile,
            "lasts" => match tree.value {
                "all" => Phrase::Lasts(None, self.ends(tree)?),
                "bleeding" => Phrase::Lasts(Some(Deed::GradedBleed("minor")), self.ends(tree)?),
                name => Phrase::Lasts(Some(Deed::condition(name)), self.ends(tree)?),
            },
            "variant" => {
                let change = match &tree.parts[0] {
                    length if length.rule == "length" => Change::Length(self.length(length)?),
                    amount if amount.rule == "amount" => Change::Amount(quantities::figure(amount)?),
                    _ => Change::Doubled,
                };
                Phrase::Variant(change, self.guard(tree.find("guard")?)?)
            }
            _ => return Some(tree.parts.iter().map(|part| self.phrases(part)).collect::<Option<Vec<_>>>()?.concat()),
        }])
    }

    /// None, unless it tests the victim.
    fn guard(&self, tree: &Tree<'_>) -> Option<Guard> {
        if let Some(odds) = tree.find("odds") {
            let odds = &odds.tokens[0].word;
            let (hits, sides) = odds.strip_suffix('%').map(|hits| (hits, "100")).or(odds.split_once("in"))?;
            let (hits, sides) = (hits.parse::<u8>().ok()?, sides.parse::<u8>().ok()?);
            return (0 < hits && hits < sides).then(|| Guard { test: format!("1d{sides} <= {hits}"), wanted: true });
        }
        let whom = tree.find("person").map(|person| self.who(person));
        let negations: usize = ["negation", "bare", "cancels"].iter().map(|rule| tree.all(rule).len()).sum();
        let test = ["test", "bare", "worn"].iter().find_map(|rule| tree.value_of(rule))?;
        let guard = Guard { test: test.into(), wanted: negations.is_multiple_of(2) };
        (!matches!(whom, Some(Who::Attacker | Who::Other))).then_some(guard)
    }

    fn who(&self, person: &Tree<'_>) -> Who {
        match person.value {
            "you" => self.you,
            "foe" => self.foe,
            "victim" => Who::Victim,
            "attacker" if self.reader == Reader::Fumbler => Who::Victim,
            "attacker" => Who::Attacker,
            "self" => self.you,
            "it" => Who::It,
            _ => Who::He,
        }
    }

    /// The subject that some words start with, or pass on to: "the arrow hits, causing him to flinch".
    pub(super) fn subject_of(&self, tokens: &[Token]) -> Option<Who> {
        let person = tokens.each("caused").next().and_then(|caused| Some(self.who(caused.find("object")?)));
        let person = person.or_else(|| tokens.parses("person").first().map(|person| self.who(person)));
        person.or(tokens.starts("a_thing").then_some(Who::Other))
    }

    /// The last person that some words name, whom "he" will then mean.
    pub(super) fn last_named(&self, tokens: &[Token]) -> Option<Who> {
        if tokens.has("bystander") {
            Some(Who::Other)
        } else {
            tokens.each("noun").next_back().map(|noun| self.who(&noun))
        }
    }

    /// Some words as the row wrote them.
    fn quote(&self, tree: &Tree<'_>) -> String {
        self.text[span_of(tree.tokens)].into()
    }

    fn was_said(&self, tree: &Tree<'_>) -> bool {
        self.text[..span_of(tree.tokens).start].contains(&self.quote(tree))
    }
}

/// None, unless it is a save with one ability and a plain DC.
fn save(tree: &Tree<'_>) -> Option<Save> {
    let [ability] = tree.find("save").filter(|save| !save.has("check"))?.all("save_ability")[..] else { return None };
    Some(Save { ability: ability.value, dc: dc(tree)?, when: tree.value_of("occasion") })
}

fn dc(tree: &Tree<'_>) -> Option<u8> {
    tree.find("dc")?.find("number")?.tokens[0].word.parse().ok().filter(|dc| (1..=50).contains(dc))
}

fn save_ends(tree: &Tree<'_>) -> String {
    let is_at_start = tree
        .find("rate")
        .is_some_and(|rate| rate.tokens.iter().any(|token| ["start", "beginning"].contains(&&*token.word)));
    match save(tree) {
        Some(Save { ability, dc, .. }) => {
            format!("{ability} save {dc}{}", if is_at_start { " at turn start" } else { "" })
        }
        None if !tree.has("save_word") => "save ends".into(),
        None => REMEDY.into(),
    }
}
