//! Works out what the current mode shows: a rehearsal, a comparison, a workflow, or the part of the design that is in focus.

use std::sync::Arc;

use tela_core::Positions;
use tela_core::diagram::{Graph, Sketch};
use tela_core::diff::Diff;
use tela_core::rehearsal::{Rehearsal, ScenarioKind};
use tela_core::view::Problem;
use tela_worker::{PlacedGraph, WorkerError, request};

use super::auto_layout::AutoLayout;
use super::jobs::Jobs;
use super::rename_follower::RenameFollower;
use super::service;
use super::worker::Worker;
use crate::stores::canvas::CanvasStore;
use crate::stores::comparison::ComparisonStore;
use crate::stores::document::DocumentStore;
use crate::stores::findings::{FindingStore, node_names};
use crate::stores::mode::{Mode, ModeStore};
use crate::stores::rehearsal::{RehearsalStore, ScenarioChoice};

/// Each mode fills in its own parts, and the rest are empty.
#[derive(Default)]
struct ModeResult {
    rehearsal: Rehearsal,
    diff: Diff,
    parse_error: Option<Problem>,
    /// What the canvas draws, unless that is the design.
    graph: Option<Arc<Graph>>,
    /// The positions for `graph`, unless they derive from those of the design.
    positions: Option<Positions>,
}

service! {
    pub struct ModeResults {
        document: DocumentStore,
        findings: FindingStore,
        mode: ModeStore,
        rehearsal: RehearsalStore,
        comparison: ComparisonStore,
        canvas: CanvasStore,
        worker: Worker,
        jobs: Jobs,
        auto_layout: AutoLayout,
        rename_follower: RenameFollower,
    }
}

impl ModeResults {
    pub async fn refresh(&self) {
        let design_graph = self.findings.graph();
        self.rehearsal.forget_missing_workflow(&design_graph);

        let mode = self.mode.get();
        if mode == Mode::Design {
            self.mode.set_has_result(false);
            let result = match self.mode.open_workflow() {
                // The last steps stay until the text can be read again.
                Some(_) if !self.findings.is_usable() => return,
                Some(name) => self.open_workflow(name).await,
                None => self.focused_part(&design_graph).await,
            };
            if result.is_some() || self.mode.has_alternate_graph() {
                self.show(result.unwrap_or_default(), &design_graph);
            }
        } else if self.findings.is_usable() {
            let reply = if mode == Mode::Rehearse {
                self.rehearse().await.map(Some)
            } else {
                self.compare().await
            };
            let result = self.jobs.ok_or_report(reply).flatten();
            // Without a result the panes say so, since an empty one would read as "No differences".
            self.mode.set_has_result(result.is_some());
            self.show(result.unwrap_or_default(), &design_graph);
        } else {
            self.mode.set_has_result(false);
        }
    }

    /// A workflow that is gone is closed.
    async fn open_workflow(&self, name: String) -> Option<ModeResult> {
        let steps = self.jobs.ok_or_report(self.steps_of(name).await).flatten();
        if steps.is_none() {
            self.mode.set_open_workflow(None);
        }
        steps
    }

    async fn steps_of(&self, name: String) -> Result<Option<ModeResult>, WorkerError> {
        let placed = self.worker.ask(request::WorkflowGraph { name }).await?;
        Ok(placed.map(|PlacedGraph { graph, positions }| ModeResult {
            graph: Some(graph),
            positions: Some(positions),
            ..ModeResult::default()
        }))
    }

    /// Returns `None` if there is no focus. A focus ends when its node is gone.
    async fn focused_part(&self, graph: &Graph) -> Option<ModeResult> {
        let mut focus = self.mode.focus()?;
        if graph.nodes.iter().all(|node| node.name != focus.node) {
            self.mode.set_focus(None);
            return None;
        }
        let names = focus.resolve(graph);
        self.mode.set_focus(Some(focus));
        Some(ModeResult {
            graph: Some(graph.subgraph(&names).into()),
            positions: Some(self.auto_layout.arrange(Some(names), Vec::new()).await?),
            ..ModeResult::default()
        })
    }

    async fn rehearse(&self) -> Result<ModeResult, WorkerError> {
        let baseline = match self.rehearsal.choice() {
            ScenarioChoice::MyEdits => self.comparison.baseline().map(|baseline| baseline.design),
            ScenarioChoice::Kind(_) => None,
        };
        let scenario = self.rehearsal.scenario();
        let steps = match &scenario.kind {
            ScenarioKind::Workflow(name) => self.steps_of(name.clone()).await?,
            _ => None,
        };
        let reply = self.worker.ask(request::Rehearse { scenario, baseline }).await?;
        let drawn = steps.unwrap_or(ModeResult {
            graph: reply.graph,
            ..ModeResult::default()
        });
        Ok(ModeResult {
            rehearsal: reply.rehearsal,
            ..drawn
        })
    }

    /// Returns `Ok(None)` if there is no baseline yet.
    async fn compare(&self) -> Result<Option<ModeResult>, WorkerError> {
        let Some(comparison) = self.comparison.against(self.document.snapshot()) else {
            return Ok(None);
        };
        let reply = self.worker.ask(request::Compare { comparison }).await?;
        Ok(Some(ModeResult {
            diff: reply.diff,
            parse_error: reply.parse_error,
            graph: reply.graph.map(Arc::new),
            ..ModeResult::default()
        }))
    }

    fn show(&self, result: ModeResult, design_graph: &Graph) {
        let previous = self.mode.alternate_graph();
        let drawn_before = previous.as_deref().unwrap_or(design_graph);
        let drawn_next = result.graph.as_deref().unwrap_or(design_graph);
        // The view stays while a workflow is edited, as it does for the topology.
        let has_other_nodes = drawn_next.workflow.is_none() && node_names(drawn_before) != node_names(drawn_next);
        if drawn_before.workflow != drawn_next.workflow || has_other_nodes {
            self.canvas.fit_all();
        }
        self.rename_follower.follow_step(drawn_before, drawn_next);

        let alternate = result.graph.map(|graph| {
            let positions = result
                .positions
                .unwrap_or_else(|| self.positions_with_removed_nodes(&graph, design_graph));
            PlacedGraph { graph, positions }
        });
        self.mode.set_alternate_graph(alternate);
        self.rehearsal.set_result(result.rehearsal);
        self.comparison.set_result(result.diff, result.parse_error);
    }

    /// Positions for a graph that has the design's nodes followed by removed ones. A removed node stands where it stood
    /// in the baseline, if that place is still free.
    fn positions_with_removed_nodes(&self, graph: &Arc<Graph>, design_graph: &Graph) -> Positions {
        let entry = self.document.entry();
        let in_baseline = self
            .comparison
            .baseline()
            .and_then(|mut baseline| baseline.design.canvas.layout.remove(&entry));
        let mut positions = in_baseline.unwrap_or_default();
        positions.extend(self.document.positions());

        let sketch = Sketch::flat(graph.clone(), &positions);
        for removed in sketch
            .blocks()
            .iter()
            .filter(|block| block.node >= design_graph.nodes.len())
        {
            if sketch
                .blocks()
                .iter()
                .any(|block| block.node != removed.node && block.rect.intersects(removed.rect))
            {
                positions.remove(&sketch.node(removed).name);
            }
        }
        graph.place_new_nodes(&mut positions);
        positions
    }
}
