//! What the canvas draws. This store has no state of its own, and derives all from the graph and the positions.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::diagram::{Element, Graph, GraphEdge, GraphGrouping, Sketch};
use tela_core::{ConnectionStart, Edit, Positions, Subject, WorkflowEdit};

use super::document::DocumentStore;
use super::findings::FindingStore;
use super::leak;
use super::mode::{Mode, ModeStore};
use super::panes::PaneStore;

pub struct DiagramStore {
    document: &'static DocumentStore,
    findings: &'static FindingStore,
    mode: &'static ModeStore,
    panes: &'static PaneStore,
    workflow: Memo<Option<String>>,
    sketch: Memo<Arc<Sketch>>,
}

impl DiagramStore {
    pub fn new(
        document: &'static DocumentStore,
        findings: &'static FindingStore,
        mode: &'static ModeStore,
        panes: &'static PaneStore,
    ) -> &'static Self {
        // These memos keep a keystroke from making a new sketch.
        let stored_positions = Memo::new(move |_| document.positions());
        let folded_hosts = Memo::new(move |_| document.folded_hosts());
        let workflow = Memo::new(move |_| mode.alternate_graph()?.workflow.clone());
        let step_positions = Memo::new(move |_| document.step_positions(&workflow.get()?));
        // In a focus the nodes are elsewhere, so the notes would be beside the wrong ones.
        let notes = Memo::new(move |_| {
            if mode.focus().is_some() {
                Vec::new()
            } else {
                document.notes()
            }
        });

        let make_sketch = move |previous: Option<&Arc<Sketch>>| {
            let (graph, mut positions) = match mode.alternate_graph_with_positions() {
                Some(alternate) => (alternate.graph, step_positions.get().unwrap_or(alternate.positions)),
                None => (findings.graph(), stored_positions.get()),
            };
            if let Some(previous) = previous.filter(|previous| previous.graph().workflow == graph.workflow) {
                keep_previous_positions(&graph, &mut positions, previous);
            }
            Arc::new(if graph.workflow.is_some() {
                graph.place_new_nodes(&mut positions);
                Sketch::flat(graph, &positions)
            } else {
                Sketch::of(graph, &positions, folded_hosts.read().as_ref()).with_notes(notes.get())
            })
        };
        leak(Self {
            document,
            findings,
            mode,
            panes,
            workflow,
            sketch: Memo::new_with_compare(make_sketch, |_, _| true),
        })
    }

    /// A rectangle for each node that is drawn.
    pub fn sketch(&self) -> Arc<Sketch> {
        self.sketch.get()
    }

    /// The graph that is drawn, which in some modes is not that of the design.
    pub fn graph(&self) -> Arc<Graph> {
        self.mode.alternate_graph().unwrap_or_else(|| self.findings.graph())
    }

    /// The name of the workflow whose steps are drawn, or `None` if nodes are.
    pub fn workflow(&self) -> Option<String> {
        self.workflow.get()
    }

    pub fn shows_workflow(&self) -> bool {
        self.workflow.read().is_some()
    }

    /// What a card, a line or another part of the drawing stands for.
    pub fn subject_of(&self, element: Element) -> Subject {
        Subject::shown_by(element, self.workflow())
    }

    /// The node or the step that a card stands for.
    pub fn card_subject(&self, name: &str) -> Subject {
        self.subject_of(Element::Node(name.to_owned()))
    }

    /// What the drawing as a whole stands for.
    pub fn whole_subject(&self) -> Subject {
        let workflow = self.workflow().filter(|_| !self.panes.shows_types.get());
        workflow.map_or(Subject::Service, Subject::Workflow)
    }

    /// The edit that makes a line end at a card, and at one of its ports if that is given.
    pub fn connection(&self, origin: ConnectionStart, card: String, port: Option<String>) -> Edit {
        match self.workflow() {
            Some(workflow) => Edit::Workflow(workflow, WorkflowEdit::Connect(origin, card)),
            None => Edit::Connect {
                origin,
                node: card,
                port,
            },
        }
    }

    /// Whether the open file can be changed on the canvas.
    pub fn is_editable(&self) -> bool {
        self.findings.is_usable() && !self.document.is_read_only() && self.mode.is(Mode::Design)
    }

    /// Whether nodes can be added, which needs the topology and not a workflow on the canvas.
    pub fn is_topology_editable(&self) -> bool {
        self.is_editable() && !self.shows_workflow()
    }

    /// Whether notes and frames can be added and changed.
    pub fn can_edit_notes(&self) -> bool {
        self.can_move() && !self.shows_workflow()
    }

    /// Whether the canvas shows its cards at their stored positions, so that they can be moved.
    pub fn can_move(&self) -> bool {
        self.findings.is_readable()
            && !self.document.is_embedded()
            && !self.panes.shows_types.get()
            && !self.panes.shows_table.get()
            && self.mode.is(Mode::Design)
            && (self.shows_workflow() || !self.mode.has_alternate_graph())
    }

    /// Whether a subject exists but is not shown. What is only scrolled out of view counts as shown.
    pub fn is_hidden(&self, subject: &Subject) -> bool {
        let shows_types = self.panes.shows_types.get();
        match subject {
            Subject::Service | Subject::Workflow(_) => false,
            Subject::Type(..) => !shows_types,
            _ if subject.workflow() != self.workflow.read().as_deref() => true,
            Subject::Step { .. } | Subject::Transition { .. } => shows_types,
            Subject::Node(_) if self.panes.shows_table.get() => shows_types,
            _ => {
                shows_types
                    || self.panes.shows_table.get()
                    || is_missing_from_sketch(subject, &self.findings.graph(), &self.sketch())
            }
        }
    }

    /// What leads from a node to its host: the relationship if it has one, and otherwise the requirement for one.
    pub fn hosting_origin(&self, name: &str) -> Option<ConnectionStart> {
        let graph = untrack(|| self.findings.graph());
        if let Some(edge) = graph
            .edges
            .iter()
            .find(|edge| edge.source == name && edge.kind.nests_source())
        {
            return Some(ConnectionStart::Relationship {
                source: edge.source.clone(),
                position: edge.position,
            });
        }
        Some(ConnectionStart::Requirement {
            node: name.to_owned(),
            name: graph
                .nodes
                .iter()
                .find(|node| node.name == name)?
                .host_requirement
                .clone()?,
        })
    }
}

