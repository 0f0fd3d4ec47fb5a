//! Damage, dying, rests and conditions under `fifth`. Expected values are those of the System Reference Document 5.2.

use crate::game::{Game, assert_says};
use serde_json::{Value, json};

fn ana() -> Game {
    Game::under("fifth", &["Ana pc hp=12 con=14 move=30"])
}

fn death_saves(successes: u32, failures: u32, stable: bool) -> Value {
    json!({ "successes": successes, "failures": failures, "stable": stable })
}

#[test]
fn hit_points_stop_at_0_and_what_is_left_over_can_kill() {
    let game = ana();
    assert_eq!(game.what_if("damage Ana 6; damage Ana 18").state(), "dead");
    let fallen = game.after("damage Ana 6; damage Ana 17");
    assert_eq!((fallen.hp(), fallen.state(), fallen.is("unconscious")), (0, "down", true));
    assert_eq!(game.what_if("damage Ana 12").state(), "dead");
    let healed = game.after("heal Ana 7");
    assert_eq!((healed.hp(), healed.state(), healed.is("prone")), (7, "up", true));
    assert_eq!(healed.0["death_saves"], Value::Null);
}

#[test]
fn a_monster_dies_at_0_unless_it_makes_death_saves() {
    assert_eq!(Game::under("fifth", &["Orc hp=15"]).after("damage Orc 15").state(), "dead");
    assert_eq!(Game::under("fifth", &["Orc hp=15 makes_death_saves"]).after("damage Orc 15").state(), "down");
}

#[test]
fn death_saves_count_to_three_either_way() {
    let game = ana();
    game.play("damage Ana 12");
    let after = |rolls: &[u32]| {
        game.what_if(&Vec::from_iter(rolls.iter().map(|roll| format!("next --rolled death={roll}"))).join(";"))
    };
    assert_eq!(after(&[10, 9, 19, 2]).0["death_saves"], death_saves(2, 2, false));
    assert_eq!(after(&[1]).0["death_saves"], death_saves(0, 2, false));
    assert_eq!(after(&[1, 9]).state(), "dead");
    assert_eq!(after(&[10, 9, 10, 10]).0["death_saves"], death_saves(0, 0, true));
    let revived = after(&[1, 20]);
    assert_eq!((revived.hp(), revived.state()), (1, "up"));
    assert_eq!(
        game.after("next --rolled death=1; heal Ana 1; damage Ana 1").0["death_saves"],
        death_saves(0, 0, false)
    );
}

#[test]
fn a_death_save_is_made_as_the_turn_starts_and_only_once_a_round() {
    let game = Game::under("fifth", &["Ana pc hp=12", "Orc hp=15"]);
    game.play("order Orc=20 Ana=10; damage Ana 12");
    assert_eq!(game.after("turn --rolled death=5").0["death_saves"], death_saves(0, 1, false));
    assert_eq!(game.after("turn --to Orc; turn --to Ana; turn").0["death_saves"], death_saves(0, 1, false));
}

#[test]
fn a_death_save_takes_modifiers_but_its_natural_rolls_do_not() {
    let game = ana();
    game.play("apply Ana exhaustion; damage Ana 12");
    assert_eq!(game.what_if("next --rolled death=11").0["death_saves"], death_saves(0, 1, false));
    assert_eq!(game.what_if("next --rolled death=12").0["death_saves"], death_saves(1, 0, false));
    assert_eq!(game.what_if("next --rolled death=3").0["death_saves"], death_saves(0, 1, false));
    assert_eq!(game.what_if("next --rolled death=20").hp(), 1);
}

#[test]
fn damage_at_0_is_a_failure_and_a_critical_is_two() {
    let game = ana();
    game.play("damage Ana 12");
    assert_eq!(game.what_if("damage Ana 1").0["death_saves"], death_saves(0, 1, false));
    assert_eq!(game.what_if("hit Ana slashing --damage 1d4").0["death_saves"], death_saves(0, 2, false));
    assert_eq!(game.what_if("hit Ana fumble-spell --rolled injury=19").0["death_saves"], death_saves(0, 1, false));
    assert_eq!(game.what_if("cure Ana healers-kit; damage Ana 1").0["death_saves"], death_saves(0, 1, false));
}

