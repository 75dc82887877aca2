//! Checks of workflows, and of the triggers of policies, which have the same activities and conditions.
//!
//! `steps` and `triggers` work out which node an activity acts on, and pass each `call_operation` to
//! `operation_calls`. `activities` checks `inline` and `set_state`, which need no node. `inputs` checks the inputs that
//! a call or an inlining passes.

pub(super) mod activities;
pub(super) mod conditions;
mod inputs;
mod operation_calls;
pub(super) mod steps;
pub(super) mod triggers;
pub(super) mod unreachable_steps;
