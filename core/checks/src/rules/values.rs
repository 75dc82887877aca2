//! Values that are not of the type that their definition asks for, or that break its conditions.

use tela_text::Span;
use tela_tosca::ast::{Call, Clause, FUNCTIONS_1, spell_boolean};
use tela_tosca::diagnostic::{Diagnostic, Remedy, Rule, closest, listed};
use tela_tosca::dialect::Habit;
use tela_tosca::topology::{Evaluator, Owner, Read};
use tela_tosca::types::{Datum, Form, Kinds, Members, Primitive, Schema, Units};
use tela_yaml::{Entry, Name, Node, ScalarKind, number};

use super::members::{self, Holder};
use super::typing::Typing;
use super::{Report, SemanticModel, literals};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let mut checker = Checker::new(model, Owner::Service, report);
    for site in &model.topology.sites {
        checker.owner = site.owner;
        if let Some(name) = &site.name {
            checker.value(name, &site.value, &site.schema);
        }
    }
    for span in checker.evaluator.cycles {
        report.push(Diagnostic::error(
            Rule::ValueCycle,
            span,
            "this reads a value that depends on it",
        ));
    }
}

pub(super) struct Checker<'a> {
    pub model: SemanticModel<'a>,
    pub owner: Owner,
    pub evaluator: Evaluator<'a>,
    pub report: &'a mut Report,
}

impl<'a> Checker<'a> {
    pub fn new(model: SemanticModel<'a>, owner: Owner, report: &'a mut Report) -> Self {
        Self {
            model,
            owner,
            evaluator: Evaluator::new(model),
            report,
        }
    }

    /// Checks the value of `name`, or an entry of it.
    pub fn value(&mut self, name: &Name, node: &Node, schema: &Schema) {
        let is_template = node
            .text()
            .is_some_and(|text| text.contains("{{") || text.contains("{%"));
        if is_template && self.has_habit(node, Habit::TemplateStrings) {
            return;
        }
        let is_call = Call::of(node, self.model.version(node.span())).is_some();
        // A call is computed even with no condition to meet, which is how cycles are found.
        let has_conditions = self
            .model
            .types
            .clauses(schema)
            .chain(&schema.replaced_clauses)
            .next()
            .is_some();
        if self.shape(name, node, schema) && (is_call || has_conditions) {
            self.evaluator.assumes = false;
            let value = self.evaluator.value(node, schema, self.owner);
            self.conditions(name, node, &value, schema);
            if is_call {
                self.entry_conditions(name, node, &value, schema);
            }
        }
    }

    /// Runs a check whose faults deployed tools accept, so that all of them are warnings.
    pub fn leniently(&mut self, check: impl FnOnce(&mut Self)) {
        let before = self.report.len();
        check(self);
        for diagnostic in &mut self.report[before..] {
            diagnostic.severity = tela_text::Severity::Warning;
        }
    }

    fn has_habit(&self, node: &Node, habit: Habit) -> bool {
        self.model.types.scope.dialect(node.span().file).has(habit)
    }

    /// Checks a multiplier of a scalar type, whose numbers have a schema.
    pub fn multiplier(&mut self, name: &Name, node: &Node, schema: &Schema) {
        match Primitive::Float.accepts(node, self.model.version(node.span())) {
            true => self.value(name, node, schema),
            false => self.primitive(name, node, Primitive::Float),
        }
    }

    pub fn conditions(&mut self, name: &Name, node: &Node, value: &Datum, schema: &Schema) {
        let types = self.model.types;
        let mut is_broken = |clause: &&Clause| self.evaluator.holds(clause, value, schema, self.owner) == Some(false);
        let broken = types.clauses(schema).find(&mut is_broken);
        let Some(clause) = broken.or_else(|| schema.replaced_clauses.iter().find(is_broken)) else {
            return;
        };
        let shown = value
            .written()
            .map(|value| value.to_string())
            .filter(|text| text.len() <= 40)
            .map_or(String::new(), |text| format!(" is {text}, which"));
        let message = format!("`{name}`{shown} breaks `{clause}`");
        let diagnostic = Diagnostic::error(Rule::ValueConstraint, narrowest(name, node), message);
        let diagnostic = if types.scope.file(clause.span().file).is_builtin() {
            diagnostic
        } else {
            diagnostic.related(clause.span(), "the condition is here")
        };
        let choices = types
            .choices(schema)
            .unwrap_or_default()
            .iter()
            .filter(|choice| choice.is(ScalarKind::String))
            .filter_map(Node::text);
        let meant = node
            .text()
            .filter(|text| value.text() == Some(text))
            .and_then(|text| closest(text, choices));
        self.report.push(match self.evaluator.assumes {
            _ if broken.is_none() => diagnostic
                .help("tools drop this inherited condition, since the definition is written anew")
                .tolerated_if(true),
            true => diagnostic
                .help("the value comes from the default of an input")
                .tolerated_if(true),
            false => diagnostic.suggest(meant),
        });
    }

