//! Merges the comments and blank lines around an element. They never conflict: where both sides wrote, both texts stay.

use tela_text::collections::IndexSet;

use crate::merge::diff3::{self, ChangedBy};
use crate::merge::tree::{Element, ElementOrConflict, TriviaLine};
use crate::merge::versions::ThreeWay;

/// Applies to `ours` the changes that they have made to the comments of an element.
///
/// A line has room for only one comment at its end. If both sides have changed that, theirs moves above the element.
pub(super) fn merge<'t>(base: Option<&Element<'t>>, ours: &mut Element<'t>, theirs: &Element<'t>) {
    merge_whole_lines(base, ours, theirs);

    let in_base = base.map(line_end_comments).unwrap_or_default();
    let in_ours = line_end_comments(ours);
    let in_theirs = line_end_comments(theirs);
    if in_ours == in_base && in_theirs != in_base {
        ours.first_line_comment = theirs.first_line_comment;
        ours.last_line_comment = theirs.last_line_comment;
    } else {
        add_above(
            ours,
            in_theirs
                .into_iter()
                .filter(|text| !in_base.contains(text) && !in_ours.contains(text)),
        );
    }
}

/// Like [`merge`], but only for the lines above and below the element.
pub(super) fn merge_whole_lines<'t>(base: Option<&Element<'t>>, ours: &mut Element<'t>, theirs: &Element<'t>) {
    ours.lines_above = merge_lines(ThreeWay {
        base: base.map_or(&[], |base| &base.lines_above),
        ours: &ours.lines_above,
        theirs: &theirs.lines_above,
    });
    ours.lines_below = merge_lines(ThreeWay {
        base: base.map_or(&[], |base| &base.lines_below),
        ours: &ours.lines_below,
        theirs: &theirs.lines_below,
    });
}

/// Adds comments on lines of their own, directly above an element.
pub(super) fn add_above<'t>(element: &mut Element<'t>, comments: impl IntoIterator<Item = &'t str>) {
    element
        .lines_above
        .extend(comments.into_iter().map(|text| TriviaLine { indent: 0, text }));
}

/// Removes the lines above a child that have one of the `unwanted` texts.
pub(super) fn remove_above(child: &mut ElementOrConflict, unwanted: &IndexSet<&str>) {
    for element in child.elements_mut() {
        element.lines_above.retain(|line| !unwanted.contains(line.text.trim()));
    }
}

/// Gives `child` as many blank lines before it as `example` has, or none if there is no example.
pub(super) fn copy_spacing(example: Option<&Element>, child: &mut ElementOrConflict) {
    let wanted_count = example.map_or(0, |example| leading_blank_count(&example.lines_above));
    for element in child.elements_mut() {
        let current_count = leading_blank_count(&element.lines_above);
        if current_count != wanted_count {
            element
                .lines_above
                .splice(..current_count, vec![TriviaLine { indent: 0, text: "" }; wanted_count]);
        }
    }
}

fn line_end_comments<'t>(element: &Element<'t>) -> Vec<&'t str> {
    let texts = [element.first_line_comment, element.last_line_comment];
    texts
        .into_iter()
        .map(str::trim)
        .filter(|text| !text.is_empty())
        .collect()
}

/// Merges runs of comment lines with diff3. Where that finds a conflict, our lines are followed by their new ones.
fn merge_lines<'t>(versions: ThreeWay<&[TriviaLine<'t>]>) -> Vec<TriviaLine<'t>> {
    // The blank lines that separate an element from the one before are formatting, which stays ours.
    let mut merged = versions.ours[..leading_blank_count(versions.ours)].to_vec();
    let lines = versions.map(|lines| &lines[leading_blank_count(lines)..]);
    let texts: ThreeWay<Vec<&str>> = lines.map(|lines| lines.iter().map(|line| line.text.trim()).collect());

    for chunk in diff3::chunks(&texts) {
        let our_lines = &lines.ours[chunk.ours.clone()];
        let their_lines = &lines.theirs[chunk.theirs];
        match chunk.changed_by {
            ChangedBy::NeitherOrBothAlike | ChangedBy::Us => merged.extend(our_lines),
            ChangedBy::Them => merged.extend(their_lines),
            ChangedBy::BothDifferently => {
                let our_texts = &texts.ours[chunk.ours];
                let base_texts = &texts.base[chunk.base];
                let is_new = |text: &str| !our_texts.contains(&text) && !base_texts.contains(&text);
                merged.extend(our_lines);
                merged.extend(their_lines.iter().filter(|line| is_new(line.text.trim())));
            }
        }
    }
    merged
}

/// How many lines are blank before the first comment.
fn leading_blank_count(lines: &[TriviaLine]) -> usize {
    lines.iter().take_while(|line| line.is_blank()).count()
}
