//! The three-way merge of things whose order matters, such as lines: the diff3 algorithm.

use std::hash::Hash;
use std::ops::Range;

use similar::{Algorithm, DiffOp};

/// Aligning takes time with the square of the length. A longer stretch between the first change and the last counts as
/// one change.
const MOST_ALIGNED: usize = 40_000;

/// A stretch of the three versions, by its positions in each.
pub(super) struct Chunk {
    pub base: Range<usize>,
    pub ours: Range<usize>,
    pub theirs: Range<usize>,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    /// Both sides have the same, whether or not the base has.
    Same,
    Ours,
    Theirs,
    Conflict,
}

pub(super) fn chunks<T: Hash + Ord>(base: &[T], ours: &[T], theirs: &[T]) -> Vec<Chunk> {
    let (in_ours, in_theirs) = (positions(base, ours), positions(base, theirs));
    let kept_by_both = (0..base.len()).filter_map(|index| Some([index, in_ours[index]?, in_theirs[index]?]));
    let end = [base.len(), ours.len(), theirs.len()];
    let (mut chunks, mut start) = (Vec::new(), [0; 3]);
    let mut add = |from: [usize; 3], to: [usize; 3]| {
        let [in_base, in_ours, in_theirs] = [0, 1, 2].map(|version| from[version]..to[version]);
        let outcome = match (
            &base[in_base.clone()],
            &ours[in_ours.clone()],
            &theirs[in_theirs.clone()],
        ) {
            (_, ours, theirs) if ours == theirs => Outcome::Same,
            (base, _, theirs) if base == theirs => Outcome::Ours,
            (base, ours, _) if base == ours => Outcome::Theirs,
            _ => Outcome::Conflict,
        };
        chunks.push(Chunk {
            base: in_base,
            ours: in_ours,
            theirs: in_theirs,
            outcome,
        });
    };
    for kept in kept_by_both {
        if start != kept {
            add(start, kept);
        }
        start = kept.map(|position| position + 1);
        add(kept, start);
    }
    if start != end {
        add(start, end);
    }
    chunks
}

/// Where each element of the base is in another version.
fn positions<T: Hash + Ord>(base: &[T], side: &[T]) -> Vec<Option<usize>> {
    let is_same = |(old, new): &(&T, &T)| old == new;
    let head = base.iter().zip(side).take_while(is_same).count();
    let tail = base[head..]
        .iter()
        .rev()
        .zip(side[head..].iter().rev())
        .take_while(is_same)
        .count();
    let (old, new) = (head..base.len() - tail, head..side.len() - tail);
    let mut runs = vec![(0, 0, head), (old.end, new.end, tail)];
    if old.len() + new.len() <= MOST_ALIGNED {
        for step in similar::capture_diff_slices(Algorithm::Patience, &base[old], &side[new]) {
            if let DiffOp::Equal {
                old_index,
                new_index,
                len,
            } = step
            {
                runs.push((head + old_index, head + new_index, len));
            }
        }
    }
    let mut positions = vec![None; base.len()];
    for (old_start, new_start, length) in runs {
        for offset in 0..length {
            positions[old_start + offset] = Some(new_start + offset);
        }
    }
    positions
}
