//! Rewrites a pattern of Python or Java in the syntax of `fancy-regex`: its groups, flags and repetitions.

use super::PatternError::{self, Malformed, Unsupported};
use super::TextBounds;
use super::escapes::Escape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flavour {
    Python,
    Java,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Translation {
    pub expression: String,
    /// The number of characters and classes in it, once its repetitions are written out.
    pub size: usize,
    /// How much of that is in look-arounds and back-references, which may read the text again at each position.
    pub rereading_size: usize,
}

pub(super) struct Translator<'a> {
    /// The part of the pattern that is still to be read.
    pub rest: &'a str,
    pub flavour: Flavour,
    pub bounds: &'a TextBounds,
    /// Whether `\w`, `\d` and `\s` are limited to ASCII.
    pub is_ascii: bool,
    /// Whether blanks and comments are ignored.
    is_verbose: bool,
    output: Translation,
    open_groups: Vec<OpenGroup>,
    /// The size of what a repetition would repeat here. None where nothing can be repeated.
    last_size: Option<usize>,
}

struct OpenGroup {
    /// The size of the output where it starts.
    start: usize,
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
        translator.token(character)?;
    }
    if translator.open_groups.is_empty() {
        Ok(translator.output)
    } else {
        Err(Malformed("has a `(` with no `)`"))
    }
}

/// A character that stands for itself, inside a class or outside.
pub(super) fn literal(character: char) -> String {
    regex::escape(character.encode_utf8(&mut [0; 4]))
}

impl<'a> Translator<'a> {
    pub fn next_character(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    /// Reads a prefix if it comes next, and says whether it did.
    pub fn skip(&mut self, prefix: &str) -> bool {
        let rest = self.rest.strip_prefix(prefix);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    /// Reads up to the end of a delimiter, and gives what comes before it.
    pub fn until(&mut self, delimiter: &str) -> Option<&'a str> {
        let (before, after) = self.rest.split_once(delimiter)?;
        self.rest = after;
        Some(before)
    }

    fn token(&mut self, character: char) -> Result<(), PatternError> {
        match character {
            '#' if self.is_verbose => self.rest = self.rest.split_once('\n').map_or("", |(_, after)| after),
            _ if self.is_verbose && character.is_ascii_whitespace() => {}
            '\\' => match self.escape(false)? {
                Escape::Character(character) => self.atom(&literal(character)),
                Escape::Quoted(text) => {
                    for character in text.chars() {
                        self.atom(&literal(character));
                    }
                }
                Escape::Class(class) => self.atom(&self.narrowed(&class)),
                Escape::Verbatim(expression) => self.atom(expression),
                Escape::Reference(reference) => self.reference(&reference),
            },
            '[' => {
                let class = self.class(0)?;
                self.atom(&self.narrowed(&class));
            }
            '(' => self.open_group()?,
            ')' => self.close_group()?,
            '|' => {
                self.output.expression.push('|');
                self.last_size = None;
            }
            '*' => self.repeat(0, None)?,
            '+' => self.repeat(1, None)?,
            '?' => self.repeat(0, Some(1))?,
            '{' => match self.counts() {
                Some((least, most)) => self.repeat(least, most)?,
                None => self.atom(r"\{"),
            },
            '.' | '^' | '$' => self.atom(&character.to_string()),
            _ => self.atom(&literal(character)),
        }
        Ok(())
    }

    fn atom(&mut self, expression: &str) {
        self.output.expression.push_str(expression);
        self.output.size = self.output.size.saturating_add(1);
        self.last_size = Some(1);
    }

    fn reference(&mut self, expression: &str) {
        self.output.rereading_size = self.output.rereading_size.saturating_add(1);
        self.atom(expression);
    }

    fn close_group(&mut self) -> Result<(), PatternError> {
        let group = self.open_groups.pop().ok_or(Malformed("has a `)` with no `(`"))?;
        let size = self.output.size - group.start;
        if group.is_look_around {
            self.output.rereading_size = self.output.rereading_size.saturating_add(size);
        }
        self.output.expression.push(')');
        self.last_size = Some(size);
        Ok(())
    }

    /// Reads what follows a `(` up to the contents of the group.
    fn open_group(&mut self) -> Result<(), PatternError> {
        const UNCLOSED: PatternError = Malformed("has a `(` with no `)`");
        let special = ["?=", "?!", "?<=", "?<!", "?>"]
            .into_iter()
            .find(|opening| self.skip(opening));
        let opening = if let Some(opening) = special {
            format!("({opening}")
        } else if self.skip("?#") {
            return self.until(")").map(drop).ok_or(UNCLOSED);
        } else if self.skip("?P=") {
            let name = self.until(")").ok_or(UNCLOSED)?;
            self.reference(&format!(r"\k<{name}>"));
            return Ok(());
        } else if self.skip("?P<") || self.skip("?<") {
            format!(
                "(?<{}>",
                self.until(">")
                    .ok_or(Malformed("has a group whose name does not end"))?
            )
        } else if self.skip("?(") {
            format!("(?({})", self.until(")").ok_or(UNCLOSED)?)
        } else if self.skip("?") {
            let flags = self.flags()?;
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
            start: self.output.size,
            is_look_around: special.is_some(),
        });
        self.last_size = None;
        Ok(())
    }

