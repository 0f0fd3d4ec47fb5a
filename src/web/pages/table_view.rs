//! Draws a table, with the buttons that open the editor. The Tables page, its search and the editor's preview share it.

use super::controls::url;
use super::draft::{MOST_SHOWN, left_out};
use super::editor::Form;
use super::tables::address;
use crate::campaign::PackSource;
use crate::clock::count;
use crate::dice::{Budget, Chance, Dice};
use crate::editor::{Editor, chances, is_gap, note_of};
use crate::effect::{Deed, Effect};
use crate::names::capitalized;
use crate::pack::{FoundTable, Pack, Row, Rules, Table};
use crate::report::{RuleWords, TableReport, Words};
use maud::{Markup, html};
use serde_json::{Value, json};
use std::collections::HashMap;

/// A table with no more rows than this is never split between printed pages.
const SHORT: usize = 12;

/// Where the name of another table leads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Links {
    /// To its place on this page.
    OnPage,
    /// To a page of its own.
    ToPages,
    /// Nowhere, and nothing opens the editor.
    None,
}

/// Draws the tables of one pack.
pub(super) struct View<'a> {
    pub pack: &'a Pack,
    rules: &'a Rules,
    links: Links,
    /// Tells the editor which source the rows were counted in. None if they cannot be edited from here.
    version: Option<String>,
    /// For a pack that is not in the campaign yet: what to show in place of a row's plain text.
    draft: Option<HashMap<&'a str, Markup>>,
    /// For all the chances on the page.
    budget: Budget,
}

/// What tells one source of a pack from another.
pub(super) fn version(pack: &Pack) -> String {
    PackSource::hash_of(&pack.source)[..12].into()
}

impl<'a> View<'a> {
    pub(super) fn new(pack: &'a Pack, rules: &'a Rules, links: Links) -> Self {
        let version = (links != Links::None && Editor::can_open(pack, rules)).then(|| version(pack));
        Self { pack, rules, links, version, draft: None, budget: Budget::default() }
    }

    pub(super) fn of_draft(pack: &'a Pack, rules: &'a Rules, marked: HashMap<&'a str, Markup>) -> Self {
        Self { draft: Some(marked), ..Self::new(pack, rules, Links::OnPage) }
    }

    /// How many of the pack's rows only suggest an effect, with the button that accepts them all.
    pub(super) fn suggestions(&self) -> Markup {
        let rows = self.pack.tables.values().flat_map(|table| &table.rows);
        let suggesting = rows.filter(|row| row.suggests()).count();
        html! {
            @if suggesting > 0 && self.pack.extends.is_empty() {
                section.suggestions.on-screen {
                    p { "Effects are only suggested in " (count(suggesting, "row")) ". Any that you do not accept here take one tap when the row comes up." }
                    (self.saver("", &json!({ "type": "accept-all" }), "Accept them all", "Accept them all"))
                }
            }
        }
    }

    pub(super) fn table(&self, table: &Table) -> Markup {
        let report = TableReport::of(FoundTable { pack: self.pack, table }, self.rules);
        let shown = if self.draft.is_some() { table.rows.len().min(MOST_SHOWN) } else { table.rows.len() };
        let can_roll = self.pack.starting_tables().iter().any(|start| start.id == table.id);
        html! {
            section id=(anchor(&table.id)) .short[table.rows.len() <= SHORT].opening[can_roll && table.rows.is_empty()] {
                header {
                    h2 { (report.title) " " small { (table.id) } }
                    div.row {
                        @if can_roll && self.draft.is_none() { button data-open=(url("parts/roll", "table", &report.id)) { "Roll" } }
                        (self.opener(&table.id, Form::Table, "Edit", &format!("Edit the table {}", report.title)))
                    }
                }
                (self.steps(table, &report))
                @if table.dice.is_some() {
                    (self.rows(table, &report, &Vec::from_iter(0..shown)))
                    @if shown < table.rows.len() { (left_out(table.rows.len(), "row")) }
                    p.on-screen { (self.opener(&table.id, Form::Row { first: 0, count: 0 }, "Add a row", &format!("Add a row to {}", report.title))) }
                }
            }
        }
    }

