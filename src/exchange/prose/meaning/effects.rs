//! The effects that a statement's parse stands for.

use super::super::parser::{Matches, Tree};
use super::super::rule::{Deed, Model, Rule};
use super::super::voice::Who;
use super::quantities::{figure, figure_of, negative};
use super::{RowContext, Statement, Verb};
use crate::clock::count;
use crate::pack::Range;

impl RowContext<'_> {
    pub(super) fn statement(&self, tree: &Tree<'_>) -> Option<Statement> {
        let mut rules = self.rules(tree)?;
        if tree.has("dealt") && rules.iter().any(|rule| rule.deed.is_boon()) {
            return None;
        }
        self.time(tree, &mut rules)?;
        for detail in tree.all("detail") {
            let is_colour = is_only_colour(detail, &rules.first()?.deed)?;
            rules.iter_mut().for_each(|rule| rule.suggested |= !is_colour);
        }
        let subject = tree.find("subject");
        let owner = tree.find("object").or(tree.find("owner")).map(|owner| self.who(owner));
        // "You" cannot be "his" owner, as in "you reduce his speed".
        let is_done_to_another =
            subject.is_some_and(|subject| subject.tokens[0].word == "you") && owner == Some(Who::He);
        let verb = match tree.find("predicate") {
            _ if tree.has("inflicted") || is_done_to_another => Verb::Inflicts,
            Some(predicate) if predicate.has("helper") || predicate.tokens.starts("suffering") => Verb::Suffers,
            _ => Verb::None,
        };
        let is_for_the_victim = |rule: &Rule| {
            matches!(rule.deed, Deed::Table(_) | Deed::Like(..) | Deed::Heals(_) | Deed::Item { item: "it", .. })
        };
        let owner = rules.iter().any(is_for_the_victim).then_some(Who::Victim).or(owner);
        Some(Statement { rules, subject: subject.map(|subject| self.who(subject)), owner, verb })
    }

    /// Gives a statement's rules its delay and its ends. None, if they can have no such thing.
    fn time(&self, tree: &Tree<'_>, rules: &mut [Rule]) -> Option<()> {
        let ends = self.ends(tree)?;
        for rule in rules {
            if let Some(delay) = tree.find("delay") {
                let can_wait = rule.deed == Deed::Dies || rule.deed.is_condition("unconscious");
                rule.after = Some(self.length(delay.find("length")?).filter(|_| can_wait)?);
            }
            // Whatever cannot end is for good anyway, and a lost part keeps its cure.
            let is_needless = |end: &&String| *end == "never" && (!rule.deed.lasts() || rule.deed.is_loss());
            let ends: Vec<String> = ends.iter().filter(|end| !is_needless(end)).cloned().collect();
            match rule.can_end() || ends.is_empty() {
                true => rule.until.extend(ends),
                false if rule.deed.is_damage() => return None,
                false => rule.suggested = true,
            }
        }
        Some(())
    }

    fn rules(&self, tree: &Tree<'_>) -> Option<Vec<Rule>> {
        let kind = tree.value_of("damage_type");
        let deed = match tree.rule {
            "damage" | "self_damage" => Deed::Damage { dice: quantity(tree)?, kind },
            "hp_share" => Deed::Damage { dice: format!("hp*{}", tree.value_of("share")?).replace("*1/", "/"), kind },
            "regain" => Deed::Regain { amount: figure_of(tree, "amount")?, is_temporary: tree.has("temporary") },
            "graded_bleed" => Deed::GradedBleed(tree.value),
            "bleed" => Deed::Bleed {
                amount: figure_of(tree, "drain").map(|drain| drain[1..].into()).or_else(|| quantity(tree))?,
                every: tree.find("rate").map_or(Some(None), |rate| self.interval(rate))?,
                kind: kind.filter(|_| !tree.has("bleeds") && !tree.has("blood")),
            },
            "multiply" | "times_the_dice" => Deed::Multiply {
                times: figure_of(tree, "factor").or(tree.value_of("times").map(String::from))?.parse().ok()?,
                dice_only: tree.rule != "multiply" || tree.tokens.iter().any(|token| token.word == "dice"),
            },
            "full_damage" => Deed::Multiply { times: 1, dice_only: false },
            "max_damage" => Deed::Weapon("max"),
            "half_damage" => Deed::Weapon("half"),
            "dice_again" | "dice_rolled" => Deed::Weapon("again"),
            "ignore_armor" => Deed::IgnoreArmor,
            "hp_to" | "drops_to" => Deed::HpTo(tree.find("floor")?.tokens[0].word.parse().ok()?),
            "max_hp" => Deed::MaxHp {
                by: max_hp(tree)?,
                every: tree.find("rate").map_or(Some(None), |rate| self.length(rate).map(Some))?,
            },
            // "Fatal in a day" says nothing of what would prevent it.
            "dies" if tree.value == "fatal" => return Some(vec![Rule { suggested: true, ..Deed::Dies.into() }]),
            "dies" | "kills" => Deed::Dies,
            "unable" | "lost_turns" if tree.value == "move" => Deed::StatTimes { stat: "move".into(), times: "0" },
            "condition" => Deed::condition(tree.value_of("state").unwrap_or(tree.value)),
            "lost_turns" | "strikes" | "unable" => Deed::condition(tree.value),
            "levels" | "levels_of" => levels(tree, tree.find("own_name").map(|name| self.quote(name)))?,
            "valued" => return self.valued(tree).map(|rule| vec![rule]),
            "own_inability" => Deed::condition(&format!("cannot {}", self.quote(tree.find("own_words")?))),
            "more_dice" => {
                let count =
                    tree.find("amount").map_or(Some("1".into()), figure)?.parse().ok().filter(|&count| count < 6)?;
                return Some(vec![Deed::Weapon("die").into(); count]);
            }
            "named_state" | "ranked_state" => {
                let name = tree.find("own_name").map_or(tree.tokens[0].word.clone(), |name| self.quote(name));
                Deed::Condition { name, levels: tree.find("number").and_then(figure) }
            }
            "own_state" | "own_rule" | "hindrance" | "timed_words" => Deed::condition(&self.quote(tree)),
            "own_adjective" => {
                // It is a rule if it has a length, or if the row goes on to say what happens "while" it holds.
                let word = &tree.tokens[0].word;
                let is_rule = tree.has("plain") || self.text.contains(&format!("hile {word}"));
                is_rule.then(|| Deed::condition(word))?
            }
            "harmed" | "harms" => return harmed(tree),
            "item" | "spoils" => {
                let unnamed = if tree.tokens[0].word == "it" { "it" } else { "weapon" };
                let item = tree.value_of("held").or(tree.value_of("gear")).unwrap_or(unnamed);
                Deed::Item { item, fate: tree.value_of("fate").unwrap_or(tree.value) }
            }
            "stat_loss" | "stat_fall" | "stat_rise" | "stat_share" | "share_lost" => return self.stat_changes(tree),
            "modifier" | "exposed" => return self.modifiers(tree),
            "heals" => Deed::Heals(self.healers(tree)?),
            "another_table" => Deed::Table((self.find_table)(&self.quote(tree.find("table_name")?))?),
            "another_row" => Deed::Like(self.model(tree)?, super::dc(tree)),
            _ => return Some(tree.parts.iter().map(|part| self.rules(part)).collect::<Option<Vec<_>>>()?.concat()),
        };
        Some(vec![Rule {
            suggested: ["own_rule", "hindrance", "timed_words", "named_state", "ranked_state"].contains(&tree.rule),
            ..deed.into()
        }])
    }

    fn model(&self, tree: &Tree<'_>) -> Option<Model> {
        let Some(row) = tree.find("row_number").map(|row| &row.tokens[0]) else {
            return Some(tree.find("row_name").map_or(Model::Before, |name| Model::Named(self.quote(name))));
        };
        let (low, high) = row.range().or(row.word.parse().ok().map(|total| (total, total)))?;
        Some(Model::At(Range::from(i64::from(low)..=i64::from(high))))
    }

    /// "Frightened 2" is a level, and "stun 2" a count of rounds.
    fn valued(&self, tree: &Tree<'_>) -> Option<Rule> {
        let (name, amount) = (tree.value, figure_of(tree, "amount")?);
        Some(match ["no_parry", "must_parry"].contains(&name) || (name == "stunned" && !self.measures.has_levels) {
            true => Rule { until: vec![count(amount, "round")], ..Deed::condition(name).into() },
            false => Deed::Condition { name: name.into(), levels: Some(amount) }.into(),
        })
    }
}

