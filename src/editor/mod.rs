//! Changes to a pack's tables, as a GM who has never seen TOML makes them. An [`Edit`] turns one source into another.
//!
//! A built-in pack is never changed: its edits go into house rules that extend it.

mod chances;
mod layers;
mod loose_row;
mod passing;
mod rows;
mod suggestions;
mod tables;
mod typed;

pub(crate) use chances::chances;
pub(crate) use loose_row::{LooseRow, note_of};
pub(crate) use rows::is_gap;
pub(crate) use typed::Typed;

use crate::error::{Error, Result};
use crate::names::{self, Name};
use crate::pack::source::{Entry, Source};
use crate::pack::{Faults, Pack, Range, Rules, Table};
use serde::Deserialize;

/// One change to one table. Rows are counted from 0, in the order that the loaded table has them.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(crate) enum Edit {
    /// Puts one row in the place of `count` rows: none to add it, one to change it, or two to merge them.
    Row {
        first: usize,
        count: usize,
        #[serde(default)]
        typed: Typed,
    },
    /// Makes two rows alike out of one, with half of its totals each.
    SplitRow {
        row: usize,
    },
    DeleteRow {
        row: usize,
    },
    /// Drops a house rule, so that the original row is back.
    RestoreRow {
        row: usize,
    },
    /// Has the effects that a row suggests happen without asking.
    AcceptRow {
        row: usize,
    },
    /// The same, for every table of the pack.
    AcceptAll,
    /// Changes all but the rows.
    Table {
        #[serde(default)]
        typed: Typed,
    },
    NewTable {
        #[serde(default)]
        typed: Typed,
    },
    /// Removes a table. One that is inherited stays for others to lead to, but is no longer offered.
    RemoveTable,
    /// Drops every house rule on a table.
    RestoreTable,
}

/// A pack that is open for editing.
pub(crate) struct Editor<'a> {
    rules: &'a Rules,
    pack: &'a Pack,
    /// The id that the source is kept under.
    id: String,
    source: Source,
    /// The sources that it builds on, nearest first.
    bases: Vec<Source>,
    remarks: Vec<String>,
}

/// What an edit has made.
pub(crate) struct Edited {
    pub id: String,
    /// None if nothing is left of the pack.
    pub source: Option<String>,
    /// The rules with that source in place. It has been checked to load.
    pub rules: Rules,
    pub change: Change,
    /// What else the edit does, such as to the rows beside it.
    pub remarks: Vec<String>,
}

/// What an edit was about.
pub(crate) struct Change {
    /// For the log: "Changed row 1-5 of Slash injuries".
    pub summary: String,
    /// The table's id afterwards.
    pub table: Name,
    /// The row that was written, and how many rows with the same range come before it.
    row: Option<(Range, usize)>,
}

impl<'a> Editor<'a> {
    pub(crate) fn open(pack: &'a Pack, rules: &'a Rules) -> Result<Self> {
        let bases = pack.extends.iter().rev().filter_map(|id| rules.pack(id));
        let mut bases = bases.map(|base| Source::parse(&base.source)).collect::<Result<Vec<_>>>()?;
        let (mut id, mut source) = (pack.id.to_string(), Source::parse(&pack.source)?);
        if Rules::is_built_in(&pack.id) {
            if !Self::can_open(pack, rules) {
                return Err(Error::refused(format!("house rules stand in for {id}; change those")));
            }
            bases.insert(0, std::mem::take(&mut source));
            source.top = Entry::of("title", format!("{}, with house rules", pack.title)).with("extends", &*id);
            id = unused(&format!("house-{id}"), |id| rules.pack(id).is_some());
        }
        Ok(Self { rules, pack, id, source, bases, remarks: Vec::new() })
    }

    /// A built-in pack that has house rules is changed through them.
    pub(crate) fn can_open(pack: &Pack, rules: &Rules) -> bool {
        !Rules::is_built_in(&pack.id) || rules.ruling_for(&pack.id).id == pack.id
    }

    pub(crate) fn apply(mut self, table: &str, edit: &Edit) -> Result<Edited> {
        let table = self.table(table);
        let change = match edit {
            Edit::Row { first, count, typed } => self.put_row(table?, *first, *count, typed),
            Edit::SplitRow { row } => self.split_row(table?, *row),
            Edit::DeleteRow { row } => self.delete_row(table?, *row),
            Edit::RestoreRow { row } => self.restore_row(table?, *row),
            Edit::AcceptRow { row } => self.accept_row(table?, *row),
            Edit::AcceptAll => Ok(self.accept_all()),
            Edit::Table { typed } => self.change_table(table?, typed),
            Edit::NewTable { typed } => self.add_table(typed),
            Edit::RemoveTable => self.remove_table(table?),
            Edit::RestoreTable => self.restore_table(table?),
        }?;
        let source = self.has_rules().then(|| self.source.to_string());
        let mut rules = self.rules.clone();
        source.iter().try_for_each(|source| rules.put_pack(&self.id, source)).map_err(without_lines)?;
        Ok(Edited { id: self.id, source, rules, change, remarks: self.remarks })
    }

    pub(crate) fn table(&self, id: &str) -> Result<&'a Table> {
        let unknown = || names::unknown("table", id, self.pack.tables.keys().map(AsRef::as_ref));
        self.pack.tables.get(id).map(AsRef::as_ref).ok_or_else(unknown)
    }

    /// Whether the pack has a table, or changes anything in the pack that it extends.
    fn has_rules(&mut self) -> bool {
        let top = &mut self.source.top;
        if top.section("tables").is_some_and(|tables| tables.is_empty()) {
            top.take("tables");
        }
        top.contains_key("tables") || !self.bases.is_empty() && top.values().any(|field| field.entry().is_some())
    }
}

impl Edited {
    /// The table as it now is, with its pack.
    pub(crate) fn table(&self) -> Option<(&Pack, &Table)> {
        let pack = self.rules.pack(&self.id)?;
        Some((pack, pack.tables.get(&self.change.table)?))
    }

    /// What the GM should know before saving the row that was written.
    pub(crate) fn warning(&self) -> Option<&'static str> {
        let (row, (pack, table)) = self.row().zip(self.table())?;
        passing::ends_too_soon(&table.rows[row], pack).then_some(
            "This row heals at once, so an effect that lasts until it heals will not happen. \
            Change that effect's end, or “Heals in or with”.",
        )
    }

    /// The place in that table of the row that was written.
    pub(crate) fn row(&self) -> Option<usize> {
        let (range, earlier) = self.change.row?;
        let rows = self.table()?.1.rows.iter().enumerate();
        rows.filter(|(_, row)| row.range == range).nth(earlier).map(|(index, _)| index)
    }
}

/// The GM has not seen the file, so its line numbers would mean nothing.
pub(crate) fn without_lines(faults: Faults) -> Error {
    let lines = faults.iter().map(|fault| names::capitalized(&format!("{} ({})", fault.message, fault.help)));
    Error::bad_input(lines.collect::<Vec<_>>().join("\n"))
}

/// `id`, or if that is taken, `id-2` and so on.
fn unused(id: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{id}-{number}"));
    [id.to_owned()].into_iter().chain(numbered).find(|id| !is_taken(id)).unwrap_or_default()
}

fn title_of(table: &Table) -> &str {
    table.title.as_ref().unwrap_or(&table.id)
}

#[cfg(test)]
mod tests;
