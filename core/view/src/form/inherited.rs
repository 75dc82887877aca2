//! The read-only form of a node or a relationship that a service takes from the parent service that it extends.

use tela_text::path;
use tela_tosca::ast::Assignments;
use tela_yaml::{Name, Value};

use super::builder::FormBuilder;
use super::field::{Control, Field};

impl FormBuilder<'_> {
    /// A link to the definition of `name`, and its properties. Returns `None` if the service defines it itself.
    pub(super) fn inherited_sections(&self, name: &Name, assignments: &Assignments) -> Option<Vec<Field>> {
        let parent = self.model.inherited_from(name)?;
        let link = Control::TextLink(self.model.region(name.span()), path::file_name(&parent.path).to_owned());
        let definition = Field::without_place("Its definition", link).with_description("Open that file to change it.");

        let mut properties = Vec::new();
        for (property, value) in &assignments.properties {
            properties.push(Field::read_only(property, Value::of(value).in_flow().to_string()));
        }
        Some(vec![
            Field::group("From the parent", vec![definition]),
            Field::group("Properties", properties),
        ])
    }
}
