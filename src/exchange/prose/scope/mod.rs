//! Goes through a row's clauses in order, and works out what governs each effect.
//!
//! `sufferer` says whom it lands on, `gates` what it depends on, `timing` when it ends, and `doubt` how far the text that was
//! not understood lets it be trusted.

mod doubt;
mod gates;
mod sufferer;
mod timing;

use super::meaning::{Clause, Joint, Phrase, RowContext, Statement, Verb};
use super::parser::Matches;
use super::rule::{Deed, Guard, Outcome, Rule, Save};
use super::voice::{Reader, Who};
use super::{REMEDY, ReadAs};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Trust {
    #[default]
    Applied,
    Suggested,
    /// Its clause is left as a note.
    None,
}

/// An effect that a clause states.
struct Claim {
    rule: Rule,
    clause: usize,
    trust: Trust,
}

/// What holds for the rest of a sentence.
#[derive(Default)]
struct Sentence {
    first_claim: usize,
    guard: Option<Guard>,
    save: Option<(Save, Outcome)>,
    ends: Vec<String>,
    /// The ends of an unparsed clause, as in "staggers for 2 rounds and cannot attack", for what has none of its own.
    nearby_ends: Vec<String>,
    each: Option<Option<String>>,
    subject: Option<Who>,
    trust: Trust,
    is_denied: bool,
    /// A test opened it, and may reach into the next sentence.
    is_case: bool,
}

/// What holds for the rest of the row.
#[derive(Default)]
struct SoFar {
    /// The most that a new sentence can be trusted.
    trust: Trust,
    /// Whom "he" means.
    named: Option<Who>,
    guard: Option<Guard>,
    /// The last save that was called for, if it can be rolled, and how far the call can be trusted.
    save: Option<(Option<Save>, Trust)>,
    /// What ends the last clause that was not understood.
    note_ends: Vec<String>,
}

struct Row<'a> {
    context: &'a RowContext<'a>,
    clauses: &'a [Clause<'a>],
    /// The clause that is being read.
    at: usize,
    claims: Vec<Claim>,
    marks: Vec<ReadAs>,
    sentence: Sentence,
    so_far: SoFar,
}

/// The effects of a row, how each of its clauses was read, and what ends its last note.
pub(super) fn read<'a>(
    clauses: &'a [Clause<'a>],
    context: &'a RowContext<'a>,
) -> (Vec<Rule>, Vec<ReadAs>, Vec<String>) {
    let (claims, marks, sentence, so_far) = Default::default();
    let mut row = Row { context, clauses, at: 0, claims, marks, sentence, so_far };
    for (at, clause) in clauses.iter().enumerate() {
        row.at = at;
        row.marks.push(ReadAs::Understood);
        if clause.joint == Joint::Stop {
            row.start_sentence();
        }
        row.sentence.is_denied &=
            !matches!(clause.joint, Joint::But | Joint::Semicolon) && !clause.tokens.starts("minus");
        row.sentence.guard.take_if(|guard| guard.is_chance() && clause.joint == Joint::Semicolon);
        if clause.phrases.is_empty() {
            row.unparsed();
        }
        (0..clause.phrases.len()).for_each(|place| row.phrase(place));
        row.so_far.named = context.last_named(clause.tokens).or(row.so_far.named);
    }
    let note_ends = std::mem::take(&mut row.so_far.note_ends);
    let (rules, marks) = row.finish();
    (rules, marks, note_ends)
}

impl<'a> Row<'a> {
    fn clause(&self) -> &'a Clause<'a> {
        &self.clauses[self.at]
    }

    fn next_joint(&self) -> Joint {
        self.clauses.get(self.at + 1).map_or(Joint::Stop, |next| next.joint)
    }

    fn note(&mut self) {
        self.marks[self.at] = ReadAs::Note;
    }

    /// Where the claims of the last clause that made any start.
    fn last_clause(&self) -> usize {
        self.claims.last().map_or(0, |last| self.claims.partition_point(|claim| claim.clause < last.clause))
    }

    fn start_sentence(&mut self) {
        let before = std::mem::take(&mut self.sentence);
        let has_claims = before.first_claim < self.claims.len();
        // "No helm? Killed."
        let last = self.clauses[..self.at].last().and_then(|clause| clause.phrases.last());
        let is_question = !has_claims && matches!(last, Some(Phrase::If(_)));
        let runs_on = !is_question && (before.is_case || (before.trust == Trust::None && has_claims));
        self.sentence.first_claim = self.claims.len();
        self.sentence.guard = before.guard.filter(|_| is_question);
        self.sentence.trust = self.so_far.trust.max(if runs_on { Trust::Suggested } else { Trust::Applied });
    }

