//! Renaming, duplicating and deleting each node of each valid file.

use serde_yaml::Value;
use tela_core::{Analysis, Edit, NameKind, Project, Reach, Subject};

use crate::cases;
use crate::cases::Case;

/// Applies an edit that must succeed to the file of a case, and returns the new analysis.
fn apply(case: &Case, project: &mut Project, edit: &Edit) -> Analysis {
    let result = project.analyse(&case.path).unwrap().edit(edit, Reach::Here);
    let change = result.unwrap_or_else(|error| panic!("{}: {edit:?}: {error}", case.path));
    *project = cases::with_change(project, change);

    let analysis = project.analyse(&case.path).unwrap();
    assert!(analysis.is_readable(), "{}: {edit:?}", case.path);
    analysis
}

/// A line for each node, relationship, mapping and problem.
fn summary(analysis: &Analysis) -> Vec<String> {
    let graph = analysis.graph().unwrap();
    let nodes = graph
        .nodes
        .iter()
        .map(|node| format!("{} {} {:?}", node.name, node.type_name, node.policies));
    let edges = graph
        .edges
        .iter()
        .map(|edge| format!("{} {} {}", edge.source, edge.requirement, edge.target));
    let wires = graph
        .boundary
        .iter()
        .flat_map(|boundary| &boundary.ports)
        .flat_map(|port| &port.mappings)
        .map(|wire| wire.node.clone());
    let problems = analysis
        .problems()
        .into_iter()
        .map(|problem| format!("{} {} {}", problem.region.start.line, problem.rule, problem.message));
    nodes.chain(edges).chain(wires).chain(problems).collect()
}

/// The name of each node of each valid file.
fn valid_nodes() -> Vec<(&'static Case, String)> {
    let mut nodes = Vec::new();
    for case in cases::valid() {
        for node in case.analyse().graph().unwrap_or_default().nodes {
            nodes.push((case, node.name));
        }
    }
    assert!(nodes.len() > 100, "there are only {} nodes", nodes.len());
    nodes
}

#[test]
#[ignore = "needs the corpus"]
fn renaming_a_node_keeps_the_meaning_and_renaming_it_back_restores_every_byte() {
    const NEW: &str = "nœud_renommé";
    for (case, name) in valid_nodes() {
        let rename = |old: &str, new: &str| Edit::Rename {
            kind: NameKind::Node,
            old: old.into(),
            new: new.into(),
        };
        let mut project = case.project.clone();
        let renamed = apply(case, &mut project, &rename(&name, NEW));
        assert!(
            renamed.form(&Subject::Node(NEW.into())).is_some(),
            "{}: {name}",
            case.path
        );
        let renamed: Vec<String> = summary(&renamed).iter().map(|line| line.replace(NEW, &name)).collect();
        assert_eq!(renamed, summary(&case.analyse()), "{}: {name}", case.path);
        for path in apply(case, &mut project, &rename(NEW, &name)).files() {
            assert_eq!(project.source(path), case.project.source(path), "{path}: {name}");
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn duplicating_a_node_and_deleting_the_copy_restores_every_byte() {
    for (case, name) in valid_nodes() {
        let mut project = case.project.clone();
        let copy = apply(case, &mut project, &Edit::Duplicate(vec![name.clone()]))
            .graph()
            .unwrap()
            .nodes
            .pop()
            .unwrap()
            .name;
        assert_ne!(copy, name, "{}", case.path);
        apply(case, &mut project, &Edit::Delete(vec![Subject::Node(copy)]));
        assert_eq!(
            project.source(&case.path),
            case.project.source(&case.path),
            "{}: {name}",
            case.path
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn deleting_a_node_leaves_no_requirement_in_the_text_that_names_it() {
    let mut named_before = 0;
    for (case, name) in valid_nodes() {
        let mut project = case.project.clone();
        apply(case, &mut project, &Edit::Delete(vec![Subject::Node(name.clone())]));
        // serde_yaml checks the text, since the graph never has a relationship to a missing node. It rejects a few
        // files that Tela reads.
        let Ok(before) = serde_yaml::from_str::<Value>(case.text()) else {
            continue;
        };
        let after: Value = serde_yaml::from_str(project.source(&case.path).unwrap().text()).unwrap();
        named_before += requirement_targets(&before)
            .iter()
            .filter(|&&target| target == name)
            .count();
        assert!(node_templates(&after).get(&name).is_none(), "{}: {name}", case.path);
        assert!(
            !requirement_targets(&after).contains(&name.as_str()),
            "{}: {name}",
            case.path
        );
    }
    assert!(
        named_before > 100,
        "only {named_before} requirements named a deleted node"
    );
}

fn node_templates(file: &Value) -> &Value {
    &file.get("service_template").unwrap_or(&file["topology_template"])["node_templates"]
}

/// The name that each requirement assignment gives for its target, in any notation.
fn requirement_targets(file: &Value) -> Vec<&str> {
    let mut targets = Vec::new();
    for (_, node) in node_templates(file).as_mapping().into_iter().flatten() {
        let items = node["requirements"].as_sequence().into_iter().flatten();
        for (_, assignment) in items.filter_map(Value::as_mapping).flatten() {
            let target = assignment.get("node").unwrap_or(assignment);
            targets.extend(target.get(0).unwrap_or(target).as_str());
        }
    }
    targets
}
