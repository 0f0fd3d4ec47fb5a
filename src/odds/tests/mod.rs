//! Exact odds against brute force, and against a campaign that is played with every roll.

mod brute_force;
pub(super) mod samples;

use super::{Query, exact};
use crate::dice::Budget;
use crate::effect::Aspect;
use crate::pack::Rules;
use crate::testing::seeded;
use brute_force::Player;
use proptest::{collection::vec, prelude::*, sample::select};
use samples::{DEATHS, DYINGS, EFFECTS, REACTIONS};

/// Compares the answer that `odds` gives, and that of its general path, with the oracle's.
fn agree(query: &Query, rules: &Rules, player: Player) {
    for case in query.cases(rules).unwrap() {
        let json = |forecast: crate::Result<_>| serde_json::to_value(forecast.unwrap()).unwrap();
        let expected = json(brute_force::forecast(&case, player));
        for asked in [Aspect::Down, Aspect::Anything] {
            let ours = json(exact::forecast(&case, &[asked], &Budget::default()));
            for (field, expected) in expected.as_object().unwrap() {
                let table = &case.duel.strike().unwrap().table.table.rows;
                assert_eq!(&ours[field], expected, "{field} of {query:?}, asking {asked:?} of {table:?}");
            }
        }
    }
}

fn query(table: &str, damage: &str, victim: &str, hits: u32, rounds: u32) -> Query {
    let (tables, damage) = (vec![table.into()], Some(damage.into()));
    Query { tables, damage, victim: victim.into(), hits: Some(hits), rounds: Some(rounds), ..Query::default() }
}

fn agree_on(death: &str, rows: &[impl AsRef<str>], damage: &str, hits: u32) {
    agree(&query("house/cut", damage, "hp=7,prot=1", hits, hits + 1), &samples::rules(death, rows), Player::Engine);
}

#[test]
fn each_effect_comes_out_as_in_a_campaign() {
    for effects in EFFECTS.iter().chain(REACTIONS) {
        let rules = samples::rules(DEATHS[0], &[effects, "{ damage = 2 }"]);
        agree(&query("house/cut", "1d2+1", "hp=7,prot=1", 2, 3), &rules, Player::Campaign);
    }
}

#[test]
fn each_way_of_dying_comes_out_as_in_a_campaign() {
    for death in DYINGS {
        let rules = samples::rules(death, &["{ bleed = '1d2', for = '5 rounds' }", "{ damage = 3 }"]);
        agree(&query("house/cut", "1d2+1", "hp=7", 2, 4), &rules, Player::Campaign);
    }
}

#[test]
fn defences_come_out_as_in_a_campaign() {
    let rules = samples::rules(DEATHS[0], &["{ damage = '1d2', type = 'fire' }, { bleed = 1 }", "{ damage = '1d2' }"]);
    for defence in
        ["resists=all", "resists=fire", "vulnerable=fire", "immune=fire", "immune=injuries", "kind=undead", "temp_hp=3"]
    {
        agree(&query("house/cut", "1d2+2", &format!("hp=4,{defence}"), 2, 3), &rules, Player::Campaign);
    }
}

/// Two d2 of long rests are 2, 3 or 4 days, and the first of a wound's ends is the one that counts.
#[test]
fn a_long_rest_counts_as_a_day_of_recovery() {
    let rows = [
        "{ heals = ['2d2 long rests', '3 days', 'csw'] }",
        "{ heals = 'long rest' }",
        "{ heals = 'short rest' }",
        "{ heals = 'csw' }",
    ];
    let report = query("house/cut", "1", "", 1, 0).odds(&samples::rules(DEATHS[0], &rows)).unwrap();
    let report = serde_json::to_value(report).unwrap();
    assert_eq!(report["recovery_days"], serde_json::json!({ "1": "1/2", "2": "1/16", "3": "3/16" }));
    assert_eq!(report["needs_treatment"], "1/4");
}

/// In each of these, forgetting a lost part between blows would change the answer in a roundabout way.
#[test]
fn a_part_is_remembered_if_anything_hangs_on_it() {
    for effects in [
        r#"{ part = "nose", is = "severed", then = [{ heals = "this round" }] }, { bleed = 2, until = "healed" }"#,
        r#"{ part = "nose", is = "severed" }, { stat = "con", by = -3 }, { heals = "2 rounds" }"#,
        r#"{ table = "graze" }, { if = "side = left", damage = 6 }"#,
        r#"{ part = "eye", is = "destroyed" }"#,
        r#"{ part = "toes", is = "severed", count = "1d2*3", then = [{ damage = 4 }] }"#,
        r#"{ part = "arm", is = "severed" }, { if = "angry and can use left hand", damage = 9 }, { set = "angry", to = true }"#,
    ] {
        agree_on(DEATHS[0], &[effects], "1d2+1", 3);
    }
}

