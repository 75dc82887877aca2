//! Substitution on resolved services: what a service means once its abstract nodes are replaced by their
//! implementations (2.0 chapter 15, 1.3 section 2.10).
//!
//! Flattening and extracting are checked against this module, so it uses none of their code. The caller resolves each
//! service under the names that its items will have in the combined service, which leaves only the mappings to follow.
//!
//! The nodes of an implementation are called the *parts* of the abstract node. [`ResolvedTree::substitute`] works in
//! these steps:
//!
//! 1. `lifecycle` writes out the workflows that are only implied.
//! 2. This file replaces each abstract node by its parts, and `requirements` passes its relationships on to them.
//!    `counts` does the arithmetic for that, and `merging` combines an outer and an inner relationship.
//! 3. `reads` follows each function through the mappings, with the help of `paths`, and `canonical` gives the results
//!    one spelling. Both use `visit` to find every expression.
//! 4. `capabilities`, `workflows` and `policies` redirect whatever still names an abstract node.
//!
//! `comparison` then compares two results, with the help of `inlining`.

mod canonical;
mod capabilities;
mod comparison;
mod counts;
mod inlining;
mod lifecycle;
mod merging;
mod paths;
mod policies;
mod reads;
mod requirements;
mod visit;
mod workflows;

use std::collections::{BTreeMap, BTreeSet};

pub use self::comparison::SubstitutedService;
use super::{
    DefinitionKind, Expression, Named, Node, Parameter, ResolveOptions, ResolvedService, SubstitutionMappings, resolve,
};
use crate::topology::{NodeId, SemanticModel};
use crate::types::{Requirement, Type};

/// A resolved service, together with the implementations of those of its nodes that are to be substituted.
pub struct ResolvedTree<'a> {
    service: ResolvedService,
    model: SemanticModel<'a>,
    /// The template of each node, by the node's name in the combined service.
    templates: Named<NodeId>,
    /// The implementation of each abstract node, by the name of that node.
    pub implementations: Named<ResolvedTree<'a>>,
    /// For each workflow that an orchestrator looks for by name, such as `deploy`, its name in the combined service.
    pub workflow_names: Named<String>,
}

/// The decisions of a rewrite that no specification makes. The equivalence check has to take them on trust.
#[derive(Default)]
pub struct RewriteDecisions {
    /// The node that the user has chosen for each selectable node.
    pub selections: Named<String>,
    /// The target that the user has chosen for each dangling requirement, by its node and its name.
    pub targets: BTreeMap<(String, String), String>,
    /// The name of each policy that is split off for one target, by the original policy and that target.
    pub split_policies: BTreeMap<(String, String), String>,
    /// The new name of each input of a workflow, by the workflow and the old name.
    pub workflow_inputs: BTreeMap<(String, String), String>,
    /// The name of the workflow that deploys a service, and of the one that removes it.
    pub lifecycle_workflows: Option<[String; 2]>,
}

impl<'a> ResolvedTree<'a> {
    /// Resolves a service. It has no implementations until the caller adds them.
    pub fn new(model: SemanticModel<'a>, options: &ResolveOptions) -> Self {
        let mut service = resolve(model, options);
        for node in service.nodes.values_mut() {
            counts::fill_in_relationship_indexes(node);
        }
        let name_of = |id: NodeId| options.renaming.name(model.topology.name(id));
        Self {
            service,
            model,
            templates: model.topology.node_ids().map(|id| (name_of(id), id)).collect(),
            implementations: Named::new(),
            workflow_names: Named::new(),
        }
    }

    /// Replaces each abstract node by its implementation.
    ///
    /// Call this even for a service with nothing to substitute, to get the form in which two services can be compared.
    pub fn substitute(mut self, decisions: &RewriteDecisions) -> SubstitutedService {
        lifecycle::add_implied_workflows(&mut self, decisions);
        let mut substitution = Substitution::new(decisions);
        substitution.record_origins(&self);
        substitution.service = self.service;

        // Go level by level, so that an abstract node has all its relationships before it is replaced in turn.
        let mut level = self.implementations;
        while !level.is_empty() {
            let mut next_level = Named::new();
            for (name, mut implementation) in level {
                next_level.append(&mut implementation.implementations);
                substitution.replace_node(name, implementation);
            }
            level = next_level;
        }
        substitution.finish(self.model)
    }
}

