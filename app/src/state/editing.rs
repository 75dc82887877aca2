//! Changes of the design: typing, edits, and undoing them.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::picture::{Point, Rect};
use tela_core::{Change, Design, Edit, EditError, Fix, Positions, Reach, Source, Subject};
use tela_worker::{Answer, Question};

use super::history::{Direction, Run};
use super::{FileKind, Popup, State, placement};

const OUTDATED: &str = "The text changed in the meantime, so that edit was not made.";

/// An edit that has been worked out for a revision, and waits for the user's consent.
pub struct HeldEdit {
    edit: Edit,
    pub change: Change,
    place: Option<Point>,
    revision: u64,
}

impl State {
    /// Changes the design without making a step of the history. It is saved before it is analysed.
    pub(super) fn amend(self, change: impl FnOnce(&mut Design)) {
        self.replace(|design| {
            change(design);
            if !untrack(|| self.is_read_only()) {
                self.save(design);
            }
        });
    }

    /// Changes the design, and has the page follow.
    pub(super) fn replace(self, change: impl FnOnce(&mut Design)) {
        let analysed = |design: &Design| {
            (
                design.files.clone(),
                design.trials.clone(),
                design.choices.clone(),
                design.is_strict,
                (design.binaries.clone(), design.left_out.clone()),
            )
        };
        let (entry, before) = self
            .design
            .with_untracked(|design| (design.entry.clone(), analysed(design)));
        self.design.update(change);
        let (is_other_file, is_other_text) = self
            .design
            .with_untracked(|design| (design.entry != entry, analysed(design) != before));
        if is_other_file {
            self.shorten_trail();
            self.show_other_file();
        } else if is_other_text {
            self.revision.update(|revision| *revision += 1);
            if self.history.read_untracked().is_typing(js_sys::Date::now()) {
                self.analyse_typing()
            } else {
                self.jobs.push(self.analyse())
            }
        }
    }

    pub(super) fn show_other_file(self) {
        self.findings.clear();
        self.stage.clear();
        self.screen.script.set(None);
        self.select(Vec::new());
        self.screen.fit();
        self.revision.update(|revision| *revision += 1);
        self.findings.opened.set_value(self.revision.get_untracked());
        self.jobs.push(self.analyse());
    }

    /// Changes the design as one step, or as part of a run of like steps.
    pub(super) fn commit(self, run: Option<Run>, change: impl FnOnce(&mut Design)) {
        if !untrack(|| self.is_previewing()) {
            self.history
                .write()
                .record(&self.design.read_untracked(), run.map(|run| (run, js_sys::Date::now())));
        }
        self.screen.camera.write_untracked().fitted = None;
        self.notices.dismiss_passing();
        self.amend(change);
    }

    /// Takes the text of the editor, whose line breaks are all LF.
    pub fn type_text(self, text: &str) {
        let (path, source) = untrack(|| self.shown_text());
        self.commit(Some(Run::Typing), |design| {
            _ = design.files.insert(path, source.retyped(text))
        });
    }

    pub fn toggle_strict(self) {
        self.jobs
            .push(async move { self.amend_view(|design| design.is_strict ^= true) });
    }

    pub fn edit(self, edit: Edit) {
        self.edit_with(edit, Reach::Ask, None);
    }

    /// `place` is the top left corner of a node that the edit adds.
    pub fn edit_with(self, edit: Edit, reach: Reach, place: Option<Point>) {
        self.enqueue(edit, reach, place);
    }

    /// Applies a quick fix, and shows where it was made.
    pub fn fix(self, fix: Fix, subject: Option<Subject>) {
        self.edit_with(Edit::Fix(fix), Reach::All, None);
        if let Some(subject) = subject {
            self.reveal(subject);
        }
    }

    /// Makes an edit of what is selected once the edits before it, which may change the selection, have landed.
    pub fn edit_selection(self, edit: fn(Self) -> Edit) {
        self.with_selection(edit, async move |edit| _ = self.apply(edit, Reach::Ask, None).await);
    }

