//! Checks that each name of a type, a template, an input or an output has exactly one definition.

pub(super) mod clashes;
pub(super) mod undefined;
