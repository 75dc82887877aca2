//! Checks of groups and policies, and of the nodes that they reach. The triggers of a policy are checked in `workflows`.

pub(super) mod empty_targets;
pub(super) mod member_types;
pub(super) mod nested_groups;
pub(super) mod overlap;
