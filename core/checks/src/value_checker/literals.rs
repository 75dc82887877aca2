//! Checks the values that are written as one word: strings, numbers, booleans, versions, and scalars such as `10 GB`.

use tela_tosca::ast::boolean_notation_fix;
use tela_tosca::diagnostic::{Diagnostic, Rule, SuggestedFix, closest, list_alternatives};
use tela_tosca::dialect::Quirk;
use tela_tosca::topology::SemanticModel;
use tela_tosca::types::{ConstValue, Primitive, Schema, Units, ValueKinds};
use tela_yaml::{Name, Node, ScalarKind, parse_number};

use super::{ValueChecker, span_of_value_or_name};

/// The most units that a help text offers.
const MAX_LISTED_UNITS: usize = 8;

impl ValueChecker<'_> {
    pub(super) fn check_primitive(&mut self, name: &Name, value: &Node, expected: Primitive) {
        if expected.accepts(value, self.model.version_at(value.span())) {
            return;
        }
        match yaml_1_1_number(self.model, value, expected) {
            Some(warning) => self.report.push(warning),
            None => self.report_wrong_primitive(name, value, expected),
        }
    }

    /// Reports a value that is not of the expected primitive type, with a fix if only its notation is wrong.
    pub fn report_wrong_primitive(&mut self, name: &Name, value: &Node, expected: Primitive) {
        let text = value.text().unwrap_or_default();
        let is_version_like = looks_like_version(text);
        if expected == Primitive::Version && is_version_like && self.dialect_has(value, Quirk::MavenVersions) {
            return;
        }

        let error = type_mismatch(name, value, expected.describe_literal());
        let is_string = value.is(ScalarKind::String);
        let (diagnostic, lenient_tools_accept) = match expected {
            _ if value.is_null() => (error, true),
            Primitive::String | Primitive::Version if value.text().is_some() && !is_string => {
                let fix = SuggestedFix {
                    title: "Put it in quotes".to_owned(),
                    ..SuggestedFix::replace_scalar(text, true)
                };
                let diagnostic = error.help("put it in quotes").with_fix(fix);
                (diagnostic, expected == Primitive::String || is_version_like)
            }
            Primitive::Integer | Primitive::Float if is_string && is_number_of_type(text, expected) => {
                let fix = SuggestedFix::set_value(
                    "Leave out the quotes".to_owned(),
                    Some(value.span()),
                    &[],
                    text.to_owned(),
                );
                (error.help("leave out the quotes").with_fix(fix), true)
            }
            Primitive::Integer if value.is(ScalarKind::Integer) => {
                (error.help("an integer has 64 bits, with a sign"), false)
            }
            Primitive::Boolean => (
                error.with_fix(boolean_notation_fix(value)),
                value.lax_boolean().is_some(),
            ),
            Primitive::Version => (error, is_version_like),
            _ => (error, false),
        };
        let is_tolerated = lenient_tools_accept && self.model.language_at(value.span()).is_lenient;
        self.report.push(diagnostic.warning_if(is_tolerated));
    }

    /// Checks a number with a unit.
    pub(super) fn check_scalar(&mut self, name: &Name, value: &Node, units: &Units, schema: &Schema) {
        let types = self.model.types;
        let unit_names: Vec<String> = units.names().collect();
        if unit_names.is_empty() {
            return;
        }
        let (amount_text, unit) = units.split(value.text().unwrap_or_default());
        let not_a_scalar = || type_mismatch(name, value, Primitive::Scalar.describe_literal());

        let Some(amount) = parse_number(amount_text) else {
            let help = format!("write it like `1.5 {}`", units.default_unit());
            self.report.push(not_a_scalar().help(help));
            return;
        };

        if units.factor(unit).is_none() {
            let known_units = unit_names.iter().map(String::as_str);
            let examples = list_alternatives(known_units.clone().take(MAX_LISTED_UNITS)).unwrap_or_default();
            let closest_unit = if unit.is_empty() {
                None
            } else {
                closest(unit, known_units)
            };
            let suggestion = closest_unit.map(|unit| format!("{amount_text} {unit}"));
            let help = format!("use a unit such as {examples}");
            self.report
                .push(not_a_scalar().help(help).suggest(suggestion.as_deref()));
            return;
        }

        let possible_units = units.case_variants(unit);
        if possible_units.len() > 1 {
            let message = format!("`{unit}` is not a unit, since case tells bits from bytes");
            let choices = list_alternatives(possible_units.iter().map(String::as_str)).unwrap_or_default();
            let help = format!("write {choices}");
            self.report
                .push(Diagnostic::warning(Rule::ValueType, value.span(), message).help(help));
            return;
        }

        // The `data_type` of the scalar type applies to the number.
        let amount_type = schema.data_type.and_then(|id| types[id].schema.data_type);
        let amount_schema = Schema {
            data_type: amount_type,
            ..Schema::default()
        };
        if types.kinds(&amount_schema) == ValueKinds::INTEGER
            && ScalarKind::of_plain(amount_text) != ScalarKind::Integer
        {
            self.report
                .push(type_mismatch(name, value, "a whole number with a unit"));
            return;
        }
        let amount = amount_text
            .parse()
            .map_or(ConstValue::Float(amount), ConstValue::Integer);
        self.check_conditions(name, value, &amount, &amount_schema);
    }
}

fn type_mismatch(name: &Name, value: &Node, expectation: &str) -> Diagnostic {
    let message = format!("`{name}` takes {expectation}, but this is {}", value.describe());
    Diagnostic::error(Rule::ValueType, span_of_value_or_name(name, value), message)
}

/// Whether a text is a version as Maven or a Linux distribution writes it, such as `2.1.0-44-b3` or `7`.
fn looks_like_version(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
        && text
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || ".-_".contains(character))
}

/// Whether a text without quotes would be a number of the expected type. An integer will do for a float.
fn is_number_of_type(text: &str, expected: Primitive) -> bool {
    let kind = ScalarKind::of_plain(text);
    kind == ScalarKind::Integer || (kind == ScalarKind::Float && expected == Primitive::Float)
}

/// The warning for `1_000` or `0b101`. These are numbers in YAML 1.1, which most tools for TOSCA 1.x read.
fn yaml_1_1_number(model: SemanticModel, value: &Node, expected: Primitive) -> Option<Diagnostic> {
    let expects_number = matches!(expected, Primitive::Integer | Primitive::Float);
    if !expects_number || !model.language_at(value.span()).has_yaml_1_1_values {
        return None;
    }

    let text = value.text()?;
    let digits = text.replace('_', "");
    let standard = match digits.strip_prefix("0b") {
        Some(bits) => i64::from_str_radix(bits, 2).ok()?.to_string(),
        None if digits != text && !text.starts_with('_') => digits,
        None => return None,
    };
    if !is_number_of_type(&standard, expected) {
        return None;
    }

    let message = format!("`{text}` is a number only in YAML 1.1, and TOSCA uses YAML 1.2");
    let help = format!("write `{standard}`");
    let fix = SuggestedFix::set_value(format!("Write `{standard}`"), Some(value.span()), &[], standard);
    Some(
        Diagnostic::warning(Rule::ValueType, value.span(), message)
            .help(help)
            .with_fix(fix),
    )
}
