//! The part of the Crit form that names the attacker, and offers its attacks. `assets/attacks.js` fills them in.

use super::controls::{field, table_label};
use super::{Subject, draw_creature, layout::sheet};
use crate::creature::Creature;
use crate::error::Result;
use crate::pack::{FoundTable, Rules};
use crate::web::Shared;
use crate::web::reply::Query;
use axum::extract::State;
use maud::{Markup, html};
use serde_json::json;

/// What the Crit form is filled in with.
#[derive(Default)]
struct Attack {
    label: String,
    /// A table's full id.
    table: Option<String>,
    damage: Option<String>,
    /// Facts about the blow, such as `size=L`.
    blow: Option<String>,
}

/// A choice of attacker, starting with the one that is `acting`.
pub(super) fn choice<'a>(
    attackers: impl Iterator<Item = &'a Creature>,
    acting: Option<&Creature>,
    victim: &Creature,
    rules: &Rules,
) -> Markup {
    let attackers: Vec<(&Creature, Vec<Attack>)> =
        attackers.map(|attacker| (attacker, attacks_of(attacker, victim, rules))).collect();
    let unarmed = Attack::default();
    html! {
        (field("Attacker", html! {
            select name="by" data-number data-attackers {
                option value="" { "Not named" }
                @for (attacker, attacks) in &attackers {
                    @let usual = attacks.first().unwrap_or(&unarmed);
                    option value=(attacker.id) selected[acting.is_some_and(|acting| acting.id == attacker.id)]
                        data-table=[&usual.table] data-damage=[&usual.damage] data-blow=[&usual.blow] { (attacker.name) }
                }
            }
        }))
        @for (attacker, attacks) in attackers.iter().filter(|(_, attacks)| attacks.len() > 1) {
            div.attacks data-attacks-of=(attacker.id) role="group" aria-label={ "Attacks of " (attacker.name) } hidden {
                @for attack in attacks {
                    button type="button" data-table=[&attack.table] data-damage=[&attack.damage] data-blow=[&attack.blow] {
                        (attack.label) " " small { (attack.damage.as_deref().unwrap_or_default()) }
                    }
                }
            }
        }
    }
}

/// The last critical that it dealt, then its own attacks, and then the weapon that it was given.
fn attacks_of(attacker: &Creature, victim: &Creature, rules: &Rules) -> Vec<Attack> {
    // Its table may have been renamed or removed since.
    let last =
        attacker.last_blow.as_ref().filter(|(table, _)| rules.find_table(table, victim.ruling_pack(rules)).is_ok());
    let last = last.map(|(table, damage)| Attack {
        label: table_label(table),
        table: Some(table.to_string()),
        damage: damage.as_deref().map(String::from),
        blow: attacker.last_blow_facts.as_deref().map(String::from),
    });
    let given = |fact: &str| attacker.facts.get(fact).map(ToString::to_string);
    let table = given("weapon").and_then(|name| Some(rules.find_table(&name, victim.ruling_pack(rules)).ok()?.id()));
    let weapon = Attack { label: "Own weapon".into(), table, damage: given("weapon_damage"), blow: None };
    let own = attacker.attacks.iter().map(|attack| {
        let pack = victim.ruling_pack(rules);
        let table = attack.table(pack).map(|table| FoundTable { pack, table }.id());
        Attack { label: attack.name.to_string(), table, damage: Some(attack.damage.to_string()), blow: None }
    });
    let mut attacks: Vec<Attack> = own.collect();
    // An attack that suits no table in particular goes with whichever was used.
    let is_like =
        |own: &Attack, other: &Attack| own.damage == other.damage && (own.table.is_none() || own.table == other.table);
    if let Some(mut last) = last {
        if let Some(place) = attacks.iter().position(|own| is_like(own, &last)) {
            last.label = attacks.remove(place).label;
        }
        attacks.insert(0, last);
    }
    let is_given = weapon.table.is_some() || weapon.damage.is_some();
    if is_given && !attacks.iter().any(|known| is_like(known, &weapon) || is_like(&weapon, known)) {
        attacks.push(weapon);
    }
    attacks
}

/// For giving a creature its own attacks.
pub(super) async fn form(State(server): Shared, Query(subject): Query<Subject>) -> Result<Markup> {
    draw_creature(&server, subject, |_, creature| {
        let attacks = creature.attacks.iter().map(|attack| Some(attack.to_string()));
        let form = html! {
            form data-act=(json!({ "type": "arm", "name": creature.id })) {
                p.hint { "Each is a name, its damage and any type of damage. They are offered when it deals a critical." }
                @for (attack, number) in attacks.chain([None, None]).zip(1..) {
                    (field(&format!("Attack {number}"), html! {
                        input name="attacks[]" value=[attack] placeholder="e.g. Longsword 1d8+3 slashing" autocomplete="off";
                    }))
                }
                footer { button.primary { "Save" } }
            }
        };
        Ok(sheet(&format!("Attacks of {}", creature.name), form))
    })
    .await
}
