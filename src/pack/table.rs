//! A table, its rows and their ranges.

use crate::dice::{Band, Dice};
use crate::effect::{Deed, Effect, Guard};
use crate::names::{Name, plain_dashes};
use std::fmt;

/// A procedure: its own effects happen first, and then its dice, if it has any, pick a row.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    pub id: Name,
    pub title: Option<Name>,
    pub ruling: Option<Name>,
    pub start: Option<bool>,
    pub dice: Option<Dice>,
    /// The name of its roll.
    pub roll: Name,
    /// Rows are meant to overlap, and all that match apply.
    pub overlaps: bool,
    /// Rows that the dice cannot reach are meant.
    pub spare_rows: bool,
    /// The type of the damage of a blow that starts here.
    pub damage_type: Option<Name>,
    /// How many times such a blow rolls its weapon's dice; once, if left out.
    pub weapon_dice: Option<u8>,
    /// Whether such a blow is a critical hit, as it is if left out.
    pub critical: Option<bool>,
    pub effects: Vec<Effect>,
    pub rows: Vec<Row>,
    /// Each total at which the matching rows change, in order.
    pub cuts: Vec<i64>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    pub range: Range,
    /// The totals that it takes: its range, stretched if it is at an end of the table.
    pub takes: Range,
    pub name: Option<Name>,
    pub text: Option<Name>,
    pub ruling: Option<Name>,
    /// Where this fails, the table is rolled again without the row.
    pub guard: Option<Guard>,
    /// Names that its effects use, so that a row which is like it can change them.
    pub values: Vec<(Name, Dice)>,
    pub effects: Vec<Effect>,
}

/// The totals of a row. An end that is left out is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Range {
    pub low: Option<i64>,
    pub high: Option<i64>,
}

impl Table {
    /// The ids of the tables that it or its rows can roll.
    pub(crate) fn leads_to(&self) -> Vec<&Name> {
        let mut ids = Vec::new();
        for effects in [&self.effects].into_iter().chain(self.rows.iter().map(|row| &row.effects)) {
            Effect::walk(effects, &mut |effect| {
                if let Deed::Table(id) = &effect.deed {
                    ids.push(id);
                }
            });
        }
        ids
    }

    /// Works out `takes` and `cuts`, once the rows are final. A total beyond either end takes the end row.
    pub(super) fn index(&mut self) {
        let lowest = self.rows.iter().map(|row| row.range.low).min();
        let highest = self.rows.iter().map(|row| *row.range.band().end()).max();
        self.cuts.clear();
        for row in &mut self.rows {
            let low = row.range.low.filter(|_| Some(row.range.low) != lowest);
            let high = row.range.high.filter(|&high| Some(high) != highest);
            row.takes = Range { low, high };
            self.cuts.extend(low.into_iter().chain(high.map(|high| high.saturating_add(1))));
        }
        self.cuts.sort_unstable();
        self.cuts.dedup();
    }
}

impl Row {
    /// Whether any of its effects waits for the GM to accept it.
    pub(crate) fn suggests(&self) -> bool {
        self.effects.iter().any(|effect| effect.once_accepted().is_some())
    }

    /// Its narration, or failing that its name.
    pub(crate) fn words(&self) -> Option<&Name> {
        self.text.as_ref().or(self.name.as_ref())
    }
}

impl Range {
    pub(crate) fn band(self) -> Band {
        self.low.unwrap_or(i64::MIN)..=self.high.unwrap_or(i64::MAX)
    }

    pub(crate) fn lowered(self, by: i64) -> Self {
        Self { low: self.low.map(|low| low.saturating_sub(by)), high: self.high.map(|high| high.saturating_sub(by)) }
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.band().start() <= other.band().end() && other.band().start() <= self.band().end()
    }

    /// Reads `7`, `01-05`, `96-00`, `-9 to -5`, `13+` or `-10 or less`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let text = plain_dashes(&text.trim().to_lowercase());
        let number =
            |text: &str| if text.trim() == "00" { Some(100) } else { text.trim().parse::<i32>().ok().map(i64::from) };
        if let Some(low) = text.strip_suffix('+').or_else(|| text.strip_suffix("or more")) {
            return Some(Self { low: Some(number(low)?), high: None });
        }
        if let Some(high) = text.strip_suffix("or less") {
            return Some(Self { low: None, high: Some(number(high)?) });
        }
        let at_dash = || text.match_indices('-').find(|&(at, _)| at > 0).map(|(at, _)| (&text[..at], &text[at + 1..]));
        let (low, high) = text.split_once("to").or_else(at_dash).unwrap_or((&text, &text));
        let (low, high) = (number(low)?, number(high)?);
        (low <= high).then_some(Self { low: Some(low), high: Some(high) })
    }
}

impl From<Band> for Range {
    fn from(band: Band) -> Self {
        Self {
            low: Some(*band.start()).filter(|&low| low > i64::MIN),
            high: Some(*band.end()).filter(|&high| high < i64::MAX),
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.low, self.high) {
            (Some(low), Some(high)) if low == high => write!(f, "{low}"),
            (Some(low), Some(high)) if low < 0 => write!(f, "{low} to {high}"),
            (Some(low), Some(high)) => write!(f, "{low}-{high}"),
            (Some(low), None) => write!(f, "{low}+"),
            (None, Some(high)) => write!(f, "{high} or less"),
            (None, None) => f.write_str("any"),
        }
    }
}
