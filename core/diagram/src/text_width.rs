//! Estimates how wide a text is, and shortens a text that is too long.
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

/// Cuts a text to at most `max_characters`, of which the last is then `…`.
pub(crate) fn shortened(text: &str, max_characters: usize) -> String {
    if text.chars().count() <= max_characters {
        text.to_owned()
    } else {
        text.chars().take(max_characters - 1).chain(['…']).collect()
    }
}

/// The width that `measure` gives for the [shortened] text. A short text is not copied for this.
pub(crate) fn shortened_width(text: &str, max_characters: usize, measure: impl Fn(&str) -> f64) -> f64 {
    if text.len() <= max_characters {
        measure(text)
    } else {
        measure(&shortened(text, max_characters))
    }
}
