//! Matching, exposing, extracting and flattening.

mod crossings;
mod editing;
mod flattening;
mod generated;
mod matching;
mod meaning;
mod round_trip;
mod steps;
