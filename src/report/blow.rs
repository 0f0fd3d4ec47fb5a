//! The result of one blow.

use super::damage_words::{hp_change, working};
use super::effect_words::{Words, capitalized};
use super::{Card, CreatureReport, EventReport, Line, death_saves, joined};
use crate::blow::{AffectedItem, Blow, Outcome, Strike};
use crate::creature::{Armed, Creature, End, Event, Journal, Kind, Lasting, Moment, State};
use crate::dice::{Roll, Roller};
use crate::effect::{Cue, ItemState, Pair, Target, When};
use crate::error::Result;
use crate::pack::Rules;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What one blow did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct BlowReport {
    /// The full id of the table that it started from.
    pub table: String,
    /// Every roll, in order.
    pub rolls: Vec<Roll>,
    /// The narrated rows that were picked, in order.
    pub rows: Vec<RowReport>,
    /// What the blow itself dealt: the weapon, its multiplier and the rows' extra dice, before any bleeding.
    pub damage: i64,
    /// What was dropped, lost, broken or destroyed.
    pub items: Vec<ItemReport>,
    /// The defaults that decided something, such as `helm=no`.
    pub assumed: Vec<String>,
    /// The supplied rolls that the rules never asked for.
    pub unused: Vec<String>,
    /// The victim afterwards.
    pub victim: CreatureReport,
    /// The attacker afterwards.
    pub attacker: CreatureReport,
    /// All of it in words.
    pub card: Card,
}

/// A row that a blow picked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RowReport {
    /// The full id of its table.
    pub table: String,
    /// Its lowest and highest totals. An open end is none.
    pub range: [Option<i64>; 2],
    /// Its narration.
    pub text: String,
}

/// An item that a blow did something to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ItemReport {
    /// `victim` or `attacker`.
    pub owner: String,
    /// Such as `helm`.
    pub item: String,
    /// `dropped`, `lost`, `broken` or `destroyed`.
    pub state: String,
}

/// Enough of a creature as it was to tell what a blow added.
#[derive(Clone, Copy)]
pub(crate) struct Before {
    hp: i64,
    last_wound: u32,
    last_effect: u32,
}

impl Before {
    pub(crate) fn of(creature: &Creature) -> Self {
        Self { hp: creature.hp, last_wound: creature.last_wound, last_effect: creature.last_effect }
    }
}

impl Blow {
    /// Resolves the blow on a victim and from an attacker with these facts, such as `hp=30,pc,helm`. Nothing is stored.
    pub fn roll(&self, victim: &str, attacker: &str, rules: &Rules, dice: &mut Roller) -> Result<BlowReport> {
        let duel = self.between(victim, attacker, rules)?;
        let (mut victim, mut attacker) = (duel.victim.clone(), duel.attacker.clone());
        BlowReport::deal(&duel.strike()?, Pair { victim: &mut victim, attacker: &mut attacker }, &duel.rules, 0, dice)
    }
}

impl BlowReport {
    /// Deals a blow between a victim and an attacker, and reports it.
    pub(crate) fn deal(
        strike: &Strike<'_>,
        Pair { victim, attacker }: Pair<&mut Creature>,
        rules: &Rules,
        now: u64,
        dice: &mut Roller,
    ) -> Result<Self> {
        let before = Pair { victim: &*victim, attacker }.map(Before::of);
        let (mut journal, is_reported) = (Journal::default(), dice.stop_if_trial());
        let mut moment = Moment { rules, now, dice, journal: &mut journal };
        let outcome = strike.land(victim, attacker, &mut moment)?;
        is_reported?;
        let mut card = Card::of_blow(
            &outcome,
            Pair { victim, attacker },
            before,
            std::mem::take(moment.journal),
            Words { rules, pack: strike.table.pack, now },
        )?;
        outcome.record_items(Pair { victim, attacker });
        let narrated = outcome.rows.iter().enumerate().filter_map(|(index, (table, row))| {
            Some(RowReport {
                table: table.id(),
                range: [row.range.low, row.range.high],
                text: outcome.telling(index).words()?.to_string(),
            })
        });
        let (rows, damage, assumed) = (narrated.collect(), outcome.damage, assumptions(&outcome));
        let item = |AffectedItem { owner, item, state, .. }: &AffectedItem| ItemReport {
            owner: if *owner == Target::Victim { "victim" } else { "attacker" }.into(),
            item: item.to_string(),
            state: state.name().into(),
        };
        let items = outcome.items.iter().map(item).collect();
        let (rolls, unused) = card.take_dice(dice);
        let (victim, attacker) = (CreatureReport::of(victim, rules, now)?, CreatureReport::of(attacker, rules, now)?);
        Ok(Self { table: strike.table.id(), rolls, rows, damage, items, assumed, unused, victim, attacker, card })
    }
}

