//! Writes node templates as text for the clipboard, with the inputs and relationship templates that they use.

use std::collections::HashSet;

use tela_tosca::ast::{Call, FunctionKind};
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Entry, Name};

use super::sections::ServiceSection;
use crate::edit::excerpts::{entry_excerpt, indented};

/// The YAML of the nodes with these names, with their comments.
///
/// Nodes that use no input and no relationship template come as a bare map, which can be pasted into any text editor
/// under `node_templates`. Otherwise the text has the sections of a service, with the definitions that the nodes use.
pub fn copy_nodes(model: SemanticModel, names: &[String]) -> String {
    let node_names: HashSet<&str> = names.iter().map(String::as_str).collect();
    let nodes = definitions_named(model, ServiceSection::NodeTemplates, &node_names);

    let template_names = relationship_templates_used_by(model, &node_names);
    let templates = definitions_named(model, ServiceSection::RelationshipTemplates, &template_names);

    let input_names = inputs_read_in(model, nodes.iter().chain(&templates).copied());
    let inputs = definitions_named(
        model,
        ServiceSection::Inputs,
        &input_names.iter().map(Name::as_str).collect(),
    );

    if inputs.is_empty() && templates.is_empty() {
        return text_of(model, &nodes);
    }
    let mut yaml = String::new();
    for (section, entries) in [
        (ServiceSection::Inputs, inputs),
        (ServiceSection::NodeTemplates, nodes),
        (ServiceSection::RelationshipTemplates, templates),
    ] {
        if !entries.is_empty() {
            yaml += &format!("{}:\n{}", section.keyname(), indented(&text_of(model, &entries)));
        }
    }
    yaml
}

fn definitions_named<'a>(model: SemanticModel<'a>, section: ServiceSection, names: &HashSet<&str>) -> Vec<&'a Entry> {
    let mut entries = section.definitions(model);
    entries.retain(|entry| entry.key.text().is_some_and(|name| names.contains(name)));
    entries
}

fn relationship_templates_used_by<'a>(model: SemanticModel<'a>, nodes: &HashSet<&str>) -> HashSet<&'a str> {
    let relationships = model.topology.relationships.iter();
    relationships
        .filter(|relationship| nodes.contains(model.topology.name(relationship.source).as_str()))
        .filter_map(|relationship| relationship.template.as_deref())
        .collect()
}

fn inputs_read_in<'e>(model: SemanticModel, definitions: impl Iterator<Item = &'e Entry>) -> Vec<Name> {
    definitions
        .flat_map(|entry| Call::all_in(&entry.value, model.version_at(entry.key.span())))
        .filter(|call| call.function() == FunctionKind::GetInput)
        .filter_map(|call| call.head())
        .collect()
}

/// The text of a map with these entries, each of which may come from the entry file or from that of a parent service.
fn text_of(model: SemanticModel, entries: &[&Entry]) -> String {
    let excerpt = |entry: &&Entry| {
        let file = model.types.scope.file(entry.key.span().file);
        entry_excerpt(file.source.text(), entry)
    };
    entries.iter().map(excerpt).collect()
}
