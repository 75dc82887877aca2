//! Works out what `SELF` refers to where it is not one template: in a type definition, and in a filter.
//!
//! The specifications leave some of these cases open. So the checks use only the bindings that are certain, whereas
//! completion and renaming also use the likely ones.

use tela_text::Span;
use tela_yaml::Node;

use crate::ast::{TypeDefinition, TypeKind};
use crate::project::TypeId;
use crate::topology::{Owner, SemanticModel, ValueRole, ValueSite};
use crate::types::{Members, Requirement};

/// What `SELF` refers to in a value.
#[derive(Clone, Copy)]
pub enum SelfBinding<'a> {
    /// The template that owns the value. `SELF` is unknown if the owner is not a template.
    Template(Owner),
    /// Any node or relationship of a type.
    Type(TypeId),
    /// Any relationship of this requirement of a node type.
    Requirement(TypeId, &'a Requirement),
    /// A group, a policy, a capability or an artifact. A path can read its members, but go nowhere else.
    Members(&'a Members),
}

impl<'a> SemanticModel<'a> {
    /// What `SELF` refers to at a site, as far as the place where the value is written tells.
    pub fn self_binding(self, site: &ValueSite) -> SelfBinding<'a> {
        let span = site.value.span();
        let type_id = match (site.owner, &site.role) {
            (Owner::Service, ValueRole::Filter) => self.filtered_node_type(span),
            (Owner::Type, _) => self.types.scope.type_around(span),
            _ => None,
        };
        let Some(id) = type_id else {
            return SelfBinding::Template(site.owner);
        };

        let definition = self.types.scope.definition(id);
        if let Some(requirement) =
            requirement_name_around(definition, span).and_then(|name| self.types[id].requirements.get(name))
        {
            return SelfBinding::Requirement(id, requirement);
        }
        match definition.kind {
            TypeKind::Node | TypeKind::Relationship => SelfBinding::Type(id),
            TypeKind::Capability | TypeKind::Group | TypeKind::Policy | TypeKind::Artifact => {
                SelfBinding::Members(&self.types[id].members)
            }
            TypeKind::Data | TypeKind::Interface => SelfBinding::Template(site.owner),
        }
    }

    /// The node or relationship type around a span, or else the type that the filter around it applies to.
    pub(super) fn likely_self_binding(self, span: Span, owner: Owner) -> SelfBinding<'a> {
        let type_id = match owner {
            Owner::Type => self.node_or_relationship_type_around(span),
            Owner::Service => self.filtered_node_type(span),
            _ => None,
        };
        type_id.map_or(SelfBinding::Template(owner), SelfBinding::Type)
    }

    /// What `SELF` refers to at a span according to TOSCA 2.0, where that is beyond doubt.
    pub(super) fn certain_self_binding(self, span: Span, owner: Owner) -> SelfBinding<'a> {
        let binding = match owner {
            Owner::Type => self.certain_self_in_type(span),
            Owner::Service if self.is_in_filter(span) => self.filtered_node_type(span).map(SelfBinding::Type),
            _ => None,
        };
        binding.unwrap_or(SelfBinding::Template(owner))
    }

    fn certain_self_in_type(self, span: Span) -> Option<SelfBinding<'a>> {
        let id = self.types.scope.type_around(span)?;
        let definition = self.types.scope.definition(id);
        let contains_span = |yaml: &Node| yaml.span().contains(span);

        // In the filter of a requirement definition, `SELF` is the relationship.
        let mut requirements = definition.requirements.iter();
        if let Some(written) = requirements.find(|requirement| requirement.node_filter.iter().any(contains_span))
            && let Some(requirement) = self.types[id].requirements.get(&written.name)
        {
            return Some(SelfBinding::Requirement(id, requirement));
        }

        // Elsewhere in these two sections, it may be the node, or it may be the relationship or the capability.
        let is_in_section = |keyname: &str| definition.body.get(keyname).is_some_and(contains_span);
        if is_in_section("requirements") || is_in_section("capabilities") {
            return None;
        }
        matches!(definition.kind, TypeKind::Node | TypeKind::Relationship).then_some(SelfBinding::Type(id))
    }

    fn node_or_relationship_type_around(self, span: Span) -> Option<TypeId> {
        let scope = &self.types.scope;
        let id = scope.type_around(span)?;
        matches!(scope.definition(id).kind, TypeKind::Node | TypeKind::Relationship).then_some(id)
    }

    /// Whether a value that [`Owner::Service`] owns is in a filter. Inside a node template, it owns nothing else.
    fn is_in_filter(self, span: Span) -> bool {
        let mappings = self.topology.service.substitution_mappings.as_ref();
        let substitution_filter = mappings.and_then(|mappings| mappings.filter.as_ref());
        self.topology.node_at(span).is_some()
            || substitution_filter.is_some_and(|filter| filter.node.span().contains(span))
    }

    /// The type of the nodes that the filter at a span applies to: that of the node template around it, or else the
    /// substituted type.
    fn filtered_node_type(self, span: Span) -> Option<TypeId> {
        match self.topology.node_at(span) {
            Some(node) => self.topology[node].type_id,
            None => self.topology.substituted_type_id(),
        }
    }
}

/// The name of the requirement definition that contains a span.
fn requirement_name_around(definition: &TypeDefinition, span: Span) -> Option<&str> {
    let mut entries = definition
        .body
        .get("requirements")?
        .items()
        .iter()
        .flat_map(Node::entries);
    entries.find(|entry| entry.value.span().contains(span))?.key.text()
}
