//! The room that words take. The core cannot measure text, so it estimates generously for the system font.

pub(super) fn pill_width(label: &str) -> f64 {
    (text_width(label, 10.5) / 2.0).ceil() * 2.0 + 14.0
}

pub(super) fn text_width(text: &str, size: f64) -> f64 {
    let ems = |character: char| match character {
        'i' | 'l' | 'j' | '.' | ':' | ' ' => 0.31,
        'f' | 't' | 'r' | '-' => 0.42,
        'm' | 'w' | 'M' | 'W' => 0.95,
        'A'..='Z' => 0.72,
        _ if character.len_utf8() > 2 => 1.05,
        _ => 0.62,
    };
    text.chars().map(ems).sum::<f64>() * size
}

/// The width of a text once it is [shortened].
pub(super) fn shortened_width(text: &str, most: usize, width: impl Fn(&str) -> f64) -> f64 {
    if text.len() <= most {
        width(text)
    } else {
        width(&shortened(text, most))
    }
}

pub(super) fn shortened(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        text.to_owned()
    } else {
        text.chars().take(most - 1).chain(['…']).collect()
    }
}
