//! Adding, changing, splitting, merging and deleting rows.
//!
//! A pack with a gap or an overlap does not load, so no edit leaves one. A row takes its totals from any that it
//! overlaps, and totals that it gives up go to a blank row, which is shown as a gap.

use super::layers::range_at;
use super::{Change, Editor, Typed, title_of};
use crate::dice::{Band, Totals};
use crate::error::{Error, Result};
use crate::names::excerpt;
use crate::pack::source::{Entry, Field};
use crate::pack::{Range, Row, Table, keys};
use std::collections::HashSet;

/// A row that is being edited.
#[derive(Clone)]
pub(super) struct RowKeys {
    pub range: Range,
    /// All its keys but the range, with any `like` written out.
    pub keys: Entry,
    /// As the pack's own text has it. None for a row that is inherited or new.
    pub own: Option<Entry>,
    pub is_touched: bool,
}

/// Whether a row only stands for totals that no other row has.
pub(crate) fn is_gap(row: &Row) -> bool {
    row.words().is_none() && row.effects.is_empty() && row.guard.is_none() && row.ruling.is_none()
}

impl RowKeys {
    pub(super) fn new(range: Range, keys: Entry) -> Self {
        Self { range, keys, own: None, is_touched: true }
    }

    /// The same row on other totals. The loader trims an inherited row by itself, so that needs no writing.
    fn on(&self, band: Band) -> Self {
        Self { range: band.into(), is_touched: self.is_touched || self.own.is_some(), ..self.clone() }
    }

    fn is_gap(&self) -> bool {
        self.keys.is_empty()
    }

    /// Its range is spelled as it was, if it is the same: `01-05` stays so.
    fn entry(&self) -> Entry {
        let spelled = self.own.as_ref().filter(|own| range_at(own, "range") == Some(self.range));
        let range = spelled.map_or_else(|| Field::amount(&self.range.to_string()), |own| own["range"].clone());
        Entry::of("range", range)
            .iter()
            .chain(self.keys.iter())
            .map(|(key, field)| (key.clone(), field.clone()))
            .collect()
    }

    fn label(&self) -> String {
        let words = self.keys.text("name").or_else(|| self.keys.text("text"));
        words.map_or_else(|| format!("row {}", self.range), |words| format!("“{}”", excerpt(&words)))
    }
}

