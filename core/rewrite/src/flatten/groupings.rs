//! Writes the groups and the policies, in which an abstract node gives way to its parts.

use tela_text::free_name;
use tela_tosca::ast::{Grouping, Restriction, Trigger, TypeKind};
use tela_tosca::substitution::{InstanceId, NodeInstance};
use tela_tosca::topology::{Memberships, Owner};
use tela_yaml::{Path, Value};

use super::{Flat, Flattener};

impl<'t> Flattener<'t> {
    pub fn group(&mut self, instance: InstanceId, group: &Grouping) -> Flat<Value> {
        let value = self
            .rewrite(instance, &group.body, Owner::Service)?
            .unwrap_or(Value::Null);
        Ok(self.with_members(instance, group, TypeKind::Group, value, |_| true))
    }

    /// A policy by its new name. A trigger acts on each target alike, so an abstract target whose operations are
    /// workflows gets a policy of its own unless it is the only one.
    pub fn policies(&mut self, instance: InstanceId, policy: &'t Grouping) -> Flat<Vec<(String, Value)>> {
        let (tree, model) = (self.tree, self.tree.model(instance));
        let name = tree.renamed(instance, &policy.name);
        let written = self
            .rewrite(instance, &policy.body, Owner::Service)?
            .unwrap_or(Value::Null);
        let node_instance_of = |name: &str| {
            model
                .topology
                .node_id(name)
                .map(|node| tree.resolve(NodeInstance { instance, node }))
        };
        let triggers = self.triggers_of(instance, policy);
        let runs_workflow = |node_instance: &NodeInstance| {
            let mut activities = triggers.iter().flat_map(|trigger| &trigger.activities);
            activities.any(|activity| {
                activity
                    .subject
                    .as_ref()
                    .is_some_and(|subject| tree.workflow_for(*node_instance, activity.kind, subject).is_some())
            })
        };
        let reached = Memberships::new(model.topology).reach(policy);
        let reached: Vec<NodeInstance> = reached.into_iter().filter_map(|name| node_instance_of(name)).collect();
        let only = if let [only] = reached[..] { Some(only) } else { None };
        let apart: Vec<NodeInstance> = policy
            .members
            .iter()
            .filter_map(|name| node_instance_of(name))
            .filter(runs_workflow)
            .filter(|_| only.is_none())
            .collect();

        let mut policies = Vec::new();
        let mut shares = Vec::from_iter(apart.iter().copied().map(Some));
        if apart.len() < policy.members.len() || apart.is_empty() {
            shares.insert(0, None);
        }
        for share in shares {
            let is_in_share =
                |member: Option<NodeInstance>| member.filter(|node_instance| apart.contains(node_instance)) == share;
            let mut value = self.with_members(instance, policy, TypeKind::Policy, written.clone(), is_in_share);
            for trigger in &triggers {
                self.trigger(instance, trigger, share.or(only), &mut value)?;
            }
            let new = match share.filter(|_| !policies.is_empty()) {
                Some(node_instance) => {
                    let new = free_name([format!("{name}_{}", tree.name(node_instance))], |name| {
                        tree.has_policy(name)
                    });
                    self.notes.insert(format!(
                        "for `{}`, the policy `{name}` is now `{new}`, since its triggers run workflows there",
                        tree.name(node_instance)
                    ));
                    new
                }
                None => name.to_owned(),
            };
            if let Some(node_instance) = share {
                self.split_policies
                    .insert((name.to_owned(), tree.name(node_instance).to_owned()), new.clone());
            }
            policies.push((new, value));
        }
        Ok(policies)
    }

