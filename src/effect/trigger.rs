//! Effects that hang on a save, or that wait for something to happen.

use super::{Cue, Deed, Effect, Span};
use crate::dice::Dice;
use crate::names::Name;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Save {
    /// One of the pack's checks.
    pub check: Name,
    pub dc: Dice,
    /// A pass takes half the damage of a failure.
    pub half: bool,
    pub failed: Vec<Effect>,
    pub passed: Vec<Effect>,
}

/// A creature stores its triggers whole, so a later change to their pack cannot strand them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Trigger {
    pub when: When,
    pub effects: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(strum::EnumCount))]
pub(crate) enum When {
    Each(Cue),
    Every(Span),
    /// Once, as soon as its `after` lets it start.
    Started,
    /// Once, if the GM accepts it.
    Accepted,
}

impl Trigger {
    pub(crate) fn can_kill_outright(&self) -> bool {
        self.has_deed(|deed| *deed == Deed::Die)
    }

    pub(crate) fn kills_or_maims(&self) -> bool {
        self.can_kill_outright() || self.has_deed(|deed| matches!(deed, Deed::Part { state, .. } if state.is_lost()))
    }

    fn has_deed(&self, fits: impl Fn(&Deed) -> bool) -> bool {
        Effect::any(&self.effects, |effect| fits(&effect.deed))
    }
}
