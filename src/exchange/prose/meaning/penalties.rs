//! Changes to stats, and modifiers to rolls.

use super::super::REMEDY;
use super::super::parser::Tree;
use super::super::rule::{Deed, Rule};
use super::super::voice::Who;
use super::RowContext;
use super::quantities::{figure, figure_of, negative, remainder};
use crate::clock::count;
use indexmap::IndexSet;

/// What a modifier is to.
#[derive(Clone)]
enum Target {
    Stat(String),
    Roll(String),
}

impl RowContext<'_> {
    /// "Lose 1d4 Charisma", "speed is halved". What names no stat is about moving.
    pub(super) fn stat_changes(&self, tree: &Tree<'_>) -> Option<Vec<Rule>> {
        let mut stats: Vec<String> = tree.all("stat").into_iter().map(|stat| self.stat(stat)).collect();
        stats.extend(tree.find("stat_words").map(|words| self.quote(words)));
        stats.extend(stats.is_empty().then(|| "move".into()));
        let times = match tree.value_of("share") {
            Some(share) if tree.rule == "share_lost" || tree.has("share_taken") => remainder(share),
            share => share.or(tree.value_of("share_left")).unwrap_or(tree.value),
        };
        let deed = |stat| match tree.rule {
            "stat_share" | "share_lost" => Some(Deed::StatTimes { stat, times }),
            "stat_rise" => Some(Deed::StatBy { stat, by: figure_of(tree, "points")? }),
            _ => Some(Deed::StatBy { stat, by: negative(&figure_of(tree, "points")?) }),
        };
        stats.into_iter().map(|stat| deed(stat).map(Rule::from)).collect()
    }

    fn stat(&self, stat: &Tree<'_>) -> String {
        stat.value_of("usual_stat").map_or_else(|| self.quote(stat), String::from)
    }

    /// "-2 to attacks", "disadvantage on Stealth checks", "attacks against it have advantage", "(-20)".
    pub(super) fn modifiers(&self, tree: &Tree<'_>) -> Option<Vec<Rule>> {
        let by = match (tree.find("edge"), tree.find("signed")) {
            _ if tree.has("fails_all") => "fails".into(),
            (Some(edge), _) => edge.tokens[0].word.clone(),
            (None, Some(signed)) => figure(signed)?,
            (None, None) => negative(&figure_of(tree, "size")?),
        };
        let mut targets = self.targets(tree);
        targets.extend(targets.is_empty().then(|| Target::Roll("all".into())));
        // In "Constitution and death saves", the last noun serves both.
        let noun =
            if matches!(targets.last(), Some(Target::Roll(last)) if last.ends_with("save")) { "save" } else { "check" };
        let (mut deeds, mut rolls) = (Vec::new(), IndexSet::new());
        for target in targets {
            match target {
                Target::Stat(stat) if !by.starts_with(char::is_alphabetic) => {
                    deeds.push(Deed::StatBy { stat, by: by.clone() })
                }
                Target::Stat(stat) if stat.len() == 3 && stat != "tmr" => rolls.extend([format!("{stat}_{noun}")]),
                Target::Stat(roll) | Target::Roll(roll) => rolls.extend([roll]),
            }
        }
        // The engine counts a creature's own attacks, but no other rolls.
        let is_anothers = |roll: &String| self.you == Who::Victim && roll.contains("against you ");
        let is_attack =
            |roll: &String| ["melee", "missile"].contains(&&**roll) || roll.contains("attack") && !is_anothers(roll);
        let until = match tree.find("next_rolls") {
            Some(next) if tree.rule != "exposed" && rolls.iter().all(is_attack) => {
                vec![count(next.find("amount").map_or(Some("1".into()), figure)?, "attack")]
            }
            Some(_) => vec![REMEDY.into(), "fight ends".into()],
            None => Vec::new(),
        };
        // A modifier cannot say a choice of stats, dice in a pool, or a share of a roll that is counted in points.
        let is_choice = deeds.len() > 1 && tree.tokens.iter().any(|token| token.word == "or");
        if is_choice || tree.has("pool_dice") || (by.ends_with('%') && !rolls.is_empty() && !self.measures.percent) {
            return Some(vec![Rule { until, ..Deed::condition(&self.quote(tree)).into() }]);
        }
        let by = by.trim_end_matches('%').into();
        deeds.extend((!rolls.is_empty()).then(|| Deed::Modifier { to: Vec::from_iter(rolls), by }));
        Some(deeds.into_iter().map(|deed| Rule { until: until.clone(), ..deed.into() }).collect())
    }

    fn targets(&self, tree: &Tree<'_>) -> Vec<Target> {
        match (tree.rule, &tree.all("target")[..]) {
            ("exposed", _) if tree.has("one_foe") => vec![Target::Roll("attacks against it by its own target".into())],
            ("exposed", _) => {
                let reach = tree.value_of("reach").map(|reach| format!("attacks against it {reach}"));
                vec![Target::Roll(reach.unwrap_or("attacks_against".into()))]
            }
            // What narrows the last of a list may narrow them all.
            ("targets", [first, .., last]) if last.has("narrowed") && !first.has("narrowed") => {
                vec![Target::Roll(
                    self.text[first.tokens[0].span.start..last.tokens[last.tokens.len() - 1].span.end].into(),
                )]
            }
            ("narrowed" | "own_roll" | "own_rolls", _) => vec![Target::Roll(self.quote(tree))],
            ("kind_of_roll" | "skill" | "sense_check" | "fighting" | "parrying", _) => {
                tree.value.split(' ').map(|roll| Target::Roll(roll.into())).collect()
            }
            ("ability_rolls", _) => {
                let of_each = |noun| {
                    tree.all("ability")
                        .into_iter()
                        .map(move |ability| Target::Roll(format!("{}_{noun}", ability.value)))
                };
                tree.all("noun_of_roll").into_iter().flat_map(|noun| noun.value.split(' ')).flat_map(of_each).collect()
            }
            ("stat", _) => vec![Target::Stat(self.stat(tree))],
            _ => tree.parts.iter().flat_map(|part| self.targets(part)).collect(),
        }
    }
}
