//! An effect as the grammar has read it, before it is written into a pack.

use crate::pack::Range;

/// The cure that stands for whatever a row's note says will end an effect.
pub(in crate::exchange) const REMEDY: &str = "remedy";
const LONGEST_REMEDY: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::exchange) struct Rule {
    pub deed: Deed,
    /// What ends it, in the pack format's words.
    pub until: Vec<String>,
    /// How long it is put off.
    pub after: Option<String>,
    pub on_attacker: bool,
    pub guard: Option<Guard>,
    /// The save that decides it, and what that has to come to.
    pub save: Option<(Save, Outcome)>,
    /// It waits for the GM to accept it.
    pub suggested: bool,
}

/// A stat, a kind of roll or a condition is named by its id in a pack, or else in the row's own words.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::exchange) enum Deed {
    Damage {
        dice: String,
        kind: Option<&'static str>,
    },
    Multiply {
        times: u32,
        dice_only: bool,
    },
    /// The weapon's dice are at their `max`, count `half`, are rolled `again`, or gain a `die`.
    Weapon(&'static str),
    IgnoreArmor,
    HpTo(i64),
    MaxHp {
        by: String,
        every: Option<String>,
    },
    Regain {
        amount: String,
        is_temporary: bool,
    },
    Dies,
    /// Damage that repeats. With a `kind`, it is no bleeding: a burn, say.
    Bleed {
        amount: String,
        every: Option<String>,
        kind: Option<&'static str>,
    },
    GradedBleed(&'static str),
    StatBy {
        stat: String,
        by: String,
    },
    StatTimes {
        stat: String,
        times: &'static str,
    },
    /// `by` is an amount, `advantage` or `disadvantage`.
    Modifier {
        to: Vec<String>,
        by: String,
    },
    Condition {
        name: String,
        levels: Option<String>,
    },
    Part {
        side: Option<&'static str>,
        part: &'static str,
        state: &'static str,
        count: Option<String>,
    },
    Item {
        item: &'static str,
        fate: &'static str,
    },
    Heals(Vec<String>),
    /// Rolls the table with this id.
    Table(String),
    /// Does what another row does, with any other DC for its saves.
    Like(Model, Option<u8>),
}

/// The row that another is like.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::exchange) enum Model {
    Before,
    At(Range),
    Named(String),
}

/// A test in the pack format's words, and whether it must hold or fail.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::exchange) struct Guard {
    pub test: String,
    pub wanted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::exchange) struct Save {
    pub ability: &'static str,
    pub dc: u8,
    /// It is made again and again, at this moment.
    pub when: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::exchange) enum Outcome {
    Failed,
    Passed,
    /// Either: passing halves the damage.
    Halved,
}

impl Guard {
    pub(super) fn opposite(&self) -> Self {
        Self { test: self.test.clone(), wanted: !self.wanted }
    }

    pub(in crate::exchange) fn is_chance(&self) -> bool {
        self.test.contains("<=")
    }
}

impl From<Deed> for Rule {
    fn from(deed: Deed) -> Self {
        Self { deed, until: Vec::new(), after: None, on_attacker: false, guard: None, save: None, suggested: false }
    }
}

impl Rule {
    /// Whether a length of time that is given for a whole list is its own too. Getting up ends being prone, rest ends
    /// fatigue, and a bleed or a broken bone keeps to its own time.
    pub(super) fn is_open_ended(&self) -> bool {
        self.can_be_timed()
            && !self.deed.is_bleed()
            && !["prone", "fatigue", "exhaustion", "blood loss"].iter().any(|name| self.deed.is_condition(name))
            && !matches!(self.deed, Deed::Part { state: "broken", .. })
    }

    /// Whether it can be given an end, which for what is put off is what prevents it.
    pub(super) fn can_end(&self) -> bool {
        self.deed.lasts() || self.after.is_some()
    }

    pub(super) fn can_be_timed(&self) -> bool {
        self.deed.lasts() && self.until.is_empty() && !self.deed.is_loss()
    }

    pub(in crate::exchange) fn is_timed(&self) -> bool {
        self.until.iter().any(|end| is_length(end))
    }

    pub(in crate::exchange) fn recurs(&self) -> bool {
        self.save.is_some_and(|(save, _)| save.when.is_some())
    }

