//! Whom a statement lands on.

use super::super::meaning::{Joint, Statement, Verb};
use super::super::parser::Matches;
use super::super::rule::{Deed, Rule};
use super::super::voice::Who;
use super::{ReadAs, Row, Trust};

impl Row<'_> {
    /// Whom it lands on, and how sure that is.
    pub(super) fn sufferer(&self, statement: &Statement) -> (Who, Trust) {
        let subject = statement.subject.or(self.inherited_subject(statement)).map(|who| self.resolve(who));
        // What a new sentence says of the weapon's dice is about the blow itself, whoever was spoken of before.
        let is_weapon = statement.rules.iter().all(|rule| rule.deed.is_about_weapon());
        let is_of_the_blow = is_weapon && self.context.foe != Who::Other && self.clause().joint == Joint::Stop;
        let named = self.so_far.named.filter(|_| !is_of_the_blow);
        let is_damage = statement.rules.iter().all(|rule| rule.deed.is_damage());
        let is_harm = |rule: &Rule| matches!(rule.deed, Deed::Part { .. });
        let who = match (statement.verb, statement.owner, subject) {
            // "The foe deals double damage" is about some later blow.
            (Verb::Inflicts, None, _)
                if statement.subject.is_some_and(|who| who != Who::It) && subject != Some(Who::Attacker) =>
            {
                Who::Other
            }
            (Verb::None | Verb::Suffers, ..) if statement.subject == Some(Who::Other) => Who::Other,
            (Verb::Inflicts, None, _) if named == Some(Who::Other) => Who::Other,
            (Verb::Inflicts, None, _) => Who::Victim,
            (Verb::Inflicts, Some(Who::He | Who::It), _) if named == Some(Who::Attacker) => Who::Victim,
            (_, Some(Who::He), Some(Who::Attacker)) if named == Some(Who::Victim) => Who::Victim,
            (Verb::None | Verb::Suffers, Some(Who::He), Some(subject)) if subject != Who::Other => subject,
            (_, Some(owner), _) => self.resolve(owner),
            // "You hit home, +5 damage."
            (Verb::None, None, Some(Who::Attacker)) if is_damage && statement.subject.is_none() => Who::Victim,
            // "You sever two fingers."
            (Verb::None, None, Some(Who::Attacker)) if statement.rules.iter().all(is_harm) => Who::Victim,
            (_, None, Some(subject)) => subject,
            (_, None, None) if self.context.you == Who::Attacker && statement.rules.iter().all(is_strikers_gain) => {
                Who::Attacker
            }
            (_, None, None) => match named {
                Some(Who::Other) if is_damage || self.sentence.subject.is_some_and(|who| who != Who::Victim) => {
                    Who::Other
                }
                Some(Who::Attacker) if !is_damage => Who::Other,
                _ => Who::Victim,
            },
        };
        (who, statement.rules.iter().map(|rule| self.plausibility(rule, who)).max().unwrap_or_default())
    }

    /// A blow that helps its victim, or maims whoever struck it, has often been misread.
    fn plausibility(&self, rule: &Rule, who: Who) -> Trust {
        match who {
            Who::Attacker if rule.deed.is_damage() && !matches!(rule.deed, Deed::Damage { .. }) => Trust::None,
            Who::Attacker if rule.deed == Deed::Dies => Trust::None,
            Who::Attacker if rule.is_grave() => Trust::Suggested,
            Who::Victim if rule.deed.is_boon() && self.context.you == Who::Attacker => Trust::Suggested,
            Who::Attacker | Who::Victim => Trust::Applied,
            Who::Other | Who::He | Who::It => Trust::None,
        }
    }

    /// The sentence's subject, if it is still that of a statement with none.
    fn inherited_subject(&self, statement: &Statement) -> Option<Who> {
        let is_joined = matches!(self.clause().joint, Joint::None | Joint::And | Joint::Close);
        let has_verb = statement.verb == Verb::Suffers;
        self.sentence.subject.filter(|&subject| match subject {
            // A thing is still the subject in "the leg is struck and paralysed", but not in "the leg is struck and -2 Move".
            Who::Other if self.so_far.named != Some(Who::Other) => {
                is_joined
                    && (has_verb || statement.rules.iter().any(|rule| matches!(rule.deed, Deed::Condition { .. })))
            }
            _ => is_joined || has_verb,
        })
    }

    /// Whom a pronoun means. Where the one who suffers is "you", "it" is some thing.
    fn resolve(&self, who: Who) -> Who {
        let follows_narration = self.claims.is_empty() && self.marks[..self.at].contains(&ReadAs::Narration);
        let follows_a_thing = || {
            self.unparsed_before().is_some_and(|before| before.tokens.has("some_gear") && !before.tokens.has("noun"))
        };
        match (who, self.so_far.named) {
            (Who::It, _) if follows_a_thing() => Who::Other,
            (Who::It, None) if follows_narration && self.context.you == Who::Victim => Who::Other,
            (Who::It, _) if self.context.foe == Who::Other => Who::Other,
            (Who::He | Who::It, named) => named.unwrap_or(Who::Victim),
            (who, _) => who,
        }
    }
}

/// "+2 AC for a round" is a gain, but "+2 Stress" is none.
fn is_strikers_gain(rule: &Rule) -> bool {
    rule.deed.is_boon() && !matches!(&rule.deed, Deed::StatBy { stat, .. } if stat != "ac")
}
