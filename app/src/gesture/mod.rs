//! Pointer input on the canvas, as a state machine. It knows neither the browser nor the design.
//!
//! [`Gesture::next`] takes one input and gives the next state, and perhaps an effect for `panes/canvas` to carry out.
//! `camera` converts between the screen and the canvas.

mod camera;
#[cfg(test)]
mod tests;

pub use camera::Camera;
use tela_core::ConnectionStart;
use tela_core::diagram::{Element, Hit, Point, Rect};

/// How many pixels a press may move and still be a click.
const CLICK_TOLERANCE: f64 = 4.0;

/// Where the pointer is, and what is under it.
#[derive(Clone, Debug, PartialEq)]
pub struct Pointer {
    /// In pixels from the corner of the canvas.
    pub screen: Point,
    /// In the canvas's own coordinates, which do not depend on the camera.
    pub world: Point,
    pub hit: Hit,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PointerInput {
    Down(Pointer, PressKind),
    Move(Pointer),
    Up(Pointer),
    Cancel,
}

/// What a press is for, as told by its button and its modifier keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PressKind {
    Plain,
    /// Shift is held, so the press adds to the selection.
    Extend,
    /// A click selects, and a drag pans.
    SelectOrPan,
    /// The middle button, a press with Space held, or any press while the canvas is read-only.
    Pan,
}

/// Nothing changes in the design until a gesture ends, so a drag is a preview and then one step.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Gesture {
    #[default]
    Idle,
    /// The button is down, and it is not yet known whether this is a click or a drag.
    Pressed(Pointer, PressKind),
    Panning {
        /// The pointer's previous place on the screen.
        last: Point,
    },
    Moving {
        from: Point,
        offset: Point,
    },
    Marquee {
        from: Point,
        to: Point,
        /// What stays selected whatever the marquee covers.
        kept: Vec<Element>,
    },
    /// A line is being drawn.
    Connecting {
        origin: ConnectionStart,
        to: Pointer,
    },
}

/// What the canvas is to do after an input.
#[derive(Clone, Debug, PartialEq)]
pub enum GestureEffect {
    Select(Vec<Element>),
    /// Selects the nodes in an area, besides some that were selected before.
    SelectArea(Rect, Vec<Element>),
    Pan(Point),
    /// Folds or unfolds the host of this name.
    Fold(String),
    MoveSelection(Point),
    StartLine(ConnectionStart),
    EndLine(ConnectionStart, Pointer),
}

impl Gesture {
    pub fn next(self, input: PointerInput, selection: &[Element]) -> (Self, Option<GestureEffect>) {
        match (self, input) {
            (_, PointerInput::Cancel) => (Self::Idle, None),
            (_, PointerInput::Down(pointer, PressKind::Pan)) => (Self::Panning { last: pointer.screen }, None),
            (_, PointerInput::Down(pointer, press)) => (Self::Pressed(pointer, press), None),

            (Self::Pressed(start, press), PointerInput::Move(now))
                if (now.screen - start.screen).length() > CLICK_TOLERANCE =>
            {
                Self::start_drag(start, press, now, selection)
            }
            (
                Self::Pressed(
                    Pointer {
                        hit: Hit::FoldButton(host),
                        ..
                    },
                    _,
                ),
                PointerInput::Up(_),
            ) => (Self::Idle, Some(GestureEffect::Fold(host))),
            (Self::Pressed(start, press), PointerInput::Up(_)) => (
                Self::Idle,
                Some(GestureEffect::Select(selection_after_click(
                    &start.hit, press, selection,
                ))),
            ),

            (Self::Panning { last }, PointerInput::Move(now)) => (
                Self::Panning { last: now.screen },
                Some(GestureEffect::Pan(now.screen - last)),
            ),
            (Self::Moving { from, .. }, PointerInput::Move(now)) => (
                Self::Moving {
                    from,
                    offset: now.world - from,
                },
                None,
            ),
            (Self::Moving { from, .. }, PointerInput::Up(now)) => {
                (Self::Idle, Some(GestureEffect::MoveSelection(now.world - from)))
            }
            (Self::Marquee { from, kept, .. }, PointerInput::Move(now)) => (
                Self::Marquee {
                    from,
                    to: now.world,
                    kept,
                },
                None,
            ),
            (Self::Marquee { from, kept, .. }, PointerInput::Up(now)) => (
                Self::Idle,
                Some(GestureEffect::SelectArea(Rect::spanning(from, now.world), kept)),
            ),
            (Self::Connecting { origin, .. }, PointerInput::Move(to)) => (Self::Connecting { origin, to }, None),
            (Self::Connecting { origin, .. }, PointerInput::Up(to)) => {
                (Self::Idle, Some(GestureEffect::EndLine(origin, to)))
            }

            (_, PointerInput::Up(_)) => (Self::Idle, None),
            (gesture, PointerInput::Move(_)) => (gesture, None),
        }
    }

