//! Goes from subjects to their text, and from a line of text to its subject.

use std::collections::HashMap;

use tela_core::diagram::{Element, Graph, GraphEdge, GraphGrouping};
use tela_core::view::TypeEntry;
use tela_core::{Region, Subject};

use crate::stores::diagram::{edge_element, find_edge};

/// For more subjects than this, the nodes are indexed first and not searched one by one.
const MAX_LINEAR_SEARCHES: usize = 16;

/// The subjects that exist, each with the region of its text. Steps and transitions are found only in the `drawn` graph.
pub(super) fn locate_all<'a>(
    subjects: &'a [Subject],
    graph: &'a Graph,
    drawn: &'a Graph,
    types: &'a [TypeEntry],
) -> impl Iterator<Item = (&'a Subject, &'a Region)> {
    let node_index: Option<HashMap<&String, &Region>> = (subjects.len() > MAX_LINEAR_SEARCHES)
        .then(|| graph.nodes.iter().map(|node| (&node.name, &node.region)).collect());
    subjects.iter().filter_map(move |subject| match (subject, &node_index) {
        (Subject::Node(name), Some(index)) => Some((subject, *index.get(name)?)),
        _ if subject.workflow().is_none() => Some((subject, locate(subject, graph, types)?)),
        _ if subject.workflow() == drawn.workflow.as_deref() => Some((subject, locate(subject, drawn, types)?)),
        _ => None,
    })
}

fn locate<'a>(subject: &Subject, graph: &'a Graph, types: &'a [TypeEntry]) -> Option<&'a Region> {
    Some(match subject {
        Subject::Node(name) | Subject::Step { name, .. } => &graph.nodes.iter().find(|node| node.name == *name)?.region,
        Subject::Relationship { source, position } | Subject::Transition { source, position, .. } => {
            &find_edge(graph, source, *position)?.region
        }
        Subject::Group(name) => &graph.groups.iter().find(|group| group.name == *name)?.region,
        Subject::Policy(name) => &graph.policies.iter().find(|policy| policy.name == *name)?.region,
        Subject::Boundary | Subject::Mapping(_) => &graph.boundary.as_ref()?.region,
        Subject::Type(kind, name) => {
            &types
                .iter()
                .find(|entry| entry.kind == *kind && entry.name == *name)?
                .region
        }
        _ => return None,
    })
}

/// The innermost subject that is written on a line of a file. Outside all others, that is the service.
pub fn subject_at_line(file: &str, line: usize, graph: &Graph, types: &[TypeEntry]) -> Subject {
    let covers = |region: &Region| region.file == file && (region.start.line..=region.end.line).contains(&line);

    if let Some(node) = graph.nodes.iter().find(|node| covers(&node.region)) {
        // The first line of a node is the node's, even if a requirement is written on it too.
        let is_here =
            |edge: &&GraphEdge| edge.source == node.name && covers(&edge.region) && node.region.start.line < line;
        let element = graph
            .edges
            .iter()
            .find(is_here)
            .map_or_else(|| Element::Node(node.name.clone()), edge_element);
        return Subject::shown_by(element, graph.workflow.clone());
    }
    let is_here = |grouping: &&GraphGrouping| covers(&grouping.region);
    if let Some(group) = graph.groups.iter().find(is_here) {
        Subject::Group(group.name.clone())
    } else if let Some(policy) = graph.policies.iter().find(is_here) {
        Subject::Policy(policy.name.clone())
    } else if graph.boundary.as_ref().is_some_and(|boundary| covers(&boundary.region)) {
        Subject::Boundary
    } else if let Some(entry) = types.iter().find(|entry| covers(&entry.region)) {
        Subject::Type(entry.kind, entry.name.clone())
    } else {
        Subject::Service
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{SERVICE, graph, node, relationship};

    #[test]
    fn a_line_belongs_to_the_innermost_subject() {
        let graph = graph(SERVICE);
        let subjects = [2, 4, 7, 9].map(|line| subject_at_line("main.yaml", line, &graph, &[]));
        assert_eq!(
            subjects,
            [Subject::Service, node("vm"), node("web"), relationship("web")]
        );
        assert_eq!(subject_at_line("other.yaml", 4, &graph, &[]), Subject::Service);
    }

    #[test]
    fn only_subjects_that_exist_are_located_however_many_there_are() {
        let graph = graph(SERVICE);
        for absent_count in [1, MAX_LINEAR_SEARCHES] {
            let mut subjects = vec![node("absent"); absent_count];
            subjects.extend([node("web"), relationship("web"), relationship("vm")]);
            let lines: Vec<usize> = locate_all(&subjects, &graph, &graph, &[])
                .map(|(_, region)| region.start.line)
                .collect();
            assert_eq!(lines, [6, 9]);
        }
    }
}
