//! Flattening two real services with abstract nodes: the online boutique of OASIS, and a VNF package in the format of
//! ETSI.

use std::collections::BTreeSet;

use tela_core::{Analysis, Project};

use crate::cases;
use crate::cases::{Case, errors};

/// The case whose path has this ending.
fn find_case(path: &str) -> &'static Case {
    cases::all().iter().find(|case| case.path.ends_with(path)).unwrap()
}

/// The rule of each error and the first name in its message, by which errors are compared before and after flattening.
/// Names lose the prefix `VNF_` that flattening gives them in the ETSI package.
fn error_keys(analysis: &Analysis) -> BTreeSet<(String, String)> {
    errors(analysis)
        .into_iter()
        .map(|error| {
            (
                error.rule,
                error.message.split('`').nth(1).unwrap_or_default().replace("VNF_", ""),
            )
        })
        .collect()
}

/// Flattens a service, which must keep its meaning, and analyses the result.
fn flatten(project: &mut Project, entry: &str) -> Analysis {
    let flat = project
        .analyse(entry)
        .unwrap()
        .flatten()
        .unwrap_or_else(|error| panic!("{entry}: {error}"));
    assert_eq!(flat.meaning_changes, [], "{entry}");
    project.insert(&flat.path, flat.source);
    let analysis = project.analyse(&flat.path).unwrap();
    assert!(analysis.is_readable(), "{entry}");
    analysis
}

#[test]
#[ignore = "needs the corpus"]
fn the_boutique_flattens_to_44_nodes_with_only_the_faults_of_its_implementation() {
    let (boutique, microservice) = (
        find_case("online_boutique/main.yaml"),
        find_case("microservice/main.yaml"),
    );
    let mut project = microservice.project.clone();
    project.insert(&boutique.path, boutique.text());
    let flat = flatten(&mut project, &boutique.path);
    assert_eq!(flat.graph().unwrap().nodes.len(), 44);
    assert_eq!(error_keys(&flat), error_keys(&microservice.analyse()));
}

#[test]
#[ignore = "needs the corpus"]
fn the_etsi_package_takes_the_flavour_that_its_input_names() {
    let package = find_case("practical_vnf_package/Definitions/Node.yaml");
    for flavour in ["ha", "scalable"] {
        let mut project = package.project.clone();
        project.set_trial_values("trial", format!("selected_flavour: {flavour}").as_str());
        let outer = project.analyse(&package.path).unwrap();
        let path = package.path.replace("Node", &format!("df_{flavour}"));
        assert_eq!(
            outer.graph().unwrap().nodes[0].implementations,
            Some(vec![path.clone()])
        );
        let inner = outer.enter("VNF", &path).unwrap();
        let flat = flatten(&mut project, &package.path);
        assert_eq!(flat.graph().unwrap().nodes.len(), inner.graph().unwrap().nodes.len());
        assert_eq!(error_keys(&flat).difference(&error_keys(&inner)).next(), None);
    }
}