    /// Reads the flags after `(?`, and gives those that are left to the library.
    fn flags(&mut self) -> Result<String, PatternError> {
        let end = self.rest.find([':', ')']).ok_or(Malformed("has a `(` with no `)`"))?;
        let (letters, rest) = self.rest.split_at(end);
        // The flags that are applied here hold to the end of the pattern, so they cannot be those of one group.
        let holds_to_the_end = rest.starts_with(')') && self.open_groups.is_empty();
        self.rest = rest;

        let mut kept = String::new();
        for letter in letters.chars() {
            let is_on = !kept.contains('-');
            match letter {
                'i' | 'm' | 's' | '-' => kept.push(letter),
                'x' if holds_to_the_end => self.is_verbose = is_on,
                'a' if holds_to_the_end => self.is_ascii = is_on,
                'U' if holds_to_the_end => self.is_ascii = !is_on,
                // These ask for Unicode case folding and for Unix line breaks, which are in force anyway.
                'u' | 'd' => {}
                _ => return Err(Unsupported),
            }
        }
        Ok(kept.trim_end_matches('-').to_owned())
    }

    /// Reads the bounds after a `{`. Python takes a brace that has none for itself.
    fn counts(&mut self) -> Option<(usize, Option<usize>)> {
        let end = self
            .rest
            .find(|character: char| !character.is_ascii_digit() && character != ',')?;
        let (inside, rest) = self.rest.split_at(end);
        let rest = rest.strip_prefix('}')?;
        let counts = match inside.split_once(',') {
            None => inside.parse().ok().map(|count| (count, Some(count)))?,
            Some((least, most)) => (
                if least.is_empty() { 0 } else { least.parse().ok()? },
                if most.is_empty() {
                    None
                } else {
                    Some(most.parse().ok()?)
                },
            ),
        };
        self.rest = rest;
        Some(counts)
    }

    fn repeat(&mut self, least: usize, most: Option<usize>) -> Result<(), PatternError> {
        let Some(size) = self.last_size.take() else {
            // Java lets a count in braces repeat nothing, or repeat another repetition.
            let is_count = !matches!((least, most), (0 | 1, None) | (0, Some(1)));
            return Err(if is_count {
                Unsupported
            } else {
                Malformed("has a `*`, `+` or `?` with nothing to repeat")
            });
        };
        if most.is_some_and(|most| most < least) {
            return Err(Malformed("has a count whose upper bound comes first"));
        }
        // An upper bound that no text can reach would only make the expression larger.
        let most = most.filter(|&most| most < self.bounds.length);
        let upper = most.map_or(String::new(), |most| most.to_string());
        self.output.expression.push_str(&format!("{{{least},{upper}}}"));
        let copies = most.unwrap_or(least).max(1);
        self.output.size = self.output.size.saturating_add(size.saturating_mul(copies - 1));

        // It may be lazy or possessive.
        if let Some(manner) = ["?", "+"].into_iter().find(|manner| self.skip(manner)) {
            self.output.expression.push_str(manner);
        }
        Ok(())
    }
}
