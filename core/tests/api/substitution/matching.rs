//! The candidates for what a node leaves open: its implementation, the node that it selects, or the target of a
//! requirement. Each candidate says why it matches or not.

use indoc::indoc;
use tela_core::view::{CandidateRow, Control};
use tela_core::{Edit, FormValue, Subject};

use crate::harness::{HEADER_1_3, TestProject, edges, node, node_names, service_file};

/// Each candidate in a section of a node's form as `NAME FIT: REASON`. The one that is taken has a `*` before it.
fn candidates(project: &TestProject, name: &str, section: &[&str]) -> Vec<String> {
    let Control::Candidates(candidates) = project.field(&node(name), &[section, &["candidates"]].concat()).control
    else {
        panic!("no candidates")
    };
    let line = |candidate: CandidateRow| {
        format!(
            "{}{} {:?}: {}",
            if candidate.is_in_effect { "* " } else { "" },
            candidate.node.unwrap_or(candidate.file),
            candidate.fit,
            candidate.reason
        )
    };
    candidates.into_iter().map(line).collect()
}

/// An implementation of `Shop` with some more mappings and some inputs, both in flow style.
fn shop_implementation(mappings: &str, inputs: &str) -> String {
    service_file(&format!(
        "substitution_mappings: {{ node_type: Shop, {mappings} }}\ninputs: {{ {inputs} }}\nnode_templates: {{ app: {{ type: App }} }}"
    ))
}

