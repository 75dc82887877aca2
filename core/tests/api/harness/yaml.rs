//! The YAML texts that many tests start from, and ways to change and parse such texts.

/// The first line of a file in Simple Profile 1.3.
pub const HEADER_1_3: &str = "tosca_definitions_version: tosca_simple_yaml_1_3\n";
/// The first line of a file in TOSCA 2.0.
pub const HEADER_2_0: &str = "tosca_definitions_version: tosca_2_0\n";

/// The text of `types.yaml` in a [`TestProject`](super::TestProject) that does not bring its own.
pub const TYPES: &str = "\
tosca_definitions_version: tosca_2_0
capability_types:
  Host: { properties: { cpus: { type: integer, default: 1 } } }
  Http: { properties: { port: { type: integer, required: false } } }
relationship_types:
  HostedOn: {}
  Uses: { properties: { weight: { type: integer, required: false } } }
node_types:
  Machine:
    properties: { zone: { type: string, required: false } }
    attributes: { ip: { type: string } }
    capabilities: { host: Host }
  App:
    properties:
      port: { type: integer, required: false }
      note: { type: string, required: false }
    attributes: { url: { type: string } }
    capabilities: { http: Http, admin: Http }
    requirements:
      - host: { capability: Host, relationship: HostedOn, count_range: [1, 1] }
      - uses: { capability: Http, relationship: Uses }
  Shop:
    properties:
      size: { type: integer, required: false }
    attributes: { url: { type: string } }
    capabilities: { http: Http }
    requirements:
      - host: { capability: Host, relationship: HostedOn, count_range: [1, 1] }
      - uses: { capability: Http, relationship: Uses }
";

/// A 2.0 file that imports `types.yaml` and has `body` under `service_template`.
pub fn service_file(body: &str) -> String {
    format!(
        "{HEADER_2_0}imports: [types.yaml]\nservice_template:\n{}",
        indent(body, 2)
    )
}

/// The text with spaces before each line that is not empty, and with a line break after the last.
pub fn indent(text: &str, spaces: usize) -> String {
    let mut indented = String::new();
    for line in text.lines() {
        if !line.is_empty() {
            indented += &" ".repeat(spaces);
        }
        indented += line;
        indented.push('\n');
    }
    indented
}

/// Pairs of an old text and the new text that replaces it.
pub type Replacements<'a> = &'a [(&'a str, &'a str)];

/// The text after each replacement in turn. Unlike `str::replace`, it panics if an old text is not there, so that a
/// test cannot pass because its input never changed.
#[track_caller]
pub fn replaced(text: &str, replacements: Replacements) -> String {
    let mut text = text.to_owned();
    for (old, new) in replacements {
        assert!(text.contains(old), "there is no {old:?} in\n{text}");
        text = text.replace(old, new);
    }
    text
}

/// Parses a text with serde_yaml, which shares no code with Tela. Two maps are equal whatever their order.
#[track_caller]
pub fn parse_yaml(text: &str) -> serde_yaml::Value {
    serde_yaml::from_str(text).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}
