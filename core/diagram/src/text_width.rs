//! Estimates how wide a text is, and shortens or wraps a text that is too long.
//!
//! The core has no fonts with which to measure text, so the estimates are generous for the usual system fonts.

/// The width of a text at a font size, both in pixels.
pub(crate) fn text_width(text: &str, font_size: f64) -> f64 {
    let width_in_ems = |character: char| match character {
        'i' | 'l' | 'j' | '.' | ':' | ' ' => 0.31,
        'f' | 't' | 'r' | '-' => 0.42,
        'm' | 'w' | 'M' | 'W' => 0.95,
        'A'..='Z' => 0.72,
        // East Asian characters and emoji are about square.
        _ if character.len_utf8() > 2 => 1.05,
        _ => 0.62,
    };
    text.chars().map(width_in_ems).sum::<f64>() * font_size
}

/// The width of the rounded box around a small label, such as the name of a requirement. It is an even number, so that
/// the middle of the box is on a whole pixel.
pub(crate) fn label_width(label: &str) -> f64 {
    (text_width(label, 10.5) / 2.0).ceil() * 2.0 + 14.0
}

/// Cuts a text to at most `max_characters` by putting `…` in its middle. Names often differ only at their ends.
pub fn shortened(text: &str, max_characters: usize) -> String {
    let length = text.chars().count();
    if length <= max_characters {
        return text.to_owned();
    }
    let end_length = (max_characters - 1) / 2;
    let start = text.chars().take(max_characters - 1 - end_length);
    start
        .chain(['…'])
        .chain(text.chars().skip(length - end_length))
        .collect()
}

/// The width that `measure` gives for the [shortened] text. A short text is not copied for this.
pub(crate) fn shortened_width(text: &str, max_characters: usize, measure: impl Fn(&str) -> f64) -> f64 {
    if text.len() <= max_characters {
        measure(text)
    } else {
        measure(&shortened(text, max_characters))
    }
}

/// Breaks a text into lines of at most `max_width`: at its own line breaks, at spaces, and inside a word that is too long.
pub(crate) fn wrapped(text: &str, font_size: f64, max_width: f64) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        for character in paragraph.chars() {
            line.push(character);
            if character != ' ' && text_width(&line, font_size) > max_width {
                let break_at = line
                    .rfind(' ')
                    .map_or(line.len() - character.len_utf8(), |space| space + 1);
                let rest = line.split_off(break_at);
                lines.push(std::mem::replace(&mut line, rest));
            }
        }
        lines.push(line);
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_keeps_both_ends() {
        assert_eq!(shortened("connection_point_of_VDU_12", 13), "connec…VDU_12");
        assert_eq!(shortened("größe", 5), "größe");
    }

    #[test]
    fn lines_break_at_spaces_and_inside_words_that_are_too_long() {
        let five_letters = text_width("aaaaa", 10.0) + 0.1;
        assert_eq!(
            wrapped("aa bb\n\ncc ddddddd", 10.0, five_letters),
            ["aa bb", "", "cc ", "ddddd", "dd"]
        );
    }
}
