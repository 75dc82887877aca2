//! Flattening the counts, relationships, workflows and values that cross the boundary between an abstract node and its
//! implementation.

use indoc::indoc;

use super::assert_flattened_has;
use crate::harness::{HEADER_1_3, TestProject, assert_contains, indent, service_file};

/// The start of a 2.0 service, which ends inside the abstract node `shop`.
const SHOP: &str =
    "node_templates:\n  other: { type: App, count: 3 }\n  shop:\n    type: Shop\n    directives: [substitute]\n";

/// A 2.0 project of [`SHOP`] with one more line for its abstract node, and an implementation of that node.
fn project_2_0(rest_of_shop: &str, implementation: &str) -> TestProject {
    TestProject::new(&[
        ("main.yaml", &service_file(&format!("{SHOP}    {rest_of_shop}"))),
        ("shop.yaml", &service_file(implementation)),
    ])
}

/// A 1.3 project whose abstract node `a` depends on `db`, and is implemented by `p` and `q`. The two arguments are
/// added to the end of the outer and of the inner service.
fn project_1_3(rest: &str, rest_inside: &str) -> TestProject {
    let types = format!(
        "{HEADER_1_3}node_types:\n  Part: {{ derived_from: tosca.nodes.Root, attributes: {{ ip: {{ type: string }} }} }}\n"
    );
    let file = |nodes: &str, rest: &str| {
        let rest = indent(rest, 2);
        format!("{HEADER_1_3}imports: [parts.yaml]\ntopology_template:\n  node_templates:\n{nodes}{rest}")
    };
    let outer = indoc! {"
        db: { type: Part }
        a: { type: Part, directives: [substitute], requirements: [dependency: db] }
    "};
    let outer = &indent(outer, 4);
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
    TestProject::new(&[
        ("main.yaml", &file(outer, rest)),
        ("inner.yaml", &inner),
        ("parts.yaml", &types),
    ])
}

#[test]
fn a_count_is_divided_among_the_mappings() {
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
    let project = project_2_0("requirements: [uses: { node: other, count: 3 }]", inner);
    assert_flattened_has(
        project,
        &["- uses: { node: other, count: 2 } shop_q: type: App requirements: - uses: other"],
    );
}

#[test]
fn the_outer_relationship_and_index_are_kept() {
    let inner = "substitution_mappings: { node_type: Shop, requirements: [uses: [p, uses]] }\n\
        node_templates: { p: { type: App, requirements: [uses: { relationship: Uses }] } }";
    let outer = "requirements: [uses: { node: [other, 1], relationship: { type: Uses, properties: { weight: 5 } } }]";
    assert_flattened_has(project_2_0(outer, inner), &["node: [other, 1]", "weight: 5"]);
}

#[test]
fn an_implementation_does_not_match_if_its_input_rejects_the_value() {
    let inner = "inputs: { size: { type: integer, validation: { $less_than: [$value, 10] } } }\n\
        substitution_mappings: { node_type: Shop, properties: { size: size } }\nnode_templates: { p: { type: App } }";
    assert_flattened_has(project_2_0("properties: { size: 5 }", inner), &["shop_p: type: App"]);

    let error = project_2_0("properties: { size: 50 }", inner)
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
    assert_flattened_has(
        project_1_3(&workflow("db"), &(workflow("p") + policy)),
        &["inline: a_heal"],
    );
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
    assert_flattened_has(
        project_1_3(rest, ""),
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
    assert_flattened_has(
        project_1_3(rest, ""),
        &["node: a_p, relationship: { type: DependsOn", "get_attribute: [a_q, ip]"],
    );
}

#[test]
fn reading_the_output_of_an_operation_of_an_abstract_node_stops_flattening() {
    let project = project_1_3(
        "outputs: { o: { value: { get_operation_output: [a, Standard, create, token] } } }",
        "",
    );
    let error = project.analyse().flatten().unwrap_err();
    assert_contains(&error.message, &["get_operation_output"]);
}
