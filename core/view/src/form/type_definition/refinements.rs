//! The fields by which a capability definition or a requirement definition narrows what its type defines.

use tela_rewrite::edit::FieldHolder;
use tela_tosca::ast::{CapabilityDefinition, MemberDefinitions, PropertyDefinition, RequirementDefinition};
use tela_tosca::grammar::{KeynameShape, sections};
use tela_tosca::types::{Members, Properties, Property};
use tela_yaml::{Node, Path, Value};

use super::TypeFormBuilder;
use super::members::MemberLocation;
use crate::form::field::{Field, FieldOption};
use crate::form::places::{long_notation, whole_place};

impl TypeFormBuilder<'_> {
    /// The refined properties and attributes, the types that may connect, and in 1.x how many may.
    pub(super) fn capability_refinements(
        &self,
        member: &MemberLocation,
        capability: &CapabilityDefinition,
    ) -> Vec<Field> {
        let (Some(resolved), Some(body)) = (
            self.model.types[self.id].capabilities.get(member.name),
            self.written_at(&member.body),
        ) else {
            return Vec::new();
        };
        let mut rows = self.member_refinements(&member.holder, &member.body, &capability.members, &resolved.members);
        for keyname in sections::CAPABILITY_DEFINITION.keynames(self.fields.version()) {
            if keyname.shape == KeynameShape::Names {
                rows.push(self.name_list_field(&keyname.name.replace('_', " "), &member.holder, body, keyname.name));
            } else if keyname.name == "occurrences" {
                rows.push(
                    self.fields
                        .occurrences_field(&member.holder, Some(body))
                        .with_placeholder("[1, UNBOUNDED]"),
                );
            }
        }
        rows
    }

    /// Only 2.0 lets a requirement refine the properties and attributes of its relationship.
    pub(super) fn relationship_refinements(
        &self,
        member: &MemberLocation,
        requirement: &RequirementDefinition,
        resolved: &Members,
    ) -> Option<Field> {
        let holder = long_notation(&member.holder, &Path::of(&["relationship"]), "type");
        let rows = self.member_refinements(
            &holder,
            &member.body.join("relationship"),
            &requirement.relationship_members,
            resolved,
        );
        let has_keyname = sections::RELATIONSHIP_DEFINITION
            .find("properties", self.fields.version())
            .is_some();
        let can_refine = has_keyname && requirement.relationship.is_some() && !rows.is_empty();
        can_refine.then(|| Field::group("of the relationship", rows))
    }

    fn member_refinements(
        &self,
        holder: &FieldHolder,
        body: &Path,
        written: &MemberDefinitions,
        resolved: &Members,
    ) -> Vec<Field> {
        let sections = [
            ("properties", &written.properties, &resolved.properties),
            ("attributes", &written.attributes, &resolved.attributes),
        ];
        let refinable = sections.into_iter().filter(|(.., resolved)| !resolved.is_empty());
        refinable
            .map(|(keyname, written, resolved)| self.refinements_group(keyname, holder, body, written, resolved))
            .collect()
    }

    /// A group for each refined property or attribute, and a row that refines another. `body` is the path from the type to
    /// what `holder` refers to.
    pub(super) fn refinements_group(
        &self,
        keyname: &str,
        holder: &FieldHolder,
        body: &Path,
        written: &[PropertyDefinition],
        resolved: &Properties,
    ) -> Field {
        let section = body.join(keyname);
        let mut rows = self.property_groups(&section, written, resolved);

        let existing = self.written_at(&section).filter(|map| Node::as_map(map).is_some());
        let option = |property: &Property| {
            let mut refinement = self
                .model
                .types
                .input_definition(&self.fields.data_types, &property.schema);
            // Tools for 1.x take a refinement as a new definition, which is required unless it says otherwise.
            if keyname == "properties" && !property.is_required {
                refinement.set_at_keys(&["required"], Value::literal(false));
            }
            let mut all = existing.map_or(Value::map([]), Value::of);
            all.set_at_keys(&[property.name()], refinement);
            FieldOption::block_yaml(property.name().as_str(), &all)
        };
        let unrefined = resolved.values().filter(|property| {
            property.fixed.is_none() && written.iter().all(|refined| refined.name != *property.name())
        });
        let options = unrefined.map(|property| option(property)).collect();
        rows.push(
            Field::adder("refine", whole_place(holder, &Path::of(&[keyname]), None), options)
                .with_placeholder("choose"),
        );
        Field::group(keyname, rows)
    }
}
