//! `export`, and importing what it wrote.

#![cfg(feature = "app")]

mod support;

use serde_json::{Value, json};
use support::Desk;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("awkward.toml", include_str!("fixtures/tables/awkward.toml"));
    desk
}

fn exported(target: &str, file: &str) -> String {
    let desk = desk();
    desk.ok(&format!("export awkward.toml --to {target} --out out"));
    std::fs::read_to_string(desk.path("out").join(file)).unwrap()
}

/// The tables of a pack, once it has been exported and imported again.
fn round_trip(pack: &str, target: &str) -> Vec<Value> {
    let desk = desk();
    let written = desk.json(&format!("export {pack} --to {target} --out out"));
    let files: Vec<&str> = written["files"].as_array().unwrap().iter().map(|file| file.as_str().unwrap()).collect();
    desk.json(&format!("import {}", files.join(" ")))["tables"].as_array().unwrap().clone()
}

fn ranges(table: &Value) -> Value {
    table["rows"].as_array().unwrap().iter().map(|row| row["range"].clone()).collect()
}

#[test]
fn a_round_trip_keeps_dice_and_ranges() {
    let open = json!([
        ["2d6", [[2, 2], [3, 7], [8, null]]],
        ["d66", [[11, 23], [24, 66]]],
        ["1d6-3", [[null, -1], [0, 0], [1, 3]]]
    ]);
    let closed = |last: Value| json!([["2d6", [[2, 2], [3, 7], [8, 12]]], ["d66", [[11, 23], [24, 66]]], last]);
    // Two dice show 2 once in 36 throws and 3 to 7 twenty times. A d66 shows 11 to 23 nine times.
    let weighted =
        json!([["1d36", [[1, 1], [2, 21], [22, 36]]], ["1d36", [[1, 9], [10, 36]]], ["1d6", [[1, 2], [3, 3], [4, 6]]]]);
    let cases = [
        ("csv", open.clone()),
        ("html", open),
        ("foundry", closed(json!(["1d6-3", [[-2, -1], [0, 0], [1, 3]]]))),
        ("markdown", closed(json!(["1d6-3+3", [[1, 2], [3, 3], [4, 6]]]))),
        ("roll20", weighted),
    ];
    for (target, expected) in cases {
        let tables: Value =
            round_trip("awkward.toml", target).iter().map(|table| json!([table["dice"], ranges(table)])).collect();
        assert_eq!(tables, expected, "{target}");
    }
}

#[test]
fn a_round_trip_of_a_built_in_pack_keeps_its_ranges_and_kills_nobody_new() {
    let original = Desk::new().json("tables grievous");
    let rolled = |tables: &[Value]| {
        tables.iter().filter(|table| table["rows"].as_array().unwrap().len() > 1).cloned().collect::<Vec<_>>()
    };
    let original = rolled(original.as_array().unwrap());
    for target in ["foundry", "roll20", "markdown", "csv", "html"] {
        let again = rolled(&round_trip("grievous", target));
        assert_eq!(
            again.iter().map(ranges).collect::<Vec<_>>(),
            original.iter().map(ranges).collect::<Vec<_>>(),
            "{target}"
        );
        let deaths = |tables: &[Value], fields: &[&str]| -> Vec<bool> {
            let rows = tables.iter().flat_map(|table| table["rows"].as_array().unwrap());
            let kills = |effects: &Value| effects.as_array().unwrap().contains(&json!("dies"));
            rows.map(|row| fields.iter().any(|field| kills(&row[*field]))).collect()
        };
        assert_eq!(deaths(&again, &["understood", "suggested"]), deaths(&original, &["effects"]), "{target}");
    }
}

#[test]
fn foundry_gets_linked_tables_and_inline_rolls() {
    let read = |file| serde_json::from_str::<Value>(&exported("foundry", file)).unwrap();
    let (pairs, tens) = (read("awkward-pairs.json"), read("awkward-tens.json"));
    let (text, link) = (pairs["results"][0]["text"].as_str().unwrap(), &pairs["results"][2]);
    assert!(
        text.contains("[[/r 2d6]] extra damage") && text.contains("&lt;script&gt;") && !text.contains("[[1d4"),
        "{text}"
    );
    assert_eq!(
        (&link["type"], &link["documentCollection"], &link["range"]),
        (&json!("document"), &json!("RollTable"), &json!([3, 7]))
    );
    assert_eq!((&link["documentId"], &tens["formula"]), (&tens["_id"], &json!("1d6*10+1d6")));
    assert!(pairs["results"][3]["text"].as_str().unwrap().contains("Unless it is a PC: dies."));
}

#[test]
fn roll20_gets_only_our_rolls_and_no_stray_arguments() {
    let script = exported("roll20", "awkward.txt");
    let item = script.lines().nth(1).unwrap();
    assert_eq!(item.split(" --").count(), 5, "{item}");
    assert_eq!(item.matches("<%%91%%><%%91%%>").count(), 1, "{item}");
    assert!(item.contains("<%%91%%><%%91%%>2d6<%%93%%><%%93%%>") && !item.contains("@{"), "{item}");
}

#[test]
fn obsidian_gets_a_dice_heading_and_a_block_id() {
    let note = exported("markdown", "awkward.md");
    assert!(
        note.contains("| dice: 2d6 | Result |") && note.contains("| 8-12 | -5. Unless it is a PC: dies. |\n\n^pairs\n"),
        "{note}"
    );
    assert!(note.contains(r"=1+1 \| \<script\>") && note.contains("`dice: 2d6` extra damage"), "{note}");
}

