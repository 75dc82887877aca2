//! Builds a [`Topology`] from the service template of the entry file.
//!
//! It adds one [part](super::ServicePart) after another, and each file does one step of that. `templates` resolves
//! nodes and relationships, and `mappings` the substitution mappings. `entities`, `definitions` and `computed_keynames`
//! collect the places where values are written. `references` records the names that the earlier steps did not meet.

mod computed_keynames;
mod definitions;
mod entities;
mod mappings;
mod references;
mod templates;

use std::collections::HashMap;
use std::sync::Arc;

use tela_text::Span;
use tela_yaml::Name;

use super::{NodeId, PartBoundary, Topology};
use crate::ast::{NodeTemplate, ServiceTemplate, TypeKind};
use crate::project::{Lookup, TypeId};
use crate::types::{DefinitionResolver, NameResolution, Reference, ReferenceIndex, SymbolKind, Types};

/// What a name may refer to, the likelier kind first. See [`Reference::expected`].
type ExpectedKinds = (SymbolKind, Option<SymbolKind>);

struct Builder<'a> {
    types: &'a Types,
    index: &'a mut ReferenceIndex,
    topology: Topology,
    /// The span of the name of each group where it is defined.
    groups: HashMap<Name, Span>,
    /// The span of the name of each workflow where it is defined.
    workflows: HashMap<Name, Span>,
}

impl Topology {
    /// Resolves the service template of the entry file, and records the names that it uses in `index`.
    pub(super) fn new(types: &Types, index: &mut ReferenceIndex) -> Self {
        let service = types.scope.service();
        let with_span = |name: &Name| (name.clone(), name.span());
        let mut builder = Builder {
            types,
            index,
            groups: service.groups.iter().map(|group| with_span(&group.name)).collect(),
            workflows: service
                .workflows
                .iter()
                .map(|workflow| with_span(&workflow.name))
                .collect(),
            topology: Self {
                service: service.clone(),
                ..Self::default()
            },
        };

        builder.topology.inputs = builder.resolver().resolve_properties(&service.inputs);
        builder.topology.outputs = builder.resolver().resolve_properties(&service.outputs);
        builder.add_node_templates(&service.node_templates);
        builder.add_relationship_templates(&service.relationship_templates);

        // Each list has the part of each node first, and then the rest.
        let references_of_rest = std::mem::take(&mut builder.index.other_references);
        builder.reserve_for(&service.node_templates);
        for node in builder.topology.node_ids() {
            builder.add_part_of_node(node);
        }
        builder.add_rest(&service, references_of_rest);
        builder.topology.ignore_weak_relationships_in_cycles();
        builder.topology
    }
}

impl Builder<'_> {
    /// Makes room in the long lists, since each copy that they would make as they grow takes fresh pages of memory.
    fn reserve_for(&mut self, nodes: &[Arc<NodeTemplate>]) {
        let relationships: usize = nodes.iter().map(|node| node.requirements.len()).sum();
        let topology = &mut self.topology;
        topology.part_starts.reserve(nodes.len() + 1);
        topology.relationships.reserve(relationships);
        // These are estimates. Room that stays unused costs no page.
        topology.entities.reserve(2 * nodes.len() + relationships);
        topology.sites.reserve(2 * nodes.len());
        self.index.other_references.reserve(2 * nodes.len() + relationships);
    }

    fn add_part_of_node(&mut self, node: NodeId) {
        let start = self.start_part();
        self.record_type_and_original(node);
        self.add_relationships(node);
        self.add_node_entities(node);
        self.add_computed_keynames_of_node(node, start.sites);
        self.record_calls(start.sites);
    }

    fn add_rest(&mut self, service: &ServiceTemplate, earlier_references: Vec<Reference>) {
        let start = self.start_part();
        self.index.other_references.extend(earlier_references);
        if let Some(mappings) = &service.substitution_mappings {
            self.add_mappings(mappings);
        }
        self.add_other_entities(service);
        self.add_trial_values();
        self.add_sites_in_definitions();
        self.add_other_computed_keynames(start.sites);
        self.record_remaining_references(service);
        self.record_calls(start.sites);
    }

    fn start_part(&mut self) -> PartBoundary {
        let start = PartBoundary::at_end_of(&self.topology, self.index);
        self.topology.part_starts.push(start);
        start
    }

    fn resolver(&mut self) -> DefinitionResolver<'_> {
        DefinitionResolver::new(self.types, self.index)
    }

    /// Whether the entry file is written in TOSCA 2.0.
    fn is_2(&self) -> bool {
        self.types.scope.entry().document().version.is_2()
    }

    /// Looks up the name of a type, if there is a name, and records the reference.
    fn resolve_type_name(&mut self, name: Option<&Name>, kind: TypeKind) -> Option<TypeId> {
        self.resolver().resolve_type_name(name?, kind)
    }

    /// Resolves a name and records it in the index. For `removable_span`, see [`Reference::removable_span`].
    fn record_reference(&mut self, name: &Name, expected: ExpectedKinds, removable_span: Option<Span>) {
        let (likelier_kind, fallback_kind) = expected;
        let mut resolution = self.resolve_name(name, likelier_kind);
        if !matches!(resolution, NameResolution::Defined(_))
            && let Some(kind) = fallback_kind
        {
            let fallback = self.resolve_name(name, kind);
            if fallback != NameResolution::Undefined {
                resolution = fallback;
            }
        }
        self.index.other_references.push(Reference {
            name: name.clone(),
            expected,
            resolution,
            removable_span,
        });
    }

    fn resolve_name(&self, name: &Name, kind: SymbolKind) -> NameResolution {
        let topology = &self.topology;
        let definition = match kind {
            SymbolKind::Type(kind) => return self.resolve_name_as_type(name, kind),
            SymbolKind::NodeTemplate => topology.nodes.get_key_value(name).map(|(name, _)| name.span()),
            SymbolKind::RelationshipTemplate => topology
                .relationship_templates
                .get_key_value(name)
                .map(|(name, _)| name.span()),
            SymbolKind::Group => self.groups.get(name).copied(),
            SymbolKind::Workflow => self.workflows.get(name).copied(),
            SymbolKind::Input => topology.inputs.get(name).map(|input| input.name().span()),
            SymbolKind::Output => topology.outputs.get(name).map(|output| output.name().span()),
        };
        match definition {
            Some(span) => NameResolution::Defined(span),
            None if topology.service.is_incomplete => NameResolution::Unknown,
            None => NameResolution::Undefined,
        }
    }

    fn resolve_name_as_type(&self, name: &Name, kind: TypeKind) -> NameResolution {
        // When an import is missing, any name could be a type in it. A misspelt node template must still be reported.
        let looks_like_template = || !name.contains([':', '.']) && name.starts_with(char::is_lowercase);
        match self.types.lookup(name, kind) {
            Lookup::Unknown if kind == TypeKind::Node && looks_like_template() => NameResolution::Undefined,
            lookup => self.types.name_resolution(lookup),
        }
    }
}
