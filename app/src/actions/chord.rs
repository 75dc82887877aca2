//! A key with its modifiers, and the places in which it counts.

use std::fmt;

use web_sys::KeyboardEvent;

use crate::platform::page;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord {
    /// The value of `KeyboardEvent.key`, with letters in upper case.
    key: &'static str,
    /// Ctrl, or Cmd on a Mac.
    has_command: bool,
    has_shift: bool,
    scope: Scope,
}

/// Where the focus must be for a chord to count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Scope {
    /// Outside the side panes. This is for keys that a user might press in the belief that they are typing.
    Canvas,
    OutsideTextFields,
    Everywhere,
    /// The browser turns the chord into a clipboard event, and the page handles that event in its place.
    ClipboardEvent,
}

/// A key without modifiers that counts outside text fields.
pub(super) const fn key(key: &'static str) -> Chord {
    Chord {
        key,
        has_command: false,
        has_shift: false,
        scope: Scope::OutsideTextFields,
    }
}

impl Chord {
    pub(super) const fn command(self) -> Self {
        Self {
            has_command: true,
            ..self
        }
    }

    pub(super) const fn shift(self) -> Self {
        Self {
            has_shift: true,
            ..self
        }
    }

    pub(super) const fn on_canvas(self) -> Self {
        self.with_scope(Scope::Canvas)
    }

    pub(super) const fn everywhere(self) -> Self {
        self.with_scope(Scope::Everywhere)
    }

    pub(super) const fn clipboard_event(self) -> Self {
        self.with_scope(Scope::ClipboardEvent)
    }

    const fn with_scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    /// Whether the chord is about the whole project, like Ctrl+S, and so does not depend on the selection.
    pub fn is_global(self) -> bool {
        self.scope == Scope::Everywhere && self.has_command
    }

    pub fn counts_at(self, is_in_text_field: bool, is_on_canvas: bool) -> bool {
        match self.scope {
            Scope::Canvas => is_on_canvas && !is_in_text_field,
            Scope::OutsideTextFields => !is_in_text_field,
            Scope::Everywhere => true,
            Scope::ClipboardEvent => false,
        }
    }

    pub fn matches(self, event: &KeyboardEvent) -> bool {
        // With Shift, a digit gives a sign that depends on the keyboard layout, so digits go by their physical keys.
        let (key, code) = (event.key(), event.code());
        let is_key = latin_key(&key, &code).eq_ignore_ascii_case(self.key) || code == format!("Digit{}", self.key);
        // Some layouts need Shift to type a sign at all.
        let is_sign = self.key.chars().all(|character| character.is_ascii_punctuation());
        is_key
            && !event.alt_key()
            && (event.ctrl_key() || event.meta_key()) == self.has_command
            && (is_sign || event.shift_key() == self.has_shift)
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.has_command {
            formatter.write_str(if page::is_apple() { "Cmd+" } else { "Ctrl+" })?;
        }
        if self.has_shift {
            formatter.write_str("Shift+")?;
        }
        formatter.write_str(self.key.trim_start_matches("Arrow"))
    }
}

/// A layout for another script, such as Cyrillic or Greek, has no Latin letters. Its keys count as those of the US layout,
/// which is printed on them too. A Latin layout keeps its own letters, wherever it puts them.
fn latin_key<'k>(key: &'k str, code: &'k str) -> &'k str {
    const END_OF_LATIN: char = '\u{2FF}';
    if !key.starts_with(|character| character > END_OF_LATIN) {
        return key;
    }
    match code {
        "BracketLeft" => "[",
        "BracketRight" => "]",
        "Comma" => ",",
        "Period" => ".",
        _ => code.strip_prefix("Key").unwrap_or(key),
    }
}

#[cfg(test)]
mod tests {
    use super::latin_key;

    #[test]
    fn only_a_key_of_another_script_goes_by_its_place() {
        let keys = [("я", "KeyZ"), ("х", "BracketLeft"), ("y", "KeyZ"), ("ü", "BracketLeft")];
        assert_eq!(keys.map(|(key, code)| latin_key(key, code)), ["Z", "[", "y", "ü"]);
    }
}
