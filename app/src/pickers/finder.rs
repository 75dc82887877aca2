//! The list of Ctrl+K: what the open file defines, the commands, the files, and what a search of the project finds.

use std::sync::Arc;

use icondata_lu as lucide;
use tela_core::Subject;
use tela_core::view::{SearchMatch, SearchResult, TypeEntry};

use crate::actions::{Action, Actions};
use crate::icons::type_icon;
use crate::menu_item::MenuItem;
use crate::platform::focus;
use crate::services::assistance::Assistance;
use crate::services::locator::Locator;
use crate::services::project_files::ProjectFiles;
use crate::services::projects::Projects;
use crate::services::revealer::Revealer;
use crate::services::service;
use crate::starters::{BLANKS, EXAMPLES};
use crate::stores::diagram::DiagramStore;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::popups::{Popup, PopupStore};
use crate::stores::selection::SelectionStore;
use crate::wording::file_and_line;

service! {
    pub struct Finder {
        document: DocumentStore,
        findings: FindingStore,
        diagram: DiagramStore,
        selection: SelectionStore,
        popups: PopupStore,
        revealer: Revealer,
        locator: Locator,
        assistance: Assistance,
        project_files: ProjectFiles,
        projects: Projects,
    }
}

impl Finder {
    pub fn open(&'static self, actions: Actions) {
        self.selection.deselect_hidden();
        let mut items = self.subjects_on_canvas();
        items.extend(actions.menu_items(Action::ALL));
        for entry in self.findings.types().iter().filter(|entry| entry.is_own) {
            let subject = Subject::Type(entry.kind, entry.name.clone());
            let item = MenuItem::new(&entry.name, move || self.revealer.reveal(subject.clone()));
            items.push(item.icon(type_icon(entry.kind)).detail(entry.kind.noun()));
        }
        for path in self.document.design().contents.texts.keys() {
            let shown = path.clone();
            let item = MenuItem::new(path, move || self.project_files.show(shown.clone()));
            items.push(item.icon(lucide::LuFileText).detail("file"));
        }
        if actions.is_enabled(Action::NewProject) {
            for starter in BLANKS.iter().chain(&EXAMPLES) {
                let item = MenuItem::new(starter.title, move || self.projects.open_starter(starter));
                items.push(item.icon(lucide::LuFilePlus).detail("new project"));
            }
        }

        self.popups.open(Popup::Picker {
            at: None,
            placeholder: Action::Find.label().to_owned(),
            items,
            search: Some(Arc::new(move |query| Box::pin(self.search(query)))),
        });
    }

    fn subjects_on_canvas(&'static self) -> Vec<MenuItem> {
        let go_to = |name: &String, subject: Subject| {
            MenuItem::new(name, move || {
                self.revealer.reveal(subject.clone());
                focus::move_to(".surface");
            })
        };
        let graph = self.findings.graph();
        let mut items = Vec::new();
        if self.diagram.shows_workflow() {
            for step in &self.diagram.graph().nodes {
                let item = go_to(&step.name, self.diagram.card_subject(&step.name));
                items.push(item.icon(lucide::LuFootprints).detail(&step.type_label));
            }
        }
        for node in &graph.nodes {
            let (icon, _) = node.family.icon_and_class();
            items.push(
                go_to(&node.name, Subject::Node(node.name.clone()))
                    .icon(icon)
                    .detail(&node.type_label),
            );
        }
        for group in &graph.groups {
            items.push(
                go_to(&group.name, Subject::Group(group.name.clone()))
                    .icon(lucide::LuGroup)
                    .detail("group"),
            );
        }
        for workflow in &graph.workflows {
            items.push(
                go_to(workflow, Subject::Workflow(workflow.clone()))
                    .icon(lucide::LuRoute)
                    .detail("workflow"),
            );
        }
        for policy in &graph.policies {
            items.push(
                go_to(&policy.name, Subject::Policy(policy.name.clone()))
                    .icon(lucide::LuShield)
                    .detail("policy"),
            );
        }
        items
    }

    async fn search(&'static self, query: String) -> Vec<MenuItem> {
        let SearchResult { matches, nodes } = self.assistance.search(query).await.unwrap_or_default();
        let select_all = (nodes.len() > 1).then(|| {
            let label = format!("Select all {} nodes that match", nodes.len());
            MenuItem::new(label, move || self.revealer.reveal_nodes(nodes.clone())).icon(lucide::LuSquareDashed)
        });

        // The list has the types in scope already, and the nodes, groups and policies of the open file.
        let (entry, types) = (self.document.entry(), self.findings.types());
        let is_new = |found: &SearchMatch| {
            let is_parameter = ["input", "output"].contains(&found.noun.as_str());
            let is_listed_type = |listed: &TypeEntry| {
                listed.is_own && listed.name == found.label && listed.region.file == found.region.file
            };
            found.owner.is_some() || is_parameter || (found.region.file != entry && !types.iter().any(is_listed_type))
        };
        let item = |SearchMatch {
                        label,
                        noun,
                        owner,
                        region,
                    }| {
            let icon = if owner.is_some() {
                lucide::LuTag
            } else {
                lucide::LuBookmark
            };
            let detail = format!("{}, {}", owner.unwrap_or(noun), file_and_line(&region));
            MenuItem::new(label, move || self.locator.show_region(region.clone()))
                .icon(icon)
                .detail(detail)
        };
        select_all
            .into_iter()
            .chain(matches.into_iter().filter(is_new).map(item))
            .collect()
    }
}
