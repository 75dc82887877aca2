//! Carries the text of a value, with its comments, to another place that has the same data.

use super::node::Style;
use super::{Draft, Entry, Path, Step, Value};
use crate::text::{Splice, column, line_end};

impl Draft {
    /// Does nothing unless both are entries of block maps, and the text means the same in its new place.
    pub fn transplant(&mut self, from: &Path, to: &Path) {
        let entry = |path: &Path| -> Option<&Entry> {
            let (Some(Step::Key(key)), Some(map)) = (path.0.last(), self.get(&path.prefix(path.len().checked_sub(1)?)))
            else {
                return None;
            };
            map.entry(key).filter(|_| map.style() == Some(Style::Block))
        };
        let Some((old, new)) = entry(from).zip(entry(to)) else { return };
        let text = self.text();
        let after_key = |entry: &Entry| entry.key.span().end()..line_end(text, entry.value.span().end());
        let [old_indent, new_indent] =
            [old, new].map(|entry| format!("\n{:1$}", "", column(text, entry.key.span().start())));
        let splice = Splice::replace(after_key(new), text[after_key(old)].replace(&old_indent, &new_indent));
        let expected = Value::of(self.root());
        _ = self.commit(vec![splice], |root| Value::of(root) == expected);
    }
}
