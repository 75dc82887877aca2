//! Switches to the nested view, in which a node lies inside its host, and folds hosts there.

use tela_core::Design;
use tela_core::diagram::Block;

use super::auto_layout::AutoLayout;
use super::jobs::Jobs;
use super::mode_results::ModeResults;
use super::service;
use crate::stores::canvas::CanvasStore;
use crate::stores::diagram::DiagramStore;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::selection::SelectionStore;

service! {
    pub struct Nesting {
        document: DocumentStore,
        findings: FindingStore,
        diagram: DiagramStore,
        selection: SelectionStore,
        canvas: CanvasStore,
        jobs: Jobs,
        auto_layout: AutoLayout,
        mode_results: ModeResults,
    }
}

impl Nesting {
    pub fn toggle(&'static self) {
        self.jobs.push(async move {
            // The positions of the other view are completed first, so that it is never drawn without them.
            let mut toggled = self.document.snapshot();
            toggle_nested_view(&mut toggled);
            let mut positions = toggled.positions().cloned().unwrap_or_default();
            self.auto_layout
                .complete(&self.findings.graph(), &mut positions, toggled.folded().cloned(), None)
                .await;

            self.document.update_view(|design| {
                toggle_nested_view(design);
                *design.positions_mut() = positions;
            });
            self.mode_results.refresh().await;
            self.selection.deselect_hidden();
            self.canvas.fit_all();
        });
    }

    /// The selected nodes that host others, or with nothing selected the outermost hosts.
    pub fn foldable_hosts(&self) -> Vec<String> {
        let sketch = self.diagram.sketch();
        let selected = self.selection.nodes();
        let blocks: Vec<&Block> = if selected.is_empty() {
            sketch.blocks().iter().filter(|block| block.host.is_none()).collect()
        } else {
            selected.iter().filter_map(|name| sketch.block(name)).collect()
        };
        let hosts = blocks.into_iter().filter(|block| block.nested_count > 0);
        hosts.map(|block| sketch.node(block).name.clone()).collect()
    }

    /// Folds some hosts, or unfolds them if all of them are folded.
    pub fn toggle_folding(&self, hosts: Vec<String>) {
        let folded_before = self.document.folded_hosts().unwrap_or_default();
        if hosts.iter().all(|host| folded_before.contains(host)) {
            self.document
                .update_view(|design| nesting_mut(design).folded.retain(|host| !hosts.contains(host)));
        } else {
            self.document
                .update_view(|design| nesting_mut(design).folded.extend(hosts));
            self.selection.deselect_hidden();
        }
    }

    /// Unfolds the hosts that hide a node.
    pub fn unfold_around(&self, node: &str) {
        while let Some(host) = self.folded_host_around(node) {
            self.toggle_folding(vec![host]);
        }
    }

    fn folded_host_around(&self, node: &str) -> Option<String> {
        let sketch = self.diagram.sketch();
        let drawn_as = &sketch.node(sketch.block(node)?).name;
        (drawn_as != node).then(|| drawn_as.clone())
    }
}

fn nesting_mut(design: &mut Design) -> &mut tela_core::NestedView {
    design.canvas.nesting.entry(design.entry.clone()).or_default()
}

fn toggle_nested_view(design: &mut Design) {
    let nesting = nesting_mut(design);
    nesting.is_on = !nesting.is_on;
}
