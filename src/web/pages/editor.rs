//! The editor's sheet and its routes. `assets/editor.js` drives them.
//!
//! Each request is about a pack of the campaign's, where saving is an action like any other, or about a draft that the
//! page holds, where saving only gives the page a new draft.

use super::controls::card;
use super::key_fields::{self, effect_list, fields};
use super::layout::sheet;
use super::table_view::{Links, View, version};
use super::tables::address;
use crate::app::{App, DiceOptions, Extras};
use crate::blow::{Blow, Strike};
use crate::campaign::{Action, PackSource};
use crate::creature::Creature;
use crate::dice::{Dice, Roller};
use crate::editor::{Edit, Edited, Editor, Typed, is_gap, note_of, without_lines};
use crate::effect::{Effect, Pair};
use crate::error::{Error, ErrorCode, Result};
use crate::exchange::read_words;
use crate::names::{self, capitalized};
use crate::pack::keys::{ROW, TABLE};
use crate::pack::source::{Entry, Field};
use crate::pack::{FoundTable, Pack, Range, Row, Rules, Table};
use crate::report::{BlowReport, RuleWords, TableReport, Words};
use crate::web::reply::{Body, Query};
use crate::web::{Screen, Shared};
use axum::extract::State;
use axum::routing::{get, post};
use axum::{Json, Router};
use maud::{Markup, html};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::sync::Arc;

/// The weapon that a row is tried with.
const TRIAL_WEAPON: &str = "1d8";

pub(super) fn routes() -> Router<Arc<Screen>> {
    Router::new()
        .route("/parts/editor", post(open))
        .route("/parts/editor/effect", get(blank_effect))
        .route("/parts/editor/words", post(words))
        .route("/parts/editor/preview", post(preview))
        .route("/parts/editor/try", post(try_out))
        .route("/parts/editor/save", post(save))
        .route("/parts/draft", post(super::draft::redraw))
}

/// The table that is being edited.
#[derive(Deserialize, Serialize)]
struct Subject {
    pack: String,
    #[serde(default)]
    table: String,
    /// Of the source that the page was drawn from.
    version: Option<String>,
    /// The source of a pack that is not in the campaign yet.
    #[serde(skip_serializing)]
    draft: Option<String>,
}

/// Which form to open. It is the [`Edit`] of the same name, before anything is typed.
#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub(super) enum Form {
    Row { first: usize, count: usize },
    Table,
    NewTable,
}

#[derive(Deserialize)]
struct Opening {
    subject: Subject,
    form: Form,
}

#[derive(Deserialize)]
struct Editing {
    subject: Subject,
    edit: Edit,
}

impl Subject {
    /// The campaign's rules, with any draft among them.
    fn rules(&self, app: &mut App) -> Result<Rules> {
        let mut rules = app.rules()?;
        self.draft.iter().try_for_each(|draft| rules.put_pack(&self.pack, draft)).map_err(without_lines)?;
        Ok(rules)
    }

    fn pack<'a>(&self, rules: &'a Rules) -> Result<&'a Pack> {
        let is_current = |pack: &&Pack| {
            self.version.as_ref().is_none_or(|seen| *seen == version(pack) && Editor::can_open(pack, rules))
        };
        let stale = "the pack has changed in the meantime, so this was not applied; close this, look, and try again";
        rules.pack(&names::fold(&self.pack)).filter(is_current).ok_or_else(|| Error::new(ErrorCode::Stale, stale))
    }
}

impl Editing {
    fn apply(&self, rules: &Rules) -> Result<Edited> {
        Editor::open(self.subject.pack(rules)?, rules)?.apply(&self.subject.table, &self.edit)
    }
}

async fn open(State(server): Shared, Body(Opening { subject, form }): Body<Opening>) -> Result<Markup> {
    let rules = server.with(|app| subject.rules(app)).await?;
    let pack = subject.pack(&rules)?;
    let editor = Editor::open(pack, &rules)?;
    let (title, content) = match form {
        Form::Row { first, count } => row_form(&editor, editor.table(&subject.table)?, &subject, first, count)?,
        Form::Table => table_form(&editor, editor.table(&subject.table)?),
        Form::NewTable => ("A new table".into(), table_fields(&Entry::of("dice", "1d20"))),
    };
    let content = html! {
        form.editor method="dialog" data-editor=(json!({ "subject": subject, "edit": form })) {
            div #draft-preview .tables aria-live="polite" {}
            div #trial {}
            @if Rules::is_built_in(&pack.id) { p.hint { "Saving makes a house rule. The original is kept, and can be restored." } }
            (content)
            (key_fields::suggestions(pack))
            footer {
                p.remark role="status" data-fault {}
                @if !matches!(form, Form::NewTable) { button.aside type="button" data-try { "Try it" } }
                button.primary { "Save" }
            }
        }
    };
    Ok(sheet(&title, content))
}

