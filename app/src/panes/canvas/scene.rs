//! What the canvas draws, derived from the stores and from the gesture in progress.

use std::collections::HashSet;
use std::sync::Arc;

use leptos::prelude::*;
use tela_core::diagram::{Card, Element, FlowPicture, Graph, Hit, Picture, Point, Rect, Sketch};
use tela_core::view::ConnectionTargets;
use tela_core::{ConnectionStart, PortSide, Subject};

use super::drag::{Drag, SNAP_DISTANCE};
use crate::gesture::{Camera, Gesture, Pointer, element_of};
use crate::services::annotations::{Annotations, Annotator};
use crate::stores::canvas::{CameraTarget, CanvasStore};
use crate::stores::diagram::{DiagramStore, find_edge};
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::mode::{Mode, ModeStore};
use crate::stores::selection::SelectionStore;

/// With more nodes than this in view, they are painted as plain boxes.
const MAX_CARDS: usize = 200;

/// What a [`Scene`] is derived from.
#[derive(Clone, Copy)]
pub(super) struct Sources {
    pub document: &'static DocumentStore,
    pub findings: &'static FindingStore,
    pub diagram: &'static DiagramStore,
    pub selection: &'static SelectionStore,
    pub mode: &'static ModeStore,
    pub canvas: &'static CanvasStore,
    pub annotator: &'static Annotator,
}

pub(super) struct Scene {
    findings: &'static FindingStore,
    pub diagram: &'static DiagramStore,
    pub camera: RwSignal<Camera>,
    pub gesture: RwSignal<Gesture>,
    /// The start of the line that is being drawn.
    pub line_origin: Memo<Option<ConnectionStart>>,
    /// Where that line may end, or which nodes may host the dragged one. It is `None` until the worker has replied.
    pub targets: RwSignal<Option<ConnectionTargets>>,
    pub hovered_line: RwSignal<Option<Element>>,
    pub drag: Drag,
    /// The diagram's sketch, with the dragged nodes where they are now.
    pub sketch: Memo<Arc<Sketch>>,
    /// Whether so many nodes are in view that they are painted as plain boxes.
    pub is_overview: Memo<bool>,
    /// The part of the canvas that is drawn. It is larger than the view, and follows the view in steps.
    pub drawn_area: Memo<Rect>,
    /// The cards and the lines in the drawn area. It is empty in the overview.
    pub picture: Memo<Arc<Picture>>,
    /// What follows the pointer in a drag. It is drawn on a layer of its own, in place of the same shapes of `picture`,
    /// which stays at rest. The browser then has only that layer to repaint.
    pub moving_picture: Memo<Option<Picture>>,
    pub data_flow: Memo<Option<FlowPicture>>,
    /// The nodes and the groups that the selected policies apply to. It is `None` if no policy is selected.
    policy_targets: Memo<Option<HashSet<String>>>,
    pub annotations: Memo<Annotations>,
    /// The subjects that are drawn as selected.
    pub selected: Memo<HashSet<Subject>>,
    pub hovered_card: RwSignal<Option<String>>,
    /// The cards that show their optional ports: the one under the pointer, and the one that alone is selected.
    pub expanded_cards: Memo<Vec<String>>,
}

impl Scene {
    /// The canvas is never removed from the page, so its scene is leaked, like a store.
    pub fn new(sources: Sources) -> &'static Self {
        let Sources {
            document,
            findings,
            diagram,
            selection,
            mode,
            canvas,
            annotator,
        } = sources;
        let camera = canvas.camera;
        let gesture = RwSignal::new(Gesture::Idle);
        let annotations = Memo::new(move |_| annotator.annotations());
        let selected = Memo::new(move |_| {
            let subjects = match mode.get() {
                Mode::Design => selection.subjects(),
                _ => annotations
                    .read()
                    .selected_card
                    .iter()
                    .map(|name| diagram.card_subject(name))
                    .collect(),
            };
            subjects.into_iter().collect::<HashSet<Subject>>()
        });

        let is_overview =
            Memo::new(move |previous: Option<&bool>| is_overview(canvas, diagram, previous == Some(&true)));
        let drawn_area = Memo::new(move |previous: Option<&Rect>| drawn_area(camera.get().view(), previous.copied()));
        let pictured_area = move || {
            let nowhere = Rect::new(Point::new(f64::MAX, 0.0), 0.0, 0.0);
            if is_overview.get() { nowhere } else { drawn_area.get() }
        };

