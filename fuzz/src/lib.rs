//! Fuzz targets for the formats that Tela parses itself.
//!
//! A target takes any bytes, and panics if Tela panics or breaks a promise such as a round trip. `scripts/fuzz` runs one
//! under libFuzzer. The tests run each on its files in `seeds/`, and on seeded mutations of them.

#![allow(clippy::unwrap_used, reason = "a fuzz target reports a failure by panicking")]

mod targets;

/// A function that tries Tela on some bytes.
pub type Target = fn(&[u8]);

/// Each target with its name, which is also that of its folder in `seeds/`.
pub const TARGETS: [(&str, Target); 6] = [
    ("links", targets::links::run),
    ("manifests", targets::manifests::run),
    ("meta", targets::meta::run),
    ("paths", targets::paths::run),
    ("scalars", targets::scalars::run),
    ("splices", targets::splices::run),
];