fn row_form(
    editor: &Editor<'_>,
    table: &Table,
    subject: &Subject,
    first: usize,
    count: usize,
) -> Result<(String, Markup)> {
    let keys = editor.row_keys(table, first, count)?;
    let row = table.rows.get(first).filter(|_| count == 1);
    let title = table.title.as_ref().unwrap_or(&table.id);
    let merge = |first: usize| json!({ "subject": subject, "form": Form::Row { first, count: 2 } });
    let content = html! {
        div.stack data-entry {
            (fields("row", ROW.iter().filter(|key| !["like", "effects"].contains(&key.0)), &["range", "name", "text"], &keys))
            (effects(&keys))
        }
        @if let Some(row) = row {
            div.row {
                @if row.range.low != row.range.high { (change("Split in two", json!({ "type": "split-row", "row": first }))) }
                @if first > 0 { button type="button" data-edit=(merge(first - 1)) { "Merge with previous" } }
                @if first + 1 < table.rows.len() { button type="button" data-edit=(merge(first)) { "Merge with next" } }
                @if editor.can_restore(table, first) { (change("Restore the original", json!({ "type": "restore-row", "row": first }))) }
                @if !is_gap(row) { (change("Delete", json!({ "type": "delete-row", "row": first }))) }
            }
        }
    };
    let what = row.map_or_else(
        || if count == 0 { "a new row" } else { "two rows in one" }.into(),
        |row| format!("row {}", row.range),
    );
    Ok((format!("{title}: {what}"), content))
}

fn table_form(editor: &Editor<'_>, table: &Table) -> (String, Markup) {
    let content = html! {
        (table_fields(&editor.table_keys(table)))
        div.row {
            @if editor.has_house_rules(table) { (change("Restore the original", json!({ "type": "restore-table" }))) }
            (change("Remove this table", json!({ "type": "remove-table" })))
        }
    };
    (table.title.as_ref().unwrap_or(&table.id).to_string(), content)
}

fn table_fields(keys: &Entry) -> Markup {
    html! {
        div.stack data-entry {
            (fields("table", TABLE.iter().filter(|key| !["rows", "replace", "effects"].contains(&key.0)), &["title", "dice"], keys))
            details.more-keys open[keys.contains_key("effects")] { summary { "What happens before a row is picked" } (effects(keys)) }
        }
    }
}

/// An entry's effects, and the two ways to add one.
pub(super) fn effects(keys: &Entry) -> Markup {
    html! {
        fieldset.stack data-effects {
            legend { "Effects" }
            (effect_list("effects", keys.get("effects").map_or(&[], Field::items)))
            div.row {
                label.field {
                    span { "Or say it in plain words" }
                    input data-plain-words placeholder="e.g. stunned for 1d4 rounds" autocomplete="off" enterkeyhint="enter";
                }
                button type="button" data-add-words { "Add" }
            }
            div role="status" data-understood {}
        }
    }
}

fn change(label: &str, edit: Value) -> Markup {
    html! { button type="button" data-change=(edit) { (label) } }
}

#[derive(Deserialize)]
struct Kind {
    kind: String,
}

async fn blank_effect(Query(Kind { kind }): Query<Kind>) -> Result<Markup> {
    let effect = key_fields::blank_effect(&kind).ok_or_else(|| names::unknown("effect", &kind, []))?;
    Ok(key_fields::effect(&effect, true))
}

#[derive(Deserialize)]
struct Said {
    subject: Subject,
    words: String,
}

/// What was understood of some words, and the forms of the effects that they come to.
async fn words(State(server): Shared, Body(Said { subject, words }): Body<Said>) -> Result<Json<Value>> {
    let rules = server.with(|app| subject.rules(app)).await?;
    let pack = subject.pack(&rules)?;
    let forms =
        html! { @for effect in &read_words(&words, false, pack)?.effects { (key_fields::effect(effect, false)) } };
    let loose = Editor::open(pack, &rules)?.loose_row(&Typed { words, ..Typed::default() })?;
    let (notes, effects): (Vec<Effect>, Vec<Effect>) =
        loose.row.effects.iter().cloned().partition(|effect| note_of(effect).is_some());
    let understood = html! {
        @if !effects.is_empty() { p { "Understood as: " strong { (capitalized(&loose.words().effects(&effects).join("; "))) } } }
        @for note in notes.iter().filter_map(note_of) { p.ruling { "Not understood, so kept as a note: " (note) } }
    };
    Ok(Json(json!({ "forms": forms.0, "understood": understood.0 })))
}

/// The words for each effect by itself, to head its form.
pub(super) fn headings<'a>(words: RuleWords<'_>, effects: impl IntoIterator<Item = &'a Effect>) -> Vec<String> {
    effects.into_iter().map(|effect| capitalized(&words.effects(std::slice::from_ref(effect)).join("; "))).collect()
}

