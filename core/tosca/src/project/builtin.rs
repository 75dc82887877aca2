//! The files that every project has: the primitive types, those of 1.x and its dialects, and the 2.0 simple profile.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, LazyLock};

use tela_text::FileId;
use tela_yaml::{Name, Node};

use super::File;
use crate::ast::{TypeDefinition, TypeKind};

pub(super) const COUNT: u32 = 8;

macro_rules! builtin {
    ($id:literal, $name:literal) => {
        LazyLock::new(|| {
            File::new(
                FileId($id),
                concat!("tela:", $name),
                include_str!(concat!("../../profiles/", $name)).into(),
            )
        })
    };
}

pub(super) static PRIMITIVES: LazyLock<Arc<File>> = builtin!(0, "primitives.yaml");
pub(super) static NORMATIVE: LazyLock<Arc<File>> = builtin!(1, "simple-1.3.yaml");
/// What differs before 1.3. Its types take the place of those of the same name in [`NORMATIVE`].
pub(super) static LEGACY: LazyLock<Arc<File>> = builtin!(2, "simple-legacy.yaml");
pub(super) static SIMPLE_2: LazyLock<Arc<File>> = builtin!(3, "simple-2.0.yaml");
/// They give way to a project's own types, also to those that a missing import may have.
pub(super) static NON_NORMATIVE: LazyLock<Arc<File>> = builtin!(4, "simple-non-normative.yaml");
static ALIEN4CLOUD: LazyLock<Arc<File>> = builtin!(5, "alien4cloud.yaml");
static INFRASTRUCTURE_MANAGER: LazyLock<Arc<File>> = builtin!(6, "infrastructure-manager.yaml");
static UNFURL: LazyLock<Arc<File>> = builtin!(7, "unfurl.yaml");

pub const SIMPLE_2_NAMES: [&str; 2] = ["org.oasis-open.simple:2.0", "org.oasis-open.tosca.simple:2.0"];

/// The full name for each short name of a normative type.
pub(super) type ShortNames = HashMap<TypeKind, BTreeMap<String, Name>>;

/// Where two types share a short name, the one in the earlier file has it.
pub(super) fn short_names(files: &[Arc<File>]) -> ShortNames {
    let mut names = ShortNames::new();
    for definition in files.iter().flat_map(|file| &file.document().types) {
        for short in short_names_of(definition) {
            names
                .entry(definition.kind)
                .or_default()
                .entry(short.to_owned())
                .or_insert(definition.name.clone());
        }
    }
    names
}

/// `tosca.nodes.network.Port` is also `network.Port` and `Port`. Irregular ones are in the type's metadata.
fn short_names_of<'a>(definition: &'a TypeDefinition) -> impl Iterator<Item = &'a str> {
    let next = |name: &&'a str| {
        name.split_once('.')
            .filter(|(first, _)| first.starts_with(char::is_lowercase))
            .map(|(_, rest)| rest)
    };
    let irregular = definition
        .metadata
        .as_ref()
        .and_then(|metadata| metadata.get("short_name"))
        .and_then(Node::text);
    std::iter::successors(Some(definition.name.as_str()), next)
        .skip(2)
        .chain(irregular)
}

/// 1.x also names a primitive type with the prefix `tosca:`, or by its tag in YAML (1.3 sections 3.3.1 and 3.3.2).
pub(super) fn plain_primitive_name(name: &str) -> &str {
    match name.strip_prefix("tag:yaml.org,2002:") {
        Some("str") => "string",
        Some("int") => "integer",
        Some("bool") => "boolean",
        Some(same @ ("float" | "timestamp" | "null")) => same,
        _ => name.strip_prefix("tosca:").unwrap_or(name),
    }
}

/// The type of the 2.0 profile that takes the place of a normative one, if there is one.
pub(super) fn successor(normative: &TypeDefinition) -> Option<&'static Name> {
    let short = normative.name.splitn(3, '.').nth(2)?;
    let name = match (normative.kind, short.trim_start_matches("network.")) {
        (TypeKind::Interface, "node.lifecycle.Standard") => "Lifecycle.Standard",
        (TypeKind::Interface, "relationship.Configure") => "Relationship.Configure",
        (TypeKind::Node, "BlockStorage") => "Storage.BlockStorage",
        (TypeKind::Node, "ObjectStorage") => "Storage.ObjectStorage",
        // Before 1.3, this is the capability that has a host's processors and memory.
        (TypeKind::Capability, "Container") if normative.name.span().file == LEGACY.id => "Compute",
        (_, name) => name,
    };
    let profile = SIMPLE_2.document();
    Some(&profile.types[profile.type_position(normative.kind, name)?].name)
}

/// A built-in file, by its path.
pub(super) fn file(path: &str) -> Option<&'static Arc<File>> {
    let all = [
        &PRIMITIVES,
        &NORMATIVE,
        &LEGACY,
        &SIMPLE_2,
        &NON_NORMATIVE,
        &ALIEN4CLOUD,
        &INFRASTRUCTURE_MANAGER,
        &UNFURL,
    ];
    all.into_iter()
        .filter(|_| path.starts_with("tela:"))
        .map(|file| &**file)
        .find(|file| file.path == path)
}
