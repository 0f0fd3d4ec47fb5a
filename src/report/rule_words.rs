//! Words for the effects that a table would have. They are written from the effects, so the two cannot disagree.

use super::effect_words::{Words, cue_words, joined, signed};
use crate::clock::{self, Unit, count};
use crate::creature::Armed;
use crate::dice::Dice;
use crate::effect::{
    Bleeding, Change, Cue, Deed, Effect, Ending, Mending, PartRef, Save, SideRule, Span, Target, Trigger, WeaponRoll,
    When,
};
use crate::names::{Name, fold};
use crate::pack::{Row, Setting};

/// Describes the rules of one pack, or of one row of it.
#[derive(Clone, Copy)]
pub(crate) struct RuleWords<'a> {
    pub words: Words<'a>,
    pub row: Option<&'a Row>,
    /// Dice stay as they are written, so that another tool can roll them.
    pub keeps_notation: bool,
}

impl<'a> RuleWords<'a> {
    pub(crate) fn new(words: Words<'a>, row: Option<&'a Row>) -> Self {
        Self { words, row, keeps_notation: false }
    }
}

impl Words<'_> {
    /// A table's title in quotes, or its id if that says as much.
    pub(crate) fn table(&self, id: &str) -> String {
        let title = self.pack.tables.get(id).and_then(|table| table.title.as_ref());
        title.filter(|title| fold(title) != id).map_or_else(|| id.into(), |title| format!("“{title}”"))
    }

    /// A trigger that a creature has, from the pack with this id if that is not its own.
    pub(super) fn trigger(&self, armed: &Armed, pack: Option<&Name>) -> String {
        let row = Row { values: armed.values.clone(), ..Row::default() };
        let words = Self { pack: pack.map_or(self.pack, |id| self.rules.ruling_for(id)), ..*self };
        RuleWords::new(words, Some(&row)).trigger(&armed.trigger)
    }
}

