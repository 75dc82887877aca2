//! What one file declares, in one model for all versions. Names are not resolved here.

mod call;
pub(crate) mod condition;
mod document;
mod filter;
mod function;
mod interface;
mod keyname_values;
mod mapping;
mod property;
mod reader;
mod service;
mod strays;
mod template;
mod type_definition;
mod workflow;

pub(crate) use call::{Call, FUNCTIONS_1, Function};
pub(crate) use document::{Document, Import, ImportSource};
pub(crate) use filter::{NodeFilter, PropertyFilter};
pub(crate) use function::{FunctionDefinition, SignatureDefinition};
pub(crate) use interface::{ArtifactDefinition, Interface, Operation, implementation_parts};
pub(crate) use keyname_values::ComputedKeyname;
pub(crate) use mapping::{Mapping, MappingTarget, OperationMapping, SubstitutionMappings};
pub(crate) use property::{Clause, PropertyDefinition, SchemaDefinition};
pub(crate) use service::{Grouping, ServiceTemplate};
pub(crate) use template::{Assignments, NodeTemplate, RelationshipTemplate, RequirementAssignment};
pub use type_definition::TypeKind;
pub(crate) use type_definition::{
    CapabilityDefinition, CountRange, Definitions, RequirementDefinition, Restriction, TypeDefinition,
};
pub(crate) use workflow::{Activity, ActivityKind, Trigger, Workflow, WorkflowStep};