        let resting_picture = resting_picture(diagram, pictured_area);
        let targets = RwSignal::default();
        let drag = Drag::new(gesture, camera, resting_picture, targets, document, diagram, selection);
        let sketch = Memo::new_with_compare(move |_| drag.moved_sketch(diagram.sketch()), |_, _| true);
        // A boundary and a data flow change all over when a node moves, so with those the whole picture follows the drag.
        let has_moving_layer = Memo::new(move |_| {
            drag.offset().is_some()
                && !is_overview.get()
                && resting_picture.read().frame.is_none()
                && findings.data_flow().is_none()
        });
        let make_moving_picture = move |_: Option<&Option<Picture>>| {
            has_moving_layer
                .get()
                .then(|| drag.moving_picture(&sketch.read(), &resting_picture.read(), drawn_area.get()))
        };
        let make_picture = move |_: Option<&Arc<Picture>>| {
            if has_moving_layer.get() || drag.offset().is_none() {
                return resting_picture.get();
            }
            let resting = resting_picture.get();
            let mut picture = sketch.read().picture_reusing_routes(&resting, Some(pictured_area()));
            drag.keep_groups_in_place(&mut picture, &resting);
            Arc::new(picture)
        };
        let data_flow = Memo::new(move |_| {
            let data_flow = findings.data_flow();
            let data_flow = data_flow.as_ref().filter(|_| !diagram.shows_workflow())?;
            Some(FlowPicture::new(data_flow, &sketch.read(), Some(pictured_area())))
        });

        let hovered_card = RwSignal::new(None);
        let expanded_cards = Memo::new(move |_| {
            let cards = hovered_card.get().into_iter().chain(selection.single_card());
            cards.filter(|_| mode.is(Mode::Design)).collect()
        });

        Box::leak(Box::new(Self {
            findings,
            diagram,
            camera,
            gesture,
            line_origin: Memo::new(move |_| match &*gesture.read() {
                Gesture::Connecting { origin, .. } => Some(origin.clone()),
                _ => None,
            }),
            targets,
            hovered_line: RwSignal::default(),
            drag,
            sketch,
            is_overview,
            drawn_area,
            picture: Memo::new_with_compare(make_picture, |_, _| true),
            moving_picture: Memo::new(make_moving_picture),
            data_flow,
            policy_targets: Memo::new(move |_| policy_targets(&findings.graph(), &selected.read())),
            annotations,
            selected,
            hovered_card,
            expanded_cards,
        }))
    }

    /// What is at a point of the canvas.
    pub fn hit(&self, point: Point) -> Hit {
        if self.is_overview.get_untracked() {
            let sketch = self.diagram.sketch();
            let block = sketch.block_at(point, &HashSet::new());
            return block.map_or(Hit::Nothing, |block| Hit::Node(sketch.node(block).name.clone(), None));
        }
        let tolerance = SNAP_DISTANCE / self.camera.read_untracked().zoom;
        self.picture
            .read_untracked()
            .hit(point, tolerance, &self.expanded_cards.read_untracked())
    }

    /// A card stays hovered while the pointer goes on to its optional ports. It also does during a gesture, unless that is a
    /// line which may end at such a port of another card.
    pub fn follow_hover(&self, pointer: &Pointer) {
        let may_change = matches!(
            *self.gesture.read_untracked(),
            Gesture::Idle
                | Gesture::Connecting {
                    origin: ConnectionStart::Boundary(PortSide::Requirement, _),
                    ..
                }
        );
        let before = self.hovered_card.get_untracked();
        let is_near = |name: &String| {
            let picture = self.picture.read_untracked();
            picture
                .card(name)
                .is_some_and(|card| card.expanded_rect().contains(pointer.world))
        };
        let hovered = match element_of(&pointer.hit) {
            _ if !may_change || self.is_overview.get_untracked() => return,
            Some(Element::Node(name)) => Some(name),
            _ => before.clone().filter(is_near),
        };
        if hovered != before {
            self.hovered_card.set(hovered);
        }
    }

    /// Whether a selected policy applies to a node or a group. It is `None` if no policy is selected.
    pub fn is_policy_target(&self, name: &str) -> Option<bool> {
        self.policy_targets
            .read()
            .as_ref()
            .map(|targets| targets.contains(name))
    }

    /// The rectangle around all that is selected.
    pub fn selection_bounds(&self) -> Option<Rect> {
        let (sketch, graph) = (self.diagram.sketch(), self.findings.graph());
        let selected = self.selected.read();
        selected
            .iter()
            .filter_map(|subject| self.bounds(subject, &sketch, &graph))
            .reduce(Rect::union)
    }

    fn bounds(&self, subject: &Subject, sketch: &Sketch, graph: &Graph) -> Option<Rect> {
        match subject {
            Subject::Node(name) | Subject::Step { name, .. } => bounds_of_nodes(sketch, [name]),
            Subject::Group(name) => {
                let group = graph.groups.iter().find(|group| group.name == *name)?;
                Some(bounds_of_nodes(sketch, &group.nodes)?.grown(30.0))
            }
            Subject::Policy(_) => bounds_of_nodes(sketch, self.policy_targets.read().iter().flatten()),
            Subject::Relationship { source, position } => {
                bounds_of_nodes(sketch, [source, &find_edge(graph, source, *position)?.target])
            }
            _ => {
                let picture = self.picture.read();
                let line = picture.line(&subject.element()?).map(|line| line.curve.bounds());
                line.or(picture.frame.as_ref().map(|frame| frame.tab))
            }
        }
    }
}

