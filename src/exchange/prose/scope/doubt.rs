//! Text that is not understood may govern the effects after it, and take back or narrow those before it.

use super::super::REMEDY;
use super::super::meaning::{Clause, Joint, Statement, Verb};
use super::super::parser::Matches;
use super::super::rule::{Deed, Rule, is_length, is_remedy};
use super::super::voice::Who;
use super::{ReadAs, Row, Trust};

impl<'a> Row<'a> {
    /// Lowers the trust in the claims from `first` on that `fit`.
    pub(super) fn doubt(&mut self, first: usize, trust: Trust, fit: impl Fn(&Rule) -> bool) {
        let claims = self.claims[first..].iter_mut().filter(|claim| fit(&claim.rule));
        claims.for_each(|claim| claim.trust = claim.trust.max(trust));
    }

    /// Leaves the clause as a note, and doubts what it governs.
    pub(super) fn refuse(&mut self, trust: Trust, looks_back: bool) {
        self.note();
        if looks_back {
            self.doubt(self.last_list().max(self.sentence.first_claim), trust, |_| true);
        } else {
            self.sentence.trust = self.sentence.trust.max(trust);
        }
    }

    /// The clause before this one in its sentence, if that was not understood.
    pub(super) fn unparsed_before(&self) -> Option<&'a Clause<'a>> {
        self.clauses[..self.at].last().filter(|before| before.phrases.is_empty() && self.clause().joint != Joint::Stop)
    }

    /// The clause before the bracket that this one is in.
    fn before_bracket(&self) -> Option<&'a Clause<'a>> {
        let is_break = |clause: &Clause<'_>| clause.joint >= Joint::Close && clause.joint != Joint::But;
        let start = self.clauses[..=self.at].iter().rposition(is_break)?;
        self.clauses[..start].last().filter(|_| self.clauses[start].joint == Joint::Open)
    }

    pub(super) fn unparsed(&mut self) {
        let (Clause { joint, tokens, .. }, next) = (self.clause(), self.next_joint());
        let is_timed = !self.sentence.ends.is_empty();
        let is_narration = self.claims.is_empty() && !is_timed && !tokens.has("jargon");
        self.marks[self.at] = if is_narration { ReadAs::Narration } else { ReadAs::Note };
        let subject = tokens.has("bystander").then_some(Who::Other).or(self.context.subject_of(tokens));
        self.sentence.subject = subject.or(self.sentence.subject);
        self.doubt_length();
        // "Trolls shrug this off" may qualify what follows, as well as what came before.
        if tokens.has("exemption") {
            self.note();
        }
        self.retract();
        self.doubt_earlier();
        // What is in brackets governs nothing outside them.
        if (*joint, next) != (Joint::Open, Joint::Close) {
            self.sentence.trust = self.sentence.trust.max(self.trust_in_what_follows(is_narration));
            self.sentence.is_denied |= tokens.has("denial");
        }
        match (self.context.closing_end(tokens), next) {
            (Some(ends), Joint::And) => self.sentence.nearby_ends = ends,
            // "Reeling for 2 rounds (-1 to attacks)".
            (Some(ends), _) => self.sentence.ends = ends,
            (None, Joint::Open) if tokens.has("forever") => {
                (self.sentence.ends, self.sentence.trust) =
                    (vec!["never".into()], self.sentence.trust.max(Trust::Suggested))
            }
            (None, Joint::Open) if tokens.has("jargon") => {
                self.sentence.trust = self.sentence.trust.max(Trust::Suggested)
            }
            (None, _) => {}
        }
        if self.marks[self.at] == ReadAs::Note {
            self.so_far.note_ends.clone_from(&self.sentence.ends);
        }
        let has_cases = || self.clauses[self.at + 1..].iter().any(|clause| clause.tokens.starts("case_of_a_roll"));
        if tokens.starts("own_roll_follows") && !tokens.has("usual_roll") {
            self.so_far.trust = self.so_far.trust.max(if has_cases() { Trust::None } else { Trust::Suggested });
            self.sentence.trust = self.sentence.trust.max(self.so_far.trust);
        } else if tokens.has("doubt_follows") {
            (self.so_far.trust, self.so_far.save) = (self.so_far.trust.max(Trust::Suggested), None);
        }
    }

