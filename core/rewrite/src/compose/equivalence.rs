//! Compares two Compose files as Compose reads them. It shares no code with the import and the export that it checks.

use tela_text::collections::HashMap;
use tela_text::{FileId, Span};
use tela_yaml::{Node, Path, ScalarKind, Value, parse};

/// The places in `original` at which the text `exported` means something else, each with a message.
pub(super) fn differences(original: &Node, exported: &str) -> Vec<(Span, String)> {
    let exported = parse(FileId(0), exported).map_or(Value::Null, |tree| canonical(&tree.root, &mut Vec::new()));
    let mut paths = Vec::new();
    compare(
        &canonical(original, &mut Vec::new()),
        &exported,
        &mut Vec::new(),
        &mut paths,
    );

    let describe = |keys: Vec<String>| {
        let path = Path(keys.iter().map(|key| key.as_str().into()).collect());
        let nearest = (0..=path.len())
            .rev()
            .find_map(|length| original.at(&path.prefix(length)));
        (
            nearest.unwrap_or(original).span(),
            format!("an export would change `{}`", keys.join(".")),
        )
    };
    paths.into_iter().map(describe).collect()
}

/// Collects the keys that lead to each difference.
fn compare(left: &Value, right: &Value, keys: &mut Vec<String>, differences: &mut Vec<Vec<String>>) {
    if !matches!((left, right), (Value::Map { .. }, Value::Map { .. })) {
        differences.extend((left != right).then(|| keys.clone()));
        return;
    }
    let mut unmatched: HashMap<_, _> = right
        .entries()
        .iter()
        .map(|(key, value)| (key.as_text(), value))
        .collect();
    for (key, value) in left.entries() {
        keys.push(key.as_text().unwrap_or_default().to_owned());
        match unmatched.remove(&key.as_text()) {
            Some(counterpart) => compare(value, counterpart, keys, differences),
            None => differences.push(keys.clone()),
        }
        keys.pop();
    }
    differences.extend((!unmatched.is_empty()).then(|| keys.clone()));
}

/// The data at some keys, with each short syntax written out. The step into a list is `-`.
fn canonical<'n>(node: &'n Node, keys: &mut Vec<&'n str>) -> Value {
    let mut child = |key: &'n str, child: &'n Node| {
        keys.push(key);
        let value = canonical(child, keys);
        keys.pop();
        value
    };
    let value = match (node.scalar(), node.as_list()) {
        (Some((text, ScalarKind::String)), _) => Value::Text(with_doubled_dollars(text)),
        (Some((text, ScalarKind::Boolean)), _) => Value::Literal(text.to_lowercase()),
        (Some(_), _) => Value::of(node),
        (None, Some(items)) => Value::list(items.iter().map(|item| child("-", item)).collect::<Vec<_>>()),
        (None, None) => {
            let entries = node
                .entries()
                .iter()
                .map(|entry| (entry.key.text().unwrap_or_default(), &entry.value));
            Value::map(entries.map(|(key, value)| (key, child(key, value))).collect::<Vec<_>>())
        }
    };
    long_syntax(keys, value)
}

fn long_syntax(keys: &[&str], mut value: Value) -> Value {
    let is_text = value.as_text().is_some();
    let as_map = |list: &Value, properties: Value| {
        Value::map(
            list.items()
                .iter()
                .map(|name| (name.as_text().unwrap_or_default(), properties.clone())),
        )
    };
    match keys {
        ["services", _, "build"] if is_text => Value::map([("context", value)]),
        ["services", _, "extends"] if is_text => Value::map([("service", value)]),
        ["services", _, "env_file"] if is_text => Value::list([value]),
        ["services", _, "secrets" | "configs", "-"] | ["services", _, "build", "secrets", "-"] if is_text => {
            Value::map([("source", value)])
        }
        ["services", _, "networks"] if !value.items().is_empty() => as_map(&value, Value::Null),
        ["services", _, "depends_on"] if !value.items().is_empty() => {
            as_map(&value, Value::map([("condition", Value::text("service_started"))]))
        }
        ["services" | "networks" | "volumes" | "secrets" | "configs", _] if value.is_null_or_empty() => Value::Null,
        // The network `default` is there whether or not it is declared.
        ["networks"] if value.get("default") == Some(&Value::Null) => {
            value.take(&Path::of(&["default"]));
            value
        }
        [] => {
            let entries = value
                .entries()
                .iter()
                .filter(|(_, section)| !section.is_null_or_empty());
            Value::Map {
                entries: entries.cloned().collect(),
                flow: false,
            }
        }
        _ => value,
    }
}

/// Doubles each `$` that is neither doubled already nor the start of a variable.
fn with_doubled_dollars(text: &str) -> String {
    let mut result = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        result.push(character);
        let starts_variable = characters
            .peek()
            .is_some_and(|next| next.is_ascii_alphabetic() || matches!(next, '_' | '{'));
        if character == '$' && !starts_variable {
            characters.next_if_eq(&'$');
            result.push('$');
        }
    }
    result
}