    /// Some of a table's rows, under a link to the whole.
    pub(super) fn some_rows(&self, table: &Table, report: &TableReport, shown: &[usize]) -> Markup {
        html! {
            section {
                h2 { a href=(address(self.pack, Some(&table.id), self.rules)) { (report.title) } " " small { (self.pack.title) } }
                (self.rows(table, report, shown))
            }
        }
    }

    /// What happens before a row is picked.
    pub(super) fn steps(&self, table: &Table, report: &TableReport) -> Markup {
        html! {
            @if !report.effects.is_empty() {
                ul { @for effect in &report.effects { li { (self.linked(&capitalized(effect), &table.effects)) } } }
            }
            @if let Some(ruling) = &report.ruling { p.ruling { "Ruling: " (ruling) } }
        }
    }

    pub(super) fn rows(&self, table: &Table, report: &TableReport, shown: &[usize]) -> Markup {
        let has_words = table.rows.iter().any(|row| row.words().is_some() || is_gap(row));
        let chances = chances(FoundTable { pack: self.pack, table }, self.rules, &self.budget);
        html! {
            table {
                thead {
                    tr {
                        th.dice scope="col" { (capitalized(report.dice_in_words.as_deref().unwrap_or_default())) }
                        // The head is repeated on each printed page, where it has to say which table goes on.
                        @if has_words { th scope="col" { span.on-screen { "What happens" } span.on-paper { (report.title) } } }
                        th scope="col" { "Effects" }
                        @if self.version.is_some() { td.on-screen {} }
                    }
                }
                tbody {
                    @for &index in shown {
                        @let (row, told) = (&table.rows[index], &report.rows[index]);
                        tr.gap[is_gap(row)] {
                            th scope="row" { (told.label) (chance(&chances, index)) }
                            @if has_words {
                                td.words {
                                    @if is_gap(row) { strong { "Gap" } }
                                    @if let Some(name) = &told.name { strong { (name) } " " }
                                    @if told.name.as_ref() != Some(&told.text) { em { (self.text(&told.text)) } }
                                    @if self.is_house_rule(table, row) { " " span.house-rule { "House rule" } }
                                }
                            }
                            td {
                                @if is_gap(row) { "Nothing happens" }
                                (self.effects(table, index))
                                @if let Some(ruling) = &told.ruling { p.ruling { "Ruling: " (ruling) } }
                            }
                            @if self.version.is_some() {
                                @let label = if is_gap(row) { "Fill" } else { "Edit" };
                                td.edit.on-screen {
                                    (self.opener(&table.id, Form::Row { first: index, count: 1 }, label, &format!("{label} row {}", told.label)))
                                }
                            }
                        }
                    }
                }
            }
        }
    }

    fn text(&self, text: &str) -> Markup {
        self.draft.as_ref().and_then(|marked| marked.get(text)).map_or_else(|| html! { (text) }, Clone::clone)
    }

    /// What a row does, then what it only suggests, and then its notes.
    fn effects(&self, table: &Table, index: usize) -> Markup {
        let row = &table.rows[index];
        let words = RuleWords::new(Words { rules: self.rules, pack: self.pack, now: 0 }, Some(row));
        let suggested: Vec<Effect> = row.effects.iter().filter_map(Effect::once_accepted).collect();
        let is_applied = |effect: &&Effect| note_of(effect).is_none() && effect.once_accepted().is_none();
        let applied: Vec<Effect> = row.effects.iter().filter(is_applied).cloned().collect();
        let lines: Vec<String> = words.reroll().into_iter().chain(words.effects(&applied)).collect();
        let accept = json!({ "type": "accept-row", "row": index });
        html! {
            (self.linked(&capitalized(&lines.join("; ")), &applied))
            @if !suggested.is_empty() {
                p.suggested {
                    "Suggested: " (self.linked(&words.effects(&suggested).join("; "), &suggested)) " "
                    (self.saver(&table.id, &accept, "Accept", &format!("Accept what row {} suggests", row.range)))
                }
            }
            @for note in row.effects.iter().filter_map(note_of) { p.ruling { "Note: " (note) } }
        }
    }

