//! Writes a [tree](super) as text, with git's markers around its conflicts.
//!
//! An element that is unchanged is copied from its original text, and only shifted to its new column. Any other element
//! is written piece by piece, in its old layout if that can still hold its contents.

use tela_text::CONFLICT_MARKERS;
use tela_yaml::Value;

use super::{Collection, Content, Element, ElementOrConflict, IndentedText, Layout, Scalar, TriviaLine};
use crate::merge::versions::Sides;

/// The indent for a collection whose layout had none.
const DEFAULT_INDENT: usize = 2;

/// Writes the tree of a whole file.
pub(super) fn print(file: &Element) -> String {
    let mut printer = Printer::default();
    printer.write_trivia(&file.lines_above, 0);
    // A block starts the line of its first child itself.
    let is_block = file
        .collection()
        .is_some_and(|root| root.layout.is_block() && !root.contents.is_empty());
    if !is_block {
        printer.start_line(0);
    }
    printer.write_value(
        file,
        PrintPosition {
            column: 0,
            in_flow: false,
            separator: "",
        },
        "",
    );
    printer.write_trivia(&file.lines_below, 0);

    // The printer starts each line with a line break, instead of ending it with one.
    format!("{}\n", printer.text.strip_prefix('\n').unwrap_or(&printer.text))
}

/// Where an element is written.
#[derive(Clone, Copy)]
struct PrintPosition {
    column: usize,
    /// Whether it is between brackets.
    in_flow: bool,
    /// What separates it from the next element: a comma or nothing. It goes before the comment at the end of the line.
    separator: &'static str,
}

impl PrintPosition {
    fn for_block_children(self, indent: usize) -> Self {
        Self {
            column: self.column + indent,
            in_flow: false,
            separator: "",
        }
    }

    fn for_flow_children(self, indent: usize) -> Self {
        Self {
            column: self.column + indent,
            in_flow: true,
            separator: "",
        }
    }
}

#[derive(Default)]
struct Printer {
    text: String,
}

impl Printer {
    /// Writes an element, from its key or its dash to the comment at its end. Its line has been started.
    fn write_element(&mut self, element: &Element, position: PrintPosition) {
        if element.in_flow == position.in_flow
            && let Some(original) = element.original_text
        {
            self.write_shifted(original, position.column);
            let has_several_lines = original.text.contains('\n');
            let comment = if has_several_lines {
                element.last_line_comment
            } else {
                element.first_line_comment
            };
            self.end_line(position, &[comment]);
            return;
        }

        let gap = self.write_up_to_value(element, position);
        let Some(line_break) = &element.break_before_value else {
            self.write_value(element, position, gap);
            return;
        };

        self.text += element.first_line_comment;
        self.write_trivia(&line_break.lines, position.column);
        let is_block = match collapse_short_notation(&element.content) {
            Content::Collection(collection) => fitting_layout(element, collection, position).is_block(),
            Content::Scalar(_) => false,
        };
        if !is_block {
            self.start_line(position.column + line_break.indent);
        }
        self.write_value(
            &Element {
                first_line_comment: "",
                ..element.clone()
            },
            position,
            "",
        );
    }

