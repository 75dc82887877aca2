//! The fields that edit the operations, notifications and inputs of an interface type or of an interface definition.

use tela_text::collections::IndexSet;
use tela_tosca::ast::{Interface, PropertyDefinition, TypeKind};
use tela_tosca::types::{Members, Properties};
use tela_yaml::{Name, Node, Path, Value};

use super::TypeFormBuilder;
use crate::form::artifacts::MissingScript;
use crate::form::field::{Control, Field};
use crate::form::interfaces::attributes_at;
use crate::form::places::map_place;

/// The two maps of an interface whose entries are written like operations.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OperationSection {
    Operations,
    Notifications,
}

impl TypeFormBuilder<'_> {
    /// In an interface type, these fields are sections of the form, whose headings start with a capital.
    pub(super) fn interface_type_sections(&self, interface: &Interface) -> Vec<Field> {
        let mut sections =
            self.interface_definition_fields(&Path::default(), interface, &self.model.types[self.id].members);
        for section in &mut sections {
            section.label[..1].make_ascii_uppercase();
        }
        sections
    }

    /// The fields `operations`, `notifications` and `inputs` of the interface at `path`.
    pub(super) fn interface_definition_fields(
        &self,
        path: &Path,
        interface: &Interface,
        resolved: &Members,
    ) -> Vec<Field> {
        let mut fields = vec![self.operations_field(OperationSection::Operations, path, interface, resolved)];
        if self.fields.language().has_notifications {
            fields.push(self.operations_field(OperationSection::Notifications, path, interface, resolved));
        }
        fields.push(self.input_definitions_field(path, &interface.inputs, &resolved.properties));
        fields
    }

    fn operations_field(
        &self,
        section: OperationSection,
        interface_path: &Path,
        interface: &Interface,
        resolved: &Members,
    ) -> Field {
        let is_notifications = section == OperationSection::Notifications;
        let (keyname, written) = match section {
            OperationSection::Operations => ("operations", &interface.operations),
            OperationSection::Notifications => ("notifications", &interface.notifications),
        };

        // Up to 1.2, and in later files that keep that style, operations are written directly in the interface.
        let has_key = |key: &str| interface.body.get(key).is_some();
        let has_flat_style = !has_key("operations")
            && (!self.fields.language().has_operations_keyname
                || interface.operations.iter().any(|operation| has_key(&operation.name)));
        let section_path = if has_flat_style && !is_notifications {
            interface_path.clone()
        } else {
            interface_path.join(keyname)
        };

        // A node type or a relationship type also lists what it only inherits, so that it can implement that.
        let mut names: IndexSet<&Name> = IndexSet::default();
        if self.definition.kind != TypeKind::Interface {
            let inherited = resolved
                .operations
                .iter()
                .filter(|(_, operation)| operation.is_notification == is_notifications);
            names.extend(inherited.map(|(name, _)| name));
        }
        names.extend(written.iter().map(|operation| &operation.name));

        let mut groups = Vec::new();
        for name in names {
            let map_path = if has_key(name) { interface_path } else { &section_path };
            groups.push(self.operation_group(map_path, name, interface, resolved));
        }
        Field::new(
            keyname,
            map_place(&self.holder, section_path, "{}".to_owned()),
            Control::Map(groups),
        )
    }

    /// The group for the operation `name`, which is or would be written in the map at `map_path`.
    fn operation_group(&self, map_path: &Path, name: &Name, interface: &Interface, resolved: &Members) -> Field {
        let member = self.locate(map_path, name, "implementation");
        let written = interface.operation_or_notification(name);
        let implementation = written.and_then(|operation| operation.implementation.as_ref());

        let mut rows = Vec::new();
        // An interface type cannot have an implementation, but one that it has must be removable.
        if self.definition.kind != TypeKind::Interface || implementation.is_some() {
            let path = Path::of(&["implementation"]);
            let field = self
                .fields
                .text_field("implementation", &member.holder, path, implementation);
            rows.push(field.with_placeholder("a script"));
            let file = implementation.filter(|file| file.text().is_some());
            rows.extend(file.and_then(|file| self.fields.script_link(file, MissingScript::OfferToCreate)));
        }
        if let Some(operation) = written
            && operation.body.text().is_none()
            && let Some(resolved_operation) = resolved.operations.get(name)
        {
            rows.push(self.input_definitions_field(&member.body, &operation.inputs, &resolved_operation.inputs));
        }

        if let Some(operation) = written
            && self.definition.kind != TypeKind::Interface
            && self.fields.language().has_operation_outputs
        {
            let attributes: Vec<_> =
                attributes_at(&[Value::text("SELF")], &self.model.types[self.id].members).collect();
            rows.push(self.fields.outputs_field(
                &member.holder,
                &attributes,
                &Properties::default(),
                &operation.outputs,
            ));
        }

        let summary = implementation.and_then(Node::text).unwrap_or_default();
        let mut group = self.member_group(member, summary, rows).removable_if(written.is_some());
        group.is_renamable = written.is_some();
        group
    }

    /// The `inputs` of the interface or the operation at `path`.
    fn input_definitions_field(&self, path: &Path, written: &[PropertyDefinition], resolved: &Properties) -> Field {
        let path = path.join("inputs");
        let groups = self.property_groups(&path, written, resolved);
        let blank_input = Value::map([("type", Value::text("string"))]);
        Field::new(
            "inputs",
            map_place(&self.holder, path, blank_input.to_yaml()),
            Control::Map(groups),
        )
    }
}
