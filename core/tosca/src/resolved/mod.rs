//! What a service means, independent of its notation and of the version of TOSCA.
//!
//! In a [`ResolvedService`], everything that is inherited, copied, shared through an anchor or left to a default is
//! written out. The path of each function is followed as far as the design determines it, but inputs stay open. Two
//! files that mean the same therefore resolve to equal values. That is the basis of the *equivalence check*: a rewrite
//! resolves the service before and after its edits, and compares the two.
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
//!
//! # Layout
//!
//! - The data: `service` is the root, and consists of `node`, `values`, `workflow`, `mappings`, `types` and
//!   `parameter`. Every value in those is an `expression`, which `notation` prints. `locations` leads back to the text.
//! - `resolver` builds that data from the semantic model, under the new names in a `renaming`. `scalars` gives amounts
//!   with units one spelling.
//! - `comparison` finds the differences between two resolved services, and `status` classifies them for a diff.
//! - `substitution` joins resolved services by their mappings.
//!
//! This module follows the paths of functions with its own code, although [`topology`](crate::topology) can do that
//! too. The rewrites use the code in `topology`, and a check that shared it would repeat its mistakes.

mod comparison;
mod expression;
mod locations;
mod mappings;
mod node;
mod notation;
mod parameter;
mod renaming;
mod resolver;
mod scalars;
mod service;
mod status;
mod substitution;
mod types;
mod values;
mod workflow;

use std::collections::BTreeMap;

pub use self::comparison::{MeaningChange, differing_values};
pub use self::expression::{Expression, InputScope, Path, PathStart, PathStep, Read, ReadKind};
pub use self::locations::{DefinitionKind, DefinitionLocation, DefinitionLocations};
pub use self::mappings::{Port, RequirementMapping, SubstitutionMappings, ValueMapping};
use self::node::{AssignedKind, AssignmentInfo};
pub use self::node::{Node, Relationship, Target};
pub use self::parameter::{Parameter, Schema};
pub use self::renaming::{MemberNamespace, Renaming};
pub use self::resolver::{ResolveOptions, SubstitutionRole, resolve};
pub use self::service::ResolvedService;
pub use self::status::ChangeStatus;
pub use self::substitution::{ResolvedTree, RewriteDecisions, SubstitutedService};
pub use self::types::{CapabilityDefinition, Members, RequirementDefinition, Type};
pub use self::values::{Artifact, Implementation, Interface, Operation, Values};
pub use self::workflow::{Activity, Group, NodeOrGroup, Policy, Step, Trigger, Workflow};

/// Items by their names, in alphabetical order. The order in which a file has them means nothing.
pub type Named<T> = BTreeMap<String, T>;
