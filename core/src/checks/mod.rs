//! The checks that need more than one file's grammar. Each file is one rule or a small family.

mod cycles;
mod derivation;
mod functions;
mod imports;
mod mappings;
mod members;
mod names;
mod requirements;
#[cfg(test)]
pub(crate) mod testing;
mod values;

use crate::diagnostic::{Diagnostic, Rule};
use crate::topology::{Facts, Feature};
use crate::yaml::Name;

type Report = Vec<Diagnostic>;

const CHECKS: &[fn(Facts, &mut Report)] = &[
    imports::check,
    names::check,
    derivation::check,
    members::check,
    values::check,
    requirements::check,
    functions::check,
    cycles::check,
    mappings::check,
];

/// Every diagnostic of the files in scope: the entry file's first, and each file's from top to bottom.
pub(crate) fn run(facts: Facts) -> Report {
    let scope = &facts.types.scope;
    let mut report: Report = scope.files().flat_map(|file| file.document().diagnostics.iter().cloned()).collect();
    for check in CHECKS {
        check(facts, &mut report);
    }
    report.retain(|diagnostic| !scope.file(diagnostic.span.file).is_builtin());
    report.sort_by_key(|diagnostic| (diagnostic.span.file != scope.entry().id, diagnostic.span, diagnostic.rule));
    // What an alias or a copy shares is met once for each of its uses.
    report.dedup_by(|a, b| {
        (a.span, a.rule) == (b.span, b.rule) && (a.rule != Rule::MissingProperty || a.message == b.message)
    });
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
