//! Links that go out, and links that come in.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::rehearsal::Mark;
use tela_core::{Design, Extras, RestoreError, SharedLink};
use tela_worker::{Answer, Question};

use super::viewpoint::Viewpoint;
use super::{Framing, Item, LeftTab, Mode, Popup, RightTab, State};
use crate::platform::page;

/// The parameter that makes the page a read-only view.
pub(super) const EMBED: &str = "embed";

/// What the Share dialog makes its links of.
pub struct Snapshot {
    pub(super) design: Design,
    /// The parameters of the view.
    view: String,
}

/// A link that opens what another does, as a read-only view or in the designer.
pub fn with_embedding(link: &str, is_embedded: bool) -> String {
    let (base, fragment) = link.split_once('#').unwrap_or((link, ""));
    let parts = is_embedded
        .then_some(EMBED)
        .into_iter()
        .chain(fragment.split('&').filter(|part| *part != EMBED));
    format!("{base}#{}", parts.collect::<Vec<&str>>().join("&"))
}

impl State {
    pub(super) async fn unpack_link(self, link: String) -> Result<Design, String> {
        let cause = match self.ask(Question::Unpack { link }).await {
            Answer::Design(Ok(design)) => return Ok(design),
            Answer::Design(Err(cause)) => cause,
            _ => RestoreError::Damaged.to_string(),
        };
        Err(format!(
            "This link cannot be opened: {cause}. Ask for the link again, or for the file."
        ))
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
        let design = match self.unpack_link(link.clone()).await {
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
        self.tell_unsent();
        if !self.is_embedded {
            self.offer_merge(link).await;
        }
        true
    }

    /// Says which files the sender has kept back.
    pub(super) fn tell_unsent(self) {
        const MOST_NAMED: usize = 3;
        let paths = self
            .design
            .with_untracked(|design| Vec::from_iter(design.lacking().map(|path| format!("`{path}`"))));
        let text = match paths.len() {
            0 => return,
            1..=MOST_NAMED => format!("The sender left out {}.", paths.join(", ")),
            count => format!(
                "The sender left out {} and {} more.",
                paths[..MOST_NAMED].join(", "),
                count - MOST_NAMED
            ),
        };
        if self.is_embedded {
            self.notices.tell(text);
        } else {
            self.notices.offer(text, Item::new("Show", move || self.show_unsent()));
        }
    }

    /// A read-only view has no list of files.
    pub fn show_unsent(self) {
        if self.is_embedded {
            self.tell_unsent()
        } else {
            self.screen.left.set(Some(LeftTab::Files))
        }
    }

    /// An artifact whose file was left out then counts as missing.
    pub fn forget_left_out(self) {
        self.jobs
            .push(async move { self.commit(None, |design| design.left_out.clear()) });
    }

    fn look_from(
        self,
        Viewpoint {
            trail,
            selection,
            area,
            rehearsal,
            shows_yaml,
            shows_flow,
        }: Viewpoint,
    ) {
        if trail
            .iter()
            .all(|visit| self.design.read_untracked().files.contains_key(&visit.file))
        {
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
            self.screen
                .right
                .update(|tab| *tab = tab.map(|tab| if shows_yaml { RightTab::Yaml } else { tab }));
            area.into_iter()
                .for_each(|area| self.screen.framing.set(Some(Framing::Area(area))));
        });
    }

    fn viewpoint(self) -> Viewpoint {
        let view = self.screen.camera.get().view();
        let bounds = self.sketch.read().bounds();
        let mut scenario = self.stage.scenario.get();
        // Whoever opens the link lacks the version that the edits are counted from.
        let rehearsal = self.stage.rehearsal.get();
        scenario.marks.extend(
            rehearsal
                .node_outcomes
                .iter()
                .filter(|node_outcome| node_outcome.change.is_some())
                .map(|node_outcome| (node_outcome.name.clone(), Mark::Changed)),
        );
        Viewpoint {
            trail: if self.is_previewing() { Vec::new() } else { self.trail() },
            selection: self.selected(),
            area: bounds
                .filter(|all| !view.contains(all.min) || !view.contains(all.max))
                .map(|_| view),
            rehearsal: (self.stage.mode.get() == Mode::Rehearse).then_some(scenario),
            shows_yaml: self.screen.right.get() == Some(RightTab::Yaml),
            shows_flow: self.findings.flow.read().is_some(),
        }
    }

    /// The view comes first, so that a link that is cut anywhere is refused.
    pub async fn link_to(self, Snapshot { design, view }: &Snapshot, extras: Extras) -> Option<SharedLink> {
        let question = Question::Pack {
            design: design.clone(),
            base: page::base_address(),
            extras,
        };
        let Answer::Link(mut shared) = self.ask(question).await else {
            return None;
        };
        if !untrack(|| self.is_read_only()) {
            self.keep_link(shared.version.clone(), shared.link.clone(), true);
            self.amend_view(|design| design.note_sent(shared.version.clone()));
        }
        if !view.is_empty() {
            shared.link = shared.link.replacen('#', &format!("#{view}&"), 1);
        }
        Some(*shared)
    }

    pub fn share(self) {
        self.when_settled(async move {
            let mut design = self.design.get_untracked();
            // The positions of nodes that are gone would only lengthen the link.
            if let (Some(positions), true) = (
                design.layout.get_mut(&design.entry),
                self.findings.is_readable.get_untracked(),
            ) {
                *positions = self
                    .findings
                    .graph
                    .read_untracked()
                    .nodes
                    .iter()
                    .filter_map(|node| positions.remove_entry(&node.name))
                    .collect();
            }
            let snapshot = Snapshot {
                design,
                view: page::parameters(&untrack(|| self.viewpoint()).pairs()),
            };
            if let Some(first) = self.link_to(&snapshot, Extras::default()).await {
                self.screen
                    .popup
                    .set(Some(Popup::Share(Arc::new(snapshot), Arc::new(first))));
            }
        });
    }

    pub fn compare_with_link(self, link: String) {
        self.jobs.push(async move {
            match self.unpack_link(link).await {
                Ok(design) => self.compare_with_newer(format!("the link to {}", design.name), design),
                Err(message) => self.notices.error(message),
            }
        });
    }
}
