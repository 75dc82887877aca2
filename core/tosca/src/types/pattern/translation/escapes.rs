//! Translates what follows a backslash. An escape that only one of the two languages has is accepted in both flavours.

use super::{Flavour, Translator};
use crate::types::pattern::PatternError::{self, Malformed, Unsupported};

/// Where an escape stands. For example, `\b` is a backspace inside a class, and a word boundary outside.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EscapeContext {
    InsideClass,
    OutsideClass,
}

/// What an escape means.
pub(super) enum Escape<'a> {
    Character(char),
    /// The text between `\Q` and `\E`.
    Quoted(&'a str),
    /// A class, with its brackets.
    Class(String),
    /// An anchor or a line break, in the syntax of `fancy-regex`.
    Verbatim(&'static str),
    /// A back-reference to a group, in the syntax of `fancy-regex`.
    BackReference(String),
}

/// Java's names for the classes of POSIX.
const POSIX_CLASSES: [&str; 13] = [
    "Lower", "Upper", "ASCII", "Alpha", "Digit", "Alnum", "Punct", "Graph", "Print", "Blank", "Cntrl", "XDigit",
    "Space",
];

impl<'a> Translator<'a> {
    /// Reads what follows a backslash.
    pub(super) fn read_escape(&mut self, context: EscapeContext) -> Result<Escape<'a>, PatternError> {
        let is_in_class = context == EscapeContext::InsideClass;
        let letter = self.next_character().ok_or(Malformed("ends in a backslash"))?;
        let class = |contents: &str| {
            let negation = if letter.is_ascii_uppercase() { "^" } else { "" };
            Escape::Class(format!("[{negation}{contents}]"))
        };
        // On ASCII text, `\d`, `\w` and `\s` mean the same in both flavours. Translating them alike lets the two
        // flavours share one regex.
        let is_ascii = self.is_ascii || self.bounds.non_ascii.as_deref() == Some("");

        Ok(match letter {
            'd' | 'D' => class(if is_ascii { "0-9" } else { r"\d" }),
            'w' | 'W' => class(if is_ascii { "0-9A-Za-z_" } else { r"\p{L}\p{N}_" }),
            's' | 'S' => class(if is_ascii { r"\t-\r " } else { r"\s" }),
            'h' | 'H' => class(r"\t\p{Zs}"),
            'v' if self.flavour == Flavour::Python => Escape::Character('\x0b'),
            'v' | 'V' => class(r"\n-\r\x{85}\x{2028}\x{2029}"),
            'p' | 'P' => class(&self.read_unicode_property()?),
            'Q' => Escape::Quoted(self.read_until(r"\E").unwrap_or_else(|| std::mem::take(&mut self.rest))),
            'a' => Escape::Character('\x07'),
            'b' if is_in_class => Escape::Character('\x08'),
            'e' => Escape::Character('\x1b'),
            'f' => Escape::Character('\x0c'),
            'n' => Escape::Character('\n'),
            'r' => Escape::Character('\r'),
            't' => Escape::Character('\t'),
            'c' => {
                let key = self.next_character().filter(char::is_ascii).ok_or(Unsupported)?;
                Escape::Character(char::from(key as u8 ^ 0x40))
            }
            'x' if self.skip("{") => character_from_code(self.read_until("}"), 16)?,
            'x' => character_from_code(self.read_digits(2, 16).filter(|digits| digits.len() == 2), 16)?,
            'u' => character_from_code(self.read_digits(4, 16).filter(|digits| digits.len() == 4), 16)?,
            'U' => character_from_code(self.read_digits(8, 16).filter(|digits| digits.len() == 8), 16)?,
            '0' => {
                let max = if self.flavour == Flavour::Java { 3 } else { 2 };
                character_from_code(self.read_digits(max, 8).or(Some("0")), 8)?
            }
            '1'..='9' => self.read_numbered_escape(letter, context)?,
            _ if !letter.is_ascii_alphabetic() => Escape::Character(letter),
            _ if is_in_class => return Err(Unsupported),
            'A' | 'G' => Escape::Verbatim(r"\A"),
            'Z' | 'z' => Escape::Verbatim(r"\z"),
            'b' => Escape::Verbatim(r"\b"),
            'B' => Escape::Verbatim(r"\B"),
            'R' => Escape::Verbatim(r"\R"),
            'k' if self.skip("<") => {
                Escape::BackReference(format!(r"\k<{}>", self.read_until(">").ok_or(Unsupported)?))
            }
            _ => return Err(Unsupported),
        })
    }

    /// Reads the name after `\p`, and returns the contents of a class.
    fn read_unicode_property(&mut self) -> Result<String, PatternError> {
        let name = match self.next_character().ok_or(Unsupported)? {
            '{' => self
                .read_until("}")
                .ok_or(Malformed(r"has a `\p{` with no `}`"))?
                .to_owned(),
            letter => letter.to_string(),
        };
        if POSIX_CLASSES.contains(&name.as_str()) {
            return Ok(format!("[:{}:]", name.to_lowercase()));
        }
        Ok(match name.strip_prefix("Is").unwrap_or(&name) {
            // The Unicode table of this property is not compiled in. These two categories cover nearly all of it.
            "Alphabetic" => r"\p{L}\p{Nl}".to_owned(),
            "Lowercase" | "javaLowerCase" => r"\p{Ll}".to_owned(),
            "Uppercase" | "javaUpperCase" => r"\p{Lu}".to_owned(),
            name => format!(r"\p{{{name}}}"),
        })
    }

    /// Reads an escape such as `\1` or `\101`. It is the octal code of a character if it has three digits or is inside
    /// a class, and otherwise a back-reference.
    fn read_numbered_escape(&mut self, first: char, context: EscapeContext) -> Result<Escape<'a>, PatternError> {
        let number = format!("{first}{}", self.read_digits(2, 10).unwrap_or_default());
        if context == EscapeContext::InsideClass || number.len() == 3 {
            return character_from_code(Some(&number), 8);
        }
        Ok(Escape::BackReference(format!(r"(?:\{number})")))
    }

    /// Reads between one and `max` digits.
    fn read_digits(&mut self, max: usize, radix: u32) -> Option<&'a str> {
        let count = self
            .rest
            .chars()
            .take(max)
            .take_while(|digit| digit.is_digit(radix))
            .count();
        let (digits, rest) = self.rest.split_at(count);
        self.rest = rest;
        (count > 0).then_some(digits)
    }
}

fn character_from_code<'a>(digits: Option<&str>, radix: u32) -> Result<Escape<'a>, PatternError> {
    let code = digits.and_then(|digits| u32::from_str_radix(digits, radix).ok());
    code.and_then(char::from_u32).map(Escape::Character).ok_or(Unsupported)
}
