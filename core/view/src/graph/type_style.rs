//! How the cards of a node type look. The type's `metadata` may name an `icon` and a `color`, and derived types inherit both.

use tela_diagram::NodeFamily;
use tela_text::path;
use tela_tosca::project::TypeId;
use tela_tosca::types::Types;

use super::logos::logo_named;
use crate::type_labels::family_of;

/// The built-in icons that `icon` can name.
const FAMILY_NAMES: [(&str, NodeFamily); 9] = [
    ("compute", NodeFamily::Compute),
    ("container", NodeFamily::Container),
    ("software", NodeFamily::Software),
    ("application", NodeFamily::Application),
    ("database", NodeFamily::Database),
    ("storage", NodeFamily::Storage),
    ("network", NodeFamily::Network),
    ("secret", NodeFamily::Secret),
    ("configuration", NodeFamily::Configuration),
];

#[derive(Clone)]
pub(crate) struct TypeStyle {
    pub family: NodeFamily,
    pub logo: Option<&'static str>,
    /// The path of a picture that the project has.
    pub image: Option<String>,
    pub colour: Option<[u8; 3]>,
}

impl TypeStyle {
    pub fn of(types: &Types, id: Option<TypeId>) -> Self {
        let ancestry = || id.into_iter().flat_map(|id| types.ancestry(id));
        let colour_of = |id| parse_colour(declared(types, id, "color").or_else(|| declared(types, id, "colour"))?);
        let mut style = Self {
            family: family_of(types, id),
            logo: None,
            image: None,
            colour: ancestry().find_map(colour_of),
        };
        for id in ancestry() {
            let icon = declared(types, id, "icon");
            if let Some(&(_, family)) = FAMILY_NAMES.iter().find(|(name, _)| Some(*name) == icon) {
                return Self { family, ..style };
            }
            if let Some((logo, family)) = icon.and_then(logo_named) {
                return Self {
                    family,
                    logo: Some(logo),
                    ..style
                };
            }
            style.image = image_paths(types, id)
                .into_iter()
                .find(|path| types.scope.project.contains(path));
            if style.image.is_some() {
                break;
            }
        }
        style
    }
}

/// An entry of a type's `metadata`, or of the `tags` that one dialect has instead.
fn declared<'a>(types: &'a Types, id: TypeId, key: &str) -> Option<&'a str> {
    let under = |keyname: &str| types.scope.definition(id).body.get(keyname)?.get(key)?.text();
    under("metadata").or_else(|| under("tags"))
}

/// Where the picture of a type may be: at the path in its metadata, or where its dialect keeps pictures.
pub(crate) fn image_paths(types: &Types, id: TypeId) -> Vec<String> {
    let name = types.name(id);
    let file = types.scope.file(name.span().file);
    let (namespace, name) = name.rsplit_once('.').unwrap_or(("", name));
    let patterns = file.document().dialect.icons.iter();
    let conventional = patterns.map(|pattern| pattern.replace("{namespace}", namespace).replace("{name}", name));

    // Alien4Cloud starts these paths with a slash, and means the folder of the archive.
    let written = declared(types, id, "icon").map(|icon| icon.trim_start_matches('/').to_owned());
    let relative_paths = written.into_iter().chain(conventional);
    relative_paths
        .map(|relative| path::join(path::folder(&file.path), &relative))
        .collect()
}

/// Reads `#rgb` or `#rrggbb`.
fn parse_colour(text: &str) -> Option<[u8; 3]> {
    let digits = text
        .strip_prefix('#')?
        .chars()
        .map(|digit| Some(digit.to_digit(16)? as u8));
    match digits.collect::<Option<Vec<u8>>>()?[..] {
        [red, green, blue] => Some([red, green, blue].map(|digit| digit * 17)),
        [r1, r0, g1, g0, b1, b0] => Some([r1 * 16 + r0, g1 * 16 + g0, b1 * 16 + b0]),
        _ => None,
    }
}
