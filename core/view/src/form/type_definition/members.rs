//! The sections that edit the properties, attributes, capabilities, requirements, interfaces, artifacts and triggers that a type defines.

use tela_rewrite::edit::{FieldHolder, FieldPlace};
use tela_tosca::ast::{
    CapabilityDefinition, CountRange, Interface, PropertyDefinition, RequirementDefinition, Restriction, TypeKind,
};
use tela_tosca::types::{Properties, Property};
use tela_yaml::{Name, Node, Path};

use super::TypeFormBuilder;
use crate::form::activities::ActivityTargets;
use crate::form::field::{Control, Field, FieldOption};
use crate::form::places::{keyname_place, long_notation};
use crate::form::value::AssignedValue;

/// The ranges that are offered for the number of targets of a requirement.
const COUNT_RANGES: [(&str, CountRange); 4] = [
    ("exactly one", CountRange { min: 1, max: Some(1) }),
    ("at most one", CountRange { min: 0, max: Some(1) }),
    ("at least one", CountRange { min: 1, max: None }),
    ("any number", CountRange { min: 0, max: None }),
];

/// Where one member is written in its type.
pub(super) struct MemberLocation<'a> {
    pub name: &'a Name,
    /// The path from the type to what is removed with the member: its entry or, for a requirement, its list item.
    pub entry: Path,
    /// The path from the type to the value after the member's name.
    pub body: Path,
    /// The holder for the member's keynames.
    pub holder: FieldHolder,
}

