//! Reads a text that has syntax errors, by skipping the entries that do not parse.
//!
//! The parser stops at its first error, which it often notices lines after the mistake. So the text is divided into
//! entries by indentation alone, and each entry is parsed on its own. The innermost entries that fail are replaced by
//! spaces. That keeps every offset, so the spans of the resulting tree are right for the original text.

use std::ops::Range;

use granit_parser::{ErrorKind, Event, Parser};
use tela_text::{FileId, Span, leading_spaces, line_end, next_line};

use super::{Tree, YamlError, YamlErrorKind, parse};

/// A text with more malformed entries than this is not half typed, but something other than YAML.
const MAX_SKIPPED_ENTRIES: usize = 10;

/// An entry at this depth is skipped as a whole. Each level parses its text again, so this bounds the work.
const MAX_SEARCH_DEPTH: usize = 12;

/// What could be read of a text that has syntax errors.
#[derive(Clone, Debug)]
pub struct Recovery {
    /// The tree without the skipped entries. Its errors include a syntax error for each of them.
    pub tree: Tree,
    /// The text with spaces in place of the skipped entries. It is well-formed.
    pub well_formed_text: String,
    /// The entries that were skipped, from top to bottom.
    pub skipped: Vec<SkippedEntry>,
}

/// An entry of a map, or an item of a list, that does not parse.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SkippedEntry {
    /// The lines of the entry.
    pub span: Span,
    /// The first line of each entry that this one is nested in, the outermost first.
    pub ancestors: Vec<Span>,
}

/// Parses what can be parsed of a malformed text. Returns `None` if the text is well-formed, or if skipping a few
/// entries does not make it so.
pub fn recover(file: FileId, text: &str) -> Option<Recovery> {
    let first_error = *parse(file, text).err()?;
    if first_error.kind != YamlErrorKind::Syntax {
        return None;
    }

    let mut search = MalformedEntrySearch {
        file,
        text,
        ancestors: Vec::new(),
        skipped: Vec::new(),
    };
    search.skip_malformed_entries(0..text.len());
    let skipped = search.skipped;
    if skipped.len() > MAX_SKIPPED_ENTRIES {
        return None;
    }

    // Once the malformed entries above a mistake are replaced by spaces, the parser reaches it and describes it.
    let mut well_formed_text = text.to_owned();
    let mut errors: Vec<YamlError> = vec![first_error];
    for entry in &skipped {
        replace_by_spaces(&mut well_formed_text, entry.span.range());
        match parse(file, &well_formed_text) {
            Err(error) if errors.contains(&error) => {}
            Err(error) => errors.push(*error),
            Ok(mut tree) => {
                tree.errors.extend(errors);
                return Some(Recovery {
                    tree,
                    well_formed_text,
                    skipped,
                });
            }
        }
    }
    None
}

/// The state of the search for malformed entries.
struct MalformedEntrySearch<'a> {
    file: FileId,
    text: &'a str,
    /// The first lines of the entries that the search is inside.
    ancestors: Vec<Span>,
    skipped: Vec<SkippedEntry>,
}

impl MalformedEntrySearch<'_> {
    /// Looks at each entry of the block in `lines`. The first well-formed one tells what its siblings must be like.
    fn skip_malformed_entries(&mut self, lines: Range<usize>) {
        let mut expected_shape = None;
        for entry in split_into_entries(self.text, lines) {
            if self.skipped.len() > MAX_SKIPPED_ENTRIES {
                return;
            }
            let skipped_before = self.skipped.len();
            let shape = shape_of(&self.text[entry.clone()]).or_else(|| self.repair_nested_entries(entry.clone()));
            expected_shape = expected_shape.or(shape);
            if shape.is_none() || shape != expected_shape {
                self.skipped.truncate(skipped_before);
                self.skip(entry);
            }
        }
    }

    /// Skips what is malformed below the first line of an entry, and returns the shape of what is left.
    fn repair_nested_entries(&mut self, entry: Range<usize>) -> Option<EntryShape> {
        let first_line = entry.start..line_end(self.text, entry.start);
        let nested = next_line(self.text, entry.start).filter(|&start| start < entry.end)?..entry.end;
        if self.ancestors.len() >= MAX_SEARCH_DEPTH {
            return None;
        }
        let shape = shape_of(&self.text[first_line.clone()])?;

        let skipped_before = self.skipped.len();
        self.ancestors.push(Span::new(self.file, first_line));
        self.skip_malformed_entries(nested.clone());

        let mut repaired = self.text[entry.clone()].to_owned();
        for skipped in &self.skipped[skipped_before..] {
            replace_by_spaces(
                &mut repaired,
                skipped.span.start() - entry.start..skipped.span.end() - entry.start,
            );
        }
        // The nested entries may each be well-formed, and still not belong below a key that has a value already.
        if shape_of(&repaired).is_none() {
            self.skipped.truncate(skipped_before);
            self.skip(nested);
        }
        self.ancestors.pop();
        Some(shape)
    }

    fn skip(&mut self, lines: Range<usize>) {
        self.skipped.push(SkippedEntry {
            span: Span::new(self.file, lines),
            ancestors: self.ancestors.clone(),
        });
    }
}

/// What the entries of one block have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct EntryShape {
    is_list_item: bool,
    indentation: usize,
}

