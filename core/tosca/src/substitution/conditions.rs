//! Splits a filter into a list of conditions that must all hold. The list has the same form for 1.x and 2.0.

use tela_yaml::{Entry, Name, Node, Value};

use crate::ast::condition::CONNECTIVES;
use crate::ast::{Call, Clause, FunctionKind, NodeFilter};
use crate::grammar::Version;
use crate::topology::{Feature, MemberLocation, MemberPath};

/// What `SELF` refers to in a 2.0 filter or condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilterSubject<'a> {
    /// The candidate node, as in the filter of a node template or of substitution mappings.
    Node,
    /// A relationship to the candidate node, as in the filter of a requirement. It ends at the named capability, if
    /// that is known.
    Relationship(Option<&'a str>),
    /// Nothing, as in the condition of a trigger, which reads the attributes of nodes by their names. A [`MemberPath`]
    /// then has the name of the node in place of the name of a capability.
    Service,
}

/// One of the conditions that a filter or a trigger consists of.
#[derive(Clone, Debug)]
pub enum FilterCondition {
    /// A comparison of one property of the candidate with a value, such as `num_cpus: { greater_than: 2 }`.
    Comparison {
        /// The property. In 1.x, its capability may be given by a type and not by a name.
        member: MemberPath,
        /// The name of the property where the condition has it.
        property_name: Name,
        /// The operator as it is written. It is `None` for a 1.x operand that stands alone, which means `equal`.
        operator: Option<Name>,
        /// The value that the property is compared with.
        operand: Node,
    },
    /// Any other expression.
    Expression(Node),
}

impl FilterSubject<'_> {
    /// The property or attribute of the candidate that a 2.0 call reads, with the nested steps into its value. Returns
    /// `None` if the call reads something else.
    pub fn member_read_by<'n>(self, call: &Call<'n>) -> Option<(MemberPath, &'n [Node])> {
        if !matches!(call.function(), FunctionKind::GetProperty | FunctionKind::GetAttribute) {
            return None;
        }
        let [start, second, rest @ ..] = call.arguments else {
            return None;
        };
        match (self, start.text()?, second.text()?) {
            (Self::Service, node, name) if node != "SELF" => Some((MemberPath::new(Some(node), name), rest)),
            (Self::Node, "SELF", _) => member_from_node(&call.arguments[1..]),
            (Self::Relationship(_), "SELF", "TARGET") => member_from_node(rest),
            (Self::Relationship(Some(capability)), "SELF", "CAPABILITY") => {
                let (name, nested) = rest.split_first()?;
                Some((MemberPath::new(Some(capability), name.text()?), nested))
            }
            _ => None,
        }
    }

    /// A 2.0 call that reads a member of the candidate. This is the reverse of [`Self::member_read_by`].
    pub fn call_reading(self, member: &MemberPath) -> Value {
        let mut path = vec![Value::text("SELF")];
        match (self, &member.via) {
            (Self::Service, MemberLocation::Capability(node)) => {
                return MemberPath::new(None, &member.name).to_getter_call(Feature::Attribute, node, [], Version::V2_0);
            }
            (Self::Node | Self::Service, _) => path.extend(member.to_steps(Version::V2_0)),
            (Self::Relationship(Some(target_capability)), MemberLocation::Capability(name))
                if target_capability == name =>
            {
                path.extend([Value::text("CAPABILITY"), Value::text(&member.name)]);
            }
            (Self::Relationship(_), _) => {
                path.push(Value::text("TARGET"));
                path.extend(member.to_steps(Version::V2_0));
            }
        }
        Call::write("get_property", Value::list(path).in_flow(), Version::V2_0)
    }
}

/// Parses the steps of a 2.0 path after it has reached a node, if they stay on that node or one of its capabilities.
fn member_from_node(steps: &[Node]) -> Option<(MemberPath, &[Node])> {
    let (first, rest) = steps.split_first()?;
    match (first.text()?, rest) {
        ("CAPABILITY", [capability, name, nested @ ..]) => {
            Some((MemberPath::new(Some(capability.text()?), name.text()?), nested))
        }
        ("CAPABILITY" | "RELATIONSHIP", _) => None,
        (name, nested) => Some((MemberPath::new(None, name), nested)),
    }
}

