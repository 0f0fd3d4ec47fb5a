//! From prose to a pack's own keys, for a row that is imported and for a few words that a GM types.

use super::prose::{self, Context, Deed, Guard, Outcome, REMEDY, Reading, Rule, is_length, is_remedy};
use super::terms::Terms;
use crate::error::Result;
use crate::pack::Pack;
use crate::pack::source::{Entry, Field};
use indexmap::IndexSet;

/// What some words say, in a pack's own keys.
#[derive(Default)]
pub(crate) struct ReadWords {
    /// Whatever was not understood is a note.
    pub effects: Vec<Entry>,
    /// The declarations that the effects need, by section.
    pub terms: Entry,
}

/// The words are read as a row of an imported table is, but for two things: they have no heading, and since a GM has
/// typed them as effects, none is mere narration.
pub(crate) fn read_words(words: &str, until_healed: bool, pack: &Pack) -> Result<ReadWords> {
    let find_table = |name: &str| {
        let id = super::import::slug(name);
        pack.tables.contains_key(&*id).then_some(id)
    };
    let mut reading = prose::read(None, words, &Context { find_table: &find_table, ..Context::PLAIN });
    if reading.rules.iter().any(|rule| matches!(rule.deed, Deed::Like(..))) {
        reading = Reading::unread(words.trim());
    }
    reading.note_narration();
    if until_healed {
        reading.last_until_healed();
    }
    let mut terms = Terms { pack, declared: Entry::default() };
    Ok(ReadWords { effects: effects(&reading, &mut terms), terms: terms.declared })
}

/// A reading's effects, and then its notes.
pub(super) fn effects(reading: &Reading, terms: &mut Terms<'_>) -> Vec<Entry> {
    let mut rules: Vec<&Rule> = reading.rules.iter().collect();
    // Losing a shield clears its flag, so that must come after every test of whether there was one.
    let is_tested = |gear: &str| reading.rules.iter().flat_map(|rule| &rule.guard).any(|guard| guard.test == gear);
    rules.sort_by_key(|rule| matches!(rule.deed, Deed::Item { item, .. } if is_tested(item)));
    let effects = rules.chunk_by(|a, b| go_together(a, b)).map(|run| gated(run, terms));
    effects.chain(reading.notes().map(|note| Entry::of("note", note))).collect()
}

/// Whether one roll decides both, so that they must be one effect.
fn go_together(a: &Rule, b: &Rule) -> bool {
    let chance = |rule: &Rule| rule.guard.as_ref().filter(|guard| guard.is_chance()).map(|guard| guard.test.clone());
    let save = |rule: &Rule| rule.save.map(|(save, _)| save);
    let is_alike = (&a.guard, save(a), a.on_attacker) == (&b.guard, save(b), b.on_attacker);
    (chance(a).is_some() && chance(a) == chance(b) && (is_alike || !(a.suggested || b.suggested)))
        || (is_alike && (a.save.is_some() || (a.suggested == b.suggested && (a.guard.is_some() || share_an_end(a, b)))))
}

/// Whether both last the same time, which is rolled once, or are conditions that read best as one.
fn share_an_end(a: &Rule, b: &Rule) -> bool {
    let is_rolled = a.until.iter().any(|end| super::pattern!(r"\dd\d").is_match(end));
    let can_share = |rule: &Rule| rule.deed.lasts() && !rule.deed.is_bleed();
    let is_list = [a, b].iter().all(|rule| matches!(rule.deed, Deed::Condition { levels: None, .. }));
    !a.until.is_empty() && a.until == b.until && can_share(a) && can_share(b) && (is_rolled || is_list)
}