/// The edge of a node's requirement assignment at a position.
pub fn find_edge<'a>(graph: &'a Graph, source: &str, position: usize) -> Option<&'a GraphEdge> {
    graph
        .edges
        .iter()
        .find(|edge| edge.source == source && edge.position == position)
}

pub fn edge_element(edge: &GraphEdge) -> Element {
    Element::Relationship {
        source: edge.source.clone(),
        position: edge.position,
    }
}

/// After an undo the stored positions are ahead of the graph. Until the next graph comes, a node that has no position
/// stays where it was last drawn.
fn keep_previous_positions(graph: &Graph, positions: &mut Positions, previous: &Sketch) {
    for node in &graph.nodes {
        if !positions.contains_key(&node.name)
            && let Some(block) = previous.block(&node.name)
        {
            positions.insert(node.name.clone(), block.rect.min.rounded());
        }
    }
}

/// Whether the graph has a subject that the sketch leaves out, because it is outside the focus or in a folded host.
fn is_missing_from_sketch(subject: &Subject, graph: &Graph, sketch: &Sketch) -> bool {
    // For a node inside a folded host, `Sketch::block` gives the block of that host.
    let has_card = |name: &str| sketch.block(name).is_some_and(|block| sketch.node(block).name == name);
    let has_no_cards = |groupings: &[GraphGrouping], name: &str| {
        groupings
            .iter()
            .find(|grouping| grouping.name == name)
            .is_some_and(|grouping| {
                !grouping.nodes.is_empty() && grouping.nodes.iter().all(|node| sketch.block(node).is_none())
            })
    };
    match subject {
        Subject::Node(name) => !has_card(name) && graph.nodes.iter().any(|node| node.name == *name),
        Subject::Relationship { source, position } => find_edge(graph, source, *position).is_some_and(|edge| {
            match (sketch.block(source), sketch.block(&edge.target)) {
                (Some(from), Some(to)) => from.node == to.node && !has_card(source),
                _ => true,
            }
        }),
        Subject::Group(name) => has_no_cards(&graph.groups, name),
        Subject::Policy(name) => has_no_cards(&graph.policies, name),
        _ => graph.boundary.is_some() && sketch.graph().boundary.is_none(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{SERVICE, graph, node, relationship};

    fn hidden(graph: &Graph, sketch: &Sketch) -> Vec<Subject> {
        let mut subjects = vec![
            node("vm"),
            node("web"),
            node("spare"),
            node("absent"),
            relationship("web"),
        ];
        subjects.retain(|subject| is_missing_from_sketch(subject, graph, sketch));
        subjects
    }

    #[test]
    fn a_folded_host_hides_its_guest_and_their_relationship() {
        let graph = Arc::new(graph(SERVICE));
        let folded = ["vm".to_owned()].into();
        let sketch = Sketch::nested(graph.clone(), &graph.arrange(1.0, Some(&folded)), &folded);
        assert_eq!(hidden(&graph, &sketch), [node("web"), relationship("web")]);
    }

    #[test]
    fn a_focus_hides_what_lies_outside_it() {
        let graph = graph(SERVICE);
        let part = Arc::new(graph.subgraph(&["web".to_owned(), "vm".to_owned()]));
        let positions = part.arrange(1.0, None);
        assert_eq!(hidden(&graph, &Sketch::flat(part, &positions)), [node("spare")]);
    }
}
