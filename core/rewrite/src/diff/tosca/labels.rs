//! Shortens the keys that lead to a value in a resolved service to what a person would call that value.

use crate::diff::difference::Detail;

/// A detail for the value at some keys of a definition.
pub(super) fn labelled_detail(keys: &[String], old: Option<String>, new: Option<String>) -> Detail {
    let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
    Detail {
        label: label(&keys),
        old,
        new,
    }
}

fn label(keys: &[&str]) -> String {
    let (start, rest) = match keys {
        ["properties" | "annotations" | "extensions", name, rest @ ..] => (Some((*name).to_owned()), rest),
        ["capabilities", capability, "properties", rest @ ..] => (Some((*capability).to_owned()), rest),
        ["interfaces", interface, "operations", operation, rest @ ..] => {
            let is_script = rest == ["implementation", "primary", "file"];
            (
                Some(format!("{interface}.{operation}")),
                if is_script { &[] } else { rest },
            )
        }
        _ => (None, keys),
    };

    let mut parts: Vec<&str> = start.as_deref().into_iter().collect();
    for (index, &key) in rest.iter().enumerate() {
        // The resolved service collects some keynames under these two keys, which the user never wrote.
        let is_wrapper = matches!(key, "annotations" | "extensions") && index + 1 < rest.len();
        if !is_wrapper {
            parts.push(key);
        }
    }
    parts.join(" › ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_has_only_the_keys_that_tell_values_apart() {
        assert_eq!(
            label(&["capabilities", "host", "properties", "mem_size"]),
            "host › mem_size"
        );
        assert_eq!(
            label(&["artifacts", "image", "annotations", "description"]),
            "artifacts › image › description"
        );

        let script = [
            "interfaces",
            "Standard",
            "operations",
            "create",
            "implementation",
            "primary",
            "file",
        ];
        assert_eq!(label(&script), "Standard.create");
    }
}
