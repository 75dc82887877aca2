//! Writes the groups and the policies. An abstract node among their members or targets is replaced by its parts, so
//! that `members: [app, db]` becomes `members: [app, db_store]`.

use tela_text::free_name;
use tela_tosca::ast::{GroupOrPolicy, Restriction, Trigger, TypeKind};
use tela_tosca::substitution::{InstanceId, NodeInstance, ROOT_INSTANCE};
use tela_tosca::topology::{Memberships, Owner};
use tela_yaml::{Path, Value};

use crate::flatten::{FlattenResult, Flattener};

impl<'t> Flattener<'t> {
    /// Adds the groups of an instance to the result's service.
    pub(super) fn add_groups(&mut self, instance: InstanceId, service: &mut Value) -> FlattenResult<()> {
        let tree = self.tree;
        for group in &tree.model(instance).topology.service.groups {
            let mut body = self
                .rewrite(instance, &group.body, Owner::Service)?
                .unwrap_or(Value::Null);
            self.replace_members(instance, group, TypeKind::Group, &mut body, |_| true);
            service.set_at_keys(&["groups", tree.flat_name(instance, &group.name)], body);
        }
        Ok(())
    }

    /// Adds the policies of an instance to the result's service.
    pub(super) fn add_policies(&mut self, instance: InstanceId, service: &mut Value) -> FlattenResult<()> {
        let policies = &self.tree.model(instance).topology.service.policies;
        // Tools for 1.x also accept a map of policies. A map is overwritten entry by entry, and a list is filled anew.
        let is_map = service
            .get("policies")
            .is_some_and(|section| !section.entries().is_empty());
        if instance == ROOT_INSTANCE && !policies.is_empty() && service.get("policies").is_some() && !is_map {
            service.set_at_keys(&["policies"], Value::list([]));
        }

        for policy in policies {
            for (name, body) in self.write_policy(instance, policy)? {
                if is_map {
                    service.set_at_keys(&["policies", &name], body);
                } else {
                    service.push(&["policies"], Value::map([(name.as_str(), body)]));
                }
            }
        }
        Ok(())
    }

    /// Writes a policy as one or more policies, each with its name.
    ///
    /// A trigger does the same on each target. But on an abstract target, an operation that is mapped to a workflow has
    /// to run that workflow. So such a target is split off into a policy of its own, unless it is the only target.
    fn write_policy(&mut self, instance: InstanceId, policy: &'t GroupOrPolicy) -> FlattenResult<Vec<(String, Value)>> {
        let tree = self.tree;
        let name = tree.flat_name(instance, &policy.name);
        let common_body = self
            .rewrite(instance, &policy.body, Owner::Service)?
            .unwrap_or(Value::Null);
        let triggers = self.effective_triggers(instance, policy);

        let sole_target = self.sole_target(instance, policy);
        let mut split_targets = Vec::new();
        if sole_target.is_none() {
            let targets = policy
                .members
                .iter()
                .filter_map(|member| self.resolve_node_name(instance, member));
            split_targets.extend(targets.filter(|&target| self.runs_mapped_workflow(&triggers, target)));
        }

        // Each `Some` is a policy for one split target, and `None` is the policy for all the other targets.
        let mut pieces: Vec<Option<NodeInstance>> = split_targets.iter().copied().map(Some).collect();
        if split_targets.len() < policy.members.len() || split_targets.is_empty() {
            pieces.insert(0, None);
        }

        let mut policies = Vec::new();
        for split_target in pieces {
            let belongs_here =
                |member: Option<NodeInstance>| member.filter(|target| split_targets.contains(target)) == split_target;
            let mut body = common_body.clone();
            self.replace_members(instance, policy, TypeKind::Policy, &mut body, belongs_here);
            for trigger in &triggers {
                self.add_trigger(instance, trigger, split_target.or(sole_target), &mut body)?;
            }

            // The first piece keeps the name of the policy.
            let mut new_name = name.to_owned();
            if let Some(target) = split_target {
                let target_name = tree.flat_node_name(target);
                if !policies.is_empty() {
                    new_name = free_name([format!("{name}_{target_name}")], |candidate| {
                        tree.has_policy(candidate)
                    });
                    self.note(format!(
                        "for `{target_name}`, the policy `{name}` is now `{new_name}`, since its triggers run \
                         workflows there"
                    ));
                }
                self.split_policies
                    .insert((name.to_owned(), target_name.to_owned()), new_name.clone());
            }
            policies.push((new_name, body));
        }
        Ok(policies)
    }

    /// The node that a policy applies to, directly or through groups, if there is exactly one.
    fn sole_target(&self, instance: InstanceId, policy: &'t GroupOrPolicy) -> Option<NodeInstance> {
        let names = Memberships::new(self.tree.model(instance).topology).transitive_members(policy);
        let mut targets = names
            .into_iter()
            .filter_map(|name| self.resolve_node_name(instance, name));
        let first = targets.next()?;
        targets.next().is_none().then_some(first)
    }

    /// Whether a trigger has an activity that the implementation of `target` carries out with a workflow.
    fn runs_mapped_workflow(&self, triggers: &[&Trigger], target: NodeInstance) -> bool {
        triggers.iter().flat_map(|trigger| &trigger.activities).any(|activity| {
            let subject = activity.subject.as_ref();
            subject.is_some_and(|subject| {
                self.tree
                    .workflow_for_activity(target, activity.kind, subject)
                    .is_some()
            })
        })
    }

