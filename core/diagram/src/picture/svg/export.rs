//! Joins the shapes of a picture into an SVG file that needs no other file.

use super::Appearance;
use super::markup::{Escaped, Markup, px};
use crate::{FlowPicture, Picture, Rect};

const COLOURS: &str = include_str!("../colours.css");
const STYLES: &str = include_str!("../picture.css");

/// The empty space around the picture.
const MARGIN: f64 = 32.0;

impl Picture {
    /// The picture as an SVG file, with a data flow over it if one is given, in the light or the dark theme.
    pub fn to_svg(&self, flow: Option<&FlowPicture>, appearance: &dyn Appearance, is_dark: bool) -> String {
        let contents = self.bounds().into_iter().chain(flow.and_then(FlowPicture::bounds));
        let paper = Rect::around(contents).unwrap_or_default().grown(MARGIN);
        let [x, y, width, height] = [paper.min.x, paper.min.y, paper.width(), paper.height()].map(px);

        let mut markup = Markup::default();
        write!(
            markup,
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="picture" width="{width}" height="{height}" "#
        );
        write!(markup, r#"viewBox="{x} {y} {width} {height}">"#);
        writeln!(markup, "<style>{}</style>", Escaped(&style_sheet(is_dark)));
        markup.rect("paper", paper, 0.0);

        for shape in self.shapes(flow, appearance) {
            let [x, y] = [shape.origin.x, shape.origin.y].map(px);
            write!(
                markup,
                "\n<g class=\"{}\" transform=\"translate({x} {y})\">",
                Escaped(&shape.class)
            );
            if let Some(label) = &shape.label {
                markup.title(label);
            }
            write!(markup, "{}</g>", shape.markup);
        }
        markup.finish() + "\n</svg>\n"
    }
}

/// The styles on one line, with the colours of one theme filled in, since few drawing programs know CSS variables.
fn style_sheet(is_dark: bool) -> String {
    let mut styles = without_comments(STYLES);
    for line in COLOURS.lines() {
        let Some((variable, value)) = line.trim().trim_end_matches(';').split_once(": ") else {
            continue;
        };
        let value = match light_and_dark(value) {
            Some((_, dark)) if is_dark => dark,
            Some((light, _)) => light,
            None => value,
        };
        styles = styles.replace(&format!("var({variable})"), value);
    }
    styles.split_whitespace().collect::<Vec<&str>>().join(" ")
}

fn without_comments(css: &str) -> String {
    css.split("/*")
        .map(|part| part.split_once("*/").map_or(part, |(_, after)| after))
        .collect()
}

/// The two colours of a value such as `light-dark(#fff, #252932)`.
fn light_and_dark(value: &str) -> Option<(&str, &str)> {
    value
        .strip_prefix("light-dark(")?
        .trim_end_matches(')')
        .split_once(", ")
}
