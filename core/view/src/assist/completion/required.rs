//! Finds the properties that a node template needs once a completion is accepted, so that an editor can insert them too.

use tela_tosca::ast::TypeKind;
use tela_tosca::project::TypeId;
use tela_yaml::Value;

use super::Completer;
use super::item::{Completion, CompletionKind};
use super::marker::is_marker;

impl Completer<'_> {
    pub(super) fn add_required_properties(&self, completions: &mut [Completion]) {
        let topology = self.model.topology;
        let Some(node) = topology.node_at(self.marker_span()).map(|id| &topology[id]) else {
            return;
        };
        let body = &node.template.body;
        let is_in_body = body.span() == self.context.parent.span() && !body.is_flow();
        if !is_in_body || self.is_before_colon || body.get("properties").is_some() || node.template.copy.is_some() {
            return;
        }
        let is_type_name = node.template.type_name.as_ref().is_some_and(is_marker);
        for completion in completions {
            let node_type = match completion.role {
                CompletionKind::Type if is_type_name => self.model.type_named(TypeKind::Node, &completion.label),
                CompletionKind::Keyword if completion.label == "properties" => node.type_id,
                _ => None,
            };
            completion.required_properties = node_type.map(|id| self.required_properties(id)).unwrap_or_default();
        }
    }

    fn required_properties(&self, node_type: TypeId) -> Vec<(String, String)> {
        let types = self.model.types;
        let properties = types[node_type].members.properties.values();
        properties
            .filter(|property| property.needs_value())
            .map(|property| {
                (
                    Value::text(property.name()).to_string(),
                    types.placeholder_yaml(&property.schema),
                )
            })
            .collect()
    }
}
