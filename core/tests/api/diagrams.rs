//! Arranging and nesting the cards of a diagram, lining them up, and exporting it as SVG, DOT and Mermaid.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use tela_core::diagram::{Alignment, Graph, Point, Rect, Sketch, SvgOptions};

use crate::harness::{TestProject, assert_contains, assert_ends_with, assert_lacks};

/// The graph of a 1.3 service with some nodes in flow style, and one more line of its topology template.
fn graph(nodes: &str, rest: &str) -> Arc<Graph> {
    let text = format!(
        "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n  node_templates: {{ {nodes} }}\n  {rest}"
    );
    TestProject::with_main(&text).analyse().graph().unwrap().into()
}

/// A chain of stacks. Stack 1 has `app1` on `web1` on `vm1`, and `app1` depends on `app0`.
fn stacks(count: usize, rest: &str) -> Arc<Graph> {
    let mut nodes = String::new();
    for index in 0..count {
        let dependency = if index == 0 {
            String::new()
        } else {
            format!(", dependency: app{}", index - 1)
        };
        nodes += &format!("vm{index}: {{ type: Compute }}, ");
        nodes += &format!("web{index}: {{ type: WebServer, requirements: [host: vm{index}] }}, ");
        nodes += &format!("app{index}: {{ type: WebApplication, requirements: [host: web{index}{dependency}] }},");
    }
    graph(&nodes, rest)
}

fn rect(sketch: &Sketch, name: &str) -> Rect {
    sketch.block(name).unwrap().rect
}

#[test]
fn a_long_chain_takes_the_shape_of_the_window_with_hosts_below() {
    let graph = stacks(120, "");
    for aspect in [0.6, 2.0] {
        let sketch = Sketch::flat(graph.clone(), &graph.arrange(aspect, None));
        let bounds = sketch.bounds().unwrap();
        assert!(
            (0.6..1.6).contains(&(bounds.width() / bounds.height() / aspect)),
            "{bounds:?}"
        );

        for index in 0..120 {
            let server = rect(&sketch, &format!("web{index}"));
            let machine = rect(&sketch, &format!("vm{index}"));
            assert!(server.max.y < machine.min.y, "vm{index} is not below web{index}");
        }

        let blocks = sketch.blocks();
        assert_eq!(blocks.len(), 360);
        for (index, block) in blocks.iter().enumerate() {
            assert!(
                !blocks[..index].iter().any(|other| other.rect.intersects(block.rect)),
                "an overlap at {:?}",
                block.rect
            );
        }
    }
}

#[test]
fn the_members_of_a_group_stand_together_and_their_hosts_stay_below() {
    let groups = "groups: { ends: { type: tosca.groups.Root, members: [vm0, vm3] }, \
                  apart: { type: tosca.groups.Root, members: [app1, vm1] } }";
    let graph = stacks(4, groups);
    let sketch = Sketch::flat(graph.clone(), &graph.arrange(1.6, None));
    assert_eq!(sketch.picture(None).group("ends").unwrap().boxes.len(), 1);
    assert!(
        ["app1", "web1", "vm1"]
            .map(|name| rect(&sketch, name).min.y)
            .is_sorted_by(|a, b| a < b)
    );
}

#[test]
fn during_a_drag_only_the_lines_of_the_moving_card_change() {
    let places = [("web0", (0, 0)), ("vm0", (0, 400)), ("app0", (600, -200))];
    let sketch = Sketch::flat(
        stacks(1, ""),
        &places
            .map(|(name, corner)| (name.to_owned(), corner))
            .into_iter()
            .collect(),
    );
    let before = sketch.picture(None);
    // This puts `app0` in the way of the line between the other two.
    let dragged = sketch.moved(&["app0".to_owned()].into(), Point::new(-600.0, 400.0));
    let during = dragged.picture_reusing_routes(&before, None);
    let after = dragged.picture(None);

    assert_eq!(before.lines[0].nodes, ["web0", "vm0"]);
    assert_eq!(during.lines[0], before.lines[0]);
    assert_ne!(after.lines[0], before.lines[0]);
    assert_eq!(during.lines[1], after.lines[1]);
}

#[test]
fn in_the_nested_view_a_host_contains_its_guests_and_takes_their_lines_when_folded() {
    let graph = stacks(2, "");
    let positions = [("vm0".to_owned(), (0, 0)), ("vm1".to_owned(), (10, 0))].into();
    let open = Sketch::nested(graph.clone(), &positions, &BTreeSet::new());
    assert_eq!(rect(&open, "vm0").union(rect(&open, "app0")), rect(&open, "vm0"));
    assert!(!rect(&open, "vm0").intersects(rect(&open, "vm1")));
    assert_eq!(
        open.picture(None)
            .lines
            .into_iter()
            .map(|line| line.nodes)
            .collect::<Vec<_>>(),
        [["app1", "app0"]]
    );
    let folded = Sketch::nested(graph, &positions, &["vm0".to_owned()].into()).picture(None);
    assert_eq!((folded.cards.len(), folded.card("vm0").unwrap().nested_count), (4, 2));
    assert_eq!(folded.lines[0].nodes, ["app1", "vm0"]);
}