/// The shape of a text that is a well-formed map entry or list item. A word that lacks its colon is neither.
fn shape_of(entry: &str) -> Option<EntryShape> {
    let mut is_list_item = None;
    for event in Parser::new_from_str(entry) {
        match event {
            Ok((Event::MappingStart { .. }, _)) => is_list_item = is_list_item.or(Some(false)),
            Ok((Event::SequenceStart { .. }, _)) => is_list_item = is_list_item.or(Some(true)),
            Ok(_) => {}
            Err(error) if matches!(error.kind(), ErrorKind::UnknownAnchor) => {
                // The anchor is in another entry. Without its `*`, the alias is a plain word.
                let alias = error.marker().byte_offset()?;
                if !entry.get(alias..)?.starts_with('*') {
                    return None;
                }
                return shape_of(&entry.replace('*', "_"));
            }
            Err(_) => return None,
        }
    }

    let is_indented_by_tab = entry.trim_start_matches(' ').starts_with('\t');
    if is_indented_by_tab {
        return None;
    }
    Some(EntryShape {
        is_list_item: is_list_item?,
        indentation: indentation(entry),
    })
}

/// Divides some lines into entries. Each entry runs from its first line to the last line that is nested in it.
fn split_into_entries(text: &str, lines: Range<usize>) -> Vec<Range<usize>> {
    let line_starts = std::iter::successors(Some(lines.start), |&start| next_line(text, start));
    let mut entries: Vec<Range<usize>> = Vec::new();
    let mut first_line = "";
    let mut block_indentation = None;
    for start in line_starts.take_while(|&start| start < lines.end) {
        let end = line_end(text, start);
        let line = &text[start..end];
        if has_no_content(line) {
            continue;
        }

        let block_indentation = *block_indentation.get_or_insert(indentation(line));
        // A list may be indented like its key, and a closing bracket like the line that opened it.
        let continues_entry =
            (is_list_item(line) && !is_list_item(first_line)) || line.trim_start().starts_with([']', '}']);
        let is_nested = indentation(line) > indentation(first_line).max(block_indentation)
            || (indentation(line) == indentation(first_line) && continues_entry);
        match entries.last_mut() {
            Some(entry) if is_nested => entry.end = end,
            _ => {
                entries.push(start..end);
                first_line = line;
            }
        }
    }
    entries
}

/// Whether a line is blank, a comment, a directive such as `%YAML 1.2`, or the start of the document.
fn has_no_content(line: &str) -> bool {
    let content = line.trim();
    content.is_empty() || content.starts_with('#') || line.starts_with('%') || line.trim_end() == "---"
}

fn is_list_item(line: &str) -> bool {
    let content = line.trim();
    content == "-" || content.starts_with("- ")
}

fn indentation(line: &str) -> usize {
    leading_spaces(line).len()
}

/// Replaces each byte of a range by a space, except for the line breaks.
fn replace_by_spaces(text: &mut String, range: Range<usize>) {
    let space_or_line_break = |byte| {
        if matches!(byte, b'\n' | b'\r') {
            char::from(byte)
        } else {
            ' '
        }
    };
    let spaces: String = text[range.clone()].bytes().map(space_or_line_break).collect();
    text.replace_range(range, &spaces);
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use super::*;

    /// Checks that exactly the lines that end with `#!` are skipped, with both kinds of line break.
    #[track_caller]
    fn assert_skips(text: &str) -> Recovery {
        for text in [text.replace('\n', "\r\n"), text.to_owned()] {
            let recovery = recover(FileId(0), &text).unwrap();
            let kept: Vec<&str> = recovery
                .well_formed_text
                .lines()
                .filter(|line| !line.trim().is_empty())
                .collect();
            let unmarked: Vec<&str> = text.lines().filter(|line| !line.ends_with("#!")).collect();
            assert_eq!(kept, unmarked);
            assert_eq!(recovery.well_formed_text.len(), text.len());
        }
        recover(FileId(0), text).unwrap()
    }

    #[test]
    fn a_half_typed_line_is_skipped_alone() {
        let half_typed = [
            "por",
            "port: \"8é",
            "port: [1,",
            "port: { get_input: ",
            "port: a: b",
            "- port",
            "\tport: 1",
        ];
        for line in half_typed {
            let recovery = assert_skips(&format!(
                "web:\n  properties:\n    a: 1\n    {line} #!\n    b: 2\ndb:\n  type: Db\n"
            ));
            assert_eq!(recovery.tree.errors.len(), 1, "{line}");
            assert_eq!(recovery.skipped[0].ancestors[1].range(), 5..18, "{line}");
        }
    }

    #[test]
    fn a_key_without_its_colon_is_skipped_with_its_block() {
        assert_skips(indoc! {"
            nodes:
              web  #!
                type: Web  #!
              db:
                type: Db
        "});
    }

    #[test]
    fn a_line_that_is_indented_wrongly_is_skipped() {
        assert_skips(indoc! {"
            web:
                type: Web
                  port: 80  #!
                name: web
              size: 1  #!
                user: root
        "});
    }

    #[test]
    fn values_of_several_lines_and_aliases_are_kept() {
        assert_skips(indoc! {"
            # A header.
            ---
            first: &port 80
            web:
              port: *port
              text: |
                not: [yaml
              list:
              - a
              - [b  #!
              - c
              map: {
                a: 1
              }
        "});
    }

    #[test]
    fn each_mistake_has_its_error() {
        let recovery = assert_skips("a: b: c #!\nd: 1\ne: f: g #!\n");
        let starts: Vec<usize> = recovery.tree.errors.iter().map(|error| error.span.start()).collect();
        assert_eq!(starts, [4, 20]);
    }

    #[test]
    fn there_is_nothing_to_recover_from_good_yaml_or_from_prose() {
        assert!(recover(FileId(0), "a: 1").is_none());
        assert!(recover(FileId(0), &"Note: this is: prose\n".repeat(11)).is_none());
    }
}
