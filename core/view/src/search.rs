//! Finds words in the names and the values of all TOSCA files of a project.

use serde::{Deserialize, Serialize};
use tela_rewrite::edit::NameKind;
use tela_text::Region;
use tela_tosca::project::{File, ProjectFiles};
use tela_yaml::Node;

const MAX_MATCHES: usize = 60;
/// A value is cut to this many characters.
const MAX_LABEL_LENGTH: usize = 80;

const KINDS: [NameKind; 5] = [
    NameKind::Node,
    NameKind::Input,
    NameKind::Output,
    NameKind::Group,
    NameKind::Policy,
];

/// What a search has found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchResult {
    /// Definitions come before values. Of each, those of the open file come first.
    pub matches: Vec<SearchMatch>,
    /// All the nodes of the open file that match by their names or by a value.
    pub nodes: Vec<String>,
}

/// A definition whose name matches, or a value inside a definition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SearchMatch {
    /// The name of the definition, or the value with its key.
    pub label: String,
    /// What kind of thing the definition is, such as `input`.
    pub noun: String,
    /// For a value, the name of the definition that it is in.
    pub owner: Option<String>,
    /// Where it is written.
    pub region: Region,
}

/// Finds what has all the words of a query, in any case. A value counts with its key and the name of its definition.
pub fn search(project: &ProjectFiles, open_file: &str, query: &str) -> SearchResult {
    let query = query.to_lowercase();
    let words = Vec::from_iter(query.split_whitespace());
    let mut files = Vec::from_iter(
        project
            .files()
            .filter(|file| file.mentions_tosca() && !file.is_builtin()),
    );
    files.sort_by_key(|file| file.path != open_file);

    let (mut definitions, mut values, mut nodes) = (Vec::new(), Vec::new(), Vec::new());
    for file in files {
        for (noun, name, body) in definitions_in(file) {
            let name_text = name.text().unwrap_or_default();
            let found = |label: String, owner: Option<&str>, at: &Node| SearchMatch {
                label,
                noun: noun.to_owned(),
                owner: owner.map(str::to_owned),
                region: file.region(at.span()),
            };
            let lowercase_name = name_text.to_lowercase();
            let missing = Vec::from_iter(words.iter().filter(|&word| !lowercase_name.contains(word)));
            let mut is_match = missing.is_empty();
            if is_match {
                if definitions.len() < MAX_MATCHES {
                    definitions.push(found(name_text.to_owned(), None, name));
                }
            } else {
                for_each_scalar(name_text, body, &mut |key, value| {
                    let label = format!("{key}: {}", value.text().unwrap_or_default());
                    let lowercase = label.to_lowercase();
                    if missing.iter().all(|&word| lowercase.contains(word)) {
                        is_match = true;
                        if values.len() < MAX_MATCHES {
                            values.push(found(
                                label.chars().take(MAX_LABEL_LENGTH).collect(),
                                Some(name_text),
                                value,
                            ));
                        }
                    }
                });
            }
            if is_match && noun == NameKind::Node.noun() && file.path == open_file {
                nodes.push(name_text.to_owned());
            }
        }
    }
    definitions.extend(values);
    SearchResult {
        matches: definitions,
        nodes,
    }
}

/// The noun, the name and the body of each definition in a file's service, and then of each of its types.
fn definitions_in(file: &File) -> impl Iterator<Item = (&'static str, &Node, &Node)> {
    let document = file.document();
    let in_service = KINDS.into_iter().flat_map(move |kind| {
        let section = document.service_node().and_then(|service| service.get(kind.keyname()));
        // Policies are a list of maps.
        let maps = section
            .into_iter()
            .flat_map(|section| section.items().iter().chain([section]));
        maps.flat_map(Node::entries)
            .map(move |entry| (kind.noun(), &entry.key, &entry.value))
    });
    let types = document
        .types
        .iter()
        .map(|definition| (definition.kind.noun(), definition.name.node(), &definition.body));
    in_service.chain(types)
}

/// Visits each scalar with the nearest key above it.
fn for_each_scalar(key: &str, node: &Node, visit: &mut impl FnMut(&str, &Node)) {
    if node.scalar().is_some() {
        visit(key, node);
    }
    for item in node.items() {
        for_each_scalar(key, item, visit);
    }
    for entry in node.entries() {
        for_each_scalar(entry.key.text().unwrap_or_default(), &entry.value, visit);
    }
}
