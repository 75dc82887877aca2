//! Moving the project to TOSCA 2.0.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::{Package, UnreadableFile};
use tela_worker::{Answer, Proposal, Question};

use super::{FileKind, Popup, State};

impl State {
    /// Shows what would change. Nothing does until it is [accepted](Self::upgrade).
    pub fn propose_upgrade(self) {
        self.jobs.push(async move {
            let (design, revision) = (self.design.get_untracked(), self.revision.get_untracked());
            let others = design
                .files
                .keys()
                .filter(|path| FileKind::of(&design, path) == FileKind::Tosca);
            let undecodable = design.binaries.keys().filter(|path| Package::is_yaml(path));
            let paths = [&design.entry]
                .into_iter()
                .chain(others)
                .chain(undecodable)
                .cloned()
                .collect();
            let Answer::Upgrade(proposal) = self.ask(Question::Upgrade(paths)).await else {
                return;
            };
            match proposal.upgrade.unreadable.first() {
                Some(UnreadableFile { path, cause, .. }) => {
                    self.notices.error(format!(
                        "`{path}` cannot be read ({cause}), and would be left as 1.x. Mend it first."
                    ));
                }
                None => self.screen.popup.set(Some(Popup::Upgrade(proposal.into(), revision))),
            }
        });
    }

    /// All the files change in one step.
    pub fn upgrade(self, proposal: Arc<Proposal>, revision: u64) {
        self.try_job(async move {
            if revision != self.revision.get_untracked() {
                return Err("the project changed in the meantime, so it was not upgraded".to_owned());
            }
            let files = proposal.upgrade.files.clone();

            self.commit(None, |design| design.files.extend(files));
            self.notices.tell("Upgraded to TOSCA 2.0. Undo takes it back.");
            Ok(())
        });
    }
}
