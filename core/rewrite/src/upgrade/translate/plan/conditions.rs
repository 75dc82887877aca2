//! Translates the condition clauses of triggers and workflows (1.3 section 3.6.25) to boolean expressions.
//!
//! In 1.x the context says whose attributes a condition tests. In 2.0 each test has a path. So for a step whose target
//! is `server`, `state: [equal: started]` becomes `$equal: [{ $get_attribute: [server, state] }, started]`.

use tela_tosca::ast::condition::{call, join_conditions};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Memberships, NodeId, Owner};
use tela_tosca::types::{Members, Schema};
use tela_yaml::{Entry, Node, Value};

use crate::upgrade::translate::Translator;
use crate::upgrade::translate::constraints::TestedValue;

/// A node, a capability or a relationship whose attributes a condition tests.
pub(super) struct ConditionSubject<'a> {
    /// The 2.0 steps that lead to it.
    path: Vec<Value>,
    /// Its members, if its type is known.
    members: Option<&'a Members>,
}

impl<'a> ConditionSubject<'a> {
    /// The subject that further steps lead to from this one. `members` are those of the new subject.
    pub fn follow(&self, steps: &[&str], members: Option<&'a Members>) -> Self {
        Self {
            path: self.path_with(steps),
            members,
        }
    }

    fn path_with(&self, steps: &[&str]) -> Vec<Value> {
        self.path
            .iter()
            .cloned()
            .chain(steps.iter().copied().map(Value::text))
            .collect()
    }
}

impl<'a> Translator<'a> {
    /// The node that has a name, or else the nodes in the group of that name.
    pub(super) fn nodes_named(&self, name: &str) -> Vec<NodeId> {
        let topology = self.model.topology;
        if let Some(id) = topology.node_id(name) {
            return vec![id];
        }
        let memberships = Memberships::new(topology);
        let Some(group) = memberships.group(name) else {
            return Vec::new();
        };
        memberships
            .transitive_members(group)
            .into_iter()
            .filter_map(|member| topology.node_id(member))
            .collect()
    }

    pub(super) fn node_subject(&self, id: NodeId) -> ConditionSubject<'a> {
        ConditionSubject {
            path: vec![Value::text(self.model.topology.name(id))],
            members: self.model.type_of(id).map(|node_type| &*node_type.members),
        }
    }

    /// The relationships of one requirement of a node, each with the type of its target. If the node does not assign
    /// the requirement, there is one subject for the relationship that its definition describes.
    pub(super) fn relationship_subjects(
        &self,
        id: NodeId,
        requirement: &str,
    ) -> Vec<(ConditionSubject<'a>, Option<TypeId>)> {
        let topology = self.model.topology;
        let definition = self
            .model
            .type_of(id)
            .and_then(|node_type| node_type.requirements.get(requirement));

        let mut relationships: Vec<(&Members, Option<TypeId>)> = topology
            .relationships_of(id)
            .filter(|relationship| relationship.assignment.name.as_str() == requirement)
            .map(|relationship| (&*relationship.members, topology.target_type(relationship.target)))
            .collect();
        if relationships.is_empty()
            && let Some(definition) = definition
        {
            relationships.push((&definition.relationship, None));
        }

        let needs_index =
            relationships.len() > 1 || definition.is_some_and(|definition| definition.count.max != Some(1));
        let defined_target_type = definition.and_then(|definition| definition.node);
        let mut subjects = Vec::new();
        for (index, (members, target_type)) in relationships.into_iter().enumerate() {
            let mut subject = self
                .node_subject(id)
                .follow(&["RELATIONSHIP", requirement], Some(members));
            if needs_index {
                subject.path.push(Value::literal(index));
            }
            subjects.push((subject, target_type.or(defined_target_type)));
        }
        subjects
    }

    /// Translates a list of condition clauses once for each subject. Returns `None` if there is no subject, or if 2.0
    /// cannot express the clauses.
    pub(super) fn translate_clauses_for_each(
        &mut self,
        clauses: &Node,
        subjects: &[ConditionSubject],
    ) -> Option<Vec<Vec<Value>>> {
        if subjects.is_empty() {
            return None;
        }
        subjects
            .iter()
            .map(|subject| self.translate_clauses(clauses, subject))
            .collect()
    }

    /// The conditions that must all hold for a list of clauses to hold. Returns `None` if it is not such a list, or if
    /// 2.0 cannot express one of them.
    fn translate_clauses(&mut self, clauses: &Node, subject: &ConditionSubject) -> Option<Vec<Value>> {
        let mut conditions = Vec::new();
        for item in items_or_self(clauses) {
            for clause in item.as_map()? {
                conditions.extend(self.translate_clause(clause, subject)?);
            }
        }
        Some(conditions)
    }

    fn translate_clause(&mut self, Entry { key, value }: &Entry, subject: &ConditionSubject) -> Option<Vec<Value>> {
        match key.text()? {
            "and" | "assert" => self.translate_clauses(value, subject),
            // `not` holds if any of its clauses is false (1.3 section 3.6.25.2.3).
            "not" => {
                let all_hold = join_conditions("and", self.translate_clauses(value, subject)?)?;
                Some(vec![call("not", [all_hold])])
            }
            "or" => {
                let mut alternatives = Vec::new();
                for item in items_or_self(value) {
                    alternatives.push(join_conditions("and", self.translate_clauses(item, subject)?)?);
                }
                Some(vec![join_conditions("or", alternatives)?])
            }
            attribute => self.translate_assertion(attribute, value, subject),
        }
    }

    /// Translates the clause `attribute: constraints`.
    fn translate_assertion(
        &mut self,
        attribute: &str,
        constraints: &Node,
        subject: &ConditionSubject,
    ) -> Option<Vec<Value>> {
        // A 2.0 expression can read only an attribute that is defined.
        let schema = match subject.members {
            Some(members) if members.is_complete => &members.attribute(attribute)?.schema,
            _ => Schema::unknown(),
        };
        let expression = &call("get_attribute", subject.path_with(&[attribute]));
        let tested = TestedValue {
            expression,
            schema,
            owner: Owner::Service,
        };

        let mut conditions = Vec::new();
        for constraint in items_or_self(constraints) {
            // A value alone means `equal` (1.3 section 3.6.3.3).
            if constraint.as_map().is_none() {
                conditions.extend(self.translate_constraint("equal", tested, constraint)?);
            }
            for Entry { key, value } in constraint.entries() {
                conditions.extend(self.translate_constraint(key.text()?, tested, value)?);
            }
        }
        Some(conditions)
    }
}

/// The items of a list, or else the node itself. A single clause or constraint needs no list (1.3 section 3.6.25.6).
fn items_or_self(node: &Node) -> &[Node] {
    node.as_list().unwrap_or(std::slice::from_ref(node))
}
