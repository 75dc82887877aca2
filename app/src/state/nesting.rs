//! The nested view, and the sketch of whichever view is shown.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::picture::{Point, Sketch};
use tela_core::view::{Graph, Stroke};
use tela_core::{Design, Edit, Origin, Positions, Reach, Subject};

use super::State;

pub(super) fn sketch(
    design: RwSignal<Design>,
    graph: RwSignal<Arc<Graph>>,
    shown: RwSignal<Option<(Arc<Graph>, Positions)>>,
) -> Memo<Arc<Sketch>> {
    let stored = Memo::new(move |_| {
        design.with(|design| {
            (
                design.positions().cloned().unwrap_or_default(),
                design.folded().cloned(),
            )
        })
    });
    let sketch = move |last: Option<&Arc<Sketch>>| {
        let (graph, mut positions) = shown.get().unwrap_or_else(|| (graph.get(), stored.read().0.clone()));
        // After an undo the stored positions are ahead of the graph, and a node keeps its last place until that comes.
        for name in Vec::from_iter(
            graph
                .nodes
                .iter()
                .map(|node| &node.name)
                .filter(|name| !positions.contains_key(*name)),
        ) {
            positions.extend(
                last.and_then(|last| last.block(name))
                    .map(|block| (name.clone(), block.rect.min.rounded())),
            );
        }
        Arc::new(match &stored.read().1 {
            Some(folded) => Sketch::nested(graph, &positions, folded),
            None => Sketch::flat(graph, &positions),
        })
    };
    Memo::new_with_compare(sketch, |_, _| true)
}

impl State {
    pub fn is_nested(self) -> bool {
        self.design.read().folded().is_some()
    }

    pub fn toggle_nesting(self) {
        self.jobs.push(async move {
            let mut design = self.design.get_untracked();
            design.nesting.entry(design.entry.clone()).or_default().is_on ^= true;
            let (graph, mut positions) = (
                self.findings.graph.get_untracked(),
                design.positions().cloned().unwrap_or_default(),
            );
            self.complete(&graph, &mut positions, design.folded().cloned()).await;
            self.amend_view(|design| {
                design.nesting.entry(design.entry.clone()).or_default().is_on ^= true;
                *design.positions_mut() = positions;
            });
            self.restage().await;
            self.deselect_hidden();
            self.screen.fit();
        });
    }

    /// The selected hosts of the nested view, or with none selected the outermost.
    pub fn foldable(self) -> Vec<String> {
        let (sketch, selected) = (self.sketch.read(), self.selected_nodes());
        let blocks = match selected.is_empty() {
            true => Vec::from_iter(sketch.blocks().iter().filter(|block| block.host.is_none())),
            false => selected.iter().filter_map(|name| sketch.block(name)).collect(),
        };
        blocks
            .into_iter()
            .filter(|block| block.holds > 0)
            .map(|block| sketch.node(block).name.clone())
            .collect()
    }

    /// Folds some hosts, or unfolds them if all are folded.
    pub fn toggle_folding(self, hosts: Vec<String>) {
        let is_folded = |host: &String| {
            self.design
                .read_untracked()
                .folded()
                .is_some_and(|folded| folded.contains(host))
        };
        let unfolds = hosts.iter().all(is_folded);
        self.amend_view(|design| {
            let folded = &mut design.nesting.entry(design.entry.clone()).or_default().folded;
            match unfolds {
                true => folded.retain(|host| !hosts.contains(host)),
                false => folded.extend(hosts),
            }
        });
        if !unfolds {
            self.deselect_hidden();
        }
    }

    /// Unfolds whatever hides a node.
    pub(super) fn uncover(self, name: &str) {
        let cover = || {
            self.sketch
                .with_untracked(|sketch| sketch.block(name).map(|block| sketch.node(block).name.clone()))
        };
        while let Some(host) = cover().filter(|host| host != name) {
            self.toggle_folding(vec![host]);
        }
    }

    /// What leads from a node to its host: its relationship, or the requirement that would make one.
    pub fn hosting(self, name: &str) -> Option<Origin> {
        let graph = self.findings.graph.read_untracked();
        match graph
            .edges
            .iter()
            .find(|edge| edge.source == name && edge.stroke == Stroke::Hosting)
        {
            Some(edge) => Some(Origin::Relationship {
                source: edge.source.clone(),
                position: edge.position,
            }),
            None => Some(Origin::Requirement {
                node: name.to_owned(),
                name: graph.nodes.iter().find(|node| node.name == name)?.hosting.clone()?,
            }),
        }
    }

    /// Puts a node on a host, or on none. `step` is made along with that, if it can be done.
    pub(super) async fn rehost(self, name: String, host: Option<String>, step: impl FnOnce()) {
        let edit = match (self.hosting(&name), host) {
            (Some(origin), Some(node)) => Edit::Connect {
                origin,
                node,
                port: None,
            },
            (Some(Origin::Relationship { source, position }), None) => Edit::Disconnect { source, position },
            _ => return,
        };
        if let Some(change) = self.attempt(&edit, Reach::Ask, None).await {
            step();
            self.amend(|design| design.files.extend(change.files));
            if let Some(notice) = change.notice {
                self.notices.tell(notice);
            }
            self.analyse().await;
            self.deselect_hidden();
        }
    }

    /// Adds a node and puts it on a host, as one step.
    pub fn add_on_host(self, node_type: String, host: String, place: Point) {
        self.jobs.push(async move {
            let created = self
                .apply(
                    Edit::AddNode {
                        node_type,
                        target_of: None,
                    },
                    Reach::Ask,
                    Some(place),
                )
                .await;
            if let [Subject::Node(name)] = created.as_slice() {
                self.rehost(name.clone(), Some(host), || ()).await;
            }
        });
    }
}