fn assumptions(outcome: &Outcome<'_>) -> Vec<String> {
    outcome.assumed.iter().map(|(name, value)| format!("{name}={value}")).collect()
}

impl Card {
    pub(crate) fn of_blow(
        outcome: &Outcome<'_>,
        Pair { victim, attacker }: Pair<&Creature>,
        before: Pair<Before>,
        journal: Journal,
        words: Words<'_>,
    ) -> Result<Self> {
        let rows = || (0..outcome.rows.len()).map(|index| outcome.telling(index));
        let is_mishap = outcome.rows.first().is_some_and(|(found, _)| found.table.critical == Some(false));
        let mut card = Self::titled(match rows().rev().find_map(|row| row.name.map(AsRef::as_ref)) {
            Some(name) => name,
            None if is_mishap && rows().any(|row| row.text.is_some()) => "Mishap",
            None if victim.last_wound != before.victim.last_wound => "Wounded",
            None if rows().any(|row| row.text.is_some()) => "Critical hit",
            None => "No injury",
        });
        if let Some(site) =
            outcome.site.as_ref().map(ToString::to_string).filter(|site| !card.title.to_lowercase().contains(site))
        {
            card.title += &format!(" ({site})");
        }
        card.story = rows().filter_map(|row| row.text.map(ToString::to_string)).collect();
        card.damage(outcome, victim, words)?;
        card.events(journal, &victim.name, before, words);
        card.harm(victim, before.victim, "", words);
        if !outcome.shrugged_off.is_empty() {
            card.now.push(Line::plain(format!(
                "Immune to {}",
                joined(outcome.shrugged_off.iter().map(|what| words.condition(what)), "and")
            )));
        }
        for (who, creature) in [(Target::Victim, victim), (Target::Attacker, attacker)]
            .into_iter()
            .filter(|(who, creature)| outcome.temp_hp[*who] > 0 && !creature.dead)
        {
            let prefix = if who == Target::Victim { String::new() } else { format!("{}: ", creature.name) };
            card.now
                .push(Line::plain(sentence(&prefix, &format!("has {} temporary HP", creature.temp_hp(words.rules)))));
        }
        let attacker_prefix = format!("{}: ", attacker.name);
        if attacker.hp < before.attacker.hp || attacker.dead {
            let fate = if attacker.dead { ", dead" } else { "" };
            card.now.push(Line::urgent(format!(
                "{attacker_prefix}takes {} damage{fate}",
                before.attacker.hp.saturating_sub(attacker.hp)
            )));
        }
        for item in &outcome.items {
            let prefix = if item.owner == Target::Victim { "" } else { &attacker_prefix };
            card.now.push(Line::plain(sentence(prefix, &item_words(item))));
        }
        card.harm(attacker, before.attacker, &attacker_prefix, words);
        card.notes.extend(
            outcome.modified.iter().map(|(roll, total)| format!("With its modifier, the {roll} roll came to {total}")),
        );
        card.notes.extend(outcome.notes.iter().map(ToString::to_string));
        if !outcome.assumed.is_empty() {
            let assumed: Vec<String> = outcome.assumed.iter().map(|(name, value)| words.fact(name, value)).collect();
            card.notes.push(format!("Assumed: {}", assumed.join(", ")));
        }
        Ok(card)
    }

