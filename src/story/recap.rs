//! A few lines on a stretch of play: who fought, who fell, who was maimed and who was saved.

use super::cast::Cast;
use super::handout::{Handout, Item, grouped};
use super::incident::{Incident, What, day_of, lost_parts, part_words, wound_words};
use crate::clock::{Seconds, count};
use crate::creature::{Creature, State, Wound};
use crate::error::{Error, Result};
use crate::names::Name;
use crate::pack::Rules;
use crate::report::joined;
use crate::store::Transaction;
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

/// How far back a recap goes. It always comes up to the present.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stretch {
    /// This many of the latest fights; 1 if left out.
    pub fights: Option<u64>,
    /// From the action with this number in the log.
    pub since: Option<u64>,
}

/// What happened from one first blow to the next.
#[derive(Default)]
struct Fight {
    began: Seconds,
    /// The round of its last blow.
    rounds: u64,
    /// Blows were struck in a turn order, or over several rounds.
    was_fought: bool,
    fighters: BTreeSet<u32>,
    /// The latest first.
    incidents: Vec<Incident>,
}

impl Fight {
    /// A scratch from a trap is no fight, and must not take the place of the last one.
    fn is_worth_telling(&self) -> bool {
        self.was_fought || !self.incidents.is_empty()
    }
}

pub(crate) fn recap<'a>(stretch: Stretch, store: &'a Transaction<'a>, rules: &'a Rules) -> Result<Handout> {
    let mut cast = Cast::new(store, rules);
    let fights = fights(stretch, store, &mut cast)?;
    let (Some(last), Some(first)) = (fights.first(), fights.last()) else {
        return Ok(Handout::new("The story so far".into(), "Nobody has come to harm.".into(), Vec::new(), Vec::new()));
    };
    let days = [first.began, last.incidents.first().map_or(last.began, |latest| latest.at)].map(day_of);
    let title = match (fights.len(), days) {
        (1, [day, _]) => format!("The fight on day {day}"),
        (several, [from, to]) if from == to => format!("{several} fights on day {from}"),
        (several, [from, to]) => format!("{several} fights, from day {from} to day {to}"),
    };
    let mut stories = BTreeMap::<u32, Vec<&Incident>>::new();
    for incident in fights.iter().flat_map(|fight| &fight.incidents).rev() {
        stories.entry(incident.who).or_default().push(incident);
    }
    let fates: Vec<Fate<'_>> = stories.into_iter().filter_map(|(id, story)| Fate::of(id, story, &cast)).collect();
    let items = items(&fates);
    let unharmed = if items.is_empty() { " Nobody came to lasting harm." } else { "" };
    Ok(Handout::new(title, summary(&fights, &cast) + unharmed, items, Vec::new()))
}

/// The latest first.
fn fights<'a>(stretch: Stretch, store: &'a Transaction<'a>, cast: &mut Cast<'_>) -> Result<Vec<Fight>> {
    let most = match stretch {
        Stretch { fights: Some(0), .. } => return Err(Error::bad_input("the number of fights must be at least 1")),
        Stretch { fights: None, since: Some(_) } => u64::MAX,
        Stretch { fights, .. } => fights.unwrap_or(1),
    };
    let (mut fights, mut fight, mut rewind) = (Vec::new(), Fight::default(), store.rewind());
    let mut struck_out = BTreeSet::new();
    for step in store.steps_back(None)? {
        let step = step?;
        if fights.len() as u64 == most || Some(step.entry.number) < stretch.since {
            break;
        }
        let scene = rewind.scene(&step)?;
        let is_blow = matches!(step.entry.verb(), "hit" | "damage");
        for &id in &step.mentions {
            let Some(creature) = rewind.creature(id, &step)? else { continue };
            if !cast.admit(id)? {
                continue;
            }
            if step.entry.verb() == "decline" {
                let gone = creature.before.wounds.iter().filter(|wound| creature.after.wound(wound.id).is_none());
                struck_out.extend(gone.map(|wound| (id, wound.id)));
            }
            let stands = |incident: &Incident| {
                let What::Wounded { wound, .. } = &incident.what else { return true };
                !struck_out.contains(&(id, wound.id))
            };
            fight.incidents.extend(Incident::all(&step, &creature, cast)?.into_iter().rev().filter(stands));
            fight.fighters.extend((is_blow || step.entry.verb() == "order").then_some(id));
            if is_blow {
                fight.rounds = fight.rounds.max(scene.before.rounds + 1);
                fight.was_fought |= !scene.before.turns.order.is_empty() || scene.before.rounds > 0;
            }
        }
        fight.began = step.entry.clock;
        if scene.before.last_stir.is_none() && scene.after.last_stir.is_some() {
            fights.extend(Some(std::mem::take(&mut fight)).filter(Fight::is_worth_telling));
        }
    }
    fights.extend(Some(fight).filter(Fight::is_worth_telling));
    Ok(fights)
}

