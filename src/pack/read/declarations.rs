//! Reads everything in a pack but its tables. An entry that the base pack has is changed only in the keys restated.

use super::Reader;
use super::inherited::ENGINE_FACTS;
use super::node::{Node, Section};
use crate::clock::Unit;
use crate::dice::Dice;
use crate::effect::{Cue, Ending, Guard, Span};
use crate::names::{Name, closest, fold, key};
use crate::pack::{BleedGrade, Breaks, Case, Fact, FactKind, Named, Scale, Setting, Value, keys};

impl Reader {
    pub(super) fn declarations(&mut self, top: Section<'_>) {
        self.reserve_names(top);
        let inherited: Vec<Name> = self.pack.settings.keys().cloned().collect();
        for (name, entry) in top.sections("settings", keys::SETTING) {
            let near = closest(&name, inherited.iter().map(AsRef::as_ref)).filter(|_| !inherited.contains(&name));
            if let Some(near) = near.filter(|_| entry.get("help").is_none()) {
                entry.node.fault(
                    format!("no setting is called `{name}`"),
                    format!("did you mean `{near}`? If it is a new one, give it a line of `help`"),
                );
            }
            let setting = setting(&name, entry, self.pack.settings.get(&name));
            self.pack.settings.insert(name, setting);
        }
        for (key, facts) in [("facts", &mut self.pack.facts), ("blow", &mut self.pack.blow_facts)] {
            for (name, entry) in top.sections(key, keys::FACT) {
                let fact = fact(&name, entry, facts.get(&name));
                facts.insert(name, fact);
            }
        }
        let rules = top.get("rules").and_then(|node| node.section(keys::RULES));
        rules.into_iter().for_each(|rules| self.terms_of_rules(rules));
        self.cures(top);
        self.modifiers_and_parts(top);
        self.checks(top);
        for (name, node) in top.entries("grades") {
            let until = self.endings(node);
            self.pack.grades.insert(name, until);
        }
        for (name, node) in top.entries("values") {
            let cases = self.cases(node);
            self.pack.values.insert(name, cases);
        }
        self.bleeds(top);
        if let Some(breaks) = top.get("breaks").and_then(|node| node.section(keys::BREAKS)) {
            self.pack.breaks = self.breaks(breaks);
        }
        rules.into_iter().for_each(|rules| self.core_rules(rules));
        self.conditions(top);
        self.pack_triggers(top);
    }

    /// The rules that other entries are checked against.
    fn terms_of_rules(&mut self, rules: Section<'_>) {
        let core = &mut self.pack.core;
        rules.update(&mut core.first_aid_dc, "first_aid_dc", |node| node.integer().map(Some));
        rules.update(&mut core.damage_types, "damage_types", words);
    }

