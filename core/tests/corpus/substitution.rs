//! Substitution in real services.

use std::collections::BTreeSet;

use tela_core::{Analysis, Project};

use crate::cases::{self, Case, errors};

fn case(path: &str) -> &'static Case {
    cases::all().iter().find(|case| case.path.ends_with(path)).unwrap()
}

/// The rule of each error, and the first name in its message without the prefix that the ETSI package gets.
fn faults(analysis: &Analysis) -> BTreeSet<(String, String)> {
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

fn flatten(project: &mut Project, entry: &str) -> Analysis {
    let flat = project
        .analyse(entry)
        .unwrap()
        .flatten()
        .unwrap_or_else(|error| panic!("{entry}: {error}"));
    assert_eq!(
        Vec::from_iter(flat.meaning_changes.iter().map(ToString::to_string)),
        [""; 0],
        "{entry}"
    );
    project.insert(&flat.path, flat.source);
    project.analyse(&flat.path).unwrap()
}

#[test]
#[ignore = "needs the corpus"]
fn the_boutique_flattens_to_44_nodes_with_only_the_faults_of_its_implementation() {
    let (boutique, microservice) = (case("online_boutique/main.yaml"), case("microservice/main.yaml"));
    let mut project = microservice.project.clone();
    project.insert(&boutique.path, boutique.text());
    let flat = flatten(&mut project, &boutique.path);
    assert_eq!(flat.graph().unwrap().nodes.len(), 44);
    assert_eq!(faults(&flat), faults(&microservice.analyse()));
}

#[test]
#[ignore = "needs the corpus"]
fn the_etsi_package_takes_the_flavour_that_its_input_names() {
    let package = case("practical_vnf_package/Definitions/Node.yaml");
    for flavour in ["ha", "scalable"] {
        let mut project = package.project.clone();
        project.try_inputs("trial", format!("selected_flavour: {flavour}").as_str());
        let outer = project.analyse(&package.path).unwrap();
        let path = package.path.replace("Node", &format!("df_{flavour}"));
        assert_eq!(
            outer.graph().unwrap().nodes[0].implementations,
            Some(vec![path.clone()])
        );
        let inner = outer.enter("VNF", &path).unwrap();
        let flat = flatten(&mut project, &package.path);
        assert_eq!(flat.graph().unwrap().nodes.len(), inner.graph().unwrap().nodes.len());
        assert_eq!(faults(&flat).difference(&faults(&inner)).next(), None);
    }
}
