//! Whether a node can be the target of a requirement. The checker and the canvas both ask here.

use std::sync::Arc;

use tela_yaml::Name;

use super::{Capability, Requirement, Types, Wanted};
use crate::ast::{Restriction, TypeKind};
use crate::diagnostic::listed;
use crate::project::{Lookup, TypeId};

/// A requirement as one node has it, narrowed by its assignment.
#[derive(Clone, Copy, Debug)]
pub struct Demand<'a> {
    pub source: Option<TypeId>,
    pub requirement: &'a Requirement,
    pub relationship: Option<TypeId>,
    /// The capability that the assignment asks for.
    pub capability: &'a Wanted,
}

impl<'a> Demand<'a> {
    /// The requirement with nothing assigned yet.
    pub fn open(source: Option<TypeId>, requirement: &'a Requirement) -> Self {
        Self {
            source,
            requirement,
            relationship: requirement.relationship.of,
            capability: &Wanted::Any,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Misfit {
    /// The target is not of this node type.
    NodeType(TypeId),
    /// The target lacks this capability.
    Lacks(Wanted),
    /// The capability that the assignment names is not the one that the requirement wants.
    OtherCapability(Name, Wanted),
    /// This capability does not accept the source's node type, but only these.
    RefusesSource(Name, Vec<TypeId>),
    /// This capability does not accept the relationship type.
    RefusesRelationship(Name, TypeId),
    /// This relationship type does not allow the source, the target or its capability.
    Relationship(TypeId, Restriction),
}

impl Types {
    /// The capabilities of a node type that fulfil a demand. What is unknown fits, and may give none.
    pub fn fit(&self, demand: Demand, target: TypeId) -> Result<Vec<&Arc<Capability>>, Misfit> {
        let mut found: Vec<&Arc<Capability>> = self[target].capabilities.values().collect();
        let is_open = !self[target].members.is_complete;
        let mut narrow = |keep: &dyn Fn(&Capability) -> bool, misfit: &dyn Fn(&Name) -> Misfit| {
            let first = found
                .first()
                .map(|capability| &capability.name)
                .unwrap_or(&demand.requirement.name)
                .clone();
            found.retain(|capability| keep(capability));
            if found.is_empty() && !is_open {
                Err(misfit(&first))
            } else {
                Ok(())
            }
        };
        let wanted = &demand.requirement.capability;
        if *demand.capability != Wanted::Any {
            narrow(&|capability| self.is_wanted(capability, demand.capability), &|_| {
                Misfit::Lacks(demand.capability.clone())
            })?;
            narrow(&|capability| self.is_wanted(capability, wanted), &|name| {
                Misfit::OtherCapability(name.clone(), wanted.clone())
            })?;
        } else if *wanted != Wanted::Any {
            narrow(&|capability| self.is_wanted(capability, wanted), &|_| {
                Misfit::Lacks(wanted.clone())
            })?;
        }
        if let Some(node) = demand.requirement.node.filter(|&node| !self.is_a(target, node)) {
            return Err(Misfit::NodeType(node));
        }
        if self[target].capabilities.is_empty() {
            return Ok(Vec::new());
        }
        if let Some(source) = demand.source {
            narrow(
                &|capability| capability.members.allows(Restriction::SourceNodes, source, self),
                &|name| {
                    let own = self[target]
                        .capabilities
                        .get(name)
                        .and_then(|capability| capability.members.restrictions.get(&Restriction::SourceNodes));
                    Misfit::RefusesSource(
                        name.clone(),
                        own.into_iter().flatten().filter_map(|lookup| lookup.found()).collect(),
                    )
                },
            )?;
        }
        if let Some(id) = demand.relationship {
            let relationship = &self[id].members;
            let ends = [
                (Restriction::SourceNodes, demand.source),
                (Restriction::TargetNodes, Some(target)),
            ];
            if let Some((end, _)) = ends
                .into_iter()
                .find(|&(end, node)| node.is_some_and(|node| !relationship.allows(end, node, self)))
            {
                return Err(Misfit::Relationship(id, end));
            }
            let allows = |candidate: TypeId| relationship.allows(Restriction::Capabilities, candidate, self);
            let names_target = self[target].members.is_complete && allows(target);
            narrow(
                &|capability| names_target || capability.members.of.is_none_or(allows),
                &|_| Misfit::Relationship(id, Restriction::Capabilities),
            )?;
            narrow(
                &|capability| capability.members.allows(Restriction::Relationships, id, self),
                &|name| Misfit::RefusesRelationship(name.clone(), id),
            )?;
        }
        Ok(found)
    }

    /// The node type that the source of a demand would have to derive from for a target to accept it.
    pub fn wanted_source(&self, demand: Demand, target: TypeId) -> Option<TypeId> {
        if let Err(Misfit::RefusesSource(_, accepted)) = self.fit(demand, target) {
            accepted.first().copied()
        } else {
            None
        }
    }

    /// Whether a type would keep all that it inherits if it had another parent.
    pub fn can_derive(&self, id: TypeId, parent: TypeId) -> bool {
        !self.is_a(parent, id)
            && self[id]
                .lineage
                .parent()
                .is_none_or(|present| self.is_a(parent, present))
    }

    pub fn is_wanted(&self, capability: &Capability, wanted: &Wanted) -> bool {
        match wanted {
            Wanted::OfType(wanted) => capability.members.of.is_none_or(|actual| self.is_a(actual, *wanted)),
            Wanted::Named(name) => capability.name == *name,
            Wanted::Any => true,
        }
    }

    /// Why a target does not fit, as the rest of a sentence that starts with the target.
    pub fn explain(&self, misfit: &Misfit, demand: Demand) -> String {
        let wanted = |wanted: &Wanted| match wanted {
            Wanted::OfType(id) => format!("of type `{}`", self.name(*id)),
            Wanted::Named(name) => format!("named `{name}`"),
            Wanted::Any => "at all".to_owned(),
        };
        let source = demand.source.map_or("", |id| self.name(id));
        match misfit {
            Misfit::NodeType(id) => format!("is not of type `{}`", self.name(*id)),
            Misfit::Lacks(capability) => format!("has no capability {}", wanted(capability)),
            Misfit::OtherCapability(name, capability) => {
                format!("offers `{name}`, which is not {}", wanted(capability))
            }
            Misfit::RefusesSource(name, accepted) => {
                let accepted = listed(accepted.iter().map(|&id| self.name(id).as_str()))
                    .map(|list| format!(", only what derives from {list}"));
                format!(
                    "does not accept a `{source}` at its capability `{name}`{}",
                    accepted.unwrap_or_default()
                )
            }
            Misfit::RefusesRelationship(name, id) => {
                format!("does not accept `{}` at its capability `{name}`", self.name(*id))
            }
            Misfit::Relationship(id, Restriction::SourceNodes) => {
                format!("cannot be reached by `{}` from a `{source}`", self.name(*id))
            }
            Misfit::Relationship(id, _) => format!("is not a valid target of `{}`", self.name(*id)),
        }
    }

    /// What an assignment's `capability` means: a capability of the target if it has one so named, or else a type.
    pub fn wanted(&self, name: &Name, target: Option<TypeId>) -> Wanted {
        let is_named = target.is_some_and(|target| self[target].capabilities.contains_key(name));
        match self.lookup(name, TypeKind::Capability) {
            Lookup::Found(id) if !is_named => Wanted::OfType(id),
            Lookup::Unknown if !is_named => Wanted::Any,
            _ => Wanted::Named(name.clone()),
        }
    }
}
