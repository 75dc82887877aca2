//! Checks of the calls of functions such as `get_property` and `$concat`.
//!
//! - `calls` checks that a function exists, and has `arguments` compare the call with its signatures.
//! - `paths`, `paths_in_types`, `indexes`, `named_arguments`, `contexts` and `self_in_data_types` check that what the
//!   arguments name exists.
//! - `early_reads` and `reads_in_filters` check that it exists at the time when it is read.
//! - `style` has the optional rules on what a template should not read.
//!
//! Whether a function's result suits its property is checked by `value_checker`.

mod arguments;
pub(super) mod calls;
pub(super) mod contexts;
pub(super) mod early_reads;
pub(super) mod indexes;
pub(super) mod named_arguments;
pub(super) mod paths;
pub(super) mod paths_in_types;
pub(super) mod reads_in_filters;
pub(super) mod self_in_data_types;
pub(super) mod style;
