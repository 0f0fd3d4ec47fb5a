//! Ends whatever has run its course, and starts whatever was waiting.

use super::{Creature, End, Event, Kind, Lasting, Moment, WoundId};
use crate::clock::Seconds;
use crate::dice::{Dice, Purpose};
use crate::effect::{Change, Cue};
use crate::error::Result;
use crate::names::Name;
use crate::pack::Rules;

/// Something that has just happened, and that may end effects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Occasion<'a> {
    /// Nothing but the passing of time, or a change in hit points.
    None,
    /// A wound gets a cure that counts as this one.
    Cure(WoundId, &'a str),
    /// A wound gets First Aid, and the skill beats the roll by this much.
    Aid(WoundId, i64),
    /// This is done to a wound, or with none to the whole creature.
    Cue(Option<WoundId>, Cue),
}

/// What a treatment does for a wound, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Help {
    /// It ends some other effect.
    Relieves,
    EasesBleeding,
    StopsBleeding,
    Heals,
}

impl Creature {
    /// One thing ending can end another, so this goes on until nothing changes.
    pub(crate) fn settle(&mut self, mut occasion: Occasion<'_>, moment: &mut Moment<'_>) -> Result<()> {
        if self.dead {
            self.bound_hp(moment.rules);
            return Ok(());
        }
        self.drop_missed_deadlines(moment);
        self.settle_dying(moment);
        loop {
            let changed = self.heal_wounds(occasion, moment)?
                | self.end_effects(occasion, moment)?
                | self.start_effects(occasion, moment)?
                | self.settle_conditions(moment)?;
            if !changed || self.dead {
                break;
            }
            occasion = Occasion::None;
        }
        self.bound_hp(moment.rules);
        if self.current_max_hp() == 0 {
            self.die();
        }
        if !self.waived.is_empty() {
            let caused = self.conditions_but(&[], moment.rules)?;
            self.waived = self.waived.iter().filter(|name| caused.contains_key(name)).cloned().collect();
        }
        let effects = &self.effects;
        self.wounds.retain(|wound| !wound.healed || effects.iter().any(|effect| effect.wound == Some(wound.id)));
        Ok(())
    }

    /// The most that `occasion` would do for a wound.
    pub(crate) fn help_from(&self, id: WoundId, occasion: Occasion<'_>, now: Seconds, rules: &Rules) -> Option<Help> {
        let ends = |until: &[End]| until.iter().any(|end| self.is_met(end, Some(id), occasion, now, rules));
        let heals = self.wound(id).is_some_and(|wound| !wound.healed && !self.is_kept_open(id) && ends(&wound.until));
        let help = |effect: &Lasting| match ends(&effect.until) {
            true if effect.bleed().is_some() => Some(Help::StopsBleeding),
            true => (!self.is_held(effect, rules).unwrap_or(false)).then_some(Help::Relieves),
            false => self.easing(effect, occasion, now, rules).map(|_| Help::EasesBleeding),
        };
        self.effects_of(id).filter_map(help).chain(heals.then_some(Help::Heals)).max()
    }

