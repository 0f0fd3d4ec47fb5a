//! Finds the tables in JSON, YAML or XML: those of the tools that we know, and any list of ranges with results.

use super::draft::{Draft, tidy};
use super::grid::{self, Grid};
use super::headings::{self, Role};
use super::record::{MOST_COLUMNS, Record};
use super::report::Findings;
use super::tree::Node;
use super::{fantasy_grounds, foundry, markup, ranges, roll20};
use crate::exchange::pattern;
use indexmap::{IndexMap, IndexSet};

const TITLE_KEYS: &[&str] = &["name", "title", "caption", "Name", "Title", "label"];
const DICE_KEYS: &[&str] = &["dice", "die", "formula", "roll", "diceExpression", "Dice", "Die"];
const TEXT_KEYS: &[&str] = &["text", "description", "effect", "result", "entry"];

pub(super) fn is_json(text: &str) -> bool {
    pattern!(r#"^\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[{\]\["]|$))"#).is_match(text)
}

pub(super) fn is_xml(text: &str) -> bool {
    pattern!(r"^\s*<(?:\?xml|root[\s>])").is_match(text) && !pattern!(r"(?i)<html[\s>]").is_match(text)
}

/// Whether text has keys in lower case, with others nested under them.
pub(super) fn is_yaml(text: &str) -> bool {
    pattern!(r"^(?:\s*(?:#.*|---)\n)*\s*(?:- )?[a-z_]\w*:").is_match(text)
        && pattern!(r"(?m)^(?: *- | +)[a-z_]\w*:(?: |$)").is_match(text)
}

/// The tables anywhere under `root`.
pub(super) fn read(root: &Node, findings: &mut Findings) -> Vec<Draft> {
    let mut search = Search { tables: IndexMap::new(), findings };
    search.visit(root, &Grid::default());
    search.tables.into_values().flatten().collect()
}

struct Search<'a> {
    /// By their ids, since in a `.db` pack a later line replaces or deletes the table with its id.
    tables: IndexMap<String, Vec<Draft>>,
    findings: &'a mut Findings,
}

impl Search<'_> {
    /// `around` has the title and dice that the nodes around this one give.
    fn visit(&mut self, node: &Node, around: &Grid) {
        if node.children.is_empty() || !self.findings.has_room_for(0) {
            return;
        }
        let key = Some(tidy(&node.key)).filter(|key| !key.is_empty() && key.len() < 60 && !is_wrapper(key));
        let keyed = key.map(|key| around.title.iter().fold(key, |key, outer| format!("{outer}: {key}")));
        let title = node.first(TITLE_KEYS).map(crate::names::excerpt).map(|title| markup::words(&title));
        let dice = node.first(DICE_KEYS).and_then(headings::dice_in).or(around.dice.clone());
        let here = Grid { title: title.or(keyed).or(around.title.clone()), dice, records: Vec::new() };
        let found = if foundry::fits(node) {
            Vec::from_iter(foundry::table(node, self.findings))
        } else if node.has("tablerows") {
            Vec::from_iter(fantasy_grounds::table(node, self.findings))
        } else if let Some(table) = roll20::from_json(node) {
            vec![table]
        } else {
            let records = labelled_rows(node).or_else(|| rows(node, here.dice.is_some())).into_iter().flatten();
            let records: Vec<_> = records.take_while(|record| self.findings.has_room_for(record.size())).collect();
            let grid = Grid { title: here.title.clone(), dice: here.dice.clone(), records };
            let found = self.findings.on_trial(|findings| grid::read(grid, findings));
            if found.is_empty() {
                return node.children.iter().for_each(|child| self.visit(child, &here));
            }
            found
        };
        let id = node.first(&["_id"]).map_or_else(|| format!("#{}", self.tables.len()), String::from);
        self.tables.insert(id, found);
    }
}

/// Whether a key only says that tables or rows are under it.
fn is_wrapper(key: &str) -> bool {
    pattern!(r"(?i)^(?:root|data|tables?|rows?|results?|entry|entries|items?|effects|outcomes|options|values|list)$")
        .is_match(key)
}

/// Rows of cells, which are made only as they are asked for.
type Records<'a> = Box<dyn Iterator<Item = Record> + 'a>;

fn under<'a>(headings: Vec<String>, line: usize, rows: impl Iterator<Item = Record> + 'a) -> Option<Records<'a>> {
    Some(Box::new([Record { line, cells: headings }].into_iter().chain(rows)))
}

/// A table of 5etools: `colLabels`, and `rows` of cells.
fn labelled_rows(node: &Node) -> Option<Records<'_>> {
    let cells = |row: &Node| row.children.iter().take(MOST_COLUMNS).map(cell).collect();
    let rows = node.get("rows").children.iter();
    let rows =
        rows.map(move |row| Record { line: row.line, cells: cells(if row.has("row") { row.get("row") } else { row }) });
    let labels = ["colLabels", "headers", "columns"].into_iter().find(|key| !node.get(key).children.is_empty())?;
    under(cells(node.get(labels)), node.line, rows)
}

