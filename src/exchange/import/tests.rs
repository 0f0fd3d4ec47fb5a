//! The readers, on tables that are generated and then written in each way that people write them.

use super::report::{FaultKind, ImportReport};
use super::{Format, import};
use proptest::prelude::*;

fn report(name: &str, text: &str) -> ImportReport {
    import(&[(name.into(), text.into())], Default::default()).unwrap().report
}

/// Each table as its id and dice, and then each row's range and text.
fn outline(name: &str, text: &str) -> String {
    let table = |table: &super::ImportedTable| {
        let row = |row: &super::ImportedRow| {
            format!(
                "{} {}{}",
                row.label,
                row.name.iter().map(|name| format!("<{name}> ")).collect::<String>(),
                row.text
            )
        };
        format!("{} {}: {}", table.id, table.dice, table.rows.iter().map(row).collect::<Vec<_>>().join(" | "))
    };
    report(name, text).tables.iter().map(table).collect::<Vec<_>>().join("\n")
}

fn faults(name: &str, text: &str) -> Vec<(usize, FaultKind)> {
    report(name, text).faults.iter().map(|fault| (fault.line, fault.kind)).collect()
}

#[test]
fn dice_are_inferred_from_the_ranges() {
    let cases = [
        ("1-3 4-6", "1d6"),
        ("2-6 7-12", "2d6"),
        ("3-10 11-18", "3d6"),
        ("11-36 41-66", "d66"),
        ("01-50 51-00", "1d100"),
        ("0-4 5-9", "1d10-1"),
        ("1-7 8-19 20+", "1d20"),
        ("5-6 7-9", "1d5+4"),
    ];
    for (ranges, dice) in cases {
        let text: String = ranges.split(' ').map(|range| format!("{range} Ouch\n")).collect();
        let report = report("t.txt", &text);
        assert_eq!((report.tables[0].dice.as_str(), report.faults.len()), (dice, 0), "{ranges}");
    }
}

#[test]
fn a_code_fence_and_the_case_of_a_tables_name_make_no_difference() {
    let text = "```csv\ntable,roll,result\nAXE,1-3,Nick\nAxe.,4-6,Gash\nBow,1-4,Graze\n```\n";
    assert_eq!(outline("paste", text), "axe 1d6: 1-3 Nick | 4-6 Gash\nbow 1d4: 1-4 Graze");
    assert_eq!(faults("paste", text), []);
}

#[test]
fn a_number_that_starts_a_wrapped_line_is_no_row() {
    let text = "1 The foe is stunned for\n2 rounds, and its Dex falls by\n3. It hurts.\n2 A cut that costs\n1-3 hit points.\n47\n3 Nothing.\n";
    let rows = "1 The foe is stunned for 2 rounds, and its Dex falls by 3. It hurts. | 2 A cut that costs 1-3 hit points. | 3 Nothing.";
    assert_eq!(outline("t.txt", text), format!("t 1d3: {rows}"));
}

#[test]
fn headings_part_tables_and_notes_are_reported() {
    let text = "Arrows (d4)\n1-2: Graze.\n3-4: Lodged.\n\nThese results replace the usual bonus.\n\nClubs\nd6 Result\n1-5: Bruise.\n6: Crack.\n";
    assert_eq!(outline("t.txt", text), "arrows 1d4: 1-2 Graze. | 3-4 Lodged.\nclubs 1d6: 1-5 Bruise. | 6 Crack.");
    assert_eq!(report("t.txt", text).remarks.iter().map(|remark| remark.line).collect::<Vec<_>>(), [5]);
}

#[test]
fn pasted_layouts_keep_their_columns_names_and_signs() {
    let cases = [
        (
            "d4    Axe         Mace\n1-2   A nick      A bump that\n      or two      swells\n3-4   A gash      A crunch\n",
            "axe 1d4: 1-2 A nick or two | 3-4 A gash\nmace 1d4: 1-2 A bump that swells | 3-4 A crunch",
        ),
        ("1\n\nNick\n\nIt stings.\n\n2\n\nGash\n\nIt gapes.\n", "t 1d2: 1 <Nick> It stings. | 2 <Gash> It gapes."),
        ("1-3 Nick\n4 -2 to attacks\n", "t 1d4: 1-3 Nick | 4 -2 to attacks"),
    ];
    for (text, tables) in cases {
        assert_eq!(outline("t.txt", text), tables);
    }
}

