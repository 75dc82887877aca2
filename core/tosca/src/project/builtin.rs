//! The files that come with Tela: the primitive types, the normative types of 1.x with the additions of its dialects,
//! and the 2.0 profiles. Their text is in `core/tosca/profiles/`.

use std::sync::{Arc, LazyLock};

use tela_text::FileId;

use super::File;
use super::file::FIRST_PROJECT_FILE_ID;
use crate::ast::TypeKind;

type BuiltinFile = LazyLock<Arc<File>>;

macro_rules! builtin {
    ($id:expr, $name:literal) => {
        LazyLock::new(|| {
            let text = include_str!(concat!("../../profiles/", $name));
            Arc::new(File::new(FileId($id), concat!("tela:", $name), text.into()))
        })
    };
}

/// The data types that are part of the language, such as `string`.
pub(super) static PRIMITIVES: BuiltinFile = builtin!(0, "primitives.yaml");
/// The normative types of 1.3.
pub(super) static NORMATIVE: BuiltinFile = builtin!(1, "simple-1.3.yaml");
/// The normative types that differ before 1.3. Each replaces the type of the same name in [`NORMATIVE`].
pub(super) static LEGACY: BuiltinFile = builtin!(2, "simple-legacy.yaml");
/// The simple profile for 2.0.
pub(super) static SIMPLE_2: BuiltinFile = builtin!(3, "simple-2.0.yaml");
/// The non-normative types of 1.x. A project's type of the same name wins, even one that a missing import may define.
pub(super) static NON_NORMATIVE: BuiltinFile = builtin!(4, "simple-non-normative.yaml");
static ALIEN4CLOUD: BuiltinFile = builtin!(5, "alien4cloud.yaml");
static INFRASTRUCTURE_MANAGER: BuiltinFile = builtin!(6, "infrastructure-manager.yaml");
static UNFURL: BuiltinFile = builtin!(7, "unfurl.yaml");
/// The profile for Docker Compose.
pub(super) static COMPOSE: BuiltinFile = builtin!(COMPOSE_ID, "compose.yaml");

/// A service that does not import [`COMPOSE`] can tell so from this, without parsing the profile.
pub(super) const COMPOSE_ID: u32 = 8;

static ALL: [&BuiltinFile; FIRST_PROJECT_FILE_ID as usize] = [
    &PRIMITIVES,
    &NORMATIVE,
    &LEGACY,
    &SIMPLE_2,
    &NON_NORMATIVE,
    &ALIEN4CLOUD,
    &INFRASTRUCTURE_MANAGER,
    &UNFURL,
    &COMPOSE,
];

/// The names under which a 2.0 file can import the built-in simple profile.
pub const SIMPLE_PROFILE_NAMES: [&str; 2] = ["org.oasis-open.simple:2.0", "org.oasis-open.tosca.simple:2.0"];

/// The name under which a 2.0 file can import the built-in profile for Docker Compose.
pub const COMPOSE_PROFILE_NAME: &str = "tela.compose:1.0";

/// The built-in profile of a name.
pub fn built_in_profile(name: &str) -> Option<&'static Arc<File>> {
    match name {
        COMPOSE_PROFILE_NAME => Some(&COMPOSE),
        _ if SIMPLE_PROFILE_NAMES.contains(&name) => Some(&SIMPLE_2),
        _ => None,
    }
}

/// The built-in file at a path such as `tela:simple-1.3.yaml`.
pub(super) fn file(path: &str) -> Option<&'static Arc<File>> {
    if !path.starts_with("tela:") {
        return None;
    }
    ALL.into_iter().map(LazyLock::force).find(|file| file.path == path)
}

/// The full name of each built-in type of a kind, in any version, dialect or profile.
pub fn built_in_type_names(kind: TypeKind) -> impl Iterator<Item = &'static str> {
    let definitions = ALL.into_iter().flat_map(|file| &file.document().types);
    definitions
        .filter(move |definition| definition.kind == kind)
        .map(|definition| definition.name.as_str())
}
