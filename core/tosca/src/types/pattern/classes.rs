//! The classes of a pattern, such as `[a-z]`. Java nests and intersects them, where Python sees plain characters.

use super::PatternError::{self, Malformed, Unsupported};
use super::escapes::Escape;
use super::translation::{Flavour, Translator, literal};

const MOST_LEVELS: usize = 16;
const UNCLOSED: PatternError = Malformed("has a `[` with no `]`");

impl Translator<'_> {
    /// Reads what follows a `[`, and gives the whole class.
    pub fn class(&mut self, level: usize) -> Result<String, PatternError> {
        if level > MOST_LEVELS {
            return Err(Unsupported);
        }
        let mut class = if self.skip("^") { "[^" } else { "[" }.to_owned();
        let opening = class.len();
        let is_java = self.flavour == Flavour::Java;
        loop {
            let item = match self.next_character().ok_or(UNCLOSED)? {
                // A bracket that comes first stands for itself.
                ']' if class.len() > opening => return Ok(class + "]"),
                '[' if is_java => self.class(level + 1)?,
                '[' if let Some(posix) = self.posix_class() => posix,
                '&' if is_java && self.skip("&") => "&&".to_owned(),
                '\\' => match self.escape(true)? {
                    Escape::Character(first) => self.character_or_range(first)?,
                    Escape::Quoted(text) => regex::escape(text),
                    Escape::Class(inner) => inner,
                    Escape::Verbatim(_) | Escape::Reference(_) => return Err(Unsupported),
                },
                first => self.character_or_range(first)?,
            };
            class.push_str(&item);
        }
    }

    /// Neither language has `[:alpha:]`, but processors in Go do, and nobody who writes it means anything else.
    fn posix_class(&mut self) -> Option<String> {
        let name = self.rest.strip_prefix(':')?;
        let (name, rest) = name.split_at(name.find(|letter: char| !letter.is_ascii_lowercase())?);
        self.rest = rest.strip_prefix(":]")?;
        Some(format!("[:{name}:]"))
    }

    fn character_or_range(&mut self, first: char) -> Result<String, PatternError> {
        let is_last_dash =
            self.rest.starts_with("-]") || (self.flavour == Flavour::Java && self.rest.starts_with("-["));
        if is_last_dash || !self.skip("-") {
            return Ok(literal(first));
        }
        let last = match self.next_character().ok_or(UNCLOSED)? {
            '\\' => match self.escape(true)? {
                Escape::Character(last) => last,
                // Both languages refuse `[a-\d]`, but JavaScript takes the dash for itself.
                _ => return Err(Unsupported),
            },
            last => last,
        };
        if last < first {
            return Err(Malformed("has a range of characters that runs backwards"));
        }
        Ok(format!("{}-{}", literal(first), literal(last)))
    }

    /// A class without the characters that the text is known not to have.
    pub fn narrowed(&self, class: &str) -> String {
        match &self.bounds.non_ascii {
            Some(non_ascii) => format!(r"[{class}&&[\x00-\x7f{non_ascii}]]"),
            None => class.to_owned(),
        }
    }
}
