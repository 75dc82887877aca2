//! Finds the line around a byte offset by scanning the text. As in YAML, a line ends with LF, CRLF or a lone CR.

/// The kind of line break that ends the first line of the text. It is LF if the text has no line break.
pub fn line_break(text: &str) -> &'static str {
    match &text.as_bytes()[line_end(text, 0)..] {
        [b'\r', b'\n', ..] => "\r\n",
        [b'\r', ..] => "\r",
        _ => "\n",
    }
}

/// The start of the line that contains `offset`.
pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(['\n', '\r']).map_or(0, |at| at + 1)
}

/// The offset of the next line break, or of the end of the text.
pub fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find(['\n', '\r']).map_or(text.len(), |at| offset + at)
}

/// The start of the following line, or `None` if `offset` is on the last line.
pub fn next_line(text: &str, offset: usize) -> Option<usize> {
    let end = line_end(text, offset);
    let break_length = if text[end..].starts_with("\r\n") { 2 } else { 1 };
    (end < text.len()).then_some(end + break_length)
}

/// The number of characters between the start of the line and `offset`.
pub fn column(text: &str, offset: usize) -> usize {
    text[line_start(text, offset)..offset].chars().count()
}

/// Whether only indentation comes before `offset` on its line.
pub fn starts_line(text: &str, offset: usize) -> bool {
    text[line_start(text, offset)..offset].trim().is_empty()
}

/// The spaces that a line starts with. A tab ends them, since YAML does not count tabs as indentation.
pub fn leading_spaces(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(' ').len()]
}
