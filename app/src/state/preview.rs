//! The flattened service, shown in place of the design. Nothing that happens to it is saved unless it is kept.

use leptos::prelude::*;
use tela_core::resolved::MeaningChange;
use tela_core::{Design, FlattenError, Flattened, Subject};
use tela_worker::{Answer, Question};

use super::editing::sentence;
use super::{RightTab, State};

#[derive(Clone)]
pub struct Preview {
    /// The design to go back to.
    original: Design,
    /// How many abstract nodes were replaced.
    pub substituted: usize,
    /// What could not be carried over as it was.
    pub notes: Vec<String>,
    pub meaning_changes: Vec<MeaningChange>,
}

/// Names the files of the project that a flattened service does not hold, as a sentence.
pub(super) fn lack(flat: &Flattened) -> Option<String> {
    const MOST_NAMED: usize = 5;
    let named = flat.needs.get(..MOST_NAMED).unwrap_or(&flat.needs).join("`, `");
    let rest = flat.needs.len().saturating_sub(MOST_NAMED);
    let more = if rest > 0 {
        format!(" and {rest} more")
    } else {
        String::new()
    };
    (!named.is_empty()).then(|| format!("The flattened service needs `{named}`{more} beside it."))
}

impl State {
    pub fn preview(self) -> Option<Preview> {
        self.preview.get()
    }

    pub fn is_previewing(self) -> bool {
        self.preview.read().is_some()
    }

    /// The open file flattened. If it cannot be, this says why and shows the node at fault.
    pub async fn flattened(self) -> Option<Flattened> {
        let Answer::Flattened(result) = self.ask(Question::Flatten).await else {
            return None;
        };
        let refuse = |FlattenError { message, node, .. }| {
            self.notices
                .error(format!("This service cannot be flattened: {message}."));
            if let Some(node) = node {
                self.reveal(Subject::Node(node));
                self.screen.right.set(Some(RightTab::Inspector));
            }
        };
        result.map_err(refuse).ok()
    }

    pub fn start_preview(self) {
        self.jobs.push(async move {
            let revision = self.revision.get_untracked();
            let flat = self
                .flattened()
                .await
                .filter(|_| revision == self.revision.get_untracked() && !untrack(|| self.is_previewing()));
            let lack = flat.as_ref().and_then(lack);
            let Some(Flattened {
                path,
                source,
                substitutions,
                notes,
                meaning_changes,
                ..
            }) = flat
            else {
                return;
            };
            let original = self.design.get_untracked();
            let mut design = original.clone();
            design.files.insert(path.clone(), source);
            design.layout.remove(&path);
            design.trials.extend(
                original
                    .trials
                    .get(&original.entry)
                    .map(|values| (path.clone(), values.clone())),
            );
            design.entry = path;
            let notes = notes.iter().map(|note| sentence(note)).chain(lack).collect();
            self.preview.set(Some(Preview {
                original,
                substituted: substitutions.len(),
                notes,
                meaning_changes,
            }));
            self.replace_design(design);
        });
    }

    pub fn end_preview(self) {
        if let Some(Preview { original, .. }) = self.preview.get_untracked() {
            self.preview.set(None);
            self.replace_design(original);
        }
    }

    /// Adds the flattened service to the project as one step, and stays in it.
    pub fn keep_preview(self) {
        self.jobs.push(async move {
            let kept = self.design.get_untracked();
            self.end_preview();
            self.commit(None, |design| *design = kept);
        });
    }

    fn replace_design(self, design: Design) {
        self.design.set(design);
        self.notices.dismiss_passing();
        self.screen.is_welcoming.set(false);
        self.show_other_file();
    }
}
