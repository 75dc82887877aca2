//! Completes a name that the index of references knows: that of a type, a template, a group, a workflow, an input or an
//! output.

use tela_diagram::ConnectionStart;
use tela_rewrite::edit::TargetMatcher;
use tela_tosca::ast::TypeKind;
use tela_tosca::project::TypeId;
use tela_tosca::types::{Properties, SymbolKind};
use tela_yaml::Name;

use super::Completer;
use super::item::{Completion, CompletionKind};
use super::marker::is_marker;

impl Completer<'_> {
    pub(super) fn complete_name(&self) -> Option<Vec<Completion>> {
        let reference = self
            .model
            .index
            .references()
            .find(|reference| is_marker(&reference.name))?;
        let matcher = self
            .requirement_at_marker()
            .and_then(|origin| TargetMatcher::new(self.model, &origin));

        let (likely, alternative) = reference.expected;
        let mut completions = self.names_of(likely, matcher.as_ref());
        if let Some(symbol) = alternative {
            completions.extend(self.names_of(symbol, matcher.as_ref()));
        }
        Some(completions)
    }

    /// The requirement assignment whose target is the marker.
    fn requirement_at_marker(&self) -> Option<ConnectionStart> {
        let topology = self.model.topology;
        let mut relationships = topology.relationships.iter();
        let relationship =
            relationships.find(|relationship| relationship.assignment.node.as_ref().is_some_and(is_marker))?;
        Some(ConnectionStart::Relationship {
            source: topology.name(relationship.source).to_string(),
            position: relationship.position,
        })
    }

    /// The names of one kind of thing. With a `matcher`, only the nodes and node types that fit its requirement.
    fn names_of(&self, symbol: SymbolKind, matcher: Option<&TargetMatcher>) -> Vec<Completion> {
        let topology = self.model.topology;
        let service = &topology.service;
        let plain = |name: &Name| Completion::new(name, CompletionKind::Name, symbol.noun());
        match symbol {
            SymbolKind::Type(kind) => self.type_names(kind, matcher),
            SymbolKind::NodeTemplate => self.node_names(matcher),
            SymbolKind::RelationshipTemplate => topology.relationship_templates.keys().map(plain).collect(),
            SymbolKind::Group => service.groups.iter().map(|group| plain(&group.name)).collect(),
            SymbolKind::Workflow => service.workflows.iter().map(|workflow| plain(&workflow.name)).collect(),
            SymbolKind::Input => self.parameter_names(&topology.inputs),
            SymbolKind::Output => self.parameter_names(&topology.outputs),
        }
    }

    fn type_names(&self, kind: TypeKind, matcher: Option<&TargetMatcher>) -> Vec<Completion> {
        let types = self.model.types;
        // A type cannot derive from itself or from one of its descendants.
        let deriving_type = match self.enclosing_keyname() {
            Some("derived_from") => types.scope.type_around(self.marker_span()),
            _ => None,
        };
        let would_make_cycle =
            |id: TypeId| deriving_type.is_some_and(|deriving| types.ancestry(id).any(|ancestor| ancestor == deriving));

        let mut completions = Vec::new();
        for (id, name) in self.model.visible_types(kind) {
            if matcher.is_none_or(|matcher| matcher.ports_of_type(Some(id)).is_ok()) && !would_make_cycle(id) {
                let description = types.scope.definition(id).description.as_deref();
                completions
                    .push(Completion::new(&name, CompletionKind::Type, kind.noun()).with_description(description));
            }
        }
        completions
    }

    fn node_names(&self, matcher: Option<&TargetMatcher>) -> Vec<Completion> {
        let topology = self.model.topology;
        let mut completions = Vec::new();
        for node in topology.node_ids() {
            if matcher.is_none_or(|matcher| matcher.ports_of_node(node).is_ok()) {
                let type_name = topology[node].template.type_name.as_deref().unwrap_or_default();
                completions.push(Completion::new(topology.name(node), CompletionKind::Name, type_name));
            }
        }
        completions
    }

    fn parameter_names(&self, parameters: &Properties) -> Vec<Completion> {
        let mut completions = Vec::new();
        for parameter in parameters.values() {
            let completion = Completion::new(
                parameter.name(),
                CompletionKind::Name,
                self.model.types.describe_schema(&parameter.schema),
            );
            completions.push(completion.with_description(parameter.description.as_deref()));
        }
        completions
    }
}