    /// Enters each name before anything is read, so that entries can refer to one another in any order.
    fn reserve_names(&mut self, top: Section<'_>) {
        fn reserve<T>(declared: &mut Named<T>, entries: Vec<(Name, Node<'_>)>, blank: impl Fn(Name) -> T) {
            for (name, _) in entries {
                declared.entry(name.clone()).or_insert_with(|| blank(name.replace('_', " ").into()));
            }
        }
        let pack = &mut self.pack;
        reserve(&mut pack.cures, top.entries("cures"), |label| crate::pack::Cure { label, ..Default::default() });
        reserve(&mut pack.conditions, top.entries("conditions"), |label| crate::pack::Condition {
            label,
            ..Default::default()
        });
        reserve(&mut pack.modifiers, top.entries("modifiers"), |label| crate::pack::ModifierScope {
            label,
            within: None,
        });
        reserve(&mut pack.parts, top.entries("parts"), |_| Default::default());
        reserve(&mut pack.values, top.entries("values"), |_| Vec::new());
        reserve(&mut pack.tables, top.entries("tables"), |_| Default::default());
        reserve(&mut pack.bleeds, top.entries("bleeds"), |_| BleedGrade {
            amount: Dice::number(1),
            times: Dice::number(1),
            every: Span::Of(Dice::number(1), Unit::Round),
            until: None,
            stops_if: None,
            eases: Vec::new(),
        });
        for key in ["facts", "blow", "settings", "values"] {
            for (name, node) in top.entries(key) {
                if name.contains('.') || name.parse::<Dice>().ok().as_ref().and_then(Dice::as_name) != Some(&name) {
                    node.fault(
                        format!("`{name}` cannot be used in dice"),
                        "start with a letter, and join words with _",
                    );
                }
            }
        }
    }

    fn cures(&mut self, top: Section<'_>) {
        for (name, entry) in top.sections("cures", keys::CURE) {
            let cures = &self.pack.cures;
            let mut cure = cures[&name].clone();
            describe(entry, &mut cure.label, &mut cure.help);
            entry.update(&mut cure.restores, "restores", |node| self.restores(node));
            entry.update(&mut cure.is_mundane, "magic", |node| node.flag().map(|magic| !magic));
            entry.update(&mut cure.ends, "ends", |node| Some(node.names_in("condition", &self.pack.conditions)));
            entry.update(&mut cure.ends_all, "ends_all", Node::flag);
            entry.update(&mut cure.aka, "aka", words);
            entry.update(&mut cure.stabilises, "stabilises", Node::flag);
            entry.update(&mut cure.counts_as, "counts_as", |node| node.name_in("cure", cures).map(Some));
            entry.update(&mut cure.specialist, "specialist", |node| {
                let specialist = node.section(keys::SPECIALIST)?;
                let rank = specialist.require("rank", "7")?.integer()?;
                Some(Some((rank, specialist.require("counts_as", "\"csw\"")?.name_in("cure", cures)?)))
            });
            self.pack.cures[&name] = cure;
        }
    }

    fn conditions(&mut self, top: Section<'_>) {
        for (name, entry) in top.sections("conditions", keys::CONDITION) {
            let mut condition = self.pack.conditions[&name].clone();
            entry.update(&mut condition.effects, "effects", |node| Some(self.condition_effects(node)));
            let others = |node: Node<'_>| Some(node.names_in("condition", &self.pack.conditions));
            describe(entry, &mut condition.label, &mut condition.help);
            entry.update(&mut condition.implies, "implies", others);
            entry.update(&mut condition.hides, "hides", others);
            entry.update(&mut condition.held_by, "held_by", others);
            entry.update(&mut condition.down, "down", Node::flag);
            entry.update(&mut condition.stops_action, "stops_action", Node::flag);
            entry.update(&mut condition.idle, "idle", Node::flag);
            entry.update(&mut condition.acts_first, "acts_first", Node::flag);
            entry.update(&mut condition.boon, "boon", Node::flag);
            entry.update(&mut condition.until, "until", |node| Some(Some(self.endings(node))));
            condition.until_label = entry.text("until_label").or(condition.until_label);
            entry.update(&mut condition.aka, "aka", words);
            entry.update(&mut condition.dies_at, "dies_at", |node| node.count().map(Some));
            entry.update(&mut condition.levels, "levels", |node| node.count().map(Some));
            condition.levels = condition.levels.max(condition.dies_at);
            entry.update(&mut condition.one_level_at_a_time, "one_level_at_a_time", Node::flag);
            entry.update(&mut condition.durations_add, "durations_add", Node::flag);
            entry.update(&mut condition.ends, "ends", others);
            entry.update(&mut condition.resists, "resists", words);
            entry.update(&mut condition.immune, "immune", words);
            self.pack.conditions[&name] = condition;
        }
        self.pack.has_active_conditions = self.pack.conditions.values().any(crate::pack::Condition::is_active);
        let carried = self.pack.conditions.values().flat_map(|condition| &condition.effects);
        self.pack.carried_triggers = carried.filter_map(|effect| Some(effect.deed.trigger()?.when.clone())).collect();
    }

    fn modifiers_and_parts(&mut self, top: Section<'_>) {
        let pack = &mut self.pack;
        for (name, entry) in top.sections("modifiers", keys::MODIFIER) {
            let mut scope = pack.modifiers[&name].clone();
            scope.label = entry.text("label").unwrap_or(scope.label);
            entry.update(&mut scope.within, "within", |node| node.name_in("modifier", &pack.modifiers).map(Some));
            pack.modifiers[&name] = scope;
        }
        for (name, entry) in top.sections("parts", keys::PART) {
            let pack = &self.pack;
            let mut part = pack.parts[&name].clone();
            entry.update(&mut part.absent_if, "absent_if", |node| self.fixed_guard(node).map(Some));
            entry.update(&mut part.stand_ins, "stand_ins", |node| {
                Some(node.items().filter_map(|item| self.stand_in(item)).collect())
            });
            entry.update(&mut part.of, "of", |node| node.name_in("part", &pack.parts).map(Some));
            entry.update(&mut part.paired, "paired", Node::flag);
            entry.update(&mut part.limb, "limb", Node::flag);
            entry.update(&mut part.count, "count", |node| node.integer().map(Some));
            entry.update(&mut part.both, "both", |node| node.name_in("condition", &pack.conditions).map(Some));
            self.pack.parts[&name] = part;
        }
    }

    fn stand_in(&self, node: Node<'_>) -> Option<(Guard, Name)> {
        let entry = node.section(keys::STAND_IN)?;
        let guard = self.fixed_guard(entry.require("if", "\"body = winged\"")?);
        Some((guard?, entry.require("is", "\"wing\"")?.name_in("part", &self.pack.parts)?))
    }

    fn cases(&self, node: Node<'_>) -> Vec<Case> {
        if !node.is_list() {
            return self.amount(node).map(|value| Case { guard: None, value, reads: None }).into_iter().collect();
        }
        let entries: Vec<Section<'_>> = node.items().filter_map(|item| item.section(keys::CASE)).collect();
        if entries.last().is_none_or(|last| last.get("if").is_some()) {
            node.fault("no case is left for when every `if` fails", "end the list with { is = … }");
        }
        let case = |entry: &Section<'_>| {
            let guard = entry.get("if").and_then(|guard| self.fixed_guard(guard));
            Some(Case { guard, value: self.amount(entry.require("is", "\"1d6\"")?)?, reads: entry.text("reads") })
        };
        entries.iter().filter_map(case).collect()
    }