    pub(super) fn is_met(
        &self,
        end: &End,
        id: Option<WoundId>,
        occasion: Occasion<'_>,
        now: Seconds,
        rules: &Rules,
    ) -> bool {
        let wound = || id.and_then(|id| self.wound(id));
        match (end, occasion) {
            (End::At(time) | End::Rounds(time) | End::Turns { at: time, .. } | End::NextTurn { at: time, .. }, _) => {
                *time <= now
            }
            (End::LongRests(left), _) => *left <= 0,
            (End::Attacks(left), _) => *left <= 0 || occasion == Occasion::Cue(None, Cue::FightEnds),
            (End::Cure { cure, by }, Occasion::Cure(treated, given)) if id == Some(treated) => {
                let suffices = wound().is_some_and(|wound| rules.ruling_for(&wound.pack).suffices(given, cure));
                suffices && by.is_none_or(|by| now <= by) && !self.is_kept_open(treated)
            }
            (End::Aid(modifier), Occasion::Aid(treated, margin)) => {
                id == Some(treated) && margin.saturating_add(*modifier) >= 0
            }
            (End::Cure { .. } | End::Aid(_) | End::Save { .. }, _) => false,
            (End::When(cues), _) => cues.iter().all(|&cue| match cue {
                Cue::Healed => wound().is_some_and(|wound| wound.healed),
                Cue::RestEnds => wound().is_some_and(|wound| wound.rest_ends().is_none()),
                Cue::BleedingStops => !self.effects.iter().any(|effect| effect.wound == id && effect.bleed().is_some()),
                Cue::HpAboveZero => self.hp > 0,
                Cue::Magic | Cue::Healing if matches!(occasion, Occasion::Cure(treated, _) if id == Some(treated)) => {
                    self.cure_brings(cue, occasion, rules)
                }
                Cue::Mends
                | Cue::FightEnds
                | Cue::Bandage
                | Cue::Extraction
                | Cue::Amputation
                | Cue::TurnStarts
                | Cue::TurnEnds
                | Cue::Acts
                | Cue::TakesDamage
                | Cue::DropsToZero
                | Cue::ShortRest
                | Cue::LongRest
                | Cue::Magic
                | Cue::Healing => occasion == Occasion::Cue(id, cue) || occasion == Occasion::Cue(None, cue),
            }),
        }
    }

    /// Whether the cure of an occasion is magic, or is healing.
    fn cure_brings(&self, cue: Cue, occasion: Occasion<'_>, rules: &Rules) -> bool {
        let Occasion::Cure(_, name) = occasion else { return false };
        let cure = rules.latest_first(self.ruling_pack(rules)).find_map(|pack| pack.cures.get(name));
        cure.is_some_and(|cure| if cue == Cue::Magic { !cure.is_mundane } else { cure.restores_hp() })
    }

    fn heal_wounds(&mut self, occasion: Occasion<'_>, moment: &mut Moment<'_>) -> Result<bool> {
        let (mut changed, mut has_set) = (false, false);
        for index in 0..self.wounds.len() {
            let wound = &self.wounds[index];
            let (id, now) = (wound.id, moment.now);
            if wound.healed || self.is_kept_open(id) {
                continue;
            }
            let heals = wound.until.iter().any(|end| self.is_met(end, Some(id), occasion, now, moment.rules));
            let mends = wound.heals_at().is_some_and(|time| time <= now);
            let rest_ends = wound.rest_ends().is_some_and(|time| time <= now);
            let wound = &mut self.wounds[index];
            if heals {
                (wound.healed, wound.until) = (true, Vec::new());
                has_set |= wound.convalescence.is_some();
                moment.journal.note(now, &self.name, Event::Healed { wound: id, name: wound.name.clone() });
            } else if let Some(convalescence) = wound.convalescence.as_mut().filter(|_| rest_ends) {
                convalescence.rest_ends = None;
                moment.journal.note(now, &self.name, Event::RestEnded { wound: id, name: wound.name.clone() });
            }
            if mends {
                self.end_effects(Occasion::Cue(Some(id), Cue::Mends), moment)?;
            }
            changed |= heals || rest_ends;
        }
        if has_set && !self.is_convalescing() {
            self.daily = None;
        }
        Ok(changed)
    }

    fn end_effects(&mut self, occasion: Occasion<'_>, moment: &mut Moment<'_>) -> Result<bool> {
        let (count, mut index, mut lowered) = (self.effects.len(), 0, Vec::new());
        while let Some(effect) = self.effects.get(index) {
            let is_over =
                effect.until.iter().any(|end| self.is_met(end, effect.wound, occasion, moment.now, moment.rules));
            if is_over && !self.is_held(effect, moment.rules)? && !self.must_wait(effect, &mut lowered, moment) {
                let ended = self.effects.remove(index);
                if !self.goes_on_without(&ended, moment.rules) {
                    moment.journal.note(moment.now, &self.name, Event::Ended(ended));
                }
                continue;
            }
            if let Some(grade) = self.easing(effect, occasion, moment.now, moment.rules) {
                self.ease(index, grade, moment)?;
            }
            index += 1;
        }
        Ok(self.effects.len() != count)
    }

