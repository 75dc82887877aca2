//! The legend of an exported picture. It explains the kinds of line and of badge that the picture has, and no others.

use super::card::{Badge, badges};
use super::markup::Markup;
use crate::text_width::text_width;
use crate::{Curve, Fulfilment, Picture, Point, Rect};

const ROW_HEIGHT: f64 = 24.0;
const SYMBOL_WIDTH: f64 = 30.0;
const ENTRY_GAP: f64 = 22.0;

enum Symbol {
    /// A line with this CSS class.
    Line(&'static str),
    Badge(Badge),
    DanglingRequirement,
    Group,
}

impl Symbol {
    fn draw(&self, markup: &mut Markup, area: Rect) {
        let centre = area.centre();
        match self {
            Self::Line(class) => {
                let curve = Curve::starting_at(Point::new(area.min.x, centre.y))
                    .horizontally_to(Point::new(area.max.x, centre.y));
                write!(markup, r#"<g class="line {class}"><path class="way" d="{curve}"/></g>"#);
            }
            Self::Badge(badge) => badge.draw(markup, centre),
            Self::DanglingRequirement => markup.group("requirement-port dangling", |markup| markup.rect("", area, 7.0)),
            Self::Group => markup.group("zone family compute", |markup| markup.rect("outline", area, 4.0)),
        }
    }
}

fn entries(picture: &Picture) -> Vec<(Symbol, &'static str)> {
    let mut entries: Vec<(Symbol, &str)> = Vec::new();
    let mut add = |symbol: Symbol, meaning: &'static str| {
        if entries.iter().all(|(_, known)| *known != meaning) {
            entries.push((symbol, meaning));
        }
    };
    for line in &picture.lines {
        let (class, meaning) = line.kind.class_and_meaning();
        add(Symbol::Line(class), meaning);
    }
    if !picture.groups.is_empty() {
        add(Symbol::Group, "group");
    }
    for card in &picture.cards {
        if card
            .requirements
            .iter()
            .any(|label| label.fulfilment == Fulfilment::Dangling)
        {
            add(Symbol::DanglingRequirement, "needs a target");
        }
        for badge in badges(card) {
            let meaning = badge.meaning;
            add(Symbol::Badge(badge), meaning);
        }
    }
    entries
}

/// Draws the legend in rows of at most `width`, and returns its height.
pub(super) fn draw_legend(markup: &mut Markup, picture: &Picture, corner: Point, width: f64) -> f64 {
    let mut next = Point::default();
    let mut height = 0.0;
    for (symbol, meaning) in entries(picture) {
        let entry_width = SYMBOL_WIDTH + 8.0 + text_width(meaning, 11.0);
        if next.x > 0.0 && next.x + entry_width > width {
            next = Point::new(0.0, height);
        }
        symbol.draw(
            markup,
            Rect::new(corner + next + Point::new(0.0, 5.0), SYMBOL_WIDTH, 14.0),
        );
        markup.text("meaning", corner + next + Point::new(SYMBOL_WIDTH + 8.0, 16.0), meaning);
        next.x += entry_width + ENTRY_GAP;
        height = next.y + ROW_HEIGHT;
    }
    height
}
