//! Links that go out, and links that come in.

use leptos::prelude::*;
use tela_core::rehearsal::Mark;
use tela_core::{Design, RestoreError};
use tela_worker::{Answer, Question};

use super::viewpoint::Viewpoint;
use super::{Framing, Mode, Popup, RightTab, State};
use crate::platform::page;

/// The parameter that makes the page a read-only view.
pub(super) const EMBED: &str = "embed";

/// A link that opens what another does, as a read-only view or in the designer.
pub fn with_embedding(link: &str, is_embedded: bool) -> String {
    let (base, fragment) = link.split_once('#').unwrap_or((link, ""));
    let parts = is_embedded.then_some(EMBED).into_iter().chain(fragment.split('&').filter(|part| *part != EMBED));
    format!("{base}#{}", parts.collect::<Vec<&str>>().join("&"))
}

impl State {
    async fn unpack_link(self, link: String) -> Result<Design, String> {
        let cause = match self.ask(Question::Unpack { link }).await {
            Answer::Design(Ok(design)) => return Ok(design),
            Answer::Design(Err(cause)) => cause,
            _ => RestoreError::Damaged.to_string(),
        };
        Err(format!("This link cannot be opened: {cause}. Ask for the link again, or for the file."))
    }

    /// Whether the address bar held a link that could be opened.
    pub async fn follow_link(self) -> bool {
        let (link, pairs) = (page::address(), page::fragment());
        if pairs.is_empty() {
            return false;
        }
        // The link stays in the address bar, and is followed once the worker has loaded.
        if !self.has_worker().await {
            return false;
        }
        if !self.is_embedded {
            page::clear_fragment();
        }
        let design = match self.unpack_link(link).await {
            Ok(design) => design,
            Err(message) => {
                if self.is_embedded {
                    self.screen.failure.set(Some(message))
                } else {
                    self.notices.error(message)
                }
                return false;
            }
        };
        let viewpoint = Viewpoint::read(&pairs, &design.entry);
        if self.is_embedded {
            self.show(design)
        } else {
            self.create_project(design)
        }
        self.look_from(viewpoint);
        true
    }

    fn look_from(self, Viewpoint { trail, selection, area, rehearsal, shows_yaml, shows_flow }: Viewpoint) {
        if trail.iter().all(|visit| self.design.read_untracked().files.contains_key(&visit.file)) {
            self.trail.set(trail);
        }
        self.select(selection);
        if let Some(scenario) = rehearsal {
            self.stage.scenario.set(scenario);
            self.set_mode(Mode::Rehearse);
        }
        if shows_flow != self.findings.flow.read_untracked().is_some() {
            self.toggle_flow();
        }
        self.when_settled(async move {
            self.screen.right.update(|tab| *tab = tab.map(|tab| if shows_yaml { RightTab::Yaml } else { tab }));
            area.into_iter().for_each(|area| self.screen.framing.set(Some(Framing::Area(area))));
        });
    }

    fn viewpoint(self) -> Viewpoint {
        let view = self.screen.camera.get().view();
        let bounds = self.sketch.read().bounds();
        let mut scenario = self.stage.scenario.get();
        // Whoever opens the link lacks the version that the edits are counted from.
        let rehearsal = self.stage.rehearsal.get();
        scenario.marks.extend(
            rehearsal.fates.iter().filter(|fate| fate.change.is_some()).map(|fate| (fate.name.clone(), Mark::Changed)),
        );
        Viewpoint {
            trail: if self.is_previewing() { Vec::new() } else { self.trail() },
            selection: self.selected(),
            area: bounds.filter(|all| !view.contains(all.min) || !view.contains(all.max)).map(|_| view),
            rehearsal: (self.stage.mode.get() == Mode::Rehearse).then_some(scenario),
            shows_yaml: self.screen.right.get() == Some(RightTab::Yaml),
            shows_flow: self.findings.flow.read().is_some(),
        }
    }

    /// The view comes first, so that a link that is cut anywhere is refused.
    pub fn share(self) {
        self.when_settled(async move {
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
            if let Answer::Text(link) = self.ask(Question::Pack { design, base: page::base_address() }).await {
                let view = page::parameters(&untrack(|| self.viewpoint()).pairs());
                let link = if view.is_empty() { link } else { link.replacen('#', &format!("#{view}&"), 1) };
                self.screen.popup.set(Some(Popup::Share(link)));
            }
        });
    }

    pub fn compare_with_link(self, link: String) {
        self.jobs.push(async move {
            match self.unpack_link(link).await {
                Ok(design) => self.compare_with(format!("the link to {}", design.name), design),
                Err(message) => self.notices.error(message),
            }
        });
    }
}
