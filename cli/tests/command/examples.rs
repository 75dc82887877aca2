//! The small projects that tests of several subcommands start from.

use crate::scratch_folder::ScratchFolder;

pub const HEADER_1_3: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
pub const HEADER_2_0: &str = "tosca_definitions_version: tosca_2_0\n";

/// The text of `shop/main.yaml`. Its CRLF line breaks and its accent show whether a rewrite keeps the bytes.
pub const SHOP: &str = "\
tosca_definitions_version: tosca_2_0\r
imports: [../types.yaml]\r
service_template:\r
  node_templates:\r
    vm: { type: Compute }  # é\r
    web: { type: Web, requirements: [host: vm] }\r
";

/// A service in `shop`, which imports `types.yaml` above it. That imports the profile `web`, which is in `library`.
pub fn shop_with_library() -> ScratchFolder {
    let types = format!("{HEADER_2_0}imports: [profile: web]");
    let profile = format!(
        "{HEADER_2_0}profile: web\nimports: [profile: org.oasis-open.simple:2.0]\n\
         node_types: {{ Web: {{ derived_from: WebServer }} }}"
    );
    ScratchFolder::new(&[
        ("shop/main.yaml", SHOP),
        ("types.yaml", &types),
        ("library/web.yaml", &profile),
    ])
}

/// A 1.3 service whose only node, `vm` on line 4, has this body in flow style.
pub fn service_with_node(body: &str) -> String {
    format!("{HEADER_1_3}topology_template:\n  node_templates:\n    vm: {body}\n")
}
