use super::{Edit, Edited, Editor, chances, is_gap};
use crate::dice::Budget;
use crate::error::Result;
use crate::pack::{FoundTable, Rules, Table};
use crate::report::TableReport;
use proptest::prelude::*;
use serde_json::{Value, json};

const BRAWL: &str = r#"title = "Brawl"

[tables.fist]
title = "Fist"
dice = "1d10"

# Most blows.
[[tables.fist.rows]]
range = "01-04"
name = "Bruise"
effects = [{ damage = 1 }] # was 2

[[tables.fist.rows]]
range = "5-8"
like = "1-4"
name = "Welt"
effects = [{ condition = "prone" }]

[[tables.fist.rows]]
range = "9-10"
name = "Jaw"
effects = [{ table = "teeth" }]

[tables.teeth]
title = "Teeth"
effects = [{ part = "teeth", is = "destroyed", count = "1d4" }]
"#;

fn with_pack(source: &str) -> Rules {
    let mut rules = Rules::built_in();
    rules.add_pack("own", source).unwrap();
    rules
}

fn attempt(rules: &Rules, table: &str, edit: Value) -> Result<Edited> {
    let (pack, table) = table.split_once('/').unwrap();
    Editor::open(rules.ruling_for(pack), rules)?.apply(table, &serde_json::from_value::<Edit>(edit).unwrap())
}

#[track_caller]
fn edit(rules: &Rules, table: &str, edit: Value) -> Edited {
    attempt(rules, table, edit).unwrap()
}

fn put(first: usize, count: usize, keys: Value) -> Value {
    json!({ "type": "row", "first": first, "count": count, "typed": { "keys": keys } })
}

/// Each row's range and name.
fn outline(edited: &Edited) -> String {
    let rows = edited.table().unwrap().1.rows.iter();
    let rows = rows
        .map(|row| format!("{} {}", row.range, if is_gap(row) { "gap" } else { row.name.as_deref().unwrap_or("?") }));
    rows.collect::<Vec<_>>().join(", ")
}

/// All that a row does at each total from -20 to 120.
fn by_total(table: &Table) -> Vec<String> {
    let at = |total| table.rows.iter().filter(move |row| row.range.band().contains(&total));
    let whole = |row: &crate::pack::Row| format!("{:?}", (&row.name, &row.text, &row.ruling, &row.guard, &row.effects));
    (-20..=120).map(|total| at(total).filter(|row| !is_gap(row)).map(whole).collect()).collect()
}

#[test]
fn a_change_alters_one_line_of_a_pack_written_by_hand() {
    let keys =
        json!({ "range": "9-10", "name": " Chin ", "text": "", "effects": [{ "table": "teeth", "if": "" }, {}] });
    let edited = edit(&with_pack(BRAWL), "own/fist", put(2, 1, keys));
    assert_eq!(edited.source.unwrap(), BRAWL.replace("Jaw", "Chin"));
    assert_eq!(edited.change.summary, "Changed row 9-10 of Fist");
}

#[test]
fn a_row_takes_what_it_overlaps_and_leaves_a_gap_where_it_shrinks() {
    let edited = edit(&with_pack(BRAWL), "own/fist", put(1, 1, json!({ "range": "3-6", "name": "Welt" })));
    assert_eq!(outline(&edited), "1-2 Bruise, 3-6 Welt, 7-8 gap, 9-10 Jaw");
    assert_eq!(
        edited.remarks,
        ["Overlaps “Bruise”, and takes 3-4 from it", "Leaves a gap at 7-8, where nothing happens"]
    );
    assert_eq!(edited.row(), Some(1));

    let edited = edit(&edited.rules, "own/fist", put(0, 0, json!({ "range": "4", "name": "Nose" })));
    assert_eq!(outline(&edited), "1-2 Bruise, 3 Welt, 4 Nose, 5-6 Welt, 7-8 gap, 9-10 Jaw");
    let edited = edit(&edited.rules, "own/fist", json!({ "type": "delete-row", "row": 3 }));
    assert_eq!(outline(&edited), "1-2 Bruise, 3 Welt, 4 Nose, 5-8 gap, 9-10 Jaw");
}