    /// Checks all but the value's own conditions, and says whether nothing was wrong.
    pub fn shape(&mut self, name: &Name, node: &Node, schema: &Schema) -> bool {
        let (types, version, before) = (self.model.types, self.model.version(node.span()), self.report.len());
        match (Call::of(node, version), types.form(schema)) {
            (Some(call), _) => self.call(name, node, &call, schema),
            _ if types.scope.is_script_call(node) => {}
            (_, form) if self.misspelt_call(node, form) => {}
            (_, Form::Unknown) => {}
            (_, Form::Primitive(primitive)) if primitive.accepts(node, version) => {}
            (_, Form::Primitive(primitive))
                if let Some(warning) = literals::yaml_1_1_number(node, primitive, version) =>
            {
                self.report.push(warning)
            }
            (_, Form::Primitive(primitive)) => self.primitive(name, node, primitive),
            (_, Form::Scalar(units)) => self.scalar(name, node, units, schema),
            (_, Form::List(entry)) if node.as_list().is_some() => {
                node.items().iter().for_each(|item| self.value(name, item, entry))
            }
            (_, Form::Map { key, entry }) if node.as_map().is_some() => {
                for pair in node.entries() {
                    self.value(name, &pair.key, key);
                    self.value(&pair.key.name().unwrap_or(name.clone()), &pair.value, entry);
                }
            }
            (_, Form::Record(record)) if node.as_map().is_some() => self.record(name, node, record),
            (_, Form::List(_)) => self.primitive(name, node, Primitive::List),
            (_, Form::Map { .. } | Form::Record(_)) => self.primitive(name, node, Primitive::Map),
        }
        self.report.len() == before
    }

    fn record(&mut self, name: &Name, node: &Node, record: &Members) {
        let given: Vec<(Name, Node)> = node
            .entries()
            .iter()
            .filter_map(|pair| Some((pair.key.name()?, pair.value.clone())))
            .collect();
        if record.is_complete {
            // A type's default may be a part of the value, which templates complete.
            let holder = (self.owner != Owner::Type).then(|| Holder {
                subject: format!("`{name}`"),
                name: name.span(),
                map: (node.span(), Vec::new()),
            });
            members::properties(self.model.types, record, &given, holder, self.report);
        }
        for (name, value) in &given {
            if let Some(property) = record.properties.get(name) {
                self.value(name, value, &property.schema);
            }
        }
    }

    fn call(&mut self, name: &Name, node: &Node, call: &Call, wanted: &Schema) {
        let reads_self = call.head().is_some_and(|head| head.as_str() == "SELF");
        if self.owner == Owner::Type && reads_self && self.model.language_at(node.span()).has_typed_functions {
            // Such a path is followed only when a template uses the value.
            return self.leniently(|checker| checker.result(name, call, wanted));
        }
        let types = self.model.types;
        let (kinds, wanted_kinds) = (
            Typing {
                model: self.model,
                owner: self.owner,
                subject: None,
            }
            .kinds(node),
            types.kinds(wanted),
        );
        let given = match self.model.topology.read(types, call, self.owner) {
            Read::Value { may_be_list: true, .. } if matches!(types.form(wanted), Form::List(_)) => return,
            Read::Value { schema, .. } if !types.is_assignable(&schema, wanted) => {
                format!("`{}`", types.describe(&schema))
            }
            Read::Unknown if !kinds.may_be(wanted_kinds) => kinds.describe(),
            _ => return self.result(name, call, wanted),
        };
        let is_simple = |kinds: Kinds| !kinds.may_be(Kinds::LIST.or(Kinds::MAP));
        let is_converted = is_simple(kinds)
            && is_simple(wanted_kinds)
            && kinds.or(wanted_kinds).may_be(Kinds::STRING)
            && self.model.language_at(node.span()).is_lenient;
        let is_tolerated = is_converted || self.has_habit(node, Habit::UncheckedFunctionResults);
        let message = format!(
            "`{name}` is of type `{}`, but this gives {given}",
            types.describe(wanted)
        );
        self.report
            .push(Diagnostic::error(Rule::ValueType, node.span(), message).tolerated_if(is_tolerated));
    }

