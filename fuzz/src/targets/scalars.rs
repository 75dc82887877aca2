//! The bytes are a scalar: a string that a form writes, and a value of each primitive type.

use std::fmt::Write;

use tela_text::FileId;
use tela_yaml::{Draft, Path, Reach, Value};

use super::analyse;

const TYPES: [&str; 10] = [
    "integer",
    "float",
    "boolean",
    "timestamp",
    "version",
    "range",
    "bytes",
    "scalar-unit.size",
    "scalar-unit.time",
    "scalar-unit.bitrate",
];

pub fn run(bytes: &[u8]) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    assert_written_as_string(text);

    let mut inputs = format!("    text: {{ type: string, default: abc, constraints: [pattern: {text:?}] }}\n");
    for (number, type_name) in TYPES.iter().enumerate() {
        writeln!(
            inputs,
            "    input{number}:\n      type: {type_name}\n      default: {text}"
        )
        .unwrap();
    }
    analyse(&format!(
        "tosca_definitions_version: tosca_simple_yaml_1_3\ntopology_template:\n  inputs:\n{inputs}"
    ));
    analyse(&format!(
        "tosca_definitions_version: tosca_2_0\nservice_template:\n  inputs:\n{inputs}"
    ));
}

/// Any string can be written, in a block and in braces, and another parser reads back the same string.
fn assert_written_as_string(text: &str) {
    for template in ["value: old  # kept\nnext: 1\n", "{ value: old, next: 1 }  # kept\n"] {
        let mut draft = Draft::new(FileId(0), template, Reach::Here, &[]).unwrap();
        draft.set(&Path::of(&["value"]), Value::text(text)).unwrap();
        let read_back: serde_yaml::Value = serde_yaml::from_str(draft.text()).unwrap();
        assert_eq!(read_back["value"].as_str(), Some(text), "{}", draft.text());
        assert!(draft.text().contains("# kept"), "{}", draft.text());
    }
}
