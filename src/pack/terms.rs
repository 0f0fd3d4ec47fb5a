//! The terms that a pack declares before its tables use them.

use crate::clock::{Length, Unit};
use crate::dice::Dice;
use crate::effect::{Effect, Ending, Guard, Span};
use crate::error::{Error, Result};
use crate::names::{Name, excerpt, key, plain_dashes, suggestion};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a modifier's points are points of. The two are totalled apart and never converted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Scale {
    /// Points on a d100.
    Percent,
    /// Points on a d20.
    #[default]
    D20,
}

/// A figure that a GM can change without editing the pack.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Setting {
    pub value: i64,
    /// The unit of a length of time; none for a plain number.
    pub unit: Option<Unit>,
    /// The least that a GM can set it to.
    pub min: Option<i64>,
    /// The words that it can be, if it is no number. The value is then a place among them.
    pub choices: Vec<Name>,
    pub help: Name,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Condition {
    pub label: Name,
    pub help: Name,
    pub implies: Vec<Name>,
    /// Conditions that this one overrules.
    pub hides: Vec<Name>,
    /// Conditions that keep this one from ending by itself.
    pub held_by: Vec<Name>,
    pub down: bool,
    pub stops_action: bool,
    /// The creature has nothing to do or decide on its turn.
    pub idle: bool,
    /// The creature goes first in each round.
    pub acts_first: bool,
    pub boon: bool,
    pub until: Option<Vec<Ending>>,
    /// What its usual end is called, where that only stands in for something that the GM clears it for.
    pub until_label: Option<Name>,
    /// Other names that a GM may call it by.
    pub aka: Vec<Name>,
    /// Modifiers, changes to stats and triggers that hold while it does.
    pub effects: Vec<Effect>,
    /// Its highest level, if each cause adds one.
    pub levels: Option<i64>,
    pub dies_at: Option<i64>,
    /// A rest or a cure takes off only one level.
    pub one_level_at_a_time: bool,
    /// A second cause lasts on from the end of the first.
    pub durations_add: bool,
    /// Conditions that it ends.
    pub ends: Vec<Name>,
    pub resists: Vec<Name>,
    pub immune: Vec<Name>,
}

impl Condition {
    /// Whether it does anything besides being true, and implying or hiding others.
    pub(crate) fn is_active(&self) -> bool {
        !(self.effects.is_empty() && self.ends.is_empty() && self.resists.is_empty() && self.immune.is_empty())
            || self.levels.is_some()
            || self.durations_add
    }
}

/// A kind of roll that a modifier can apply to.
#[derive(Clone, Debug, Default)]
pub(crate) struct ModifierScope {
    pub label: Name,
    /// The wider kind whose modifiers also count.
    pub within: Option<Name>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BodyPart {
    pub of: Option<Name>,
    pub paired: bool,
    pub limb: bool,
    /// The bodies that never had it.
    pub absent_if: Option<Guard>,
    /// What other bodies have in its place. The first whose guard holds is used.
    pub stand_ins: Vec<(Guard, Name)>,
    /// How many there are, for teeth and the like.
    pub count: Option<i64>,
    /// The condition of a creature that can use neither of a pair.
    pub both: Option<Name>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Cure {
    pub label: Name,
    pub help: Name,
    pub restores: Restores,
    pub counts_as: Option<Name>,
    /// From this rank, a caster's spell counts as that cure.
    pub specialist: Option<(i64, Name)>,
    /// It is no magic, and so ends nothing that waits for any.
    pub is_mundane: bool,
    /// Conditions, of which it ends the first that its patient has.
    pub ends: Vec<Name>,
    pub ends_all: bool,
    pub stabilises: bool,
    /// Other names that a GM may call it by. Several cures can share one.
    pub aka: Vec<Name>,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Restores {
    #[default]
    Nothing,
    Hp(Dice),
    AllHp,
}

#[derive(Clone, Debug)]
pub(crate) struct BleedGrade {
    pub amount: Dice,
    pub times: Dice,
    pub every: Span,
    pub until: Option<Vec<Ending>>,
    /// Tried after each loss.
    pub stops_if: Option<Guard>,
    /// The first treatment that fits turns the bleed into that grade.
    pub eases: Vec<(Ending, Name)>,
}

/// One way that a named value can turn out. The first whose guard holds is used.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub guard: Option<Guard>,
    pub value: Dice,
    /// For a value that is tested as yes or no: this answer, as a clause.
    pub reads: Option<Name>,
}

/// Rest and recovery by break level.
#[derive(Clone, Debug)]
pub(crate) struct Breaks {
    /// Days of rest, from level 1 up.
    pub rest_days: Vec<Dice>,
    /// Recovery is the rest multiplied by this less the bonus, and by at least 1.
    pub recovery: Dice,
    pub recovery_bonus: Dice,
    /// Whether a day's exertion does no harm.
    pub withstands: Guard,
    /// The cure that ends both rest and recovery.
    pub cure: Option<Name>,
}

impl Setting {
    const LIMIT: i64 = 1_000_000_000;

    /// The choices of a setting that is a flag.
    pub(crate) const FLAG: [&str; 2] = ["off", "on"];

    /// The word that it is set to, if it has choices.
    pub(crate) fn choice(&self) -> Option<&Name> {
        self.choices.get(usize::try_from(self.value).ok()?)
    }

    fn with_choice(&self, name: &str, text: &str) -> Result<Self> {
        let choices = || self.choices.iter().map(AsRef::as_ref);
        let place = match choices().eq(Self::FLAG) {
            true => super::fact::read_flag(text).map(usize::from),
            false => choices().position(|choice| key(choice) == key(text)),
        };
        let unknown =
            || Error::bad_input(format!("{name} cannot be `{}`; {}", excerpt(text), suggestion(text, choices())));
        Ok(Self { value: place.ok_or_else(unknown)? as i64, ..self.clone() })
    }

    /// This setting with the value that a person typed.
    pub(crate) fn with(&self, name: &str, text: &str) -> Result<Self> {
        if !self.choices.is_empty() {
            return self.with_choice(name, text);
        }
        let number = plain_dashes(text.trim()).parse::<i64>().ok();
        let (value, unit) = match (self.unit, number) {
            (None, Some(number)) => (number, None),
            (None, None) => {
                return Err(Error::bad_input(format!("{name} takes a whole number, not `{}`", excerpt(text))));
            }
            (Some(_), Some(seconds)) if name == "round" => (seconds, Some(Unit::Second)),
            (Some(_), _) => match Length::parse(text)? {
                Length { rounds: 0, seconds } => (seconds as i64, Some(Unit::Second)),
                Length { rounds, seconds: 0 } if name != "round" => (rounds as i64, Some(Unit::Round)),
                _ => return Err(Error::bad_input(format!("{name} cannot be `{}`", excerpt(text)))),
            },
        };
        if name == "round" && !(1..=3_600).contains(&value) {
            return Err(Error::limit("a round lasts from 1 second to 1 hour"));
        }
        if !(-Self::LIMIT..=Self::LIMIT).contains(&value) {
            return Err(Error::limit(format!("{name} is past the limit of 1,000,000,000")));
        }
        Ok(Self { value, unit, ..self.clone() })
    }
}

impl Cure {
    pub(crate) fn restores_hp(&self) -> bool {
        !matches!(self.restores, Restores::Nothing)
    }
}