    /// Writes the key or the dash of an element, and its anchor and tag. Returns the spaces that go before its value.
    fn write_up_to_value<'t>(&mut self, element: &Element<'t>, position: PrintPosition) -> &'t str {
        let mut gap = if element.gap.is_empty() { " " } else { element.gap };
        match &element.key {
            Some(key) => {
                // A plain key from a block may have characters that need quotes between brackets.
                let is_safe =
                    |written: &str| element.in_flow || !position.in_flow || written.starts_with(['"', '\'', '[']);
                match key.written {
                    Some(written) if is_safe(written) => self.text += written,
                    _ if key.name == "<<" => self.text += &key.name,
                    _ => self.text += &Value::text(&key.name).to_string(),
                }
                self.text += ":";
            }
            None if position.in_flow => gap = "",
            None => self.text += "-",
        }

        if element.anchor_and_tag.is_empty() {
            return gap;
        }
        self.text.extend([gap, element.anchor_and_tag]);
        " "
    }

    /// Writes the value of an element, with the comments at the ends of its lines. `gap` goes before a value that
    /// starts on the current line.
    fn write_value(&mut self, element: &Element, position: PrintPosition, gap: &str) {
        let comments = [element.first_line_comment, element.last_line_comment];
        let collection = match collapse_short_notation(&element.content) {
            Content::Scalar(scalar) => return self.write_scalar(scalar, position, gap, comments),
            Content::Collection(collection) => collection,
        };
        let (opening, closing) = if collection.is_list { ("[", "]") } else { ("{", "}") };

        match fitting_layout(element, collection, position) {
            Layout::Block { indent } => {
                self.text.extend(comments);
                self.write_on_lines(&collection.contents, position.for_block_children(indent));
            }
            Layout::BlockAfterDash => {
                // Write a normal block, and then pull its first line up to the dash.
                let start = self.text.len();
                let child_position = position.for_block_children("-".len() + gap.len());
                self.write_on_lines(&collection.contents, child_position);
                self.text
                    .replace_range(start..start + "\n".len() + child_position.column, gap);
            }
            Layout::FlowOnLines { indent } => {
                self.text.extend([gap, opening, element.first_line_comment]);
                self.write_on_lines(&collection.contents, position.for_flow_children(indent));
                self.start_line(position.column);
                self.text += closing;
                self.end_line(position, &[element.last_line_comment]);
            }
            Layout::FlowOnOneLine { is_padded } => {
                let padding = if is_padded { " " } else { "" };
                self.text.extend([gap, opening, padding]);
                self.write_on_one_line(&collection.contents, position.for_flow_children(0));
                self.text.extend([padding, closing]);
                self.end_line(position, &comments);
            }
            Layout::FlowPair => {
                self.text += gap;
                self.write_on_one_line(&collection.contents, position.for_flow_children(0));
                self.end_line(position, &comments);
            }
        }
    }

    fn write_scalar(&mut self, scalar: &Scalar, position: PrintPosition, gap: &str, comments: [&str; 2]) {
        let is_block_scalar = !scalar.header.is_empty();
        let is_quoted = !is_block_scalar && scalar.body.text.starts_with(['"', '\'']);
        let is_safe_in_flow = scalar.in_flow || scalar.node.is_alias() || is_quoted;

        if position.in_flow && !is_safe_in_flow {
            self.text.extend([gap, &Value::of(&scalar.node).to_string()]);
        } else if is_block_scalar {
            // The comment goes on the line of the header, before the text.
            self.text.extend([gap, scalar.header]);
            self.text.extend(comments);
            self.write_shifted(scalar.body, position.column);
            return;
        } else if !scalar.body.text.is_empty() || position.in_flow {
            self.text += gap;
            self.write_shifted(scalar.body, position.column);
        }
        self.end_line(position, &comments);
    }

    /// Writes the contents of a collection with commas between them. They have no comments and no conflicts.
    fn write_on_one_line(&mut self, contents: &[ElementOrConflict], position: PrintPosition) {
        for (index, child) in contents.iter().filter_map(ElementOrConflict::as_element).enumerate() {
            if index > 0 {
                self.text += ", ";
            }
            // There may still be spaces at the end of the child's old line, which would now be inside this one.
            let child = Element {
                first_line_comment: "",
                last_line_comment: "",
                ..child.clone()
            };
            self.write_element(&child, position);
        }
    }

    /// Writes each of the contents of a collection on lines of its own.
    fn write_on_lines(&mut self, contents: &[ElementOrConflict], position: PrintPosition) {
        for (index, child) in contents.iter().enumerate() {
            let is_last = index + 1 == contents.len();
            let position = if is_last {
                position
            } else {
                before_another_element(position)
            };
            match child {
                ElementOrConflict::Element(element) => self.write_with_trivia(element, &element.lines_above, position),
                ElementOrConflict::Conflict(sides) => self.write_conflict(sides, position),
            }
        }
    }

    /// Writes an element on lines of its own, with `lines_above` it and with the lines below it.
    fn write_with_trivia(&mut self, element: &Element, lines_above: &[TriviaLine], position: PrintPosition) {
        self.write_trivia(lines_above, position.column);
        self.start_line(position.column);
        self.write_element(element, position);
        self.write_trivia(&element.lines_below, position.column);
    }

    /// Writes both sides of a conflict between markers. The comments that both start with go before the first marker.
    fn write_conflict(&mut self, sides: &Sides<Vec<Element>>, position: PrintPosition) {
        let lines_above = sides
            .as_ref()
            .map(|side| side.first().map_or(&[][..], |first| &first.lines_above));
        let line_pairs = lines_above.ours.iter().zip(lines_above.theirs);
        let shared_count = line_pairs.take_while(|(ours, theirs)| ours.text == theirs.text).count();
        self.write_trivia(&lines_above.ours[..shared_count], position.column);

        let [opening, separator, closing] = CONFLICT_MARKERS;
        for (marker, elements) in [(opening, &sides.ours), (separator, &sides.theirs)] {
            self.start_line(0);
            self.text += marker;
            for (index, element) in elements.iter().enumerate() {
                let written_count = if index == 0 { shared_count } else { 0 };
                let is_last = index + 1 == elements.len();
                let position = if is_last {
                    position
                } else {
                    before_another_element(position)
                };
                self.write_with_trivia(element, &element.lines_above[written_count..], position);
            }
        }
        self.start_line(0);
        self.text += closing;
    }

    /// Writes comment lines and blank lines that belong to an element at `column`.
    fn write_trivia(&mut self, lines: &[TriviaLine], column: usize) {
        for line in lines {
            self.start_line(if line.is_blank() {
                0
            } else {
                column.saturating_add_signed(line.indent)
            });
            self.text += line.text;
        }
    }

    /// Writes text for an element that is now at `column`. The lines after the first shift as far as the element has.
    fn write_shifted(&mut self, original: IndentedText, column: usize) {
        let mut lines = original.text.split('\n');
        self.text += lines.next().unwrap_or_default();
        for line in lines {
            let unindented = line.trim_start_matches(' ');
            let old_indent = line.len() - unindented.len();
            self.start_line(if line.is_empty() {
                0
            } else {
                (old_indent + column).saturating_sub(original.column)
            });
            self.text += unindented;
        }
    }

    fn start_line(&mut self, column: usize) {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n(' ', column));
    }

    fn end_line(&mut self, position: PrintPosition, comments: &[&str]) {
        self.text += position.separator;
        self.text.extend(comments.iter().copied());
    }
}

