//! Writes imported tables as a pack.

use super::{Table, draft::DraftRow, healing::ReadRow};
use crate::exchange::{terms::Terms, words};
use crate::pack::source::{Entry, Field, Source};
use crate::pack::{Pack, Scale};

/// A row with no heading and a longer text than this is listed under its first words.
const LONGEST_NAME: usize = 60;

pub(super) fn pack(title: &str, files: &str, percent: bool, tables: &[Table], rules: &Pack) -> String {
    let mut terms = Terms { pack: rules, declared: Entry::default() };
    let tables: Entry = tables.iter().map(|own| (own.id.clone(), table(own, &mut terms).into())).collect();
    let mut source = Source::default();
    source.top = Entry::of("title", title).with("about", format!("Imported from {files}.")).with("follows", &*rules.id);
    if percent != (rules.core.scale == Scale::Percent) {
        source.top.set("rules", Entry::of("scale", if percent { "percent" } else { "d20" }));
    }
    source.top.extend(std::mem::take(&mut *terms.declared));
    source.top.set("tables", tables);
    source.to_string()
}

fn table(Table { draft, roll, readings, .. }: &Table, terms: &mut Terms<'_>) -> Entry {
    let mut table = Entry::of("title", draft.full_title().unwrap_or_default()).with("dice", roll.dice.to_string());
    let flags = [("overlaps", roll.overlaps), ("spare_rows", roll.spare_rows)];
    table.extend(flags.into_iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| (flag.into(), true.into())));
    if draft.is_fumbles {
        // Whoever fumbled takes none of its own weapon's damage, unless a row says so.
        table.set("critical", false);
        table.set("effects", vec![Entry::of("multiply", 0)]);
    } else if let Some(times) =
        weapon_dice(terms.pack).filter(|_| !readings.iter().any(|row| row.reading.rules_on_weapon()))
    {
        table.set("weapon_dice", i64::from(times));
    }
    table.with("rows", draft.rows.iter().zip(readings).map(|(own, read)| row(own, read, terms)).collect::<Vec<_>>())
}

/// How often the weapon's dice are rolled for a critical, if all of a pack's tables agree on that.
fn weapon_dice(pack: &Pack) -> Option<u8> {
    let mut criticals = pack.starting_tables().into_iter().filter(|table| table.critical != Some(false));
    let first = criticals.next()?.weapon_dice?;
    criticals.all(|table| table.weapon_dice == Some(first)).then_some(first)
}

fn row(row: &DraftRow, read: &ReadRow, terms: &mut Terms<'_>) -> Entry {
    let mut effects = words::effects(&read.reading, terms);
    let stated = effects.extract_if(.., |effect| effect.len() == 1 && effect.contains_key("heals")).last();
    let assumed = read.assumed_healing.as_ref().map(|ends| Field::texts(ends.iter().map(|end| terms.ending(end))));
    let keys = [
        ("range", Some(row.range.to_string().into())),
        ("name", row.name.clone().or_else(|| first_words(&row.text)).map(Field::from)),
        ("text", Some(&row.text).filter(|text| !text.is_empty()).map(|text| text.as_str().into())),
        ("heals", stated.and_then(|mut stated| stated.take("heals")).or(assumed)),
        ("effects", (!effects.is_empty()).then(|| effects.into())),
    ];
    keys.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
}

fn first_words(text: &str) -> Option<String> {
    let sentence = text.split(['.', '!', ';', ':']).next().filter(|_| text.len() > LONGEST_NAME)?;
    let cut = &sentence[..sentence.floor_char_boundary(LONGEST_NAME * 2 / 3)];
    Some(if cut == sentence {
        cut.into()
    } else {
        format!("{}…", cut.rsplit_once(' ').map_or(cut, |(words, _)| words))
    })
}
