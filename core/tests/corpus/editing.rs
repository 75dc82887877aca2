//! Edits of real topologies.

use serde_yaml::Value;
use tela_core::{Analysis, Edit, NameKind, Project, Reach, Subject};

use crate::cases::{self, Case};

fn apply(case: &Case, project: &mut Project, edit: &Edit) -> Analysis {
    let change = project.analyse(&case.path).unwrap().edit(edit, Reach::Here);
    for (path, source) in change
        .unwrap_or_else(|error| panic!("{}: {edit:?}: {error}", case.path))
        .files
    {
        project.insert(&path, source);
    }
    project.analyse(&case.path).unwrap()
}

/// The graph and the problems, in words.
fn meaning(analysis: &Analysis) -> Vec<String> {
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
        .flat_map(|port| &port.wires)
        .map(|wire| wire.node.clone());
    let problems = analysis
        .problems()
        .into_iter()
        .map(|problem| format!("{} {} {}", problem.region.start.line, problem.rule, problem.message));
    nodes.chain(edges).chain(wires).chain(problems).collect()
}

fn valid_nodes() -> impl Iterator<Item = (&'static Case, String)> {
    let valid = cases::all().iter().filter(|case| case.expect == "valid");
    valid.flat_map(|case| {
        case.analyse()
            .graph()
            .unwrap_or_default()
            .nodes
            .into_iter()
            .map(move |node| (case, node.name))
    })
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
        let renamed: Vec<String> = meaning(&renamed).iter().map(|line| line.replace(NEW, &name)).collect();
        assert_eq!(renamed, meaning(&case.analyse()), "{}: {name}", case.path);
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
        // Another reader judges the text. It does not take every file that Tela does.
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
    assert!(named_before > 100, "{named_before}");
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