    fn phrase(&mut self, place: usize) {
        let phrases = &self.clause().phrases;
        let is_effect = |phrase: &Phrase| matches!(phrase, Phrase::Effect(_));
        let is_if_then = self.clause().joint >= Joint::But && self.clause().tokens.starts("opener");
        let leads_on = phrases[place..].iter().any(is_effect)
            || matches!(
                (self.next_joint(), is_if_then),
                (Joint::Comma | Joint::Colon, _) | (Joint::And | Joint::Open, true)
            );
        // A phrase governs what follows it, unless it closes a sentence or an effect.
        let looks_back = phrases[..place].iter().any(is_effect) || !leads_on;
        let first_claim = self.sentence.first_claim;
        match phrases[place].clone() {
            Phrase::Effect(statement) => self.effect(statement),
            // In "blinded, or roll again, if it has no helm", the test is about the words that were not understood.
            Phrase::If(_) if looks_back && place == 0 && self.unparsed_before().is_some() => self.question(true),
            Phrase::If(guard) if looks_back && first_claim < self.claims.len() => {
                self.guard_earlier(guard, self.reach_of_closing_test())
            }
            Phrase::If(guard) => self.guard_rest(guard),
            Phrase::Cancelled(guard) => self.guard_earlier(guard, self.last_list()),
            Phrase::Unknown => {
                self.so_far.trust = self.so_far.trust.max(Trust::Suggested);
                self.refuse(Trust::Suggested, false)
            }
            Phrase::Otherwise => self.otherwise(),
            Phrase::IfTheGmSays => self.question(looks_back),
            Phrase::Regardless => {
                self.so_far.trust = Trust::Applied;
                self.sentence = Sentence { first_claim, ..Sentence::default() };
            }
            Phrase::Instead => self.replace(),
            Phrase::Variant(change, guard) => self.vary(change, guard),
            Phrase::Save(save) => self.call_for(save, place + 1 == phrases.len()),
            Phrase::On(Outcome::Halved) => self.halve(),
            Phrase::On(outcome) if looks_back => self.hang_earlier(outcome, self.last_list()..self.claims.len()),
            Phrase::On(outcome) => self.hang_rest(outcome, place == 0),
            Phrase::Negates if self.follows_unparsed_effect() => self.note(),
            Phrase::Negates => self.hang_earlier(Outcome::Failed, self.last_list()..self.claims.len()),
            Phrase::Until(ends) if self.is_healing_time(&ends) => _ = self.end_wound(&ends),
            Phrase::Until(ends) if first_claim == self.claims.len() && leads_on => self.sentence.ends = ends,
            Phrase::Until(ends) if first_claim == self.claims.len() => self.end_all(None, &ends),
            Phrase::Until(ends) => self.end_last(&ends),
            Phrase::Meanwhile => self.meanwhile(looks_back),
            Phrase::Lasts(only, ends) => self.end_all(only.map(Rule::from), &ends),
            Phrase::Each(_) if looks_back && self.next_joint() != Joint::Open => {
                let follows_a_bracket = self.clause().joint == Joint::Close;
                self.doubt(first_claim, Trust::None, |rule| rule.deed.is_damage() && follows_a_bracket);
                self.refuse(Trust::None, true)
            }
            Phrase::Each(every) => self.sentence.each = Some(every),
        }
    }

    fn effect(&mut self, statement: Statement) {
        let clause = self.clause();
        let (who, trust) = self.sufferer(&statement);
        self.sentence.is_denied &= statement.subject.is_none() || clause.joint != Joint::And;
        let trust = if self.sentence.is_denied { Trust::None } else { trust.max(self.sentence.trust) };
        let is_gear = statement.rules.iter().any(|rule| matches!(rule.deed, Deed::Item { .. }));
        let is_about_a_thing = (is_gear || clause.tokens[0].word == "the") && statement.verb != Verb::Inflicts;
        let thing = if is_about_a_thing { self.context.subject_of(clause.tokens) } else { None };
        // In "the cut goes deep, +2 damage and stunned", the cut has stopped being the subject.
        let earlier = self.sentence.subject.filter(|&subject| (subject, who) != (Who::Other, Who::Victim));
        self.sentence.subject = statement.subject.or(thing).or(earlier);
        self.drop_lead_in(&statement);
        let first = self.claims.len();
        for mut rule in statement.rules.iter().cloned() {
            rule.suggested |= clause.joint == Joint::None || self.next_joint() == Joint::None;
            if rule.suggested {
                self.note();
            }
            let own = if rule.suggested { Trust::Suggested } else { Trust::Applied };
            let doubts =
                [own, self.as_part_of_unparsed(&statement, &rule), self.time(&mut rule), self.in_context(&mut rule)];
            (rule.on_attacker, rule.guard, rule.save) =
                (who == Who::Attacker, self.sentence.guard.clone(), self.sentence.save);
            let claim = Claim { rule, clause: self.at, trust: doubts.into_iter().fold(trust, Trust::max) };
            self.claims.extend((!self.repeats(&claim)).then_some(claim));
        }
        self.share_ends(first, statement.subject.is_some());
    }

    /// Whether it only gives a figure of an earlier sentence again, as a Damage column or an export may.
    fn repeats(&self, Claim { rule, trust, .. }: &Claim) -> bool {
        let is_same = |earlier: &Claim| {
            let until = if earlier.rule.until.is_empty() { Vec::new() } else { rule.until.clone() };
            // What a pass does is said after the figure, so only the earlier one knows it yet.
            let save = earlier
                .rule
                .save
                .filter(|&(save, outcome)| outcome == Outcome::Halved && rule.save == Some((save, Outcome::Failed)))
                .or(rule.save);
            earlier.trust <= *trust && earlier.rule == Rule { until, save, ..rule.clone() }
        };
        let earlier = &self.claims[..self.sentence.first_claim];
        rule.deed.adds_up() && !self.clause().tokens.has("on_top") && earlier.iter().any(is_same)
    }

