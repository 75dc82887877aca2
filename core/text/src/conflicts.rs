//! Finds and resolves the conflicts that git or `tela merge` has marked in a text.
//!
//! ```text
//! <<<<<<< ours
//! port: 80
//! ||||||| base (only in git's `diff3` style)
//! port: 8000
//! =======
//! port: 8080
//! >>>>>>> theirs
//! ```

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{LineIndex, Source, TextEdit};

/// The lines that a merge writes before, between and after the two sides of a conflict.
pub const CONFLICT_MARKERS: [&str; 3] = ["<<<<<<< ours", "=======", ">>>>>>> theirs"];

const MIN_MARKER_LENGTH: usize = 7;
const MAX_HEADING_LENGTH: usize = 80;

/// A place in a text where a merge has left two versions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conflict {
    /// The line of the first marker, counted from 1.
    pub line: usize,
    /// The keys of the less indented lines above the conflict, the outermost first, such as `node_templates` and `web`.
    pub headings: Vec<String>,
    /// The side that was merged into.
    pub ours: ConflictSide,
    /// The side that was merged in.
    pub theirs: ConflictSide,
    /// The lines that both sides started from, if the markers are in git's `diff3` style.
    pub base: Option<String>,
    /// The bytes of the whole conflict, including the markers.
    pub range: Range<usize>,
}

/// One version of the lines of a conflict.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConflictSide {
    /// The text after this side's marker, such as the name of a branch.
    pub label: String,
    /// The lines of this side. It is empty if this side removed them.
    pub text: String,
}

/// Which lines of a conflict to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ConflictResolution {
    /// Our lines.
    Ours,
    /// Their lines.
    Theirs,
    /// Our lines, and then theirs.
    Both,
}

impl Source {
    /// The conflicts that a merge has left in the text, from top to bottom.
    pub fn conflicts(&self) -> Vec<Conflict> {
        find_conflicts(self.text())
    }

    /// Returns the file with some of its [conflicts](Self::conflicts) resolved. `choose` is called with the index of
    /// each conflict, and returns `None` to leave that one as it is.
    pub fn with_conflicts_resolved(&self, choose: impl Fn(usize) -> Option<ConflictResolution>) -> Self {
        let mut edits = Vec::new();
        for (index, conflict) in self.conflicts().into_iter().enumerate() {
            let kept = match choose(index) {
                Some(ConflictResolution::Ours) => conflict.ours.text,
                Some(ConflictResolution::Theirs) => conflict.theirs.text,
                Some(ConflictResolution::Both) => conflict.ours.text + &conflict.theirs.text,
                None => continue,
            };
            edits.push(TextEdit::replace(conflict.range, kept));
        }
        self.with_text(&TextEdit::apply(self.text(), edits))
    }
}

fn find_conflicts(text: &str) -> Vec<Conflict> {
    if !text.contains(&CONFLICT_MARKERS[0][..MIN_MARKER_LENGTH]) {
        return Vec::new();
    }

    let mut conflicts = Vec::new();
    let mut current: Option<OpenConflict> = None;
    let mut headings = HeadingStack::default();
    let mut end = 0;
    for (index, line) in LineIndex::new(text).split(text).enumerate() {
        let start = end;
        end += line.len();

        let has_current_length =
            |marker: &Marker| current.as_ref().is_none_or(|open| open.marker_length == marker.length);
        let marker = Marker::parse(line).filter(has_current_length);
        if let Some(marker) = marker.filter(|marker| marker.sign == '<') {
            current = Some(OpenConflict::new(marker, index + 1, start..end));
            continue;
        }
        let Some(open) = &mut current else {
            headings.add_line(line);
            continue;
        };

        match marker {
            Some(marker) if marker.sign == '>' && open.is_past_separator => {
                open.conflict.theirs.label = marker.label.to_owned();
                open.conflict.range.end = end;
                open.conflict.headings = headings.above(&open.conflict);
                for line in open.conflict.ours.text.lines() {
                    headings.add_line(line);
                }
                conflicts.extend(current.take().map(|open| open.conflict));
            }
            _ => open.add_line(line, marker),
        }
    }
    conflicts
}

/// A line such as `<<<<<<< HEAD`.
#[derive(Clone, Copy)]
struct Marker<'a> {
    /// The character that is repeated: `<`, `|`, `=` or `>`.
    sign: char,
    /// How often the sign is repeated.
    length: usize,
    label: &'a str,
}

impl<'a> Marker<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let sign = line.chars().next().filter(|&sign| "<|=>".contains(sign))?;
        let rest = line.trim_start_matches(sign);
        let length = line.len() - rest.len();
        let is_marker = length >= MIN_MARKER_LENGTH && rest.chars().next().is_none_or(char::is_whitespace);
        is_marker.then(|| Self {
            sign,
            length,
            label: rest.trim(),
        })
    }
}

