//! Translates a regular expression of Python or Java into the syntax of `fancy-regex`.
//!
//! This file reads groups, flags and repetitions. `classes` reads what is between square brackets, and `escapes` what
//! follows a backslash.

mod classes;
mod escapes;

use self::escapes::{Escape, EscapeContext};
use super::PatternError::{self, Malformed, Unsupported};
use super::TextBounds;

const UNCLOSED_GROUP: PatternError = Malformed("has a `(` with no `)`");

/// The language in whose syntax a pattern is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flavour {
    Python,
    Java,
}

/// A pattern in the syntax of `fancy-regex`, with measures of what it costs to match.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Translation {
    pub expression: String,
    /// The number of characters and classes in the expression, once its repetitions are written out.
    pub size: usize,
    /// How much of `size` is in look-arounds and back-references, which may read the text again at each position.
    pub rescanning_size: usize,
}

struct Translator<'a> {
    /// The part of the pattern that is still to be read.
    rest: &'a str,
    flavour: Flavour,
    bounds: &'a TextBounds,
    /// Whether `\w`, `\d` and `\s` are limited to ASCII.
    is_ascii: bool,
    /// Whether blanks and comments are ignored.
    is_verbose: bool,
    output: Translation,
    open_groups: Vec<OpenGroup>,
    /// The size of the last atom or group, which a `*` would repeat. It is `None` where nothing can be repeated.
    last_size: Option<usize>,
}

struct OpenGroup {
    /// The size of the output before the group.
    size_before: usize,
    is_look_around: bool,
}

pub(super) fn translate(pattern: &str, flavour: Flavour, bounds: &TextBounds) -> Result<Translation, PatternError> {
    let mut translator = Translator {
        rest: pattern,
        flavour,
        bounds,
        is_ascii: flavour == Flavour::Java,
        is_verbose: false,
        output: Translation::default(),
        open_groups: Vec::new(),
        last_size: None,
    };
    while let Some(character) = translator.next_character() {
        translator.translate_token(character)?;
    }
    if translator.open_groups.is_empty() {
        Ok(translator.output)
    } else {
        Err(UNCLOSED_GROUP)
    }
}

/// Writes a character so that it matches only itself, inside a class or outside.
fn escape_literal(character: char) -> String {
    regex::escape(character.encode_utf8(&mut [0; 4]))
}

