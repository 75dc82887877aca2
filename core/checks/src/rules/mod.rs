//! The checks, and the order in which they run.
//!
//! A check has a file of its own, which starts with a sentence on what it reports and ends with its tests. One that looks at
//! the files, the types or the service as a whole is a function `check(model, report)`, as in `policies/nested_groups.rs`.
//! One that looks at node templates has functions such as `check_node` and `check_call`, which `part_checker` calls.
//!
//! A check reports at the narrowest text that is at fault, and says nothing about what is unknown. The files are
//! grouped by subject:
//!
//! | Folder | What it checks |
//! |---|---|
//! | `files` | Metadata, imports, dialects, and the other files that a service needs |
//! | `names` | Names that are defined twice, or not at all |
//! | `definitions` | Types, and the definitions inside them |
//! | `templates` | Templates against their types |
//! | `values` | Values and constraints |
//! | `requirements` | Requirements, their targets and their filters |
//! | `functions` | Calls: their arguments, their paths, and when they are evaluated |
//! | `operations` | Operations, with their inputs, outputs and implementations |
//! | `substitution` | Substitution mappings and abstract nodes |
//! | `workflows` | Workflows and triggers |
//! | `policies` | Groups and policies |
//! | `compose` | What Docker Compose would refuse |
//! | `target` | What the tool that will deploy the service would refuse |
//!
//! `postprocessing` then drops, lowers or explains some of the diagnostics. Mistakes in the grammar of a single file are
//! not found here, but by `tela-tosca` as it reads the file.

mod compose;
mod definitions;
mod files;
mod functions;
mod names;
mod operations;
mod part_checker;
mod policies;
mod postprocessing;
#[cfg(test)]
mod reader_tests;
mod requirements;
mod substitution;
pub mod target;
mod templates;
mod values;
mod workflows;

use std::collections::HashSet;

use tela_tosca::diagnostic::Diagnostic;
use tela_tosca::project::TypeId;
use tela_tosca::topology::{NodeId, SemanticModel};
use tela_tosca::types::Types;

use crate::Report;

/// The checks that look at nothing but the definitions of types. They run once for all services that have the same types.
const TYPE_CHECKS: &[fn(SemanticModel, &mut Report)] = &[
    names::clashes::check_normative_names,
    definitions::artifacts::check,
    definitions::derivation::check,
    requirements::unfulfillable::check,
    operations::kinds_and_hosts::check,
    definitions::types::check,
    definitions::members::check,
    definitions::scalar_types::check,
    requirements::occurrences::check,
];

/// The diagnostics of the [`TYPE_CHECKS`].
struct TypeDiagnostics(Report);

/// The checks of the files and of the service as a whole. Where two checks report the same rule at the same place, only the
/// diagnostic of the first is kept.
const SERVICE_CHECKS: &[fn(SemanticModel, &mut Report)] = &[
    files::trial_values::check,
    files::metadata::check,
    files::imports::check,
    files::dialects::check,
    files::missing_inputs::check,
    names::clashes::check,
    definitions::property_refinements::check,
    definitions::incomplete_schemas::check,
    definitions::invalid_schemas::check,
    values::constraints::check,
    templates::copies::check,
    policies::member_types::check,
    requirements::node_filters::check,
    functions::paths_in_types::check,
    definitions::function_refinements::check,
    operations::parameter_kinds::check,
    operations::parameter_assignments::check,
    requirements::dependency_cycles::check,
    substitution::mappings::check,
    substitution::value_mappings::check,
    substitution::requirement_mappings::check,
    substitution::endless::check,
    workflows::steps::check,
    workflows::activities::check,
    workflows::conditions::check,
    workflows::unreachable_steps::check,
    policies::nested_groups::check,
    policies::overlap::check,
    policies::empty_targets::check,
    workflows::triggers::check,
    compose::keys::check,
    compose::host_ports::check,
    compose::volumes::check,
];

/// Returns every diagnostic of a service and of the files that it imports, sorted by place.
///
/// The levels in `tela.yaml` are not applied; see [`findings`](crate::findings).
pub fn run(model: SemanticModel) -> Vec<Diagnostic> {
    run_and_find_faulty_nodes(model).0
}

/// Like [`run`], and also returns the node templates whose checks have reported something.
pub(crate) fn run_and_find_faulty_nodes(model: SemanticModel) -> (Vec<Diagnostic>, Vec<NodeId>) {
    let scope = &model.types.scope;

    let mut report = Report::new();
    for file in scope.files().chain(&scope.trial) {
        report.extend(file.document().diagnostics.iter().cloned());
    }
    let type_diagnostics = model.types.shared_fact(|| {
        let mut report = Report::new();
        for check in TYPE_CHECKS {
            check(model, &mut report);
        }
        TypeDiagnostics(report)
    });
    report.extend_from_slice(&type_diagnostics.0);
    for check in SERVICE_CHECKS {
        check(model, &mut report);
    }
    let faulty_nodes = part_checker::check_parts(model, &mut report);

    report.retain(|diagnostic| !scope.file(diagnostic.span.file).is_builtin());
    postprocessing::skipped_entries::drop_consequences(model, &mut report);
    postprocessing::leniency::apply(model, &mut report);
    target::apply(model, &mut report);
    postprocessing::invisible_characters::point_out(model, &mut report);

    report.sort_by_key(|diagnostic| (diagnostic.span, diagnostic.rule));
    // Text that is shared by a YAML alias or by `copy` has been checked once for each of its uses.
    let mut seen = HashSet::new();
    report.retain(|diagnostic| seen.insert(diagnostic.id()));
    (report, faulty_nodes)
}

/// The types in scope that are not built into Tela.
fn project_types(types: &Types) -> impl Iterator<Item = TypeId> {
    let scope = &types.scope;
    scope
        .type_ids()
        .filter(|&id| !scope.file(types.name(id).span().file).is_builtin())
}
