//! Lists what a file defines, for an editor's outline. This needs only the file itself, and none of its imports.

use tela_text::Region;
use tela_tosca::ast::TypeDefinition;
use tela_tosca::project::File;
use tela_yaml::{Entry, Node};

/// The sections of a service template, with what each defines.
const SERVICE_SECTIONS: [(&str, SymbolRole); 7] = [
    ("inputs", SymbolRole::Parameter),
    ("node_templates", SymbolRole::Template),
    ("relationship_templates", SymbolRole::Template),
    ("groups", SymbolRole::Grouping),
    ("policies", SymbolRole::Grouping),
    ("workflows", SymbolRole::Operation),
    ("outputs", SymbolRole::Parameter),
];

/// The sections of a type, with what each defines.
const TYPE_SECTIONS: [(&str, SymbolRole); 7] = [
    ("properties", SymbolRole::Property),
    ("attributes", SymbolRole::Property),
    ("capabilities", SymbolRole::Port),
    ("requirements", SymbolRole::Port),
    ("interfaces", SymbolRole::Interface),
    ("operations", SymbolRole::Operation),
    ("notifications", SymbolRole::Operation),
];

/// One definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// Its name.
    pub name: String,
    /// What it is.
    pub role: SymbolRole,
    /// The name of its type or, for a type, its kind.
    pub detail: Option<String>,
    /// Where the whole definition is.
    pub region: Region,
    /// Where its name is.
    pub name_region: Region,
    /// The members of a type.
    pub children: Vec<Symbol>,
}

/// What a [`Symbol`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolRole {
    /// A type of any kind.
    Type,
    /// A property or an attribute.
    Property,
    /// A capability or a requirement.
    Port,
    /// An interface of a type.
    Interface,
    /// An operation, a notification or a workflow.
    Operation,
    /// A node template or a relationship template.
    Template,
    /// An input or an output.
    Parameter,
    /// A group or a policy.
    Grouping,
}

/// The types of a file and the parts of its service, from top to bottom.
pub fn symbols(file: &File) -> Vec<Symbol> {
    let document = file.document();
    let mut symbols: Vec<Symbol> = document
        .types
        .iter()
        .map(|definition| type_symbol(file, definition))
        .collect();
    if let Some(service) = document.service_node() {
        symbols.extend(symbols_in(file, service, &SERVICE_SECTIONS));
    }
    symbols.sort_by_key(|symbol| symbol.region.start);
    symbols
}

fn type_symbol(file: &File, definition: &TypeDefinition) -> Symbol {
    let span = definition.span();
    let mut children = symbols_in(file, &definition.body, &TYPE_SECTIONS);
    // An alias or a merge key brings in members that are written elsewhere.
    children.retain(|child| span.range().contains(&child.region.start.offset));
    children.sort_by_key(|child| child.region.start);
    Symbol {
        name: definition.name.to_string(),
        role: SymbolRole::Type,
        detail: Some(definition.kind.noun().to_owned()),
        region: file.region(span),
        name_region: file.region(definition.name.span()),
        children,
    }
}

fn symbols_in(file: &File, parent: &Node, sections: &[(&str, SymbolRole)]) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    for &(keyname, role) in sections {
        let Some(section) = parent.get(keyname) else { continue };
        // Requirements and policies are lists of maps with one entry each.
        let in_items = section.items().iter().filter_map(|item| item.entries().first());
        let entries = section.entries().iter().chain(in_items);
        symbols.extend(entries.filter_map(|entry| entry_symbol(file, entry, role)));
    }
    symbols
}

fn entry_symbol(file: &File, entry: &Entry, role: SymbolRole) -> Option<Symbol> {
    Some(Symbol {
        name: entry.key.name()?.to_string(),
        role,
        detail: entry.value.get("type").and_then(Node::text).map(str::to_owned),
        region: file.region(entry.span()),
        name_region: file.region(entry.key.span()),
        children: Vec::new(),
    })
}