impl TypeFormBuilder<'_> {
    /// A section for each kind of member that the type can have.
    pub(super) fn member_sections(&self) -> Vec<Field> {
        let definition = self.definition;
        let written = &definition.members;
        let resolved = &self.model.types[self.id];

        let mut sections = Vec::new();
        // A data type that derives from a primitive type cannot have properties, but any that it has must be removable.
        if resolved.primitive.is_none() || !written.properties.is_empty() {
            let rows = self.property_groups(
                &Path::of(&["properties"]),
                &written.properties,
                &resolved.members.properties,
            );
            sections.extend(self.member_section("Properties", "properties", rows));
        }

        let rows = self.property_groups(
            &Path::of(&["attributes"]),
            &written.attributes,
            &resolved.members.attributes,
        );
        sections.extend(self.member_section("Attributes", "attributes", rows));

        let rows = definition
            .capabilities
            .iter()
            .map(|capability| self.capability_group(capability));
        sections.extend(self.member_section("Capabilities", "capabilities", rows.collect()));

        let rows = definition
            .requirements
            .iter()
            .filter_map(|requirement| self.requirement_group(requirement));
        sections.extend(self.member_section("Requirements", "requirements", rows.collect()));

        let rows = written
            .interfaces
            .iter()
            .map(|interface| self.interface_group(interface));
        sections.extend(self.member_section("Interfaces", "interfaces", rows.collect()));

        if let Some(interface_type) = &definition.interface {
            sections.extend(self.interface_type_sections(interface_type));
        }
        match definition.kind {
            TypeKind::Node => sections.push(self.fields.type_artifacts_section(&self.holder, &definition.artifacts)),
            TypeKind::Policy => {
                let target_types = resolved.members.allowed_types(Restriction::PolicyTargets);
                let targets = ActivityTargets(target_types.map(|id| (None, &*self.model.types[id].members)).collect());
                sections.push(
                    self.fields
                        .triggers_section(&self.holder, &definition.triggers, &targets),
                );
            }
            _ => {}
        }
        sections
    }

    /// Returns `None` if this kind of type has no such keyname. Until the keyname is written, the section explains it.
    fn member_section(&self, label: &str, keyname: &str, rows: Vec<Field>) -> Option<Field> {
        let (_, grammar) = self.definition.kind.grammar();
        let purpose = grammar.find(keyname, self.fields.version())?.purpose();
        let is_written = self.definition.body.get(keyname).is_some();

        let place = FieldPlace::TypeMembers(self.definition.kind, self.name.to_owned(), keyname.to_owned());
        Some(Field::new(label, place, Control::Map(rows)).with_description((!is_written).then_some(purpose)))
    }

    /// The location of a member of the map at `section`, whose short notation gives the value of `short_keyname`.
    pub(super) fn locate<'n>(&self, section: &Path, name: &'n Name, short_keyname: &str) -> MemberLocation<'n> {
        let body = section.join(name.as_str());
        MemberLocation {
            name,
            entry: body.clone(),
            holder: long_notation(&self.holder, &body, short_keyname),
            body,
        }
    }

    /// The group for one member: the given rows, and then its description. `summary` is shown beside its name.
    pub(super) fn member_group(&self, member: MemberLocation, summary: &str, mut rows: Vec<Field>) -> Field {
        let description = self.written_at(&member.body.join("description"));
        rows.push(
            self.fields
                .text_field("description", &member.holder, Path::of(&["description"]), description),
        );

        let name_span = member.name.span();
        let span = self
            .written_at(&member.body)
            .map_or(name_span, |body| name_span.to(body.span()));
        let place = FieldPlace::Keyname(self.holder.clone(), member.entry);
        let group = Field::new(member.name, place, Control::Record(rows))
            .with_type_name(summary)
            .removable()
            .renamable();
        self.fields.with_problems_in(span, group)
    }

    /// A group for each of the properties, attributes or inputs in the map at `section`.
    pub(super) fn property_groups(
        &self,
        section: &Path,
        written: &[PropertyDefinition],
        resolved: &Properties,
    ) -> Vec<Field> {
        let mut groups = Vec::new();
        for definition in written {
            if let Some(property) = resolved.get(&definition.name) {
                groups.push(self.property_group(section, definition, property));
            }
        }
        groups
    }

    fn property_group(&self, section: &Path, definition: &PropertyDefinition, property: &Property) -> Field {
        let name = &definition.name;
        let schema = &property.schema;
        let member = self.locate(section, name, "value");
        let fixed_value = AssignedValue::optional(name, definition.value.as_ref());
        if definition.is_short {
            return self
                .fields
                .value_field(name, &self.holder, &member.body, schema, fixed_value)
                .removable();
        }

        let holder = &member.holder;
        let type_name = self.model.types.describe_schema(schema);
        let type_field = self
            .fields
            .data_type_field("type", holder, definition.schema.type_name.as_ref());
        let mut rows = vec![type_field.with_placeholder(&type_name)];
        let body = self.written_at(&member.body);
        rows.extend(
            self.fields
                .inner_schema_fields(holder, body, &definition.schema, schema),
        );

        let is_attribute = section.0.last() == Some(&"attributes".into());
        if !is_attribute {
            rows.push(Field::new(
                "required",
                keyname_place(holder, "required"),
                Control::Switch(property.is_required),
            ));
        }
        let default = AssignedValue::optional(name, definition.default.as_ref());
        rows.push(
            self.fields
                .value_field("default", holder, &Path::of(&["default"]), schema, default),
        );
        if fixed_value.is_some() {
            rows.push(
                self.fields
                    .value_field("value", holder, &Path::of(&["value"]), schema, fixed_value),
            );
        }
        rows.extend(body.map(|body| self.fields.constraints_group(holder, body, schema)));
        // No specification allows this, so it is edited where it is written, and not offered elsewhere.
        if let Some(refined) = schema
            .members
            .as_ref()
            .filter(|_| !definition.schema.properties.is_empty())
        {
            rows.push(self.refinements_group(
                "properties",
                holder,
                &member.body,
                &definition.schema.properties,
                &refined.properties,
            ));
        }
        self.member_group(member, &type_name, rows)
    }

    fn capability_group(&self, capability: &CapabilityDefinition) -> Field {
        let member = self.locate(&Path::of(&["capabilities"]), &capability.name, "type");
        let mut rows = vec![self.member_type_field(&member, TypeKind::Capability, capability.type_name.as_ref())];
        rows.extend(self.capability_refinements(&member, capability));
        self.member_group(member, capability.type_name.as_deref().unwrap_or_default(), rows)
    }

    fn interface_group(&self, interface: &Interface) -> Field {
        let member = self.locate(&Path::of(&["interfaces"]), &interface.name, "type");
        let mut rows = vec![self.member_type_field(&member, TypeKind::Interface, interface.type_name.as_ref())];
        if let Some(resolved) = self.model.types[self.id].members.interfaces.get(&interface.name) {
            rows.extend(self.interface_definition_fields(&member.body, interface, resolved));
        }
        self.member_group(member, interface.type_name.as_deref().unwrap_or_default(), rows)
    }

    /// The `type` of a capability or an interface, which a refinement may leave out.
    fn member_type_field(&self, member: &MemberLocation, kind: TypeKind, current: Option<&Name>) -> Field {
        self.type_choice_field("type", keyname_place(&member.holder, "type"), &[kind], current)
            .with_placeholder("inherited")
    }

    /// Returns `None` if the requirement is not an item of a list, and so has no place that a field could edit.
    fn requirement_group(&self, requirement: &RequirementDefinition) -> Option<Field> {
        let name = &requirement.name;
        let list = Path::of(&["requirements"]);
        let is_its_item = |item: &Node| item.entries().iter().any(|entry| entry.key.span() == name.span());
        let item = list.join(self.written_at(&list)?.items().iter().position(is_its_item)?);
        let member = MemberLocation {
            entry: item.clone(),
            ..self.locate(&item, name, "capability")
        };

        let mut rows = vec![
            self.requirement_type_field(&member, "capability", TypeKind::Capability, &requirement.capability),
            self.requirement_type_field(&member, "node", TypeKind::Node, &requirement.node),
            self.requirement_type_field(
                &member,
                "relationship",
                TypeKind::Relationship,
                &requirement.relationship,
            ),
            self.count_range_field(&member, requirement.count_range),
        ];
        let resolved = self.model.types[self.id].requirements.get(name)?;
        rows.extend(self.relationship_refinements(&member, requirement, &resolved.relationship));
        let summary = match resolved.capability.type_id() {
            Some(id) => self.model.types.name(id),
            None => requirement.capability.as_deref().unwrap_or_default(),
        };
        Some(self.member_group(member, summary, rows))
    }

    /// The field for a keyname of a requirement that names a type, either directly or as `{ type: name }`.
    fn requirement_type_field(
        &self,
        member: &MemberLocation,
        keyname: &str,
        kind: TypeKind,
        current: &Option<Name>,
    ) -> Field {
        let is_map = self
            .written_at(&member.body.join(keyname))
            .is_some_and(|value| value.as_map().is_some());
        let path = if is_map {
            Path::of(&[keyname, "type"])
        } else {
            Path::of(&[keyname])
        };
        let place = FieldPlace::Keyname(member.holder.clone(), path);
        self.type_choice_field(keyname, place, &[kind], current.as_ref())
            .with_placeholder("any")
    }

    fn count_range_field(&self, member: &MemberLocation, current: Option<CountRange>) -> Field {
        let option = |range: CountRange| FieldOption::yaml(count_range_label(range), &range.to_yaml());
        let options = COUNT_RANGES.iter().map(|&(_, range)| option(range)).collect();
        let place = keyname_place(&member.holder, CountRange::keyname(self.fields.version()));
        Field::new("targets", place, Control::choice(options, current.map(option)))
            .with_placeholder(count_range_label(CountRange::default_in(self.fields.version())))
    }

    pub(super) fn written_at(&self, path: &Path) -> Option<&Node> {
        self.definition.body.at(path)
    }
}

fn count_range_label(range: CountRange) -> String {
    match COUNT_RANGES.iter().find(|&&(_, offered)| offered == range) {
        Some((label, _)) => (*label).to_owned(),
        None => range.to_string(),
    }
}
