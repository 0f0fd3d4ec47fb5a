//! A creature as it is now.

use super::effect_words::Words;
use crate::clock::Seconds;
use crate::creature::{Creature, DeathSaves, End, Kind, Lasting, State, Wound};
use crate::effect::RollChange;
use crate::error::Result;
use crate::names::Name;
use crate::pack::{FactKind, Rules, Scale, Value};
use crate::time::DiesIn;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A creature, with everything that follows from its wounds. Times are seconds from now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CreatureReport {
    /// Its name.
    pub name: String,
    /// Hit points now.
    pub hp: i64,
    /// The most hit points that it can have now.
    pub max_hp: i64,
    /// Its maximum as it was given, if a wound has changed that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base_max_hp: Option<i64>,
    /// Temporary hit points.
    #[serde(default)]
    pub temp_hp: i64,
    /// Its death saves; none while it is above 0 hit points, or if its pack has none.
    #[serde(default)]
    pub death_saves: Option<DeathSaves>,
    /// Up, down or dead.
    pub state: State,
    /// Whether a player plays it.
    pub pc: bool,
    /// The pack that it follows.
    pub rules: String,
    /// The facts that it was given. Stats here are base scores.
    pub facts: BTreeMap<String, Value>,
    /// The current value of each stat that has a base score.
    pub stats: BTreeMap<String, i64>,
    /// What wounds do to each stat that they touch, such as `-40%`, whether or not it has a base score.
    pub stat_changes: BTreeMap<String, String>,
    /// Its conditions.
    pub conditions: Vec<ConditionReport>,
    /// Its modifiers, summed by kind of roll and by scale.
    pub modifiers: Vec<ModifierReport>,
    /// Its wounds, oldest first.
    pub wounds: Vec<WoundReport>,
    /// When it will die if nobody helps.
    pub dies_in: Option<DiesIn>,
    /// Whether it is up and free to act.
    pub can_act: bool,
}

/// A condition that a creature is in.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ConditionReport {
    /// Its name, such as `no_parry`.
    pub name: String,
    /// Seconds until it ends; none if time does not end it.
    pub ends_in: Option<u64>,
    /// Its level, if it has levels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<i64>,
}

/// The sum of the modifiers to one kind of roll, or with an amount of 0, one modifier that is no number.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ModifierReport {
    /// The kind of roll, such as `attack`, `parry` or `all`.
    pub to: String,
    /// The modifiers to just this kind.
    pub amount: i64,
    /// What they are points of.
    pub scale: Scale,
    /// With the modifiers to wider kinds added, as those to `all` are to `attack`.
    pub total: i64,
    /// `advantage`, `disadvantage` or `fails`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    /// Dice that are added to each roll.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dice: Option<String>,
}

/// A wound. Fields that do not apply are none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct WoundReport {
    /// Counts up from 1 for each creature.
    pub id: u32,
    /// A few words for it.
    pub name: String,
    /// Its narration.
    pub text: String,
    /// Where it is, such as `left leg`.
    pub site: Option<String>,
    /// The parts that it harmed.
    pub parts: Vec<PartReport>,
    /// Its grade, in packs that have them.
    pub grade: Option<String>,
    /// It has healed, and is listed only for what it left.
    pub healed: bool,
    /// The weakest cure that heals it now, or once it has healed, that ends what it left.
    pub cure: Option<String>,
    /// Seconds until time alone heals it.
    pub heals_in: Option<u64>,
    /// Its bleeding.
    pub bleed: Option<BleedReport>,
    /// What is stuck in it.
    pub lodged: Option<String>,
    /// For each cure that works only for so long, the seconds left.
    pub deadlines: BTreeMap<String, u64>,
    /// Its break level.
    pub break_level: Option<u32>,
    /// The days of rest that were rolled.
    pub rest_days: Option<u64>,
    /// The days of recovery that were rolled.
    pub recovery_days: Option<u64>,
    /// Seconds until rest gives way to recovery.
    pub rest_ends_in: Option<u64>,
}

/// A harmed part of the body.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PartReport {
    /// Such as `left hand`.
    pub part: String,
    /// `useless`, `broken`, `severed` or `destroyed`.
    pub state: String,
    /// How many, for teeth and the like.
    pub count: Option<i64>,
}

/// A wound's bleeding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct BleedReport {
    /// Hit points lost each time, as dice.
    pub amount: String,
    /// Seconds between losses.
    pub every: u64,
    /// Seconds until it runs out by itself.
    pub ends_in: Option<u64>,
    /// Its grade, in packs that have them.
    pub grade: Option<String>,
    /// The weakest cure that stops it.
    pub cure: Option<String>,
}

impl CreatureReport {
    pub(crate) fn of(creature: &Creature, rules: &Rules, now: Seconds) -> Result<Self> {
        let (state, conditions) = (creature.state(rules)?, creature.conditions(rules)?);
        Ok(Self {
            name: creature.name.to_string(),
            hp: creature.hp,
            max_hp: creature.current_max_hp(),
            base_max_hp: Some(creature.max_hp).filter(|&base| base != creature.current_max_hp()),
            temp_hp: creature.temp_hp(rules),
            death_saves: creature.dying_rules(rules).map(|_| creature.death_saves),
            state,
            pc: creature.flag("pc", rules),
            rules: creature.ruling_pack(rules).id.to_string(),
            facts: creature.facts.iter().map(|(name, value)| (name.to_string(), value.clone())).collect(),
            stats: stats(creature, rules),
            stat_changes: stat_changes(creature, rules)?,
            can_act: creature.can_act(rules)?,
            conditions: (conditions.iter())
                .map(|(name, ends)| ConditionReport {
                    name: name.to_string(),
                    ends_in: ends.map(|time| time.saturating_sub(now)),
                    level: creature
                        .condition(name, rules)
                        .and_then(|condition| condition.levels)
                        .map(|_| creature.level(name, rules)),
                })
                .collect(),
            modifiers: modifiers(creature, rules)?,
            wounds: creature.wounds.iter().map(|wound| WoundReport::of(wound, creature, rules, now)).collect(),
            dies_in: creature.dies_in(now, rules)?,
        })
    }
}

