//! The tables and effects that a blow can lead to, found without rolling. It may list too many, but never too few.

use crate::blow::{Duel, Strike};
use crate::creature::{Scope, Tally};
use crate::effect::{Ailment, Aspect, Effect, Ending, Footprint, Guard, TableRef, Trigger};
use crate::names::split_owner;
use crate::pack::{FoundTable, Pack, Table, Value};
use std::collections::HashSet;

#[derive(Default)]
pub(super) struct Reachable<'a> {
    pub tables: Vec<&'a Table>,
    /// The packs whose rules then apply.
    pub packs: Vec<&'a Pack>,
    /// The triggers that a creature has from its pack or from a condition, each with what decides whether it has it.
    pub standing: Vec<(&'a Trigger, Footprint<'a>)>,
    /// Every effect of the tables and of those triggers, however deeply it is nested.
    pub effects: Vec<(&'a Effect, Footprint<'a>)>,
}

/// Something that is still to be looked through.
enum Lead<'a> {
    Table(&'a Table),
    Condition(&'a str),
    Trigger(&'a Trigger, Footprint<'a>),
}

impl<'a> Reachable<'a> {
    pub(super) fn from(duel: &'a Duel, strike: &Strike<'a>) -> Self {
        let ruling = duel.victim.ruling_pack(&duel.rules);
        let mut reachable = Self { packs: vec![ruling], ..Self::default() };
        let mut waiting = vec![(strike.table.pack, Lead::Table(strike.table.table))];
        waiting.extend(leads_of(ruling, duel).map(|lead| (ruling, lead)));
        let (mut tables, mut conditions) = (HashSet::new(), HashSet::new());
        while let Some((pack, lead)) = waiting.pop() {
            let lists: Vec<&[Effect]> = match lead {
                Lead::Table(table) if tables.insert((&pack.id, &table.id)) => {
                    reachable.add_packs([pack, duel.rules.ruling_for(&pack.id)]);
                    reachable.tables.push(table);
                    lists(table).collect()
                }
                Lead::Condition(name) if pack.has_active_conditions && conditions.insert((&pack.id, name)) => {
                    waiting.extend(leads_of_condition(name, pack).map(|lead| (pack, lead)));
                    continue;
                }
                Lead::Table(_) | Lead::Condition(_) => continue,
                Lead::Trigger(trigger, footprint) => {
                    reachable.standing.push((trigger, footprint));
                    vec![&trigger.effects]
                }
            };
            for effects in lists {
                Effect::walk(effects, &mut |effect| {
                    let footprint = effect.footprint();
                    let rolled = footprint.rolls.and_then(|rolled| find(rolled, pack, duel, strike));
                    waiting.extend(rolled.map(|found| (found.pack, Lead::Table(found.table))));
                    waiting.extend(footprint.leaves.iter().filter_map(|&ailment| {
                        if let Ailment::Condition(name) = ailment { Some((pack, Lead::Condition(name))) } else { None }
                    }));
                    reachable.effects.push((effect, footprint));
                });
            }
        }
        reachable
    }

    fn add_packs(&mut self, packs: [&'a Pack; 2]) {
        for pack in packs {
            if !self.packs.iter().any(|known| known.id == pack.id) {
                self.packs.push(pack);
            }
        }
    }

    /// The effects of each table itself, of each row, and of each standing trigger.
    pub(super) fn lists(&self) -> impl Iterator<Item = &'a [Effect]> {
        let of_triggers = self.standing.iter().map(|(trigger, _)| &trigger.effects[..]);
        self.tables.iter().flat_map(|table| lists(table)).chain(of_triggers)
    }

    /// The tables with this id, in any of the packs.
    pub(super) fn tables_called(&self, id: &str) -> impl Iterator<Item = &'a Table> {
        self.packs.iter().filter_map(move |pack| pack.tables.get(id)).map(|table| &**table)
    }

    /// Whatever may bring a lost part back. That also heals a wound which says nothing of its healing.
    pub(super) fn ends_of_losses(&self) -> impl Iterator<Item = &'a Ending> {
        let with_ends = self.effects.iter().filter_map(|(effect, _)| Some((effect, effect.until.as_ref()?)));
        let stated = with_ends.filter(|(effect, _)| contains(effect, |inner| inner.deed.is_loss()));
        stated.flat_map(|(_, until)| until).chain(self.packs.iter().flat_map(|pack| &pack.core.lost_until))
    }

    /// Whether anything can follow the end of a row, in a table that is rolled before another effect or overlaps.
    pub(super) fn goes_on_after_a_row(&self) -> bool {
        let has_rows = |effect: &Effect| contains(effect, |inner| self.may_pick_a_row(inner));
        let is_followed = |effects: &[Effect]| effects.iter().rev().skip(1).any(has_rows);
        let in_table = |table: &&Table| table.overlaps || table.dice.is_some() && table.effects.iter().any(has_rows);
        let in_effect = |effect: &Effect| {
            let [first, second, then, _] = effect.nested();
            let picks_a_row = || self.may_pick_a_row(effect) || first.iter().chain(second).any(has_rows);
            effect.nested().into_iter().any(is_followed) || !then.is_empty() && picks_a_row()
        };
        self.tables.iter().any(in_table)
            || self.lists().any(is_followed)
            || self.effects.iter().any(|(effect, _)| in_effect(effect))
    }

    fn may_pick_a_row(&self, effect: &Effect) -> bool {
        match effect.footprint().rolls {
            Some(TableRef::Id(id)) => {
                self.tables_called(id).any(|table| table.dice.is_some() || !table.leads_to().is_empty())
            }
            Some(TableRef::InFact(_)) => true,
            None => false,
        }
    }
}

