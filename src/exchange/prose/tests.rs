//! Runs the cases in `cases.txt`, each as the first row of a table of its own.

use crate::exchange::import;
use proptest::prelude::*;

/// What is applied of a row, in words, then anything that is suggested, and whether there is a note.
fn reading(title: &str, text: &str) -> String {
    let table = serde_json::json!({ "name": title, "results": [{ "range": [1, 1], "text": text }] });
    let imported = import(&[("case.json".into(), table.to_string().into())], Default::default()).unwrap();
    let row = &imported.report.tables[0].rows[0];
    let suggested =
        if row.suggested.is_empty() { String::new() } else { format!("SUGGESTS {}", row.suggested.join("; ")) };
    let applied = row.understood.join("; ");
    let parts = [applied.as_str(), &suggested, if row.left.is_empty() { "" } else { "NOTE" }];
    let words = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ");
    [" until First Aid or any cure", " until Regenerate", " extra"]
        .iter()
        .fold(words, |words, usual| words.replace(usual, ""))
}

#[test]
fn each_case_reads_as_its_words_mean() {
    let mut wrong = Vec::new();
    for case in include_str!("cases.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (text, expected) = case.split_once(" =>").unwrap();
        let found = reading("Criticals", text);
        if found != expected.trim() {
            wrong.push(format!("{case}\n    but read as: {found}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn in_a_table_of_fumbles_it_is_the_reader_who_suffers() {
    assert_eq!(reading("Fumbles", "Your foe trips you and you fall prone."), "prone");
    assert_eq!(reading("Fumbles", "You slip, and your opponent gains +2 to attacks."), "NOTE");
    assert_eq!(reading("Fumbles", "Your foe has advantage on its next attack."), "NOTE");
    assert_eq!(reading("Fumbles", "Roll base damage against yourself."), "weapon damage ×1");
    assert_eq!(
        reading("Misfires", "Hit Yourself: the damage is half or so."),
        "SUGGESTS the damage is half or so NOTE"
    );
    assert_eq!(reading("Fumbles", "You hit yourself, dealing 1d4 damage."), "1d4 damage");
}

#[test]
fn in_a_table_of_injuries_the_attacker_is_another() {
    assert_eq!(reading("Injuries", "The attacker takes 1d4 damage."), "attacker: 1d4 damage");
    assert_eq!(reading("Fumbles", "The attacker takes 1d4 damage."), "1d4 damage");
}

#[test]
fn labels_do_not_get_an_overlong_row_searched() {
    assert_eq!(reading("Criticals", &format!("It hurts. {}", "Mood: dazed. ".repeat(200))), "NOTE");
}

/// Damage comes last, since damage that opens a sentence is the blow's own, whatever save closes it.
const EFFECTS: [&str; 8] = [
    "dies",
    "is stunned for 2 rounds",
    "falls prone",
    "loses an arm",
    "bleeds 2 HP per round",
    "is at -2 to attacks",
    "is knocked unconscious",
    "takes 2d6 damage",
];

/// Ways to make an effect uncertain. `@` stands for it.
const HEDGES: [&str; 14] = [
    "If the moon is full, the target @.",
    "The target @ if it is mounted.",
    "The target @ unless it makes a Fortitude save.",
    "The target @, unless it is undead.",
    "The target @ (Con save negates).",
    "The target @. A successful save negates this.",
    "On a failed save the target @.",
    "Make a Toughness test. Failure: the target @.",
    "Roll 1d6. On a 1, the target @.",
    "Roll a d4. 1-2: the target @. 3-4: nothing.",
    "Whenever it runs, the target @.",
    "After 1d4 days, the target @.",
    "An adjacent ally @.",
    "Either the target @ or it surrenders.",
];

proptest! {
    #![proptest_config(crate::testing::seeded(128))]

    #[test]
    fn no_hedged_effect_is_applied(hedge in prop::sample::select(&HEDGES[..]), effects in prop::sample::subsequence(&EFFECTS[..], 1..3)) {
        let text = hedge.replace('@', &effects.join(" and "));
        let found = reading("Criticals", &text);
        prop_assert!(found == "NOTE" || found.starts_with("SUGGESTS") && found.ends_with("NOTE"), "{} => {}", text, found);
    }

    #[test]
    fn any_jumble_of_phrases_makes_a_pack_that_loads(
        words in prop::collection::vec(prop::sample::select(include_str!("cases.txt").split_whitespace().collect::<Vec<_>>()), 1..30),
    ) {
        let table = serde_json::json!({ "results": [{ "range": [1, 1], "text": words.join(" ") }] });
        let imported = import(&[("case.json".into(), table.to_string().into())], Default::default());
        prop_assert!(imported.is_ok(), "{:?}", imported);
    }
}
