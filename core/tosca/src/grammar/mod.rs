//! Which keynames each version of TOSCA has, and where.

mod glossary;
mod keyname;
mod language;
mod nesting;
pub mod sections;
mod version;

pub use keyname::{Keyname, Section, Shape};
pub use language::Language;
pub use nesting::Holds;
pub use version::Version;

/// The keyname with which every file starts.
pub const VERSION: &str = "tosca_definitions_version";

/// Keynames in the order in which people write them. A new one goes where a reader expects it.
pub const CUSTOMARY_ORDER: &[&str] = &[
    VERSION,
    "profile",
    "derived_from",
    "type",
    "node_type",
    "copy",
    "node",
    "capability",
    "relationship",
    "description",
    "metadata",
    "directives",
    "count",
    "required",
    "default",
    "value",
    "constraints",
    "validation",
    "substitution_filter",
    "namespace",
    "repositories",
    "imports",
    "dsl_definitions",
    "functions",
    "artifact_types",
    "data_types",
    "capability_types",
    "interface_types",
    "relationship_types",
    "node_types",
    "group_types",
    "policy_types",
    "topology_template",
    "service_template",
    "substitution_mappings",
    "inputs",
    "properties",
    "attributes",
    "capabilities",
    "requirements",
    "interfaces",
    "artifacts",
    "node_filter",
    "node_templates",
    "relationship_templates",
    "groups",
    "policies",
    "workflows",
    "outputs",
];
