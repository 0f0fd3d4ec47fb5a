//! What follows from a creature's base scores and live wounds: stats, conditions, modifiers and its state.

use super::{Creature, End, Kind, Lasting, Scope, Tally};
use crate::clock::Seconds;
use crate::dice::Dice;
use crate::effect::{Change, Cue, Deed, Fraction, Part, PartState, Side};
use crate::error::Result;
use crate::names::Name;
use crate::pack::{Condition, Named, Pack, Rules};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// Whether a creature is still in the fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// Conscious, though perhaps unable to act.
    Up,
    /// Alive, but unconscious or out of action.
    Down,
    /// Dead.
    Dead,
}

/// A condition that a creature is in.
#[derive(Clone, Copy)]
pub(crate) struct LiveCondition<'r> {
    /// When its longest cause ends, if time ends them all.
    pub ends: Option<Seconds>,
    /// See [`Creature::declaration`].
    pub declared: Option<(&'r Pack, &'r Condition)>,
}

pub(crate) type LiveConditions<'a, 'r> = IndexMap<&'a Name, LiveCondition<'r>, foldhash::fast::RandomState>;

impl<'r> LiveCondition<'r> {
    pub(crate) fn rule(&self) -> Option<&'r Condition> {
        self.declared.map(|(_, condition)| condition)
    }
}

impl Creature {
    /// A stat after its wounds and its conditions.
    pub(crate) fn stat(&self, name: &str, base: i64, rules: &Rules) -> i64 {
        let changes_it = |deed: &Deed| matches!(deed, Deed::Stat { stat, .. } if **stat == *name);
        let carried = self.carried_where(changes_it, rules).unwrap_or_default();
        self.changed(name, base, changes_among(self.active().chain(&carried), name))
    }

    /// A stat after its wounds alone.
    pub(crate) fn current(&self, stat: &str, base: i64) -> i64 {
        self.changed(stat, base, changes_among(self.active(), stat))
    }