    /// Whether something follows the pointer, so that it may have to be taken beyond the edge of the view.
    pub fn is_dragging(&self) -> bool {
        matches!(
            self,
            Self::Moving { .. } | Self::Marquee { .. } | Self::Connecting { .. }
        )
    }

    /// Whether the gesture goes on alike whatever is under the pointer or selected, so that no frame has to look those up.
    pub fn ignores_hit_and_selection(&self) -> bool {
        matches!(self, Self::Moving { .. } | Self::Marquee { .. })
    }

    /// Decides from what was pressed which kind of drag this is.
    fn start_drag(
        start: Pointer,
        press: PressKind,
        now: Pointer,
        selection: &[Element],
    ) -> (Self, Option<GestureEffect>) {
        if press == PressKind::SelectOrPan {
            return (
                Self::Panning { last: now.screen },
                Some(GestureEffect::Pan(now.screen - start.screen)),
            );
        }
        let mut kept = if press == PressKind::Extend {
            selection.to_vec()
        } else {
            Vec::new()
        };
        let connect = |origin: ConnectionStart, to: Pointer| {
            let effect = GestureEffect::StartLine(origin.clone());
            (Self::Connecting { origin, to }, Some(effect))
        };
        match start.hit {
            Hit::Port(origin) => connect(origin, now),
            Hit::Element(Element::Relationship { source, position }) => {
                connect(ConnectionStart::Relationship { source, position }, now)
            }
            Hit::Node(..) | Hit::Element(Element::Group(_)) => {
                // Dragging something that is not selected selects it first.
                let unselected = element_of(&start.hit).filter(|pressed| !selection.contains(pressed));
                let effect = unselected.map(|pressed| {
                    kept.push(pressed);
                    GestureEffect::Select(kept)
                });
                let (from, offset) = (start.world, now.world - start.world);
                (Self::Moving { from, offset }, effect)
            }
            _ => {
                let (from, to) = (start.world, now.world);
                (Self::Marquee { from, to, kept }, None)
            }
        }
    }
}

/// What a click on something selects.
pub fn element_of(hit: &Hit) -> Option<Element> {
    match hit {
        Hit::Node(name, _) | Hit::FoldButton(name) | Hit::Port(ConnectionStart::Requirement { node: name, .. }) => {
            Some(Element::Node(name.clone()))
        }
        Hit::Port(_) => Some(Element::Boundary),
        Hit::Element(element) => Some(element.clone()),
        _ => None,
    }
}

fn selection_after_click(hit: &Hit, press: PressKind, selection: &[Element]) -> Vec<Element> {
    let mut selected = if press == PressKind::Extend {
        selection.to_vec()
    } else {
        Vec::new()
    };
    match element_of(hit) {
        Some(clicked) if selected.contains(&clicked) => selected.retain(|element| *element != clicked),
        Some(clicked) => selected.push(clicked),
        None => {}
    }
    selected
}