    fn damage(&mut self, outcome: &Outcome<'_>, victim: &Creature, words: Words<'_>) -> Result<()> {
        let roll = &outcome.damage_roll;
        let state = victim.state(words.rules)?;
        let weapons = || roll.weapons.iter().enumerate().filter(|(_, weapon)| weapon.times != 0);
        let is_known = weapons().any(|(_, weapon)| weapon.rolled.is_some());
        if is_known || roll.extra > 0 || !roll.other_types.is_empty() {
            let more = if is_known || weapons().next().is_none() { "" } else { " extra" };
            self.now.push(Line::plain(format!("{}{more} damage{}", outcome.damage, working(roll, words))));
        }
        for (index, weapon) in weapons().filter(|(_, weapon)| weapon.rolled.is_none()) {
            let whose = if index == 0 { "the weapon's" } else { "the victim's own weapon's" };
            let drains =
                weapon.drains.as_ref().map(|(stat, _)| format!(", to {} first", words.stat(stat))).unwrap_or_default();
            let armor = if weapon.ignores_armor { ", ignoring armour" } else { "" };
            self.now.push(Line::plain(match (weapon.times, weapon.dice_only) {
                _ if weapon.is_maximum || weapon.is_halved => format!(
                    "Deal {} of {whose} damage{armor} (counted as 0 here)",
                    if weapon.is_maximum { "the most" } else { "half" }
                ),
                (1, _) if index == 0 && outcome.weapon_dice > 1 => {
                    format!("Deal {whose} dice ×{}, plus its bonus{armor} (counted as 0 here)", outcome.weapon_dice)
                }
                (1, _) if armor.is_empty() => {
                    format!("Any of {whose} damage counts as usual (0 here, as none was given)")
                }
                (times, true) => {
                    format!("Deal {whose} dice ×{times}, plus its bonus{armor}{drains} (counted as 0 here)")
                }
                (times, false) => format!("Deal {whose} damage ×{times}{armor}{drains} (counted as 0 here)"),
            }));
        }
        let hp = hp_change(roll.hp_before, victim.hp, roll.temp_hp_lost()?);
        let shows_hp =
            (victim.hp != roll.hp_before || roll.temp_hp_lost()? > 0) && (!victim.hp_assumed || victim.hp <= 0);
        match (state, shows_hp) {
            (State::Up, false) => {}
            (State::Up, true) => self.now.push(Line::plain(hp)),
            (state, _) => {
                let dying = victim
                    .dying_rules(words.rules)
                    .map(|_| format!(", {}", death_saves(victim.death_saves)))
                    .unwrap_or_default();
                let fate = if state == State::Dead { "DEAD".into() } else { format!("DOWN{dying}") };
                self.now.push(Line::urgent(if shows_hp { format!("{hp}: {fate}") } else { fate }));
            }
        }
        if let Some(dies_in) = victim.dies_in(words.now, words.rules)?.filter(|_| !victim.hp_assumed) {
            self.now.push(Line::urgent(format!("Untreated, {}", words.dies_in(victim, dies_in))));
        }
        Ok(())
    }

    /// The saves that the blow called for, and what it set off. Whatever it left is told with the rest of its harm.
    fn events(&mut self, journal: Journal, victim: &str, before: Pair<Before>, words: Words<'_>) {
        for happening in journal.into_happenings() {
            let is_victim = *happening.who == *victim;
            // One that the blow itself gave, and that is over already, was never seen.
            let earlier = if is_victim { before.victim } else { before.attacker }.last_effect;
            let ends_condition = matches!(&happening.event, Event::Ended(effect) if effect.condition().is_some() && effect.id <= earlier);
            let is_told = matches!(
                happening.event,
                Event::Checked { .. }
                    | Event::Bled { .. }
                    | Event::Regained { .. }
                    | Event::DiedOf(_)
                    | Event::Wounded { .. }
                    | Event::Noted(_)
            );
            if is_told || ends_condition {
                let prefix = if is_victim { String::new() } else { format!("{}: ", happening.who) };
                self.now.push(Line::plain(sentence(&prefix, &EventReport::of(&happening, words).text)));
            }
        }
    }