#[test]
fn a_list_of_totals_is_a_row_for_each() {
    assert_eq!(
        outline("-", "1,3 Odd cut\n2,4 Level cut\n"),
        "imported 1d4: 1 Odd cut | 2 Level cut | 3 Odd cut | 4 Level cut"
    );
}

#[test]
fn columns_make_tables_names_and_ranges() {
    let cases = [
        (
            "d4,Axe,Mace\n1-2,Nick,Bump\n3-4,Gash,Crunch\n",
            "axe 1d4: 1-2 Nick | 3-4 Gash\nmace 1d4: 1-2 Bump | 3-4 Crunch",
        ),
        (
            "Weapon,Roll,Effect\nAxe,1,Nick\n,2,Gash\nMace,1,Bump\n,2,Crunch\n",
            "axe 1d2: 1 Nick | 2 Gash\nmace 1d2: 1 Bump | 2 Crunch",
        ),
        (
            "Min,Max,Name,Effect\n1,3,Nick,It stings\n4,6,Gash,It gapes\n",
            "t 1d6: 1-3 <Nick> It stings | 4-6 <Gash> It gapes",
        ),
        ("d4,Result,Axe,Mace\n1-4,Light,A nick,A bump\n", "axe 1d4: 1-4 <Light> A nick\nmace 1d4: 1-4 <Light> A bump"),
        ("1,3,Nick\n4,6,Gash\n", "t 1d6: 1-3 Nick | 4-6 Gash"),
        ("Result,Weight\nNick,3\nGash,1\n", "t 1d4: 1-3 Nick | 4 Gash"),
        ("d4,Result,d4,Result\n1,Nick,3,Gash\n2,Cut,4,Chop\n", "t 1d4: 1 Nick | 2 Cut | 3 Gash | 4 Chop"),
        ("Roll,Result\n3-Jan,Nick\n6-Apr,Gash\n", "t 1d6: 1-3 Nick | 4-6 Gash"),
        ("Roll,Result\n1,Nick, and a bruise\n2,Gash\n", "t 1d2: 1 Nick, and a bruise | 2 Gash"),
        ("Roll,Result\n1,\"Nick\n2,Gash\n", "t 1d2: 1 \"Nick | 2 Gash"),
        (
            "Axe,\nRoll,Result\n1,Nick\n2,Gash\n,\nMace,\nRoll,Result\n1,Bump\n2,Crunch\n",
            "axe 1d2: 1 Nick | 2 Gash\nmace 1d2: 1 Bump | 2 Crunch",
        ),
    ];
    for (text, tables) in cases {
        assert_eq!(outline("t.csv", text), tables, "{text}");
    }
}

#[test]
fn further_columns_qualify_the_row_or_stay_as_notes() {
    let text =
        "Roll,Effect,Duration,Save,Page\n1,Stunned,2 rounds,,12\n2,Stunned,2 rounds,DC 12,\n3,Blinded,until dawn,,\n";
    let rows = &report("t.csv", text).tables[0].rows;
    assert_eq!(
        (&rows[0].understood[..], &rows[0].left[..]),
        (&["stunned for 2 rounds".to_string()][..], &["Page: 12".to_string()][..])
    );
    assert!(rows[1].understood.is_empty() && rows[1].left.contains(&"Save: DC 12".into()));
    assert_eq!(rows[2].understood, ["blind until “dawn” or healed"]);
}

#[test]
fn the_faults_of_a_source_come_with_their_lines() {
    use FaultKind::*;
    let text = "d20,Result\n1-5,Nick\n5-8,Cut\n\n11,\nabout 12,Gash\n12-19,As 40 above\n";
    assert_eq!(
        faults("t.csv", text),
        [(3, Overlap), (5, Gap), (5, BlankRow), (6, UnreadRow), (7, Dice), (7, MissingLink)]
    );
    assert_eq!(faults("t.csv", "Min,Max,Result\nn/a,1,Nick\n2,2,Cut\n3,4,Gash\n"), [(2, UnreadRow)]);
    assert_eq!(faults("t.html", "<table>\n<tr><td>1<td>Nick\n<tr><td>3<td>Gash</table>"), [(3, Gap)]);
}