#[test]
fn medicine_stabilises_at_dc_10_and_the_stable_wake_in_1d4_hours() {
    let game = ana();
    game.play("damage Ana 12");
    assert_eq!(game.after("aid Ana --skill 3 --rolled check=6").0["death_saves"]["stable"], false);
    let stable = game.after("aid Ana --skill 3 --rolled check=7 --rolled duration=2");
    assert_eq!((&stable.0["death_saves"]["stable"], &stable.0["dies_in"]), (&json!(true), &Value::Null));
    assert_eq!(game.after("wait 119m").hp(), 0);
    assert_says(&game.ok("wait 10m"), "Ana is still prone");
    assert_eq!(game.sheet("Ana").hp(), 1);
    assert!(!game.ok("rest long").contains("still"));
}

#[test]
fn triage_knows_how_soon_death_saves_can_kill() {
    let game = Game::under("fifth", &["Bo pc hp=12", "Ana pc hp=12"]);
    game.play("damage Bo 5; damage Ana 12");
    assert_eq!(game.names(), ["Ana", "Bo"]);
    // A 1 and any other failure, in two rounds of 6 seconds.
    assert_eq!(game.sheet("Ana").0["dies_in"], json!({ "soonest": 12, "latest": null }));
    assert_says(&game.ok("status"), "DOWN, dying, may die");
    game.play("next --rolled death=9; next --rolled death=9");
    assert_eq!(game.sheet("Ana").0["dies_in"]["soonest"], 6);
    assert_says(&game.ok("status"), "dying (2 failures)");
}

#[test]
fn temporary_hit_points_go_first_never_add_and_wake_nobody() {
    let game = ana();
    let hurt = game.what_if("heal Ana 5 --temp; damage Ana 7");
    assert_eq!((hurt.hp(), &hurt.0["temp_hp"]), (10, &json!(0)));
    assert_eq!(game.what_if("heal Ana 10 --temp; heal Ana 12 --temp; heal Ana 3 --temp").0["temp_hp"], 12);
    assert_eq!(game.what_if("damage Ana 12; heal Ana 5 --temp").state(), "down");
    assert_eq!(game.what_if("heal Ana 5 --temp; rest short").0["temp_hp"], 5);
    assert_eq!(game.what_if("heal Ana 5 --temp; rest long").0["temp_hp"], 0);
}

#[test]
fn resistance_halves_once_and_then_vulnerability_doubles() {
    let game = Game::under("fifth", &["Ana pc hp=50"]);
    let taken = |facts: &str| 50 - game.what_if(&format!("{facts}; damage Ana 23 --type fire")).hp();
    assert_eq!(taken("edit Ana resists=fire+cold"), 11);
    assert_eq!(taken("edit Ana resists=cold"), 23);
    assert_eq!(taken("edit Ana vulnerable=fire"), 46);
    assert_eq!(taken("edit Ana immune=fire"), 0);
    assert_eq!(taken("edit Ana resists=fire; apply Ana petrified"), 11);
    assert_eq!(taken("edit Ana vulnerable=fire; apply Ana petrified"), 22);
}

#[test]
fn a_critical_rolls_its_dice_twice_and_adds_its_bonus_once() {
    let game = Game::under("fifth", &["Ogre hp=68"]);
    let blow = game.json("hit Ogre slashing --damage 1d8+3 --unrolled high");
    assert_eq!((&blow["rolls"][0]["dice"], &blow["damage"]), (&json!("2d8+3"), &json!(19)));
}

