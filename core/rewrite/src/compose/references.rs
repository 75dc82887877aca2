//! The keys of a service that name another service, a network, a volume, a secret or a config.
//!
//! Each name is a relationship, so the canvas draws it and a rename follows it.

use tela_tosca::compose::Kind;

/// A key of a service, with the requirement that stands for it.
pub(super) struct Reference {
    pub requirement: &'static str,
    /// The keys that lead from the service to the value.
    pub keys: &'static [&'static str],
    pub target: Kind,
    pub syntax: ReferenceSyntax,
}

/// How the names and the properties of the relationships are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ReferenceSyntax {
    /// A list of names, or a map from each name to its properties.
    NamesOrMap,
    /// A list of mounts, each in the short or the long syntax.
    Mounts,
    /// A list in which each item is a name, or a map with the name under `source`.
    Sources,
    /// A list of `NAME` or `NAME:VALUE`, where the value is that of this property.
    NamesWith(&'static str),
    /// A single `service:NAME`.
    Namespace,
    /// A single name, or a map with the name under `service`.
    Extends,
}

/// The text before the name of a service in [`ReferenceSyntax::Namespace`].
pub(super) const NAMESPACE_PREFIX: &str = "service:";

const fn reference(
    requirement: &'static str,
    keys: &'static [&'static str],
    target: Kind,
    syntax: ReferenceSyntax,
) -> Reference {
    Reference {
        requirement,
        keys,
        target,
        syntax,
    }
}

/// One for each requirement of the profile's `Service`, in the order of an export.
pub(super) static REFERENCES: [Reference; 12] = [
    reference("extends", &["extends"], Kind::Service, ReferenceSyntax::Extends),
    reference("volume", &["volumes"], Kind::Volume, ReferenceSyntax::Mounts),
    reference(
        "volumes_from",
        &["volumes_from"],
        Kind::Service,
        ReferenceSyntax::NamesWith("mode"),
    ),
    reference("secret", &["secrets"], Kind::Secret, ReferenceSyntax::Sources),
    reference(
        "build_secret",
        &["build", "secrets"],
        Kind::Secret,
        ReferenceSyntax::Sources,
    ),
    reference("config", &["configs"], Kind::Config, ReferenceSyntax::Sources),
    reference("network", &["networks"], Kind::Network, ReferenceSyntax::NamesOrMap),
    reference(
        "network_mode",
        &["network_mode"],
        Kind::Service,
        ReferenceSyntax::Namespace,
    ),
    reference("ipc", &["ipc"], Kind::Service, ReferenceSyntax::Namespace),
    reference("pid", &["pid"], Kind::Service, ReferenceSyntax::Namespace),
    reference("link", &["links"], Kind::Service, ReferenceSyntax::NamesWith("alias")),
    reference(
        "depends_on",
        &["depends_on"],
        Kind::Service,
        ReferenceSyntax::NamesOrMap,
    ),
];
