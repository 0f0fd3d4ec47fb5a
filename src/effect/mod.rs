//! What a rule can do, when it applies, and when it ends.

mod ending;
mod footprint;
mod guard;
mod part;
mod target;
mod trigger;

pub(crate) use ending::{Cue, Edge, Ending, Span};
pub(crate) use footprint::{Ailment, Aspect, Cause, Footprint, HP, MAX_HP, TableRef};
pub(crate) use guard::{Comparison, Guard, Test};
pub(crate) use part::{Part, PartRef, PartState, Side, SideRule};
pub(crate) use target::{Pair, Target};
pub(crate) use trigger::{Save, Trigger, When};

use crate::dice::Dice;
use crate::names::Name;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A pattern for every deed that is over at once.
macro_rules! instant_deed {
    () => {
        Deed::Group
            | Deed::Damage { .. }
            | Deed::Multiply { .. }
            | Deed::IgnoreArmor
            | Deed::Weapon(_)
            | Deed::Regain(_)
            | Deed::TempHp(_)
            | Deed::HpTo(_)
            | Deed::Die
            | Deed::EndConditions(_)
            | Deed::Save(_)
            | Deed::Item { .. }
            | Deed::SetFlag { .. }
            | Deed::Site(_)
            | Deed::Side(_)
            | Deed::Heals(_)
            | Deed::Break { .. }
            | Deed::Table(_)
            | Deed::SelfInflicted { .. }
            | Deed::Note(_)
    };
}

/// A pattern for every deed that leaves something on its target. With [`instant_deed`] it covers them all, so a match
/// that treats a whole family alike stays exhaustive without naming each member.
macro_rules! lasting_deed {
    () => {
        Deed::Bleed(_)
            | Deed::Stat { .. }
            | Deed::Modifier { .. }
            | Deed::RollChange { .. }
            | Deed::Condition { .. }
            | Deed::Trigger(_)
            | Deed::Part { .. }
            | Deed::Lodged { .. }
    };
}
pub(crate) use {instant_deed, lasting_deed};

/// One step of a table or a row. Those inside a [`Trigger`] are stored with campaigns, so a change needs a default.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Effect {
    /// It happens only if this holds.
    pub guard: Option<Guard>,
    /// The name of the roll that its guard makes.
    pub roll: Option<Name>,
    /// Whom it lands on. Left out, it follows the effect around it, and in the end the victim.
    pub target: Option<Target>,
    /// It ends at the first of these. Left out, it follows the effect around it, and in the end its own default.
    pub until: Option<Vec<Ending>>,
    /// It starts at the first of these, or at once if there are none.
    pub after: Vec<Ending>,
    pub deed: Deed,
    /// What goes with it, sharing its target and its end. Skipped if the deed had nothing to act on.
    pub then: Vec<Effect>,
    /// What happens instead if the guard fails.
    pub otherwise: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(strum::EnumCount))]
pub(crate) enum Deed {
    /// Nothing of its own: it only groups other effects.
    Group,
    /// Extra damage, which is never multiplied with the weapon's or reduced by armour.
    Damage {
        dice: Dice,
        times: i64,
        /// Left out, it is of the blow's own type.
        damage_type: Option<Name>,
    },
    /// Replaces any earlier multiplier on the weapon's damage.
    Multiply {
        times: i64,
        dice_only: bool,
        drains: Option<Name>,
    },
    IgnoreArmor,
    Weapon(WeaponRoll),
    Regain(Dice),
    TempHp(Dice),
    /// Hit points fall to this, unless the damage took them lower.
    HpTo(Dice),
    Die,
    Bleed(Bleeding),
    Stat {
        stat: Name,
        change: Change<Dice>,
    },
    Modifier {
        to: Vec<Name>,
        by: Dice,
    },
    /// A modifier that is no fixed number.
    RollChange {
        to: Vec<Name>,
        by: RollChange,
    },
    Condition {
        names: Vec<Name>,
        /// One, if left out.
        levels: Option<Dice>,
    },
    EndConditions(Vec<Name>),
    Save(Box<Save>),
    Trigger(Arc<Trigger>),
    Part {
        part: PartRef,
        state: PartState,
        count: Option<Dice>,
    },
    Item {
        item: Name,
        state: ItemState,
        from: Option<PartRef>,
    },
    Lodged {
        item: Name,
        check: i64,
        unskilled: Dice,
        blocks_healing: bool,
    },
    SetFlag {
        fact: Name,
        to: bool,
    },
    Site(PartRef),
    Side(SideRule),
    Heals(Mending),
    Break {
        level: usize,
        assumed: bool,
    },
    Table(Name),
    /// The victim strikes itself, on the table and with the damage that two of its facts name.
    SelfInflicted {
        table: Name,
        dealing: Option<Name>,
    },
    Note(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Bleeding {
    /// One of the pack's named grades.
    Graded(Name),
    Plain {
        amount: Dice,
        every: Span,
        roll_once: bool,
    },
}

/// What becomes of the roll for a weapon's damage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum WeaponRoll {
    Max,
    Half,
    /// Its dice are rolled once more, and added.
    Again,
    /// One more of its dice is rolled, and added.
    Die,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RollChange {
    Advantage,
    Disadvantage,
    /// It fails with no roll.
    Fails,
    /// These are rolled each time, and added.
    Dice(Dice),
}

impl RollChange {
    pub(crate) const WORDS: [(&'static str, Self); 3] =
        [("advantage", Self::Advantage), ("disadvantage", Self::Disadvantage), ("fails", Self::Fails)];

    pub(crate) fn named(word: &str) -> Option<Self> {
        Self::WORDS.into_iter().find_map(|(own, change)| (own == word).then_some(change))
    }

    pub(crate) fn word(&self) -> Option<&'static str> {
        Self::WORDS.into_iter().find_map(|(word, change)| (change == *self).then_some(word))
    }
}

/// How a stat changes. Points apply first, then the worst fraction, then the lowest cap.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Change<Amount> {
    Points(Amount),
    Percent(Amount),
    Times(Fraction),
    /// No more than this share of the base score.
    AtMost(Fraction),
}

/// A numerator that is not negative, over a positive denominator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Fraction(pub u32, pub u32);

/// What becomes of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ItemState {
    Dropped,
    Lost,
    Broken,
    Destroyed,
}

/// How a wound heals: at the first of `until`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Mending {
    pub grade: Option<Name>,
    pub until: Vec<Ending>,
}