/// Rules that go together, inside their test.
fn gated(run: &[&Rule], terms: &mut Terms<'_>) -> Entry {
    let (then, otherwise): (Vec<&Rule>, Vec<&Rule>) = run.iter().partition(|rule| rule.guard == run[0].guard);
    let mut entry = Entry::default();
    if let Some(guard @ Guard { test, wanted }) = &run[0].guard {
        entry.set(if *wanted { "if" } else { "unless" }, terms.test(test));
        entry.extend(guard.is_chance().then(|| ("roll".into(), "chance".into())));
    }
    entry.extend(std::mem::take(&mut *as_one(saved(&then, terms))));
    entry.extend((!otherwise.is_empty()).then(|| ("else".into(), saved(&otherwise, terms).into())));
    entry.extend(run.iter().any(|rule| rule.suggested).then(|| ("suggested".into(), true.into())));
    entry
}

fn as_one(mut entries: Vec<Entry>) -> Entry {
    if entries.len() == 1 { entries.remove(0) } else { Entry::of("then", entries) }
}

/// Rules inside their saves, and on their target.
fn saved(rules: &[&Rule], terms: &mut Terms<'_>) -> Vec<Entry> {
    let key = |rule: &Rule| (rule.save.map(|(save, _)| save), rule.on_attacker);
    let mut entries = Vec::new();
    for run in rules.chunk_by(|a, b| key(a) == key(b)) {
        let has = |rule: &Rule, outcome| rule.save.is_some_and(|(_, own)| own == outcome);
        let (passed, failed): (Vec<&Rule>, Vec<&Rule>) = run.iter().partition(|rule| has(rule, Outcome::Passed));
        let mut own = timed(&failed, terms);
        if let Some((save, _)) = run[0].save {
            terms.save(save.ability);
            let mut entry = Entry::of("save", save.ability).with("dc", i64::from(save.dc));
            entry.extend(save.when.map(|when| ("when".into(), when.into())));
            entry.extend(run.iter().any(|rule| has(rule, Outcome::Halved)).then(|| ("half".into(), true.into())));
            entry.extend((!own.is_empty()).then(|| ("then".into(), own.into())));
            entry.extend((!passed.is_empty()).then(|| ("passed".into(), timed(&passed, terms).into())));
            own = vec![entry];
        }
        entries
            .extend(own.into_iter().map(|entry| if run[0].on_attacker { entry.with("on", "attacker") } else { entry }));
    }
    entries
}

/// Rules with their ends.
fn timed(rules: &[&Rule], terms: &mut Terms<'_>) -> Vec<Entry> {
    let entry = |run: &[&Rule]| {
        let mut deeds: Vec<Entry> = run.iter().map(|rule| deed(rule, terms)).collect();
        let names: Option<Vec<String>> =
            deeds.iter().map(|deed| deed.text("condition").filter(|_| deed.len() == 1)).collect();
        if let Some(names) = names {
            deeds = vec![Entry::of("condition", Field::texts(names))];
        }
        let (mut entry, mut ends) = (as_one(deeds), ends(run[0], terms));
        entry.extend(run[0].after.clone().map(|after| ("after".into(), after.into())));
        let length = ends.iter().position(|end| is_length(end)).map(|length| ends.remove(length));
        entry.extend(length.map(|length| ("for".into(), length.into())));
        entry.extend((!ends.is_empty()).then(|| ("until".into(), Field::texts(ends))));
        entry
    };
    rules.chunk_by(|a, b| share_an_end(a, b)).map(entry).collect()
}

fn ends(rule: &Rule, terms: &mut Terms<'_>) -> Vec<String> {
    let own_save = rule.save.map_or(REMEDY.into(), |(save, _)| format!("{} save {}", save.ability, save.dc));
    let mut ends =
        declared(rule.until.iter().map(|end| if end == "save ends" { &own_save } else { end }.as_str()), terms);
    // What only the GM can end must not outlast its wound, and no row means a bleed that nothing can stop.
    let usual: &[&str] = match &rule.deed {
        Deed::Bleed { kind: Some(_), .. } if !rule.is_timed() => &["aid", "any magic", "fight ends"],
        deed if deed.is_bleed()
            && ends.iter().any(|end| is_remedy(end) || end == "healed" || end == "bleeding stops") =>
        {
            &["aid", "any magic"]
        }
        _ if ends.len() == 1 && (is_remedy(&ends[0]) || ends[0].starts_with("aid")) => &["healed"],
        _ => &[],
    };
    ends.extend(usual.iter().map(|end| end.to_string()));
    ends.retain(|end| !(rule.deed.is_bleed() && end == "bleeding stops"));
    ends.into_iter().collect()
}

