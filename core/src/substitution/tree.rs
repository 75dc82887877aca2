//! The service and, below each abstract node, the implementation that it gets.

use std::collections::{HashMap, HashSet};

use super::{Contest, Fit, MOST_DEPTH, arguments, implementations_in, is_abstract};
use crate::diagnostic::listed;
use crate::project::{Need, path};
use crate::tables::IndexSet;

use crate::text::Span;
use crate::topology::{Arguments, Catalog, Facts, Listed, NodeId};
use crate::yaml::Name;

/// The most nodes that implementations may add.
const MOST_NODES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct InstanceId(usize);

pub(crate) const ROOT: InstanceId = InstanceId(0);

/// A node of one instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Spot {
    pub instance: InstanceId,
    pub node: NodeId,
}

/// One use of a service.
struct Instance<'a> {
    facts: Facts<'a>,
    arguments: Arguments,
    /// The node that it implements.
    parent: Option<Spot>,
    /// The new name of each thing that it defines, by the place of the old name.
    names: HashMap<Span, String>,
}

/// An abstract node that gets no implementation.
pub(crate) struct Gap {
    pub spot: Spot,
    pub reason: String,
    /// Whether choosing among several would settle it.
    pub needs_choice: bool,
}

impl Gap {
    fn new(spot: Spot, reason: String) -> Self {
        Self { spot, reason, needs_choice: false }
    }
}

pub(crate) struct Tree<'a> {
    instances: Vec<Instance<'a>>,
    substituted: HashMap<Spot, InstanceId>,
    /// The names in use, each with its namespace.
    taken: HashSet<(&'static str, String)>,
    added: usize,
    /// A note on each choice that no longer matches.
    pub passed_over: IndexSet<String>,
    pub gaps: Vec<Gap>,
}

impl<'a> Tree<'a> {
    pub fn grow(facts: Facts<'a>) -> Self {
        let mut tree = Self {
            instances: Vec::new(),
            substituted: HashMap::new(),
            taken: HashSet::new(),
            added: 0,
            passed_over: IndexSet::default(),
            gaps: Vec::new(),
        };
        tree.add(facts, facts.arguments.clone(), None);
        tree.expand_all(ROOT, 0);
        tree
    }

    fn expand_all(&mut self, instance: InstanceId, depth: usize) {
        for spot in self.spots(instance) {
            if let Err(gap) = self.expand(spot, depth) {
                self.gaps.push(gap);
            }
        }
    }

