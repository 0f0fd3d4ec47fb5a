//! Tells creatures of the turns that matter to them.

use super::Play;
use crate::creature::{TurnMark, TurnState};
use crate::effect::Edge;
use crate::error::Result;

impl Play<'_> {
    /// What happens at one edge of the turn of the creature with this id, to it and to whoever waits for that.
    pub(super) fn reach_turn(&mut self, id: u32, edge: Edge) -> Result<()> {
        let own = self.campaign.creatures.iter().position(|creature| creature.id == id);
        if edge == Edge::Start {
            self.show_turn(id, edge)?;
        }
        if let Some(index) = own
            && self.creature(index).minds_turns(self.rules)?
        {
            self.mark_turn(index);
            self.change(index, |creature, moment| match edge {
                Edge::Start => creature.play_turn(moment),
                Edge::End => creature.end_turn(moment),
            })?;
        }
        if edge == Edge::End { self.show_turn(id, edge) } else { Ok(()) }
    }

    fn show_turn(&mut self, id: u32, edge: Edge) -> Result<()> {
        for index in 0..self.campaign.creatures.len() {
            if self.creature(index).awaits_turn_of(id) {
                self.change(index, |creature, _| {
                    creature.see_turn_of(id, edge);
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    /// Brings up to date the mark of each creature that minds turns, and wipes the others'.
    pub(super) fn mark_turns(&mut self) -> Result<()> {
        for index in 0..self.campaign.creatures.len() {
            if self.creature(index).minds_turns(self.rules)? {
                self.mark_turn(index);
            } else {
                self.campaign.creatures[index].turn = TurnMark::default();
            }
        }
        Ok(())
    }

    pub(super) fn mark_turn(&mut self, index: usize) {
        let (turns, creature) = (&self.campaign.scene.turns, &mut self.campaign.creatures[index]);
        let in_order = turns.initiative(creature.id).is_some();
        let own = creature.turn.state.filter(|&state| state != TurnState::Waiting);
        creature.turn = TurnMark { in_order, state: own.max(turns.state_of(creature.id).filter(|_| in_order)) };
    }

    /// A creature outside the order has started its turn in the new round already, if anything happens on it.
    pub(super) fn start_round(&mut self) -> Result<()> {
        self.campaign.scene.turns.start_round();
        for creature in self.campaign.creatures.iter_mut().filter(|creature| creature.turn.state.is_some()) {
            if creature.turn.in_order || !creature.has_turn_events(self.rules)? {
                creature.turn.state = None;
            }
        }
        Ok(())
    }
}
