//! The checks that need more than one file's grammar. Each file is one rule or a small family.

mod activities;
mod allocations;
mod arguments;
mod artifact_files;
mod artifacts;
mod clashes;
mod conditions;
mod constraints;
mod contexts;
mod counts;
mod cycles;
mod data_type_self;
mod definitions;
mod derivation;
mod dialects;
mod early_reads;
mod endless;
mod filter_reads;
mod filters;
mod function_refinements;
mod functions;
mod groups;
mod header;
mod implementations;
mod imports;
mod indexes;
mod invisible;
mod leniency;
mod literals;
mod mapped_requirements;
mod mapped_values;
mod mappings;
mod members;
mod missing_inputs;
mod named_by_functions;
mod names;
mod occurrences;
mod operation_kinds;
mod parameters;
mod patterns;
mod policy_overlap;
mod policy_reach;
#[cfg(test)]
mod reader_tests;
mod refinements;
mod requirements;
mod results;
mod scalars;
mod schemas;
mod signatures;
mod skipped_entries;
mod style;
mod targets;
mod templates;
#[cfg(test)]
pub(crate) mod testing;
mod triggers;
mod type_reads;
mod typing;
mod unassigned;
mod unreachable_steps;
mod values;
mod workflows;

use std::collections::HashSet;

use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::{Feature, SemanticModel};
use tela_yaml::Name;

type Report = Vec<Diagnostic>;

const CHECKS: &[fn(SemanticModel, &mut Report)] = &[
    header::check,
    imports::check,
    dialects::check,
    artifacts::check,
    artifact_files::check,
    missing_inputs::check,
    clashes::check,
    names::check,
    derivation::check,
    refinements::check,
    schemas::check,
    targets::check,
    operation_kinds::check,
    unassigned::check,
    definitions::check,
    scalars::check,
    constraints::check,
    patterns::check,
    templates::check,
    members::check,
    values::check,
    literals::check,
    requirements::check,
    counts::check,
    occurrences::check,
    allocations::check,
    filters::check,
    functions::check,
    named_by_functions::check,
    signatures::check,
    indexes::check,
    contexts::check,
    type_reads::check,
    function_refinements::check,
    parameters::check,
    cycles::check,
    mappings::check,
    mapped_values::check,
    mapped_requirements::check,
    endless::check,
    workflows::check,
    activities::check,
    conditions::check,
    unreachable_steps::check,
    early_reads::check,
    filter_reads::check,
    data_type_self::check,
    implementations::check,
    groups::check,
    policy_overlap::check,
    policy_reach::check,
    triggers::check,
    style::check,
];

/// Every diagnostic of the files in scope: sorted by place.
pub fn run(model: SemanticModel) -> Report {
    let scope = &model.types.scope;
    let mut report: Report = scope
        .files()
        .chain(&scope.trial)
        .flat_map(|file| file.document().diagnostics.iter().cloned())
        .collect();
    if let Some(root) = scope
        .trial
        .as_ref()
        .and_then(|file| file.document().root.as_ref())
        .filter(|root| !root.is_null() && root.as_map().is_none())
    {
        report.push(Diagnostic::error(
            Rule::WrongShape,
            root.span(),
            "the values of inputs must be a map from name to value",
        ));
    }
    for check in CHECKS {
        check(model, &mut report);
    }
    report.retain(|diagnostic| !scope.file(diagnostic.span.file).is_builtin());
    skipped_entries::drop_consequences(model, &mut report);
    leniency::apply(model, &mut report);
    invisible::explain(model, &mut report);
    report.sort_by_key(|diagnostic| (diagnostic.span, diagnostic.rule));
    // What an alias or a copy shares is met once for each of its uses.
    let mut seen = HashSet::new();
    report.retain(|diagnostic| seen.insert(diagnostic.id()));
    report
}

/// "`server` has no capability `hots`", with the closest of the choices.
fn lacks<'a>(
    place: &str,
    feature: Feature,
    name: &Name,
    choices: impl Iterator<Item = &'a Name> + Clone,
) -> Diagnostic {
    let rule = match feature {
        Feature::Property => Rule::UnknownProperty,
        Feature::Attribute => Rule::UnknownAttribute,
        Feature::Capability => Rule::UnknownCapability,
        Feature::Requirement => Rule::UnknownRequirement,
    };
    Diagnostic::error(rule, name.span(), format!("{place} has no {} `{name}`", feature.noun()))
        .choices(name, choices.map(Name::as_str))
}
