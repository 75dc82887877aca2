//! Functions whose result is of the right kind and yet not of the type that is wanted, such as a list of other entries.

use tela_tosca::ast::Call;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::Lookup;
use tela_tosca::types::{Datum, Form, Kinds, Schema};
use tela_yaml::{Name, Node};

use super::typing::{Callee, Typing};
use super::values::Checker;

impl Checker<'_> {
    /// Checks the result of a call that gives the value of `name`.
    pub(super) fn result(&mut self, name: &Name, call: &Call, wanted: &Schema) {
        let types = self.model.types;
        if wanted.data_type.is_none() || !self.model.language_at(call.name.span()).has_typed_functions {
            return;
        }
        let typing = Typing {
            model: self.model,
            owner: self.owner,
            subject: None,
        };
        let given = typing.type_of(call.node);
        if !given.fits(types, wanted) {
            let message = format!(
                "`{name}` is of type `{}`, but this gives {}",
                types.describe(wanted),
                given.describe(types)
            );
            self.report
                .push(Diagnostic::error(Rule::ValueType, call.node.span(), message));
            return;
        }
        if !matches!(typing.callee(call), Lookup::Found(Callee::BuiltIn(_))) {
            return;
        }

        // Some arguments become part of the result, so they must be written as the wanted type is.
        let passed_on = match (call.bare_name(), types.form(wanted)) {
            ("concat" | "union", Form::List(_)) => Kinds::LIST,
            ("sum" | "difference" | "product" | "quotient" | "remainder", Form::Scalar(_)) if !given.is_declared() => {
                Kinds::WRITTEN
            }
            _ => return,
        };
        for argument in call.arguments {
            // One that does not fit at all differs from the other arguments, and is reported for that.
            let argument_type = typing.type_of(argument);
            if argument_type.kinds.is_within(passed_on) && argument_type.fits(types, wanted) {
                self.shape(name, argument, wanted);
            }
        }
    }

    /// Holds the entries of a list or a map that a call gives against the conditions of its `entry_schema`.
    pub(super) fn entry_conditions(&mut self, name: &Name, call: &Node, value: &Datum, wanted: &Schema) {
        // The conditions of a data type have been applied where the entries are written.
        let Some(schema) = wanted.entry.as_ref().filter(|schema| !schema.clauses.is_empty()) else {
            return;
        };
        let before = self.report.len();
        for entry in value.entries().unwrap_or_default() {
            let entry = self.model.types.typed(entry.clone(), schema);
            self.conditions(name, call, &entry, schema);
            if let Some(diagnostic) = self.report.split_off(before).pop() {
                let language = self.model.language_at(call.span());
                let message = format!("an entry of {}", diagnostic.message);
                return self
                    .report
                    .push(Diagnostic { message, ..diagnostic }.tolerated_in(language));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::assert_problems;

    #[test]
    fn the_type_of_a_result_follows_from_the_arguments() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            data_types:
              Volume: { derived_from: scalar, units: { l: 1 } }
              Weight: { derived_from: scalar, units: { g: 1 } }
              Port: { derived_from: integer, validation: { $less_than: [$value, 65536] } }
            functions:
              twice: { signatures: [{ arguments: [integer], result: integer }, { arguments: [string], result: string }] }
            node_types:
              Tank: { attributes: { level: { type: integer } } }
            service_template:
              inputs:
                load: { type: Weight }
                sizes: { type: list, entry_schema: integer, default: [1, 9] }
              node_templates:
                tank: { type: Tank, count: 3 }
              outputs:
                a: { type: integer, value: { $sum: [1, 2.5] } }  #! value-type: `a` is of type `integer`, but this gives a float
                b: { type: float, value: { $product: [1, 2] } }
                c: { type: Volume, value: { $product: [{ $get_input: load }, 2] } }  #! value-type: `c` is of type `Volume`, but this gives a `Weight`
                d: { type: Volume, value: { $sum: [1 l, 2 g] } }  #! value-type: `d` takes a number with a unit, but this is the string `2 g` | did you mean `2 l`?
                e: { type: list, entry_schema: string, value: { $concat: [a, b] } }  #! value-type: `e` is of type `list of string`, but this gives a string
                f: { type: list, entry_schema: Port, value: { $union: [[a], [b]] } }  #! value-type: `f` is of type `list of Port`, but this gives a list with a string in it
                g: { type: list, entry_schema: Port, value: { $concat: [[1], [70000]] } }  #! value-constraint: `g` is 70000, which breaks `{ $less_than: [$value, 65536] }`
                h: { type: integer, value: { $twice: [a] } }  #! value-type: `h` is of type `integer`, but this gives a string
                i: { type: integer, value: { $get_attribute: [tank, ALL, level] } }  #! value-type: `i` is of type `integer`, but this gives a list
                j: { type: list, entry_schema: integer, value: { $get_attribute: [tank, ALL, level] } }
                k: { type: Volume, value: { $sum: [1 l, 2 l] }, validation: { $less_than: [$value, 3 l] } }  #! value-constraint: `k` is 3 l, which breaks `{ $less_than: [$value, 3 l] }`
                l: { type: list, entry_schema: { type: integer, validation: { $less_than: [$value, 5] } }, value: { $get_input: sizes } }  #! value-constraint (warning): an entry of `l` is 9, which breaks `{ $less_than: [$value, 5] }` | the value comes from the default of an input
        "});
    }
}
