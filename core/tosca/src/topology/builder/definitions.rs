//! Collects the sites of the values in definitions: defaults, fixed values, validation clauses, and the artifacts,
//! filters and triggers of types.

use std::sync::Arc;

use super::Builder;
use crate::ast::{Clause, Interface, TypeDefinition};
use crate::topology::{Owner, ValueRole, ValueSite};
use crate::types::Properties;

impl Builder<'_> {
    pub(super) fn add_sites_in_definitions(&mut self) {
        let scope = &self.types.scope;
        for definition in scope.files().flat_map(|file| &file.document().types) {
            self.add_type_definition(definition);
        }
        for function in scope.files().flat_map(|file| file.document().all_functions()) {
            for signature in &function.signatures {
                self.add_artifacts(&signature.artifacts, Owner::Type);
            }
        }
        self.add_validation_clauses();
        self.add_property_definitions();
    }

    fn add_type_definition(&mut self, definition: &TypeDefinition) {
        let types = self.types;
        self.add_artifacts(&definition.artifacts, Owner::Type);
        for interface in &definition.members.interfaces {
            self.add_implementations(interface, Owner::Type, |name| {
                let id = types.lookup(&definition.name, definition.kind).found();
                id.is_some_and(|id| types[id].artifacts.contains(name))
            });
        }

        let requirements = &definition.requirements;
        let relationship_interfaces = requirements
            .iter()
            .flat_map(|requirement| &requirement.relationship_members.interfaces);
        for operation in relationship_interfaces
            .chain(&definition.interface)
            .flat_map(Interface::operations_and_notifications)
        {
            self.add_artifacts(&operation.artifacts, Owner::Type);
        }

        let filters = requirements.iter().flat_map(|requirement| &requirement.node_filter);
        self.add_sites(filters, Owner::Type, &ValueRole::Filter);
        self.add_triggers(&definition.triggers, Owner::Type);
    }

    fn add_validation_clauses(&mut self) {
        let scope = &self.types.scope;
        let service = scope.entry().document().service_node();
        let parameter_sections = ["inputs", "outputs"].map(|keyname| Some(service?.get(keyname)?.span()));

        for (definition, schema) in &self.index.schemas {
            for clause in &definition.clauses {
                let Clause::Validation(expression) = clause else {
                    continue;
                };
                if scope.file(clause.span().file).is_builtin() {
                    continue;
                }
                // The validation of an input or an output of the service may read the other inputs.
                let is_of_parameter = parameter_sections
                    .iter()
                    .flatten()
                    .any(|section| section.contains(expression.span()));
                let owner = if is_of_parameter { Owner::Service } else { Owner::Type };
                self.topology.sites.push(ValueSite::untyped(
                    expression,
                    owner,
                    ValueRole::Validation(schema.clone()),
                ));
            }
        }
    }

    fn add_property_definitions(&mut self) {
        for property in self.index.properties.clone() {
            if self.types.scope.file(property.name().span().file).is_builtin() {
                continue;
            }
            let is_among = |parameters: &Properties| {
                parameters
                    .get(property.name())
                    .is_some_and(|parameter| Arc::ptr_eq(parameter, &property))
            };
            let is_parameter = is_among(&self.topology.inputs) || is_among(&self.topology.outputs);
            let owner = if is_parameter { Owner::Service } else { Owner::Type };

            let definition = &property.definition;
            for value in definition.default.iter().chain(&definition.value) {
                self.add_assigned_value(property.name(), value, Some(&property), owner);
            }
            self.add_output_mapping(definition, owner);
        }
    }
}