/// The row or table as it will read, and the words for each of its effects.
async fn preview(State(server): Shared, Body(editing): Body<Editing>) -> Result<Json<Value>> {
    let edited = editing.apply(&server.with(|app| editing.subject.rules(app)).await?)?;
    let (pack, table) = written(&edited)?;
    let (view, rules) = (View::new(pack, &edited.rules, Links::None), &edited.rules);
    let report = TableReport::of(FoundTable { pack, table }, rules);
    let html = html! {
        section {
            @match edited.row() {
                Some(row) => (view.rows(table, &report, &[row])),
                None => (view.steps(table, &report)),
            }
            @for remark in &edited.remarks { p.remark { (remark) } }
        }
    };
    let row = edited.row().map(|row| &table.rows[row]);
    let words = RuleWords::new(Words { rules, pack, now: 0 }, row);
    // A row's side, site and healing come before the effects that its form lists.
    let leading = |typed: &Typed| {
        ["side", "at", "heals"]
            .iter()
            .filter(|key| typed.keys.text(key).is_some_and(|text| !text.trim().is_empty()))
            .count()
    };
    let effects = match (&editing.edit, row) {
        (Edit::Row { typed, .. }, Some(row)) => row.effects.get(leading(typed)..).unwrap_or_default(),
        _ => &table.effects,
    };
    Ok(Json(json!({ "html": html.0, "effects": headings(words, effects), "warning": edited.warning() })))
}

/// Deals the row, or the whole table, to a creature that exists only for it.
async fn try_out(State(server): Shared, Body(editing): Body<Editing>) -> Result<Markup> {
    let edited = editing.apply(&server.with(|app| editing.subject.rules(app)).await?)?;
    let (pack, table) = written(&edited)?;
    let mut rules = edited.rules.clone();
    rules.play_only_by(pack);
    let only_row = edited.row().map(|index| {
        let row = Row { takes: Range::default(), guard: None, ..table.rows[index].clone() };
        let total = row.range.low.or(row.range.high).unwrap_or_default();
        Table { dice: Some(Dice::number(total)), rows: vec![row], cuts: Vec::new(), ..table.clone() }
    });
    let found = FoundTable { pack, table: only_row.as_ref().unwrap_or(table) };
    // The row takes its type of damage and its weapon's dice from the table that a blow starts on.
    let start = pack
        .starting_tables()
        .into_iter()
        .find(|start| pack.reachable_from(start).iter().any(|own| own.id == table.id));
    let blow = Blow::on(&FoundTable { pack, table: start.unwrap_or(table) }.id()).damage(TRIAL_WEAPON).certain();
    let strike = Strike { table: found, ..blow.strike(&rules, pack)? };
    let creature = |name: &str| Creature::new(name.into(), pack, Default::default(), &rules);
    let creatures = Pair { victim: &mut creature("Victim")?, attacker: &mut creature("Attacker")? };
    let report = BlowReport::deal(&strike, creatures, &rules, 0, &mut Roller::seeded(crate::files::fresh_seed()?))?;
    Ok(card(&report.card, html! { small { "A trial, with a " (TRIAL_WEAPON) " weapon" } }))
}

fn written(edited: &Edited) -> Result<(&Pack, &Table)> {
    edited.table().ok_or_else(|| Error::bad_input("this edit leaves no table to show"))
}

/// Answers with what was done, and with the new `draft`, or the campaign's `revision` and any page to go `to`.
async fn save(State(server): Shared, Body(editing): Body<Editing>) -> Result<Json<Value>> {
    if editing.subject.draft.is_some() {
        let edited = editing.apply(&server.with(|app| editing.subject.rules(app)).await?)?;
        let draft = edited.source.ok_or_else(|| Error::refused("this is the only table, so nothing would be left"))?;
        return Ok(Json(json!({ "summary": edited.change.summary, "draft": draft })));
    }
    server.change(|app| commit(app, &editing)).await.map(Json)
}

fn commit(app: &mut App, editing: &Editing) -> Result<Value> {
    let (revision, rules) = (app.revision()?, app.rules()?);
    let Edited { id, source, rules: new_rules, change, .. } = editing.apply(&rules)?;
    let is_new =
        matches!(editing.edit, Edit::NewTable { .. } | Edit::Table { .. }) && *change.table != editing.subject.table;
    let shown = match editing.edit {
        Edit::RemoveTable => new_rules
            .pack(&id)
            .filter(|_| source.is_some())
            .or(Some(new_rules.ruling_for(rules.main_id())))
            .map(|pack| (pack, None)),
        _ => new_rules.pack(&id).filter(|_| is_new).map(|pack| (pack, Some(&*change.table))),
    };
    let to = shown.map(|(pack, table)| address(pack, table, &new_rules));
    let kept = |source| PackSource { summary: Some(change.summary.clone()), ..PackSource::new(id.clone(), source) };
    let action = match (source, rules.pack(&id)) {
        (Some(source), Some(pack)) if *pack.source == source => return Ok(json!({ "summary": "Nothing was changed" })),
        (None, None) => return Ok(json!({ "summary": "Nothing was changed" })),
        (Some(source), Some(_)) => Action::UpdatePack(kept(source)),
        (Some(source), None) => Action::AddPack(kept(source)),
        (None, Some(_)) => Action::RemovePack { id: id.clone(), ask_first: false },
    };
    let committed = app.act(action, &DiceOptions::default(), &Extras::default(), Some(revision))?;
    Ok(json!({ "summary": change.summary, "revision": committed.revision, "to": to }))
}
