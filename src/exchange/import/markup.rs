//! The words that the inline markup of Foundry, its game systems, Roll20, 5etools and Markdown stands for.

use super::draft::{tidy, tidy_cell};
use super::html;
use crate::exchange::pattern;
use regex::Captures;

const ABILITIES: [&str; 6] = ["Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma"];

/// The words of a result, which may be HTML with rolls and links in it.
pub(super) fn words(source: &str) -> String {
    if source.contains(['<', '&']) { without_markup(&html::plain(source)) } else { without_markup(source) }
}

/// Plain text with its rolls and links in words.
pub(super) fn without_markup(text: &str) -> String {
    // A cell that was copied from a Markdown table keeps its line breaks as tags.
    let text = tidy_cell(&pattern!(r"(?i)<br ?/?>").replace_all(text, "\n"));
    if !text.contains(['[', '{', '*', '_', '`', '$']) {
        return text;
    }
    let mut text = without_repeating_macros(&text);
    // Markdown's maths: $-10\%$.
    text = pattern!(r"\$([-+]?\d[\dd+]*)(?:\\(%)|\\text\{([^{}]*)\})?\$").replace_all(&text, "$1$2$3").into();
    // Tags nest: {@b {@dice 1d4}}.
    for _ in 0..3 {
        text = pattern!(r"\{@(\w+) ?([^{}]*)\}").replace_all(&text, five_e_tools_tag).into();
    }
    let brackets = pattern!(r"[@&](\w+)\[((?:[^\[\]]|\[[^\[\]]*\])*)\](?:\{([^}]*)\})?");
    let text = brackets.replace_all(&text, link);
    let rolls = pattern!(
        r"\[\[(?:/(\w+) ?)?((?:[^\[\]]|\[[^\[\]]*\])*)\]\](?:\{([^}]*)\})?( (?:damage|saving throw|save|check)\b)?"
    );
    let text = rolls.replace_all(&text, roll);
    let markdown = pattern!(r"\[([^\[\]]*)\]\([^()\s]*[/#.][^()\s]*\)|`([^`]*)`|\b_(\pL[^_]*)_\b|\[\^\w+\]");
    let text = markdown.replace_all(&text, "$1$2$3");
    tidy(&pattern!(r"(^|[\s(])\*{1,3}(\pL[^*]*)\*{1,3}").replace_all(&text, "$1$2"))
}

/// A button after a row's sentences that runs a macro only says again what they say.
fn without_repeating_macros(text: &str) -> String {
    let button = pattern!(r"@(?:Macro\[|(?:UUID|Compendium)\[[^\]]*[Mm]acro)[^\]]*\]\{([^}]*)\}");
    let prose = button.replace_all(text, "");
    let mut left = 20;
    let replaced = button.replace_all(text, |found: &Captures<'_>| {
        let before = text[..found.get_match().start()].trim_end();
        let mut figures = pattern!(r"\d+(?:d\d+)?").find_iter(&found[1]);
        left -= 1;
        let repeats =
            left > 0 && before.ends_with(['.', '!', '}']) && figures.all(|figure| prose.contains(figure.as_str()));
        if repeats { String::new() } else { found[1].to_string() }
    });
    replaced.into()
}

fn five_e_tools_tag(found: &Captures<'_>) -> String {
    let parts: Vec<&str> = found[2].split('|').collect();
    let shown = |place: usize| parts.get(place).filter(|part| !part.is_empty()).unwrap_or(&parts[0]).to_string();
    match &found[1] {
        "dc" => format!("DC {}", parts[0]),
        "hit" | "d20" if !parts[0].starts_with(['+', '-']) => format!("+{}", parts[0]),
        "chance" if parts.len() == 1 => format!("{}%", parts[0]),
        "dice" | "damage" | "chance" => shown(1),
        "filter" | "link" | "book" | "adventure" | "quickref" => shown(0),
        _ => shown(2),
    }
}

