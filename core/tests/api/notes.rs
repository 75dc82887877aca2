//! Notes and frames: how they follow an arrangement, and how they are stored and merged.

use std::sync::Arc;

use tela_core::diagram::{Note, Sketch, SvgOptions};
use tela_core::{Design, Drawing};

use crate::harness::{HEADER_1_3, analyse_text, assert_contains, assert_lacks, design_of, strings};

fn note(text: &str, at: (i32, i32)) -> Note {
    Note {
        text: text.to_owned(),
        at,
        size: (200, 56),
        ..Note::default()
    }
}

fn sketch_at(corners: [(i32, i32); 3]) -> Sketch {
    let nodes = "topology_template: { node_templates: { a: { type: Root }, b: { type: Root }, c: { type: Root } } }";
    let graph = Arc::new(analyse_text(&format!("{HEADER_1_3}{nodes}")).graph().unwrap());
    Sketch::flat(graph, &strings(&["a", "b", "c"]).into_iter().zip(corners).collect())
}

#[test]
fn a_frame_follows_its_nodes_and_a_note_makes_way() {
    let frame = Note {
        is_frame: true,
        size: (500, 200),
        ..note("Front", (-50, -50))
    };
    let before = sketch_at([(0, 0), (200, 0), (900, 0)]).with_notes(vec![frame, note("Mind", (0, 600))]);
    let after = sketch_at([(900, 900), (1100, 900), (0, 600)]);
    let notes = before.notes_for(&after);
    assert_eq!(after.nodes_inside(notes[0].rect()), ["a", "b"]);
    assert!(
        after
            .blocks()
            .iter()
            .all(|block| !block.rect.intersects(notes[1].rect()))
    );
}

#[test]
fn the_text_of_a_note_stays_text_and_a_huge_one_is_drawn() {
    let huge = Note {
        size: (i32::MAX, i32::MIN),
        ..note(&"word ".repeat(100_000), (i32::MIN, i32::MAX))
    };
    let sketch = sketch_at([(0, 0); 3]).with_notes(vec![note("<script>\nsecond", (0, 200)), huge]);
    let svg = sketch.picture(None).to_svg(SvgOptions::default());
    assert_contains(&svg, &[">&#60;script&#62;</text>", ">second</text>"]);
    assert_lacks(&svg, &["<script>"]);
}

#[test]
fn a_drawing_comes_back_from_a_link_and_from_a_stored_layout_file() {
    let plain = design_of(&[("main.yaml", HEADER_1_3)]);
    let mut design = plain.clone();
    *design.drawing_mut() = Drawing {
        notes: vec![
            note("Ask the\nnetwork team", (10, -20)),
            Note {
                is_frame: true,
                is_nested: true,
                ..note("Front", (0, 0))
            },
        ],
        card_values: [("DBMS".to_owned(), vec![strings(&["properties", "port"])])].into(),
        steps: [("deploy".to_owned(), [("create".to_owned(), (5, 6))].into())].into(),
    };
    let from_link = Design::from_link(&design.link("https://example.com/"))
        .unwrap()
        .unwrap();
    assert_eq!(from_link.drawing(), design.drawing());

    for layout in [
        design.layout_file("main.yaml").text(),
        include_str!("../stored/layout-1-drawing.yaml"),
    ] {
        let mut reopened = plain.clone();
        reopened.read_layout("main.yaml", layout).unwrap();
        assert_eq!(reopened.drawing(), design.drawing());
    }
}

#[test]
fn a_merge_takes_their_notes_and_loses_no_text() {
    let drawing = |texts: &[&str]| Drawing {
        notes: texts.iter().map(|text| note(text, (0, 0))).collect(),
        ..Drawing::default()
    };
    let mut ours = drawing(&["kept", "removed by them", "our version"]);
    ours.merge(
        &drawing(&["kept", "removed by them", "old version"]),
        &drawing(&["kept", "their version"]),
    );
    assert_eq!(ours, drawing(&["kept", "our version", "their version"]));
}
