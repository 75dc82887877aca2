//! Node templates as text of their own, with the inputs and relationship templates that they use.

use std::collections::HashSet;

use tela_text::{FileId, Span, line_end, line_start};
use tela_tosca::ast::{Call, Function};
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Entry, Name, Node, Value};

use super::service_sections::ServiceSection;

/// The lines of a span with the comments above them, flush left. Text that would not mean `data` on its own, as with an
/// alias, is written afresh.
fn excerpt(text: &str, span: Span, data: &Value) -> String {
    let indent_of = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let first = line_start(text, span.start());
    let start = tela_yaml::comments_start(text, first);
    let indent = indent_of(&text[first..]);
    let lines = text[start..line_end(text, span.end())].lines();
    let flush: String = lines
        .flat_map(|line| [&line[indent.min(indent_of(line))..], "\n"])
        .collect();
    let is_same = tela_yaml::parse(FileId(0), &flush)
        .is_ok_and(|tree| tree.anchored.is_empty() && Value::of(&tree.root) == *data);
    if is_same { flush } else { data.in_lines() }
}

/// An entry of a map, as a map of its own.
pub(super) fn entry_excerpt(text: &str, entry: &Entry) -> String {
    let key = entry.key.span();
    let span = Span::new(key.file, key.start()..entry.value.span().end().max(key.end()));
    let data = Value::Map {
        entries: vec![(Value::of(&entry.key), Value::of(&entry.value))],
        flow: false,
    };
    excerpt(text, span, &data)
}

/// An item of a list, as a list of its own in the same style.
pub(super) fn item_excerpt(text: &str, list: &Node, item: &Node) -> String {
    let data = Value::list([Value::of(item)]);
    if list.is_flow() {
        data.in_flow().to_string()
    } else {
        excerpt(text, item.span(), &data)
    }
}

pub(super) fn indented(text: &str) -> String {
    text.lines()
        .flat_map(|line| [if line.is_empty() { "" } else { "  " }, line, "\n"])
        .collect()
}

/// Nodes that use nothing else are a bare map, which can be pasted into any text. Others come as sections of a service.
pub fn copy(model: SemanticModel, names: &[String]) -> String {
    let topology = model.topology;
    let nodes: HashSet<&str> = names.iter().map(String::as_str).collect();
    let relationships = topology
        .relationships
        .iter()
        .filter(|relationship| nodes.contains(topology.name(relationship.source).as_str()));
    let templates: HashSet<&str> = relationships
        .filter_map(|relationship| relationship.template.as_deref())
        .collect();

    let node_entries = definitions(model, ServiceSection::NodeTemplates, &nodes);
    let template_entries = definitions(model, ServiceSection::RelationshipTemplates, &templates);
    let mut read: Vec<Name> = Vec::new();
    for entry in node_entries.iter().chain(&template_entries) {
        let calls = Call::all(&entry.value, model.version(entry.key.span()));
        read.extend(
            calls
                .iter()
                .filter(|call| call.function() == Function::GetInput)
                .filter_map(Call::head),
        );
    }
    let input_entries = definitions(model, ServiceSection::Inputs, &read.iter().map(Name::as_str).collect());

    // A definition may come from the file of a parent.
    let excerpt = |entry: &&Entry| entry_excerpt(model.types.scope.file(entry.key.span().file).source.text(), entry);
    if input_entries.is_empty() && template_entries.is_empty() {
        return node_entries.iter().map(excerpt).collect();
    }
    let mut yaml = String::new();
    for (section, entries) in [
        (ServiceSection::Inputs, input_entries),
        (ServiceSection::NodeTemplates, node_entries),
        (ServiceSection::RelationshipTemplates, template_entries),
    ] {
        if !entries.is_empty() {
            yaml += &format!(
                "{}:\n{}",
                section.keyname(),
                indented(&String::from_iter(entries.iter().map(excerpt)))
            );
        }
    }
    yaml
}

fn definitions<'a>(model: SemanticModel<'a>, section: ServiceSection, names: &HashSet<&str>) -> Vec<&'a Entry> {
    let mut entries = section.definitions(model);
    entries.retain(|entry| entry.key.text().is_some_and(|name| names.contains(name)));
    entries
}
