//! Works out what must be written explicitly because a rename has ended an equality of two names.
//!
//! There are two such cases. In 1.x, a property of the substituted type feeds the input with the same name, and an
//! output gives the attribute with the same name, without any mapping. And if several capabilities of a target fit a
//! requirement, the relationship ends at the one that has the name of the requirement.

use std::collections::HashSet;

use tela_text::Span;
use tela_tosca::topology::{Feature, Relationship, SemanticModel};
use tela_tosca::types::Type;
use tela_yaml::{Name, Path, Value};

use crate::edit::definition_writer::mapping_to_parameter;
use crate::edit::equivalence::changes_meaning_at;
use crate::edit::error::EditResult;
use crate::edit::request::NameKind;

/// Something to write into the entry file of a service.
pub(super) struct Addition {
    pub path: Path,
    pub value: Value,
    /// A phrase that completes the sentence "Wrote out …".
    pub description: String,
}

/// One service before and after the text of its names was replaced. Both have the same things in the same order.
pub(super) struct RenamedService<'a> {
    pub before: SemanticModel<'a>,
    pub after: SemanticModel<'a>,
    /// The spans, from before the rename, of the names that were replaced.
    pub renamed_spans: &'a HashSet<Span>,
    pub new_name: &'a str,
}

/// A member of the substituted type and an input or an output that their equal names connected before the rename. The
/// two names are those from after the rename.
struct ImpliedMapping<'a> {
    member: &'a str,
    parameter: &'a str,
}

impl<'a> RenamedService<'a> {
    pub fn additions(&self) -> EditResult<Vec<Addition>> {
        let mut additions = self.explicit_mappings(Feature::Property, NameKind::Input)?;
        additions.extend(self.explicit_mappings(Feature::Attribute, NameKind::Output)?);

        for (old, new) in self
            .before
            .topology
            .relationships
            .iter()
            .zip(&self.after.topology.relationships)
        {
            additions.extend(self.explicit_capability(old, new));
        }
        Ok(additions)
    }

    /// The text that a name from before the rename has afterwards.
    fn name_after(&self, name: &'a Name) -> &'a str {
        if self.renamed_spans.contains(&name.span()) {
            self.new_name
        } else {
            name
        }
    }

    /// The mappings to write for the properties and inputs, or the attributes and outputs, whose names now differ.
    fn explicit_mappings(&self, feature: Feature, parameter_kind: NameKind) -> EditResult<Vec<Addition>> {
        let Some(substituted_type) = self.before.substituted_type() else {
            return Ok(Vec::new());
        };
        let implied = self.implied_mappings_before(substituted_type, feature);
        self.require_no_new_implied_mapping(&implied, feature, parameter_kind)?;

        let member_noun = feature.noun();
        let parameter_noun = parameter_kind.noun();
        let version = self.after.entry_version();
        let section = Path::of(&[version.service_keyname(), "substitution_mappings", feature.keyname()]);

        let mut additions = Vec::new();
        for ImpliedMapping { member, parameter } in implied {
            if member == parameter {
                continue;
            }
            if let Some(mapping_entry) = self
                .after
                .topology
                .mapping_entries()
                .iter()
                .find(|mapping_entry| mapping_entry.maps(feature, member))
            {
                let reason = format!(
                    "the {member_noun} `{member}` also goes to the {parameter_noun} `{parameter}` by their common \
                     name, and cannot have a second mapping"
                );
                return Err(changes_meaning_at(self.after, mapping_entry.span(), reason));
            }
            additions.push(Addition {
                path: section.join(member),
                value: mapping_to_parameter(parameter, version),
                description: format!(
                    "the mapping of the {member_noun} `{member}` to the {parameter_noun} `{parameter}`"
                ),
            });
        }
        Ok(additions)
    }

    fn implied_mappings_before(&self, substituted_type: &'a Type, feature: Feature) -> Vec<ImpliedMapping<'a>> {
        let mut implied = Vec::new();
        for flow in self.before.parameter_mappings(feature) {
            if flow.entry.is_none()
                && let Some(member) = flow.member.definition(substituted_type, feature)
            {
                implied.push(ImpliedMapping {
                    member: self.name_after(member.name()),
                    parameter: self.name_after(flow.parameter.name()),
                });
            }
        }
        implied
    }

    /// Refuses a new name that connects a member and a parameter which were not connected before.
    fn require_no_new_implied_mapping(
        &self,
        implied_before: &[ImpliedMapping],
        feature: Feature,
        parameter_kind: NameKind,
    ) -> EditResult {
        let was_implied = |name: &str| {
            implied_before
                .iter()
                .any(|mapping| mapping.member == name && mapping.parameter == name)
        };
        let flows = self.after.parameter_mappings(feature);
        let Some(flow) = flows
            .iter()
            .find(|flow| flow.entry.is_none() && !was_implied(&flow.member.name))
        else {
            return Ok(());
        };
        let name = flow.parameter.name();
        let reason = format!(
            "the {} `{name}` would be mapped to the {} `{name}` of the substituted type, \
             since they would have one name",
            parameter_kind.noun(),
            feature.noun()
        );
        Err(changes_meaning_at(self.after, name.span(), reason))
    }

    /// Names the capability in a requirement assignment, if the relationship would otherwise end at another one now.
    fn explicit_capability(&self, old: &'a Relationship, new: &Relationship) -> Option<Addition> {
        let [old_capability, _, ..] = self.before.target_capabilities(old)[..] else {
            return None;
        };
        let capability = self.name_after(old_capability);
        if self.after.target_capabilities(new).first()?.as_str() == capability {
            return None;
        }

        // A node with `copy` may have no such item. It then gets the addition from the template that it copies.
        let source = &self.after.topology[new.source].template;
        let assignment = &new.assignment;
        let items = source.body.get("requirements")?.items();
        let index = items.iter().position(|item| item.span() == assignment.item.span())?;

        let mut value = Value::of(assignment.body());
        if assignment.body().as_map().is_none() {
            value = Value::map([("node", value)]).in_flow();
        }
        value.set_at_keys(&["capability"], Value::text(capability));

        let service = self.after.entry_version().service_keyname();
        let list = Path::of(&[service, "node_templates", &source.name, "requirements"]);
        Some(Addition {
            path: list.join(index).join(assignment.key.as_str()),
            value,
            description: format!(
                "that `{}` of `{}` ends at the capability `{capability}`",
                assignment.key, source.name
            ),
        })
    }
}
