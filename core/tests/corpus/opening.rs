//! Every file opens, draws, and leaves as it came.

use std::collections::BTreeMap;

use tela_core::picture::Picture;
use tela_core::{Design, Subject};

use crate::cases;

#[test]
fn every_file_is_exported_and_linked_as_the_bytes_that_came() {
    for case in cases::all().unwrap_or_default() {
        let source = case.project.source(&case.path).unwrap().clone();
        assert_eq!(source.encode(), case.bytes, "{}", case.path);
        let link = Design::new(&case.path, BTreeMap::from([(case.path.clone(), source)])).link("https://example.com/");
        let design = Design::from_link(&link).unwrap().unwrap();
        assert_eq!(design.files[&design.entry].encode(), case.bytes, "{}", case.path);
    }
}

#[test]
fn every_topology_has_forms_and_a_picture_in_which_nothing_overlaps() {
    for case in cases::all().unwrap_or_default() {
        let analysis = case.analyse();
        let Some(graph) = analysis.graph() else { continue };
        let nodes = graph.nodes.iter().map(|node| Subject::Node(node.name.clone()));
        let edges = graph
            .edges
            .iter()
            .map(|edge| Subject::Relationship { source: edge.source.clone(), position: edge.position });
        for subject in nodes.chain(edges).chain([Subject::Service]) {
            assert!(analysis.form(&subject).is_some(), "{}: {subject:?}", case.path);
        }
        let picture = Picture::new(&graph, &graph.arrange());
        assert_eq!(picture.cards.len(), graph.nodes.len(), "{}", case.path);
        for (index, card) in picture.cards.iter().enumerate() {
            let overlap = picture.cards[..index].iter().find(|other| other.rect.meets(card.rect));
            assert!(overlap.is_none(), "{}: {} overlaps", case.path, card.name);
            let crossing = picture
                .lines
                .iter()
                .find(|line| line.curve.samples().any(|point| card.rect.grown(-1.0).contains(point)));
            assert_eq!(crossing.map(|line| &line.title), None, "{}: a line runs through {}", case.path, card.name);
        }
    }
}
