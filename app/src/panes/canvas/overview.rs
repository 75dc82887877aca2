//! Paints nodes as plain boxes on a `<canvas>`, for a large graph seen from afar and for the minimap.

use std::collections::{BTreeMap, HashSet};

use leptos::html;
use leptos::prelude::*;
use tela_core::diagram::{Block, Element, Graph, GraphNode, Point, Rect, Sketch};
use tela_core::{Severity, Subject};
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, PointerEvent};

use super::scene::Scene;
use crate::platform::page;
use crate::services::annotations::Annotations;
use crate::stores::canvas::{CameraTarget, CanvasStore};
use crate::stores::diagram::DiagramStore;

const MINIMAP_SIZE: Point = Point::new(156.0, 100.0);
const MIN_ZOOM_FOR_NAMES: f64 = 0.2;
/// Below this zoom the boxes are specks, and lines would only be a haze over them.
const MIN_ZOOM_FOR_LINES: f64 = 0.012;

/// An area of the canvas, and how many CSS pixels one of its units takes.
#[derive(Clone, Copy, PartialEq)]
struct Projection {
    area: Rect,
    zoom: f64,
}

/// Two CSS classes that together give a colour. The second may be empty.
type ColourClasses = [&'static str; 2];

/// There are only a few colours.
type BlocksByColour<'a> = BTreeMap<ColourClasses, Vec<&'a Block>>;

struct Painter<'a> {
    element: &'a HtmlCanvasElement,
    context: CanvasRenderingContext2d,
    sketch: &'a Sketch,
    area: Rect,
    /// The device pixels to one unit of the canvas.
    scale: f64,
}

impl Painter<'_> {
    fn to_pixels(&self, point: Point) -> Point {
        (point - self.area.min) * self.scale
    }

    /// Only the style sheets know the colours, so this gives the element some classes and reads its colour back.
    fn colour(&self, classes: &str) -> Option<String> {
        self.element.set_class_name(classes);
        window()
            .get_computed_style(self.element)
            .ok()??
            .get_property_value("color")
            .ok()
    }

    fn fill_boxes(&self, blocks: &BlocksByColour, alpha: f64) {
        self.context.set_global_alpha(alpha);
        for (classes, blocks) in blocks {
            self.context
                .set_fill_style_str(&self.colour(&classes.join(" ")).unwrap_or_default());
            for block in blocks {
                let corner = self.to_pixels(block.rect.min);
                let width = (block.rect.width() * self.scale).max(1.0);
                let height = (block.rect.height() * self.scale).max(1.0);
                self.context.fill_rect(corner.x, corner.y, width, height);
            }
        }
    }

    fn stroke_lines(&self, alpha: f64) -> Option<()> {
        self.context.set_global_alpha(alpha);
        self.context.set_stroke_style_str(&self.colour("line")?);
        self.context.begin_path();
        let blocks = self.sketch.blocks();
        for link in self.sketch.edges() {
            let (from, to) = (blocks[link.from].rect, blocks[link.to].rect);
            if from.union(to).intersects(self.area) {
                let start = self.to_pixels(Point::new(from.centre().x, from.max.y));
                let end = self.to_pixels(Point::new(to.centre().x, to.min.y));
                self.context.move_to(start.x, start.y);
                self.context.line_to(end.x, end.y);
            }
        }
        self.context.stroke();
        Some(())
    }

    fn write_name(&self, block: &Block) {
        let at = self.to_pixels(block.rect.min + Point::new(10.0, 42.0));
        let max_width = (block.rect.width() - 20.0) * self.scale;
        _ = self
            .context
            .fill_text_with_max_width(&self.sketch.node(block).name, at.x, at.y, max_width);
    }
}

fn paint(
    scene: &Scene,
    element: &HtmlCanvasElement,
    sketch: &Sketch,
    Projection { area, zoom }: Projection,
) -> Option<()> {
    let scale = zoom * window().device_pixel_ratio();
    element.set_width((area.width() * scale).ceil() as u32);
    element.set_height((area.height() * scale).ceil() as u32);
    let context = element.get_context("2d").ok()??.unchecked_into();
    let painter = Painter {
        element,
        context,
        sketch,
        area,
        scale,
    };

    let (selected, annotations) = (scene.selected.read(), scene.annotations.read());
    let mut hosts = BlocksByColour::new();
    let mut cards = BlocksByColour::new();
    for block in sketch.blocks().iter().filter(|block| block.rect.intersects(area)) {
        let layer = if block.nested_count > 0 && !block.is_folded {
            &mut hosts
        } else {
            &mut cards
        };
        layer
            .entry(colour_classes(
                sketch.graph(),
                sketch.node(block),
                &selected,
                &annotations,
            ))
            .or_default()
            .push(block);
    }

    painter.fill_boxes(&hosts, 0.16);
    if zoom > MIN_ZOOM_FOR_LINES {
        painter.stroke_lines((zoom * 6.0).clamp(0.22, 0.6))?;
    }
    let shows_names = zoom >= MIN_ZOOM_FOR_NAMES && area.width() * zoom > MINIMAP_SIZE.x * 2.0;
    painter.fill_boxes(&cards, if shows_names { 0.3 } else { 0.85 });

    // Reading this colour also takes the last box's classes off the element.
    painter.context.set_global_alpha(1.0);
    painter.context.set_fill_style_str(&painter.colour("")?);
    if shows_names {
        painter.context.set_font(&format!("{}px system-ui", 34.0 * scale));
        for block in hosts.values().chain(cards.values()).flatten() {
            painter.write_name(block);
        }
    }
    Some(())
}

