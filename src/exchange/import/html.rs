//! HTML tables within a longer page, and the text of a scrap of HTML.
//!
//! It reads tags as they come and builds no tree, so its time and memory follow the page's length however it nests.

use super::draft::{Draft, Lines, tidy};
use super::page::{Page, end_piece, mark_label};
use super::record::{MOST_COLUMNS, Record};
use super::report::Findings;
use crate::exchange::pattern;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

pub(super) fn fits(text: &str) -> bool {
    pattern!(r"(?i)<(?:table|html|body|ol)[\s>]").is_match(text)
}

pub(super) fn read(source: &str, findings: &mut Findings) -> Vec<Draft> {
    let lines = Lines::of(source);
    let mut reader = Reader { reads_lists: !pattern!(r"(?i)<tr[\s>]").is_match(source), ..Reader::default() };
    for token in tokens(source) {
        match &token {
            _ if !findings.has_room_for(0) => break,
            Token::StartTag(tag) => reader.start(tag, lines.at(tag.span.start), findings),
            Token::EndTag(tag) => reader.end(&tag.name, findings),
            _ => {}
        }
        reader.prose.take_in(&token);
    }
    reader.end_table(findings);
    reader.page.finish()
}

/// The words of a scrap of HTML.
pub(super) fn plain(source: &str) -> String {
    let mut prose = Prose::default();
    tokens(source).for_each(|token| prose.take_in(&token));
    prose.finish()
}

fn tokens(source: &str) -> impl Iterator<Item = Token<usize>> {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(source, emitter).flatten()
}

/// What the text that is being gathered belongs to.
#[derive(Clone, Copy, Default, PartialEq)]
enum Holder {
    #[default]
    Nothing,
    Heading,
    Paragraph,
    Cell {
        rows: usize,
        columns: usize,
        is_heading: bool,
    },
}

#[derive(Default)]
struct Reader {
    page: Page,
    prose: Prose,
    holder: Holder,
    /// A page with no table may have a numbered list.
    reads_lists: bool,
    /// The number of the next item, inside such a list.
    next_item: Option<i64>,
    /// The rows of the innermost table. One that holds another only lays out the page.
    records: Option<Vec<Record>>,
    /// For each column, how many more rows the cell above covers, and its text.
    spanning: Vec<(usize, String)>,
}

impl Reader {
    fn start(&mut self, tag: &StartTag<usize>, line: usize, findings: &mut Findings) {
        let number =
            |name: &str| String::from_utf8_lossy(tag.attributes.get(name.as_bytes())?).trim().parse::<i32>().ok();
        let span = |name: &str| number(name).unwrap_or(1).max(1) as usize;
        let is_in_cell = matches!(self.holder, Holder::Cell { .. });
        match &tag.name[..] {
            b"table" => {
                self.hold(Holder::Nothing, findings);
                (self.records, self.spanning) = (Some(Vec::new()), Vec::new());
            }
            b"ol" if self.reads_lists && self.next_item.is_none() => {
                self.hold(Holder::Nothing, findings);
                (self.records, self.next_item) = (Some(Vec::new()), Some(number("start").unwrap_or(1).into()));
            }
            b"tr" => self.start_row(line, Vec::new(), findings),
            b"li" if let Some(item) = self.next_item => {
                self.start_row(line, vec![item.to_string()], findings);
                self.next_item = Some(item + 1);
                self.hold(Holder::Cell { rows: 1, columns: 1, is_heading: false }, findings);
            }
            name @ (b"td" | b"th") if let Some(records) = &self.records => {
                if records.is_empty() {
                    self.start_row(line, Vec::new(), findings);
                }
                self.hold(
                    Holder::Cell { rows: span("rowspan"), columns: span("colspan"), is_heading: name == b"th" },
                    findings,
                );
            }
            [b'h', b'1'..=b'6'] | b"caption" if !is_in_cell => self.hold(Holder::Heading, findings),
            b"p" if !is_in_cell => self.hold(Holder::Paragraph, findings),
            _ => {}
        }
    }

    fn end(&mut self, name: &[u8], findings: &mut Findings) {
        match (name, self.holder) {
            (b"table", _) => self.end_table(findings),
            (b"ol", _) if self.next_item.is_some() => self.end_table(findings),
            (b"td" | b"th" | b"tr", _)
            | ([b'h', b'1'..=b'6'] | b"caption", Holder::Heading)
            | (b"p", Holder::Paragraph) => self.hold(Holder::Nothing, findings),
            _ => {}
        }
    }