impl<'a> Translator<'a> {
    fn next_character(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    /// Reads a prefix if it comes next, and says whether it did.
    fn skip(&mut self, prefix: &str) -> bool {
        let rest = self.rest.strip_prefix(prefix);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    /// Reads past the next `delimiter`, and returns the text before it.
    fn read_until(&mut self, delimiter: &str) -> Option<&'a str> {
        let (before, after) = self.rest.split_once(delimiter)?;
        self.rest = after;
        Some(before)
    }

    fn translate_token(&mut self, character: char) -> Result<(), PatternError> {
        match character {
            '#' if self.is_verbose => self.rest = self.rest.split_once('\n').map_or("", |(_, after)| after),
            _ if self.is_verbose && character.is_ascii_whitespace() => {}
            '\\' => match self.read_escape(EscapeContext::OutsideClass)? {
                Escape::Character(character) => self.push_atom(&escape_literal(character)),
                Escape::Quoted(text) => {
                    for character in text.chars() {
                        self.push_atom(&escape_literal(character));
                    }
                }
                Escape::Class(class) => self.push_atom(&self.narrow_class(&class)),
                Escape::Verbatim(expression) => self.push_atom(expression),
                Escape::BackReference(reference) => self.push_back_reference(&reference),
            },
            '[' => {
                let class = self.read_class(0)?;
                self.push_atom(&self.narrow_class(&class));
            }
            '(' => self.open_group()?,
            ')' => self.close_group()?,
            '|' => {
                self.output.expression.push('|');
                self.last_size = None;
            }
            '*' => self.push_repetition(0, None)?,
            '+' => self.push_repetition(1, None)?,
            '?' => self.push_repetition(0, Some(1))?,
            '{' => match self.read_counts() {
                Some((min, max)) => self.push_repetition(min, max)?,
                None => self.push_atom(r"\{"),
            },
            '.' | '^' | '$' => self.push_atom(&character.to_string()),
            _ => self.push_atom(&escape_literal(character)),
        }
        Ok(())
    }

    fn push_atom(&mut self, expression: &str) {
        self.output.expression.push_str(expression);
        self.output.size = self.output.size.saturating_add(1);
        self.last_size = Some(1);
    }

    fn push_back_reference(&mut self, expression: &str) {
        self.output.rescanning_size = self.output.rescanning_size.saturating_add(1);
        self.push_atom(expression);
    }

    fn close_group(&mut self) -> Result<(), PatternError> {
        let group = self.open_groups.pop().ok_or(Malformed("has a `)` with no `(`"))?;
        let size = self.output.size - group.size_before;
        if group.is_look_around {
            self.output.rescanning_size = self.output.rescanning_size.saturating_add(size);
        }
        self.output.expression.push(')');
        self.last_size = Some(size);
        Ok(())
    }

    /// Reads what follows a `(` up to the contents of the group.
    fn open_group(&mut self) -> Result<(), PatternError> {
        // An atomic group, `(?>`, is counted among the look-arounds.
        let look_around = ["?=", "?!", "?<=", "?<!", "?>"]
            .into_iter()
            .find(|opening| self.skip(opening));
        let opening = if let Some(opening) = look_around {
            format!("({opening}")
        } else if self.skip("?#") {
            // This is a comment.
            self.read_until(")").ok_or(UNCLOSED_GROUP)?;
            return Ok(());
        } else if self.skip("?P=") {
            let name = self.read_until(")").ok_or(UNCLOSED_GROUP)?;
            self.push_back_reference(&format!(r"\k<{name}>"));
            return Ok(());
        } else if self.skip("?P<") || self.skip("?<") {
            let name = self
                .read_until(">")
                .ok_or(Malformed("has a group whose name does not end"))?;
            format!("(?<{name}>")
        } else if self.skip("?(") {
            let condition = self.read_until(")").ok_or(UNCLOSED_GROUP)?;
            format!("(?({condition})")
        } else if self.skip("?") {
            let flags = self.read_flags()?;
            if self.skip(")") {
                if !flags.is_empty() {
                    self.output.expression.push_str(&format!("(?{flags})"));
                }
                self.last_size = None;
                return Ok(());
            }
            self.skip(":");
            format!("(?{flags}:")
        } else {
            "(".to_owned()
        };

        self.output.expression.push_str(&opening);
        self.open_groups.push(OpenGroup {
            size_before: self.output.size,
            is_look_around: look_around.is_some(),
        });
        self.last_size = None;
        Ok(())
    }

    /// Reads the flags after `(?`, and returns those that are passed on to `fancy-regex`.
    fn read_flags(&mut self) -> Result<String, PatternError> {
        let end = self.rest.find([':', ')']).ok_or(UNCLOSED_GROUP)?;
        let (letters, rest) = self.rest.split_at(end);
        // The flags that the translator applies itself last to the end of the pattern, so they are not supported
        // on a single group.
        let is_global = rest.starts_with(')') && self.open_groups.is_empty();
        self.rest = rest;

        let mut kept = String::new();
        for letter in letters.chars() {
            let is_on = !kept.contains('-');
            match letter {
                'i' | 'm' | 's' | '-' => kept.push(letter),
                'x' if is_global => self.is_verbose = is_on,
                'a' if is_global => self.is_ascii = is_on,
                'U' if is_global => self.is_ascii = !is_on,
                // These ask for Unicode case folding and for Unix line breaks, which are in force anyway.
                'u' | 'd' => {}
                _ => return Err(Unsupported),
            }
        }
        Ok(kept.trim_end_matches('-').to_owned())
    }

    /// Reads the bounds of a repetition after its `{`, as in `{2,5}`. Returns `None` if there are none, in which case
    /// Python takes the brace literally.
    fn read_counts(&mut self) -> Option<(usize, Option<usize>)> {
        let end = self
            .rest
            .find(|character: char| !character.is_ascii_digit() && character != ',')?;
        let (inside, rest) = self.rest.split_at(end);
        let rest = rest.strip_prefix('}')?;
        let counts = match inside.split_once(',') {
            None => inside.parse().ok().map(|count| (count, Some(count)))?,
            Some((min, max)) => {
                let min = if min.is_empty() { 0 } else { min.parse().ok()? };
                match max {
                    "" => (min, None),
                    _ => (min, Some(max.parse().ok()?)),
                }
            }
        };
        self.rest = rest;
        Some(counts)
    }

    fn push_repetition(&mut self, min: usize, max: Option<usize>) -> Result<(), PatternError> {
        let Some(size) = self.last_size.take() else {
            // Java lets a count in braces repeat nothing, or repeat another repetition.
            let is_count = !matches!((min, max), (0 | 1, None) | (0, Some(1)));
            return Err(if is_count {
                Unsupported
            } else {
                Malformed("has a `*`, `+` or `?` with nothing to repeat")
            });
        };
        if max.is_some_and(|max| max < min) {
            return Err(Malformed("has a count whose upper bound comes first"));
        }

        // An upper bound that no text can reach would only make the expression larger.
        let max = max.filter(|&max| max < self.bounds.length);
        let upper = max.map_or(String::new(), |max| max.to_string());
        self.output.expression.push_str(&format!("{{{min},{upper}}}"));
        let copies = max.unwrap_or(min).max(1);
        self.output.size = self.output.size.saturating_add(size.saturating_mul(copies - 1));

        // The repetition may be lazy or possessive.
        if let Some(modifier) = ["?", "+"].into_iter().find(|modifier| self.skip(modifier)) {
            self.output.expression.push_str(modifier);
        }
        Ok(())
    }
}
