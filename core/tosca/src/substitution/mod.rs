//! Finds what can fill the places that a service leaves open.
//!
//! | What is open | What can fill it | Function |
//! |---|---|---|
//! | An abstract node, marked `substitute` | A service with substitution mappings | [`rank_implementations`] |
//! | A selectable node, marked `select` | A node of the project | [`rank_selections`] |
//! | A dangling requirement, with no target | A node of the project | [`rank_targets`] |
//!
//! Each function gives [`RankedCandidates`], which also says why each candidate does or does not match. A
//! [`SubstitutionTree`] goes further, and gives every abstract node its implementation, at any depth.
//!
//! ```
//! use tela_tosca::project::ProjectFiles;
//! use tela_tosca::substitution::is_abstract;
//!
//! let mut files = ProjectFiles::new();
//! files.insert("shop.yaml", "
//! tosca_definitions_version: tosca_simple_yaml_1_3
//! topology_template:
//!   node_templates:
//!     server:
//!       type: tosca.nodes.Compute
//!     orders:
//!       type: tosca.nodes.Database
//!       directives: [substitute]
//! ");
//! let service = files.load_service("shop.yaml").unwrap();
//! let model = service.model();
//!
//! assert!(is_abstract(model, model.topology.node_id("orders").unwrap()));
//! assert!(!is_abstract(model, model.topology.node_id("server").unwrap()));
//! ```
//!
//! # Files
//!
//! | Job | Files |
//! |---|---|
//! | The results | `ranking` |
//! | Filters | `conditions` splits one into tests, and `filter_evaluator` applies those to a node |
//! | Abstract nodes | `abstract_nodes` recognises them, and `implementations` matches services against them |
//! | Selectable nodes and dangling requirements | `node_candidates` |
//! | Nested implementations | `tree` builds them, and `endless` finds those that never end |

mod abstract_nodes;
mod conditions;
mod endless;
mod filter_evaluator;
mod implementations;
mod node_candidates;
mod ranking;
mod tree;

pub use self::abstract_nodes::{ImplementedNode, is_abstract, passed_arguments};
pub use self::conditions::{FilterCondition, FilterSubject, filter_conditions, trigger_conditions};
pub use self::endless::endless_substitutions;
pub use self::implementations::{
    is_mapped_attribute_known, match_implementation, rank_all_implementations, rank_implementations,
};
pub use self::node_candidates::{rank_selections, rank_targets};
pub use self::ranking::{MatchLevel, MatchResult, RankedCandidate, RankedCandidates};
pub use self::tree::{
    FlatRelationship, InstanceId, NodeInstance, ROOT_INSTANCE, RelationshipTarget, SubstitutionTree, UnimplementedNode,
};

/// Implementations that are nested deeper than this count as never ending.
pub const MAX_SUBSTITUTION_DEPTH: usize = 32;
