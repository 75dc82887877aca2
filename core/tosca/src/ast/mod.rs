//! What one file declares, in one model for all versions. Names are not resolved here.

mod artifact;
mod call;
pub mod condition;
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

pub use artifact::ArtifactDefinition;
pub use call::{Call, FUNCTIONS_1, Function};
pub use document::Document;
pub use file_names::{FileName, FileNames};
pub use filter::{NodeFilter, PropertyFilter};
pub use function::{FunctionDefinition, SignatureDefinition};
pub use import::{ArchiveId, Import, ImportSource};
pub use interface::{Interface, Operation, implementation_parts};
pub use keyname_values::ComputedKeyname;
pub use mapping::{Mapping, MappingTarget, OperationMapping, SubstitutionMappings};
pub use property::{Clause, PropertyDefinition, SchemaDefinition};
pub use reader::spell_boolean;
pub use service::{Grouping, ServiceTemplate};
pub use template::{Assignments, NodeTemplate, RelationshipTemplate, RequirementAssignment};
pub use type_definition::{
    CapabilityDefinition, CountRange, Definitions, RequirementDefinition, Restriction, TypeDefinition, TypeKind,
};
pub use workflow::{Activity, ActivityKind, Trigger, Workflow, WorkflowStep};
