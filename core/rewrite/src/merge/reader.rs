//! Reads the comments and the layout around the nodes of a parsed file into a [tree](super::tree).

use tela_text::{line_end, line_start, next_line};
use tela_yaml::{Node, Style, Value, skip_properties, skip_trivia};

use super::place::{Place, ShortNotation};
use super::tree::{Body, Collection, Key, Layout, Line, Member, Scalar, Slot, Text};

/// The text has LF as its line break, also at its end. None if it has rare syntax, such as a key after `?`.
pub(super) fn read<'t>(text: &'t str, root: &Node, place: Place) -> Option<Member<'t>> {
    let start = root.span().start();
    let first_line = line_start(text, start);
    let mut reader = Reader { text, at: start };
    if !text[first_line..start].trim().is_empty() {
        return None;
    }
    let mut file = bare_member(place, reader.scalar(root, 0, false));
    file.above = text[..first_line].lines().map(|line| Line::new(line, 0)).collect();
    reader.read_collection(&mut file, root, 0)?;
    if root.style() == Some(Style::Flow) {
        reader.read_line_end(&mut file, start);
    }
    file.below = text[reader.at..]
        .lines()
        .skip(1)
        .map(|line| Line::new(line, 0))
        .collect();
    Some(file)
}

struct Reader<'t> {
    text: &'t str,
    /// The end of what has been read.
    at: usize,
}

impl<'t> Line<'t> {
    fn new(line: &'t str, column: usize) -> Self {
        let text = if line.trim().is_empty() {
            line
        } else {
            line.trim_start_matches(' ')
        };
        Self {
            indent: (line.len() - text.len()) as isize - column as isize,
            text,
        }
    }
}

fn bare_member<'t>(place: Place, body: Body<'t>) -> Member<'t> {
    Member {
        place,
        above: Vec::new(),
        key: None,
        gap: " ",
        properties: "",
        break_before_value: None,
        body,
        first_comment: "",
        last_comment: "",
        below: Vec::new(),
        written: None,
        in_flow: false,
    }
}

impl<'t> Reader<'t> {
    /// The column of an offset that has only spaces and dashes before it on its line.
    fn column(&self, offset: usize) -> Option<usize> {
        let before = self.text[..offset].trim_end_matches([' ', '-']);
        (before.is_empty() || before.ends_with('\n')).then_some(offset - before.len())
    }

    fn has_line_break(&self, start: usize, end: usize) -> bool {
        self.text.get(start..end).is_some_and(|text| text.contains('\n'))
    }

