//! The built-in 2.0 profile has the structure of the one that OASIS publishes.

use std::collections::BTreeSet;
use std::fs;

use serde_yaml::Value;

use crate::cases;

const MEMBER_SECTIONS: [&str; 6] = [
    "properties",
    "attributes",
    "capabilities",
    "requirements",
    "interfaces",
    "operations",
];

/// The entries of a map, or of a list of maps such as `requirements`.
fn entries(value: &Value) -> Vec<(&str, &Value)> {
    let maps = value.as_sequence().map_or(std::slice::from_ref(value), Vec::as_slice);
    let entries = maps.iter().filter_map(Value::as_mapping).flatten();
    entries.map(|(key, value)| (key.as_str().unwrap(), value)).collect()
}

/// The type of a member's definition, or for a requirement its capability type. It is empty if none is written.
fn member_type<'v>(member_section: &str, definition: &'v Value) -> &'v str {
    let written = match member_section {
        "requirements" => &definition["capability"],
        "capabilities" if definition.is_string() => definition,
        _ => &definition["type"],
    };
    written.as_str().unwrap_or_default()
}

/// One line for each type, with its parent, and for each member, with its type.
fn structure(text: &str) -> BTreeSet<String> {
    let file: Value = serde_yaml::from_str(text).unwrap();
    let mut lines = BTreeSet::new();
    for (section, types) in entries(&file).into_iter().filter(|(key, _)| key.ends_with("_types")) {
        for (name, body) in entries(types) {
            let parent = body["derived_from"].as_str().unwrap_or_default();
            lines.insert(format!("{section} {name} < {parent}"));
            for member_section in MEMBER_SECTIONS {
                for (member, definition) in entries(&body[member_section]) {
                    let type_name = member_type(member_section, definition);
                    lines.insert(format!("{section} {name} {member_section} {member}: {type_name}"));
                }
            }
        }
    }
    lines
}

#[test]
#[ignore = "needs the corpus"]
fn the_built_in_profile_has_the_published_types_and_members() {
    let root = cases::root();
    let paths = fs::read_dir(root.join("oasis/profiles/org/oasis-open/simple/2.0"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    let published: BTreeSet<String> = paths
        .flat_map(|path| structure(&fs::read_to_string(path).unwrap()))
        .collect();
    let mut built_in = structure(include_str!("../../tosca/profiles/simple-2.0.yaml"));
    // The published profile uses these types of 1.x without defining them.
    built_in.retain(|line| !line.starts_with("data_types scalar-unit.") && !line.starts_with("data_types range "));
    assert!(published.len() > 50, "{published:?}");
    assert_eq!(
        built_in.symmetric_difference(&published).collect::<Vec<_>>(),
        Vec::<&String>::new()
    );
}