#[test]
fn one_roll_of_damage_is_halved_for_each_who_saves() {
    let game = Game::under("fifth", &["Ana pc hp=40 dex=16", "Bo pc hp=40 dex=9"]);
    game.play("damage Ana Bo 8d6 --type fire --save dex --dc 15 --rolled damage=27 --rolled save=12 --rolled save=15");
    assert_eq!((game.sheet("Ana").hp(), game.sheet("Bo").hp()), (27, 13));
}

#[test]
fn a_save_adds_the_modifier_or_the_bonus_that_was_given() {
    let game = Game::under("fifth", &["Ana pc con=14 str=7 wis=10 wis_save=5"]);
    for (save, total) in [("con", 15), ("str", 11), ("wis", 18), ("cha", 13)] {
        let saves = game.play(&format!("save Ana {save} --dc 15 --rolled save=13"))["saves"].take();
        assert_eq!(saves, json!([{ "name": "Ana", "total": total, "passed": total >= 15 }]), "{save}");
    }
}

#[test]
fn advantage_and_disadvantage_cancel_however_many_there_are() {
    let game = ana();
    let dice = |save: &str| game.play(&format!("save Ana {save} --dc 10"))["rolls"][0]["dice"].take();
    game.play("apply Ana restrained; apply Ana cursed --mod dex_save=disadvantage");
    assert_eq!([dice("dex"), dice("con")], ["2d20kl1", "1d20"]);
    game.play("apply Ana lucky --mod save=advantage");
    assert_eq!([dice("dex"), dice("con")], ["1d20", "2d20kh1"]);
    assert_says(&game.ok("status"), "advantage and disadvantage cancel on DEX saves");
}

#[test]
fn dice_as_a_modifier_are_rolled_with_each_save() {
    let game = ana();
    game.play("apply Ana blessed --mod save=+1d4");
    for bless in [1, 4] {
        let result = game.play(&format!("save Ana con --dc 15 --rolled save=10 --rolled modifier={bless}"));
        assert_eq!(result["saves"][0]["total"], 12 + bless);
    }
}

#[test]
fn each_of_the_fifteen_conditions_does_what_the_rules_say() {
    const HELPLESS: &str = "fails:str_save fails:dex_save advantage:attacks_against disadvantage:initiative";
    let on_the_ground = "disadvantage:attack disadvantage:far_attacks_against advantage:near_attacks_against";
    let game = ana();
    for (condition, changes, speed, can_act) in [
        ("blinded", "disadvantage:attack advantage:attacks_against fails:sight_check", 30, true),
        ("charmed", "", 30, true),
        ("deafened", "fails:hearing_check", 30, true),
        ("exhaustion", "", 25, true),
        ("frightened", "disadvantage:attack disadvantage:check", 30, true),
        ("grappled", "disadvantage:attack", 0, true),
        ("incapacitated", "disadvantage:initiative", 30, false),
        ("invisible", "advantage:attack advantage:initiative disadvantage:attacks_against", 30, true),
        ("paralyzed", HELPLESS, 0, false),
        ("petrified", HELPLESS, 0, false),
        ("poisoned", "disadvantage:attack disadvantage:check", 30, true),
        ("prone", on_the_ground, 30, true),
        ("restrained", "disadvantage:attack disadvantage:dex_save advantage:attacks_against", 0, true),
        ("stunned", HELPLESS, 30, false),
        ("unconscious", &format!("{HELPLESS} {on_the_ground}"), 0, false),
    ] {
        let sheet = game.what_if(&format!("apply Ana {condition}"));
        assert_eq!(sheet.roll_changes(), changes.split_whitespace().map(String::from).collect(), "{condition}");
        assert_eq!((sheet.stat("move"), &sheet.0["can_act"]), (speed, &json!(can_act)), "{condition}");
    }
    let failed = game.play("apply Ana petrified; save Ana dex --dc 1");
    assert_eq!((&failed["saves"][0]["passed"], &failed["rolls"]), (&json!(false), &json!([])));
    assert_says(&game.refused("apply Ana poisoned"), "immune");
}

