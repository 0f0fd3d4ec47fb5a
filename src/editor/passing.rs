//! Notices a row whose wound heals at once, and would take with it an effect that was meant to last.

use crate::effect::{Ailment, Cue, Deed, Effect, Ending};
use crate::pack::{Pack, Row};

pub(super) fn ends_too_soon(row: &Row, pack: &Pack) -> bool {
    let is_passing = |effect: &Effect| matches!(&effect.deed, Deed::Heals(heals) if heals.until == [Ending::at_once()]);
    let has_no_usual_end = |effect: &Effect| {
        let Deed::Condition { names, .. } = &effect.deed else {
            return matches!(
                effect.deed,
                Deed::Stat { .. } | Deed::Modifier { .. } | Deed::RollChange { .. } | Deed::Trigger(_)
            );
        };
        names.iter().any(|name| pack.usual_endings(Ailment::Condition(name)).is_none())
    };
    let ends_with_wound = |effect: &Effect| match &effect.until {
        Some(until) => until.contains(&Ending::When(vec![Cue::Healed])),
        None => has_no_usual_end(effect),
    };
    row.effects.iter().any(is_passing) && row.effects.iter().any(ends_with_wound)
}

#[cfg(test)]
mod tests {
    use crate::pack::Rules;

    #[test]
    fn no_built_in_row_loses_an_effect() {
        for pack in Rules::built_in().packs() {
            for row in pack.tables.values().flat_map(|table| &table.rows) {
                assert!(!super::ends_too_soon(row, pack), "{:?} of {}", row.name, pack.id);
            }
        }
    }
}
