//! Imported rows in a campaign: their rules, their suggestions and their wounds.

use super::Desk;
use serde_json::{Value, json};

/// A campaign under `rules` with one table, each line of `rows` a row, and a creature called Brom.
fn campaign(rules: &str, rows: &[&str], flags: &str) -> Desk {
    let desk = Desk::new();
    let rows: String = rows.iter().zip(1..).map(|(row, total)| format!("{total},\"{row}\"\n")).collect();
    desk.write("mine.csv", format!("roll,result\n{rows}"));
    desk.ok(&format!("new --rules {rules}"));
    desk.ok(&format!("import mine.csv --out mine.toml {flags}"));
    desk.ok("pack add mine.toml");
    desk.ok("add Brom pc hp=30");
    desk
}

fn brom(desk: &Desk) -> Value {
    desk.json("status Brom")["creatures"][0].clone()
}

fn open_wounds(desk: &Desk) -> Vec<Value> {
    let wounds = brom(desk)["wounds"].as_array().unwrap().clone();
    wounds.into_iter().filter(|wound| wound["healed"] == false).map(|wound| wound["name"].clone()).collect()
}

#[test]
fn a_death_with_a_note_waits_until_it_is_accepted() {
    let rows = ["The target dies. Trolls only sulk.", "Nothing."];
    let desk = campaign("grievous", &rows, "");
    desk.ok("hit Brom mine --rolled roll=1");
    assert_eq!(brom(&desk)["state"], "up");
    desk.ok("decline Brom");
    assert_eq!(open_wounds(&desk).len(), 0);
    desk.ok("undo");
    desk.ok("accept Brom");
    assert_eq!(brom(&desk)["state"], "dead");

    let desk = campaign("grievous", &rows, "--accept");
    desk.ok("hit Brom mine --rolled roll=1");
    assert_eq!(brom(&desk)["state"], "dead");
}

#[test]
fn a_wound_stays_when_a_lesser_suggestion_is_declined() {
    let desk = campaign("grievous", &["Sprain: Running is a slow action.", "Nothing."], "");
    desk.ok("hit Brom mine --rolled roll=1");
    assert!(desk.ok("decline Brom").contains("Wound 1 (Sprain) stays"));
    assert_eq!(open_wounds(&desk), ["Sprain"]);
    assert!(!desk.ok("status Brom").contains("uggested"));
}

#[test]
fn a_bleed_that_waits_for_a_check_ends_when_its_wound_is_healed() {
    let rows =
        ["Bleeds 1 HP per round until a DC 15 Medicine check. Recovery: a spell of 3rd level or higher.", "Nothing."];
    for cure in ["remedy", "heal"] {
        let desk = campaign("fifth", &rows, "--accept");
        desk.ok("hit Brom mine --rolled roll=1");
        desk.ok(&format!("cure Brom {cure}"));
        let hp = brom(&desk)["hp"].clone();
        desk.ok("next 3");
        assert_eq!((&brom(&desk)["hp"], open_wounds(&desk).len()), (&hp, 0), "{cure}");
    }
}

#[test]
fn a_fumble_with_no_name_is_no_critical_hit() {
    let desk = Desk::new();
    desk.write("fumbles.txt", "1 You fall prone.\n2 You slip.\n");
    desk.ok("import fumbles.txt --out mine.toml");
    assert!(desk.ok("roll mine/fumbles --pack mine.toml --rolled roll=1").starts_with("Mishap"));
}

#[test]
fn whoever_fumbles_takes_the_weapons_damage_only_where_a_row_says_so() {
    let desk = Desk::new();
    desk.write("fumbles.txt", "1 You slip.\n2 You hit yourself for half damage.\n3 Your weapon jams.\n");
    desk.ok("import fumbles.txt --out fumbles.toml");
    let roll = |row: u8| desk.json(&format!("roll fumbles/fumbles --pack fumbles.toml --damage 8 --rolled roll={row}"));
    assert_eq!([1, 2, 3].map(|row| roll(row)["damage"].clone()), [0, 4, 0]);
    assert!(!roll(3).to_string().contains("4 weeks"));
}

