//! The SVG shapes of notes and of frames with a title.

use super::SvgShape;
use super::markup::Markup;
use crate::note::{LINE_HEIGHT, PADDING};
use crate::{Note, Point};

/// The shapes of the frames, or else of the notes. The two are drawn behind and over everything else.
pub(super) fn note_shapes(notes: &[Note], are_frames: bool) -> impl Iterator<Item = SvgShape> {
    let of_kind = notes.iter().filter(move |note| note.is_frame == are_frames);
    of_kind.enumerate().map(move |(index, note)| {
        let rect = note.rect();
        let mut markup = Markup::default();
        markup.rect("", rect, if are_frames { 12.0 } else { 4.0 });
        for (number, line) in (1..).zip(note.lines()) {
            let baseline = Point::new(0.0, f64::from(number) * LINE_HEIGHT - 5.0);
            markup.text("", rect.min + PADDING + baseline, &line);
        }
        let class = if are_frames { "titled-frame" } else { "sticky-note" };
        SvgShape::new(format!("{class} {index}"), class, markup)
    })
}
