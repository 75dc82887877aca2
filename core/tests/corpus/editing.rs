//! Edits of real topologies.

use tela_core::{Analysis, Edit, NameKind, Project, Reach, Subject};

use crate::cases::{self, Case};

fn apply(case: &Case, project: &mut Project, edit: &Edit) -> Analysis {
    let change = project.analyse(&case.path).unwrap().edit(edit, Reach::Here);
    for (path, source) in change.unwrap_or_else(|error| panic!("{}: {edit:?}: {error}", case.path)).files {
        project.insert(&path, source);
    }
    project.analyse(&case.path).unwrap()
}

/// The graph and the problems, in words.
fn meaning(analysis: &Analysis) -> Vec<String> {
    let graph = analysis.graph().unwrap();
    let nodes = graph.nodes.iter().map(|node| format!("{} {} {:?}", node.name, node.type_name, node.policies));
    let edges = graph.edges.iter().map(|edge| format!("{} {} {}", edge.source, edge.requirement, edge.target));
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
    let valid = cases::all().unwrap_or_default().iter().filter(|case| case.expect == "valid");
    valid.flat_map(|case| {
        case.analyse().graph().unwrap_or_default().nodes.into_iter().map(move |node| (case, node.name))
    })
}

#[test]
fn renaming_a_node_keeps_the_meaning_and_renaming_it_back_restores_every_byte() {
    const NEW: &str = "nœud_renommé";
    for (case, name) in valid_nodes() {
        let rename = |old: &str, new: &str| Edit::Rename { kind: NameKind::Node, old: old.into(), new: new.into() };
        let mut project = case.project.clone();
        let renamed = apply(case, &mut project, &rename(&name, NEW));
        assert!(renamed.form(&Subject::Node(NEW.into())).is_some(), "{}: {name}", case.path);
        let renamed: Vec<String> = meaning(&renamed).iter().map(|line| line.replace(NEW, &name)).collect();
        assert_eq!(renamed, meaning(&case.analyse()), "{}: {name}", case.path);
        for path in apply(case, &mut project, &rename(NEW, &name)).files() {
            assert_eq!(project.source(path), case.project.source(path), "{path}: {name}");
        }
    }
}

#[test]
fn duplicating_a_node_and_deleting_the_copy_restores_every_byte() {
    for (case, name) in valid_nodes() {
        let mut project = case.project.clone();
        let copy =
            apply(case, &mut project, &Edit::Duplicate(vec![name.clone()])).graph().unwrap().nodes.pop().unwrap().name;
        assert_ne!(copy, name, "{}", case.path);
        apply(case, &mut project, &Edit::Delete(vec![Subject::Node(copy)]));
        assert_eq!(project.source(&case.path), case.project.source(&case.path), "{}: {name}", case.path);
    }
}

#[test]
fn deleting_a_node_leaves_no_line_that_leads_to_it() {
    for (case, name) in valid_nodes() {
        let before = case.analyse().graph().unwrap();
        let after =
            apply(case, &mut case.project.clone(), &Edit::Delete(vec![Subject::Node(name.clone())])).graph().unwrap();
        let others = before.edges.iter().filter(|edge| edge.source != name && edge.target != name).count();
        assert_eq!(after.nodes.len() + 1, before.nodes.len(), "{}: {name}", case.path);
        assert!(after.edges.len() <= others, "{}: {name}", case.path);
    }
}
