//! An imported file, profile or archive is not in the project, or the project has another version of it.

use tela_text::path;
use tela_tosca::ast::{ArchiveId, ImportSource};
use tela_tosca::diagnostic::{Diagnostic, Rule, SuggestedFix, Topic};
use tela_tosca::project::{File, ImportResolution, MissingImport};
use tela_tosca::topology::SemanticModel;
use tela_yaml::Name;

use crate::Report;
use crate::messages::unknown_repository;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    let scope = &model.types.scope;
    for importer in scope.files() {
        for (import, resolution) in scope.imports(importer.id) {
            if let Some(source) = &import.source {
                report.extend(import_problem(model, importer, source, resolution));
            }
        }
    }
}

fn import_problem(
    model: SemanticModel,
    importer: &File,
    source: &ImportSource,
    resolution: &ImportResolution,
) -> Option<Diagnostic> {
    match (source, resolution) {
        // The last place that was tried is the most likely one.
        (_, ImportResolution::Missing(tried)) => Some(missing_import(model, importer, source, tried.last()?)),
        (ImportSource::File { repository, .. }, ImportResolution::UnknownRepository) => {
            Some(unknown_repository(importer, repository.as_ref()?))
        }
        (ImportSource::Archive { written, archive }, ImportResolution::Found(files)) => {
            different_version(written, archive, files.first()?)
        }
        (ImportSource::File { url, .. }, ImportResolution::BesideImporter(file, _)) => {
            let name = path::file_name(&file.path);
            let message =
                format!("a path starts at the folder of this file, so only some tools find `{name}` at `{url}`");
            let warning = Diagnostic::warning(Rule::LooseGrammar, url.span(), message);
            Some(warning.with_fix(SuggestedFix::replace_scalar(name, true)))
        }
        _ => None,
    }
}

/// A URL and an archive are only warnings: their server has them when the service is deployed.
fn missing_import(model: SemanticModel, importer: &File, source: &ImportSource, missing: &MissingImport) -> Diagnostic {
    let name = source.name();
    let error = |message: String| Diagnostic::error(Rule::MissingImport, name.span(), message);
    let warning = |message: String| Diagnostic::warning(Rule::MissingImport, name.span(), message);
    let diagnostic = match missing {
        MissingImport::File(missing_path) if matches!(source, ImportSource::Parent(_)) => {
            let message = format!("the parent `{name}` is missing, so what this service takes from it is not checked");
            suggest_similar_path(model, importer, missing_path, warning(message))
        }
        MissingImport::File(missing_path) => {
            let message = format!("the imported file `{name}` is missing");
            suggest_similar_path(model, importer, missing_path, error(message))
        }
        MissingImport::Profile(_) => error(format!("the profile `{name}` is missing")),
        MissingImport::Url(url) => {
            let message = format!("`{url}` is not fetched, so what it defines is not checked");
            warning(message).help("a file of the same name in the project stands in for it")
        }
        MissingImport::Archive(archive) => {
            let message = format!("the archive `{archive}` is not available, so what it defines is not checked");
            warning(message).help("a file with that `template_name` in the project stands in for it")
        }
    };
    diagnostic.about(Topic::Import(missing.clone()))
}

/// Suggests a file whose path differs from the missing one only in details such as letter case or the kind of slash.
///
/// Such an import works on Windows or macOS, but may fail where the service is deployed.
fn suggest_similar_path(
    model: SemanticModel,
    importer: &File,
    missing_path: &str,
    diagnostic: Diagnostic,
) -> Diagnostic {
    let base = if missing_path.starts_with('/') { "/" } else { "" };
    let normalised = path::join(base, &missing_path.replace('\\', "/"));
    let project = &model.types.scope.project;
    let Some(similar) = project
        .files()
        .find(|file| path::eq_on_windows(&file.path, &normalised))
    else {
        return diagnostic;
    };

    let suggestion = path::relative(&importer.path, &similar.path);
    let help = format!("did you mean `{suggestion}`? Letter case counts in a path, and `/` separates its parts");
    diagnostic
        .help(help)
        .with_fix(SuggestedFix::replace_scalar(&suggestion, false))
}

/// The warning for an import of `name:version` that resolved to a file with that name and another version.
fn different_version(written: &Name, requested: &ArchiveId, found: &File) -> Option<Diagnostic> {
    let available = found.document().archive.as_ref()?;
    if requested.version.is_none() || available == requested {
        return None;
    }
    let message = format!("`{requested}` is not available, so `{available}` stands in for it");
    Some(Diagnostic::warning(Rule::MissingImport, written.span(), message))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::{assert_problems, assert_problems_in};

    #[test]
    fn a_missing_import_is_one_error_and_hides_only_its_own_namespace() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            imports:
              - url: types.yaml  #! missing-import: the imported file `types.yaml` is missing
                namespace: my
            service_template:
              node_templates:
                a: { type: my:Server }
                b: { type: Server }  #! unknown-type: there is no node type `Server`
        "});
    }

    #[test]
    fn namespaces_nest_and_imports_may_form_a_cycle() {
        assert_problems_in(&[
            (
                "main.yaml",
                indoc! {"
                tosca_definitions_version: tosca_2_0
                imports: [{ url: lib/outer.yaml, namespace: outer }]
                service_template:
                  node_templates:
                    a: { type: outer:inner:Server }
            "},
            ),
            (
                "lib/outer.yaml",
                "tosca_definitions_version: tosca_2_0\nimports: [../main.yaml, { profile: p, namespace: inner }]",
            ),
            (
                "anywhere.yaml",
                "tosca_definitions_version: tosca_2_0\nprofile: p\nnode_types: { Server: {} }",
            ),
        ]);
    }

    #[test]
    fn an_imported_1_x_file_sees_its_importer_and_a_url_finds_a_file_of_its_name() {
        assert_problems_in(&[
            (
                "main.yaml",
                indoc! {"
                tosca_definitions_version: tosca_simple_yaml_1_3
                imports: [https://example.com/more.yaml]
                node_types:
                  Base: { derived_from: tosca:Compute }
            "},
            ),
            (
                "more.yaml",
                "tosca_definitions_version: tosca_simple_yaml_1_3\nnode_types: { More: { derived_from: Base } }",
            ),
        ]);
    }

    #[test]
    fn a_path_that_repeats_the_folder_of_its_file_is_found_with_a_warning() {
        crate::testing::assert_problems_in(&[
            (
                "types/app.yaml",
                "tosca_definitions_version: tosca_simple_yaml_1_3
imports: [types/base.yaml]  #! loose-grammar (warning): a path starts at the folder of this file, so only some tools find `base.yaml` at `types/base.yaml`
node_types: { App: { derived_from: Base } }",
            ),
            ("types/base.yaml", "tosca_definitions_version: tosca_simple_yaml_1_3\nnode_types: { Base: { derived_from: tosca.nodes.Root } }"),
        ]);
    }
}
