//! Gives effects the ends and intervals that are stated apart from them.

use super::super::meaning::Joint;
use super::super::parser::Matches;
use super::super::rule::{Deed, REMEDY, Rule, is_length};
use super::{Claim, Row, Trust};

impl Row<'_> {
    /// Gives a new rule the interval and the ends that opened its sentence.
    pub(super) fn time(&self, rule: &mut Rule) -> Trust {
        // Whatever comes again and again must pass again, and ends with its wound.
        if self.sentence.save.is_some_and(|(save, _)| save.when.is_some()) {
            let is_endless = rule.is_open_ended() && !rule.deed.is_condition("no_one_action");
            return if is_endless { Trust::None } else { Trust::Applied };
        }
        match (self.sentence.each.clone(), rule.deed.clone()) {
            (Some(every), Deed::Damage { dice: amount, kind } | Deed::Bleed { amount, kind, every: None }) => {
                rule.deed = Deed::Bleed { amount, every, kind }
            }
            (Some(_), _) => return Trust::None,
            (None, _) => {}
        }
        if rule.is_open_ended() {
            rule.until.clone_from(&self.sentence.nearby_ends);
        }
        rule.until.extend_from_slice(&self.sentence.ends);
        if self.sentence.ends.is_empty() || rule.can_end() { Trust::Applied } else { Trust::None }
    }

    /// Shares ends between the claims from `first` on and the rest of their list.
    pub(super) fn share_ends(&mut self, first: usize, has_subject: bool) {
        let clause = self.clause();
        let (earlier, new) = self.claims[self.sentence.first_claim..].split_at_mut(first - self.sentence.first_claim);
        let Some((before, own)) = earlier.last().zip(new.last()).map(|(a, b)| (a.rule.clone(), b.rule.clone())) else {
            return;
        };
        // A count of attacks, a bleed's end and the healing that "2 Con damage" implies are their effect's own.
        let is_shared = |rule: &Rule| {
            rule.deed.lasts()
                && !rule.deed.is_bleed()
                && rule.until.iter().any(|end| !end.contains(" attack") || end.contains("turn"))
                && rule.until != ["never"]
                && (rule.until != ["healed"] || clause.tokens.iter().any(|token| token.word == "until"))
        };
        let is_stun =
            |rule: &Rule| ["stunned", "unconscious", "no_parry"].iter().any(|name| rule.deed.is_condition(name));
        if is_shared(&own) && !matches!(clause.joint, Joint::Semicolon | Joint::But) {
            // "Blinded and deafened for 2 rounds". A stun's length is not that of a penalty beside it.
            let trust = new[0].trust;
            let is_listed = |claim: &&mut Claim| {
                claim.rule.until.is_empty()
                    && (claim.trust == trust || trust == Trust::Suggested && claim.trust < trust)
            };
            let takes = |Claim { rule, .. }: &&mut Claim| {
                rule.is_open_ended()
                    && (rule.on_attacker, &rule.guard, rule.save) == (own.on_attacker, &own.guard, own.save)
                    && !(has_subject && matches!(rule.deed, Deed::MaxHp { .. }))
                    && (!is_stun(&own) || matches!(rule.deed, Deed::Condition { .. }))
            };
            for claim in earlier.iter_mut().rev().take_while(is_listed).filter(takes) {
                (claim.rule.until, claim.trust) = (own.until.clone(), trust);
            }
        } else if is_shared(&before) && !has_subject {
            // "Dazed for a round, suffering -2" and "stunned for 2 rounds and unable to parry" say what the state amounts to.
            let is_gloss = matches!(clause.joint, Joint::Open | Joint::Colon) || clause.tokens.starts("gloss");
            for claim in new.iter_mut().filter(|claim| claim.rule.is_open_ended()) {
                if is_gloss || before.deed.is_condition("must_parry") {
                    claim.rule.until.clone_from(&before.until);
                } else if clause.joint == Joint::And && !is_stun(&before) {
                    claim.rule.until.clone_from(&before.until);
                    claim.trust = claim.trust.max(Trust::Suggested);
                }
            }
        }
    }

    /// "Bleeds 2 HP per round (3 rounds)": an end on its own belongs to the clause before, and to its list.
    pub(super) fn end_last(&mut self, ends: &[String]) {
        let first = self.last_clause();
        if self.claims[first..].iter().any(|claim| claim.rule.recurs()) {
            self.end_wound(ends);
            return;
        }
        let lasting = self.claims[first..].iter_mut().filter(|claim| claim.rule.can_end());
        if lasting.map(|claim| claim.rule.until.extend_from_slice(ends)).count() == 0 {
            self.note();
            self.doubt(first, Trust::Suggested, |_| true);
        } else if first >= self.sentence.first_claim {
            self.share_ends(first, false);
        }
    }

    pub(super) fn meanwhile(&mut self, looks_back: bool) {
        match self.claims.iter().rfind(|claim| claim.rule.deed.lasts() && claim.clause < self.at) {
            Some(timed) if looks_back => self.end_last(&timed.rule.until.clone()),
            Some(timed) => self.sentence.ends.clone_from(&timed.rule.until),
            None => self.refuse(Trust::None, looks_back),
        }
    }

    /// "Torn Calf (12 days): ...": some days in brackets after a row's first words.
    pub(super) fn is_healing_time(&self, ends: &[String]) -> bool {
        let is_injury = |claim: &Claim| matches!(claim.rule.deed, Deed::Part { state: "broken", .. });
        let is_long = |end: &String| is_length(end) && ["day", "week", "month"].iter().any(|unit| end.contains(unit));
        (self.at, self.clause().joint) == (1, Joint::Open)
            && self.claims.iter().all(is_injury)
            && ends.iter().all(is_long)
    }

    /// Returns whether the ends say anything of how the wound heals.
    pub(super) fn end_wound(&mut self, ends: &[String]) -> bool {
        let ends: Vec<String> = ends.iter().filter(|end| *end != "healed").cloned().collect();
        let says_how = !ends.is_empty() && self.claims.iter().all(|claim| claim.rule.deed != Deed::Dies);
        self.claims.extend(says_how.then(|| Claim {
            rule: Deed::Heals(ends).into(),
            clause: self.at,
            trust: Trust::Applied,
        }));
        says_how
    }

    /// "This lasts 3 rounds" ends whatever has no end yet. A save or a cure also ends what is timed.
    pub(super) fn end_all(&mut self, only: Option<Rule>, ends: &[String]) {
        let fits = |rule: &Rule| !rule.recurs() && only.as_ref().is_none_or(|only| only.restates(rule));
        let is_event = !ends.iter().any(|end| is_length(end));
        let untimed = |rule: &Rule| rule.is_open_ended() || rule.can_be_timed() && rule.deed.is_bleed();
        let lasting = |rule: &Rule| rule.deed.lasts() && !rule.deed.is_loss() && (is_event || !rule.is_timed());
        let choices: [&dyn Fn(&Rule) -> bool; 3] = [&untimed, &Rule::can_be_timed, &lasting];
        let chosen =
            choices.into_iter().find(|takes| self.claims.iter().any(|claim| fits(&claim.rule) && takes(&claim.rule)));
        let is_sure = self.sentence.trust == Trust::Applied || self.clause().joint == Joint::Stop;
        // With no effect to take it, it is the wound's own. A save that recurs also ends with its wound.
        let is_of_the_wound = chosen.is_none() || self.claims.iter().any(|claim| claim.rule.recurs());
        let is_taken =
            is_of_the_wound && only.is_none() && self.clause().tokens.starts("what_lasts") && self.end_wound(ends);
        let Some(takes) = chosen.filter(|_| is_sure || !is_event) else {
            if !is_taken {
                self.note();
            }
            return;
        };
        let rules = self.claims.iter_mut().map(|claim| &mut claim.rule);
        rules.filter(|rule| fits(rule) && takes(rule)).for_each(|rule| rule.until.extend_from_slice(ends));
        if ends.iter().any(|end| end == REMEDY) {
            self.note();
        }
    }
}
