//! Pieces of packs that would catch out a short cut of exact odds.

use crate::effect::{Effect, Ending, When};
use crate::pack::{Faults, Rules};
use std::{collections::HashMap, fmt::Debug, mem::discriminant};
use strum::EnumCount;

/// What the effects below need declared. The table `again` has overlapping rows and rolls itself.
pub(super) const TERMS: &str = r#"
[facts]
con = { type = "stat", default = 3 }
grit = { type = "stat", default = 2 }
helm = { type = "flag", default = true }
angry = { type = "flag" }
weapon = { type = "table", default = "sting" }
bite = { type = "dice", default = "1d2" }
[conditions]
dazed = { down = true, held_by = ["shaken"] }
shaken = {}
roused = { hides = ["unconscious"] }
blind = { down = true }
trapped = { down = true, implies = ["dazed"] }
[modifiers]
save = { within = "all" }
nerve = { within = "save" }

[values]
frail = [{ if = "hp < 4", is = 2 }, { is = 0 }]
[tables.sting]
effects = [{ multiply = 2 }, { damage = 1 }]
[tables.graze]
dice = "1d2"
rows = [{ range = "1", text = "Ear", effects = [{ part = "ear", is = "severed" }] }, { range = "2", name = "Air" }]
[tables.by-hp]
dice = "hp"
rows = [{ range = "2 or less", name = "Low", effects = [{ bleed = 1 }] }, { range = "3+", name = "High" }]
[tables.again]
dice = "1d3"
overlaps = true
rows = [
  { range = "1-2", text = "Nick", effects = [{ damage = 1 }] },
  { range = "2", text = "Twice", effects = [{ table = "again" }] },
  { range = "3", text = "Dent", if = "helm", effects = [{ item = "helm", is = "destroyed" }] },
]
"#;

/// Terms that roll dice by themselves, which keeps a simulation from playing its trials a step at a time.
const ROLLED_TERMS: &str = r#"
[checks]
nerve = { dice = "1d2", bonus = "con - 3", modifiers = "nerve" }
luck = { dice = "1d2", passes = "under", modifiers = "save" }
death = { dice = "1d3", dc = 3, modifiers = "save" }

[bleeds]
seeping = { amount = "1d2-1", every = "1 round", stops_if = "d2 = 1", until = ["mends"] }
ebbing = { amount = 1, every = "1 round", stops_if = "d2 + hp > 5" }
[breaks]
rest_days = ["1d2-1"]
recovery = "1d2"
recovery_bonus = 0
withstands = "d2 = 1"
"#;