#[test]
fn exhaustion_mounts_by_levels_and_a_long_rest_takes_off_one() {
    let game = ana();
    let tired = game.after(&["apply Ana exhaustion"; 5].join(";"));
    assert_eq!((tired.modifier("all"), tired.stat("move")), (-10, 5));
    assert_eq!(game.what_if("apply Ana exhaustion").state(), "dead");
    assert_eq!(game.what_if("rest short").level("exhaustion"), 5);
    assert_eq!(game.what_if("cure Ana greater-restoration").level("exhaustion"), 4);
    assert_says(&game.ok("rest long"), "sheds a level of exhaustion");
    assert_eq!(game.after("rest 3d").level("exhaustion"), 1);
}

#[test]
fn concentration_takes_a_save_at_10_or_half_the_damage_up_to_30() {
    let game = Game::under("fifth", &["Ana pc hp=200 con_save=12"]);
    assert_says(&game.ok("apply Ana concentrating"), "DC half of the damage, rounded down, but from 10 to 30");
    for (damage, dc) in [(29, 14), (30, 15), (60, 30), (100, 30)] {
        let keeps =
            |total: i32| game.what_if(&format!("damage Ana {damage} --rolled save={}", total - 12)).is("concentrating");
        assert_eq!((keeps(dc - 1), keeps(dc)), (false, true), "{damage}");
    }
    game.play("edit Ana con_save=0");
    assert!(game.what_if("damage Ana 1 --rolled save=10").is("concentrating"));
    assert!(!game.what_if("heal Ana 5 --temp; damage Ana 1 --rolled save=9").is("concentrating"));
    assert!(!game.what_if("apply Ana stunned").is("concentrating"));
}

#[test]
fn a_short_rest_restores_nothing_and_a_long_one_or_a_day_restores_all() {
    let game = ana();
    game.play("damage Ana 9");
    for (line, hp) in [("rest short", 3), ("rest 23h", 3), ("wait 2d", 3), ("rest long", 12), ("rest 1d", 12)] {
        assert_eq!(game.what_if(line).hp(), hp, "{line}");
    }
    assert_eq!(game.after("damage Ana 3; cure Ana spare-the-dying; rest long").hp(), 1);
}

#[test]
fn what_a_wound_has_taken_comes_back_as_the_wound_heals_and_not_with_a_rest() {
    let game = Game::under("fifth", &["Ana pc hp=30 str=16"]);
    game.play("hit Ana necrotic --rolled injury=18; hit Ana radiant --rolled injury=18 --rolled max_hp=5");
    let after = |line| Some(game.after(line)).map(|ana| (ana.stat("str"), ana.hp())).unwrap();
    assert_eq!([after("rest long"), after("rest 1d"), after("rest long")], [(12, 25), (12, 25), (16, 30)]);
}

#[test]
fn dropping_to_0_rolls_a_lingering_injury_only_when_that_is_turned_on() {
    let game = ana();
    assert_eq!(game.what_if("damage Ana 12").0["wounds"], json!([]));
    game.play("set lingering=on");
    assert_eq!(game.what_if("damage Ana 11").0["wounds"], json!([]));
    assert_eq!(game.what_if("damage Ana 24").0["wounds"], json!([]));
    let fallen = game.what_if("damage Ana 12 --rolled injury=15; damage Ana 1");
    assert_eq!((&fallen.wound(1)["name"], fallen.wound(2)), (&json!("Broken ribs"), &Value::Null));
    assert_says(&game.ok("damage Ana 12 --rolled injury=1"), "Only the fall");
}

