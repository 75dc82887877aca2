//! The problems of a library that do not stop the service, as one warning.

use std::cell::LazyCell;

use tela_text::collections::IndexMap;
use tela_text::{FileId, Severity, path};
use tela_tosca::ast::ImportSource;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::{File, Level};
use tela_tosca::topology::SemanticModel;

use super::by_cause;
use super::reliance::Reliance;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Library {
    File(FileId),
    /// All the files that the service sees with no import.
    Repository,
}

pub(super) fn fold(model: SemanticModel, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
    let reliance = LazyCell::new(|| Reliance::of(model));
    let mut kept = Vec::new();
    let mut libraries: IndexMap<FileId, Option<Library>> = IndexMap::default();
    let mut slips: IndexMap<Library, Vec<Diagnostic>> = IndexMap::default();
    for diagnostic in diagnostics {
        let file = model.types.scope.file(diagnostic.span.file);
        if model.entry().is_repository_type() && file.id != model.entry().id && file.is_repository_type() {
            continue;
        }
        match *libraries.entry(file.id).or_insert_with(|| library_of(model, file)) {
            // The service has that warning itself.
            Some(_) if repeats_version_warning(model, file, diagnostic) => {}
            Some(library) if !stops_service(file, diagnostic, &reliance) => {
                slips.entry(library).or_default().push(diagnostic.clone());
            }
            _ => kept.push(diagnostic.clone()),
        }
    }
    let level = model
        .types
        .scope
        .project
        .settings(&model.entry().path)
        .level(Rule::Library);
    let severity = match level {
        Some(Level::Off) => return kept,
        Some(Level::On(severity)) => severity,
        None => Severity::Warning,
    };
    kept.extend(slips.into_iter().map(|(library, slips)| Diagnostic {
        severity,
        ..warning(model, library, slips)
    }));
    kept
}

/// While a service is checked, a file that only has types is a library, as is any that is not the project's own.
fn library_of(model: SemanticModel, file: &File) -> Option<Library> {
    let (scope, entry) = (&model.types.scope, model.entry());
    if file.id == entry.id || entry.document().service.is_none() || scope.files().all(|other| other.id != file.id) {
        return None;
    }
    let importing = || {
        let all = scope.files().flat_map(|importer| scope.imports(importer.id));
        all.filter(|(_, resolution)| resolution.files().iter().any(|imported| imported.id == file.id))
    };
    let is_foreign = importing().any(|(import, _)| match &import.source {
        Some(ImportSource::File { url, repository }) => url.contains("://") || repository.is_some(),
        _ => true,
    });
    let is_added = scope
        .project
        .libraries_of(&entry.path)
        .any(|library| path::is_within(&file.path, library) && !path::is_within(&entry.path, library));
    let is_in_repository = entry
        .document()
        .dialect
        .repository_files
        .contains(&path::file_name(&file.path));
    let is_library = file.document().service.is_none() || is_foreign || is_added;
    is_library.then_some(if is_in_repository {
        Library::Repository
    } else {
        Library::File(file.id)
    })
}

fn repeats_version_warning(model: SemanticModel, file: &File, diagnostic: &Diagnostic) -> bool {
    let is_declared = model.entry().document().declares_dialect && file.document().declares_dialect;
    is_declared && (diagnostic.rule, diagnostic.severity) == (Rule::ToscaVersion, Severity::Warning)
}

fn stops_service(
    file: &File,
    diagnostic: &Diagnostic,
    reliance: &LazyCell<Reliance, impl FnOnce() -> Reliance>,
) -> bool {
    let Some(root) = &file.document().root else { return true };
    match diagnostic.rule {
        // It says what is not checked, and the user can supply that.
        Rule::MissingImport => true,
        _ if diagnostic.severity == Severity::Warning => false,
        Rule::ToscaVersion | Rule::UnknownRepository if root.steps_around(diagnostic.span).len() <= 3 => true,
        // Nothing can rely on a keyname that means nothing, unless it is a slip for one that does.
        Rule::UnknownKeyname if diagnostic.remedy.is_none() => false,
        _ => reliance.reaches(root, diagnostic.span),
    }
}

fn warning(model: SemanticModel, library: Library, slips: Vec<Diagnostic>) -> Diagnostic {
    let scope = &model.types.scope;
    let mut causes = by_cause(slips);
    causes.sort_by_key(|cause| std::cmp::Reverse(cause.first.severity));
    let import = match library {
        Library::File(id) => import_of(model, id),
        Library::Repository => None,
    };
    let subject = match (library, import) {
        (Library::Repository, _) => "the repository".to_owned(),
        (_, Some(ImportSource::Archive { archive, .. })) => format!("`{}`", archive.name),
        (Library::File(id), _) => format!("`{}`", path::file_name(&scope.file(id).path)),
    };
    let message = match causes.len() {
        1 => format!("{subject} has 1 problem that does not stop this service"),
        count => format!("{subject} has {count} problems that do not stop this service"),
    };
    let first_line = model
        .entry()
        .document()
        .root
        .as_ref()
        .and_then(|root| root.entries().first());
    let span = import
        .map(|import| import.name().span())
        .or(first_line.map(|entry| entry.key.span()));
    let span = span.unwrap_or(causes[0].first.span);
    let worst = &causes[0].first;
    Diagnostic::warning(Rule::Library, span, message)
        .help("open it, or check it on its own, to see them all")
        .related(worst.span, worst.message.clone())
}

/// The nearest import of a file.
fn import_of(model: SemanticModel<'_>, file: FileId) -> Option<&ImportSource> {
    let scope = &model.types.scope;
    let mut imports = scope.files().flat_map(|importer| scope.imports(importer.id));
    let (import, _) = imports.find(|(_, resolution)| resolution.files().iter().any(|imported| imported.id == file))?;
    import.source.as_ref()
}