#[test]
fn a_row_that_is_like_another_does_not_change_with_it() {
    let rules = with_pack(BRAWL);
    let edited = edit(
        &rules,
        "own/fist",
        put(0, 1, json!({ "range": "1-4", "name": "Bruise", "effects": [{ "damage": "9" }] })),
    );
    let (pack, table) = edited.table().unwrap();
    let report = TableReport::of(FoundTable { pack, table }, &edited.rules);
    assert_eq!(
        (&*report.rows[0].effects.join("; "), &*report.rows[1].effects.join("; ")),
        ("9 extra damage", "1 extra damage; prone")
    );
    assert!(edited.source.unwrap().contains(
        "# Most blows.\n[[tables.fist.rows]]\nrange = \"01-04\"\nname = \"Bruise\"\neffects = [{ damage = 9 }] # was 2"
    ));
}

#[test]
fn rows_split_in_half_and_merge_with_the_effects_of_both() {
    let rules = with_pack(BRAWL);
    assert_eq!(
        outline(&edit(&rules, "own/fist", json!({ "type": "split-row", "row": 0 }))),
        "1-2 Bruise, 3-4 Bruise, 5-8 Welt, 9-10 Jaw"
    );

    let pack = rules.pack("own").unwrap();
    let keys = json!(Editor::open(pack, &rules).unwrap().row_keys(&pack.tables["fist"], 0, 2).unwrap());
    assert_eq!(
        keys,
        json!({ "range": "1-8", "name": "Bruise", "effects": [{ "damage": 1 }, { "condition": "prone" }] })
    );
    assert_eq!(outline(&edit(&rules, "own/fist", put(0, 2, keys))), "1-8 Bruise, 9-10 Jaw");
}

#[test]
fn a_merged_row_lands_where_the_first_did() {
    let rows = r#"[{ range = 1, at = "primary arm" }, { range = 2, at = "elbow", side = "secondary" }]"#;
    let rules = with_pack(&format!("[tables.fist]\ndice = '1d2'\nrows = {rows}"));
    let pack = rules.pack("own").unwrap();
    let keys = json!(Editor::open(pack, &rules).unwrap().row_keys(&pack.tables["fist"], 0, 2).unwrap());
    assert_eq!(keys, json!({ "range": "1-2", "at": "primary arm" }));
}

#[test]
fn a_built_in_row_becomes_a_house_rule_until_it_is_restored() {
    let last = Rules::built_in().pack("grievous").unwrap().tables["slash-injury"].rows.len() - 1;
    let edited = edit(
        &Rules::built_in(),
        "grievous/slash-injury",
        put(last, 1, json!({ "range": "100", "name": "Close shave" })),
    );
    let expected = "title = \"Grievous injuries, with house rules\"\nextends = \"grievous\"\n\n[[tables.slash-injury.rows]]\nrange = 100\nname = \"Close shave\"\n";
    assert_eq!((&*edited.id, edited.source.as_deref()), ("house-grievous", Some(expected)));
    let restored = edit(&edited.rules, "grievous/slash-injury", json!({ "type": "restore-row", "row": last }));
    assert_eq!(restored.source, None);
}

#[test]
fn saving_any_built_in_row_unchanged_changes_nothing_that_it_does() {
    let rules = Rules::built_in();
    for pack in rules.packs() {
        let editor = Editor::open(pack, &rules).unwrap();
        let mut source = editor.source.clone();
        for table in pack.tables.values().filter(|table| !table.rows.is_empty()) {
            let row = |row: super::rows::RowKeys| row.keys.with("range", row.range.to_string());
            let rows: Vec<_> = editor.rows(table).into_iter().map(row).collect();
            *source.table_mut(&table.id) = editor.table_keys(table).with("replace", true).with("rows", rows);
        }
        let copied = with_pack(&source.to_string());
        let words = |pack, rules| {
            json!(TableReport::all(pack, rules).iter().map(|table| (&table.effects, &table.rows)).collect::<Vec<_>>())
        };
        assert_eq!(words(copied.pack("own").unwrap(), &copied), words(pack, &rules), "{}", pack.id);
    }
}

