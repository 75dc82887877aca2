//! The diff3 algorithm, for the three-way merge of sequences whose order matters, such as lines.
//!
//! Each side is aligned with the base. An item that both sides have kept is a chunk of its own, and so is each stretch
//! between two such items:
//!
//! | Base | Ours | Theirs | Changed by |
//! |------|------|--------|------------|
//! | a    | A    | a      | Us         |
//! | b    | b    | b      | Neither    |
//! | c    | c    | C, D   | Them       |

use std::hash::Hash;
use std::ops::Range;

use similar::{Algorithm, DiffOp};

use super::versions::ThreeWay;

/// The most items that are aligned, since that takes quadratic time. A longer stretch between the first change and the
/// last counts as one change.
const MAX_ALIGNED_ITEMS: usize = 40_000;

/// A stretch of the three sequences, by its positions in each.
pub(super) struct Chunk {
    pub base: Range<usize>,
    pub ours: Range<usize>,
    pub theirs: Range<usize>,
    pub changed_by: ChangedBy,
}

/// Which sides have changed a chunk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ChangedBy {
    /// The two sides are equal, whether or not the base is.
    NeitherOrBothAlike,
    Us,
    Them,
    /// The chunk is a conflict.
    BothDifferently,
}

/// Splits three sequences into corresponding chunks, which together cover all of each.
pub(super) fn chunks<T: Hash + Ord>(sequences: &ThreeWay<Vec<T>>) -> Vec<Chunk> {
    let in_ours = align(&sequences.base, &sequences.ours);
    let in_theirs = align(&sequences.base, &sequences.theirs);

    let mut chunks = Vec::new();
    let mut start = ThreeWay::default();
    for (base, positions) in in_ours.into_iter().zip(in_theirs).enumerate() {
        let (Some(ours), Some(theirs)) = positions else {
            continue;
        };
        let kept = ThreeWay { base, ours, theirs };
        if start != kept {
            chunks.push(chunk_between(sequences, start, kept));
        }
        start = kept.map(|position| position + 1);
        chunks.push(chunk_between(sequences, kept, start));
    }

    let end = sequences.as_ref().map(Vec::len);
    if start != end {
        chunks.push(chunk_between(sequences, start, end));
    }
    chunks
}

fn chunk_between<T: Eq>(sequences: &ThreeWay<Vec<T>>, start: ThreeWay<usize>, end: ThreeWay<usize>) -> Chunk {
    let base = start.base..end.base;
    let ours = start.ours..end.ours;
    let theirs = start.theirs..end.theirs;

    let base_items = &sequences.base[base.clone()];
    let our_items = &sequences.ours[ours.clone()];
    let their_items = &sequences.theirs[theirs.clone()];
    let changed_by = if our_items == their_items {
        ChangedBy::NeitherOrBothAlike
    } else if base_items == their_items {
        ChangedBy::Us
    } else if base_items == our_items {
        ChangedBy::Them
    } else {
        ChangedBy::BothDifferently
    };
    Chunk {
        base,
        ours,
        theirs,
        changed_by,
    }
}

/// For each item of `base`, its position in `side`, or `None` if that side has changed or removed it.
fn align<T: Hash + Ord>(base: &[T], side: &[T]) -> Vec<Option<usize>> {
    let mut positions = vec![None; base.len()];
    let mut align_run = |base_start: usize, side_start: usize, length: usize| {
        for offset in 0..length {
            positions[base_start + offset] = Some(side_start + offset);
        }
    };

    let are_equal = |(a, b): &(&T, &T)| a == b;
    let prefix = base.iter().zip(side).take_while(are_equal).count();
    let suffix = base[prefix..]
        .iter()
        .rev()
        .zip(side[prefix..].iter().rev())
        .take_while(are_equal)
        .count();
    align_run(0, 0, prefix);
    align_run(base.len() - suffix, side.len() - suffix, suffix);

    let base_middle = &base[prefix..base.len() - suffix];
    let side_middle = &side[prefix..side.len() - suffix];
    if base_middle.len() + side_middle.len() <= MAX_ALIGNED_ITEMS {
        for operation in similar::capture_diff_slices(Algorithm::Patience, base_middle, side_middle) {
            if let DiffOp::Equal {
                old_index,
                new_index,
                len,
            } = operation
            {
                align_run(prefix + old_index, prefix + new_index, len);
            }
        }
    }
    positions
}