    /// The effects and wounds that the blow added to one creature. For the dead, only what moved the death line matters.
    fn harm(&mut self, creature: &Creature, before: Before, prefix: &str, words: Words<'_>) {
        let added = creature.effects.iter().filter(|effect| effect.id > before.last_effect);
        if creature.dead {
            let line = &creature.ruling_pack(words.rules).core.dead;
            let fatal = added.filter(|effect| matches!(&effect.kind, Kind::Stat { stat, .. } if line.compares(stat) && effect.after.is_empty()));
            self.now.extend(fatal.map(|effect| {
                Line::plain(sentence(prefix, &format!("{}, which brought death nearer", words.kind(effect))))
            }));
            return;
        }
        let (mut now, later): (Vec<&Lasting>, Vec<&Lasting>) =
            added.partition(|effect| matters_now(effect, creature, words));
        now.sort_by_key(|effect| effect.bleed().is_none());
        for (lines, effects) in [(&mut self.now, now), (&mut self.later, later)] {
            lines.extend(
                words
                    .effects(creature, &effects)
                    .into_iter()
                    .map(|line| Line { text: sentence(prefix, &line.text), ..line }),
            );
        }
        let added = creature.effects.iter().filter(|effect| effect.id > before.last_effect);
        let harmed =
            added.filter_map(|effect| if let Kind::Part { part, .. } = &effect.kind { Some(part) } else { None });
        let senses: indexmap::IndexSet<_> = harmed.filter_map(|part| creature.loss_of_both(part, words.pack)).collect();
        self.now.extend(senses.into_iter().map(|name| Line::plain(sentence(prefix, &words.condition(name)))));
        for wound in creature.wounds.iter().filter(|wound| wound.id > before.last_wound && !wound.healed) {
            self.later.push(Line::plain(sentence(prefix, &words.healing(wound))));
        }
        self.later.dedup();
    }
}

/// Whether an effect belongs to the fight, and not to its aftermath.
fn matters_now(effect: &Lasting, creature: &Creature, Words { rules, now, .. }: Words<'_>) -> bool {
    let is_short = |end: &End| [Cue::Extraction, Cue::BleedingStops, Cue::HpAboveZero].iter().any(|&cue| end.is(cue));
    let disables = |name| {
        creature
            .condition(name, rules)
            .is_some_and(|condition| condition.down || condition.stops_action || !condition.implies.is_empty())
    };
    let is_prompt = |armed: &Armed| {
        effect.after.iter().any(End::is_in_combat_time)
            || matches!(
                armed.trigger.when,
                When::Accepted | When::Each(Cue::TurnStarts | Cue::TurnEnds | Cue::Acts | Cue::TakesDamage)
            )
    };
    effect.armed().is_some_and(is_prompt)
        || effect.after.is_empty()
            && (effect.bleed().is_some()
                || effect.condition().is_some_and(|name| disables(name))
                || effect.is_brief(now)
                || effect.until.iter().any(is_short))
}

fn item_words(AffectedItem { item, state, from, .. }: &AffectedItem) -> String {
    match (state, from) {
        (ItemState::Dropped, Some(part)) => format!("drops whatever the {part} holds"),
        (ItemState::Dropped, None) => format!("drops any {item}"),
        (state, _) => format!("{item} {}", state.name()),
    }
}

fn sentence(prefix: &str, text: &str) -> String {
    if prefix.is_empty() { capitalized(text) } else { format!("{prefix}{text}") }
}
