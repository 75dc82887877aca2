//! What a service means, free of spelling and of the version of TOSCA.
//!
//! In a [`ResolvedService`], all that is inherited, copied, shared through an anchor or left to a default is written
//! out, and the path of each function is followed as far as the design decides it. Inputs stay open. Two files that mean
//! the same therefore resolve to equal values, which is how a rewrite proves that it has changed nothing.
//!
//! ```
//! use tela_tosca::project::ProjectFiles;
//!
//! let mut project = ProjectFiles::new();
//! project.insert("service.yaml", "
//! tosca_definitions_version: tosca_simple_yaml_1_3
//! topology_template:
//!   node_templates:
//!     vm: { type: Compute, capabilities: { host: { properties: { mem_size: 4096 mib } } } }
//!     web:
//!       type: WebServer
//!       requirements: [host: vm]
//!       attributes: { tosca_name: { get_attribute: [HOST, private_address] } }
//! ");
//! let service = project.load_service("service.yaml").unwrap().resolve();
//!
//! assert_eq!(service.nodes["vm"].capabilities["host"].properties["mem_size"].to_string(), "4 GiB");
//! let read = &service.nodes["web"].values.attributes["tosca_name"];
//! assert_eq!(read.to_string(), "{$get_attribute: [vm, private_address]}");
//! ```

mod comparison;
mod definitions;
mod expression;
mod notation;
mod renaming;
mod resolver;
mod service;
mod status;
mod substitution;
mod workflow;

pub use comparison::{MeaningChange, Section, differing_values};
pub use definitions::{CapabilityDefinition, Members, Parameter, RequirementDefinition, Schema, Type};
pub use expression::{Expression, InputScope, Path, PathStart, PathStep, Read, ReadKind};
pub use renaming::{MemberKind, Renaming};
pub use resolver::{Options, Role, resolve};
pub use service::{
    Artifact, Group, Implementation, Interface, Named, Node, Operation, Port, Relationship, RequirementMapping,
    ResolvedService, Statement, SubstitutionMappings, Target, ValueMapping, Values,
};
pub use status::Status;
pub use substitution::{Decomposition, Intent};
pub use workflow::{Activity, Policy, Step, Subject, Trigger, Workflow};
