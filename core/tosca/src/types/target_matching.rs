//! Whether a node can be the target of a requirement. The checks, the edits and the canvas all use this one test.

use std::sync::Arc;

use tela_yaml::Name;

use super::{Capability, CapabilitySelector, Requirement, Types};
use crate::ast::{Restriction, TypeKind};
use crate::diagnostic::list_alternatives;
use crate::project::{Lookup, TypeId};

/// Everything that decides which nodes can fulfil a requirement: its definition, the node that has it, and what its
/// assignment adds.
#[derive(Clone, Copy, Debug)]
pub struct TargetCriteria<'a> {
    /// The type of the node that has the requirement, if that is known.
    pub source_type: Option<TypeId>,
    /// The definition of the requirement.
    pub requirement: &'a Requirement,
    /// The type of the relationship, from the assignment or else from the definition.
    pub relationship_type: Option<TypeId>,
    /// The capability that the assignment asks for. The one that the definition asks for applies as well.
    pub assigned_capability: &'a CapabilitySelector,
}

impl<'a> TargetCriteria<'a> {
    /// The criteria of a requirement that has no assignment yet.
    pub fn unassigned(source_type: Option<TypeId>, requirement: &'a Requirement) -> Self {
        Self {
            source_type,
            requirement,
            relationship_type: requirement.relationship.type_id,
            assigned_capability: &CapabilitySelector::Any,
        }
    }
}

