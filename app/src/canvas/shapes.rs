//! Shows the core's shapes, with what the selection and the gesture add to their looks.

use leptos::prelude::*;
use tela_core::picture::{Flag, Looks, Shape};
use tela_core::{Origin, Side, Subject};

use super::scene::Scene;
use crate::gesture::Gesture;

impl Looks for Scene {
    fn classes(&self, subject: &Subject) -> String {
        let is_in = |pairs: &[(String, String)], name: &String| pairs.iter().any(|(group, _)| group == name);
        let mut states = vec![
            ("selected", self.is_selected(subject)),
            ("related", self.hovered.read().as_ref() == Some(subject)),
        ];
        match subject {
            Subject::Node(name) => {
                let fits = self
                    .targets
                    .read()
                    .as_ref()
                    .map(|targets| matches!(targets.nodes.get(name), Some(Ok(_))));
                let is_cause = self
                    .verdicts
                    .with(|verdicts| (!verdicts.causes.is_empty()).then(|| verdicts.causes.contains(name)));
                let (is_reached, is_wiring) = (self.is_reached(name), self.wired.read().is_some());
                states.push((
                    "fits",
                    fits == Some(true) && (is_wiring || self.new_host.read().as_ref() == Some(&Some(name.clone()))),
                ));
                states.push((
                    "misfits",
                    fits.filter(|_| is_wiring).or(is_reached).or(is_cause) == Some(false),
                ));
                states.push(("reached", is_reached == Some(true)));
            }
            Subject::Group(name) => self.regrouping.with(|regrouping| {
                states.extend([
                    ("reached", self.is_reached(name) == Some(true)),
                    ("joined", is_in(&regrouping.joins, name)),
                    ("left", is_in(&regrouping.leaves, name)),
                ]);
            }),
            _ => {}
        }
        states
            .into_iter()
            .filter(|&(_, holds)| holds)
            .fold(self.verdicts.read().classes(subject), |classes, (class, _)| {
                classes + " " + class
            })
    }

    fn is_selected(&self, subject: &Subject) -> bool {
        self.selected.read().contains(subject)
    }

    fn flag(&self, node: &str) -> Option<Flag> {
        self.verdicts.read().flag(node)
    }

    fn shows_spare(&self, node: &str) -> bool {
        self.unfolded.read().as_deref() == Some(node)
    }

    fn fits(&self, node: Option<&str>, side: Side, port: &str) -> bool {
        let (targets, origin) = (self.targets.read(), self.wired.read());
        let Some((targets, origin)) = targets.as_ref().zip(origin.as_ref()) else {
            return false;
        };
        let ports = match node {
            None if side == Side::Requirement => Some(&targets.outer_requirements),
            Some(node) if matches!(origin, Origin::Boundary(Side::Requirement, _)) == (side == Side::Requirement) => {
                targets.nodes.get(node).and_then(|verdict| verdict.as_ref().ok())
            }
            _ => None,
        };
        ports.is_some_and(|ports| ports.iter().any(|other| other == port))
    }
}

/// The start of the line that is being drawn.
pub(super) fn wired(gesture: &Gesture) -> Option<Origin> {
    if let Gesture::Wiring { origin, .. } = gesture {
        Some(origin.clone())
    } else {
        None
    }
}

/// The markup is the core's, which has escaped the user's text. A card that only moves keeps its elements.
pub(super) fn shape(shape: Memo<Shape>) -> AnyView {
    let Shape { node, label, .. } = shape.get_untracked();
    let (is_card, markup) = (node.is_some(), Memo::new(move |_| shape.read().markup.clone()));
    view! {
        <g
            class=move || shape.read().class.clone()
            data-node=node
            role=label.map(|_| if is_card { "group" } else { "img" })
            tabindex=is_card.then_some("0")
            aria-label=move || shape.read().label.clone()
            aria-current=move || is_card.then(|| shape.read().class.split(' ').any(|class| class == "selected").to_string())
            transform=move || {
                is_card.then(|| shape.with(|shape| format!("translate({} {})", shape.at.x.round(), shape.at.y.round())))
            }
            inner_html=markup
        ></g>
    }
    .into_any()
}
