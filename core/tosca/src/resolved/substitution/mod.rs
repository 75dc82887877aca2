//! Substitution on resolved services: what a service means once its abstract nodes have their implementations (2.0
//! chapter 15, 1.3 section 2.10).
//!
//! Flattening and extracting are checked against this, so it uses none of their code. Each service is resolved under
//! the names that its parts are meant to have in the whole, which leaves only the mappings to follow.

mod activities;
mod expressions;
mod inlining;
mod reads;
mod requirements;

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Expression, MeaningChange, Named, Node, Options, Parameter, Port, ResolvedService, Section, Subject, resolve,
};
use crate::topology::{NodeId, SemanticModel};
use crate::types::Type;

/// A resolved service, with the implementations of those of its nodes that are substituted.
pub struct Decomposition<'a> {
    service: ResolvedService,
    model: SemanticModel<'a>,
    /// The template of each node, by its name in the whole.
    templates: Named<NodeId>,
    /// By the name of the abstract node.
    pub implementations: Named<Decomposition<'a>>,
    /// The name in the whole of each workflow that an orchestrator looks for by name, such as `deploy`.
    pub workflow_names: Named<String>,
}

/// What a rewrite means to do that no specification decides.
#[derive(Default)]
pub struct Intent {
    /// The node that the user has chosen for a selectable one.
    pub selections: Named<String>,
    /// The node that the user has chosen for a dangling requirement.
    pub targets: BTreeMap<(String, String), String>,
    /// The name of the policy that is split off for one target, by the policy and that target.
    pub split_policies: BTreeMap<(String, String), String>,
    /// The new name of an input of a workflow, by the workflow and the old name.
    pub workflow_inputs: BTreeMap<(String, String), String>,
    /// The names of the workflows that deploy and remove a service.
    pub lifecycle: Option<[String; 2]>,
}

/// A service whose abstract nodes have been replaced.
pub struct Substituted {
    service: ResolvedService,
    /// The nodes that have taken the place of each abstract node.
    parts: Named<BTreeSet<String>>,
    /// The requirements, each with its node, that ended at a capability which is not mapped.
    unmapped: BTreeSet<(String, String)>,
}

/// An abstract node, and what its implementation joins it to.
struct Whole {
    node: Node,
    mappings: super::SubstitutionMappings,
    /// The nodes of the implementation, which may be abstract in turn.
    parts: Vec<String>,
    workflow_names: Named<String>,
}

struct Substitution<'a, 'i> {
    service: ResolvedService,
    intent: &'i Intent,
    /// The definition of every node so far, for what its type declares.
    templates: Named<(SemanticModel<'a>, NodeId)>,
    /// The service that each group and policy comes from.
    homes: BTreeMap<(Section, String), SemanticModel<'a>>,
    wholes: Named<Whole>,
    /// The inputs of the implementations, each with the abstract node that may feed it.
    inputs: Named<(String, Parameter)>,
    /// The node, and the index among its copies, that stands in for a selectable one.
    selected: Named<(String, Option<Expression>)>,
    /// Where the first relationship of an assignment of an abstract node has gone: by the node, its requirement and the
    /// index of the relationship, to the same of a part.
    heirs: BTreeMap<(String, String, i64), (String, String, i64)>,
    unmapped: BTreeSet<(String, String)>,
}

impl<'a> Decomposition<'a> {
    pub fn new(model: SemanticModel<'a>, options: &Options) -> Self {
        let name = |id: NodeId| {
            let definition = model.topology.name(id);
            (
                options
                    .renaming
                    .of_definition(definition)
                    .unwrap_or(definition)
                    .to_owned(),
                id,
            )
        };
        let mut service = resolve(model, options);
        for node in service.nodes.values_mut() {
            requirements::number_relationships(node);
        }
        let templates = model.topology.node_ids().map(name).collect();
        Self {
            service,
            model,
            templates,
            implementations: Named::new(),
            workflow_names: Named::new(),
        }
    }

