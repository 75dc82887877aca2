//! The fields for a node filter, or for a condition of a trigger or a workflow: a group for each test, and a row that adds one.
//!
//! A test compares one property or attribute with an operand, as in "`num_cpus` is at least 2". Adding a test, removing
//! one or changing its operator replaces the whole filter, whose new YAML `editing` works out. `operators` lists the
//! operators that are offered.

mod editing;
mod operators;

use std::sync::Arc;

use editing::EditedFilter;
use operators::{OPERATORS, ValueClass, takes_list};
use tela_rewrite::edit::FieldHolder;
use tela_tosca::ast::NodeFilter;
use tela_tosca::substitution::{FilterCondition, FilterSubject, filter_conditions, trigger_conditions};
use tela_tosca::topology::MemberPath;
use tela_tosca::types::{Property, Schema};
use tela_yaml::{Node, Path, Value};

use super::builder::FormBuilder;
use super::field::{Control, Field, FieldOption};
use super::value::AssignedValue;

/// A property or an attribute that a filter can test, with its definition.
pub(super) type TestableMember<'a> = (MemberPath, &'a Property);

impl FormBuilder<'_> {
    pub(super) fn filter_field(
        &self,
        holder: &FieldHolder,
        path: &Path,
        filter: Option<&NodeFilter>,
        testable: &[TestableMember],
        subject: FilterSubject,
    ) -> Field {
        let version = self.model.entry_version();
        let tests = filter
            .map(|filter| filter_conditions(filter, version, subject))
            .unwrap_or_default();
        let edited = EditedFilter {
            holder,
            path,
            written: filter.map(|filter| &filter.node),
            version,
            subject,
        };
        self.tests_field("filter", &edited, &tests, testable)
    }

    /// The field for the condition of a trigger, the filter of a step, or a precondition.
    pub(super) fn condition_field(
        &self,
        label: &str,
        holder: &FieldHolder,
        path: &Path,
        written: Option<&Node>,
        testable: &[TestableMember],
    ) -> Field {
        let version = self.version();
        let tests = written
            .map(|condition| trigger_conditions(condition, version))
            .unwrap_or_default();

        // No test can be added to a 1.x condition that has a vendor's own form, and is not a list of clauses.
        let is_list = |condition: &Node| condition.get("constraint").unwrap_or(condition).as_list().is_some();
        let is_extensible = self.language().has_condition_expressions || written.is_none_or(is_list);
        let testable = if is_extensible { testable } else { &[] };

        let edited = EditedFilter {
            holder,
            path,
            written,
            version,
            subject: FilterSubject::Service,
        };
        self.tests_field(label, &edited, &tests, testable)
    }

    fn tests_field(
        &self,
        label: &str,
        filter: &EditedFilter,
        tests: &[FilterCondition],
        testable: &[TestableMember],
    ) -> Field {
        let mut rows: Vec<Field> = tests
            .iter()
            .filter_map(|test| self.test_row(filter, test, testable))
            .collect();

        let mut options = Vec::new();
        for (member, property) in testable {
            if let Ok(operand) = tela_yaml::parse(
                self.model.entry().id,
                &self.model.types.placeholder_yaml(&property.schema),
            ) {
                options.push(FieldOption::block_yaml(
                    member.to_string(),
                    &filter.with_test(member, Value::of(&operand.root)),
                ));
            }
        }
        let placeholder = if options.is_empty() {
            "nothing to test"
        } else {
            "choose what to test"
        };
        rows.push(Field::adder("add a condition", filter.place(), options).with_placeholder(placeholder));

        let mut field = Field::new(label, filter.place(), Control::Record(rows));
        field.yaml = filter.written.map(|written| Value::of(written).to_string());
        self.with_problems_in(filter.written.map(Node::span), field)
    }

    /// Returns `None` for a test that is written elsewhere and comes into the filter through a YAML alias.
    fn test_row(&self, filter: &EditedFilter, test: &FilterCondition, testable: &[TestableMember]) -> Option<Field> {
        let (member, name, operator, operand) = match test {
            FilterCondition::Comparison {
                member,
                property_name,
                operator,
                operand,
            } => (member, property_name, operator, operand),
            FilterCondition::Expression(expression) => return self.expression_row(filter, expression),
        };

        let operand_path = filter.path_to(operand)?;
        // The test is `$operator: [member, operand]` in 2.0, and `operator: operand` or just the operand in 1.x.
        let operand_depth = match operator {
            _ if self.language().has_condition_expressions => 2,
            Some(_) => 1,
            None => 0,
        };
        let test_path = operand_path.prefix(operand_path.len().saturating_sub(operand_depth));
        let operator = operator.as_deref().map_or("equal", |name| name.trim_start_matches('$'));

        let definition = testable.iter().find(|(candidate, _)| candidate == member);
        let member_schema = definition.map_or(Schema::unknown(), |(_, property)| &property.schema);
        let operand_schema = if takes_list(operator) {
            Arc::new(Schema {
                entry: Some(member_schema.clone()),
                ..self.primitive_schema("list")
            })
        } else {
            member_schema.clone()
        };

        let assigned = Some(AssignedValue { name, value: operand });
        let operand_field = self
            .value_field(
                "value",
                filter.holder,
                &filter.path.concat(&operand_path),
                &operand_schema,
                assigned,
            )
            .clearing_removes(filter.place_of_test(&test_path));
        let operator_field = self.operator_field(filter, &test_path, operator, &Value::of(operand), member_schema);
        let rows = Control::Record(vec![operator_field, operand_field]);
        Some(Field::new(&member.to_string(), filter.place_of_test(&test_path), rows).removable())
    }

    /// The row for a part of a filter that is not a simple test, and is edited as YAML.
    fn expression_row(&self, filter: &EditedFilter, expression: &Node) -> Option<Field> {
        let path = filter.path_to(expression)?;
        let row = self.yaml_field("expression", filter.holder, filter.path.concat(&path), Some(expression));
        Some(row.clearing_removes(filter.place_of_test(&path)).removable())
    }

    /// A choice among the operators that suit the tested member. Each option carries the operand over to its operator.
    fn operator_field(
        &self,
        filter: &EditedFilter,
        test_path: &Path,
        current: &str,
        operand: &Value,
        member_schema: &Schema,
    ) -> Field {
        let single_value = match operand.items().first() {
            Some(first) if takes_list(current) => first,
            _ => operand,
        };
        let option = |label: &str, operator: &str| {
            let new_operand = match operator {
                _ if operator == current => operand.clone(),
                "valid_values" => Value::list([single_value.clone()]).in_flow(),
                "in_range" => Value::list([single_value.clone(), single_value.clone()]).in_flow(),
                _ => single_value.clone(),
            };
            FieldOption::block_yaml(label, &filter.with_operator(test_path, operator, new_operand))
        };

        let class = ValueClass::of(self.model.types.shape(member_schema));
        let mut options = Vec::new();
        for operator in &OPERATORS {
            if let Some(name) = operator.name(self.language())
                && (operator.suits(class) || name == current)
            {
                options.push(option(operator.label, name));
            }
        }
        let control = Control::choice(options, Some(option(current, current)));
        Field::new("test", filter.place_of_test(test_path), control).with_placeholder("remove")
    }
}
