//! The document about a service, as Markdown and as HTML.

use tela_core::view::DocumentFormat;

use crate::harness::{analyse_text, assert_contains, assert_lacks};

const SERVICE: &str = "\
tosca_definitions_version: tosca_simple_yaml_1_3
description: A <b>small</b> shop | with [a link](x).
topology_template:
  inputs:
    port: { type: integer, default: 5432, description: Where it listens. }
    api_token: { type: string, default: hunter2-token }
  node_templates:
    vm: { type: Compute, capabilities: { host: { properties: { num_cpus: many } } } }
    dbms:
      type: DBMS
      properties: { port: { get_input: port }, root_password: hunter2 }
      requirements: [host: vm]
  policies:
    - near: { type: tosca.policies.Placement, targets: [vm] }
";

#[test]
fn markdown_has_every_part_and_no_secret() {
    let text = analyse_text(SERVICE).document("Shop", &DocumentFormat::Markdown);
    let headings = Vec::from_iter(text.lines().filter(|line| line.starts_with('#')));
    assert_eq!(
        headings,
        [
            "# Shop",
            "## Inputs",
            "## Nodes",
            "### vm",
            "### dbms",
            "## Policies",
            "### near",
            "## Order of deployment",
            "## Problems"
        ]
    );
    assert_contains(
        &text,
        &[
            "```mermaid\n",
            "| `port` | `integer` | `5432` |",
            "| `host →` | `vm` |",
            "| 1 | `vm` |\n| 2 | `dbms` |",
            "| error | `main.yaml:8` |",
        ],
    );
    assert_lacks(&text, &["hunter2", "<b>", "[a link](x)"]);
}

#[test]
fn html_holds_its_picture_and_loads_nothing() {
    let format = DocumentFormat::Html {
        svg: "<svg>picture</svg>".to_owned(),
    };
    let html = analyse_text(SERVICE).document("<Shop>", &format);
    assert_contains(
        &html,
        &["<svg>picture</svg>", "default-src 'none'", "Order of deployment"],
    );
    assert_lacks(&html, &["hunter2", "<b>", "<Shop>", "<script", "<link"]);
}
