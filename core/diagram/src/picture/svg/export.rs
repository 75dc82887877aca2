//! Joins the shapes of a picture into an SVG file that needs no other file.

use super::Appearance;
use super::legend::draw_legend;
use super::markup::{Escaped, Markup, px};
use crate::text_width::{shortened, text_width};
use crate::{FlowPicture, Picture, Point, Rect};

const COLOURS: &str = include_str!("../colours.css");
const STYLES: &str = include_str!("../picture.css");

/// The empty space around the picture.
const MARGIN: f64 = 32.0;

const TITLE_HEIGHT: f64 = 44.0;
const MAX_TITLE_LENGTH: usize = 90;
/// The longest entry of the legend needs this.
const MIN_WIDTH: f64 = 260.0;

/// What an SVG file has besides the picture, and how it looks.
#[derive(Clone, Copy)]
pub struct SvgOptions<'a> {
    /// The heading above the picture. It may be empty.
    pub title: &'a str,
    /// A data flow to draw over the picture.
    pub flow: Option<&'a FlowPicture>,
    /// The statuses and the pictures of the cards.
    pub appearance: &'a dyn Appearance,
    /// Whether to use the dark theme.
    pub is_dark: bool,
}

impl Default for SvgOptions<'_> {
    fn default() -> Self {
        Self {
            title: "",
            flow: None,
            appearance: &(),
            is_dark: false,
        }
    }
}

impl Picture {
    /// The picture as an SVG file, with its title above it and a legend below it.
    pub fn to_svg(&self, options: SvgOptions) -> String {
        let SvgOptions {
            flow,
            appearance,
            is_dark,
            ..
        } = options;
        let title = shortened(options.title, MAX_TITLE_LENGTH);
        let contents = self.bounds().into_iter().chain(flow.and_then(FlowPicture::bounds));
        let mut area = Rect::around(contents).unwrap_or_default();
        area.max.x = area.min.x + area.width().max(text_width(&title, 19.0)).max(MIN_WIDTH);

        let mut captions = Markup::default();
        if !title.is_empty() {
            area.min.y -= TITLE_HEIGHT;
            captions.text("heading", area.min + Point::new(0.0, 10.0), &title);
        }
        let below = Point::new(area.min.x, area.max.y + MARGIN);
        let legend_height = draw_legend(&mut captions, self, below, area.width());
        if legend_height > 0.0 {
            area.max.y += MARGIN / 2.0 + legend_height;
        }

        let paper = area.grown(MARGIN);
        let [x, y, width, height] = [paper.min.x, paper.min.y, paper.width(), paper.height()].map(px);

        let mut markup = Markup::default();
        write!(
            markup,
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="picture" width="{width}" height="{height}" "#
        );
        write!(markup, r#"viewBox="{x} {y} {width} {height}">"#);
        if !title.is_empty() {
            markup.title(&title);
        }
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
        write!(markup, "\n<g class=\"captions\">{}</g>\n</svg>\n", captions.finish());
        markup.finish()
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
