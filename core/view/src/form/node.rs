//! The form of a node template.

use tela_diagram::PortSide;
use tela_rewrite::edit::{FieldHolder, FieldPlace, NodePart};
use tela_tosca::topology::NodeId;
use tela_tosca::types::Members;
use tela_tosca::types::Properties;
use tela_yaml::{Name, Path};

use super::builder::{FormBuilder, FormContent};
use super::field::{Control, Field};

/// The attributes that every node has, and that no design needs to give.
const SET_BY_ORCHESTRATOR: [&str; 3] = ["tosca_id", "tosca_name", "state"];

impl<'a> FormBuilder<'a> {
    pub(super) fn node_form(&self, name: &str) -> Option<FormContent<'a>> {
        let node = self.model.topology.node_id(name)?;
        let template = &self.model.topology[node].template;
        let inherited = self.inherited_sections(&template.name, &template.assignments);
        Some(FormContent {
            title: name.to_owned(),
            type_name: template.type_name.as_deref(),
            type_id: self.model.topology[node].type_id,
            sections: inherited.unwrap_or_else(|| self.node_sections(node)),
        })
    }

    /// The holder for the YAML of a node template.
    pub(super) fn node_holder(&self, node: NodeId) -> FieldHolder {
        FieldHolder::Node(self.model.topology[node].template.name.to_string())
    }

    /// The sections with the properties of a node and of its capabilities, unless a parent service defines the node.
    pub(crate) fn editable_value_sections(&self, node: NodeId) -> Option<[Field; 2]> {
        let is_inherited = self.model.inherited_from(self.model.topology.name(node)).is_some();
        (!is_inherited).then(|| self.value_sections(node))
    }

    fn value_sections(&self, node: NodeId) -> [Field; 2] {
        let template = &self.model.topology[node].template;
        let members = self.model.types.members(self.model.topology[node].type_id);
        let mut properties = self.property_fields(
            &self.node_holder(node),
            &Path::of(&["properties"]),
            &members.properties,
            &template.assignments.properties,
            Some(template.name.span()),
        );
        self.offer_to_expose_properties(node, None, &mut properties);
        [
            Field::group("Properties", properties),
            Field::group("Capabilities", self.capability_groups(node)),
        ]
    }

    fn node_sections(&self, node: NodeId) -> Vec<Field> {
        let template = &self.model.topology[node].template;
        let holder = self.node_holder(node);
        let members = self.model.types.members(self.model.topology[node].type_id);
        let [properties, capabilities] = self.value_sections(node);
        vec![
            self.implementation_section(node),
            self.selection_section(node),
            properties,
            Field::group("Requirements", self.requirement_fields(node)),
            self.dangling_requirements_section(node),
            capabilities,
            Field::group("Attributes", self.attribute_fields(node, &members)),
            self.operations_section(&holder, &members, &template.assignments),
            self.artifacts_section(node),
            self.applied_policies_section(&template.name),
            self.containing_groups_section(&template.name),
            Field::group("Directives", self.directive_switches(node)),
            Field::group("Instances", self.instance_count_fields(node)),
            self.notes_section(&holder, &template.body),
        ]
    }

    /// A field for each attribute, a type's own first. In an implementation, each can also be exposed.
    fn attribute_fields(&self, node: NodeId, members: &Members) -> Vec<Field> {
        let assigned = &self.model.topology[node].template.assignments.attributes;
        let is_implementation = self.model.substituted_type().is_some();
        let is_shown = |name: &Name| {
            is_implementation || !SET_BY_ORCHESTRATOR.contains(&name.as_str()) || assigned.value_of(name).is_some()
        };

        let mut shown: Properties = members.attributes.clone();
        shown.retain(|name, _| is_shown(name));
        let types = self.model.types;
        let ancestry = || members.type_id.into_iter().flat_map(|id| types.ancestry(id));
        shown.sort_by_cached_key(|name, _| {
            ancestry()
                .filter(|&id| types[id].members.attributes.contains_key(name))
                .count()
        });
        // Each property is an attribute too, but is listed here only if it is assigned as one.
        for (name, _) in assigned.iter() {
            shown.extend(
                members
                    .attribute(name)
                    .map(|attribute| (name.clone(), attribute.clone())),
            );
        }

        let mut fields =
            self.optional_property_fields(&self.node_holder(node), &Path::of(&["attributes"]), &shown, assigned);
        for (field, name) in fields.iter_mut().zip(shown.keys()) {
            field.expose = self.expose_edit(node, NodePart::Attribute(name.to_string()));
        }
        fields
    }

    /// A group for each capability that is defined or assigned, and that has something to edit or to expose.
    fn capability_groups(&self, node: NodeId) -> Vec<Field> {
        let node_type = self.model.type_of(node);
        let mut groups = Vec::new();
        for capability in node_type.iter().flat_map(|node_type| node_type.capabilities.values()) {
            let group = self.capability_group(node, &capability.name, &capability.members);
            groups.push(group.with_description(capability.description.as_deref()));
        }
        for (name, _) in &self.model.topology[node].template.capabilities {
            let is_defined = node_type.is_some_and(|node_type| node_type.capabilities.contains_key(name));
            if !is_defined {
                groups.push(self.capability_group(node, name, &Members::default()));
            }
        }
        groups.retain(|group| !group.control.fields().is_empty() || group.expose.is_some());
        groups
    }

    fn capability_group(&self, node: NodeId, name: &Name, members: &Members) -> Field {
        let template = &self.model.topology[node].template;
        let (owner_name, assigned) = match template.capabilities.iter().find(|(key, _)| key == name) {
            Some((key, assignments)) => (key, &assignments.properties[..]),
            None => (&template.name, &[][..]),
        };
        let path = Path::of(&["capabilities", name, "properties"]);
        let mut properties = self.property_fields(
            &self.node_holder(node),
            &path,
            &members.properties,
            assigned,
            Some(owner_name.span()),
        );
        self.offer_to_expose_properties(node, Some(name), &mut properties);

        let mut group = Field::group(name, properties).with_type_name(self.type_name(members.type_id));
        group.expose = self.expose_edit(node, NodePart::Port(PortSide::Capability, name.to_string()));
        group
    }

    /// A switch for each directive of the file's version, and for each other directive that the template has.
    fn directive_switches(&self, node: NodeId) -> Vec<Field> {
        let template = &self.model.topology[node].template;
        let (substitute, select) = self.model.entry_version().directives();
        let mut directives = vec![
            (substitute, "Another service implements this node."),
            (select, "An existing node is used instead of a new one."),
        ];
        if self.model.language().has_create_directive {
            directives.push(("create", "The node is created if the directives before this one fail."));
        }
        for written in &template.directives {
            if directives.iter().all(|&(directive, _)| directive != written.as_str()) {
                directives.push((written, ""));
            }
        }

        let mut switches = Vec::new();
        for (directive, description) in directives {
            let place = FieldPlace::Directive {
                node: template.name.to_string(),
                word: directive.to_owned(),
            };
            let control = Control::Switch(template.has_directive(&[directive]));
            switches.push(Field::new(directive, place, control).with_description(description));
        }
        switches
    }

    fn instance_count_fields(&self, node: NodeId) -> Vec<Field> {
        let holder = self.node_holder(node);
        let body = Some(&self.model.topology[node].template.body);
        let count_field = |keyname: &str| {
            self.count_field(&holder, keyname, body)
                .with_description("How many nodes are made from this template.")
        };

        let language = self.model.language();
        if language.has_count {
            vec![count_field("count")]
        } else if language.has_node_occurrences {
            vec![self.occurrences_field(&holder, body), count_field("instance_count")]
        } else {
            Vec::new()
        }
    }
}
