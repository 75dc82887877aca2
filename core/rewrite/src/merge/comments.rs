//! Merges the comments and blank lines around a member. They never conflict: where both sides wrote, both texts stay.

use tela_text::collections::IndexSet;

use super::sequence::{Outcome, chunks};
use super::tree::{Line, Member, Slot};

/// Gives our member the changes that their side made to its comments.
pub(super) fn merge<'t>(base: Option<&Member<'t>>, ours: &mut Member<'t>, theirs: &Member<'t>) {
    merge_whole_lines(base, ours, theirs);
    let [in_base, in_ours, in_theirs] = [base, Some(ours), Some(theirs)].map(line_end_comments);
    if in_ours == in_base && in_theirs != in_base {
        (ours.first_comment, ours.last_comment) = (theirs.first_comment, theirs.last_comment);
    } else {
        put_above(
            ours,
            in_theirs
                .into_iter()
                .filter(|text| !in_base.contains(text) && !in_ours.contains(text)),
        );
    }
}

/// The same for only the lines above and below it.
pub(super) fn merge_whole_lines<'t>(base: Option<&Member<'t>>, ours: &mut Member<'t>, theirs: &Member<'t>) {
    ours.above = merge_lines(base.map_or(&[], |base| &base.above), &ours.above, &theirs.above);
    ours.below = merge_lines(base.map_or(&[], |base| &base.below), &ours.below, &theirs.below);
}

pub(super) fn put_above<'t>(member: &mut Member<'t>, comments: impl IntoIterator<Item = &'t str>) {
    member
        .above
        .extend(comments.into_iter().map(|text| Line { indent: 0, text }));
}

pub(super) fn drop_above(slot: &mut Slot, unwanted: &IndexSet<&str>) {
    for member in slot.members_mut() {
        member.above.retain(|line| !unwanted.contains(line.text.trim()));
    }
}

fn line_end_comments<'t>(member: Option<&Member<'t>>) -> Vec<&'t str> {
    let texts = member
        .into_iter()
        .flat_map(|member| [member.first_comment, member.last_comment]);
    texts.map(str::trim).filter(|text| !text.is_empty()).collect()
}

fn merge_lines<'t>(base: &[Line<'t>], ours: &[Line<'t>], theirs: &[Line<'t>]) -> Vec<Line<'t>> {
    // The blank lines that set a member off from the one before are formatting, which stays ours.
    let spacing = &ours[..blank_count(ours)];
    let [base, ours, theirs] = [base, ours, theirs].map(|lines| &lines[blank_count(lines)..]);
    let [base_texts, our_texts, their_texts] =
        [base, ours, theirs].map(|lines| Vec::from_iter(lines.iter().map(|line| line.text.trim())));
    let mut merged = spacing.to_vec();
    for chunk in chunks(&base_texts, &our_texts, &their_texts) {
        if chunk.outcome != Outcome::Theirs {
            merged.extend(&ours[chunk.ours.clone()]);
        }
        let is_known = |text: &str| {
            our_texts[chunk.ours.clone()].contains(&text) || base_texts[chunk.base.clone()].contains(&text)
        };
        let their_lines = theirs[chunk.theirs.clone()].iter();
        match chunk.outcome {
            Outcome::Theirs => merged.extend(their_lines),
            Outcome::Conflict => merged.extend(their_lines.filter(|line| !is_known(line.text.trim()))),
            Outcome::Same | Outcome::Ours => {}
        }
    }
    merged
}

/// How many of some lines are blank before the first comment.
pub(super) fn blank_count(lines: &[Line]) -> usize {
    lines.iter().take_while(|line| line.is_blank()).count()
}

/// Sets the number of blank lines that part a slot from the one before.
pub(super) fn space(slot: &mut Slot, count: usize) {
    for member in slot.members_mut() {
        let present = blank_count(&member.above);
        if present != count {
            member
                .above
                .splice(..present, vec![Line { indent: 0, text: "" }; count]);
        }
    }
}