    /// Hands over the text so far, and starts to gather for `next`.
    fn hold(&mut self, next: Holder, findings: &mut Findings) {
        let prose = std::mem::take(&mut self.prose);
        match std::mem::replace(&mut self.holder, next) {
            Holder::Nothing => {}
            Holder::Heading => self.page.heading(&prose.finish()),
            Holder::Paragraph => self.page.paragraph(&prose.finish()),
            Holder::Cell { rows, columns, is_heading } => {
                let (text, first) = (prose.finish(), self.fill_spanned(findings));
                for column in first..first.saturating_add(columns).min(MOST_COLUMNS + 1) {
                    // A result that spans columns is the result in each. A title that does is still one title.
                    let copy = if column == first || (first > 0 && !is_heading) { text.as_str() } else { "" };
                    self.push_cell(copy.into(), findings);
                    self.spanning.resize(self.spanning.len().max(column + 1), Default::default());
                    self.spanning[column] =
                        (rows - 1, if rows > 1 && findings.has_room_for(0) { copy.into() } else { String::new() });
                }
            }
        }
    }

    fn push_cell(&mut self, text: String, findings: &mut Findings) {
        if let Some(record) = self.records.as_mut().and_then(|records| records.last_mut()) {
            let has_room = findings.has_room_for(size_of::<String>() + text.len());
            record.cells.push(if has_room { text } else { String::new() });
        }
    }

    /// Adds the cells that reach down from the rows above, up to the next free column, which it returns.
    fn fill_spanned(&mut self, findings: &mut Findings) -> usize {
        let mut column =
            self.records.as_ref().and_then(|records| records.last()).map_or(0, |record| record.cells.len());
        while let Some((rows @ 1.., text)) = self.spanning.get_mut(column) {
            *rows -= 1;
            let text = text.clone();
            self.push_cell(text, findings);
            column += 1;
        }
        column
    }

    fn start_row(&mut self, line: usize, cells: Vec<String>, findings: &mut Findings) {
        self.hold(Holder::Nothing, findings);
        self.fill_spanned(findings);
        if let Some(records) = self.records.as_mut().filter(|_| findings.has_room_for(Record::OVERHEAD)) {
            records.push(Record { line, cells });
        }
    }

    fn end_table(&mut self, findings: &mut Findings) {
        self.hold(Holder::Nothing, findings);
        self.fill_spanned(findings);
        (self.next_item, self.spanning) = (None, Vec::new());
        self.records.take().into_iter().for_each(|records| self.page.table(records, None, findings));
    }
}

/// The words of an element. A break or a bold label ends a sentence.
#[derive(Default)]
struct Prose {
    text: String,
    /// A tag has broken the line since the last words, and whether it was only a `<br>`.
    broken_by_br: Option<bool>,
    is_in_label: bool,
    label_end: Option<usize>,
    is_muted: bool,
}

impl Prose {
    fn take_in(&mut self, token: &Token<usize>) {
        match token {
            Token::StartTag(tag) => match &tag.name[..] {
                b"br" => self.broken_by_br = self.broken_by_br.or(Some(true)),
                name if is_block(name) => self.broken_by_br = Some(false),
                b"b" | b"strong" => self.is_in_label = self.text.is_empty(),
                b"script" | b"style" | b"sup" => self.is_muted = true,
                _ => {}
            },
            Token::EndTag(tag) => match &tag.name[..] {
                b"b" | b"strong" if std::mem::take(&mut self.is_in_label) => {
                    self.label_end = Some(self.text.trim_end().len())
                }
                name if is_block(name) => self.broken_by_br = Some(false),
                b"script" | b"style" | b"sup" => self.is_muted = false,
                _ => {}
            },
            Token::String(words) if !self.is_muted => self.add(&String::from_utf8_lossy(words)),
            _ => {}
        }
    }

    fn add(&mut self, words: &str) {
        if words.trim().is_empty() {
            return self.text.extend((!self.text.is_empty() && !self.text.ends_with(' ')).then_some(' '));
        }
        if let Some(is_br) = self.broken_by_br.take().filter(|_| !self.text.is_empty()) {
            let mark = match words.trim_start().starts_with(char::is_lowercase) {
                true if is_br => ' ',
                _ if self.label_end == Some(self.text.trim_end().len()) => ':',
                _ if is_br && super::draft::is_unfinished(self.text.trim_end()) => ' ',
                _ => '.',
            };
            end_piece(&mut self.text, mark);
        }
        self.text += words;
    }

    fn finish(mut self) -> String {
        mark_label(&mut self.text, self.label_end);
        tidy(&self.text)
    }
}

/// Whether an element stands on lines of its own.
fn is_block(name: &[u8]) -> bool {
    matches!(name, b"p" | b"div" | b"li" | [b'h', b'1'..=b'6'])
}
