//! The canvas, which shows the service as a picture that can be drawn on.
//!
//! `scene` derives what to draw from the stores and from the gesture in progress, with `drag` for a move. `shapes`,
//! `overview` and `overlays` draw it, and `camera_aim` moves the camera. The browser's events come in through `pointer`,
//! `edge_scroll`, `keyboard` and `menu`, and `controller` turns them into selections and edits. `notes` has the
//! handles of notes and frames. `controls` and `banners` are the
//! buttons and the words that the shell lays over the canvas.

mod banners;
mod camera_aim;
mod controller;
mod controls;
mod drag;
mod edge_scroll;
mod keyboard;
mod menu;
mod notes;
mod overlays;
mod overview;
mod pointer;
mod scene;
mod shapes;

use std::collections::HashSet;

pub use banners::{FocusBanner, Hints, PreviewBanner, WorkflowBanner};
use controller::Controller;
pub use controls::Controls;
use leptos::html;
use leptos::prelude::*;
use scene::{Scene, Sources};
use tela_core::diagram::{Point, SvgShape};
use wasm_bindgen::prelude::*;
use web_sys::{HtmlElement, ResizeObserver};

use crate::actions::Actions;
use crate::gesture::{Camera, Gesture};
use crate::pickers::Pickers;
use crate::services::annotations::Annotator;
use crate::services::assistance::Assistance;
use crate::services::clipboard::Clipboard;
use crate::services::editor::Editor;
use crate::services::mode_switcher::ModeSwitcher;
use crate::services::mover::Mover;
use crate::services::nesting::Nesting;
use crate::services::note_editor::NoteEditor;
use crate::services::revealer::Revealer;
use crate::stores::canvas::CanvasStore;
use crate::stores::diagram::DiagramStore;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::mode::{Mode, ModeStore};
use crate::stores::popups::PopupStore;
use crate::stores::selection::SelectionStore;
use crate::widgets::keyed;

/// The pixels between the dots of the background at a zoom of 100%.
const GRID_PITCH: f64 = 20.0;
/// Below this zoom, cards show only their names.
const MIN_DETAILED_ZOOM: f64 = 0.36;
/// Below each of these, the text on cards is enlarged by a step.
const REDUCED_ZOOMS: [f64; 2] = [0.85, 0.7];

#[component]
pub fn Canvas(
    document: &'static DocumentStore,
    findings: &'static FindingStore,
    diagram: &'static DiagramStore,
    selection: &'static SelectionStore,
    mode: &'static ModeStore,
    canvas: &'static CanvasStore,
    popups: &'static PopupStore,
    annotator: &'static Annotator,
    mode_switcher: &'static ModeSwitcher,
    nesting: &'static Nesting,
    revealer: &'static Revealer,
    assistance: &'static Assistance,
    editor: &'static Editor,
    mover: &'static Mover,
    note_editor: &'static NoteEditor,
    clipboard: &'static Clipboard,
    pickers: &'static Pickers,
    actions: Actions,
    /// Fires when an edit has been refused.
    refusals: Trigger,
    /// The banners and the buttons that lie over the picture.
    children: Children,
) -> impl IntoView {
    let camera = canvas.camera;
    let element = NodeRef::<html::Div>::new();
    let sources = Sources {
        document,
        findings,
        diagram,
        selection,
        mode,
        canvas,
        annotator,
    };
    let scene = Scene::new(sources);
    let controller: &'static Controller = Box::leak(Box::new(Controller {
        scene,
        element,
        touches: StoredValue::default(),
        was_pointer_used_last: StoredValue::default(),
        is_space_held: RwSignal::default(),
        last_screen_point: StoredValue::default(),
        is_at_edge: StoredValue::default(),
        document,
        findings,
        diagram,
        selection,
        mode,
        canvas,
        popups,
        mode_switcher,
        nesting,
        revealer,
        assistance,
        editor,
        mover,
        note_editor,
        clipboard,
        pickers,
        actions,
    }));

    Effect::new(move || camera_aim::aim(scene, canvas, findings, diagram));
    element.on_load(move |element| follow_size(camera, &element));
    pointer::listen_for_space(controller);
    keyboard::focus_opened_workflow(scene);
    keyboard::release_focus_of_unselected_card(scene);

    view! {
        <main class="canvas" class:stale=move || !findings.is_usable()>
            <div
                node_ref=element
                class="surface"
                class:wiring=move || scene.line_origin.read().is_some()
                class:reduced=move || camera.read().zoom < REDUCED_ZOOMS[0]
                class:much-reduced=move || camera.read().zoom < REDUCED_ZOOMS[1]
                class:distant=move || camera.read().zoom < MIN_DETAILED_ZOOM
                class:panning=move || {
                    controller.is_space_held.get() || matches!(*scene.gesture.read(), Gesture::Panning { .. })
                }
                class:staged=move || !mode.is(Mode::Design)
                class:over-line=move || scene.hovered_line.read().is_some()
                role="application"
                aria-label="Canvas"
                tabindex="0"
                on:pointerdown=move |event| pointer::on_down(controller, &event)
                on:mousedown=|event| pointer::take_focus(&event)
                on:pointermove=move |event| pointer::on_move(controller, &event)
                on:pointerup=move |event| pointer::on_up(controller, &event)
                on:pointercancel=move |_| controller.cancel_gesture()
                on:pointerleave=move |_| scene.hovered_card.set(None)
                on:wheel=move |event| pointer::on_wheel(controller, &event)
                on:dblclick=move |event| pointer::on_double_click(controller, &event)
                on:contextmenu=move |event| menu::on_request(controller, &event)
                on:keydown=move |event| keyboard::on_key(controller, &event)
                on:focusin=move |event| keyboard::reveal_focused_card(controller, &event)
                on:dragover=|event| event.prevent_default()
                on:drop=move |event| pointer::on_drop(controller, &event)
            >
                <div class="grid" style=move || grid_style(camera.get())></div>
                {overview::overview(scene, canvas)}
                {paper(scene)}
                {notes::handles(controller)}
            </div>
            {move || overlays::line_tip(scene)}
            {move || overlays::move_tip(scene)}
            {move || overlays::rename_box(scene, canvas, editor, refusals)}
            {move || notes::text_box(controller, refusals)}
            {overlays::mark_bar(scene, selection, mode, actions)}
            {overview::minimap(scene, diagram)}
            {children()}
        </main>
    }
}

