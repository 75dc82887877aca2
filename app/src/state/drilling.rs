//! Going from an abstract node into its implementation, and back.

use leptos::prelude::*;
use tela_core::Subject;
use tela_worker::Visit;

use super::State;

impl State {
    pub fn trail(self) -> Vec<Visit> {
        self.trail.get()
    }

    /// The file that the trail starts from, which has the trial values.
    pub(super) fn outermost(self) -> String {
        self.trail
            .read()
            .first()
            .map_or_else(|| self.entry(), |visit| visit.file.clone())
    }

    pub fn enter(self, node: String, implementation: String) {
        self.jobs.push(async move {
            self.step_into(node, implementation);
            self.analyse().await;
        });
    }

    pub fn choose_and_enter(self, node: String, implementation: String) {
        self.jobs.push(async move {
            self.commit(None, |design| {
                design.choices.implement(&design.entry, &node, &implementation)
            });
            self.enter(node, implementation);
        });
    }

    pub(super) fn step_into(self, node: String, implementation: String) {
        let visit = Visit {
            file: untrack(|| self.entry()),
            node,
            implementation: implementation.clone(),
        };
        self.trail.write().push(visit);
        self.go(implementation);
    }

    /// Goes back to the file at a depth of the trail, and selects the node that it was left through.
    pub fn climb(self, depth: usize) {
        self.jobs.push(async move {
            let left = self.trail.read_untracked().get(depth).cloned();
            if let Some(Visit { file, node, .. }) = left {
                self.trail.write().truncate(depth);
                self.go(file);
                self.select(vec![Subject::Node(node)]);
                self.analyse().await;
            }
        });
    }

    /// An implementation may lead to itself, so the file need not be another one.
    fn go(self, path: String) {
        self.history.write().end_run();
        self.screen.is_welcoming.set(false);
        match untrack(|| self.entry()) == path {
            true => self.show_other_file(),
            false => self.amend_view(|design| design.entry = path),
        }
    }

    /// Keeps as much of the trail as leads to the open file.
    pub(super) fn shorten_trail(self) {
        let entry = untrack(|| self.entry());
        self.trail.update(|trail| {
            trail.truncate(
                trail
                    .iter()
                    .rposition(|visit| visit.implementation == entry)
                    .map_or(0, |at| at + 1),
            )
        });
    }
}
