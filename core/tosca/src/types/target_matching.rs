//! Whether a node can be the target of a requirement. The checks, the edits and the canvas all use this one test.

use std::sync::Arc;

use tela_yaml::Name;

use super::{Capability, Requirement, Types, Wanted};
use crate::ast::{Restriction, TypeKind};
use crate::diagnostic::listed;
use crate::project::{Lookup, TypeId};

/// Everything that decides which nodes can fulfil a requirement: its definition, the node that has it, and what its
/// assignment adds.
#[derive(Clone, Copy, Debug)]
// RENAME: TargetCriteria
pub struct Demand<'a> {
    /// The type of the node that has the requirement, if that is known.
    // RENAME: source_type
    pub source: Option<TypeId>,
    /// The definition of the requirement.
    pub requirement: &'a Requirement,
    /// The type of the relationship, from the assignment or else from the definition.
    // RENAME: relationship_type
    pub relationship: Option<TypeId>,
    /// The capability that the assignment asks for. The one that the definition asks for applies as well.
    // RENAME: assigned_capability
    pub capability: &'a Wanted,
}

impl<'a> Demand<'a> {
    /// The criteria of a requirement that has no assignment yet.
    // RENAME: unassigned
    pub fn open(source: Option<TypeId>, requirement: &'a Requirement) -> Self {
        Self {
            source,
            requirement,
            relationship: requirement.relationship.of,
            capability: &Wanted::Any,
        }
    }
}

/// Why a node cannot be the target of a requirement.
#[derive(Clone, Debug, PartialEq, Eq)]
// RENAME: TargetMismatch
pub enum Misfit {
    /// The target is not of this node type.
    // RENAME: WrongNodeType
    NodeType(TypeId),
    /// The target does not have this capability.
    // RENAME: MissingCapability
    Lacks(Wanted),
    /// The assignment selects the named capability, which is not the one that the definition asks for.
    // RENAME: WrongCapability
    OtherCapability(Name, Wanted),
    /// The named capability does not accept the node type of the source, but only the listed types.
    // RENAME: InvalidSourceType
    RefusesSource(Name, Vec<TypeId>),
    /// The named capability does not accept this relationship type.
    // RENAME: InvalidRelationshipType
    RefusesRelationship(Name, TypeId),
    /// This restriction of this relationship type excludes the source, the target or the target's capability.
    // RENAME: RestrictedByRelationship
    Relationship(TypeId, Restriction),
}

/// The capabilities of a target that have passed every test so far.
struct Candidates<'a, 'n> {
    remaining: Vec<&'a Arc<Capability>>,
    /// Whether all the capabilities of the target are known. If not, an unknown one may pass any test.
    is_complete: bool,
    /// The name that a mismatch gives if the target has no capability at all.
    requirement_name: &'n Name,
}

impl Candidates<'_, '_> {
    /// Keeps the capabilities that pass a test. If none does, the error is made from the name of the first that failed.
    fn retain(
        &mut self,
        passes: impl Fn(&Capability) -> bool,
        mismatch: impl FnOnce(Name) -> Misfit,
    ) -> Result<(), Misfit> {
        let first = self.remaining.first().copied();
        self.remaining.retain(|capability| passes(capability));
        if self.remaining.is_empty() && self.is_complete {
            let name = first.map_or(self.requirement_name, |capability| &capability.name);
            return Err(mismatch(name.clone()));
        }
        Ok(())
    }
}

impl Types {
    /// The capabilities of the node type `target` that can fulfil a requirement, or why there are none.
    ///
    /// Whatever is unknown is assumed to match, so the list may be empty although there is no error.
    // RENAME: matching_capabilities
    pub fn fit(&self, criteria: Demand, target: TypeId) -> Result<Vec<&Arc<Capability>>, Misfit> {
        let mut candidates = Candidates {
            remaining: self[target].capabilities.values().collect(),
            is_complete: self[target].members.is_complete,
            requirement_name: &criteria.requirement.name,
        };
        self.match_capability(criteria, &mut candidates)?;

        if let Some(node_type) = criteria.requirement.node
            && !self.is_a(target, node_type)
        {
            return Err(Misfit::NodeType(node_type));
        }
        if self[target].capabilities.is_empty() {
            return Ok(Vec::new());
        }

        if let Some(source) = criteria.source {
            candidates.retain(
                |capability| capability.members.allows(Restriction::SourceNodes, source, self),
                |name| {
                    let valid_types = self.valid_source_types(target, &name);
                    Misfit::RefusesSource(name, valid_types)
                },
            )?;
        }
        if let Some(relationship) = criteria.relationship {
            self.match_relationship(relationship, criteria.source, target, &mut candidates)?;
        }
        Ok(candidates.remaining)
    }