#[test]
fn rows_that_are_meant_to_overlap_still_do() {
    let rules = with_pack(include_str!("../../examples/duel.toml"));
    let edited = edit(&rules, "own/shot", put(0, 0, json!({ "range": "8-9", "name": "Smoke" })));
    assert_eq!(outline(&edited), "2-5 Hat holed, 6+ Rattled, 8-9 Smoke, 9-11 Ball in the arm, 12+ Over the heart");
    assert_eq!(edited.remarks[0], "Overlaps “Rattled” on 8-9, where both apply");

    let mut rules = rules;
    rules.add_pack("heir", "extends = 'own'\nsettings.death_at.default = -5").unwrap();
    let inherited = edit(&rules, "own/shot", put(0, 0, json!({ "range": "8-9", "name": "Smoke" })));
    assert_eq!((&*inherited.id, outline(&inherited)), ("heir", outline(&edited)));
}

#[test]
fn a_table_is_started_filled_given_other_dice_renamed_and_removed() {
    let table = |kind: &str, title: &str, dice: &str| json!({ "type": kind, "typed": { "keys": { "title": title, "dice": dice } } });
    let edited = edit(&Rules::built_in(), "beast/", table("new-table", "Spell mishaps!", "2d6"));
    assert_eq!((&*edited.change.table, &*outline(&edited)), ("spell-mishaps", "2-12 gap"));
    let edited = edit(&edited.rules, "beast/spell-mishaps", put(0, 1, json!({ "range": "6-8", "name": "Fizzle" })));
    assert_eq!((&*outline(&edited), edited.remarks.len()), ("2-5 gap, 6-8 Fizzle, 9-12 gap", 0));
    let (pack, loaded) = edited.table().unwrap();
    let odds: Vec<String> = chances(crate::pack::FoundTable { pack, table: loaded }, &edited.rules, &Budget::default())
        [0]
    .1
    .iter()
    .map(ToString::to_string)
    .collect();
    assert_eq!(odds, ["5/18", "4/9", "5/18"]);

    let edited = edit(&edited.rules, "beast/spell-mishaps", table("table", "Backfires", "1d4"));
    assert_eq!((&*edited.change.table, &*outline(&edited)), ("backfires", "1-4 gap, 6-8 Fizzle"));
    assert!(edited.remarks.contains(&"The dice cannot roll 6-8".into()), "{:?}", edited.remarks);
    assert_eq!(edit(&edited.rules, "beast/backfires", json!({ "type": "remove-table" })).source, None);
}

#[test]
fn a_table_that_another_rolls_is_followed_when_renamed_and_cannot_be_removed() {
    let rules = with_pack(BRAWL);
    let keys = json!({ "title": "Dental", "effects": [{ "part": "teeth", "is": "destroyed", "count": "1d4" }] });
    let renamed = edit(&rules, "own/teeth", json!({ "type": "table", "typed": { "keys": keys } }));
    let expected = BRAWL
        .replace("table = \"teeth", "table = \"dental")
        .replace("tables.teeth", "tables.dental")
        .replace("Teeth", "Dental");
    assert_eq!(renamed.source.unwrap(), expected);
    let refusal = attempt(&rules, "own/teeth", json!({ "type": "remove-table" })).err().unwrap();
    assert_eq!(refusal.to_string(), "this table is rolled by Fist; change that first");
}

