//! The form of a node or a relationship that a service takes from its parent. It shows the values, and the way there.

use super::field::{Control, Field};
use super::value_form::Builder;
use crate::edit::Place;
use crate::model::Assignments;
use crate::project::path;
use crate::yaml::{Name, Value};

impl Builder<'_> {
    /// None if the definition is the service's own.
    pub fn inherited(&self, definition: &Name, assignments: &Assignments) -> Option<Vec<Field>> {
        let parent = self.facts.parent_defining(definition)?;
        let way = Control::Passage(
            self.facts.region(definition.span()),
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
