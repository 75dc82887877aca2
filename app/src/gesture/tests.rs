//! Whole gestures, from press to release.

use super::*;

fn at(x: f64, hit: Hit) -> Pointer {
    Pointer {
        screen: Point::new(x, 0.0),
        world: Point::new(x * 2.0, 0.0),
        hit,
    }
}

fn on(name: &str) -> Hit {
    Hit::Node(name.into(), None)
}

fn node(name: &str) -> Element {
    Element::Node(name.into())
}

/// The effects of pressing on something, moving to `x`, and then the input `last`.
fn effects(hit: Hit, press: PressKind, x: f64, last: PointerInput, selection: &[Element]) -> Vec<GestureEffect> {
    let mut gesture = Gesture::Idle;
    let mut all = Vec::new();
    for input in [
        PointerInput::Down(at(0.0, hit), press),
        PointerInput::Move(at(x, Hit::Nothing)),
        last,
    ] {
        let (next, effect) = gesture.next(input, selection);
        gesture = next;
        all.extend(effect);
    }
    assert_eq!(gesture, Gesture::Idle);
    all
}

fn up(x: f64) -> PointerInput {
    PointerInput::Up(at(x, Hit::Nothing))
}

#[test]
fn a_click_selects_and_a_shift_click_toggles() {
    let selection = [node("a"), node("b")];
    assert_eq!(
        effects(on("a"), PressKind::Plain, 2.0, up(2.0), &selection),
        [GestureEffect::Select(vec![node("a")])]
    );
    assert_eq!(
        effects(on("a"), PressKind::Extend, 0.0, up(0.0), &selection),
        [GestureEffect::Select(vec![node("b")])]
    );
    assert_eq!(
        effects(Hit::Nothing, PressKind::Plain, 0.0, up(0.0), &selection),
        [GestureEffect::Select(vec![])]
    );
}

#[test]
fn a_drag_moves_the_selection_once_and_not_at_all_if_cancelled() {
    let moved = GestureEffect::MoveSelection(Point::new(60.0, 0.0));
    assert_eq!(
        effects(on("a"), PressKind::Plain, 20.0, up(30.0), &[node("b")]),
        [GestureEffect::Select(vec![node("a")]), moved.clone()]
    );
    assert_eq!(
        effects(on("a"), PressKind::Plain, 20.0, up(30.0), &[node("a"), node("b")]),
        [moved]
    );
    assert_eq!(
        effects(on("a"), PressKind::Plain, 20.0, PointerInput::Cancel, &[node("a")]),
        []
    );
}

#[test]
fn dragging_a_line_retargets_it() {
    let line = Hit::Element(Element::Relationship {
        source: "a".into(),
        position: 1,
    });
    let origin = ConnectionStart::Relationship {
        source: "a".into(),
        position: 1,
    };
    let expected = [
        GestureEffect::StartLine(origin.clone()),
        GestureEffect::EndLine(origin, at(50.0, on("b"))),
    ];
    assert_eq!(
        effects(line, PressKind::Plain, 20.0, PointerInput::Up(at(50.0, on("b"))), &[]),
        expected
    );
}

#[test]
fn the_bare_canvas_gives_a_marquee_or_pans() {
    let area = Rect::new(Point::default(), 40.0, 0.0);
    assert_eq!(
        effects(Hit::Nothing, PressKind::Extend, 20.0, up(20.0), &[node("a")]),
        [GestureEffect::SelectArea(area, vec![node("a")])]
    );
    assert_eq!(
        effects(on("a"), PressKind::Pan, 20.0, up(20.0), &[]),
        [GestureEffect::Pan(Point::new(20.0, 0.0))]
    );
}

#[test]
fn zooming_keeps_the_point_under_the_pointer() {
    let mut camera = Camera {
        offset: Point::new(30.0, 10.0),
        ..Camera::default()
    };
    let pointer = Point::new(200.0, 100.0);
    let before = camera.to_world(pointer);
    camera.zoom_at(pointer, 2.0);
    assert_eq!((camera.zoom, camera.to_world(pointer)), (2.0, before));
}
