//! Editing groups and policies, and the zones that show groups on the canvas.

use std::collections::HashSet;

use indoc::indoc;
use tela_core::diagram::{Picture, Point, Sketch};
use tela_core::{Edit, NameKind, Positions, Subject};

use crate::harness::{
    HEADER_1_3, TestProject, assert_contains, assert_lacks, node, problem_rules, rename, service_file,
};

/// Four nodes, of which `a` and `b` are in the group `inner`. That group and `c` are in the group `outer`.
fn nested_groups() -> TestProject {
    let text = service_file(indoc! {"
        node_templates: { a: { type: Machine }, b: { type: Machine }, c: { type: Machine }, d: { type: Machine } }
        groups:
          inner: { type: Set, members: [a, b] }
          outer: { type: Set, members: [inner, c] }
        policies:
          - keep: { type: Rule, targets: [inner] }
    "});
    TestProject::with_main(&(text + "group_types: { Set: {} }\npolicy_types: { Rule: {} }\n"))
}

/// The picture of [`nested_groups`] with the nodes `a` to `d` at these positions.
fn picture(corners: [(i32, i32); 4]) -> Picture {
    let positions: Positions = ["a", "b", "c", "d"]
        .map(str::to_owned)
        .into_iter()
        .zip(corners)
        .collect();
    Sketch::flat(nested_groups().analyse().graph().unwrap().into(), &positions).picture(None)
}

#[test]
fn a_zone_surrounds_its_inner_zone_and_avoids_the_cards_of_other_nodes() {
    let row = picture([(0, 0), (300, 0), (600, 0), (900, 0)]);
    let [inner, outer] = ["inner", "outer"].map(|name| row.group(name).unwrap().boxes[0].rect);
    assert_eq!(outer.union(inner.grown(1.0)), outer);

    // `d` stands between the two members of `inner`, which splits its zone.
    let interrupted = picture([(0, 0), (600, 0), (900, 0), (300, 0)]);
    let islands = &interrupted.group("inner").unwrap().boxes;
    assert_eq!(islands.len(), 2);
    assert!(
        islands
            .iter()
            .all(|island| !island.rect.intersects(interrupted.card("d").unwrap().rect))
    );
}

#[test]
fn a_dragged_card_joins_the_innermost_group_under_it_and_leaves_its_old_one() {
    let row = picture([(0, 0), (400, 0), (800, 0), (1200, 0)]);
    // The groups that a card joins, and those that it leaves, when it is dragged by some distance.
    let joined_and_left = |name: &str, x: f64, y: f64| {
        let change = row.membership_changes(&HashSet::from([name.to_owned()]), Point::new(x, y));
        [change.joins, change.leaves]
            .map(|pairs| pairs.into_iter().map(|(group, _)| group).collect::<Vec<_>>().join(" "))
    };
    assert_eq!(joined_and_left("d", -1000.0, 0.0), ["inner", ""]);
    assert_eq!(joined_and_left("a", 0.0, 400.0), ["", "inner"]);
    assert_eq!(joined_and_left("a", 620.0, 0.0), ["outer", "inner"]);
    assert_eq!(joined_and_left("a", 30.0, 10.0), ["", ""]);
}

#[test]
fn renaming_or_deleting_a_group_updates_the_references_to_it() {
    let mut project = nested_groups();
    project.edit(&rename(NameKind::Group, "inner", "pair"));
    assert_eq!(
        project.text("main.yaml"),
        nested_groups().text("main.yaml").replace("inner", "pair")
    );
    project.edit(&Edit::Delete(vec![Subject::Group("pair".into())]));
    assert_contains(project.text("main.yaml"), &["members: [c]"]);
    assert_lacks(project.text("main.yaml"), &["pair"]);
    project.assert_no_errors("main.yaml");
}

#[test]
fn a_group_cannot_contain_itself() {
    let edit = Edit::Regroup {
        joins: vec![("inner".into(), "outer".into())],
        leaves: Vec::new(),
    };
    assert_eq!(nested_groups().refusal(&edit), "`inner` would contain itself");
}

#[test]
fn a_fix_moves_nodes_that_are_defined_inside_a_group_out_with_their_comments() {
    let before = indoc! {"
        topology_template:
          node_templates:
            a: { type: Compute }
          groups:
            pair:
              type: tosca.groups.Root
              node_templates:
                # The second.
                b:
                  type: Compute  # spare
    "};
    let after = indoc! {"
        topology_template:
          node_templates:
            a: { type: Compute }
            # The second.
            b:
              type: Compute  # spare
          groups:
            pair:
              type: tosca.groups.Root
              members: [b]
    "};
    let mut project = TestProject::with_main(&format!("{HEADER_1_3}{before}"));
    project.edit(&Edit::Fix(project.analyse().problems().remove(0).fix.unwrap()));
    assert_eq!(project.text("main.yaml"), format!("{HEADER_1_3}{after}"));
}

#[test]
fn a_policy_that_loses_its_last_node_is_named_in_the_notice_and_reported() {
    let nodes = vec![node("a"), node("b")];
    for (subjects, notice) in [
        (
            vec![Subject::Group("inner".into())],
            "Deleted `inner`, with 2 memberships. No node is left in the policy `keep`.",
        ),
        (
            nodes,
            "Deleted 2 nodes, with 2 memberships. No node is left in the group `inner` and the policy `keep`.",
        ),
    ] {
        let mut project = nested_groups();
        assert_eq!(project.edit(&Edit::Delete(subjects)), notice);
        assert_eq!(problem_rules(&project.analyse()), ["policy-reaches-nothing"]);
    }
}
