//! The questions of the workflow editor: which workflow to open or to start, and what a new step acts on.

use icondata_lu as lucide;
use tela_core::diagram::{EdgeKind, GraphEdge, NodeFamily, Point};
use tela_core::view::PaletteEntry;
use tela_core::{ConnectionStart, Edit, Subject, WorkflowEdit};

use super::lists::NodeDrop;
use super::prompts::Prompts;
use crate::edit_request::{EditRequest, Placement};
use crate::menu_item::MenuItem;
use crate::services::editor::Editor;
use crate::services::mode_switcher::ModeSwitcher;
use crate::services::service;
use crate::stores::diagram::DiagramStore;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::popups::PopupStore;
use crate::stores::selection::SelectionStore;

/// The way in which a step moves along a chain of steps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StepMove {
    Earlier,
    Later,
}

service! {
    pub struct WorkflowEditor {
        document: DocumentStore,
        findings: FindingStore,
        diagram: DiagramStore,
        popups: PopupStore,
        mode_switcher: ModeSwitcher,
        editor: Editor,
        prompts: Prompts,
    }
}

impl WorkflowEditor {
    /// Offers the workflows of the service, and the ways to start another.
    pub fn pick_workflow(&'static self) {
        let mut items = Vec::new();
        for name in &self.findings.graph().workflows {
            let opened = name.clone();
            let open = move || self.mode_switcher.edit_workflow(Some(opened.clone()));
            items.push(MenuItem::new(name, open).icon(lucide::LuRoute));
        }
        if !self.document.is_read_only() {
            items.push(
                MenuItem::new("New empty workflow…", move || self.prompts.ask_workflow_name()).icon(lucide::LuPlus),
            );
            for (label, is_removal) in [
                ("New from the plan of a deployment", false),
                ("New from the plan of a removal", true),
            ] {
                let write = move || {
                    self.editor.edit(Edit::WritePlan {
                        is_removal,
                        unscheduled: Vec::new(),
                    })
                };
                items.push(MenuItem::new(label, write).icon(lucide::LuListOrdered));
            }
        }
        self.popups.open_picker(None, "Open or start a workflow", items);
    }

    /// The nodes and the groups that a step can act on, in the form in which the palette lists them.
    pub fn step_targets(&self) -> Vec<PaletteEntry> {
        let entry = |name: &String, description: &str, family: NodeFamily, icon: Option<String>| PaletteEntry {
            name: name.clone(),
            label: name.clone(),
            origin: "Add a step that acts on".to_owned(),
            description: description.to_owned(),
            family,
            icon,
        };
        let graph = self.findings.graph();
        let nodes = graph
            .nodes
            .iter()
            .map(|node| entry(&node.name, &node.type_label, node.family, node.image.clone()));
        let groups = graph
            .groups
            .iter()
            .map(|group| entry(&group.name, "group", NodeFamily::Other, None));
        nodes.chain(groups).collect()
    }

    /// Asks what a new step acts on, and adds it as [`Self::add_step`] does.
    pub fn pick_step_target(&'static self, place: Option<NodeDrop>, after: Option<ConnectionStart>) {
        let item = |target: PaletteEntry| {
            let (after, corner) = (after.clone(), place.map(|place| place.corner));
            let add = move || self.add_step(target.name.clone(), after.clone(), corner);
            MenuItem::new(target.label, add)
                .icon(target.family.icon_and_class().0)
                .detail(target.description)
        };
        let items = self.step_targets().into_iter().map(item).collect();
        self.popups
            .open_picker(place.map(|place| place.in_window), "Add a step that acts on", items);
    }

    /// Adds a step to the workflow on the canvas. Unless it has a place or a line of its own, it follows the selected step or
    /// is inserted into the selected transition.
    pub fn add_step(&'static self, target: String, after: Option<ConnectionStart>, corner: Option<Point>) {
        let Some(workflow) = self.diagram.workflow() else {
            return;
        };
        self.editor
            .with_selection(SelectionStore::inspected, async move |selected| {
                let after = after.or_else(|| line_from(selected.filter(|_| corner.is_none())?));
                self.editor
                    .apply(EditRequest::add_step(workflow, target, after, corner))
                    .await;
            });
    }

    /// Exchanges the selected step with its neighbour in a chain of successes.
    pub fn move_step(&'static self, direction: StepMove) {
        self.editor
            .with_selection(SelectionStore::inspected, async move |selected| {
                let Some(Subject::Step { workflow, name }) = selected else {
                    return;
                };
                let graph = self.diagram.graph();
                let neighbour = |edge: &GraphEdge| match direction {
                    _ if edge.kind != EdgeKind::Success => None,
                    StepMove::Earlier => (edge.target == name).then(|| edge.source.clone()),
                    StepMove::Later => (edge.source == name).then(|| edge.target.clone()),
                };
                // Without a neighbour the edit is refused, and says why.
                let placement =
                    Placement::Exchanged([graph.edges.iter().find_map(neighbour).unwrap_or_default(), name.clone()]);
                let edit = match direction {
                    StepMove::Earlier => WorkflowEdit::MoveEarlier(name),
                    StepMove::Later => WorkflowEdit::MoveLater(name),
                };
                self.editor
                    .apply(EditRequest::from(Edit::Workflow(workflow, edit)).with_placement(placement))
                    .await;
            });
    }
}

/// The line that leads to a step which is added while a subject is selected.
fn line_from(selected: Subject) -> Option<ConnectionStart> {
    match selected {
        Subject::Step { name, .. } => Some(ConnectionStart::Requirement {
            node: name,
            name: "on_success".to_owned(),
        }),
        Subject::Transition { source, position, .. } => Some(ConnectionStart::Relationship { source, position }),
        _ => None,
    }
}
