//! The target does not take the value of a property, although the property's type allows it.

use tela_tosca::diagnostic::SuggestedFix;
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
        let types = self.model.types;
        let is_built_in = self.model.file_of(value.span()).is_builtin();
        if self.model.call_at(value).is_some() || value.is_null() || is_built_in {
            return;
        }
        let shape = types.shape(schema);
        let own_type = schema
            .data_type
            .filter(|&id| !self.model.file_of(types.name(id).span()).is_builtin());

        if let Some(id) = own_type.filter(|&id| types.scope.definition(id).body.get("type").is_none())
            && self.target.has(Limit::OnlyRecordDataTypes)
            && value.as_map().is_none()
            && types[id].primitive.is_some()
        {
            let predicate = format!(
                "only takes a map as a value of `{}`, since that is a data type",
                types.name(id)
            );
            self.report.push(
                self.refusal(value.span(), predicate)
                    .help("use the type that it derives from"),
            );
        } else if let (ValueShape::Primitive(Primitive::String), Some(text)) = (shape, value.text())
            && self.target.has(Limit::StrictNestedStrings)
            && is_nested
            && !value.is(ScalarKind::String)
        {
            let fix = SuggestedFix {
                title: "Put it in quotes".to_owned(),
                ..SuggestedFix::replace_scalar(text, true)
            };
            let predicate = format!("needs a string here, and this is {}", value.describe());
            self.report.push(self.refusal(value.span(), predicate).with_fix(fix));
        } else if let (ValueShape::Primitive(Primitive::Float), Some(integer)) = (shape, value.integer())
            && self.target.has(Limit::StrictFloats)
        {
            let root = self.model.file_of(value.span()).document().root.as_ref();
            let path = root.and_then(|root| root.path_to(value.span()));
            let fix = path.map(|path| respelling("Add `.0`", path, Value::Literal(format!("{integer}.0"))));
            self.report.push(
                self.refusal(value.span(), "needs a decimal point in a float")
                    .with_fix(fix),
            );
        }

        for item in value.items() {
            self.check_value(item, shape.entry_schema(None), true);
        }
        for entry in value.entries() {
            self.check_value(&entry.value, shape.entry_schema(entry.key.text()), true);
        }
    }
}