#[test]
fn a_row_that_is_like_another_takes_its_effects_with_the_changes() {
    let text = "1 Left arm broken, 1d6 damage.\n2 As 1, but 2d6 damage.\n3 Same as 1 except it is the right arm.\n4 As 1, but worse.\n5 As 5.\n";
    let report = report("t.txt", text);
    let understood: Vec<String> = report.tables[0].rows.iter().map(|row| row.understood.join("; ")).collect();
    assert_eq!(understood[1..], ["left arm broken; 2d6 extra damage", "right arm broken; 1d6 extra damage", "", ""]);
}

#[test]
fn tables_that_only_roll_each_other_still_load() {
    let report = report("t.csv", "Table,Roll,Result\nAxe,1,Roll on the Mace table\nMace,1,Roll on the Axe table\n");
    assert_eq!(report.tables[0].rows[0].left, ["Roll on mace"]);
}

#[test]
fn a_long_table_is_written_a_row_to_a_line() {
    let text: String = (1..=1_001).map(|total| format!("{total} A \"deep\" cut. Takes 2 damage.\n")).collect();
    let source = import(&[("t.txt".into(), text.into())], Default::default()).unwrap().source;
    assert!(
        source.ends_with(
            "{ range = \"1001\", text = 'A \"deep\" cut. Takes 2 damage.', effects = [{ damage = 2 }] },\n]\n"
        )
    );
}

type Rows = Vec<(i64, i64, String)>;

fn rows() -> impl Strategy<Value = Rows> {
    let text = "(Deep|Ragged|Épée) (cut|gash, wide|\"nick\"|wound; 2 scars)( that aches| and so on){0,3}\\.";
    prop::collection::vec((1..9i64, text), 2..12).prop_map(|rows| {
        let mut end = 0;
        let row = |(width, text)| {
            end += width;
            (end - width + 1, end, text)
        };
        rows.into_iter().map(row).collect()
    })
}

fn written(rows: &Rows, layout: usize, dash: &str) -> (&'static str, String) {
    let each = |row: &dyn Fn(String, &str) -> String| {
        let range = |low, high| if low == high { format!("{low:02}") } else { format!("{low:02}{dash}{high:02}") };
        rows.iter().map(|(low, high, text)| row(range(low, high), text)).collect::<String>()
    };
    let csv = |between: char| each(&|range, text| format!("{range}{between}\"{}\"\n", text.replace('"', "\"\"")));
    let results = || rows.iter().map(|(low, high, text)| serde_json::json!({ "range": [low, high], "text": text }));
    match layout {
        0 => ("t.txt", each(&|range, text| format!("{range} {text}\n"))),
        1 => ("t.txt", format!("Wounds\n\n{}", each(&|range, text| format!("{range}\n{text}\n\n")))),
        2 => ("t.txt", each(&|range, text| format!("{range}: {}\n", textwrap::fill(text, 16)))),
        3 => ("-", format!("Roll\tEffect\n{}", each(&|range, text| format!("{range}\t{text}\n")))),
        4 => ("t.csv", format!("My wounds,\n,\nRoll,Effect\n{}", csv(','))),
        5 => ("-", csv(';')),
        6 => (
            "t.md",
            format!("Words.\n\n| Roll | Effect |\n|-|-|\n{}", each(&|range, text| format!("| {range} | {text} |\n"))),
        ),
        7 => {
            ("t.html", format!("<p>Words.<table>{}</table>", each(&|range, text| format!("<tr><td>{range}<td>{text}"))))
        }
        8 => ("t.json", serde_json::json!({ "results": results().collect::<Vec<_>>() }).to_string()),
        9 => {
            ("t.yml", format!("rows:\n{}", each(&|range, text| format!("  - range: '{range}'\n    text: {text:?}\n"))))
        }
        10 => (
            "t.xml",
            format!("<root>{}</root>", each(&|range, text| format!("<row range='{range}'><text>{text}</text></row>"))),
        ),
        _ => (
            "-",
            rows.iter()
                .map(|(low, high, text)| format!("!import-table-item --T --{text} --{} --\n", high - low + 1))
                .collect(),
        ),
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn every_layout_gives_the_same_rows(rows in rows(), layout in 0..12usize, dash in "-|–|û| to ", line_end in "\n|\r\n|\r") {
        let (name, text) = written(&rows, layout, &dash);
        let report = report(name, &text.replace('\n', &line_end));
        let found: Rows = report.tables[0].rows.iter().map(|row| (row.range[0].unwrap(), row.range[1].unwrap(), row.text.clone())).collect();
        prop_assert_eq!((report.tables.len(), found), (1, rows), "{}", text);
    }

    #[test]
    fn a_damaged_file_gives_a_pack_that_loads_or_a_refusal(
        rows in rows(),
        layout in 0..12usize,
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[-0-9\n\t|,;\"<>d+. ]{0,3}", 0..9usize), 1..8),
        format in prop::option::of(prop::sample::select(Format::ALL)),
    ) {
        let (name, text) = written(&rows, layout, "-");
        let mut bytes = text.into_bytes();
        for (place, new, cut) in edits {
            let at = place.index(bytes.len() + 1);
            bytes.splice(at..(at + cut).min(bytes.len()), new.bytes());
        }
        if let Err(error) = import(&[(name.into(), bytes)], super::ImportOptions { format, ..Default::default() }) {
            prop_assert!(!error.to_string().contains("does not load"), "{}", error);
        }
    }
}