    /// A hedge, a label such as "Slashing:" or a circumstance such as "In the dark," governs the rest of its sentence.
    fn trust_in_what_follows(&self, is_narration: bool) -> Trust {
        let (Clause { joint, tokens, .. }, next) = (self.clause(), self.next_joint());
        let is_opener = matches!(joint, Joint::Stop | Joint::Open) && next == Joint::Comma;
        let is_circumstance = (is_opener || (*joint, next) == (Joint::Stop, Joint::And))
            && tokens.starts("circumstance")
            && !tokens.has("body");
        let labels_a_case =
            |at: usize| self.clauses[at].phrases.is_empty() && self.clauses[at + 1].joint == Joint::Colon;
        // "Leg: deep cut: ..." is one label.
        let before = (0..self.at).rev().skip_while(|&at| labels_a_case(at));
        let after = (self.at..self.clauses.len() - 1).skip_while(|&at| labels_a_case(at));
        let has_other_labels = before.chain(after).any(labels_a_case);
        // "Heads, he dies" has a label, and "Sadly, he dies" none.
        let is_one_word =
            is_opener && tokens.len() == 1 && (has_other_labels || !tokens[0].word.ends_with(['y', 'd', 'g']));
        let is_label = next == Joint::Colon || is_one_word;
        let may_govern = is_label || is_circumstance || (is_opener && *joint == Joint::Open);
        if tokens.has("strong_hedge")
            || (tokens.has("hedge") && (tokens.starts("hedge") || tokens.starts("circumstance")))
            || tokens.starts("undertaking")
            || (is_label && has_other_labels)
            || (may_govern && !is_narration && (!is_label || tokens.starts("case_of_a_roll")))
        {
            Trust::None
        } else if is_circumstance || tokens.has("hedge") || (is_label && (self.at > 0 || !is_narration)) {
            Trust::Suggested
        } else {
            Trust::Applied
        }
    }

    /// Words about time may be the length of an effect that has none.
    fn doubt_length(&mut self) {
        let (tokens, first) = (self.clause().tokens, self.sentence.first_claim);
        if tokens.has("time") && !tokens.starts("own_occasion") {
            let first = if tokens.has("comment_on_time") { 0 } else { first };
            self.doubt(first, Trust::Suggested, Rule::is_open_ended);
            // A length that cannot be read is left for the GM to call.
            let unread = tokens.has("some_length").then(|| vec![REMEDY.into()]);
            let ends = self.context.closing_end(tokens).or(unread).unwrap_or_default();
            let open = self.claims[first..].iter_mut().filter(|claim| claim.rule.is_open_ended());
            open.for_each(|claim| claim.rule.until.clone_from(&ends));
        }
    }

    /// "Mortals only", "a helm shortens this".
    pub(super) fn retract(&mut self) {
        let Clause { joint, tokens, .. } = self.clause();
        let narrows = tokens.has("narrowing") && (tokens.len() <= 4 || !matches!(joint, Joint::Stop | Joint::And));
        if narrows || tokens.has("retraction") {
            let is_certain = |rule: &Rule| rule.deed.is_about_weapon() || matches!(rule.deed, Deed::Table(_));
            self.doubt(0, Trust::Suggested, |rule| !is_certain(rule));
        }
    }

