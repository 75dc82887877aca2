//! A file uses a type or a function that only the tools of its dialect have, or the settings name an unknown dialect.

use tela_tosca::ast::Call;
use tela_tosca::diagnostic::{Diagnostic, Rule, closest};
use tela_tosca::dialect::Dialect;
use tela_tosca::topology::{SemanticModel, ValueSite};
use tela_tosca::types::{NameResolution, Reference, SymbolKind};

use crate::Report;
use crate::messages::join_quoted;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    report.extend(unknown_dialect(model));
}

fn unknown_dialect(model: SemanticModel) -> Option<Diagnostic> {
    let settings = model.types.scope.project.settings(&model.entry().path);
    let name = settings.dialect.as_ref()?;
    if Dialect::from_id(name).is_some() {
        return None;
    }

    let ids = Dialect::all().map(|dialect| dialect.id);
    let diagnostic = Diagnostic::error(Rule::Settings, name.span(), format!("there is no dialect `{name}`"))
        .help(format!("the dialects are {}", join_quoted(ids.clone(), ", ")))
        .suggest(closest(name, ids));
    Some(diagnostic)
}

/// Warns of a type that the tools know without an import, and that Tela lacks.
///
/// No import is missing for such a type, so nothing else would tell the user that its uses are not checked.
pub(crate) fn check_reference(model: SemanticModel, reference: &Reference, report: &mut Report) {
    let scope = &model.types.scope;
    let name = &reference.name;
    let is_unknown_type =
        matches!(reference.expected, (SymbolKind::Type(_), _)) && reference.resolution == NameResolution::Unknown;
    if !is_unknown_type || !scope.may_be_supplied_by_tools(name.span().file, name) {
        return;
    }

    let dialect = scope.dialect(name.span().file).label;
    let warning = |message: String| Diagnostic::warning(Rule::MissingImport, name.span(), message);
    if scope.lacks_repository {
        let message =
            format!("this type is in a {dialect} repository that is not available, so its uses are not checked");
        report.push(warning(message).help("open the whole repository, or name it with `--profiles`"));
    } else {
        let message = format!("this type comes with the tools for {dialect}, so its uses are not checked");
        report.push(warning(message).help("import a file that defines it"));
    }
}

/// Warns of a call of a dialect's own function in a file that claims to be standard TOSCA.
pub(crate) fn check_call(model: SemanticModel, site: &ValueSite, call: &Call, report: &mut Report) {
    let document = model.types.scope.file(site.value.span().file).document();
    let dialect = document.dialect;
    if !document.declares_dialect && dialect.has_function(&call.name) {
        let message = format!("only {} has the function `{}`", dialect.label, call.name);
        report.push(Diagnostic::warning(Rule::UnknownFunction, call.name.span(), message));
    }
}
