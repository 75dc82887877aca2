//! The conditions of triggers and workflows. In 1.x their context says what they are about, and in 2.0 a path does.

use std::sync::Arc;

use tela_tosca::ast::condition::{call, junction};
use tela_tosca::ast::{Activity, ActivityKind, Grouping, Trigger, TypeKind, Workflow, WorkflowStep};
use tela_tosca::project::TypeId;
use tela_tosca::topology::{Memberships, NodeId, Owner};
use tela_tosca::types::{Members, Schema};
use tela_yaml::{Entry, Name, Node, Value};

use super::constraints::Operand;
use super::upgrader::{EntryAction, Upgrader};

/// A node, a capability or a relationship whose attributes a condition is about.
#[derive(Clone)]
struct Subject<'a> {
    path: Vec<Value>,
    /// None if its type is not known.
    members: Option<&'a Members>,
}

impl<'a> Subject<'a> {
    fn then(&self, words: &[&str], members: Option<&'a Members>) -> Self {
        Self {
            path: self
                .path
                .iter()
                .cloned()
                .chain(words.iter().copied().map(Value::text))
                .collect(),
            members,
        }
    }
}

impl<'a> Upgrader<'a> {
    /// The node of a name, or the nodes in the group of that name.
    fn nodes_named(&self, name: &str) -> Vec<NodeId> {
        let topology = self.model.topology;
        if let Some(id) = topology.node_id(name) {
            return vec![id];
        }
        let memberships = Memberships::new(topology);
        let members = memberships
            .group(name)
            .into_iter()
            .flat_map(|group| memberships.reach(group));
        members.filter_map(|member| topology.node_id(member)).collect()
    }

