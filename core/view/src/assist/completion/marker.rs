//! Puts a marker in the place of the word that is being typed, and repairs the half-typed line so that it parses.

use std::ops::Range;

use tela_text::{FileId, line_end, line_start};
use tela_yaml::Name;

/// A word that resolves to nothing, and is too unlike any keyname to be taken for a misspelling.
pub(super) const MARKER: &str = "zzqqcursorqqzz";

pub(super) fn is_marker(name: &Name) -> bool {
    name.as_str() == MARKER
}

/// The range of the word around an offset, which may be empty.
///
/// Returns `None` where no word can start: directly after the colon of a key, or after the dash of an item.
pub fn word_at(text: &str, offset: usize) -> Option<Range<usize>> {
    let is_word_character = |character: char| character.is_alphanumeric() || "_-.:$/".contains(character);
    let start = text[..offset].trim_end_matches(is_word_character).len();
    let mut end = text.len() - text[offset..].trim_start_matches(is_word_character).len();
    // A word may contain a colon, as in `my:Server`, but a final one belongs to YAML.
    if text[offset..end].ends_with(':') {
        end -= 1;
    }

    let typed = &text[start..offset];
    let is_after_key = typed.ends_with(':') && is_indentation(&text[line_start(text, start)..start]);
    (!is_after_key && typed != "-").then_some(start..end)
}

/// The well-formed texts that the user may be about to type, starting with the most likely.
///
/// In each of them, the marker starts at the offset where the word does.
pub(super) fn marked_texts(file: FileId, text: &str, word: Range<usize>) -> impl Iterator<Item = String> {
    let end_of_line = line_end(text, word.end);
    let before_word = &text[line_start(text, word.start)..word.start];
    let after_word = &text[word.end..end_of_line];

    // Each of these is a guess at the rest of the line, after the marker.
    let mut line_endings = Vec::new();
    let is_last_on_line = after_word.trim_start().chars().next().is_none_or(|next| next == '#');
    if is_indentation(before_word) && is_last_on_line {
        line_endings.push(format!(":{after_word}"));
    }
    line_endings.push(after_word.to_owned());
    let closing = closing_delimiters(before_word);
    if !closing.is_empty() {
        line_endings.push(closing);
    }

    line_endings.into_iter().filter_map(move |ending| {
        let marked = [&text[..word.start], MARKER, &ending, &text[end_of_line..]].concat();
        without_syntax_errors(file, marked, word.start)
    })
}

/// Whether the start of a line has only spaces and the dashes of list items.
fn is_indentation(start_of_line: &str) -> bool {
    start_of_line.trim_matches([' ', '-']).is_empty()
}

/// The characters that close the quotes and brackets which are open at the end of a line, such as `]}` for `{ a: [b`.
fn closing_delimiters(line: &str) -> String {
    let mut expected = Vec::new();
    for character in line.chars() {
        match (character, expected.last()) {
            (_, Some(&closing)) if character == closing => {
                expected.pop();
            }
            (_, Some('"' | '\'')) => {}
            ('[', _) => expected.push(']'),
            ('{', _) => expected.push('}'),
            ('"' | '\'', _) => expected.push(character),
            _ => {}
        }
    }
    expected.into_iter().rev().collect()
}

/// The text without the entries that do not parse. Returns `None` if the entry with the marker is among them.
fn without_syntax_errors(file: FileId, text: String, marker_offset: usize) -> Option<String> {
    if tela_yaml::parse(file, &text).is_ok() {
        return Some(text);
    }
    let recovered = tela_yaml::recover(file, &text)?.well_formed_text;
    recovered[marker_offset..].starts_with(MARKER).then_some(recovered)
}
