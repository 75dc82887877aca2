//! `connected_to` and `not_connected_to`: a node has, or has not, a relationship to a node of a type.

use tela_tosca::topology::{Owner, Relationship, Target};

use super::{Subject, TypeMatch, Verdict, Violation};

/// The relationships that a rule is about.
pub(super) struct Connections<'a> {
    pub target_type: TypeMatch<'a>,
    /// With `None`, a relationship of any type counts.
    pub relationship_type: Option<TypeMatch<'a>>,
}

impl Connections<'_> {
    pub fn judge_required(&self, subjects: &[Subject]) -> Vec<Verdict> {
        let judge = |subject: &Subject| match self.find(subject) {
            (found, _) if !found.is_empty() => Verdict::Met,
            (_, false) => Verdict::Undecided,
            (_, true) => {
                let finding = format!("{} is not connected to {}", subject.describe(), self.describe());
                Verdict::broken(subject.name_span(), finding)
            }
        };
        subjects.iter().map(judge).collect()
    }

    pub fn judge_forbidden(&self, subjects: &[Subject]) -> Vec<Verdict> {
        let judge = |subject: &Subject| match self.find(subject) {
            (found, true) if found.is_empty() => Verdict::Met,
            (found, false) if found.is_empty() => Verdict::Undecided,
            (found, _) => Verdict::Broken(found.iter().map(|found| self.violation(subject, found)).collect()),
        };
        subjects.iter().map(judge).collect()
    }

    /// The connections of a subject, and whether it is certain to have no others.
    fn find<'s>(&self, subject: &Subject<'s>) -> (Vec<&'s Relationship>, bool) {
        let mut found = Vec::new();
        let mut is_certain = true;
        for relationship in subject.model.topology.relationships_of(subject.node) {
            if matches!(subject.owner, Owner::Relationship(id) if id != relationship.id) {
                continue;
            }
            let has_type = self.relationship_type.as_ref().map_or(Some(true), |wanted| {
                // A requirement need not name a relationship type.
                relationship
                    .members
                    .type_id
                    .map_or(Some(false), |id| wanted.test(Some(id)))
            });
            let has_target = match relationship.target {
                Target::Node(node) => self.target_type.test(subject.model.topology[node].type_id),
                // The node that is chosen at deployment may be of a derived type.
                Target::OfType(id) => self.target_type.includes(Some(id)).then_some(true),
                Target::Unspecified | Target::Unknown => None,
            };
            match (has_type, has_target) {
                (Some(true), Some(true)) => found.push(relationship),
                (Some(false), _) | (_, Some(false)) => {}
                _ => is_certain = false,
            }
        }
        (found, is_certain)
    }

    fn violation(&self, subject: &Subject, relationship: &Relationship) -> Violation {
        let assignment = &relationship.assignment;
        let target = assignment.node.as_ref().unwrap_or(&assignment.key);
        let finding = format!("{} is connected to `{target}`, {}", subject.describe(), self.describe());
        Violation::new(subject.span_or_node_name(target.span()), finding)
    }

    fn describe(&self) -> String {
        let target = format!("a node of the type `{}`", self.target_type.name);
        match &self.relationship_type {
            Some(relationship_type) => format!("{target}, by `{}`", relationship_type.name),
            None => target,
        }
    }
}
