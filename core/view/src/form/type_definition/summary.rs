//! Read-only lines for the members of a type, for those that it inherits and for those of a built-in type.

use tela_tosca::project::TypeId;
use tela_tosca::types::Property;
use tela_yaml::Name;

use super::TypeFormBuilder;
use crate::form::field::{Control, Field};
use crate::form::value::display_text;
use crate::subjects::type_subject;

impl TypeFormBuilder<'_> {
    /// A link to each ancestor, starting with the parent, and after each link the members that come from that ancestor.
    pub(super) fn inherited_section(&self) -> Field {
        let types = self.model.types;
        let mut rows = Vec::new();
        for ancestor in types.ancestry(self.id).skip(1) {
            if types.scope.is_primitive_type(ancestor) {
                continue;
            }
            let link = match type_subject(self.model, ancestor) {
                Some(subject) => Control::Link(subject, "ancestor".to_owned()),
                None => Control::Fixed(String::new()),
            };
            rows.push(Field::without_place(types.name(ancestor), link));
            rows.extend(self.member_summaries(ancestor));
        }
        Field::group("Inherited", rows)
    }

    /// A line for each member of this type that is defined in `source`, which is this type or one of its ancestors.
    pub(super) fn member_summaries(&self, source: TypeId) -> Vec<Field> {
        let resolved = &self.model.types[self.id];
        let members = &resolved.members;
        let source_span = self.model.types.scope.definition(source).span();
        let is_from_source = |name: &Name| source_span.contains(name.span());

        let mut rows = Vec::new();
        for property in members
            .properties
            .values()
            .filter(|property| is_from_source(property.name()))
        {
            let row = Field::read_only(property.name(), self.type_and_value(property));
            rows.push(
                row.with_description(property.description.as_deref())
                    .required_if(property.needs_value()),
            );
        }
        for attribute in members
            .attributes
            .values()
            .filter(|attribute| is_from_source(attribute.name()))
        {
            let row = Field::read_only(
                attribute.name(),
                format!("attribute: {}", self.type_and_value(attribute)),
            );
            rows.push(row.with_description(attribute.description.as_deref()));
        }
        for capability in resolved
            .capabilities
            .values()
            .filter(|capability| is_from_source(&capability.name))
        {
            let row = Field::read_only(
                &capability.name,
                format!("offers {}", self.fields.type_name(capability.members.type_id)),
            );
            rows.push(row.with_description(capability.description.as_deref()));
        }
        for requirement in resolved
            .requirements
            .values()
            .filter(|requirement| is_from_source(&requirement.name))
        {
            let needed_type = requirement.node.or(requirement.capability.type_id());
            let row = Field::read_only(
                &requirement.name,
                format!("needs {}", self.fields.type_name(needed_type)),
            );
            rows.push(
                row.with_description(requirement.description.as_deref())
                    .required_if(requirement.count.min > 0),
            );
        }
        for (name, interface) in members.interfaces.iter().filter(|(name, _)| is_from_source(name)) {
            let operations: Vec<&str> = interface.operations.keys().map(Name::as_str).collect();
            rows.push(Field::read_only(name, operations.join(", ")));
        }
        for name in members.operations.keys().filter(|name| is_from_source(name)) {
            rows.push(Field::read_only(name, "operation"));
        }
        rows
    }

    /// A text such as `integer = 80`, with the default or the fixed value if there is one.
    fn type_and_value(&self, property: &Property) -> String {
        let type_name = self.model.types.describe_schema(&property.schema);
        match property.fixed_or_default() {
            Some(value) => format!("{type_name} = {}", display_text(value)),
            None => type_name,
        }
    }
}
