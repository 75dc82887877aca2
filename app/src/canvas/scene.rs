//! What the canvas derives from the state and from the gesture in progress.

use std::collections::HashSet;
use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;
use tela_core::picture::{Card, FlowPicture, Guide, Hit, Picture, Point, Rect, Regrouping, Sketch};
use tela_core::view::Targets;
use tela_core::{Origin, Subject};

use super::shapes;
use crate::gesture::Gesture;
use crate::state::{Framing, Mode, State, Verdicts};

/// With more nodes than this in view, they are painted as plain boxes.
const MOST_CARDS: usize = 200;
/// How many pixels from a line still count as on it, and from another card's edge as in line with it.
const REACH: f64 = 6.0;

#[derive(Clone, Copy)]
pub(super) struct Scene {
    pub state: State,
    pub element: NodeRef<html::Div>,
    pub gesture: RwSignal<Gesture>,
    /// The fingers that are down, by their ids.
    pub touches: StoredValue<Vec<(i32, Point)>>,
    /// The start of the line that is being drawn.
    pub wired: Memo<Option<Origin>>,
    /// Where that line may end, or the node that is being dragged may be hosted, once the core has said.
    pub targets: RwSignal<Option<Targets>>,
    /// The line under the pointer.
    pub hovered: RwSignal<Option<Subject>>,
    pub holds_space: RwSignal<bool>,
    /// Whether the pointer was used after the keyboard.
    pub is_pointing: StoredValue<bool>,
    /// Whether a move neither snaps nor changes groups and hosts, because Alt is held.
    pub only_moves: RwSignal<bool>,
    /// The step of the drag that is under way, and what it has snapped to.
    pub drag: Memo<Option<(Point, Vec<Guide>)>>,
    /// The state's sketch, with that step.
    pub sketch: Memo<Arc<Sketch>>,
    pub is_overview: Memo<bool>,
    /// The part that is drawn in full.
    pub picture: Memo<Arc<Picture>>,
    pub flow: Memo<Option<FlowPicture>>,
    /// What releasing the drag would do to the groups.
    pub regrouping: Memo<Regrouping>,
    /// The host, or the lack of one, that releasing the drag would give the node, if that is a change.
    pub new_host: Memo<Option<Option<String>>>,
    /// The nodes and the groups that the selected policies reach, if any are selected.
    pub reached: Memo<Option<HashSet<String>>>,
    pub verdicts: Memo<Verdicts>,
    pub selected: Memo<HashSet<Subject>>,
    /// The node that shows all its requirements, because it alone is selected.
    pub unfolded: Memo<Option<String>>,
    /// The part of the canvas that is drawn. It is larger than the view, and follows it in steps.
    pub drawn: Memo<Rect>,
}