#[test]
fn a_port_and_a_volume_nest_in_their_machine() {
    let graph = graph(
        "vm: { type: Compute, requirements: [local_storage: disk] }, disk: { type: BlockStorage }, \
         net: { type: tosca.nodes.network.Network }, \
         nic: { type: tosca.nodes.network.Port, requirements: [binding: vm, link: net] }",
        "",
    );
    let nested = Sketch::nested(
        graph.clone(),
        &graph.arrange(1.6, Some(&BTreeSet::new())),
        &BTreeSet::new(),
    );
    assert_eq!(nested.block("vm").unwrap().nested_count, 2);
    assert_eq!(
        Vec::from_iter(nested.picture(None).lines.into_iter().map(|line| line.nodes)),
        [["nic", "net"]]
    );
}

#[test]
fn long_names_keep_their_ends_and_the_legend_has_only_the_lines_that_are_drawn() {
    let start = "a_connection_point_of_the_second_virtual_deployment_unit";
    let graph = graph(
        &format!("{start}_0: {{ type: Compute }}, {start}_1: {{ type: DBMS, requirements: [host: {start}_0] }}"),
        "",
    );
    let svg = Sketch::flat(graph.clone(), &graph.arrange(1.6, None))
        .picture(None)
        .to_svg(SvgOptions::default());
    assert_contains(&svg, &["…", "unit_0</text>", "unit_1</text>", ">is hosted on</text>"]);
    assert_lacks(&svg, &["connects to"]);
}

#[test]
fn nodes_that_host_each_other_are_still_drawn() {
    let graph = graph(
        "a: { type: DBMS, requirements: [host: b] }, b: { type: DBMS, requirements: [host: a, dependency: b] }",
        "",
    );
    let nested = Sketch::nested(
        graph.clone(),
        &graph.arrange(1.6, Some(&BTreeSet::new())),
        &BTreeSet::new(),
    );
    assert_eq!(nested.picture(None).cards.len(), 2);
    assert_eq!(graph.arrange(f64::NAN, None).len(), 2);
}

#[test]
fn cards_snap_align_and_spread() {
    let graph = graph("a: { type: Root }, b: { type: Root }, c: { type: Root }", "");
    let names = ["a", "b", "c"].map(str::to_owned);
    let sketch = Sketch::flat(
        graph,
        &names
            .clone()
            .into_iter()
            .zip([(0, 0), (200, 100), (800, 300)])
            .collect(),
    );
    let (offset, guides) = sketch.snap(
        &HashSet::from(["b".to_owned()]),
        Point::new(50.0, -96.0),
        6.0,
        sketch.bounds().unwrap(),
    );
    assert_eq!((offset, guides.len()), (Point::new(50.0, -100.0), 1));
    let corners = |alignment| {
        sketch
            .aligned(&names, alignment)
            .into_iter()
            .map(|(_, corner)| corner.rounded())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        corners(Alignment::DistributeHorizontally),
        [(0, 0), (400, 100), (800, 300)]
    );
    assert_eq!(corners(Alignment::Bottom), [(0, 300), (200, 300), (800, 300)]);
}

#[test]
fn markup_in_a_name_is_escaped_in_every_export() {
    let graph = graph(
        r#""<b>\"&\\N %%{x}\0": { type: Compute }, my_db: { type: DBMS, requirements: [host: "<b>\"&\\N %%{x}\0"] }"#,
        "",
    );
    let svg = Sketch::flat(graph.clone(), &graph.arrange(1.6, None))
        .picture(None)
        .to_svg(SvgOptions {
            title: "<b>",
            is_dark: true,
            ..SvgOptions::default()
        });
    assert_contains(&svg, &[">&#60;b&#62;&#34;&#38;\\N %%{x}\u{FFFD}</text>"]);
    assert_lacks(&svg, &["<b>", "var("]);
    assert_ends_with(
        &graph.to_dot(),
        "  n0 [label=\"<b>\\\"&amp;\\\\N %%{x} \\nCompute\"]\n  n1 [label=\"my_db\\nDBMS\"]\n  n1 -> n0 [label=\"host\", style=bold]\n}\n",
    );
    assert_eq!(
        graph.to_mermaid(),
        "flowchart TB\n  n0(\"#60;b#62;#34;#38;#92;N #37;#37;#123;x#125;#0;<br>Compute\")\n  n1(\"my_db<br>DBMS\")\n  n1 ==>|\"host\"| n0\n"
    );
}
