//! What a row's prose has been read as: its effects, and how each of its sentences was taken.

use super::parser::Matches;
use super::rule::{Deed, Guard, REMEDY, Rule, is_length};
use super::tokens::{Token, tokens};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::exchange) struct Reading {
    pub rules: Vec<Rule>,
    pub passages: Vec<Passage>,
    /// What ends its last note, as in "stammers for a day".
    pub note_ends: Vec<String>,
    /// The sides of the body that the row names, if any: the one, or none where it leaves a choice.
    pub(super) side: Option<Option<&'static str>>,
    /// It is like another row but for its own effects, which replace that row's.
    pub(super) amends: bool,
    /// How many of its notes, such as a page number, say nothing of the injury.
    pub(super) asides: usize,
}

/// A sentence, or as much of one as was read in one way.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Passage {
    pub text: String,
    pub read_as: ReadAs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ReadAs {
    /// It became effects.
    Understood,
    /// It stays on the row for the GM to rule on.
    Note,
    /// It only describes.
    Narration,
}

impl Reading {
    pub(in crate::exchange) fn notes(&self) -> impl Iterator<Item = &str> {
        self.passages.iter().filter(|passage| passage.read_as == ReadAs::Note).map(|passage| passage.text.as_str())
    }

    /// Adds a note, which may qualify the effects.
    pub(in crate::exchange) fn add_note(&mut self, text: impl Into<String>) {
        self.passages.push(Passage { text: text.into(), read_as: ReadAs::Note });
        self.suggest_what_is_grave();
    }

    pub(in crate::exchange) fn add_aside(&mut self, text: String) {
        self.passages.push(Passage { text, read_as: ReadAs::Note });
        self.asides += 1;
    }

    /// How many of its notes may bear on the injury.
    pub(in crate::exchange) fn own_notes(&self) -> usize {
        self.notes().count() - self.asides
    }

    pub(in crate::exchange) fn suggest_all(&mut self) {
        self.rules.iter_mut().for_each(|rule| rule.suggested = rule.deed.can_be_suggested());
    }

    /// Offers the effects among `rules` that it lacks.
    pub(in crate::exchange) fn suggest(&mut self, mut rules: Vec<Rule>) {
        rules.retain(|rule| !matches!(rule.deed, Deed::Like(..)));
        rules.retain(|rule| !self.rules.iter().any(|own| own.restates(rule)));
        self.rules.extend(rules.into_iter().map(|rule| Rule { suggested: rule.deed.can_be_suggested(), ..rule }));
    }

    /// What it says will heal its wound.
    pub(in crate::exchange) fn healers(&self) -> Vec<String> {
        let ends = |rule: &Rule| if let Deed::Heals(ends) = &rule.deed { ends.clone() } else { Vec::new() };
        self.rules.iter().flat_map(ends).collect()
    }

    pub(in crate::exchange) fn heal_with(&mut self, ends: Vec<String>) {
        self.rules.extend((!ends.is_empty()).then(|| Deed::Heals(ends).into()));
        self.rules = without_repeats(std::mem::take(&mut self.rules));
    }

    /// The cures that a row names are what "treated" means in it. They bring back a lost part too, if they could regrow or replace one.
    pub(in crate::exchange) fn use_own_cures(&mut self) {
        // Beside the cures that were read, a note may name another.
        if !self.healers().is_empty() && self.notes().any(|note| tokens(note).starts("another_cure")) {
            self.heal_with(vec![REMEDY.into()]);
        }
        let mut cures = self.healers();
        if !cures.iter().all(|end| is_length(end) || end == "never") {
            let treated =
                self.rules.iter_mut().filter(|rule| rule.deed.is_penalty() && rule.until == ["aid", "any magic"]);
            treated.for_each(|rule| rule.until = vec!["healed".into()]);
        }
        cures.retain(|cure| tokens(cure).has("restores_a_part"));
        let is_restored = |rule: &Rule| rule.deed.is_loss() && rule.until.is_empty() && !cures.is_empty();
        if self.rules.iter().any(is_restored) {
            let until = [&cures[..], &["regenerate".into()]].concat();
            self.rules.iter_mut().filter(|rule| is_restored(rule)).for_each(|rule| rule.until.clone_from(&until));
            self.heal_with(vec!["regenerate".into()]);
        }
    }