/// The place and the size of the element that holds the picture, in pixels.
#[derive(Clone, Copy, PartialEq)]
struct Paper {
    corner: Point,
    size: Point,
    zoom: f64,
}

/// The picture is one element that covers the drawn area. Panning only shifts it, so the browser need not repaint it.
fn paper(scene: &'static Scene) -> impl IntoView {
    let paper = Memo::new(move |_| {
        let (area, zoom) = (scene.drawn_area.get(), scene.camera.read().zoom);
        Paper {
            corner: Point::of((area.min * zoom).rounded()),
            size: (area.max - area.min) * zoom,
            zoom,
        }
    });
    let style = move || {
        let Paper { corner, size, .. } = paper.get();
        let (x, y) = (corner + scene.camera.read().offset).rounded();
        format!(
            "translate: {x}px {y}px; width: {}px; height: {}px",
            size.x.ceil(),
            size.y.ceil()
        )
    };
    let transform = move || {
        let Paper { corner, zoom, .. } = paper.get();
        format!("translate({} {}) scale({zoom})", -corner.x, -corner.y)
    };
    let moving_shapes = Memo::new(move |_| {
        let picture = scene.moving_picture.read();
        picture
            .as_ref()
            .map(|picture| picture.shapes(None, scene))
            .unwrap_or_default()
    });
    let moving_keys = Memo::new(move |_| {
        moving_shapes
            .read()
            .iter()
            .map(|shape| shape.key.clone())
            .collect::<HashSet<String>>()
    });
    // A memo would have each shape ask in every frame of a drag whether it has changed. A signal tells them only if one has.
    let resting_shapes = RwSignal::new(Vec::new());
    Effect::new(move || {
        let mut shapes = scene.picture.read().shapes(scene.data_flow.read().as_ref(), scene);
        let moving_keys = moving_keys.read();
        for shape in shapes.iter_mut().filter(|shape| moving_keys.contains(&shape.key)) {
            shape.class.push_str(" moved-away");
        }
        resting_shapes.set(shapes);
    });
    let is_at_rest = move || {
        matches!(
            *scene.gesture.read(),
            Gesture::Idle | Gesture::Pressed(..) | Gesture::Panning { .. }
        )
    };
    // A moving shape is only a likeness. The one at rest keeps the focus and the name.
    let likenesses = move || {
        let likeness = |shape: SvgShape| SvgShape {
            node: None,
            label: None,
            ..shape
        };
        moving_shapes.get().into_iter().map(likeness).collect()
    };
    view! {
        <div class="paper" style=style>
            <svg class="picture">
                <g transform=transform>{keyed(move || resting_shapes.get(), |shape| shape.key.clone(), shapes::shape)}</g>
            </svg>
            <svg class="picture moving" class:unused=is_at_rest aria-hidden="true">
                <g transform=transform>
                    <g>{keyed(likenesses, |shape| shape.key.clone(), shapes::shape)}</g>
                    {move || overlays::gesture_preview(scene)}
                </g>
            </svg>
        </div>
    }
}

fn grid_style(Camera { offset, zoom, .. }: Camera) -> String {
    // When zoomed far out, every other dot is left out, so that the dots do not merge.
    let pitch = GRID_PITCH * zoom * (0.6 / zoom).log2().ceil().max(0.0).exp2();
    // The dots are shifted as a whole, so the browser need not repaint them.
    let [x, y] = [offset.x, offset.y].map(|offset| offset.rem_euclid(pitch).round());
    format!("background-size: {pitch}px {pitch}px; inset: -{pitch}px 0 0 -{pitch}px; translate: {x}px {y}px")
}

fn follow_size(camera: RwSignal<Camera>, element: &HtmlElement) {
    let measured = element.clone();
    let measure = Closure::<dyn Fn()>::new(move || {
        let size = Point::new(measured.client_width().into(), measured.client_height().into());
        camera.write().resize(size);
    });
    if let Ok(observer) = ResizeObserver::new(measure.into_js_value().unchecked_ref()) {
        observer.observe(element);
    }
}