fn colour_classes(
    graph: &Graph,
    node: &GraphNode,
    selected: &HashSet<Subject>,
    annotations: &Annotations,
) -> ColourClasses {
    let subject = || Subject::shown_by(Element::Node(node.name.clone()), graph.workflow.clone());
    let is_selected = !selected.is_empty() && selected.contains(&subject());
    let annotation = annotations.card_class(&node.name);
    let problem = node
        .problems
        .iter()
        .max()
        .map(|&worst| if worst == Severity::Error { "error" } else { "warning" });
    match is_selected.then_some("chosen").or(annotation).or(problem) {
        Some(class) => [class, ""],
        None => ["family", node.family.icon_and_class().1],
    }
}

/// A signal that fires when the theme changes.
fn theme_changes() -> Trigger {
    let trigger = Trigger::new();
    let notify = Closure::<dyn Fn()>::new(move || trigger.notify()).into_js_value();
    if let Some(query) = page::dark_theme_query() {
        query.set_onchange(Some(notify.unchecked_ref()));
    }
    trigger
}

/// Panning only shifts what is painted, until the view leaves the drawn area.
pub(super) fn overview(scene: &'static Scene, canvas: &'static CanvasStore) -> impl IntoView {
    let element = NodeRef::<html::Canvas>::new();
    let theme_changes = theme_changes();
    let zoom = Memo::new(move |_| scene.camera.read().zoom);
    Effect::new(move || {
        theme_changes.track();
        // What the camera is about to leave would be painted for nothing.
        let is_about_to_fit = canvas.camera_target.get() == Some(CameraTarget::FitAll);
        if let Some(element) = element.get().filter(|_| scene.is_overview.get() && !is_about_to_fit) {
            let projection = Projection {
                area: scene.drawn_area.get(),
                zoom: zoom.get(),
            };
            paint(scene, &element, &scene.sketch.read(), projection);
        }
    });

    let style = move || {
        let camera = scene.is_overview.get().then(|| scene.camera.get())?;
        let area = scene.drawn_area.get();
        let corner = camera.to_screen(area.min);
        let size = (area.max - area.min) * camera.zoom;
        Some(box_style(
            Point::new(corner.x.round(), corner.y.round()),
            Point::new(size.x.ceil(), size.y.ceil()),
        ))
    };
    view! { <canvas node_ref=element hidden=move || !scene.is_overview.get() style=style aria-hidden="true"></canvas> }
}

pub(super) fn minimap(scene: &'static Scene, diagram: &'static DiagramStore) -> impl IntoView {
    let element = NodeRef::<html::Canvas>::new();
    let camera = scene.camera;
    let theme_changes = theme_changes();
    let bounds = Memo::new(move |_| diagram.sketch().bounds());
    let is_shown = Memo::new(move |_| {
        let view = camera.get().view();
        // With everything in view it would say nothing new, and could cover a card.
        bounds
            .get()
            .is_some_and(|bounds| !view.contains(bounds.min) || !view.contains(bounds.max))
    });
    let projection = Memo::new(move |_| minimap_projection(bounds.get().unwrap_or_default()));
    Effect::new(move || {
        theme_changes.track();
        if let Some(element) = element.get().filter(|_| is_shown.get()) {
            paint(scene, &element, &diagram.sketch(), projection.get());
        }
    });

    let view_frame_style = move || {
        let Projection { area, zoom } = projection.get();
        let view = camera.get().view();
        let size = (view.max - view.min) * zoom;
        box_style(
            (view.min - area.min) * zoom,
            Point::new(size.x.max(4.0), size.y.max(4.0)),
        )
    };
    let centre_on_pointer = move |event: PointerEvent| {
        let Some(element) = element.get_untracked().filter(|_| event.buttons() == 1) else {
            return;
        };
        _ = element.set_pointer_capture(event.pointer_id());
        let rect = element.get_bounding_client_rect();
        let in_map = Point::new(
            f64::from(event.client_x()) - rect.left(),
            f64::from(event.client_y()) - rect.top(),
        );
        let Projection { area, zoom } = projection.get_untracked();
        let point = area.min + in_map * zoom.recip();
        camera.update(|camera| camera.pan(camera.size * 0.5 - camera.to_screen(point)));
    };
    view! {
        <div
            class="minimap"
            role="img"
            aria-label="Minimap"
            hidden=move || !is_shown.get()
            on:pointerdown=centre_on_pointer
            on:pointermove=centre_on_pointer
        >
            <canvas node_ref=element></canvas>
            <div style=view_frame_style></div>
        </div>
    }
}

/// Centres the whole graph in the minimap, with a margin.
fn minimap_projection(bounds: Rect) -> Projection {
    let zoom = (MINIMAP_SIZE.x / bounds.width())
        .min(MINIMAP_SIZE.y / bounds.height())
        .min(0.2)
        * 0.9;
    let corner = bounds.centre() - MINIMAP_SIZE * (0.5 / zoom);
    Projection {
        area: Rect::new(corner, MINIMAP_SIZE.x / zoom, MINIMAP_SIZE.y / zoom),
        zoom,
    }
}

fn box_style(corner: Point, size: Point) -> String {
    format!(
        "translate: {}px {}px; width: {}px; height: {}px",
        corner.x, corner.y, size.x, size.y
    )
}