    fn bleeds(&mut self, top: Section<'_>) {
        for (name, entry) in top.sections("bleeds", keys::BLEED) {
            let mut bleed = self.pack.bleeds[&name].clone();
            entry.update(&mut bleed.amount, "amount", |node| self.amount(node));
            entry.update(&mut bleed.times, "times", |node| self.fixed_amount(node));
            entry.update(&mut bleed.every, "every", |node| self.span(node));
            entry.update(&mut bleed.until, "until", |node| Some(Some(self.endings(node))));
            entry.update(&mut bleed.stops_if, "stops_if", |node| self.guard(node).map(Some));
            entry.update(&mut bleed.eases, "eases", |node| {
                Some(node.items().filter_map(|item| self.easing(item)).collect())
            });
            self.pack.bleeds[&name] = bleed;
        }
    }

    fn easing(&self, node: Node<'_>) -> Option<(Ending, Name)> {
        let easing = node.section(keys::EASING)?;
        let to = easing.require("to", "\"minor\"")?.name_in("grade of bleeding", &self.pack.bleeds);
        match self.ending(easing.require("by", "\"clw\"")?)? {
            by @ (Ending::Cure { within: None, .. } | Ending::Aid(_)) => Some((by, to?)),
            Ending::When(cues) if cues == [Cue::Bandage] => Some((Ending::When(cues), to?)),
            _ => node.fail("only a treatment can ease a bleed", "name a cure, \"aid\" or \"bandage\""),
        }
    }

    fn breaks(&self, entry: Section<'_>) -> Option<Breaks> {
        let mut breaks = self.pack.breaks.clone().or_else(|| {
            entry.require("rest_days", "[\"1d2\", \"1d4\"]")?;
            let (recovery, recovery_bonus) = (Dice::number(1), Dice::number(0));
            Some(Breaks { rest_days: Vec::new(), recovery, recovery_bonus, withstands: Default::default(), cure: None })
        })?;
        entry.update(&mut breaks.rest_days, "rest_days", |node| {
            Some(node.items().filter_map(|days| self.amount(days)).collect())
        });
        entry.update(&mut breaks.recovery, "recovery", |node| self.amount(node));
        entry.update(&mut breaks.recovery_bonus, "recovery_bonus", |node| self.fixed_amount(node));
        entry.update(&mut breaks.withstands, "withstands", |node| self.guard(node));
        entry.update(&mut breaks.cure, "cure", |node| node.name_in("cure", &self.pack.cures).map(Some));
        Some(breaks)
    }

    fn core_rules(&mut self, rules: Section<'_>) {
        let pack = &self.pack;
        let mut core = pack.core.clone();
        let conditions = |node: Node<'_>| Some(node.names_in("condition", &pack.conditions));
        rules.update(&mut core.scale, "scale", |node| node.one_of(&[("d20", Scale::D20), ("percent", Scale::Percent)]));
        rules.update(&mut core.down, "down", |node| self.fixed_guard(node));
        rules.update(&mut core.dead, "dead", |node| self.fixed_guard(node));
        rules.update(&mut core.when_down, "when_down", conditions);
        rules.update(&mut core.when_dead, "when_dead", conditions);
        rules.update(&mut core.ladder, "ladder", |node| Some(node.names_in("cure", &pack.cures)));
        rules.update(&mut core.initiative, "initiative", |node| self.amount(node).map(Some));
        rules.update(&mut core.first_aid, "first_aid", |node| self.amount(node).map(Some));
        rules.update(&mut core.heals, "heals", |node| self.mending(node));
        rules.update(&mut core.bleeds_until, "bleeds_until", |node| Some(self.endings(node)));
        rules.update(&mut core.lost_until, "lost_until", |node| Some(self.endings(node)));
        rules.update(&mut core.ordinary_hit, "ordinary_hit", |node| node.name_in("table", &pack.tables).map(Some));
        rules.update(&mut core.first_aid_label, "first_aid_label", |node| Some(Some(node.text()?.into())));
        rules.update(&mut core.injury_roll, "injury_roll", |node| Some(Some(fold(&node.text()?).into())));
        rules.update(&mut core.hp_floor, "hp_floor", |node| match node.integer()? {
            floor @ ..=0 => Some(Some(floor)),
            _ => node.fail("the floor of hit points cannot be above 0", "write 0 or less"),
        });
        rules.update(&mut core.long_rest, "long_rest", |node| self.long_rest(node).map(Some));
        rules.update(&mut core.bloodless, "bloodless", |node| self.fixed_guard(node));
        self.pack.core = core;
    }
}

