//! Two versions of a whole project.

use std::collections::BTreeSet;

use tela_core::diff::{Diff, Revision};
use tela_core::{Design, Package};

use super::lines;
use crate::workbench::{TYPES, service};

fn implementation(zone: &str) -> String {
    service(&format!(
        "substitution_mappings: {{ node_type: Shop }}\nnode_templates:\n  vm: {{ type: Machine, properties: {{ zone: {zone} }} }}\n  spare: {{ type: Machine }}\n"
    ))
}

/// A project after some replacements in its paths and its texts.
fn design(replacements: &[(&str, &str)]) -> Design {
    let files = [
        (
            "main.yaml",
            service("node_templates:\n  shop: { type: Shop, directives: [substitute] }\n  vm: { type: Machine }\n"),
        ),
        (
            "second.yaml",
            service("node_templates:\n  app: { type: App, properties: { port: 80 } }\n"),
        ),
        ("large.yaml", implementation("north")),
        ("small.yaml", implementation("south")),
        ("types.yaml", TYPES.to_owned()),
        ("notes.txt", "Call Ada.\n".to_owned()),
        ("logo.png", "\0image".to_owned()),
    ];
    let edit = |text: &str| {
        replacements
            .iter()
            .fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
    };
    let mut package = Package::default();
    for (path, text) in files {
        package.insert(&edit(path), edit(&text).into_bytes());
    }
    let mut design = package.design("shop", &edit("main.yaml"));
    design
        .options
        .choices
        .implement(&edit("main.yaml"), "shop", &edit("large.yaml"));
    design
}

fn diff(old: &Design, new: &Design) -> Diff {
    Revision::of_design(new).diff(&Revision::of_design(old))
}

fn differences(replacements: &[(&str, &str)]) -> Vec<String> {
    lines(&diff(&design(&[]), &design(replacements)))
}

#[test]
fn every_service_and_every_implementation_counts_whether_or_not_it_is_chosen() {
    assert_eq!(differences(&[]), [""; 0]);
    assert_eq!(
        differences(&[("port: 80", "port: 81")]),
        ["second.yaml: changed node app; port: 80 to 81"]
    );
    for (zone, file, affected) in [("north", "large", Some("shop")), ("south", "small", None)] {
        let diff = diff(&design(&[]), &design(&[(zone, "east")]));
        assert_eq!(
            lines(&diff),
            [format!("{file}.yaml: changed node vm; zone: {zone} to east")]
        );
        assert_eq!(diff.affected_nodes, BTreeSet::from_iter(affected.map(str::to_owned)));
    }
}

#[test]
fn a_type_is_listed_once_in_its_own_file() {
    assert_eq!(
        differences(&[("Machine", "Server")]),
        ["types.yaml: renamed node type Machine to Server"]
    );
    assert_eq!(
        differences(&[(
            "Uses: { properties: { weight: { type: integer",
            "Uses: { properties: { weight: { type: float"
        )]),
        ["types.yaml: changed relationship type Uses; weight › type: integer to float"]
    );
}

#[test]
fn a_file_that_moves_is_renamed_and_its_importers_are_unchanged() {
    assert_eq!(
        differences(&[("types.yaml", "kinds.yaml")]),
        ["renamed file types.yaml to kinds.yaml"]
    );
    assert_eq!(
        differences(&[("logo.png", "icon.png")]),
        ["renamed file logo.png to icon.png"]
    );
    assert_eq!(
        differences(&[
            ("main.yaml", "shop.yaml"),
            ("vm: { type: Machine }", "vm: { type: Machine, count: 2 }")
        ]),
        [
            "renamed file main.yaml to shop.yaml",
            "shop.yaml: changed node vm; count: 1 to 2"
        ]
    );
}

#[test]
fn other_files_and_headers_count() {
    assert_eq!(
        differences(&[("Ada", "Grace")]),
        ["changed file notes.txt; line 1: Call Ada. to Call Grace."]
    );
    assert!(differences(&[("image", "photo")])[0].starts_with("changed file logo.png; content: checksum "));
    let described = differences(&[("capability_types:", "metadata: { owner: ops }\ncapability_types:")]);
    assert_eq!(described, ["changed header types.yaml; metadata › owner: none to ops"]);
}

#[test]
fn what_a_link_left_out_is_no_difference_in_either_direction() {
    let whole = design(&[]);
    let returned = Design::from_link(&whole.link("")).unwrap().unwrap();
    assert!(
        !returned
            .contents
            .paths()
            .any(|path| path == "logo.png" || path == "notes.txt")
    );
    assert_eq!(lines(&diff(&whole, &returned)), [""; 0]);
    assert_eq!(lines(&diff(&returned, &whole)), [""; 0]);

    let mut without_notes = whole.clone();
    without_notes.contents.texts.remove("notes.txt");
    assert_eq!(lines(&diff(&whole, &without_notes)), ["removed file notes.txt"]);
}