impl Scene {
    pub fn new(state: State, element: NodeRef<html::Div>) -> Self {
        let (gesture, only_moves, camera) = (RwSignal::new(Gesture::Idle), RwSignal::new(false), state.screen.camera);
        let verdicts = Memo::new(move |_| Verdicts::new(state));
        let selected = Memo::new(move |_| match state.stage.mode.get() {
            Mode::Design => state.selected().into_iter().collect::<HashSet<Subject>>(),
            _ => verdicts.read().focus.iter().cloned().map(Subject::Node).collect(),
        });
        let moving = Memo::new(move |_| state.moving_nodes());
        let drag = Memo::new(move |_| {
            let (Gesture::Moving { by, .. }, camera) = (gesture.get(), camera.get_untracked()) else {
                return None;
            };
            let reach = if only_moves.get() { -1.0 } else { REACH / camera.zoom };
            Some(state.sketch.read().snap(&moving.read(), by, reach, camera.view()))
        });
        let step = move || drag.read().as_ref().map(|(by, _)| *by);
        let moved = move |_: Option<&Arc<Sketch>>| {
            step().map_or_else(
                || state.sketch.get(),
                |by| Arc::new(state.sketch.read().moved(&moving.read(), by)),
            )
        };
        let sketch = Memo::new_with_compare(moved, |_, _| true);
        let is_overview = Memo::new(move |was: Option<&bool>| {
            let (view, most) = (
                camera.get().view(),
                if was == Some(&true) {
                    MOST_CARDS * 3 / 4
                } else {
                    MOST_CARDS
                },
            );
            // Until the camera has been aimed, what is in view says nothing.
            let is_unaimed = state.screen.framing.get() == Some(Framing::All);
            state
                .sketch
                .read()
                .blocks()
                .iter()
                .filter(|block| is_unaimed || block.rect.meets(view))
                .nth(most)
                .is_some()
        });
        let drawn = Memo::new(move |last: Option<&Rect>| {
            let view = camera.get().view();
            let (needed, margin) = (view.grown(Card::HEIGHT), view.width() / 5.0 + Card::HEIGHT);
            let suffices = |last: &&Rect| {
                last.contains(needed.min) && last.contains(needed.max) && last.width() < view.width() + 3.0 * margin
            };
            last.filter(suffices).copied().unwrap_or(view.grown(margin))
        });
        let area = move || {
            Some(if is_overview.get() {
                Rect::new(Point::new(f64::MAX, 0.0), 0.0, 0.0)
            } else {
                drawn.get()
            })
        };
        let pictured: StoredValue<Arc<Sketch>> = StoredValue::default();
        let resting = move |last: Option<&Arc<Picture>>| {
            let sketch = state.sketch.get();
            let panned_from = last.filter(|_| Arc::ptr_eq(&sketch, &pictured.read_value()));
            pictured.set_value(sketch.clone());
            Arc::new(panned_from.map_or_else(|| sketch.picture(area()), |last| sketch.picture_after(last, area())))
        };
        let resting = Memo::new_with_compare(resting, |_, _| true);
        let picture = move |_: Option<&Arc<Picture>>| {
            if step().is_none() {
                return resting.get();
            }
            let mut picture = sketch.read().picture_after(&resting.read(), area());
            // A region stands still while some of its cards are dragged, or they could never leave it.
            for zone in picture
                .zones
                .iter_mut()
                .filter(|zone| !only_moves.get() && !zone.moves_with(&moving.read()))
            {
                resting
                    .read()
                    .zone(&zone.name)
                    .into_iter()
                    .for_each(|before| zone.clone_from(before));
            }
            Arc::new(picture)
        };
        let changes = move || step().filter(|_| !only_moves.get() && state.is_editable());
        let new_host = Memo::new(move |_| {
            let Gesture::Moving { from, .. } = changes().and_then(|_| state.is_nested().then(|| gesture.get()))? else {
                return None;
            };
            let (sketch, name) = (state.sketch.read(), state.focused()?);
            let under = sketch.block_at(from + changes()?, &moving.read());
            let present = sketch.block(&name)?.host.map(|host| &sketch.blocks()[host]);
            (under != present && state.hosting(&name).is_some())
                .then(|| under.map(|host| sketch.node(host).name.clone()))
        });
        let reached = Memo::new(move |_| {
            let graph = state.findings.graph.read();
            let policies = graph
                .policies
                .iter()
                .filter(|policy| selected.read().contains(&Subject::Policy(policy.name.clone())));
            policies
                .map(|policy| {
                    policy
                        .nodes
                        .iter()
                        .chain(&policy.groups)
                        .cloned()
                        .collect::<HashSet<String>>()
                })
                .reduce(|a, b| &a | &b)
        });
        let flow = move || {
            state.findings.flow.with(|flow| {
                Some(FlowPicture::new(
                    flow.as_ref().filter(|_| !state.stage.is_workflow())?,
                    &sketch.read(),
                    area(),
                ))
            })
        };
        let scene = Self {
            state,
            element,
            gesture,
            touches: StoredValue::default(),
            wired: Memo::new(move |_| shapes::wired(&gesture.read())),
            targets: RwSignal::default(),
            hovered: RwSignal::default(),
            holds_space: RwSignal::default(),
            is_pointing: StoredValue::default(),
            only_moves,
            drag,
            sketch,
            is_overview,
            picture: Memo::new_with_compare(picture, |_, _| true),
            flow: Memo::new(move |_| flow()),
            regrouping: Memo::new(move |_| {
                changes()
                    .filter(|_| new_host.read().is_none())
                    .map(|by| resting.read().regrouping(&moving.read(), by))
                    .unwrap_or_default()
            }),
            new_host,
            reached,
            verdicts,
            selected,
            unfolded: Memo::new(move |_| state.focused().filter(|_| state.stage.mode.get() == Mode::Design)),
            drawn,
        };
        Effect::new(move || scene.aim_camera());
        scene
    }

