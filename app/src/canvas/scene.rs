//! What the canvas derives from the state and from the gesture in progress.

use std::collections::HashSet;
use std::sync::Arc;

use leptos::html;
use leptos::prelude::*;
use tela_core::picture::{Card, FlowPicture, Frame, Line, Picture, Point, Rect, Regrouping};
use tela_core::view::Targets;
use tela_core::{Positions, Subject};

use super::verdicts::Verdicts;
use crate::gesture::Gesture;
use crate::state::{Framing, Mode, State};

#[derive(Clone, Copy)]
pub(super) struct Scene {
    pub state: State,
    pub element: NodeRef<html::Div>,
    pub gesture: RwSignal<Gesture>,
    /// Where the line that is being drawn may end, once the core has said.
    pub targets: RwSignal<Option<Targets>>,
    /// The line under the pointer.
    pub hovered: RwSignal<Option<Subject>>,
    pub holds_space: RwSignal<bool>,
    /// Whether a move leaves the groups as they are, because Alt is held.
    pub keeps_groups: RwSignal<bool>,
    pub picture: Memo<Arc<Picture>>,
    pub flow: Memo<Option<FlowPicture>>,
    /// What releasing the drag that is under way would do to the groups.
    pub regrouping: Memo<Regrouping>,
    /// The nodes and the groups that the selected policies reach, if any are selected.
    pub reached: Memo<Option<HashSet<String>>>,
    pub verdicts: Memo<Verdicts>,
    pub frame: Memo<Option<Frame>>,
    pub selected: Memo<HashSet<Subject>>,
    /// The node that shows all its requirements, because it alone is selected.
    pub unfolded: Memo<Option<String>>,
    /// The part of the canvas that is drawn. It is larger than the view, and follows it in steps.
    drawn: Memo<Rect>,
}

impl Scene {
    pub fn new(state: State, element: NodeRef<html::Div>) -> Self {
        let gesture = RwSignal::new(Gesture::Idle);
        let verdicts = Memo::new(move |_| Verdicts::new(state));
        let selected = Memo::new(move |_| match state.stage.mode.get() {
            Mode::Design => state.selected().into_iter().collect::<HashSet<Subject>>(),
            _ => verdicts.read().focus.iter().cloned().map(Subject::Node).collect(),
        });
        // After an undo the stored positions are ahead of the graph, and a node keeps its last place until that comes.
        let positions = Memo::new(move |last: Option<&Positions>| {
            if let Some((_, positions)) = &*state.stage.shown.read() {
                return positions.clone();
            }
            let stored = state.positions();
            let place =
                |name: &String| Some((name.clone(), *stored.get(name).or(last.and_then(|last| last.get(name)))?));
            state.findings.graph.read().nodes.iter().filter_map(|node| place(&node.name)).collect()
        });
        let drag = Memo::new(move |_| if let Gesture::Moving { by, .. } = *gesture.read() { Some(by) } else { None });
        let resting = Memo::new(move |_| Arc::new(Picture::new(&state.shown_graph(), &positions.read())));
        let keeps_groups = RwSignal::new(false);
        let picture = Memo::new(move |_| {
            let Some(by) = drag.get() else { return resting.get() };
            let (mut positions, moved) = (positions.get(), state.moving_nodes());
            state.shift_selection(&mut positions, by);
            let mut picture = Picture::new(&state.findings.graph.read(), &positions);
            // A region stands still while some of its cards are dragged, or they could never leave it.
            for (zone, before) in picture.zones.iter_mut().zip(&resting.read().zones) {
                if !keeps_groups.get() && !zone.moves_with(&moved) {
                    zone.clone_from(before);
                }
            }
            Arc::new(picture)
        });
        let regrouping = Memo::new(move |_| {
            let by = drag.get().filter(|_| !keeps_groups.get() && state.is_editable());
            by.map(|by| resting.read().regrouping(&state.moving_nodes(), by)).unwrap_or_default()
        });
        let reached = Memo::new(move |_| {
            let graph = state.findings.graph.read();
            let policies =
                graph.policies.iter().filter(|own| selected.read().contains(&Subject::Policy(own.name.clone())));
            policies
                .map(|own| own.nodes.iter().chain(&own.groups).cloned().collect::<HashSet<String>>())
                .reduce(|a, b| &a | &b)
        });
        let drawn = Memo::new(move |last: Option<&Rect>| {
            let view = state.screen.camera.get().view();
            let suffices =
                |last: &&Rect| last.contains(view.min) && last.contains(view.max) && last.width() < view.width() * 4.0;
            last.filter(suffices).copied().unwrap_or(view.grown(view.width() / 2.0))
        });
        let scene = Self {
            state,
            element,
            gesture,
            targets: RwSignal::default(),
            hovered: RwSignal::default(),
            holds_space: RwSignal::default(),
            keeps_groups,
            picture,
            flow: Memo::new(move |_| {
                state
                    .findings
                    .flow
                    .read()
                    .as_ref()
                    .filter(|_| !state.stage.is_workflow())
                    .map(|flow| FlowPicture::new(flow, &picture.read()))
            }),
            regrouping,
            reached,
            verdicts,
            frame: Memo::new(move |_| picture.read().frame.clone()),
            selected,
            unfolded: Memo::new(move |_| state.focused().filter(|_| state.stage.mode.get() == Mode::Design)),
            drawn,
        };
        Effect::new(move || scene.aim_camera());
        scene
    }

