//! The built-in 2.0 profile has the structure of the one that OASIS publishes.

use std::collections::BTreeSet;
use std::fs;

use serde_yaml::Value;

use crate::cases;

/// One line for each type, with its parent, and for each member, with its type.
fn structure(text: &str) -> BTreeSet<String> {
    let file: Value = serde_yaml::from_str(text).unwrap();
    let entries = |value: &Value| -> Vec<(String, Value)> {
        let maps = value.as_sequence().map_or(std::slice::from_ref(value), Vec::as_slice);
        let entries = maps.iter().filter_map(Value::as_mapping).flatten();
        entries
            .map(|(key, value)| (key.as_str().unwrap().to_owned(), value.clone()))
            .collect()
    };
    let word = |value: &Value, key: &str| value[key].as_str().unwrap_or_default().to_owned();
    let mut lines = BTreeSet::new();
    for (section, types) in entries(&file).iter().filter(|(key, _)| key.ends_with("_types")) {
        for (name, body) in entries(types) {
            lines.insert(format!("{section} {name} < {}", word(&body, "derived_from")));
            for group in [
                "properties",
                "attributes",
                "capabilities",
                "requirements",
                "interfaces",
                "operations",
            ] {
                let type_key = if group == "requirements" { "capability" } else { "type" };
                lines.extend(entries(&body[group]).iter().map(|(member, value)| {
                    format!(
                        "{section} {name} {group} {member}: {}",
                        value
                            .as_str()
                            .filter(|_| group == "capabilities")
                            .map_or(word(value, type_key), str::to_owned)
                    )
                }));
            }
        }
    }
    lines
}

#[test]
#[ignore = "needs the corpus"]
fn the_built_in_profile_has_the_published_types_and_members() {
    let root = cases::root();
    let files = fs::read_dir(root.join("oasis/profiles/org/oasis-open/simple/2.0"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files = files.filter(|path| path.extension().is_some_and(|extension| extension == "yaml"));
    let published: BTreeSet<String> = files
        .flat_map(|path| structure(&fs::read_to_string(path).unwrap()))
        .collect();
    let mut own = structure(include_str!("../../tosca/profiles/simple-2.0.yaml"));
    // The published profile uses these types of 1.x without defining them.
    own.retain(|line| !line.starts_with("data_types scalar-unit.") && !line.starts_with("data_types range "));
    assert_eq!(
        own.symmetric_difference(&published).collect::<Vec<_>>(),
        Vec::<&String>::new()
    );
}
