//! The canvas: the service as a picture that can be drawn on.

mod controls;
mod keyboard;
mod menu;
mod overlays;
mod overview;
mod pointer;
mod preview;
mod scene;
mod shapes;

use leptos::html;
use leptos::prelude::*;
use scene::Scene;
use tela_core::picture::Point;
use wasm_bindgen::prelude::*;
use web_sys::{HtmlElement, ResizeObserver};

use crate::gesture::{Camera, Gesture};
use crate::state::{Mode, State, use_state};
use crate::widgets::keyed;

/// The pixels between the dots of the background at 100%.
const GRID: f64 = 20.0;
/// Below this zoom, cards show only their names.
const DISTANT: f64 = 0.36;

#[component]
pub fn Canvas() -> impl IntoView {
    let state = use_state();
    let camera = state.screen.camera;
    let element = NodeRef::<html::Div>::new();
    let scene = Scene::new(state, element);
    element.on_load(move |element| follow_size(state, &element));
    pointer::listen_for_space(scene);
    keyboard::follow_selection(scene);

    // The picture is a sheet that covers what is drawn. Panning shifts it, and the browser need not paint it again.
    let sheet = Memo::new(move |_| {
        let (area, zoom) = (scene.drawn.get(), camera.read().zoom);
        (
            Point::of((area.min * zoom).rounded()),
            (area.max - area.min) * zoom,
            zoom,
        )
    });
    let placement = move || {
        let (corner, size, _) = sheet.get();
        let (x, y) = (corner + camera.read().offset).rounded();
        format!(
            "translate: {x}px {y}px; width: {}px; height: {}px",
            size.x.ceil(),
            size.y.ceil()
        )
    };
    let transform =
        move || sheet.with(|(corner, _, zoom)| format!("translate({} {}) scale({zoom})", -corner.x, -corner.y));
    let grid = move || {
        let Camera { offset, zoom, .. } = camera.get();
        // Further out, the dots thin out rather than merge.
        let pitch = GRID * zoom * (0.6 / zoom).log2().ceil().max(0.0).exp2();
        // The dots are shifted as a whole, and not painted again.
        let [x, y] = [offset.x, offset.y].map(|offset| offset.rem_euclid(pitch).round());
        format!("background-size: {pitch}px {pitch}px; inset: -{pitch}px 0 0 -{pitch}px; translate: {x}px {y}px")
    };
    view! {
        <main class="canvas" class:stale=move || !state.findings.is_readable.get() || state.failure().is_some()>
            <div
                node_ref=element
                class="surface"
                class:wiring=move || scene.wired.read().is_some()
                class:distant=move || camera.read().zoom < DISTANT
                class:panning=move || {
                    scene.holds_space.get() || matches!(*scene.gesture.read(), Gesture::Panning { .. })
                }
                class:staged=move || state.stage.mode.get() != Mode::Design

                class:over-line=move || scene.hovered.read().is_some()

                role="application"
                aria-label="Canvas"
                tabindex="0"
                on:pointerdown=move |event| pointer::down(scene, &event)
                on:mousedown=|event| pointer::take_focus(&event)
                on:pointermove=move |event| pointer::moved(scene, &event)
                on:pointerup=move |event| pointer::up(scene, &event)
                on:pointercancel=move |_| pointer::cancel(scene)
                on:wheel=move |event| pointer::wheel(scene, &event)
                on:dblclick=move |event| pointer::double_click(scene, &event)
                on:contextmenu=move |event| menu::on_request(scene, &event)
                on:keydown=move |event| keyboard::key(scene, &event)
                on:focusin=move |event| keyboard::show_focused_card(scene, &event)
                on:dragover=|event| event.prevent_default()
                on:drop=move |event| pointer::drop(scene, &event)
            >
                <div class="grid" style=grid></div>
                {overview::overview(scene)}
                <div class="paper" style=placement>
                    <svg class="picture">
                        <g transform=transform>
                            <g>
                                {keyed(
                                    move || scene.picture.read().shapes(scene.flow.read().as_ref(), &scene),
                                    |shape| shape.key.clone(),
                                    shapes::shape,
                                )}
                            </g>
                            {move || overlays::preview(scene)}
                        </g>
                    </svg>
                </div>
            </div>
            {move || overlays::tip(scene)}
            {move || overlays::moving_tip(scene)}
            {move || overlays::rename_box(scene)}
            {overlays::mark_bar(scene)}
            {overview::minimap(scene)}
            <preview::FocusBanner />
            <controls::Hints />
            <preview::PreviewBanner />
            <controls::Controls />
        </main>
    }
}

fn follow_size(state: State, element: &HtmlElement) {
    let measured = element.clone();
    let measure = Closure::<dyn Fn()>::new(move || {
        let size = Point::new(measured.client_width().into(), measured.client_height().into());
        state.screen.camera.write().resize(size);
    });
    if let Ok(observer) = ResizeObserver::new(measure.into_js_value().unchecked_ref()) {
        observer.observe(element);
    }
}
