//! Which ends an untreated creature may still meet. This may allow too much, but never less than `settle` does.

use super::{Creature, End, Lasting, Wound};
use crate::clock::Seconds;
use crate::effect::Cue;

/// A creature that nobody treats up to `last`.
#[derive(Clone, Copy)]
pub(super) struct Outlook<'a> {
    pub creature: &'a Creature,
    pub last: Seconds,
    pub hp_may_rise: bool,
}

impl Outlook<'_> {
    /// Whether an end of `effect` may be met. With no effect, whatever hangs on a wound is taken to be possible.
    pub(super) fn may_meet(self, end: &End, effect: Option<&Lasting>) -> bool {
        match end {
            End::At(time) | End::Rounds(time) | End::Turns { at: time, .. } | End::NextTurn { at: time, .. } => {
                *time <= self.last
            }
            End::Save { .. } => true,
            End::Attacks(left) | End::LongRests(left) => *left <= 0,
            End::Cure { .. } | End::Aid(_) => false,
            End::When(cues) => cues.iter().all(|&cue| self.may_come(cue, effect)),
        }
    }

    /// When a wound heals, if nothing but time can heal it.
    pub(super) fn heals_only_at(self, wound: &Wound) -> Option<Seconds> {
        let is_timed = wound.until.iter().all(|end| end.time().is_some() || !self.may_meet(end, None));
        wound.heals_at().filter(|_| is_timed && !self.creature.is_kept_open(wound.id))
    }

    fn may_come(self, cue: Cue, effect: Option<&Lasting>) -> bool {
        let of_wound = |may: &dyn Fn(&Wound) -> bool| {
            effect.is_none_or(|effect| effect.wound.and_then(|id| self.creature.wound(id)).is_some_and(may))
        };
        let may_heal = |wound: &Wound| wound.healed || self.may_end(&wound.until);
        match cue {
            Cue::Healed => of_wound(&may_heal),
            Cue::Mends => of_wound(&|wound| wound.heals_at().is_some_and(|time| time <= self.last)),
            Cue::RestEnds => {
                of_wound(&|wound| may_heal(wound) || wound.rest_ends().is_none_or(|time| time <= self.last))
            }
            Cue::BleedingStops => effect.is_none_or(|effect| self.may_stop_bleeding(effect)),
            Cue::HpAboveZero => self.hp_may_rise || self.creature.hp > 0,
            Cue::FightEnds
            | Cue::Bandage
            | Cue::Extraction
            | Cue::Amputation
            | Cue::ShortRest
            | Cue::LongRest
            | Cue::Acts
            | Cue::Magic => false,
            Cue::TurnStarts | Cue::TurnEnds | Cue::TakesDamage | Cue::DropsToZero | Cue::Healing => true,
        }
    }

    /// Whether every bleed of the wound that `effect` belongs to may stop.
    fn may_stop_bleeding(self, effect: &Lasting) -> bool {
        self.creature.effects.iter().filter(|other| other.wound == effect.wound).all(|other| {
            other.bleed().is_none_or(|bleed| bleed.has_save && bleed.next <= self.last || self.may_end(&other.until))
        })
    }

    fn may_end(self, until: &[End]) -> bool {
        until.iter().any(|end| self.may_meet(end, None))
    }
}
