//! What is selected.

use std::collections::HashMap;

use leptos::prelude::*;
use tela_core::picture::{Block, Point};
use tela_core::view::{Graph, GraphNode, TypeEntry};
use tela_core::{Region, Subject};

use super::{Focus, State};

/// The text of a subject, if it exists.
fn region<'a>(graph: &'a Graph, types: &'a [TypeEntry], subject: &Subject) -> Option<&'a Region> {
    match subject {
        Subject::Node(name) => graph
            .nodes
            .iter()
            .find(|node| node.name == *name)
            .map(|node| &node.region),
        Subject::Relationship { source, position } => graph
            .edges
            .iter()
            .find(|edge| edge.source == *source && edge.position == *position)
            .map(|edge| &edge.region),
        Subject::Group(name) => graph
            .groups
            .iter()
            .find(|group| group.name == *name)
            .map(|group| &group.region),
        Subject::Policy(name) => graph
            .policies
            .iter()
            .find(|policy| policy.name == *name)
            .map(|policy| &policy.region),
        Subject::Boundary | Subject::Mapping(_) => graph.boundary.as_ref().map(|boundary| &boundary.region),
        Subject::Type(kind, name) => types
            .iter()
            .find(|entry| entry.kind == *kind && entry.name == *name)
            .map(|entry| &entry.region),
        _ => None,
    }
}

/// Those of some subjects that exist, with their text. Many nodes are not each searched for.
fn located<'a>(
    graph: &'a Graph,
    types: &'a [TypeEntry],
    subjects: &'a [Subject],
) -> impl Iterator<Item = (&'a Subject, &'a Region)> {
    let nodes: Option<HashMap<&String, &Region>> =
        (subjects.len() > 16).then(|| graph.nodes.iter().map(|node| (&node.name, &node.region)).collect());
    subjects.iter().filter_map(move |subject| match (subject, &nodes) {
        (Subject::Node(name), Some(nodes)) => Some((subject, *nodes.get(name)?)),
        _ => Some((subject, region(graph, types, subject)?)),
    })
}

impl State {
    /// What is selected and exists. A name that is being retyped stays selected through its absence.
    pub fn selected(self) -> Vec<Subject> {
        let (graph, types) = (self.findings.graph.read(), self.findings.types.read());
        self.selection.with(|selection| {
            located(&graph, &types, selection)
                .map(|(subject, _)| subject.clone())
                .collect()
        })
    }

    pub fn selected_nodes(self) -> Vec<String> {
        let name = |subject: Subject| {
            if let Subject::Node(name) = subject {
                Some(name)
            } else {
                None
            }
        };
        self.selected().into_iter().filter_map(name).collect()
    }

    /// The names of the selected nodes and groups.
    pub fn selected_members(self) -> Vec<String> {
        let name = |subject: Subject| {
            if let Subject::Node(name) | Subject::Group(name) = subject {
                Some(name)
            } else {
                None
            }
        };
        self.selected().into_iter().filter_map(name).collect()
    }

    /// The one selected node, if it is abstract.
    pub fn selected_abstract(self) -> Option<String> {
        let [name] = <[String; 1]>::try_from(self.selected_nodes()).ok()?;
        let is_it = |node: &GraphNode| node.name == name && node.implementations.is_some();
        self.findings.graph.read().nodes.iter().any(is_it).then_some(name)
    }

    /// Whether the inspector is about a node of a service that has a boundary.
    pub fn can_expose(self) -> bool {
        let is_node = self
            .findings
            .form
            .read()
            .as_ref()
            .is_some_and(|form| matches!(form.subject, Subject::Node(_)));
        is_node && self.findings.graph.read().boundary.is_some()
    }

    pub fn selected_regions(self) -> Vec<Region> {
        let (graph, types, entry) = (self.findings.graph.read(), self.findings.types.read(), self.entry());
        self.selection.with(|selection| {
            located(&graph, &types, selection)
                .map(|(_, region)| region)
                .filter(|region| region.file == entry)
                .cloned()
                .collect()
        })
    }

    /// What the inspector is about: the one selected thing, or with none the service.
    pub fn inspected(self) -> Option<Subject> {
        match self.selected().as_slice() {
            [] => Some(Subject::Service),
            [only] => Some(only.clone()),
            _ => None,
        }
    }

    pub fn select(self, subjects: Vec<Subject>) {
        if *self.selection.read_untracked() != subjects {
            self.picks.update_value(|count| *count += 1);
            self.select_result(subjects);
        }
    }

    /// Selects what an edit has made.
    pub(super) fn select_result(self, subjects: Vec<Subject>) {
        if *self.selection.read_untracked() != subjects {
            self.selections.update_value(|count| *count += 1);
            self.selection.set(subjects);
        }
    }

