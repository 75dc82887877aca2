//! The rows that map the capabilities and the requirements of the substituted type to those of inner nodes.
//!
//! In 2.0, a requirement may have several mappings, each of which takes some of its assignments, and one mapping may
//! pass the same target on to several inner requirements.

use tela_diagram::{ConnectionStart, PortSide};
use tela_rewrite::edit::{FieldPlace, TargetMatcher, feature_of_side};
use tela_tosca::topology::{MappedCount, MemberPath};
use tela_tosca::types::Type;
use tela_yaml::Name;

use super::{NumberedMapping, inner_node_option};
use crate::form::builder::FormBuilder;
use crate::form::field::{Control, Field, FieldOption};

impl FormBuilder<'_> {
    /// The rows for all capabilities, or for all requirements. A type's own come before those that it inherits.
    pub(super) fn port_mapping_rows(&self, side: PortSide, substituted: &Type) -> Vec<Field> {
        let feature = feature_of_side(side);
        let names: Vec<&Name> = match side {
            PortSide::Capability => substituted.capabilities.keys().rev().collect(),
            PortSide::Requirement => substituted.requirements.keys().rev().collect(),
        };

        let mut unlisted = self.mappings_of(feature);
        let mut rows = Vec::new();
        for name in names {
            let targets: Vec<NumberedMapping> = unlisted
                .extract_if(.., |target| target.mapping.maps(feature, name))
                .collect();
            rows.extend(self.rows_for_port(side, name, &targets, substituted));
        }

        // The remaining mappings name something that the type lacks. They get a row by which to remove them.
        for target in unlisted {
            let name = target.mapping.key.first().map_or("", Name::as_str);
            let options = self.inner_port_options(side, "");
            rows.push(
                self.mapping_row(name, feature, MemberPath::new(None, name), Some(target), options)
                    .removable(),
            );
        }
        rows
    }

    /// A row for each target of each mapping of one port, and empty rows for the further targets and mappings it can have.
    fn rows_for_port(
        &self,
        side: PortSide,
        name: &Name,
        targets: &[NumberedMapping],
        substituted: &Type,
    ) -> Vec<Field> {
        let options = self.inner_port_options(side, name);
        let row = |target: Option<NumberedMapping>| {
            self.mapping_row(
                name,
                feature_of_side(side),
                MemberPath::new(None, name),
                target,
                options.clone(),
            )
        };
        if targets.is_empty() {
            return vec![row(None)];
        }

        let allows_several_targets =
            side == PortSide::Requirement && self.model.language().has_requirement_mapping_list;
        let allows_several_mappings = allows_several_targets
            && substituted
                .requirements
                .get(name)
                .is_some_and(|requirement| requirement.count.max != Some(1));
        let mappings: Vec<&[NumberedMapping]> = targets
            .chunk_by(|first, second| first.mapping.mapping_index == second.mapping.mapping_index)
            .collect();

        let mut rows = Vec::new();
        for (index, targets_of_mapping) in mappings.iter().enumerate() {
            rows.extend(targets_of_mapping.iter().map(|&target| row(Some(target))));

            let is_last = index + 1 == mappings.len();
            if allows_several_targets && is_last {
                let description = "Another inner requirement that gets the same target.";
                rows.push(row(None).with_placeholder("and also…").with_description(description));
            }

            let first_target = targets_of_mapping[0];
            if allows_several_mappings || first_target.mapping.mapped_count() != MappedCount::Unstated {
                let default_count = if mappings.len() == 1 { "all" } else { "1" };
                rows.push(count_row(name, first_target).with_placeholder(default_count));
            }
        }
        if allows_several_mappings {
            let next = Field::adder(
                &format!("{name}: next"),
                FieldPlace::NextMapping(name.to_string()),
                options,
            )
            .with_placeholder("not mapped")
            .with_description("Where the node's next assignment of it leads.");
            rows.push(next);
        }
        rows
    }

    /// The capabilities, the requirements and the selectable nodes inside the service that a port can be mapped to.
    fn inner_port_options(&self, side: PortSide, name: &str) -> Vec<FieldOption> {
        let Some(matcher) = TargetMatcher::new(self.model, &ConnectionStart::Boundary(side, name.to_owned())) else {
            return Vec::new();
        };

        let mut options = Vec::new();
        for node in self.model.topology.node_ids() {
            let Ok(ports) = matcher.ports_of_node(node) else {
                continue;
            };
            let node_name = self.model.topology.name(node);
            if ports.is_empty() {
                options.push(inner_node_option(node_name, &[]));
            }
            for port in ports {
                options.push(inner_node_option(node_name, std::slice::from_ref(port)));
            }
        }
        options
    }
}

/// The row for the count in a key such as `[host, 2]`.
fn count_row(requirement: &str, target: NumberedMapping) -> Field {
    let written = target.mapping.key.get(1).map(Name::to_string);
    let control = Control::Number(written.clone().unwrap_or_default());
    let mut row = Field::new(
        &format!("{requirement}: count"),
        FieldPlace::MappingCount(target.position),
        control,
    )
    .with_description("How many of the node's assignments this mapping takes: a number, or UNBOUNDED for the rest.");
    row.yaml = written;
    row
}