    fn subject(&self, table: &str) -> Option<Value> {
        Some(json!({ "pack": self.pack.id, "table": table, "version": self.version.as_ref()? }))
    }

    /// A button that saves an edit with no form.
    fn saver(&self, table: &str, edit: &Value, label: &str, full_label: &str) -> Markup {
        html! {
            @if let Some(subject) = self.subject(table) {
                button.on-screen type="button" data-save=(json!({ "subject": subject, "edit": edit })) aria-label=(full_label) { (label) }
            }
        }
    }

    pub(super) fn new_table_button(&self) -> Markup {
        self.opener("", Form::NewTable, "New table", "New table")
    }

    fn opener(&self, table: &str, form: Form, label: &str, full_label: &str) -> Markup {
        html! {
            @if let Some(subject) = self.subject(table) {
                button type="button" data-edit=(json!({ "subject": subject, "form": form })) aria-label=(full_label) { (label) }
            }
        }
    }

    /// Whether the pack that this one extends has the table, but nothing like this row on its totals.
    fn is_house_rule(&self, table: &Table, row: &Row) -> bool {
        let original = self.pack.extends.first().and_then(|id| self.rules.pack(id)?.tables.get(&table.id));
        let is_alike = |old: &Row| {
            (&old.name, &old.text, &old.effects, &old.values) == (&row.name, &row.text, &row.effects, &row.values)
                && [row.range.band().start(), row.range.band().end()].iter().all(|end| old.range.band().contains(end))
        };
        original.is_some_and(|original| !std::ptr::eq(&**original, table) && !original.rows.iter().any(is_alike))
    }

    /// The words for some effects, with the name of each table that they lead to as a link.
    fn linked(&self, words: &str, effects: &[Effect]) -> Markup {
        let (mut names, named) = (Vec::new(), Words { rules: self.rules, pack: self.pack, now: 0 });
        Effect::walk(effects, &mut |effect| {
            if let Deed::Table(id) = &effect.deed {
                names.push((format!(" {}", named.table(id)), id));
            }
        });
        let (mut rest, mut pieces) = (words, Vec::new());
        for (name, id) in &names {
            let href = match self.links {
                Links::OnPage => format!("#{}", anchor(id)),
                Links::ToPages => address(self.pack, Some(id), self.rules),
                Links::None => break,
            };
            if let Some((before, after)) = rest.split_once(name) {
                pieces.push(html! { (before) " " a href=(href) { (name.trim()) } });
                rest = after;
            }
        }
        html! { @for piece in pieces { (piece) } (rest) }
    }
}

/// An element's id that is also safe in a link, whatever the table's id.
fn anchor(table: &str) -> String {
    format!("table-{}", form_urlencoded::byte_serialize(table.as_bytes()).collect::<String>().replace(['%', '+'], "_"))
}

/// A row's chance. Where the dice depend on the blow, it is the lowest and the highest.
fn chance(chances: &[(&Dice, Vec<Chance>)], row: usize) -> Markup {
    let shares = || chances.iter().map(|(_, rows)| rows[row].to_f64());
    let each: Vec<String> =
        chances.iter().map(|(dice, rows)| format!("{}% on {dice}", percent(rows[row].to_f64()))).collect();
    html! {
        @if let Some((low, high)) = shares().reduce(f64::min).map(percent).zip(shares().reduce(f64::max).map(percent)) {
            small.chance title=(each.join(", ")) { @if low != high { (low) "–" } (high) "%" }
        }
    }
}

/// It says 0 or 100 only if it means it.
fn percent(share: f64) -> String {
    match format!("{:.1}", share * 100.0).trim_end_matches(".0") {
        "0" if share > 0.0 => "<0.1".into(),
        "100" if share < 1.0 => ">99.9".into(),
        rounded => rounded.into(),
    }
}