/// Conditions that do something by themselves. A pack has only those that its rows name, since any one of them changes
/// which short cuts are open.
const ACTIVE_CONDITIONS: &[(&str, &str)] = &[
    ("spent", r#"levels = 3, dies_at = 3, effects = [{ modifier = "all", by = "-level" }]"#),
    ("sickly", r#"effects = [{ stat = "con", by = -1 }]"#),
    ("reeling", r#"down = true, durations_add = true"#),
    ("stone", r#"resists = ["all"], immune = ["bleeding"]"#),
    ("burning", r#"effects = [{ when = "turn starts", damage = 1 }]"#),
    ("focused", r#"effects = [{ when = "takes damage", save = "nerve", dc = "damage", dies = true }]"#),
    ("jolted", r#"ends = ["coma"]"#),
    ("unconscious", r#"down = true, implies = ["prone"], effects = [{ modifier = "nerve", by = "fails" }]"#),
];

pub(crate) const EFFECTS: &[&str] = &[
    r#"{ damage = "1d3-2", times = 2 }"#,
    r#"{ damage = "1d2" }, { if = "damage > 3", dies = true }"#,
    r#"{ damage = "max(0, hp / 2)" }"#,
    r#"{ damage = "frail" }"#,
    r#"{ if = "hp <= 3", damage = "1d2" }, { if = "hp = 1", condition = "coma", for = "2 rounds" }"#,
    r#"{ multiply = 2, dice_only = true }"#,
    r#"{ multiply = 2, drains = "grit" }"#,
    r#"{ ignore_armor = true }"#,
    r#"{ hp = "1d2" }"#,
    r#"{ table = "by-hp" }"#,
    r#"{ table = "again" }"#,
    r#"{ table = "graze" }, { if = "side = left", damage = 2 }"#,
    r#"{ self_inflicted = "weapon", dealing = "bite" }"#,
    r#"{ bleed = 1 }"#,
    r#"{ bleed = "1d2" }"#,
    r#"{ bleed = "1d2", roll_once = true, for = "2 rounds" }"#,
    r#"{ bleed = 2, every = "15 seconds" }"#,
    r#"{ bleed = 1, every = "1 hour" }, { condition = "unconscious", until = "bleeding stops" }"#,
    r#"{ bleed = 1, until = "healed" }"#,
    r#"{ bleed = "seeping" }"#,
    r#"{ bleed = "ebbing" }"#,
    r#"{ heals = "1d2 rounds" }"#,
    r#"{ heals = ["hp above 0", "1d2 days"] }"#,
    r#"{ break = 1 }, { condition = "coma", until = "rest ends" }"#,
    r#"{ item = "barb", is = "lodged", blocks_healing = true, unskilled = 1 }"#,
    r#"{ stat = "con", by = "-1d2" }"#,
    r#"{ stat = "con", by = "-1d2", after = "bleeding stops", until = "never" }"#,
    r#"{ stat = "prot", by = -1, for = "1 round" }"#,
    r#"{ stat = "move", by = "-1d2" }, { modifier = "all", by = "-1d2", for = "1d2 attacks" }"#,
    r#"{ condition = "unconscious", for = "1d3 rounds" }"#,
    r#"{ condition = "unconscious" }"#,
    r#"{ condition = "dazed", for = "this round" }, { condition = "shaken", for = "1d2 rounds" }"#,
    r#"{ condition = "roused", for = "next round" }"#,
    r#"{ part = "eye", is = "destroyed" }"#,
    r#"{ part = "arm", is = "severed" }"#,
    r#"{ part = "right hand", is = "severed", then = [{ damage = 2 }] }"#,
    r#"{ part = "nose", is = "severed", then = [{ heals = "this round" }] }"#,
    r#"{ part = "toes", is = "severed", count = "1d2*3", then = [{ bleed = 1 }] }"#,
    r#"{ unless = "can use right hand", damage = 3 }"#,
    r#"{ if = "angry and can use left arm", damage = 2 }, { set = "angry", to = true }"#,
    r#"{ if = "helm", item = "helm", is = "destroyed", else = [{ damage = 3 }] }"#,
    r#"{ damage = "1d2", on = "attacker" }, { if = "attacker.hp < 19", damage = 1 }"#,
    r#"{ part = "nose", is = "severed", on = "attacker", then = [{ damage = 3, on = "victim" }] }"#,
    r#"{ part = "nose", is = "severed", for = "1d2 weeks" }"#,
    r#"{ for = "1d2 days", then = [{ part = "jaw", is = "destroyed" }] }"#,
    r#"{ part = "right hand", is = "useless", for = "1d3-1 rounds" }"#,
    r#"{ part = "right arm", is = "useless" }, { heals = "1d2 rounds" }"#,
    r#"{ part = "right hand", is = "useless", until = "hp above 0" }"#,
    r#"{ condition = "coma", until = "hp above 0" }"#,
    r#"{ bleed = 2, for = "2 rounds" }, { condition = "coma", until = "bleeding stops and hp above 0" }"#,
    r#"{ stat = "con", by = -3, for = "15 seconds" }"#,
    r#"{ stat = "con", by = -3, after = "5 seconds", for = "8 seconds" }, { bleed = 1, every = "3 seconds" }"#,
    r#"{ stat = "grit", by = -1, on = "attacker", for = "1 round" }, { damage = "attacker.grit" }"#,
    r#"{ part = "primary hand", is = "useless", for = "2 rounds" }, { set = "left_handed", to = true }"#,
    r#"{ stat = "con", by = -2, after = "hp above 0" }"#,
    r#"{ dies = true, on = "attacker" }"#,
    r#"{ condition = "trapped", for = "1d2 rounds" }"#,
    r#"{ note = "Ouch" }, { if = "has move", damage = 4 }"#,
    r#"{ side = "left" }, { at = "arm" }, { if = "site = arm", part = "site", is = "useless", then = [{ bleed = 1 }] }"#,
    r#"{ bleed = 1, until = ["clw within 1d2 rounds", "aid", "bandage"] }"#,
    r#"{ condition = "coma", until = ["fight ends", "extraction", "amputation"] }"#,
];

/// Saves, triggers, conditions with effects, and the other ways of gaining and losing hit points. Whatever happens on
/// each turn also ends with time, or every report of the campaign would play out hours of turns to forecast a death.
pub(super) const REACTIONS: &[&str] = &[
    r#"{ weapon = "max" }"#,
    r#"{ weapon = "half" }"#,
    r#"{ weapon = "again" }"#,
    r#"{ weapon = "die" }"#,
    r#"{ damage = "1d2", type = "fire" }, { if = "damage > 3", bleed = 1 }"#,
    r#"{ regain = "1d2*3" }"#,
    r#"{ temp_hp = 3 }, { bleed = 1 }"#,
    r#"{ max_hp = "-1d2*3", for = "1 round" }"#,
    r#"{ max_hp = -4, after = "15 seconds" }"#,
    r#"{ max_hp = 4, for = "1 round" }, { regain = 9 }"#,
    r#"{ save = "nerve", dc = 2, damage = "1d2+1", half = true }"#,
    r#"{ save = "nerve", dc = "damage", bleed = 1, passed = [{ condition = "coma" }] }"#,
    r#"{ damage = 3 }, { save = "nerve", dc = 1, dies = true }, { condition = "unconscious", for = "0 rounds" }"#,
    r#"{ save = "luck", dc = 1, damage = 3 }, { modifier = "save", by = "advantage", for = "1 round" }"#,
    r#"{ modifier = "all", by = "disadvantage" }, { bleed = 2, for = "5 rounds", until = "nerve save 2" }"#,
    r#"{ modifier = "save", by = "fails", until = "end of next turn" }"#,
    r#"{ modifier = "save", by = "1d2-1", each_roll = true, until = "start of attacker's next turn" }"#,
    r#"{ modifier = "save", by = "1d2-2" }"#,
    r#"{ on = "attacker", save = "nerve", dc = 2, then = [{ stat = "con", by = 1 }, { damage = 3, on = "victim" }] }"#,
    r#"{ save = "nerve", dc = 2, condition = "coma", for = "5 rounds", until = "save ends" }"#,
    r#"{ condition = "deaf", for = "5 rounds", until = "luck save 1 at turn start" }"#,
    r#"{ heals = ["nerve save 2", "5 rounds"] }, { condition = "coma" }"#,
    r#"{ heals = "1d2 long rests" }, { stat = "move", by = -1, until = ["short rest", "any magic"] }"#,
    r#"{ part = "nose", is = "severed", until = "1d2 long rests" }"#,
    r#"{ heals = "long rest" }, { condition = "coma", until = "any healing" }, { regain = "1d2-1" }"#,
    r#"{ condition = "coma", until = "takes damage" }"#,
    r#"{ bleed = 2, until = "drops to 0" }"#,
    r#"{ condition = "coma" }, { if = "d2 = 1", ends = "coma" }"#,
    r#"{ if = "shaken", damage = 3 }, { condition = "shaken", for = "1d2 rounds" }"#,
    r#"{ if = "prone", damage = 3 }"#,
    r#"{ damage = "wounds" }, { bleed = 0 }"#,
    r#"{ dies = true, after = "1d2 rounds", until = "bandage" }"#,
    r#"{ every = "1d2 rounds", save = "nerve", dc = 2, max_hp = -2, for = "5 rounds" }"#,
    r#"{ every = "1 day", damage = 9 }, { when = "long rest", damage = 9 }, { when = "short rest", damage = 9 }"#,
    r#"{ when = "turn starts", damage = "1d2", for = "2 rounds" }"#,
    r#"{ when = "turn starts", regain = 2, for = "5 rounds" }"#,
    r#"{ when = "turn starts", for = "5 rounds", then = [{ if = "hp < 4", damage = 2 }] }"#,
    r#"{ when = "turn starts", stat = "move", by = -1, for = "5 rounds" }"#,
    r#"{ when = "turn ends", damage = 2 }, { when = "acts", damage = 9 }"#,
    r#"{ when = "takes damage", damage = "damage / 2" }"#,
    r#"{ when = "drops to 0", table = "graze" }"#,
    r#"{ at = "arm" }, { after = "1 round", then = [{ part = "site", is = "severed", then = [{ damage = 3 }] }] }"#,
    r#"{ after = "1 round", break = 1 }, { condition = "coma" }"#,
    r#"{ dies = true, suggested = true }"#,
    r#"{ condition = "spent", levels = "1d2" }"#,
    r#"{ condition = "sickly", for = "1 round" }"#,
    r#"{ condition = "reeling", for = "1d2 rounds" }"#,
    r#"{ if = "immune to bleeding", damage = 2 }, { bleed = 1 }, { condition = "stone", for = "1 round" }"#,
    r#"{ condition = "burning", for = "1d2 rounds" }"#,
    r#"{ condition = "focused" }"#,
    r#"{ condition = "coma" }, { condition = "jolted", after = "15 seconds" }"#,
];

/// How a creature dies: the start of a pack.
pub(crate) const DEATHS: &[&str] = &[
    "rules.dead = 'hp < -con'",
    "rules.dead = 'hp <= -2'",
    "rules.dead = 'hp = 0 or hp < -3'",
    "rules.dead = 'hp + grit <= 0'",
    "rules.dead = 'hp < -4 or hp < 3 and not can use primary hand'",
];

/// The same, with a floor to hit points, death saves, or a trigger that every creature has.
pub(super) const DYINGS: &[&str] = &[
    "rules = { dead = 'hp <= 3 - max_hp', hp_floor = 0 }
     dying = { check = 'death', successes = 2, failures = 3, fumble = 1, critical_failures = 2, wakes_after = '1d2 rounds' }",
    "rules.dead = 'hp < -con'
     dying = { check = 'death', successes = 1, failures = 2, revives_on = 3 }",
    "rules = { dead = 'hp < -3', down = 'hp < 3', hp_floor = -1 }",
    "rules.dead = 'hp < -4'
     triggers.fall = { when = 'drops to 0', if = 'helm', effects = [{ table = 'graze' }, { bleed = 1 }] }",
];

/// A pack whose table `house/cut` has a row for each list of effects.
pub(super) fn rules(death: &str, rows: &[impl AsRef<str>]) -> Rules {
    rules_with(ROLLED_TERMS, death, rows).unwrap_or_else(|faults| panic!("{faults}"))
}

/// The same, with other terms than those that roll dice.
pub(crate) fn rules_with(own_terms: &str, death: &str, rows: &[impl AsRef<str>]) -> Result<Rules, Faults> {
    let is_named = |name: &str| rows.iter().any(|row| row.as_ref().contains(name));
    let active =
        ACTIVE_CONDITIONS.iter().filter(|(name, _)| is_named(name) && (*name != "unconscious" || is_named("nerve")));
    let conditions: String = active.map(|(name, rule)| format!("\n{name} = {{ {rule} }}")).collect();
    let terms = TERMS.replace("[conditions]", &format!("[conditions]{conditions}"));
    let mut pack = format!("{death}\n{terms}\n{own_terms}\n[tables.cut]\ndice = '1d{}'\n", rows.len());
    for (range, effects) in (1..).zip(rows) {
        pack += &format!("[[tables.cut.rows]]\nrange = {range}\ntext = 'Cut'\neffects = [{}]\n", effects.as_ref());
    }
    let mut rules = Rules::built_in();
    rules.add_pack("house", &pack).map(|()| rules)
}

fn assert_has_every_kind<'a, T: EnumCount + Debug + 'a>(found: impl IntoIterator<Item = &'a T>) {
    let kinds: HashMap<_, _> = found.into_iter().map(|each| (discriminant(each), each)).collect();
    assert_eq!(kinds.len(), T::COUNT, "the samples need one of each kind, and have {:#?}", kinds.values());
}

#[test]
fn the_samples_have_every_kind_of_effect_test_and_ending() {
    let (rules, mut effects) = (rules(DEATHS[0], &[EFFECTS, REACTIONS].concat()), Vec::new());
    let pack = rules.pack("house").unwrap();
    for row in &pack.tables["cut"].rows {
        Effect::walk(&row.effects, &mut |effect| effects.push(effect));
    }
    assert_has_every_kind(effects.iter().map(|effect| &effect.deed));

    let guards = effects.iter().flat_map(|effect| &effect.guard);
    assert_has_every_kind(guards.flat_map(|guard| guard.any.iter().flatten()).map(|(_, test)| test));

    let of_bleeds = pack.bleeds.values().flat_map(|grade| grade.until.iter().flatten());
    let of_effects = effects.iter().flat_map(|effect| effect.until.iter().flatten().chain(&effect.after));
    let endings: Vec<&Ending> = of_effects.chain(of_bleeds).collect();
    assert_has_every_kind(endings.iter().copied());
    let triggers = effects.iter().filter_map(|effect| effect.deed.trigger());
    let whens: Vec<&When> = triggers.map(|trigger| &trigger.when).collect();
    assert_has_every_kind(whens.iter().copied());
    let of_endings = endings.iter().flat_map(|ending| if let Ending::When(cues) = ending { &cues[..] } else { &[] });
    let of_triggers = whens.iter().filter_map(|when| if let When::Each(cue) = when { Some(cue) } else { None });
    assert_has_every_kind(of_endings.chain(of_triggers));
}