    /// Whether `ended` was a cause of a condition that has no levels and another cause, so that nothing has changed.
    fn goes_on_without(&self, ended: &Lasting, rules: &Rules) -> bool {
        let has_levels = |name: &&Name| self.condition(name, rules).is_some_and(|condition| condition.levels.is_some());
        let name = ended.condition().filter(|name| ended.after.is_empty() && !has_levels(name));
        name.is_some_and(|name| self.causes_of(name).next().is_some())
    }

    /// Whether an effect is a level of a condition that goes one at a time, and is among those just `lowered` already.
    /// A level whose time is up never waits.
    fn must_wait(&self, effect: &Lasting, lowered: &mut Vec<Name>, moment: &Moment<'_>) -> bool {
        let goes_singly =
            |name: &&Name| self.condition(name, moment.rules).is_some_and(|condition| condition.one_level_at_a_time);
        let Some(name) = effect.condition().filter(goes_singly) else { return false };
        if effect.until.iter().any(|end| self.is_met(end, effect.wound, Occasion::None, moment.now, moment.rules)) {
            return false;
        }
        lowered.push(name.clone());
        lowered.iter().filter(|other| *other == name).count() > 1
    }

    fn start_effects(&mut self, occasion: Occasion<'_>, moment: &mut Moment<'_>) -> Result<bool> {
        let mut changed = false;
        for index in 0..self.effects.len() {
            let effect = &self.effects[index];
            if !effect.after.iter().any(|end| self.is_met(end, effect.wound, occasion, moment.now, moment.rules)) {
                continue;
            }
            let effect = &mut self.effects[index];
            effect.after.clear();
            if let Kind::Stat { stat, change: Change::Points(amount) | Change::Percent(amount) } = &mut effect.kind {
                *amount = roll_change(stat, amount, moment.dice)?;
            }
            if effect.armed().is_none() {
                moment.journal.note(moment.now, &self.name, Event::Began(effect.clone()));
            }
            changed = true;
        }
        Ok(changed)
    }

    /// Whether another condition keeps this one going, as being unable to stand keeps a creature prone.
    pub(crate) fn is_held(&self, effect: &Lasting, rules: &Rules) -> Result<bool> {
        let Kind::Condition(name) = &effect.kind else { return Ok(false) };
        let holders = self.condition(name, rules).map_or(&[][..], |condition| &condition.held_by);
        Ok(!holders.is_empty() && self.live_conditions(rules)?.keys().any(|name| holders.contains(name)))
    }

    fn drop_missed_deadlines(&mut self, moment: &mut Moment<'_>) {
        let missed = |end: &End| end.deadline().is_some_and(|(_, by)| by < moment.now);
        if !self.awaited().any(missed) {
            return;
        }
        for wound in &mut self.wounds {
            let of_effects =
                self.effects.iter_mut().filter(|effect| effect.wound == Some(wound.id)).map(|effect| &mut effect.until);
            let mut told = Vec::new();
            for end in [&mut wound.until]
                .into_iter()
                .chain(of_effects)
                .flat_map(|until| until.extract_if(.., |end| missed(end)).collect::<Vec<_>>())
            {
                if let Some((cure, by)) = end.deadline().filter(|_| !told.contains(&end)) {
                    moment.journal.note(
                        by,
                        &self.name,
                        Event::TooLate { wound: wound.id, name: wound.name.clone(), cure: cure.clone() },
                    );
                    told.push(end);
                }
            }
            wound.missed.extend(told.iter().filter_map(End::deadline).map(|(cure, by)| (cure.clone(), by)));
        }
    }
}

/// Rolls a change to a stat. For `-1d6` it asks for the die, not for its negative.
pub(crate) fn roll_change(stat: &str, amount: &Dice, dice: &mut dyn crate::dice::Source) -> Result<Dice> {
    Ok(Dice::number(match amount.without_minus() {
        Some(loss) => dice.total(stat, &loss, Purpose::Stat)?.saturating_neg(),
        None => dice.total(stat, amount, Purpose::Stat)?,
    }))
}
