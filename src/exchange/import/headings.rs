//! What the words above a table or a column say: a title, the dice, the kind of column.

use crate::dice::Dice;
use crate::exchange::pattern;

/// What a column holds, going by its heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Range,
    Minimum,
    Maximum,
    Weight,
    Dice,
    /// It may name the table that the row belongs to.
    Group,
    Name,
    Text,
    /// Something about the row that is no result by itself.
    Detail,
    Unknown,
}

const ROLES: [(Role, &str); 9] = [
    (Role::Range, "roll|rolls|range|die|die roll|dice roll|roll range|total|score|number|no|ref|severity|d|%|#"),
    (Role::Minimum, "min|minimum|from|low|lower|start"),
    (Role::Maximum, "max|maximum|to|high|upper|end"),
    (Role::Weight, "weight|weighting|frequency"),
    (Role::Dice, "dice|formula"),
    (
        Role::Group,
        "table|chart|type|category|group|kind|class|location|weapon|damage type|weapon type|table name|body part",
    ),
    (Role::Name, "name|title|injury|wound|label|critical|crit|injury name"),
    (
        Role::Text,
        "effect|effects|result|results|text|description|outcome|consequence|consequences|mechanics|rules|game effect|mechanical effect|entry|flavor|flavour|narration|details",
    ),
    (
        Role::Detail,
        "id|note|notes|comment|comments|example|examples|source|page|image|img|icon|save|saving throw|dc|chance|duration|lasts|damage|extra damage|bleed|bleeding|penalty|cure|treatment|remedy|wounds|lethal|fatal|condition|heals|healing|recovery|time|rest",
    ),
];

pub(super) fn role(heading: &str) -> Role {
    let heading = pattern!(r"([a-z])([A-Z])").replace_all(heading, "$1 $2").to_lowercase().replace('_', " ");
    let bare = pattern!(r"\(.*\)|\b\d*d(?:\d+\b|%)(?: ?[-+*] ?\d*d?\d+)*|[:.`]").replace_all(&heading, " ");
    let words: Vec<&str> = bare.split_whitespace().collect();
    let listed =
        |name: &str| ROLES.iter().find(|(_, names)| names.split('|').any(|listed| listed == name)).map(|found| found.0);
    let names_dice = dice_in(&heading).is_some();
    match listed(&words.join(" ")) {
        Some(role @ (Role::Minimum | Role::Maximum)) => role,
        _ if names_dice && (words.len() <= 1 || heading.starts_with("dice:")) => Role::Range,
        Some(role) => role,
        // "Roll min", "Healing time".
        None => (words.iter().filter_map(|word| listed(word)))
            .find(|role| {
                matches!(role, Role::Minimum | Role::Maximum)
                    && words.len() == 2
                    && words
                        .iter()
                        .any(|word| matches!(listed(word), Some(Role::Range | Role::Dice)) || *word == "value")
            })
            .or(words
                .iter()
                .any(|word| ["time", "rest", "recovery", "heal", "healing", "save", "notes"].contains(word))
                .then_some(Role::Detail))
            .unwrap_or(Role::Unknown),
    }
}

/// Whether a line is only the headings of columns, such as "d10 Roll" or "Severity Effect".
pub(super) fn is_column_headings(line: &str) -> bool {
    line.len() < 60 && line.split_whitespace().all(|word| role(word) != Role::Unknown)
}

/// The dice that a heading names.
pub(super) fn dice_in(heading: &str) -> Option<String> {
    if let Some(formula) = heading.trim_matches('`').strip_prefix("dice:").and_then(formula) {
        return Some(formula);
    }
    match pattern!(r"(?i)\b\d*d(?:\d+\b|%)(?: ?[-+] ?\d*d\d+\b|(?: ?\+ ?|-)\d+\b| - \d+$)*").find(heading) {
        Some(found) => formula(found.as_str()),
        None => pattern!(r"(?i)\bpercentile\b").is_match(heading).then(|| "1d100".into()),
    }
}

/// Dice in our notation, from a formula in ours or a tabletop's.
pub(super) fn formula(text: &str) -> Option<String> {
    let text = text.to_lowercase().replace(' ', "").replace("!!", "!").replace("!i", "!");
    let text = text.strip_prefix("0-").map_or(text.clone(), |rest| format!("-{rest}"));
    let text = pattern!(r"(d\d+)x(\D|$)").replace_all(&text, "$1!$2");
    let text = pattern!(r"^(floor|ceil)\((.*)/(\d+)\)$")
        .replace(&text, if text.starts_with('c') { "$2/^$3" } else { "$2/$3" });
    let dice: Dice = if text == "d00" || text == "1d00" { Dice::die(100) } else { text.parse().ok()? };
    dice.totals().ok()?;
    Some(match dice.to_string() {
        written if ["1d6*10+1d6", "10*1d6+1d6"].contains(&written.as_str()) => "d66".into(),
        written => written,
    })
}

/// Whether a line could be a title, and is no sentence.
pub(super) fn is_title(line: &str) -> bool {
    line.chars()
        .next()
        .is_some_and(|first| first.is_alphanumeric() && (!first.is_lowercase() || dice_in(line).is_some()))
        && line.split(' ').count() <= 14
        && !line.ends_with(['.', ',', ';', '!', '?'])
}