fn stats(creature: &Creature, rules: &Rules) -> BTreeMap<String, i64> {
    let pack = creature.ruling_pack(rules);
    let current = |name: &Name| match (&rules.fact(pack, name)?.1.kind, creature.fact(name, pack, rules)?) {
        (FactKind::Stat, Value::Number(base)) => Some((name.to_string(), creature.stat(name, *base, rules))),
        _ => None,
    };
    pack.facts.keys().chain(creature.facts.keys()).filter_map(current).collect()
}

fn stat_changes(creature: &Creature, rules: &Rules) -> Result<BTreeMap<String, String>> {
    let mut changes = BTreeMap::<String, Vec<String>>::new();
    for (stat, drained) in &creature.drained {
        changes.entry(stat.to_string()).or_default().push(format!("-{drained}"));
    }
    for effect in creature.active().chain(&creature.carried(rules)?) {
        if let Kind::Stat { stat, change } = &effect.kind {
            changes.entry(stat.to_string()).or_default().push(Words::change(change));
        }
    }
    Ok(changes.into_iter().map(|(stat, changes)| (stat, changes.join(", "))).collect())
}

fn modifiers(creature: &Creature, rules: &Rules) -> Result<Vec<ModifierReport>> {
    let (all, pack) = (creature.modifiers(rules)?, creature.ruling_pack(rules));
    let plain = |to: &Name, scale| ModifierReport {
        to: to.to_string(),
        amount: 0,
        scale,
        total: all.bearing_on(to, scale, pack, rules).amount,
        mode: None,
        dice: None,
    };
    let sums = all.sums.iter().map(|((to, scale), &amount)| ModifierReport { amount, ..plain(to, *scale) });
    let changes = all.changes.iter().map(|(to, by)| ModifierReport {
        mode: by.word().map(String::from),
        dice: if let RollChange::Dice(dice) = by { Some(dice.to_string()) } else { None },
        ..plain(to, pack.core.scale)
    });
    Ok(sums.chain(changes).collect())
}

impl WoundReport {
    fn of(wound: &Wound, creature: &Creature, rules: &Rules, now: Seconds) -> Self {
        let pack = rules.ruling_for(&wound.pack);
        let left = |time: Seconds| time.saturating_sub(now);
        let weakest = |ends: &mut dyn Iterator<Item = &End>| {
            let cures = ends.filter_map(|end| if let End::Cure { cure, .. } = end { Some(cure) } else { None });
            cures.min_by_key(|cure| pack.rung(cure).unwrap_or(usize::MAX)).map(ToString::to_string)
        };
        let effects: Vec<&Lasting> = creature.effects_of(wound.id).collect();
        let bleed = |effect: &&Lasting| {
            let bleed = effect.bleed()?;
            Some(BleedReport {
                amount: Words::loss(bleed),
                every: bleed.every,
                ends_in: effect.until.iter().filter_map(End::time).min().map(left),
                grade: bleed.grade.as_deref().map(String::from),
                cure: weakest(&mut effect.until.iter()),
            })
        };
        let part = |effect: &&Lasting| {
            if let Kind::Part { part, state, count } = &effect.kind {
                Some(PartReport { part: part.to_string(), state: state.name().into(), count: *count })
            } else {
                None
            }
        };
        let lodged = |effect: &&Lasting| {
            if let Kind::Lodged { item, .. } = &effect.kind { Some(item.to_string()) } else { None }
        };
        let convalescence = wound.convalescence.as_ref().filter(|_| !wound.healed);
        Self {
            id: wound.id,
            name: wound.name.to_string(),
            text: wound.text.to_string(),
            site: wound.site.as_ref().map(ToString::to_string),
            parts: effects.iter().filter_map(part).collect(),
            grade: wound.grade.as_deref().map(String::from),
            healed: wound.healed,
            cure: if wound.healed { weakest(&mut creature.ends_of(wound)) } else { weakest(&mut wound.until.iter()) },
            heals_in: wound.heals_at().filter(|at| !creature.dead && *at > now).map(left),
            bleed: effects.iter().find_map(bleed),
            lodged: effects.iter().find_map(lodged),
            deadlines: creature
                .ends_of(wound)
                .filter_map(End::deadline)
                .filter(|_| !creature.dead)
                .map(|(cure, by)| (cure.to_string(), left(by)))
                .collect(),
            break_level: convalescence.map(|convalescence| convalescence.level as u32),
            rest_days: convalescence.map(|convalescence| convalescence.rest_days),
            recovery_days: convalescence.map(|convalescence| convalescence.recovery_days),
            rest_ends_in: wound.rest_ends().filter(|_| !creature.dead).map(left),
        }
    }
}
