//! Words for the effects and wounds that a creature has.

use super::Line;
use crate::clock::{self, Seconds, count};
use crate::creature::{Bleed, Creature, End, Kind, Lasting, Wound};
use crate::dice::Dice;
use crate::effect::{Change, Cue, Fraction, RollChange, When};
use crate::names::Name;
pub(crate) use crate::names::capitalized;
use crate::pack::{Named, Pack, Rules, Scale, Value};
use crate::time::DiesIn;

/// How the end of one level of a condition is told. Unlike other events, two of these are not one.
pub(super) const A_LEVEL: &str = "sheds a level of";

/// Puts things into words, with the labels of the packs in play.
#[derive(Clone, Copy)]
pub(crate) struct Words<'a> {
    pub rules: &'a Rules,
    /// The pack whose labels come first.
    pub pack: &'a Pack,
    pub now: Seconds,
}

impl<'a> Words<'a> {
    pub(crate) fn about(creature: &Creature, rules: &'a Rules, now: Seconds) -> Self {
        Self { rules, pack: creature.ruling_pack(rules), now }
    }

    pub(super) fn declared<T>(&self, name: &str, among: fn(&Pack) -> &Named<T>) -> Option<&'a T> {
        self.rules.latest_first(self.pack).find_map(|pack| among(pack).get(name))
    }

    pub(crate) fn cure(&self, name: &str) -> String {
        self.declared(name, |pack| &pack.cures).map_or(name, |cure| &cure.label).into()
    }

    pub(crate) fn condition(&self, name: &str) -> String {
        self.declared(name, |pack| &pack.conditions)
            .map_or_else(|| name.replace('_', " "), |condition| condition.label.to_string())
    }

    pub(super) fn has_levels(&self, condition: &str) -> bool {
        self.declared(condition, |pack| &pack.conditions).is_some_and(|condition| condition.levels.is_some())
    }

    pub(crate) fn stat(&self, name: &str) -> String {
        self.declared(name, |pack| &pack.facts).map_or(name, |fact| &fact.label).into()
    }

    /// A fact and its value, such as `no helm` or `weapon size M`.
    pub(crate) fn fact(&self, name: &str, value: &Value) -> String {
        let (owner, name) = name.split_once('.').unwrap_or(("", name));
        let fact = self.pack.facts.get(name).filter(|_| owner != "blow").or_else(|| self.pack.blow_facts.get(name));
        let label = fact.map_or(name, |fact| &fact.label);
        let label = if label == label.to_uppercase() { label.into() } else { label.to_lowercase() };
        let words = match value {
            Value::Flag(true) => label,
            Value::Flag(false) => {
                fact.and_then(|fact| fact.otherwise.as_deref()).map_or(format!("no {label}"), String::from)
            }
            other => format!("{label} {}", other.to_string().replace('_', " ")),
        };
        if owner == "attacker" { format!("{words} (the attacker)") } else { words }
    }

    pub(crate) fn rolls(&self, to: &str) -> String {
        self.declared(to, |pack| &pack.modifiers).map_or_else(|| to.replace('_', " "), |scope| scope.label.to_string())
    }

    pub(crate) fn modifier(&self, to: &str, amount: impl ToString, scale: Scale) -> String {
        self.modifiers(&[to.into()], amount, scale).concat()
    }

    pub(super) fn modifiers(&self, to: &[Name], amount: impl ToString, scale: Scale) -> Vec<String> {
        let amount = signed(amount) + if scale == Scale::Percent { "%" } else { "" };
        self.rolls_together(to).iter().map(|rolls| format!("{amount} to {rolls}")).collect()
    }

    pub(crate) fn change(change: &Change<Dice>) -> String {
        match change {
            Change::Points(points) => signed(points),
            Change::Percent(percent) => format!("{}%", signed(percent)),
            Change::Times(Fraction(0, _)) | Change::AtMost(Fraction(0, _)) => "falls to 0".into(),
            Change::Times(Fraction(1, 2)) => "halved".into(),
            Change::Times(Fraction(top, 1)) => format!("×{top}"),
            Change::Times(Fraction(top, bottom)) => format!("×{top}/{bottom}"),
            Change::AtMost(Fraction(top, bottom)) => format!("at most {top}/{bottom} of normal"),
        }
    }

    /// The amount of a bleed as dice.
    pub(crate) fn loss(bleed: &Bleed) -> String {
        match (bleed.amount.to_string(), bleed.times) {
            (amount, 1) => amount,
            (amount, times) if amount.contains(['+', '-']) => format!("({amount})*{times}"),
            (amount, times) => format!("{amount}*{times}"),
        }
    }

    /// `a round`, `an hour`, `every 10 minutes`.
    pub(crate) fn pace(&self, every: Seconds) -> String {
        let length = if every == self.rules.round() { "1 round".into() } else { clock::say(every) };
        match length.strip_prefix("1 ").filter(|unit| !unit.contains(' ')) {
            Some("hour") => "an hour".into(),
            Some(unit) => format!("a {unit}"),
            None => format!("every {length}"),
        }
    }

    pub(crate) fn kind(&self, effect: &Lasting) -> String {
        match &effect.kind {
            Kind::Bleed(bleed) => {
                let rate = format!("{} HP {}", Self::loss(bleed), self.pace(bleed.every));
                match (&effect.label, &bleed.grade) {
                    (Some(_), _) => format!("loses {rate}"),
                    _ if bleed.steady_loss() == Some(0) => "bleeds, but loses no HP".into(),
                    (_, Some(grade)) => format!("bleeds {rate} ({grade})"),
                    (_, None) => format!("bleeds {rate}"),
                }
            }
            Kind::Stat { stat, change } => format!("{} {}", self.stat(stat), Self::change(change)),
            Kind::Modifier { to, amount, scale } => self.modifier(to, amount, *scale),
            Kind::RollChange { to, by } => self.roll_change(std::slice::from_ref(to), by),
            Kind::Condition(name) => self.condition(name),
            Kind::Trigger(armed) => self.trigger(armed, effect.pack.as_ref()),
            Kind::Part { part, state, count: Some(count) } => format!("{part} {}: {count}", state.name()),
            Kind::Part { part, state, .. } => {
                let is_limb = self.declared(&part.name, |pack| &pack.parts).is_some_and(|part| part.limb);
                format!(
                    "{part} {}{}",
                    state.name(),
                    if is_limb && state.is_unusable() { " (cannot hold or attack)" } else { "" }
                )
            }
            Kind::Lodged { item, check, unskilled, blocks_healing } => {
                self.lodged(item, *check, unskilled, *blocks_healing)
            }
        }
    }

    /// What is said of a creature when an effect of its ends.
    pub(super) fn ended(&self, effect: &Lasting) -> String {
        match &effect.kind {
            Kind::Trigger(armed) if !effect.after.is_empty() && armed.trigger.can_kill_outright() => {
                "is out of danger".into()
            }
            _ if !effect.after.is_empty() => format!("is spared what was to come ({})", self.kind(effect)),
            Kind::Bleed(_) => match (&effect.label, effect.wound) {
                (Some(label), _) => format!("has taken the last loss ({})", self.condition(label)),
                (None, Some(wound)) => format!("wound {wound} stops bleeding"),
                (None, None) => "stops bleeding".into(),
            },
            Kind::Lodged { item, .. } => format!("is rid of the {item}"),
            Kind::Part { part, state, .. } if state.is_lost() => format!("has the {part} back"),
            Kind::Part { part, state, .. } => format!("{part} no longer {}", state.name()),
            Kind::Trigger(_) => effect.wound.map_or("is rid of an earlier blow's effect".into(), |wound| {
                format!("wound {wound} does no more harm")
            }),
            Kind::Condition(name) if self.has_levels(name) => format!("{A_LEVEL} {}", self.condition(name)),
            Kind::Condition(name) => {
                let label = self.condition(name);
                label.strip_prefix("cannot ").map_or_else(|| format!("{label} ends"), |act| format!("can {act} again"))
            }
            Kind::RollChange { to, by: RollChange::Fails } => format!("no longer fails {}", self.rolls(to)),
            Kind::Stat { .. } | Kind::Modifier { .. } | Kind::RollChange { .. } => {
                format!("{} ends", self.kind(effect))
            }
        }
    }

    /// Levels of one condition are counted, points of one stat are summed, and like changes to several kinds of roll
    /// are said once.
    pub(crate) fn kinds(&self, effects: &[&Lasting]) -> Vec<String> {
        let alike = |a: &&Lasting, b: &&Lasting| match (&a.kind, &b.kind) {
            (Kind::Condition(a), Kind::Condition(b)) => a == b,
            (Kind::RollChange { by: a, .. }, Kind::RollChange { by: b, .. }) => a == b,
            (Kind::Modifier { to, amount, scale }, Kind::Modifier { to: other, amount: same, scale: alike }) => {
                to != other && (amount, scale) == (same, alike)
            }
            _ => stat_points(a).zip(stat_points(b)).is_some_and(|(a, b)| a.0 == b.0),
        };
        let words = |run: &[&Lasting]| {
            let to: Vec<Name> = run.iter().filter_map(|effect| effect.kind_of_roll()).cloned().collect();
            match &run[0].kind {
                Kind::RollChange { by, .. } => self.roll_change(&to, by),
                Kind::Modifier { amount, scale, .. } => self.modifiers(&to, amount, *scale).join(", "),
                Kind::Condition(name) if run.len() > 1 => format!("{} ({} levels)", self.condition(name), run.len()),
                Kind::Stat { stat, .. } if run.len() > 1 => {
                    let points = run.iter().filter_map(|effect| Some(stat_points(effect)?.1));
                    format!("{} {}", self.stat(stat), signed(points.fold(0, i64::saturating_add)))
                }
                Kind::Condition(_)
                | Kind::Stat { .. }
                | Kind::Bleed(_)
                | Kind::Trigger(_)
                | Kind::Part { .. }
                | Kind::Lodged { .. } => self.kind(run[0]),
            }
        };
        effects.chunk_by(alike).map(words).collect()
    }

    /// One line for each run of `effects` that start and end together.
    pub(crate) fn effects(&self, creature: &Creature, effects: &[&Lasting]) -> Vec<Line> {
        let is_simple =
            |effect: &Lasting| !matches!(effect.kind, Kind::Bleed(_) | Kind::Lodged { .. } | Kind::Trigger(_));
        let together =
            |a: &&Lasting, b: &&Lasting| a.until == b.until && a.after == b.after && is_simple(a) && is_simple(b);
        let line = |run: &[&Lasting]| {
            let (first, what) = (run[0], in_a_row(&self.kinds(run)));
            let mut text = match &first.kind {
                Kind::Lodged { .. } => what,
                Kind::Trigger(armed) if armed.trigger.when == When::Accepted => what,
                _ if creature.is_held(first, self.rules).unwrap_or(false) => what,
                _ if first.label.is_some() && first.until.is_empty() => format!("{what} until cleared"),
                _ if first.after.is_empty() => format!("{what} {}", self.lasts(first)),
                _ => self.dormant(&what, first),
            };
            if first.bleed().is_some_and(|bleed| bleed.has_save) {
                text += "; a save after each loss also stops it";
            }
            let mut easings = creature.easings(first, self.rules);
            easings.reverse();
            for (by, to) in easings {
                text += &format!("; {} makes it {to}", self.end(&by));
            }
            Line {
                text,
                urgent: first.bleed().is_some() || first.armed().is_some_and(|armed| armed.trigger.can_kill_outright()),
            }
        };
        effects.chunk_by(together).map(line).collect()
    }

    fn dormant(&self, what: &str, effect: &Lasting) -> String {
        let starts = effect.after.iter().map(|end| match end.time() {
            Some(time) => format!("in {}", self.time_to(time)),
            None => format!("once {}", self.end(end)),
        });
        let starts = joined(starts, "or");
        if effect.until.is_empty() {
            return format!("{what}{} {starts}", if effect.armed().is_some() { "" } else { " for good," });
        }
        let way = |end: &End| if end.is(Cue::Healed) { "healing".into() } else { self.end(end) };
        format!("{what} {starts}, unless prevented by {}", joined(effect.until.iter().map(way), "or"))
    }

    /// As [`Self::until`], unless it is a condition with words of its own for lasting out the fight.
    pub(super) fn lasts(&self, effect: &Lasting) -> String {
        let condition = effect.condition().and_then(|name| self.declared(name, |pack| &pack.conditions));
        match condition.and_then(|condition| condition.until_label.as_ref()) {
            Some(label) if effect.until.iter().any(|end| end.is(Cue::FightEnds)) => format!("until {label}"),
            _ => self.until(&effect.until),
        }
    }

    /// `this round and 2 more`, `for 3 days or until CSW`, `for good`.
    pub(crate) fn until(&self, ends: &[End]) -> String {
        let (lengths, events): (Vec<&End>, Vec<&End>) = ends
            .iter()
            .partition(|end| matches!(end, End::At(_) | End::Rounds(_) | End::Turns { .. } | End::Attacks(_)));
        let mut phrases: Vec<String> = lengths.into_iter().map(|end| format!("for {}", self.end(end))).collect();
        if !events.is_empty() {
            phrases.push(format!("until {}", joined(events.into_iter().map(|end| self.end(end)), "or")));
        }
        if phrases.is_empty() { "for good".into() } else { phrases.join(" or ") }
    }

    pub(crate) fn end(&self, end: &End) -> String {
        match end {
            End::At(time) => clock::say_roughly(time.saturating_sub(self.now)),
            End::Rounds(time) | End::Turns { at: time, .. } => self.rounds_to(*time),
            End::Attacks(1) => "the next attack".into(),
            End::Attacks(left) => format!("the next {left} attacks"),
            End::Cure { cure, by: None } => self.cure_or_better(cure),
            End::Cure { cure, by: Some(by) } if *by <= self.now => format!("{} at once", self.cure_or_better(cure)),
            End::Cure { cure, by: Some(by) } => {
                format!("{} within {}", self.cure_or_better(cure), clock::say_roughly(by.saturating_sub(self.now)))
            }
            End::Aid(modifier) => self.first_aid(*modifier),
            End::NextTurn { edge, is_own, .. } => {
                format!("the {} of {} next turn", edge.name(), if *is_own { "its" } else { "its foe's" })
            }
            End::Save { check, dc, edge } => self.save_ending(check, &dc.to_string(), *edge),
            End::LongRests(1) => "a long rest".into(),
            End::LongRests(left) => format!("{left} long rests"),
            End::When(cues) => cue_words(cues),
        }
    }

    pub(crate) fn cure_or_better(&self, cure: &str) -> String {
        // Where a healing spell stands below the ladder, its first rung is not just any cure.
        let is_below = |(name, other): (&Name, &crate::pack::Cure)| {
            other.restores_hp() && self.pack.rung(other.counts_as.as_ref().unwrap_or(name)).is_none()
        };
        if self.pack.rung(cure) == Some(0) && !self.pack.cures.iter().any(is_below) {
            "any cure".into()
        } else {
            self.cure(cure)
        }
    }

    /// `this round and 2 more`. The clock stands still within a round, so the first of them is this one.
    pub(crate) fn rounds_to(&self, time: Seconds) -> String {
        match time.saturating_sub(self.now).div_ceil(self.rules.round()) {
            0 | 1 => "the rest of this round".into(),
            2 => "this round and the next".into(),
            rounds @ ..=100 => format!("this round and {} more", rounds - 1),
            _ => self.time_to(time),
        }
    }

    pub(crate) fn time_to(&self, time: Seconds) -> String {
        self.length(time.saturating_sub(self.now))
    }

    /// In rounds if it is short enough to matter in a fight, and otherwise roughly.
    pub(crate) fn length(&self, length: Seconds) -> String {
        let round = self.rules.round();
        if clock::is_in_rounds(length, round) {
            clock::say_in_rounds(length, round)
        } else {
            clock::say_roughly(length)
        }
    }

    pub(crate) fn healing(&self, wound: &Wound) -> String {
        if wound.healed {
            return "healed, but for what it left".into();
        }
        let way = |end: &End| match (end.time(), &wound.convalescence, end) {
            (Some(time), ..) if time <= self.now => "as soon as nothing is lodged in it".into(),
            (Some(time), Some(_), _) => match wound.rest_ends() {
                Some(rest_ends) => {
                    let days = |length: Seconds| {
                        if length.is_multiple_of(clock::DAY) {
                            count(length / clock::DAY, "day")
                        } else {
                            clock::say_roughly(length)
                        }
                    };
                    format!(
                        "after {} of rest and {} of recovery",
                        days(rest_ends.saturating_sub(self.now)),
                        days(time.saturating_sub(rest_ends))
                    )
                }
                None => format!("after {} more of recovery", self.end(end)),
            },
            (_, _, End::NextTurn { .. }) => format!("at {}", self.end(end)),
            _ if end.is_in_combat_time() || is_rest(end) => format!("after {}", self.end(end)),
            _ if end.is(Cue::Magic) || end.is(Cue::Healing) => format!("with {}", self.end(end)),
            (Some(_), ..) => format!("in {}", self.end(end)),
            (_, _, End::When(_)) => format!("once {}", self.end(end)),
            _ => format!("with {}", self.end(end)),
        };
        let kind = match (&wound.convalescence, &wound.grade) {
            (Some(convalescence), _) => format!("break level {}: ", convalescence.level),
            (None, Some(grade)) => format!("{grade}: "),
            (None, None) => String::new(),
        };
        match &wound.until[..] {
            [] => format!("{kind}never heals"),
            [only @ End::Cure { cure, .. }] if self.pack.rung(cure) != Some(0) => {
                format!("{kind}heals only {}", way(only))
            }
            ends => format!("{kind}heals {}", joined(ends.iter().map(way), "or")),
        }
    }

    /// Each cure that it is too late for.
    pub(crate) fn missed(&self, wound: &Wound) -> Vec<String> {
        let missed = |(cure, by): &(Name, Seconds)| {
            let ago = clock::say_roughly(self.now.saturating_sub(*by));
            format!("too late for {}: the deadline passed {ago} ago, on {}", self.cure(cure), clock::say_moment(*by))
        };
        wound.missed.iter().map(missed).collect()
    }

    /// When an untreated creature dies. A death save comes before its round is over, so in a turn order the dying count turns.
    pub(crate) fn dies_in(&self, creature: &Creature, DiesIn { soonest, latest }: DiesIn) -> String {
        let round = self.rules.round();
        let turns = (creature.is_dying(self.rules) && clock::is_in_rounds(soonest, round))
            .then(|| creature.turns_within(soonest / round))
            .flatten();
        let first = match turns {
            None | Some(0) => format!("in {}", self.length(soonest)),
            Some(1) => "on its next turn".into(),
            Some(turns) => format!("in {turns} turns"),
        };
        match latest {
            None => format!("may die {first}"),
            Some(latest) if latest == soonest => format!("dies {first}"),
            Some(latest)
                if turns > Some(0) || clock::is_in_rounds(soonest, round) && !clock::is_in_rounds(latest, round) =>
            {
                format!("may die {first}, and will within {}", self.length(latest))
            }
            Some(latest) if clock::is_in_rounds(soonest, round) => {
                format!("dies in {} to {} rounds", soonest / round, latest / round)
            }
            Some(latest) => format!("dies in {} to {}", clock::say_roughly(soonest), clock::say_roughly(latest)),
        }
    }
}

