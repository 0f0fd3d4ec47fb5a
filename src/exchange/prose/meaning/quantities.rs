//! Amounts, lengths of time and ends, in a pack's words.

use super::super::parser::{Matches, Tree};
use super::super::rule::{is_length, remedy};
use super::super::tokens::Token;
use super::super::voice::{Turn, Who};
use super::RowContext;
use crate::clock::count;
use crate::dice::Dice;

/// No clock or tally overflows on an amount up to this.
const LARGEST_AMOUNT: i64 = 5_000;

/// The number, dice or percentage that a match starts with. It keeps a minus, and drops a plus.
pub(super) fn figure(tree: &Tree<'_>) -> Option<String> {
    let token = &tree.tokens[0];
    let size = match (token.word.trim_start_matches(['+', '-']), token.range()) {
        ("one" | "a", _) => "1".into(),
        (_, Some((low, high))) => dice(&spread(low, high)?)?,
        (size, None) => match size.strip_suffix('%') {
            Some(number) => format!("{}%", number.parse::<u8>().ok()?),
            // Dice that are halved are rounded up.
            None => dice(&size.replace('/', "/^"))?,
        },
    };
    Some(if token.word.starts_with('-') { negative(&size) } else { size })
}

/// The figure of the first `rule` in a tree.
pub(super) fn figure_of(tree: &Tree<'_>, rule: &str) -> Option<String> {
    figure(tree.find(rule)?)
}

pub(super) fn negative(size: &str) -> String {
    match size {
        _ if size.starts_with('-') => size.into(),
        _ if size.contains(['+', '-', '/']) => format!("-({size})"),
        _ => format!("-{size}"),
    }
}

fn dice(text: &str) -> Option<String> {
    let dice: Dice = Some(text).filter(|text| text.len() < 16)?.parse().ok()?;
    (0..=LARGEST_AMOUNT).contains(&dice.totals().ok()?.highest()).then(|| dice.to_string())
}

/// Old tables write `2-8` for 2d4.
fn spread(low: u32, high: u32) -> Option<String> {
    Some(match high.checked_div(low).filter(|_| high > low)? {
        sides if low == 1 || (high.is_multiple_of(low) && [3, 4, 6, 8, 10, 12].contains(&sides)) => {
            format!("{low}d{sides}")
        }
        _ => format!("1d{}+{}", high - low + 1, low - 1),
    })
}

/// What is left when a share is taken away.
pub(super) fn remainder(share: &'static str) -> &'static str {
    let pairs = [("1/3", "2/3"), ("2/3", "1/3"), ("1/4", "3/4"), ("3/4", "1/4")];
    pairs.into_iter().find(|(taken, _)| *taken == share).map_or(share, |(_, left)| left)
}

impl RowContext<'_> {
    pub(super) fn length(&self, tree: &Tree<'_>) -> Option<String> {
        let amount = tree.find("amount").map_or(Some("1".into()), figure).filter(|amount| amount != "0")?;
        let unit = match (tree.value_of("unit").unwrap_or("round"), self.measures.turn) {
            ("turn", Turn::Round) => "round",
            ("turn", Turn::Unclear) => return None,
            (unit, _) => unit,
        };
        Some(match (unit, tree.has("resting"), amount.parse::<u32>()) {
            ("day", true, _) => count(amount, unit) + " of rest",
            ("week", true, Ok(weeks)) => format!("{} days of rest", weeks * 7),
            ("month", true, Ok(months)) => format!("{} days of rest", months * 30),
            _ => count(amount, unit),
        })
    }

    /// How often something happens. A round, which is the default, is the inner none.
    pub(super) fn interval(&self, rate: &Tree<'_>) -> Option<Option<String>> {
        self.length(rate).map(|every| (every != "1 round").then_some(every))
    }

    /// Every end within a tree, of which the first to come counts.
    pub(super) fn ends(&self, tree: &Tree<'_>) -> Option<Vec<String>> {
        Some(vec![match tree.rule {
            // A turn that may be a round or 10 minutes is left for the GM to call.
            "length" if tree.value_of("unit") == Some("turn") && self.measures.turn == Turn::Unclear => {
                super::REMEDY.into()
            }
            "length" => {
                // The engine counts rest only in days.
                let length = self.length(tree)?;
                if tree.has("resting") && !length.ends_with("of rest") { remedy(&self.quote(tree)) } else { length }
            }
            "long_rests" => format!("{} long rests", figure(tree)?),
            "next_turn" => {
                let is_attackers = tree.find("possessive").is_some_and(|whose| self.who(whose) == Who::Attacker);
                let edge = if tree.value == "end" { "end" } else { "start" };
                format!("{edge} of {}next turn", if is_attackers { "attacker's " } else { "" })
            }
            "treatment_check" => tree.find("number").map_or("aid".into(), |dc| format!("aid dc {}", dc.tokens[0].word)),
            "spell_level" => return Some(vec![remedy(&self.quote(tree)), "heal".into()]),
            "remedy" | "other_cure" | "named_cure" => remedy(&self.quote(tree)),
            // Magic does whatever first aid does.
            "cure" | "event" | "help" | "left_alone" if tree.value == "aid" => {
                return Some(vec!["aid".into(), "any magic".into()]);
            }
            "cure" | "event" | "help" | "moment" | "forever" | "never_heals" | "one_round" | "until_healed" => {
                tree.value.into()
            }
            "delay" | "heals" | "rate" => return Some(Vec::new()),
            _ => return self.ends_within(tree),
        }])
    }

    pub(super) fn ends_within(&self, tree: &Tree<'_>) -> Option<Vec<String>> {
        Some(tree.parts.iter().map(|part| self.ends(part)).collect::<Option<Vec<_>>>()?.concat())
    }

    /// What heals a wound. A few rounds are the length of something else.
    pub(super) fn healers(&self, tree: &Tree<'_>) -> Option<Vec<String>> {
        let ends = indexmap::IndexSet::<String>::from_iter(self.ends_within(tree)?);
        (!ends.iter().any(|end| is_length(end) && end.contains("round"))).then(|| Vec::from_iter(ends))
    }

    /// The end that some words close with, as in "reeling for 2 rounds".
    pub(in super::super) fn closing_end(&self, tokens: &[Token]) -> Option<Vec<String>> {
        let closes = |ending: &Tree<'_>| ending.tokens.as_ptr_range().end == tokens.as_ptr_range().end;
        let is_marked = |ending: &Tree<'_>| ["for", "until"].contains(&&*ending.tokens[0].word);
        tokens[1..]
            .each("ending")
            .filter(|ending| closes(ending) && is_marked(ending))
            .find_map(|ending| self.ends(&ending))
    }
}
