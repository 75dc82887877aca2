//! Counts and numbers the relationships of a requirement. One assignment with a `count` makes several relationships.

use super::visit::{RewriteExpressions, for_each_operand};
use crate::resolved::{Expression, Node, Relationship};

/// The index of a relationship that comes after one whose count is a function.
pub(super) const UNKNOWN_INDEX: i64 = -1;

/// An assignment with the index of the first relationship that it makes.
#[derive(Clone, Copy)]
pub(super) struct NumberedAssignment<'r> {
    /// This is `None` if a function computes an earlier count.
    pub first_index: Option<i64>,
    pub relationship: &'r Relationship,
}

impl NumberedAssignment<'_> {
    /// Whether the assignment is known to make the relationship with this index.
    pub fn makes(self, index: i64) -> bool {
        let count = count_of(self.relationship);
        self.first_index
            .is_some_and(|first| (first..first.saturating_add(count)).contains(&index))
    }
}

/// How many relationships an assignment makes. If a function computes that, it counts as one.
pub(super) fn count_of(relationship: &Relationship) -> i64 {
    match relationship.count {
        Expression::Integer(count) => count,
        _ => 1,
    }
}

pub(super) fn total_count<'r>(relationships: impl IntoIterator<Item = &'r Relationship>) -> i64 {
    relationships.into_iter().map(count_of).fold(0, i64::saturating_add)
}

/// Numbers the assignments of one requirement, leaving out its prototype.
pub(super) fn number_assignments(relationships: &[Relationship]) -> Vec<NumberedAssignment<'_>> {
    let mut numbered = Vec::new();
    let mut first_index = Some(0_i64);
    for relationship in relationships {
        if relationship.assignment.is_prototype {
            continue;
        }
        numbered.push(NumberedAssignment {
            first_index,
            relationship,
        });
        first_index = match relationship.count {
            Expression::Integer(count) => first_index.and_then(|index| index.checked_add(count)),
            _ => None,
        };
    }
    numbered
}

/// Replaces `$relationship_index` by its value, in each assignment of a node that makes just one relationship.
pub(super) fn fill_in_relationship_indexes(node: &mut Node) {
    for relationships in node.requirements.values_mut() {
        let numbered = number_assignments(relationships);
        let indexes: Vec<Option<i64>> = numbered.iter().map(|assignment| assignment.first_index).collect();
        for (relationship, index) in relationships.iter_mut().zip(indexes) {
            if relationship.count == Expression::Integer(1)
                && let Some(index) = index
            {
                relationship.rewrite(&mut |mut expression| {
                    replace_relationship_index(&mut expression, index);
                    Some(expression)
                });
            }
        }
    }
}

fn replace_relationship_index(expression: &mut Expression, index: i64) {
    match expression {
        Expression::Call(name, _) if name == "relationship_index" => *expression = Expression::Integer(index),
        _ => for_each_operand(expression, &mut |operand| replace_relationship_index(operand, index)),
    }
}
