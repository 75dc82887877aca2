//! What a TOSCA file has besides its types and its templates.

use std::collections::{BTreeMap, BTreeSet};

use tela_tosca::ast::{ImportSource, TypeKind};
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Entry, Node, Value};

use super::Detail;

/// The keynames of a service template that the resolved service has.
const RESOLVED: [&str; 8] = [
    "inputs",
    "outputs",
    "node_templates",
    "relationship_templates",
    "groups",
    "policies",
    "workflows",
    "substitution_mappings",
];

/// Whether what some keys of a file lead to is part of its header. A second key is one of its service template.
pub(crate) fn is_header_keyname(keys: &[String]) -> bool {
    match keys {
        [keyname] => {
            let others = ["dsl_definitions", "topology_template", "service_template"];
            !others.contains(&keyname.as_str()) && TypeKind::ALL.iter().all(|kind| kind.keyname() != keyname)
        }
        [_, keyname] => !RESOLVED.contains(&keyname.as_str()),
        _ => false,
    }
}

/// The parts of a header, free of their notation.
pub(super) struct Header {
    imports: BTreeSet<String>,
    values: BTreeMap<String, Value>,
}

impl Header {
    /// `shown_path` gives a file that is imported the name that it has in both versions.
    pub fn of(model: SemanticModel, shown_path: impl Fn(&str) -> String) -> Self {
        let (file, mut header) = (
            model.entry(),
            Self {
                imports: BTreeSet::new(),
                values: BTreeMap::new(),
            },
        );
        for (import, resolution) in model.types.scope.imports(file.id) {
            let source = match (&import.source, resolution.files()) {
                (Some(ImportSource::File { url, .. }), [found]) if !url.contains("://") => shown_path(&found.path),
                (Some(source), _) => source.name().to_string(),
                (None, _) => continue,
            };
            header.imports.insert(
                import
                    .prefix
                    .as_ref()
                    .map_or(source.clone(), |prefix| format!("{source} as {prefix}")),
            );
        }
        let document = file.document();
        for (name, url) in &document.repositories {
            header.values.extend(
                url.as_ref()
                    .map(|url| (format!("repositories › {name} › url"), Value::text(url))),
            );
        }
        for Entry { key, value } in document.root.iter().flat_map(Node::entries) {
            match key.text().unwrap_or_default() {
                // What is under an anchor shows where it is used.
                "imports" | "dsl_definitions" => {}
                keyname if TypeKind::ALL.iter().any(|kind| kind.keyname() == keyname) => {}
                keyname if keyname == document.version.service_keyname() => {
                    for Entry { key, value } in value.entries() {
                        if let Some(keyname) = key.text().filter(|keyname| !RESOLVED.contains(keyname)) {
                            header.add(format!("service › {keyname}"), value);
                        }
                    }
                }
                "repositories" => {
                    for repository in value.entries().iter().filter(|entry| entry.value.as_map().is_some()) {
                        header.add(
                            format!("repositories › {}", repository.key.text().unwrap_or_default()),
                            &repository.value,
                        );
                    }
                }
                keyname => header.add(keyname.to_owned(), value),
            }
        }
        header
    }

    fn add(&mut self, label: String, value: &Node) {
        match (value.as_map(), value.text()) {
            (Some(entries), _) => {
                for Entry { key, value } in entries {
                    self.add(format!("{label} › {}", key.text().unwrap_or_default()), value);
                }
            }
            _ if value.is_null() => {}
            (_, Some(text)) => _ = self.values.insert(label, Value::text(text.trim_end())),
            _ => _ = self.values.insert(label, Value::of(value)),
        }
    }

    pub fn details(&self, newer: &Self) -> Vec<Detail> {
        let mut details = Vec::new();
        for import in self.imports.symmetric_difference(&newer.imports) {
            let [old, new] = [self, newer].map(|header| header.imports.get(import).cloned());
            details.push(Detail {
                label: "imports".to_owned(),
                old,
                new,
            });
        }
        for label in BTreeSet::from_iter(self.values.keys().chain(newer.values.keys())) {
            let [old, new] = [self, newer].map(|header| header.values.get(label));
            if old != new {
                let shown = |value: &Value| value.as_text().map_or_else(|| value.to_string(), str::to_owned);
                details.push(Detail {
                    label: label.clone(),
                    old: old.map(shown),
                    new: new.map(shown),
                });
            }
        }
        details
    }
}