fn summary(fights: &[Fight], cast: &Cast<'_>) -> String {
    let involved = |fight: &Fight| {
        Vec::from_iter(fight.incidents.iter().map(|incident| incident.who).chain(fight.fighters.clone()))
    };
    let ids: BTreeSet<u32> = fights.iter().flat_map(involved).collect();
    let (pcs, others): (Vec<&Creature>, Vec<&Creature>) =
        ids.into_iter().filter_map(|id| cast.get(id)).partition(|creature| cast.is_pc(creature));
    let [pcs, others] = [pcs, others].map(|side| grouped(side.iter().map(|creature| &*creature.name)));
    let rounds: u64 = fights.iter().map(|fight| fight.rounds).sum();
    let length = if rounds > 1 { format!(" for {}", count(rounds, "round")) } else { String::new() };
    if pcs.is_empty() || others.is_empty() {
        format!("{pcs}{others} fought{length}.")
    } else {
        format!("{pcs} fought {others}{length}.")
    }
}

/// What became of one creature.
struct Fate<'a> {
    creature: &'a Creature,
    is_pc: bool,
    state: State,
    /// The earliest first.
    story: Vec<&'a Incident>,
}

fn items(fates: &[Fate<'_>]) -> Vec<Item> {
    let foes = |state| {
        let fallen = fates.iter().filter(|fate| !fate.is_pc && fate.state == state && fate.has_fallen());
        [grouped(fallen.map(|fate| &*fate.creature.name))]
    };
    let living = || fates.iter().filter(|fate| fate.state != State::Dead);
    let party = || living().filter(|fate| fate.is_pc);
    let items = [
        Item::listing("Died", fates.iter().filter(|fate| fate.is_pc).filter_map(Fate::death), "; "),
        Item::listing("Went down", party().filter_map(Fate::fall), "; "),
        Item::listing("Maimed", living().filter_map(Fate::maiming), "; "),
        Item::listing("Wounded", party().filter_map(Fate::wounds), "; "),
        Item::listing("Saved", living().filter_map(Fate::rescue), "; "),
        Item::listing("Slain", foes(State::Dead), ""),
        Item::listing("Struck down", foes(State::Down), ""),
    ];
    items.into_iter().flatten().collect()
}

impl<'a> Fate<'a> {
    fn of(id: u32, story: Vec<&'a Incident>, cast: &'a Cast<'_>) -> Option<Self> {
        let creature = cast.get(id)?;
        Some(Self { creature, is_pc: cast.is_pc(creature), state: cast.state(creature), story })
    }

    fn has_fallen(&self) -> bool {
        self.story.iter().any(|incident| matches!(incident.what, What::Fell | What::Died { .. }))
    }

    fn death(&self) -> Option<String> {
        let (of, by) = self.story.iter().rev().find_map(|incident| {
            if let What::Died { of } = &incident.what { Some((of, &incident.by)) } else { None }
        })?;
        let of = of.as_ref().map(|wound| format!(" ({wound})")).unwrap_or_default();
        let back = if self.state == State::Dead { "" } else { ", and was brought back" };
        Some(format!("{}{}{of}{back}", self.creature.name, attacker(", killed by", by)))
    }

    fn fall(&self) -> Option<String> {
        let fall = self.story.iter().rfind(|incident| matches!(incident.what, What::Fell))?;
        let still = if self.state == State::Down { " (still down)" } else { "" };
        Some(format!("{}{}{still}", self.creature.name, attacker(", to", &fall.by)))
    }

    /// A part that has since been restored counts only as a wound.
    fn loss(&self, incident: &Incident) -> Option<String> {
        let What::Wounded { wound, lost } = &incident.what else { return None };
        let still_lost = lost_parts(self.creature, wound);
        let parts = joined(lost.iter().filter(|part| still_lost.contains(part)).map(part_words), "and");
        (!parts.is_empty()).then(|| parts + &attacker(" to", &incident.by))
    }

    fn maiming(&self) -> Option<String> {
        let losses = joined(self.story.iter().filter_map(|incident| self.loss(incident)), "and");
        (!losses.is_empty()).then(|| format!("{} lost {losses}", self.creature.name))
    }

    fn wounds(&self) -> Option<String> {
        const MOST_NAMED: usize = 3;
        // A fumble or a moment's dizziness is kept as a wound only for as long as its effects last.
        let is_passing = |wound: &Wound| wound.healed || wound.heals_with_the_fight();
        let others = self.story.iter().filter(|incident| self.loss(incident).is_none());
        let mut wounds: Vec<String> = others
            .filter_map(|incident| if let What::Wounded { wound, .. } = &incident.what { Some(wound) } else { None })
            .filter(|wound| !is_passing(wound))
            .map(wound_words)
            .collect();
        if wounds.len() > MOST_NAMED + 1 {
            let more = wounds.split_off(MOST_NAMED).len();
            wounds.push(format!("{more} more"));
        }
        (!wounds.is_empty()).then(|| format!("{}, with {}", self.creature.name, joined(wounds, "and")))
    }

    /// Only help that came after its last fall saved it.
    fn rescue(&self) -> Option<String> {
        let since_fall = self.story.iter().rev().take_while(|incident| !matches!(incident.what, What::Fell));
        let mut help: Vec<&str> = since_fall
            .filter_map(|incident| {
                if let What::Saved { by } = &incident.what { Some(by.as_deref().unwrap_or("healing")) } else { None }
            })
            .collect();
        help.reverse();
        help.dedup();
        (!help.is_empty()).then(|| format!("{}, by {}", self.creature.name, joined(help, "and")))
    }
}

fn attacker(lead_in: &str, by: &Option<Name>) -> String {
    by.as_ref().map(|by| format!("{lead_in} {by}")).unwrap_or_default()
}
