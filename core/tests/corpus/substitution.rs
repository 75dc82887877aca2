//! Substitution in real services.

use std::collections::BTreeSet;

use tela_core::{Analysis, Edit, Project, Reach};

use crate::cases::{self, Case, errors};

fn case(path: &str) -> Option<&'static Case> {
    cases::all().map(|all| all.iter().find(|case| case.path.ends_with(path)).unwrap())
}

/// The rule of each error, and the first name in its message without the prefix that the ETSI package gets.
fn faults(analysis: &Analysis) -> BTreeSet<(String, String)> {
    errors(analysis)
        .into_iter()
        .map(|error| (error.rule, error.message.split('`').nth(1).unwrap_or_default().replace("VNF_", "")))
        .collect()
}

fn flatten(project: &mut Project, entry: &str) -> Analysis {
    let flat = project.analyse(entry).unwrap().flatten().unwrap_or_else(|error| panic!("{entry}: {error}"));
    project.insert(&flat.path, flat.source);
    project.analyse(&flat.path).unwrap()
}

#[test]
fn the_boutique_flattens_to_44_nodes_with_only_the_faults_of_its_implementation() {
    let Some((boutique, microservice)) = case("online_boutique/main.yaml").zip(case("microservice/main.yaml")) else {
        return;
    };
    let mut project = microservice.project.clone();
    project.insert(&boutique.path, boutique.text());
    let flat = flatten(&mut project, &boutique.path);
    assert_eq!(flat.graph().unwrap().nodes.len(), 44);
    assert_eq!(faults(&flat), faults(&microservice.analyse()));
}

#[test]
fn the_etsi_package_takes_the_flavour_that_its_input_names() {
    let Some(package) = case("practical_vnf_package/Definitions/Node.yaml") else { return };
    for flavour in ["ha", "scalable"] {
        let mut project = package.project.clone();
        project.try_inputs("trial", format!("selected_flavour: {flavour}").as_str());
        let outer = project.analyse(&package.path).unwrap();
        let path = package.path.replace("Node", &format!("df_{flavour}"));
        assert_eq!(outer.graph().unwrap().nodes[0].implementations, Some(vec![path.clone()]));
        let inner = outer.enter("VNF", &path).unwrap();
        let flat = flatten(&mut project, &package.path);
        assert_eq!(flat.graph().unwrap().nodes.len(), inner.graph().unwrap().nodes.len());
        assert_eq!(faults(&flat).difference(&faults(&inner)).next(), None);
    }
}

#[test]
fn each_node_and_each_related_pair_comes_back_from_being_extracted() {
    let shape = |analysis: &Analysis| {
        let graph = analysis.graph().unwrap();
        let edges = graph
            .edges
            .iter()
            .map(|edge| format!("{} {} {} {:?}", edge.source, edge.requirement, edge.target, edge.capability));
        let nodes = graph.nodes.iter().map(|node| format!("{} {}", node.name, node.type_name));
        let mut lines: Vec<String> = nodes.chain(edges).map(|line| line.replace("extract_", "")).collect();
        lines.sort();
        lines
    };
    let (mut done, mut refused) = (0, 0);
    for case in cases::all().unwrap_or_default().iter().filter(|case| case.expect == "valid") {
        let before = case.analyse();
        let graph = before.graph().unwrap_or_default();
        if !errors(&before).is_empty() || graph.nodes.iter().any(|node| node.implementations.is_some()) {
            continue;
        }
        let pairs = graph.edges.iter().map(|edge| vec![edge.source.clone(), edge.target.clone()]);
        for nodes in graph.nodes.iter().map(|node| vec![node.name.clone()]).chain(pairs) {
            let change = match before.edit(&Edit::Extract { nodes: nodes.clone(), name: "extract".into() }, Reach::Ask)
            {
                Ok(change) => change,
                Err(error) => {
                    let reasons = ["select it too", "select both or neither", "leave it out", "out of its reach"];
                    assert!(reasons.iter().any(|reason| error.to_string().ends_with(reason)), "{}: {error}", case.path);
                    refused += 1;
                    continue;
                }
            };
            let mut project = case.project.clone();
            change.files.into_iter().for_each(|(path, source)| project.insert(&path, source));
            let flat = flatten(&mut project, &case.path);
            assert_eq!((shape(&flat), errors(&flat)), (shape(&before), Vec::new()), "{} {nodes:?}", case.path);
            done += 1;
        }
    }
    let figure = format!("{done} of {} selections", done + refused);
    assert!(done + refused == 0 || cases::MANUAL.contains(&figure), "the manual lacks `{figure}`");
}
