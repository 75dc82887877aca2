//! Pairs the things that were removed with the things that were added, by a score of their similarity.

use std::cmp::Reverse;
use std::hash::Hash;

use tela_text::collections::IndexSet;

/// About how many scores may be computed. In longer lists, a thing is compared only with those near its own position.
const MAX_COMPARISONS: usize = 250_000;

/// Pairs the indices of two lists, the highest score first, and uses each index at most once. Of equal scores, the pair
/// whose indices are closest wins. `score` returns `None` for two indices that must not be paired.
pub(super) fn best_pairs(
    old_count: usize,
    new_count: usize,
    score: impl Fn(usize, usize) -> Option<i32>,
) -> Vec<(usize, usize)> {
    let max_distance = (MAX_COMPARISONS / old_count.max(1)).max(2);
    let mut ranked = Vec::new();
    for old in 0..old_count {
        for new in old.saturating_sub(max_distance)..new_count.min(old + max_distance) {
            if let Some(score) = score(old, new) {
                ranked.push((Reverse(score), old.abs_diff(new), old, new));
            }
        }
    }
    ranked.sort_unstable();

    let mut is_old_paired = vec![false; old_count];
    let mut is_new_paired = vec![false; new_count];
    let mut pairs = Vec::new();
    for (_, _, old, new) in ranked {
        if !is_old_paired[old] && !is_new_paired[new] {
            is_old_paired[old] = true;
            is_new_paired[new] = true;
            pairs.push((old, new));
        }
    }
    pairs
}

/// How much two sets have in common, from 0 to 100. This is Dice's coefficient.
pub(super) fn overlap_percent<T: Hash + Eq>(first: &IndexSet<T>, second: &IndexSet<T>) -> i32 {
    let shared_count = first.intersection(second).count();
    (200 * shared_count / (first.len() + second.len()).max(1)) as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_pair_is_made_first_and_takes_its_indices() {
        let scores = [[Some(70), Some(80)], [None, Some(90)]];
        assert_eq!(best_pairs(2, 2, |old, new| scores[old][new]), [(1, 1), (0, 0)]);
    }
}