/// Whether a detail leaves an effect as it is ("falls in the mud") or may narrow it ("is blinded in sunlight"). None, if it
/// makes the effect another one: "double damage from fire", "2d6 damage to its armour".
fn is_only_colour(detail: &Tree<'_>, deed: &Deed) -> Option<bool> {
    match deed {
        Deed::Condition { .. } if detail.tokens.has("partial") => None,
        Deed::Multiply { .. } | Deed::Weapon(_) => None,
        Deed::Part { state: "useless", .. } if detail.tokens[0].word == "to" => None,
        Deed::Dies | Deed::Part { .. } | Deed::Item { .. } => Some(true),
        _ if detail.tokens.starts("cause") || deed.is_condition("prone") => Some(true),
        _ => (!deed.is_penalty() && detail.tokens.starts("where")).then_some(false),
    }
}

/// Of an average and its dice, the dice.
fn quantity(tree: &Tree<'_>) -> Option<String> {
    figure(tree.all("added").last()?).filter(|amount| !amount.ends_with('%'))
}

fn max_hp(tree: &Tree<'_>) -> Option<String> {
    Some(match (tree.has("damage_dealt"), tree.value_of("share"), tree.find("size")) {
        (true, share, _) => negative(&format!("damage{}", share.map_or(Some(""), |share| share.strip_prefix('1'))?)),
        (false, _, Some(size)) => negative(&figure(size)?),
        (false, None | Some("1/2"), None) => tree.find("signed").map_or(Some("-50%".into()), figure)?,
        (false, Some(_), None) => return None,
    })
}

