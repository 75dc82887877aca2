//! What must keep its meaning as it crosses a boundary in flattening, or else be noted or refused.

use indoc::indoc;

use crate::workbench::{V1, Workbench, service};

const SHOP: &str =
    "node_templates:\n  other: { type: App, count: 3 }\n  shop:\n    type: Shop\n    directives: [substitute]\n";

fn flat_2(rest_of_shop: &str, implementation: &str) -> Workbench {
    Workbench::new(&[
        ("main.yaml", &service(&format!("{SHOP}    {rest_of_shop}"))),
        ("shop.yaml", &service(implementation)),
    ])
}

/// `a` is abstract, and its parts are `p` and `q`.
fn flat_1(rest: &str, rest_inside: &str) -> Workbench {
    let types = format!(
        "{V1}node_types:\n  Part: {{ derived_from: tosca.nodes.Root, attributes: {{ ip: {{ type: string }} }} }}\n"
    );
    let file = |nodes: &str, rest: &str| {
        let rest: String = rest.lines().map(|line| format!("  {line}\n")).collect();
        format!("{V1}imports: [parts.yaml]\ntopology_template:\n  node_templates:\n{nodes}{rest}")
    };
    let outer =
        "    db: { type: Part }\n    a: { type: Part, directives: [substitute], requirements: [dependency: db] }\n";
    let mappings = indoc! {"
        substitution_mappings:
          node_type: Part
          capabilities: { feature: [p, feature] }
          requirements: { dependency: [q, dependency] }
          attributes: { ip: [ip] }
        outputs: { ip: { value: { get_attribute: [q, ip] } } }
    "};
    let inner = file(
        "    p: { type: Part }\n    q: { type: Part }\n",
        &format!("{mappings}{rest_inside}"),
    );
    Workbench::new(&[
        ("main.yaml", &file(outer, rest)),
        ("inner.yaml", &inner),
        ("parts.yaml", &types),
    ])
}

#[track_caller]
fn assert_has(mut bench: Workbench, expected: &[&str]) {
    let flat = bench.flatten();
    let words = flat.source.text().split_whitespace().collect::<Vec<_>>().join(" ");
    expected
        .iter()
        .for_each(|part| assert!(words.contains(part), "no `{part}` in\n{}", flat.source.text()));
}

#[test]
fn a_count_is_shared_out_among_the_mappings() {
    let inner = indoc! {"
        substitution_mappings:
          node_type: Shop
          requirements:
            - [uses, 2]: [p, uses]
            - [uses, UNBOUNDED]: [q, uses]
        node_templates:
          p: { type: App, requirements: [uses: { count: 2 }] }
          q: { type: App }
    "};
    let bench = flat_2("requirements: [uses: { node: other, count: 3 }]", inner);
    assert_has(
        bench,
        &["- uses: { node: other, count: 2 } shop_q: type: App requirements: - uses: other"],
    );
}

#[test]
fn the_outer_relationship_and_index_are_kept() {
    let inner = "substitution_mappings: { node_type: Shop, requirements: [uses: [p, uses]] }\n\
        node_templates: { p: { type: App, requirements: [uses: { relationship: Uses }] } }";
    let outer = "requirements: [uses: { node: [other, 1], relationship: { type: Uses, properties: { weight: 5 } } }]";
    assert_has(flat_2(outer, inner), &["node: [other, 1]", "weight: 5"]);
}

#[test]
fn a_value_that_the_input_does_not_allow_is_no_match() {
    let inner = "inputs: { size: { type: integer, validation: { $less_than: [$value, 10] } } }\n\
        substitution_mappings: { node_type: Shop, properties: { size: size } }\nnode_templates: { p: { type: App } }";
    assert!(flat_2("properties: { size: 5 }", inner).analyse().flatten().is_ok());
    let error = flat_2("properties: { size: 50 }", inner)
        .analyse()
        .flatten()
        .unwrap_err();
    assert!(
        error.message.starts_with("no service matches `shop`") && error.message.contains("`size`"),
        "{error}"
    );
}

#[test]
fn an_inner_trigger_runs_the_inner_workflow() {
    let workflow = |node: &str| {
        format!("workflows: {{ heal: {{ steps: {{ s: {{ target: {node}, activities: [set_state: started] }} }} }} }}\n")
    };
    let policy =
        "policies: [own: { type: tosca.policies.Root, triggers: { t: { event: e, action: [inline: heal] } } }]";
    assert_has(flat_1(&workflow("db"), &(workflow("p") + policy)), &["inline: a_heal"]);
}

#[test]
fn a_step_on_a_relationship_follows_its_mapping() {
    let rest = indoc! {"
        workflows:
          w:
            preconditions: [{ target: a, condition: [ip: [equal: x]] }]
            steps:
              s: { target: a, target_relationship: dependency, activities: [call_operation: Configure.add_target] }
    "};
    assert_has(
        flat_1(rest, ""),
        &[
            "target: a_q, condition: [ip",
            "target: a_q, target_relationship: dependency",
        ],
    );
}

#[test]
fn a_relationship_template_that_reads_its_abstract_target_is_written_in_place() {
    let rest = indoc! {"
        \x20 user: { type: Part, requirements: [dependency: { node: a, relationship: link }] }
        relationship_templates:
          link:
            type: DependsOn
            interfaces: { Configure: { inputs: { ip: { get_attribute: [TARGET, ip] } } } }
    "};
    assert_has(
        flat_1(rest, ""),
        &["node: a_p, relationship: { type: DependsOn", "get_attribute: [a_q, ip]"],
    );
}

#[test]
fn the_output_of_an_operation_of_an_abstract_node_is_refused() {
    let bench = flat_1(
        "outputs: { o: { value: { get_operation_output: [a, Standard, create, token] } } }",
        "",
    );
    let error = bench.analyse().flatten().unwrap_err();
    assert!(error.message.contains("get_operation_output"), "{error}");
}