/// A first blow leaves something that only a later one reads, and it runs out before, at or after that one.
#[test]
fn what_only_blows_read_is_kept_until_the_last() {
    for effects in [
        r#"{ part = "right hand", is = "useless", for = "1d4 rounds" }"#,
        r#"{ part = "right arm", is = "useless" }, { heals = "1d4*10 seconds" }"#,
        r#"{ stat = "prot", by = -1, after = "1d3*10 seconds" }"#,
    ] {
        agree_on(DEATHS[0], &[effects, r#"{ unless = "can use right hand", damage = 4 }"#], "3", 4);
    }
}

#[test]
fn built_in_tables_come_out_as_by_brute_force() {
    for query in [
        Query { certain: true, ..query("grievous/slash", "1d2+4", "hp=12,pc", 1, 3) },
        Query { certain: true, ..query("grievous/puncture", "3", "hp=9,prot=2", 1, 2) },
        query("anatomy/blow", "1d2", "hp=1", 2, 3),
        Query { blow: Some("size=T,aim=torso".into()), ..query("beast/slash", "1d2", "hp=4", 1, 2) },
    ] {
        agree(&query, &Rules::built_in(), Player::Engine);
    }
}

/// The victim falls to about half of these blows, so that injuries, bleeding and death saves meet.
#[test]
fn each_fifth_edition_table_comes_out_as_by_brute_force() {
    let rules = Rules::built_in();
    for table in rules.pack("fifth").unwrap().starting_tables() {
        agree(&query(&format!("fifth/{}", table.id), "1d2", "pc,hp=4,max_hp=9", 1, 2), &rules, Player::Engine);
    }
}

#[test]
fn a_fifth_edition_critical_comes_out_as_in_a_campaign() {
    agree(&query("fifth/slashing", "2", "pc,hp=3,max_hp=6", 1, 2), &Rules::built_in(), Player::Campaign);
}

#[test]
fn the_example_packs_come_out_as_by_brute_force() {
    let mut rules = Rules::built_in();
    // Brute force tries each total of each roll, so the long dice are made short.
    let columns = include_str!("../../../examples/five-columns.toml").replace("1d100oe", "1d3*60-70");
    let mounting = include_str!("../../../examples/mounting-wounds.toml").replace("\"1d100\"", "\"1d2*40\"");
    let mounting = mounting.replace("\nrows = ", "\nspare_rows = true\nrows = ");
    rules.add_pack("columns", &columns).unwrap();
    rules.add_pack("mounting", &mounting.replace("\"1d10\"", "\"1d2*5\"").replace("1d10 +", "1d2*5 +")).unwrap();
    let by_severity = Query { vary: Some("blow.severity".into()), ..query("columns/strike", "1", "hp=3", 2, 3) };
    agree(&by_severity, &rules, Player::Campaign);
    agree(&query("mounting/wound", "1", "hp=3", 2, 4), &rules, Player::Campaign);
}

/// The fractions are icepool's, from the model in `benches/peers/fifth.py`.
#[test]
fn death_saves_count_towards_death_after_a_critical() {
    let blow = crate::Blow::on("fifth/slashing").damage("2d6+3");
    for (victim, expected) in [
        ("pc,hp=38", "7529324083227431807/174142586880000000000"),
        ("pc,hp=20,max_hp=38", "373227974380321103471/1523747635200000000000"),
        ("pc,hp=10,max_hp=38", "646208444266459679/1194393600000000000"),
    ] {
        let dead = super::death_by_round(&blow, victim, "", &Rules::built_in(), 1, 10).unwrap();
        assert_eq!(dead[9].to_string(), expected, "{victim}");
    }
}

#[test]
fn a_long_fight_stops_when_the_budget_is_spent() {
    let (cases, budget) =
        (query("slash", "1d8", "hp=500", 50, 50).cases(&Rules::built_in()).unwrap(), Budget::default());
    budget.spend(97_000_000).unwrap();
    assert_eq!(exact::forecast(&cases[0], &[Aspect::Down], &budget).unwrap_err().code(), crate::ErrorCode::Limit);
}

#[test]
fn a_table_that_can_roll_itself_for_ever_is_refused() {
    let mut rules = Rules::built_in();
    rules.add_pack("house", "tables.spiral.effects = [{ damage = 1 }, { if = 'd2 = 1', table = 'spiral' }]").unwrap();
    assert!(query("spiral", "1", "", 1, 0).odds(&rules).unwrap_err().to_string().contains("`simulate`"));
}

#[test]
fn a_form_gets_a_titled_picture_of_each_chart() {
    let form = r#"{"tables": ["slash"], "damage": "1d4", "blow": "", "rounds": 3, "vary": "hp=5,50"}"#;
    let charts = serde_json::from_str::<Query>(form).unwrap().explained(&Rules::built_in()).unwrap().charts;
    assert!(
        charts.iter().all(|(title, svg)| svg.contains(&format!("<title>{title}</title>")) && svg.contains("viewBox"))
    );
    let titles: Vec<&str> = charts.iter().map(|(title, _)| &**title).collect();
    assert_eq!(
        titles[..4],
        [
            "After 3 rounds untreated",
            "Dead by the end of each round",
            "As the blow lands",
            "Damage of the blow, in every case"
        ]
    );
}

/// A critical under `grievous` ignores armour, and its crush table asks about a helm but never about leg armour.
#[test]
fn a_page_is_told_the_whole_question_and_what_a_table_ignores() {
    let (vary, values) = (Some("armour".into()), Some("0,3".into()));
    let query = Query { vary, values, ..query("crush", "1d4", "hp=30,helm,leg_armor,pc=no", 1, 2) };
    let explained = query.explained(&Rules::built_in()).unwrap();
    assert_eq!(
        explained.question,
        "Grievous crush with 1d4 damage, on a victim with 30 HP (Helm, Leg armour), compared by PROT"
    );
    assert_eq!(explained.ignored, ["PROT and Leg armour make no difference to these odds on Grievous crush."]);
    assert_eq!(explained.estimated_from, None);
}

#[test]
fn a_page_is_told_that_the_victim_never_acts() {
    let mut rules = Rules::built_in();
    let source =
        "[tables.gut]\ndice = 1\nrows = [{ range = 1, name = 'Gut', effects = [{ when = 'acts', damage = 2 }] }]";
    rules.add_pack("house", source).unwrap();
    let ignored = query("gut", "0", "", 1, 3).explained(&rules).unwrap().ignored;
    assert_eq!(ignored, ["These odds leave out what happens whenever the victim acts, in 1 row of Gut."]);
}

#[test]
fn a_page_gets_an_estimate_where_there_are_no_exact_odds() {
    let mut rules = Rules::built_in();
    rules.add_pack("house", "tables.spiral.effects = [{ damage = 1 }, { if = 'd2 = 1', table = 'spiral' }]").unwrap();
    let explained = query("spiral", "0", "", 1, 0).explained(&rules).unwrap();
    assert_eq!(explained.estimated_from, Some(10_000));
    // The damage is geometric, with a mean of 2 and a standard error here of 0.014.
    let mean = explained.charts.iter().find_map(|(title, _)| title.strip_prefix("Damage of the blow (mean "));
    assert!((mean.unwrap().trim_end_matches(')').parse::<f64>().unwrap() - 2.0).abs() < 0.06);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_pack_comes_out_as_by_brute_force(
        death in select(DEATHS),
        rows in vec(vec(select(EFFECTS), 1..=3).prop_map(|effects| effects.join(", ")), 2),
        damage in select(&["2", "1d2+1", "grit"][..]),
    ) {
        agree_on(death, &rows, damage, 2);
    }

    #[test]
    fn any_pack_with_saves_and_triggers_comes_out_as_by_brute_force(
        death in select([DEATHS, DYINGS, DYINGS].concat()),
        rows in vec((select(REACTIONS), select([EFFECTS, REACTIONS].concat())), 2),
        damage in select(&["2", "1d2*2"][..]),
        hits in 1..=2_u32,
    ) {
        let rules = samples::rules(death, &rows.iter().map(|(one, other)| format!("{one}, {other}")).collect::<Vec<_>>());
        agree(&query("house/cut", damage, "hp=7", hits, 3), &rules, Player::Engine);
    }
}
