//! Values that are not of the type that their definition asks for.

use super::{Facts, Report, members};
use crate::diagnostic::{Diagnostic, Rule, closest, listed};
use crate::model::Call;
use crate::topology::{Owner, Read};
use crate::types::{Form, Primitive, Schema, Units};
use crate::yaml::{Name, Node, ScalarKind};

pub(super) fn check(facts: Facts, report: &mut Report) {
    for site in &facts.topology.sites {
        if let Some(name) = &site.name {
            Checker { facts, owner: site.owner, report }.value(name, &site.value, &site.schema);
        }
    }
}

struct Checker<'a> {
    facts: Facts<'a>,
    owner: Owner,
    report: &'a mut Report,
}

impl Checker<'_> {
    /// Checks the value of `name`, or an entry of it.
    fn value(&mut self, name: &Name, node: &Node, schema: &Schema) {
        let types = self.facts.types;
        let version = self.facts.version(node.span());
        if let Some(call) = Call::of(node, version) {
            return self.call(name, node, &call, schema);
        }
        match types.form(schema) {
            Form::Unknown => {}
            Form::Primitive(primitive) if primitive.accepts(node, version) => {}
            Form::Primitive(primitive) => self.primitive(name, node, primitive),
            Form::Scalar(units) => self.scalar(name, node, units),
            Form::List(entry) if node.as_list().is_some() => {
                node.items().iter().for_each(|item| self.value(name, item, entry))
            }
            Form::Map { key, entry } if node.as_map().is_some() => {
                for pair in node.entries() {
                    self.value(name, &pair.key, key);
                    self.value(&pair.key.name().unwrap_or(name.clone()), &pair.value, entry);
                }
            }
            Form::Record(record) if node.as_map().is_some() => {
                let given: Vec<(Name, &Node)> =
                    node.entries().iter().filter_map(|pair| Some((pair.key.name()?, &pair.value))).collect();
                if record.is_complete {
                    // A type's default may be a part of the value, which templates complete.
                    let subject = || format!("`{name}`");
                    let owner = (self.owner != Owner::Type).then_some((name.span(), &subject as &dyn Fn() -> String));
                    members::properties(types, record, given.iter().map(|(name, _)| name), owner, self.report);
                }
                for (name, value) in &given {
                    if let Some(property) = record.properties.get(name) {
                        self.value(name, value, &property.schema);
                    }
                }
            }
            Form::List(_) => self.primitive(name, node, Primitive::List),
            Form::Map { .. } | Form::Record(_) => self.primitive(name, node, Primitive::Map),
        }
    }

    fn call(&mut self, name: &Name, node: &Node, call: &Call, wanted: &Schema) {
        let types = self.facts.types;
        let Read::Value(given) = self.facts.topology.read(types, call, self.owner) else { return };
        if !types.is_assignable(&given, wanted) {
            let message = format!(
                "`{name}` is of type `{}`, but this gives `{}`",
                types.describe(wanted),
                types.describe(&given)
            );
            let are_simple = [&*given, wanted]
                .iter()
                .all(|schema| matches!(types.form(schema), Form::Primitive(_) | Form::Scalar(_)));
            let involves_string =
                [&*given, wanted].iter().any(|schema| matches!(types.form(schema), Form::Primitive(Primitive::String)));
            let is_converted = are_simple && involves_string && !self.facts.version(node.span()).is_2();
            self.report.push(Diagnostic::error(Rule::ValueType, node.span(), message).tolerated_if(is_converted));
        }
    }

    fn primitive(&mut self, name: &Name, node: &Node, wanted: Primitive) {
        let version = self.facts.version(node.span());
        let diagnostic = mismatch(name, node, wanted.expectation());
        let text = node.text().unwrap_or_default();
        let unquoted = ScalarKind::of_plain(text);
        let is_yaml_1_1_boolean = ["yes", "no", "on", "off"].iter().any(|word| text.eq_ignore_ascii_case(word));
        let function = node
            .entries()
            .first()
            .and_then(|entry| entry.key.text())
            .filter(|key| version.is_2() && key.starts_with("get_"));
        let (diagnostic, is_accepted_in_1) = match (wanted, function) {
            (_, Some(function)) => {
                (diagnostic.help(format!("in TOSCA 2.0 a function starts with a dollar sign: `${function}`")), false)
            }
            _ if node.is_null() => (diagnostic, true),
            (Primitive::String | Primitive::Version, _) if node.text().is_some() && !node.is(ScalarKind::String) => {
                (diagnostic.help("put it in quotes"), wanted == Primitive::String)
            }
            (Primitive::Integer | Primitive::Float, _)
                if unquoted == ScalarKind::Integer && node.is(ScalarKind::String) =>
            {
                (diagnostic.help("leave out the quotes"), false)
            }
            (Primitive::Boolean, _) => (diagnostic, is_yaml_1_1_boolean || unquoted == ScalarKind::Boolean),
            _ => (diagnostic, false),
        };
        self.report.push(diagnostic.tolerated_if(is_accepted_in_1 && !version.is_2()));
    }

    fn scalar(&mut self, name: &Name, node: &Node, units: &Units) {
        let text = node.text().unwrap_or_default();
        let names: Vec<String> = units.names().collect();
        if units.amount(text).is_some() || names.is_empty() {
            return;
        }
        let names = || names.iter().map(String::as_str);
        let mut diagnostic = mismatch(name, node, Primitive::Scalar.expectation());
        diagnostic.help = listed(names().take(8)).map(|units| format!("use a unit such as {units}"));
        let (amount, unit) = units.split(text);
        let meant = closest(unit, names())
            .filter(|_| !unit.is_empty() && units.factor(unit).is_none())
            .map(|unit| format!("{amount} {unit}"));
        self.report.push(diagnostic.suggest(meant.as_deref()));
    }
}

fn mismatch(name: &Name, node: &Node, expectation: &str) -> Diagnostic {
    let is_bulky = node.span().is_empty() || node.items().len() + node.entries().len() > 2;
    let span = if is_bulky { name.span() } else { node.span() };
    Diagnostic::error(Rule::ValueType, span, format!("`{name}` takes {expectation}, but this is {}", node.describe()))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::checks::testing::assert_problems;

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
}
