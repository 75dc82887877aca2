//! A short, repeatable run of each fuzz target: on its seeds, and on random changes to them.

#![cfg(test)]

use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};
use tela_fuzz::TARGETS;

const CASES_PER_TARGET: u32 = 400;

/// Characters that mean something in one of the formats, and some that take several bytes.
const INSERTIONS: &str = "[ \n\r\t:,#'\"&*!|>{}\\[\\]./\\\\0-9aeé😀$-]{0,3}";

fn seeds(target: &str) -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("seeds").join(target);
    let mut paths: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

#[test]
fn each_target_holds_on_its_seeds_and_on_mutations_of_them() {
    for (name, target) in TARGETS {
        let seeds = seeds(name);
        for seed in &seeds {
            target(seed);
        }

        let mut runner = TestRunner::new(ProptestConfig {
            cases: CASES_PER_TARGET,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        });
        let mutations = prop::collection::vec((any::<Index>(), 0..4_usize, INSERTIONS), 1..4);
        let result = runner.run(&(select(seeds), mutations), |(mut bytes, mutations)| {
            for (place, removed_count, insertion) in mutations {
                let start = place.index(bytes.len() + 1);
                let end = bytes.len().min(start + removed_count);
                bytes.splice(start..end, insertion.bytes());
            }
            target(&bytes);
            Ok(())
        });
        assert!(result.is_ok(), "{name}: {result:?}");
    }
}
