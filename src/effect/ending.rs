//! When an effect or a wound ends, as a pack states it.

use super::Target;
use crate::clock::Unit;
use crate::dice::Dice;
use crate::names::Name;
use serde::{Deserialize, Serialize};

/// A length of time that may still need rolling or looking up.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Span {
    Of(Dice, Unit),
    Setting(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(strum::EnumCount))]
pub(crate) enum Ending {
    /// In rounds, this costs exactly that many turns.
    After(Span),
    ThisRound,
    /// Until the round after this one ends, whatever the turn order.
    NextRound,
    Attacks(Dice),
    /// This cure or a stronger one, perhaps by a deadline.
    Cure {
        cure: Name,
        within: Option<Span>,
    },
    /// First Aid, with this modifier to the skill.
    Aid(i64),
    /// All of these at once.
    When(Vec<Cue>),
    /// The next turn of one of the two creatures; with none, of whichever has the effect.
    NextTurn {
        edge: Edge,
        of: Option<Target>,
    },
    /// A save that is made on each of the creature's turns.
    Save {
        check: Name,
        dc: Dice,
        edge: Edge,
    },
    LongRests(Dice),
}

/// One end of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Edge {
    Start,
    End,
}

impl Ending {
    /// For a wound that is no more than its passing effects.
    pub(crate) fn at_once() -> Self {
        Self::After(Span::Of(Dice::number(0), Unit::Second))
    }
}

impl Edge {
    pub(crate) fn cue(self) -> Cue {
        match self {
            Self::Start => Cue::TurnStarts,
            Self::End => Cue::TurnEnds,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::End => "end",
        }
    }
}

/// Something that happens to a creature, or is true of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(strum::EnumCount))]
pub(crate) enum Cue {
    /// The wound has healed, by any means.
    Healed,
    /// The wound heals with time.
    Mends,
    BleedingStops,
    HpAboveZero,
    RestEnds,
    FightEnds,
    /// First Aid that needs no roll.
    Bandage,
    Extraction,
    Amputation,
    TurnStarts,
    TurnEnds,
    TakesDamage,
    DropsToZero,
    /// A long rest is a short one too.
    ShortRest,
    LongRest,
    /// Any magical cure.
    Magic,
    /// It regains any hit points.
    Healing,
    /// Its turn comes up in the turn order, and it can act. Turns that are skipped or rested through do not count.
    Acts,
}

impl Cue {
    /// Those that can set off a trigger.
    pub(crate) const OF_TRIGGERS: [Self; 7] = [
        Self::TurnStarts,
        Self::TurnEnds,
        Self::Acts,
        Self::TakesDamage,
        Self::DropsToZero,
        Self::ShortRest,
        Self::LongRest,
    ];

    /// Those that can end an effect.
    pub(crate) const ALL: [Self; 15] = [
        Self::Healed,
        Self::Mends,
        Self::BleedingStops,
        Self::HpAboveZero,
        Self::RestEnds,
        Self::FightEnds,
        Self::Bandage,
        Self::Extraction,
        Self::Amputation,
        Self::TakesDamage,
        Self::DropsToZero,
        Self::ShortRest,
        Self::LongRest,
        Self::Magic,
        Self::Healing,
    ];

    /// How a pack writes it.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Healed => "healed",
            Self::Mends => "mends",
            Self::BleedingStops => "bleeding stops",
            Self::HpAboveZero => "hp above 0",
            Self::RestEnds => "rest ends",
            Self::FightEnds => "fight ends",
            Self::Bandage => "bandage",
            Self::Extraction => "extraction",
            Self::Amputation => "amputation",
            Self::TurnStarts => "turn starts",
            Self::TurnEnds => "turn ends",
            Self::TakesDamage => "takes damage",
            Self::DropsToZero => "drops to 0",
            Self::ShortRest => "short rest",
            Self::LongRest => "long rest",
            Self::Magic => "any magic",
            Self::Healing => "any healing",
            Self::Acts => "acts",
        }
    }
}