    /// Also for a service with nothing to substitute, this gives the form in which two services can be compared.
    pub fn substitute(mut self, intent: &Intent) -> Substituted {
        activities::add_lifecycle_workflows(&mut self, intent);
        let mut substitution = Substitution {
            service: ResolvedService::default(),
            intent,
            templates: Named::new(),
            homes: BTreeMap::new(),
            wholes: Named::new(),
            inputs: Named::new(),
            selected: intent
                .selections
                .iter()
                .map(|(old, new)| (old.clone(), (new.clone(), None)))
                .collect(),
            heirs: BTreeMap::new(),
            unmapped: BTreeSet::new(),
        };
        substitution.register(&self);
        substitution.service = self.service;
        // The nodes of one level get their relationships before any of them is taken apart in turn.
        let mut level = self.implementations;
        while !level.is_empty() {
            let mut next = Named::new();
            for (name, mut implementation) in level {
                next.append(&mut implementation.implementations);
                substitution.take_apart(name, implementation);
            }
            level = next;
        }
        substitution.finish(self.model)
    }
}

impl<'a> Substitution<'a, '_> {
    fn register(&mut self, part: &Decomposition<'a>) {
        self.templates.extend(
            part.templates
                .iter()
                .map(|(name, &id)| (name.clone(), (part.model, id))),
        );
        let groups = part.service.groups.keys().map(|name| (Section::Group, name.clone()));
        let policies = part.service.policies.keys().map(|name| (Section::Policy, name.clone()));
        self.homes.extend(groups.chain(policies).map(|key| (key, part.model)));
    }

    fn take_apart(&mut self, name: String, implementation: Decomposition<'a>) {
        self.apply_chosen_targets(&name);
        let Some(node) = self.service.nodes.remove(&name) else {
            return;
        };
        self.register(&implementation);
        let ResolvedService {
            inputs,
            nodes,
            relationship_templates,
            groups,
            policies,
            workflows,
            outputs: _,
            substitution_mappings,
            types,
            places,
        } = implementation.service;
        let (parts, service) = (nodes.keys().cloned().collect(), &mut self.service);
        for (part, node) in nodes {
            // Two nodes of one name are two nodes, and the second must show as a change.
            let name = if service.nodes.contains_key(&part) {
                format!("{part} (2)")
            } else {
                part
            };
            service.nodes.insert(name, node);
        }
        service.relationship_templates.extend(relationship_templates);
        service.groups.extend(groups);
        service.policies.extend(policies);
        service.workflows.extend(workflows);
        for (section, definitions) in types {
            let known = service.types.entry(section).or_default();
            for (type_name, definition) in definitions {
                known.entry(type_name).or_insert(definition);
            }
        }
        for (key, place) in places.0 {
            service.places.0.entry(key).or_insert(place);
        }
        self.inputs.extend(
            inputs
                .into_iter()
                .map(|(input, parameter)| (input, (name.clone(), parameter))),
        );
        let mappings = substitution_mappings.unwrap_or_default();
        let whole = Whole {
            node,
            mappings,
            parts,
            workflow_names: implementation.workflow_names,
        };
        self.pass_requirements(&name, &whole, implementation.model);
        self.pass_properties_to_nodes(&name, &whole);
        self.wholes.insert(name, whole);
    }

    fn finish(mut self, root: SemanticModel) -> Substituted {
        for name in Vec::from_iter(self.service.nodes.keys().cloned()) {
            self.apply_chosen_targets(&name);
        }
        self.follow_outer_mappings();
        self.imply_relationships();
        for name in self.selected.keys() {
            self.service.nodes.remove(name);
        }
        self.follow_reads(root);
        self.follow_capabilities();
        self.follow_activities();
        let parts = self
            .wholes
            .keys()
            .map(|name| (name.clone(), self.parts_of(name)))
            .collect();
        Substituted {
            service: self.service,
            parts,
            unmapped: self.unmapped,
        }
    }

    /// A node as it is now, or as it was before it was taken apart.
    fn node(&self, name: &str) -> Option<&Node> {
        self.service
            .nodes
            .get(name)
            .or_else(|| Some(&self.wholes.get(name)?.node))
    }

