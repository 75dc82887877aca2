//! The markers that git and `tela merge` put round the two sides of a conflict.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Lines, Source, TextEdit};

/// The lines that a merge writes before, between and after the two sides.
pub const MARKERS: [&str; 3] = ["<<<<<<< ours", "=======", ">>>>>>> theirs"];
const SHORTEST_MARKER: usize = 7;

/// A place in a text where a merge has left two versions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conflict {
    /// The line of its first marker, from 1.
    pub line: usize,
    /// The less indented lines that it stands under, the outermost first, such as the keys that lead to it.
    pub headings: Vec<String>,
    /// The side that was merged into.
    pub ours: ConflictSide,
    /// The side that was merged in.
    pub theirs: ConflictSide,
    /// The lines that both started from, if the markers are in git's `diff3` style.
    pub base: Option<String>,
    /// Its bytes, with the markers.
    pub range: Range<usize>,
}

/// One version of the lines of a conflict.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConflictSide {
    /// What follows its marker, such as the name of a branch.
    pub label: String,
    /// Its lines. There are none if this side removed them.
    pub text: String,
}

/// What to keep of a conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resolution {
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
        find(self.text())
    }

    /// The text with some of its [conflicts](Self::conflicts) resolved. `choose` is given the position of each, and
    /// gives None to leave it.
    pub fn resolved(&self, choose: impl Fn(usize) -> Option<Resolution>) -> Self {
        let mut splices = Vec::new();
        for (
            position,
            Conflict {
                ours, theirs, range, ..
            },
        ) in self.conflicts().into_iter().enumerate()
        {
            let kept = match choose(position) {
                Some(Resolution::Ours) => ours.text,
                Some(Resolution::Theirs) => theirs.text,
                Some(Resolution::Both) => ours.text + &theirs.text,
                None => continue,
            };
            splices.push(TextEdit::replace(range, kept));
        }
        self.edited(&TextEdit::apply(self.text(), splices))
    }
}

/// A conflict whose last marker has not come yet.
struct Unfinished {
    conflict: Conflict,
    /// Its markers are all this long. Those of another length belong to an earlier merge, and count as text.
    marker_length: usize,
    is_past_separator: bool,
}

fn find(text: &str) -> Vec<Conflict> {
    if !text.contains(&MARKERS[0][..SHORTEST_MARKER]) {
        return Vec::new();
    }
    let (mut found, mut open, mut end) = (Vec::new(), None::<Unfinished>, 0);
    let mut outline = Outline::default();
    for (index, line) in Lines::new(text).split(text).enumerate() {
        let start = end;
        end += line.len();
        let marker = marker(line).filter(|marker| open.as_ref().is_none_or(|open| open.marker_length == marker.length));
        if let Some(Marker {
            sign: '<',
            length,
            label,
        }) = marker
        {
            let ours = ConflictSide {
                label: label.to_owned(),
                text: String::new(),
            };
            let theirs = ConflictSide::default();
            let conflict = Conflict {
                line: index + 1,
                headings: Vec::new(),
                ours,
                theirs,
                base: None,
                range: start..end,
            };
            open = Some(Unfinished {
                conflict,
                marker_length: length,
                is_past_separator: false,
            });
            continue;
        }
        let Some(Unfinished {
            conflict,
            is_past_separator,
            ..
        }) = &mut open
        else {
            outline.add(line);
            continue;
        };
        match (marker, *is_past_separator) {
            (Some(Marker { sign: '|', .. }), false) => conflict.base = Some(String::new()),
            (
                Some(Marker {
                    sign: '=', label: "", ..
                }),
                false,
            ) => *is_past_separator = true,
            (Some(Marker { sign: '>', label, .. }), true) => {
                (conflict.theirs.label, conflict.range.end) = (label.to_owned(), end);
                let mut lines = conflict.ours.text.lines().chain(conflict.theirs.text.lines());
                conflict.headings = outline.above(lines.find_map(indent).unwrap_or_default());
                for line in conflict.ours.text.lines() {
                    outline.add(line);
                }
                found.extend(open.take().map(|open| open.conflict));
            }
            (_, true) => conflict.theirs.text += line,
            (_, false) => *conflict.base.as_mut().unwrap_or(&mut conflict.ours.text) += line,
        }
    }
    found
}

/// The lines that the next one may stand under, each with its indent.
#[derive(Default)]
struct Outline(Vec<(usize, String)>);

impl Outline {
    fn add(&mut self, line: &str) {
        const LONGEST: usize = 80;
        let Some(indent) = indent(line) else { return };
        self.0.retain(|&(outer, _)| outer < indent);
        let heading = line
            .trim()
            .split(':')
            .next()
            .unwrap_or_default()
            .trim_matches(['-', ' ', '"', '{', '[']);
        self.0.push((indent, heading.chars().take(LONGEST).collect()));
    }

    fn above(&self, indent: usize) -> Vec<String> {
        let outer = self
            .0
            .iter()
            .filter(|(outer, heading)| *outer < indent && !heading.is_empty());
        outer.map(|(_, heading)| heading.clone()).collect()
    }
}

/// None for a blank line or a comment. The dash of an item counts, since it may be level with the key of its list.
fn indent(line: &str) -> Option<usize> {
    let content = line.trim_start_matches([' ', '\t', '-']);
    (!content.trim().is_empty() && !content.starts_with('#')).then_some(line.len() - content.len())
}

struct Marker<'a> {
    sign: char,
    length: usize,
    label: &'a str,
}

fn marker(line: &str) -> Option<Marker<'_>> {
    let sign = line.chars().next().filter(|&sign| "<|=>".contains(sign))?;
    let rest = line.trim_start_matches(sign);
    let length = line.len() - rest.len();
    let is_marker = length >= SHORTEST_MARKER && rest.chars().next().is_none_or(char::is_whitespace);
    is_marker.then(|| Marker {
        sign,
        length,
        label: rest.trim(),
    })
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
            let resolved = |resolution| source.resolved(|_| Some(resolution)).text().replace(line_break, " ");
            assert_eq!(resolved(Resolution::Ours), "a b f ");
            assert_eq!(resolved(Resolution::Theirs), "a d e f g ");
            assert_eq!(resolved(Resolution::Both), "a b d e f g ");
        }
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