impl Editor<'_> {
    /// What the form for [`super::Edit::Row`] starts with: the row, two rows in one, or for a new row the first gap.
    pub(crate) fn row_keys(&self, table: &Table, first: usize, count: usize) -> Result<Entry> {
        let rows = self.rows(table);
        let merged = rows[places(&rows, first, count)?].iter().cloned().reduce(merged);
        Ok(merged.as_ref().or(rows.iter().find(|row| row.is_gap())).map(RowKeys::entry).unwrap_or_default())
    }

    pub(super) fn put_row(&mut self, table: &Table, first: usize, count: usize, typed: &Typed) -> Result<Change> {
        let mut keys = typed.entry(keys::ROW, self.pack, &mut self.source, &mut self.remarks)?;
        let range = typed_range(keys.take("range"))?;
        self.keep_starting_tables(&keys);
        let before = self.rows(table);
        let mut rows = before.clone();
        let own = rows.drain(places(&before, first, count)?).next().and_then(|row| row.own);
        let mut place = if count == 0 { rows.len() } else { first };

        let mut others = Vec::new();
        for (index, row) in rows.into_iter().enumerate() {
            let left = self.make_room(range, row, table.overlaps);
            place = if index < first || count == 0 { others.len() + left.len() } else { place };
            others.extend(left);
        }
        others.insert(place, RowKeys { own, ..RowKeys::new(range, keys) });
        let earlier = others[..place].iter().filter(|row| row.range == range).count();
        self.write_rows(table, &before, others);
        let verb = ["Added", "Changed", "Merged two rows into"][count.min(2)];
        Ok(Change { row: Some((range, earlier)), ..change(verb, range, table) })
    }

    /// What is left of `row` once another has taken `range`.
    fn make_room(&mut self, range: Range, row: RowKeys, rows_can_overlap: bool) -> Vec<RowKeys> {
        let Some(shared) = common(&range.band(), &row.range.band()).map(Range::from) else { return vec![row] };
        if rows_can_overlap && !row.is_gap() {
            self.remarks.push(format!("Overlaps {} on {shared}, where both apply", row.label()));
            return vec![row];
        }
        let free = Totals::everything().outside(&[range.band()]);
        let left: Vec<_> = free.iter().filter_map(|band| Some(row.on(common(band, &row.range.band())?))).collect();
        self.remarks.extend((!row.is_gap()).then(|| match left.is_empty() {
            true => format!("Overlaps all of {}, which is deleted", row.label()),
            false => format!("Overlaps {}, and takes {shared} from it", row.label()),
        }));
        left
    }

    pub(super) fn split_row(&mut self, table: &Table, index: usize) -> Result<Change> {
        let before = self.rows(table);
        let row = &before[places(&before, index, 1)?.start];
        let middle = match (row.range.low, row.range.high) {
            (Some(low), Some(high)) if low < high => low + (high - low) / 2,
            (Some(low), None) => low,
            (None, Some(high)) => high - 1,
            _ => return Err(Error::refused("this row has only one total, so it cannot be split")),
        };
        let halves = [*row.range.band().start()..=middle, middle + 1..=*row.range.band().end()];
        let mut rows = before.clone();
        rows.splice(index..=index, halves.map(|band| RowKeys { is_touched: true, ..row.on(band) }));
        self.write_rows(table, &before, rows);
        Ok(change("Split", row.range, table))
    }

    pub(super) fn delete_row(&mut self, table: &Table, index: usize) -> Result<Change> {
        let before = self.rows(table);
        let mut rows = before.clone();
        rows.drain(places(&before, index, 1)?);
        self.write_rows(table, &before, rows);
        Ok(change("Deleted", before[index].range, table))
    }

    pub(super) fn restore_row(&mut self, table: &Table, index: usize) -> Result<Change> {
        let before = self.rows(table);
        let mut rows = before.clone();
        if !self.can_restore(table, places(&before, index, 1)?.start) {
            return Err(Error::refused("this row has no original to go back to"));
        }
        rows[index].own = None;
        // What the row gave up to a gap beside it comes back too.
        let originals = self.inherited_ranges(table, before[index].range);
        let is_given_up = |row: &RowKeys| {
            row.is_gap()
                && row.own.is_some()
                && originals
                    .iter()
                    .any(|original| common(&original.band(), &row.range.band()) == Some(row.range.band()))
        };
        rows.iter_mut().filter(|row| is_given_up(row)).for_each(|row| row.own = None);
        self.keep_rows(table, &before, &rows);
        Ok(change("Restored", before[index].range, table))
    }

    /// Whether a row is a house rule that lies over rows which would come back without it.
    pub(crate) fn can_restore(&self, table: &Table, index: usize) -> bool {
        let own = self.source.table(&table.id).filter(|own| !own.contains_key("replace"));
        let range = table.rows.get(index).map(|row| row.range);
        self.is_inherited(table) && own.is_some_and(|own| own.listed("rows").any(|row| range_at(row, "range") == range))
    }

    fn write_rows(&mut self, table: &Table, before: &[RowKeys], mut rows: Vec<RowKeys>) {
        // The loader would have a house rule take its totals from the inherited rows that it is meant to overlap.
        if table.overlaps {
            self.take_over(table, &mut rows);
        }
        let reach = table.dice.as_ref().and_then(|dice| dice.totals().ok());
        self.fill_gaps(table, reach.as_ref(), before, &mut rows);
        self.keep_rows(table, before, &rows);
    }

    /// Copies all of an inherited table into this pack, for a change that cannot be laid over the original.
    pub(super) fn take_over(&mut self, table: &Table, rows: &mut [RowKeys]) {
        if self.is_inherited(table) {
            let keys = self.table_keys(table).with("replace", true);
            self.source.table_mut(&table.id).extend((*keys).clone());
            rows.iter_mut()
                .for_each(|row| row.is_touched |= row.own.as_ref().is_none_or(|own| own.contains_key("like")));
        }
    }

    /// Gives a blank row to the totals that `before` had, or that lie between `rows`, and that none of `rows` has.
    /// `reach` is what the dice can show, if that is known.
    pub(super) fn fill_gaps(
        &mut self,
        table: &Table,
        reach: Option<&Totals>,
        before: &[RowKeys],
        rows: &mut Vec<RowKeys>,
    ) {
        let reached = |band: &Band| reach.map_or(Some(band.clone()), |totals| totals.within(band));
        let span = hull(before.iter().chain(rows.iter()).map(|row| row.range.band()));
        rows.retain(|row| !row.is_gap());
        let free = Totals::everything().outside(&rows.iter().map(|row| row.range.band()).collect::<Vec<_>>());
        for free in free.iter().filter_map(|band| common(band, span.as_ref()?)) {
            // An inherited row would show through wherever nothing covered it, even out of the dice's reach.
            let inherited = before.iter().filter(|_| self.is_inherited(table));
            let had = inherited.filter_map(|row| common(&free, &row.range.band()));
            let Some(gap) = hull(had.chain(reached(&free))).map(Range::from) else { continue };
            let gap = if gap == Range::default() { Range { low: Some(1), ..gap } } else { gap };
            let known = before.iter().find(|row| row.is_gap() && row.range == gap && !row.is_touched);
            if !before.iter().any(|row| row.is_gap() && common(&gap.band(), &row.range.band()) == Some(gap.band())) {
                self.remarks.push(format!("Leaves a gap at {gap}, where nothing happens"));
            }
            rows.push(known.cloned().unwrap_or_else(|| RowKeys::new(gap, Entry::default())));
        }
        if before.is_sorted_by_key(|row| row.range.low) {
            rows.sort_by_key(|row| row.range.low);
        }
        let unreached: Vec<_> = rows.iter().filter(|row| reached(&row.range.band()).is_none()).collect();
        if !unreached.is_empty() && !table.spare_rows {
            self.source.table_mut(&table.id).set("spare_rows", true);
        }
        let is_news = |row: &&&RowKeys| !row.is_gap() && (row.is_touched || !table.spare_rows);
        self.remarks.extend(unreached.iter().filter(is_news).map(|row| format!("The dice cannot roll {}", row.range)));
    }

    /// Writes the rows that are this pack's own. Only the row that was edited changes, so any that was `like` it is
    /// written out in full.
    pub(super) fn keep_rows(&mut self, table: &Table, before: &[RowKeys], rows: &[RowKeys]) {
        let is_same = |row: &&RowKeys| !row.is_touched;
        let was_own: HashSet<Range> = before.iter().filter(|row| row.own.is_some()).map(|row| row.range).collect();
        let unchanged = rows.iter().filter(is_same).filter(|row| row.own.is_some() == was_own.contains(&row.range));
        let mut unchanged: HashSet<Range> = unchanged.map(|row| row.range).collect();
        for row in rows.iter().filter(|row| row.is_touched) {
            unchanged.remove(&row.range);
        }
        let entry = |row: &RowKeys| match &row.own {
            Some(own) if !row.is_touched && range_at(own, "like").is_none_or(|like| unchanged.contains(&like)) => {
                Some(own.clone())
            }
            own => (own.is_some() || row.is_touched).then(|| row.entry()),
        };
        let entries: Vec<Entry> = rows.iter().filter_map(entry).collect();
        let own = self.source.table_mut(&table.id);
        if entries.is_empty() {
            own.take("rows");
        } else {
            own.set("rows", entries);
        }
        if own.is_empty() {
            self.source.remove_table(&table.id);
        }
    }
}

