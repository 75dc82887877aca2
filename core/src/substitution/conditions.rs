//! A filter as a list of conditions that must all hold, in one form for 1.x and 2.0.

use crate::grammar::Version;
use crate::model::{Call, Clause, Function, NodeFilter, PropertyFilter};
use crate::topology::{Member, Via};
use crate::yaml::{Name, Node, Value};

/// What `SELF` is in a 2.0 filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stance<'a> {
    /// The candidate.
    Node,
    /// A relationship to the candidate, which ends at a capability if one is known.
    Relationship(Option<&'a str>),
}

#[derive(Clone, Debug)]
pub(crate) enum Condition {
    /// One property of the candidate against a value. In 1.x its capability may be given by a type.
    Test {
        member: Member,
        /// None for a 1.x operand that stands alone, which means `equal`.
        operator: Option<Name>,
        operand: Node,
    },
    /// Any other expression.
    Other(Node),
}

impl Stance<'_> {
    /// The property of the candidate that a call reads, and the steps into its value.
    pub fn member_read<'n>(self, call: &Call<'n>) -> Option<(Member, &'n [Node])> {
        let word = |index: usize| call.arguments.get(index).and_then(Node::text);
        let is_read = matches!(call.function(), Function::GetProperty | Function::GetAttribute);
        let start = match (self, word(0).filter(|_| is_read)?, word(1)?) {
            (Self::Node, "SELF", _) => 1,
            (Self::Relationship(_), "SELF", "TARGET") => 2,
            (Self::Relationship(capability), "SELF", "CAPABILITY") => {
                return Some((Member::of(Some(capability?), word(2)?), &call.arguments[3..]));
            }
            _ => return None,
        };
        match word(start)? {
            "CAPABILITY" => Some((Member::of(Some(word(start + 1)?), word(start + 2)?), &call.arguments[start + 3..])),
            "RELATIONSHIP" => None,
            name => Some((Member::of(None, name), &call.arguments[start + 1..])),
        }
    }

    /// A 2.0 call that reads a property of the candidate.
    pub fn read(self, member: &Member) -> Value {
        let steps = match (self, &member.via) {
            (Self::Node, _) => member.steps(Version::V2_0),
            (Self::Relationship(Some(own)), Via::Capability(name)) if own == name => {
                vec![Value::text("CAPABILITY"), Value::text(&member.name)]
            }
            (Self::Relationship(_), _) => [vec![Value::text("TARGET")], member.steps(Version::V2_0)].concat(),
        };
        Call::write("get_property", Value::list([vec![Value::text("SELF")], steps].concat()).in_flow(), Version::V2_0)
    }
}

pub(crate) fn conditions(filter: &NodeFilter, version: Version, stance: Stance) -> Vec<Condition> {
    let mut found = Vec::new();
    if version.is_2() {
        conjuncts(&filter.node, stance, &mut found);
    }
    for PropertyFilter { capability, name, clauses } in &filter.properties {
        for clause in clauses {
            if let Clause::Constraint { operator, operand } = clause.clone() {
                found.push(Condition::Test { member: Member::of(capability.as_deref(), name), operator, operand });
            }
        }
    }
    found
}

fn conjuncts(expression: &Node, stance: Stance, found: &mut Vec<Condition>) {
    let test = |call: &Call| {
        let [subject, operand] = call.arguments else { return None };
        let read = Call::of(subject, Version::V2_0).filter(|read| read.function() == Function::GetProperty)?;
        let (member, _) = stance.member_read(&read).filter(|(_, nested)| nested.is_empty())?;
        Some(Condition::Test { member, operator: Some(call.name.clone()), operand: operand.clone() })
    };
    match Call::of(expression, Version::V2_0) {
        Some(call) if call.bare_name() == "and" => {
            call.arguments.iter().for_each(|part| conjuncts(part, stance, found))
        }
        _ if expression.is_null() => {}
        call => found.push(call.as_ref().and_then(test).unwrap_or(Condition::Other(expression.clone()))),
    }
}