/// A conflict whose last marker has not been reached yet.
struct OpenConflict {
    conflict: Conflict,
    /// All markers of one conflict have the same length. A marker of another length belongs to an earlier merge, and
    /// counts as text.
    marker_length: usize,
    /// Whether the line `=======` has been read.
    is_past_separator: bool,
}

impl OpenConflict {
    fn new(first_marker: Marker, line: usize, range: Range<usize>) -> Self {
        let ours = ConflictSide {
            label: first_marker.label.to_owned(),
            text: String::new(),
        };
        Self {
            conflict: Conflict {
                line,
                headings: Vec::new(),
                ours,
                theirs: ConflictSide::default(),
                base: None,
                range,
            },
            marker_length: first_marker.length,
            is_past_separator: false,
        }
    }

    /// Reads a line between the first and the last marker. `marker` is that line, if it has the form of a marker.
    fn add_line(&mut self, line: &str, marker: Option<Marker>) {
        if self.is_past_separator {
            self.conflict.theirs.text += line;
            return;
        }
        match marker {
            Some(marker) if marker.sign == '|' => self.conflict.base = Some(String::new()),
            Some(marker) if marker.sign == '=' && marker.label.is_empty() => self.is_past_separator = true,
            _ => match &mut self.conflict.base {
                Some(base) => *base += line,
                None => self.conflict.ours.text += line,
            },
        }
    }
}

/// The lines that the next line may be nested in, the outermost first.
#[derive(Default)]
struct HeadingStack(Vec<Heading>);

struct Heading {
    indentation: usize,
    /// The start of the line up to its first colon.
    key: String,
}

impl HeadingStack {
    fn add_line(&mut self, line: &str) {
        let Some(indentation) = indentation(line) else { return };
        let before_colon = line.trim().split(':').next().unwrap_or_default();
        let key = before_colon.trim_matches(['-', ' ', '"', '{', '[']);

        self.0.retain(|heading| heading.indentation < indentation);
        self.0.push(Heading {
            indentation,
            key: key.chars().take(MAX_HEADING_LENGTH).collect(),
        });
    }

    /// The keys that are less indented than the first line of a conflict.
    fn above(&self, conflict: &Conflict) -> Vec<String> {
        let mut lines = conflict.ours.text.lines().chain(conflict.theirs.text.lines());
        let conflict_indentation = lines.find_map(indentation).unwrap_or_default();
        self.0
            .iter()
            .filter(|heading| heading.indentation < conflict_indentation && !heading.key.is_empty())
            .map(|heading| heading.key.clone())
            .collect()
    }
}

/// How far a line is indented, or `None` for a blank line or a comment.
///
/// The dash of a list item counts as indentation, since the dash may be in the same column as the key of its list.
fn indentation(line: &str) -> Option<usize> {
    let content = line.trim_start_matches([' ', '\t', '-']);
    let has_content = !content.trim().is_empty() && !content.starts_with('#');
    has_content.then_some(line.len() - content.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_diff3_style_with_any_line_break() {
        let text = "a\n<<<<<<< HEAD\nb\n||||||| 1f2e\nc\n=======\nd\ne\n>>>>>>> topic\nf\n<<<<<<<\n=======\ng\n>>>>>>>";
        for line_break in ["\n", "\r\n"] {
            let source = Source::from(text.replace('\n', line_break).as_str());
            let [first, second] = <[Conflict; 2]>::try_from(source.conflicts()).unwrap();
            assert_eq!(
                (first.line, first.ours.label.as_str(), first.theirs.label.as_str()),
                (2, "HEAD", "topic")
            );
            assert_eq!((first.base, second.base), (Some(format!("c{line_break}")), None));
            let resolved = |resolution| {
                source
                    .with_conflicts_resolved(|_| Some(resolution))
                    .text()
                    .replace(line_break, " ")
            };
            assert_eq!(resolved(ConflictResolution::Ours), "a b f ");
            assert_eq!(resolved(ConflictResolution::Theirs), "a d e f g ");
            assert_eq!(resolved(ConflictResolution::Both), "a b d e f g ");
        }
    }

    #[test]
    fn the_headings_are_the_keys_above_a_conflict() {
        let text = "nodes:\n  db: {}\n  web:\n<<<<<<<\n    port: 80\n=======\n>>>>>>>\n";
        assert_eq!(Source::from(text).conflicts()[0].headings, ["nodes", "web"]);
    }

    #[test]
    fn markers_that_are_incomplete_or_indented_are_text() {
        for text in [
            "<<<<<<< a\nb\n=======\n",
            "Title\n=======\n>>>>>>> a\n",
            " <<<<<<< a\n =======\n >>>>>>> b\n",
        ] {
            assert_eq!(Source::from(text).conflicts(), []);
        }
    }
}
