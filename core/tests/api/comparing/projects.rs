//! Comparing two versions of a whole design.

use tela_core::Design;
use tela_core::diff::{Diff, Revision};

use super::{describe, replace_in_all};
use crate::harness::{NONE, Replacements, TYPES, assert_starts_with, package_of, service_file};

/// An implementation of `Shop` whose machine is in a zone.
fn implementation(zone: &str) -> String {
    service_file(&format!(
        "substitution_mappings: {{ node_type: Shop }}\nnode_templates:\n  vm: {{ type: Machine, properties: {{ zone: {zone} }} }}\n  spare: {{ type: Machine }}\n"
    ))
}

/// A design with two services, two implementations and some other files, after some replacements in its paths and its
/// texts. `large.yaml` is the chosen implementation.
fn edited_design(replacements: Replacements) -> Design {
    let files = [
        (
            "main.yaml",
            service_file(
                "node_templates:\n  shop: { type: Shop, directives: [substitute] }\n  vm: { type: Machine }\n",
            ),
        ),
        (
            "second.yaml",
            service_file("node_templates:\n  app: { type: App, properties: { port: 80 } }\n"),
        ),
        ("large.yaml", implementation("north")),
        ("small.yaml", implementation("south")),
        ("types.yaml", TYPES.to_owned()),
        ("notes.txt", "Call Ada.\n".to_owned()),
        ("logo.png", "\0image".to_owned()),
    ];
    let mut paths_and_texts: Vec<String> = files
        .into_iter()
        .flat_map(|(path, text)| [path.to_owned(), text])
        .collect();
    replace_in_all(&mut paths_and_texts, replacements);
    let files: Vec<(&str, &str)> = paths_and_texts
        .chunks(2)
        .map(|pair| (pair[0].as_str(), pair[1].as_str()))
        .collect();

    let (main, large) = (files[0].0, files[2].0);
    let mut design = package_of(&files).to_design("shop", main);
    design.options.choices.set_implementation(main, "shop", large);
    design
}

fn diff(old: &Design, new: &Design) -> Diff {
    Revision::of_design(new).diff(&Revision::of_design(old))
}

/// How the design differs from the original after some replacements.
fn differences(replacements: Replacements) -> Vec<String> {
    describe(&diff(&edited_design(&[]), &edited_design(replacements)))
}

#[test]
fn every_service_and_every_implementation_counts_whether_or_not_it_is_chosen() {
    assert_eq!(differences(&[]), NONE);
    assert_eq!(
        differences(&[("port: 80", "port: 81")]),
        ["second.yaml: changed node app; port: 80 to 81"]
    );
    for (zone, file, affected) in [("north", "large", Some("shop")), ("south", "small", None)] {
        let diff = diff(&edited_design(&[]), &edited_design(&[(zone, "east")]));
        assert_eq!(
            describe(&diff),
            [format!("{file}.yaml: changed node vm; zone: {zone} to east")]
        );
        assert_eq!(diff.affected_nodes.iter().collect::<Vec<_>>(), affected.as_slice());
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
fn changes_to_plain_texts_binaries_and_headers_are_listed() {
    assert_eq!(
        differences(&[("Ada", "Grace")]),
        ["changed file notes.txt; line 1: Call Ada. to Call Grace."]
    );
    assert_starts_with(
        &differences(&[("image", "photo")])[0],
        "changed file logo.png; content: checksum ",
    );
    let described = differences(&[("capability_types:", "metadata: { owner: ops }\ncapability_types:")]);
    assert_eq!(described, ["changed header types.yaml; metadata › owner: none to ops"]);
}

#[test]
fn what_a_link_left_out_is_no_difference_in_either_direction() {
    let whole = edited_design(&[]);
    let returned = Design::from_link(&whole.link("")).unwrap().unwrap();
    assert!(
        !returned
            .contents
            .paths()
            .any(|path| path == "logo.png" || path == "notes.txt")
    );
    assert_eq!(describe(&diff(&whole, &returned)), NONE);
    assert_eq!(describe(&diff(&returned, &whole)), NONE);

    let mut without_notes = whole.clone();
    without_notes.contents.texts.remove("notes.txt");
    assert_eq!(describe(&diff(&whole, &without_notes)), ["removed file notes.txt"]);
}
