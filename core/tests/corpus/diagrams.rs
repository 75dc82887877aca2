//! The automatic arrangement of every real service, in the flat view and in the nested view.

use std::collections::BTreeSet;
use std::sync::Arc;

use tela_core::diagram::{Card, EdgeKind, Picture, Rect, Sketch};

use crate::cases;

fn is_nested_in(guest: &Card, host: &Card) -> bool {
    host.nested_count > guest.nested_count && host.rect.union(guest.rect.grown(10.0)) == host.rect
}

/// The part of a card that nothing may cover. For a card with others inside it, that is only its title.
fn area_to_keep_clear(card: &Card) -> Rect {
    if card.nested_count > 0 {
        Rect::new(card.rect.min, 110.0, 44.0).grown(-11.0)
    } else {
        card.rect.grown(-2.0)
    }
}

/// A sentence for each place where cards, lines or the labels of groups cover each other.
fn overlaps(picture: &Picture) -> Vec<String> {
    let islands = picture.groups.iter().flat_map(|zone| &zone.boxes);
    let labels: Vec<Rect> = islands.map(|island| island.label).collect();

    let mut faults = Vec::new();
    for (index, card) in picture.cards.iter().enumerate() {
        for other in &picture.cards[..index] {
            if other.rect.intersects(card.rect) && !is_nested_in(card, other) {
                faults.push(format!("{} overlaps {}", card.name, other.name));
            }
        }
        let area = area_to_keep_clear(card);
        for line in picture.lines.iter().filter(|line| line.curve.crosses(area)) {
            faults.push(format!("{} runs through {}", line.title, card.name));
        }
        if labels.iter().any(|label| label.intersects(area)) {
            faults.push(format!("a label covers {}", card.name));
        }
    }
    for (index, label) in labels.iter().enumerate() {
        if labels[..index].iter().any(|other| other.intersects(*label)) {
            faults.push("two labels collide".to_owned());
        }
    }
    faults
}

#[test]
#[ignore = "needs the corpus"]
fn nothing_overlaps_no_line_runs_through_a_card_and_hosts_stand_below() {
    let (mut faults, mut checked_hosts) = (Vec::new(), 0);
    let none_folded = BTreeSet::new();
    for case in cases::all() {
        let Some(graph) = case.analyse().graph().map(Arc::new) else {
            continue;
        };
        for aspect in [1.0, 1.8] {
            let flat = Sketch::flat(graph.clone(), &graph.arrange(aspect, None));
            let nested = Sketch::nested(graph.clone(), &graph.arrange(aspect, Some(&none_folded)), &none_folded);
            for (view, picture) in [("flat", flat.picture(None)), ("nested", nested.picture(None))] {
                assert_eq!(picture.cards.len(), graph.nodes.len(), "{}", case.path);
                for fault in overlaps(&picture) {
                    faults.push(format!("{}, {view}: {fault}", case.path));
                }
            }

            let top = |name: &str| flat.block(name).unwrap().rect.min.y;
            for edge in &graph.edges {
                if edge.kind == EdgeKind::Hosting && edge.problem.is_none() && edge.source != edge.target {
                    checked_hosts += 1;
                    if top(&edge.target) <= top(&edge.source) {
                        faults.push(format!("{}: {} is not below {}", case.path, edge.target, edge.source));
                    }
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(checked_hosts > 100, "only {checked_hosts} hosts were checked");
}
