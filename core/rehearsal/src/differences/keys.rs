//! The keys by which nodes, relationships and their values are matched between two versions of a service.
//!
//! Each key can also be displayed, for the reason of an outcome. That text is never compared.

use std::fmt;

use tela_yaml::Name;

/// A node or a relationship. Nodes have the names that they have in the flattened service.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Element {
    Node(String),
    Relationship {
        source: String,
        requirement: Name,
        /// The node template or the node type that the assignment names, if it names any.
        target: Option<String>,
    },
}

impl Element {
    /// The name of the node, or of the source of the relationship.
    pub fn node(&self) -> &str {
        match self {
            Self::Node(name) | Self::Relationship { source: name, .. } => name,
        }
    }
}

/// Writes `app`, or `app › database → db`.
impl fmt::Display for Element {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Node(name) => formatter.write_str(name),
            Self::Relationship {
                source,
                requirement,
                target,
            } => {
                let target = target.as_deref().unwrap_or("any node");
                write!(formatter, "{source} › {requirement} → {target}")
            }
        }
    }
}

/// Where a value is within a node or a relationship. The default is the empty path, which is the element itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ValuePath(Vec<Segment>);

/// One step of a [`ValuePath`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Segment {
    /// A keyname of TOSCA, such as `type` or `inputs`.
    Keyname(&'static str),
    /// A property, an attribute, a parameter or an artifact.
    Member(Name),
    Capability(Name),
    Interface(Name),
    Operation {
        interface: Name,
        name: Name,
    },
    /// The artifact at this position in an implementation. The first artifact needs no such step.
    Dependency(usize),
    /// The content of the file with this name, which an artifact refers to.
    FileContent(String),
    /// A key inside a value that is a map.
    MapKey(String),
}

impl ValuePath {
    pub(super) fn new(first: Segment) -> Self {
        Self(vec![first])
    }

    pub(super) fn keyname(keyname: &'static str) -> Self {
        Self::new(Segment::Keyname(keyname))
    }

    /// This path with one more step.
    pub(super) fn join(&self, segment: Segment) -> Self {
        let mut path = self.clone();
        path.0.push(segment);
        path
    }
}

/// Writes `port`, `host › num_cpus` or `Standard.create › inputs › user`.
impl fmt::Display for ValuePath {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (position, segment) in self.0.iter().enumerate() {
            if position > 0 {
                formatter.write_str(" › ")?;
            }
            match segment {
                Segment::Keyname(keyname) => formatter.write_str(keyname)?,
                Segment::Member(name) | Segment::Capability(name) | Segment::Interface(name) => {
                    formatter.write_str(name)?
                }
                Segment::Operation { interface, name } => write!(formatter, "{interface}.{name}")?,
                Segment::Dependency(position) => write!(formatter, "dependency {position}")?,
                Segment::FileContent(name) | Segment::MapKey(name) => formatter.write_str(name)?,
            }
        }
        Ok(())
    }
}