    /// Gives what the edit has made, which is then selected and shown.
    pub(super) async fn apply(self, edit: Edit, reach: Reach, place: Option<Point>) -> Vec<Subject> {
        self.analyse().await;
        let Some(change) = self.attempt(&edit, reach, place).await else {
            self.screen.reset_fields();
            return Vec::new();
        };
        if !change.meaning_changes.is_empty() {
            let held = HeldEdit {
                edit,
                change,
                place,
                revision: self.revision.get_untracked(),
            };
            self.screen.popup.set(Some(Popup::ChangedMeaning(Arc::new(held))));
            return Vec::new();
        }
        self.make(&edit, change, place).await
    }

    pub fn accept_held(self, held: Arc<HeldEdit>) {
        self.jobs.push(async move {
            match held.revision == self.revision.get_untracked() {
                true => _ = self.make(&held.edit, held.change.clone(), held.place).await,
                false => self.notices.error(OUTDATED),
            }
        });
    }

    async fn make(self, edit: &Edit, change: Change, place: Option<Point>) -> Vec<Subject> {
        let created = change.created.clone();
        self.accept(edit, change, place);
        self.analyse().await;
        if !created.is_empty() {
            self.uncover_selection(None).await;
        }
        created
    }

    /// What an edit would change, if anything. If it is refused, this says why.
    pub(super) async fn attempt(self, edit: &Edit, reach: Reach, place: Option<Point>) -> Option<Change> {
        if self.is_embedded {
            self.notices
                .tell("This view is read-only. Open it in Tela to change it.");
            return None;
        }
        if untrack(|| self.is_previewing()) {
            self.notices
                .tell("This is a preview. Go back to the design to change it, or keep the preview as a file.");
            return None;
        }
        if let Some(failure) = untrack(|| self.failure()) {
            self.notices.error(format!(
                "That was not done, since {failure}. The YAML can still be edited."
            ));
            return None;
        }
        let revision = self.revision.get_untracked();
        let Answer::Edited(result) = self.ask(Question::Edit(edit.clone(), reach)).await else {
            return None;
        };
        match result {
            _ if revision != self.revision.get_untracked() => self.notices.error(OUTDATED),
            Ok(change) if change.files.is_empty() && change.trial.is_none() && change.choices.is_none() => {}
            Ok(change) => return Some(change),
            Err(EditError::Shared) => self.screen.popup.set(Some(Popup::Shared {
                edit: edit.clone(),
                place,
            })),
            Err(error) => self.notices.error(sentence(&error.to_string())),
        }
        None
    }

    fn accept(self, edit: &Edit, change: Change, place: Option<Point>) {
        let Change {
            files,
            trial,
            choices,
            implementation,
            created,
            notice,
            ..
        } = change;
        let (mut positions, flat) = untrack(|| {
            (
                self.positions(),
                self.design
                    .with(|design| design.layout.get(&design.entry).cloned().unwrap_or_default()),
            )
        });
        // Extracted nodes stand in their new file as they stood here.
        let moved = match edit {
            Edit::Extract { nodes, .. } => nodes
                .iter()
                .filter_map(|name| Some((name.clone(), *flat.get(name)?)))
                .collect(),
            _ => Positions::new(),
        };
        let names: Vec<&String> = created
            .iter()
            .filter_map(|subject| {
                if let Subject::Node(name) = subject {
                    Some(name)
                } else {
                    None
                }
            })
            .collect();
        let mut places = if names.is_empty() {
            Vec::new()
        } else {
            self.places(edit, place, names.len())
        }
        .into_iter();
        // The welcome would hide a new card.
        self.screen
            .is_welcoming
            .update(|is_shown| *is_shown &= names.is_empty());
        for name in names {
            match places.next() {
                Some(point) => positions.insert(name.clone(), point.rounded()),
                None => positions.remove(name),
            };
        }
        self.commit(None, |design| {
            design.files.extend(files);
            design.trials.extend(trial.map(|trial| (design.entry.clone(), trial)));
            *design.positions_mut() = positions;
            design.layout.extend(implementation.clone().map(|path| (path, moved)));
            choices.into_iter().for_each(|choices| design.choices = choices);
        });
        if let (Edit::Implement(node), Some(path)) = (edit, implementation) {
            self.step_into(node.clone(), path);
        }
        let is_type = created
            .first()
            .filter(|_| !matches!(edit, Edit::RenameAt(..)))
            .map(|first| matches!(first, Subject::Type(..)));
        if let Some(is_type) = is_type.filter(|&is_type| is_type != self.screen.shows_types.get_untracked()) {
            self.screen.shows_types.set(is_type);
        }
        if matches!(edit, Edit::Delete(_) | Edit::Cut(_)) || !created.is_empty() {
            self.select_result(created);
            self.screen.show_selection();
        }
        if let Some(notice) = notice {
            self.notices.tell(notice);
        }
    }