fn levels(tree: &Tree<'_>, own_name: Option<String>) -> Option<Deed> {
    let levels = tree.find("count").map_or(Some("1".into()), figure)?;
    Some(match tree.value_of("counted_state")? {
        // In Warhammer, each costs a wound a round.
        "bleeding" if tree.has("count") => Deed::Bleed { amount: levels, every: None, kind: None },
        "bleeding" => Deed::condition("blood loss"),
        name => Deed::Condition { name: own_name.unwrap_or(name.into()), levels: Some(levels) },
    })
}

/// "Right hand severed at the wrist", "lose 1d4 teeth", "blind in one eye".
fn harmed(tree: &Tree<'_>) -> Option<Vec<Rule>> {
    let (harm, mut rules) = (tree.value_of("harm").unwrap_or(tree.value), Vec::new());
    let harm_to = |part| if harm == "severed" && ["eye", "teeth"].contains(&part) { "destroyed" } else { harm };
    for limb in tree.all("limb") {
        if let Some(part) = limb.value_of("pair") {
            let sides: &[_] = if limb.tokens[0].word == "one" { &[None] } else { &[Some("left"), Some("right")] };
            rules.extend(sides.iter().map(|&side| Deed::Part { side, part, state: harm_to(part), count: None }.into()));
            continue;
        }
        // Of "a leg or foot", the GM is offered the last.
        let named = *limb.all("part").last()?;
        let part = match (named.value, tree.find("site").and_then(|site| site.value_of("part"))) {
            ("arm", Some("elbow")) => "lower arm",
            ("leg", Some("knee")) => "lower leg",
            ("arm" | "lower arm", Some("wrist")) => "hand",
            ("leg" | "lower leg", Some("ankle")) => "foot",
            (part, _) => part,
        };
        let amount = limb.find("amount").map_or(Some(None), |amount| figure(amount).map(Some))?;
        let count = match (["fingers", "toes", "teeth", "ribs"].contains(&part), amount) {
            (false, amount) => amount.is_none_or(|amount| amount == "1").then_some(None)?,
            (true, None) if named.tokens[0].word != part => Some("1".into()),
            // "Broken ribs" are some, but fingers or teeth cannot be lost without a number.
            (true, None) => (part == "ribs").then_some(None)?,
            (true, amount) => amount,
        };
        let is_paired = !["nose", "jaw", "skull", "teeth", "ribs", "pelvis", "tail"].contains(&part);
        let side = limb.value_of("side").filter(|_| is_paired);
        for state in [harm_to(part)].into_iter().chain(tree.has("and_useless").then_some("useless")) {
            let deed = Deed::Part { side, part, state, count: count.clone() };
            rules.push(Rule { suggested: limb.has("other_part") || tree.has("or_worse"), ..deed.into() });
        }
    }
    Some(rules)
}
