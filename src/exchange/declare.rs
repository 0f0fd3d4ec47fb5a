//! Turns the labels that a GM has typed into a form into a pack's names, and declares the terms that the pack lacks.

use super::prose::REMEDY;
use super::terms::Terms;
use crate::names::{self, Name, fold, key};
use crate::pack::source::{Entry, Field};
use crate::pack::{FactKind, Pack};

const ABILITIES: [&str; 6] = ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"];

/// What some keys need of a pack.
pub(crate) struct Declared {
    /// What has to be added to the pack, by section.
    pub terms: Entry,
    /// One for each name that is the GM's own, in case it is a slip.
    pub remarks: Vec<String>,
}

struct Declarer<'a> {
    terms: Terms<'a>,
    remarks: Vec<String>,
}

/// `keys` are those of a row, a table or an effect.
pub(crate) fn declare_names(keys: &mut Entry, pack: &Pack) -> Declared {
    let mut declarer = Declarer { terms: Terms { pack, declared: Entry::default() }, remarks: Vec::new() };
    declarer.visit(keys);
    Declared { terms: declarer.terms.declared, remarks: declarer.remarks }
}

impl<'a> Declarer<'a> {
    fn visit(&mut self, keys: &mut Entry) {
        let has_levels = keys.contains_key("levels");
        for (key, field) in keys.iter_mut().filter(|(key, _)| *key != "values") {
            for item in field.items_mut() {
                match item {
                    Field::Entry(inner) => self.visit(inner),
                    Field::Text(typed) => {
                        let name = self.name(key, typed, has_levels).filter(|name| *name != fold(typed));
                        name.into_iter().for_each(|name| *typed = name);
                    }
                    Field::Flag(_) | Field::Number(_) | Field::List(_) => {}
                }
            }
        }
    }

    /// The pack's name for what was typed under a key. None leaves it for the loader to read or refuse.
    fn name(&mut self, key: &str, typed: &str, has_levels: bool) -> Option<String> {
        let pack = self.terms.pack;
        let facts = |kind: FactKind| {
            pack.facts.iter().filter(move |(_, fact)| fact.kind == kind).map(|(name, fact)| (name, &fact.label))
        };
        match key {
            "condition" | "ends" => {
                let labels = pack.conditions.iter().map(|(name, own)| (name, &own.label));
                let akas = pack.conditions.iter().flat_map(|(name, own)| own.aka.iter().map(move |aka| (name, aka)));
                let noun = "condition, which changes nothing by itself";
                let name = self.term("conditions", noun, typed, labels.chain(akas), |terms, words| {
                    terms.condition(words, has_levels).0
                });
                if has_levels && pack.conditions.contains_key(&*name) {
                    self.terms.condition(&name, has_levels);
                }
                Some(name)
            }
            "modifier" => {
                let labels = pack.modifiers.iter().map(|(name, own)| (name, &own.label));
                Some(self.term("modifiers", "kind of roll", typed, labels, Terms::modifier))
            }
            "stat" | "drains" => Some(self.term("facts", "stat", typed, facts(FactKind::Stat), Terms::stat)),
            "save" => {
                named(typed, pack.checks.iter().map(|(name, own)| (name, &own.label))).or_else(|| self.save(typed))
            }
            "for" | "until" | "after" | "heals" => self.ending(typed),
            "if" | "unless" | "set" => named(typed, facts(FactKind::Flag)).or_else(|| self.gear(typed)),
            "table" => named(typed, pack.tables.iter().map(|(id, own)| (id, own.title.as_ref().unwrap_or(id)))),
            "bleed" => {
                self.terms.bleed(&fold(typed));
                None
            }
            _ => None,
        }
    }

    /// The name of one of the `known` terms, or else of the one that `declare` adds to `section`.
    fn term(
        &mut self,
        section: &str,
        noun: &str,
        typed: &str,
        known: impl Iterator<Item = (&'a Name, &'a Name)> + Clone,
        declare: impl FnOnce(&mut Terms<'a>, &str) -> String,
    ) -> String {
        if let Some(name) = named(typed, known.clone()) {
            return name;
        }
        let words = fold(typed).replace('_', " ");
        let name = declare(&mut self.terms, &words);
        // A usual term comes with more than its label and its type.
        let declared = self.terms.declared.section(section).and_then(|declared| declared.section(&name));
        if declared.is_some_and(|term| term.keys().all(|key| ["label", "type", "levels"].contains(&key.as_str()))) {
            let near = names::closest(&words, known.map(|(_, label)| &**label));
            let hint = near.map(|near| format!("; did you mean “{near}”?")).unwrap_or_default();
            let remark = format!("“{words}” is a new {noun}{hint}");
            self.remarks.extend((!self.remarks.contains(&remark)).then_some(remark));
        }
        name
    }

    /// Takes `CON`, `Constitution` or `con save`.
    fn save(&mut self, typed: &str) -> Option<String> {
        let typed = fold(typed);
        let typed = typed.strip_suffix(" save").unwrap_or(&typed);
        let ability = &ABILITIES.into_iter().find(|ability| typed.len() >= 3 && ability.starts_with(typed))?[..3];
        self.terms.save(ability);
        Some(ability.into())
    }

    fn ending(&mut self, typed: &str) -> Option<String> {
        let cures = self.terms.pack.cures.iter();
        let labels = cures.flat_map(|(name, cure)| [(name, &cure.label), (name, &cure.help)]);
        named(typed, labels).or_else(|| {
            // Plain words have been turned into this form, and their remedy is not declared yet.
            if let Some(words) = typed.strip_prefix(REMEDY).and_then(|rest| rest.strip_prefix('_')) {
                return Some(self.terms.ending(&format!("{REMEDY}:{}", words.replace('_', " "))));
            }
            let as_cure = fold(typed).replace(' ', "-");
            self.terms.ending(&fold(typed));
            self.terms.ending(&as_cure);
            self.terms.declared.section("cures")?.contains_key(&as_cure).then_some(as_cure)
        })
    }

    /// Declares the usual flag that a test starts with, such as `helm`.
    fn gear(&mut self, test: &str) -> Option<String> {
        let (pack, test) = (self.terms.pack, fold(test));
        let first = test.split(' ').find(|word| *word != "not")?;
        let is_taken =
            pack.blow_facts.contains_key(first) || pack.values.contains_key(first) || pack.settings.contains_key(first);
        if !is_taken {
            self.terms.test(first);
        }
        None
    }
}

/// The name that was typed, or whose label was. `known` are names, each with a label.
fn named<'a>(typed: &str, known: impl Iterator<Item = (&'a Name, &'a Name)> + Clone) -> Option<String> {
    let (exact, loose) = (fold(typed), key(typed));
    let by_name = known.clone().find(|(name, _)| ***name == *exact);
    let found = by_name.or_else(|| known.into_iter().find(|(name, label)| key(name) == loose || key(label) == loose));
    found.map(|(name, _)| name.to_string())
}
