//! The searchable lists: node types to add, targets to connect, implementations to enter, and places to go to.

use icondata_lu as lucide;
use tela_core::diagram::{Fulfilment, Point};
use tela_core::view::{NameOccurrence, PaletteEntry, TypeEntry};
use tela_core::{ConnectionStart, Cursor, Edit, TypeKind};

use super::prompts::Prompts;
use super::workflows::WorkflowEditor;
use crate::actions::{Action, Actions};
use crate::edit_request::{EditRequest, Placement};
use crate::icons::{ALIGNMENTS, type_icon};
use crate::menu_item::MenuItem;
use crate::services::analyser::Analyser;
use crate::services::assistance::Assistance;
use crate::services::editor::Editor;
use crate::services::locator::Locator;
use crate::services::mover::Mover;
use crate::services::navigator::Navigator;
use crate::services::service;
use crate::stores::diagram::DiagramStore;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::popups::PopupStore;
use crate::stores::selection::SelectionStore;
use crate::wording::{capitalised, counted, file_and_line};

/// The place at which the user has asked for a new node.
#[derive(Clone, Copy)]
pub struct NodeDrop {
    /// Where the picker opens, in the window's coordinates.
    pub in_window: Point,
    /// The top left corner of the new card on the canvas.
    pub corner: Point,
}

/// A line that has no target yet.
#[derive(Clone)]
pub struct OpenLine {
    pub origin: ConnectionStart,
    /// The names of the node types that it could end at.
    pub fitting_types: Vec<String>,
}

service! {
    pub struct Pickers {
        document: DocumentStore,
        findings: FindingStore,
        diagram: DiagramStore,
        selection: SelectionStore,
        popups: PopupStore,
        analyser: Analyser,
        navigator: Navigator,
        locator: Locator,
        assistance: Assistance,
        editor: Editor,
        mover: Mover,
        prompts: Prompts,
        workflow_editor: WorkflowEditor,
    }
}

impl Pickers {
    /// Asks for a new step if the canvas shows a workflow, and otherwise for a new node.
    pub fn pick_new_card(&'static self, place: Option<NodeDrop>, line: Option<OpenLine>) {
        if self.diagram.shows_workflow() {
            self.workflow_editor
                .pick_step_target(place, line.map(|line| line.origin));
        } else {
            self.pick_node_type(place, line);
        }
    }

    /// Adds a card for an entry of the palette, which is a node type or in a workflow the target of a step.
    pub fn add_card(&'static self, entry: String, corner: Option<Point>) {
        if self.diagram.shows_workflow() {
            self.workflow_editor.add_step(entry, None, corner);
        } else {
            self.editor.edit(EditRequest::add_node(entry, corner));
        }
    }

    /// Offers the types for a new node. With a line, it offers only the types that fit, and connects the new node.
    fn pick_node_type(&'static self, place: Option<NodeDrop>, line: Option<OpenLine>) {
        let placement = match (place, &line, self.selection.single_node()) {
            (Some(place), _, _) => Placement::At(place.corner),
            (None, Some(_), _) => Placement::NearRelated,
            (None, None, Some(selected)) => Placement::Beside(vec![selected]),
            (None, None, None) => Placement::InView,
        };
        let mut items = Vec::new();
        for node_type in self.findings.node_types().iter() {
            if line
                .as_ref()
                .is_none_or(|line| line.fitting_types.contains(&node_type.name))
            {
                let edit = Edit::AddNode {
                    node_type: node_type.name.clone(),
                    target_of: line.as_ref().map(|line| line.origin.clone()),
                };
                let request = EditRequest::from(edit).with_placement(placement.clone());
                items.push(self.node_type_item(node_type, request));
            }
        }
        let placeholder = if line.is_some() {
            "Add a node that fits"
        } else {
            "Add a node"
        };
        self.popups
            .open_picker(place.map(|place| place.in_window), placeholder, items);
    }

    /// Offers other types for the selected node.
    pub fn pick_other_type(&'static self) {
        let Some(node) = self.selection.single_node() else {
            return;
        };
        let item = |node_type: &PaletteEntry| {
            let edit = Edit::ChangeType {
                node: node.clone(),
                node_type: node_type.name.clone(),
            };
            self.node_type_item(node_type, edit.into())
        };
        let items = self.findings.node_types().iter().map(item).collect();
        self.popups
            .open_picker(None, format!("Change the type of {node}"), items);
    }

    fn node_type_item(&'static self, node_type: &PaletteEntry, request: EditRequest) -> MenuItem {
        let (icon, _) = node_type.family.icon_and_class();
        self.edit_item(&node_type.label, request)
            .icon(icon)
            .detail(&node_type.description)
    }

    fn edit_item(&'static self, label: &str, request: EditRequest) -> MenuItem {
        MenuItem::new(label, move || self.editor.edit(request.clone()))
    }

