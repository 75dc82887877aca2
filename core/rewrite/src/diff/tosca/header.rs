//! Compares the header of a TOSCA file: all that it has besides its types and its templates, such as its imports.

use std::collections::{BTreeMap, BTreeSet};

use tela_tosca::ast::{Document, ImportSource, TypeKind};
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Entry, Node, Value};

use crate::diff::difference::Detail;

/// The keynames of a service template that the resolved service covers. Any others belong to the header.
const RESOLVED_KEYNAMES: [&str; 8] = [
    "inputs",
    "outputs",
    "node_templates",
    "relationship_templates",
    "groups",
    "policies",
    "workflows",
    "substitution_mappings",
];

/// Whether some keys from the root of a file lead to a part of its header. Of two keys, the first must be that of the
/// service template, as in `service_template`, `description`.
pub(crate) fn is_header_keyname(keys: &[String]) -> bool {
    match keys {
        [keyname] => {
            let is_anchors_or_service =
                ["dsl_definitions", "topology_template", "service_template"].contains(&keyname.as_str());
            !is_anchors_or_service && !is_type_section(keyname)
        }
        [_service, keyname] => !RESOLVED_KEYNAMES.contains(&keyname.as_str()),
        _ => false,
    }
}

fn is_type_section(keyname: &str) -> bool {
    TypeKind::ALL.iter().any(|kind| kind.keyname() == keyname)
}

/// The header of one version of a file, in a form that does not depend on its notation.
pub(super) struct Header {
    /// Each import as `source`, or as `source as prefix`.
    imports: BTreeSet<String>,
    /// All other values, by the keys that lead to them, which are joined as in `metadata › template_name`.
    values: BTreeMap<String, Value>,
}

impl Header {
    /// The header of the entry file. `shown_path` gives the path to show for an imported file of the project.
    pub fn of(model: SemanticModel, shown_path: impl Fn(&str) -> String) -> Self {
        let mut header = Self {
            imports: imports_of(model, shown_path),
            values: BTreeMap::new(),
        };
        header.add_values_of(model.entry().document());
        header
    }

    fn add_values_of(&mut self, document: &Document) {
        // This gives the short notation of a repository the same key as the long one.
        for (name, url) in &document.repositories {
            if let Some(url) = url {
                self.values
                    .insert(format!("repositories › {name} › url"), Value::text(url));
            }
        }
        for Entry { key, value } in document.root.iter().flat_map(Node::entries) {
            match key.text().unwrap_or_default() {
                // What is under an anchor is compared where it is used.
                "imports" | "dsl_definitions" => {}
                keyname if is_type_section(keyname) => {}
                keyname if keyname == document.version.service_keyname() => self.add_service_values(value),
                "repositories" => self.add_long_repositories(value),
                keyname => self.add(keyname.to_owned(), value),
            }
        }
    }

    fn add_service_values(&mut self, service: &Node) {
        for Entry { key, value } in service.entries() {
            if let Some(keyname) = key.text()
                && !RESOLVED_KEYNAMES.contains(&keyname)
            {
                self.add(format!("service › {keyname}"), value);
            }
        }
    }

    fn add_long_repositories(&mut self, repositories: &Node) {
        for Entry { key, value } in repositories.entries() {
            if value.as_map().is_some() {
                self.add(format!("repositories › {}", key.text().unwrap_or_default()), value);
            }
        }
    }

    /// Adds a scalar or a list under some joined keys. A map is added entry by entry, and a null is left out.
    fn add(&mut self, joined_keys: String, node: &Node) {
        if let Some(entries) = node.as_map() {
            for Entry { key, value } in entries {
                self.add(format!("{joined_keys} › {}", key.text().unwrap_or_default()), value);
            }
        } else if !node.is_null() {
            // A block scalar ends with a line break that the same text in quotes lacks.
            let value = node
                .text()
                .map_or_else(|| Value::of(node), |text| Value::text(text.trim_end()));
            self.values.insert(joined_keys, value);
        }
    }

    /// A detail for each import and each value that differs in a newer header.
    pub fn compare(&self, newer: &Self) -> Vec<Detail> {
        let mut details = Vec::new();
        for import in self.imports.symmetric_difference(&newer.imports) {
            details.push(Detail {
                label: "imports".to_owned(),
                old: self.imports.get(import).cloned(),
                new: newer.imports.get(import).cloned(),
            });
        }

        let shown = |value: &Value| value.as_text().map_or_else(|| value.to_string(), str::to_owned);
        let all_keys: BTreeSet<&String> = self.values.keys().chain(newer.values.keys()).collect();
        for joined_keys in all_keys {
            let old = self.values.get(joined_keys);
            let new = newer.values.get(joined_keys);
            if old != new {
                details.push(Detail {
                    label: joined_keys.clone(),
                    old: old.map(shown),
                    new: new.map(shown),
                });
            }
        }
        details
    }
}

fn imports_of(model: SemanticModel, shown_path: impl Fn(&str) -> String) -> BTreeSet<String> {
    let mut imports = BTreeSet::new();
    for (import, resolution) in model.types.scope.imports(model.entry().id) {
        let source = match (&import.source, resolution.files()) {
            (Some(ImportSource::File { url, .. }), [found]) if !url.contains("://") => shown_path(&found.path),
            (Some(source), _) => source.name().to_string(),
            (None, _) => continue,
        };
        imports.insert(match &import.prefix {
            Some(prefix) => format!("{source} as {prefix}"),
            None => source,
        });
    }
    imports
}
