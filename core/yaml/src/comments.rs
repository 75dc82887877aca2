//! Finds comments, and keeps those of text that is replaced.

use std::ops::Range;

use tela_text::{Span, TextEdit, line_break, line_end, line_start};

use crate::node::Quoting;
use crate::{Draft, Node};

impl Draft {
    /// Some splices, with the comments that each would take away on lines of their own above its result. Those in
    /// the ranges of `unwanted` go.
    pub(super) fn sparing_comments(&mut self, splices: Vec<TextEdit>, unwanted: &[Range<usize>]) -> Vec<TextEdit> {
        let mut copied = std::mem::take(&mut self.copied_comments);
        let (text, new_line) = (self.text(), line_break(self.text()));
        let mut spared = Vec::new();
        for mut splice in splices {
            let start = splice.range.start;
            let content = text.len() - text[start..].trim_start().len();
            let line = &text[line_start(text, content)..];
            let indentation = &line[..line.len() - line.trim_start_matches(' ').len()];
            let mut lines = Vec::new();
            for range in comment_ranges(text, &self.tree.root, splice.range.clone()) {
                let comment = &text[range.clone()];
                let is_unwanted = unwanted.iter().any(|unwanted| unwanted.contains(&range.start));
                let is_rewritten = splice.text.contains(&format!("{comment}{new_line}"));
                if let Some(position) = copied.iter().position(|copy| copy == comment) {
                    copied.swap_remove(position);
                } else if !is_unwanted && !is_rewritten {
                    lines.push(format!("{indentation}{comment}"));
                }
            }
            if !lines.is_empty() {
                match line_end(text, start) == start {
                    true => splice.text = [new_line, &lines.join(new_line), &splice.text].concat(),
                    false => spared.push(TextEdit::insert(
                        line_start(text, start),
                        lines.join(new_line) + new_line,
                    )),
                }
            }
            spared.push(splice);
        }
        self.copied_comments = copied;
        spared
    }
}

/// The comments that start in a range of the text that `root` was read from.
pub fn comments_in<'t>(text: &'t str, root: &Node, range: Range<usize>) -> Vec<&'t str> {
    comment_ranges(text, root, range)
        .into_iter()
        .map(|comment| &text[comment])
        .collect()
}

fn comment_ranges(text: &str, root: &Node, range: Range<usize>) -> Vec<Range<usize>> {
    let (mut done, mut comments) = (range.start, Vec::new());
    for at in text[range.clone()].match_indices('#').map(|(at, _)| range.start + at) {
        let follows_space = text[..at].chars().next_back().is_none_or(char::is_whitespace);
        if at >= done && follows_space && !is_in_scalar(text, root, at) {
            done = line_end(text, at);
            comments.push(at..done);
        }
    }
    comments
}

/// The first tag or anchor in a text without comments. The tags of YAML's own types are part of the data.
pub fn first_node_property<'t>(text: &'t str, root: &Node) -> Option<&'t str> {
    let starts = text.match_indices(['!', '&']).map(|(at, _)| at);
    let mut outside = starts.filter(|&at| !text[..at].ends_with('!') && !is_in_scalar(text, root, at));
    let start = outside.find(|&at| !text[at..].starts_with("!!"))?;
    text[start..].split_whitespace().next()
}

/// The first line of a block scalar holds only its indicators, and may end with a comment.
fn is_in_scalar(text: &str, root: &Node, offset: usize) -> bool {
    let span = Span::new(root.span().file, offset..offset + 1);
    let innermost = std::iter::successors(Some(root), |node| node.written_child_around(span)).last();
    innermost.is_some_and(|node| {
        let is_in_header = node.quoting() == Some(Quoting::Block) && offset < line_end(text, node.span().start());
        node.scalar().is_some() && node.span().contains(span) && !is_in_header
    })
}
