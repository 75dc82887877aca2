//! The form of a node or a relationship that a service takes from its parent. It shows the values, and the way there.

use tela_rewrite::edit::Place;
use tela_text::path;
use tela_tosca::ast::Assignments;
use tela_yaml::{Name, Value};

use crate::field::{Control, Field};
use crate::value_form::Builder;

impl Builder<'_> {
    /// None if the definition is the service's own.
    pub fn inherited(&self, definition: &Name, assignments: &Assignments) -> Option<Vec<Field>> {
        let parent = self.model.parent_defining(definition)?;
        let way = Control::Passage(
            self.model.region(definition.span()),
            path::file_name(&parent.path).to_owned(),
        );
        let source = Field::new("Its definition", Place::Nowhere, way).described(Some("Open that file to change it."));
        let mut values = Vec::new();
        for (name, value) in &assignments.properties {
            values.push(Field::new(
                name,
                Place::Nowhere,
                Control::Fixed(Value::of(value).in_flow().to_string()),
            ));
        }
        Some(vec![
            Field::group("From the parent", vec![source]),
            Field::group("Properties", values),
        ])
    }
}
