//! The service and, below each abstract node, the implementation that it gets.

use std::collections::{HashMap, HashSet};

use tela_text::collections::IndexSet;
use tela_text::{Span, path};
use tela_yaml::Name;

use super::{Fit, MOST_DEPTH, RankedCandidates, arguments, implementations_in, is_abstract};
use crate::diagnostic::listed;
use crate::project::Need;
use crate::topology::{Arguments, Catalog, Listed, NodeId, SemanticModel};

/// The most nodes that implementations may add.
const MOST_NODES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstanceId(usize);

pub const ROOT: InstanceId = InstanceId(0);

/// A node template in one instance of its service.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeInstance {
    pub instance: InstanceId,
    pub node: NodeId,
}

/// One use of a service.
struct Instance<'a> {
    model: SemanticModel<'a>,
    arguments: Arguments,
    /// The node that it implements.
    parent: Option<NodeInstance>,
    /// The new name of each thing that it defines, by the place of the old name.
    names: HashMap<Span, String>,
}

/// An abstract node that gets no implementation.
pub struct Gap {
    pub node_instance: NodeInstance,
    pub reason: String,
    /// Whether choosing among several would settle it.
    pub needs_choice: bool,
}

impl Gap {
    fn new(node_instance: NodeInstance, reason: String) -> Self {
        Self {
            node_instance,
            reason,
            needs_choice: false,
        }
    }
}

pub struct Tree<'a> {
    instances: Vec<Instance<'a>>,
    substituted: HashMap<NodeInstance, InstanceId>,
    /// The names in use, each with its namespace.
    taken: HashSet<(&'static str, String)>,
    added: usize,
    /// A note on each choice that no longer matches.
    pub passed_over: IndexSet<String>,
    pub gaps: Vec<Gap>,
}

impl<'a> Tree<'a> {
    pub fn grow(model: SemanticModel<'a>) -> Self {
        let mut tree = Self {
            instances: Vec::new(),
            substituted: HashMap::new(),
            taken: HashSet::new(),
            added: 0,
            passed_over: IndexSet::default(),
            gaps: Vec::new(),
        };
        tree.add(model, model.arguments.clone(), None);
        tree.expand_all(ROOT, 0);
        tree
    }

    fn expand_all(&mut self, instance: InstanceId, depth: usize) {
        for node_instance in self.node_instances(instance) {
            if let Err(gap) = self.expand(node_instance, depth) {
                self.gaps.push(gap);
            }
        }
    }

