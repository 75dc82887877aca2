//! The form of the substitution mappings, which has a row for each member of the substituted type.
//!
//! `values` builds the rows for properties and attributes, and `ports` those for capabilities and requirements. This file
//! has the substituted type itself, its operations, and the row that all kinds of mapping share.

mod ports;
mod values;

use tela_diagram::PortSide;
use tela_rewrite::edit::{FieldHolder, FieldPlace, FormValue, mapping_to_parameter};
use tela_tosca::ast::TypeKind;
use tela_tosca::substitution::FilterSubject;
use tela_tosca::topology::{Feature, MappingDestination, MappingEntry, MemberPath};
use tela_tosca::types::Type;
use tela_yaml::{Name, Path, Value};

use super::builder::{FormBuilder, FormContent};
use super::field::{Control, Field, FieldOption};

/// One target of a mapping, with its position among all of them. Edits refer to it by that position.
#[derive(Clone, Copy)]
struct NumberedMapping<'a> {
    position: usize,
    mapping: &'a MappingEntry,
}

impl<'a> FormBuilder<'a> {
    /// Returns `None` if the service has no substitution mappings.
    pub(super) fn substitution_form(&self) -> Option<FormContent<'a>> {
        let topology = self.model.topology;
        Some(FormContent {
            title: "Substitution".to_owned(),
            type_name: topology.service.substitution_mappings.as_ref()?.node_type.as_deref(),
            type_id: topology.mapping_table.as_ref()?.node_type,
            sections: self.substitution_sections(),
        })
    }

    /// The form of the service has these sections too, so that a service without mappings can be given some.
    pub(super) fn substitution_sections(&self) -> Vec<Field> {
        let unknown_type = Type::default();
        let substituted = self.model.substituted_type().unwrap_or(&unknown_type);

        let mut heading = vec![self.substituted_type_field()];
        heading.extend(self.substitution_filter_field());

        let mut requirements = Field::group(
            "Mapped requirements",
            self.port_mapping_rows(PortSide::Requirement, substituted),
        );
        if !self.model.language().has_requirement_mapping_list {
            let note =
                "Each leads to one inner requirement. Mapping it to several, or to a selectable node, needs TOSCA 2.0.";
            requirements = requirements.with_description(note);
        }
        vec![
            Field::group("Substitution", heading),
            Field::group(
                "Properties from inputs",
                self.value_mapping_rows(Feature::Property, substituted),
            ),
            Field::group(
                "Attributes from outputs",
                self.value_mapping_rows(Feature::Attribute, substituted),
            ),
            Field::group(
                "Mapped capabilities",
                self.port_mapping_rows(PortSide::Capability, substituted),
            ),
            requirements,
            Field::group("Operations as workflows", self.operation_mapping_groups(substituted)),
        ]
    }

    fn substituted_type_field(&self) -> Field {
        let mappings = self.model.topology.service.substitution_mappings.as_ref();
        let current = mappings.and_then(|mappings| mappings.node_type.as_ref());
        let control = Control::choice_of_names(
            self.model.visible_types(TypeKind::Node).values(),
            current.map(Name::as_str),
        );
        let field = Field::new("implements", FieldPlace::SubstitutedType, control)
            .with_placeholder("nothing")
            .with_description("The node type that this service can stand in for.");
        self.with_problems_in(current.map(Name::span), field)
    }

    fn substitution_filter_field(&self) -> Option<Field> {
        let filter = self
            .model
            .topology
            .service
            .substitution_mappings
            .as_ref()?
            .filter
            .as_ref();
        if filter.is_none() && !self.model.language().has_substitution_filter {
            return None;
        }
        let path = Path::of(&[
            self.model.entry_version().service_keyname(),
            "substitution_mappings",
            "substitution_filter",
        ]);
        let testable = MemberPath::all_properties(self.model.substituted_type());
        let mut field = self.filter_field(&FieldHolder::File, &path, filter, &testable, FilterSubject::Node);
        field.label = "only for nodes where".to_owned();
        Some(field)
    }

    /// A group for each interface of the substituted type, with a row for each operation.
    fn operation_mapping_groups(&self, substituted: &Type) -> Vec<Field> {
        let mut groups = Vec::new();
        for (name, interface) in &substituted.members.interfaces {
            let rows: Vec<Field> = interface
                .operations
                .keys()
                .map(|operation| self.operation_mapping_row(name, operation))
                .collect();
            if !rows.is_empty() {
                groups.push(Field::group(name, rows));
            }
        }
        groups
    }

    /// A choice among the workflows. Choosing one that does not exist creates it, with the name of the operation.
    fn operation_mapping_row(&self, interface: &Name, operation: &Name) -> Field {
        let service = &self.model.topology.service;
        let mut mappings = service
            .substitution_mappings
            .iter()
            .flat_map(|mappings| &mappings.operations);
        let mapping = mappings.find(|mapping| mapping.interface == *interface && mapping.operation == *operation);

        let mut options: Vec<FieldOption> = service
            .workflows
            .iter()
            .map(|workflow| FieldOption::text(&workflow.name))
            .collect();
        if service.workflows.iter().all(|workflow| workflow.name != *operation) {
            options.push(FieldOption::new("New workflow", FormValue::Text(operation.to_string())));
        }

        let place = FieldPlace::Workflow {
            interface: interface.to_string(),
            operation: operation.to_string(),
        };
        let control = Control::choice(options, mapping.map(|mapping| FieldOption::text(&mapping.workflow)));
        let row = Field::new(operation, place, control).with_placeholder("not mapped");
        self.with_problems_in(
            mapping.map(|mapping| mapping.operation.span().to(mapping.workflow.span())),
            row,
        )
    }

    fn mappings_of(&self, feature: Feature) -> Vec<NumberedMapping<'a>> {
        let all = self.model.topology.mapping_entries().iter().enumerate();
        all.filter(|(_, mapping)| mapping.feature == feature)
            .map(|(position, mapping)| NumberedMapping { position, mapping })
            .collect()
    }

    /// The row that maps a member of the substituted type to one of the options. `current` is its mapping, if it has one.
    fn mapping_row(
        &self,
        label: &str,
        feature: Feature,
        member: MemberPath,
        current: Option<NumberedMapping>,
        options: Vec<FieldOption>,
    ) -> Field {
        let place = FieldPlace::Mapping {
            feature,
            outer: member,
            mapping_entry: current.map(|current| current.position),
        };
        let control = Control::choice(options, current.map(|current| self.option_for_mapping(current.mapping)));
        let mut row = Field::new(label, place, control).with_placeholder("not mapped");

        if let Some(NumberedMapping { mapping, .. }) = current {
            for key in &mapping.key {
                row = self.with_problems_in(key.span(), row);
            }
            row = self.with_problems_in(mapping.removable_span, row);
        }
        row
    }

    fn option_for_mapping(&self, mapping: &MappingEntry) -> FieldOption {
        match &mapping.destination {
            MappingDestination::Parameter(name) => self.parameter_option(name),
            MappingDestination::Node(Some(node), path) => inner_node_option(self.model.topology.name(*node), path),
            MappingDestination::Node(None, _) => FieldOption::text("an unknown node"),
            MappingDestination::Constant | MappingDestination::Malformed => {
                let target = Value::of(&mapping.destination_yaml);
                FieldOption::yaml(format!("only {target}"), &target)
            }
        }
    }

    /// The option that maps to an input or an output.
    fn parameter_option(&self, name: &str) -> FieldOption {
        FieldOption::yaml(name, &mapping_to_parameter(name, self.model.entry_version()))
    }
}

/// The option that maps to a member of an inner node or, with an empty path, to the node itself.
fn inner_node_option(node: &Name, path: &[Name]) -> FieldOption {
    let names: Vec<&str> = std::iter::once(node).chain(path).map(Name::as_str).collect();
    let label = names.join(" › ");
    let target = if path.is_empty() {
        Value::text(node)
    } else {
        Value::list_of_names(names)
    };
    FieldOption::yaml(label, &target)
}
