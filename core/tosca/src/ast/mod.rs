//! What one file declares, in the same types for every version of TOSCA.
//!
//! Start at [`Document`]. Names are not resolved here: a [`Name`](tela_yaml::Name) is the scalar as it is written, with
//! its span, and a value is its YAML [`Node`]. Nothing in this module knows about other files.
//!
//! Most files define the types for one part of the grammar. The code that builds them from YAML, and that reports what
//! breaks the grammar, is in the folder `reader`. The remaining files work on values:
//!
//! - `call` tells a function call from data, and `computed_keyname` says where a call may be the value of a keyname.
//! - [`condition`] writes the constraints of 1.x as expressions of 2.0.
//! - `file_references` finds the paths that a file mentions.

mod assigned_values;
mod assignments;
mod call;
mod clause_wording;
mod computed_keyname;
pub mod condition;
mod count_range;
mod document;
mod file_references;
mod filter;
mod function;
mod import;
mod mapping;
mod property;
mod reader;
mod service;
mod template;
mod type_definition;
mod type_kind;
mod workflow;

use tela_yaml::Node;

pub use self::assigned_values::AssignedValues;
pub(crate) use self::assignments::is_single_artifact;
pub use self::assignments::{ArtifactDefinition, Assignments, Interface, Operation, implementation_parts};
pub use self::call::{Call, FunctionKind, SIMPLE_PROFILE_FUNCTIONS, escape_dollar, unescape_dollar};
pub use self::computed_keyname::ComputedKeyname;
pub use self::count_range::CountRange;
pub use self::document::Document;
pub use self::file_references::{FileReference, FileReferences};
pub use self::filter::{NodeFilter, PropertyFilter};
pub use self::function::{FunctionDefinition, SignatureDefinition};
pub use self::import::{ArchiveId, Import, ImportSource};
pub use self::mapping::{Mapping, MappingTarget, OperationMapping, SubstitutionMappings};
pub use self::property::{Clause, PropertyDefinition, SchemaDefinition};
pub use self::reader::boolean_notation_fix;
pub use self::service::{GroupOrPolicy, ServiceTemplate};
pub use self::template::{NodeTemplate, RelationshipTemplate, RequirementAssignment};
pub use self::type_definition::{
    CapabilityDefinition, MemberDefinitions, RequirementDefinition, Restriction, TypeDefinition,
};
pub use self::type_kind::TypeKind;
pub use self::workflow::{Activity, ActivityKind, StepResult, Trigger, Workflow, WorkflowStep};

/// The items of a list, or else the node itself. TOSCA often lets a single item be written without its list.
pub(crate) fn one_or_many(node: &Node) -> &[Node] {
    node.as_list().unwrap_or(std::slice::from_ref(node))
}