#[test]
fn a_row_of_words_leaves_a_wound_that_can_be_made_lasting_or_passing() {
    let desk = campaign("grievous", &["Deep Gash: it weeps whenever rain is near.", "Lose a Foot: you hop."], "");
    desk.ok("hit Brom mine --rolled roll=1");
    assert!(desk.ok("status Brom").contains("weeps whenever rain is near"));
    desk.ok("hit Brom mine --rolled roll=1");
    desk.ok("hit Brom mine --rolled roll=1");
    desk.ok("hit Brom mine --rolled roll=2");
    desk.ok("lasts Brom 1 fight");
    desk.ok("lasts Brom 2 forever");
    desk.ok("end-fight");
    assert_eq!(open_wounds(&desk), ["Deep Gash", "Deep Gash", "Lose a Foot"]);
    desk.ok("rest 5w");
    assert_eq!(open_wounds(&desk), ["Deep Gash", "Lose a Foot"]);
    desk.ok("lasts Brom 2 2d");
    desk.ok("wait 2d");
    assert_eq!(open_wounds(&desk), ["Lose a Foot"]);
    assert!(desk.refused("lasts Brom 4 soon").contains("soon"));
}

#[test]
fn the_tables_follow_the_rules_of_their_campaign() {
    let rows = ["Takes 15 damage.", "Speed is halved until a long rest.", "If unarmoured, takes 5 damage."];
    for (rules, state) in [("grievous", "down"), ("beast", "dead")] {
        let desk = campaign(rules, &rows, "");
        assert_eq!(desk.json("roll mine/mine --victim hp=1 --rolled roll=1")["victim"]["state"], state, "{rules}");
        assert_eq!(desk.json("tables mine").as_array().unwrap().len(), 1);
    }
    let desk = campaign("grievous", &rows, "");
    desk.ok("edit Brom move=12 prot=6");
    desk.ok("hit Brom mine --rolled roll=3");
    desk.ok("hit Brom mine --rolled roll=2");
    assert_eq!((&brom(&desk)["hp"], &brom(&desk)["stats"]["move"]), (&json!(30), &json!(6)));
    desk.ok("rest 3d");
    assert_eq!(brom(&desk)["stats"]["move"], 12);
}

#[test]
fn under_the_fifth_edition_saves_and_conditions_are_its_own() {
    let desk =
        campaign("fifth", &["The target must succeed on a DC 15 Constitution save or be blinded.", "Nothing."], "");
    desk.ok("edit Brom con=14");
    desk.ok("hit Brom mine --rolled roll=1,save=13");
    assert_eq!(brom(&desk)["conditions"], json!([]));
    desk.ok("hit Brom mine --rolled roll=1,save=12");
    assert_eq!(brom(&desk)["conditions"][0]["name"], "blinded");
}

#[test]
fn a_duration_is_never_dropped() {
    let bleed = "Bleeds 2 HP per round";
    let rows =
        [". This lasts 3 rounds.", ". Duration: 3 rounds.", " (3 rounds).", ". The bleeding stops after 3 rounds."];
    let rows: String = rows.iter().zip(1..).map(|(row, total)| format!("{total},{bleed}{row},\n")).collect();
    let desk = Desk::new();
    desk.write("mine.csv", format!("roll,result,duration\n{rows}5,{bleed},3 rounds\n"));
    desk.ok("import mine.csv --out mine.toml");
    desk.ok("add Brom hp=100");
    (1..=5).for_each(|total| drop(desk.ok(&format!("hit Brom mine --pack mine.toml --rolled roll={total}"))));
    desk.ok("next 10");
    assert_eq!(brom(&desk)["hp"], 100 - 5 * 2 * 3);
}

#[test]
fn under_the_fifth_edition_a_row_of_words_lasts_until_a_long_rest() {
    let desk = campaign("fifth", &["Deep Gash: it weeps in the rain.", "It cannot speak or take reactions."], "");
    desk.ok("hit Brom mine --rolled roll=1");
    desk.ok("rest short");
    assert_eq!(open_wounds(&desk), ["Deep Gash"]);
    desk.ok("rest long");
    assert_eq!(open_wounds(&desk), [""; 0]);
    desk.ok("hit Brom mine --rolled roll=2");
    assert_eq!(super::each(&brom(&desk)["conditions"], "name"), json!(["mute", "no_reactions"]));
}

#[test]
fn a_remedy_column_says_how_the_wound_heals() {
    let desk = Desk::new();
    desk.write("mine.csv", "d2,Name,Effect,Remedy\n1-2,Limp,Speed is halved.,Heals after 2 weeks of rest.\n");
    desk.ok("import mine.csv --out mine.toml");
    desk.ok("add Brom hp=30");
    desk.ok("hit Brom mine --pack mine.toml");
    desk.ok("rest 13d");
    assert_eq!(open_wounds(&desk), ["Limp"]);
    desk.ok("rest 1d");
    assert_eq!(open_wounds(&desk), [""; 0]);
}

