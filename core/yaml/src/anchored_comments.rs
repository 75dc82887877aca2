//! Takes comments from one text to another by the path of what each is about.

use std::collections::BTreeMap;

use tela_text::{TextEdit, line_break, line_end, line_start, starts_line};

use crate::{Draft, Node, Path, Step, Value, comments_in};

#[derive(Clone, Debug)]
pub struct AnchoredComment {
    /// The entry or the item whose line it ends, or that it stands above.
    pub path: Path,
    /// With its `#`.
    pub text: String,
    pub ends_line: bool,
}

/// All the comments of the text that `root` was read from, in its order.
pub fn anchored_comments(text: &str, root: &Node) -> Vec<AnchoredComment> {
    let comments = comments_in(text, root, 0..text.len());
    let mut starts = Vec::new();
    if !comments.is_empty() {
        add_starts(root, &Path::default(), &mut starts);
    }
    let mut anchored = Vec::new();
    for comment in comments {
        let offset = comment.as_ptr().addr() - text.as_ptr().addr();
        let ends_line = !starts_line(text, offset);
        let next = starts.partition_point(|(start, _)| *start < line_start(text, offset));
        let is_its_line = |(start, _): &&(usize, Path)| !ends_line || *start < offset;
        let anchor = starts
            .get(next)
            .filter(is_its_line)
            .or_else(|| starts.get(next.checked_sub(1)?));
        let path = anchor.map(|(_, path)| path.clone()).unwrap_or_default();
        anchored.push(AnchoredComment {
            path,
            text: comment.trim_end().to_owned(),
            ends_line,
        });
    }
    anchored
}

/// Where each entry and item starts, in the order of the text.
fn add_starts(node: &Node, path: &Path, starts: &mut Vec<(usize, Path)>) {
    if node.is_alias() {
        return;
    }
    let items = node
        .items()
        .iter()
        .enumerate()
        .map(|(index, item)| (Step::Index(index), item, item));
    let entries = node.written_entries().iter().enumerate().map(|(index, entry)| {
        (
            entry.key.text().map_or(Step::Index(index), Step::from),
            &entry.key,
            &entry.value,
        )
    });
    for (step, first, value) in items.chain(entries) {
        let inner = path.join(step);
        starts.push((first.span().start(), inner.clone()));
        add_starts(value, &inner, starts);
    }
}

impl Draft {
    /// Writes each comment at the line of its path, or of the longest start of that path which leads somewhere. A file
    /// in the style of JSON gets none, so that it stays JSON.
    pub fn add_comments(&mut self, comments: &[AnchoredComment]) {
        if comments.is_empty() || self.root().is_flow() {
            return;
        }
        let expected = Value::of(self.root());
        // The end of a line may lie inside a string of several lines.
        for may_end_lines in [true, false] {
            let splices = self.comment_splices(comments, may_end_lines);
            if self.commit(splices, |root| Value::of(root) == expected).is_ok() {
                return;
            }
        }
    }

    fn comment_splices(&self, comments: &[AnchoredComment], may_end_lines: bool) -> Vec<TextEdit> {
        let (text, new_line) = (self.text(), line_break(self.text()));
        let mut insertions: BTreeMap<usize, String> = BTreeMap::new();
        for comment in comments {
            let start = line_start(text, self.offset_near(&comment.path));
            let (end, line) = (line_end(text, start), &text[start..line_end(text, start)]);
            if comment.ends_line && may_end_lines && !line.contains('#') && !insertions.contains_key(&end) {
                insertions.insert(end, format!("  {}", comment.text));
            } else {
                let indent = &line[..line.len() - line.trim_start_matches(' ').len()];
                insertions
                    .entry(start)
                    .or_default()
                    .extend([indent, &comment.text, new_line]);
            }
        }
        insertions
            .into_iter()
            .map(|(at, text)| TextEdit::insert(at, text))
            .collect()
    }

    fn offset_near(&self, path: &Path) -> usize {
        let (mut node, mut offset) = (self.root(), self.root().span().start());
        for step in &path.0 {
            let Some(position) = node.position(step).filter(|_| !node.is_alias()) else {
                break;
            };
            let (first, child) = match node.items().get(position) {
                Some(item) => (item, item),
                None => (&node.entries()[position].key, &node.entries()[position].value),
            };
            (node, offset) = (child, first.span().start());
        }
        offset
    }
}
