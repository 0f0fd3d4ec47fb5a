//! A creature's row on the board: its hit points, what ails it, and the two commonest things to do to it.

use super::controls::about;
use super::turn::Turn;
use super::{creature_card, vitals};
use crate::clock::Seconds;
use crate::report::{Patient, Words, capitalized};
use crate::{Rules, State};
use maud::{Markup, html};
use serde_json::json;

/// A death that is this near belongs to the fight, and is marked more strongly.
const IMMINENT: Seconds = 600;

/// `place` counts down the list from 1. The first nine have a key.
pub(super) fn row(patient: &Patient, turn: Turn, place: usize, rules: &Rules) -> Markup {
    let (report, id) = (&patient.report, patient.id);
    let is_dead = report.state == State::Dead;
    let key = (place < 10).then_some(place);
    html! {
        li.creature.acting[turn.is_acting()].dead[is_dead].pc[report.pc] id={ "creature-" (id) } aria-current=[turn.is_acting().then_some("step")] {
            div.line {
                @match turn {
                    Turn::Has { initiative, .. } => span.init { span.unseen { "Initiative " } (initiative) },
                    Turn::LeftOut => span.init { span aria-hidden="true" { "–" } span.unseen { "No initiative" } },
                    Turn::NotKept => {}
                }
                button.who aria-controls={ "card-" (id) } {
                    span.name {
                        (name(&report.name))
                        @if report.pc { " " span.tag { "PC" } }
                        @if patient.profile.is_hidden { " " span.tag.unrevealed { "Hidden" } }
                        @for fact in patient.profile.at_a_glance.iter().filter(|_| !is_dead) { " " span.tag.glance { (fact) } }
                    }
                    " " span.ailments { (ailments(patient, rules)) }
                }
                (vitals::hit_points(report, html! { span.unseen { " HP" } }))
                @if !is_dead {
                    (damage_field(patient))
                    button.crit data-open=(about("parts/hit", id)) data-key=[key] aria-keyshortcuts=[key] aria-label={ "Crit on " (report.name) } { "Crit" }
                }
            }
            (creature_card::for_gm(patient, turn, rules.ruling_for(&report.rules)))
        }
    }
}

/// A name that is too long is cut before its number, which may be all that tells two creatures apart.
fn name(name: &str) -> Markup {
    match name.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok()) {
        Some((stem, number)) => html! { bdi { (stem) } span.number { " " (number) } },
        None => html! { bdi { (name) } },
    }
}

/// What ails a creature, the gravest first, since the end may be cut off. Its card has the lengths and the cures.
fn ailments(patient: &Patient, rules: &Rules) -> Markup {
    let (report, triage) = (&patient.report, &patient.triage);
    if report.state == State::Dead {
        return html! { span.state { "Dead" } };
    }
    let words = Words { rules, pack: rules.ruling_for(&report.rules), now: 0 };
    let death_saves = vitals::death_saves(patient);
    let is_imminent = death_saves.is_none() && report.dies_in.is_some_and(|dies_in| dies_in.soonest <= IMMINENT);
    let open_wounds = || report.wounds.iter().filter(|wound| !wound.healed);
    let deadlines = open_wounds().flat_map(|wound| &wound.deadlines);
    html! {
        @if let Some(saves) = &death_saves { (saves) " " } @else if report.state == State::Down { span.state { "Down" } " " }
        @if let Some(prognosis) = &triage.prognosis {
            span class=(if is_imminent { "prognosis" } else { "urgent" }) { (capitalized(prognosis)) } " "
        }
        @if triage.wounds.iter().any(|wound| wound.suggested) { span.urgent { "awaits your ruling" } " " }
        @if report.wounds.iter().any(|wound| wound.bleed.is_some()) { span.urgent { "bleeding" } " " }
        @if let [only] = &triage.conditions[..] { span.condition { (only) } " " } @else {
            @for condition in &report.conditions { span.condition { (words.condition(&condition.name)) @if let Some(level) = condition.level { " " (level) } } " " }
        }
        @if let Some((cure, &left)) = deadlines.min_by_key(|&(_, left)| left) {
            span.urgent { (words.cure(cure)) " within " (words.time_to(left)) } " "
        }
        @for wound in open_wounds() { span { (wound.name) } " " }
        @for effect in triage.modifiers.iter().chain(&triage.other) { span { (effect) } " " }
    }
}

fn damage_field(patient: &Patient) -> Markup {
    let name = &patient.report.name;
    html! {
        form.quick data-act=(json!({ "names": [patient.id] })) data-clears {
            input name="dice" placeholder="Dmg" aria-label={ "Damage or healing for " (name) } data-key="h"
                autocomplete="off" autocapitalize="off" enterkeyhint="send" required
                // Elsewhere +5 means healing. Here, Enter would deal it as damage.
                pattern=r"\s*[^+\-\s].*" title="A number or dice, with no sign in front, and perhaps a type: 7 fire. Enter hurts.";
            span.verbs {
                button.primary data-with=(json!({ "type": "damage" })) data-reads-type aria-label={ "Hurt " (name) } { "Hurt" }
                button data-with=(json!({ "type": "heal" })) aria-label={ "Heal " (name) } { "Heal" }
            }
        }
    }
}
