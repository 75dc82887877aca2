//! Keeps the comments of text that is replaced.

use std::ops::Range;

use super::{Draft, Node};
use crate::text::{Span, Splice, line_break, line_end, line_start};

impl Draft {
    /// Some splices, with the comments that each would take away on lines of their own above its result.
    pub(super) fn sparing_comments(&self, splices: Vec<Splice>) -> Vec<Splice> {
        let (text, new_line) = (self.text(), line_break(self.text()));
        let mut spared = Vec::new();
        for mut splice in splices {
            let (start, comments) = (splice.range.start, self.comments_in(splice.range.clone()));
            if !comments.is_empty() {
                let content = text.len() - text[start..].trim_start().len();
                let line = &text[line_start(text, content)..];
                let indentation = &line[..line.len() - line.trim_start_matches(' ').len()];
                let lines = Vec::from_iter(comments.iter().map(|comment| format!("{indentation}{comment}")));
                match line_end(text, start) == start {
                    true => splice.text = [new_line, &lines.join(new_line), &splice.text].concat(),
                    false => spared.push(Splice::insert(line_start(text, start), lines.join(new_line) + new_line)),
                }
            }
            spared.push(splice);
        }
        spared
    }

    fn comments_in(&self, range: Range<usize>) -> Vec<&str> {
        let (text, mut done, mut comments) = (self.text(), range.start, Vec::new());
        for at in text[range.clone()].match_indices('#').map(|(at, _)| range.start + at) {
            let follows_space = text[..at].chars().next_back().is_none_or(char::is_whitespace);
            if at >= done && follows_space && !self.is_in_scalar(at) {
                done = line_end(text, at);
                comments.push(&text[at..done]);
            }
        }
        comments
    }

    fn is_in_scalar(&self, offset: usize) -> bool {
        let span = Span::new(self.root().span().file, offset..offset + 1);
        let trail = std::iter::successors(Some(self.root()), |node| node.written_child_around(span));
        trail.last().and_then(Node::scalar).is_some()
    }
}
