//! Decides where the nodes that an edit creates go on the canvas.

use tela_core::diagram::{Card, Point, Rect, Sketch};

/// The least distance between a new card and any other.
const GAP: f64 = 24.0;
/// The room for a card of unknown width, including the space around it.
const GRID_CELL: Point = Point::new(280.0, 130.0);

/// Where new nodes go. Points are the top left corners of cards.
#[derive(Clone, Debug, PartialEq)]
pub enum Placement {
    /// At the free place that is nearest to the middle of the view.
    InView,
    At(Point),
    /// Next to a node that the new one is related to.
    NearRelated,
    /// Pasted nodes keep the arrangement of `corners` if it is known, and move as a whole to a free place.
    Pasted {
        corners: Vec<Point>,
        near: Option<Point>,
    },
    /// New nodes go to the right of the named ones, such as their originals.
    Beside(Vec<String>),
    /// The new node goes where the named nodes stood. Those keep their positions in the file that they move to.
    InPlaceOf(Vec<String>),
    /// Nothing is new, but two steps exchange their places.
    Exchanged([String; 2]),
}

impl Placement {
    /// At a point if the user has pointed at one, and otherwise in view.
    pub fn at(corner: Option<Point>) -> Self {
        corner.map_or(Self::InView, Self::At)
    }

    /// The corners for `count` new nodes. There may be fewer, and the other nodes then go near what they are related to.
    pub fn corners(&self, count: usize, sketch: &Sketch, view: Rect) -> Vec<Point> {
        let occupied: Vec<Rect> = sketch.blocks().iter().map(|block| block.rect).collect();
        let cards_of = |names: &[String]| -> Vec<Rect> {
            names.iter().filter_map(|name| Some(sketch.block(name)?.rect)).collect()
        };
        match self {
            Self::InView => free_place_in_view(view, &occupied).into_iter().collect(),
            Self::NearRelated | Self::Exchanged(_) => Vec::new(),
            Self::At(corner) => vec![*corner],
            Self::Pasted { near, .. } if count == 1 => Self::at(*near).corners(count, sketch, view),
            Self::Pasted { corners, near } => {
                let corners = if corners.len() == count {
                    corners.clone()
                } else {
                    grid(count)
                };
                move_to_free_place(corners, *near, view, &occupied)
            }
            Self::Beside(names) => {
                let originals = cards_of(names);
                let offset = offset_to_the_right(&originals, &occupied);
                originals.iter().map(|card| card.min + offset).collect()
            }
            Self::InPlaceOf(names) => middlemost_corner(&cards_of(names)).into_iter().collect(),
        }
    }

    /// The nodes that the edit moves into another file.
    pub fn replaced_nodes(&self) -> &[String] {
        match self {
            Self::InPlaceOf(names) => names,
            _ => &[],
        }
    }
}

fn is_free(rect: Rect, occupied: &[Rect]) -> bool {
    !occupied.iter().any(|card| card.grown(GAP).intersects(rect))
}

/// The shortest move to the right after which copies of some cards touch no card.
fn offset_to_the_right(originals: &[Rect], occupied: &[Rect]) -> Point {
    let mut offsets = (1..200).map(|step| Point::new(f64::from(step) * 40.0, 0.0));
    let free_offset = offsets.find(|&offset| originals.iter().all(|card| is_free(card.shifted(offset), occupied)));
    free_offset.unwrap_or(Point::new(GAP, GAP))
}

/// The corners of `count` cards in rows that form roughly a square.
fn grid(count: usize) -> Vec<Point> {
    let columns = count.isqrt().max(1);
    let corner = |index| {
        Point::new(
            (index % columns) as f64 * GRID_CELL.x,
            (index / columns) as f64 * GRID_CELL.y,
        )
    };
    (0..count).map(corner).collect()
}

/// Moves some corners together to the free place that is nearest to a point, or else to the middle of the view.
fn move_to_free_place(corners: Vec<Point>, near: Option<Point>, view: Rect, occupied: &[Rect]) -> Vec<Point> {
    let cards = corners
        .iter()
        .map(|&corner| Rect::new(corner, GRID_CELL.x - 60.0, Card::HEIGHT));
    let bounds = cards.reduce(Rect::union).unwrap_or_default();
    let preferred = bounds.shifted(near.map_or(view.centre() - bounds.centre(), |point| point - bounds.min));
    let offset = preferred.moved_clear_of(occupied, GAP, 2.0 * GAP).min - bounds.min;
    corners.into_iter().map(|corner| corner + offset).collect()
}

/// The corner of the card that is nearest to the middle of some cards.
fn middlemost_corner(cards: &[Rect]) -> Option<Point> {
    let middle = cards.iter().copied().reduce(Rect::union)?.centre();
    let distance = |card: &Rect| (card.centre() - middle).length();
    let nearest = cards
        .iter()
        .min_by(|left, right| distance(left).total_cmp(&distance(right)))?;
    Some(nearest.min)
}

/// The corner of the free place that is nearest to the middle of the view, if the view has a free place.
fn free_place_in_view(view: Rect, occupied: &[Rect]) -> Option<Point> {
    const MAX_STEPS: i32 = 16;
    const STEP: f64 = 30.0;
    let size = Point::new(Card::MIN_WIDTH + 50.0, Card::HEIGHT + 20.0);
    let occupied_in_view: Vec<Rect> = occupied.iter().copied().filter(|card| card.intersects(view)).collect();

    let mut nearest: Option<(f64, Point)> = None;
    for x in -MAX_STEPS..=MAX_STEPS {
        for y in -MAX_STEPS..=MAX_STEPS {
            let offset = Point::new(f64::from(x), f64::from(y)) * STEP;
            let card = Rect::new(view.centre() - size * 0.5 + offset, size.x, size.y);
            let is_nearer = nearest.is_none_or(|(distance, _)| offset.length() < distance);
            if is_nearer && view.contains(card.min) && view.contains(card.max) && is_free(card, &occupied_in_view) {
                nearest = Some((offset.length(), card.min));
            }
        }
    }
    nearest.map(|(_, corner)| corner)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn card(x: f64) -> Rect {
        Rect::new(Point::new(x, 0.0), 160.0, 60.0)
    }

    #[test]
    fn new_cards_touch_no_others() {
        let occupied = [card(0.0), card(200.0)];
        assert_eq!(offset_to_the_right(&occupied[..1], &occupied), Point::new(400.0, 0.0));
        let corner = free_place_in_view(occupied[0].grown(300.0), &occupied).unwrap();
        assert!(is_free(Rect::new(corner, 160.0, 60.0), &occupied));
        assert_eq!(free_place_in_view(occupied[0], &occupied), None);
    }

    #[test]
    fn pasted_nodes_keep_their_arrangement_if_it_is_known() {
        let placement = Placement::Pasted {
            corners: vec![Point::new(0.0, 0.0), Point::new(30.0, 200.0)],
            near: Some(Point::new(500.0, 500.0)),
        };
        let corners = |count| placement.corners(count, &Sketch::default(), card(0.0));
        assert_eq!(corners(2), [Point::new(500.0, 500.0), Point::new(530.0, 700.0)]);
        assert_eq!(corners(3)[1], Point::new(500.0, 500.0 + GRID_CELL.y));
    }
}
