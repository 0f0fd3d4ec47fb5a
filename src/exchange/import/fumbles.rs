//! Tells the tables of fumbles from the rest, by their titles and their files' names.

use super::draft::Draft;
use super::sources::stem;
use crate::exchange::pattern;

pub(super) fn mark(drafts: &mut [Draft]) {
    let titles: Vec<String> = drafts.iter().map(|draft| draft.full_title().unwrap_or_default()).collect();
    // Beside "Crit-Fumble Fumbles", the start of "Crit-Fumble Acid" is only the name of their collection.
    let shared = shared_start(&titles);
    let own_from = if titles.iter().any(|title| names_fumbles(&title[shared..])) { shared } else { 0 };
    let names_hits = |words: &str| pattern!(r"(?i)crit|hit|injur|wound").is_match(words);
    for (draft, title) in drafts.iter_mut().zip(&titles) {
        let file = stem(&draft.file);
        draft.is_fumbles =
            names_fumbles(&title[own_from..]) || (names_fumbles(&file) && !names_hits(&file) && !names_hits(title));
    }
}

fn names_fumbles(words: &str) -> bool {
    pattern!(r"(?i)fumble|mishap|misfire|\bmiss(?:es)?\b|\bfail(?:ure)?s?\b|botch").is_match(words)
}

/// How many bytes of whole words all the titles start with. One title alone shares none.
fn shared_start(titles: &[String]) -> usize {
    let [first, _, ..] = titles else { return 0 };
    let alike = |title: &String| first.bytes().zip(title.bytes()).take_while(|(a, b)| a == b).count();
    let shared = &first.as_bytes()[..titles.iter().map(alike).min().unwrap_or(0)];
    shared.iter().rposition(|&byte| byte == b' ').map_or(0, |space| space + 1)
}
