//! One module for each target.

pub mod links;
pub mod manifests;
pub mod meta;
pub mod paths;
pub mod scalars;
pub mod splices;

use tela_core::{Package, Project};

/// Runs all that the page runs after a keystroke, and the resolver, on a service.
fn analyse(service: &str) {
    let mut project = Project::new();
    project.insert("main.yaml", service);
    let analysis = project.analyse("main.yaml").unwrap();
    for problem in analysis.problems() {
        let is_in_service = problem.region.file == "main.yaml";
        assert!(!is_in_service || service.is_char_boundary(problem.region.end.offset));
    }
    assert!(analysis.graph().is_some() || !analysis.is_readable());
    assert!(analysis.resolve().to_json().starts_with('{'));
}

/// A package with a service, a second TOSCA file, a script, and one more file that holds the bytes under test.
fn package_with(path: &str, bytes: &[u8]) -> Package {
    let service = b"tosca_definitions_version: tosca_simple_yaml_1_3\n";
    let mut package = Package::default();
    package.insert("main.yaml", service.to_vec());
    package.insert("more/other.yaml", service.to_vec());
    package.insert("run.sh", b"abc".to_vec());
    package.insert(path, bytes.to_vec());
    package
}
