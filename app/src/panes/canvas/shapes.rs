//! Shows the core's shapes, with the CSS classes that the selection and the gesture add to them.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::diagram::{Appearance, Element, Point, StatusLabel, SvgShape};
use tela_core::{ConnectionStart, PortSide};

use super::drag::HostChange;
use super::scene::Scene;

/// A CSS class, and whether it applies.
type Class = (&'static str, bool);

fn node_classes(scene: &Scene, name: &String) -> [Class; 3] {
    // Each of these is `None` while it says nothing about any node.
    let is_target = scene
        .targets
        .read()
        .as_ref()
        .map(|targets| matches!(targets.nodes.get(name), Some(Ok(_))));
    let is_policy_target = scene.is_policy_target(name);
    let is_cause = scene
        .annotations
        .with(|all| (!all.causes.is_empty()).then(|| all.causes.contains(name)));

    let is_connecting = scene.line_origin.read().is_some();
    let is_new_host = || matches!(&*scene.drag.host_change.read(), Some(HostChange::Onto(host)) if host == name);
    let is_relevant = is_target.filter(|_| is_connecting).or(is_policy_target).or(is_cause);
    [
        ("fits", is_target == Some(true) && (is_connecting || is_new_host())),
        ("misfits", is_relevant == Some(false)),
        ("reached", is_policy_target == Some(true)),
    ]
}

fn group_classes(scene: &Scene, name: &String) -> [Class; 3] {
    let membership_changes = scene.drag.membership_changes.read();
    let is_in = |memberships: &[(String, String)]| memberships.iter().any(|(group, _)| group == name);
    [
        ("reached", scene.is_policy_target(name) == Some(true)),
        ("joined", is_in(&membership_changes.joins)),
        ("left", is_in(&membership_changes.leaves)),
    ]
}

impl Appearance for Scene {
    fn classes(&self, element: &Element) -> String {
        let mut candidates = vec![
            ("selected", self.is_selected(element)),
            ("related", self.hovered_line.read().as_ref() == Some(element)),
        ];
        match element {
            Element::Node(name) => candidates.extend(node_classes(self, name)),
            Element::Group(name) => candidates.extend(group_classes(self, name)),
            _ => {}
        }

        let mut classes = self.annotations.read().classes(element);
        for (class, applies) in candidates {
            if applies {
                classes.push(' ');
                classes.push_str(class);
            }
        }
        classes
    }

    fn is_selected(&self, element: &Element) -> bool {
        self.selected.read().contains(&self.diagram.subject_of(element.clone()))
    }

    fn status(&self, node: &str) -> Option<StatusLabel> {
        self.annotations.read().status(node)
    }

    fn is_expanded(&self, node: &str) -> bool {
        self.expanded_cards.read().iter().any(|name| name == node)
    }

    fn image(&self, path: &str) -> Option<Arc<str>> {
        self.annotations.read().image(path)
    }

    fn accepts_connection(&self, node: Option<&str>, side: PortSide, port: &str) -> bool {
        let (targets, origin) = (self.targets.read(), self.line_origin.read());
        let Some((targets, origin)) = targets.as_ref().zip(origin.as_ref()) else {
            return false;
        };
        // A line from a requirement of the boundary ends at a node's requirement. All others end at a capability.
        let target_side = match origin {
            ConnectionStart::Boundary(PortSide::Requirement, _) => PortSide::Requirement,
            _ => PortSide::Capability,
        };
        let ports = match node {
            None if side == PortSide::Requirement => Some(&targets.outer_requirements),
            Some(node) if side == target_side => targets.nodes.get(node).and_then(|ports| ports.as_ref().ok()),
            _ => None,
        };
        ports.is_some_and(|ports| ports.iter().any(|fitting| fitting == port))
    }
}

/// The markup comes from the core, which has escaped the user's text. A card that only moves keeps its elements.
pub(super) fn shape(shape: Memo<SvgShape>) -> AnyView {
    let SvgShape { node, label, .. } = shape.get_untracked();
    let is_card = node.is_some();
    let markup = Memo::new(move |_| shape.read().markup.clone());
    let is_selected = move || shape.read().class.split(' ').any(|class| class == "selected");
    let translation = move || {
        let at = shape.read().origin;
        (is_card || at != Point::default()).then(|| format!("translate({} {})", at.x.round(), at.y.round()))
    };
    view! {
        <g
            class=move || shape.read().class.clone()
            data-node=node
            role=label.map(|_| if is_card { "group" } else { "img" })
            tabindex=is_card.then_some("0")
            aria-label=move || shape.read().label.clone()
            aria-current=move || is_card.then(|| is_selected().to_string())
            transform=translation
            inner_html=markup
        ></g>
    }
    .into_any()
}