/// Why a node cannot be the target of a requirement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TargetMismatch {
    /// The target is not of this node type.
    WrongNodeType(TypeId),
    /// The target does not have this capability.
    MissingCapability(CapabilitySelector),
    /// The assignment selects the named capability, which is not the one that the definition asks for.
    WrongCapability(Name, CapabilitySelector),
    /// The named capability does not accept the node type of the source, but only the listed types.
    InvalidSourceType(Name, Vec<TypeId>),
    /// The named capability does not accept this relationship type.
    InvalidRelationshipType(Name, TypeId),
    /// This restriction of this relationship type excludes the source, the target or the target's capability.
    RestrictedByRelationship(TypeId, Restriction),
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
        mismatch: impl FnOnce(Name) -> TargetMismatch,
    ) -> Result<(), TargetMismatch> {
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
    pub fn matching_capabilities(
        &self,
        criteria: TargetCriteria,
        target: TypeId,
    ) -> Result<Vec<&Arc<Capability>>, TargetMismatch> {
        let mut candidates = Candidates {
            remaining: self[target].capabilities.values().collect(),
            is_complete: self[target].members.is_complete,
            requirement_name: &criteria.requirement.name,
        };
        self.match_capability(criteria, &mut candidates)?;

        if let Some(node_type) = criteria.requirement.node
            && !self.is_a(target, node_type)
        {
            return Err(TargetMismatch::WrongNodeType(node_type));
        }
        if self[target].capabilities.is_empty() {
            return Ok(Vec::new());
        }

        if let Some(source) = criteria.source_type {
            candidates.retain(
                |capability| capability.members.allows(Restriction::SourceNodes, source, self),
                |name| {
                    let valid_types = self.valid_source_types(target, &name);
                    TargetMismatch::InvalidSourceType(name, valid_types)
                },
            )?;
        }
        if let Some(relationship) = criteria.relationship_type {
            self.match_relationship(relationship, criteria.source_type, target, &mut candidates)?;
        }
        Ok(candidates.remaining)
    }

    /// Applies the `capability` of the assignment, and then that of the definition.
    fn match_capability(&self, criteria: TargetCriteria, candidates: &mut Candidates) -> Result<(), TargetMismatch> {
        let assigned = criteria.assigned_capability;
        let defined = &criteria.requirement.capability;
        let matches_definition = |capability: &Capability| self.capability_matches(capability, defined);

        if *assigned != CapabilitySelector::Any {
            candidates.retain(
                |capability| self.capability_matches(capability, assigned),
                |_| TargetMismatch::MissingCapability(assigned.clone()),
            )?;
            candidates.retain(matches_definition, |name| {
                TargetMismatch::WrongCapability(name, defined.clone())
            })?;
        } else if *defined != CapabilitySelector::Any {
            candidates.retain(matches_definition, |_| {
                TargetMismatch::MissingCapability(defined.clone())
            })?;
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
    ) -> Result<(), TargetMismatch> {
        let allows = |restriction, id| self[relationship].members.allows(restriction, id, self);
        if source.is_some_and(|source| !allows(Restriction::SourceNodes, source)) {
            return Err(TargetMismatch::RestrictedByRelationship(
                relationship,
                Restriction::SourceNodes,
            ));
        }
        if !allows(Restriction::TargetNodes, target) {
            return Err(TargetMismatch::RestrictedByRelationship(
                relationship,
                Restriction::TargetNodes,
            ));
        }

        // Many 1.x files list node types under `valid_target_types`, which is meant for capability types.
        let lists_node_type = self[target].members.is_complete && allows(Restriction::Capabilities, target);
        candidates.retain(
            |capability| {
                lists_node_type
                    || capability
                        .members
                        .type_id
                        .is_none_or(|id| allows(Restriction::Capabilities, id))
            },
            |_| TargetMismatch::RestrictedByRelationship(relationship, Restriction::Capabilities),
        )?;
        candidates.retain(
            |capability| {
                capability
                    .members
                    .allows(Restriction::Relationships, relationship, self)
            },
            |name| TargetMismatch::InvalidRelationshipType(name, relationship),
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
    pub fn required_source_type(&self, criteria: TargetCriteria, target: TypeId) -> Option<TypeId> {
        match self.matching_capabilities(criteria, target) {
            Err(TargetMismatch::InvalidSourceType(_, valid_types)) => valid_types.first().copied(),
            _ => None,
        }
    }

    /// Whether a capability has the name or the type that a selector asks for. An unknown type matches any type.
    pub fn capability_matches(&self, capability: &Capability, selector: &CapabilitySelector) -> bool {
        match selector {
            CapabilitySelector::OfType(expected) => capability
                .members
                .type_id
                .is_none_or(|actual| self.is_a(actual, *expected)),
            CapabilitySelector::Named(name) => capability.name == *name,
            CapabilitySelector::Any => true,
        }
    }

    /// What the `capability` of an assignment means: the target's capability of that name, or else a capability type.
    pub fn capability_selector(&self, name: &Name, target: Option<TypeId>) -> CapabilitySelector {
        if target.is_some_and(|target| self[target].capabilities.contains_key(name)) {
            return CapabilitySelector::Named(name.clone());
        }
        match self.lookup(name, TypeKind::Capability) {
            Lookup::Found(id) => CapabilitySelector::OfType(id),
            Lookup::Unknown => CapabilitySelector::Any,
            Lookup::Undefined => CapabilitySelector::Named(name.clone()),
        }
    }

    /// A mismatch in words, to follow the name of the target in a sentence: "has no capability named `host`".
    pub fn explain_mismatch(&self, mismatch: &TargetMismatch, criteria: TargetCriteria) -> String {
        let source = criteria.source_type.map_or("", |id| self.name(id));
        match mismatch {
            TargetMismatch::WrongNodeType(id) => format!("is not of type `{}`", self.name(*id)),
            TargetMismatch::MissingCapability(selector) => {
                format!("has no capability {}", self.describe_selector(selector))
            }
            TargetMismatch::WrongCapability(name, selector) => {
                format!("offers `{name}`, which is not {}", self.describe_selector(selector))
            }
            TargetMismatch::InvalidSourceType(name, valid_types) => {
                let alternatives = match list_alternatives(valid_types.iter().map(|&id| self.name(id).as_str())) {
                    Some(list) => format!(", only what derives from {list}"),
                    None => String::new(),
                };
                format!("does not accept a `{source}` at its capability `{name}`{alternatives}")
            }
            TargetMismatch::InvalidRelationshipType(name, id) => {
                format!("does not accept `{}` at its capability `{name}`", self.name(*id))
            }
            TargetMismatch::RestrictedByRelationship(id, Restriction::SourceNodes) => {
                format!("cannot be reached by `{}` from a `{source}`", self.name(*id))
            }
            TargetMismatch::RestrictedByRelationship(id, _) => format!("is not a valid target of `{}`", self.name(*id)),
        }
    }

    fn describe_selector(&self, selector: &CapabilitySelector) -> String {
        match selector {
            CapabilitySelector::OfType(id) => format!("of type `{}`", self.name(*id)),
            CapabilitySelector::Named(name) => format!("named `{name}`"),
            CapabilitySelector::Any => "at all".to_owned(),
        }
    }
}
