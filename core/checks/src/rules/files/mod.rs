//! Checks of a file as a whole, and of the other files that it needs: imports, artifacts and values for its inputs.

pub(super) mod dialects;
pub(super) mod imports;
pub(super) mod metadata;
pub(super) mod missing_artifacts;
pub(super) mod missing_inputs;
pub(super) mod repositories;
pub(super) mod trial_values;
