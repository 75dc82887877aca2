//! What a user adds to a drawing that is no part of the service: notes, and frames with a title.

use serde::{Deserialize, Serialize};

use crate::text_width::{shortened, text_width, wrapped};
use crate::{Point, Rect};

const FONT_SIZE: f64 = 12.0;
pub(crate) const LINE_HEIGHT: f64 = 17.0;
pub(crate) const PADDING: Point = Point::new(12.0, 10.0);
const TITLE_HEIGHT: f64 = 28.0;
const MAX_TITLE_LENGTH: usize = 80;
/// A longer note is stored whole, and drawn up to here.
const MAX_DRAWN_CHARACTERS: usize = 4000;
const MIN_SIZE: Point = Point::new(80.0, 36.0);
const MAX_SIDE: f64 = 100_000.0;

/// A note or a frame. Links and layout files store it in this form.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Note {
    /// The text of a note, or the title of a frame.
    pub text: String,
    /// Whether it is a frame, which lies behind the cards and has one line of text.
    pub is_frame: bool,
    /// Whether it belongs to the nested view and not to the flat one. The two have different positions.
    pub is_nested: bool,
    /// The top left corner.
    pub at: (i32, i32),
    /// The width and the height. A note grows higher if its text needs that.
    pub size: (i32, i32),
}

impl Note {
    /// Makes a frame enclose some cards, with room for its title and their ports.
    pub fn enclose(&mut self, cards: Rect) {
        self.set_rect(Rect::spanning(
            cards.min - Point::new(20.0, 42.0),
            cards.max + Point::new(20.0, 22.0),
        ));
    }

    /// The rectangle that it covers.
    pub fn rect(&self) -> Rect {
        let text_height = self.lines().len() as f64 * LINE_HEIGHT + 2.0 * PADDING.y;
        let height = f64::from(self.size.1).clamp(MIN_SIZE.y, MAX_SIDE).max(text_height);
        Rect::new(Point::of(self.at), self.width(), height)
    }

    /// Moves and resizes it.
    pub fn set_rect(&mut self, rect: Rect) {
        self.at = rect.min.rounded();
        self.size = rect.size().rounded();
    }

    /// The part that shows the text: the whole of a note, or the title of a frame.
    pub fn text_rect(&self) -> Rect {
        if !self.is_frame {
            return self.rect();
        }
        let title_width = self
            .lines()
            .first()
            .map_or(0.0, |title| text_width(title, FONT_SIZE + 2.0));
        Rect::new(
            Point::of(self.at),
            (title_width + 2.0 * PADDING.x).max(MIN_SIZE.x),
            TITLE_HEIGHT,
        )
    }

    /// The text as it is drawn.
    pub(crate) fn lines(&self) -> Vec<String> {
        if self.is_frame {
            return vec![shortened(&self.text, MAX_TITLE_LENGTH)];
        }
        let text = shortened(&self.text, MAX_DRAWN_CHARACTERS);
        wrapped(&text, FONT_SIZE, self.width() - 2.0 * PADDING.x)
    }

    fn width(&self) -> f64 {
        f64::from(self.size.0).clamp(MIN_SIZE.x, MAX_SIDE)
    }
}