fn change(verb: &str, range: Range, table: &Table) -> Change {
    Change { summary: format!("{verb} row {range} of {}", title_of(table)), table: table.id.clone(), row: None }
}

fn places(rows: &[RowKeys], first: usize, count: usize) -> Result<std::ops::Range<usize>> {
    let end = first.checked_add(count).filter(|&end| end <= rows.len());
    end.map(|end| first..end).ok_or_else(|| Error::bad_input("the table has no such row"))
}

fn typed_range(field: Option<Field>) -> Result<Range> {
    let text = field.and_then(|field| field.text());
    let help = "such as 7, 1-5, 96-00, 13+ or 0 or less, with the lower number first";
    let text = text.ok_or_else(|| Error::bad_input(format!("give the totals that pick this row, {help}")))?;
    Range::parse(&text).ok_or_else(|| Error::bad_input(format!("“{}” is not a range; give one {help}", excerpt(&text))))
}

/// One row with the totals, the narration and the effects of both. Where else they differ, the first stands.
fn merged(mut first: RowKeys, second: RowKeys) -> RowKeys {
    first.range = hull([first.range.band(), second.range.band()]).map_or(first.range, Range::from);
    let has_place = first.keys.contains_key("at") || first.keys.contains_key("side");
    for (key, field) in second.keys.iter() {
        match (key.as_str(), first.keys.get_mut(key), field) {
            // A side and a site belong together.
            ("at" | "side", ..) if has_place => {}
            (_, None, _) => first.keys.set(key, field.clone()),
            ("text", Some(Field::Text(own)), Field::Text(more)) if own != more => *own = format!("{own} {more}"),
            ("effects", Some(own), _) => {
                let more = field.items().iter().filter(|effect| !own.items().contains(effect));
                *own = Field::List(own.items().iter().chain(more).cloned().collect());
            }
            ("values", Some(Field::Entry(own)), Field::Entry(more)) => {
                *own = more.iter().chain(own.iter()).map(|(name, value)| (name.clone(), value.clone())).collect();
            }
            _ => {}
        }
    }
    first
}

fn common(one: &Band, other: &Band) -> Option<Band> {
    Some(*one.start().max(other.start())..=*one.end().min(other.end())).filter(|band| !band.is_empty())
}

/// From the lowest total of any of `bands` to the highest.
fn hull(bands: impl IntoIterator<Item = Band>) -> Option<Band> {
    bands.into_iter().reduce(|one, other| *one.start().min(other.start())..=*one.end().max(other.end()))
}
