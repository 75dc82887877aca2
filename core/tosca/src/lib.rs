//! The semantic model of TOSCA services, for Simple Profile 1.0 to 1.3 and TOSCA 2.0.
//!
//! Put the text of some files into a [`ProjectFiles`](project::ProjectFiles), load one of them as a service, and ask
//! about its nodes, relationships and types. Any text can be loaded: what cannot be read or resolved is unknown in the
//! model, and the rest is still there.
//!
//! # From text to a resolved service
//!
//! 1. **Read.** `tela-yaml` parses each file. [`ast`] matches it against the [`grammar`] of its version and its
//!    [`dialect`], and gives a [`Document`](ast::Document) in which names are still just text.
//! 2. **Import.** [`project`] follows the imports of the entry file. The resulting [`Scope`](project::Scope) says which
//!    definition each name means in each file.
//! 3. **Inherit.** [`types`] merges each type with its ancestors.
//! 4. **Connect.** [`topology`] gives each template its type and each requirement its target. Together with the types,
//!    that is the [`SemanticModel`](topology::SemanticModel), in which everything still has its span in the text.
//! 5. **Resolve.** [`resolved`] writes out defaults and follows the paths of functions. A
//!    [`ResolvedService`](resolved::ResolvedService) is plain data that is the same for every version and notation.
//!
//! [`load_service`](project::ProjectFiles::load_service) runs the first four phases, and
//! [`resolve`](service::LoadedService::resolve) runs the last. Use the resolved service to learn what a service means,
//! and the semantic model to learn how and where it is written.
//!
//! # Examples
//!
//! List the nodes of a service and their relationships:
//!
//! ```
//! use tela_tosca::project::ProjectFiles;
//! use tela_tosca::resolved::Target;
//!
//! let mut project = ProjectFiles::new();
//! project.insert("service.yaml", "
//! tosca_definitions_version: tosca_simple_yaml_1_3
//! topology_template:
//!   node_templates:
//!     vm: { type: Compute }
//!     web: { type: WebServer, requirements: [host: vm] }
//! ");
//! let service = project.load_service("service.yaml").unwrap().resolve();
//!
//! let mut edges = Vec::new();
//! for (source, node) in &service.nodes {
//!     for (requirement, relationships) in &node.requirements {
//!         for relationship in relationships {
//!             if let Target::Node { node: target, .. } = &relationship.target {
//!                 edges.push(format!("{source} -{requirement}-> {target}"));
//!             }
//!         }
//!     }
//! }
//! assert_eq!(edges, ["web -host-> vm"]);
//! assert_eq!(service.nodes["vm"].values.type_name.as_deref(), Some("tosca.nodes.Compute"));
//! ```
//!
//! Walk the ancestors and the inherited properties of a node's type:
//!
//! ```
//! use tela_tosca::project::ProjectFiles;
//!
//! let mut project = ProjectFiles::new();
//! project.insert("types.yaml", "
//! tosca_definitions_version: tosca_2_0
//! node_types:
//!   Server:
//!     properties:
//!       port: { type: integer, default: 80 }
//!   Proxy:
//!     derived_from: Server
//!     properties:
//!       upstream: { type: string }
//! ");
//! project.insert("service.yaml", "
//! tosca_definitions_version: tosca_2_0
//! imports: [types.yaml]
//! service_template:
//!   node_templates:
//!     gateway: { type: Proxy, properties: { upstream: example.org } }
//! ");
//! let service = project.load_service("service.yaml").unwrap();
//! let model = service.model();
//!
//! let gateway = model.topology.node_id("gateway").unwrap();
//! let proxy = model.topology[gateway].type_id.unwrap();
//! let ancestry: Vec<&str> = model.types.ancestry(proxy).map(|id| model.types.name(id).as_str()).collect();
//! assert_eq!(ancestry, ["Proxy", "Server"]);
//!
//! let properties = &model.types[proxy].members.properties;
//! let names: Vec<&str> = properties.keys().map(|name| name.as_str()).collect();
//! assert_eq!(names, ["port", "upstream"]);
//! assert_eq!(model.region(properties["port"].name().span()).file, "types.yaml");
//!
//! // In the resolved service, the inherited default is a value like any other.
//! assert_eq!(service.resolve().nodes["gateway"].values.properties["port"].to_string(), "80");
//! ```
//!
//! The crate does no I/O, so ask it which files a service still needs:
//!
//! ```
//! use tela_tosca::project::ProjectFiles;
//!
//! let mut project = ProjectFiles::new();
//! project.insert("app/service.yaml", "tosca_definitions_version: tosca_2_0\nimports: [../types.yaml]");
//! assert_eq!(project.paths_to_read("app/service.yaml"), ["types.yaml"]);
//!
//! project.insert("types.yaml", "tosca_definitions_version: tosca_2_0");
//! assert!(project.paths_to_read("app/service.yaml").is_empty());
//! ```
//!
//! # Modules
//!
//! Each module uses only those above it.
//!
//! | Module | Job |
//! |---|---|
//! | [`grammar`] | The keynames and features of each version of TOSCA, as tables |
//! | [`diagnostic`] | The rules, and the description of a problem with its suggested fix |
//! | [`dialect`] | What the tools of each ecosystem add to 1.x, and what they do not enforce |
//! | [`orchestrator`] | The tools that a project can name as its target, and what each cannot take |
//! | [`ast`] | What one file declares |
//! | [`project`] | A set of files with its settings; imports, namespaces and built-in types |
//! | [`types`] | Inheritance and refinement, values, and whether a node fits a requirement |
//! | [`topology`] | Nodes, relationships, mappings, the paths of functions, and the order of deployment |
//! | [`substitution`] | The services and nodes that match what a node leaves open |
//! | [`resolved`] | What a service means, and where two services differ |
//! | [`service`] | The entry point: a service that has been loaded from a project |
//! | [`compose`] | What the nodes of the built-in profile for Docker Compose mean |
//!
//! # What this crate must not know
//!
//! - The file system, the network or the browser.
//! - Whether a service is valid. It reports only the problems that it meets while reading, such as an unknown keyname.
//!   The other rules are checked in `tela-checks`.
//! - How a file is edited or rewritten (`tela-rewrite`), stored or packaged (`tela-formats`), or shown (`tela-view`).

#![warn(missing_docs)]

pub mod ast;
pub mod compose;
pub mod diagnostic;
pub mod dialect;
pub mod grammar;
pub mod orchestrator;
pub mod project;
pub mod resolved;
pub mod service;
pub mod substitution;
pub mod topology;
pub mod types;
