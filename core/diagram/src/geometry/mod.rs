//! Points, rectangles and curves, in pixels. The y axis points down.

mod curve;
mod point;
mod rect;

pub use curve::Curve;
pub use point::Point;
pub use rect::Rect;

/// Sorts by a number, such as a coordinate, and keeps the order of equal items.
///
/// The standard sort is compiled anew for each item type and closure. This one sorts only pairs of a number and an
/// index, so all callers share one copy of it, which keeps the page's download small.
pub(crate) fn sort_by_number<T>(items: &mut Vec<T>, number: impl Fn(&T) -> f64) {
    fn sort_keys(keys: &mut [(f64, usize)]) {
        keys.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    }

    let mut keys: Vec<(f64, usize)> = items.iter().map(number).zip(0..).collect();
    sort_keys(&mut keys);
    let mut unsorted: Vec<Option<T>> = items.drain(..).map(Some).collect();
    items.extend(keys.into_iter().filter_map(|(_, index)| unsorted[index].take()));
}

/// The arithmetic mean, or `None` if there are no values.
pub(crate) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}
