//! Merging two versions of one file.

use indoc::indoc;
use tela_core::ConflictResolution;

use super::{SHOP, assert_both_apply, assert_merge, conflicts, merge};
use crate::harness::{analyse_text, parse_yaml, replaced};

/// The last line of the last node of [`SHOP`], after which a test adds more.
const END_OF_NODES: &str = "        name: orders\n";
const HOST_REQUIREMENT: &str = "        - host: server\n";
const DB_NODE: &str = "\n    db:\n      type: shop.Database\n      properties:\n        name: orders\n";

/// Asserts that, when both sides add text after the text `after`, the merge has ours and then theirs.
#[track_caller]
fn assert_both_add(after: &str, ours: &str, theirs: &str) {
    let [ours, theirs, both] = [ours, theirs, &[ours, theirs].concat()].map(|added| format!("{after}{added}"));
    assert_merge(SHOP, &[(after, &ours)], &[(after, &theirs)], &[(after, &both)]);
}

#[test]
fn additions_at_the_same_place_do_not_conflict() {
    let cache = "\n    # Ours.\n    cache:\n      type: Compute\n";
    assert_both_add(
        END_OF_NODES,
        cache,
        "\n    # Theirs.\n    queue:  # new\n      type: Compute\n",
    );
    assert_both_add(END_OF_NODES, "        user: a\n", "        port: 5432\n");
    assert_both_add(
        HOST_REQUIREMENT,
        "        - dependency: db\n",
        "        - dependency: server\n",
    );
    assert_both_add("members: [web", ", db", ", server");
    assert_both_add(
        "targets: [front]\n",
        "    - a: { type: A }\n",
        "    - b:\n        type: B\n",
    );
    assert_both_add(
        "  - types.yaml\n",
        "  - a.yaml\n",
        "  - file: b.yaml\n    namespace_prefix: b\n",
    );
}

#[test]
fn a_section_that_both_add_or_one_empties_keeps_what_is_added() {
    let with = |items: &str| format!("{END_OF_NODES}      requirements:\n{items}");
    let [ours, theirs] = [HOST_REQUIREMENT, "        - dependency: web\n"];
    let both = with(&[ours, theirs].concat());
    assert_merge(
        SHOP,
        &[(END_OF_NODES, &with(ours))],
        &[(END_OF_NODES, &with(theirs))],
        &[(END_OF_NODES, &both)],
    );

    let emptied = [("      requirements:\n        - host: server\n", "")];
    let added = [(HOST_REQUIREMENT, "        - host: server\n        - dependency: db\n")];
    assert_merge(SHOP, &emptied, &added, &[("host: server", "dependency: db")]);
    assert_merge(SHOP, &added, &emptied, &[("host: server", "dependency: db")]);
}

#[test]
fn the_same_change_on_both_sides_is_made_once() {
    let change = [
        ("members: [web]", "members: [web, db]"),
        ("title: Shop", "title: Store"),
        (DB_NODE, "\n    db: {}\n"),
    ];
    assert_merge(SHOP, &change, &[&change[..], &[("Store", "'Store'")]].concat(), &change);
}

#[test]
fn the_short_and_the_long_notation_of_an_entry_are_merged_with_each_other() {
    let long = [(HOST_REQUIREMENT, "        - host:\n            node: server\n")];
    assert_merge(
        SHOP,
        &[("host: server", "host: db")],
        &long,
        &[("host: server", "host: db")],
    );
    assert_merge(
        SHOP,
        &long,
        &[("host: server", "host: db")],
        &[long[0], ("node: server", "node: db")],
    );
    let longer = (
        HOST_REQUIREMENT,
        "        - host:\n            node: server\n            capability: host\n",
    );
    assert_merge(
        SHOP,
        &[("host: server", "host: db")],
        &[longer],
        &[longer, ("node: server", "node: db")],
    );
    let import = [("  - types.yaml\n", "  - types.yaml\n  - a.yaml\n")];
    assert_merge(
        SHOP,
        &import,
        &[("  - types.yaml\n", "  - file: types.yaml\n  - file: a.yaml\n")],
        &import,
    );
}

#[test]
fn the_comments_of_both_sides_stay() {
    let ours = [
        ("# The shop.", "# The web shop."),
        ("title: Shop", "title: Store"),
        ("  # enough", ""),
    ];
    let theirs = [
        ("        title:", "        # Shown in the tab.\n        title:"),
        ("name: orders", "name: orders # plural"),
        ("# The only machine.", "# A machine."),
        ("targets: [front]\n", "targets: [front]\n# The end.\n"),
    ];
    assert_both_apply(SHOP, &ours, &theirs);
    assert_both_apply(SHOP, &[("num_cpus: 2", "num_cpus: 4")], &[("# enough", "# too few")]);
    let both = [("num_cpus: 2  # enough", "# b\n            num_cpus: 2  # a")];
    assert_merge(SHOP, &[("# enough", "# a")], &[("# enough", "# b")], &both);
}

