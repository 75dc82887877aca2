//! Builds the topology: templates with what they copy, then the relationships between them.

use std::collections::HashMap;
use std::sync::Arc;

use tela_text::Span;
use tela_yaml::Name;

use super::{NodeId, Precedence, Relationship, RelationshipId, Target, Topology, Typed};
use crate::ast::{NodeTemplate, RelationshipTemplate, RequirementAssignment, TypeKind};
use crate::project::{Lookup, TypeId};
use crate::types::{Index, Meaning, Properties, Reference, Resolver, Symbol, Types, Wanted};

pub(super) struct Builder<'a> {
    pub types: &'a Types,
    pub index: &'a mut Index,
    pub topology: Topology,
    /// Where each group and workflow is defined.
    pub groups: HashMap<Name, Span>,
    pub workflows: HashMap<Name, Span>,
}

impl Topology {
    pub fn new(types: &Types, index: &mut Index) -> Self {
        let service = types.scope.service();
        let place = |name: &Name| (name.clone(), name.span());
        let mut builder = Builder {
            types,
            index,
            groups: service.groups.iter().map(|group| place(&group.name)).collect(),
            workflows: service.workflows.iter().map(|workflow| place(&workflow.name)).collect(),
            topology: Self {
                service: service.clone(),
                ..Self::default()
            },
        };
        let (mut inputs, mut outputs) = (Properties::default(), Properties::default());
        builder.resolver().properties(&mut inputs, &service.inputs);
        builder.resolver().properties(&mut outputs, &service.outputs);
        (builder.topology.inputs, builder.topology.outputs) = (inputs, outputs);
        builder.node_templates(&service.node_templates);
        builder.relationship_templates(&service.relationship_templates);
        for source in builder.topology.node_ids() {
            for (position, assignment) in builder.topology[source]
                .template
                .clone()
                .requirements
                .iter()
                .enumerate()
            {
                let relationship = builder.relationship(source, position, assignment);
                builder.topology.relationships.push(relationship);
            }
        }
        builder.topology.release_loops();
        builder.topology.boundary = service
            .substitution_mappings
            .as_ref()
            .map(|mappings| builder.boundary(mappings));
        builder.entities();
        builder.computed_keynames();
        builder.remaining_references();
        builder.topology
    }
}

