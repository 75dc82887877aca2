//! Walks one part of a service after another, and hands each thing in it to the checks of that kind of thing.
//!
//! All checks of a node template run before those of the next. Its data is then still in the processor's cache, and each
//! diagnostic is known to come from one template, wherever its span is.

use tela_tosca::ast::Call;
use tela_tosca::topology::{
    Entity, FunctionUseFinder, NodeId, Owner, Relationship, SemanticModel, ServicePart, ValueSite,
};

use super::functions::calls::UndefinedFunctions;
use super::functions::style::StyleRules;
use super::names::undefined::UndefinedNames;
use super::postprocessing::leniency;
use super::requirements::allocations::Totals;
use super::requirements::occurrences::IncomingCounts;
use super::templates::unassigned_properties::Omissions;
use super::{definitions, files, functions, operations, requirements, templates, values};
use crate::Report;
use crate::value_checker::ValueChecker;

/// Checks every part of a service, and returns the node templates that have a diagnostic.
pub(super) fn check_parts<'a>(model: SemanticModel<'a>, report: &'a mut Report) -> Vec<NodeId> {
    let mut checker = PartChecker::new(model, report);
    let mut faulty_nodes = Vec::new();
    for part in model.parts_to_check() {
        let count_before = checker.values.report.len();
        checker.check_part(part);

        let new_diagnostics = &checker.values.report[count_before..];
        if !new_diagnostics
            .iter()
            .all(|diagnostic| leniency::is_intended(model, diagnostic))
        {
            faulty_nodes.extend(part.node);
        }
    }
    checker.omissions.finish(checker.values.report);
    faulty_nodes
}

/// What the checks remember from one part to the next. A check whose result for one template depends on that must log
/// that the template is checked together with others.
struct PartChecker<'a> {
    model: SemanticModel<'a>,
    values: ValueChecker<'a>,
    function_uses: FunctionUseFinder<'a>,
    undefined_names: UndefinedNames<'a>,
    undefined_functions: UndefinedFunctions,
    omissions: Omissions<'a>,
    incoming: IncomingCounts<'a>,
    allocations: Totals<'a>,
    style: StyleRules,
    has_self_in_data_types: bool,
}

impl<'a> PartChecker<'a> {
    fn new(model: SemanticModel<'a>, report: &'a mut Report) -> Self {
        Self {
            model,
            function_uses: FunctionUseFinder::new(model),
            undefined_names: UndefinedNames::default(),
            undefined_functions: UndefinedFunctions::default(),
            omissions: Omissions::new(model, report),
            incoming: IncomingCounts::default(),
            allocations: Totals::default(),
            style: StyleRules::of(model),
            has_self_in_data_types: functions::self_in_data_types::check_data_types(model, report),
            values: ValueChecker::new(model, Owner::Service, report),
        }
    }

    fn check_part(&mut self, part: ServicePart<'a>) {
        let (model, report) = (self.model, &mut *self.values.report);
        let owner = part.node.map_or(Owner::Service, Owner::Node);
        files::missing_artifacts::check_files(model, part.artifact_files, report);
        files::repositories::check_names(model, part.repositories, report);
        for reference in part.references_in_types.iter().chain(part.references) {
            files::dialects::check_reference(model, reference, report);
            self.undefined_names.check_reference(model, owner, reference, report);
        }

        for entity in part.entities {
            self.check_entity(entity);
        }
        for site in part.sites {
            self.check_site(site);
        }
        for relationship in part.relationships {
            self.check_relationship(relationship);
        }
        for (path, owner) in part.output_mappings {
            operations::parameter_assignments::check_output_mapping(model, path, *owner, self.values.report);
        }
        if let Some(node) = part.node {
            self.check_node(node);
        }
    }

    fn check_entity(&mut self, entity: &Entity) {
        let (model, report) = (self.model, &mut *self.values.report);
        operations::kinds_and_hosts::check_entity(model, entity, report);
        templates::assignments::check_entity(model, entity, report);
        operations::parameter_assignments::check_entity(model, entity, report);
        self.omissions.check_entity(entity);
        if self.has_self_in_data_types {
            functions::self_in_data_types::check_entity(model, entity, report);
        }
    }

    fn check_site(&mut self, site: &ValueSite) {
        self.values.owner = site.owner;
        values::types_and_conditions::check_site(&mut self.values, site);
        values::notation::check_site(self.model, site, self.values.report);
        requirements::counts::check_site(&mut self.values, site);
        for call in site.calls(self.model.types) {
            self.check_call(site, &call);
        }
        functions::calls::check_site(self.model, site, self.values.report);
    }

    fn check_call(&mut self, site: &ValueSite, call: &Call) {
        let (model, report) = (self.model, &mut *self.values.report);
        files::dialects::check_call(model, site, call, report);
        values::patterns::check_call(model, call, report);
        functions::paths::check_call(model, site, call, report);
        functions::named_arguments::check_call(model, site, call, report);
        functions::calls::check_call(&mut self.values, site, call, &mut self.undefined_functions);

        let report = &mut *self.values.report;
        functions::indexes::check_call(model, site, call, report);
        functions::contexts::check_call(model, site, call, report);
        functions::reads_in_filters::check_call(model, site, call, report);
    }

    fn check_relationship(&mut self, relationship: &'a Relationship) {
        let (model, report) = (self.model, &mut *self.values.report);
        requirements::unfulfillable::check_relationship(model, relationship, report);
        requirements::assignments::check_relationship(model, relationship, report);
        functions::indexes::check_relationship(model, relationship, report);
        functions::reads_in_filters::check_relationship(model, relationship, report);
        operations::playbooks::check_owner(model, Owner::Relationship(relationship.id), report);

        self.values.owner = Owner::Relationship(relationship.id);
        requirements::allocations::check_relationship(&mut self.values, relationship, &mut self.allocations);
        requirements::node_filters::check_relationship(&mut self.values, relationship);
    }

    fn check_node(&mut self, node: NodeId) {
        requirements::node_filters::check_node(&mut self.values, node);

        let (model, report) = (self.model, &mut *self.values.report);
        definitions::artifacts::check_node(model, node, report);
        templates::copies::check_node(model, node, report);
        templates::directives::check_node(model, node, report);
        templates::assignments::check_node(model, node, report);
        requirements::counts::check_node(model, node, report);
        requirements::occurrences::check_node(model, node, &mut self.incoming, report);
        operations::implementations::check_node(model, node, report);
        operations::playbooks::check_owner(model, Owner::Node(node), report);
        self.omissions.check_node(node);
        for function_use in &self.function_uses.uses_of(node) {
            functions::early_reads::check_function_use(model, function_use, report);
            self.style.check_function_use(model, function_use, report);
        }
    }
}
