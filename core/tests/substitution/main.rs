//! Matching, exposing, extracting and flattening, through the public interface.

#![allow(clippy::unwrap_used, reason = "all of this is test code")]

mod editing;
mod flattening;
mod matching;
mod round_trip;
mod workbench;