/// `@UUID[...]{label}`, `&Reference[prone]`, and Pathfinder's `@Check[will|dc:20]` and `@Damage[2d6[fire]]`.
fn link(found: &Captures<'_>) -> String {
    let (kind, inside) = (&found[1], &found[2]);
    match (found.get(3), kind.to_lowercase().as_str()) {
        (Some(label), _) => label.as_str().into(),
        (None, "check") => trial(inside, ["will", "reflex", "fortitude"].iter().any(|save| inside.contains(save))),
        (None, "damage") => format!("{} damage", inside.replace(['[', ']', ','], " ").replace(['(', ')'], "")),
        (None, "reference") => arguments(inside).next().unwrap_or("").into(),
        (None, _) => inside.rsplit('.').next().unwrap_or("").into(),
    }
}

/// `[[2d6]]`, `[[/r 2d6]]`, and dnd5e's `[[/damage 2d6 fire]]`, `[[/save con 15]]` and `[[/check dex 12]]`.
fn roll(found: &Captures<'_>) -> String {
    let part = |group: usize| found.get(group).map_or("", |part| part.as_str());
    let (inside, label, noun) = (part(2).split('#').next().unwrap_or(""), part(3), part(4));
    match part(1) {
        _ if label.contains(|c: char| c.is_ascii_digit()) => format!("{label}{noun}"),
        "save" | "concentration" => trial(inside, true),
        "check" | "skill" | "tool" => trial(inside, false),
        "damage" => format!("{} damage", arguments(inside).collect::<Vec<_>>().join(" ")),
        "heal" | "healing" => format!("{}{noun}", arguments(inside).next().unwrap_or("")),
        _ => format!("{}{noun}", pattern!(r"\[[^\]]*\]").replace_all(inside, "").trim()),
    }
}

/// The values of `formula=2d6 type=fire` or `2d6 fire`, without the switches that change only how they are shown.
fn arguments(inside: &str) -> impl Iterator<Item = &str> {
    let is_switch =
        |word: &&str| pattern!(r"^(?:average|extended|long|format|apply|traits|basic|name|showDC)\b").is_match(word);
    let words = inside.split([' ', '|']).filter(move |word| !word.is_empty() && !is_switch(word));
    words.filter_map(|word| word.rsplit(['=', ':']).next()).map(|word| word.trim_matches('"'))
}

fn trial(inside: &str, is_save: bool) -> String {
    let (numbers, names): (Vec<&str>, Vec<&str>) = arguments(inside).partition(|word| word.parse::<u32>().is_ok());
    let in_full = |name: &&str| {
        let ability = ABILITIES.iter().find(|ability| name.len() >= 3 && ability.to_lowercase().starts_with(name));
        crate::report::capitalized(ability.unwrap_or(name))
    };
    let dc = numbers.first().map(|dc| format!("DC {dc} ")).unwrap_or_default();
    let names: Vec<String> = names.iter().map(in_full).collect();
    format!("{dc}{} {}", names.join(" or "), if is_save { "saving throw" } else { "check" })
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_reads_as_words_and_dice() {
        let cases = [
            ("Take [[/damage 1d6 psychic average]] damage.", "Take 1d6 psychic damage."),
            ("Take [[/damage formula=2d4 type=fire]].", "Take 2d4 fire damage."),
            ("Make a [[/save con 15]] saving throw.", "Make a DC 15 Constitution saving throw."),
            ("A [[/check ability=dex dc=12]] frees it.", "A DC 12 Dexterity check frees it."),
            ("It is &amp;Reference[condition=prone apply=false].", "It is prone."),
            ("For [[/r 1d4 # rounds]] rounds, [[2d6[fire]]] damage", "For 1d4 rounds, 2d6 damage"),
            ("@Check[type:will|dc:20] or @Damage[2d6[fire]]", "DC 20 Will saving throw or 2d6 fire damage"),
            ("{@b {@condition blinded|PHB}}, {@dc 12}, {@damage 2d6}", "blinded, DC 12, 2d6"),
            ("-1d4 Dexterity.<br>@UUID[Macro.abc]{-1d4 Dexterity}", "-1d4 Dexterity."),
            (r"$1d6$ damage, $-5\text{ HP}$, $-10\%$, $5 or $6", "1d6 damage, -5 HP, -10%, $5 or $6"),
            ("<h2>Gash</h2><b>Double damage.</b>", "Gash. Double damage."),
            ("A bad cut.<br>@UUID[Macro.abc]{1d10 damage}", "A bad cut. 1d10 damage"),
        ];
        for (source, words) in cases {
            assert_eq!(super::words(source), words);
        }
    }
}