#[test]
fn a_loss_that_is_left_as_a_note_does_not_heal_by_itself() {
    let desk = campaign("fifth", &["Acid Bath: Your eyes are destroyed; you gain the blinded condition."], "");
    desk.ok("hit Brom mine");
    desk.ok("rest 6w");
    assert_eq!(open_wounds(&desk), ["Acid Bath"]);
}

#[test]
fn a_fifth_edition_critical_doubles_its_dice_unless_the_table_rules_on_them() {
    for (row, dice) in [("Stunned for 1 round.", "2d8+2"), ("Triple damage.", "1d8+2")] {
        let desk = campaign("fifth", &["Knocked prone.", row], "");
        let rolled = desk.json("hit Brom mine --damage 1d8+2 --rolled roll=1");
        assert_eq!(rolled["rolls"][0]["dice"], dice, "{row}");
    }
}

#[test]
fn a_wound_of_effects_that_end_by_themselves_is_over_when_they_are() {
    let rows = [
        "Stunned for 2 rounds.",
        "Eye: Blinded until Lesser Restoration.",
        "Your spells do half as much for 2 rounds.",
    ];
    let desk = campaign("fifth", &rows, "");
    (1..=3).for_each(|total| drop(desk.ok(&format!("hit Brom mine --rolled roll={total}"))));
    assert!(!desk.ok("status Brom").contains("Cure Wounds"));
    desk.ok("end-fight");
    desk.ok("rest long");
    assert_eq!(open_wounds(&desk), ["Eye"]);
    desk.ok("cure Brom lesser-restoration");
    assert_eq!((brom(&desk)["conditions"].clone(), open_wounds(&desk)), (json!([]), vec![]));
}

#[test]
fn a_page_number_makes_no_wound_and_a_passing_note_needs_no_treatment() {
    let desk = campaign("fifth", &["Takes 2 damage. It is pushed back 5 feet."], "");
    assert_eq!(desk.json("odds mine --damage 1")["needs_treatment"], "0/1");
    desk.write("paged.csv", "d2,Result,Page\n1-2,Takes 2 damage.,12\n");
    desk.ok("import paged.csv --out paged.toml");
    desk.ok("hit Brom paged --pack paged.toml");
    assert_eq!(open_wounds(&desk), [""; 0]);
    assert!(desk.ok("hit Brom mine").contains("pushed") && desk.ok("status Brom").contains("Fit "));
}

#[test]
fn a_restoration_that_is_cast_on_one_wound_leaves_the_condition_of_another() {
    let desk = campaign("fifth", &["Blinded.", "Lose 1 Strength. Lesser Restoration ends this."], "");
    desk.ok("hit Brom mine --rolled roll=1");
    desk.ok("hit Brom mine --rolled roll=2");
    desk.ok("cure Brom lesser-restoration --wound 2");
    assert_eq!((super::each(&brom(&desk)["conditions"], "name"), open_wounds(&desk).len()), (json!(["blinded"]), 1));
}

#[test]
fn a_save_that_recurs_is_rolled_when_its_victim_acts_and_not_while_it_rests() {
    let row = "Cracked Ribs: Whenever you take an action, make a DC 15 Constitution save or lose the action. It heals in 10 days.";
    let desk = campaign("fifth", &[row, "Nothing."], "");
    desk.ok("hit Brom mine --rolled roll=1");
    assert!(desk.ok("order Brom=10 --rolled save=14").contains("oses an action"));
    assert!(!desk.ok("turn --rolled save=15").contains("egins"));
    assert_eq!(brom(&desk)["conditions"], json!([]));
    desk.ok("end-fight");
    assert!(!desk.ok("rest 9d").contains("save"));
    assert_eq!(open_wounds(&desk), ["Cracked Ribs"]);
    desk.ok("rest 1d");
    assert_eq!(open_wounds(&desk).len(), 0);
}

