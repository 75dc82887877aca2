//! The rows that map the capabilities and the requirements of the substituted type to those of inner nodes.
//!
//! In 2.0, a requirement may have several mappings, each of which takes some of its assignments, and one mapping may
//! pass the same target on to several inner requirements.

use tela_diagram::{Origin, Side};
use tela_rewrite::edit::{Matcher, Place, feature_of};
use tela_tosca::topology::{Member, Quota};
use tela_tosca::types::Type;
use tela_yaml::Name;

use super::{NumberedMapping, inner_node_option};
use crate::form::builder::FormBuilder;
use crate::form::field::{Choice, Control, Field};

impl FormBuilder<'_> {
    /// The rows for all capabilities, or for all requirements. A type's own come before those that it inherits.
    pub(super) fn port_mapping_rows(&self, side: Side, substituted: &Type) -> Vec<Field> {
        let feature = feature_of(side);
        let names: Vec<&Name> = match side {
            Side::Capability => substituted.capabilities.keys().rev().collect(),
            Side::Requirement => substituted.requirements.keys().rev().collect(),
        };

        let mut unlisted = self.mappings_of(feature);
        let mut rows = Vec::new();
        for name in names {
            let targets: Vec<NumberedMapping> = unlisted
                .extract_if(.., |target| target.mapping.is_of(feature, name))
                .collect();
            rows.extend(self.rows_for_port(side, name, &targets, substituted));
        }

        // The remaining mappings name something that the type lacks. They get a row by which to remove them.
        for target in unlisted {
            let name = target.mapping.outer.first().map_or("", Name::as_str);
            let options = self.inner_port_options(side, "");
            rows.push(
                self.mapping_row(name, feature, Member::of(None, name), Some(target), options)
                    .removable(),
            );
        }
        rows
    }

    /// A row for each target of each mapping of one port, and empty rows for the further targets and mappings it can have.
    fn rows_for_port(&self, side: Side, name: &Name, targets: &[NumberedMapping], substituted: &Type) -> Vec<Field> {
        let options = self.inner_port_options(side, name);
        let row = |target: Option<NumberedMapping>| {
            self.mapping_row(name, feature_of(side), Member::of(None, name), target, options.clone())
        };
        if targets.is_empty() {
            return vec![row(None)];
        }

        let allows_several_targets = side == Side::Requirement && self.model.language().has_requirement_mapping_list;
        let allows_several_mappings = allows_several_targets
            && substituted
                .requirements
                .get(name)
                .is_some_and(|requirement| requirement.count.max != Some(1));
        let mappings: Vec<&[NumberedMapping]> = targets
            .chunk_by(|first, second| first.mapping.mapping == second.mapping.mapping)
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
            if allows_several_mappings || first_target.mapping.quota() != Quota::Unstated {
                let default_count = if mappings.len() == 1 { "all" } else { "1" };
                rows.push(count_row(name, first_target).with_placeholder(default_count));
            }
        }
        if allows_several_mappings {
            let next = Field::adder(&format!("{name}: next"), Place::NextMapping(name.to_string()), options)
                .with_placeholder("not mapped")
                .with_description("Where the node's next assignment of it leads.");
            rows.push(next);
        }
        rows
    }

    /// The capabilities, the requirements and the selectable nodes inside the service that a port can be mapped to.
    fn inner_port_options(&self, side: Side, name: &str) -> Vec<Choice> {
        let Some(matcher) = Matcher::new(self.model, &Origin::Boundary(side, name.to_owned())) else {
            return Vec::new();
        };

        let mut options = Vec::new();
        for node in self.model.topology.node_ids() {
            let Ok(ports) = matcher.node(node) else { continue };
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
    let written = target.mapping.outer.get(1).map(Name::to_string);
    let control = Control::Number(written.clone().unwrap_or_default());
    let mut row = Field::new(&format!("{requirement}: count"), Place::Quota(target.position), control)
        .with_description(
            "How many of the node's assignments this mapping takes: a number, or UNBOUNDED for the rest.",
        );
    row.yaml = written;
    row
}