    /// Applies the `capability` of the assignment, and then that of the definition.
    fn match_capability(&self, criteria: Demand, candidates: &mut Candidates) -> Result<(), Misfit> {
        let assigned = criteria.capability;
        let defined = &criteria.requirement.capability;
        let matches_definition = |capability: &Capability| self.is_wanted(capability, defined);

        if *assigned != Wanted::Any {
            candidates.retain(
                |capability| self.is_wanted(capability, assigned),
                |_| Misfit::Lacks(assigned.clone()),
            )?;
            candidates.retain(matches_definition, |name| {
                Misfit::OtherCapability(name, defined.clone())
            })?;
        } else if *defined != Wanted::Any {
            candidates.retain(matches_definition, |_| Misfit::Lacks(defined.clone()))?;
        }
        Ok(())
    }

    /// Applies the restrictions of a relationship type, and those that the capabilities put on relationship types.
    fn match_relationship(
        &self,
        relationship: TypeId,
        source: Option<TypeId>,
        target: TypeId,
        candidates: &mut Candidates,
    ) -> Result<(), Misfit> {
        let allows = |restriction, id| self[relationship].members.allows(restriction, id, self);
        if source.is_some_and(|source| !allows(Restriction::SourceNodes, source)) {
            return Err(Misfit::Relationship(relationship, Restriction::SourceNodes));
        }
        if !allows(Restriction::TargetNodes, target) {
            return Err(Misfit::Relationship(relationship, Restriction::TargetNodes));
        }

        // Many 1.x files list node types under `valid_target_types`, which is meant for capability types.
        let lists_node_type = self[target].members.is_complete && allows(Restriction::Capabilities, target);
        candidates.retain(
            |capability| {
                lists_node_type
                    || capability
                        .members
                        .of
                        .is_none_or(|id| allows(Restriction::Capabilities, id))
            },
            |_| Misfit::Relationship(relationship, Restriction::Capabilities),
        )?;
        candidates.retain(
            |capability| {
                capability
                    .members
                    .allows(Restriction::Relationships, relationship, self)
            },
            |name| Misfit::RefusesRelationship(name, relationship),
        )
    }

    fn valid_source_types(&self, node_type: TypeId, capability: &Name) -> Vec<TypeId> {
        match self[node_type].capabilities.get(capability) {
            Some(capability) => capability.members.allowed_types(Restriction::SourceNodes).collect(),
            None => Vec::new(),
        }
    }

    /// If `target` is ruled out by the type of the source, a node type that the source could derive from to be
    /// accepted.
    // RENAME: required_source_type
    pub fn wanted_source(&self, criteria: Demand, target: TypeId) -> Option<TypeId> {
        match self.fit(criteria, target) {
            Err(Misfit::RefusesSource(_, valid_types)) => valid_types.first().copied(),
            _ => None,
        }
    }

    /// Whether a capability has the name or the type that a selector asks for. An unknown type matches any type.
    // RENAME: capability_matches
    pub fn is_wanted(&self, capability: &Capability, selector: &Wanted) -> bool {
        match selector {
            Wanted::OfType(expected) => capability.members.of.is_none_or(|actual| self.is_a(actual, *expected)),
            Wanted::Named(name) => capability.name == *name,
            Wanted::Any => true,
        }
    }

    /// What the `capability` of an assignment means: the target's capability of that name, or else a capability type.
    // RENAME: capability_selector
    pub fn wanted(&self, name: &Name, target: Option<TypeId>) -> Wanted {
        if target.is_some_and(|target| self[target].capabilities.contains_key(name)) {
            return Wanted::Named(name.clone());
        }
        match self.lookup(name, TypeKind::Capability) {
            Lookup::Found(id) => Wanted::OfType(id),
            Lookup::Unknown => Wanted::Any,
            Lookup::Undefined => Wanted::Named(name.clone()),
        }
    }

    /// A mismatch in words, to follow the name of the target in a sentence: "has no capability named `host`".
    // RENAME: explain_mismatch
    pub fn explain(&self, mismatch: &Misfit, criteria: Demand) -> String {
        let source = criteria.source.map_or("", |id| self.name(id));
        match mismatch {
            Misfit::NodeType(id) => format!("is not of type `{}`", self.name(*id)),
            Misfit::Lacks(selector) => format!("has no capability {}", self.describe_selector(selector)),
            Misfit::OtherCapability(name, selector) => {
                format!("offers `{name}`, which is not {}", self.describe_selector(selector))
            }
            Misfit::RefusesSource(name, valid_types) => {
                let alternatives = match listed(valid_types.iter().map(|&id| self.name(id).as_str())) {
                    Some(list) => format!(", only what derives from {list}"),
                    None => String::new(),
                };
                format!("does not accept a `{source}` at its capability `{name}`{alternatives}")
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

    fn describe_selector(&self, selector: &Wanted) -> String {
        match selector {
            Wanted::OfType(id) => format!("of type `{}`", self.name(*id)),
            Wanted::Named(name) => format!("named `{name}`"),
            Wanted::Any => "at all".to_owned(),
        }
    }
}
