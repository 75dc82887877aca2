//! Writes single SVG elements.
//!
//! The page inserts this markup as it is, so every text that a user has written must pass through [`Escaped`].

use std::fmt::{self, Write};

use tela_text::Severity;

use crate::picture::flow::Pointing;
use crate::{Curve, Point, Rect};

/// Displays a text so that it is safe inside an element or an attribute. A character that XML cannot hold at all becomes
/// U+FFFD.
pub(super) struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for character in self.0.chars() {
            match character {
                '&' | '<' | '>' | '"' | '\'' | '\t' | '\n' | '\r' => write!(formatter, "&#{};", u32::from(character))?,
                '\0'..' ' | '\u{FFFE}' | '\u{FFFF}' => formatter.write_char(char::REPLACEMENT_CHARACTER)?,
                _ => formatter.write_char(character)?,
            }
        }
        Ok(())
    }
}

/// A text in a form that is safe inside an element or a quoted attribute of SVG or HTML.
pub fn escape_xml(text: &str) -> String {
    Escaped(text).to_string()
}

/// Rounds a coordinate to whole pixels, as it is written.
pub(super) fn px(coordinate: f64) -> i64 {
    coordinate.round() as i64
}

/// The CSS class for a problem, or the empty string if there is none.
pub(super) fn severity_class(severity: Option<Severity>) -> &'static str {
    match severity {
        Some(Severity::Error) => "error",
        Some(Severity::Warning) => "warning",
        None => "",
    }
}

/// A CSS class if a condition holds, and the empty string otherwise.
pub(super) fn class_if(condition: bool, class: &'static str) -> &'static str {
    if condition { class } else { "" }
}

/// SVG text that is being written. The methods escape texts and descriptions, but not classes and icons.
#[derive(Default)]
pub(super) struct Markup(String);

impl Markup {
    pub fn finish(self) -> String {
        self.0
    }

    /// Lets `write!` write to the markup. It returns nothing, since writing to a string cannot fail.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) {
        _ = self.0.write_fmt(arguments);
    }

    /// A `<g>` element around whatever `content` writes.
    pub fn group(&mut self, class: &str, content: impl FnOnce(&mut Self)) {
        write!(self, r#"<g class="{class}">"#);
        content(self);
        write!(self, "</g>");
    }

    /// A `<g>` element that screen readers announce as one image, and that has its description as a tooltip.
    pub fn described_group(&mut self, class: &str, description: &str, content: impl FnOnce(&mut Self)) {
        write!(
            self,
            r#"<g class="{class}" role="img" aria-label="{}">"#,
            Escaped(description)
        );
        self.title(description);
        content(self);
        write!(self, "</g>");
    }

    /// The tooltip of the enclosing element.
    pub fn title(&mut self, text: &str) {
        write!(self, "<title>{}</title>", Escaped(text));
    }

    pub fn rect(&mut self, class: &str, rect: Rect, corner_radius: f64) {
        let [x, y, width, height, radius] =
            [rect.min.x, rect.min.y, rect.width(), rect.height(), corner_radius].map(px);
        write!(
            self,
            r#"<rect class="{class}" x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}"/>"#
        );
    }

    pub fn text(&mut self, class: &str, at: Point, text: &str) {
        let [x, y] = [at.x, at.y].map(px);
        write!(
            self,
            r#"<text class="{class}" x="{x}" y="{y}">{}</text>"#,
            Escaped(text)
        );
    }

    /// A short text in a box with round ends.
    pub fn label(&mut self, rect: Rect, text: &str) {
        self.rect("", rect, rect.height() / 2.0);
        self.text("", rect.centre() + Point::new(0.0, 3.6), text);
    }

    /// An icon, which is given as SVG elements on a square of 24 pixels. `size` must be at least 2.4 and less than 24.
    pub fn icon(&mut self, icon: &str, centre: Point, size: f64) {
        let [x, y] = [centre.x - size / 2.0, centre.y - size / 2.0].map(px);
        let thousandths = px(size / 24.0 * 1000.0);
        write!(
            self,
            r#"<g class="glyph" transform="translate({x} {y}) scale(0.{thousandths})">{icon}</g>"#
        );
    }

    /// A curve with an arrowhead, whose outline is given as the `d` attribute of a path.
    pub fn arrow(&mut self, curve: &Curve, head: fmt::Arguments) {
        write!(
            self,
            r#"<path class="way" d="{curve}"/><path class="head" d="{head}"/>"#
        );
    }

    /// A curve that arrives horizontally, with the tip of an arrowhead at its end.
    pub fn horizontal_arrow(&mut self, curve: &Curve, pointing: Pointing) {
        let tip = curve.end();
        let to_base = match pointing {
            Pointing::Left => 7,
            Pointing::Right => -7,
        };
        self.arrow(
            curve,
            format_args!("M {} {} l {to_base} -4 v 8 z", px(tip.x), px(tip.y)),
        );
    }
}
