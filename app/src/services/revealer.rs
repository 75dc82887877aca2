//! Selects a subject of the open file, and does what it takes to bring it into sight.

use tela_core::Subject;
use tela_core::diagram::{Block, Point, Sketch};

use super::jobs::Jobs;
use super::mode_results::ModeResults;
use super::mode_switcher::ModeSwitcher;
use super::nesting::Nesting;
use super::service;
use crate::stores::canvas::{CameraTarget, CanvasStore};
use crate::stores::diagram::DiagramStore;
use crate::stores::findings::FindingStore;
use crate::stores::mode::{Focus, ModeStore};
use crate::stores::selection::{SelectionStore, subject_at_line};

/// A card must lie at least this far in a direction to count as lying in that direction.
const MIN_ADVANCE: f64 = 8.0;

service! {
    pub struct Revealer {
        findings: FindingStore,
        diagram: DiagramStore,
        selection: SelectionStore,
        mode: ModeStore,
        canvas: CanvasStore,
        jobs: Jobs,
        mode_results: ModeResults,
        mode_switcher: ModeSwitcher,
        nesting: Nesting,
    }
}

impl Revealer {
    /// Selects a subject and shows it, on the canvas or in the tree of types. A focus that leaves it out moves to it.
    pub fn reveal(&'static self, subject: Subject) {
        match subject {
            Subject::Service => {}
            Subject::Type(..) => self.mode_switcher.show_type_tree(),
            _ => self.mode_switcher.show_canvas(),
        }
        if !matches!(subject, Subject::Type(..)) {
            self.mode_switcher.show_diagram_of(&subject);
        }
        self.select_and_scroll(subject);
        if self.selection.has_hidden() {
            self.jobs
                .push(self.uncover_selection(self.selection.single_node().map(Focus::on)));
        }
    }

    /// Reveals the node or the step of this name, whichever the canvas shows.
    pub fn reveal_card(&'static self, name: &str) {
        self.reveal(self.diagram.card_subject(name));
    }

    /// Selects several nodes. They are shown in the table if that is open, and otherwise on the canvas.
    pub fn reveal_nodes(&'static self, nodes: Vec<String>) {
        self.mode_switcher.hide_type_tree();
        self.mode_switcher.show_diagram_of(&Subject::Service);
        self.selection.select(nodes.into_iter().map(Subject::Node).collect());
        self.canvas.aim_at(CameraTarget::FitSelection);
        self.jobs.push(self.uncover_selection(None));
    }

    /// Selects what is written on a line of a file. This does not switch between the topology, a workflow and the tree of types.
    pub fn select_line(&self, file: &str, line: usize) {
        let graph = if self.diagram.shows_workflow() {
            self.diagram.graph()
        } else {
            self.findings.graph()
        };
        let subject = subject_at_line(file, line, &graph, &self.findings.types());
        self.select_and_scroll(subject);
    }

    fn select_and_scroll(&self, subject: Subject) {
        if let Subject::Node(name) = &subject {
            self.nesting.unfold_around(name);
        }
        self.selection.select(vec![subject]);
        self.canvas.reveal_selection();
    }

    /// Selects the next node in a direction. If no node is selected, it selects the one nearest to the middle of the view.
    pub fn select_towards(&'static self, direction: Point) {
        let sketch = self.diagram.sketch();
        let next = match self.selection.single_card().and_then(|name| sketch.block(&name)) {
            Some(selected) => next_block(&sketch, selected, direction),
            None => {
                let middle = self.canvas.view().centre();
                cheapest_block(&sketch, |block| Some((top_middle(block) - middle).length()))
            }
        };
        if let Some(block) = next {
            self.reveal_card(&sketch.node(block).name);
        }
    }

    /// Unfolds the hosts of the selected nodes. If the focus leaves out some of the selection, `new_focus` replaces it.
    pub async fn uncover_selection(&self, new_focus: Option<Focus>) {
        self.unfold_around_selection();
        if self.mode.focus().is_some() && self.selection.has_hidden() {
            self.mode.set_focus(new_focus);
            self.mode_results.refresh().await;
            self.unfold_around_selection();
        }
    }

    fn unfold_around_selection(&self) {
        for name in self.selection.nodes() {
            self.nesting.unfold_around(&name);
        }
    }
}

/// The nearest block in a direction, which is a unit vector. A sideways distance counts double.
fn next_block<'a>(sketch: &'a Sketch, from: &Block, direction: Point) -> Option<&'a Block> {
    cheapest_block(sketch, |block| {
        let offset = top_middle(block) - top_middle(from);
        let ahead = offset.x * direction.x + offset.y * direction.y;
        let sideways = (offset.x * direction.y - offset.y * direction.x).abs();
        (ahead > MIN_ADVANCE).then_some(ahead + 2.0 * sideways)
    })
}

fn cheapest_block(sketch: &Sketch, cost: impl Fn(&Block) -> Option<f64>) -> Option<&Block> {
    let candidates = sketch.blocks().iter().filter_map(|block| Some((cost(block)?, block)));
    candidates
        .min_by(|(left, _), (right, _)| left.total_cmp(right))
        .map(|(_, block)| block)
}

fn top_middle(block: &Block) -> Point {
    Point::new(block.rect.centre().x, block.rect.min.y)
}