    fn expand(&mut self, node_instance: NodeInstance, depth: usize) -> Result<(), Gap> {
        let instance = &self.instances[node_instance.instance.0];
        let (catalog, passed): (&'a Catalog, Arguments) = (instance.model.catalog, instance.arguments.clone());
        let outer = SemanticModel {
            arguments: &passed,
            ..instance.model
        };
        if !is_abstract(outer, node_instance.node) {
            return Ok(());
        }
        let mut ranked = implementations_in(catalog, outer, node_instance.node);
        let root = self.instances[ROOT.0].model.entry();
        ranked.choice = catalog
            .project
            .choices()
            .get(&root.path, self.name(node_instance), &Need::Implementation)
            .cloned()
            .or(ranked.choice);
        let inner = self.decide(node_instance, &ranked)?.model(catalog);
        let path = &inner.entry().path;
        if let Some(own) = ranked
            .candidates
            .iter()
            .find(|candidate| Some(&candidate.pick) == ranked.choice.as_ref() && candidate.pick.file != *path)
        {
            let (name, file) = (self.name(node_instance), path::file_name(&own.pick.file));
            self.passed_over.insert(format!(
                "`{file}` was chosen for `{name}`, but does not match: {}",
                own.match_result.reason
            ));
        }
        self.added += inner.topology.nodes.len();
        let file = path::file_name(path);
        if depth >= MOST_DEPTH {
            let reason = format!("substitution never ends in `{file}`, or is past the limit of {MOST_DEPTH} levels");
            return Err(Gap::new(node_instance, reason));
        }
        if self.added > MOST_NODES {
            return Err(Gap::new(
                node_instance,
                "the implementations add more than the limit of 20,000 nodes".to_owned(),
            ));
        }
        let instance = self.add(inner, arguments(outer, node_instance.node, inner), Some(node_instance));
        self.expand_all(instance, depth + 1);
        Ok(())
    }

    /// The one implementation that is left.
    fn decide(&self, node_instance: NodeInstance, ranked: &RankedCandidates<&'a Listed>) -> Result<&'a Listed, Gap> {
        let (name, root) = (self.name(node_instance), self.model(ROOT));
        let shown = |path: &str| path::relative(&root.entry().path, path);
        match ranked.remaining().as_slice() {
            [only] => Ok(only.subject),
            [] => {
                let near = ranked
                    .candidates
                    .iter()
                    .filter(|candidate| candidate.match_result.fit != Fit::OtherType);
                let reasons: String = near
                    .map(|candidate| {
                        format!(
                            "; in `{}`, {}",
                            shown(&candidate.pick.file),
                            candidate.match_result.reason
                        )
                    })
                    .collect();
                let lack = if reasons.is_empty() {
                    "implements the type of"
                } else {
                    "matches"
                };
                Err(Gap::new(node_instance, format!("no service {lack} `{name}`{reasons}")))
            }
            several => {
                let files: Vec<String> = several.iter().map(|candidate| shown(&candidate.pick.file)).collect();
                let names = files.iter().map(String::as_str);
                let list = listed(names).unwrap_or_else(|| format!("`{}`", files.join("`, `")));
                let message = format!("`{name}` could be implemented by {list}, and none is chosen");
                Err(Gap {
                    needs_choice: true,
                    ..Gap::new(node_instance, message)
                })
            }
        }
    }

    fn add(&mut self, model: SemanticModel<'a>, arguments: Arguments, parent: Option<NodeInstance>) -> InstanceId {
        let service = &model.topology.service;
        // A path or a list of targets may name any kind of template, so they share a namespace.
        let templates = model
            .topology
            .nodes
            .keys()
            .chain(model.topology.relationship_templates.keys());
        let all = (templates
            .chain(service.groups.iter().map(|group| &group.name))
            .map(|name| ("template", name)))
        .chain(service.policies.iter().map(|policy| ("policy", &policy.name)))
        .chain(service.workflows.iter().map(|workflow| ("workflow", &workflow.name)))
        .chain(model.topology.inputs.keys().map(|name| ("input", name)));
        let prefix = parent.map(|node_instance| self.name(node_instance).to_owned());
        let mut names = HashMap::new();
        for (namespace, name) in all {
            let stem = prefix
                .as_ref()
                .map_or(name.to_string(), |prefix| format!("{prefix}_{name}"));
            let mut numbered = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
            let free = numbered.find(|name| self.taken.insert((namespace, name.clone())) || parent.is_none());
            names.insert(name.span(), free.unwrap_or_default());
        }
        let id = InstanceId(self.instances.len());
        self.instances.push(Instance {
            model,
            arguments,
            parent,
            names,
        });
        self.substituted.extend(parent.map(|node_instance| (node_instance, id)));
        id
    }

    pub fn model(&self, instance: InstanceId) -> SemanticModel<'_> {
        let instance = &self.instances[instance.0];
        SemanticModel {
            arguments: &instance.arguments,
            ..instance.model
        }
    }

    pub fn instances(&self) -> impl Iterator<Item = InstanceId> + use<> {
        (0..self.instances.len()).map(InstanceId)
    }

    pub fn inner(&self) -> impl Iterator<Item = SemanticModel<'_>> {
        self.instances().skip(1).map(|instance| self.model(instance))
    }

    pub fn parent(&self, instance: InstanceId) -> Option<NodeInstance> {
        self.instances[instance.0].parent
    }

    /// The node of the outermost service that a node is, or is a part of.
    pub fn outermost(&self, node_instance: NodeInstance) -> NodeInstance {
        self.parent(node_instance.instance)
            .map_or(node_instance, |whole| self.outermost(whole))
    }

    /// The implementation of a node, if it has one.
    pub fn child(&self, node_instance: NodeInstance) -> Option<InstanceId> {
        self.substituted.get(&node_instance).copied()
    }

    pub fn node_instances(&self, instance: InstanceId) -> impl Iterator<Item = NodeInstance> + use<> {
        self.model(instance)
            .topology
            .node_ids()
            .map(move |node| NodeInstance { instance, node })
    }

    /// The new name of something that an instance defines.
    pub fn renamed<'n>(&'n self, instance: InstanceId, definition: &'n Name) -> &'n str {
        self.renamed_at(instance, definition.span()).unwrap_or(definition)
    }

    pub fn renamed_at(&self, instance: InstanceId, definition: Span) -> Option<&str> {
        self.instances[instance.0].names.get(&definition).map(String::as_str)
    }

    /// Whether a policy has this new name.
    pub fn has_policy(&self, name: &str) -> bool {
        self.taken.contains(&("policy", name.to_owned()))
    }

    /// Whether a workflow has this new name.
    pub fn has_workflow(&self, name: &str) -> bool {
        self.taken.contains(&("workflow", name.to_owned()))
    }

    pub fn name(&self, node_instance: NodeInstance) -> &str {
        self.renamed(
            node_instance.instance,
            self.model(node_instance.instance).topology.name(node_instance.node),
        )
    }

    /// The name of the file of an instance, for a message.
    pub fn file_name(&self, instance: InstanceId) -> &str {
        path::file_name(&self.model(instance).entry().path)
    }
}
