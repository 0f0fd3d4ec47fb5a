//! An entry's words, with their dice and tables made rollable in a target.

use super::sheet::{Book, Entry, Sheet, sentence};
use crate::dice::Dice;
use crate::exchange::pattern;
use std::ops::Range;

/// How a target writes each kind of thing.
pub(super) struct Markup<'a> {
    pub plain: &'a dyn Fn(&str) -> String,
    pub name: &'a dyn Fn(&str) -> String,
    pub roll: &'a dyn Fn(&Dice) -> String,
    /// Names a table.
    pub link: &'a dyn Fn(&Sheet) -> String,
    /// Rolls a table, where the target can do that from within a result.
    pub draw: Option<&'a dyn Fn(&Sheet) -> String>,
}

impl Book {
    /// An entry on one line: its name, its narration and its effects.
    pub(super) fn line(&self, entry: &Entry, markup: &Markup<'_>) -> String {
        let name = entry.name.iter().map(|name| (markup.name)(name));
        // Narration with no effects beside it is the rule, so its dice are rollable too.
        let story = Some(&entry.story).filter(|story| !story.is_empty()).map(|story| {
            if entry.effects.is_empty() { with_rolls(story, markup) } else { (markup.plain)(&sentence(story)) }
        });
        let effects = entry.effects.iter().map(|effect| self.with_tables(effect, entry, markup));
        let parts: Vec<String> = name.chain(story).chain(effects).collect();
        if parts.is_empty() { "No effect.".into() } else { parts.join(" ") }
    }

    fn with_tables(&self, effect: &str, entry: &Entry, markup: &Markup<'_>) -> String {
        let (mut text, mut done) = (String::new(), 0);
        for lead in pattern!(r"\b(?:[Rr]oll on|[Ss]ee) ").find_iter(effect) {
            let named = entry.mentions.iter().filter_map(|id| {
                let sheet = self.sheets.get(id)?;
                let names = [id.to_string(), format!("“{}”", sheet.title)];
                let names = names.iter().filter(|name| effect[lead.end()..].starts_with(*name));
                Some((names.map(String::len).max()?, id, sheet))
            });
            if let Some((length, id, sheet)) = named.max_by_key(|named| named.0).filter(|_| lead.start() >= done) {
                let write = markup.draw.filter(|_| !entry.circular.contains(id)).unwrap_or(markup.link);
                text += &(with_rolls(&effect[done..lead.end()], markup) + &write(sheet));
                done = lead.end() + length;
            }
        }
        text + &with_rolls(&effect[done..], markup)
    }
}

fn with_rolls(words: &str, markup: &Markup<'_>) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for (place, dice) in pattern!(r"(?:[\w!()*/^+-]|[<>]=?\d|, ?[\d(])+").find_iter(words).filter_map(|run| {
        let (place, dice) = longest_dice(run.as_str())?;
        Some((run.start() + place.start..run.start() + place.end, dice))
    }) {
        text += &((markup.plain)(&words[done..place.start]) + &(markup.roll)(&dice));
        done = place.end;
    }
    text + &(markup.plain)(&words[done..])
}

/// The dice in a run of characters that could all be notation. A sign, a bracket or a mark around them stays text.
fn longest_dice(run: &str) -> Option<(Range<usize>, Dice)> {
    pattern!(r"\dd\d|d66").find(run).filter(|_| run.len() <= 80)?;
    let starts = (0..run.len()).filter(|&start| run[..start].chars().all(|c| "(+-".contains(c)));
    // The minus of `-1d4+5` is no sign of the whole.
    let is_sum = |start: usize| pattern!(r"^-[^(][^+-]*[+-]\d").is_match(&run[start..]);
    let starts = starts.filter(|&start| !run[start..].starts_with(['+', '-']) || is_sum(start));
    let places = starts.flat_map(|start| (start + 1..=run.len()).map(move |end| start..end));
    let is_whole = |place: &Range<usize>| !run[place.end..].starts_with(char::is_alphanumeric);
    let rollable = places.filter(is_whole).filter_map(|place| {
        let dice = run[place.clone()].parse::<Dice>().ok().filter(|dice| dice.has_dice() && !dice.has_names())?;
        Some((place, dice))
    });
    // Brackets around the whole are the sentence's own.
    rollable.max_by_key(|(place, dice)| (dice.to_string().len(), std::cmp::Reverse(place.len())))
}
