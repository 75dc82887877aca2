//! What comes in from outside, and links that go out.

use leptos::prelude::*;
use tela_core::{Intake, Source};
use tela_worker::{Answer, Question};

use super::{LeftTab, Popup, STARTERS, Starter, State};
use crate::platform::files::{Offered, is_script};
use crate::platform::page;
use crate::platform::storage::ProjectId;

/// What some files are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    NewProject,
    Add,
    /// Only those that the open file is missing are added.
    Supply,
    /// They supply the open file if they can, and otherwise make a new project.
    Either,
    /// The file has trial values for the inputs.
    Trial,
}

impl State {
    /// Opens the link in the address bar, or else the project that was open last, or else an example.
    pub(super) async fn start(self) {
        self.library.connect().await;
        if self.follow_link().await {
            return;
        }
        let projects = self.library.projects.get_untracked();
        let remembered = ProjectId::remembered().filter(|id| projects.iter().any(|project| project.id == *id));
        if let Some(id) = remembered.or(projects.first().map(|project| project.id.clone()))
            && self.load_project(id).await
        {
            return;
        }
        self.create_project(STARTERS[0].design());
        self.screen.is_welcoming.set(true);
    }

    /// Whether the address bar held a link that could be opened.
    pub async fn follow_link(self) -> bool {
        let link = page::address();
        if link == page::base_address() {
            return false;
        }
        let Answer::Design(result) = self.ask(Question::Unpack { link }).await else { return false };
        page::clear_fragment();
        let refuse = |cause: String| {
            self.notices.error(format!("This link cannot be opened: {cause}. Ask for the link again, or for the file."))
        };
        result.map(|design| self.create_project(design)).map_err(refuse).is_ok()
    }

    pub fn open_starter(self, starter: &'static Starter) {
        self.jobs.push(async move { self.create_project(starter.design()) });
    }

    pub fn open_pasted(self, text: &str) {
        if !text.contains("tosca_definitions_version") {
            return self.notices.tell("Paste a whole TOSCA file here to open it, or a part of one into the YAML pane.");
        }
        self.jobs.push(self.take(vec![("pasted.yaml".to_owned(), Source::from(text))], Purpose::NewProject));
    }

    /// Takes in files once the user has chosen them.
    pub fn import(self, offered: impl Future<Output = Option<Vec<Offered>>> + 'static, purpose: Purpose) {
        leptos::task::spawn_local(async move {
            let Some(offered) = offered.await else { return };
            if offered.is_empty() || (purpose != Purpose::Add && offered.iter().all(|file| is_script(&file.path))) {
                return self.notices.error("There are no YAML files there.");
            }
            self.jobs.push(async move {
                let (mut files, mut failures) = (Vec::new(), Vec::new());
                for file in offered {
                    files.extend(file.read().await.map_err(|failure| failures.push(failure)));
                }
                if !files.is_empty() {
                    self.take(files, purpose).await;
                }
                failures.into_iter().for_each(|failure| self.notices.error(failure));
            });
        });
    }

    async fn take(self, mut files: Vec<(String, Source)>, purpose: Purpose) {
        self.end_preview();
        if purpose == Purpose::Trial {
            let outermost = untrack(|| self.outermost());
            self.commit(None, |design| design.trials.extend(files.pop().map(|(_, values)| (outermost, values))));
            return self.select(Vec::new());
        }
        let offered = files.len();
        let intake = Intake::from_iter(files);
        let question = match purpose {
            Purpose::NewProject => Question::Open(intake.clone()),
            Purpose::Add => Question::Add(intake.clone()),
            _ => Question::Supply(intake.clone()),
        };
        let mut answer = self.ask(question).await;
        if purpose == Purpose::Either && matches!(&answer, Answer::Files(files) if files.is_empty()) {
            answer = self.ask(Question::Open(intake)).await;
        }
        match answer {
            Answer::Design(Ok(design)) => self.create_project(design),
            Answer::Files(files) if files.is_empty() && purpose == Purpose::Add => {
                self.notices.tell("The project has these files already.")
            }
            Answer::Files(files) if files.is_empty() => {
                self.notices.error("None of these files is one that is missing.")
            }
            Answer::Files(files) => {
                let notice = match (files.keys().next(), files.len()) {
                    (Some(only), 1) => format!("Added `{only}`."),
                    (_, count) if count < offered && purpose != Purpose::Add => {
                        format!("Added the {count} files that are needed, of {offered}.")
                    }
                    (_, count) => format!("Added {count} files."),
                };
                // Cards grow once their types are known, so a layout that the user has not touched is made again.
                let is_automatic = untrack(|| self.positions()) == *self.findings.automatic.read_value();
                self.commit(None, |design| {
                    design.files.extend(files);
                    if is_automatic {
                        design.layout.remove(&design.entry);
                    }
                });
                self.notices.tell(notice);
                if purpose == Purpose::Add {
                    self.screen.left.set(Some(LeftTab::Files));
                }
            }
            _ => {}
        }
    }

    pub fn share(self) {
        self.jobs.push(async move {
            let mut design = self.design.get_untracked();
            // The positions of nodes that are gone would only lengthen the link.
            if let (Some(positions), true) =
                (design.layout.get_mut(&design.entry), self.findings.is_readable.get_untracked())
            {
                *positions = self
                    .findings
                    .graph
                    .read_untracked()
                    .nodes
                    .iter()
                    .filter_map(|node| positions.remove_entry(&node.name))
                    .collect();
            }
            if let Answer::Link(link) = self.ask(Question::Pack { design, base: page::base_address() }).await {
                self.screen.popup.set(Some(Popup::Share(link)));
            }
        });
    }
}
