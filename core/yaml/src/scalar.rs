//! What an unquoted scalar means under the core schema of YAML 1.2 (section 10.3.2).

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarKind {
    Null,
    Boolean,
    Integer,
    Float,
    String,
}

impl ScalarKind {
    pub fn of_plain(text: &str) -> Self {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Self::Null,
            "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Self::Boolean,
            _ if digits(text).is_some() => Self::Integer,
            _ if float(text).is_some() => Self::Float,
            _ => Self::String,
        }
    }
}

/// The value of an integer or a float in any YAML notation.
pub fn number(text: &str) -> Option<f64> {
    match digits(text) {
        Some((digits, radix @ (8 | 16))) => u128::from_str_radix(digits, radix).ok().map(|value| value as f64),
        _ => float(text),
    }
}

/// The value of an integer in any YAML notation, if it fits 64 bits with a sign.
pub(super) fn integer(text: &str) -> Option<i64> {
    match digits(text)? {
        (_, 10) => text.parse().ok(),
        (digits, radix) => i64::from_str_radix(digits, radix).ok(),
    }
}

/// A number in a notation that YAML 1.1 reads as the same number. There `0755` is octal, and `0o755` and `1e3` are strings.
pub fn portable_number(text: &str) -> Option<String> {
    let (sign, unsigned) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    Some(match (ScalarKind::of_plain(text), digits(text)) {
        (_, Some((digits, 8))) => u128::from_str_radix(digits, 8).ok()?.to_string(),
        (_, Some((digits, 10))) => {
            let significant = digits.trim_start_matches('0');
            format!("{sign}{}", if significant.is_empty() { "0" } else { significant })
        }
        (ScalarKind::Float, _) if unsigned.contains(|character: char| character.is_ascii_digit()) => {
            let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
            let zero = if mantissa.starts_with('.') { "0" } else { "" };
            let fraction = if mantissa.contains('.') { "" } else { ".0" };
            let (letter, power) = exponent.split_at(exponent.len().min(1));
            let plus = if power.is_empty() || power.starts_with(['+', '-']) {
                ""
            } else {
                "+"
            };
            format!("{sign}{zero}{mantissa}{fraction}{letter}{plus}{power}")
        }
        (ScalarKind::Integer | ScalarKind::Float, _) => text.to_owned(),
        _ => return None,
    })
}

/// The digits and the radix of an integer.
fn digits(text: &str) -> Option<(&str, u32)> {
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x', ..] => (&text[2..], 16),
        [b'0', b'o', ..] => (&text[2..], 8),
        [b'+' | b'-', ..] => (&text[1..], 10),
        _ => (text, 10),
    };
    (!digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix))).then_some((digits, radix))
}

fn float(text: &str) -> Option<f64> {
    match text.strip_prefix(['+', '-']).unwrap_or(text) {
        ".inf" | ".Inf" | ".INF" => Some(if text.starts_with('-') {
            f64::NEG_INFINITY
        } else {
            f64::INFINITY
        }),
        ".nan" | ".NaN" | ".NAN" => text.starts_with('.').then_some(f64::NAN),
        // Rust also reads `inf` and `nan`, which are strings in YAML.
        unsigned if unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') => text.parse().ok(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::ScalarKind::*;
    use super::*;

    #[test]
    fn follows_the_core_schema() {
        let cases = [
            ("0x1F", Integer),
            ("-7", Integer),
            ("1e3", Float),
            ("-.inf", Float),
            ("inf", String),
            ("1.2.3", String),
            ("yes", String),
            ("~", Null),
        ];
        for (text, kind) in cases {
            assert_eq!(ScalarKind::of_plain(text), kind, "{text}");
        }
        assert_eq!(number("0o17"), Some(15.0));
    }
}
