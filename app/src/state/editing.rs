//! Every change of the design: typing, edits, moves, and undoing them.

use leptos::prelude::*;
use tela_core::picture::Point;
use tela_core::{Change, Design, Edit, EditError, Positions, Reach, Subject};
use tela_worker::{Answer, Question};

use super::history::{History, Run};
use super::{Popup, State};

/// How far a duplicate stands from its original.
const DUPLICATE_OFFSET: (i32, i32) = (40, 90);

impl State {
    /// Changes the design without making a step of the history. It is saved before it is analysed.
    pub(super) fn amend(self, change: impl FnOnce(&mut Design)) {
        let before = self.design.with_untracked(|design| (design.entry.clone(), design.files.clone()));
        self.design.update(change);
        self.save();
        let (is_other_file, is_other_text) =
            self.design.with_untracked(|design| (design.entry != before.0, design.files != before.1));
        if is_other_file {
            self.show_other_file();
        } else if is_other_text {
            self.revision.update(|revision| *revision += 1);
            self.jobs.push(self.analyse());
        }
    }

    pub(super) fn show_other_file(self) {
        self.findings.clear();
        self.select(Vec::new());
        self.screen.fit();
        self.revision.update(|revision| *revision += 1);
        self.jobs.push(self.analyse());
    }

    /// Changes the design as one step, or as part of a run of like steps.
    pub(super) fn commit(self, run: Option<Run>, change: impl FnOnce(&mut Design)) {
        self.history.write().record(&self.design.read_untracked(), run.map(|run| (run, js_sys::Date::now())));
        self.screen.camera.write_untracked().fitted = None;
        self.amend(change);
    }

    /// Takes the text of the editor, whose line breaks are all LF.
    pub fn type_text(self, text: &str) {
        let source = untrack(|| self.source()).retyped(text);
        self.commit(Some(Run::Typing), |design| _ = design.files.insert(design.entry.clone(), source));
    }

    pub fn edit(self, edit: Edit) {
        self.edit_with(edit, Reach::Ask, None);
    }

    /// `place` is the top left corner of a node that the edit adds.
    pub fn edit_with(self, edit: Edit, reach: Reach, place: Option<Point>) {
        self.jobs.push(async move {
            let revision = self.revision.get_untracked();
            let Answer::Edited(result) = self.ask(Question::Edit(edit.clone(), reach)).await else { return };
            match result {
                _ if revision != self.revision.get_untracked() => {
                    self.notices.error("The text changed in the meantime, so that edit was not made.")
                }
                Ok(change) if change.files.is_empty() => {}
                Ok(change) => {
                    self.accept(&edit, change, place);
                    self.analyse().await;
                    return;
                }
                Err(EditError::Shared) => self.screen.popup.set(Some(Popup::Shared { edit, place })),
                Err(error) => self.notices.error(sentence(&error.to_string())),
            }
            self.screen.reset_fields();
        });
    }

    fn accept(self, edit: &Edit, Change { files, created, notice, .. }: Change, place: Option<Point>) {
        let mut positions = untrack(|| self.positions());
        let originals = if let Edit::Duplicate(names) = edit { names.as_slice() } else { &[] };
        for (index, subject) in created.iter().enumerate() {
            let Subject::Node(name) = subject else { continue };
            let beside = originals
                .get(index)
                .and_then(|original| positions.get(original))
                .map(|(x, y)| (x + DUPLICATE_OFFSET.0, y + DUPLICATE_OFFSET.1));
            match place.map(|point| (point.x.round() as i32, point.y.round() as i32)).or(beside) {
                Some(position) => positions.insert(name.clone(), position),
                None => positions.remove(name),
            };
        }
        self.commit(None, |design| {
            design.files.extend(files);
            design.layout.insert(design.entry.clone(), positions);
        });
        if matches!(edit, Edit::Delete(_)) || !created.is_empty() {
            self.select(created);
            self.screen.show_selection();
        }
        if let Some(notice) = notice {
            self.notices.tell(notice);
        }
    }

    /// Moves the selected nodes. A nudge joins the nudges just before it.
    pub fn move_selection(self, by: Point, is_nudge: bool) {
        let mut positions = untrack(|| self.positions());
        self.shift_selection(&mut positions, by);
        self.set_positions(positions, is_nudge.then_some(Run::Nudging));
    }

    pub fn shift_selection(self, positions: &mut Positions, by: Point) {
        for name in untrack(|| self.selected_nodes()) {
            positions.entry(name).and_modify(|(x, y)| {
                (*x, *y) = (x.saturating_add(by.x.round() as i32), y.saturating_add(by.y.round() as i32))
            });
        }
    }

    pub fn arrange(self) {
        self.jobs.push(async move {
            if let Some(positions) = self.arranged().await {
                self.set_positions(positions, None);
                self.screen.fit();
            }
        });
    }

    fn set_positions(self, positions: Positions, run: Option<Run>) {
        if positions != untrack(|| self.positions()) {
            self.commit(run, |design| _ = design.layout.insert(design.entry.clone(), positions));
        }
    }

    pub fn rename_project(self, name: &str) {
        self.amend(|design| name.clone_into(&mut design.name));
    }

    pub fn open_file(self, path: String) {
        self.jobs.push(async move {
            if self.design.with_untracked(|design| design.entry != path && design.files.contains_key(&path)) {
                self.history.write().end_run();
                self.amend(|design| design.entry = path);
                self.analyse().await;
            }
        });
    }

    pub fn can_undo(self) -> bool {
        self.history.read().can_undo()
    }

    pub fn can_redo(self) -> bool {
        self.history.read().can_redo()
    }

    pub fn undo(self) {
        self.travel(History::undo);
    }

    pub fn redo(self) {
        self.travel(History::redo);
    }

    fn travel(self, step: fn(&mut History<Design>, &Design) -> Option<Design>) {
        self.jobs.push(async move {
            let other = step(&mut self.history.write(), &self.design.read_untracked());
            if let Some(mut other) = other {
                other.name = self.design.read_untracked().name.clone();
                self.amend(|design| *design = other);
                self.analyse().await;
            }
        });
    }
}

/// A message of the core as a sentence of its own.
fn sentence(message: &str) -> String {
    let mut characters = message.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).chain(['.']).collect()
}
