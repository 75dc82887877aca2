//! The keynames whose value a function may compute in 2.0 (section 10.1), as in `description: { $get_input: text }`.

use tela_yaml::Node;

use super::Call;
use crate::grammar::Version;

/// Each keyname that may be computed, with the type of its value. Keynames that name a type or a file to import are not
/// listed, because their values are needed before any function can be evaluated.
const COMPUTABLE: [(&str, Option<&str>); 20] = [
    ("artifact_version", Some("string")),
    ("call_operation", Some("string")),
    ("capability", Some("string")),
    ("checksum", Some("string")),
    ("checksum_algorithm", Some("string")),
    ("delegate", Some("string")),
    ("description", Some("string")),
    ("directives", Some("list")),
    ("event", Some("string")),
    ("file", Some("string")),
    ("inline", Some("string")),
    ("members", Some("list")),
    ("mime_type", Some("string")),
    // A name, or a name with an index.
    ("node", None),
    ("optional", Some("boolean")),
    ("repository", Some("string")),
    ("required", Some("boolean")),
    ("set_state", Some("string")),
    ("target", Some("string")),
    ("targets", Some("list")),
];

/// A keyname whose value is a function call.
pub struct ComputedKeyname {
    /// The primitive type that the function must return, if only one is allowed.
    pub type_name: Option<&'static str>,
}

impl ComputedKeyname {
    /// Returns `None` unless `value` is a call, and the keyname may have a call as its value.
    pub fn of(keyname: &str, value: &Node, version: Version) -> Option<Self> {
        // A string that starts with `$` is far more likely to be text than a call here.
        if !version.is_2() || value.as_map().is_none() || Call::from_node(value, version).is_none() {
            return None;
        }
        let &(_, type_name) = COMPUTABLE.iter().find(|(name, _)| *name == keyname)?;
        Some(Self { type_name })
    }
}
