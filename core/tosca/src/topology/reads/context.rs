//! Paths of 2.0 that end at a type and not at one template: from `SELF` in a filter or a type, and through `ALL`.

use tela_text::Span;
use tela_yaml::Node;

use super::{Read, Walk};
use crate::ast::{Call, Function, TypeKind};
use crate::project::TypeId;
use crate::topology::{Owner, SemanticModel};
use crate::types::Requirement;

impl<'a> SemanticModel<'a> {
    /// Like [`Topology::follow`](crate::topology::Topology::follow), but `SELF` may also be any node of a type.
    pub fn read_path(self, function: Function, path: &[Node], owner: Owner) -> Read {
        let head = path
            .first()
            .filter(|head| head.text() == Some("SELF") && self.version(head.span()).is_2());
        let filtered = head
            .filter(|_| owner == Owner::Type)
            .and_then(|head| self.requirement_filtered_at(head.span()));
        let (this, requirement) = filtered.unzip();
        let this = this.or_else(|| self.type_of_self(head?.span(), owner));
        Walk {
            this,
            requirement,
            ..Walk::new(self.topology, self.types, function)
        }
        .follow(function, path, owner)
    }

    /// If a call gathers a list with `ALL`, the path to one of its entries (2.0 section 10.3).
    pub fn path_to_each(self, call: &Call) -> Option<Vec<Node>> {
        let is_path = matches!(call.function(), Function::GetProperty | Function::GetAttribute);
        let (last, steps) = call
            .arguments
            .split_last()
            .filter(|_| is_path && self.version(call.name.span()).is_2())?;
        let is_all = |step: &Node| step.text() == Some("ALL");
        steps.iter().any(is_all).then(|| {
            steps
                .iter()
                .filter(|step| !is_all(step))
                .chain([last])
                .cloned()
                .collect()
        })
    }

    /// The requirement definition whose filter holds a span, with its node type.
    fn requirement_filtered_at(self, span: Span) -> Option<(TypeId, &'a Requirement)> {
        let id = self.types.scope.type_around(span)?;
        let mut definitions = self.types.scope.definition(id).requirements.iter();
        let definition =
            definitions.find(|definition| definition.node_filter.iter().any(|filter| filter.span().contains(span)))?;
        Some((id, self.types[id].requirements.get(&definition.name)?))
    }

    fn type_of_self(self, span: Span, owner: Owner) -> Option<TypeId> {
        let (topology, scope) = (self.topology, &self.types.scope);
        match owner {
            Owner::Type => {
                let id = scope.type_around(span)?;
                let definition = scope.definition(id);
                // Inside these, `SELF` is or may be the relationship or the capability.
                let is_inside = |keyname: &str| {
                    definition
                        .body
                        .get(keyname)
                        .is_some_and(|part| part.span().contains(span))
                };
                let has_self = matches!(definition.kind, TypeKind::Node | TypeKind::Relationship);
                (has_self && !is_inside("requirements") && !is_inside("capabilities")).then_some(id)
            }
            // All that the service owns inside a node template is its filter.
            Owner::Service if let Some(node) = topology.node_at(span) => topology[node].type_id,
            Owner::Service => {
                let filter = topology.service.substitution_mappings.as_ref()?.filter.as_ref()?;
                topology
                    .boundary
                    .as_ref()?
                    .node_type
                    .filter(|_| filter.node.span().contains(span))
            }
            _ => None,
        }
    }
}