/// The stat that an effect changes by a known number of points, and by how many.
pub(super) fn stat_points(effect: &Lasting) -> Option<(&Name, i64)> {
    let Kind::Stat { stat, change: Change::Points(points) } = &effect.kind else { return None };
    Some((stat, points.constant().ok()??))
}

/// `twice`, `3 times`.
pub(super) fn how_often(times: u64) -> String {
    match times {
        1 => "once".into(),
        2 => "twice".into(),
        _ => format!("{times} times"),
    }
}

fn is_rest(end: &End) -> bool {
    matches!(end, End::LongRests(_)) || end.is(Cue::ShortRest) || end.is(Cue::LongRest)
}

pub(super) fn cue_words(cues: &[Cue]) -> String {
    let words = |cue: &Cue| match cue {
        Cue::Healed => "healed",
        Cue::Mends => "it mends",
        Cue::BleedingStops => "the bleeding stops",
        Cue::HpAboveZero => "HP is above 0",
        Cue::RestEnds => "the rest period ends",
        Cue::FightEnds => "the fight ends",
        Cue::Bandage => "a bandage",
        Cue::Extraction => "it is pulled out",
        Cue::Amputation => "amputation",
        Cue::TurnStarts => "its turn starts",
        Cue::TurnEnds => "its turn ends",
        Cue::TakesDamage => "it takes damage",
        Cue::DropsToZero => "it drops to 0 HP",
        Cue::ShortRest => "a short rest",
        Cue::LongRest => "a long rest",
        Cue::Magic => "any magical healing",
        Cue::Healing => "any healing",
        Cue::Acts => "it acts in a fight",
    };
    joined(cues.iter().map(words), "and")
}

pub(super) fn signed(amount: impl ToString) -> String {
    let amount = amount.to_string();
    if amount.starts_with('-') { amount } else { format!("+{amount}") }
}

/// `a, b, c`, or with semicolons if any of them is itself a list.
pub(crate) fn in_a_row(items: &[String]) -> String {
    items.join(if items.iter().any(|item| item.contains(", ")) { "; " } else { ", " })
}

/// `a, b or c`.
pub(crate) fn joined<T: AsRef<str>>(items: impl IntoIterator<Item = T>, last: &str) -> String {
    let items: Vec<T> = items.into_iter().collect();
    match &items[..] {
        [] => String::new(),
        [only] => only.as_ref().into(),
        [rest @ .., end] => {
            format!("{} {last} {}", rest.iter().map(T::as_ref).collect::<Vec<_>>().join(", "), end.as_ref())
        }
    }
}