    pub(in crate::exchange) fn note_narration(&mut self) {
        let narration = self.passages.iter_mut().filter(|passage| passage.read_as == ReadAs::Narration);
        narration.for_each(|passage| passage.read_as = ReadAs::Note);
    }

    /// Whether it says, or in a note may say, how the weapon's own damage is rolled.
    pub(in crate::exchange) fn rules_on_weapon(&self) -> bool {
        // Some more dice come on top of the usual ones.
        let speaks_of_it = |words: Vec<Token>| words.has("about_weapon_dice") && !words.has("more_dice");
        self.rules.iter().any(|rule| rule.deed.is_about_weapon() && rule.deed != Deed::Weapon("die"))
            || self.passages.iter().any(|passage| speaks_of_it(tokens(&passage.text)))
    }

    /// For a table that deals none of the weapon's damage: a row that says how to roll it deals it.
    pub(in crate::exchange) fn deal_the_weapon(&mut self) {
        let first = self.rules.iter().position(|rule| rule.deed.is_about_weapon());
        let has_multiple = self.rules.iter().any(|rule| matches!(rule.deed, Deed::Multiply { .. }));
        if let Some(at) = first.filter(|_| !has_multiple) {
            self.rules
                .insert(at, Rule { deed: Deed::Multiply { times: 1, dice_only: false }, ..self.rules[at].clone() });
        }
    }

    pub(in crate::exchange) fn last_until_healed(&mut self) {
        self.rules.iter_mut().filter(|rule| rule.is_open_ended()).for_each(|rule| rule.until = vec!["healed".into()]);
    }

    /// A row that is all left to the GM.
    pub(in crate::exchange) fn unread(text: &str) -> Self {
        let mut reading = Self::default();
        reading.add_note(text);
        reading
    }

    pub(super) fn suggest_what_is_grave(&mut self) {
        let has_note = self.own_notes() > 0;
        // "Ear lost (helm lost if helmed)": where a row tests for gear, that may be what spares the victim.
        let has_test = self.rules.iter().flat_map(|rule| &rule.guard).any(|guard| !guard.is_chance());
        let may_be_spared = |rule: &Rule| has_test && rule.guard.is_none() && !rule.deed.is_bleed();
        self.rules.iter_mut().for_each(|rule| rule.suggested |= rule.is_grave() && (has_note || may_be_spared(rule)));
    }
}

/// A row may say a thing twice, once as a headline, and the fuller statement stands. Figures add up. Where only one of the
/// two has a guard, the other is for the opposite case.
pub(super) fn without_repeats(rules: Vec<Rule>) -> Vec<Rule> {
    let mut kept: Vec<Rule> = Vec::new();
    for rule in rules {
        let is_figure = rule.deed.adds_up();
        let is_same = |other: &&mut Rule| {
            other.restates(&rule) && (!is_figure || matches!(other.deed, Deed::GradedBleed(_) | Deed::Condition { .. }))
        };
        match kept.iter_mut().find(is_same) {
            Some(earlier) if (&earlier.guard, earlier.save) != (&rule.guard, rule.save) => {
                if earlier.guard.is_none() {
                    earlier.guard = rule.guard.as_ref().filter(|guard| !guard.is_chance()).map(Guard::opposite);
                }
                kept.push(rule);
            }
            Some(Rule { deed: Deed::Heals(ends), .. }) => {
                if let Deed::Heals(more) = rule.deed {
                    ends.extend(more);
                }
            }
            Some(_) if rule.suggested && rule.until.is_empty() && !is_figure && !rule.deed.is_damage() => {}
            Some(earlier) if earlier.until.is_empty() && !matches!(rule.deed, Deed::GradedBleed(_)) => *earlier = rule,
            Some(_) => {}
            None => kept.push(rule),
        }
    }
    kept
}
