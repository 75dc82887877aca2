//! Replaces a value or an item. The new one keeps the quotes and the flow style of the old one where it can.

use tela_text::{TextEdit, line_end};

use super::Splicer;
use crate::tree::Quoting;
use crate::writer::{AfterKey, Context, preferred_quoting, quote};
use crate::{CollectionStyle, Node, Value, skip_tag_and_anchor, skip_trivia};

impl Splicer<'_> {
    /// Replaces `old`, which is a value or an item that is written directly in `parent`. The root has no parent.
    pub fn replace(&self, parent: Option<&Node>, old: &Node, new: &Value) -> Vec<TextEdit> {
        match parent {
            Some(parent) => self.replace_child(parent, old, new),
            None => vec![self.replace_root(old, new)],
        }
    }

    fn replace_root(&self, old: &Node, new: &Value) -> TextEdit {
        let mut text = self.writer.block(new, 0);
        if old.span().is_empty() {
            text += self.writer.line_break;
        }
        TextEdit::replace(old.span().range(), text)
    }

    fn replace_child(&self, parent: &Node, old: &Node, new: &Value) -> Vec<TextEdit> {
        let context = Context::inside(parent);
        let quoting = preferred_quoting(old, context);
        let key = parent.written_entry_of(old).map(|entry| &entry.key);
        let is_omitted = old.span().is_empty();
        // An empty `{}` or `[]` has no other way to be written, so it says nothing about the style that is wanted.
        let was_flow = old.style() == Some(CollectionStyle::Flow) && old.has_written_children();

        let text = if let Value::Text(text) = new
            && matches!(quoting, Quoting::Single | Quoting::Double)
        {
            quote(text, quoting, context)
        } else if context == Context::Flow || was_flow {
            self.writer.flow(new)
        } else if let Some(key) = key {
            return self.replace_after_key(key, old, self.write_after_key(parent, old, new));
        } else {
            self.writer.block(new, self.column_of(old) + usize::from(is_omitted))
        };

        // An omitted value has no space before it yet, and in `{ key }` not even a colon.
        let separator = match key {
            _ if !is_omitted => "",
            Some(key) if key.span().end() == old.span().start() => ": ",
            _ => " ",
        };
        vec![TextEdit::replace(old.span().range(), format!("{separator}{text}"))]
    }

    /// Writes the new value of an entry of a block map. A block scalar stays one if it can.
    fn write_after_key(&self, map: &Node, old: &Node, new: &Value) -> AfterKey {
        if let Value::Text(text) = new
            && old.is_block_scalar()
            && let Some(block_scalar) = self.writer.block_scalar_like(text, &self.text[old.span().range()])
        {
            return block_scalar;
        }
        self.writer.after_key(new, self.column_of(map))
    }

    /// Replaces the value of an entry of a block map. A comment on the line of the key stays there, whether the value
    /// leaves that line or moves onto it.
    fn replace_after_key(&self, key: &Node, old: &Node, new: AfterKey) -> Vec<TextEdit> {
        let old_span = old.span();
        let colon = skip_trivia(self.text, key.span().end());
        let value_start = skip_tag_and_anchor(self.text, (colon + 1).min(old_span.start()));
        let key_line_end = line_end(self.text, value_start);
        let last_line_end = line_end(self.text, old_span.end());
        let with_space = if new.same_line.is_empty() {
            String::new()
        } else {
            format!(" {}", new.same_line)
        };

        let starts_below_key = old_span.start() > key_line_end;
        if starts_below_key {
            return vec![
                TextEdit::insert(value_start, with_space),
                TextEdit::replace(key_line_end..last_line_end, new.lines_below),
            ];
        }

        if old.is_block_scalar() {
            let header = &self.text[old_span.start()..key_line_end];
            let indicators_end = old_span.start() + header.find([' ', '\t']).unwrap_or(header.len());
            return vec![
                TextEdit::replace(value_start..indicators_end, with_space),
                TextEdit::replace(key_line_end..last_line_end, new.lines_below),
            ];
        }

        let on_key_line = if old_span.is_empty() || new.same_line.is_empty() {
            TextEdit::replace(value_start..old_span.end(), with_space)
        } else {
            TextEdit::replace(old_span.range(), new.same_line)
        };
        vec![on_key_line, TextEdit::insert(last_line_end, new.lines_below)]
    }
}
