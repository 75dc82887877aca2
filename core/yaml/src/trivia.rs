//! Finds the parts of a text that the tree leaves out: comments, tags, anchors and the space between tokens.

use std::ops::Range;

use tela_text::{Span, line_end};

use crate::Node;

/// Returns the offset of the next token at or after `offset`, past any spaces, line breaks and comments.
pub fn skip_trivia(text: &str, mut offset: usize) -> usize {
    loop {
        match text.as_bytes().get(offset) {
            Some(b' ' | b'\t' | b'\r' | b'\n') => offset += 1,
            Some(b'#') => offset = line_end(text, offset),
            _ => return offset,
        }
    }
}

/// Returns the end of the tag and the anchor, such as `!!str &name`, that follow `offset` on the same line. If none
/// follows, the result is `offset`.
pub fn skip_tag_and_anchor(text: &str, mut offset: usize) -> usize {
    loop {
        let rest = text[offset..].trim_start_matches([' ', '\t']);
        if !rest.starts_with(['&', '!']) {
            return offset;
        }
        let length = rest.find([' ', '\t', '\r', '\n', ',', '}', ']']).unwrap_or(rest.len());
        offset = text.len() - rest.len() + length;
    }
}

/// The first tag or anchor in a text, which must have no comments. `root` is the tree of that text.
///
/// The tags of YAML's own types, such as `!!str`, do not count, since they are part of the data.
pub fn first_tag_or_anchor<'t>(text: &'t str, root: &Node) -> Option<&'t str> {
    let is_start = |&offset: &usize| !is_core_tag(text, offset) && !is_in_scalar(text, root, offset);
    let start = text
        .match_indices(['!', '&'])
        .map(|(offset, _)| offset)
        .find(is_start)?;
    text[start..].split_whitespace().next()
}

/// The offset of the first tag that is not one of YAML's own, such as `!reset`. `root` is the tree of the text.
pub fn first_custom_tag(text: &str, root: &Node) -> Option<usize> {
    let comments = comment_ranges(text, root, 0..text.len());
    let is_tag = |&offset: &usize| {
        let next_comment = comments.get(comments.partition_point(|comment| comment.end <= offset));
        let is_in_comment = next_comment.is_some_and(|comment| comment.contains(&offset));
        !is_core_tag(text, offset) && !is_in_comment && !is_in_scalar(text, root, offset)
    };
    text.match_indices('!').map(|(offset, _)| offset).find(is_tag)
}

/// Whether the character at `offset` is either `!` of a tag such as `!!str`.
fn is_core_tag(text: &str, offset: usize) -> bool {
    text[..offset].ends_with('!') || text[offset..].starts_with("!!")
}

/// The comments that start in a range of a text, each with its `#`. `root` is the tree of that text.
pub fn comments_in<'t>(text: &'t str, root: &Node, range: Range<usize>) -> Vec<&'t str> {
    comment_ranges(text, root, range)
        .into_iter()
        .map(|comment| &text[comment])
        .collect()
}

/// The ranges of the comments that [`comments_in`] returns.
pub(crate) fn comment_ranges(text: &str, root: &Node, range: Range<usize>) -> Vec<Range<usize>> {
    let mut comments = Vec::new();
    let mut previous_end = range.start;
    for (offset_in_range, _) in text[range.clone()].match_indices('#') {
        let offset = range.start + offset_in_range;
        let follows_space = text[..offset].chars().next_back().is_none_or(char::is_whitespace);
        if offset >= previous_end && follows_space && !is_in_scalar(text, root, offset) {
            previous_end = line_end(text, offset);
            comments.push(offset..previous_end);
        }
    }
    comments
}

/// The start of the comment lines that are directly above a line. If there are none, the result is `line_start`.
pub fn start_of_comments_above(text: &str, line_start: usize) -> usize {
    let lines_above = text[..line_start].split_inclusive('\n').rev();
    let comments = lines_above.take_while(|line| line.trim_start().starts_with('#'));
    line_start - comments.map(str::len).sum::<usize>()
}

/// Whether the character at `offset` belongs to the text of a scalar.
///
/// The first line of a block scalar does not count: it has only indicators such as `|-`, and may end with a comment.
fn is_in_scalar(text: &str, root: &Node, offset: usize) -> bool {
    let character = Span::new(root.span().file, offset..offset + 1);
    root.nodes_around(character).last().is_some_and(|node| {
        let is_in_header = node.is_block_scalar() && offset < line_end(text, node.span().start());
        node.scalar().is_some() && node.span().contains(character) && !is_in_header
    })
}
