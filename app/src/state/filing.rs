//! The project's set of files: adding, renaming and removing them, and going from one to another.

use leptos::prelude::*;
use tela_core::{Design, Package, Settings};
use tela_worker::{Answer, Filing, Question};

use super::{Item, State};

/// What a file is to the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Tosca,
    /// It is written by Tela, and only shown.
    Layout,
    /// A `tela.yaml`.
    Settings,
    /// A script, a playbook, a manifest: any other text.
    Script,
    Binary,
}

impl FileKind {
    pub fn of(design: &Design, path: &str) -> Self {
        match design.files.get(path).map(|source| source.text()) {
            None => Self::Binary,
            Some(_) if path == design.entry => Self::Tosca,
            Some(_) if path.ends_with(".layout.yaml") => Self::Layout,
            Some(text) if Settings::is_file(path, text) => Self::Settings,
            Some(text) if Package::is_yaml(path) && Package::is_tosca(text) => Self::Tosca,
            Some(_) => Self::Script,
        }
    }
}

impl State {
    /// The content of a file of the project that is no text, if this browser has it.
    pub fn binary(self, path: &str) -> Option<web_sys::Blob> {
        self.library.blob(self.design.read_untracked().binaries.get(path)?)
    }

    /// Opens a file on the canvas.
    pub fn open_file(self, path: String) {
        self.jobs.push(async move {
            self.screen.script.set(None);
            if untrack(|| self.entry()) != path {
                self.end_preview();
            }
            if self
                .design
                .with_untracked(|design| design.entry != path && design.files.contains_key(&path))
            {
                self.history.write().end_run();
                self.amend_view(|design| design.entry = path);
                self.analyse().await;
            }
        });
    }

    /// Shows any file, in the way that suits it.
    pub fn visit_file(self, path: String) {
        match self.design.with_untracked(|design| FileKind::of(design, &path)) {
            FileKind::Tosca => self.open_file(path),
            FileKind::Script | FileKind::Settings => self.open_script(path),
            FileKind::Layout => self.try_job(async move {
                let service = self.design.with_untracked(|design| {
                    design
                        .files
                        .keys()
                        .find(|other| Package::is_yaml(other) && Design::layout_path(other) == path)
                        .cloned()
                });
                if let Some(service) = service {
                    let fresh = self.filed(Filing::WriteLayout(service)).await?;
                    self.amend(|design| *design = fresh);
                }
                self.show_script(path);
                Ok(())
            }),
            FileKind::Binary => {
                let text = format!("`{path}` is no text. It is kept as it is, and goes into exports.");
                self.notices
                    .offer(text, Item::new("Download", move || self.download_file(path.clone())));
            }
        }
    }

    pub(super) async fn filed(self, filing: Filing) -> Result<Design, String> {
        self.end_preview();
        let before = self.design.get_untracked();
        match self.ask(Question::File(before.clone(), filing)).await {
            Answer::Design(design) if *self.design.read_untracked() == before => design,
            _ => Err("the project changed in the meantime, so that was not done".to_owned()),
        }
    }

    /// Changes the set of files, as one step.
    pub fn file(self, filing: Filing) {
        self.try_job(async move {
            let filed = self.filed(filing.clone()).await?;
            if matches!(filing, Filing::Move { .. } | Filing::Remove(_)) {
                self.trail.set(Vec::new());
            }
            self.commit(None, |design| *design = filed);
            match filing {
                Filing::Add(path) => self.visit_file(path),
                Filing::Remove(path) => self.notices.tell(format!("Removed `{path}`. Undo brings it back.")),
                Filing::WriteLayout(path) => self.notices.tell(format!(
                    "`{}` now goes wherever the project's files go.",
                    Design::layout_path(&path)
                )),
                Filing::TurnRuleOff(rule) => {
                    let settings = self.design.read_untracked().settings_path();
                    self.notices
                        .tell(format!("Turned `{rule}` off in `{settings}`. Undo turns it on again."));
                }
                Filing::ChooseDialect(Some(id)) => {
                    let settings = self.design.read_untracked().settings_path();
                    self.notices.tell(format!("`{settings}` now names the dialect `{id}`."));
                }
                Filing::Move { .. }
                | Filing::MakeMain(_)
                | Filing::ReadLayout(_)
                | Filing::TurnRuleOn(_)
                | Filing::ChooseDialect(None) => {}
            }
            Ok(())
        });
    }
}