#[test]
fn words_and_new_names_bring_their_declarations() {
    let keys = json!({ "range": "1-4", "effects": [{ "condition": "Cannot parry, stuned" }, { "stat": "Sanity", "by": "-1" }] });
    let typed = json!({ "keys": keys, "words": "Bleeds 2 HP per round. Lose 1d4 DEX." });
    let edited = edit(&with_pack(BRAWL), "own/fist", json!({ "type": "row", "first": 0, "count": 1, "typed": typed }));
    assert_eq!(
        edited.remarks,
        [
            "“stuned” is a new condition, which changes nothing by itself; did you mean “stunned”?",
            "“sanity” is a new stat"
        ]
    );
    let (pack, table) = edited.table().unwrap();
    let effects = TableReport::of(FoundTable { pack, table }, &edited.rules).rows[0].effects.join("; ");
    assert!(effects.contains("bleeds 2 HP a round") && effects.contains("DEX -1d4"), "{effects}");
}

#[test]
fn a_fault_is_told_without_a_line_number() {
    let refusal = |keys| attempt(&with_pack(BRAWL), "own/fist", put(0, 1, keys)).err().unwrap().to_string();
    assert!(refusal(json!({ "range": "9-2" })).starts_with("“9-2” is not a range"));
    assert_eq!(refusal(json!({ "range": "1-4", "at": "elbo" })), "No part is called `elbo` (did you mean `elbow`?)");
}

proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    /// The model is a list of what happens at each total.
    #[test]
    fn an_edit_changes_only_the_totals_that_it_names(
        table in prop::sample::select(&["own/fist", "grievous/crush-injury", "beast/limb"][..]),
        steps in prop::collection::vec((0..4_u8, 0..40_usize, 1..14_i64, 0..5_i64), 1..5),
    ) {
        let mut rules = with_pack(BRAWL);
        let (pack, id) = table.split_once('/').unwrap();
        for (kind, row, low, width) in steps {
            let before = rules.ruling_for(pack).tables[id].clone();
            let row = row % before.rows.len();
            let (old, keys) = (before.rows[row].range, json!({ "range": format!("{low}-{}", low + width), "name": "New" }));
            let (change, emptied, filled) = match kind {
                0 => (put(0, 0, keys), false, true),
                1 => (put(row, 1, keys), true, true),
                2 if old.low != old.high => (json!({ "type": "split-row", "row": row }), false, false),
                _ => (json!({ "type": "delete-row", "row": row }), true, false),
            };
            let edited = edit(&rules, table, change);
            let after = by_total(edited.table().unwrap().1);
            for ((total, was), is) in (-20..=120).zip(by_total(&before)).zip(after) {
                if filled && (low..=low + width).contains(&total) {
                    prop_assert!(is.starts_with("(Some(\"New\"), None, None, None, [])"), "{}: {}", total, is);
                } else if emptied && old.band().contains(&total) {
                    prop_assert_eq!(is, "");
                } else {
                    prop_assert_eq!(is, was, "at {}", total);
                }
            }
            rules = edited.rules;
        }
    }
}

#[test]
fn effects_that_were_read_from_words_need_nothing_but_their_own_keys() {
    let words = "Dazed for 1d4 rounds. Lose 1 Sanity. Major bleeding. DC 13 Constitution save or gain 2 levels of exhaustion. \
        Disadvantage on Athletics checks until Lesser Restoration. If it wears no helm, it is knocked prone.";
    for (rules, table) in [(with_pack(BRAWL), "own/fist"), (Rules::built_in(), "beast/limb")] {
        let pack = rules.ruling_for(table.split('/').next().unwrap());
        let effects = crate::exchange::read_words(words, false, pack).unwrap().effects;
        assert!(effects.iter().all(|effect| !effect.contains_key("note")), "{effects:?}");
        let typed =
            json!({ "type": "row", "first": 0, "count": 1, "typed": { "keys": { "range": "1" }, "words": words } });
        let [typed, listed] = [typed, put(0, 1, json!({ "range": "1", "effects": effects }))].map(|change| {
            let edited = edit(&rules, table, change);
            let (pack, table) = edited.table().unwrap();
            let terms = (pack.conditions.len(), pack.facts.len(), pack.modifiers.len(), pack.cures.len());
            (table.rows[0].effects.clone(), terms)
        });
        assert_eq!(typed, listed);
    }
}

