//! Runs the target that `TELA_FUZZ_TARGET` names under libFuzzer. One program for all targets is linked only once.

#![no_main]

use std::sync::LazyLock;

use tela_fuzz::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let wanted = std::env::var("TELA_FUZZ_TARGET").unwrap_or_default();
    match TARGETS.iter().find(|(name, _)| *name == wanted) {
        Some(&(_, target)) => target,
        None => panic!("TELA_FUZZ_TARGET must be one of {:?}", TARGETS.map(|(name, _)| name)),
    }
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
