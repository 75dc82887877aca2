//! Checks of values (`types_and_conditions`, `notation`), and of the conditions that definitions put on them
//! (`constraints`, `patterns`).

pub(super) mod constraints;
pub(super) mod notation;
pub(super) mod patterns;
pub(super) mod types_and_conditions;
