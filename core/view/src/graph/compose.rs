//! What the card of a Compose service shows: its image with a logo, and the ports that it publishes.

use tela_diagram::{Fulfilment, GraphNode};
use tela_tosca::compose::{Kind, ValueReader};
use tela_tosca::topology::{NodeId, Owner, SemanticModel};
use tela_yaml::Node;

use super::logos::logo_of_image;

/// These have a port only once they are assigned, which the form can do. Showing them all would cover the cards below.
const RARE_REQUIREMENTS: [&str; 7] = [
    "build_secret",
    "link",
    "volumes_from",
    "network_mode",
    "ipc",
    "pid",
    "extends",
];

/// Leaves the card of any other node as it is.
pub(super) fn add_details(model: SemanticModel, node: NodeId, card: &mut GraphNode) {
    if model.compose_kind(node) != Some(Kind::Service) {
        return;
    }
    card.requirements
        .retain(|port| port.fulfilment != Fulfilment::Optional || !RARE_REQUIREMENTS.contains(&port.name.as_str()));
    // A card shows its last requirements first, and the profile lists the most used ones first.
    card.requirements.reverse();

    let mut reader = ValueReader::new(model);
    let mut show = |yaml: &Node| reader.text_to_show(yaml, Owner::Node(node));
    let value = |key: &str| model.compose_values(node, key).first().copied();

    let image = value("image").and_then(&mut show);
    if let Some((outline, family)) = image.as_deref().and_then(logo_of_image) {
        card.logo = Some(outline.to_owned());
        card.family = family;
    }
    let built = value("build").map(|build| build.get("context").and_then(&mut show).unwrap_or(".".to_owned()));
    let source = image.as_deref().map(without_registry).map(str::to_owned);
    let source = source.or(built.map(|context| format!("built from {context}")));
    card.details.push(source.unwrap_or_else(|| card.type_label.clone()));

    let mut ports: Vec<String> = Vec::new();
    for (item, owner) in reader.items(node, "ports") {
        ports.extend(match reader.port(&item, owner) {
            Some((Ok(port), _)) => Some(port.host.map_or_else(
                || port.container.to_string(),
                |host| format!("{host}:{}", port.container),
            )),
            _ => reader.text_to_show(&item, owner),
        });
    }
    ports.dedup();
    card.details.extend((!ports.is_empty()).then(|| ports.join(", ")));
}

/// `azure-sql-edge:1` for `mcr.microsoft.com/azure-sql-edge:1`. A card has no room for the registry or for a digest.
fn without_registry(image: &str) -> &str {
    let image = image.split('@').next().unwrap_or(image);
    let in_registry = image.split_once('/').filter(|(first, _)| first.contains(['.', ':']));
    in_registry.map_or(image, |(_, name)| name)
}
