//! The bytes are the path of a file, and the path of a function such as `get_property`.

use tela_text::path;

use super::analyse;

const SERVICE: &str = "
  inputs:
    sizes: { type: map, entry_schema: integer }
  node_templates:
    server:
      type: Compute
      capabilities: { host: { properties: { num_cpus: 2 } } }
    web:
      type: WebServer
      requirements: [host: server]
      properties:
        component_version: { FUNCTION_SIGNget_property: [PATH] }
  outputs:
    address: { value: { FUNCTION_SIGNget_attribute: [PATH] } }
    size: { value: { FUNCTION_SIGNget_input: [PATH] } }
";

pub fn run(bytes: &[u8]) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    file_paths(text);
    let headers = [
        ("tosca_simple_yaml_1_3\ntopology_template:", ""),
        (
            "tosca_2_0\nimports: [profile: org.oasis-open.simple:2.0]\nservice_template:",
            "$",
        ),
    ];
    for (header, function_sign) in headers {
        let service = SERVICE.replace("FUNCTION_SIGN", function_sign).replace("PATH", text);
        analyse(&format!("tosca_definitions_version: {header}{service}"));
    }
}

/// The two paths stand before and after the first comma.
fn file_paths(text: &str) {
    let (from, to) = text.split_once(',').unwrap_or(("main.yaml", text));
    let [from, to] = [from, to].map(|written| path::join("", written));
    assert_eq!(path::join("", &to), to);

    let is_in_project = |file: &str| !file.is_empty() && !file.starts_with(['/', '.']);
    if is_in_project(&from) && is_in_project(&to) && !path::is_within(&from, &to) {
        assert_eq!(path::join(path::folder(&from), &path::relative(&from, &to)), to);
    }
}
