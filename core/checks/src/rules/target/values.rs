//! The target judges the value of a property in another way than the property's type does.

use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::orchestrator::Limit;
use tela_tosca::types::{Primitive, Schema, ValueShape};
use tela_yaml::{Node, ScalarKind, Value};

use super::{TargetChecker, respelling};

impl TargetChecker<'_> {
    pub(super) fn check_values(&mut self) {
        for entity in &self.model.topology.entities {
            for (name, property) in &entity.members.properties {
                if let Some(value) = entity.assignments.property(name).or(property.default.as_ref()) {
                    self.check_value(value, &property.schema, false);
                }
            }
        }
    }

    fn check_value(&mut self, value: &Node, schema: &Schema, is_nested: bool) {
        let is_built_in = self.model.file_of(value.span()).is_builtin();
        if self.model.call_at(value).is_some() || value.is_null() || is_built_in {
            return;
        }
        let shape = self.model.types.shape(schema);
        let of_primitive = || match shape {
            ValueShape::Primitive(primitive) => self.check_primitive(value, primitive, is_nested),
            _ => None,
        };
        let diagnostic = self.check_data_type(value, schema).or_else(of_primitive);
        self.report.extend(diagnostic);

        for item in value.items() {
            self.check_value(item, shape.entry_schema(None), true);
        }
        for entry in value.entries() {
            self.check_value(&entry.value, shape.entry_schema(entry.key.text()), true);
        }
    }

    fn check_data_type(&self, value: &Node, schema: &Schema) -> Option<Diagnostic> {
        let types = self.model.types;
        let id = schema
            .data_type
            .filter(|_| self.target.has(Limit::OnlyRecordDataTypes) && value.as_map().is_none())?;
        // The tool reads the primitive type from a keyname `type`, as the early drafts of TOSCA had it.
        let derives_from_primitive =
            types[id].primitive.is_some() && types.scope.definition(id).body.get("type").is_none();
        (derives_from_primitive && !self.model.file_of(types.name(id).span()).is_builtin()).then(|| {
            let predicate = format!(
                "only takes a map as a value of `{}`, since that is a data type",
                types.name(id)
            );
            self.refusal(value.span(), predicate)
                .help("use the type that it derives from")
        })
    }

    fn check_primitive(&self, value: &Node, primitive: Primitive, is_nested: bool) -> Option<Diagnostic> {
        let text = value.text()?;
        let respell = |title: &str, new: Value| {
            let root = self.model.file_of(value.span()).document().root.as_ref()?;
            Some(respelling(title, root.path_to(value.span())?, new))
        };
        match primitive {
            Primitive::String
                if self.target.has(Limit::StrictNestedStrings) && is_nested && !value.is(ScalarKind::String) =>
            {
                let predicate = format!("needs a string here, and this is {}", value.describe());
                Some(
                    self.refusal(value.span(), predicate)
                        .with_fix(respell("Put it in quotes", Value::text(text))),
                )
            }
            Primitive::Float if self.target.has(Limit::StrictFloats) => {
                let fix = respell("Add `.0`", Value::Literal(format!("{}.0", value.integer()?)));
                Some(
                    self.refusal(value.span(), "needs a decimal point in a float")
                        .with_fix(fix),
                )
            }
            Primitive::Integer if self.target.has(Limit::BooleansAsIntegers) && value.is_plain() => {
                let predicate = format!("takes `{text}` for the integer {}", u8::from(value.lax_boolean()?));
                Some(
                    self.refusal(value.span(), predicate)
                        .warning_if(true)
                        .help("write the number"),
                )
            }
            _ => None,
        }
    }
}