#[test]
fn the_form_for_an_end_in_the_gms_own_words_can_be_saved() {
    let rules = with_pack(BRAWL);
    let effects =
        crate::exchange::read_words("Deaf until it shakes its head.", false, rules.ruling_for("own")).unwrap().effects;
    let edited = edit(&rules, "own/fist", put(0, 1, json!({ "range": "1-4", "effects": effects })));
    assert!(edited.table().unwrap().0.cures.values().any(|cure| &*cure.label == "“it shakes its head”"));
}

#[test]
fn an_effect_that_would_end_with_a_passing_wound_is_pointed_out() {
    let warns = |effect: Value| {
        let keys = json!({ "range": "1-4", "heals": "at once", "effects": [effect] });
        edit(&with_pack(BRAWL), "own/fist", put(0, 1, keys)).warning().is_some()
    };
    assert!(warns(json!({ "modifier": "attack", "by": -2 })));
    assert!(!warns(json!({ "modifier": "attack", "by": -2, "for": "1 minute" })));
    assert!(!warns(json!({ "condition": "prone" })));
}

#[test]
fn accepting_a_row_changes_only_its_suggestions() {
    let source = BRAWL.replace("{ damage = 1 }", "{ dies = true, suggested = true }").replace("like = \"1-4\"\n", "");
    let source = source.replace("{ table = \"teeth\" }", "{ if = \"pc\", then = [{ hp = 0, suggested = true }] }");
    let one = edit(&with_pack(&source), "own/fist", json!({ "type": "accept-row", "row": 0 }));
    assert_eq!(one.source.unwrap(), source.replacen(", suggested = true", "", 1));
    let all = edit(&with_pack(&source), "own/", json!({ "type": "accept-all" }));
    assert_eq!(all.source.unwrap(), source.replace(", suggested = true", ""));
}

#[test]
fn a_rows_chance_follows_the_setting_that_picks_the_dice() {
    let chance_of_a_20 = |rules: &Rules| {
        let all = chances(rules.find_table("fifth/acid", rules.main()).unwrap(), rules, &Budget::default());
        Vec::from_iter(all.iter().map(|(_, rows)| rows.last().unwrap().to_string()))
    };
    let mut rules = Rules::built_in();
    assert_eq!(chance_of_a_20(&rules), ["1/20"]);
    rules.set("grit", "grim").unwrap();
    assert_eq!(chance_of_a_20(&rules), ["39/400"]);
}

#[test]
fn restoring_a_narrowed_row_closes_the_gap_that_it_left() {
    let rules = Rules::built_in();
    let narrowed = edit(&rules, "fifth/acid", put(0, 1, json!({ "range": "1", "name": "Drip" })));
    assert!(outline(&narrowed).starts_with("1 Drip, 2 gap, 3-4"), "{}", outline(&narrowed));
    let restored = edit(&narrowed.rules, "fifth/acid", json!({ "type": "restore-row", "row": 0 }));
    assert_eq!(restored.source, None);
}

#[test]
fn a_table_cannot_take_the_title_of_another() {
    let rules = with_pack(BRAWL);
    for kind in ["table", "new-table"] {
        let named = json!({ "type": kind, "typed": { "keys": { "title": "teeth", "dice": "1d10" } } });
        let refusal = attempt(&rules, "own/fist", named).err().unwrap();
        assert!(refusal.to_string().contains("called teeth already"), "{refusal}");
    }
}

#[test]
fn a_starting_table_stays_one_when_a_row_comes_to_roll_on_it() {
    let keys = json!({ "range": "1-2", "name": "Catches fire", "effects": [{ "table": "fire" }] });
    let edited = edit(&Rules::built_in(), "fifth/acid", put(0, 1, keys));
    assert!(edited.table().unwrap().0.starting_tables().iter().any(|table| &*table.id == "fire"));
}