    fn type_of(&self, node: &str) -> Option<&'a Type> {
        let &(model, id) = self.templates.get(node)?;
        model.type_of(id)
    }

    /// The node that stands in for a selectable one, or else the node itself, with an index.
    fn stand_in(&self, name: &str, index: Option<Expression>) -> (String, Option<Expression>) {
        let mut current = (name.to_owned(), index);
        for _ in 0..self.selected.len() {
            let Some((name, index)) = self.selected.get(&current.0) else {
                break;
            };
            current = (name.clone(), index.clone().or(current.1));
        }
        current
    }

    /// The nodes that are left of a node: itself, or its parts at any depth.
    fn parts_of(&self, name: &str) -> BTreeSet<String> {
        match self.wholes.get(name) {
            Some(whole) => {
                let parts = whole.parts.iter().filter(|part| !self.selected.contains_key(*part));
                parts.flat_map(|part| self.parts_of(part)).collect()
            }
            None => BTreeSet::from([name.to_owned()]),
        }
    }

    /// The node and the capability that a capability is mapped to in the end (2.0 section 15.4).
    fn inner_capability(&self, node: &str, capability: Option<&String>) -> Option<Port> {
        let (node, _) = self.stand_in(node, None);
        match self.wholes.get(&node) {
            Some(whole) => {
                let port = whole.mappings.capabilities.get(capability?)?;
                // A selectable node could lead back out, and so round in a circle.
                match self.selected.contains_key(&port.node) {
                    true => Some(Port {
                        node: self.stand_in(&port.node, None).0,
                        name: port.name.clone(),
                    }),
                    false => self.inner_capability(&port.node, port.name.as_ref()),
                }
            }
            None => Some(Port {
                node,
                name: capability.cloned(),
            }),
        }
    }

    /// The requirements that a requirement is mapped to in the end.
    fn inner_requirements(&self, port: &Port) -> Vec<Port> {
        let Some((whole, name)) = self.wholes.get(&port.node).zip(port.name.as_ref()) else {
            return vec![port.clone()];
        };
        let mappings = whole.mappings.requirements.get(name).into_iter().flatten();
        mappings
            .flat_map(|mapping| &mapping.targets)
            .flat_map(|target| self.inner_requirements(target))
            .collect()
    }

    /// The service may be an implementation itself, whose mappings lead to abstract nodes.
    fn follow_outer_mappings(&mut self) {
        let Some(mut mappings) = self.service.substitution_mappings.take() else {
            return;
        };
        mappings.capabilities.retain(|_, port| {
            self.inner_capability(&port.node, port.name.as_ref())
                .map(|inner| *port = inner)
                .is_some()
        });
        for all in mappings.requirements.values_mut() {
            for mapping in all.iter_mut() {
                mapping.targets = mapping
                    .targets
                    .iter()
                    .flat_map(|port| self.inner_requirements(port))
                    .collect();
            }
            all.retain(|mapping| !mapping.targets.is_empty());
        }
        mappings.requirements.retain(|_, all| !all.is_empty());
        self.service.substitution_mappings = Some(mappings);
    }
}

impl Substituted {
    /// What a service with no abstract nodes means otherwise. Where the capability at which a relationship ended is not
    /// mapped, no specification says what becomes of it, so it is not compared.
    pub fn changes_in_flattened(mut self, mut flat: Self) -> Vec<MeaningChange> {
        for (node, requirement) in &self.unmapped {
            for service in [&mut self.service, &mut flat.service] {
                if let Some(node) = service.nodes.get_mut(node) {
                    node.requirements.remove(requirement);
                }
            }
        }
        // A step on an abstract node is one on a group of its parts, and the type of that group means nothing.
        for (name, parts) in &self.parts {
            if let Some(group) = flat
                .service
                .groups
                .get(name)
                .filter(|_| !self.service.groups.contains_key(name))
            {
                let members = parts.iter().cloned().map(Subject::Node).collect();
                self.service.groups.insert(
                    name.clone(),
                    super::Group {
                        members,
                        ..group.clone()
                    },
                );
            }
        }
        self.changes_in(&flat)
    }

    /// What a service means otherwise once some of its nodes have been extracted, and the steps on them with them.
    pub fn changes_in_extracted(&self, mut extracted: Self) -> Vec<MeaningChange> {
        inlining::inline_workflows(&mut extracted.service.workflows, |name| {
            !self.service.workflows.contains_key(name)
        });
        self.changes_in(&extracted)
    }

    /// The names in a type are looked up in each service that uses it. So what a type reads is compared in the nodes and
    /// relationships that take it, and not in the type.
    fn changes_in(&self, later: &Self) -> Vec<MeaningChange> {
        let reads = |side: &Option<String>| side.as_ref().is_some_and(|value| value.contains("{$get_"));
        let mut changes = self.service.changes_in(&later.service);
        changes.retain(|change| {
            !(matches!(change.section, Section::Type(_)) && reads(&change.before) && reads(&change.after))
        });
        // One that nothing uses means nothing, and any use of it shows where it is.
        changes.retain(|change| !(change.section == Section::RelationshipTemplate && change.keys.is_empty()));
        changes
    }
}