#[test]
fn a_comment_at_the_end_is_not_doubled_when_both_sides_add_below_it() {
    let base = format!("{SHOP}    # More policies go here.\n");
    let [ours, theirs] = ["    - a: { type: A }\n", "    - b: { type: B }\n"];
    assert_eq!(
        merge(&base, &[&base, ours].concat(), &[&base, theirs].concat()).text(),
        [&base, ours, theirs].concat()
    );
}

#[test]
fn a_value_on_the_line_below_its_key_stays_there() {
    let base = replaced(
        SHOP,
        &[("title: Shop", "title:  # short\n          # No brand.\n          Shop")],
    );
    assert_both_apply(&base, &[("orders", "sales")], &[("  Shop", "  Store")]);
}

#[test]
fn our_formatting_is_kept_and_applied_to_their_additions() {
    let queue = "\n    queue:\n      type: Compute\n      description: |\n        One.\n\n        Two.\n";
    let added = format!("{END_OF_NODES}{queue}      requirements:\n        - dependency: db\n");
    let theirs = replaced(SHOP, &[(END_OF_NODES, &added), ("[web]", "[ 'web' ]")]).replace("\n    ", "\n      ");
    let theirs = theirs.replace("requirements:\n          - dep", "requirements:\n        - dep");
    let ours = replaced(SHOP, &[("Shop", "Store")]);
    let expected = replaced(&ours, &[(END_OF_NODES, &added)]);
    assert_eq!(merge(SHOP, &ours, &theirs).text(), expected);

    let windows = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    assert_eq!(
        merge(SHOP, &windows(&ours), &theirs).encode(),
        windows(&expected).as_bytes()
    );
    assert_eq!(merge(&windows(SHOP), &ours, &windows(&theirs)).text(), expected);
}

#[test]
fn json_stays_json() {
    let json = |text: &str| serde_json::to_string_pretty(&parse_yaml(text)).unwrap() + "\n";
    let node = |name: &str| format!("{END_OF_NODES}    {name}: {{ type: Compute }}\n");
    let [ours, theirs] = ["a", "b"].map(|name| replaced(SHOP, &[(END_OF_NODES, &node(name))]));
    let theirs = replaced(&theirs, &[("[web]", "[web, db]"), ("        title: Shop\n", "")]);
    let both = replaced(&theirs, &[(END_OF_NODES, &node("a"))]);
    assert_eq!(merge(&json(SHOP), &json(&ours), &json(&theirs)).text(), json(&both));
    assert_eq!(parse_yaml(merge(SHOP, &json(&ours), &theirs).text()), parse_yaml(&both));
    assert_eq!(parse_yaml(merge(SHOP, &ours, &json(&theirs)).text()), parse_yaml(&both));

    let found = conflicts(
        &json(SHOP),
        &[("\"Shop\"", "\"A\""), ("orders", "a")],
        &[("\"Shop\"", "\"B\""), ("orders", "b")],
    );
    assert_eq!(
        found[0],
        ["          \"title\": \"A\"\n", "          \"title\": \"B\"\n"]
    );
}

#[test]
fn conflict_markers_surround_only_the_entries_that_conflict() {
    let ours = [
        ("title: Shop", "title: A"),
        ("host: server", "host: web"),
        ("get_input: port", "get_input: a"),
    ];
    let theirs = [
        ("title: Shop", "title: B"),
        ("host: server", "host: db"),
        ("get_input: port", "get_input: b"),
    ];
    let expected = [
        ["        port: { get_input: a }\n", "        port: { get_input: b }\n"],
        ["        title: A\n", "        title: B\n"],
        ["        - host: web\n", "        - host: db\n"],
    ];
    assert_eq!(conflicts(SHOP, &ours, &theirs), expected);
}

#[test]
fn two_different_things_of_one_name_conflict() {
    let [ours, theirs] = ["A", "B"].map(|name| format!("{END_OF_NODES}\n    cache:\n      type: {name}\n"));
    let expected = ["    cache:\n      type: A\n", "    cache:\n      type: B\n"];
    assert_eq!(
        conflicts(SHOP, &[(END_OF_NODES, &ours)], &[(END_OF_NODES, &theirs)]),
        [expected]
    );
    let [ours, theirs] =
        ["web", "server"].map(|name| format!("{END_OF_NODES}      requirements:\n        - host: {name}\n"));
    assert_eq!(
        conflicts(SHOP, &[(END_OF_NODES, &ours)], &[(END_OF_NODES, &theirs)]),
        [["        - host: web\n", "        - host: server\n"]]
    );
}

