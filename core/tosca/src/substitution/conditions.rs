//! A filter as a list of conditions that must all hold, in one form for 1.x and 2.0.

use tela_yaml::{Entry, Name, Node, Value};

use crate::ast::{Call, Clause, Function, NodeFilter, PropertyFilter};
use crate::grammar::Version;
use crate::topology::{Feature, Member, Via};

/// What `SELF` is in a 2.0 filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilterSubject<'a> {
    /// The candidate.
    Node,
    /// A relationship to the candidate, which ends at a capability if one is known.
    Relationship(Option<&'a str>),
    /// Nothing: it is the condition of a trigger, which reads the attributes of nodes by their names. Such a node stands
    /// where a [`Member`] has its capability.
    Service,
}

#[derive(Clone, Debug)]
pub enum Condition {
    /// One property of the candidate against a value. In 1.x its capability may be given by a type.
    Test {
        member: Member,
        /// The word that names the property.
        subject: Name,
        /// None for a 1.x operand that stands alone, which means `equal`.
        operator: Option<Name>,
        operand: Node,
    },
    /// Any other expression.
    Other(Node),
}

impl FilterSubject<'_> {
    /// The property of the candidate that a call reads, and the steps into its value.
    pub fn member_read<'n>(self, call: &Call<'n>) -> Option<(Member, &'n [Node])> {
        let word = |index: usize| call.arguments.get(index).and_then(Node::text);
        let is_read = matches!(call.function(), Function::GetProperty | Function::GetAttribute);
        let start = match (self, word(0).filter(|_| is_read)?, word(1)?) {
            (Self::Service, node, name) if node != "SELF" => {
                return Some((Member::of(Some(node), name), &call.arguments[2..]));
            }
            (Self::Node, "SELF", _) => 1,
            (Self::Relationship(_), "SELF", "TARGET") => 2,
            (Self::Relationship(capability), "SELF", "CAPABILITY") => {
                return Some((Member::of(Some(capability?), word(2)?), &call.arguments[3..]));
            }
            _ => return None,
        };
        match word(start)? {
            "CAPABILITY" => Some((
                Member::of(Some(word(start + 1)?), word(start + 2)?),
                &call.arguments[start + 3..],
            )),
            "RELATIONSHIP" => None,
            name => Some((Member::of(None, name), &call.arguments[start + 1..])),
        }
    }

    /// A 2.0 call that reads a property of the candidate.
    pub fn read(self, member: &Member) -> Value {
        let steps = match (self, &member.via) {
            (Self::Service, Via::Capability(node)) => {
                return Member::of(None, &member.name).read(Feature::Attribute, node, [], Version::V2_0);
            }
            (Self::Node | Self::Service, _) => member.steps(Version::V2_0),
            (Self::Relationship(Some(own)), Via::Capability(name)) if own == name => {
                vec![Value::text("CAPABILITY"), Value::text(&member.name)]
            }
            (Self::Relationship(_), _) => [vec![Value::text("TARGET")], member.steps(Version::V2_0)].concat(),
        };
        Call::write(
            "get_property",
            Value::list([vec![Value::text("SELF")], steps].concat()).in_flow(),
            Version::V2_0,
        )
    }
}

pub fn conditions(filter: &NodeFilter, version: Version, filter_subject: FilterSubject) -> Vec<Condition> {
    let mut found = Vec::new();
    if version.is_2() {
        conjuncts(&filter.node, filter_subject, &mut found);
    }
    for PropertyFilter {
        capability,
        name,
        clauses,
    } in &filter.properties
    {
        for clause in clauses {
            if let Clause::Constraint { operator, operand } = clause.clone() {
                found.push(Condition::Test {
                    member: Member::of(capability.as_deref(), name),
                    subject: name.clone(),
                    operator,
                    operand,
                });
            }
        }
    }
    found
}

/// The same for the condition of a trigger. In 1.x that is a list of attributes of the targets, each with its
/// constraints (1.3 section 3.6.25).
pub fn trigger_conditions(condition: &Node, version: Version) -> Vec<Condition> {
    let mut found = Vec::new();
    let list = condition.get("constraint").unwrap_or(condition);
    match list.as_list() {
        _ if version.is_2() => conjuncts(condition, FilterSubject::Service, &mut found),
        Some(items) => found.extend(
            items
                .iter()
                .flat_map(|item| assertion(item).unwrap_or(vec![Condition::Other(item.clone())])),
        ),
        None => found.push(Condition::Other(condition.clone())),
    }
    found
}

fn assertion(item: &Node) -> Option<Vec<Condition>> {
    let [Entry { key, value }] = item.entries() else {
        return None;
    };
    let subject = key
        .name()
        .filter(|name| !["and", "or", "not", "assert"].contains(&name.as_str()))?;
    let test = |clause: &Node| {
        let [Entry { key, value }] = clause.entries() else {
            return None;
        };
        Some(Condition::Test {
            member: Member::of(None, &subject),
            subject: subject.clone(),
            operator: key.name(),
            operand: value.clone(),
        })
    };
    value.as_list()?.iter().map(test).collect()
}

fn conjuncts(expression: &Node, filter_subject: FilterSubject, found: &mut Vec<Condition>) {
    let test = |call: &Call| {
        let [subject, operand] = call.arguments else {
            return None;
        };
        let read = Call::of(subject, Version::V2_0)
            .filter(|read| read.function() == Function::GetProperty || filter_subject == FilterSubject::Service)?;
        let (member, _) = filter_subject
            .member_read(&read)
            .filter(|(_, nested)| nested.is_empty())?;
        Some(Condition::Test {
            member,
            subject: read.arguments.last()?.name()?,
            operator: Some(call.name.clone()),
            operand: operand.clone(),
        })
    };
    match Call::of(expression, Version::V2_0) {
        Some(call) if call.bare_name() == "and" => call
            .arguments
            .iter()
            .for_each(|part| conjuncts(part, filter_subject, found)),
        _ if expression.is_null() => {}
        call => found.push(
            call.as_ref()
                .and_then(test)
                .unwrap_or(Condition::Other(expression.clone())),
        ),
    }
}
