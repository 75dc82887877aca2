//! Paints nodes as plain boxes: the view of a large graph from afar, and the minimap.

use std::collections::HashMap;

use leptos::html;
use leptos::prelude::*;
use tela_core::picture::{Block, Point, Rect, Sketch};
use tela_core::{Severity, Subject};
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, PointerEvent};

use super::scene::Scene;
use crate::platform::page;

const MAP: Point = Point::new(156.0, 100.0);
/// A graph of fewer nodes has a minimap only while a part of it is out of view.
const FEW: usize = 20;
/// The least zoom at which names are written.
const LEGIBLE: f64 = 0.2;

/// A signal that fires when the theme changes.
fn theme() -> Trigger {
    let trigger = Trigger::new();
    let notify = Closure::<dyn Fn()>::new(move || trigger.notify()).into_js_value();
    page::darkness()
        .into_iter()
        .for_each(|query| query.set_onchange(Some(notify.unchecked_ref())));
    trigger
}

/// The CSS classes that give a block's colour.
fn classes(scene: Scene, sketch: &Sketch, block: &Block) -> String {
    let node = sketch.node(block);
    let problem = node
        .problems
        .iter()
        .max()
        .map(|&worst| if worst == Severity::Error { "error" } else { "warning" });
    let is_selected = scene
        .selected
        .with(|all| !all.is_empty() && all.contains(&Subject::Node(node.name.clone())));
    let class = is_selected
        .then_some("chosen")
        .or(scene.verdicts.read().class_of(&node.name))
        .or(problem);
    class.map_or_else(|| format!("family {}", node.family.sign().1), str::to_owned)
}

/// Paints an area of a sketch, with `zoom` CSS pixels to its unit.
fn paint(scene: Scene, canvas: &HtmlCanvasElement, sketch: &Sketch, area: Rect, zoom: f64) -> Option<()> {
    let scale = zoom * window().device_pixel_ratio();
    canvas.set_width((area.width() * scale).ceil() as u32);
    canvas.set_height((area.height() * scale).ceil() as u32);
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.unchecked_into();
    // The style sheets know the colours, so they are asked through the canvas's own class.
    let colour = |classes: &str| {
        canvas.set_class_name(classes);
        window()
            .get_computed_style(canvas)
            .ok()??
            .get_property_value("color")
            .ok()
    };
    let (blocks, place) = (sketch.blocks(), |point: Point| (point - area.min) * scale);
    let mut by_colour: HashMap<(bool, String), Vec<&Block>> = HashMap::new();
    for block in blocks.iter().filter(|block| block.rect.meets(area)) {
        by_colour
            .entry((block.holds > 0 && !block.is_folded, classes(scene, sketch, block)))
            .or_default()
            .push(block);
    }
    let fill = |is_host: bool, alpha: f64| {
        context.set_global_alpha(alpha);
        for ((_, classes), blocks) in by_colour.iter().filter(|((hosts, _), _)| *hosts == is_host) {
            context.set_fill_style_str(&colour(classes).unwrap_or_default());
            for (corner, rect) in blocks.iter().map(|block| (place(block.rect.min), block.rect)) {
                context.fill_rect(
                    corner.x,
                    corner.y,
                    (rect.width() * scale).max(1.0),
                    (rect.height() * scale).max(1.0),
                );
            }
        }
    };
    fill(true, 0.16);
    // Where boxes are specks, lines would only be a haze over them.
    if zoom > 0.012 {
        context.set_global_alpha((zoom * 6.0).clamp(0.22, 0.6));
        context.set_stroke_style_str(&colour("line")?);
        context.begin_path();
        for (from, to) in sketch
            .links()
            .iter()
            .map(|link| (blocks[link.from].rect, blocks[link.to].rect))
            .filter(|(from, to)| from.union(*to).meets(area))
        {
            let (start, end) = (
                place(Point::new(from.centre().x, from.max.y)),
                place(Point::new(to.centre().x, to.min.y)),
            );
            context.move_to(start.x, start.y);
            context.line_to(end.x, end.y);
        }
        context.stroke();
    }
    let is_legible = zoom >= LEGIBLE && area.width() * zoom > MAP.x * 2.0;
    fill(false, if is_legible { 0.3 } else { 0.85 });
    context.set_global_alpha(1.0);
    context.set_fill_style_str(&colour("")?);
    context.set_font(&format!("{}px system-ui", 34.0 * scale));
    for block in by_colour.values().flatten().filter(|_| is_legible) {
        let at = place(block.rect.min + Point::new(10.0, 42.0));
        _ = context.fill_text_with_max_width(
            &sketch.node(block).name,
            at.x,
            at.y,
            (block.rect.width() - 20.0) * scale,
        );
    }
    Some(())
}

