//! Detects the TOSCA version of pasted text, which seldom declares one.

use tela_tosca::ast::{Call, TypeKind};
use tela_tosca::grammar::{VERSION_KEYNAME, Version};
use tela_tosca::project::{Lookup, ProjectFiles, Scope};
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Entry, Node};

/// The version that pasted text is written in. Text that shows no sign of either major version is taken to be in the
/// version of the entry file.
pub(super) fn pasted_version(model: SemanticModel, root: &Node) -> Version {
    let entry_version = model.entry_version();
    let nearest_simple_profile = entry_version.min(Version::V1_3);
    let guess = match version_of_service_keyname(root) {
        Some(version) if version.can_upgrade() => nearest_simple_profile,
        Some(version) => version,
        None if has_2_0_functions(root) => Version::V2_0,
        None if entry_version.can_upgrade() || has_signs_of_1_x(model, root) => nearest_simple_profile,
        None => entry_version,
    };
    let declared = root
        .get(VERSION_KEYNAME)
        .and_then(Node::text)
        .and_then(Version::from_name);
    declared
        .filter(|declared| declared.is_compatible_with(guess))
        .unwrap_or(guess)
}

/// A version that matches the key `service_template` or `topology_template` in `root`, if it has either.
pub(super) fn version_of_service_keyname(root: &Node) -> Option<Version> {
    Version::ALL
        .into_iter()
        .find(|version| root.get(version.service_keyname()).is_some())
}

/// A string such as `$HOME` is no sign of 2.0. Neither is a map with such a key, unless it is surely a function.
fn has_2_0_functions(root: &Node) -> bool {
    let is_sign = |call: &Call| call.node.as_map().is_some() && is_surely_function(call);
    Call::all_in(root, Version::V2_0).iter().any(is_sign)
}

/// A property may well be called `token` or `join`, but its value is then seldom a list.
fn is_surely_function(call: &Call) -> bool {
    let name = call.bare_name();
    let has_list = call
        .node
        .entries()
        .first()
        .is_some_and(|entry| entry.value.as_list().is_some());
    name.starts_with("get_") || (has_list && ["concat", "join", "token"].contains(&name))
}

/// Whether text has a function, a type or a keyname that only 1.x has.
fn has_signs_of_1_x(model: SemanticModel, root: &Node) -> bool {
    if Call::all_in(root, Version::V1_3).iter().any(is_surely_function) {
        return true;
    }

    // An empty 1.3 file knows exactly the normative types of 1.x.
    let mut project = ProjectFiles::new();
    project.insert("", format!("{VERSION_KEYNAME}: {}", Version::V1_3.alias()).as_str());
    let Some(normative) = project.file("").map(|file| Scope::new(&project, file)) else {
        return false;
    };
    let is_1_x_type = |kind: TypeKind, name: &str| {
        entry_file_lacks_type(model, kind, name) && normative.lookup(normative.entry().id, kind, name).found().is_some()
    };

    let templates = root.get("node_templates").unwrap_or(root).entries();
    let mut node_types = templates
        .iter()
        .filter_map(|template| template.value.get("type")?.text());
    node_types.any(|name| is_1_x_type(TypeKind::Node, name)) || has_1_x_entry(root, is_1_x_type)
}

fn entry_file_lacks_type(model: SemanticModel, kind: TypeKind, name: &str) -> bool {
    match model.types.scope.lookup(model.entry().id, kind, name) {
        Lookup::Found(_) => false,
        // An import that could not be found may define a short name such as `Compute`, but hardly a normative one.
        Lookup::Unknown => name.starts_with("tosca."),
        Lookup::Undefined => true,
    }
}

/// Whether any entry, at any depth, has a keyname that only 1.x has, or the full name of a 1.x type.
fn has_1_x_entry(root: &Node, is_1_x_type: impl Fn(TypeKind, &str) -> bool) -> bool {
    let is_full_name = |name: &str| name.starts_with("tosca.") || name.starts_with("tosca:");
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        for Entry { key, value } in node.entries() {
            let is_sign = match (key.text(), value.text()) {
                // The keys below these are the user's own, and are no keynames.
                (Some("properties" | "attributes" | "metadata"), _) => continue,
                (Some("type" | "node" | "capability" | "relationship"), Some(name)) => {
                    is_full_name(name) && TypeKind::ALL.into_iter().any(|kind| is_1_x_type(kind, name))
                }
                (Some("occurrences" | "constraints"), _) => value.as_list().is_some(),
                (Some("node_filter"), _) => value.get("properties").or(value.get("capabilities")).is_some(),
                _ => false,
            };
            if is_sign {
                return true;
            }
            pending.push(value);
        }
        pending.extend(node.items());
    }
    false
}
