//! Finds a row's heading, and takes from it what the row's text leaves out.

use super::parser::Matches;
use super::{Context, Deed, ReadAs, Reading, Rule, read, tokens};

/// Splits a heading, as in "Gut Wound: ..." or "Deep Gash. ...", from a row's text. Where most rows of the table have
/// one, `is_expected`, so that "Staggered. ..." is a heading too.
pub(in crate::exchange) fn split_name(text: &str, is_expected: bool) -> Option<(&str, &str)> {
    let heading = crate::exchange::pattern!(
        r"^(\p{Lu}[\p{L}'’/-]*(?:,? [\p{L}'’/&-]+){0,5}(?: \([\p{L} -]+\))?)([!?…]* ?:| ?[-–—]|[.!]+) +(\S.*)$"
    );
    let (_, [name, mark, rest]) = heading.captures(text)?.extract();
    let words = tokens(name);
    let is_capital = |word: &str| word.trim_start_matches('(').starts_with(char::is_uppercase);
    let is_title = name.split(' ').all(|word| is_capital(word) || word.len() <= 3 || word == "their")
        && (name.split(' ').skip(1).any(is_capital) || name.len() > 4 && name == name.to_uppercase());
    let is_rule = words.has("not_a_heading") || words.starts("figure_label") || (words.has("hedge") && mark != "!");
    let is_one_of_several = mark == ":" && crate::exchange::pattern!(r"[.;|] \p{Lu}\p{L}+:").is_match(rest);
    let says_more = |alone: Reading| {
        alone.notes().next().is_some() || alone.rules.iter().any(|rule| !matches!(rule.deed, Deed::Part { .. }))
    };
    let is_sentence = mark == "." && (words.len() > 3 || !is_expected && says_more(read(None, name, &Context::PLAIN)));
    let is_plain = !(is_rule || is_one_of_several || is_sentence);
    let is_usual = is_expected && mark.ends_with(':');
    let is_heading = is_title || (is_plain && mark != ":") || ((is_plain || is_usual) && !is_label_of_its_own(name));
    is_heading.then_some((name, rest))
}

/// Whether the grammar reads some words that stand before a colon, as it does "No helm" and "Effect".
pub(in crate::exchange) fn is_label_of_its_own(label: &str) -> bool {
    tokens(&format!("{label}:")).starts("known_label")
}

/// A heading is only a label where the text has effects, so all that is then taken from it is a part or a death.
pub(super) fn add_heading(reading: &mut Reading, name: &str, context: &Context<'_>) {
    // "Coward: ... +1 Coward" keeps count of the row itself.
    reading.rules.retain(
        |rule| !matches!(&rule.deed, Deed::StatBy { stat, by } if by == "1" && stat.eq_ignore_ascii_case(name)),
    );
    let is_bodily =
        |rule: &Rule| matches!(rule.deed, Deed::Dies | Deed::Part { state: "severed" | "destroyed" | "broken", .. });
    let is_all_narration = reading.passages.iter().all(|passage| passage.read_as == ReadAs::Narration);
    let is_gated = reading.rules.iter().any(|rule| rule.guard.is_some() || rule.save.is_some());
    let heading = read(None, name, context);
    if heading.notes().next().is_some() && !heading.rules.iter().all(|rule| rule.suggested) {
        return;
    }
    let is_lessened = || reading.notes().any(|note| tokens(note).has("lessening"));
    // The text may say more closely what is lost.
    let is_said = |rule: &Rule| {
        let is_closer = |own: &Rule| is_bodily(own) && is_bodily(rule) && own.is_grave();
        let is_own_damage = matches!(rule.deed, Deed::Multiply { times: 1, .. });
        (is_own_damage && is_lessened())
            || reading
                .rules
                .iter()
                .any(|own| own.restates(rule) || is_closer(own) || (is_own_damage && own.deed.is_damage()))
    };
    let is_figure = |rule: &Rule| rule.deed.is_damage() || rule.deed.is_bleed();
    let is_weapon = |rule: &Rule| matches!(rule.deed, Deed::Item { item: "weapon", .. });
    let is_sure = |rule: &Rule| is_all_narration || is_bodily(rule) || is_figure(rule);
    let taken = heading.rules.into_iter().filter(|rule| is_sure(rule) || is_weapon(rule));
    let taken: Vec<Rule> = taken.filter(|rule| !is_said(rule)).collect();
    // All of the text comes after an effect in the heading, and may qualify it.
    if taken.iter().any(Rule::is_grave) {
        reading.note_narration();
    }
    // Effects that the living suffer say that a deadly heading is a figure of speech.
    let is_lived_with = reading.rules.iter().any(|rule| rule.deed.lasts());
    let taken = taken.into_iter().filter(|rule| rule.deed != Deed::Dies || !is_lived_with);
    reading.rules.extend(taken.map(|rule| Rule {
        suggested: rule.suggested || is_gated || !is_sure(&rule) || (rule.deed == Deed::Dies && !is_all_narration),
        ..rule
    }));
}