/// What can happen to any creature of `pack`, whichever table it is hit on.
fn leads_of<'a>(pack: &'a Pack, duel: &'a Duel) -> impl Iterator<Item = Lead<'a>> {
    let is_setting = |aspect: &Aspect<'_>| matches!(aspect, Aspect::Name(name) if pack.settings.contains_key(*name) && !pack.facts.contains_key(*name));
    let is_switched_off = move |guard: &Guard| {
        Footprint::default().reading_guards([guard]).reads.iter().all(is_setting)
            && Scope::new(&duel.rules, pack, &duel.victim, &Tally::default()).holds_without_dice(guard) == Ok(false)
    };
    let triggers = pack.triggers.values().filter(move |own| !own.guard.as_ref().is_some_and(is_switched_off));
    let conditions = pack.core.when_down.iter().chain(pack.parts.values().flat_map(|part| &part.both));
    (triggers.map(|own| Lead::Trigger(&own.trigger, own.trigger.footprint().reading_guards(&own.guard))))
        .chain(conditions.map(|name| Lead::Condition(name)))
}

fn leads_of_condition<'a>(name: &'a str, pack: &'a Pack) -> impl Iterator<Item = Lead<'a>> {
    let trigger = move |effect: &'a Effect| {
        let trigger = effect.deed.trigger()?;
        let footprint = trigger.footprint().reading_guards(&effect.guard).reading([Aspect::Condition(name)]);
        Some(Lead::Trigger(trigger, footprint))
    };
    pack.conditions.get(name).into_iter().flat_map(move |condition| {
        condition.effects.iter().filter_map(trigger).chain(condition.implies.iter().map(|name| Lead::Condition(name)))
    })
}

/// Whether an effect, or any that is nested in it, passes `test`.
pub(super) fn contains(effect: &Effect, test: impl Fn(&Effect) -> bool) -> bool {
    Effect::any(std::slice::from_ref(effect), test)
}

/// The effects of a table itself, and of each of its rows.
fn lists(table: &Table) -> impl Iterator<Item = &[Effect]> {
    [&table.effects[..]].into_iter().chain(table.rows.iter().map(|row| &row.effects[..]))
}

/// The table that a rule of `pack` points at.
fn find<'a>(table: TableRef<'_>, pack: &'a Pack, duel: &'a Duel, strike: &Strike<'a>) -> Option<FoundTable<'a>> {
    match table {
        TableRef::Id(id) => pack.tables.get(id).map(|table| FoundTable { pack, table }),
        TableRef::InFact(name) => {
            let (owner, fact) = split_owner(name);
            let holder = if owner == "attacker" { &duel.attacker } else { &duel.victim };
            let of_blow = || strike.facts.get(fact).or(pack.blow_facts.get(fact)?.default.as_ref());
            let Value::Word(name) = holder.fact(fact, pack, &duel.rules).or_else(of_blow)? else { return None };
            duel.rules.find_table(name, pack).ok()
        }
    }
}
