//! What the players may know. Their page and their route are both built from this alone, so nothing else can leak.

use crate::State;
use crate::campaign::Status;
use crate::clock::Seconds;
use crate::names::Name;
use crate::report::{Patient, WoundTriage};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::HashSet;

#[derive(Serialize, JsonSchema)]
pub(super) struct PlayerView {
    pub clock: Seconds,
    pub round: u64,
    /// Whose turn it is.
    pub turn: Option<Name>,
    /// Names in turn order.
    pub order: Vec<Name>,
    pub pcs: Vec<Patient>,
    pub npcs: Vec<NpcView>,
    #[serde(skip)]
    pub heading: String,
}

/// An NPC, as it looks from across the room.
#[derive(Serialize, JsonSchema)]
pub(super) struct NpcView {
    pub name: String,
    /// `unhurt`, `hurt`, `badly hurt`, `down` or `dead`.
    pub looks: &'static str,
}

impl PlayerView {
    pub(super) fn of(status: &Status) -> Self {
        let status = without_secrets(status);
        let heading = status.heading();
        let (pcs, npcs): (Vec<Patient>, Vec<Patient>) =
            status.creatures.into_iter().partition(|patient| patient.report.pc);
        Self {
            clock: status.clock,
            round: status.round,
            turn: status.turn,
            order: status.order.into_iter().map(|place| place.name).collect(),
            pcs,
            npcs: npcs.iter().map(NpcView::of).collect(),
            heading,
        }
    }
}

/// The campaign as it would be with no hidden creatures, no notes, and nothing that the GM has yet to decide.
fn without_secrets(status: &Status) -> Status {
    let mut known = status.clone();
    known.creatures.retain(|patient| !patient.profile.is_hidden);
    // The order of triage would tell which NPC is nearest to death, and a gap in the ids that someone is missing.
    known.creatures.sort_by_key(|patient| patient.id);
    for (patient, id) in known.creatures.iter_mut().zip(1..) {
        patient.id = id;
        patient.profile.notes = None;
        patient.triage.wounds.iter_mut().for_each(WoundTriage::hide_suggestions);
        patient.report.facts.retain(|name, _| name != "notes" && name != "hidden");
    }
    let names: HashSet<&str> = known.creatures.iter().map(|patient| &*patient.report.name).collect();
    known.order.retain(|place| names.contains(&*place.name));
    known.turn = status.turn.as_ref().and_then(|acting| seeming_turn(acting, status, &names));
    known
}

/// While a hidden creature acts, it seems to be the turn of the next that is `known` and alive, or else of the last.
fn seeming_turn(acting: &Name, status: &Status, known: &HashSet<&str>) -> Option<Name> {
    let dead = status.creatures.iter().filter(|patient| patient.report.state == State::Dead);
    let dead: HashSet<&str> = dead.map(|patient| &*patient.report.name).collect();
    let could_act = |name: &&Name| known.contains(&***name) && (*name == acting || !dead.contains(&***name));
    let order = || status.order.iter().map(|place| &place.name);
    order().skip_while(|name| *name != acting).find(could_act).or_else(|| order().rfind(could_act)).cloned()
}

impl NpcView {
    fn of(patient: &Patient) -> Self {
        let report = &patient.report;
        let looks = match report.state {
            State::Dead => "dead",
            State::Down => "down",
            State::Up if report.hp <= report.max_hp / 2 => "badly hurt",
            State::Up if report.hp < report.max_hp || report.wounds.iter().any(|wound| !wound.healed) => "hurt",
            State::Up => "unhurt",
        };
        Self { name: report.name.clone(), looks }
    }
}
