//! Checks of substitution: a service that implements a node type, and the abstract nodes that it may replace.
//!
//! A substitution mapping joins a member of the *substituted* type to something *inner*, which is an input, an output
//! or a node of the service. `mappings` checks that both ends exist. `value_mappings` and `requirement_mappings` add the
//! rules for each kind of member. `endless` follows abstract nodes through their implementations.

pub(super) mod endless;
pub(super) mod mappings;
pub(super) mod requirement_mappings;
pub(super) mod value_mappings;