    /// The triggers of a policy, and those of its type that it does not replace.
    fn triggers_of(&self, instance: InstanceId, policy: &'t Grouping) -> Vec<&'t Trigger> {
        let model = self.tree.model(instance);
        let ancestors = model
            .grouping_type(policy, TypeKind::Policy)
            .into_iter()
            .flat_map(|id| model.types.ancestry(id));
        let mut triggers: Vec<&Trigger> = Vec::new();
        for trigger in policy
            .triggers
            .iter()
            .chain(ancestors.flat_map(|id| &model.types.scope.definition(id).triggers))
        {
            if triggers.iter().all(|nearer| nearer.name != trigger.name) {
                triggers.push(trigger);
            }
        }
        triggers
    }

    /// `target` is the one node that the policy is about, if there is one. A trigger of the type is written into the
    /// policy if it has to change.
    fn trigger(
        &mut self,
        instance: InstanceId,
        trigger: &Trigger,
        target: Option<NodeInstance>,
        policy: &mut Value,
    ) -> Flat<()> {
        let tree = self.tree;
        let Some(mut body) = self.rewrite(instance, &trigger.body, Owner::Service)? else {
            return Ok(());
        };
        let filtered = trigger
            .target
            .as_ref()
            .and_then(|name| tree.model(instance).topology.node_id(name));
        let filtered = filtered.map(|node| tree.resolve(NodeInstance { instance, node }));
        self.activities(
            instance,
            filtered.or(target),
            &trigger.activities,
            body.at_mut(&Path::of(&["action"])),
        );
        if let Some(node_instance) = filtered.filter(|&node_instance| tree.child(node_instance).is_some()) {
            let mut condition = body.get("condition").cloned().unwrap_or(Value::Null);
            match self.condition_on_part(node_instance, &mut condition) {
                Some(part) => {
                    body.put(&["condition"], condition);
                    body.put(&["target_filter", "node"], part);
                }
                None if tree.parts(node_instance).len() > 1 => {
                    let (name, node) = (&trigger.name, tree.name(node_instance));
                    self.notes.insert(format!(
                        "the trigger `{name}` on `{node}` is now on the first of its parts"
                    ));
                }
                None => {}
            }
        }
        let is_written = policy
            .get("triggers")
            .is_some_and(|all| all.get(&trigger.name).is_some());
        if is_written || body != self.vocabulary.respelt(&trigger.body) {
            policy.put(&["triggers", &trigger.name], body);
        }
        Ok(())
    }

    /// An abstract member gives way to those of its parts that the group or policy type takes. `keeps` is asked of each
    /// member, with its node unless it is a group.
    fn with_members(
        &mut self,
        instance: InstanceId,
        grouping: &Grouping,
        kind: TypeKind,
        mut value: Value,
        keeps: impl Fn(Option<NodeInstance>) -> bool,
    ) -> Value {
        let (tree, model) = (self.tree, self.tree.model(instance));
        let (keyname, restriction) = if kind == TypeKind::Group {
            ("members", Restriction::Members)
        } else {
            ("targets", Restriction::PolicyTargets)
        };
        let allowed = model
            .grouping_type(grouping, kind)
            .and_then(|id| model.types[id].members.restrictions.get(&restriction))
            .filter(|allowed| !allowed.is_empty());
        let is_taken = |part: &NodeInstance| {
            let inner = tree.model(part.instance);
            allowed
                .zip(inner.topology[part.node].type_id)
                .is_none_or(|(allowed, part_type)| {
                    allowed
                        .iter()
                        .any(|lookup| lookup.found().is_none_or(|id| inner.is_a(part_type, model, id)))
                })
        };
        let mut members = Vec::new();
        for member in &grouping.members {
            let node_instance = model
                .topology
                .node_id(member)
                .map(|node| tree.resolve(NodeInstance { instance, node }));
            match node_instance {
                _ if !keeps(node_instance) => {}
                Some(node_instance) if tree.child(node_instance).is_some() => {
                    let parts: Vec<NodeInstance> = tree.parts(node_instance).into_iter().filter(is_taken).collect();
                    if parts.is_empty() {
                        self.notes.insert(format!(
                            "the type of `{}` takes no part of `{}`, which is left out of its {keyname}",
                            tree.renamed(instance, &grouping.name),
                            tree.name(node_instance)
                        ));
                    }
                    members.extend(parts.into_iter().map(|part| Value::text(tree.name(part))));
                }
                _ => members.push(self.spelling(instance, member.node())),
            }
        }
        if let Some(Value::List { items, .. }) = value.at_mut(&Path::of(&[keyname])) {
            *items = members;
        }
        value
    }
}
