//! Says how a cell beside a row's text bears on that row.

use crate::exchange::pattern;

/// A bare amount takes the unit of time in its heading: "Healing days", "Duration (rounds)".
pub(super) fn with_unit(heading: &str, cell: &str) -> String {
    let unit = pattern!(r"(?i)\b(?:round|turn|minute|hour|day|week|month)s\b").find(heading);
    let unit = unit.filter(|_| pattern!(r"(?i)^[1-9d][\dd+]*$").is_match(cell));
    unit.map_or(cell.into(), |unit| format!("{cell} {}", unit.as_str()))
}

/// What a cell in one of a row's further columns is.
#[derive(Clone, Copy)]
pub(super) enum Column {
    /// It is read with the row's text, after this label.
    Phrase(&'static str),
    Remedy,
    /// The row's effects depend on it.
    Save,
    /// It cannot qualify the row's effects.
    Aside,
    /// It says what the injury will be at a later stage.
    Later,
    Other,
}

impl Column {
    pub(super) fn of(heading: &str, cell: &str) -> Self {
        let heading = pattern!(r"(\p{Ll})(\p{Lu})|_").replace_all(heading, "$1 $2").to_lowercase();
        let has_words = cell.contains(char::is_alphabetic);
        let is_text = pattern!(r"^(?:injury|description|penalties)$|\b(?:outcome|mechanic(?:s|al effects?)?|rules?)$");
        let is_length = pattern!(r"\b(?:duration|lasts|length|how long)\b|^(?:round|turn|minute|hour|day|week)s$");
        let is_end = pattern!(r"\b(?:ends?|time|expir\w+|notes?)\b");
        let is_stage = pattern!(r"^(?:once |when |if )?(?:treated|stabili[sz]ed|scars?)$");
        let is_test = pattern!(r"\b(?:save|saving|dc|chance|resist|armou?r|helm)|^(?:if|unless) ");
        let is_cure =
            pattern!(r"^(?:natural |mundane |magical )?(?:heal|recover|fix|resolv)|\b(?:remed|cure|treatment|get rid)");
        match heading.as_str() {
            _ if pattern!(r"(?i)^(?:\W*|0|no|none|n/a|false|instant(?:aneous)?)$").is_match(cell) => Self::Aside,
            "id" | "page" | "source" | "image" | "img" | "icon" => Self::Aside,
            "severity" | "tier" | "rarity" | "category" => Self::Aside,
            heading if is_text.is_match(heading) => Self::Phrase(""),
            "damage" | "extra damage" => Self::Phrase("Damage: "),
            "wounds" if !has_words => Self::Phrase("Damage: "),
            "bleed" | "bleeding" => Self::Phrase("Bleeding: "),
            "condition" | "penalty" | "rider" if has_words => Self::Phrase(""),
            heading if is_length.is_match(heading) => Self::Phrase("Duration: "),
            _ if pattern!(r"(?i)\bstop the bleeding").is_match(cell) => Self::Phrase("Treatment: "),
            _ if pattern!(r"(?i)^end of\b").is_match(cell) => Self::Phrase("Duration: until "),
            _ if pattern!(r"(?i)^(?:automatically )?(?:ends|fades|lasts) (?:at|after|until|when|for)\b")
                .is_match(cell) =>
            {
                Self::Phrase("")
            }
            heading
                if pattern!(r"(?i)^until\b").is_match(cell)
                    && (is_cure.is_match(heading) || is_end.is_match(heading)) =>
            {
                Self::Phrase("Duration: ")
            }
            heading if is_stage.is_match(heading) => Self::Later,
            heading if is_test.is_match(heading) => Self::Save,
            heading if is_cure.is_match(heading) && has_words => Self::Remedy,
            _ if cell.eq_ignore_ascii_case("permanent") => Self::Phrase("Duration: "),
            _ => Self::Other,
        }
    }
}
