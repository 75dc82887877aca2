//! Writes SVG: single elements, and a picture as a file. All text goes through [`Text`].

use std::fmt::{self, Write};

use super::{Curve, FlowPicture, Looks, Picture, Point, Rect, Shape};

const COLOURS: &str = include_str!("colours.css");
const STYLES: &str = include_str!("picture.css");

/// Displays escaped, for an element or an attribute. What XML cannot hold at all becomes U+FFFD.
pub(super) struct Text<'a>(pub &'a str);

impl fmt::Display for Text<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' | '<' | '>' | '"' | '\'' | '\t' | '\n' | '\r' => write!(formatter, "&#{};", u32::from(character)),
            '\0'..' ' | '\u{FFFE}' | '\u{FFFF}' => formatter.write_char(char::REPLACEMENT_CHARACTER),
            _ => formatter.write_char(character),
        })
    }
}

/// A coordinate as it is written.
pub(super) fn n(coordinate: f64) -> i64 {
    coordinate.round() as i64
}

#[derive(Default)]
pub(super) struct Markup(pub String);

impl Markup {
    /// For `write!`. Writing to a string cannot fail.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) {
        _ = self.0.write_fmt(arguments);
    }

    /// With a meaning it is one image, which has that as its tip.
    pub fn group(&mut self, class: &str, meaning: Option<&str>, content: impl FnOnce(&mut Self)) {
        self.open(class, meaning);
        content(self);
        self.0.push_str("</g>");
    }

    fn open(&mut self, class: &str, meaning: Option<&str>) {
        match meaning.map(Text) {
            Some(meaning) => {
                write!(
                    self,
                    r#"<g class="{class}" role="img" aria-label="{meaning}"><title>{meaning}</title>"#
                )
            }
            None => write!(self, r#"<g class="{class}">"#),
        }
    }

    pub fn rect(&mut self, class: &str, rect: Rect, radius: f64) {
        let [x, y, width, height, radius] = [rect.min.x, rect.min.y, rect.width(), rect.height(), radius].map(n);
        write!(
            self,
            r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}"/>"#
        );
    }

    pub fn text(&mut self, class: &str, at: Point, text: &str) {
        write!(
            self,
            r#"<text class="{class}" x="{}" y="{}">{}</text>"#,
            n(at.x),
            n(at.y),
            Text(text)
        );
    }

    /// A word in a rounded box.
    pub fn tag(&mut self, rect: Rect, label: &str) {
        self.rect("", rect, rect.height() / 2.0);
        self.text("", rect.centre() + Point::new(0.0, 3.6), label);
    }

    pub fn glyph(&mut self, icon: &str, centre: Point, size: f64) {
        let (x, y, scale) = (
            n(centre.x - size / 2.0),
            n(centre.y - size / 2.0),
            n(size / 24.0 * 1000.0),
        );
        write!(
            self,
            r#"<g class="glyph" transform="translate({x} {y}) scale(0.{scale})">{icon}</g>"#
        );
    }

    pub fn way(&mut self, curve: &Curve, head: fmt::Arguments) {
        write!(
            self,
            r#"<path class="way" d="{curve}"/><path class="head" d="{head}"/>"#
        );
    }

    /// A way that arrives going right or left.
    pub fn level_way(&mut self, curve: &Curve, points_right: bool) {
        let (end, back) = (curve.end(), if points_right { -7 } else { 7 });
        self.way(curve, format_args!("M {} {} l {back} -4 v 8 z", n(end.x), n(end.y)));
    }
}

/// The styles without comments, and with the colours of one theme written out, since few programs know CSS variables.
fn styles(is_dark: bool) -> String {
    let mut styles: String = STYLES
        .split("/*")
        .map(|part| part.split_once("*/").map_or(part, |(_, rest)| rest))
        .collect();
    for (name, value) in COLOURS
        .lines()
        .filter_map(|line| line.trim().trim_end_matches(';').split_once(": "))
    {
        let pair = value
            .strip_prefix("light-dark(")
            .and_then(|pair| pair.trim_end_matches(')').split_once(", "));
        styles = styles.replace(
            &format!("var({name})"),
            pair.map_or(value, |(light, dark)| if is_dark { dark } else { light }),
        );
    }
    styles.split_whitespace().collect::<Vec<&str>>().join(" ")
}

impl Picture {
    /// The picture as a file that needs no other.
    pub fn svg(&self, flow: Option<&FlowPicture>, looks: &dyn Looks, is_dark: bool) -> String {
        let all = self
            .bounds()
            .into_iter()
            .chain(flow.and_then(FlowPicture::bounds))
            .reduce(Rect::union)
            .unwrap_or_default()
            .grown(32.0);
        let (mut markup, [x, y, width, height]) = (
            Markup::default(),
            [all.min.x, all.min.y, all.width(), all.height()].map(n),
        );
        write!(
            markup,
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="picture" width="{width}" height="{height}" "#
        );
        writeln!(
            markup,
            r#"viewBox="{x} {y} {width} {height}"><style>{}</style>"#,
            Text(&styles(is_dark))
        );
        markup.rect("paper", all, 0.0);
        for Shape {
            class,
            label,
            at,
            markup: content,
            ..
        } in self.shapes(flow, looks)
        {
            write!(
                markup,
                "\n<g class=\"{}\" transform=\"translate({} {})\">",
                Text(&class),
                n(at.x),
                n(at.y)
            );
            label
                .iter()
                .for_each(|label| write!(markup, "<title>{}</title>", Text(label)));
            write!(markup, "{content}</g>");
        }
        markup.0 + "\n</svg>\n"
    }
}