#[test]
fn a_pages_footer_and_wrapped_introduction_are_no_row_and_no_title() {
    for footer in ["41 BOOK OF SORROWS", "BOOK OF SORROWS 41"] {
        let text = format!(
            "Axes\n\nThe referee throws one die and reads\nthe line below.\n\n1-2 Nick.\n3-4 Cut.\n\n{footer}\n\n5-6 Gash."
        );
        assert_eq!(outline("page.txt", &text), "axes 1d6: 1-2 Nick. | 3-4 Cut. | 5-6 Gash.", "{footer}");
    }
}

#[test]
fn a_range_at_the_middle_height_of_its_row_takes_the_lines_above_it_too() {
    let text = "d6    Result\n1     Nick.\n      A cut that\n2-3\n      stings.\n      A blow that\n4-6   rings the\n      ears.\n";
    assert_eq!(outline("t.txt", text), "t 1d6: 1 Nick. | 2-3 A cut that stings. | 4-6 A blow that rings the ears.");
}

#[test]
fn a_printed_table_reads_the_same_with_spaces_after_its_lines_or_no_break_spaces_in_them() {
    let centred = "d4    Result\n      A cut that\n1-2\n      stings.\n3-4   It gapes.\n";
    let columns = "d4   Injury   Effect\n1-2  Nick     A cut that\n              stings.\n3-4  Gash     It gapes.\n";
    for (from, to) in [("\n", " \n"), (" ", "\u{a0}")] {
        let read = |text: &str| outline("t.txt", &text.replace(from, to));
        assert_eq!(read(centred), "t 1d4: 1-2 A cut that stings. | 3-4 It gapes.");
        assert_eq!(read(columns), "t 1d4: 1-2 <Nick> A cut that stings. | 3-4 <Gash> It gapes.");
    }
}

#[test]
fn a_row_runs_on_past_a_page_break() {
    let text = "d4   Injury   Effect\n1-2  Nick     A cut that\nChapter 2 Wounds 14\nd4   Injury   Effect\n              stings.\n3-4  Gash     It gapes.\n";
    assert_eq!(outline("t.txt", text), "t 1d4: 1-2 <Nick> A cut that stings. | 3-4 <Gash> It gapes.");
    let text = "1-4 It stings.\n7 The Book of Cuts\n5-8 It gapes and\nA. Reader (Order #12)\nburns.\n";
    assert_eq!(outline("t.txt", text), "t 1d8: 1-4 It stings. | 5-8 It gapes and burns.");
}

