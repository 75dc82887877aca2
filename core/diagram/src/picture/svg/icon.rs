//! The tile at the left of a card. It shows the picture of the node's type, a logo, or the icon of its family.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use icondata_core::Icon;
use icondata_lu as lucide;
use tela_text::{Fingerprint, path};

use super::markup::{Escaped, Markup};
use super::{Appearance, SvgShape};
use crate::{Card, NodeFamily, Point, Rect};

/// A larger picture is not shown, since each export would carry it.
pub const MAX_IMAGE_BYTES: usize = 512 * 1024;

const MEDIA_TYPES: [(&str, &str); 6] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("svg", "image/svg+xml"),
];

impl NodeFamily {
    /// The icon of the family, and the CSS class that gives its colour.
    pub fn icon_and_class(self) -> (Icon, &'static str) {
        match self {
            Self::Compute => (lucide::LuServer, "compute"),
            Self::Container => (lucide::LuContainer, "container"),
            Self::Software => (lucide::LuCog, "software"),
            Self::Application => (lucide::LuAppWindow, "application"),
            Self::Database => (lucide::LuDatabase, "database"),
            Self::Storage => (lucide::LuHardDrive, "storage"),
            Self::Network => (lucide::LuNetwork, "network"),
            Self::Secret => (lucide::LuKeyRound, "software"),
            Self::Configuration => (lucide::LuFileCog, "software"),
            Self::Other => (lucide::LuBox, "other"),
        }
    }
}

/// What [`image_url`] gives for some pictures of a project, by their paths.
pub type Images = BTreeMap<String, Arc<str>>;

impl Appearance for Images {
    fn image(&self, path: &str) -> Option<Arc<str>> {
        self.get(path).cloned()
    }
}

/// A URL that holds the picture in a file. Returns `None` if the file is too large, or is not named like a picture.
pub fn image_url(file: &str, content: &[u8]) -> Option<Arc<str>> {
    let (_, media_type) = MEDIA_TYPES
        .iter()
        .find(|(extension, _)| path::has_extension(file, &[extension]))?;
    (content.len() <= MAX_IMAGE_BYTES).then(|| format!("data:{media_type};base64,{}", STANDARD.encode(content)).into())
}

fn image_id(path: &str) -> String {
    format!("image-{}", Fingerprint::of(path.as_bytes()).as_str())
}

/// One shape that holds each picture once, for the cards to refer to. An `<image>` runs no script of an SVG file.
pub(super) fn image_definitions(cards: &[Card], appearance: &dyn Appearance) -> Option<SvgShape> {
    let mut paths = BTreeSet::new();
    paths.extend(cards.iter().filter_map(|card| card.image.as_deref()));
    paths.first()?;

    let mut markup = Markup::default();
    write!(markup, "<defs>");
    for (path, url) in paths
        .into_iter()
        .filter_map(|path| Some((path, appearance.image(path)?)))
    {
        write!(
            markup,
            r#"<image id="{}" x="14" y="14" width="26" height="26" href="{url}"/>"#,
            image_id(path)
        );
    }
    write!(markup, "</defs>");
    Some(SvgShape::new("images", "", markup))
}

pub(super) fn draw_tile(markup: &mut Markup, card: &Card, appearance: &dyn Appearance) {
    let (icon, family) = card.family.icon_and_class();
    let tile = Rect::new(Point::new(11.0, 11.0), 32.0, 32.0);
    let image = card.image.as_deref().filter(|path| appearance.image(path).is_some());

    write!(markup, r#"<g class="family {family}""#);
    // A colour that the user has chosen fills the tile, since on the card it could vanish in one of the themes.
    if let Some([red, green, blue]) = card.colour {
        let brightness = 0.3 * f64::from(red) + 0.59 * f64::from(green) + 0.11 * f64::from(blue);
        let ink = if brightness > 150.0 { "#000" } else { "#fff" };
        write!(
            markup,
            r#" style="color:{ink}"><g style="color:#{red:02x}{green:02x}{blue:02x}">"#
        );
        markup.rect("tile solid", tile, 8.0);
        write!(markup, "</g>");
    } else {
        write!(markup, ">");
        markup.rect(if image.is_some() { "tile white" } else { "tile" }, tile, 8.0);
    }
    match (image, &card.logo) {
        (Some(path), _) => write!(markup, r##"<use class="glyph" href="#{}"/>"##, image_id(path)),
        (None, Some(outline)) => markup.icon(
            &format!(r#"<path class="logo" d="{}"/>"#, Escaped(outline)),
            tile.centre(),
            20.0,
        ),
        (None, None) => markup.icon(icon.data, tile.centre(), 16.0),
    }
    write!(markup, "</g>");
}
