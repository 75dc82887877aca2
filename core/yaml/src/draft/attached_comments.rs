//! Takes comments from one text to another, by the path of the entry or item that each comment is about.

use std::collections::BTreeMap;

use tela_text::{TextEdit, leading_spaces, line_break, line_end, line_start, starts_line};

use super::Draft;
use crate::trivia::comment_ranges;
use crate::{Node, Path, Step};

/// A comment, with the entry or item that it is about.
#[derive(Clone, Debug)]
pub struct AttachedComment {
    /// The path of the entry or item that is on the same line as the comment, or else below it.
    pub path: Path,
    /// The comment, including its `#`.
    pub text: String,
    /// Whether the comment follows other text on its line, as opposed to having a line of its own.
    pub is_trailing: bool,
}

/// Where an entry or an item starts in the text.
struct ChildStart {
    offset: usize,
    path: Path,
}

/// Where to write the comments that followed other text on their lines.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TrailingComments {
    AtEndOfLine,
    AboveLine,
}

/// All the comments of a text, from top to bottom. `root` is the tree of that text.
pub fn attached_comments(text: &str, root: &Node) -> Vec<AttachedComment> {
    let comments = comment_ranges(text, root, 0..text.len());
    if comments.is_empty() {
        return Vec::new();
    }
    let mut starts = Vec::new();
    collect_child_starts(root, &Path::default(), &mut starts);

    let mut attached = Vec::new();
    for comment in comments {
        let is_trailing = !starts_line(text, comment.start);
        let line = line_start(text, comment.start);
        let next = starts.partition_point(|child| child.offset < line);
        // A trailing comment is about the first child on its line, and any other comment about the child below it. If
        // there is no such child, the comment goes with the one before.
        let subject = match starts.get(next) {
            Some(child) if !is_trailing || child.offset < comment.start => Some(child),
            _ => starts[..next].last(),
        };
        attached.push(AttachedComment {
            path: subject.map(|child| child.path.clone()).unwrap_or_default(),
            text: text[comment].trim_end().to_owned(),
            is_trailing,
        });
    }
    attached
}

/// Adds the start of each entry and item inside `node`, in the order of the text. `path` leads to `node`.
fn collect_child_starts(node: &Node, path: &Path, starts: &mut Vec<ChildStart>) {
    if node.is_alias() {
        return;
    }
    let mut add_child = |step: Step, start: &Node, value: &Node| {
        let path = path.join(step);
        starts.push(ChildStart {
            offset: start.span().start(),
            path: path.clone(),
        });
        collect_child_starts(value, &path, starts);
    };
    for (index, item) in node.items().iter().enumerate() {
        add_child(Step::Index(index), item, item);
    }
    for (index, entry) in node.written_entries().iter().enumerate() {
        add_child(Step::to_entry(entry, index), &entry.key, &entry.value);
    }
}

impl Draft {
    /// Writes each comment at the line of its path, or of the longest prefix of that path which exists here.
    ///
    /// A file in the style of JSON gets no comments, so that it stays JSON.
    pub fn add_comments(&mut self, comments: &[AttachedComment]) {
        if comments.is_empty() || self.root().is_flow() {
            return;
        }
        // The end of a line may be inside a string of several lines, where a comment would change the data.
        for placement in [TrailingComments::AtEndOfLine, TrailingComments::AboveLine] {
            let edits = self.edits_to_add_comments(comments, placement);
            if self.commit_same_data(edits).is_ok() {
                return;
            }
        }
    }

    /// Puts an empty line between the entries of each of some block maps, unless that would change a string.
    pub fn separate_entries(&mut self, maps: &[Path]) {
        let text = self.text();
        let maps = maps
            .iter()
            .filter_map(|path| self.get(path))
            .filter(|map| !map.is_flow());
        let mut starts: Vec<usize> = maps
            .flat_map(|map| map.written_entries().iter().skip(1))
            .map(|entry| line_start(text, entry.key.span().start()))
            .collect();
        starts.sort_unstable();
        let edits = starts
            .into_iter()
            .map(|start| TextEdit::insert(start, line_break(text)));
        _ = self.commit_same_data(edits.collect());
    }

    fn edits_to_add_comments(&self, comments: &[AttachedComment], placement: TrailingComments) -> Vec<TextEdit> {
        let text = self.text();
        let line_break = line_break(text);
        let mut insertions: BTreeMap<usize, String> = BTreeMap::new();
        for comment in comments {
            let start = line_start(text, self.offset_of_longest_prefix(&comment.path));
            let end = line_end(text, start);
            let line = &text[start..end];
            let has_trailing_comment = line.contains('#') || insertions.contains_key(&end);
            if comment.is_trailing && placement == TrailingComments::AtEndOfLine && !has_trailing_comment {
                insertions.insert(end, format!("  {}", comment.text));
            } else {
                let lines_above = insertions.entry(start).or_default();
                lines_above.extend([leading_spaces(line), &comment.text, line_break]);
            }
        }
        insertions
            .into_iter()
            .map(|(offset, text)| TextEdit::insert(offset, text))
            .collect()
    }

    /// The start of the last entry or item on a path that is written here. The search does not enter an alias.
    fn offset_of_longest_prefix(&self, path: &Path) -> usize {
        let mut node = self.root();
        let mut offset = node.span().start();
        for step in &path.0 {
            if node.is_alias() {
                break;
            }
            let Some(index) = node.index_of(step) else { break };
            if let Some(item) = node.items().get(index) {
                offset = item.span().start();
                node = item;
            } else {
                let entry = &node.entries()[index];
                offset = entry.key.span().start();
                node = &entry.value;
            }
        }
        offset
    }
}