    /// The whole lines from here to an offset.
    fn lines_until(&self, end: usize, column: usize) -> Vec<Line<'t>> {
        let between = self.text.get(self.at..end).and_then(|text| text.rsplit_once('\n'));
        let lines = between.into_iter().flat_map(|(lines, _)| lines.split('\n').skip(1));
        lines
            .filter(|line| !line.trim_start().starts_with(','))
            .map(|line| Line::new(line, column))
            .collect()
    }

    /// The rest of the line, if it has no more data.
    fn comment(&mut self) -> &'t str {
        let next = self.text[self.at..].trim_start_matches([' ', '\t']);
        if !next.starts_with(['#', '\n']) {
            return "";
        }
        let start = std::mem::replace(&mut self.at, line_end(self.text, self.text.len() - next.len()));
        &self.text[start..self.at]
    }

    fn read_line_end(&mut self, member: &mut Member<'t>, start: usize) {
        match self.has_line_break(start, self.at) {
            true => member.last_comment = self.comment(),
            false => member.first_comment = self.comment(),
        }
    }

    /// Goes past a comma, if that comes next on the line.
    fn skip_comma(&mut self) {
        if let Some(rest) = self.text[self.at..].trim_start_matches([' ', '\t']).strip_prefix(',') {
            self.at = self.text.len() - rest.len();
        }
    }

    fn read_collection(&mut self, owner: &mut Member<'t>, node: &Node, column: usize) -> Option<()> {
        let (style, span) = (node.style()?, node.span());
        if style == Style::Flow {
            self.at = span.start() + 1;
            owner.first_comment = Some(self.comment())
                .filter(|text| !text.is_empty())
                .unwrap_or(owner.first_comment);
        }
        let first = skip_trivia(self.text, self.at);
        let indent = self
            .column(first)
            .map(|first_column| first_column.saturating_sub(column));
        let layout = match (style, indent) {
            (Style::Pair, _) => Layout::Pair,
            (Style::Flow, Some(indent)) if first + 1 < span.end() => Layout::Lines { indent },
            (Style::Flow, _) => Layout::OneLine {
                is_padded: self.text[span.start() + 1..].starts_with(' '),
            },
            (Style::Block, _) if self.text[..first].trim_end_matches(' ').ends_with('-') => Layout::Compact,
            (Style::Block, indent) => Layout::Block { indent: indent? },
        };

        let items = node.items().iter().map(|item| (None, item));
        let entries = node
            .written_entries()
            .iter()
            .map(|entry| (Some(&entry.key), &entry.value));
        let mut members = Vec::new();
        for (key, value) in items.chain(entries) {
            members.push(self.read_member(owner.place, key, value, style, column)?);
        }
        if style == Style::Flow {
            if let Some(last) = members.last_mut() {
                last.below = self.lines_until(span.end(), last.written?.column);
            }
            self.at = span.end();
        }
        let slots = members.into_iter().map(Slot::from).collect();
        owner.body = Body::Collection(Collection {
            is_list: node.as_list().is_some(),
            layout,
            is_short: false,
            slots,
        });
        Some(())
    }

    fn read_member(
        &mut self,
        parent: Place,
        key: Option<&Node>,
        value: &Node,
        style: Style,
        parent_column: usize,
    ) -> Option<Member<'t>> {
        let (text, in_flow) = (self.text, style != Style::Block);
        let mut start = skip_trivia(text, self.at);
        if in_flow && text[start..].starts_with(',') {
            start = skip_trivia(text, start + 1);
        }
        let column = self.column(start).unwrap_or(parent_column);
        let above = self.lines_until(start, column);

        self.at = start;
        let key = match key {
            Some(key) => Some(self.read_key(key)?),
            None if in_flow => None,
            None => {
                self.at += text[start..].starts_with('-').then_some(1)?;
                None
            }
        };
        let place = parent.below(key.as_ref().map(|key| key.name.as_str()));
        let mut member = Member {
            above,
            key,
            in_flow,
            ..bare_member(place, self.scalar(value, column, in_flow))
        };

        let properties_end = skip_properties(text, self.at).min(value.span().start());
        member.properties = text.get(self.at..properties_end)?.trim();
        let after_indicator = &text[self.at..];
        member.gap = &after_indicator[..after_indicator.len() - after_indicator.trim_start_matches(' ').len()];
        self.at = properties_end;
        if self.has_line_break(self.at, value.span().start()) {
            (member.gap, member.first_comment) = (" ", self.comment());
            if value.style() != Some(Style::Block) {
                let value_start = value.span().start();
                let indent = self.column(value_start)?.saturating_sub(column);
                member.break_before_value = Some((self.lines_until(value_start, column), indent));
            }
        }

        if value.style().is_some() {
            self.read_collection(&mut member, value, column)?;
        } else {
            if value.is_block_scalar() {
                let header_line = &text[value.span().start()..line_end(text, value.span().start())];
                member.first_comment = &header_line[header_line.find([' ', '\t']).unwrap_or(header_line.len())..];
            }
            self.at = value.span().end();
            member.body = in_long_notation(member.body, place);
        }
        member.written = Some(Text {
            text: text.get(start..self.at)?,
            column,
        });

        if style == Style::Flow {
            self.skip_comma();
        }
        if style != Style::Pair && value.style() != Some(Style::Block) {
            self.read_line_end(&mut member, start);
        }
        if !in_flow {
            member.below = self.indented_comments(column);
        }
        Some(member)
    }

    /// Reads a key and its colon.
    fn read_key(&mut self, key: &Node) -> Option<Key<'t>> {
        let written = self
            .text
            .get(self.at..key.span().end())
            .filter(|written| !written.contains('\n'))?;
        let after_colon = self.text[key.span().end()..]
            .trim_start_matches([' ', '\t'])
            .strip_prefix(':')?;
        self.at = self.text.len() - after_colon.len();
        let name = key.text().map_or_else(|| Value::of(key).to_string(), str::to_owned);
        Some(Key {
            name,
            written: Some(written),
        })
    }

    fn scalar(&self, node: &Node, column: usize, in_flow: bool) -> Body<'t> {
        let written = &self.text[node.span().range()];
        let (header, rest) = match node.is_block_scalar() {
            true => (
                written.split_whitespace().next().unwrap_or_default(),
                &written[line_end(written, 0)..],
            ),
            false => ("", written),
        };
        Body::Scalar(Scalar {
            node: node.clone(),
            header,
            rest: Text { text: rest, column },
            in_flow,
        })
    }

    /// Reads the following comments that are indented further than a column, with the blank lines among them.
    fn indented_comments(&mut self, column: usize) -> Vec<Line<'t>> {
        let (mut lines, mut blank_lines, mut end) = (Vec::new(), Vec::new(), self.at);
        while let Some(start) = next_line(self.text, end).filter(|&start| start < self.text.len()) {
            end = line_end(self.text, start);
            let line = Line::new(&self.text[start..end], column);
            if line.is_blank() {
                blank_lines.push(line);
            } else if line.text.starts_with('#') && line.indent > 0 {
                lines.append(&mut blank_lines);
                lines.push(line);
                self.at = end;
            } else {
                break;
            }
        }
        lines
    }
}

/// The map or the list that a scalar stands for, where the grammar has a short notation.
fn in_long_notation<'t>(body: Body<'t>, place: Place) -> Body<'t> {
    let is_word = matches!(&body, Body::Scalar(scalar) if !scalar.node.is_null() && !scalar.node.is_alias());
    let keyname = match place.short_notation().filter(|_| is_word) {
        Some(ShortNotation::Entry(keyname)) => Some(keyname),
        Some(ShortNotation::Item) => None,
        None => return body,
    };
    let inner_place = place.below(keyname);
    let key = keyname.map(|keyname| Key {
        name: keyname.to_owned(),
        written: None,
    });
    let member = Member {
        key,
        ..bare_member(inner_place, in_long_notation(body, inner_place))
    };
    let (is_list, layout) = (
        keyname.is_none(),
        Layout::OneLine {
            is_padded: keyname.is_some(),
        },
    );
    Body::Collection(Collection {
        is_list,
        layout,
        is_short: true,
        slots: vec![member.into()],
    })
}
