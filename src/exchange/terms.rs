//! Finds a pack's names for what prose speaks of, and declares those that it lacks.

use super::prose::REMEDY;
use crate::names::{fold, key};
use crate::pack::source::{Entry, Field, Source};
use crate::pack::{FactKind, Pack, Rules};
use crate::report::capitalized;
use indexmap::IndexSet;
use std::sync::LazyLock;

/// The most levels of a condition whose own rules are unknown.
const MOST_LEVELS: i64 = 10;

static TERMS: LazyLock<Entry> = LazyLock::new(|| sections(include_str!("terms.toml")));
static FIFTH: LazyLock<Entry> =
    LazyLock::new(|| Rules::built_in().pack("fifth").map(|fifth| sections(&fifth.source)).unwrap_or_default());

fn sections(source: &str) -> Entry {
    Source::parse(source).expect("it is built in").top
}

pub(super) struct Terms<'a> {
    pub pack: &'a Pack,
    /// What has to be added to the pack, by section.
    pub declared: Entry,
}

impl Terms<'_> {
    /// Declares `name` if the pack lacks it: as the usual term, with whatever that rests on, or else as `own`.
    fn need(&mut self, section: &str, name: &str, own: Option<Entry>) {
        let pack = self.pack;
        let is_known = match section {
            "facts" => pack.facts.contains_key(name),
            "conditions" => pack.conditions.contains_key(name),
            "modifiers" => pack.modifiers.contains_key(name),
            "cures" => pack.cures.contains_key(name),
            "bleeds" => pack.bleeds.contains_key(name),
            "values" => pack.values.contains_key(name),
            _ => pack.checks.contains_key(name),
        };
        if is_known || self.declared.section(section).is_some_and(|declared| declared.contains_key(name)) {
            return;
        }
        let find = |terms: &Entry| terms.section(section)?.get(name).cloned();
        // The effects of a condition and the strength of a cure belong to their own game.
        let is_shared = !["conditions", "cures"].contains(&section);
        let usual = find(&TERMS).or_else(|| if is_shared { find(&FIFTH) } else { None });
        let is_alike = |usual: &Field| {
            own.as_ref().is_none_or(|own| own.get("type") == usual.entry().and_then(|usual| usual.get("type")))
        };
        let Some(term) = usual.filter(is_alike).or(own.map(Field::from)) else { return };
        for (key, section) in [("within", "modifiers"), ("modifiers", "modifiers"), ("until", "cures")] {
            let names = term.entry().and_then(|term| term.get(key)).map_or(&[][..], Field::items);
            names.iter().filter_map(Field::text).for_each(|name| self.need(section, &name, None));
        }
        self.declared.section_mut(section).set(name, term);
    }

    pub(super) fn stat(&mut self, words: &str) -> String {
        let mut name = key(words);
        let pack = self.pack;
        let is_taken = pack.facts.get(&*name).is_some_and(|fact| fact.kind != FactKind::Stat)
            || [
                pack.settings.contains_key(&*name),
                pack.values.contains_key(&*name),
                pack.blow_facts.contains_key(&*name),
            ]
            .contains(&true);
        if is_taken {
            name += "_score";
        }
        self.need("facts", &name, Some(Entry::of("type", "stat").with("label", capitalized(words))));
        name
    }

    pub(super) fn modifier(&mut self, words: &str) -> String {
        let name = own_name(words);
        self.need("modifiers", &name, Some(labelled(&name, words)));
        name
    }

    /// Kinds of roll, without those that are within another of them, as they would count twice.
    pub(super) fn modifiers(&mut self, words: &[String]) -> Vec<String> {
        let names: IndexSet<String> = words.iter().map(|words| self.modifier(words)).collect();
        names.iter().filter(|name| !self.is_within(name, &names)).cloned().collect()
    }

    fn is_within(&self, name: &str, others: &IndexSet<String>) -> bool {
        let declared = || self.declared.section("modifiers")?.section(name)?.text("within");
        let wider = self.pack.modifiers.get(name).map_or_else(declared, |own| own.within.as_deref().map(String::from));
        wider.is_some_and(|wider| others.contains(&wider) || self.is_within(&wider, others))
    }

    /// The pack's name for a condition, and what ends it where the pack does not say.
    pub(super) fn condition(&mut self, words: &str, has_levels: bool) -> (String, Option<String>) {
        let usual = TERMS.section("conditions").and_then(|usual| usual.section(words));
        let label = usual.and_then(|usual| usual.text("label"));
        let mut conditions = self.pack.conditions.iter();
        let own =
            conditions.clone().find(|(name, own)| [*name].into_iter().chain(&own.aka).any(|name| **name == *words));
        let own = own.or_else(|| conditions.find(|(_, own)| Some(&*own.label) == label.as_deref()));
        let name = own.map_or_else(|| own_name(words), |(name, _)| name.to_string());
        self.need("conditions", &name, Some(labelled(&name, words)));
        if has_levels && own.is_none_or(|(_, own)| own.levels.is_none()) {
            let declared = self.declared.section_mut("conditions").section_mut(&name);
            declared.entry("levels".into()).or_insert(MOST_LEVELS.into());
        }
        let until = usual.and_then(|usual| usual.text("until"));
        (name, until.filter(|_| own.is_some_and(|(_, own)| own.until.is_none())))
    }

    pub(super) fn bleed(&mut self, grade: &str) {
        self.need("bleeds", grade, None);
    }

    pub(super) fn save(&mut self, ability: &str) {
        if !self.pack.checks.contains_key(ability) {
            self.need("facts", ability, None);
            self.need("facts", &format!("{ability}_save"), None);
            self.need("values", &format!("{ability}_save_bonus"), None);
            self.need("checks", ability, None);
        }
    }

    /// An ending as the pack can read it.
    pub(super) fn ending(&mut self, end: &str) -> String {
        if let Some((REMEDY, words)) = end.split_once(':') {
            let name = format!("{REMEDY}_{}", own_name(words));
            let cure = Entry::of("label", format!("“{words}”")).with("aka", REMEDY).with("magic", false);
            self.need("cures", &name, Some(cure));
            return name;
        }
        if let Some((ability, _)) = end.split_once(" save ") {
            self.save(ability);
        }
        self.need("cures", end, None);
        match end {
            "clw" if !self.pack.cures.contains_key(end) => "any magic",
            end if end.starts_with("aid dc") && self.pack.core.first_aid_dc.is_none() => "aid",
            "default_mend" if !self.pack.settings.contains_key(end) => "long rest",
            end => end,
        }
        .into()
    }

    /// A test as the pack can read it. Where armour is a number, whoever has any is armoured.
    pub(super) fn test(&mut self, test: &str) -> String {
        self.need("facts", test, None);
        if test == "armor" && self.pack.facts.contains_key("prot") { "armor or prot > 0" } else { test }.into()
    }
}

/// A name for a row's own words.
fn own_name(words: &str) -> String {
    fold(words).split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

fn labelled(name: &str, words: &str) -> Entry {
    if name == words { Entry::default() } else { Entry::of("label", words) }
}
