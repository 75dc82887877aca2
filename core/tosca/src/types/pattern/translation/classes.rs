//! Translates character classes, such as `[a-z]`. In Java they can be nested and intersected, whereas Python reads `[`
//! and `&&` inside a class as plain characters.

use super::escapes::{Escape, EscapeContext};
use super::{Flavour, Translator, escape_literal};
use crate::types::pattern::PatternError::{self, Malformed, Unsupported};

const MAX_CLASS_DEPTH: usize = 16;
const UNCLOSED_CLASS: PatternError = Malformed("has a `[` with no `]`");

impl Translator<'_> {
    /// Reads what follows a `[`, and returns the whole class with its brackets.
    pub(super) fn read_class(&mut self, depth: usize) -> Result<String, PatternError> {
        if depth > MAX_CLASS_DEPTH {
            return Err(Unsupported);
        }
        let mut class = if self.skip("^") { "[^" } else { "[" }.to_owned();
        let opening_length = class.len();
        let is_java = self.flavour == Flavour::Java;
        loop {
            let item = match self.next_character().ok_or(UNCLOSED_CLASS)? {
                // A `]` that comes first is a plain character.
                ']' if class.len() > opening_length => return Ok(class + "]"),
                '[' if is_java => self.read_class(depth + 1)?,
                '[' if let Some(posix) = self.read_posix_class() => posix,
                '&' if is_java && self.skip("&") => "&&".to_owned(),
                '\\' => match self.read_escape(EscapeContext::InsideClass)? {
                    Escape::Character(first) => self.read_character_or_range(first)?,
                    Escape::Quoted(text) => regex::escape(text),
                    Escape::Class(inner) => inner,
                    Escape::Verbatim(_) | Escape::BackReference(_) => return Err(Unsupported),
                },
                first => self.read_character_or_range(first)?,
            };
            class.push_str(&item);
        }
    }

    /// Reads the rest of a class such as `[:alpha:]`. Neither language has these, but processors written in Go do, and
    /// nobody who writes one means anything else.
    fn read_posix_class(&mut self) -> Option<String> {
        let name = self.rest.strip_prefix(':')?;
        let (name, rest) = name.split_at(name.find(|letter: char| !letter.is_ascii_lowercase())?);
        self.rest = rest.strip_prefix(":]")?;
        Some(format!("[:{name}:]"))
    }

    fn read_character_or_range(&mut self, first: char) -> Result<String, PatternError> {
        let is_last_dash =
            self.rest.starts_with("-]") || (self.flavour == Flavour::Java && self.rest.starts_with("-["));
        if is_last_dash || !self.skip("-") {
            return Ok(escape_literal(first));
        }
        let last = match self.next_character().ok_or(UNCLOSED_CLASS)? {
            '\\' => match self.read_escape(EscapeContext::InsideClass)? {
                Escape::Character(last) => last,
                // Both languages refuse `[a-\d]`, but JavaScript reads the dash as a plain character.
                _ => return Err(Unsupported),
            },
            last => last,
        };
        if last < first {
            return Err(Malformed("has a range of characters that runs backwards"));
        }
        Ok(format!("{}-{}", escape_literal(first), escape_literal(last)))
    }

    /// Removes from a class the characters that the text is known not to contain.
    pub(super) fn narrow_class(&self, class: &str) -> String {
        match &self.bounds.non_ascii {
            Some(non_ascii) => format!(r"[{class}&&[\x00-\x7f{non_ascii}]]"),
            None => class.to_owned(),
        }
    }
}