/// The conditions of a node filter or a substitution filter.
pub fn filter_conditions(filter: &NodeFilter, version: Version, subject: FilterSubject) -> Vec<FilterCondition> {
    let mut conditions = Vec::new();
    if version.is_2() {
        split_conjunction(&filter.node, subject, &mut conditions);
    }
    for property in &filter.properties {
        for clause in &property.clauses {
            if let Clause::Constraint { operator, operand } = clause {
                conditions.push(FilterCondition::Comparison {
                    member: MemberPath::new(property.capability.as_deref(), &property.name),
                    property_name: property.name.clone(),
                    operator: operator.clone(),
                    operand: operand.clone(),
                });
            }
        }
    }
    conditions
}

/// The conditions in the `condition` of a trigger. In 1.x that is a list of attributes of the targets, each with its
/// constraints (1.3 section 3.6.25).
pub fn trigger_conditions(condition: &Node, version: Version) -> Vec<FilterCondition> {
    let mut conditions = Vec::new();
    if version.is_2() {
        split_conjunction(condition, FilterSubject::Service, &mut conditions);
    } else if let Some(clauses) = condition.get("constraint").unwrap_or(condition).as_list() {
        for clause in clauses {
            match attribute_comparisons(clause) {
                Some(comparisons) => conditions.extend(comparisons),
                None => conditions.push(FilterCondition::Expression(clause.clone())),
            }
        }
    } else {
        conditions.push(FilterCondition::Expression(condition.clone()));
    }
    conditions
}

/// The comparisons in a 1.x clause such as `load: [{ greater_than: 80 }]`. Returns `None` for any other clause.
fn attribute_comparisons(clause: &Node) -> Option<Vec<FilterCondition>> {
    let [
        Entry {
            key,
            value: constraints,
        },
    ] = clause.entries()
    else {
        return None;
    };
    let attribute = key.name().filter(|name| !CONNECTIVES.contains(&name.as_str()))?;

    let mut comparisons = Vec::new();
    for constraint in constraints.as_list()? {
        let [
            Entry {
                key: operator,
                value: operand,
            },
        ] = constraint.entries()
        else {
            return None;
        };
        comparisons.push(FilterCondition::Comparison {
            member: MemberPath::new(None, &attribute),
            property_name: attribute.clone(),
            operator: operator.name(),
            operand: operand.clone(),
        });
    }
    Some(comparisons)
}

/// Adds one condition for each operand of a 2.0 `$and`, at any depth, or else one for the whole expression.
fn split_conjunction(expression: &Node, subject: FilterSubject, conditions: &mut Vec<FilterCondition>) {
    match Call::from_node(expression, Version::V2_0) {
        Some(call) if call.bare_name() == "and" => {
            for operand in call.arguments {
                split_conjunction(operand, subject, conditions);
            }
        }
        Some(call) if let Some(comparison) = as_comparison(&call, subject) => conditions.push(comparison),
        _ if expression.is_null() => {}
        _ => conditions.push(FilterCondition::Expression(expression.clone())),
    }
}

/// Recognises a call with two arguments, of which the first reads a whole member of the candidate.
fn as_comparison(call: &Call, subject: FilterSubject) -> Option<FilterCondition> {
    let [first, operand] = call.arguments else {
        return None;
    };
    let getter = Call::from_node(first, Version::V2_0)?;
    if getter.function() != FunctionKind::GetProperty && subject != FilterSubject::Service {
        return None;
    }
    let (member, []) = subject.member_read_by(&getter)? else {
        return None;
    };
    Some(FilterCondition::Comparison {
        member,
        property_name: getter.arguments.last()?.name()?,
        operator: Some(call.name.clone()),
        operand: operand.clone(),
    })
}