/// The children of `list` as rows, if they have ranges: as their keys, in a field, or by their order.
fn rows(list: &Node, has_dice: bool) -> Option<Records<'_>> {
    let is_keyed = list.children.iter().all(|row| ranges::parse(&row.key).is_some());
    let is_plain = list.children.iter().all(|row| row.children.is_empty());
    let is_list = list.children.iter().all(|row| row.key.is_empty());
    if is_plain {
        let is_counted = is_list && list.children.len() > 1 && (has_dice || is_wrapper(&list.key));
        let row = move |(row, place): (&Node, usize)| Record {
            line: row.line,
            cells: vec![if is_keyed { row.key.clone() } else { place.to_string() }, cell(row)],
        };
        let headings = vec!["Roll".into(), "Result".into()];
        return under(headings, list.line, list.children.iter().zip(1..).map(row)).filter(|_| is_keyed || is_counted);
    }
    let rows = || list.children.iter().filter(|row| !row.children.is_empty());
    // A whole table has a formula too, and is no row.
    if rows().any(|row| foundry::fits(row) || row.has("rows")) {
        return None;
    }
    if rows().all(|row| row.children.iter().all(|field| field.key.is_empty() && field.children.len() <= 2)) && !is_keyed
    {
        let row = |row: &Node| Record { line: row.line, cells: row.children.iter().map(cell).collect() };
        return under(Vec::new(), list.line, rows().map(row)).filter(|_| is_list);
    }
    let is_shown = |key: &&str| !pattern!(r"(?i)^(?:_.*|id|uuid|key|slug|img|image|icon|avatar|flags)$").is_match(key);
    let fields = rows().flat_map(|row| &row.children).map(|field| field.key.as_str());
    let keys: IndexSet<&str> = fields.take(20_000).collect();
    let keys: Vec<&str> = keys.into_iter().take(MOST_COLUMNS).filter(is_shown).collect();
    let gives_totals = |key: &&str| {
        let is_total = match headings::role(key) {
            Role::Range | Role::Minimum | Role::Maximum | Role::Dice => true,
            // A longer record with a weight, or one among a creature's items, is more likely a piece of equipment.
            Role::Weight => keys.len() <= 3 && (list.key != "items" || keys.iter().any(|key| TEXT_KEYS.contains(key))),
            _ => false,
        };
        is_total
            && rows().take(20).filter(|row| ranges::parse(&cell(row.get(key))).is_some()).count() * 2
                > list.children.len().min(20)
    };
    let has_totals = keys.iter().any(gives_totals);
    if !has_totals && !is_keyed {
        return None;
    }
    let own = usize::from(!has_totals);
    let headings = ["Roll"].iter().take(own).chain(&keys).map(|key| tidy(key)).collect();
    let row = move |row: &Node| {
        let cells = keys.iter().map(|key| cell(row.get(key)));
        Record { line: row.line, cells: [row.key.clone()].into_iter().take(own).chain(cells).collect() }
    };
    under(headings, list.line, rows().map(row))
}

/// A value as the text of a cell. Two numbers are a range.
fn cell(node: &Node) -> String {
    let node = if node.has("roll") { node.get("roll") } else { node };
    let ends = match &node.children[..] {
        [] => return markup::words(&node.text),
        [low, high] if low.key.is_empty() => (Some(&*low.text), Some(&*high.text)),
        _ => (node.first(&["min", "from", "low", "exact"]), node.first(&["max", "to", "high", "exact"])),
    };
    if let Some((low, high)) =
        ends.0.zip(ends.1).filter(|(low, high)| [low, high].iter().all(|end| end.parse::<i32>().is_ok()))
    {
        // 5etools writes the 00 of a d100 as 0.
        return format!("{low} to {}", if high == "0" && !low.starts_with(['-', '0']) { "100" } else { high });
    }
    if node.has("entries") {
        return cell(node.get("entries"));
    }
    let text = TEXT_KEYS.iter().find(|key| node.has(key));
    let field = |field: &Node| match (field.key.as_str(), cell(field)) {
        (_, value) if value.is_empty() => None,
        ("" | "metadata", value) => Some(value),
        (key, value) => Some(format!("{}: {value}", tidy(key))),
    };
    let rest: Vec<String> = node.children.iter().filter(|field| Some(&&*field.key) != text).filter_map(field).collect();
    let are_sentences = rest.iter().all(|piece| piece.ends_with(['.', '!']));
    let rest = rest.join(if are_sentences { " " } else { ", " });
    match text.map(|key| cell(node.get(key))) {
        Some(text) if rest.is_empty() => text,
        Some(text) => format!("{text} ({rest})"),
        None => rest,
    }
}
