//! What a file takes from its dialect, and what Tela therefore cannot check.

use super::{Facts, Report};
use crate::diagnostic::{Diagnostic, Rule};
use crate::dialect::Dialect;
use crate::types::{Meaning, Symbol};

pub(super) fn check(facts: Facts, report: &mut Report) {
    report.extend(unknown_dialect(facts));
    types_of_the_tools(facts, report);
    functions(facts, report);
}

fn unknown_dialect(facts: Facts) -> Option<Diagnostic> {
    let settings = facts.types.scope.project.settings(&facts.entry().path);
    let name = settings
        .dialect
        .as_ref()
        .filter(|name| Dialect::named(name).is_none())?;
    let ids: Vec<String> = Dialect::all().map(|dialect| format!("`{}`", dialect.id)).collect();
    let diagnostic = Diagnostic::error(Rule::Settings, name.span(), format!("there is no dialect `{name}`"));
    let meant = crate::diagnostic::closest(name, Dialect::all().map(|dialect| dialect.id));
    Some(
        diagnostic
            .help(format!("the dialects are {}", ids.join(", ")))
            .suggest(meant),
    )
}

/// No import is missing for these, so nothing else would say that they go unchecked.
fn types_of_the_tools(facts: Facts, report: &mut Report) {
    let scope = &facts.types.scope;
    for reference in &facts.index.references {
        let (name, file) = (&reference.name, reference.name.span().file);
        let is_type = matches!(reference.expected.0, Symbol::Type(_));
        if !is_type || reference.meaning != Meaning::Unknown || !scope.is_left_to_tools(file, name) {
            continue;
        }
        let label = scope.dialect(file).label;
        let (message, help) = match scope.lacks_repository {
            true => (
                format!("this type is in a {label} repository that is not at hand, so its uses are not checked"),
                "open the whole repository, or name it with `--profiles`",
            ),
            false => (
                format!("this type comes with the tools for {label}, so its uses are not checked"),
                "import a file that defines it",
            ),
        };
        report.push(Diagnostic::warning(Rule::MissingImport, name.span(), message).help(help));
    }
}

fn functions(facts: Facts, report: &mut Report) {
    for site in &facts.topology.sites {
        let document = facts.types.scope.file(site.value.span().file).document();
        if document.dialect.is_standard() || document.declares_dialect {
            continue;
        }
        for call in site
            .calls(facts.types)
            .iter()
            .filter(|call| document.dialect.has_function(&call.name))
        {
            let message = format!("only {} has the function `{}`", document.dialect.label, call.name);
            report.push(Diagnostic::warning(Rule::UnknownFunction, call.name.span(), message));
        }
    }
}