/// Panning only shifts what is painted, until the view leaves it.
pub(super) fn overview(scene: Scene) -> impl IntoView {
    let (element, camera, theme) = (NodeRef::<html::Canvas>::new(), scene.state.screen.camera, theme());
    let zoom = Memo::new(move |_| camera.read().zoom);
    Effect::new(move || {
        theme.track();
        if let Some(canvas) = element.get().filter(|_| scene.is_overview.get()) {
            paint(scene, &canvas, &scene.sketch.read(), scene.drawn.get(), zoom.get());
        }
    });
    let style = move || {
        let (camera, area) = (scene.is_overview.get().then(|| camera.get())?, scene.drawn.get());
        let (corner, size) = (camera.to_screen(area.min), (area.max - area.min) * camera.zoom);
        Some(format!(
            "translate: {}px {}px; width: {}px; height: {}px",
            corner.x.round(),
            corner.y.round(),
            size.x.ceil(),
            size.y.ceil()
        ))
    };
    view! { <canvas node_ref=element hidden=move || !scene.is_overview.get() style=style aria-hidden="true"></canvas> }
}

pub(super) fn minimap(scene: Scene) -> impl IntoView {
    let (element, camera, sketch, theme) = (
        NodeRef::<html::Canvas>::new(),
        scene.state.screen.camera,
        scene.state.sketch,
        theme(),
    );
    let bounds = Memo::new(move |_| sketch.read().bounds());
    let is_shown = Memo::new(move |_| {
        let view = camera.get().view();
        bounds.get().is_some_and(|all| {
            sketch.read().blocks().len() >= FEW || !view.contains(all.min) || !view.contains(all.max)
        })
    });
    let frame = Memo::new(move |_| {
        let all = bounds.get().unwrap_or_default();
        let zoom = (MAP.x / all.width()).min(MAP.y / all.height()).min(0.2) * 0.9;
        (
            Rect::new(all.centre() - MAP * (0.5 / zoom), MAP.x / zoom, MAP.y / zoom),
            zoom,
        )
    });
    Effect::new(move || {
        theme.track();
        if let Some(canvas) = element.get().filter(|_| is_shown.get()) {
            paint(scene, &canvas, &sketch.read(), frame.get().0, frame.get().1);
        }
    });
    let lens = move || {
        let ((area, zoom), view) = (frame.get(), camera.get().view());
        let (corner, size) = ((view.min - area.min) * zoom, (view.max - view.min) * zoom);
        format!(
            "translate: {}px {}px; width: {}px; height: {}px",
            corner.x,
            corner.y,
            size.x.max(4.0),
            size.y.max(4.0)
        )
    };
    let go = move |event: PointerEvent| {
        let ((area, zoom), Some(canvas)) = (
            frame.get_untracked(),
            element.get_untracked().filter(|_| event.buttons() == 1),
        ) else {
            return;
        };
        _ = canvas.set_pointer_capture(event.pointer_id());
        let rect = canvas.get_bounding_client_rect();
        let point = area.min
            + Point::new(
                f64::from(event.client_x()) - rect.left(),
                f64::from(event.client_y()) - rect.top(),
            ) * zoom.recip();
        camera.update(|camera| camera.pan(camera.size * 0.5 - camera.to_screen(point)));
    };
    view! {
        <div
            class="minimap"
            role="img"
            aria-label="Minimap"
            hidden=move || !is_shown.get()
            on:pointerdown=go
            on:pointermove=go
        >
            <canvas node_ref=element></canvas>
            <div style=lens></div>
        </div>
    }
}
