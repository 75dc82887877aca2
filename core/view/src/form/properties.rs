//! The fields for a map of properties. They are value fields that also show defaults, fixed values and what is missing.

use tela_rewrite::edit::{FieldHolder, FieldPlace, FormValue};
use tela_text::Span;
use tela_tosca::ast::Call;
use tela_tosca::diagnostic::Topic;
use tela_tosca::types::{Properties, Property, Schema};
use tela_yaml::{Name, Node, Path, Step, Value};

use super::builder::FormBuilder;
use super::field::{Control, Field};
use super::value::{AssignedValue, display_text, unset_boolean};

impl FormBuilder<'_> {
    /// A field for each defined property, and then one for each assigned property that is not defined.
    ///
    /// `owner_name` is the name at which the checks report missing properties. Each such problem is moved to its field.
    pub(super) fn property_fields(
        &self,
        holder: &FieldHolder,
        path: &Path,
        defined: &Properties,
        assignments: &[(Name, Node)],
        owner_name: Option<Span>,
    ) -> Vec<Field> {
        let mut fields = Vec::new();
        for (name, property) in defined {
            let assignment = assignments.iter().find(|(key, _)| key == name);
            let assigned = assignment.map(|(name, value)| AssignedValue { name, value });
            let mut field = self.property_field(holder, &path.join(name.as_str()), property, assigned);

            if let Some(owner_name) = owner_name {
                let topic = Some(missing_property_topic(path, name));
                field = field.with_problems(
                    self.diagnostics_in(owner_name)
                        .filter(|diagnostic| diagnostic.topic == topic),
                );
            }
            fields.push(self.with_problems_in(assigned.map(span_of_entry), field));
        }

        for (name, value) in assignments {
            if !defined.contains_key(name) {
                let assigned = AssignedValue { name, value };
                let field = self.value_field(
                    name,
                    holder,
                    &path.join(name.as_str()),
                    Schema::unknown(),
                    Some(assigned),
                );
                fields.push(self.with_problems_in(span_of_entry(assigned), field.removable()));
            }
        }
        fields
    }

    /// Like [`Self::property_fields`], for values that may also come from elsewhere, so that no field is required.
    pub(super) fn optional_property_fields(
        &self,
        holder: &FieldHolder,
        path: &Path,
        defined: &Properties,
        assignments: &[(Name, Node)],
    ) -> Vec<Field> {
        let fields = self.property_fields(holder, path, defined, assignments, None);
        fields.into_iter().map(|field| field.required_if(false)).collect()
    }

    fn property_field(
        &self,
        holder: &FieldHolder,
        path: &Path,
        property: &Property,
        assigned: Option<AssignedValue>,
    ) -> Field {
        let mut field = self
            .value_field(property.name(), holder, path, &property.schema, assigned)
            .with_description(property.description.as_deref())
            .required_if(property.needs_value());

        if let Some(default) = &property.default {
            field.placeholder = display_text(default);
            if assigned.is_none() {
                self.start_from_default(&mut field, property, default);
            }
        }
        if let Some(fixed) = &property.fixed
            && assigned.is_none()
        {
            field.control = Control::Fixed(display_text(fixed));
            field.functions = None;
        }
        field
    }

    /// Makes the first edit of an unassigned property start from its default.
    fn start_from_default(&self, field: &mut Field, property: &Property, default: &Node) {
        // If the user turns the property into an input, that input gets the same default, unless it has a function.
        if let FieldPlace::Value {
            definition: Some(input_definition),
            ..
        } = &mut field.slot.0
            && Call::all_in(default, self.model.version_at(default.span())).is_empty()
        {
            let mut with_default = self.model.types.input_definition(&self.data_types, &property.schema);
            with_default.set_at_keys(&["default"], Value::of(default));
            *input_definition = with_default.to_string();
        }

        if let Control::Absent(first_value) = &mut field.control {
            *first_value = FormValue::Yaml(Value::of(default).to_string());
        } else if field.control == unset_boolean()
            && let Some(is_on) = default.lax_boolean()
        {
            field.control = Control::Switch(is_on);
        }
    }
}

fn span_of_entry(assigned: AssignedValue) -> Span {
    assigned.name.span().to(assigned.value.span())
}

/// The topic of the diagnostic for a property that is missing from the map at `path`.
///
/// If a template does not mention a capability, its missing properties are reported at the name of the template too. The
/// topic tells them from the template's own.
fn missing_property_topic(path: &Path, property: &Name) -> Topic {
    let capability = match path.0.as_slice() {
        [.., Step::Key(section), Step::Key(capability), _] if section == "capabilities" => Some(capability.clone()),
        _ => None,
    };
    Topic::Property {
        capability,
        name: property.to_string(),
    }
}