    /// In "The blow stuns it. It is dazed for a round", the second sentence says what the first amounts to.
    fn drop_lead_in(&mut self, statement: &Statement) {
        let is_state = |rule: &Rule| matches!(rule.deed, Deed::Condition { .. });
        let is_told = |phrase: &Phrase| matches!(phrase, Phrase::Effect(told) if told.verb == Verb::Inflicts);
        if let [lead] = &self.claims[..]
            && self.sentence.first_claim == 1
            && is_state(&lead.rule)
            && lead.rule.is_open_ended()
            && self.clauses[lead.clause].phrases.iter().any(is_told)
            && statement.rules.iter().any(|rule| is_state(rule) && !rule.until.is_empty())
        {
            self.marks[lead.clause] = ReadAs::Narration;
            self.claims.clear();
            self.sentence.first_claim = 0;
        }
    }

    /// Settles what a rule leaves to the words around it.
    fn in_context(&self, rule: &mut Rule) -> Trust {
        let mut earlier = self.claims[self.sentence.first_claim..].iter().map(|claim| &claim.rule);
        let any_has = |clauses: &[Clause<'_>], cue| clauses.iter().any(|clause| clause.tokens.has(cue));
        // A curse that lasts "until removed" is nothing to pull out.
        if rule.until == ["extraction"] && !any_has(self.clauses, "lodged") {
            rule.until = vec![REMEDY.into()];
        }
        match &mut rule.deed {
            // "If he has a shield, it is destroyed."
            Deed::Item { item: item @ "it", .. } => {
                let worn = self.sentence.guard.as_ref().filter(|guard| guard.wanted).map_or("", |guard| &guard.test);
                let Some(gear) = ["helm", "shield", "armor"].into_iter().find(|gear| *gear == worn) else {
                    return Trust::None;
                };
                *item = gear;
            }
            Deed::Modifier { to, .. } if to == &["all"] && earlier.any(|rule| rule.deed.is_condition("must_parry")) => {
                to[0] = "parry".into()
            }
            // What venom or flames do each round is no bleeding.
            Deed::Bleed { kind: kind @ None, .. } if !any_has(self.clauses, "bloody") => {
                let named = self.clauses.iter().find_map(|clause| clause.tokens.each("damage_type").next());
                *kind = named.map(|named| named.value).filter(|kind| ["poison", "acid", "fire", "cold"].contains(kind));
            }
            // A fumble has no damage for one more die to add to.
            Deed::Weapon("die") if self.context.reader == Reader::Fumbler => return Trust::None,
            // "The hook that replaces your hand deals 1d4 damage", "Strike again. -4 to hit".
            Deed::Damage { .. } if any_has(&self.clauses[..=self.at], "new_weapon") => return Trust::None,
            Deed::Modifier { .. } if rule.until.is_empty() && any_has(&self.clauses[..self.at], "further_attack") => {
                return Trust::None;
            }
            // Death that follows something else may not be at once.
            Deed::Dies if rule.after.is_none() => {
                let ends = earlier.flat_map(|rule| &rule.until).chain(&self.sentence.nearby_ends).next_back();
                rule.after =
                    ends.filter(|end| self.clause().joint == Joint::And && end.starts_with(char::is_numeric)).cloned();
                if ends.is_some() || any_has(&self.clauses[..=self.at], "slow_death") {
                    return Trust::Suggested;
                }
            }
            // "Both hands lost: no spells" is a case.
            Deed::Part { state: "severed" | "destroyed", .. }
                if !self.claims.is_empty()
                    && self.clause().joint == Joint::Stop
                    && self.next_joint() == Joint::Colon =>
            {
                return Trust::None;
            }
            _ => {}
        }
        Trust::Applied
    }

    fn finish(self) -> (Vec<Rule>, Vec<ReadAs>) {
        let Self { mut claims, mut marks, .. } = self;
        let needs_the_gm =
            |claim: &&Claim| claim.trust == Trust::None || claim.rule.until.iter().any(|end| end == REMEDY);
        claims.iter().filter(needs_the_gm).for_each(|claim| marks[claim.clause] = ReadAs::Note);
        // Description that has cast doubt on an effect is more than narration.
        if !marks.contains(&ReadAs::Note) && claims.iter().any(|claim| claim.trust == Trust::Suggested) {
            marks.iter_mut().filter(|mark| **mark == ReadAs::Narration).for_each(|mark| *mark = ReadAs::Note);
        }
        claims.retain(|claim| claim.trust != Trust::None);
        let is_suggested = |claim: &Claim| claim.trust == Trust::Suggested && claim.rule.deed.can_be_suggested();
        (claims.into_iter().map(|claim| Rule { suggested: is_suggested(&claim), ..claim.rule }).collect(), marks)
    }
}
