//! What an unquoted scalar means under the core schema of YAML 1.2 (section 10.3.2).

/// The type of a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarKind {
    /// `null`, `~` or an omitted value.
    Null,
    /// `true` or `false`.
    Boolean,
    /// A whole number, such as `-7`, `0x1F` or `0o17`.
    Integer,
    /// Any other number, such as `1.5`, `1e3` or `.inf`.
    Float,
    /// Everything else.
    String,
}

impl ScalarKind {
    /// The kind of a scalar that is written without quotes and without a tag.
    pub fn of_plain(text: &str) -> Self {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Self::Null,
            "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Self::Boolean,
            _ if digits_and_radix(text).is_some() => Self::Integer,
            _ if parse_float(text).is_some() => Self::Float,
            _ => Self::String,
        }
    }
}

/// The value of an integer or a float in any YAML notation.
pub fn parse_number(text: &str) -> Option<f64> {
    match digits_and_radix(text) {
        Some((digits, radix @ (8 | 16))) => u128::from_str_radix(digits, radix).ok().map(|value| value as f64),
        _ => parse_float(text),
    }
}

/// The value of an integer in any YAML notation, if it fits an `i64`.
pub(super) fn parse_integer(text: &str) -> Option<i64> {
    match digits_and_radix(text)? {
        (_, 10) => text.parse().ok(),
        (digits, radix) => i64::from_str_radix(digits, radix).ok(),
    }
}

/// Rewrites a number so that YAML 1.1 and 1.2 read the same value. Returns `None` if the text is not a number.
///
/// In YAML 1.1, `0755` is octal, and `0o755` and `1e3` are strings. They become `755`, `493` and `1.0e+3`.
pub fn portable_number(text: &str) -> Option<String> {
    let (sign, unsigned) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    match (ScalarKind::of_plain(text), digits_and_radix(text)) {
        (_, Some((digits, 8))) => Some(u128::from_str_radix(digits, 8).ok()?.to_string()),
        (_, Some((digits, 10))) => match digits.trim_start_matches('0') {
            "" => Some(format!("{sign}0")),
            significant => Some(format!("{sign}{significant}")),
        },
        (ScalarKind::Float, _) if unsigned.contains(|character: char| character.is_ascii_digit()) => {
            Some(format!("{sign}{}", portable_float(unsigned)))
        }
        (ScalarKind::Integer | ScalarKind::Float, _) => Some(text.to_owned()),
        _ => None,
    }
}

/// Gives a float without a sign what YAML 1.1 asks for: a leading digit, a decimal point and a sign in the exponent.
fn portable_float(unsigned: &str) -> String {
    let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let leading_zero = if mantissa.starts_with('.') { "0" } else { "" };
    let fraction = if mantissa.contains('.') { "" } else { ".0" };

    let (letter, power) = exponent.split_at(exponent.len().min(1));
    let lacks_sign = !power.is_empty() && !power.starts_with(['+', '-']);
    let plus = if lacks_sign { "+" } else { "" };
    format!("{leading_zero}{mantissa}{fraction}{letter}{plus}{power}")
}

/// Splits an integer into its digits, without sign or prefix, and its radix. Returns `None` for any other text.
fn digits_and_radix(text: &str) -> Option<(&str, u32)> {
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x', ..] => (&text[2..], 16),
        [b'0', b'o', ..] => (&text[2..], 8),
        [b'+' | b'-', ..] => (&text[1..], 10),
        _ => (text, 10),
    };
    (!digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix))).then_some((digits, radix))
}

fn parse_float(text: &str) -> Option<f64> {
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
        assert_eq!(parse_number("0o17"), Some(15.0));
    }

    #[test]
    fn a_portable_number_means_the_same_in_yaml_1_1() {
        for (text, portable) in [
            ("0755", "755"),
            ("0o755", "493"),
            ("1e3", "1.0e+3"),
            ("-.5", "-0.5"),
            ("00", "0"),
        ] {
            assert_eq!(portable_number(text).as_deref(), Some(portable));
        }
        assert_eq!(portable_number("1.2.3"), None);
    }
}