    fn node_subject(&self, id: NodeId) -> Subject<'a> {
        let members = self.model.type_of(id).map(|of| &*of.members);
        Subject {
            path: vec![Value::text(self.model.topology.name(id))],
            members,
        }
    }

    /// The relationships of one requirement of a node, each with the type of its target.
    fn relationship_subjects(&self, id: NodeId, requirement: &str) -> Vec<(Subject<'a>, Option<TypeId>)> {
        let topology = self.model.topology;
        let definition = self.model.type_of(id).and_then(|of| of.requirements.get(requirement));
        let usual_target = definition.and_then(|definition| definition.node);
        let assigned = topology
            .relationships_of(id)
            .filter(|other| other.assignment.name.as_str() == requirement);
        let mut all = Vec::from_iter(assigned.map(|other| (&other.members, topology.target_type(other.target))));
        if all.is_empty() {
            all.extend(definition.map(|definition| (&definition.relationship, None)));
        }
        let takes_several = all.len() > 1 || definition.is_some_and(|definition| definition.count.max != Some(1));
        let mut subjects = Vec::new();
        for (index, (members, target)) in all.into_iter().enumerate() {
            let mut subject = self
                .node_subject(id)
                .then(&["RELATIONSHIP", requirement], Some(&**members));
            subject.path.extend(takes_several.then(|| Value::literal(index)));
            subjects.push((subject, target.or(usual_target)));
        }
        subjects
    }

    pub(super) fn settle_triggers(&mut self, policy: &Grouping) {
        let targets = Vec::from_iter(policy.members.iter().flat_map(|name| self.nodes_named(name)));
        for trigger in &policy.triggers {
            let watched = match &trigger.target {
                Some(name) => self.watched_nodes(name),
                None => targets.clone(),
            };
            let filter = trigger.body.get("target_filter");
            let subjects = Vec::from_iter(watched.iter().flat_map(|&id| self.watched_parts(id, filter)));
            let is_translated = self.settle_condition(trigger, &subjects);
            if let Some(filter) = filter {
                // The filter says whose attributes the condition reads (1.3 section 3.6.22.1), as the paths now do.
                let is_said = is_translated || (watched == targets && filter.entries().len() == 1);
                self.settle(
                    filter,
                    if is_said {
                        EntryAction::Dropped
                    } else {
                        EntryAction::Lost
                    },
                );
            }
            self.settle_calls(&trigger.activities, targets.first().or(watched.first()).copied());
        }
    }

    /// The `node` of an event filter is a template, or a type for all its nodes (1.3 section 3.6.21).
    fn watched_nodes(&self, name: &Name) -> Vec<NodeId> {
        let (types, topology) = (self.model.types, self.model.topology);
        let Some(wanted) = types
            .lookup(name, TypeKind::Node)
            .found()
            .filter(|_| topology.node_id(name).is_none())
        else {
            return self.nodes_named(name);
        };
        topology
            .node_ids()
            .filter(|&id| topology[id].type_id.is_some_and(|of| types.is_a(of, wanted)))
            .collect()
    }

    /// Where the `requirement` and the `capability` of an event filter lead from a node.
    fn watched_parts(&self, id: NodeId, filter: Option<&Node>) -> Vec<Subject<'a>> {
        let (types, word) = (self.model.types, |keyname: &str| filter?.get(keyname)?.text());
        let nodes =
            match word("requirement") {
                Some(requirement) => Vec::from_iter(self.relationship_subjects(id, requirement).into_iter().map(
                    |(subject, target)| (subject.then(&["TARGET"], target.map(|of| &*types[of].members)), target),
                )),
                None => vec![(self.node_subject(id), self.model.topology[id].type_id)],
            };
        let part = |(node, of): (Subject<'a>, Option<TypeId>)| {
            let Some(name) = word("capability") else { return node };
            let capability = of.and_then(|of| types[of].capabilities.get(name));
            node.then(&["CAPABILITY", name], capability.map(|capability| &*capability.members))
        };
        nodes.into_iter().map(part).collect()
    }

    /// A trigger fires if its condition holds for any subject. Gives whether there is a condition with a 2.0 form.
    fn settle_condition(&mut self, trigger: &Trigger, subjects: &[Subject<'a>]) -> bool {
        let Some(condition) = &trigger.condition else {
            return false;
        };
        let clauses = condition.get("constraint").unwrap_or(condition);
        let each: Option<Vec<Vec<Value>>> = subjects.iter().map(|subject| self.clauses(clauses, subject)).collect();
        let Some(each) = each.filter(|each| !each.is_empty()) else {
            self.settle(condition, EntryAction::Lost);
            return false;
        };
        let any = junction(
            "or",
            each.into_iter().filter_map(|tests| junction("and", tests)).collect(),
        );
        self.settle(condition, any.map_or(EntryAction::Dropped, EntryAction::Kept));
        for Entry { key, value } in condition
            .entries()
            .iter()
            .filter(|_| condition.get("constraint").is_some())
        {
            if let Some(word) = key.text().filter(|&word| word != "constraint") {
                let outcome = "has no effect under `metadata`, where it is kept";
                self.lose(
                    key,
                    format!("this `{word}` of a condition has no form in 2.0, and {outcome}"),
                );
                self.gain(&trigger.name, &["metadata", word], Value::of(value));
            }
        }
        true
    }

    pub(super) fn settle_workflow(&mut self, workflow: &Workflow) {
        let written = self
            .file
            .document()
            .service_node()
            .and_then(|service| service.get("workflows"));
        let written = written.and_then(|workflows| workflows.get(&workflow.name));
        let mut preconditions = Some(Vec::new());
        for step in &workflow.steps {
            match &step.name {
                Some(name) => self.within(name.span(), |this| this.settle_step(step)),
                None => {
                    preconditions = preconditions
                        .zip(self.guard(step))
                        .map(|(all, tests)| [all, tests].concat())
                }
            }
        }
        if let Some(written) = written.and_then(|workflow| workflow.get("preconditions")) {
            let action = preconditions.map(|all| junction("and", all).map_or(EntryAction::Dropped, EntryAction::Kept));
            self.settle(written, action.unwrap_or(EntryAction::Lost));
        }
    }

    fn settle_step(&mut self, step: &WorkflowStep) {
        let nodes = step
            .target
            .as_deref()
            .map(|name| self.nodes_named(name))
            .unwrap_or_default();
        self.settle_calls(&step.activities, nodes.first().copied());
        let Some(filter) = &step.filter else { return };
        let tests = self.guard(step);
        if tests.as_ref().is_some_and(|tests| !tests.is_empty()) && self.subjects_of(step).len() > 1 {
            self.lose(
                filter,
                "a 2.0 filter names its nodes, so this step now runs only if it holds for all its targets",
            );
        }
        self.settle(
            filter,
            tests.map_or(EntryAction::Lost, |all| {
                EntryAction::Kept(Value::list(all.into_iter().map(Value::in_block)))
            }),
        );
    }

    fn subjects_of(&self, step: &WorkflowStep) -> Vec<Subject<'a>> {
        let nodes = step.target.iter().flat_map(|name| self.nodes_named(name));
        match &step.target_relationship {
            Some(name) => nodes
                .flat_map(|id| self.relationship_subjects(id, name))
                .map(|(subject, _)| subject)
                .collect(),
            None => nodes.map(|id| self.node_subject(id)).collect(),
        }
    }

    /// What must all hold for the filter of a step, or for a precondition. None if 2.0 cannot say it.
    fn guard(&mut self, step: &WorkflowStep) -> Option<Vec<Value>> {
        let Some(filter) = &step.filter else {
            return Some(Vec::new());
        };
        let subjects = Some(self.subjects_of(step)).filter(|subjects| !subjects.is_empty())?;
        let each: Option<Vec<Vec<Value>>> = subjects.iter().map(|subject| self.clauses(filter, subject)).collect();
        Some(each?.concat())
    }

    /// In 1.x an interface may also go by the name of its type.
    fn settle_calls(&mut self, activities: &[Activity], target: Option<NodeId>) {
        let model = self.model;
        let Some(members) = target.and_then(|id| model.type_of(id)).map(|of| &of.members) else {
            return;
        };
        let calls = activities
            .iter()
            .filter(|activity| activity.kind == ActivityKind::CallOperation);
        for called in calls.flat_map(|activity| &activity.subject) {
            let Some((interface, operation)) = called.rsplit_once('.') else {
                continue;
            };
            let Some(found) = model.types.interface(members, interface, self.file.id) else {
                continue;
            };
            if let Some((name, _)) = members.interfaces.iter().find(|(_, other)| Arc::ptr_eq(other, found)) {
                self.settle(
                    called.node(),
                    EntryAction::Kept(Value::Text(format!("{name}.{operation}"))),
                );
            }
        }
    }

    /// What must all hold for a list of condition clauses to (1.3 section 3.6.25). None if it is not such a list.
    fn clauses(&mut self, list: &Node, subject: &Subject) -> Option<Vec<Value>> {
        let mut all = Vec::new();
        for item in one_or_more(list) {
            for entry in item.as_map()? {
                all.extend(self.clause(entry, subject)?);
            }
        }
        Some(all)
    }

    fn clause(&mut self, Entry { key, value }: &Entry, subject: &Subject) -> Option<Vec<Value>> {
        match key.text()? {
            "and" | "assert" => self.clauses(value, subject),
            // It holds if one of its clauses is false (1.3 section 3.6.25.2.3).
            "not" => Some(vec![call("not", [junction("and", self.clauses(value, subject)?)?])]),
            "or" => {
                let each = one_or_more(value)
                    .iter()
                    .map(|item| junction("and", self.clauses(item, subject)?));
                Some(vec![junction("or", each.collect::<Option<Vec<Value>>>()?)?])
            }
            attribute => self.assertion(attribute, value, subject),
        }
    }

    fn assertion(&mut self, attribute: &str, constraints: &Node, subject: &Subject) -> Option<Vec<Value>> {
        // A 2.0 expression can read only what is defined.
        let schema = match subject.members.filter(|members| members.is_complete) {
            Some(members) => &members.attribute(attribute)?.schema,
            None => Schema::unknown(),
        };
        let read = call("get_attribute", subject.then(&[attribute], None).path);
        let tested = Operand {
            read: &read,
            schema,
            owner: Owner::Service,
        };
        let mut all = Vec::new();
        for constraint in one_or_more(constraints) {
            // A value alone means `equal` (1.3 section 3.6.3.3).
            if constraint.as_map().is_none() {
                all.extend(self.tests("equal", tested, constraint)?);
            }
            for Entry { key, value } in constraint.entries() {
                all.extend(self.tests(key.text()?, tested, value)?);
            }
        }
        Some(all)
    }
}

/// One clause or constraint needs no list (1.3 section 3.6.25.6).
fn one_or_more(node: &Node) -> &[Node] {
    node.as_list().unwrap_or(std::slice::from_ref(node))
}