fn words(node: Node<'_>) -> Option<Vec<Name>> {
    Some(node.items().filter_map(|item| Some(key(&item.text()?).into())).collect())
}

fn describe(entry: Section<'_>, label: &mut Name, help: &mut Name) {
    entry.update(label, "label", |node| node.text().map(Name::from));
    entry.update(help, "help", |node| node.text().map(Name::from));
}

fn setting(name: &str, entry: Section<'_>, base: Option<&Setting>) -> Setting {
    let default = if base.is_some() { entry.get("default") } else { entry.require("default", "3") };
    let text = default.and_then(Node::text).unwrap_or_default();
    let unit = text.contains(char::is_alphabetic).then_some(Unit::Second);
    let choices = if matches!(&*text, "true" | "false") { Setting::FLAG.map(Name::from).to_vec() } else { Vec::new() };
    let mut setting = base.cloned().unwrap_or(Setting { value: 0, unit, min: None, choices, help: Name::default() });
    entry.update(&mut setting.choices, "choices", words);
    setting.unit = setting.unit.filter(|_| setting.choices.is_empty());
    setting.help = entry.text("help").unwrap_or(setting.help);
    entry.update(&mut setting.min, "min", |node| node.integer().map(Some));
    let Some(default) = default else { return setting };
    setting.with(name, &text).unwrap_or_else(|error| {
        default.fault(error.to_string(), "write a whole number, or a time such as \"4 weeks\"");
        setting
    })
}

fn fact(name: &str, entry: Section<'_>, base: Option<&Fact>) -> Fact {
    use FactKind::{Choice, Dice, Flag, Number, Stat, Table, Text, Words};
    let blank = || Fact {
        kind: Number,
        default: None,
        label: name.replace('_', " ").into(),
        help: Name::default(),
        otherwise: None,
        at_a_glance: false,
        reads: Vec::new(),
    };
    let mut fact = base.cloned().unwrap_or_else(blank);
    describe(entry, &mut fact.label, &mut fact.help);
    let kinds = [Flag, Number, Stat, Choice(Vec::new()), Table, Dice, Words, Text].map(|kind| (kind.name(), kind));
    let given = if base.is_some() { entry.get("type") } else { entry.require("type", "\"flag\"") };
    if let Some((node, kind)) = given.and_then(|node| Some((node, node.one_of(&kinds)?)))
        && kind.name() != fact.kind.name()
    {
        if base.is_some() && ENGINE_FACTS.contains(&name) {
            node.fault(format!("the type of {name} cannot be changed"), "leave `type` out");
        }
        fact.default = (kind == Flag).then_some(Value::Flag(false));
        fact.kind = kind;
    }
    if let Choice(choices) = &mut fact.kind {
        entry.update(choices, "choices", |node| {
            Some(node.items().filter_map(|item| item.text().map(Name::from)).collect())
        });
        if choices.is_empty() {
            entry.node.fault("a choice needs words to choose from", "add choices = [\"one\", \"other\"]");
        }
        fact.default =
            fact.default.filter(|default| choices.iter().any(|choice| *default == Value::Word(choice.clone())));
    }
    entry.update(&mut fact.reads, "reads", |node| node.items().map(|item| Some(item.text()?.into())).collect());
    entry.update(&mut fact.otherwise, "otherwise", |node| Some(Some(node.text()?.into())));
    entry.update(&mut fact.at_a_glance, "at_a_glance", Node::flag);
    entry.update(&mut fact.default, "default", |node| {
        let value = fact.kind.read(name, Some(&node.text()?));
        value.map_or_else(
            |error| node.fail(error.to_string(), "give a default of the fact's type"),
            |value| Some(Some(value)),
        )
    });
    fact
}