/// The same position, with the comma that an element between brackets needs if it is not the last.
fn before_another_element(position: PrintPosition) -> PrintPosition {
    PrintPosition {
        separator: if position.in_flow { "," } else { "" },
        ..position
    }
}

/// Unwraps a value that was written in short notation to its scalar, if that scalar still says all of the value.
fn collapse_short_notation<'a, 't>(content: &'a Content<'t>) -> &'a Content<'t> {
    if let Content::Collection(collection) = content
        && collection.is_short_notation
        && let [ElementOrConflict::Element(only_child)] = collection.contents.as_slice()
        && only_child.key.as_ref().is_none_or(|key| key.written.is_none())
        && only_child.anchor_and_tag.is_empty()
        && only_child.comments().is_empty()
        && !only_child.is_empty()
        && let scalar @ Content::Scalar(_) = collapse_short_notation(&only_child.content)
    {
        return scalar;
    }
    content
}

/// The layout of the collection that is the value of `owner`, or the nearest layout that can hold what is now in it.
fn fitting_layout(owner: &Element, collection: &Collection, position: PrintPosition) -> Layout {
    let has_comments = || owner.children().any(|child| !child.comments().is_empty());
    match collection.layout {
        _ if collection.contents.is_empty() => Layout::FlowOnOneLine { is_padded: false },
        layout if layout.is_on_one_line() && has_comments() => Layout::FlowOnLines { indent: DEFAULT_INDENT },
        Layout::FlowPair if collection.contents.len() > 1 || !position.in_flow => {
            Layout::FlowOnOneLine { is_padded: true }
        }
        Layout::BlockAfterDash if !can_start_after_dash(owner, collection) => Layout::Block { indent: DEFAULT_INDENT },
        layout => layout,
    }
}

/// Whether nothing has to be written between the dash of `owner` and the first child of its collection.
fn can_start_after_dash(owner: &Element, collection: &Collection) -> bool {
    let first_child = collection.contents.first().and_then(ElementOrConflict::as_element);
    first_child.is_some_and(|child| child.lines_above.is_empty())
        && owner.key.is_none()
        && owner.anchor_and_tag.is_empty()
        && owner.first_line_comment.is_empty()
        && owner.break_before_value.is_none()
}
