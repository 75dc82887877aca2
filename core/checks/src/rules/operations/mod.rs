//! Checks of operations and notifications, in types and in templates: their implementations and their parameters.
//!
//! Whether an operation exists is checked where it is named: in `definitions`, `templates` or `workflows`.

pub(super) mod implementations;
pub(super) mod kinds_and_hosts;
pub(super) mod parameter_assignments;
pub(super) mod parameter_kinds;
pub(super) mod playbooks;
