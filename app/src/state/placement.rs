//! Where new nodes go when the user has not pointed at a place.

use tela_core::picture::{Card, Point, Rect};

const GAP: f64 = 24.0;
/// What a card of unknown width takes, with the room around it.
const ROOMY: Point = Point::new(280.0, 130.0);

fn is_free(rect: Rect, taken: &[Rect]) -> bool {
    !taken.iter().any(|other| other.grown(GAP).meets(rect))
}

/// The shortest step to the right after which copies of some cards touch no card.
pub(super) fn beside(originals: &[Rect], taken: &[Rect]) -> Point {
    let shifted = |rect: &Rect, by: Point| Rect {
        min: rect.min + by,
        max: rect.max + by,
    };
    let mut steps = (1..200).map(|step| Point::new(f64::from(step) * 40.0, 0.0));
    steps
        .find(|&by| originals.iter().all(|rect| is_free(shifted(rect, by), taken)))
        .unwrap_or(Point::new(GAP, GAP))
}

/// The corners of some cards in rows.
pub(super) fn grid(count: usize) -> Vec<Point> {
    let columns = count.isqrt().max(1);
    (0..count)
        .map(|index| Point::new((index % columns) as f64 * ROOMY.x, (index / columns) as f64 * ROOMY.y))
        .collect()
}

/// Some corners, moved as one to the free place that is nearest to a point, or else to the middle of the view.
pub(super) fn together(corners: Vec<Point>, pointed: Option<Point>, view: Rect, taken: &[Rect]) -> Vec<Point> {
    let all = corners
        .iter()
        .map(|&corner| Rect::new(corner, ROOMY.x - 60.0, Card::HEIGHT))
        .reduce(Rect::union)
        .unwrap_or_default();
    let wished = all.shifted(pointed.map_or(view.centre() - all.centre(), |point| point - all.min));
    let by = wished.clear_of(taken, GAP, 2.0 * GAP).min - all.min;
    corners.into_iter().map(|corner| corner + by).collect()
}

/// The top left corner of the one of some cards that is closest to the middle of them all.
pub(super) fn middlemost(cards: &[Rect]) -> Option<Point> {
    let middle = cards.iter().copied().reduce(Rect::union)?.centre();
    let distance = |card: &Rect| (card.centre() - middle).length();
    cards
        .iter()
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        .map(|card| card.min)
}

/// The top left corner of the free place that is closest to the middle of the view, if the view has one.
pub(super) fn in_view(view: Rect, taken: &[Rect]) -> Option<Point> {
    const REACH: i32 = 16;
    let size = Point::new(Card::MIN_WIDTH + 50.0, Card::HEIGHT + 20.0);
    let near: Vec<Rect> = taken.iter().copied().filter(|rect| rect.meets(view)).collect();
    let steps =
        (-REACH..=REACH).flat_map(|x| (-REACH..=REACH).map(move |y| Point::new(f64::from(x), f64::from(y)) * 30.0));
    let places = steps.map(|step| {
        (
            step.length(),
            Rect::new(view.centre() - size * 0.5 + step, size.x, size.y),
        )
    });
    let free = places.filter(|&(_, rect)| view.contains(rect.min) && view.contains(rect.max) && is_free(rect, &near));
    free.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, rect)| rect.min)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_cards_touch_no_others() {
        let card = |x: f64| Rect::new(Point::new(x, 0.0), 160.0, 60.0);
        let taken = [card(0.0), card(200.0)];
        assert_eq!(beside(&taken[..1], &taken), Point::new(400.0, 0.0));
        let place = in_view(taken[0].grown(300.0), &taken).unwrap();
        assert!(is_free(Rect::new(place, 160.0, 60.0), &taken));
        assert_eq!(in_view(taken[0], &taken), None);
    }
}