    /// Reports a map that is data only because its function is spelt wrongly, or as the other version spells it.
    fn misspelt_call(&mut self, node: &Node, form: Form) -> bool {
        let [Entry { key, .. }] = node.entries() else {
            return false;
        };
        let (text, version) = (key.text().unwrap_or_default(), self.model.version(node.span()));
        let may_be_data = matches!(form, Form::Unknown | Form::Map { .. } | Form::Record(_));
        let bare = text.trim_start_matches('$');
        let known = FUNCTIONS_1
            .iter()
            .copied()
            .find(|&name| name == bare)
            .or_else(|| closest(bare, FUNCTIONS_1.iter().copied()));
        let Some(function) = known.filter(|name| !may_be_data || name.starts_with("get_")) else {
            return false;
        };
        let spelling = format!("{}{function}", version.language().function_prefix);
        let diagnostic = Diagnostic::error(
            Rule::UnknownFunction,
            key.span(),
            format!("`{text}` is not a function in TOSCA {}", version.number()),
        );
        let diagnostic = match function == bare {
            true => diagnostic
                .help(format!("TOSCA {} calls it `{spelling}`", version.number()))
                .remedy(Remedy::respell(&spelling, !may_be_data)),
            false => diagnostic.suggest(Some(&spelling)),
        };
        self.report
            .push(diagnostic.tolerated_if(matches!(form, Form::Unknown | Form::Map { .. })));
        true
    }

    fn primitive(&mut self, name: &Name, node: &Node, wanted: Primitive) {
        let diagnostic = mismatch(name, node, wanted.expectation());
        let text = node.text().unwrap_or_default();
        let unquoted = ScalarKind::of_plain(text);
        let is_quoted_number = node.is(ScalarKind::String)
            && (unquoted == ScalarKind::Integer || (unquoted, wanted) == (ScalarKind::Float, Primitive::Float));
        let is_version_like = text.starts_with(|first: char| first.is_ascii_digit())
            && text
                .chars()
                .all(|character| character.is_ascii_alphanumeric() || ".-_".contains(character));
        if wanted == Primitive::Version && is_version_like && self.has_habit(node, Habit::MavenVersions) {
            return;
        }
        let (diagnostic, is_accepted_in_1) = match wanted {
            _ if node.is_null() => (diagnostic, true),
            Primitive::String | Primitive::Version if node.text().is_some() && !node.is(ScalarKind::String) => {
                let remedy = Remedy {
                    title: "Put it in quotes".to_owned(),
                    ..Remedy::respell(text, true)
                };
                (
                    diagnostic.help("put it in quotes").remedy(remedy),
                    wanted == Primitive::String || is_version_like,
                )
            }
            Primitive::Integer | Primitive::Float if is_quoted_number => {
                let remedy = Remedy::set(
                    "Leave out the quotes".to_owned(),
                    Some(node.span()),
                    &[],
                    text.to_owned(),
                );
                (diagnostic.help("leave out the quotes").remedy(remedy), true)
            }
            Primitive::Integer if node.is(ScalarKind::Integer) => {
                (diagnostic.help("an integer has 64 bits, with a sign"), false)
            }
            Primitive::Boolean => (diagnostic.remedy(spell_boolean(node)), node.lax_boolean().is_some()),
            // Tools also take the versions of Maven and of Linux distributions, such as `2.1.0-44-b3` or `7`.
            Primitive::Version => (diagnostic, is_version_like),
            _ => (diagnostic, false),
        };
        self.report
            .push(diagnostic.tolerated_if(is_accepted_in_1 && self.model.language_at(node.span()).is_lenient));
    }

    fn scalar(&mut self, name: &Name, node: &Node, units: &Units, schema: &Schema) {
        let (types, text) = (self.model.types, node.text().unwrap_or_default());
        let names: Vec<String> = units.names().collect();
        let (amount, unit) = units.split(text);
        let numbers = Schema {
            data_type: schema.data_type.and_then(|id| types[id].schema.data_type),
            ..Schema::default()
        };
        let diagnostic = mismatch(name, node, Primitive::Scalar.expectation());
        match number(amount) {
            _ if names.is_empty() => {}
            None => self
                .report
                .push(diagnostic.help(format!("write it like `1.5 {}`", units.usual()))),
            Some(_) if units.factor(unit).is_none() => {
                let meant = closest(unit, names.iter().map(String::as_str))
                    .filter(|_| !unit.is_empty())
                    .map(|unit| format!("{amount} {unit}"));
                let some = listed(names.iter().take(8).map(String::as_str)).unwrap_or_default();
                self.report.push(
                    diagnostic
                        .help(format!("use a unit such as {some}"))
                        .suggest(meant.as_deref()),
                );
            }
            Some(_) if let meanings @ [_, _, ..] = units.in_other_case(unit).as_slice() => {
                let message = format!("`{unit}` is not a unit, since case tells bits from bytes");
                let choices = listed(meanings.iter().map(String::as_str)).unwrap_or_default();
                self.report
                    .push(Diagnostic::warning(Rule::ValueType, node.span(), message).help(format!("write {choices}")));
            }
            Some(_)
                if types.kinds(&numbers) == Kinds::INTEGER && ScalarKind::of_plain(amount) != ScalarKind::Integer =>
            {
                self.report.push(mismatch(name, node, "a whole number with a unit"));
            }
            Some(value) => self.conditions(
                name,
                node,
                &amount.parse().map_or(Datum::Float(value), Datum::Integer),
                &numbers,
            ),
        }
    }
}

