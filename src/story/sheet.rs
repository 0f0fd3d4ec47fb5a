//! One creature's sheet: how it is, what each injury does and needs, and how it came by them.

use super::cast::Cast;
use super::handout::{Handout, Item, Section};
use super::incident::{Incident, What, day_of, lost_parts, part_words, wound_words};
use crate::campaign::Campaign;
use crate::creature::{Creature, State, Wound, WoundId};
use crate::error::{Error, Result};
use crate::pack::Rules;
use crate::report::{Patient, WoundTriage, capitalized, joined};
use crate::store::Transaction;
use std::collections::BTreeMap;

pub(crate) struct Sheet {
    pub handout: Handout,
    /// For drawing its figure. It has facts that are not for the players.
    pub patient: Patient,
}

impl Sheet {
    pub(crate) fn of<'a>(
        name: &str,
        campaign: &Campaign,
        store: &'a Transaction<'a>,
        rules: &'a Rules,
    ) -> Result<Self> {
        let (creature, now) = (campaign.find_anywhere(&name.into())?, campaign.scene.clock);
        let mut cast = Cast::new(store, rules);
        if !cast.admit(creature.id)? {
            return Err(Error::refused(format!("{} is hidden from the players, so it has no sheet", creature.name)));
        }
        let origins = origins(creature, store, &mut cast)?;
        let (mut patient, creature) = (campaign.patient(creature, rules)?, creature.caught_up(now, rules));
        patient.triage.wounds.iter_mut().for_each(WoundTriage::hide_suggestions);

        let (mut injuries, mut scars) = (Vec::new(), Vec::new());
        for triage in &patient.triage.wounds {
            let Some(wound) = creature.wound(triage.id) else { continue };
            let heals_in = patient.report.wounds.iter().find(|own| own.id == wound.id).and_then(|own| own.heals_in);
            let heals_on = heals_in.filter(|_| !wound.healed).map(|left| day_of(now.saturating_add(left)));
            let item = wound_item(wound, triage, origins.get(&wound.id), heals_on);
            // What a passing injury does may outlast it by a minute, and that is no scar.
            let is_passing = creature.effects_of(wound.id).all(|effect| effect.is_brief(now));
            if wound.healed && !is_passing { scars.push(item) } else { injuries.push(item) }
        }
        let sections =
            vec![Section { heading: "Injuries", items: injuries }, Section { heading: "Scars", items: scars }];
        let handout =
            Handout::new(creature.name.to_string(), summary(&patient, now), at_a_glance(&patient, &creature), sections);
        Ok(Self { handout, patient })
    }
}

/// How it came by each wound that it has.
fn origins<'a>(
    creature: &Creature,
    store: &'a Transaction<'a>,
    cast: &mut Cast<'_>,
) -> Result<BTreeMap<WoundId, Incident>> {
    let (mut origins, mut rewind) = (BTreeMap::new(), store.rewind());
    for step in store.steps_back(Some(creature.id))? {
        if creature.wounds.iter().all(|wound| origins.contains_key(&wound.id)) {
            break;
        }
        let step = step?;
        let was_wounded =
            |sides: &crate::store::Transition<Creature>| sides.after.last_wound != sides.before.last_wound;
        let Some(sides) = rewind.creature(creature.id, &step)?.filter(was_wounded) else { continue };
        for incident in Incident::all(&step, &sides, cast)? {
            if let What::Wounded { wound, .. } = &incident.what {
                origins.entry(wound.id).or_insert(incident);
            }
        }
    }
    Ok(origins)
}

fn summary(Patient { report, triage, .. }: &Patient, now: u64) -> String {
    let standing = match report.state {
        State::Dead => return format!("Dead, as of day {}.", day_of(now)),
        State::Down => " and down",
        State::Up => "",
    };
    let outlook = match &triage.prognosis {
        Some(prognosis) => format!(" Untreated, {prognosis}."),
        None if triage.wounds.is_empty() => " No injuries.".into(),
        None => String::new(),
    };
    format!("{} of {} HP{standing}, on day {}.{outlook}", report.hp, report.max_hp, day_of(now))
}

fn at_a_glance(patient: &Patient, creature: &Creature) -> Vec<Item> {
    let triage = &patient.triage;
    let lost = creature.wounds.iter().flat_map(|wound| lost_parts(creature, wound)).map(|part| part_words(&part));
    let lost = Item::listing("Has lost", [joined(lost, "and")], "");
    if creature.dead {
        return Vec::from_iter(lost);
    }
    let forecast = patient.forecast.iter().filter(|_| triage.prognosis.is_none()).map(|forecast| forecast.text.clone());
    let items = [
        Item::listing("Conditions", triage.conditions.clone(), ", "),
        Item::listing("Rolls", triage.modifiers.clone(), ", "),
        Item::listing("Stats", triage.stats.clone(), ", "),
        Item::listing("Also", triage.other.clone(), ", "),
        lost,
        Item::listing("With rest", forecast, ""),
    ];
    items.into_iter().flatten().collect()
}

fn wound_item(wound: &Wound, triage: &WoundTriage, origin: Option<&Incident>, heals_on: Option<u64>) -> Item {
    let how = origin.map(|Incident { at, by, .. }| {
        format!("Day {}{}.", day_of(*at), by.as_ref().map(|by| format!(", from {by}")).unwrap_or_default())
    });
    let story = Some(wound.text.to_string()).filter(|text| !text.is_empty() && **text != *wound.name);
    let lines = triage.lines.iter().map(|line| line.text.clone());
    let mut details: Vec<String> = lines.filter(|line| *line != capitalized(&wound.text)).collect();
    details.extend(triage.advice().map(|advice| format!("Treatment: {advice}")));
    details.extend(heals_on.map(|day| format!("Due to heal on day {day}")));
    let text = Vec::from_iter(how.into_iter().chain(story)).join(" ");
    Item { label: capitalized(&wound_words(wound)), text, details }
}
