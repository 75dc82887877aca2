//! Questions to the worker, and what the page says and does when one gets no answer.

use leptos::prelude::*;
use tela_worker::{Answer, Question};

use super::State;
use crate::platform::files::{self, file_name};
use crate::platform::worker::{Failure, Status};

/// What a question is for, which decides how its failure is told.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Motive {
    /// The problems and the graph. Without them the page has no verdict.
    Analysis,
    /// Details of the same analysis, which are not asked for while that fails.
    Detail,
    /// What the page asks on its own about other files.
    Background,
    /// What the user has asked for.
    Command,
}

impl Motive {
    fn of(question: &Question) -> Self {
        match question {
            Question::Problems | Question::Report => Self::Analysis,
            Question::Form(_) | Question::Hover(_) | Question::Completions(_) | Question::Targets(_) => Self::Detail,
            Question::Ping | Question::Inventory | Question::Tally { .. } | Question::Profiles(_) => Self::Background,
            _ => Self::Command,
        }
    }
}

impl State {
    /// The question goes out at once, whether or not the answer is awaited yet. If the worker fails, the user is told,
    /// and the answer is [`Answer::Nothing`].
    pub(super) fn ask(self, question: Question) -> impl Future<Output = Answer> + use<> {
        let (motive, revision) = (Motive::of(&question), self.revision.get_untracked());
        let is_futile = matches!(motive, Motive::Analysis | Motive::Detail)
            && self.findings.failed_revision.get_value() == Some(revision);
        let trail = if untrack(|| self.is_previewing()) {
            Vec::new()
        } else {
            self.trail.get_untracked()
        };
        let answer = (!is_futile).then(|| {
            self.core
                .read_value()
                .ask(&self.design.read_untracked(), &trail, question)
        });
        async move {
            let Some(answer) = answer else { return Answer::Nothing };
            answer.await.unwrap_or_else(|failure| {
                self.note_failure(motive, revision, failure);
                Answer::Nothing
            })
        }
    }

    fn note_failure(self, motive: Motive, revision: u64, failure: Failure) {
        match motive {
            Motive::Analysis if revision >= self.findings.opened.get_value() => {
                // Whoever stops the wait does not want it to begin again for what was typed meanwhile.
                let revision = if failure == Failure::Stopped {
                    self.revision.get_untracked()
                } else {
                    revision
                };
                self.findings.failed_revision.set_value(Some(revision));
                self.findings.failure.set(Some(failure));
            }
            Motive::Command if failure == Failure::Hung => {
                self.core.read_value().lift_limit();
                self.notices.error(format!(
                    "That was not done, since {failure}. Repeat it to wait with no limit."
                ));
            }
            Motive::Command => self.notices.error(format!("That was not done, since {failure}.")),
            _ => {}
        }
    }

    /// Waits for the worker to load, and says whether it has.
    pub(super) async fn has_worker(self) -> bool {
        self.ask(Question::Ping).await;
        !matches!(*self.worker_status.read_untracked(), Status::Unavailable(_))
    }

    /// Why nothing is known of the open file as it is now.
    pub fn failure(self) -> Option<Failure> {
        match self.worker_status.get() {
            Status::Unavailable(failure) => Some(failure),
            _ => self.findings.failure.get(),
        }
    }

    /// Whether the problems may be shown as the verdict on the open file. Those of a moment ago may, while it is typed.
    pub fn has_verdict(self) -> bool {
        let is_overdue = *self.worker_status.read() != Status::Responsive && !self.is_checked();
        self.findings.has_report.get() && self.failure().is_none() && !is_overdue
    }

    /// What a pane says in place of `content` that it does not have.
    pub fn absence_of(self, content: &str) -> String {
        match self.failure() {
            Some(_) => format!("Tela cannot show {content} until its analysis works again."),
            None if !self.findings.has_report.get() => "Reading the file…".to_owned(),
            None if self.is_open_file_conflicted() => format!("Resolve the conflicts to see {content} here."),
            None if !self.findings.is_readable.get() => format!("Mend the YAML to see {content} here."),
            None if self.is_busy() => "Working…".to_owned(),
            None => format!("Tela could not work out {content}."),
        }
    }

    pub fn stop_waiting(self) {
        self.core.read_value().stop();
    }

    /// Whoever tries again after a hang gets to see whether it was a long job after all.
    pub fn try_again(self) {
        if matches!(
            self.findings.failure.get_untracked(),
            Some(Failure::Hung | Failure::Stopped)
        ) {
            self.core.read_value().lift_limit();
        }
        match self.worker_status.get_untracked() {
            Status::Unavailable(_) => self.reload_worker(),
            _ => self.analyse_again(),
        }
    }

    /// Does nothing unless the worker could not be loaded.
    pub fn reload_worker(self) {
        self.core.read_value().reload();
    }

    fn analyse_again(self) {
        self.findings.forget_failure();
        self.jobs.push(self.analyse());
    }

    /// Makes up for what was left undone, once the worker is no longer unavailable.
    pub(super) fn follow_worker(self) {
        let is_unavailable = Memo::new(move |_| matches!(*self.worker_status.read(), Status::Unavailable(_)));
        let resume = move || {
            self.analyse_again();
            self.jobs.push(async move {
                if !self.is_embedded {
                    self.refresh_profiles().await;
                }
                // A view keeps its link in the address bar after it has opened it.
                if !self.is_embedded || self.revision.get_untracked() == 0 {
                    self.follow_link().await;
                }
            });
        };
        Effect::watch(
            move || is_unavailable.get(),
            move |&is_unavailable, _, _: Option<()>| {
                if !is_unavailable {
                    resume();
                }
            },
            false,
        );
    }

    /// Downloads what the text pane shows. That waits for the edits under way, but not for a worker that may hang.
    pub fn download_text(self) {
        if matches!(*self.worker_status.read_untracked(), Status::Slow { .. }) {
            let (path, source) = untrack(|| self.shown_text());
            files::download(file_name(&path), files::blob(&source.encode()));
        } else {
            self.download_shown();
        }
    }
}
