//! Writes a [tree](super::tree) as text, with markers round its conflicts.

use tela_text::MARKERS;
use tela_yaml::Value;

use super::tree::{Body, Collection, Layout, Line, Member, Scalar, Slot, Text};

pub(super) fn print(file: &Member) -> String {
    let mut printer = Printer::default();
    printer.lines(&file.above, 0);
    if file
        .collection()
        .is_none_or(|root| root.layout.is_flow() || root.slots.is_empty())
    {
        printer.new_line(0);
    }
    printer.value(
        file,
        Context {
            column: 0,
            in_flow: false,
            comma: "",
        },
        "",
    );
    printer.lines(&file.below, 0);
    // Each line was started with a line break, instead of being ended with one.
    format!("{}\n", printer.text.strip_prefix('\n').unwrap_or(&printer.text))
}

#[derive(Default)]
struct Printer {
    text: String,
}

/// Where a member is written.
#[derive(Clone, Copy)]
struct Context {
    column: usize,
    in_flow: bool,
    /// What parts it from the next member, before any comment.
    comma: &'static str,
}

impl Printer {
    fn new_line(&mut self, column: usize) {
        self.text.push('\n');
        self.text.extend(std::iter::repeat_n(' ', column));
    }

    fn lines(&mut self, lines: &[Line], column: usize) {
        for line in lines {
            self.new_line(if line.is_blank() {
                0
            } else {
                column.saturating_add_signed(line.indent)
            });
            self.text += line.text;
        }
    }

    /// Writes text whose further lines move as its member has.
    fn shifted(
        &mut self,
        Text {
            text,
            column: old_column,
        }: Text,
        column: usize,
    ) {
        for (index, line) in text.split('\n').enumerate() {
            let indent = line.len() - line.trim_start_matches(' ').len();
            if index > 0 {
                self.new_line(if line.is_empty() {
                    0
                } else {
                    (indent + column).saturating_sub(old_column)
                });
            }
            self.text += if index > 0 { &line[indent..] } else { line };
        }
    }

    fn end_line(&mut self, context: Context, comments: [&str; 2]) {
        self.text += context.comma;
        self.text.extend(comments);
    }

    fn member(&mut self, member: &Member, context: Context) {
        if let Some(written) = member.written.filter(|_| member.in_flow == context.in_flow) {
            self.shifted(written, context.column);
            let comment = if written.text.contains('\n') {
                member.last_comment
            } else {
                member.first_comment
            };
            return self.end_line(context, [comment, ""]);
        }
        let indicator = match &member.key {
            Some(key) => {
                let fits = |written: &&str| member.in_flow || !context.in_flow || written.starts_with(['"', '\'', '[']);
                match key.written.filter(fits) {
                    Some(written) => self.text += written,
                    None if key.name == "<<" => self.text += &key.name,
                    None => self.text += &Value::text(&key.name).to_string(),
                }
                ":"
            }
            None if context.in_flow => "",
            None => "-",
        };
        self.text += indicator;
        let mut gap = match indicator {
            "" => "",
            _ if member.gap.is_empty() => " ",
            _ => member.gap,
        };
        if !member.properties.is_empty() {
            self.text.extend([gap, member.properties]);
            gap = " ";
        }
        let Some((lines, indent)) = &member.break_before_value else {
            return self.value(member, context, gap);
        };
        self.text += member.first_comment;
        self.lines(lines, context.column);
        let is_block = matches!(in_short_notation(&member.body), Body::Collection(inner) if !layout(member, inner, context).is_flow());
        if !is_block {
            self.new_line(context.column + indent);
        }
        self.value(
            &Member {
                first_comment: "",
                ..member.clone()
            },
            context,
            "",
        );
    }

    /// `gap` goes before a value that starts on this line.
    fn value(&mut self, member: &Member, context: Context, gap: &str) {
        let comments = [member.first_comment, member.last_comment];
        let collection = match in_short_notation(&member.body) {
            Body::Scalar(scalar) => return self.scalar(scalar, context, gap, comments),
            Body::Collection(collection) => collection,
        };
        let Collection { is_list, slots, .. } = collection;
        let (opening, closing) = if *is_list { ("[", "]") } else { ("{", "}") };
        let inner = |indent: usize, in_flow: bool| Context {
            column: context.column + indent,
            in_flow,
            comma: "",
        };
        match layout(member, collection, context) {
            Layout::Block { indent } => {
                self.text.extend(comments);
                self.slots(slots, inner(indent, false));
            }
            Layout::Compact => {
                let (start, inner) = (self.text.len(), inner(1 + gap.len(), false));
                self.slots(slots, inner);
                self.text.replace_range(start..start + 1 + inner.column, gap);
            }
            Layout::Lines { indent } => {
                self.text.extend([gap, opening, member.first_comment]);
                self.slots(slots, inner(indent, true));
                self.new_line(context.column);
                self.text += closing;
                self.end_line(context, [member.last_comment, ""]);
            }
            layout @ (Layout::OneLine { .. } | Layout::Pair) => {
                let padding = if layout == (Layout::OneLine { is_padded: true }) {
                    " "
                } else {
                    ""
                };
                let (opening, closing) = if layout == Layout::Pair {
                    ("", "")
                } else {
                    (opening, closing)
                };
                self.text.extend([gap, opening, padding]);
                for (index, child) in slots.iter().filter_map(Slot::settled).enumerate() {
                    self.text += if index > 0 { ", " } else { "" };
                    // Only spaces can be left at the end of its line, and they would now stand inside this one.
                    self.member(
                        &Member {
                            first_comment: "",
                            last_comment: "",
                            ..child.clone()
                        },
                        inner(0, true),
                    );
                }
                self.text.extend([padding, closing]);
                self.end_line(context, comments);
            }
        }
    }

