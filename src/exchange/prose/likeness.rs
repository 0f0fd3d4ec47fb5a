//! Writes out the rows that say "as 12 above".

use super::rule::Model;
use super::{Deed, ReadAs, Reading};
use crate::pack::Range;
use std::collections::HashMap;

/// How many rows deep a likeness is followed.
const LONGEST_CHAIN: usize = 8;
/// A row that has gathered more effects and notes than this is not copied again.
const LARGEST_MODEL: usize = 32;

/// Replaces each likeness with the effects of its model, given each row's range and name. Returns the rows whose
/// model is not in the table.
pub(in crate::exchange) fn resolve_likenesses(
    readings: &mut [Reading],
    ranges: &[Range],
    names: &[&str],
) -> Vec<usize> {
    let by_name: HashMap<String, usize> = names.iter().map(|name| name.to_lowercase()).zip(0..).collect();
    let by_range: HashMap<Range, usize> =
        ranges.iter().enumerate().rev().map(|(index, &range)| (range, index)).collect();
    let mut by_start: Vec<usize> = (0..ranges.len()).collect();
    by_start.sort_by_key(|&index| ranges[index].low);
    // The one other row that a range falls in. A row is not like itself, so a range that runs into it is a slip.
    let holding = |wanted: Range, own: usize| {
        let place = by_start.partition_point(|&index| ranges[index].low <= wanted.low).checked_sub(1)?;
        let last = if by_start.get(place + 1) == Some(&own) { own } else { by_start[place] };
        (ranges[last].band().end() >= wanted.band().end()).then_some(by_start[place])
    };
    for _ in 0..LONGEST_CHAIN {
        for index in 0..readings.len() {
            let model = match likeness(&readings[index]) {
                Some(Model::Named(name)) => by_name.get(&name.to_lowercase()).copied(),
                Some(&Model::At(range)) => by_range.get(&range).copied().or_else(|| holding(range, index)),
                Some(Model::Before) => index.checked_sub(1),
                None => None,
            };
            let is_ready = |model: &&Reading| {
                likeness(model).is_none() && model.rules.len() + model.passages.len() <= LARGEST_MODEL
            };
            if let Some(model) = model.map(|model| &readings[model]).filter(is_ready).cloned() {
                copy(model, &mut readings[index]);
            }
        }
    }
    (0..readings.len()).filter(|&index| likeness(&readings[index]).is_some()).collect()
}

fn likeness(reading: &Reading) -> Option<&Model> {
    reading.rules.iter().find_map(|rule| if let Deed::Like(model, _) = &rule.deed { Some(model) } else { None })
}

fn copy(mut model: Reading, row: &mut Reading) {
    if let Some(place) = row.rules.iter().position(|rule| matches!(rule.deed, Deed::Like(..))) {
        let like = row.rules.remove(place);
        // A row is like another only as far as its exceptions are known.
        let is_doubtful = like.suggested
            || like.guard.is_some()
            || like.save.is_some()
            || (row.amends && row.notes().next().is_some() && row.side.is_none());
        model.rules.iter_mut().for_each(|rule| rule.suggested |= is_doubtful);
        if let Deed::Like(_, Some(dc)) = like.deed {
            model.rules.iter_mut().flat_map(|rule| &mut rule.save).for_each(|(save, _)| save.dc = dc);
        }
    }
    for rule in &mut model.rules {
        if let Deed::Part { side: side @ Some(_), .. } = &mut rule.deed {
            *side = row.side.unwrap_or(*side);
        }
    }
    // Damage that is not offered as an exception comes on top. Anything else that is said again is replaced.
    let adds = |deed: &Deed| !row.amends && matches!(deed, Deed::Damage { .. });
    model.rules.retain(|rule| {
        let own = row.rules.iter_mut().find(|own| own.restates(rule) && !adds(&own.deed));
        own.map(|own| {
            if own.until.is_empty() {
                own.until.clone_from(&rule.until)
            }
        })
        .is_none()
    });
    row.rules.splice(0..0, model.rules);
    model.passages.iter().filter(|passage| passage.read_as == ReadAs::Note).for_each(|note| row.add_note(&note.text));
    row.suggest_what_is_grave();
}