/// A service whose abstract node `shop` gets its size from an input, with five files that might implement it.
fn project_with_five_implementations() -> TestProject {
    let main = service_file(indoc! {"
        inputs: { size: { type: integer } }
        node_templates:
          shop: { type: Shop, directives: [substitute], properties: { size: { $get_input: size } } }
    "});
    let filter = |operator| format!("substitution_filter: {{ ${operator}: [{{ $get_property: [SELF, size] }}, 10] }}");
    TestProject::new(&[
        ("main.yaml", &main),
        (
            "large.yaml",
            &shop_implementation(
                &format!("{}, properties: {{ size: workers }}", filter("greater_than")),
                "workers: { type: integer }",
            ),
        ),
        ("small.yaml", &shop_implementation(&filter("less_or_equal"), "")),
        ("secret.yaml", &shop_implementation("", "password: { type: string }")),
        (
            "tuned.yaml",
            &shop_implementation(
                "properties: { [CAPABILITY, http, port]: port }",
                "port: { type: integer }",
            ),
        ),
        (
            "machine.yaml",
            &service_file("substitution_mappings: { node_type: Machine }\nnode_templates: {}"),
        ),
    ])
}

#[test]
fn each_implementation_says_why_it_matches_and_trial_values_decide() {
    let mut project = project_with_five_implementations();
    assert_eq!(
        candidates(&project, "shop", &["Implementation"]),
        [
            "large.yaml Undecided: `size` is not known yet, and the filter wants `greater_than: 10`",
            "small.yaml Undecided: `size` is not known yet, and the filter wants `less_or_equal: 10`",
            "secret.yaml Fails: no property feeds its input `password`",
            "tuned.yaml Fails: its input `port` needs `http › port`, which `shop` does not set",
            "machine.yaml OtherType: it implements another type, `Machine`",
        ]
    );
    project.files.set_trial_values("trial", "size: 40");
    let found = candidates(&project, "shop", &["Implementation"]);
    assert_eq!(found[0], "* large.yaml Matches: `size` is `40`, as the filter wants");
    assert_eq!(
        found[2],
        "small.yaml Fails: `size` is `40`, but the filter wants `less_or_equal: 10`"
    );

    let inner = project.analyse().enter("shop", "large.yaml").unwrap();
    let passed = &inner.form(&Subject::Service).unwrap().sections[0];
    assert_eq!(
        (passed.label.as_str(), &passed.control.fields()[0].control),
        ("Values from shop", &Control::Fixed("40".into()))
    );
}

#[test]
fn a_chosen_implementation_is_used_for_as_long_as_it_matches() {
    let mut project = project_with_five_implementations();
    let slot = project.slot(&node("shop"), &["Implementation", "candidates"]);
    project.edit(&Edit::Set(
        slot,
        FormValue::Candidate {
            file: "small.yaml".into(),
            node: None,
        },
    ));
    let remaining = |project: &TestProject| {
        project.analyse().graph().unwrap().nodes[0]
            .implementations
            .clone()
            .unwrap()
    };
    assert_eq!(remaining(&project), ["small.yaml"]);
    project.files.set_trial_values("trial", "size: 40");
    assert_eq!(remaining(&project), ["large.yaml"]);
    let note = "`small.yaml` was chosen for `shop`, but does not match: \
                `size` is `40`, but the filter wants `less_or_equal: 10`";
    assert_eq!(project.analyse().flatten().unwrap().notes, [note]);
}

#[test]
fn in_1_x_an_imported_implementation_makes_a_node_abstract_and_is_matched_by_filters_and_constants() {
    let main = format!("{HEADER_1_3}imports: [a.yaml, b.yaml, c.yaml]\n")
        + indoc! {"
        topology_template:
          node_templates:
            vm:
              type: Compute
              capabilities: { host: { properties: { mem_size: 2 GB } }, os: { properties: { type: linux } } }
            db: { type: Database, properties: { name: '7' } }
    "};
    let implementation = |mappings| {
        format!("{HEADER_1_3}topology_template:\n  substitution_mappings: {{ {mappings} }}\n  node_templates: {{}}")
    };
    let filter = |size| {
        format!(
            "node_type: Compute, substitution_filter: {{ capabilities: [{{ tosca.capabilities.Compute: {{ properties: [mem_size: {{ greater_than: {size} }}] }} }}] }}"
        )
    };
    let project = TestProject::new(&[
        ("main.yaml", &main),
        ("a.yaml", &implementation(filter("512 MB"))),
        ("b.yaml", &implementation(filter("4000 MB"))),
        (
            "c.yaml",
            &implementation("node_type: Database, properties: { name: 7 }".to_owned()),
        ),
    ]);
    let found = candidates(&project, "vm", &["Implementation"]);
    assert_eq!(
        found[0],
        "* a.yaml Matches: `host › mem_size` is `2 GB`, as the filter wants"
    );
    assert_eq!(
        found[1],
        "b.yaml Fails: `host › mem_size` is `2 GB`, but the filter wants `greater_than: 4000 MB`"
    );
    assert_eq!(
        candidates(&project, "db", &["Implementation"])[0],
        "* c.yaml Matches: `name` is `'7'`, as the filter wants"
    );
}

#[test]
fn the_nodes_of_all_services_are_candidates_and_flattening_connects_the_chosen_one() {
    let main = service_file(indoc! {"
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
    let other_service = service_file("node_templates: { remote: { type: Machine } }");
    let mut project = TestProject::new(&[
        ("main.yaml", &main),
        ("other.yaml", &other_service),
        ("shop.yaml", &shop_implementation("", "")),
    ]);
    assert_eq!(
        candidates(&project, "found", &["Selection"]),
        [
            "* large Matches: `zone` is `east`, as the filter wants",
            "small Fails: `zone` is `west`, but the filter wants `east`",
            "remote Fails: `remote` has no value for `zone`, and the filter wants `east`",
        ]
    );
    assert_eq!(
        candidates(&project, "second", &["Found at deployment", "host"])[..2],
        [
            "* large Matches: `host › cpus` is `8`, as the filter wants",
            "small Fails: `host › cpus` is `1`, but the filter wants `greater_than: 4`",
        ]
    );
    for (name, labels) in [
        ("found", &["Selection", "candidates"][..]),
        ("second", &["Found at deployment", "host", "candidates"]),
    ] {
        let slot = project.slot(&node(name), labels);
        project.edit(&Edit::Set(
            slot,
            FormValue::Candidate {
                file: "main.yaml".into(),
                node: Some("large".into()),
            },
        ));
    }
    let path = project.flatten_and_check().path;
    let flat = project.analyse_file(&path);
    assert_eq!(edges(&flat), ["first host large", "second host large"]);
    assert_eq!(node_names(&flat), ["small", "large", "first", "second", "shop_app"]);
}
