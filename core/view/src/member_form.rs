//! The forms of what a type defines: properties, attributes, capabilities, requirements, interfaces and operations.

use tela_rewrite::edit::{Holder, Place};
use tela_text::collections::IndexSet;
use tela_tosca::ast::{
    CapabilityDefinition, CountRange, Interface, Operation, PropertyDefinition, RequirementDefinition, TypeKind,
};
use tela_tosca::types::{Members, Properties, Wanted};
use tela_yaml::{Name, Node, Path, Value};

use crate::type_form::TypeForm;
use crate::{Choice, Control, Field};

const COUNTS: [(&str, CountRange); 4] = [
    ("exactly one", CountRange { min: 1, max: Some(1) }),
    ("at most one", CountRange { min: 0, max: Some(1) }),
    ("at least one", CountRange { min: 1, max: None }),
    ("any number", CountRange { min: 0, max: None }),
];

impl TypeForm<'_> {
    /// A section for each kind of member that the type can have. `name` is what the entry file calls it.
    pub fn members(&self, name: &str) -> Vec<Field> {
        let (definition, of) = (self.definition, &self.fields.model.types[self.id]);
        let section = |(keyname, label): (&str, &str)| {
            let (known, path) = (
                definition.kind.grammar().1.find(keyname, self.version())?,
                Path::of(&[keyname]),
            );
            let rows = match keyname {
                "properties" if of.primitive.is_some() && definition.members.properties.is_empty() => return None,
                "properties" => self.values(&path, &definition.members.properties, &of.members.properties),
                "attributes" => self.values(&path, &definition.members.attributes, &of.members.attributes),
                "capabilities" => definition
                    .capabilities
                    .iter()
                    .map(|capability| self.capability(capability))
                    .collect(),
                "requirements" => definition
                    .requirements
                    .iter()
                    .filter_map(|requirement| self.requirement(requirement))
                    .collect(),
                _ => definition
                    .members
                    .interfaces
                    .iter()
                    .map(|interface| self.interface(interface))
                    .collect(),
            };
            let place = Place::Definitions(definition.kind, name.to_owned(), keyname.to_owned());
            Some(
                Field::new(label, place, Control::Map(rows))
                    .described(Some(known.purpose()).filter(|_| definition.body.get(keyname).is_none())),
            )
        };
        let kinds = [
            ("properties", "Properties"),
            ("attributes", "Attributes"),
            ("capabilities", "Capabilities"),
            ("requirements", "Requirements"),
            ("interfaces", "Interfaces"),
        ];
        let operations = definition
            .interface
            .iter()
            .flat_map(|interface| self.operations(&Path::default(), interface, &of.members));
        let capital = |field: Field| Field {
            label: field.label[..1].to_uppercase() + &field.label[1..],
            ..field
        };
        kinds
            .into_iter()
            .filter_map(section)
            .chain(operations.map(capital))
            .collect()
    }

    fn written(&self, path: &Path) -> Option<&Node> {
        self.definition.body.at(path)
    }

    /// The long notation of what is at a path, whose short notation stands for a keyname.
    fn long(&self, path: &Path, keyname: &str) -> Holder {
        Holder::Long(Box::new(self.holder.clone()), path.clone(), keyname.to_owned())
    }

    /// A member as a group of rows, which end with its description.
    fn member(&self, name: &Name, path: Path, long: &Holder, summary: String, mut rows: Vec<Field>) -> Field {
        let body = long.flattened(&Path::default()).1;
        let description = self.written(&body.join("description"));
        rows.push(
            self.fields
                .keyname("description", long, Path::of(&["description"]), description),
        );
        let span = self
            .written(&body)
            .map_or(name.span(), |body| name.span().to(body.span()));
        let field = Field::new(name, Place::Keyname(self.holder.clone(), path), Control::Record(rows));
        Field {
            is_entry: true,
            is_named: true,
            type_name: summary,
            ..field
        }
        .marked(self.fields.within(span))
    }

    fn values(&self, section: &Path, own: &[PropertyDefinition], resolved: &Properties) -> Vec<Field> {
        let takes_required = section.0.last() != Some(&"attributes".into());
        let row = |definition: &PropertyDefinition| {
            let (name, property) = (&definition.name, resolved.get(&definition.name)?);
            let (path, schema) = (section.join(name.as_str()), &property.schema);
            let value = |label: &str, holder: &Holder, path: &Path, written: &Option<Node>| {
                self.fields.value(
                    label,
                    holder,
                    path,
                    schema,
                    written.clone().map(|value| (name.clone(), value)).as_ref(),
                )
            };
            if definition.is_short {
                return Some(Field {
                    is_entry: true,
                    ..value(name, &self.holder, &path, &definition.value)
                });
            }
            let (long, summary) = (self.long(&path, "value"), self.fields.model.types.describe(schema));
            let data_type =
                self.fields
                    .data_type("type", &long, Path::of(&["type"]), definition.schema.type_name.as_ref());
            let mut rows = vec![data_type.or_else(&summary)];
            rows.extend(self.fields.inner_schemas(&long, &definition.schema, schema));
            let required = Place::Keyname(long.clone(), Path::of(&["required"]));
            rows.extend(
                takes_required.then(|| Field::new("required", required, Control::Switch(property.is_required))),
            );
            rows.push(value("default", &long, &Path::of(&["default"]), &definition.default));
            rows.extend(
                definition
                    .value
                    .as_ref()
                    .map(|_| value("value", &long, &Path::of(&["value"]), &definition.value)),
            );
            rows.extend(self.written(&path).map(|body| self.constraints(&long, body, schema)));
            Some(self.member(name, path, &long, summary, rows))
        };
        own.iter().filter_map(row).collect()
    }

    fn capability(&self, own: &CapabilityDefinition) -> Field {
        let path = Path::of(&["capabilities", &own.name]);
        let long = self.long(&path, "type");
        let of = self.type_choice(
            "type",
            (&long, Path::of(&["type"])),
            &[TypeKind::Capability],
            own.type_name.as_ref(),
        );
        self.member(
            &own.name,
            path,
            &long,
            own.type_name.as_deref().unwrap_or_default().to_owned(),
            vec![of.or_else("inherited")],
        )
    }

    fn requirement(&self, own: &RequirementDefinition) -> Option<Field> {
        let (types, list) = (self.fields.model.types, Path::of(&["requirements"]));
        let holds_it = |item: &Node| item.entries().iter().any(|entry| entry.key.span() == own.name.span());
        let path = list.join(self.written(&list)?.items().iter().position(holds_it)?);
        let (body, resolved) = (
            path.join(own.name.as_str()),
            types[self.id].requirements.get(&own.name)?,
        );
        let long = self.long(&body, "capability");
        let choice = |keyname: &str, kind: TypeKind, present: &Option<Name>| {
            let is_long = self
                .written(&body.join(keyname))
                .is_some_and(|body| body.as_map().is_some());
            let path = if is_long {
                Path::of(&[keyname, "type"])
            } else {
                Path::of(&[keyname])
            };
            self.type_choice(keyname, (&long, path), &[kind], present.as_ref())
                .or_else("any")
        };
        let option = |range: CountRange| {
            let label = COUNTS
                .iter()
                .find(|(_, counted)| *counted == range)
                .map_or(range.to_string(), |(label, _)| (*label).to_owned());
            Choice::yaml(label, &range.written())
        };
        let counts = Control::choice(
            COUNTS.map(|(_, range)| option(range)).to_vec(),
            own.count_range.map(option),
        );
        let count = Field::new(
            "targets",
            Place::Keyname(long.clone(), Path::of(&[CountRange::keyname(self.version())])),
            counts,
        );
        let rows = vec![
            choice("capability", TypeKind::Capability, &own.capability),
            choice("node", TypeKind::Node, &own.node),
            choice("relationship", TypeKind::Relationship, &own.relationship),
            count.or_else(&option(CountRange::usual(self.version())).label),
        ];
        let summary = match &resolved.capability {
            Wanted::OfType(id) => types.name(*id).to_string(),
            _ => own.capability.as_deref().unwrap_or_default().to_owned(),
        };
        Some(self.member(&own.name, path, &long, summary, rows))
    }

    fn interface(&self, own: &Interface) -> Field {
        let path = Path::of(&["interfaces", &own.name]);
        let (long, members) = (self.long(&path, "type"), &self.fields.model.types[self.id].members);
        let of = self.type_choice(
            "type",
            (&long, Path::of(&["type"])),
            &[TypeKind::Interface],
            own.type_name.as_ref(),
        );
        let mut rows = vec![of.or_else("inherited")];
        rows.extend(
            members
                .interfaces
                .get(&own.name)
                .into_iter()
                .flat_map(|resolved| self.operations(&path, own, resolved)),
        );
        self.member(
            &own.name,
            path,
            &long,
            own.type_name.as_deref().unwrap_or_default().to_owned(),
            rows,
        )
    }

    /// An interface of a node or a relationship also has a row for each operation that it only inherits.
    fn operations(&self, start: &Path, own: &Interface, resolved: &Members) -> Vec<Field> {
        let is_beside = |name: &Name| own.body.get(name).is_some();
        let stands_beside = own.body.get("operations").is_none()
            && (!self.version().language().has_operations_keyname
                || own.operations.iter().any(|operation| is_beside(&operation.name)));
        let section = |keyname: &str, written: &[Operation], is_notification: bool| {
            let path = if stands_beside && !is_notification {
                start.clone()
            } else {
                start.join(keyname)
            };
            let inherited = resolved
                .operations
                .iter()
                .filter(|(_, handler)| handler.is_notification == is_notification && start.len() > 0);
            let names: IndexSet<&Name> = inherited
                .map(|(name, _)| name)
                .chain(written.iter().map(|operation| &operation.name))
                .collect();
            let row = |name: &Name| {
                self.operation(
                    if is_beside(name) { start } else { &path },
                    name,
                    own.handler(name),
                    resolved,
                )
            };
            let rows = names.into_iter().map(row).collect();
            self.map(keyname, path, "{}", rows)
        };
        let mut sections = vec![section("operations", &own.operations, false)];
        sections.extend(
            self.version()
                .language()
                .has_notifications
                .then(|| section("notifications", &own.notifications, true)),
        );
        sections.push(self.parameters(start, "inputs", &own.inputs, &resolved.properties));
        sections
    }

    fn operation(&self, section: &Path, name: &Name, own: Option<&Operation>, resolved: &Members) -> Field {
        let path = section.join(name.as_str());
        let (long, written) = (
            self.long(&path, "implementation"),
            own.and_then(|operation| operation.implementation.as_ref()),
        );
        let mut rows = Vec::new();
        // An interface type says what there is to do, and not how.
        if self.definition.kind != TypeKind::Interface || written.is_some() {
            rows.push(
                self.fields
                    .keyname("implementation", &long, Path::of(&["implementation"]), written)
                    .or_else("a script"),
            );
        }
        if let Some((own, handler)) = own
            .zip(resolved.operations.get(name))
            .filter(|(operation, _)| operation.body.text().is_none())
        {
            rows.push(self.parameters(&path, "inputs", &own.inputs, &handler.inputs));
        }
        let summary = written.and_then(Node::text).unwrap_or_default().to_owned();
        Field {
            is_entry: own.is_some(),
            is_named: own.is_some(),
            ..self.member(name, path, &long, summary, rows)
        }
    }

    fn parameters(&self, start: &Path, keyname: &str, own: &[PropertyDefinition], resolved: &Properties) -> Field {
        let (path, blank) = (start.join(keyname), Value::map([("type", Value::text("string"))]));
        let rows = self.values(&path, own, resolved);
        self.map(keyname, path, &blank.in_lines(), rows)
    }

    fn map(&self, label: &str, path: Path, blank_entry: &str, rows: Vec<Field>) -> Field {
        let place = Place::Value {
            holder: self.holder.clone(),
            path,
            definition: None,
            blank_entry: blank_entry.to_owned(),
        };
        Field::new(label, place, Control::Map(rows))
    }
}
