//! The service and, below each abstract node, the implementation that it gets.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::{Flat, FlattenError};
use crate::diagnostic::listed;
use crate::project::{Need, path};
use crate::substitution::{self, Contest, Fit, MOST_DEPTH};
use crate::text::Span;
use crate::topology::{Arguments, Catalog, Facts, Listed, NodeId};
use crate::yaml::Name;

/// The most nodes that implementations may add.
const MOST_NODES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct InstanceId(usize);

pub(super) const ROOT: InstanceId = InstanceId(0);

/// A node of one instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Spot {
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

pub(super) struct Tree<'a> {
    instances: Vec<Instance<'a>>,
    substituted: HashMap<Spot, InstanceId>,
    /// The names in use, each with its namespace.
    taken: HashSet<(&'static str, String)>,
    added: usize,
    /// A note on each choice that no longer matches.
    pub passed_over: IndexSet<String>,
}

impl<'a> Tree<'a> {
    pub fn grow(facts: Facts<'a>) -> Flat<Self> {
        let mut tree = Self {
            instances: Vec::new(),
            substituted: HashMap::new(),
            taken: HashSet::new(),
            added: 0,
            passed_over: IndexSet::new(),
        };
        tree.add(facts, facts.arguments.clone(), None);
        for node in facts.topology.node_ids() {
            let blame =
                |error: FlattenError| FlattenError { node: Some(facts.topology.name(node).to_string()), ..error };
            tree.expand(Spot { instance: ROOT, node }, 0).map_err(blame)?;
        }
        Ok(tree)
    }

    fn expand(&mut self, spot: Spot, depth: usize) -> Flat<()> {
        let instance = &self.instances[spot.instance.0];
        let (catalog, arguments): (&'a Catalog, Arguments) = (instance.facts.catalog, instance.arguments.clone());
        let outer = Facts { arguments: &arguments, ..instance.facts };
        if !substitution::is_abstract(outer, spot.node) {
            return Ok(());
        }
        let mut contest = substitution::implementations_in(catalog, outer, spot.node);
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
        let (name, file) = (self.name(spot), path::file_name(path));
        let count = outer.topology[spot.node].template.count.as_ref();
        let refusal = match () {
            () if depth >= MOST_DEPTH => {
                Some(format!("substitution never ends in `{file}`, or is past the limit of {MOST_DEPTH} levels"))
            }
            () if self.added > MOST_NODES => {
                Some("the implementations add more than the limit of 20,000 nodes".to_owned())
            }
            () if inner.entry_version().is_2() != outer.entry_version().is_2() => Some(format!(
                "`{name}` is in TOSCA {} and its implementation `{file}` in {}, which one file cannot hold",
                outer.entry_version().number(),
                inner.entry_version().number()
            )),
            () if count.is_some_and(|count| count.text() != Some("1")) => {
                Some(format!("`{name}` has a count, and its parts would not stay together in each copy"))
            }
            () => None,
        };
        if let Some(refusal) = refusal {
            return Err(FlattenError::new(refusal));
        }
        let instance = self.add(inner, substitution::arguments(outer, spot.node, inner), Some(spot));
        inner.topology.node_ids().try_for_each(|node| self.expand(Spot { instance, node }, depth + 1))
    }

    /// The one implementation that is left.
    fn decide(&self, spot: Spot, contest: &Contest<&'a Listed>) -> Flat<&'a Listed> {
        let (name, root) = (self.name(spot), self.facts(ROOT));
        let shown = |path: &str| path::relative(&root.entry().path, path);
        match contest.remaining().as_slice() {
            [only] => Ok(only.subject),
            [] => {
                let near = contest.contenders.iter().filter(|own| own.judgement.fit != Fit::OtherType);
                let reasons: String =
                    near.map(|own| format!("; in `{}`, {}", shown(&own.pick.file), own.judgement.reason)).collect();
                let lack = if reasons.is_empty() { "implements the type of" } else { "matches" };
                Err(FlattenError::new(format!("no service {lack} `{name}`{reasons}")))
            }
            several => {
                let files: Vec<String> = several.iter().map(|own| shown(&own.pick.file)).collect();
                let names = files.iter().map(String::as_str);
                let list = listed(names).unwrap_or_else(|| format!("`{}`", files.join("`, `")));
                let message = format!("`{name}` could be implemented by {list}, and none is chosen");
                Err(FlattenError { needs_choice: true, ..FlattenError::new(message) })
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

    /// The implementation of a node, if it is abstract.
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

    pub fn name(&self, spot: Spot) -> &str {
        self.renamed(spot.instance, self.facts(spot.instance).topology.name(spot.node))
    }

    /// The name of the file of an instance, for a message.
    pub fn file_name(&self, instance: InstanceId) -> &str {
        path::file_name(&self.facts(instance).entry().path)
    }
}
