//! How a type is presented: its short name, its description, where it comes from, and the family that picks its icon.

use tela_diagram::NodeFamily;
use tela_tosca::dialect::Quirk;
use tela_tosca::project::TypeId;
use tela_tosca::types::Types;

/// The last words of type names that are too general to be shown alone.
const GENERAL_WORDS: [&str; 5] = ["Application", "Runtime", "Compute", "Storage", "Root"];

/// A type belongs to the first family that has a word which is part of the type's name.
const FAMILY_WORDS: [(NodeFamily, &[&str]); 8] = [
    // The links and the connection points of ETSI NFV have the words of other families in their names.
    (
        NodeFamily::Network,
        &["virtuallink", "vducp", "extcp", "vipcp", "virtualcp"],
    ),
    (NodeFamily::Database, &["database", "dbms", "sql", "redis", "mongo"]),
    (
        NodeFamily::Storage,
        &["storage", "volume", "disk", "bucket", "configmap", "secret"],
    ),
    (NodeFamily::Application, &["application", "microservice", "vnf", "app"]),
    (NodeFamily::Software, &["software", "webserver", "runtime"]),
    (
        NodeFamily::Network,
        &[
            "network", "port", "balancer", "link", "subnet", "router", "ingress", "gateway",
        ],
    ),
    (
        NodeFamily::Container,
        &["container", "pod", "docker", "deployment", "cluster"],
    ),
    (
        NodeFamily::Compute,
        &["compute", "server", "machine", "vdu", "host", "platform"],
    ),
];

/// The last word of a type's name, such as `BlockStorage` for `simple:Storage.BlockStorage`.
///
/// A very general word keeps a capitalised word before it, as in `Container.Application`.
pub(crate) fn short_name(type_name: &str) -> &str {
    let local_name = type_name.rsplit(':').next().unwrap_or(type_name);
    let Some((qualifiers, last_word)) = local_name.rsplit_once('.') else {
        return local_name;
    };

    let previous_word_start = qualifiers.rfind('.').map_or(0, |dot| dot + 1);
    let last_two_words = &local_name[previous_word_start..];
    if GENERAL_WORDS.contains(&last_word) && last_two_words.starts_with(char::is_uppercase) {
        last_two_words
    } else {
        last_word
    }
}

/// The description of a type, or else that of its nearest ancestor with one. That of `Root` is not inherited.
pub(crate) fn type_description(types: &Types, id: TypeId) -> String {
    let description = types
        .ancestry(id)
        .filter(|&ancestor| ancestor == id || short_name(types.name(ancestor)) != "Root")
        .find_map(|ancestor| types.scope.definition(ancestor).description.as_deref());
    description.unwrap_or_default().trim().to_owned()
}

/// The name of the profile, the namespace, the archive or the file that defines a type.
pub(crate) fn type_origin(types: &Types, id: TypeId) -> &str {
    let file = types.scope.file(types.name(id).span().file);
    let document = file.document();
    match (&document.profile, &document.archive) {
        _ if types.scope.is_compose_type(id) => "Docker Compose",
        (Some(profile), _) => profile,
        _ if types.scope.is_normative_type(id) => "Normative types",
        _ if file.is_builtin() => "Non-normative types",
        // In such a dialect each type has a file of its own, so the paths would group nothing.
        _ if document.dialect.has(Quirk::OneNamespace) => match types.name(id).rsplit_once('.') {
            Some((namespace, _)) => namespace,
            None => &file.path,
        },
        // In such a dialect the files of all archives have the same name.
        (_, Some(archive)) if document.dialect.has(Quirk::ImportsByArchiveName) => &archive.name,
        _ => &file.path,
    }
}

/// The family of a node type, guessed from its name or else from the names of its ancestors.
pub(crate) fn family_of(types: &Types, id: Option<TypeId>) -> NodeFamily {
    let Some(id) = id else { return NodeFamily::Other };
    match types.compose_name(Some(id)) {
        Some("Service") => return NodeFamily::Container,
        Some("Secret") => return NodeFamily::Secret,
        Some("Config") => return NodeFamily::Configuration,
        _ => {}
    }
    // Software is often called a server.
    let is_software = types.has_ancestor_named(id, &["SoftwareComponent"]);
    let mut families = types
        .ancestry(id)
        .filter_map(|ancestor| family_from_name(types.name(ancestor)));
    let family = families.find(|&family| !is_software || family != NodeFamily::Compute);
    family.unwrap_or(NodeFamily::Other)
}

fn family_from_name(type_name: &str) -> Option<NodeFamily> {
    let last_word = type_name.rsplit('.').next()?.to_lowercase();
    let (family, _) = FAMILY_WORDS
        .iter()
        .find(|(_, words)| words.iter().any(|word| last_word.contains(word)))?;
    Some(*family)
}

#[cfg(test)]
mod tests {
    use super::short_name;

    #[test]
    fn short_names_still_tell_types_apart() {
        assert_eq!(short_name("Compute"), "Compute");
        assert_eq!(short_name("tosca.nodes.Compute"), "Compute");
        assert_eq!(short_name("tosca.nodes.Abstract.Compute"), "Abstract.Compute");
        assert_eq!(short_name("simple:Storage.BlockStorage"), "BlockStorage");
        assert_eq!(short_name("Container.Application"), "Container.Application");
    }
}