#[test]
fn deleting_what_the_other_side_edits_or_newly_uses_is_a_conflict() {
    let deleted = [(DB_NODE, "")];
    assert_both_apply(SHOP, &deleted, &[("title: Shop", "title: Store")]);
    for change in [
        ("name: orders", "name: sales"),
        ("name: orders", "name: orders  # keep"),
        ("members: [web]", "members: [web, db]"),
        ("title: Shop", "title: { get_attribute: [db, name] }"),
        (HOST_REQUIREMENT, "        - host: server\n        - dependency: db\n"),
    ] {
        let kept = DB_NODE.replace(change.0, change.1);
        assert_eq!(conflicts(SHOP, &deleted, &[change]), [["", &kept]], "{change:?}");
        assert_eq!(conflicts(SHOP, &[change], &deleted), [[&kept, ""]], "{change:?}");
    }
    let no_inputs = [
        ("  inputs:\n    port:\n      type: integer\n      default: 80\n\n", ""),
        ("{ get_input: port }", "1"),
    ];
    let read = [("name: orders", "name: { get_input: port }")];
    let inputs = "  inputs:\n    port:\n      type: integer\n      default: 80\n";
    assert_eq!(conflicts(SHOP, &no_inputs, &read), [["", inputs]]);
    assert_eq!(conflicts(SHOP, &read, &no_inputs), [[inputs, ""]]);
}

#[test]
fn changes_to_a_list_of_values_merge_unless_they_are_at_the_same_place() {
    let base = replaced(SHOP, &[("title: Shop", "ports: [1, 2, 3]")]);
    assert_both_apply(&base, &[("[1, ", "[0, 1, ")], &[("3]", "4]")]);
    assert_eq!(
        conflicts(&base, &[("3]", "3, 4]")], &[("3]", "3, 5]")]),
        [["        ports: [1, 2, 3, 4]\n", "        ports: [1, 2, 3, 5]\n"]]
    );
}

#[test]
fn an_alias_never_loses_its_anchor() {
    let base = indoc! {"
        tosca_definitions_version: tosca_2_0
        dsl_definitions:
          small: &small { cpus: 1 }
        service_template:
          node_templates:
            a:
              type: A
              properties: *small
    "};
    let added = [(
        "*small\n",
        "*small\n    b:\n      type: B\n      properties:\n        <<: *small\n",
    )];
    assert_both_apply(base, &[("cpus: 1", "cpus: 2")], &added);
    let ours = replaced(
        base,
        &[
            ("dsl_definitions:\n  small: &small { cpus: 1 }\n", ""),
            ("*small", "{ cpus: 1 }"),
        ],
    );
    let merged = merge(base, &ours, &replaced(base, &added));
    assert_eq!(
        parse_yaml(merged.text())["service_template"]["node_templates"]["b"]["properties"]["<<"]["cpus"],
        1
    );
}

#[test]
fn two_new_anchors_of_one_name_are_told_apart() {
    let ours = ("title: Shop", "title: &text Shop\n        alias: *text");
    let theirs = ("name: orders", "name: &text orders\n        alias: *text");
    assert_merge(
        SHOP,
        &[ours],
        &[theirs],
        &[ours, (theirs.0, &theirs.1.replace("text", "text_2"))],
    );
}

#[test]
fn a_new_comment_on_a_removed_section_is_not_lost() {
    let removed = [("      members: [web]\n", "")];
    assert_eq!(
        conflicts(SHOP, &removed, &[("[web]", "[web]  # all")]),
        [["", "      members: [web]  # all\n"]]
    );
}

#[test]
fn a_file_that_both_sides_add_is_merged_too() {
    let [ours, theirs] = ["cache", "queue"].map(|name| format!("{END_OF_NODES}\n    {name}: {{ type: Compute }}\n"));
    let merged = merge(
        "",
        &replaced(SHOP, &[(END_OF_NODES, &ours)]),
        &replaced(SHOP, &[(END_OF_NODES, &theirs)]),
    );
    let both = format!("{ours}\n    queue: {{ type: Compute }}\n");
    assert_eq!(
        parse_yaml(merged.text()),
        parse_yaml(&replaced(SHOP, &[(END_OF_NODES, &both)]))
    );
}

#[test]
fn plain_text_and_broken_yaml_are_merged_by_lines() {
    assert_eq!(
        merge("a\nb\nc\nd", "A\r\nb\r\nc\r\nd", "a\nb\nc\nD").text(),
        "A\r\nb\r\nc\r\nD"
    );
    assert_eq!(
        merge("a: 1", "a: 2", "a: [").text(),
        "<<<<<<< ours\na: 2\n=======\na: [\n>>>>>>> theirs\n"
    );
    assert_both_apply(SHOP, &[("[web]", "[web")], &[("Shop", "Store")]);
}

#[test]
fn each_conflict_is_reported_as_a_problem_and_can_be_resolved() {
    let changed = |word: &str| replaced(SHOP, &[("title: Shop", &format!("title: {word}")), ("orders", word)]);
    let merged = merge(SHOP, &changed("a"), &changed("b"));
    let problems = analyse_text(merged.text()).problems();
    let found: Vec<_> = problems
        .iter()
        .map(|problem| (problem.rule.as_str(), problem.region.start.line))
        .collect();
    assert_eq!(found, [("merge-conflict", 25), ("merge-conflict", 36)]);
    assert_eq!(
        merged.conflicts()[1].headings,
        ["topology_template", "node_templates", "db", "properties"]
    );
    assert_eq!(
        merged
            .with_conflicts_resolved(|_| Some(ConflictResolution::Theirs))
            .text(),
        changed("b")
    );
}
