//! What happens as a creature's turn starts and ends: triggers, death saves, and saves that end effects.

use crate::creature::{Creature, End, Moment, Occasion, Tally, TurnState};
use crate::effect::{Cue, Edge};
use crate::error::Result;
use crate::pack::Rules;

impl Creature {
    pub(crate) fn has_turn_events(&self, rules: &Rules) -> Result<bool> {
        let has_trigger = |edge: Edge| self.triggers_on(edge.cue(), rules).map(|due| !due.is_empty());
        Ok(!self.dead
            && (self.is_dying(rules)
                || self.awaited().any(|end| matches!(end, End::Save { .. }))
                || has_trigger(Edge::Start)?
                || has_trigger(Edge::End)?))
    }

    /// Whether its place in the round matters now, or could once time has passed.
    pub(crate) fn minds_turns(&self, rules: &Rules) -> Result<bool> {
        Ok(self.may_bleed_to_dying(rules)
            || self.effects.iter().any(|effect| effect.armed().is_some())
            || self.has_turn_events(rules)?)
    }

    pub(super) fn may_bleed_to_dying(&self, rules: &Rules) -> bool {
        self.ruling_pack(rules).dying.is_some() && self.is_bleeding()
    }

    /// Starts a turn that has come up in the turn order.
    pub(crate) fn play_turn(&mut self, moment: &mut Moment<'_>) -> Result<()> {
        let is_new = self.turn.state < Some(TurnState::Acting);
        self.start_turn(moment)?;
        if is_new && self.can_act(moment.rules)? { self.set_off(Cue::Acts, moment) } else { Ok(()) }
    }

    /// Nothing happens if its turn in this round has started already.
    fn start_turn(&mut self, moment: &mut Moment<'_>) -> Result<()> {
        if self.turn.state >= Some(TurnState::Acting) {
            return Ok(());
        }
        self.turn.state = Some(TurnState::Acting);
        // One that a trigger fells now did not start its turn at 0 hit points.
        self.death_save(moment)?;
        self.reach(Edge::Start, moment)
    }

    /// A turn that was still to come is taken whole.
    pub(crate) fn end_turn(&mut self, moment: &mut Moment<'_>) -> Result<()> {
        if self.turn.state == Some(TurnState::Waiting) {
            self.start_turn(moment)?;
        }
        if self.turn.state == Some(TurnState::Acting) {
            self.reach(Edge::End, moment)?;
            self.turn.state = Some(TurnState::Acted);
        }
        Ok(())
    }

    /// One that is outside the order is taken to be acting all round, even the round in which it first had cause to.
    pub(super) fn end_round(&mut self, moment: &mut Moment<'_>) -> Result<()> {
        if self.turn.state.is_none() && !self.turn.in_order && self.has_turn_events(moment.rules)? {
            self.turn.state = Some(TurnState::Acting);
        }
        self.end_turn(moment)
    }

    /// One that is outside the order starts its turn at once.
    pub(super) fn start_round(&mut self, moment: &mut Moment<'_>) -> Result<()> {
        self.turn.state = self.turn.in_order.then_some(TurnState::Waiting);
        if !self.turn.in_order && self.has_turn_events(moment.rules)? { self.start_turn(moment) } else { Ok(()) }
    }

    /// Whether anything on it waits for a turn of the creature with this id.
    pub(crate) fn awaits_turn_of(&self, id: u32) -> bool {
        !self.dead && self.awaited().any(|end| matches!(end, End::NextTurn { of, .. } if *of == id))
    }

    /// Meets the ends that wait for this edge of a turn of the creature with this id. A turn that was under way when
    /// an effect landed is not its next.
    pub(crate) fn see_turn_of(&mut self, id: u32, reached: Edge) {
        for end in self.awaited_mut() {
            if let End::NextTurn { edge, of, has_started, .. } = end
                && *of == id
            {
                *has_started |= reached == Edge::Start;
                if *edge == reached && *has_started {
                    *end = End::MET;
                }
            }
        }
    }

    fn reach(&mut self, edge: Edge, moment: &mut Moment<'_>) -> Result<()> {
        let earlier = self.last_effect;
        self.set_off(edge.cue(), moment)?;
        self.save_to_end(edge, earlier, moment)
    }

    /// One save serves a wound and its effects, or all that was applied together, if they call for the same.
    /// Effects after `last_effect` have only just landed, and wait for the next turn.
    fn save_to_end(&mut self, reached: Edge, last_effect: u32, moment: &mut Moment<'_>) -> Result<()> {
        let rules = moment.rules;
        let of_wounds =
            self.wounds.iter().map(|wound| ((Some(wound.id), None), rules.ruling_for(&wound.pack), &wound.until));
        let earlier = self.effects.iter().filter(|effect| effect.id <= last_effect);
        let of_effects =
            earlier.map(|effect| ((effect.wound, effect.label.clone()), self.pack_of(effect, rules), &effect.until));
        let mut saves = indexmap::IndexMap::new();
        for (owner, pack, until) in of_wounds.chain(of_effects).filter(|_| !self.dead) {
            let due = until.iter().filter(|end| matches!(end, End::Save { edge, .. } if *edge == reached));
            saves.extend(due.map(|end| ((owner.clone(), end.clone()), pack)));
        }
        for (((wound, label), save), pack) in saves {
            let End::Save { check, dc, .. } = &save else { continue };
            // A save whose check has gone with its pack is let off.
            if !pack.checks.contains_key(check) || self.save(pack, check, Some(*dc), &Tally::default(), moment)?.passed
            {
                let effects = self.effects.iter_mut().filter(|effect| (effect.wound, &effect.label) == (wound, &label));
                let wounds = self.wounds.iter_mut().filter(|own| Some(own.id) == wound);
                let ends =
                    effects.flat_map(|effect| &mut effect.until).chain(wounds.flat_map(|wound| &mut wound.until));
                ends.filter(|end| **end == save).for_each(|end| *end = End::MET);
                self.settle(Occasion::None, moment)?;
            }
        }
        Ok(())
    }
}
