//! What the nodes of the built-in profile for Docker Compose mean. The profile is `core/tosca/profiles/compose.yaml`.
//!
//! The checks, the cards, the rehearsal and the export all read a Compose design through this module. `text` follows the
//! functions that Compose can express, and `port` and `mount` parse its two short syntaxes.

mod mount;
mod port;
mod text;

use tela_yaml::{Node, Value};

pub use self::mount::{ShortMount, is_volume_name};
pub use self::port::{PortRange, PublishedPort};
pub use self::text::{Inexpressible, MAX_DEPTH, Text, TextPart, ValueReader};
use crate::grammar::{VERSION_KEYNAME, Version};
use crate::project::{COMPOSE_PROFILE_NAME, ProjectFiles};
use crate::service::LoadedService;
use crate::topology::{NodeId, Owner, Relationship, SemanticModel};

/// The property that has the keys which the profile does not model.
pub const OTHER_KEYS: &str = "other_keys";

/// The property that has a node's key in the Compose file, if that is not the node's name.
pub const COMPOSE_KEY: &str = "compose_key";

/// The namespace into which Tela imports the profile.
pub const NAMESPACE: &str = "compose";

/// The item of `imports` that Tela writes for the profile.
pub fn import_definition() -> Value {
    Value::map([
        ("profile", Value::text(COMPOSE_PROFILE_NAME)),
        ("namespace", Value::text(NAMESPACE)),
    ])
}

/// A file that has nothing but the [import](import_definition) of the profile.
pub fn empty_file() -> Value {
    let version = Value::text(Version::V2_0.alias());
    Value::map([
        (VERSION_KEYNAME, version),
        ("imports", Value::list([import_definition()])),
    ])
}

/// Loads a text that imports only built-in profiles.
pub fn load(text: &str) -> Option<LoadedService> {
    let mut project = ProjectFiles::new();
    project.insert("service.yaml", text);
    project.load_service("service.yaml")
}

/// The node types of the profile. Each has a section of its own in a Compose file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Kind {
    Service,
    Network,
    Volume,
    Secret,
    Config,
}

impl Kind {
    /// All kinds, in the usual order of their sections.
    pub const ALL: [Self; 5] = [Self::Service, Self::Network, Self::Volume, Self::Secret, Self::Config];

    /// The name of the node type in the profile.
    pub fn type_name(self) -> &'static str {
        match self {
            Self::Service => "Service",
            Self::Network => "Network",
            Self::Volume => "Volume",
            Self::Secret => "Secret",
            Self::Config => "Config",
        }
    }

    /// The key of the section in a Compose file.
    pub fn section(self) -> &'static str {
        match self {
            Self::Service => "services",
            Self::Network => "networks",
            Self::Volume => "volumes",
            Self::Secret => "secrets",
            Self::Config => "configs",
        }
    }

    /// The kind whose [section](Self::section) has this key.
    pub fn of_section(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.section() == key)
    }

    /// The word for one node in a message.
    pub fn noun(self) -> &'static str {
        self.section().trim_end_matches('s')
    }
}

/// The key in a Compose file that a property of the profile stands for.
pub fn key_of_property(property: &str) -> &str {
    match property {
        "mounts" => "volumes",
        _ => property.strip_suffix("_list").unwrap_or(property),
    }
}

/// Whether Compose allows a text as the key of a service, a network, a volume, a secret or a config.
pub fn is_valid_key(key: &str) -> bool {
    let is_allowed = |character: char| character.is_ascii_alphanumeric() || "._-".contains(character);
    !key.is_empty() && key.chars().all(is_allowed)
}

impl<'a> SemanticModel<'a> {
    /// Whether the service could become a Compose design by importing the profile. It must have no nodes yet, since
    /// Compose could not express those.
    pub fn can_start_compose_design(self) -> bool {
        let document = self.entry().document();
        self.language().has_profiles
            && document.service.is_some()
            && self.topology.nodes.is_empty()
            && !self.types.scope.has_compose_profile()
    }

    /// What a node is in a Compose file, or `None` if its type does not derive from one of the profile.
    pub fn compose_kind(self, node: NodeId) -> Option<Kind> {
        let name = self.types.compose_name(self.topology[node].type_id)?;
        Kind::ALL.into_iter().find(|kind| kind.type_name() == name)
    }

    /// The nodes that have a place in a Compose file, in the order of their own file.
    pub fn compose_nodes(self) -> impl Iterator<Item = (NodeId, Kind)> + use<'a> {
        let nodes = self.types.scope.has_compose_profile().then(|| self.topology.node_ids());
        let with_kind = move |node: NodeId| Some((node, self.compose_kind(node)?));
        nodes.into_iter().flatten().filter_map(with_kind)
    }

    /// The key of a node in its section of a Compose file.
    pub fn compose_key(self, node: NodeId) -> &'a str {
        let assigned = self.compose_property(Owner::Node(node), COMPOSE_KEY);
        assigned.and_then(Node::text).unwrap_or(self.topology.name(node))
    }

    /// The YAML that gives a property of a node or a relationship its value, in the template or in the type.
    pub fn compose_property(self, owner: Owner, name: &str) -> Option<&'a Node> {
        let property = self.members_of_owner(owner)?.properties.get(name)?;
        let assigned = self.assignments_of_owner(owner)?.property(name);
        let value = property.fixed.as_ref().or(assigned).or(self.implied_value(property));
        value.filter(|value| !value.is_null())
    }

    /// The YAML that a node has for a key of Compose: that of each property for the key, and that under `other_keys`.
    pub fn compose_values(self, node: NodeId, key: &str) -> Vec<&'a Node> {
        let owner = Owner::Node(node);
        let properties = self
            .type_of(node)
            .into_iter()
            .flat_map(|node_type| node_type.members.properties.keys());
        let modelled = properties
            .filter(|name| key_of_property(name) == key)
            .filter_map(|name| self.compose_property(owner, name));
        let other_keys = self.compose_property(owner, OTHER_KEYS);
        modelled.chain(other_keys.and_then(|keys| keys.get(key))).collect()
    }

    /// Whether Compose restarts the source of a relationship when it updates the target.
    pub fn compose_restarts_source(self, relationship: &Relationship) -> bool {
        match self.types.compose_name(relationship.members.type_id) {
            Some("WaitsFor") => self.compose_flag(relationship, "restart") == Some(true),
            Some("LinksTo" | "SharesNamespace") => true,
            _ => false,
        }
    }

    /// Whether Compose starts the source of a relationship even if the target does not start.
    pub fn compose_starts_without_target(self, relationship: &Relationship) -> bool {
        self.types.compose_name(relationship.members.type_id) == Some("WaitsFor")
            && self.compose_flag(relationship, "required") == Some(false)
    }

    fn compose_flag(self, relationship: &Relationship, property: &str) -> Option<bool> {
        self.compose_property(Owner::Relationship(relationship.id), property)?
            .boolean()
    }
}