/// Endings in a pack's words, each once. What is "permanent until cured" has an end after all.
fn declared<'a>(ends: impl Iterator<Item = &'a str>, terms: &mut Terms<'_>) -> IndexSet<String> {
    let mut ends: IndexSet<String> = ends.map(|end| terms.ending(end)).collect();
    if ends.len() > 1 {
        ends.shift_remove("never");
    }
    ends
}

fn deed(rule: &Rule, terms: &mut Terms<'_>) -> Entry {
    let optional = |entry: Entry, key: &str, value: Option<&str>| {
        value.into_iter().fold(entry, |entry, value| entry.with(key, Field::amount(value)))
    };
    match &rule.deed {
        Deed::Damage { dice, kind } => optional(Entry::of("damage", Field::amount(dice)), "type", *kind),
        Deed::Multiply { times, dice_only: false } => Entry::of("multiply", i64::from(*times)),
        Deed::Multiply { times, dice_only: true } => Entry::of("multiply", i64::from(*times)).with("dice_only", true),
        Deed::Weapon(roll) => Entry::of("weapon", *roll),
        Deed::IgnoreArmor => Entry::of("ignore_armor", true),
        Deed::HpTo(hp) => Entry::of("hp", *hp),
        Deed::MaxHp { by, every } => optional(Entry::of("max_hp", Field::amount(by)), "every", every.as_deref()),
        Deed::Regain { amount, is_temporary: false } => Entry::of("regain", Field::amount(amount)),
        Deed::Regain { amount, is_temporary: true } => Entry::of("temp_hp", Field::amount(amount)),
        Deed::Dies => Entry::of("dies", true),
        Deed::Bleed { amount, every, kind: None } => {
            optional(Entry::of("bleed", Field::amount(amount)), "every", every.as_deref())
        }
        Deed::Bleed { amount, every, kind: Some(kind) } => Entry::of("damage", Field::amount(amount))
            .with("type", *kind)
            .with("every", every.as_deref().unwrap_or("1 round")),
        Deed::GradedBleed(grade) => {
            terms.bleed(grade);
            Entry::of("bleed", *grade)
        }
        Deed::StatBy { stat, by } => Entry::of("stat", terms.stat(stat)).with("by", Field::amount(by)),
        Deed::StatTimes { stat, times } => Entry::of("stat", terms.stat(stat)).with("times", Field::amount(times)),
        Deed::Modifier { to, by } => {
            Entry::of("modifier", Field::texts(terms.modifiers(to))).with("by", Field::amount(by))
        }
        Deed::Condition { name, levels } => {
            let several = levels.as_deref().filter(|&levels| levels != "1");
            let (name, usual) = terms.condition(name, several.is_some());
            // The conditions that Warhammer counts are shaken off within the fight.
            let is_counted = levels.is_some()
                && ["blind", "deaf", "broken", "unconscious"].iter().any(|name| rule.deed.is_condition(name));
            let usual = usual.as_deref().or(is_counted.then_some("fight ends"));
            // The end of what is put off would be what prevents it.
            let usual = usual.filter(|_| rule.until.is_empty() && rule.after.is_none());
            optional(optional(Entry::of("condition", name), "levels", several), "until", usual)
        }
        Deed::Part { side, part, state, count } => {
            let part = side.map_or(part.to_string(), |side| format!("{side} {part}"));
            optional(Entry::of("part", part).with("is", *state), "count", count.as_deref())
        }
        Deed::Item { item, fate } => Entry::of("item", *item).with("is", *fate),
        Deed::Heals(ends) => Entry::of("heals", Field::texts(declared(ends.iter().map(String::as_str), terms))),
        Deed::Table(id) => Entry::of("table", id.as_str()),
        Deed::Like(..) => unreachable!("likenesses are written out before the pack is"),
    }
}
