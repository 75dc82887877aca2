//! The operators that the test of a filter can have.

use tela_tosca::grammar::Language;
use tela_tosca::types::{Primitive, ValueShape};

/// The kinds of value that have different operators.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ValueClass {
    /// Values that can only be equal or not. Their operators suit all other values too.
    Equatable,
    Ordered,
    Text,
}

impl ValueClass {
    pub fn of(form: ValueShape) -> Self {
        match form {
            ValueShape::Primitive(Primitive::String) => Self::Text,
            ValueShape::Primitive(Primitive::Boolean)
            | ValueShape::List(_)
            | ValueShape::Map { .. }
            | ValueShape::Record(_) => Self::Equatable,
            _ => Self::Ordered,
        }
    }
}

pub(super) struct FilterOperator {
    pub label: &'static str,
    class: ValueClass,
    /// Its name as a constraint of 1.x, if it exists there.
    constraint: Option<&'static str>,
    /// Its name as a function of 2.0, without the `$`, if it exists there.
    function: Option<&'static str>,
}

pub(super) const OPERATORS: [FilterOperator; 11] = {
    use ValueClass::{Equatable, Ordered, Text};
    [
        FilterOperator::everywhere("is", Equatable, "equal"),
        FilterOperator::everywhere("is one of", Equatable, "valid_values"),
        FilterOperator::everywhere("is at least", Ordered, "greater_or_equal"),
        FilterOperator::everywhere("is more than", Ordered, "greater_than"),
        FilterOperator::everywhere("is at most", Ordered, "less_or_equal"),
        FilterOperator::everywhere("is less than", Ordered, "less_than"),
        FilterOperator::new("is between", Ordered, Some("in_range"), None),
        FilterOperator::new("matches", Text, Some("pattern"), Some("matches")),
        FilterOperator::new("starts with", Text, None, Some("has_prefix")),
        FilterOperator::new("ends with", Text, None, Some("has_suffix")),
        FilterOperator::new("contains", Text, None, Some("contains")),
    ]
};

impl FilterOperator {
    const fn new(
        label: &'static str,
        class: ValueClass,
        constraint: Option<&'static str>,
        function: Option<&'static str>,
    ) -> Self {
        Self {
            label,
            class,
            constraint,
            function,
        }
    }

    /// An operator that has the same name in all versions.
    const fn everywhere(label: &'static str, class: ValueClass, name: &'static str) -> Self {
        Self::new(label, class, Some(name), Some(name))
    }

    /// Its name in a version of TOSCA, if that version has it.
    pub fn name(&self, language: &Language) -> Option<&'static str> {
        if language.has_condition_expressions {
            self.function
        } else {
            self.constraint
        }
    }

    pub fn suits(&self, class: ValueClass) -> bool {
        self.class == ValueClass::Equatable || self.class == class
    }
}

/// Whether the operand of an operator is a list of values, as opposed to one value.
pub(super) fn takes_list(operator: &str) -> bool {
    matches!(operator, "valid_values" | "in_range")
}
