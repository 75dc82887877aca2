//! What the core knows of a place in the text: completions, meanings, definitions and uses.

use leptos::prelude::*;
use tela_core::view::{Completion, Hover, Usage};
use tela_core::{Cursor, Region};
use tela_worker::{Answer, Question};

use super::{RightTab, State};

const NO_NAME: &str = "There is no name here whose definition is known.";

impl State {
    pub async fn completions(self, cursor: Cursor) -> Option<Vec<Completion>> {
        if let Answer::Completions(all) = self.ask(Question::Completions(cursor)).await {
            Some(all)
        } else {
            None
        }
    }

    pub async fn hover(self, cursor: Cursor) -> Option<Hover> {
        if let Answer::Hover(hover) = self.ask(Question::Hover(cursor)).await {
            Some(hover)
        } else {
            None
        }
    }

    /// If there are none, this says so.
    pub async fn usages(self, cursor: Cursor) -> Option<Vec<Usage>> {
        match self.ask(Question::Usages(cursor)).await {
            Answer::Usages(all) if !all.is_empty() => return Some(all),
            _ => self.notices.tell(NO_NAME),
        }
        None
    }

    pub fn seek_definition(self, cursor: Cursor) {
        self.seek(Question::Definition(cursor));
    }

    /// Selects a region in the text pane, also one of a built-in file.
    pub fn show_place(self, region: Region) {
        self.seek(Question::Place(region));
    }

    fn seek(self, question: Question) {
        self.jobs.push(async move {
            match self.ask(question).await {
                Answer::Definition(region, None) => self.show_text(region),
                Answer::Definition(region, Some(source)) => {
                    self.screen.built_in.set(Some((region.file.clone(), source)));
                    self.show_script(region.file.clone());
                    self.screen.sought_text.set(Some(region));
                }
                _ => self.notices.tell(NO_NAME),
            }
        });
    }

    /// Opens the file of a region, and selects it in the text pane.
    pub fn show_text(self, region: Region) {
        self.visit_file(region.file.clone());
        self.when_settled(async move {
            if untrack(|| self.entry()) == region.file {
                self.screen.show(RightTab::Yaml);
                self.screen.sought_text.set(Some(region));
            } else if untrack(|| self.script()).as_ref() == Some(&region.file) {
                self.screen.sought_text.set(Some(region));
            }
        });
    }
}