#[test]
fn real_dice_ask_for_each_save_by_name_and_undo_takes_it_back() {
    let game = Game::under("fifth", &["Ana pc hp=12", "Bo pc hp=12"]);
    game.play("damage Ana 12; apply Bo frightened --save wis --dc 13; next --rolled death=10");
    let before = game.json("status");
    let asked = game.run_with_input("next --ask", "4\n13\n");
    for words in ["Ana", "death save", "Bo", "WIS save"] {
        assert_says(&asked.stderr, words);
    }
    assert_eq!(game.sheet("Ana").0["death_saves"], death_saves(1, 1, false));
    assert!(!game.sheet("Bo").is("frightened"));
    game.ok("undo");
    assert_eq!(game.json("status")["creatures"], before["creatures"]);
}

#[test]
fn the_acting_creature_is_reminded_of_all_that_bears_on_its_rolls() {
    let game = Game::under("fifth", &["Ana pc move=30", "Orc"]);
    game.play(
        "order Orc=20 Ana=10; apply Ana poisoned; apply Ana exhaustion; apply Ana hexed --mod stealth=disadvantage",
    );
    let reminder = game.ok("turn");
    for words in ["-2 to d20 tests", "disadvantage on attacks and ability checks", "Speed 25 of 30"] {
        assert_says(&reminder, words);
    }
    assert!(!reminder.contains("Stealth"), "{reminder}");
}

#[test]
fn regenerate_is_advised_for_a_lost_part_whatever_mends_its_wound() {
    let game = Game::under("fifth", &["Ana pc hp=10 max_hp=38"]);
    game.play("hit Ana slashing --rolled injury=20");
    assert_says(&game.ok("status"), "Greater Restoration mends it; Regenerate restores what was lost");
    assert_eq!(game.after("cure Ana greater-restoration").wound(1)["parts"][0]["state"], "severed");
    assert_eq!(game.after("cure Ana regenerate").0["wounds"], json!([]));
}

#[test]
fn the_dying_count_their_own_turns_whether_or_not_they_have_had_this_rounds() {
    // A natural 1 is two failures, so it takes two saves to die, and one after a failure.
    for order in ["Orc=20 Ana=10", "Ana=20 Orc=10"] {
        let game = Game::under("fifth", &["Ana pc hp=12", "Orc hp=15"]);
        game.play(&format!("order {order}; damage Ana 12"));
        assert_eq!(game.sheet("Ana").0["triage"]["prognosis"], "may die in 2 turns", "{order}");
        game.play("damage Ana 1");
        assert_eq!(game.sheet("Ana").0["triage"]["prognosis"], "may die on its next turn", "{order}");
    }
}

#[test]
fn the_end_of_a_fight_names_the_dying() {
    let game = ana();
    game.play("damage Ana 12");
    assert_says(&game.ok("end-fight"), "Ana is still dying");
}

#[test]
fn an_unconscious_victim_neither_panics_nor_drops_a_weapon() {
    let game = Game::under("fifth", &["Ana pc hp=90"]);
    game.play("apply Ana unconscious");
    for (table, row) in [("psychic", 13), ("slashing", 11)] {
        let result = game.json(&format!("hit Ana {table} --rolled injury={row}"));
        let rolls = result["rolls"].as_array().unwrap();
        assert!(rolls.iter().filter(|roll| roll["name"] == "injury").count() > 1, "{result}");
    }
}

#[test]
fn one_who_bleeds_without_end_may_die_and_with_luck_never_does() {
    let game = ana();
    game.ok("wound Ana Gash --effects 'Bleeds 2 HP a round'");
    // Six rounds bring 0 HP, a natural 1 two failures, and the next loss the third. A 20 each round keeps her alive.
    assert_eq!(game.sheet("Ana").0["dies_in"], json!({ "soonest": 7 * 6, "latest": null }));
}

#[test]
fn an_echo_strikes_at_the_end_of_its_victims_next_turn() {
    let game = Game::under("fifth", &["Ana pc hp=40", "Orc hp=15"]);
    let struck = game.after("order Orc=20 Ana=10; hit Ana thunder -d 1 --rolled injury=14; turn").hp();
    assert_eq!(game.after("turn --unrolled high").hp(), struck - 8);
}
