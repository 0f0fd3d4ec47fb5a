//! Takes out of what a pack inherits the entries that it omits, the common facts whose names it uses itself, and the
//! tables of a pack that it only follows.

use super::node::{Node, Section};
use crate::dice::Dice;
use crate::effect::{Deed, Effect, Guard};
use crate::names::{Name, fold};
use crate::pack::{FactKind, Named, Pack};

/// Facts that the engine itself reads, so that no pack may change their type.
pub(super) const ENGINE_FACTS: [&str; 5] = ["hp", "max_hp", "pc", "prot", "left_handed"];

/// Common facts that packs were free to declare before the engine read them.
const YIELDING_FACTS: [&str; 8] = ["kind", "immune", "resists", "vulnerable", "temp_hp", "init", "hidden", "notes"];

/// A pack's rules and terms, less its tables and whatever would roll one.
pub(super) fn without_tables(followed: &Pack) -> Pack {
    let (tables, base, extends, about, credit) = Default::default();
    let mut pack = Pack { tables, base, extends, about, credit, ..followed.clone() };
    (pack.core.ordinary_hit, pack.core.injury_roll) = (None, None);
    pack.facts.values_mut().filter(|fact| fact.kind == FactKind::Table).for_each(|fact| fact.default = None);
    pack.triggers.retain(|_, own| !Effect::any(&own.trigger.effects, |effect| matches!(effect.deed, Deed::Table(_))));
    pack
}

pub(super) fn set_aside(pack: &mut Pack, top: Section<'_>, common: &Pack) {
    for item in top.get("omit").into_iter().flat_map(Node::items) {
        omit(pack, item);
    }
    let declares_type = |(_, entry): &(Name, Node<'_>)| entry.entries().iter().any(|(key, _)| &**key == "type");
    let others = ["blow", "settings", "values"].into_iter().flat_map(|section| top.entries(section));
    for (name, _) in top.entries("facts").into_iter().filter(declares_type).chain(others) {
        if YIELDING_FACTS.contains(&&*name) && common.facts.contains_key(&name) && !pack.own_names.contains(&name) {
            yield_fact(pack, name, common);
        }
    }
}

/// The common rules that read the fact go with it.
fn yield_fact(pack: &mut Pack, name: Name, common: &Pack) {
    pack.facts.shift_remove(&name);
    match &*name {
        "kind" if pack.core.bloodless == common.core.bloodless => pack.core.bloodless = Guard::default(),
        "init" if pack.core.initiative == common.core.initiative => pack.core.initiative = Some(Dice::die(20)),
        _ => {}
    }
    pack.own_names.push(name);
}

fn omit(pack: &mut Pack, item: Node<'_>) -> Option<()> {
    fn remove<T>(item: Node<'_>, kind: &str, name: &str, declared: &mut Named<T>) -> Option<()> {
        declared.shift_remove(&item.look_up(kind, name, declared)?).map(drop)
    }
    let text = fold(&item.text()?);
    match text.split_once('.').unwrap_or_default() {
        ("facts", "hp" | "max_hp" | "pc") | ("settings", "round") => {
            item.fail(format!("no pack can do without {text}"), "take it off the list")
        }
        ("facts", name) => remove(item, "fact", name, &mut pack.facts),
        ("settings", name) => remove(item, "setting", name, &mut pack.settings),
        ("conditions", name) => remove(item, "condition", name, &mut pack.conditions),
        ("modifiers", name) => remove(item, "modifier", name, &mut pack.modifiers),
        ("cures", name) => remove(item, "cure", name, &mut pack.cures),
        _ => item.fail(
            "only a fact, setting, condition, modifier or cure can be omitted",
            "write one such as \"cures.clw\"",
        ),
    }
}
