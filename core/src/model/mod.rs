//! What one file declares, in one model for all versions. Names are not resolved here.

mod artifact;
mod call;
pub(crate) mod condition;
mod document;
mod file_names;
mod filter;
mod function;
mod header;
mod import;
mod interface;
mod keyname_values;
mod mapping;
mod named_items;
mod property;
mod reader;
mod service;
mod strays;
mod template;
mod type_definition;
mod workflow;

pub(crate) use artifact::ArtifactDefinition;
pub(crate) use call::{Call, FUNCTIONS_1, Function};
pub(crate) use document::Document;
pub(crate) use file_names::{FileName, FileNames};
pub(crate) use filter::{NodeFilter, PropertyFilter};
pub(crate) use function::{FunctionDefinition, SignatureDefinition};
pub(crate) use import::{ArchiveId, Import, ImportSource};
pub(crate) use interface::{Interface, Operation, implementation_parts};
pub(crate) use keyname_values::ComputedKeyname;
pub(crate) use mapping::{Mapping, MappingTarget, OperationMapping, SubstitutionMappings};
pub(crate) use property::{Clause, PropertyDefinition, SchemaDefinition};
pub(crate) use reader::spell_boolean;
pub(crate) use service::{Grouping, ServiceTemplate};
pub(crate) use template::{Assignments, NodeTemplate, RelationshipTemplate, RequirementAssignment};
pub use type_definition::TypeKind;
pub(crate) use type_definition::{
    CapabilityDefinition, CountRange, Definitions, RequirementDefinition, Restriction, TypeDefinition,
};
pub(crate) use workflow::{Activity, ActivityKind, Trigger, Workflow, WorkflowStep};