    /// Enters the implementation of an abstract node. If it has several or none, this asks what to do.
    pub fn enter_implementation(&'static self, node: String, at: Option<Point>, actions: Actions) {
        let graph = self.findings.graph();
        let graph_node = graph.nodes.iter().find(|candidate| candidate.name == node);
        let paths = graph_node
            .and_then(|graph_node| graph_node.implementations.as_deref())
            .unwrap_or_default();
        if let [only] = paths {
            return self.navigator.enter(node, only.clone());
        }

        let mut items = Vec::new();
        for path in paths {
            let (node, chosen) = (node.clone(), path.clone());
            let choose = move || self.navigator.choose_and_enter(node.clone(), chosen.clone());
            items.push(MenuItem::new(path, choose).icon(lucide::LuFileText));
        }
        if !self.document.is_embedded() {
            let start_new = self.edit_item("New implementation", Edit::Implement(node.clone()).into());
            items.push(start_new.icon(lucide::LuFilePlus).detail("with its boundary ready"));
        }
        items.extend(actions.menu_items(&[Action::AddFiles, Action::AddFolder]));

        let placeholder = if paths.is_empty() {
            format!("No implementation matches {node}")
        } else {
            format!("Choose the implementation of {node}")
        };
        self.popups.open_picker(at, placeholder, items);
    }

    /// Connects without a pointer. The user picks a port of the selected node or step, and then its target.
    pub fn pick_requirement(&'static self) {
        let graph = self.diagram.graph();
        let selected = self.selection.single_card();
        let Some(node) = graph.nodes.iter().find(|node| Some(&node.name) == selected.as_ref()) else {
            return;
        };

        let mut items = Vec::new();
        for port in node.requirements.iter().rev() {
            let origin = ConnectionStart::Requirement {
                node: node.name.clone(),
                name: port.name.clone(),
            };
            let item = MenuItem::new(&port.name, move || self.pick_target(origin.clone()));
            let detail = if port.fulfilment == Fulfilment::Dangling {
                "needs a target"
            } else {
                ""
            };
            items.push(item.icon(lucide::LuSpline).detail(detail));
        }
        let port = if graph.workflow.is_some() {
            "result"
        } else {
            "requirement"
        };
        self.popups
            .open_picker(None, format!("Connect which {port} of {}?", node.name), items);
    }

    /// Lists the nodes at which a line may end.
    pub fn pick_target(&'static self, origin: ConnectionStart) {
        self.analyser.when_settled(self.list_targets(origin));
    }

    async fn list_targets(&'static self, origin: ConnectionStart) {
        let Some(targets) = self.assistance.targets(origin.clone()).await else {
            return;
        };
        // A form may ask for the target of a node that a focus leaves out.
        let shows_workflow = self.diagram.shows_workflow();
        let graph = if shows_workflow {
            self.diagram.graph()
        } else {
            self.findings.graph()
        };
        let mut items = Vec::new();
        for node in &graph.nodes {
            if targets.nodes.get(&node.name).is_some_and(Result::is_ok) {
                let edit = self.diagram.connection(origin.clone(), node.name.clone(), None);
                let (icon, _) = node.family.icon_and_class();
                items.push(
                    self.edit_item(&node.name, edit.into())
                        .icon(icon)
                        .detail(&node.type_label),
                );
            }
        }

        let line = OpenLine {
            origin,
            fitting_types: targets.node_types,
        };
        let label = if shows_workflow {
            "A new step…"
        } else {
            "A new node…"
        };
        items.push(MenuItem::new(label, move || self.pick_new_card(None, Some(line.clone()))).icon(lucide::LuPlus));
        self.popups.open_picker(None, "Connect to", items);
    }

    pub fn pick_alignment(&'static self) {
        let items = ALIGNMENTS.map(|(alignment, label, icon)| {
            MenuItem::new(label, move || self.mover.align_selection(alignment)).icon(icon)
        });
        self.popups.open_picker(None, "Align or distribute", items.into());
    }

    /// Asks for the kind of a new type, and then for its name.
    pub fn pick_type_kind(&'static self) {
        let item = |&kind: &TypeKind| {
            MenuItem::new(capitalised(kind.noun()), move || self.prompts.ask_type_name(kind, None))
                .icon(type_icon(kind))
        };
        self.popups
            .open_picker(None, "What kind of type?", TypeEntry::KINDS.iter().map(item).collect());
    }

    /// Lists the places that have the name at the cursor.
    pub fn pick_usage(&'static self, cursor: Cursor) {
        let item = move |usage: NameOccurrence| {
            let icon = if usage.is_definition {
                lucide::LuBookmark
            } else {
                lucide::LuCode
            };
            let label = file_and_line(&usage.region);
            MenuItem::new(label, move || self.locator.show_region(usage.region.clone()))
                .icon(icon)
                .detail(usage.line)
        };
        self.analyser.when_settled(async move {
            if let Some(usages) = self.assistance.usages(cursor).await {
                let placeholder = format!("Found in {}", counted(usages.len(), "place"));
                self.popups
                    .open_picker(None, placeholder, usages.into_iter().map(item).collect());
            }
        });
    }
}
