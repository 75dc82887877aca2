//! Pointer input on the canvas, as a state machine. It knows neither the browser nor the design.

mod camera;
#[cfg(test)]
mod tests;

pub use camera::Camera;
use tela_core::picture::{Hit, Point, Rect};
use tela_core::{Origin, Subject};

/// How many pixels a press may wander and still be a click.
const SLACK: f64 = 4.0;

/// Where the pointer is, and what is under it.
#[derive(Clone, Debug, PartialEq)]
pub struct Pointer {
    /// In pixels from the corner of the canvas.
    pub screen: Point,
    pub world: Point,
    pub hit: Hit,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Down(Pointer, Press),
    Move(Pointer),
    Up(Pointer),
    Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Press {
    Plain,
    /// Adds to the selection.
    Shift,
    /// A click selects, and a drag pans.
    Look,
    /// The middle button, a press with Space held, or any press while the canvas is read-only.
    Pan,
}

/// Nothing changes in the design until a gesture ends, so a drag is a preview and then one step.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Gesture {
    #[default]
    Idle,
    Pressed(Pointer, Press),
    Panning {
        last: Point,
    },
    Moving {
        from: Point,
        by: Point,
    },
    Marquee {
        from: Point,
        to: Point,
        kept: Vec<Subject>,
    },
    Wiring {
        origin: Origin,
        to: Pointer,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Select(Vec<Subject>),
    /// Selects the nodes in an area, besides some that were selected before.
    SelectArea(Rect, Vec<Subject>),
    Pan(Point),
    Fold(String),
    MoveSelection(Point),
    StartWire(Origin),
    EndWire(Origin, Pointer),
}

impl Gesture {
    pub fn next(self, input: Input, selection: &[Subject]) -> (Self, Option<Outcome>) {
        match (self, input) {
            (_, Input::Cancel) => (Self::Idle, None),
            (_, Input::Down(pointer, Press::Pan)) => (Self::Panning { last: pointer.screen }, None),
            (_, Input::Down(pointer, press)) => (Self::Pressed(pointer, press), None),

            (Self::Pressed(start, press), Input::Move(now)) if (now.screen - start.screen).length() > SLACK => {
                Self::drag(start, press, now, selection)
            }
            (
                Self::Pressed(
                    Pointer {
                        hit: Hit::Fold(host), ..
                    },
                    _,
                ),
                Input::Up(_),
            ) => (Self::Idle, Some(Outcome::Fold(host))),
            (Self::Pressed(start, press), Input::Up(_)) => {
                (Self::Idle, Some(Outcome::Select(clicked(&start.hit, press, selection))))
            }

            (Self::Panning { last }, Input::Move(now)) => (
                Self::Panning { last: now.screen },
                Some(Outcome::Pan(now.screen - last)),
            ),
            (Self::Moving { from, .. }, Input::Move(now)) => (
                Self::Moving {
                    from,
                    by: now.world - from,
                },
                None,
            ),
            (Self::Moving { from, .. }, Input::Up(now)) => (Self::Idle, Some(Outcome::MoveSelection(now.world - from))),
            (Self::Marquee { from, kept, .. }, Input::Move(now)) => (
                Self::Marquee {
                    from,
                    to: now.world,
                    kept,
                },
                None,
            ),
            (Self::Marquee { from, kept, .. }, Input::Up(now)) => (
                Self::Idle,
                Some(Outcome::SelectArea(Rect::spanning(from, now.world), kept)),
            ),
            (Self::Wiring { origin, .. }, Input::Move(to)) => (Self::Wiring { origin, to }, None),
            (Self::Wiring { origin, .. }, Input::Up(to)) => (Self::Idle, Some(Outcome::EndWire(origin, to))),

            (_, Input::Up(_)) => (Self::Idle, None),
            (gesture, Input::Move(_)) => (gesture, None),
        }
    }

    fn drag(start: Pointer, press: Press, now: Pointer, selection: &[Subject]) -> (Self, Option<Outcome>) {
        if press == Press::Look {
            return (
                Self::Panning { last: now.screen },
                Some(Outcome::Pan(now.screen - start.screen)),
            );
        }
        let mut kept = if press == Press::Shift {
            selection.to_vec()
        } else {
            Vec::new()
        };
        let origin = match start.hit {
            Hit::Port(origin) => origin,
            Hit::Shape(Subject::Relationship { source, position }) => Origin::Relationship { source, position },
            ref hit @ (Hit::Node(..) | Hit::Shape(Subject::Group(_))) => {
                let select = subject(hit)
                    .filter(|pointed| !selection.contains(pointed))
                    .map(|pointed| {
                        kept.push(pointed);
                        Outcome::Select(kept)
                    });
                return (
                    Self::Moving {
                        from: start.world,
                        by: now.world - start.world,
                    },
                    select,
                );
            }
            _ => {
                return (
                    Self::Marquee {
                        from: start.world,
                        to: now.world,
                        kept,
                    },
                    None,
                );
            }
        };
        (
            Self::Wiring {
                origin: origin.clone(),
                to: now,
            },
            Some(Outcome::StartWire(origin)),
        )
    }
}

/// What a click on something selects.
pub fn subject(hit: &Hit) -> Option<Subject> {
    match hit {
        Hit::Node(name, _) | Hit::Fold(name) | Hit::Port(Origin::Requirement { node: name, .. }) => {
            Some(Subject::Node(name.clone()))
        }
        Hit::Port(_) => Some(Subject::Boundary),
        Hit::Shape(subject) => Some(subject.clone()),
        _ => None,
    }
}

fn clicked(hit: &Hit, press: Press, selection: &[Subject]) -> Vec<Subject> {
    let subject = subject(hit);
    if press != Press::Shift {
        return Vec::from_iter(subject);
    }
    let others = selection
        .iter()
        .filter(|&other| Some(other) != subject.as_ref())
        .cloned();
    others
        .chain(subject.clone().filter(|subject| !selection.contains(subject)))
        .collect()
}