#[test]
fn what_is_shuffled_or_no_table_is_refused() {
    let cases = [
        ("1-2\nA cut that 5-6\nstings.\nIt gapes.\n3-4\nA blow that 7-8\nrings.\nIt cracks.\n", "run together"),
        ("1 Nick. 3 Gash. 5 Slain.\n2 Cut. 4 Break. 6 Dead.\n", "run together"),
        ("d4\nAxe\nBow\n1-2\nNick.\nGraze.\n3-4\nGash.\nHole.\n", "one under another"),
        ("Name,Age,Town\nAda,34,Ely\nBen,51,Hull\n", "no table"),
    ];
    for (text, cause) in cases {
        let refusal = import(&[("t.txt".into(), text.into())], Default::default()).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{text}: {refusal}");
    }
}

#[test]
fn a_heading_gives_dice_with_a_minus_and_lengths_under_their_unit() {
    assert_eq!(report("t.csv", "2d6 - 1,Result\n1-5,Nick\n6-11,Gash\n").tables[0].dice, "2d6-1");
    for heading in ["Rounds", "How long (rounds)"] {
        let report = report("t.csv", &format!("d2,Effect,{heading}\n1-2,Stunned,1d4\n"));
        assert_eq!(report.tables[0].rows[0].understood, ["stunned for 1d4 rounds"], "{heading}");
    }
}

#[test]
fn a_column_for_a_later_stage_is_a_note_and_one_for_armour_casts_doubt() {
    let row = |heading| {
        report("t.csv", &format!("d2,Effect,{heading}\n1-2,-2 to attacks,-1 to saves\n")).tables[0].rows[0].clone()
    };
    assert_eq!((row("Treated").understood, row("Treated").suggested), (vec!["-2 to attacks".into()], vec![]));
    assert_eq!((row("If armoured").understood, row("If armoured").suggested), (vec![], vec!["-2 to attacks".into()]));
}

/// What is applied of the first row of each table.
fn first_rows(name: &str, text: &str) -> Vec<String> {
    report(name, text).tables.iter().map(|table| table.rows[0].understood.join("; ")).collect()
}

#[test]
fn a_table_is_of_fumbles_by_its_own_name_or_else_by_its_files() {
    let tables = |titles: &[&str]| {
        let table = |title| serde_json::json!({ "name": title, "results": [{ "range": [1, 1], "text": "Your foe falls prone." }] });
        serde_json::Value::from_iter(titles.iter().map(table)).to_string()
    };
    // Whoever fumbles is "you", so nothing befalls a foe.
    assert_eq!(first_rows("t.json", &tables(&["Crit-Fumble Acid", "Crit-Fumble Fumbles"])), ["prone", ""]);
    assert_eq!(first_rows("t.json", &tables(&["Fumbles: axe", "Fumbles: bow"])), ["", ""]);
    assert_eq!(first_rows("t.json", &tables(&["Missiles", "Near miss"])), ["prone", ""]);
    assert_eq!(first_rows("fumbles.json", &tables(&["Axe", "Axe wounds"])), ["", "prone"]);
    assert_eq!(first_rows("crits-and-fumbles.json", &tables(&["Axe"])), ["prone"]);
}

#[test]
fn a_row_is_like_another_by_its_name_with_a_dc_of_its_own() {
    let text = "Roll,Name,Effect\n1,Bruise,\"This has the same effect as Deep Bruise below, except the DC is 8.\"\n\
        2,Deep Bruise,Make a DC 14 Strength save or fall prone.\n";
    assert_eq!(first_rows("t.csv", text), ["DC 8 STR save, or prone"]);
}

#[test]
fn a_line_break_that_is_written_as_a_tag_in_a_cell_ends_a_sentence() {
    assert_eq!(
        outline("t.csv", "Roll,Result\n1,It nicks a calf<br/>Stunned\n2,Nick\n"),
        "t 1d2: 1 It nicks a calf. Stunned | 2 Nick"
    );
}

#[test]
fn the_pc_suffers_a_monsters_critical() {
    let text = "1 The PC falls prone.\n2 The foe is stunned.\n3 The foe is blinded.\n";
    assert_eq!(first_rows("t.txt", text), ["prone"]);
}