    /// The triggers of a policy, followed by those of its type that it does not override.
    fn effective_triggers(&self, instance: InstanceId, policy: &'t GroupOrPolicy) -> Vec<&'t Trigger> {
        let model = self.tree.model(instance);
        let inherited = model
            .grouping_type(policy, TypeKind::Policy)
            .into_iter()
            .flat_map(|id| model.types.ancestry(id))
            .flat_map(|id| &model.types.scope.definition(id).triggers);

        let mut triggers: Vec<&Trigger> = Vec::new();
        for trigger in policy.triggers.iter().chain(inherited) {
            if triggers.iter().all(|earlier| earlier.name != trigger.name) {
                triggers.push(trigger);
            }
        }
        triggers
    }

    /// Rewrites a trigger and puts it into `policy_body`. A trigger of the policy type is added only if it has changed.
    ///
    /// `policy_target` is the node that the policy applies to, if there is only one.
    fn add_trigger(
        &mut self,
        instance: InstanceId,
        trigger: &Trigger,
        policy_target: Option<NodeInstance>,
        policy_body: &mut Value,
    ) -> FlattenResult<()> {
        let Some(mut body) = self.rewrite(instance, &trigger.body, Owner::Service)? else {
            return Ok(());
        };
        let filter_target = trigger
            .target
            .as_ref()
            .and_then(|name| self.resolve_node_name(instance, name));
        let action = body.at_mut(&Path::of(&["action"]));
        self.inline_mapped_workflows(instance, filter_target.or(policy_target), &trigger.activities, action);

        if let Some(target) = filter_target
            && self.is_abstract(target)
        {
            let mut condition = body.get("condition").cloned().unwrap_or(Value::Null);
            if let Some(part) = self.move_condition_to_part(target, &mut condition) {
                body.set_at_keys(&["condition"], condition);
                body.set_at_keys(&["target_filter", "node"], part);
            } else if self.tree.leaf_nodes(target).len() > 1 {
                let node = self.tree.flat_node_name(target);
                self.note(format!(
                    "the trigger `{}` on `{node}` is now on the first of its parts",
                    trigger.name
                ));
            }
        }

        let is_in_policy = policy_body
            .get("triggers")
            .is_some_and(|triggers| triggers.get(&trigger.name).is_some());
        if is_in_policy || body != self.definitions.with_new_spellings(&trigger.body) {
            policy_body.set_at_keys(&["triggers", &trigger.name], body);
        }
        Ok(())
    }

    /// Rewrites the `members` of a group or the `targets` of a policy in `body`. An abstract node is replaced by those
    /// of its parts that the group type or the policy type allows.
    ///
    /// `should_keep` is called for each member, with its node, or with `None` if the member is a group.
    fn replace_members(
        &mut self,
        instance: InstanceId,
        grouping: &GroupOrPolicy,
        kind: TypeKind,
        body: &mut Value,
        should_keep: impl Fn(Option<NodeInstance>) -> bool,
    ) {
        let tree = self.tree;
        let keyname = if kind == TypeKind::Group { "members" } else { "targets" };

        let mut members = Vec::new();
        for member in &grouping.members {
            let node_instance = self.resolve_node_name(instance, member);
            if !should_keep(node_instance) {
                continue;
            }
            let Some(abstract_node) = node_instance.filter(|&node_instance| self.is_abstract(node_instance)) else {
                members.push(self.rewrite_scalar(instance, member.node()));
                continue;
            };

            let mut parts = tree.leaf_nodes(abstract_node);
            parts.retain(|&part| self.allows_member(instance, grouping, kind, part));
            if parts.is_empty() {
                self.note(format!(
                    "the type of `{}` takes no part of `{}`, which is left out of its {keyname}",
                    tree.flat_name(instance, &grouping.name),
                    tree.flat_node_name(abstract_node)
                ));
            }
            members.extend(parts.into_iter().map(|part| Value::text(tree.flat_node_name(part))));
        }

        if let Some(Value::List { items, .. }) = body.at_mut(&Path::of(&[keyname])) {
            *items = members;
        }
    }

    /// Whether the type of a group or a policy allows `part` as a member or a target. An unknown type is allowed.
    fn allows_member(
        &self,
        instance: InstanceId,
        grouping: &GroupOrPolicy,
        kind: TypeKind,
        part: NodeInstance,
    ) -> bool {
        let model = self.tree.model(instance);
        let part_model = self.tree.model(part.instance);
        let restriction = if kind == TypeKind::Group {
            Restriction::Members
        } else {
            Restriction::PolicyTargets
        };
        let allowed_types = model
            .grouping_type(grouping, kind)
            .and_then(|id| model.types[id].members.restrictions.get(&restriction))
            .filter(|allowed_types| !allowed_types.is_empty());

        let (Some(allowed_types), Some(part_type)) = (allowed_types, part_model.topology[part.node].type_id) else {
            return true;
        };
        allowed_types.iter().any(|allowed| {
            allowed
                .found()
                .is_none_or(|id| part_model.is_a_across_services(part_type, model, id))
        })
    }
}