    /// Runs a job on something about the selection, once the edits before it have landed. Those may select what they
    /// make, which then counts. What the user selects meanwhile does not, and in another file the job is dropped.
    pub(super) fn with_selection<T: 'static>(self, read: fn(Self) -> T, job: impl AsyncFnOnce(T) + 'static) {
        let (early, picks, opened) = (
            untrack(|| read(self)),
            self.picks.get_value(),
            self.findings.opened.get_value(),
        );
        self.when_settled(async move {
            if self.findings.opened.get_value() == opened {
                job(if self.picks.get_value() == picks {
                    untrack(|| read(self))
                } else {
                    early
                })
                .await;
            }
        });
    }

    /// Selects something and brings it into view. A focus that leaves it out moves to it.
    pub fn reveal(self, subject: Subject) {
        if subject != Subject::Service {
            self.show_types(matches!(subject, Subject::Type(..)));
        }
        self.point_out(subject);
        if self.has_hidden_selection() {
            let focus = untrack(|| self.focused()).map(|node| Focus {
                node,
                ..Focus::default()
            });
            self.jobs.push(self.uncover_selection(focus));
        }
    }

    /// Switches between the canvas and the tree of types.
    pub fn show_types(self, shows: bool) {
        if self.screen.shows_types.get_untracked() != shows {
            self.screen.shows_types.set(shows);
            self.deselect_hidden();
        }
    }

    /// The one selected type.
    pub fn selected_type(self) -> Option<TypeEntry> {
        let Subject::Type(kind, name) = self.inspected()? else {
            return None;
        };
        self.findings
            .types
            .read()
            .iter()
            .find(|entry| entry.kind == kind && entry.name == name)
            .cloned()
    }

    /// Selects something, and brings it into view unless that takes the other of the canvas and the tree.
    fn point_out(self, subject: Subject) {
        if let Subject::Node(name) = &subject {
            self.uncover(name);
        }
        self.select(vec![subject]);
        self.screen.show_selection();
    }

    /// Selects the nearest node in a direction from the selected one, or from the middle of the view.
    pub fn select_towards(self, direction: Point) {
        let sketch = self.sketch.get_untracked();
        let head = |block: &Block| Point::new(block.rect.centre().x, block.rect.min.y);
        let own = untrack(|| self.focused()).and_then(|name| sketch.block(&name));
        let from = own.map_or(self.screen.camera.get_untracked().view().centre(), head);
        let cost = |block: &Block| {
            let step = head(block) - from;
            let (along, aside) = (
                step.x * direction.x + step.y * direction.y,
                (step.x * direction.y - step.y * direction.x).abs(),
            );
            if own.is_none() {
                Some(step.length())
            } else {
                (along > 8.0).then_some(along + 2.0 * aside)
            }
        };
        let nearest = sketch
            .blocks()
            .iter()
            .filter_map(|block| Some((cost(block)?, block)))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        nearest
            .into_iter()
            .for_each(|(_, block)| self.reveal(Subject::Node(sketch.node(block).name.clone())));
    }

    /// Selects what is written on a line of the open file.
    pub fn select_line(self, line: usize) {
        let (graph, entry) = (self.findings.graph.get_untracked(), untrack(|| self.entry()));
        let holds = |region: &Region| region.file == entry && (region.start.line..=region.end.line).contains(&line);
        let node = graph.nodes.iter().find(|node| holds(&node.region));
        let edge = graph.edges.iter().find(|edge| {
            holds(&edge.region) && node.is_some_and(|node| node.name == edge.source && node.region.start.line < line)
        });
        let subject = edge
            .map(|edge| Subject::Relationship {
                source: edge.source.clone(),
                position: edge.position,
            })
            .or(node.map(|node| Subject::Node(node.name.clone())))
            .or(graph
                .groups
                .iter()
                .find(|group| holds(&group.region))
                .map(|group| Subject::Group(group.name.clone())))
            .or(graph
                .policies
                .iter()
                .find(|policy| holds(&policy.region))
                .map(|policy| Subject::Policy(policy.name.clone())))
            .or(graph
                .boundary
                .iter()
                .find(|boundary| holds(&boundary.region))
                .map(|_| Subject::Boundary));
        let of_type = self
            .findings
            .types
            .get_untracked()
            .into_iter()
            .find(|entry| holds(&entry.region));
        self.point_out(
            subject
                .or(of_type.map(|entry| Subject::Type(entry.kind, entry.name)))
                .unwrap_or(Subject::Service),
        );
    }

    pub(super) fn rename_in_selection(self, old: &str, new: &str) {
        for subject in self.selection.write().iter_mut() {
            match subject {
                Subject::Node(name) | Subject::Relationship { source: name, .. } if name == old => new.clone_into(name),
                _ => {}
            }
        }
    }

    pub(super) fn follow_selection(self) {
        Effect::watch(
            move || self.selection.track(),
            move |(), _, _: Option<()>| self.jobs.push(self.inspect()),
            false,
        );
    }
}