    fn scalar(&mut self, scalar: &Scalar, context: Context, gap: &str, comments: [&str; 2]) {
        let Scalar {
            node,
            header,
            rest,
            in_flow,
        } = scalar;
        let is_safe_in_flow = *in_flow || node.is_alias() || (header.is_empty() && rest.text.starts_with(['"', '\'']));
        if context.in_flow && !is_safe_in_flow {
            self.text.extend([gap, &Value::of(node).to_string()]);
        } else if !header.is_empty() {
            self.text.extend([gap, header]);
            self.text.extend(comments);
            return self.shifted(*rest, context.column);
        } else if !rest.text.is_empty() || context.in_flow {
            self.text += gap;
            self.shifted(*rest, context.column);
        }
        self.end_line(context, comments);
    }

    /// Writes each member on lines of its own.
    fn slots(&mut self, slots: &[Slot], context: Context) {
        for (index, slot) in slots.iter().enumerate() {
            let is_last = index + 1 == slots.len();
            match slot {
                Slot::Settled(member) => self.members(std::slice::from_ref(member), 0, is_last, context),
                Slot::Conflict(sides) => self.conflict(sides, is_last, context),
            }
        }
    }

    /// The first `skipped` lines above the first member have been written.
    fn members(&mut self, members: &[Member], skipped: usize, is_last: bool, context: Context) {
        for (index, member) in members.iter().enumerate() {
            let needs_comma = context.in_flow && !(is_last && index + 1 == members.len());
            self.lines(&member.above[if index == 0 { skipped } else { 0 }..], context.column);
            self.new_line(context.column);
            self.member(
                member,
                Context {
                    comma: if needs_comma { "," } else { "" },
                    ..context
                },
            );
            self.lines(&member.below, context.column);
        }
    }

    fn conflict(&mut self, [ours, theirs]: &[Vec<Member>; 2], is_last: bool, context: Context) {
        let [our_lines, their_lines] = [ours, theirs].map(|side| side.first().map_or(&[][..], |first| &first.above));
        let shared = our_lines
            .iter()
            .zip(their_lines)
            .take_while(|(one, other)| one.text == other.text)
            .count();
        self.lines(&our_lines[..shared], context.column);
        for (marker, side) in MARKERS.into_iter().zip([ours.as_slice(), theirs, &[]]) {
            self.new_line(0);
            self.text += marker;
            self.members(side, shared, is_last, context);
        }
    }
}

/// The scalar that says all of a value, if it was written so.
fn in_short_notation<'a, 't>(body: &'a Body<'t>) -> &'a Body<'t> {
    let Body::Collection(Collection {
        is_short: true, slots, ..
    }) = body
    else {
        return body;
    };
    let [Slot::Settled(only)] = slots.as_slice() else {
        return body;
    };
    let is_bare = only.properties.is_empty() && only.comments().is_empty();
    let is_implied = only.key.as_ref().is_none_or(|key| key.written.is_none());
    match in_short_notation(&only.body) {
        scalar @ Body::Scalar(_) if is_bare && is_implied && !only.is_empty() => scalar,
        _ => body,
    }
}

/// The layout of a collection, or the nearest one that can hold what is now in it.
fn layout(owner: &Member, collection: &Collection, context: Context) -> Layout {
    const INDENT: usize = 2;
    let has_comments = || owner.children().any(|child| !child.comments().is_empty());
    let can_follow_dash = || {
        let is_first_bare = collection
            .slots
            .first()
            .and_then(Slot::settled)
            .is_some_and(|first| first.above.is_empty());
        is_first_bare
            && owner.break_before_value.is_none()
            && owner.key.is_none()
            && owner.properties.is_empty()
            && owner.first_comment.is_empty()
    };
    match collection.layout {
        _ if collection.slots.is_empty() => Layout::OneLine { is_padded: false },
        Layout::OneLine { .. } | Layout::Pair if has_comments() => Layout::Lines { indent: INDENT },
        Layout::Pair if collection.slots.len() > 1 || !context.in_flow => Layout::OneLine { is_padded: true },
        Layout::Compact if !can_follow_dash() => Layout::Block { indent: INDENT },
        layout => layout,
    }
}
