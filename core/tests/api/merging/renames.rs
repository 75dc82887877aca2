//! Merging a file in which one side has renamed something that the other side edits or refers to.

use indoc::indoc;

use super::{SHOP, assert_merge, conflicts};
use crate::harness::Replacements;

/// Asserts that the merge has the edits of one side with the rename of the other applied to them, whichever side is
/// ours.
#[track_caller]
fn assert_rename_applies_to_edits(base: &str, rename: Replacements, edits: Replacements) {
    assert_merge(base, rename, edits, &[edits, rename].concat());
    assert_merge(base, edits, rename, &[edits, rename].concat());
}

#[test]
fn a_rename_applies_to_the_edits_and_the_new_references_of_the_other_side() {
    let edits = [
        ("mem_size: 4 GB", "mem_size: 8 GB"),
        ("default: 80", "default: 81"),
        (
            "name: orders\n",
            "name: { get_input: port }\n      requirements:\n        - host: server\n",
        ),
        ("title: Shop", "title: { get_attribute: [server, private_address] }"),
        ("members: [web]", "members: [web, server]"),
        (
            "targets: [front]\n",
            "targets: [front, db]\n    - scale:\n        type: Scale\n        targets: [front]\n",
        ),
    ];
    assert_rename_applies_to_edits(SHOP, &[("server", "vm")], &edits);
    assert_rename_applies_to_edits(SHOP, &[("server", "vm"), ("num_cpus: 2", "num_cpus: 4")], &edits);
    assert_rename_applies_to_edits(
        SHOP,
        &[("get_input: port", "get_input: http"), ("    port:\n", "    http:\n")],
        &edits,
    );
    assert_rename_applies_to_edits(SHOP, &[("front", "edge"), ("spread", "apart")], &edits);
    assert_rename_applies_to_edits(
        SHOP,
        &[("server", "vm"), ("web", "site"), ("db", "store"), ("front", "edge")],
        &edits,
    );
}

#[test]
fn a_rename_of_a_type_or_a_property_applies_to_the_edits_of_the_other_side() {
    let base = indoc! {"
        tosca_definitions_version: tosca_2_0
        node_types:
          Machine:
            properties:
              cpus: { type: integer }
              zone: { type: string, required: false }
        service_template:
          node_templates:
            first:
              type: Machine
              properties:
                cpus: 1
    "};
    let edits = [(
        "cpus: 1\n",
        "cpus: 2\n    second:\n      type: Machine\n      properties: { cpus: 3 }\n",
    )];
    assert_rename_applies_to_edits(base, &[("Machine", "Host")], &edits);
    assert_rename_applies_to_edits(base, &[("Machine", "Host"), ("cpus", "cores")], &edits);
    assert_merge(
        base,
        &[("Machine", "Host")],
        &[("cpus", "cores")],
        &[("Machine", "Host"), ("cpus", "cores")],
    );
}

#[test]
fn each_side_may_rename_something_else() {
    assert_rename_applies_to_edits(SHOP, &[("server", "vm")], &[("web", "site")]);
    assert_merge(
        SHOP,
        &[("server", "vm")],
        &[("server", "vm"), ("4 GB", "8 GB")],
        &[("server", "vm"), ("4 GB", "8 GB")],
    );
}

#[test]
fn two_new_names_for_one_thing_conflict() {
    let found = conflicts(SHOP, &[("server", "vm"), ("4 GB", "8 GB")], &[("server", "box")]);
    let [[ours, theirs], reference] = found.as_slice() else {
        panic!("{found:?}")
    };
    assert!(
        ours.starts_with("    vm:\n") && theirs.starts_with("    box:\n") && theirs.contains("8 GB"),
        "{found:?}"
    );
    assert_eq!(reference, &["        - host: vm\n", "        - host: box\n"]);
}

#[test]
fn a_rename_conflicts_with_a_deletion_and_with_a_new_node_of_that_name() {
    let db = "\n    db:\n      type: shop.Database\n      properties:\n        name: orders\n";
    assert_eq!(
        conflicts(SHOP, &[(db, "")], &[("db:", "store:")]),
        [["", &db.replace("db:", "store:")]]
    );
    let added = [("orders\n", "orders\n\n    store:\n      type: Compute\n")];
    let renamed = "    store:\n      type: shop.Database\n      properties:\n        name: orders\n";
    assert_eq!(
        conflicts(SHOP, &[("db:", "store:")], &added),
        [[renamed, "    store:\n      type: Compute\n"]]
    );
}

#[test]
fn a_different_node_in_the_same_place_is_not_taken_for_a_rename() {
    let another_node = [
        ("db:", "cache:"),
        ("shop.Database", "shop.Cache"),
        ("name: orders", "size: 1"),
    ];
    let edited_db = "\n    db:\n      type: shop.Database\n      properties:\n        name: sales\n";
    assert_eq!(
        conflicts(SHOP, &another_node, &[("name: orders", "name: sales")]),
        [["", edited_db]]
    );
}