    pub fn visible_cards(self) -> Vec<Card> {
        let drawn = self.drawn.get();
        self.picture.read().cards.iter().filter(|card| card.rect.meets(drawn)).cloned().collect()
    }

    pub fn visible_lines(self) -> Vec<Line> {
        let drawn = self.drawn.get();
        self.picture.read().lines.iter().filter(|line| line.curve.bounds().meets(drawn)).cloned().collect()
    }

    /// Whether a selected policy reaches a node or a group. None if no policy is selected.
    pub fn is_reached(self, name: &str) -> Option<bool> {
        self.reached.read().as_ref().map(|reached| reached.contains(name))
    }

    /// The top left corner of the canvas in the window.
    pub fn corner(self) -> Point {
        let rect = self.element.get_untracked().map(|element| element.get_bounding_client_rect());
        rect.map(|rect| Point::new(rect.left(), rect.top())).unwrap_or_default()
    }

    /// Brings into view what was asked for, as soon as it is drawn.
    fn aim_camera(self) {
        let screen = self.state.screen;
        let Some(framing) = screen.framing.get() else { return };
        if !self.state.is_analysed() || screen.camera.read().size.x == 0.0 {
            return;
        }
        let picture = self.picture.get_untracked();
        let bounds = |subject: &Subject| match subject {
            Subject::Node(name) => picture.card(name).map(|card| card.rect),
            Subject::Group(name) => picture.zone(name)?.islands.iter().map(|island| island.rect).reduce(Rect::union),
            Subject::Policy(_) => self
                .reached
                .read_untracked()
                .iter()
                .flatten()
                .filter_map(|name| Some(picture.card(name)?.rect))
                .reduce(Rect::union),
            Subject::Boundary => picture.frame.as_ref().map(|frame| frame.tab),
            _ => picture.line(subject).map(|line| line.curve.bounds()),
        };
        let selection = self.selected.read_untracked().iter().filter_map(bounds).reduce(Rect::union);
        let all = picture
            .bounds()
            .into_iter()
            .chain(self.flow.read_untracked().iter().filter_map(FlowPicture::bounds))
            .reduce(Rect::union);
        screen.framing.set(None);
        screen.camera.update(|camera| match (framing, selection) {
            (Framing::All, _) => camera.fit(all.unwrap_or(Rect::new(Point::default(), Card::MIN_WIDTH, Card::HEIGHT))),
            (Framing::Area(area), _) => camera.fill(area),
            (Framing::Selection, Some(area)) => camera.fit(area),
            (Framing::Glimpse, Some(area)) => camera.glimpse(area),
            (_, None) => {}
        });
    }
}
