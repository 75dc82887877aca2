//! Replaces the problems of a library that do not stop the service with one warning for that library.
//!
//! A library is an imported file that the author of the service is not expected to fix. A problem in it stays a problem
//! of the service only if the service depends on the faulty part, or if the library cannot be read at all.

use std::cell::LazyCell;
use std::cmp::Reverse;

use tela_text::collections::IndexMap;
use tela_text::{FileId, Severity, Span, path};
use tela_tosca::ast::{Import, ImportSource};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::{File, RuleLevel};
use tela_tosca::topology::SemanticModel;

use super::causes::by_cause;
use super::dependencies::UsedDefinitions;
use crate::allow_comments::AllowComments;

/// How deep in a file its header goes. The deepest part is a keyname of an import, as in `imports[0].repository`.
const MAX_HEADER_DEPTH: usize = 3;

/// The files whose problems share one warning.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Library {
    File(FileId),
    /// All files of a repository of types, which the service sees without importing them.
    Repository,
}

/// Returns the diagnostics that concern the service, followed by one warning for each library that has others.
pub(super) fn collapse(model: SemanticModel, diagnostics: &[Diagnostic]) -> Vec<Diagnostic> {
    let scope = &model.types.scope;
    let entry = model.entry();
    let used = LazyCell::new(|| UsedDefinitions::of(model));

    let mut kept = Vec::new();
    let mut library_by_file: IndexMap<FileId, Option<Library>> = IndexMap::default();
    let mut harmless: IndexMap<Library, Vec<Diagnostic>> = IndexMap::default();
    for diagnostic in diagnostics {
        let file = scope.file(diagnostic.span.file);
        // Each type of a repository is checked on its own.
        if entry.is_repository_type() && file.id != entry.id && file.is_repository_type() {
            continue;
        }
        match *library_by_file
            .entry(file.id)
            .or_insert_with(|| library_of(model, file))
        {
            Some(_) if repeats_version_warning_of_service(model, file, diagnostic) => {}
            Some(library) if !stops_service(file, diagnostic, &used) => {
                harmless.entry(library).or_default().push(diagnostic.clone());
            }
            _ => kept.push(diagnostic.clone()),
        }
    }

    let severity = match scope.project.settings(&entry.path).level(Rule::Library) {
        Some(RuleLevel::Off) => return kept,
        Some(RuleLevel::On(severity)) => severity,
        None => Severity::Warning,
    };
    let mut comments = AllowComments::new(model);
    for (library, problems) in harmless {
        let mut diagnostic = library_warning(model, library, problems);
        diagnostic.severity = severity;
        if !comments.excuse(&diagnostic) {
            kept.push(diagnostic);
        }
    }
    kept
}

/// The library that a file belongs to, if any.
///
/// While a service is checked, a file is a library if it has only types, or if it comes from outside the project.
fn library_of(model: SemanticModel, file: &File) -> Option<Library> {
    let scope = &model.types.scope;
    let entry = model.entry();
    let is_imported = file.id != entry.id && scope.files().any(|member| member.id == file.id);
    if !is_imported || entry.document().service.is_none() {
        return None;
    }

    let has_only_types = file.document().service.is_none();
    let is_imported_from_outside = imports_of(model, file.id).any(|import| match &import.source {
        Some(ImportSource::File { url, repository }) => url.contains("://") || repository.is_some(),
        _ => true,
    });
    let is_among_profiles = scope
        .project
        .libraries_of(&entry.path)
        .any(|folder| path::is_within(&file.path, folder) && !path::is_within(&entry.path, folder));
    if !(has_only_types || is_imported_from_outside || is_among_profiles) {
        return None;
    }

    let repository_files = entry.document().dialect.repository_files;
    if repository_files.contains(&path::file_name(&file.path)) {
        Some(Library::Repository)
    } else {
        Some(Library::File(file.id))
    }
}

/// The imports that lead to a file, starting with those of the entry file.
fn imports_of(model: SemanticModel<'_>, file: FileId) -> impl Iterator<Item = &Import> {
    let scope = &model.types.scope;
    scope
        .files()
        .flat_map(move |importer| scope.imports(importer.id))
        .filter(move |(_, resolution)| resolution.files().iter().any(|imported| imported.id == file))
        .map(|(import, _)| import)
}

/// Whether a diagnostic warns of a dialect's own version string, when the service has that warning too.
fn repeats_version_warning_of_service(model: SemanticModel, file: &File, diagnostic: &Diagnostic) -> bool {
    let both_declare_dialect = model.entry().document().declares_dialect && file.document().declares_dialect;
    both_declare_dialect && diagnostic.rule == Rule::ToscaVersion && diagnostic.severity == Severity::Warning
}

/// Whether a diagnostic in a library is a problem of the service too.
fn stops_service(
    library: &File,
    diagnostic: &Diagnostic,
    used: &LazyCell<UsedDefinitions, impl FnOnce() -> UsedDefinitions>,
) -> bool {
    let Some(root) = &library.document().root else {
        return true;
    };
    let is_in_header = || root.steps_around(diagnostic.span).len() <= MAX_HEADER_DEPTH;
    match diagnostic.rule {
        // A missing import tells the user what is not checked, and the user can supply the file.
        Rule::MissingImport => true,
        // A tool reads all that a service imports.
        Rule::Target => diagnostic.severity == Severity::Error,
        _ if diagnostic.severity == Severity::Warning => false,
        Rule::ToscaVersion | Rule::UnknownRepository if is_in_header() => true,
        // Nothing can depend on an unknown keyname, unless it is a misspelling of a known one.
        Rule::UnknownKeyname if diagnostic.fix.is_none() => false,
        _ => used.contains(root, diagnostic.span),
    }
}

/// The warning that counts the harmless problems of a library, and quotes the most severe. There is at least one.
fn library_warning(model: SemanticModel, library: Library, problems: Vec<Diagnostic>) -> Diagnostic {
    let mut groups = by_cause(problems);
    groups.sort_by_key(|group| Reverse(group.first.severity));
    let most_severe = &groups[0].first;

    let import = match library {
        Library::File(id) => imports_of(model, id).next().and_then(|import| import.source.as_ref()),
        Library::Repository => None,
    };
    let subject = match (library, import) {
        (Library::Repository, _) => "the repository".to_owned(),
        (_, Some(ImportSource::Archive { archive, .. })) => format!("`{}`", archive.name),
        (Library::File(id), _) => format!("`{}`", path::file_name(&model.types.scope.file(id).path)),
    };
    let message = match groups.len() {
        1 => format!("{subject} has 1 problem that does not stop this service"),
        count => format!("{subject} has {count} problems that do not stop this service"),
    };
    let span = match import {
        Some(import) => import.name().span(),
        None => first_keyname(model.entry()).unwrap_or(most_severe.span),
    };
    Diagnostic::warning(Rule::Library, span, message)
        .help("open it, or check it on its own, to see them all")
        .related(most_severe.span, most_severe.message.clone())
}

fn first_keyname(file: &File) -> Option<Span> {
    let root = file.document().root.as_ref()?;
    Some(root.entries().first()?.key.span())
}
