//! Every topology, arranged in both views.

use std::collections::BTreeSet;
use std::sync::Arc;

use tela_core::diagram::{Card, Picture, Rect, Sketch, Stroke};

use crate::cases;

fn holds(host: &Card, guest: &Card) -> bool {
    host.holds > guest.holds && host.rect.union(guest.rect.grown(10.0)) == host.rect
}

fn faults(picture: &Picture) -> Vec<String> {
    let (mut faults, labels) = (
        Vec::new(),
        Vec::from_iter(
            picture
                .zones
                .iter()
                .flat_map(|zone| &zone.islands)
                .map(|island| island.label),
        ),
    );
    for (index, card) in picture.cards.iter().enumerate() {
        let others = picture.cards[..index]
            .iter()
            .filter(|other| other.rect.meets(card.rect) && !holds(other, card));
        faults.extend(others.map(|other| format!("{} overlaps {}", card.name, other.name)));
        let face = if card.holds > 0 {
            Rect::new(card.rect.min, 110.0, 44.0).grown(-11.0)
        } else {
            card.rect.grown(-2.0)
        };
        let lines = picture.lines.iter().filter(|line| line.curve.crosses(face));
        faults.extend(lines.map(|line| format!("{} runs through {}", line.title, card.name)));
        faults.extend(
            labels
                .iter()
                .filter(|label| label.meets(face))
                .map(|_| format!("a label covers {}", card.name)),
        );
    }
    let collisions = labels
        .iter()
        .enumerate()
        .filter(|(index, label)| labels[..*index].iter().any(|other| other.meets(**label)));
    faults.extend(collisions.map(|_| "two labels collide".to_owned()));
    faults
}

#[test]
#[ignore = "needs the corpus"]
fn nothing_overlaps_no_line_runs_through_a_card_and_hosts_stand_below() {
    let mut all = Vec::new();
    for case in cases::all() {
        let Some(graph) = case.analyse().graph().map(Arc::new) else {
            continue;
        };
        for aspect in [1.0, 1.8] {
            let flat = Sketch::flat(graph.clone(), &graph.arrange(aspect, None));
            let nested = Sketch::nested(
                graph.clone(),
                &graph.arrange(aspect, Some(&BTreeSet::new())),
                &BTreeSet::new(),
            );
            for (view, picture) in [("flat", flat.picture(None)), ("nested", nested.picture(None))] {
                assert_eq!(picture.cards.len(), graph.nodes.len(), "{}", case.path);
                all.extend(
                    faults(&picture)
                        .into_iter()
                        .map(|fault| format!("{}, {view}: {fault}", case.path)),
                );
            }
            let top = |name: &str| flat.block(name).unwrap().rect.min.y;
            let hosting = graph
                .edges
                .iter()
                .filter(|edge| edge.stroke == Stroke::Hosting && edge.problem.is_none() && edge.source != edge.target);
            let upturned = hosting.filter(|edge| top(&edge.target) <= top(&edge.source));
            all.extend(upturned.map(|edge| format!("{}: {} is not below {}", case.path, edge.target, edge.source)));
        }
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}
