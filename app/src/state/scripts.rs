//! The scripts of a project, which the text pane shows in place of the open file.

use leptos::prelude::*;
use tela_core::Source;

use super::{RightTab, State};

impl State {
    /// The script that the text pane shows, if it does. Undoing may have taken it away.
    pub fn script(self) -> Option<String> {
        self.shown_script().map(|(path, _)| path)
    }

    fn shown_script(self) -> Option<(String, Source)> {
        let path = self.screen.script.get()?;
        let own = self
            .design
            .read()
            .files
            .get(&path)
            .map(|source| (path.clone(), source.clone()));
        own.or_else(|| self.screen.built_in.get().filter(|(shown_path, _)| *shown_path == path))
    }

    /// The path and the content of what the text pane shows.
    pub fn shown_text(self) -> (String, Source) {
        self.shown_script().unwrap_or_else(|| (self.entry(), self.source()))
    }

    /// A script that the project lacks is made first.
    pub fn open_script(self, path: String) {
        self.jobs.push(async move {
            if !self.design.read_untracked().files.contains_key(&path) {
                self.commit(None, |design| _ = design.files.insert(path.clone(), Source::from("")));
            }
            self.show_script(path);
        });
    }

    pub(super) fn show_script(self, path: String) {
        self.history.write().end_run();
        self.screen.script.set(Some(path));
        self.screen.right.set(Some(RightTab::Yaml));
    }
}
