//! Explains an error of the parser to the user, with help for the common mistakes.

use granit_parser::{ErrorKind, ScanError};
use tela_text::{FileId, Span, line_end, line_start};

use super::{YamlError, YamlErrorKind};

/// Converts an error of the parser. It is placed at `fallback_offset` if the parser gives no position.
pub(super) fn explain(error: &ScanError, file: FileId, text: &str, fallback_offset: usize) -> YamlError {
    let rest_of_line = |start: usize| Span::new(file, start..line_end(text, start));
    if let Some(marker) = first_conflict_marker(text) {
        return YamlError::merge_conflict(rest_of_line(marker));
    }

    let start = text.floor_char_boundary(error.marker().byte_offset().unwrap_or(fallback_offset));
    let span = rest_of_line(start);
    if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
        return YamlError::too_deep(span);
    }

    // The parser often notices a mistake only on the next line that is not blank, so the line above is searched too.
    let above = text[..line_start(text, start)].trim_ascii_end();
    let nearby_lines = &text[line_start(above, above.len())..span.end()];
    YamlError {
        help: help(error, nearby_lines).map(str::to_owned),
        ..YamlError::new(YamlErrorKind::Syntax, span, format!("invalid YAML: {}", error.info()))
    }
}

/// The offset of the first line that git has written at the start of a merge conflict.
fn first_conflict_marker(text: &str) -> Option<usize> {
    let mut offsets = text.match_indices("<<<<<<< ").map(|(offset, _)| offset);
    offsets.find(|&offset| line_start(text, offset) == offset)
}

fn help(error: &ScanError, nearby_lines: &str) -> Option<&'static str> {
    if nearby_lines.contains("```") {
        return Some("remove the lines with three backticks, which are Markdown");
    }
    if nearby_lines.contains('\u{a0}') {
        return Some("this line or the one before has a no-break space (U+00A0); replace it with an ordinary space");
    }
    match error.kind() {
        ErrorKind::TabNotAllowed
        | ErrorKind::TabInBlockIndentation
        | ErrorKind::TabInIndentation
        | ErrorKind::TabInPlainScalar => Some("YAML is indented with spaces, never with tabs"),
        ErrorKind::MappingValueNotAllowed | ErrorKind::InvalidColonPlacement => {
            Some("check the indentation and the colon of the line above, or quote text that has `: ` in it")
        }
        ErrorKind::ExpectedBlockMappingKey | ErrorKind::ExpectedBlockSequenceEntry => {
            Some("line this up with the other entries of its map or list")
        }
        _ => None,
    }
}
