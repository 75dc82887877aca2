//! What follows a backslash in a pattern. An escape that only one language has is taken in both readings.

use super::PatternError::{self, Malformed, Unsupported};
use super::translation::{Flavour, Translator};

pub(super) enum Escape<'a> {
    Character(char),
    /// The text between `\Q` and `\E`.
    Quoted(&'a str),
    /// A class, with its brackets.
    Class(String),
    /// An anchor or a line break, as the library spells it.
    Verbatim(&'static str),
    /// A reference back to a group.
    Reference(String),
}

/// Java's names for the classes of POSIX.
const POSIX_CLASSES: [&str; 13] = [
    "Lower", "Upper", "ASCII", "Alpha", "Digit", "Alnum", "Punct", "Graph", "Print", "Blank", "Cntrl", "XDigit",
    "Space",
];

impl<'a> Translator<'a> {
    pub fn escape(&mut self, is_in_class: bool) -> Result<Escape<'a>, PatternError> {
        let letter = self.next_character().ok_or(Malformed("ends in a backslash"))?;
        let class = |contents: &str| {
            let negation = if letter.is_ascii_uppercase() { "^" } else { "" };
            Escape::Class(format!("[{negation}{contents}]"))
        };
        // On ASCII text the two meanings agree, and one spelling lets the two readings share an expression.
        let is_ascii = self.is_ascii || self.bounds.non_ascii.as_deref() == Some("");
        Ok(match letter {
            'd' | 'D' => class(if is_ascii { "0-9" } else { r"\d" }),
            'w' | 'W' => class(if is_ascii { "0-9A-Za-z_" } else { r"\p{L}\p{N}_" }),
            's' | 'S' => class(if is_ascii { r"\t-\r " } else { r"\s" }),
            'h' | 'H' => class(r"\t\p{Zs}"),
            'v' if self.flavour == Flavour::Python => Escape::Character('\x0b'),
            'v' | 'V' => class(r"\n-\r\x{85}\x{2028}\x{2029}"),
            'p' | 'P' => class(&self.property()?),
            'Q' => Escape::Quoted(self.until(r"\E").unwrap_or_else(|| std::mem::take(&mut self.rest))),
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
            'x' if self.skip("{") => character(self.until("}"), 16)?,
            'x' => character(self.digits(2, 16).filter(|digits| digits.len() == 2), 16)?,
            'u' => character(self.digits(4, 16).filter(|digits| digits.len() == 4), 16)?,
            'U' => character(self.digits(8, 16).filter(|digits| digits.len() == 8), 16)?,
            '0' => {
                let most = if self.flavour == Flavour::Java { 3 } else { 2 };
                character(self.digits(most, 8).or(Some("0")), 8)?
            }
            '1'..='9' => self.numbered(letter, is_in_class)?,
            _ if !letter.is_ascii_alphabetic() => Escape::Character(letter),
            _ if is_in_class => return Err(Unsupported),
            'A' | 'G' => Escape::Verbatim(r"\A"),
            'Z' | 'z' => Escape::Verbatim(r"\z"),
            'b' => Escape::Verbatim(r"\b"),
            'B' => Escape::Verbatim(r"\B"),
            'R' => Escape::Verbatim(r"\R"),
            'k' if self.skip("<") => Escape::Reference(format!(r"\k<{}>", self.until(">").ok_or(Unsupported)?)),
            _ => return Err(Unsupported),
        })
    }

    /// Reads the name after `\p`, and gives the contents of a class.
    fn property(&mut self) -> Result<String, PatternError> {
        let name = match self.next_character().ok_or(Unsupported)? {
            '{' => self.until("}").ok_or(Malformed(r"has a `\p{` with no `}`"))?.to_owned(),
            letter => letter.to_string(),
        };
        if POSIX_CLASSES.contains(&name.as_str()) {
            return Ok(format!("[:{}:]", name.to_lowercase()));
        }
        Ok(match name.strip_prefix("Is").unwrap_or(&name) {
            // The table of this property is not built in, and these categories are nearly all of it.
            "Alphabetic" => r"\p{L}\p{Nl}".to_owned(),
            "Lowercase" | "javaLowerCase" => r"\p{Ll}".to_owned(),
            "Uppercase" | "javaUpperCase" => r"\p{Lu}".to_owned(),
            name => format!(r"\p{{{name}}}"),
        })
    }

    /// Three octal digits are a character, as are any in a class. Other numbers refer to a group.
    fn numbered(&mut self, first: char, is_in_class: bool) -> Result<Escape<'a>, PatternError> {
        let number = format!("{first}{}", self.digits(2, 10).unwrap_or_default());
        if is_in_class || number.len() == 3 {
            return character(Some(&number), 8);
        }
        Ok(Escape::Reference(format!(r"(?:\{number})")))
    }

    /// Reads one digit or more, up to a limit.
    fn digits(&mut self, most: usize, radix: u32) -> Option<&'a str> {
        let count = self
            .rest
            .chars()
            .take(most)
            .take_while(|digit| digit.is_digit(radix))
            .count();
        let (digits, rest) = self.rest.split_at(count);
        self.rest = rest;
        (count > 0).then_some(digits)
    }
}

fn character<'a>(digits: Option<&str>, radix: u32) -> Result<Escape<'a>, PatternError> {
    let code = digits.and_then(|digits| u32::from_str_radix(digits, radix).ok());
    code.and_then(char::from_u32).map(Escape::Character).ok_or(Unsupported)
}