    /// Points first, then the worst fraction, rounded down, and never below 0.
    fn changed<'a>(&self, stat: &str, base: i64, changes: impl Iterator<Item = &'a Change<Dice>> + Clone) -> i64 {
        let number = |amount: &Dice| i128::from(amount.constant().ok().flatten().unwrap_or(0));
        let share = |of: i128, Fraction(top, bottom): Fraction| of * i128::from(top) / i128::from(bottom.max(1));
        let drained = self.drained.get(stat).copied();
        if drained.is_none() && changes.clone().next().is_none() {
            return base;
        }
        let points = changes.clone().map(|change| if let Change::Points(points) = change { number(points) } else { 0 });
        let limit = i128::from(i32::MAX);
        let after_points = (i128::from(base) - i128::from(drained.unwrap_or(0)) + points.sum::<i128>()).clamp(0, limit);
        let scaled = changes.clone().filter_map(|change| match change {
            Change::Percent(percent) => Some(after_points * (100 + number(percent)) / 100),
            Change::Times(fraction) => Some(share(after_points, *fraction)),
            Change::Points(_) | Change::AtMost(_) => None,
        });
        let caps = changes
            .filter_map(|change| if let Change::AtMost(cap) = change { Some(share(base.into(), *cap)) } else { None });
        caps.fold(scaled.min().unwrap_or(after_points), i128::min).clamp(0, limit) as i64
    }

    /// Each harmed part, with its state and, for teeth and the like, how many.
    pub(crate) fn harmed_parts(&self) -> impl Iterator<Item = (&Part, PartState, Option<i64>)> {
        self.active().filter_map(|effect| {
            if let Kind::Part { part, state, count } = &effect.kind { Some((part, *state, *count)) } else { None }
        })
    }

    /// Whether the whole of `part`, or of a part that it belongs to, is in a state that passes `test`.
    pub(crate) fn part_is(&self, part: &Part, test: fn(PartState) -> bool, pack: &Pack) -> bool {
        self.harmed_parts().any(|(harmed, state, count)| {
            let same_side = harmed.side.is_none() || harmed.side == part.side;
            count.is_none()
                && test(state)
                && same_side
                && pack.part_and_owners(&part.name).any(|name| *name == *harmed.name)
        })
    }

    pub(crate) fn can_use(&self, part: &Part, pack: &Pack) -> bool {
        !self.part_is(part, PartState::is_unusable, pack)
    }

    /// When time alone will end an effect.
    pub(crate) fn ends_at(&self, effect: &Lasting) -> Option<Seconds> {
        let wound = effect.wound.and_then(|id| self.wound(id));
        let time = |end: &End| match wound {
            Some(wound) if end.is(Cue::Healed) || end.is(Cue::Mends) => {
                wound.heals_at().filter(|_| !self.is_kept_open(wound.id))
            }
            Some(wound) if end.is(Cue::RestEnds) => wound.rest_ends(),
            _ => end.time(),
        };
        effect.until.iter().filter_map(time).min()
    }

    /// Whether something lodged in a wound keeps it from healing.
    pub(crate) fn is_kept_open(&self, wound: super::WoundId) -> bool {
        self.effects_of(wound).any(|effect| matches!(effect.kind, Kind::Lodged { blocks_healing: true, .. }))
    }

    /// Its conditions, each with the time at which its longest cause ends, if time ends them all.
    pub(crate) fn conditions(&self, rules: &Rules) -> Result<Named<Option<Seconds>>> {
        Ok(self.live_conditions(rules)?.into_iter().map(|(name, live)| (name.clone(), live.ends)).collect())
    }

    pub(crate) fn live_conditions<'a, 'r: 'a>(&'a self, rules: &'r Rules) -> Result<LiveConditions<'a, 'r>> {
        self.conditions_but(&self.waived, rules)
    }

    pub(super) fn conditions_but<'a, 'r: 'a>(
        &'a self,
        waived: &[Name],
        rules: &'r Rules,
    ) -> Result<LiveConditions<'a, 'r>> {
        let (mut causes, mut conditions) = (self.causes_of_conditions(rules)?, LiveConditions::default());
        while let Some((name, ends)) = causes.pop_front() {
            let known = conditions.get(name).map(|known: &LiveCondition<'_>| known.ends);
            let ends = known.map_or(ends, |other| other.zip(ends).map(|(other, ends)| other.max(ends)));
            if known != Some(ends) && !waived.contains(name) && !self.is_given_immunity(name, rules) {
                let live = LiveCondition { ends, declared: self.declaration(name, rules) };
                conditions.insert(name, live);
                causes.extend(live.rule().iter().flat_map(|rule| &rule.implies).map(|implied| (implied, ends)));
            }
        }
        let hidden: Vec<&Name> =
            conditions.values().filter_map(LiveCondition::rule).flat_map(|rule| &rule.hides).collect();
        if !hidden.is_empty() {
            conditions.retain(|name, _| !hidden.contains(name));
        }
        Ok(conditions)
    }

    /// The conditions that come of its effects and its hit points, each with when time ends that cause.
    fn causes_of_conditions<'a>(&'a self, rules: &'a Rules) -> Result<VecDeque<(&'a Name, Option<Seconds>)>> {
        let pack = self.ruling_pack(rules);
        let mut causes = VecDeque::new();
        if self.dead {
            causes.extend(pack.core.when_dead.iter().map(|name| (name, None)));
        } else {
            for effect in self.active() {
                causes.extend(effect.condition().map(|name| (name, self.ends_at(effect))));
                causes.extend(effect.part().and_then(|part| self.loss_of_both(part, pack)).map(|name| (name, None)));
            }
            if self.is_felled(rules)? {
                causes.extend(pack.core.when_down.iter().map(|name| (name, None)));
            }
        }
        Ok(causes)
    }

    pub(crate) fn state(&self, rules: &Rules) -> Result<State> {
        if self.dead {
            return Ok(State::Dead);
        }

        let is_excused = || self.ruling_pack(rules).core.when_down.iter().any(|name| self.waived.contains(name));
        let is_down =
            (self.is_felled(rules)? && !is_excused()) || self.has_condition_that(|condition| condition.down, rules)?;
        Ok(if is_down { State::Down } else { State::Up })
    }

    pub(crate) fn can_act(&self, rules: &Rules) -> Result<bool> {
        Ok(self.state(rules)? == State::Up && !self.has_condition_that(|condition| condition.stops_action, rules)?)
    }

    /// Whether its hit points alone put it down.
    pub(crate) fn is_felled(&self, rules: &Rules) -> Result<bool> {
        let pack = self.ruling_pack(rules);
        Scope::new(rules, pack, self, &Tally::default()).shallow().holds_without_dice(&pack.core.down)
    }

    /// The condition that comes of being able to use neither of a pair, if that is so.
    pub(crate) fn loss_of_both<'a>(&self, part: &Part, pack: &'a Pack) -> Option<&'a Name> {
        let is_gone = |side| !self.can_use(&Part { name: part.name.clone(), side: Some(side) }, pack);
        pack.parts.get(&part.name)?.both.as_ref().filter(|_| is_gone(Side::Left) && is_gone(Side::Right))
    }
}

fn changes_among<'a>(
    effects: impl Iterator<Item = &'a Lasting> + Clone,
    name: &'a str,
) -> impl Iterator<Item = &'a Change<Dice>> + Clone {
    effects.filter_map(move |effect| {
        if let Kind::Stat { stat, change } = &effect.kind
            && **stat == *name
        {
            Some(change)
        } else {
            None
        }
    })
}