/// The value if it is short, or else the name that it is given to.
fn narrowest(name: &Name, node: &Node) -> Span {
    let is_bulky = node.span().is_empty() || node.items().len() + node.entries().len() > 2;
    if is_bulky { name.span() } else { node.span() }
}

fn mismatch(name: &Name, node: &Node, expectation: &str) -> Diagnostic {
    Diagnostic::error(
        Rule::ValueType,
        narrowest(name, node),
        format!("`{name}` takes {expectation}, but this is {}", node.describe()),
    )
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn values_are_checked_down_to_their_entries() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            imports: [profile: org.oasis-open.simple:2.0]
            data_types:
              Disk:
                properties:
                  size: { type: scalar-unit.size }
                  label: { type: string, required: false }
            node_types:
              Server:
                properties:
                  cpus: { type: integer, default: '2' }  #! value-type: `cpus` takes an integer, but this is the string `2` | leave out the quotes
                  disks: { type: list, entry_schema: Disk }
            service_template:
              inputs:
                name: { type: string }
              node_templates:
                server:
                  type: Server
                  properties:
                    cpus: { $get_input: name }  #! value-type: `cpus` is of type `integer`, but this gives `string`
                    disks:
                      - size: 10 Gib  #! value-type: `size` takes a number with a unit, but this is the string `10 Gib` | did you mean `10 GiB`?
                        label: 1  #! value-type: `label` takes a string, but this is the number `1` | put it in quotes
        "});
    }

    #[test]
    fn tools_for_1_x_take_a_number_for_a_string_and_units_in_any_case() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_0
            topology_template:
              inputs:
                name: { type: string, default: 1 }  #! value-type (warning): `name` takes a string, but this is the number `1` | put it in quotes
                size: { type: scalar-unit.size, default: 4gb }
                when: { type: timestamp, default: 2001-12-14 21:59:43.10 -5 }
                ports: { type: range, default: [1, UNBOUNDED] }
        "});
    }

    #[test]
    fn conditions_are_applied_to_what_is_known() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              inputs:
                size: { type: scalar-unit.size, default: 3 GB, constraints: [in_range: [1 GB, 2048 MiB]] }  #! value-constraint: `size` is 3 GB, which breaks `in_range: [1 GB, 2048 MiB]`
                mode: { type: string, default: fsat, constraints: [valid_values: [fast, safe]] }  #! value-constraint: `mode` is fsat, which breaks `valid_values: [fast, safe]` | did you mean `fast`?
                release: { type: version, default: 1.10, constraints: [greater_than: 1.9] }
                word: { type: string, default: abc1, constraints: [pattern: '[a-z]+'] }  #! value-constraint: `word` is abc1, which breaks `pattern: '[a-z]+'`
                cpus: { type: integer, default: 0 }
              node_templates:
                vm:
                  type: Compute
                  capabilities:
                    host:
                      properties:
                        num_cpus: { get_input: cpus }  #! value-constraint (warning): `num_cpus` is 0, which breaks `greater_or_equal: 1` | the value comes from the default of an input
                        name: { $get_input: word }  #! unknown-function: `$get_input` is not a function in TOSCA 1.3 | TOSCA 1.3 calls it `get_input`
        "});
    }

    #[test]
    fn functions_are_computed_through_other_values_and_a_cycle_is_one_error() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            node_types:
              Box:
                properties:
                  a: { type: integer, validation: { $less_than: [$value, 10] } }
                  b: { type: integer, default: 4 }
                  c: { type: map, entry_schema: integer, default: { x: 1, y: { $get_property: [SELF, c, x] } } }
            service_template:
              node_templates:
                big:
                  type: Box
                  properties:
                    a: { $product: [{ $get_property: [SELF, b] }, { $length: [{ $concat: [ab, c] }] }] }  #! value-constraint: `a` is 12, which breaks `{ $less_than: [$value, 10] }`
                    b: { $sum: [3, { $get_property: [SELF, c, y] }] }
                loop:
                  type: Box
                  properties:
                    a: { $get_property: [SELF, b] }  #! value-cycle: this reads a value that depends on it
                    b: { $get_property: [SELF, a] }
        "});
    }
}