fn bounds_of_nodes<'a>(sketch: &Sketch, names: impl IntoIterator<Item = &'a String>) -> Option<Rect> {
    names
        .into_iter()
        .filter_map(|name| Some(sketch.block(name)?.rect))
        .reduce(Rect::union)
}

/// The overview ends at a lower count than it starts at, so that the canvas does not flicker between the two.
fn is_overview(canvas: &CanvasStore, diagram: &DiagramStore, was_overview: bool) -> bool {
    let view = canvas.view();
    let max_cards = if was_overview { MAX_CARDS * 3 / 4 } else { MAX_CARDS };
    // If the camera is about to fit all nodes, all count as in view.
    let will_fit_all = canvas.camera_target.get() == Some(CameraTarget::FitAll);
    let sketch = diagram.sketch();
    let mut in_view = sketch
        .blocks()
        .iter()
        .filter(|block| will_fit_all || block.rect.intersects(view));
    in_view.nth(max_cards).is_some()
}

/// Keeps the previous area while that covers the view and is not much too large.
fn drawn_area(view: Rect, previous: Option<Rect>) -> Rect {
    let needed = view.grown(Card::HEIGHT);
    let margin = view.width() / 5.0 + Card::HEIGHT;
    let suffices = |area: &Rect| {
        area.contains(needed.min) && area.contains(needed.max) && area.width() < view.width() + 3.0 * margin
    };
    previous.filter(suffices).unwrap_or(view.grown(margin))
}

/// The picture without any drag. When only the area has changed, the work for the previous picture is reused.
fn resting_picture(
    diagram: &'static DiagramStore,
    area: impl Fn() -> Rect + Send + Sync + 'static,
) -> Memo<Arc<Picture>> {
    let previous_sketch: StoredValue<Arc<Sketch>> = StoredValue::default();
    let make_picture = move |previous: Option<&Arc<Picture>>| {
        let sketch = diagram.sketch();
        let reusable = previous.filter(|_| Arc::ptr_eq(&sketch, &previous_sketch.read_value()));
        previous_sketch.set_value(sketch.clone());
        Arc::new(match reusable {
            Some(previous) => sketch.picture_reusing_routes(previous, Some(area())),
            None => sketch.picture(Some(area())),
        })
    };
    Memo::new_with_compare(make_picture, |_, _| true)
}

fn policy_targets(graph: &Graph, selected: &HashSet<Subject>) -> Option<HashSet<String>> {
    let mut targets: Option<HashSet<String>> = None;
    for policy in &graph.policies {
        if selected.contains(&Subject::Policy(policy.name.clone())) {
            targets
                .get_or_insert_default()
                .extend(policy.nodes.iter().chain(&policy.groups).cloned());
        }
    }
    targets
}
