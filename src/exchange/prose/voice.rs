//! What a source's rows, taken together, say about how to read each: who "you" is, what a turn is, what -20 is.

use crate::exchange::pattern;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Who {
    Victim,
    Attacker,
    /// Neither of the two, or a thing.
    Other,
    /// Whoever was named last.
    He,
    /// As `He`, unless it is a thing.
    It,
}

/// What a source means by "turn".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::exchange) enum Turn {
    #[default]
    Round,
    TenMinutes,
    Unclear,
}

/// The measures that a whole source uses.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::exchange) struct Measures {
    pub percent: bool,
    pub turn: Turn,
    /// "Stunned 2" is a level, as in Pathfinder, and no count of rounds.
    pub has_levels: bool,
}

/// Whom one table speaks to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::exchange) enum Reader {
    /// The one who attacked, and suffers for it.
    Fumbler,
    /// The one who is struck: a table of "your" injuries.
    Sufferer,
    /// The one who strikes a foe.
    Striker,
    /// It varies from row to row.
    #[default]
    Either,
}

impl Measures {
    pub(in crate::exchange) const USUAL: Self = Self { percent: false, turn: Turn::Round, has_levels: false };

    pub(in crate::exchange) fn of<'a>(rows: impl Iterator<Item = &'a str>) -> Self {
        let (mut large, mut small, mut has_percentages) = (0, 0, false);
        let (mut rounds, mut by_the_minute, mut takes_turns) = (false, false, false);
        let mut has_levels = false;
        for row in rows {
            has_levels = has_levels || pattern!(r"(?i)\b(?:clumsy|enfeebled|stupefied|sickened|frightened|slowed) \d\b|persistent|circumstance penalty").is_match(row);
            let modifiers = pattern!(
                r"(?i)(?:^|[\s(])[-+–−û](\d+)(?:\s+(?:to|on|in|penalty|bonus|for|until|while|next|activity|ws|bs|attack|defen[sc]e)\b|[.,;)]|$)"
            );
            let rolls = pattern!(r"(?i)(?:move|speed)[^.;]*").replace_all(row, "");
            for found in modifiers.captures_iter(&rolls).filter(|found| &found[1] != "0") {
                *if found[1].len() > 1 { &mut large } else { &mut small } += 1;
            }
            has_percentages = has_percentages || pattern!(r"(?i)[-+–−]\d+%|\d% penalty").is_match(&rolls);
            rounds = rounds || pattern!(r"(?i)(?:\d |per |each |/)(?:round|rnd)").is_match(row);
            by_the_minute = by_the_minute || pattern!(r"(?i)(?:per |/)min").is_match(row);
            takes_turns = takes_turns || pattern!(r"(?i)\b(?:its|his|her|their|your) (?:next )?turn").is_match(row);
        }
        let turn = match (rounds, by_the_minute) {
            _ if takes_turns => Turn::Round,
            (false, false) => Turn::Round,
            (true, true) => Turn::TenMinutes,
            _ => Turn::Unclear,
        };
        Self { percent: large > small || small == 0 && has_percentages, turn, has_levels }
    }
}

impl Reader {
    pub(in crate::exchange) fn of<'a>(title: &str, rows: impl Iterator<Item = &'a str>) -> Self {
        let (mut foes, mut own, mut all) = (0, 0, 0);
        for row in rows {
            all += 1;
            foes += usize::from(names_a_foe(row));
            own += usize::from(!names_a_foe(row) && wounds_the_reader(row));
        }
        match (foes, own) {
            _ if foes * 4 < all && pattern!(r"(?i)injur").is_match(title) => Self::Sufferer,
            (2.., _) if foes > own * 4 => Self::Striker,
            (_, 2..) if own > foes * 4 => Self::Sufferer,
            _ => Self::Either,
        }
    }

    /// Who "you" and "the foe" are in a row.
    pub(super) fn cast(self, row: &str) -> (Who, Who) {
        let is_struck = pattern!(r"(?i)\b(?:he|she)\b").is_match(row)
            || (pattern!(r"(?i)\b(?:they|his|her|their|him|them)\b").is_match(row) && !wounds_the_reader(row));
        match self {
            Self::Sufferer if pattern!(r"(?i)^(?:the )?target\b").is_match(row) => (Who::Victim, Who::Victim),
            Self::Fumbler | Self::Sufferer => (Who::Victim, Who::Other),
            // A table of monsters' criticals speaks of "the PC".
            Self::Striker if row.contains("PC") && !names_a_foe(row) => (Who::Victim, Who::Victim),
            Self::Striker => (Who::Attacker, Who::Victim),
            Self::Either if names_a_foe(row) || (is_struck && pattern!(r"(?i)\byou").is_match(row)) => {
                (Who::Attacker, Who::Victim)
            }
            Self::Either => (Who::Victim, Who::Victim),
        }
    }
}

/// Whether a row speaks of someone other than "you" as the one who is struck.
fn names_a_foe(row: &str) -> bool {
    let foes = pattern!(
        r"(?i)\b(any |another |a )?(?:foe|target|victim|enemy|oppon[ae]nt|creature|defender|adversary)(?:['’]?s (weapon|blade|sword|blow)( hand| arm)?)?"
    );
    foes.captures_iter(row).any(|found| found.get(1).is_none() && (found.get(2).is_none() || found.get(3).is_some()))
}

fn wounds_the_reader(row: &str) -> bool {
    pattern!(r"(?i)\byour (?:\w+ )?(?:arm|leg|hand|foot|head|skull|eye|ear|face|nose|jaw|neck|throat|chest|rib|gut|belly|groin|knee|hip|shoulder|spine|lung)s?\b|\breduce your\b|\byou (?:take|suffer|lose|are|have been|die|bleed)\b").is_match(row)
}
