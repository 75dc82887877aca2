//! The dialogs that ask for a name, a path or a link.

use std::sync::Arc;

use tela_core::{Cursor, Edit, Region, TypeKind, WorkflowEdit};
use tela_worker::FileOperation;

use crate::edit_request::{EditRequest, FollowUp, Placement};
use crate::services::analyser::Analyser;
use crate::services::assistance::Assistance;
use crate::services::comparer::Comparer;
use crate::services::editor::Editor;
use crate::services::merger::Merger;
use crate::services::project_files::ProjectFiles;
use crate::services::service;
use crate::stores::document::DocumentStore;
use crate::stores::notices::NoticeStore;
use crate::stores::panes::{PaneStore, RightTab};
use crate::stores::popups::{Popup, PopupStore, Prompt, PromptValue};

const EMPTY: PromptValue = PromptValue::Text(String::new());

service! {
    pub struct Prompts {
        document: DocumentStore,
        panes: PaneStore,
        notices: NoticeStore,
        popups: PopupStore,
        analyser: Analyser,
        assistance: Assistance,
        editor: Editor,
        project_files: ProjectFiles,
        comparer: Comparer,
        merger: Merger,
    }
}

impl Prompts {
    fn ask(&self, prompt: Prompt) {
        self.popups.open(Popup::Prompt(prompt));
    }

    /// Asks for the name of the abstract node that is to replace some nodes, and extracts them.
    pub fn ask_to_extract(&'static self, nodes: Vec<String>) {
        let replaced = match nodes.as_slice() {
            [only] => format!("`{only}`"),
            _ => format!("{} nodes", nodes.len()),
        };
        let extract = move |name| {
            let placement = Placement::InPlaceOf(nodes.clone());
            let nodes = nodes.clone();
            self.editor
                .edit(EditRequest::from(Edit::Extract { nodes, name }).with_placement(placement));
        };
        self.ask(Prompt {
            title: "Extract as service",
            text: format!(
                "One abstract node takes the place of {replaced}, wired as before. \
                 Its type and the file of its implementation are named after it."
            ),
            label: "Name of the new node",
            value: EMPTY,
            button: "Extract",
            on_submit: Arc::new(extract),
        });
    }

    /// `folder` is empty, or ends with a slash.
    pub fn ask_to_add_file(&'static self, folder: String) {
        self.ask(Prompt {
            title: "New file",
            text: "Folders come with the path, as in `types/network.yaml` or `scripts/start.sh`.".to_owned(),
            label: "Path",
            value: PromptValue::Text(folder),
            button: "Create",
            on_submit: Arc::new(move |path| self.project_files.apply(FileOperation::Add(path))),
        });
    }

    pub fn ask_to_move_file(&'static self, old: String) {
        self.ask(Prompt {
            title: "Rename or move",
            text: "Imports, artifacts and `TOSCA.meta` follow.".to_owned(),
            label: "New path",
            value: PromptValue::FilePath(old.clone()),
            button: "Rename",
            on_submit: Arc::new(move |new| {
                if new != old {
                    self.project_files.apply(FileOperation::Move { old: old.clone(), new });
                }
            }),
        });
    }

    pub fn ask_link_to_compare(&'static self) {
        self.ask(Prompt {
            title: "Compare with a link",
            text: "The link is only read. It does not become a project.".to_owned(),
            label: "Link",
            value: EMPTY,
            button: "Compare",
            on_submit: Arc::new(move |link| self.comparer.compare_with_link(link)),
        });
    }

    pub fn ask_link_to_merge(&'static self) {
        self.ask(Prompt {
            title: "Merge a link",
            text: "What was changed since you shared this project is added to it, and your own changes stay."
                .to_owned(),
            label: "Link",
            value: EMPTY,
            button: "Merge",
            on_submit: Arc::new(move |link| self.merger.merge_link(link)),
        });
    }

    pub fn ask_type_name(&'static self, kind: TypeKind, parent: Option<String>) {
        let derivation = parent
            .as_ref()
            .map(|parent| format!(" that derives from `{parent}`"))
            .unwrap_or_default();
        let add_type = move |name| {
            let parent = parent.clone();
            self.editor.edit(Edit::AddType { kind, name, parent });
            self.panes.show_right(RightTab::Inspector);
        };
        self.ask(Prompt {
            title: "New type",
            text: format!(
                "This adds a new {}{derivation} to `{}`.",
                kind.noun(),
                self.document.entry()
            ),
            label: "Name of the type",
            value: EMPTY,
            button: "Create",
            on_submit: Arc::new(add_type),
        });
    }

    pub fn ask_workflow_name(&'static self) {
        self.ask(Prompt {
            title: "New workflow",
            text: "An orchestrator runs a workflow named `deploy` or `undeploy` in place of its own plan.".to_owned(),
            label: "Name of the workflow",
            value: EMPTY,
            button: "Create",
            on_submit: Arc::new(move |name| self.editor.edit(Edit::Workflow(name, WorkflowEdit::Create))),
        });
    }

    /// Asks for a new name for whatever the name at the cursor refers to.
    pub fn ask_to_rename_at(&'static self, cursor: Cursor) {
        // The user is in the text pane, so renaming a type must not bring up the tree of types.
        let place = cursor.clone();
        let rename = move |new| {
            self.editor
                .edit(EditRequest::from(Edit::RenameAt(place.clone(), new)).with_follow_up(FollowUp::SelectCreated));
        };
        self.analyser.when_settled(async move {
            let Some(usages) = self.assistance.usages(cursor).await else {
                return;
            };
            let Some(definition) = usages.iter().find(|usage| usage.is_definition) else {
                return self.notices.info("That is built into Tela, and cannot be renamed.");
            };
            self.ask(Prompt {
                title: "Rename",
                text: match usages.len() {
                    1 => "Nothing else names it.".to_owned(),
                    count => format!("It changes in all {count} places."),
                },
                label: "New name",
                value: PromptValue::Text(self.name_at(&definition.region).unwrap_or_default()),
                button: "Rename",
                on_submit: Arc::new(rename),
            });
        });
    }

    /// The text of a region, without quotes around it.
    fn name_at(&self, region: &Region) -> Option<String> {
        let design = self.document.design();
        let text = design
            .contents
            .texts
            .get(&region.file)?
            .text()
            .get(region.start.offset..region.end.offset)?;
        Some(text.trim_matches(['"', '\'']).to_owned())
    }
}