    /// An alternative, a proviso or an aside qualifies the sentence so far, or the clause just before it.
    fn doubt_earlier(&mut self) {
        let Clause { joint, tokens, .. } = *self.clause();
        let is_adjacent = joint != Joint::Stop && self.claims.last().is_some_and(|claim| claim.clause + 1 == self.at);
        let (first, last) =
            (self.sentence.first_claim, if is_adjacent { self.last_clause() } else { self.claims.len() });
        if joint == Joint::And {
            // "Until you rest and eat well" has been cut short, so only the note has all of it.
            let ends = self.claims[last..].iter_mut().flat_map(|claim| &mut claim.rule.until);
            ends.filter(|end| is_remedy(end)).for_each(|end| *end = REMEDY.into());
        }
        if joint == Joint::None && is_adjacent && !tokens.starts("proviso") {
            // What follows an island may say that it comes later or to another, or be the rest of its last noun.
            let is_elsewhere = tokens.has("elsewhere");
            self.doubt(last, Trust::None, |rule| is_elsewhere || rule.deed.is_damage() || rule.deed.is_penalty());
        } else if tokens[0].word == "or" {
            self.doubt(first, Trust::Suggested, |rule| joint == Joint::Comma && !rule.deed.is_damage());
            self.doubt(last, if joint == Joint::Open { Trust::Suggested } else { Trust::None }, |rule| {
                !matches!(rule.deed, Deed::Heals(_))
            });
        } else if joint == Joint::And && tokens.starts("amount") && tokens.has("rate") {
            // "Loses 1 HP and 1 Stamina each round".
            self.doubt(last, Trust::None, |rule| rule.deed.is_damage());
        } else if matches!(joint, Joint::Comma | Joint::And) && tokens.starts("narrows_rolls") {
            self.doubt(last, Trust::None, |rule| matches!(rule.deed, Deed::Modifier { .. }));
        } else if tokens.has("comparison") {
            self.doubt(last, Trust::None, |rule| matches!(rule.deed, Deed::Multiply { .. }));
        } else if tokens.starts("proviso") && joint != Joint::And {
            let put_off = self.claims[last..].iter_mut().filter(|claim| claim.rule.after.is_some());
            put_off.for_each(|claim| claim.rule.until.push(REMEDY.into()));
            // "Dies when his Strength is gone" and "2 damage if moved" are about some later day.
            let is_later = tokens[0].word.starts_with("when") || tokens.starts("if_disturbed");
            self.doubt(last, Trust::None, |rule| is_later && (rule.is_grave() || rule.deed.is_damage()));
            self.doubt(first, Trust::Suggested, |_| true);
        } else if tokens[1..].has("proviso") {
            self.doubt(first, Trust::Suggested, |rule| !rule.deed.is_damage() || joint != Joint::And);
        } else if (joint == Joint::Open && tokens.has("jargon")) || tokens.starts("lessening") {
            self.doubt(last, Trust::Suggested, |rule| rule.until.iter().all(|end| is_length(end) || end == "never"));
        } else if joint == Joint::Open {
            self.doubt(last, Trust::Suggested, |rule| {
                matches!(rule.deed, Deed::Modifier { .. }) && rule.until.is_empty()
            });
        } else if joint == Joint::But && tokens.has("recovery") {
            self.doubt(last, Trust::Suggested, |rule| rule.until.is_empty());
        }
    }

    /// Bare words may belong to the clause before them: "You feel queasy and faint", "a spike for a hand (d4 damage)", "a
    /// hard (-20) roll".
    pub(super) fn as_part_of_unparsed(&self, statement: &Statement, rule: &Rule) -> Trust {
        let Clause { joint, tokens, .. } = self.clause();
        let is_bare = statement.verb == Verb::None && statement.subject.is_none();
        // In "movement penalty (-75% for a day, -50% after)", both figures are about moving.
        let names_no_roll = tokens.starts("minus") && !tokens[1..].starts("rolls_follow");
        if names_no_roll && self.before_bracket().is_some_and(|before| before.tokens.has("named_penalty")) {
            return Trust::None;
        }
        let Some(before) = self.unparsed_before().filter(|_| is_bare) else { return Trust::Applied };
        let is_feeling = matches!(rule.deed, Deed::Condition { .. }) && before.tokens.has("seeming");
        let is_figure = *joint == Joint::Open && (tokens.starts("amount") || tokens.starts("minus"));
        let is_statistic =
            is_figure && (rule.deed.is_damage() || tokens.len() == 1 && self.next_joint() == Joint::Close);
        let is_for_a_roll = tokens.len() == 1 && tokens.starts("minus") && before.tokens.has("own_roll_follows");
        if is_feeling || is_statistic || is_for_a_roll { Trust::None } else { Trust::Applied }
    }
}