    /// Whether it would kill or maim someone if it were wrong.
    pub(super) fn is_grave(&self) -> bool {
        (self.deed.is_bleed() && !self.is_timed())
            || self.deed.is_loss()
            || matches!(self.deed, Deed::Dies | Deed::HpTo(_))
    }

    /// Whether both say the same kind of thing about the same target, so that one restates the other.
    pub(super) fn restates(&self, other: &Self) -> bool {
        use Deed::*;
        let alike = match (&self.deed, &other.deed) {
            (
                StatBy { stat: a, .. } | StatTimes { stat: a, .. },
                StatBy { stat: b, .. } | StatTimes { stat: b, .. },
            )
            | (Condition { name: a, .. }, Condition { name: b, .. }) => a == b,
            (Modifier { to: a, .. }, Modifier { to: b, .. }) => a == b,
            (Part { part: a, state: x, side: s, .. }, Part { part: b, state: y, side: t, .. }) => {
                a == b && x == y && (s == t || s.is_none() || t.is_none())
            }
            (a, Bleed { .. } | GradedBleed(_)) => a.is_bleed() || a.is_condition("blood loss"),
            (Damage { .. }, Damage { .. }) | (Multiply { .. }, Multiply { .. }) | (Heals(_), Heals(_)) => true,
            (a, b) => a == b,
        };
        alike && self.on_attacker == other.on_attacker
    }
}

/// Whether an ending is a length of time, and no event.
pub(in crate::exchange) fn is_length(end: &str) -> bool {
    !is_remedy(end)
        && (end.starts_with(|c: char| c.is_ascii_digit()) || end.ends_with(" round") || end.ends_with("next turn"))
}

/// An ending that only the GM can call, such as "it wipes its visor". It keeps its words, if they fit on a button.
pub(super) fn remedy(words: &str) -> String {
    if words.len() <= LONGEST_REMEDY { format!("{REMEDY}:{words}") } else { REMEDY.into() }
}

pub(in crate::exchange) fn is_remedy(end: &str) -> bool {
    end.starts_with(REMEDY)
}

impl Deed {
    pub(super) fn condition(name: &str) -> Self {
        Self::Condition { name: name.into(), levels: None }
    }

    pub(in crate::exchange) fn is_condition(&self, wanted: &str) -> bool {
        matches!(self, Self::Condition { name, .. } if name == wanted)
    }

    /// Whether it can be given an end.
    pub(in crate::exchange) fn lasts(&self) -> bool {
        self.is_penalty() || self.is_bleed() || matches!(self, Self::Condition { .. } | Self::Part { .. })
    }

    pub(super) fn is_penalty(&self) -> bool {
        matches!(self, Self::StatBy { .. } | Self::StatTimes { .. } | Self::Modifier { .. } | Self::MaxHp { .. })
    }

    /// Whether two of it come to more than one.
    pub(super) fn adds_up(&self) -> bool {
        self.is_penalty() || matches!(self, Self::Damage { .. } | Self::Bleed { .. } | Self::Weapon("die"))
    }

    pub(in crate::exchange) fn is_bleed(&self) -> bool {
        matches!(self, Self::Bleed { .. } | Self::GradedBleed(_))
    }

    pub(in crate::exchange) fn is_loss(&self) -> bool {
        matches!(self, Self::Part { state: "severed" | "destroyed", .. })
    }

    /// How a wound heals is a setting of its row, and no effect that could wait for the GM.
    pub(in crate::exchange) fn can_be_suggested(&self) -> bool {
        !matches!(self, Self::Heals(_))
    }

    /// Whether it says how the weapon's own damage is rolled.
    pub(super) fn is_about_weapon(&self) -> bool {
        matches!(self, Self::Multiply { .. } | Self::Weapon(_))
    }

    /// Whether it is part of the blow's damage.
    pub(super) fn is_damage(&self) -> bool {
        matches!(self, Self::Damage { .. } | Self::Multiply { .. } | Self::Weapon(_) | Self::IgnoreArmor)
    }

    pub(super) fn is_boon(&self) -> bool {
        match self {
            Self::Modifier { to, .. }
                if to[0].contains("attacks_against") || to[0].starts_with("attacks against it") =>
            {
                false
            }
            Self::Modifier { by, .. } | Self::StatBy { by, .. } => !by.starts_with('-') && by != "disadvantage",
            deed => deed.is_condition("initiative") || matches!(deed, Self::Regain { .. }),
        }
    }
}
