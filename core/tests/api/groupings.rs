//! Groups and policies: their edits, and the regions that groups are drawn as.

use std::collections::HashSet;

use indoc::indoc;
use tela_core::diagram::{Picture, Point, Sketch};
use tela_core::{Edit, NameKind, Positions, Subject};

use crate::workbench::{V1, Workbench, service};

fn nested() -> Workbench {
    let text = service(indoc! {"
        node_templates: { a: { type: Machine }, b: { type: Machine }, c: { type: Machine }, d: { type: Machine } }
        groups:
          inner: { type: Set, members: [a, b] }
          outer: { type: Set, members: [inner, c] }
        policies:
          - keep: { type: Rule, targets: [inner] }
    "});
    Workbench::new(&[(
        "main.yaml",
        &(text + "group_types: { Set: {} }\npolicy_types: { Rule: {} }\n"),
    )])
}

fn picture(places: [(i32, i32); 4]) -> Picture {
    let positions: Positions = ["a", "b", "c", "d"]
        .map(str::to_owned)
        .into_iter()
        .zip(places)
        .collect();
    Sketch::flat(nested().analyse().graph().unwrap().into(), &positions).picture(None)
}

#[test]
fn a_region_holds_the_inner_one_and_no_card_of_a_stranger() {
    let row = picture([(0, 0), (300, 0), (600, 0), (900, 0)]);
    let [inner, outer] = ["inner", "outer"].map(|name| row.zone(name).unwrap().islands[0].rect);
    assert_eq!(outer.union(inner.grown(1.0)), outer);
    let parted = picture([(0, 0), (600, 0), (900, 0), (300, 0)]);
    let islands = &parted.zone("inner").unwrap().islands;
    assert_eq!(islands.len(), 2);
    assert!(
        islands
            .iter()
            .all(|island| !island.rect.meets(parted.card("d").unwrap().rect))
    );
}

#[test]
fn a_moved_card_joins_the_innermost_region_and_leaves_its_own() {
    let row = picture([(0, 0), (400, 0), (800, 0), (1200, 0)]);
    let moved = |name: &str, x: f64, y: f64| {
        let change = row.regrouping(&HashSet::from([name.to_owned()]), Point::new(x, y));
        [change.joins, change.leaves]
            .map(|pairs| pairs.into_iter().map(|(group, _)| group).collect::<Vec<_>>().join(" "))
    };
    assert_eq!(moved("d", -1000.0, 0.0), ["inner", ""]);
    assert_eq!(moved("a", 0.0, 400.0), ["", "inner"]);
    assert_eq!(moved("a", 620.0, 0.0), ["outer", "inner"]);
    assert_eq!(moved("a", 30.0, 10.0), ["", ""]);
}

#[test]
fn renaming_and_deleting_a_group_reach_what_names_it() {
    let mut bench = nested();
    bench.edit(&Edit::Rename {
        kind: NameKind::Group,
        old: "inner".into(),
        new: "pair".into(),
    });
    assert_eq!(
        bench.text("main.yaml"),
        nested().text("main.yaml").replace("inner", "pair")
    );
    bench.edit(&Edit::Delete(vec![Subject::Group("pair".into())]));
    assert!(bench.text("main.yaml").contains("members: [c]") && !bench.text("main.yaml").contains("pair"));
    assert_eq!(bench.errors("main.yaml"), [""; 0]);
}

#[test]
fn a_group_cannot_hold_itself() {
    let edit = Edit::Regroup {
        joins: vec![("inner".into(), "outer".into())],
        leaves: Vec::new(),
    };
    assert_eq!(
        nested().try_edit(&edit).unwrap_err().to_string(),
        "`inner` would contain itself"
    );
}

#[test]
fn nodes_that_are_written_inside_a_group_move_out_with_their_comments() {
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
    let mut bench = Workbench::new(&[("main.yaml", &format!("{V1}{before}"))]);
    bench.edit(&Edit::Fix(bench.analyse().problems().remove(0).fix.unwrap()));
    assert_eq!(bench.text("main.yaml"), format!("{V1}{after}"));
}

#[test]
fn a_policy_that_loses_its_last_node_is_named_and_is_a_problem() {
    let nodes = vec![Subject::Node("a".into()), Subject::Node("b".into())];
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
        let mut bench = nested();
        assert_eq!(bench.edit(&Edit::Delete(subjects)), notice);
        let rules = Vec::from_iter(bench.analyse().problems().into_iter().map(|problem| problem.rule));
        assert_eq!(rules, ["policy-reaches-nothing"]);
    }
}
