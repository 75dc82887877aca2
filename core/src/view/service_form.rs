//! The forms of the service as a whole: its inputs and outputs, and its substitution mappings.

use std::sync::Arc;

use super::value_form::Builder;
use super::{Choice, Control, Field};
use crate::edit::{Given, Holder, Matcher, NameKind, Origin, Place, Side, mapped_parameter};
use crate::model::TypeKind;
use crate::topology::{Feature, Inside, Route};
use crate::types::{Form, Members, Properties, Property, Schema, Type};
use crate::yaml::{Name, Node, Path, Value};

/// The most attributes that are offered as the value of an output.
const MOST_READS: usize = 300;

impl Builder<'_> {
    pub fn service(&self) -> Option<Vec<Field>> {
        let topology = self.facts.topology;
        let root = self.facts.entry().document().root.as_ref()?;
        let mut sections = vec![
            self.parameters("Inputs", NameKind::Input, &topology.inputs),
            self.parameters("Outputs", NameKind::Output, &topology.outputs),
        ];
        sections.push(self.trial_values());
        sections.extend(self.substitution());
        sections.push(Field::group("Notes", self.notes(&Holder::File, Some(root))));
        Some(sections)
    }

    fn trial_values(&self) -> Field {
        let topology = self.facts.topology;
        let members = Members { properties: topology.inputs.clone(), ..Members::default() };
        let mut fields = self.properties(&Holder::Trial, &Path::default(), &members, &topology.trial, None);
        fields.iter_mut().for_each(|field| field.is_required = false);
        let trial = self.facts.types.scope.trial.as_ref().map(|file| file.id);
        let section = Field::group("Trial values", fields)
            .marked(self.diagnostics.iter().filter(|diagnostic| Some(diagnostic.span.file) == trial));
        section.described(Some("Checked and used in place of the defaults. They are not written to the file."))
    }

    fn parameters(&self, label: &str, kind: NameKind, parameters: &Properties) -> Field {
        let entries = parameters.values().map(|parameter| self.parameter(kind, parameter)).collect();
        Field {
            type_name: kind.noun().to_owned(),
            ..Field::new(label, Place::Parameters(kind, None), Control::Map(entries))
        }
    }

    fn parameter(&self, kind: NameKind, parameter: &Arc<Property>) -> Field {
        let (name, definition) = (parameter.name(), &parameter.definition);
        let holder = Holder::Parameter(kind, name.to_string());
        let assigned = |value: &Option<Node>| value.clone().map(|value| (name.clone(), value));
        let mut fields =
            vec![self.data_type("type", &holder, Path::of(&["type"]), definition.schema.type_name.as_ref())];
        if let Form::List(_) | Form::Map { .. } = self.facts.types.form(&parameter.schema) {
            let entry = definition.schema.entry.as_ref().and_then(|entry| entry.type_name.as_ref());
            fields.push(self.data_type("entries", &holder, Path::of(&["entry_schema", "type"]), entry));
        }
        fields.push(self.keyname(
            "description",
            &holder,
            Path::of(&["description"]),
            definition.description.as_ref().map(Name::node),
        ));
        if kind == NameKind::Input {
            let default = self.value(
                "default",
                &holder,
                &Path::of(&["default"]),
                &parameter.schema,
                assigned(&definition.default).as_ref(),
            );
            fields.push(Field { functions: None, ..default });
            fields.push(Field::new(
                "required",
                Place::Keyname(holder, Path::of(&["required"])),
                Control::Switch(parameter.is_required),
            ));
        } else {
            let mut value = self.value(
                "value",
                &holder,
                &Path::of(&["value"]),
                &parameter.schema,
                assigned(&definition.value).as_ref(),
            );
            if let Some(functions) = &mut value.functions {
                functions.retain(|choice| choice.given != Given::NewInput);
                functions.extend(self.attribute_reads(&parameter.schema));
            }
            fields.insert(0, value);
        }
        let type_name = if parameter.schema.data_type.is_some() {
            self.facts.types.describe(&parameter.schema)
        } else {
            String::new()
        };
        let field = Field::new(name, Place::Parameters(kind, Some(name.to_string())), Control::Record(fields));
        let section = self
            .facts
            .entry()
            .document()
            .root
            .as_ref()
            .and_then(|root| root.get(self.facts.entry_version().service_keyname())?.get(kind.keyname()));
        let span = section.and_then(|section| section.entry(name)).map_or(name.span(), |entry| entry.span());
        Field { is_entry: true, renames: Some(kind), type_name, ..field.marked(self.within(span)) }
    }

    fn data_type(&self, label: &str, holder: &Holder, path: Path, present: Option<&Name>) -> Field {
        let scope = &self.facts.types.scope;
        let (primitives, others): (Vec<_>, Vec<_>) =
            self.data_types.iter().partition(|(id, _)| scope.is_language_type(**id));
        let usable =
            primitives.into_iter().chain(others).filter(|(_, name)| !matches!(name.as_str(), "scalar" | "null"));
        let control = Control::choice(
            usable.map(|(_, name)| Choice::text(name)).collect(),
            present.map(|name| Choice::text(name)),
        );
        Field::new(label, Place::Keyname(holder.clone(), path), control)
            .or_else("any")
            .marked(present.into_iter().flat_map(|name| self.within(name.span())))
    }

    fn attribute_reads(&self, wanted: &Schema) -> Vec<Choice> {
        let types = self.facts.types;
        let attributes = self.facts.topology.nodes.iter().flat_map(|(node, typed)| {
            // The type's own attributes are more telling than those that every node inherits.
            typed
                .type_id
                .iter()
                .flat_map(|&id| types[id].members.attributes.values().rev())
                .map(move |attribute| (node, attribute))
        });
        let read = |(node, attribute): (&Name, &Arc<Property>)| {
            self.call(
                format!("{node} › {}", attribute.name()),
                "get_attribute",
                Value::names([node.as_str(), attribute.name()]),
            )
        };
        attributes
            .filter(|(_, attribute)| types.is_assignable(&attribute.schema, wanted))
            .take(MOST_READS)
            .map(read)
            .collect()
    }

    pub fn substitution(&self) -> Vec<Field> {
        let mappings = self.facts.topology.service.substitution_mappings.as_ref();
        let present = mappings.and_then(|mappings| mappings.node_type.as_ref());
        let options = self.facts.visible(TypeKind::Node).values().map(|name| Choice::text(name)).collect();
        let node_type = Field::new(
            "implements",
            Place::SubstitutedType,
            Control::choice(options, present.map(|name| Choice::text(name))),
        )
        .or_else("nothing")
        .described(Some("The node type that this service can stand in for."))
        .marked(present.into_iter().flat_map(|name| self.within(name.span())));
        let mut sections = vec![Field::group("Substitution", vec![node_type])];
        let unknown = Type::default();
        let outer = self.facts.substituted().unwrap_or(&unknown);
        sections.extend([
            Field::group(
                "Properties from inputs",
                self.mappings(Feature::Property, outer.members.properties.keys(), outer),
            ),
            Field::group(
                "Attributes from outputs",
                self.mappings(Feature::Attribute, outer.members.attributes.keys().rev(), outer),
            ),
            Field::group(
                "Mapped capabilities",
                self.mappings(Feature::Capability, outer.capabilities.keys().rev(), outer),
            ),
            Field::group(
                "Mapped requirements",
                self.mappings(Feature::Requirement, outer.requirements.keys().rev(), outer),
            ),
        ]);
        sections
    }

    /// A row for each mapping, and an empty one for each feature that can take one.
    fn mappings<'n>(&self, feature: Feature, names: impl Iterator<Item = &'n Name>, outer: &Type) -> Vec<Field> {
        let routes = self.facts.topology.boundary.iter().flat_map(|boundary| boundary.routes.iter().enumerate());
        let mut routes: Vec<(usize, &Route)> = routes.filter(|(_, route)| route.feature == feature).collect();
        let fans_out = feature == Feature::Requirement && self.facts.entry_version().is_2();
        let mut rows = Vec::new();
        for name in names {
            let options = self.mapping_targets(feature, name, outer);
            let own: Vec<(usize, &Route)> =
                routes.extract_if(.., |(_, route)| route.outer.first() == Some(name)).collect();
            rows.extend(own.iter().map(|&(position, route)| self.mapping(position, route, options.clone())));
            if own.is_empty() || fans_out {
                let place = Place::Mapping { feature, outer: name.to_string(), route: None };
                let field = Field::new(name, place, Control::choice(options, None));
                rows.push(field.or_else(if own.is_empty() { "not mapped" } else { "another" }));
            }
        }
        rows.extend(routes.into_iter().map(|(position, route)| Field {
            is_entry: true,
            ..self.mapping(position, route, self.mapping_targets(feature, "", outer))
        }));
        rows
    }

    fn mapping(&self, position: usize, route: &Route, options: Vec<Choice>) -> Field {
        let words: Vec<&str> = route
            .outer
            .iter()
            .map(Name::as_str)
            .filter(|word| !["CAPABILITY", "RELATIONSHIP", "UNBOUNDED"].contains(word))
            .collect();
        let words = if route.feature == Feature::Requirement { &words[..words.len().min(1)] } else { &words };
        let present = match &route.inside {
            Inside::Parameter(name) => self.parameter_choice(name),
            Inside::Node(Some(id), path) => port_choice(self.facts.topology.name(*id), path),
            Inside::Node(None, _) => Choice::text("an unknown node"),
            Inside::Constant | Inside::Malformed => Choice::text("a constant"),
        };
        let place = Place::Mapping {
            feature: route.feature,
            outer: route.outer.first().map(Name::to_string).unwrap_or_default(),
            route: Some(position),
        };
        let key = route.outer.iter().flat_map(|name| self.within(name.span()));
        Field::new(&words.join(" › "), place, Control::choice(options, Some(present)))
            .or_else("not mapped")
            .marked(key.chain(self.within(route.holder)))
    }

    fn mapping_targets(&self, feature: Feature, name: &str, outer: &Type) -> Vec<Choice> {
        let (types, topology) = (self.facts.types, self.facts.topology);
        let schema = outer.members.attribute(name).map_or(Schema::unknown(), |property| &property.schema);
        let side = match feature {
            Feature::Property => {
                let fitting = topology.inputs.values().filter(|input| types.is_assignable(schema, &input.schema));
                return fitting
                    .map(|input| self.parameter_choice(input.name()))
                    .chain(
                        Some(Choice { label: "New input".to_owned(), given: Given::NewInput })
                            .filter(|_| !name.is_empty()),
                    )
                    .collect();
            }
            Feature::Attribute => {
                let fitting = topology.outputs.values().filter(|output| types.is_assignable(&output.schema, schema));
                return fitting.map(|output| self.parameter_choice(output.name())).collect();
            }
            Feature::Capability => Side::Capability,
            Feature::Requirement => Side::Requirement,
        };
        let Some(matcher) = Matcher::new(self.facts, &Origin::Boundary(side, name.to_owned())) else {
            return Vec::new();
        };
        let ports = topology
            .node_ids()
            .flat_map(|id| matcher.node(id).unwrap_or_default().into_iter().map(move |port| (id, port)));
        ports.map(|(id, port)| port_choice(topology.name(id), std::slice::from_ref(port))).collect()
    }

    fn parameter_choice(&self, name: &str) -> Choice {
        let value = mapped_parameter(name, self.facts.entry_version());
        Choice { label: name.to_owned(), given: Given::Yaml(value.to_string()) }
    }
}

fn port_choice(node: &Name, path: &[Name]) -> Choice {
    let names: Vec<&str> = std::iter::once(node).chain(path).map(Name::as_str).collect();
    Choice { label: names.join(" › "), given: Given::Yaml(Value::names(names).to_string()) }
}
