//! Puts users' text into Markdown so that it stays text.

const MAX_SPAN_CHARACTERS: usize = 120;

/// The start of a text as a code span on one line.
pub fn code_span(text: &str) -> String {
    let mut start: String = text.chars().take(MAX_SPAN_CHARACTERS).collect();
    start.extend(text.chars().nth(MAX_SPAN_CHARACTERS).map(|_| '…'));
    whole_code_span(&start)
}

/// A text of any length as a code span on one line. Its delimiters are longer than any run of backticks in it.
pub(crate) fn whole_code_span(text: &str) -> String {
    let on_one_line = text.chars().map(|character| match character {
        '\n' => '↵',
        _ if character.is_control() => ' ',
        _ => character,
    });
    let shown: String = on_one_line.collect();

    let longest_run = shown
        .split(|character| character != '`')
        .map(str::len)
        .max()
        .unwrap_or_default();
    let delimiter = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || shown.is_empty() { " " } else { "" };
    format!("{delimiter}{padding}{shown}{padding}{delimiter}")
}

/// Prose from a file, which must not become a link, an image or HTML.
pub fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if r"\`*_[]<>&#|~".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
