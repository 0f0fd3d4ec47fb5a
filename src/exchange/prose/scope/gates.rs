//! Hangs effects on tests and saves.

use super::super::meaning::{Change, Joint, Phrase};
use super::super::rule::{Deed, Guard, Outcome, Rule, Save, is_length};
use super::super::voice::Who;
use super::{Claim, Row, Trust};

impl Row<'_> {
    /// Where the claims start that a closing "Fort negates" is about: the last sentence's, past any damage that opens it.
    pub(super) fn last_list(&self) -> usize {
        let last = self.claims.last().map_or(0, |claim| claim.clause);
        let sentence = self.clauses[..=last].iter().rposition(|clause| clause.joint == Joint::Stop).unwrap_or(0);
        let first = self.claims.partition_point(|claim| claim.clause < sentence);
        let damage = self.claims[first..].iter().take_while(|claim| claim.rule.deed.is_damage() && claim.clause < last);
        first + damage.count()
    }

    /// Where the claims start that a test is about, if it closes an effect: no further back than a bracket or a semicolon.
    pub(super) fn reach_of_closing_test(&self) -> usize {
        let last = self.claims.last().map_or(0, |claim| claim.clause);
        let start = self.clauses[..=last].iter().rposition(|clause| clause.joint >= Joint::Semicolon).unwrap_or(0);
        self.claims.partition_point(|claim| claim.clause < start)
    }

    /// Whether "Fort negates" is about words that were not understood.
    pub(super) fn follows_unparsed_effect(&self) -> bool {
        let since = &self.clauses[self.claims.last().map_or(0, |claim| claim.clause)..self.at];
        since.iter().any(|clause| clause.phrases.is_empty() && clause.joint != Joint::Open)
    }

    /// Guards the claims from `first` on.
    pub(super) fn guard_earlier(&mut self, guard: Guard, first: usize) {
        // A sentence of its own may be about any of those before it.
        if self.sentence.first_claim == self.claims.len() && first > 0 {
            self.doubt(0, Trust::Suggested, |_| true);
        }
        if first == self.claims.len() {
            self.note();
        }
        let unguarded = self.claims[first..].iter_mut().rev().take_while(|claim| claim.rule.guard.is_none());
        unguarded.for_each(|claim| claim.rule.guard = Some(guard.clone()));
        self.so_far.guard = Some(guard);
    }

    /// Guards the rest of the sentence.
    pub(super) fn guard_rest(&mut self, guard: Guard) {
        // A second test within the first is more than one guard can say.
        if self.sentence.guard.as_ref().is_some_and(|outer| outer.test != guard.test) {
            self.refuse(Trust::None, false);
        }
        if self.clause().joint == Joint::Stop {
            self.sentence.trust = self.so_far.trust;
        }
        (self.sentence.guard, self.sentence.is_case, self.so_far.guard) = (Some(guard.clone()), true, Some(guard));
    }

    pub(super) fn otherwise(&mut self) {
        match self.so_far.guard.as_ref().map(Guard::opposite) {
            Some(opposite) => self.guard_rest(opposite),
            None => self.refuse(Trust::None, false),
        }
    }

    /// What hangs on a question for the GM is suggested.
    pub(super) fn question(&mut self, looks_back: bool) {
        self.so_far.guard = None;
        self.sentence.is_case |= !looks_back;
        self.retract();
        self.refuse(Trust::Suggested, looks_back);
        if looks_back {
            self.doubt(self.reach_of_closing_test().max(self.sentence.first_claim), Trust::Suggested, |_| true);
        }
    }

    /// A guarded effect that comes "instead" leaves the other case to the effect that it replaces.
    pub(super) fn replace(&mut self) {
        let (earlier, new) = self.claims.split_at_mut(self.sentence.first_claim);
        let otherwise = new.last().and_then(|new| new.rule.guard.as_ref()).map(Guard::opposite);
        let is_restated = |earlier: &Claim| new.iter().any(|new| new.rule.restates(&earlier.rule));
        let is_alone = earlier.len() == 1;
        for claim in earlier.iter_mut().filter(|claim| claim.rule.guard.is_none()) {
            match otherwise.clone().filter(|_| is_restated(claim) || is_alone) {
                Some(guard) => claim.rule.guard = Some(guard),
                None => claim.trust = claim.trust.max(Trust::Suggested),
            }
        }
    }

    pub(super) fn vary(&mut self, change: Change, guard: Guard) {
        let Some(last) = self.claims.last_mut().filter(|last| last.rule.guard.is_none()) else { return self.note() };
        let mut rule = Rule { guard: Some(guard.clone()), ..last.rule.clone() };
        match (&mut rule.deed, &mut rule.until[..], change) {
            (Deed::Damage { dice, .. }, _, Change::Amount(amount)) => *dice = amount,
            (Deed::Damage { dice, .. }, _, Change::Doubled) => *dice = format!("({dice})*2"),
            (_, [end], Change::Length(length)) => *end = length,
            (_, [end], Change::Amount(amount)) if end.contains("round") => *end = crate::clock::count(amount, "round"),
            _ => return self.refuse(Trust::Suggested, true),
        }
        last.rule.guard = Some(guard.opposite());
        let trust = last.trust;
        self.claims.push(Claim { rule, clause: self.at, trust });
    }

    /// `is_alone` if its clause does not say what comes of the save.
    pub(super) fn call_for(&mut self, save: Option<Save>, is_alone: bool) {
        let subject =
            self.context.subject_of(self.clause().tokens).filter(|&who| who != Who::Other || self.context.foe == who);
        (self.sentence.subject, self.so_far.save) =
            (subject.or(self.sentence.subject), Some((save, self.sentence.trust)));
        if save.is_some_and(|save| save.when.is_some()) {
            let ends = std::mem::take(&mut self.sentence.ends);
            self.end_wound(&ends);
        }
        let mut later = self.clauses[self.at + 1..].iter().flat_map(|clause| &clause.phrases);
        if save.is_none() || is_alone && !later.any(|phrase| matches!(phrase, Phrase::On(_))) {
            self.note();
            self.so_far.trust = self.so_far.trust.max(Trust::Suggested);
        }
        // A save in brackets is against what came before, but in "until repaired (DC 20 check)" it only says how.
        if is_alone && self.clause().joint == Joint::Open && self.unparsed_before().is_none() {
            self.doubt(self.last_list(), Trust::Suggested, |rule| rule.until.iter().all(|end| is_length(end)));
        }
    }

    /// The last save with an outcome, if it can be rolled, and the trust in what hangs on it.
    fn outcome(&mut self, outcome: Outcome, looks_back: bool) -> (Option<(Save, Outcome)>, Trust) {
        let trust = match self.so_far.save {
            Some((Some(save), trust)) => return (Some((save, outcome)), trust),
            _ if outcome == Outcome::Passed => Trust::None,
            Some((None, trust)) => trust.max(Trust::Suggested),
            None if looks_back => Trust::Suggested,
            None => Trust::None,
        };
        self.note();
        (None, trust)
    }

    /// Hangs the rest of the sentence on the last save.
    pub(super) fn hang_rest(&mut self, outcome: Outcome, is_case: bool) {
        self.sentence.is_case |= is_case;
        (self.sentence.save, self.sentence.trust) = self.outcome(outcome, false);
    }

    pub(super) fn hang_earlier(&mut self, outcome: Outcome, claims: std::ops::Range<usize>) {
        let (save, trust) = self.outcome(outcome, true);
        for claim in &mut self.claims[claims] {
            claim.rule.save = save.filter(|_| outcome != Outcome::Halved || claim.rule.deed.is_damage());
            let is_settled = claim.rule.save.is_some() && claim.trust != Trust::None;
            claim.trust = if is_settled { trust } else { claim.trust.max(trust).max(Trust::Suggested) };
        }
    }

    /// "Half on a success" is about the last amount, and any before it that hang on the save.
    pub(super) fn halve(&mut self) {
        let is_amount = |claim: &Claim| matches!(claim.rule.deed, Deed::Damage { .. }) || claim.rule.deed.is_penalty();
        match self.claims.iter().rposition(is_amount).filter(|_| self.unparsed_before().is_none()) {
            Some(last) => {
                let is_saved_against = |claim: &&Claim| is_amount(claim) && claim.rule.save.is_some();
                let more = self.claims[..last].iter().rev().take_while(is_saved_against).count();
                self.hang_earlier(Outcome::Halved, last - more..last + 1)
            }
            None => self.note(),
        }
    }
}
