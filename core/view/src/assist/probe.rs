//! Half-typed YAML, mended so that it parses, with a mark in place of the word that is being typed.

use std::ops::Range;

use tela_text::{FileId, line_end, line_start};

/// It resolves to nothing, and is too far from any keyname to be taken for a slip.
pub(super) const MARK: &str = "zzqqcursorqqzz";

/// The word around an offset. None where no word can start, as right after a key's colon.
pub(super) fn word_at(text: &str, offset: usize) -> Option<Range<usize>> {
    let is_part = |character: char| character.is_alphanumeric() || "_-.:$/".contains(character);
    let start = text[..offset].trim_end_matches(is_part).len();
    let end = text.len() - text[offset..].trim_start_matches(is_part).len();
    let end = if text[offset..end].ends_with(':') { end - 1 } else { end };
    let is_after_key =
        text[start..offset].ends_with(':') && text[line_start(text, start)..start].trim_matches([' ', '-']).is_empty();
    (!is_after_key && &text[start..offset] != "-").then_some(start..end)
}

/// The texts that the user may be on the way to, the likeliest first. The mark starts where the word does.
pub(super) fn readings(file: FileId, text: &str, word: Range<usize>) -> impl Iterator<Item = String> {
    let (line, end) = (line_start(text, word.start), line_end(text, word.end));
    let (before, after) = (&text[line..word.start], &text[word.end..end]);
    let is_alone =
        before.trim_matches([' ', '-']).is_empty() && after.trim_start().chars().next().is_none_or(|next| next == '#');
    let closers = closers(before);
    let endings = [
        is_alone.then(|| format!(":{after}")),
        Some(after.to_owned()),
        (!closers.is_empty()).then_some(closers),
    ];
    endings.into_iter().flatten().filter_map(move |ending| {
        well_formed(
            file,
            [&text[..word.start], MARK, &ending, &text[end..]].concat(),
            word.start,
        )
    })
}

/// What closes the quotes and brackets that a line has opened.
fn closers(line: &str) -> String {
    let mut open = Vec::new();
    for character in line.chars() {
        match (character, open.last()) {
            (_, Some(&last)) if character == last => _ = open.pop(),
            (_, Some('"' | '\'')) => {}
            ('[', _) => open.push(']'),
            ('{', _) => open.push('}'),
            ('"' | '\'', _) => open.push(character),
            _ => {}
        }
    }
    open.into_iter().rev().collect()
}

/// The text without the entries that do not parse. Returns `None` if the entry at the offset of the mark is among them.
fn well_formed(file: FileId, text: String, mark: usize) -> Option<String> {
    if tela_yaml::parse(file, &text).is_ok() {
        return Some(text);
    }
    let recovered = tela_yaml::recover(file, &text)?.well_formed_text;
    recovered[mark..].starts_with(MARK).then_some(recovered)
}
