//! Writes the requirement assignments of a node in the result.
//!
//! A relationship may cross the boundary of an abstract node at either end:
//!
//! - If its target is abstract, it now ends at the part that the capability is mapped to. So `database: db` becomes
//!   `database: db_store`.
//! - If a requirement of an abstract node is mapped onto a part, the part gets the abstract node's assignment. This
//!   *outer* assignment is combined with the part's own, *inner*, assignment if there is one.

use tela_tosca::grammar::CUSTOMARY_ORDER;
use tela_tosca::project::TypeId;
use tela_tosca::substitution::{FlatRelationship, InstanceId, NodeInstance, ROOT_INSTANCE, RelationshipTarget};
use tela_tosca::topology::{Owner, Relationship};
use tela_yaml::{Name, Path, Value};

use super::overlay;
use crate::flatten::{FlattenResult, Flattener};

/// Whether an assignment is written with the values that it inherits from its relationship type.
#[derive(Clone, Copy, PartialEq, Eq)]
enum InheritedValues {
    Include,
    /// The relationship gets another type in the result, which has values of its own.
    Omit,
}

impl<'t> Flattener<'t> {
    /// The relationships of a node in the result. Adds a note on those that exceed the count of their requirement.
    pub(super) fn relationships_that_fit(&mut self, source: NodeInstance) -> Vec<FlatRelationship<'t>> {
        let tree = self.tree;
        let (relationships, surplus) = tree.flat_relationships(source);
        for FlatRelationship { requirement, .. } in surplus {
            let name = tree.flat_node_name(source);
            self.note(format!(
                "`{name}` has no room for every `{requirement}` that is mapped onto it, so some are left out"
            ));
        }
        relationships
    }

    /// Writes the list under the `requirements` of a node.
    pub(super) fn write_requirements(
        &mut self,
        source: NodeInstance,
        relationships: &[FlatRelationship<'t>],
    ) -> FlattenResult<Value> {
        let mut items = Vec::new();
        for relationship in relationships {
            for assignment in self.write_assignments(source, relationship)? {
                items.push(Value::map([(relationship.requirement.as_str(), assignment)]));
            }
        }
        Ok(Value::list(items))
    }

    /// Writes what follows the name of the requirement, once for each node that the relationship ends at in the result.
    fn write_assignments(
        &mut self,
        source: NodeInstance,
        relationship: &FlatRelationship<'t>,
    ) -> FlattenResult<Vec<Value>> {
        let tree = self.tree;
        let mut targets = match &relationship.target {
            Some((target, capabilities)) => tree.relationship_targets(*target, capabilities),
            None => Vec::new(),
        };
        let inner_body = match relationship.local {
            Some(inner) => Some(self.write_long_notation(source.instance, inner, InheritedValues::Include)?),
            None => None,
        };
        let index = self.target_index(source, relationship)?;

        // An assignment that flattening does not affect keeps its notation, unless its `relationship` gains values.
        if let Some(inner) = unaffected_assignment(source, relationship, &targets) {
            let as_written = self.rewrite(source.instance, inner.assignment.body(), Owner::Relationship(inner.id))?;
            let [written_relationship, full_relationship] =
                [&as_written, &inner_body].map(|body| body.as_ref()?.get("relationship"));
            let body = if written_relationship == full_relationship {
                as_written
            } else {
                inner_body
            };
            return Ok(body.into_iter().collect());
        }

        let mut body = inner_body.unwrap_or(Value::map([]));
        for &(instance, outer) in &relationship.outer {
            self.add_outer_assignment(source, relationship, instance, outer, &mut body)?;
        }
        if tree.model(source.instance).language().has_count
            && let Some(count) = relationship.count
        {
            if count == 1 {
                body.take(&Path::of(&["count"]));
            } else {
                body.set_at_keys(&["count"], Value::literal(count));
            }
        }

        let Some((written_target, _)) = relationship.target else {
            return Ok(vec![body]);
        };
        if targets.iter().all(|target| target.is_guess) {
            self.limit_guessed_targets(source, relationship.requirement, written_target, &mut targets);
        }
        let assignments = targets
            .into_iter()
            .map(|target| self.with_target(source, relationship, body.clone(), target, index.clone()));
        Ok(assignments.collect())
    }

    /// Merges into `body` an assignment of an abstract node that is mapped onto a requirement of the part `source`.
    fn add_outer_assignment(
        &mut self,
        source: NodeInstance,
        relationship: &FlatRelationship<'t>,
        outer_instance: InstanceId,
        outer: &Relationship,
        body: &mut Value,
    ) -> FlattenResult<()> {
        let tree = self.tree;
        let inner_model = tree.model(source.instance);
        let outer_model = tree.model(outer_instance);

        // The outer relationship type can replace the inner one only if it is the same or derives from it.
        let (is_compatible, derived_type) = match (
            self.inner_relationship_type(source, relationship),
            outer.members.type_id,
        ) {
            (None, _) => (true, None),
            (Some(inner_type), Some(outer_type))
                if outer_model.is_a_across_services(outer_type, inner_model, inner_type) =>
            {
                let is_same = inner_model.is_a_across_services(inner_type, outer_model, outer_type);
                (true, (!is_same).then_some(outer_type))
            }
            _ => (false, None),
        };
        let inherited_values = if derived_type.is_some() {
            InheritedValues::Include
        } else {
            InheritedValues::Omit
        };
        let mut outer_body = self.write_long_notation(outer_instance, outer, inherited_values)?;

        // The type came from the requirement definition of the abstract node, with its defaults and operations. That
        // definition does not apply to the part, so the assignment has to name the type.
        if let Some(id) = derived_type
            && outer.assignment.relationship.is_none()
        {
            let name = Value::Text(self.definitions.type_name(tree.model(ROOT_INSTANCE), outer_model, id));
            match outer_body.get("relationship") {
                Some(_) => outer_body.set_at_keys(&["relationship", "type"], name),
                None => outer_body.set_at_keys(&["relationship"], name),
            }
        }

        let uses_template =
            outer.template.is_some() || relationship.local.is_some_and(|inner| inner.template.is_some());
        for (key, value) in outer_body.entries() {
            match (key.as_text().unwrap_or_default(), body.get("relationship")) {
                ("relationship", existing) if !is_compatible || (existing.is_some() && uses_template) => {
                    let name = tree.flat_node_name(source);
                    let requirement = relationship.requirement;
                    self.note(format!(
                        "`{requirement}` of `{name}` keeps its own relationship, and that of the abstract node is left \
                         out"
                    ));
                }
                ("relationship", Some(existing)) => {
                    body.set_at_keys(&["relationship"], relationship_as_map(existing));
                    overlay(body, Path::of(&["relationship"]), &relationship_as_map(value), 2);
                }
                (keyname, _) => body.set_at_keys(&[keyname], value.clone()),
            }
        }
        Ok(())
    }

    /// The relationship type that `source` asks for in its own assignment, or else in its requirement definition.
    pub fn inner_relationship_type(&self, source: NodeInstance, relationship: &FlatRelationship) -> Option<TypeId> {
        if let Some(inner) = relationship.local {
            return inner.members.type_id;
        }
        let node_type = self.tree.model(source.instance).type_of(source.node)?;
        node_type
            .requirements
            .get(relationship.requirement)?
            .relationship
            .type_id
    }

    /// Rewrites an assignment as a map, so that `host: server` gives `{ node: server }`.
    fn write_long_notation(
        &mut self,
        instance: InstanceId,
        relationship: &Relationship,
        inherited_values: InheritedValues,
    ) -> FlattenResult<Value> {
        let owner = Owner::Relationship(relationship.id);
        let written = relationship.assignment.body();
        let mut body = match self.rewrite(instance, written, owner)? {
            Some(map) if written.as_map().is_some() => map,
            Some(target) if !written.is_null() => Value::map([("node", target)]),
            _ => Value::map([]),
        };

        // A relationship template that reads `SOURCE` or `TARGET` may need other values for each relationship that uses
        // it. If it does here, the assignment gets its own copy of the template.
        let template_name = relationship.template.as_ref();
        let template = template_name.and_then(|name| self.service_entry(instance, "relationship_templates", name));
        if let Some(template) = template {
            let for_this_use = self.rewrite(instance, template, owner)?;
            if for_this_use != self.rewrite(instance, template, Owner::Service)? {
                body.set_at_keys(&["relationship"], for_this_use.unwrap_or(Value::Null));
            }
        }

        // The value of `relationship` as a map. It is written that way only if inherited values are added to it.
        let stated = match (body.get("relationship"), template) {
            (Some(map), _) if map.as_text().is_none() => Some(map.clone()),
            (_, Some(template)) => self.rewrite(instance, template, owner)?,
            (type_name, None) => type_name.map(relationship_as_map),
        };
        let stated = stated.unwrap_or(Value::Null);
        if inherited_values == InheritedValues::Include {
            let mut completed = stated.clone();
            self.add_inherited_values(instance, owner, &mut completed)?;
            if completed != stated {
                body.set_at_keys(&["relationship"], completed);
            }
        }
        Ok(body)
    }

    /// Handles a relationship to a capability that is not mapped. `targets` are the parts that have such a capability.
    /// Keeps as many of them as the requirement allows, and adds a note.
    fn limit_guessed_targets(
        &mut self,
        source: NodeInstance,
        requirement: &Name,
        abstract_target: NodeInstance,
        targets: &mut Vec<RelationshipTarget>,
    ) {
        let tree = self.tree;
        let spare_count = tree.model(source.instance).remaining_capacity(source.node, requirement);
        targets.truncate(usize::try_from(spare_count).unwrap_or(usize::MAX).saturating_add(1));

        let names: Vec<String> = targets
            .iter()
            .map(|target| format!("`{}`", tree.flat_node_name(target.node_instance)))
            .collect();
        let outcome = if names.is_empty() {
            "is left out".to_owned()
        } else {
            format!("now leads to {}", names.join(" and "))
        };
        self.note(format!(
            "`{requirement}` of `{}` ends at a capability of `{}` that is not mapped, and {outcome}",
            tree.flat_node_name(source),
            tree.flat_node_name(abstract_target)
        ));
    }

    /// Sets the target of an assignment. Returns the short notation if the assignment says nothing else.
    fn with_target(
        &self,
        source: NodeInstance,
        relationship: &FlatRelationship,
        mut body: Value,
        target: RelationshipTarget,
        index: Option<Value>,
    ) -> Value {
        let name = Value::text(self.tree.flat_node_name(target.node_instance));
        let has_index = index.is_some();
        match index {
            Some(index) => body.set_at_keys(&["node"], Value::list([name, index]).in_flow()),
            None => body.set_at_keys(&["node"], name),
        }
        if target.capability.is_some() || target.is_guess {
            // These two described the abstract node, and not the part.
            body.take(&Path::of(&["node_filter"]));
            body.take(&Path::of(&["capability"]));
        }

        // Name the capability, unless the requirement would find it anyway.
        let matching = self.matching_capabilities(source, relationship.requirement, target.node_instance);
        let capability_to_name = match (target.capability, &relationship.target) {
            (Some(mapped), _) => (matching.len() > 1).then_some(mapped),
            (None, Some((_, intended))) if body.get("capability").is_none() => {
                let is_later_match = |name: &&Name| matching.iter().skip(1).any(|candidate| candidate == name);
                intended.first().copied().filter(is_later_match)
            }
            _ => None,
        };
        if let Some(capability) = capability_to_name {
            body.set_at_keys(&["capability"], Value::text(capability));
        }

        match body.entries() {
            [(_, node)] if !has_index => node.clone(),
            _ => body.with_key_order(CUSTOMARY_ORDER),
        }
    }

    /// The capabilities of `target` that have the type which a requirement asks for. One that has the name of the
    /// requirement comes first, since it is the likeliest to be picked.
    fn matching_capabilities(&self, source: NodeInstance, requirement: &Name, target: NodeInstance) -> Vec<&'t Name> {
        let source_model = self.tree.model(source.instance);
        let target_model = self.tree.model(target.instance);
        let Some(target_type) = target_model.type_of(target.node) else {
            return Vec::new();
        };
        let wanted_type = source_model
            .type_of(source.node)
            .and_then(|source_type| source_type.requirements.get(requirement)?.capability.type_id());

        let mut names = Vec::new();
        for (name, capability) in &target_type.capabilities {
            let known_types = capability.members.type_id.zip(wanted_type);
            if known_types
                .is_none_or(|(offered, wanted)| target_model.is_a_across_services(offered, source_model, wanted))
            {
                names.push(name);
            }
        }
        names.sort_by_key(|name| *name != requirement);
        names
    }
}

/// The node's own assignment, if nothing is mapped onto it and it keeps both its count and its target.
fn unaffected_assignment<'t>(
    source: NodeInstance,
    relationship: &FlatRelationship<'t>,
    targets: &[RelationshipTarget],
) -> Option<&'t Relationship> {
    let inner = relationship.local?;
    let keeps_count = match (relationship.count, &inner.assignment.count) {
        (Some(count), Some(written_count)) => written_count.text() == Some(&count.to_string()),
        _ => true,
    };
    let written_target = inner.target.node().map(|node| NodeInstance { node, ..source });
    let keeps_target = relationship.target.is_some() == written_target.is_some()
        && targets.iter().map(|target| target.node_instance).eq(written_target);
    (relationship.outer.is_empty() && keeps_count && keeps_target).then_some(inner)
}

/// Expands the value of `relationship: HostedOn` to `{ type: HostedOn }`. A map stays as it is.
fn relationship_as_map(relationship: &Value) -> Value {
    if relationship.as_text().is_some() {
        Value::map([("type", relationship.clone())])
    } else {
        relationship.clone()
    }
}
