//! Hidden creatures and the GM's notes leave no trace for the players.

use crate::browser::{ENTER, table};
use crate::support::{Desk, server::Server};

#[test]
fn players_are_sent_the_same_with_an_ambush_and_notes_as_without() {
    let seen_after = |commands: &[&str]| {
        let desk = Desk::new();
        commands.iter().for_each(|command| drop(desk.ok(command)));
        let server = Server::start(&desk, "");
        ["api/player", "player"].map(|path| server.get(path).text)
    };
    let plain = seen_after(&["add Ana pc", "add Bo pc", "add Orc", "order Ana=20 Bo=10 Orc=5", "turn"]);
    let ambush = [
        "add Ana pc 'notes=Is the lost heir, and does not know'",
        "add Lurker hidden",
        "add Bo pc",
        "add Double pc hidden",
        "add Orc 'notes=Will parley'",
        "order Ana=20 Lurker=15 Bo=10 Double=7 Orc=5",
        "turn",
    ];
    assert!(plain[1].contains("Bo's turn"));
    assert_eq!(seen_after(&ambush), plain, "on the hidden creature's turn");
    assert_eq!(seen_after(&[&ambush[..], &["turn"]].concat()), plain, "after it");
}

#[test]
fn a_creature_is_added_hidden_with_notes_and_revealed_in_one_tap() {
    let (_desk, server, page) = table(&[]);
    page.press("Add a creature");
    page.tap("#sheet[open] [data-pair=hidden]:enabled");
    page.unfold("Stats, armour and more");
    page.type_in("[data-pair=notes]:enabled", "In the rafters, hp=1; <b>hungry</b>");
    page.type_in("[data-pair=resists]:enabled", "fire, cold");
    page.type_in("#sheet [name=name]", &format!("Lurker{ENTER}"));
    page.sees("#card-1", "In the rafters, hp=1; <b>hungry</b>");
    page.sees("#card-1", "resists fire and cold");
    assert!(!server.get("api/player").text.contains("Lurker"));
    page.press("Reveal");
    page.until("!document.querySelector('.unrevealed')");
    let seen = server.get("api/player").text;
    assert!(seen.contains("Lurker") && !seen.contains("rafters"), "{seen}");
}

#[test]
fn an_ambush_is_sprung_in_one_tap() {
    let (_desk, _server, page) = table(&["add Ana pc", "add Goblin hidden --count 3"]);
    page.press("Show them all");
    page.until("!document.querySelector('.unrevealed')");
    page.sees("#result", "Revealed Goblin 1, Goblin 2 and Goblin 3");
    page.press("Undo");
    page.until("document.querySelectorAll('.unrevealed').length == 3");
}

#[test]
fn a_suggestion_is_the_game_masters_alone_and_the_odds_say_that_they_leave_it_out() {
    let (desk, server, page) = table(&["add Ana pc"]);
    desk.write("nasty.txt", "Nasty Crits\n1-3 Dies instantly. Trolls just grumble.\n4-6 Stunned for 1 round.\n");
    for command in ["import nasty.txt --out mine.toml", "pack add mine.toml", "hit Ana nasty-crits --rolled roll=1"] {
        desk.ok(command);
    }
    page.sees("#creature-1 .ailments", "awaits your ruling");
    assert!(!server.get("player").text.contains("uggested"));

    page.go(&format!("{}odds", server.gm));
    page.tap("[name=vary]:enabled [value='victim.helm']");
    page.tap("[value='mine/nasty-crits']");
    page.tap("[value='grievous/puncture']");
    page.press("Work out the odds");
    page.sees("#odds", "leave out what is only suggested, in 1 row of Nasty Crits");
    page.sees("#odds", "compared by Helm");
}
