//! Amends a translated service, where only a comparison with the old service shows the need.
//!
//! Each [`AmendmentPass`] looks for one kind of fault in a [`ServicePair`], and returns the [`Amendment`]s that fix it.
//! The caller applies them, loads the service again, and repeats the pass until it finds nothing more. For example, a
//! node may have relied on a default that the 2.0 profile lacks:
//!
//! ```yaml
//! # Translated                 # Amended
//! net:                         net:
//!   type: simple:Network         type: simple:Network
//!                                properties: { dhcp_enabled: true }
//! ```
//!
//! There are two groups of passes:
//!
//! - [`PROFILE_PASSES`] make up for the differences between the normative types and the 2.0 profile.
//! - [`RELAXING_PASSES`] handle mistakes that 1.x tools tolerate and 2.0 does not. They change the definitions to allow
//!   what the service does, so that the service itself stays as it is.
//!
//! [`amendment`] has the ways to build an amendment, and [`inheritance`] finds the definitions that one must reach.

mod amendment;
mod artifacts;
mod counts;
mod data_types;
mod inheritance;
mod mapped_members;
mod missing_definitions;
mod profile_defaults;
mod profile_types;
mod refinements;
mod required_properties;
mod targets;
mod unsuitable_successors;

pub(super) use self::amendment::Amendment;
pub(super) use self::unsuitable_successors::types_with_unsuitable_successors;
use super::service_pair::ServicePair;

/// A function that finds one kind of fault, and returns the amendments that fix it.
pub(super) type AmendmentPass = fn(ServicePair) -> Vec<Amendment>;

/// The passes for every service. Types come first, since templates need not state what their types do.
pub(super) const PROFILE_PASSES: &[AmendmentPass] = &[
    profile_types::derive_from_required_parents,
    profile_types::define_dropped_members,
    profile_defaults::restore_in_types,
    profile_defaults::restore_in_templates,
];

/// The passes for a service that had no errors. In a service with errors, they would hide real mistakes.
pub(super) const RELAXING_PASSES: &[AmendmentPass] = &[
    missing_definitions::define_types,
    missing_definitions::define_properties_and_attributes,
    missing_definitions::define_operations,
    mapped_members::derive_substituted_type,
    mapped_members::define_inner_requirements,
    mapped_members::define_outer_capabilities_and_requirements,
    mapped_members::map_inputs_to_properties,
    refinements::widen_inherited_definitions,
    refinements::resolve_replaced_data_types,
    targets::allow_actual_targets,
    targets::name_intended_capabilities,
    // A capability that has just been named may have restrictions of its own. Removing those opens it to other sources.
    targets::allow_actual_targets,
    targets::name_intended_capabilities,
    counts::widen_count_ranges,
    refinements::make_overridden_values_defaults,
    refinements::remove_replaced_constraints,
    required_properties::make_unset_properties_optional,
    artifacts::remove_artifacts_without_file,
    data_types::make_irregular_versions_strings,
    data_types::remove_non_string_key_schemas,
    data_types::retype_loosely_typed_inputs,
    // A definition that has been widened may imply less than it did.
    profile_defaults::restore_in_templates,
];