    /// The places of the nodes that an edit makes. One that gets none here is put near what it is related to.
    fn places(self, edit: &Edit, pointed: Option<Point>, count: usize) -> Vec<Point> {
        let (sketch, view) = (self.sketch.get_untracked(), self.screen.camera.get_untracked().view());
        let taken: Vec<Rect> = sketch.blocks().iter().map(|block| block.rect).collect();
        let rects = |names: &[String]| Vec::from_iter(names.iter().filter_map(|name| Some(sketch.block(name)?.rect)));
        match edit {
            Edit::Paste(text) | Edit::PasteBack { text, .. } if count > 1 => {
                let copied = self.copied.read_value();
                let is_known = copied.has_text(text) && copied.corners.len() == count;
                let corners = if is_known {
                    copied.corners.clone()
                } else {
                    placement::grid(count)
                };
                placement::together(corners, pointed, view, &taken)
            }
            Edit::Duplicate(names) => {
                let step = placement::beside(&rects(names), &taken);
                rects(names).iter().map(|rect| rect.min + step).collect()
            }
            Edit::Extract { nodes, .. } => Vec::from_iter(placement::middlemost(&rects(nodes))),
            _ => Vec::from_iter(pointed.or_else(|| placement::in_view(view, &taken))),
        }
    }

    pub fn can_undo(self) -> bool {
        self.history.read().can_undo() && !self.is_previewing()
    }

    pub fn can_redo(self) -> bool {
        self.history.read().can_redo() && !self.is_previewing()
    }

    pub fn undo(self) {
        self.travel(Direction::Back);
    }

    pub fn redo(self) {
        self.travel(Direction::Forward);
    }

    /// The file that a step was made in is opened, whichever way the history is walked.
    fn travel(self, direction: Direction) {
        self.jobs.push(async move {
            let present = self.design.get_untracked();
            let left = |other: &Design| {
                let mut left = present.clone();
                left.entry.clone_from(&other.entry);
                left
            };
            let other = self.history.write().step(direction, left);
            if let Some(mut other) = other {
                let is_changed_script = |&(path, source): &(&String, &Source)| {
                    FileKind::of(&present, path) == FileKind::Script
                        && present
                            .files
                            .get(path)
                            .is_some_and(|present_source| present_source != source)
                };
                let script = other.files.iter().find(is_changed_script).map(|(path, _)| path.clone());
                // How the design is looked at is no part of a step.
                for (path, shown) in &present.nesting {
                    let own = other.nesting.entry(path.clone()).or_insert_with(|| shown.clone());
                    (own.is_on, own.folded) = (shown.is_on, shown.folded.clone());
                }
                if matches!(direction, Direction::Back) {
                    self.note_undo(&present, &other);
                }
                (other.name, other.is_strict) = (present.name, present.is_strict);
                self.notices.dismiss_passing();
                self.amend(|design| *design = other);
                script.into_iter().for_each(|path| self.show_script(path));
                self.analyse().await;
            }
        });
    }
}

/// A message of the core as a sentence of its own.
pub(super) fn sentence(message: &str) -> String {
    capitalised(message) + "."
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(characters)
        .collect()
}
