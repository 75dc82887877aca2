//! Shortens the keys of the resolved service to what a person would call a value.

use crate::diff::Detail;

pub(super) fn detail(keys: &[String], old: Option<String>, new: Option<String>) -> Detail {
    let keys = Vec::from_iter(keys.iter().map(String::as_str));
    Detail {
        label: label(&keys).join(" › "),
        old,
        new,
    }
}

fn label(keys: &[&str]) -> Vec<String> {
    let (first, rest) = match keys {
        ["properties" | "annotations" | "extensions", name, rest @ ..] => ((*name).to_owned(), rest),
        ["capabilities", capability, "properties", rest @ ..] => ((*capability).to_owned(), rest),
        ["interfaces", interface, "operations", operation, rest @ ..] => {
            let is_script = rest == ["implementation", "primary", "file"];
            (format!("{interface}.{operation}"), if is_script { &[] } else { rest })
        }
        _ => return words(keys),
    };
    [vec![first], words(rest)].concat()
}

fn words(keys: &[&str]) -> Vec<String> {
    let is_grouping =
        |position: usize, key: &str| position + 1 < keys.len() && matches!(key, "annotations" | "extensions");
    let kept = keys
        .iter()
        .enumerate()
        .filter(|&(position, key)| !is_grouping(position, key));
    kept.map(|(_, key)| (*key).to_owned()).collect()
}
