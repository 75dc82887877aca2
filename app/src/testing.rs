//! Designs and graphs for the native tests.

use tela_core::diagram::Graph;
use tela_core::{Analysis, Design, Project, Subject};

/// A service in which `web` is hosted on `vm`, and `spare` stands alone.
pub const SERVICE: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  node_templates:
    vm:
      type: tosca.nodes.Compute
    web:
      type: tosca.nodes.WebServer
      requirements:
        - host: vm
    spare:
      type: tosca.nodes.Compute
";

/// A design of some paths and texts. The first file is open.
pub fn design(files: &[(&str, &str)]) -> Design {
    let sources = files.iter().map(|&(path, text)| (path.to_owned(), text.into()));
    Design::new(files[0].0, sources.collect())
}

/// The analysis of a service in the file `main.yaml`.
pub fn analysis(text: &str) -> Analysis {
    Project::from(&design(&[("main.yaml", text)]))
        .analyse("main.yaml")
        .unwrap()
}

/// The graph of a service in the file `main.yaml`.
pub fn graph(text: &str) -> Graph {
    analysis(text).graph().unwrap()
}

pub fn node(name: &str) -> Subject {
    Subject::Node(name.to_owned())
}

/// The first relationship of a node.
pub fn relationship(source: &str) -> Subject {
    Subject::Relationship {
        source: source.to_owned(),
        position: 0,
    }
}
