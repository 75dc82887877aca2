//! Imports, and the services that one is merged into. A 2.0 processor finds a file only by its path or its URL.

use tela_text::collections::IndexSet;
use tela_text::{FileId, path};
use tela_tosca::ast::{Import, ImportSource};
use tela_tosca::dialect::Habit;
use tela_tosca::grammar::sections::{IMPORT, SERVICE_TEMPLATE};
use tela_tosca::grammar::{Holds, Version};
use tela_tosca::project::Resolution;
use tela_tosca::topology::{Owner, SemanticModel};
use tela_tosca::types::Schema;
use tela_yaml::{Entry, Node, Path, Value};

use super::upgrader::{EntryAction, Upgrader};

/// The files of the services that the entry file is merged into, the nearest first.
pub(super) fn parents(model: SemanticModel) -> IndexSet<FileId> {
    let service = &model.topology.service;
    let nodes = service.node_templates.iter().map(|template| &template.name);
    let names = nodes.chain(service.inputs.iter().map(|input| &input.name));
    names
        .map(|name| name.span().file)
        .filter(|&file| file != model.entry().id)
        .collect()
}

impl Upgrader<'_> {
    pub(super) fn imports(&mut self, list: &Node) -> EntryAction {
        let resolved = self.model.types.scope.imports(self.file.id);
        let items = list
            .items()
            .iter()
            .zip(resolved)
            .filter_map(|(item, (import, found))| self.import(item, import, found));
        match Vec::from_iter(items) {
            items if items.is_empty() => EntryAction::Dropped,
            items => EntryAction::Kept(Value::List {
                items,
                flow: list.is_flow(),
            }),
        }
    }

    fn import(&mut self, item: &Node, import: &Import, resolution: &Resolution) -> Option<Value> {
        let place = resolution
            .files()
            .first()
            .map(|found| path::relative(&self.file.path, &found.path));
        let mut new = match (&import.source, resolution, place) {
            _ if resolution.files().iter().any(|file| self.written_out.has_file(file.id)) => return None,
            // The normative types need no import.
            (Some(ImportSource::Archive { .. }), Resolution::Found(_), None) => return None,
            (Some(ImportSource::Archive { .. }), _, Some(place)) => return Some(Value::Text(place)),
            (_, Resolution::InLibrary(..), Some(place)) => {
                self.remark(
                    item,
                    format!("2.0 does not search libraries for a path, so this is now `{place}`"),
                );
                match import.prefix.as_deref() {
                    Some(prefix) => Value::map([("url", Value::Text(place)), ("namespace", Value::text(prefix))]),
                    None => Value::Text(place),
                }
            }
            _ => self.fields(&IMPORT, None, item),
        };
        if self.file.document().dialect.has(Habit::OneNamespace) {
            new.take(&Path::of(&["namespace"]));
        }
        Some(new)
    }

    /// No service extends another in 2.0, so the file gets what it took from its parents.
    pub(super) fn merge_parents(&mut self, root: &Node, file: &mut Value) {
        let Some(named) = root.get("metadata").and_then(|metadata| metadata.entry("parents")) else {
            return;
        };
        let scope = &self.model.types.scope;
        for parent in parents(self.model).into_iter().map(|id| scope.file(id)) {
            let name = path::relative(&self.file.path, &parent.path);
            self.remark(
                &named.key,
                format!("no service extends another in 2.0, so this one now has what it took from `{name}`"),
            );
            for Entry { key, value } in parent.document().service_node().map(Node::entries).unwrap_or_default() {
                match key.text().unwrap_or_default() {
                    keyname @ ("inputs" | "node_templates" | "relationship_templates" | "outputs") => {
                        self.merge_section(keyname, value, file);
                    }
                    "description" => {}
                    keyname => self.lose(&named.key, format!("the `{keyname}` of `{name}` are not taken over")),
                }
            }
            file.take(&Path::of(&["metadata", "parents"]));
        }
    }

    fn merge_section(&mut self, keyname: &str, section: &Node, file: &mut Value) {
        let Holds::Named(grammar) = SERVICE_TEMPLATE.holds(keyname) else {
            return;
        };
        for Entry { key, value } in section.entries() {
            let keys = [Version::V2_0.service_keyname(), keyname, key.text().unwrap_or_default()];
            if file.at_mut(&Path::of(&keys)).is_some() {
                continue;
            }
            let mut new = self.fields(grammar, Some(key), value);
            // The model has no outputs of a parent, and so does not know their values as such.
            if let Some(expression) = value.get("value").filter(|_| keyname == "outputs") {
                new.put(&["value"], self.value(expression, Schema::unknown(), Owner::Service));
            }
            file.put(&keys, new);
        }
    }
}
