//! Seeded randomness, so that a random test tries the same cases on every run.
//!
//! The cases depend on the order in which numbers are drawn. To add or move a draw is to change all later cases.

use std::fmt::Debug;

use proptest::prelude::Rng;
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngAlgorithm, RngSeed, TestRng, TestRunner};

/// Runs `test` on `count` cases from a strategy. If one panics, proptest reports a smaller case that still does.
#[track_caller]
pub fn check_random_cases<Case: Debug>(count: u32, seed: u64, cases: impl Strategy<Value = Case>, test: impl Fn(Case)) {
    let config = Config {
        cases: count,
        rng_seed: RngSeed::Fixed(seed),
        // One case can take seconds, so shrinking is cut short.
        max_shrink_iters: count,
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&cases, |case| {
        test(case);
        Ok(())
    });
    if let Err(failure) = result {
        panic!("{failure}");
    }
}

/// Random numbers for a generator that writes its texts directly, without a strategy.
pub struct SeededRng(TestRng);

impl SeededRng {
    pub fn new() -> Self {
        Self(TestRng::deterministic_rng(RngAlgorithm::ChaCha))
    }

    /// A number from 0 up to, but not including, `limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    pub fn pick<'a>(&mut self, options: &[&'a str]) -> &'a str {
        options[self.below(options.len())]
    }
}
