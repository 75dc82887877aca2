//! The candidates for what a node leaves open, and the reasons for each.

use indoc::indoc;
use tela_core::view::Control;
use tela_core::{Edit, Given, Subject};

use crate::workbench::{V1, Workbench, node, service};

fn candidates(bench: &Workbench, name: &str, section: &[&str]) -> Vec<String> {
    let Control::Candidates(all) = bench.field(&node(name), &[section, &["candidates"]].concat()).control else {
        panic!("no candidates")
    };
    let line = |candidate: tela_core::view::Candidate| {
        format!(
            "{}{} {:?}: {}",
            if candidate.is_taken { "* " } else { "" },
            candidate.node.unwrap_or(candidate.file),
            candidate.fit,
            candidate.reason
        )
    };
    all.into_iter().map(line).collect()
}

fn shop(mappings: &str, inputs: &str) -> String {
    service(&format!(
        "substitution_mappings: {{ node_type: Shop, {mappings} }}\ninputs: {{ {inputs} }}\nnode_templates: {{ app: {{ type: App }} }}"
    ))
}

fn shops() -> Workbench {
    let main = service(indoc! {"
        inputs: { size: { type: integer } }
        node_templates:
          shop: { type: Shop, directives: [substitute], properties: { size: { $get_input: size } } }
    "});
    let filter = |operator| format!("substitution_filter: {{ ${operator}: [{{ $get_property: [SELF, size] }}, 10] }}");
    Workbench::new(&[
        ("main.yaml", &main),
        (
            "large.yaml",
            &shop(
                &format!("{}, properties: {{ size: workers }}", filter("greater_than")),
                "workers: { type: integer }",
            ),
        ),
        ("small.yaml", &shop(&filter("less_or_equal"), "")),
        ("secret.yaml", &shop("", "password: { type: string }")),
        (
            "tuned.yaml",
            &shop(
                "properties: { [CAPABILITY, http, port]: port }",
                "port: { type: integer }",
            ),
        ),
        (
            "machine.yaml",
            &service("substitution_mappings: { node_type: Machine }\nnode_templates: {}"),
        ),
    ])
}

#[test]
fn each_implementation_says_why_it_matches_and_trial_values_decide() {
    let mut bench = shops();
    assert_eq!(
        candidates(&bench, "shop", &["Implementation"]),
        [
            "large.yaml Undecided: `size` is not known yet, and the filter wants `greater_than: 10`",
            "small.yaml Undecided: `size` is not known yet, and the filter wants `less_or_equal: 10`",
            "secret.yaml Fails: no property feeds its input `password`",
            "tuned.yaml Fails: its input `port` needs `http › port`, which `shop` does not set",
            "machine.yaml OtherType: it implements another type, `Machine`",
        ]
    );
    bench.project.try_inputs("trial", "size: 40");
    let found = candidates(&bench, "shop", &["Implementation"]);
    assert_eq!(found[0], "* large.yaml Matches: `size` is `40`, as the filter wants");
    assert_eq!(
        found[2],
        "small.yaml Fails: `size` is `40`, but the filter wants `less_or_equal: 10`"
    );

    let inner = bench.analyse().enter("shop", "large.yaml").unwrap();
    let passed = &inner.form(&Subject::Service).unwrap().sections[0];
    assert_eq!(
        (passed.label.as_str(), &passed.control.fields()[0].control),
        ("Values from shop", &Control::Fixed("40".into()))
    );
}

#[test]
fn a_choice_holds_for_as_long_as_it_matches() {
    let mut bench = shops();
    let slot = bench.field(&node("shop"), &["Implementation", "candidates"]).slot;
    bench.edit(&Edit::Set(
        slot,
        Given::Candidate {
            file: "small.yaml".into(),
            node: None,
        },
    ));
    let left = |bench: &Workbench| {
        bench.analyse().graph().unwrap().nodes[0]
            .implementations
            .clone()
            .unwrap()
    };
    assert_eq!(left(&bench), ["small.yaml"]);
    bench.project.try_inputs("trial", "size: 40");
    assert_eq!(left(&bench), ["large.yaml"]);
    let note = "`small.yaml` was chosen for `shop`, but does not match: `size` is `40`, but the filter wants `less_or_equal: 10`";
    assert_eq!(bench.analyse().flatten().unwrap().notes, [note]);
}

#[test]
fn in_1_x_an_import_makes_a_node_abstract_and_constants_and_filters_pick() {
    let main = format!("{V1}imports: [a.yaml, b.yaml, c.yaml]\n")
        + indoc! {"
        topology_template:
          node_templates:
            vm:
              type: Compute
              capabilities: { host: { properties: { mem_size: 2 GB } }, os: { properties: { type: linux } } }
            db: { type: Database, properties: { name: '7' } }
    "};
    let implementation =
        |mappings| format!("{V1}topology_template:\n  substitution_mappings: {{ {mappings} }}\n  node_templates: {{}}");
    let filter = |size| {
        format!(
            "node_type: Compute, substitution_filter: {{ capabilities: [{{ tosca.capabilities.Compute: {{ properties: [mem_size: {{ greater_than: {size} }}] }} }}] }}"
        )
    };
    let bench = Workbench::new(&[
        ("main.yaml", &main),
        ("a.yaml", &implementation(filter("512 MB"))),
        ("b.yaml", &implementation(filter("4000 MB"))),
        (
            "c.yaml",
            &implementation("node_type: Database, properties: { name: 7 }".to_owned()),
        ),
    ]);
    let found = candidates(&bench, "vm", &["Implementation"]);
    assert_eq!(
        found[0],
        "* a.yaml Matches: `host › mem_size` is `2 GB`, as the filter wants"
    );
    assert_eq!(
        found[1],
        "b.yaml Fails: `host › mem_size` is `2 GB`, but the filter wants `greater_than: 4000 MB`"
    );
    assert_eq!(
        candidates(&bench, "db", &["Implementation"])[0],
        "* c.yaml Matches: `name` is `'7'`, as the filter wants"
    );
}

#[test]
fn nodes_of_this_and_other_services_are_weighed_and_a_chosen_one_is_wired_by_flattening() {
    let main = service(indoc! {"
        inputs: { zone: { type: string, default: east } }
        node_templates:
          small: { type: Machine, properties: { zone: west } }
          large: { type: Machine, properties: { zone: east }, capabilities: { host: { properties: { cpus: 8 } } } }
          found:
            type: Machine
            directives: [select]
            node_filter: { $equal: [{ $get_property: [SELF, zone] }, { $get_input: zone }] }
          first: { type: App, requirements: [host: found] }
          second:
            type: App
            requirements:
              - host: { node_filter: { $greater_than: [{ $get_property: [SELF, CAPABILITY, cpus] }, 4] } }
          shop: { type: Shop, directives: [substitute] }
    "});
    let other = service("node_templates: { remote: { type: Machine } }");
    let mut bench = Workbench::new(&[
        ("main.yaml", &main),
        ("other.yaml", &other),
        ("shop.yaml", &shop("", "")),
    ]);
    assert_eq!(
        candidates(&bench, "found", &["Selection"]),
        [
            "* large Matches: `zone` is `east`, as the filter wants",
            "small Fails: `zone` is `west`, but the filter wants `east`",
            "remote Fails: `remote` has no value for `zone`, and the filter wants `east`",
        ]
    );
    assert_eq!(
        candidates(&bench, "second", &["Found at deployment", "host"])[..2],
        [
            "* large Matches: `host › cpus` is `8`, as the filter wants",
            "small Fails: `host › cpus` is `1`, but the filter wants `greater_than: 4`",
        ]
    );
    for (name, labels) in [
        ("found", &["Selection", "candidates"][..]),
        ("second", &["Found at deployment", "host", "candidates"]),
    ] {
        let slot = bench.field(&node(name), labels).slot;
        bench.edit(&Edit::Set(
            slot,
            Given::Candidate {
                file: "main.yaml".into(),
                node: Some("large".into()),
            },
        ));
    }
    let path = bench.flatten().path;
    let graph = bench.project.analyse(&path).unwrap().graph().unwrap();
    let edges: Vec<_> = graph
        .edges
        .iter()
        .map(|edge| (edge.source.as_str(), edge.target.as_str()))
        .collect();
    assert_eq!(edges, [("first", "large"), ("second", "large")]);
    assert!(graph.nodes.iter().all(|node| node.name != "found"));
}
