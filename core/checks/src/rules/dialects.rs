//! What a file takes from its dialect, and what Tela therefore cannot check.

use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::dialect::Dialect;
use tela_tosca::types::{Meaning, Symbol};

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    report.extend(unknown_dialect(model));
    types_of_the_tools(model, report);
    functions(model, report);
}

fn unknown_dialect(model: SemanticModel) -> Option<Diagnostic> {
    let settings = model.types.scope.project.settings(&model.entry().path);
    let name = settings
        .dialect
        .as_ref()
        .filter(|name| Dialect::named(name).is_none())?;
    let ids: Vec<String> = Dialect::all().map(|dialect| format!("`{}`", dialect.id)).collect();
    let diagnostic = Diagnostic::error(Rule::Settings, name.span(), format!("there is no dialect `{name}`"));
    let meant = tela_tosca::diagnostic::closest(name, Dialect::all().map(|dialect| dialect.id));
    Some(
        diagnostic
            .help(format!("the dialects are {}", ids.join(", ")))
            .suggest(meant),
    )
}

/// No import is missing for these, so nothing else would say that they go unchecked.
fn types_of_the_tools(model: SemanticModel, report: &mut Report) {
    let scope = &model.types.scope;
    for reference in &model.index.references {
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

fn functions(model: SemanticModel, report: &mut Report) {
    for site in &model.topology.sites {
        let document = model.types.scope.file(site.value.span().file).document();
        if document.dialect.is_standard() || document.declares_dialect {
            continue;
        }
        for call in site
            .calls(model.types)
            .iter()
            .filter(|call| document.dialect.has_function(&call.name))
        {
            let message = format!("only {} has the function `{}`", document.dialect.label, call.name);
            report.push(Diagnostic::warning(Rule::UnknownFunction, call.name.span(), message));
        }
    }
}