impl Effect {
    pub(crate) fn of(deed: Deed) -> Self {
        let (after, then, otherwise) = (Vec::new(), Vec::new(), Vec::new());
        Self { guard: None, roll: None, target: None, until: None, after, deed, then, otherwise }
    }

    /// What it does once the GM accepts it, if it is only suggested.
    pub(crate) fn once_accepted(&self) -> Option<Self> {
        let Deed::Trigger(trigger) = &self.deed else { return None };
        let inner = trigger.effects.first().filter(|_| trigger.when == When::Accepted)?;
        Some(Self {
            guard: self.guard.clone(),
            target: self.target,
            otherwise: self.otherwise.clone(),
            ..inner.clone()
        })
    }

    /// Visits each of `effects` and everything nested in them.
    pub(crate) fn walk<'a>(effects: &'a [Self], visit: &mut impl FnMut(&'a Self)) {
        for effect in effects {
            visit(effect);
            effect.nested().into_iter().for_each(|nested| Self::walk(nested, visit));
        }
    }

    /// Whether any of `effects`, or any that is nested in them, passes `test`.
    pub(crate) fn any(effects: &[Self], test: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        Self::walk(effects, &mut |effect| found = found || test(effect));
        found
    }

    /// The lists of effects inside it.
    pub(crate) fn nested(&self) -> [&[Self]; 4] {
        #[allow(unreachable_patterns, reason = "a save and a trigger are in their families too")]
        let [first, second]: [&[Self]; 2] = match &self.deed {
            Deed::Save(save) => [&save.failed, &save.passed],
            Deed::Trigger(trigger) => [&trigger.effects, &[]],
            instant_deed!() | lasting_deed!() => [&[], &[]],
        };
        [first, second, &self.then, &self.otherwise]
    }
}

impl Deed {
    /// Whether it can be worked out afresh, with no dice, each time that it is looked at. Only then can a condition carry it.
    pub(crate) fn is_steady(&self) -> bool {
        match self {
            Self::Modifier { by, .. } | Self::Stat { change: Change::Points(by) | Change::Percent(by), .. } => {
                !by.has_dice()
            }
            Self::Stat { .. } | Self::RollChange { .. } => true,
            Self::Trigger(trigger) => matches!(trigger.when, When::Each(_)),
            Self::Bleed(_) | Self::Condition { .. } | Self::Part { .. } | Self::Lodged { .. } | instant_deed!() => {
                false
            }
        }
    }

    pub(crate) fn trigger(&self) -> Option<&Trigger> {
        if let Self::Trigger(trigger) = self { Some(trigger) } else { None }
    }
}

impl ItemState {
    pub(crate) const ALL: [Self; 4] = [Self::Dropped, Self::Lost, Self::Broken, Self::Destroyed];

    pub(crate) fn name(self) -> &'static str {
        ["dropped", "lost", "broken", "destroyed"][self as usize]
    }
}