    pub fn hit(self, point: Point) -> Hit {
        let sketch = self.state.sketch.read_untracked();
        if self.is_overview.get_untracked() {
            return sketch
                .block_at(point, &HashSet::new())
                .map_or(Hit::Nothing, |block| Hit::Node(sketch.node(block).name.clone(), None));
        }
        let reach = REACH / self.state.screen.camera.read_untracked().zoom;
        self.picture
            .read_untracked()
            .hit(point, reach, self.unfolded.read_untracked().as_deref())
    }

    /// Whether a selected policy reaches a node or a group. None if no policy is selected.
    pub fn is_reached(self, name: &str) -> Option<bool> {
        self.reached.read().as_ref().map(|reached| reached.contains(name))
    }

    /// The top left corner of the canvas in the window.
    pub fn corner(self) -> Point {
        let rect = self
            .element
            .get_untracked()
            .map(|element| element.get_bounding_client_rect());
        rect.map(|rect| Point::new(rect.left(), rect.top())).unwrap_or_default()
    }

    /// The rectangle around what is selected.
    pub fn selection(self) -> Option<Rect> {
        let (sketch, graph) = (self.state.sketch.get(), self.state.findings.graph.get());
        let around = |names: &mut dyn Iterator<Item = &String>| {
            names
                .filter_map(|name| Some(sketch.block(name)?.rect))
                .reduce(Rect::union)
        };
        let bounds = |subject: &Subject| match subject {
            Subject::Node(name) => around(&mut [name].into_iter()),
            Subject::Group(name) => {
                Some(around(&mut graph.groups.iter().find(|group| group.name == *name)?.nodes.iter())?.grown(30.0))
            }
            Subject::Policy(_) => around(&mut self.reached.read().iter().flatten()),
            Subject::Relationship { source, position } => {
                let edge = graph
                    .edges
                    .iter()
                    .find(|edge| edge.source == *source && edge.position == *position)?;
                around(&mut [source, &edge.target].into_iter())
            }
            _ => self.picture.with(|picture| {
                picture
                    .line(subject)
                    .map(|line| line.curve.bounds())
                    .or(picture.frame.as_ref().map(|frame| frame.tab))
            }),
        };
        self.selected.read().iter().filter_map(bounds).reduce(Rect::union)
    }

    /// Brings into view what was asked for, as soon as it is drawn.
    fn aim_camera(self) {
        let screen = self.state.screen;
        let Some(framing) = screen.framing.get() else { return };
        if !self.state.is_analysed() || screen.camera.read().size.x == 0.0 {
            return;
        }
        let all = || {
            let sketch = self.state.sketch.get();
            let flow = self
                .state
                .findings
                .flow
                .with(|flow| FlowPicture::new(flow.as_ref()?, &sketch, None).bounds());
            sketch
                .bounds()
                .into_iter()
                .chain(flow)
                .reduce(Rect::union)
                .unwrap_or(Rect::new(Point::default(), Card::MIN_WIDTH, Card::HEIGHT))
        };
        let area = untrack(|| {
            if framing == Framing::All {
                Some(all())
            } else {
                self.selection()
            }
        });
        screen.framing.set(None);
        screen.camera.update(|camera| match (framing, area) {
            (Framing::Area(area), _) => camera.fill(area),
            (Framing::All | Framing::Selection, Some(area)) => camera.fit(area),
            (Framing::Glimpse, Some(area)) => camera.glimpse(area),
            (_, None) => {}
        });
    }
}