/// The state of combining a service with its implementations. Every name in it is a name in the combined service.
struct Substitution<'a, 'd> {
    /// The combined service so far.
    service: ResolvedService,
    decisions: &'d RewriteDecisions,
    /// The template of every node so far, including the abstract ones.
    node_origins: Named<NodeOrigin<'a>>,
    /// The service that each group and each policy comes from.
    group_and_policy_origins: BTreeMap<(DefinitionKind, String), SemanticModel<'a>>,
    /// The nodes that have been replaced by their parts.
    abstract_nodes: Named<AbstractNode>,
    /// The inputs of all the implementations.
    inner_inputs: Named<InnerInput>,
    /// The node that has been selected for each selectable node.
    selected: Named<NodeReference>,
    /// For the first relationship of each assignment of an abstract node, the relationship of a part that it has
    /// become.
    passed_relationships: BTreeMap<RelationshipKey, RelationshipKey>,
}

/// The template that a node is made from, in the model of its own service.
#[derive(Clone, Copy)]
struct NodeOrigin<'a> {
    model: SemanticModel<'a>,
    id: NodeId,
}

/// A node that has been replaced by its implementation.
struct AbstractNode {
    node: Node,
    mappings: SubstitutionMappings,
    /// The nodes of the implementation, which may be abstract in turn.
    parts: Vec<String>,
    /// The [`ResolvedTree::workflow_names`] of the implementation.
    workflow_names: Named<String>,
}

/// An input of an implementation.
struct InnerInput {
    /// The abstract node whose properties may be mapped to the input.
    abstract_node: String,
    definition: Parameter,
}

/// A node template, and perhaps an index among the nodes that are made from it.
#[derive(Clone)]
struct NodeReference {
    name: String,
    index: Option<Expression>,
}

/// A requirement of a node.
#[derive(Clone, Copy)]
struct RequirementReference<'n> {
    node: &'n str,
    name: &'n str,
}

/// Identifies one relationship of a requirement.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RelationshipKey {
    node: String,
    requirement: String,
    index: i64,
}

impl RequirementReference<'_> {
    fn relationship(self, index: i64) -> RelationshipKey {
        RelationshipKey {
            node: self.node.to_owned(),
            requirement: self.name.to_owned(),
            index,
        }
    }
}

/// The steps of a substitution.
impl<'a, 'd> Substitution<'a, 'd> {
    fn new(decisions: &'d RewriteDecisions) -> Self {
        let mut selected = Named::new();
        for (selectable, chosen) in &decisions.selections {
            let name = chosen.clone();
            selected.insert(selectable.clone(), NodeReference { name, index: None });
        }
        Self {
            service: ResolvedService::default(),
            decisions,
            node_origins: Named::new(),
            group_and_policy_origins: BTreeMap::new(),
            abstract_nodes: Named::new(),
            inner_inputs: Named::new(),
            selected,
            passed_relationships: BTreeMap::new(),
        }
    }

    fn record_origins(&mut self, tree: &ResolvedTree<'a>) {
        let model = tree.model;
        for (name, &id) in &tree.templates {
            self.node_origins.insert(name.clone(), NodeOrigin { model, id });
        }
        for name in tree.service.groups.keys() {
            self.group_and_policy_origins
                .insert((DefinitionKind::Group, name.clone()), model);
        }
        for name in tree.service.policies.keys() {
            self.group_and_policy_origins
                .insert((DefinitionKind::Policy, name.clone()), model);
        }
    }

    /// Replaces one abstract node by its parts.
    fn replace_node(&mut self, name: String, mut implementation: ResolvedTree<'a>) {
        self.apply_chosen_targets(&name);
        let Some(node) = self.service.nodes.remove(&name) else {
            return;
        };
        self.record_origins(&implementation);

        let abstract_node = AbstractNode {
            node,
            mappings: implementation.service.substitution_mappings.take().unwrap_or_default(),
            parts: implementation.service.nodes.keys().cloned().collect(),
            workflow_names: implementation.workflow_names,
        };
        self.add_items(&name, implementation.service);
        self.pass_requirements(&name, &abstract_node, implementation.model);
        self.pass_properties_to_parts(&name, &abstract_node);
        self.abstract_nodes.insert(name, abstract_node);
    }