impl Builder<'_> {
    pub fn resolver(&mut self) -> Resolver<'_> {
        Resolver {
            types: self.types,
            index: self.index,
        }
    }

    pub fn type_of(&mut self, name: Option<&Name>, kind: TypeKind) -> Option<TypeId> {
        self.resolver().type_named(name?, kind)
    }

    /// A template that is copied may not itself be a copy (1.3 section 3.8.3.3), so one step is enough.
    fn node_templates(&mut self, templates: &[Arc<NodeTemplate>]) {
        let untyped = |template: &Arc<NodeTemplate>| {
            (
                template.name.clone(),
                Typed {
                    template: template.clone(),
                    type_id: None,
                },
            )
        };
        self.topology.nodes = templates.iter().map(untyped).collect();
        for (position, template) in templates.iter().enumerate() {
            let source = template.copy.as_ref().and_then(|name| {
                self.refer(name, (Symbol::NodeTemplate, None), None);
                self.topology.node_id(name)
            });
            let template = source.map_or_else(
                || template.clone(),
                |source| Arc::new(template.over(&templates[source.0])),
            );
            self.topology.nodes[position] = Typed {
                type_id: self.type_of(template.type_name.as_ref(), TypeKind::Node),
                template,
            };
        }
    }

    fn relationship_templates(&mut self, templates: &[RelationshipTemplate]) {
        let by_name: HashMap<&Name, &RelationshipTemplate> =
            templates.iter().map(|template| (&template.name, template)).collect();
        for template in templates {
            let source = template.copy.as_ref().and_then(|name| by_name.get(name));
            let type_name = template.type_name.as_ref().or_else(|| source?.type_name.as_ref());
            let assignments = source.map_or_else(
                || template.assignments.clone(),
                |source| Arc::new(template.assignments.over(&source.assignments)),
            );
            let typed = Typed {
                template: assignments,
                type_id: self.type_of(type_name, TypeKind::Relationship),
            };
            self.topology
                .relationship_templates
                .insert(template.name.clone(), typed);
        }
        for name in templates.iter().filter_map(|template| template.copy.as_ref()) {
            self.refer(name, (Symbol::RelationshipTemplate, None), None);
        }
    }

    fn relationship(
        &mut self,
        source: NodeId,
        position: usize,
        assignment: &Arc<RequirementAssignment>,
    ) -> Relationship {
        let types = self.types;
        let requirement = self.topology[source]
            .type_id
            .and_then(|id| types[id].requirements.get(&assignment.name))
            .cloned();
        let target = assignment.node.as_ref().map_or(Target::Open, |name| {
            self.refer(
                name,
                (Symbol::NodeTemplate, Some(Symbol::Type(TypeKind::Node))),
                Some(assignment.item.span()),
            );
            let of_type = || types.lookup(name, TypeKind::Node).found().map(Target::OfType);
            self.topology
                .node_id(name)
                .map(Target::Node)
                .or_else(of_type)
                .unwrap_or(Target::Unknown)
        });
        let mut members = requirement
            .as_ref()
            .map_or_else(Arc::default, |requirement| requirement.relationship.clone());
        let (mut template, mut assignments) = (None, assignment.assignments.clone());
        if let Some(name) = &assignment.relationship {
            self.refer(
                name,
                (Symbol::Type(TypeKind::Relationship), Some(Symbol::RelationshipTemplate)),
                None,
            );
            let mut type_id = types.lookup(name, TypeKind::Relationship).found();
            if let (None, Some((own_name, typed))) = (type_id, self.topology.relationship_templates.get_key_value(name))
            {
                (type_id, template) = (typed.type_id, Some(own_name.clone()));
                assignments = Arc::new(assignments.over(&typed.template));
            }
            members = type_id.map_or_else(Arc::default, |id| members.retyped(id, types));
        }
        let target_type = self.topology.target_type(target).or_else(|| requirement.as_ref()?.node);
        let capability = assignment
            .capability
            .as_ref()
            .map_or(Wanted::Any, |name| types.wanted(name, target_type));
        if let (Some(name), Wanted::OfType(_)) = (&assignment.capability, &capability) {
            self.type_of(Some(name), TypeKind::Capability);
        }
        Relationship {
            id: RelationshipId(self.topology.relationships.len()),
            source,
            position,
            assignment: assignment.clone(),
            requirement,
            target,
            capability,
            precedence: Precedence::of(types, members.of, &assignment.name),
            members,
            template,
            assignments,
        }
    }

    /// Enters a name in the index.
    pub fn refer(&mut self, name: &Name, expected: (Symbol, Option<Symbol>), holder: Option<Span>) {
        let meaning = match self.meaning(name, expected.0) {
            Meaning::Defined(span) => Meaning::Defined(span),
            first => expected
                .1
                .map(|other| self.meaning(name, other))
                .filter(|&other| other != Meaning::Undefined)
                .unwrap_or(first),
        };
        self.index.references.push(Reference {
            name: name.clone(),
            expected,
            meaning,
            holder,
        });
    }

    pub fn meaning(&self, name: &Name, symbol: Symbol) -> Meaning {
        let topology = &self.topology;
        let definition = match symbol {
            Symbol::Type(kind) => {
                return match self.types.lookup(name, kind) {
                    // With an import missing, a misspelt template must not pass for one of its types.
                    Lookup::Unknown
                        if kind == TypeKind::Node
                            && !name.contains([':', '.'])
                            && name.starts_with(char::is_lowercase) =>
                    {
                        Meaning::Undefined
                    }
                    lookup => self.types.meaning(lookup),
                };
            }
            Symbol::NodeTemplate => topology.nodes.get_key_value(name).map(|(name, _)| name.span()),
            Symbol::RelationshipTemplate => topology
                .relationship_templates
                .get_key_value(name)
                .map(|(name, _)| name.span()),
            Symbol::Group => self.groups.get(name).copied(),
            Symbol::Workflow => self.workflows.get(name).copied(),
            Symbol::Input => topology.inputs.get(name).map(|input| input.name().span()),
            Symbol::Output => topology.outputs.get(name).map(|output| output.name().span()),
        };
        definition.map_or(
            if topology.service.is_flawed {
                Meaning::Unknown
            } else {
                Meaning::Undefined
            },
            Meaning::Defined,
        )
    }
}