#[test]
fn obsidian_gets_no_function_that_dice_roller_lacks() {
    let desk = Desk::new();
    let rows = r#"[{ range = "0-1", effects = [{ damage = "1d8/2" }] }, { range = "2-3", text = "Miss" }]"#;
    desk.write("half.toml", format!("[tables.t]\ndice = \"1d6/2\"\nrows = {rows}\n"));
    desk.ok("export half.toml --to markdown --out .");
    let note = std::fs::read_to_string(desk.path("half.md")).unwrap();
    // Half a d6, rounded down, is 0 or 1 on a 1, 2 or 3.
    assert!(note.contains("| dice: 1d6 | Result |") && note.contains("| 4-6 | Miss"), "{note}");
    assert!(note.contains("`dice: 1d8`/2 (rounded down) extra damage") && !note.contains("floor"), "{note}");
}

#[test]
fn no_cell_is_a_formula_and_no_text_is_markup() {
    let sheet = exported("csv", "awkward.csv");
    let records = csv::Reader::from_reader(sheet.as_bytes()).into_records().map(Result::unwrap).collect::<Vec<_>>();
    assert_eq!(records.len(), 8);
    assert!(records.iter().flatten().all(|cell| !cell.starts_with(['=', '+', '-', '@'])), "{sheet}");
    let page = exported("html", "awkward.html");
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("<b>"), "{page}");
}

#[test]
fn dice_that_hang_on_a_setting_are_exported_as_they_usually_are() {
    let desk = Desk::new();
    desk.ok("export fifth --to foundry --out out");
    let table: Value = serde_json::from_slice(&std::fs::read(desk.path("out/fifth-fire.json")).unwrap()).unwrap();
    assert_eq!(table["formula"], "1d20");
}

#[test]
fn files_are_replaced_only_when_asked() {
    let desk = desk();
    desk.write("beast.csv", "mine");
    assert!(desk.refused("export beast --to csv --out .").contains("--force"));
    assert_eq!(std::fs::read(desk.path("beast.csv")).unwrap(), b"mine");
    desk.ok("export beast --to csv --out . --force");
}

fn export_of(pack: &str, target: &str, file: &str) -> String {
    let desk = Desk::new();
    desk.write("p.toml", pack);
    desk.ok(&format!("export p.toml --to {target} --out ."));
    std::fs::read_to_string(desk.path(file)).unwrap().replace("<%%91%%>", "[").replace("<%%93%%>", "]")
}

const NESTED: &str = r#"
[tables.hit]
dice = "1d2"
rows = [{ range = 1, effects = [{ table = "limb" }] }, { range = 2, effects = [{ if = "pc", table = "hit" }] }]
[tables.limb]
title = "Limb"
effects = [{ damage = "2d6!kh1" }, { damage = "(1d4+1)*2" }, { damage = "max(1,1d4-1)" }]
"#;

#[test]
fn roll20_and_obsidian_roll_sub_tables_but_never_in_a_circle() {
    let script = export_of(NESTED, "roll20", "p.txt");
    assert!(script.contains("[[1t[p-limb]]]") && !script.contains("1t[p-hit]"), "{script}");
    let note = export_of(NESTED, "markdown", "p.md");
    assert!(note.contains("Limb: `dice: [[p^limb]]`") && note.contains("[[#^hit]]"), "{note}");
    assert!(note.contains("| dice: 1d1 | Result |"), "{note}");
}

#[test]
fn dice_in_effects_are_rolled_whole() {
    let script = export_of(NESTED, "roll20", "p.txt");
    for roll in ["[[2d6!!kh1]]", "[[(1d4+1)*2]]"] {
        assert!(script.contains(roll), "{script}");
    }
}

#[test]
fn a_minus_is_rolled_with_a_sum_and_stays_before_a_penalty() {
    let pack = r#"tables.t.effects = [{ damage = "-1d4+5" }, { modifier = "attack", by = "-1d6" }]"#;
    let script = export_of(pack, "roll20", "p.txt");
    assert!(script.contains("[[0-1d4+5]]") && script.contains("-[[1d6]]"), "{script}");
}

#[test]
fn foundry_links_hold_whether_or_not_ids_are_kept() {
    let table: Value = serde_json::from_str(&export_of(NESTED, "foundry", "p-hit.json")).unwrap();
    assert!(table["results"][0]["text"].as_str().unwrap().contains("@RollTable[Limb]"), "{table}");
    assert_eq!(table["_stats"]["coreVersion"], "12.331");
    let file: Value = serde_json::from_str(&export_of(NESTED, "foundry-macro", "p.macro.json")).unwrap();
    let (tables, steps) = file["command"].as_str().unwrap().split_once(";\n").unwrap();
    let tables: Value = serde_json::from_str(tables.trim_start_matches("const tables = ")).unwrap();
    assert_eq!(tables[0]["results"][1]["documentId"], tables[1]["_id"]);
    assert!(steps.contains("keepId: true"));
}

#[test]
fn dice_that_a_tabletop_lacks_become_one_die_with_the_same_chances() {
    let pack =
        "[tables.t]\ndice = \"1d100oe\"\nrows = [{ range = \"50 or less\" }, { range = \"51+\", text = \"High\" }]";
    let table: Value = serde_json::from_str(&export_of(pack, "foundry", "p-t.json")).unwrap();
    // An open-ended d100 is as likely to fall below its middle as above.
    assert_eq!((&table["formula"], &table["results"][1]["range"]), (&json!("1d900000"), &json!([450_001, 900_000])));
}
