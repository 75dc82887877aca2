//! The grammar of each version of TOSCA, as data. Nothing here reads a file.
//!
//! - `version` names the five [`Version`]s, and `language` has a [`Language`] record of what each one can express.
//! - [`sections`] is the keyname table: each kind of map is a [`Section`] with a list of [`Keyname`]s (`keyname`).
//! - `nesting` says which section is written under which keyname.
//! - `glossary` has the sentence that the editor shows for each keyname.

mod glossary;
mod keyname;
mod language;
mod nesting;
pub mod sections;
mod version;

pub use self::keyname::{Keyname, KeynameShape, Section};
pub use self::language::Language;
pub use self::nesting::KeynameContent;
pub use self::version::Version;

/// The keyname with which every TOSCA file starts.
pub const VERSION_KEYNAME: &str = "tosca_definitions_version";

/// Keynames in the order in which people usually write them. An edit inserts a new keyname according to this order.
pub const CUSTOMARY_ORDER: &[&str] = &[
    VERSION_KEYNAME,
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