impl RuleWords<'_> {
    pub(crate) fn trigger(&self, trigger: &Trigger) -> String {
        let effects = self.listed(&trigger.effects);
        let moment = match &trigger.when {
            When::Each(Cue::TurnStarts) => "at the start of each turn".into(),
            When::Each(Cue::TurnEnds) => "at the end of each turn".into(),
            When::Each(cue @ (Cue::ShortRest | Cue::LongRest)) => format!("after each {}", cue.name()),
            When::Each(cue) => format!("whenever {}", cue_words(&[*cue])),
            When::Every(span) => format!("every {}", self.span(span).trim_start_matches("1 ")),
            When::Started => return effects,
            When::Accepted => return format!("suggested, if you accept it: {effects}"),
        };
        // After the words for a save or a test, the moment would seem to belong to their last part.
        let has_parts = |effect: &Effect| matches!(effect.deed, Deed::Save(_)) || effect.guard.is_some();
        if trigger.effects.iter().any(has_parts) {
            format!("{moment}: {effects}")
        } else {
            format!("{effects} {moment}")
        }
    }

    fn save(&self, save: &Save) -> String {
        let on_a_pass =
            (save.half.then(|| "half the damage".to_string()).into_iter()).chain(self.effects(&save.passed));
        let on_a_pass = Some(joined(on_a_pass, "and"))
            .filter(|words| !words.is_empty())
            .map(|words| format!(" (on a pass: {words})"));
        let check = self.words.save(&save.check, &self.said(&save.dc));
        let failed =
            Some(self.listed(&save.failed)).filter(|words| !words.is_empty()).map(|words| format!(", or {words}"));
        format!("{check}{}{}", failed.unwrap_or_default(), on_a_pass.unwrap_or_default())
    }

    fn listed(&self, effects: &[Effect]) -> String {
        self.effects(effects).join("; ")
    }

    pub(crate) fn effects(&self, effects: &[Effect]) -> Vec<String> {
        let lines = self.effects_within(effects, false);
        let once = |same: &[String]| {
            if same.len() > 1 { format!("{} ({} times)", same[0], same.len()) } else { same[0].clone() }
        };
        lines.chunk_by(PartialEq::eq).map(once).collect()
    }

    /// Effects that `inherit` their end from the one that holds them have no default end of their own.
    fn effects_within(&self, effects: &[Effect], inherit: bool) -> Vec<String> {
        // How the wound heals reads best last.
        let (healing, others): (Vec<&Effect>, Vec<&Effect>) =
            effects.iter().partition(|effect| matches!(effect.deed, Deed::Heals(_)));
        let (landing, others) = match others[..] {
            // A side and then a part read best as one: "hits the secondary hand".
            [
                Effect { guard: None, deed: Deed::Side(side), .. },
                Effect { guard: None, deed: Deed::Site(part @ PartRef::Named(None, _)), .. },
                ..,
            ] => {
                let is_rolled = matches!(side, SideRule::Rolled { .. });
                (
                    Some(if is_rolled {
                        format!("hits the {part} ({side})")
                    } else {
                        format!("hits the {side} {part}")
                    }),
                    &others[2..],
                )
            }
            _ => (None, &others[..]),
        };
        landing.into_iter().chain(others.iter().chain(&healing).map(|effect| self.effect(effect, inherit))).collect()
    }

    fn effect(&self, effect: &Effect, inherits: bool) -> String {
        let hands_on =
            inherits || effect.until.is_some() || matches!(effect.deed, Deed::Part { .. } | Deed::Lodged { .. });
        let nested = |effects: &[Effect], inherit| match &self.effects_within(effects, inherit)[..] {
            [only] if !only.contains("otherwise") => only.clone(),
            several => format!("({})", several.join("; ")),
        };
        let mut text = self.deed(&effect.deed);
        let is_group = text.is_empty();
        if is_group && !effect.then.is_empty() {
            text = nested(&effect.then, hands_on);
        }
        let start =
            Some(joined(effect.after.iter().map(|end| self.start(end)), "or")).filter(|start| !start.is_empty());
        text += &match (
            start,
            effect.until.as_deref().or_else(|| self.default_until(&effect.deed).filter(|_| !inherits)),
        ) {
            (None, None) => String::new(),
            (None, Some(until)) => format!(" {}", self.until(until)),
            (Some(start), None) => format!(" once {start}"),
            (Some(start), Some([])) => format!(" for good, once {start}"),
            (Some(start), Some(until)) => {
                format!(" once {start}, unless prevented by {}", joined(until.iter().map(|end| self.ending(end)), "or"))
            }
        };
        if !is_group && !effect.then.is_empty() {
            let link = if matches!(effect.deed, Deed::Lodged { .. }) { "until then" } else { "with it" };
            text += &format!(" ({link}: {})", self.effects_within(&effect.then, hands_on).join("; "));
        }
        if effect.target == Some(Target::Attacker) {
            text = format!("attacker: {text}");
        }
        if let Some(guard) = &effect.guard {
            text = format!("{}: {}", self.guard(guard), if text.is_empty() { "nothing" } else { &text });
        }
        if !effect.otherwise.is_empty() {
            text += &format!(", otherwise {}", nested(&effect.otherwise, inherits));
        }
        text
    }

    fn deed(&self, deed: &Deed) -> String {
        let words = self.words;
        match deed {
            Deed::Group => String::new(),
            Deed::Damage { dice, times, damage_type } => {
                let times = if *times == 1 { String::new() } else { format!(" ×{times}") };
                format!("{}{times} {} damage", self.quantity(dice), damage_type.as_deref().unwrap_or("extra"))
            }
            Deed::Weapon(WeaponRoll::Max) => "the weapon deals its highest damage".into(),
            Deed::Weapon(WeaponRoll::Half) => "the weapon's damage is halved".into(),
            Deed::Weapon(WeaponRoll::Die) => "one more die of the weapon's damage".into(),
            Deed::Weapon(WeaponRoll::Again) => "the weapon's dice are rolled once more".into(),
            Deed::Regain(dice) => format!("regains {} HP", self.quantity(dice)),
            Deed::TempHp(dice) => format!("gains {} temporary HP", self.quantity(dice)),
            Deed::RollChange { to, by } => words.roll_change(to, by),
            Deed::EndConditions(names) => {
                format!("no longer {}", joined(names.iter().map(|name| words.condition(name)), "or"))
            }
            Deed::Save(save) => self.save(save),
            Deed::Trigger(trigger) => self.trigger(trigger),
            Deed::Multiply { times: 0, dice_only: false, .. } => "the weapon deals no damage".into(),
            Deed::Multiply { times, dice_only, drains } => {
                let drains =
                    drains.as_ref().map(|stat| format!(", taken from {} first", words.stat(stat))).unwrap_or_default();
                format!("weapon damage{} ×{times}{drains}", if *dice_only { " dice" } else { "" })
            }
            Deed::IgnoreArmor => "armour is ignored".into(),
            Deed::HpTo(hp) => format!("HP falls to {}", self.quantity(hp)),
            Deed::Die => "dies".into(),
            Deed::Bleed(Bleeding::Graded(grade)) => format!("{grade} bleeding"),
            Deed::Bleed(Bleeding::Plain { amount, .. }) if self.amount(amount).constant() == Ok(Some(0)) => {
                "bleeds without losing HP".into()
            }
            Deed::Bleed(Bleeding::Plain { amount, every, roll_once }) => {
                format!(
                    "bleeds {} HP {}{}",
                    self.quantity(amount),
                    self.pace(every),
                    if *roll_once { " (rolled once)" } else { "" }
                )
            }
            Deed::Stat { stat, change } => match change {
                Change::Points(points) => format!("{} {}", words.stat(stat), signed(self.quantity(points))),
                Change::Percent(percent) => format!("{} {}%", words.stat(stat), signed(self.quantity(percent))),
                Change::Times(_) | Change::AtMost(_) => format!("{} {}", words.stat(stat), Words::change(change)),
            },
            Deed::Modifier { to, by } => joined(words.modifiers(to, self.quantity(by), words.pack.core.scale), "and"),
            Deed::Condition { names, levels } => {
                let levels = levels.iter().map(|levels| format!("{} of ", count(self.quantity(levels), "level")));
                levels.collect::<String>() + &joined(names.iter().map(|name| words.condition(name)), "and")
            }
            Deed::Part { part: part @ PartRef::Named(..), state, count: None } => format!("{part} {}", state.name()),
            Deed::Part { part, state, count: None } => format!("{part} is {}", state.name()),
            Deed::Part { part, state, count: Some(count) } => {
                let of = if count.constant() == Ok(Some(1)) { " of the" } else { "" };
                format!("{}{of} {part} {}", self.quantity(count), state.name())
            }
            Deed::Item { item, state, from: None } => format!("{item} {}", state.name()),
            Deed::Item { item, state, from: Some(part) } => format!("{item} {} from the {part}", state.name()),
            Deed::Lodged { item, check, unskilled, blocks_healing } => {
                words.lodged(item, *check, &self.amount(unskilled), *blocks_healing)
            }
            Deed::SetFlag { fact, to } => format!("now {}", self.holds(fact, *to, 0)),
            Deed::Site(part) => format!("hits {}", part.with_article()),
            Deed::Side(side @ SideRule::Rolled { .. }) => format!("the side is {side}, or else right"),
            Deed::Side(side) => format!("on the {side} side"),
            Deed::Heals(mending) => self.mending(mending),
            Deed::Break { level, assumed } => {
                format!("break level {level}{}", if *assumed { " (assumed)" } else { "" })
            }
            Deed::Table(id) => match words.pack.tables.get(id) {
                Some(table) if table.dice.as_ref().is_none_or(|dice| self.is_looked_up(dice)) => {
                    format!("see {}", words.table(id))
                }
                _ => format!("roll on {}", words.table(id)),
            },
            Deed::SelfInflicted { .. } => {
                "the victim takes a critical hit from its own weapon, with no roll to avoid it".into()
            }
            Deed::Note(note) => format!("note: {note}"),
        }
    }

    /// Whether what picks a table's row is a fact, and no roll.
    fn is_looked_up(&self, dice: &Dice) -> bool {
        dice.as_name().is_some_and(|name| !self.words.pack.values.contains_key(name))
    }

    /// Only a default that a reader would not expect is spelled out: everything else lasts until the wound heals.
    fn default_until(&self, deed: &Deed) -> Option<&[Ending]> {
        let core = &self.words.pack.core;
        let is_loss = matches!(deed, Deed::Part { state, .. } if state.is_lost());
        matches!(deed, Deed::Bleed(Bleeding::Plain { .. }))
            .then_some(&core.bleeds_until[..])
            .or(is_loss.then_some(&core.lost_until))
    }

    pub(crate) fn mending(&self, mending: &Mending) -> String {
        let way = |ending: &Ending| match ending {
            Ending::Cure { .. } | Ending::Aid(_) | Ending::Save { .. } => format!("with {}", self.ending(ending)),
            Ending::When(cues) if matches!(cues[..], [Cue::ShortRest | Cue::LongRest]) => {
                format!("after {}", self.ending(ending))
            }
            Ending::When(cues) if matches!(cues[..], [Cue::Magic | Cue::Healing]) => {
                format!("with {}", self.ending(ending))
            }
            Ending::When(_) => format!("once {}", self.ending(ending)),
            Ending::NextTurn { .. } => format!("at {}", self.ending(ending)),
            Ending::LongRests(_) => format!("after {}", self.ending(ending)),
            Ending::After(_) | Ending::ThisRound | Ending::NextRound | Ending::Attacks(_) => {
                format!("in {}", self.ending(ending))
            }
        };
        let grade = mending.grade.as_ref().map(|grade| format!("{grade}: ")).unwrap_or_default();
        if mending.until.is_empty() {
            format!("{grade}never heals")
        } else if mending.until == [Ending::at_once()] {
            format!("{grade}leaves nothing lasting")
        } else {
            format!("{grade}heals {}", joined(mending.until.iter().map(way), "or"))
        }
    }

    pub(crate) fn until(&self, endings: &[Ending]) -> String {
        let is_event = |ending: &&Ending| {
            matches!(
                ending,
                Ending::Cure { .. } | Ending::Aid(_) | Ending::When(_) | Ending::NextTurn { .. } | Ending::Save { .. }
            )
        };
        let (events, lengths): (Vec<&Ending>, Vec<&Ending>) = endings.iter().partition(is_event);
        let mut phrases: Vec<String> =
            lengths.into_iter().map(|ending| format!("for {}", self.ending(ending))).collect();
        if !events.is_empty() {
            phrases.push(format!("until {}", joined(events.into_iter().map(|ending| self.ending(ending)), "or")));
        }
        if phrases.is_empty() { "for good".into() } else { phrases.join(" or ") }
    }

    fn start(&self, ending: &Ending) -> String {
        if matches!(ending, Ending::NextTurn { .. }) {
            return format!("{} comes", self.ending(ending));
        }
        let Ending::After(span) = ending else { return self.ending(ending) };
        let span = self.span(span);
        format!("{span} {}", if span.ends_with('s') { "pass" } else { "passes" })
    }

    pub(crate) fn ending(&self, ending: &Ending) -> String {
        match ending {
            Ending::After(span) => self.span(span),
            Ending::ThisRound => "the rest of this round".into(),
            Ending::NextRound => "this round and the next".into(),
            Ending::Attacks(attacks) => count(self.quantity(attacks), "attack"),
            Ending::Cure { cure, within: None } => self.words.cure_or_better(cure),
            Ending::Cure { cure, within: Some(span) } => {
                format!("{} within {}", self.words.cure_or_better(cure), self.span(span))
            }
            Ending::Aid(modifier) => self.words.first_aid(*modifier),
            Ending::NextTurn { edge, of } => {
                let whose = of.map_or("its", |of| if of == Target::Victim { "the victim's" } else { "the attacker's" });
                format!("the {} of {whose} next turn", edge.name())
            }
            Ending::Save { check, dc, edge } => self.words.save_ending(check, &self.said(dc), *edge),
            Ending::LongRests(rests) => count(self.quantity(rests), "long rest"),
            Ending::When(cues) => cue_words(cues),
        }
    }

    pub(super) fn span(&self, span: &Span) -> String {
        match span {
            Span::Of(amount, unit) => count(self.quantity(amount), unit.name()),
            Span::Setting(name) => {
                self.words.rules.setting(self.words.pack, name).map_or_else(|| name.to_string(), setting_words)
            }
        }
    }

    pub(crate) fn pace(&self, every: &Span) -> String {
        match self.span(every) {
            span if span == "1 hour" => "an hour".into(),
            span => span.strip_prefix("1 ").map_or_else(|| format!("every {span}"), |unit| format!("a {unit}")),
        }
    }

    /// An amount before a noun, in brackets if it is a phrase.
    fn quantity(&self, amount: &Dice) -> String {
        let said = self.said(amount);
        let is_phrase = said.contains(", ") && !self.keeps_notation || said.contains(" of ");
        if is_phrase && !said.starts_with("-(") { format!("({said})") } else { said }
    }

    /// An amount with the row's own values written in.
    pub(super) fn amount(&self, amount: &Dice) -> Dice {
        let own = |name: &Name| self.row?.values.iter().find(|(own, _)| own == name).map(|(_, value)| value.clone());
        amount
            .bind(&mut |name| Ok(own(name).unwrap_or_else(|| Dice::name(name.clone()))))
            .unwrap_or_else(|_| amount.clone())
    }
}

pub(crate) fn setting_words(setting: &Setting) -> String {
    match setting.unit {
        None => setting.choice().map_or_else(|| setting.value.to_string(), ToString::to_string),
        Some(Unit::Second) => clock::say(setting.value.max(0) as u64),
        Some(unit) => count(setting.value, unit.name()),
    }
}
