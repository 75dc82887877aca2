//! Constraints, filters and the conditions of triggers and workflows, which are all expressions in 2.0.

use super::Upgrader;
use super::sections::Fate;
use crate::grammar::Version;
use crate::model::condition::{call, comparison, junction};
use crate::model::{Activity, ActivityKind, Clause, Grouping, NodeFilter, TypeKind, Workflow};
use crate::project::TypeId;
use crate::substitution::Stance;
use crate::topology::{Feature, Member, Owner, Via};
use crate::types::{Form, Primitive, Schema};
use crate::yaml::{Entry, Node, Value};

/// The node whose attributes a condition is about, or a relationship of that node.
#[derive(Clone, Copy)]
struct Target<'a> {
    node: &'a str,
    requirement: Option<&'a str>,
}

impl Upgrader<'_> {
    /// Each constraint's tests are kept as a list, under the place of its operand.
    pub(super) fn settle_constraints(&mut self, clauses: &[Clause], schema: &Schema) {
        for clause in clauses.iter().filter(|clause| clause.span().file == self.file.id) {
            if let Clause::Constraint { operand, .. } = clause {
                let tests = self.tests(clause.operator(), Value::text("$value"), operand, schema);
                self.settled.insert(operand.span(), tests.map(Value::list));
            }
        }
    }

    pub(super) fn validation(&mut self, constraints: &Node) -> Fate {
        let mut all = Vec::new();
        for item in constraints.items() {
            let operand = item.entries().first().map_or(item, |entry| &entry.value);
            match self.settled.get(&operand.span()).or(self.settled.get(&item.span())).cloned().flatten() {
                Some(tests) => all.extend(tests.items().iter().cloned()),
                None if constraints.items().len() == 1 => return Fate::Shelved,
                None => self.remark(item, format!("`{}` has no form in 2.0, and is left out", Value::of(item))),
            }
        }
        junction("and", all).map_or(Fate::Dropped, |clause| Fate::Kept("validation", clause))
    }

    /// What must all hold for a subject to meet a constraint. None if 2.0 cannot say it.
    fn tests(&mut self, operator: &str, subject: Value, operand: &Node, schema: &Schema) -> Option<Vec<Value>> {
        let form = self.facts.types.form(schema);
        let mut value = |node: &Node, schema: &Schema| self.value(node, schema, Owner::Service);
        let operand = match (operator, operand.items(), form) {
            ("in_range", [least, most], _) => {
                let is_range = matches!(form, Form::Primitive(Primitive::Range));
                let bounds = [("greater_or_equal", least), ("less_or_equal", most)].into_iter().enumerate();
                let test = |(end, (operator, bound)): (usize, (&str, &Node))| match is_range {
                    true => comparison(operator, call("value", [Value::literal(end)]), Value::of(bound)),
                    false => comparison(operator, subject.clone(), value(bound, schema)),
                };
                return Some(bounds.filter(|(_, (_, bound))| bound.text() != Some("UNBOUNDED")).map(test).collect());
            }
            ("valid_values", items, Form::List(entry)) if items.iter().all(|item| item.as_list().is_none()) => {
                let allowed = Value::list(items.iter().map(|item| value(item, entry))).in_flow();
                return Some(vec![call("has_all_entries", [allowed, subject])]);
            }
            ("valid_values", items, _) => Value::list(items.iter().map(|item| value(item, schema))).in_flow(),
            ("pattern", ..) => Value::Text(anchored(operand.text()?)),
            ("length" | "min_length" | "max_length", ..) => Value::of(operand),
            ("equal" | "greater_than" | "greater_or_equal" | "less_than" | "less_or_equal", ..) => {
                value(operand, schema)
            }
            _ => return None,
        };
        Some(vec![comparison(operator, subject, operand)])
    }

    pub(super) fn filter(&mut self, filter: &NodeFilter, of: Option<TypeId>, stance: Stance) -> Vec<Value> {
        let (facts, mut all) = (self.facts, Vec::new());
        for name in &filter.capabilities {
            self.remark(name.node(), format!("2.0 cannot test whether a node has `{name}`, so that is left out"));
        }
        for own in &filter.properties {
            let found = of.and_then(|of| facts.filtered_members(of, own.capability.as_ref()));
            let capability = found.map_or(own.capability.as_ref(), |(name, _)| name);
            let of_type = capability
                .filter(|_| found.is_none())
                .and_then(|name| facts.types.lookup(name, TypeKind::Capability).found());
            let members = found.map(|(_, members)| members).or(of_type.map(|id| &*facts.types[id].members));
            // A capability that is known only by its type can only be the one at which the relationship ends.
            let stance = match stance {
                Stance::Relationship(_) if of_type.is_some() => {
                    Stance::Relationship(capability.map(|name| name.as_str()))
                }
                _ => stance,
            };
            let subject = stance.read(&Member::of(capability.map(|name| name.as_str()), &own.name));
            let schema =
                members.and_then(|all| all.properties.get(&own.name)).map_or(Schema::unknown(), |own| &own.schema);
            for clause in &own.clauses {
                if let Clause::Constraint { operand, .. } = clause {
                    match self.tests(clause.operator(), subject.clone(), operand, schema) {
                        Some(tests) => all.extend(tests),
                        None => self.remark(operand, format!("`{clause}` has no form in 2.0, and is left out")),
                    }
                }
            }
        }
        all
    }

    /// A 2.0 condition names the node that it is about, so a trigger of several targets fires if it holds for any.
    pub(super) fn settle_triggers(&mut self, policy: &Grouping) {
        for trigger in &policy.triggers {
            let named = trigger.target.as_ref().filter(|name| self.facts.topology.node_id(name).is_some());
            let targets = named.map_or(policy.members.as_slice(), std::slice::from_ref);
            if let Some(condition) = &trigger.condition {
                let is_plain = condition.get("constraint").is_none() || condition.entries().len() == 1;
                let clauses = condition.get("constraint").unwrap_or(condition);
                let each = targets
                    .iter()
                    .map(|node| junction("and", self.clauses(clauses, Target { node, requirement: None })?));
                let any = each.collect::<Option<Vec<Value>>>().and_then(|each| junction("or", each));
                self.settled.insert(condition.span(), any.filter(|_| is_plain));
            }
            self.settle_calls(&trigger.activities, targets.first().map(|name| name.as_str()));
        }
    }

    pub(super) fn settle_workflow(&mut self, workflow: &Workflow) {
        let mut preconditions = Some(Vec::new());
        for step in &workflow.steps {
            self.settle_calls(&step.activities, step.target.as_deref());
            let Some((node, filter)) = step.target.as_deref().zip(step.filter.as_ref()) else { continue };
            let tests = self.clauses(filter, Target { node, requirement: step.target_relationship.as_deref() });
            match step.name {
                Some(_) => {
                    _ = self
                        .settled
                        .insert(filter.span(), tests.map(|all| Value::list(all.into_iter().map(Value::in_block))))
                }
                None => preconditions = preconditions.zip(tests).map(|(all, tests)| [all, tests].concat()),
            }
        }
        let written = self
            .file
            .document()
            .service_node()
            .and_then(|own| own.get("workflows")?.get(&workflow.name)?.get("preconditions"));
        if let Some(written) = written {
            self.settled.insert(written.span(), preconditions.and_then(|all| junction("and", all)));
        }
    }

    /// In 1.x an interface may also go by the name of its type.
    fn settle_calls(&mut self, activities: &[Activity], target: Option<&str>) {
        let facts = self.facts;
        let Some(of) = target.and_then(|name| facts.type_of(facts.topology.node_id(name)?)) else { return };
        for subject in
            activities.iter().filter(|own| own.kind == ActivityKind::CallOperation).flat_map(|own| &own.subject)
        {
            let Some((interface, operation)) = subject.rsplit_once('.') else { continue };
            let found = facts.types.interface(&of.members, interface, self.file.id);
            if let Some((name, _)) = of
                .members
                .interfaces
                .iter()
                .find(|(_, own)| found.is_some_and(|found| std::sync::Arc::ptr_eq(own, found)))
            {
                self.settled.insert(subject.span(), Some(Value::Text(format!("{name}.{operation}"))));
            }
        }
    }

    /// What must all hold for a list of condition clauses to (1.3 section 3.6.25). None if it is not such a list.
    fn clauses(&mut self, list: &Node, target: Target) -> Option<Vec<Value>> {
        let items = list.as_list().or(list.as_map().map(|_| std::slice::from_ref(list)))?;
        let entries = items.iter().map(Node::as_map).collect::<Option<Vec<&[Entry]>>>()?;
        let tests = entries.into_iter().flatten().map(|entry| self.clause(entry, target));
        Some(tests.collect::<Option<Vec<Vec<Value>>>>()?.concat())
    }

    fn clause(&mut self, Entry { key, value }: &Entry, target: Target) -> Option<Vec<Value>> {
        let name = key.text()?;
        if let "or" | "not" = name {
            let each = value.as_list()?.iter().map(|item| junction("and", self.clauses(item, target)?));
            let any = junction("or", each.collect::<Option<Vec<Value>>>()?)?;
            return Some(vec![if name == "not" { call("not", [any]) } else { any }]);
        }
        if let "and" | "assert" = name {
            return self.clauses(value, target);
        }
        let via =
            target.requirement.map_or(Via::Node, |requirement| Via::Relationship(requirement.to_owned(), Some(0)));
        let (member, facts) = (Member { via, name: name.to_owned() }, self.facts);
        let of =
            facts.topology.node_id(target.node).and_then(|id| facts.type_of(id)).filter(|of| of.members.is_complete);
        // A 2.0 expression can read only what is defined.
        let attribute = of.map_or(Some(None), |of| member.definition(of, Feature::Attribute).map(Some))?;
        let (subject, schema) = (
            member.read(Feature::Attribute, target.node, [], Version::V2_0),
            attribute.map_or(Schema::unknown(), |own| &own.schema),
        );
        let tests = value.as_list()?.iter().map(|item| match item.entries() {
            [Entry { key, value }] => self.tests(key.text()?, subject.clone(), value, schema),
            _ => None,
        });
        Some(tests.collect::<Option<Vec<Vec<Value>>>>()?.concat())
    }
}

/// A 1.x pattern is about the whole string, whereas `$matches` finds it anywhere.
fn anchored(pattern: &str) -> String {
    let is_anchored =
        pattern.starts_with('^') && pattern.ends_with('$') && !pattern.ends_with("\\$") && !pattern.contains('|');
    if is_anchored { pattern.to_owned() } else { format!("^(?:{pattern})$") }
}