#[test]
fn each_remedy_has_its_rows_words_and_answers_to_remedy() {
    let desk = campaign("fifth", &["Blinded until it wipes its visor.", "Deafened until the bell stops."], "");
    desk.ok("hit Brom mine --rolled roll=1");
    desk.ok("hit Brom mine --rolled roll=2");
    assert!(desk.ok("cure Brom remedy --wound 2").starts_with("“the bell stops” for Brom"));
    let status = desk.ok("status Brom");
    assert!(status.contains("until “it wipes its visor”") && !status.contains("until “the bell stops”"), "{status}");
    assert!(desk.ok("cure Brom remedy").starts_with("“it wipes its visor” for Brom"));
}

#[test]
fn a_lost_part_comes_back_with_the_cure_that_its_row_names() {
    let rows = ["Loses an eye. Greater Restoration cures it.", "Loses an ear. Magical healing removes the scar."];
    let desk = campaign("fifth", &rows, "--accept");
    desk.ok("hit Brom mine --rolled roll=1");
    desk.ok("hit Brom mine --rolled roll=2");
    desk.ok("cure Brom greater-restoration --wound 1");
    desk.ok("cure Brom greater-restoration --wound 2");
    let status = desk.ok("status Brom");
    assert!(!status.contains("eye destroyed") && status.contains("ear severed"), "{status}");
}

#[test]
fn a_wound_of_words_lasts_as_long_as_they_say() {
    let desk = campaign("fifth", &["Stammer: Until you finish a long rest, you stammer.", "Nothing."], "");
    desk.ok("hit Brom mine --rolled roll=1");
    desk.ok("wait 2h");
    assert_eq!(open_wounds(&desk), ["Stammer"]);
    desk.ok("rest long");
    assert_eq!(open_wounds(&desk).len(), 0);
}

#[test]
fn a_weapon_follows_its_table_when_that_is_renamed() {
    let desk = campaign("grievous", &["Nothing.", "Nothing."], "");
    desk.ok("add Orc weapon=mine/mine");
    let source = std::fs::read_to_string(desk.path("mine.toml")).unwrap();
    desk.write("mine.toml", source.replace("tables.mine", "tables.slips"));
    desk.ok("pack update mine.toml");
    assert_eq!(desk.json("status Orc")["creatures"][0]["facts"]["weapon"], "mine/slips");
}

#[test]
fn a_wound_is_over_once_its_own_remedy_is_given_by_its_words() {
    let desk = campaign("fifth", &["Mud: Blinded until it wipes its visor.", "Nothing."], "");
    desk.ok("hit Brom mine --rolled roll=1");
    assert!(desk.ok("status Brom").contains("or “it wipes its visor” mends it"));
    desk.ok("cure Brom 'it wipes its visor'");
    assert_eq!(open_wounds(&desk).len(), 0);
}

#[test]
fn a_lost_action_is_one_action_however_long_the_wound_lasts() {
    let row = "Whenever you act, make a DC 15 Constitution save or lose your action. This lasts until a long rest.";
    let desk = campaign("fifth", &[row, "Nothing."], "");
    desk.ok("add Orc");
    desk.ok("hit Brom mine --rolled roll=1");
    assert!(desk.ok("order Brom=10 Orc=5 --unrolled low").contains("loses an action"));
    desk.ok("turn");
    desk.ok("turn --unrolled high");
    assert_eq!(brom(&desk)["conditions"], json!([]));
    assert_eq!(open_wounds(&desk).len(), 1);
    desk.ok("end-fight");
    desk.ok("rest long");
    assert_eq!(open_wounds(&desk).len(), 0);
}

#[test]
fn the_players_handouts_have_no_suggestion_and_no_wound_that_was_struck_out() {
    let desk = campaign("grievous", &["Beheading: The target dies. Trolls only sulk.", "Nothing."], "");
    desk.ok("hit Brom mine --rolled roll=1");
    let sheet = desk.ok("sheet Brom");
    assert!(!sheet.contains("uggested") && sheet.matches("Trolls only sulk").count() == 1, "{sheet}");
    assert!(desk.ok("recap").contains("Beheading"));
    desk.ok("decline Brom");
    assert!(!desk.ok("recap").contains("Beheading"));
}

#[test]
fn regenerate_mends_the_wound_of_a_lost_part_that_has_a_cure_of_its_own() {
    let desk = campaign("fifth", &["Loses an eye. Greater Restoration cures it.", "Nothing."], "--accept");
    desk.ok("hit Brom mine --rolled roll=1");
    desk.ok("cure Brom regenerate");
    assert_eq!(open_wounds(&desk).len(), 0);
}
