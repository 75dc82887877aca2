//! The form of a relationship, which is a requirement assignment of its source node.

use tela_rewrite::edit::{FieldHolder, FieldPlace};
use tela_tosca::ast::TypeKind;
use tela_tosca::project::TypeId;
use tela_tosca::topology::Relationship;
use tela_tosca::types::{CapabilitySelector, TargetCriteria};
use tela_yaml::{Name, Path};

use super::builder::{FormBuilder, FormContent};
use super::field::{Control, Field};
use super::places::keyname_place;

impl<'a> FormBuilder<'a> {
    /// `position` is that of the assignment among the requirements of the node `source`.
    pub(super) fn relationship_form(&self, source: &str, position: usize) -> Option<FormContent<'a>> {
        let topology = self.model.topology;
        let relationship = topology.relationships_of(topology.node_id(source)?).nth(position)?;
        let inherited = self.inherited_sections(&relationship.assignment.key, &relationship.assignments);
        Some(FormContent {
            title: format!("{source} › {}", relationship.assignment.name),
            type_name: Some(self.type_name(relationship.members.type_id)),
            type_id: relationship.members.type_id,
            sections: inherited.unwrap_or_else(|| self.relationship_sections(relationship)),
        })
    }

    fn relationship_sections(&self, relationship: &Relationship) -> Vec<Field> {
        let holder = FieldHolder::Relationship {
            source: self.source_name(relationship),
            position: relationship.position,
        };

        let target = self.assigned_target_field("node", relationship).required();
        let target = self.with_problems_in(relationship.assignment.node.as_ref().map(Name::span), target);
        let ends = vec![
            target,
            self.target_capability_field(relationship),
            self.relationship_type_field(relationship),
        ];

        let count_and_filter = match &relationship.requirement {
            Some(requirement) => self.count_and_filter_fields(relationship.source, requirement, Some(relationship)),
            None => Vec::new(),
        };
        vec![
            Field::group("Relationship", ends),
            self.relationship_properties_section(&holder, relationship),
            self.operations_section(&holder, &relationship.members, &relationship.assignments),
            Field::group("Count and filter", count_and_filter),
        ]
    }

    fn relationship_properties_section(&self, holder: &FieldHolder, relationship: &Relationship) -> Field {
        let template = relationship.template.as_ref();
        let owner_name = template.unwrap_or(&relationship.assignment.key);
        let properties = self.property_fields(
            holder,
            &Path::of(&["properties"]),
            &relationship.members.properties,
            &relationship.assignments.properties,
            Some(owner_name.span()),
        );
        let note = template
            .map(|name| format!("These belong to the relationship template `{name}`, and change for all that use it."));
        Field::group("Properties", properties).with_description(note.as_deref())
    }

    /// A choice among the capabilities of the target that fulfil the requirement.
    fn target_capability_field(&self, relationship: &Relationship) -> Field {
        let topology = self.model.topology;
        let fitting = match (
            topology.target_criteria(relationship),
            topology.target_type(relationship.target),
        ) {
            (Some(criteria), Some(target_type)) => {
                let criteria = TargetCriteria {
                    assigned_capability: &CapabilitySelector::Any,
                    ..criteria
                };
                self.model
                    .types
                    .matching_capabilities(criteria, target_type)
                    .unwrap_or_default()
            }
            _ => Vec::new(),
        };
        let placeholder = match fitting.as_slice() {
            [only] => only.name.as_str(),
            _ => "any that fits",
        };

        let holder = FieldHolder::Requirement {
            source: self.source_name(relationship),
            position: relationship.position,
        };
        let names = fitting.iter().map(|capability| &capability.name);
        let control = Control::choice_of_names(names, relationship.assignment.capability.as_deref());
        Field::new("capability", keyname_place(&holder, "capability"), control).with_placeholder(placeholder)
    }

    /// A choice among the relationship types and the relationship templates that suit the requirement and its target.
    fn relationship_type_field(&self, relationship: &Relationship) -> Field {
        let types = self.model.types;
        let topology = self.model.topology;
        let required_type = relationship
            .requirement
            .as_ref()
            .and_then(|requirement| requirement.relationship.type_id);
        let criteria_and_target = topology
            .target_criteria(relationship)
            .zip(topology.target_type(relationship.target));
        let fits = |id: TypeId| {
            required_type.is_none_or(|required| types.is_a(id, required))
                && criteria_and_target.is_none_or(|(criteria, target_type)| {
                    types
                        .matching_capabilities(
                            TargetCriteria {
                                relationship_type: Some(id),
                                ..criteria
                            },
                            target_type,
                        )
                        .is_ok()
                })
        };

        let mut names = Vec::new();
        for (id, name) in self.model.visible_types(TypeKind::Relationship) {
            if fits(id) {
                names.push(name);
            }
        }
        for (name, template) in &topology.relationship_templates {
            if template.type_id.is_none_or(fits) {
                names.push(name.to_string());
            }
        }

        let place = FieldPlace::RelationshipType {
            source: self.source_name(relationship),
            position: relationship.position,
        };
        let control = Control::choice_of_names(names, relationship.assignment.relationship.as_deref());
        Field::new("type", place, control).with_placeholder(required_type.map_or("none", |id| types.name(id)))
    }

    fn source_name(&self, relationship: &Relationship) -> String {
        self.model.topology.name(relationship.source).to_string()
    }
}
