//! Matching, exposing, extracting and flattening.

mod crossings;
mod editing;
mod flattening;
mod matching;
mod round_trip;