    /// Moves the items of the `implementation` of an abstract node into the combined service.
    fn add_items(&mut self, abstract_node: &str, implementation: ResolvedService) {
        let ResolvedService {
            inputs,
            nodes,
            relationship_templates,
            groups,
            policies,
            workflows,
            // The attribute mappings already contain the values of the outputs that matter.
            outputs: _,
            substitution_mappings: _,
            types,
            locations,
        } = implementation;
        let service = &mut self.service;

        for (mut name, node) in nodes {
            // If a rewrite gives two nodes the same name, the second one must show as a change.
            if service.nodes.contains_key(&name) {
                name.push_str(" (2)");
            }
            service.nodes.insert(name, node);
        }
        service.relationship_templates.extend(relationship_templates);
        service.groups.extend(groups);
        service.policies.extend(policies);
        service.workflows.extend(workflows);
        for (keyname, definitions) in types {
            let known = service.types.entry(keyname).or_default();
            for (name, definition) in definitions {
                known.entry(name).or_insert(definition);
            }
        }
        for (key, location) in locations.0 {
            service.locations.0.entry(key).or_insert(location);
        }

        for (name, definition) in inputs {
            let input = InnerInput {
                abstract_node: abstract_node.to_owned(),
                definition,
            };
            self.inner_inputs.insert(name, input);
        }
    }

    /// Redirects all that refers to an abstract or a selectable node, once every abstract node has been replaced.
    fn finish(mut self, outermost: SemanticModel) -> SubstitutedService {
        let names: Vec<String> = self.service.nodes.keys().cloned().collect();
        for name in names {
            self.apply_chosen_targets(&name);
        }
        self.redirect_outer_mappings();
        self.remove_prototypes();
        for name in self.selected.keys() {
            self.service.nodes.remove(name);
        }

        self.follow_reads();
        canonical::canonicalise(&mut self.service, outermost.types);
        let unmapped = self.redirect_relationships();
        self.redirect_workflows();
        self.redirect_policies_and_groups();

        let abstract_names = self.abstract_nodes.keys();
        SubstitutedService {
            parts: abstract_names.map(|name| (name.clone(), self.parts_of(name))).collect(),
            service: self.service,
            unmapped,
        }
    }
}

/// Questions about the nodes.
impl<'a> Substitution<'a, '_> {
    /// A node of the combined service, or an abstract node as it was when it was replaced.
    fn node(&self, name: &str) -> Option<&Node> {
        let replaced = || Some(&self.abstract_nodes.get(name)?.node);
        self.service.nodes.get(name).or_else(replaced)
    }

    /// The semantic model of the service that a node comes from.
    fn model_of(&self, node: &str) -> Option<SemanticModel<'a>> {
        Some(self.node_origins.get(node)?.model)
    }

    fn type_of(&self, node: &str) -> Option<&'a Type> {
        let origin = self.node_origins.get(node)?;
        origin.model.type_of(origin.id)
    }

    fn definition_of(&self, requirement: RequirementReference) -> Option<&'a Requirement> {
        let definition = self.type_of(requirement.node)?.requirements.get(requirement.name)?;
        Some(definition)
    }

    /// The node that has been selected for a selectable node. Any other node is returned as it is.
    fn follow_selections(&self, name: &str, index: Option<Expression>) -> NodeReference {
        let mut current = NodeReference {
            name: name.to_owned(),
            index,
        };
        // The selected node may be selectable too. The bound ends a cycle.
        for _ in 0..self.selected.len() {
            let Some(next) = self.selected.get(&current.name) else {
                break;
            };
            current = NodeReference {
                name: next.name.clone(),
                index: next.index.clone().or(current.index),
            };
        }
        current
    }

    /// Like [`Self::follow_selections`], where the index does not matter.
    fn selected_name(&self, name: &str) -> String {
        self.follow_selections(name, None).name
    }

    /// The nodes that a node has become: its parts at any depth if it is abstract, and otherwise the node itself.
    fn parts_of(&self, name: &str) -> BTreeSet<String> {
        let Some(abstract_node) = self.abstract_nodes.get(name) else {
            return BTreeSet::from([name.to_owned()]);
        };
        abstract_node
            .parts
            .iter()
            .filter(|part| !self.selected.contains_key(*part))
            .flat_map(|part| self.parts_of(part))
            .collect()
    }
}
