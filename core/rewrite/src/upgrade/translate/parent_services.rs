//! Handles a service that extends other services, by naming them under `metadata.parents`.
//!
//! No service extends another in 2.0, so the file gets a copy of the inputs, templates and outputs that it inherited.

use tela_text::collections::IndexSet;
use tela_text::{FileId, path};
use tela_tosca::grammar::sections::SERVICE_TEMPLATE;
use tela_tosca::grammar::{KeynameContent, Version};
use tela_tosca::topology::{Owner, SemanticModel};
use tela_tosca::types::Schema;
use tela_yaml::{Entry, Node, Path, Value};

use super::Translator;

/// The files of the services that the entry file extends, the nearest first.
pub(super) fn parent_files(model: SemanticModel) -> IndexSet<FileId> {
    let service = &model.topology.service;
    let node_names = service.node_templates.iter().map(|template| &template.name);
    let input_names = service.inputs.iter().map(|input| &input.name);
    let files = node_names.chain(input_names).map(|name| name.span().file);
    files.filter(|&file| file != model.entry().id).collect()
}

impl Translator<'_> {
    /// Adds to `data`, the translation of `root`, what the service inherits from its parents.
    pub(super) fn copy_from_parent_services(&mut self, root: &Node, data: &mut Value) {
        let Some(Entry { key: parents_key, .. }) = root.get("metadata").and_then(|metadata| metadata.entry("parents"))
        else {
            return;
        };
        for id in parent_files(self.model) {
            let parent = self.model.types.scope.file(id);
            let name = path::relative(&self.file.path, &parent.path);
            self.remark(
                parents_key,
                format!("no service extends another in 2.0, so this one now has what it took from `{name}`"),
            );

            for Entry { key, value } in parent.document().service_node().map(Node::entries).unwrap_or_default() {
                match key.text().unwrap_or_default() {
                    keyname @ ("inputs" | "node_templates" | "relationship_templates" | "outputs") => {
                        self.copy_missing_entries(keyname, value, data);
                    }
                    "description" => {}
                    keyname => {
                        self.report_meaning_change(
                            parents_key,
                            format!("the `{keyname}` of `{name}` are not taken over"),
                        );
                    }
                }
            }
            data.take(&Path::of(&["metadata", "parents"]));
        }
    }

    /// Translates the entries that a parent has under `keyname`, and adds those that the service does not override.
    fn copy_missing_entries(&mut self, keyname: &str, parent_map: &Node, data: &mut Value) {
        let KeynameContent::Named(section) = SERVICE_TEMPLATE.content_of(keyname) else {
            return;
        };
        for Entry { key, value } in parent_map.entries() {
            let keys = [Version::V2_0.service_keyname(), keyname, key.text().unwrap_or_default()];
            if data.at_mut(&Path::of(&keys)).is_some() {
                continue;
            }
            let mut body = self.translate_section(section, Some(key), value);
            // The model does not have the outputs of a parent, so there is no site to mark their values as such.
            if keyname == "outputs"
                && let Some(expression) = value.get("value")
            {
                body.set_at_keys(
                    &["value"],
                    self.translate_value(expression, Schema::unknown(), Owner::Service),
                );
            }
            data.set_at_keys(&keys, body);
        }
    }
}
