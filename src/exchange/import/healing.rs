//! How the wound of an imported row heals, where the row does not say.

use super::draft::{Draft, DraftRow};
use crate::exchange::pattern;
use crate::exchange::prose::{self, Deed, ReadAs, Reading, Rule};

const USUAL: [&str; 2] = ["default_mend", "any magic"];

/// A row's reading, and how the wound that it leaves heals if neither it nor the pack would say.
pub(super) struct ReadRow {
    pub reading: Reading,
    pub assumed_healing: Option<Vec<String>>,
}

/// Settles how each row's wound heals, where the row would otherwise leave none or one that heals too soon.
pub(super) fn wounds(draft: &Draft, readings: Vec<Reading>) -> Vec<ReadRow> {
    let is_fumble = draft.is_fumbles;
    let read = |(row, reading): (&DraftRow, Reading)| {
        let usual = assumed_healing(row, &reading, is_fumble);
        let own = healing_of_its_effects(&reading).filter(|_| !matches!(usual, Some(["regenerate"])));
        let assumed_healing = own.or_else(|| Some(usual?.iter().map(ToString::to_string).collect()));
        ReadRow { reading, assumed_healing }
    };
    draft.rows.iter().zip(readings).map(read).collect()
}

/// A wound that is nothing but effects with ends of their own, or one note with an end, is over when they are.
fn healing_of_its_effects(reading: &Reading) -> Option<Vec<String>> {
    let mut lasting = reading.rules.iter().filter(|rule| rule.deed.lasts() && !rule.deed.is_condition("prone"));
    let Some(first) = lasting.clone().next() else {
        let is_one_note = reading.own_notes() == 1 && reading.healers().is_empty();
        let is_stated = |end: &String| end != "healed" && !prose::is_remedy(end);
        return Some(reading.note_ends.clone())
            .filter(|ends| is_one_note && !ends.is_empty() && ends.iter().all(is_stated));
    };
    let is_bodily = |rule: &Rule| rule.deed.is_bleed() || matches!(rule.deed, Deed::Part { .. } | Deed::Heals(_));
    let awaits_healing = |end: &String| end == "healed" || end == "never" || end == prose::REMEDY;
    if reading
        .rules
        .iter()
        .any(|rule| is_bodily(rule) || rule.after.is_some() || rule.recurs() || rule.until.iter().any(awaits_healing))
    {
        return None;
    }
    let is_timed = |rule: &Rule| rule.until.iter().any(|end| prose::is_length(end) || end == "fight ends");
    let is_within_a_fight = |rule: &Rule| rule.until.iter().any(|end| pattern!("round|next turn|fight").is_match(end));
    if reading.own_notes() > 0 {
        // A note may speak of something that lasts, unless it is only the words of a suggestion.
        let is_all_suggested = reading.own_notes() == 1 && reading.rules.iter().all(|rule| rule.suggested);
        (is_all_suggested && lasting.all(is_within_a_fight)).then(|| vec!["fight ends".into()])
    } else if lasting.clone().all(is_timed) {
        Some(vec!["at once".into()])
    } else if first.until.is_empty() || lasting.any(|rule| rule.until != first.until) {
        None
    } else if first.until.iter().any(|end| end.contains("save")) {
        // A wound has no save of its own, and saves are rolled until the fight ends.
        Some(vec!["fight ends".into()])
    } else if first.until.iter().all(|end| prose::is_remedy(end)) {
        // The GM may never call it.
        Some(first.until.iter().cloned().chain(USUAL.map(String::from)).collect())
    } else {
        Some(first.until.clone())
    }
}

fn assumed_healing(row: &DraftRow, reading: &Reading, is_fumble: bool) -> Option<&'static [&'static str]> {
    let any = |test: fn(&Rule) -> bool| reading.rules.iter().any(test);
    let has_note = reading.own_notes() > 0;
    let is_understood = reading.passages.iter().any(|passage| passage.read_as == ReadAs::Understood);
    let name = row.name.as_deref().unwrap_or("");
    let says = |words: &regex::Regex| words.is_match(name) || words.is_match(&row.text);
    let is_only_words = !any(|rule| !rule.suggested) && (has_note || !is_understood);
    let is_passing = |rule: &Rule| matches!(rule.deed, Deed::Condition { .. }) && rule.until.is_empty();
    let is_only_states =
        any(|rule| rule.deed.lasts()) && reading.rules.iter().all(|rule| !rule.deed.lasts() || is_passing(rule));
    let names_a_loss = pattern!(
        r"(?i)\b(?:lose|lost|loss of|sever(?:ed|s)?|amputat\w+|missing) (?:\w+ ){0,2}(?:limb|arm|hand|leg|foot|eye|ear|nose|tongue|finger|toe)s?\b|\b(?:limb|arm|hand|leg|foot|eye|ear|tongue|finger|toe)s? (?:\w+ )?(?:severed|amputated|lost|destroyed|gouged out)"
    );
    Some(match () {
        () if row.fills_gap || (row.text.is_empty() && name.is_empty()) => return None,
        () if any(|rule| {
            matches!(rule.deed, Deed::Heals(_) | Deed::Table(_)) || (rule.deed.is_loss() && !rule.suggested)
        }) =>
        {
            return None;
        }
        () if any(|rule| rule.deed.is_loss() && rule.save.is_none() && rule.guard.is_none()) => &["regenerate"],
        () if !any(|rule| rule.deed.is_loss())
            && (names_a_loss.is_match(name) || ((is_only_words || has_note) && says(names_a_loss))) =>
        {
            &["regenerate"]
        }
        () if is_fumble && is_only_states => &["fight ends"],
        () if any(|rule| rule.deed.lasts() && !rule.suggested) || !(is_only_words || has_note) => return None,
        () if says(pattern!(r"(?i)\b(?:permanent|forever\b|for life\b)")) => &["never"],
        () if says(pattern!(r"(?i)\b(?:heal|cure|day|week|month|rest\b)")) || any(|rule| rule.deed.lasts()) => &USUAL,
        () if is_only_words && !is_fumble => &USUAL,
        () => &["fight ends"],
    })
}