    fn expand(&mut self, spot: Spot, depth: usize) -> Result<(), Gap> {
        let instance = &self.instances[spot.instance.0];
        let (catalog, passed): (&'a Catalog, Arguments) = (instance.facts.catalog, instance.arguments.clone());
        let outer = Facts { arguments: &passed, ..instance.facts };
        if !is_abstract(outer, spot.node) {
            return Ok(());
        }
        let mut contest = implementations_in(catalog, outer, spot.node);
        let root = self.instances[ROOT.0].facts.entry();
        contest.choice = catalog
            .project
            .choices()
            .get(&root.path, self.name(spot), &Need::Implementation)
            .cloned()
            .or(contest.choice);
        let inner = self.decide(spot, &contest)?.facts(catalog);
        let path = &inner.entry().path;
        if let Some(own) =
            contest.contenders.iter().find(|own| Some(&own.pick) == contest.choice.as_ref() && own.pick.file != *path)
        {
            let (name, file) = (self.name(spot), path::file_name(&own.pick.file));
            self.passed_over
                .insert(format!("`{file}` was chosen for `{name}`, but does not match: {}", own.judgement.reason));
        }
        self.added += inner.topology.nodes.len();
        let file = path::file_name(path);
        if depth >= MOST_DEPTH {
            let reason = format!("substitution never ends in `{file}`, or is past the limit of {MOST_DEPTH} levels");
            return Err(Gap::new(spot, reason));
        }
        if self.added > MOST_NODES {
            return Err(Gap::new(spot, "the implementations add more than the limit of 20,000 nodes".to_owned()));
        }
        let instance = self.add(inner, arguments(outer, spot.node, inner), Some(spot));
        self.expand_all(instance, depth + 1);
        Ok(())
    }

    /// The one implementation that is left.
    fn decide(&self, spot: Spot, contest: &Contest<&'a Listed>) -> Result<&'a Listed, Gap> {
        let (name, root) = (self.name(spot), self.facts(ROOT));
        let shown = |path: &str| path::relative(&root.entry().path, path);
        match contest.remaining().as_slice() {
            [only] => Ok(only.subject),
            [] => {
                let near = contest.contenders.iter().filter(|own| own.judgement.fit != Fit::OtherType);
                let reasons: String =
                    near.map(|own| format!("; in `{}`, {}", shown(&own.pick.file), own.judgement.reason)).collect();
                let lack = if reasons.is_empty() { "implements the type of" } else { "matches" };
                Err(Gap::new(spot, format!("no service {lack} `{name}`{reasons}")))
            }
            several => {
                let files: Vec<String> = several.iter().map(|own| shown(&own.pick.file)).collect();
                let names = files.iter().map(String::as_str);
                let list = listed(names).unwrap_or_else(|| format!("`{}`", files.join("`, `")));
                let message = format!("`{name}` could be implemented by {list}, and none is chosen");
                Err(Gap { needs_choice: true, ..Gap::new(spot, message) })
            }
        }
    }

    fn add(&mut self, facts: Facts<'a>, arguments: Arguments, parent: Option<Spot>) -> InstanceId {
        let service = &facts.topology.service;
        // A path or a list of targets may name any kind of template, so they share a namespace.
        let templates = facts.topology.nodes.keys().chain(facts.topology.relationship_templates.keys());
        let all = (templates.chain(service.groups.iter().map(|group| &group.name)).map(|name| ("template", name)))
            .chain(service.policies.iter().map(|policy| ("policy", &policy.name)))
            .chain(service.workflows.iter().map(|workflow| ("workflow", &workflow.name)))
            .chain(facts.topology.inputs.keys().map(|name| ("input", name)));
        let prefix = parent.map(|spot| self.name(spot).to_owned());
        let mut names = HashMap::new();
        for (namespace, name) in all {
            let stem = prefix.as_ref().map_or(name.to_string(), |prefix| format!("{prefix}_{name}"));
            let mut numbered = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
            let free = numbered.find(|name| self.taken.insert((namespace, name.clone())) || parent.is_none());
            names.insert(name.span(), free.unwrap_or_default());
        }
        let id = InstanceId(self.instances.len());
        self.instances.push(Instance { facts, arguments, parent, names });
        self.substituted.extend(parent.map(|spot| (spot, id)));
        id
    }

    pub fn facts(&self, instance: InstanceId) -> Facts<'_> {
        let instance = &self.instances[instance.0];
        Facts { arguments: &instance.arguments, ..instance.facts }
    }

    pub fn instances(&self) -> impl Iterator<Item = InstanceId> + use<> {
        (0..self.instances.len()).map(InstanceId)
    }

    pub fn inner(&self) -> impl Iterator<Item = Facts<'_>> {
        self.instances().skip(1).map(|instance| self.facts(instance))
    }

    pub fn parent(&self, instance: InstanceId) -> Option<Spot> {
        self.instances[instance.0].parent
    }

    /// The node of the outermost service that a node is, or is a part of.
    pub fn outermost(&self, spot: Spot) -> Spot {
        self.parent(spot.instance).map_or(spot, |whole| self.outermost(whole))
    }

    /// The implementation of a node, if it has one.
    pub fn child(&self, spot: Spot) -> Option<InstanceId> {
        self.substituted.get(&spot).copied()
    }

    pub fn spots(&self, instance: InstanceId) -> impl Iterator<Item = Spot> + use<> {
        self.facts(instance).topology.node_ids().map(move |node| Spot { instance, node })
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

    pub fn name(&self, spot: Spot) -> &str {
        self.renamed(spot.instance, self.facts(spot.instance).topology.name(spot.node))
    }

    /// The name of the file of an instance, for a message.
    pub fn file_name(&self, instance: InstanceId) -> &str {
        path::file_name(&self.facts(instance).entry().path)
    }
}
