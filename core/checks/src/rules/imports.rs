//! Imports that lead nowhere, or to another version than the one that they name.

use tela_text::path;
use tela_tosca::ast::{ArchiveId, ImportSource};
use tela_tosca::diagnostic::{Diagnostic, Remedy, Rule, Topic};
use tela_tosca::project::{File, Missing, Resolution};
use tela_yaml::Name;

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let scope = &model.types.scope;
    for file in scope.files() {
        for (import, resolution) in scope.imports(file.id) {
            let Some(source) = &import.source else { continue };
            report.extend(match (source, resolution) {
                (_, Resolution::Missing(places)) => places.last().map(|place| missing(model, file, source, place)),
                (
                    ImportSource::File {
                        repository: Some(name), ..
                    },
                    Resolution::UnknownRepository,
                ) => Some(unknown_repository(file, name)),
                (ImportSource::Archive { written, archive }, Resolution::Found(files)) => {
                    files.first().and_then(|found| other_version(written, archive, found))
                }
                _ => None,
            });
        }
    }
}

fn missing(model: SemanticModel, importer: &File, source: &ImportSource, place: &Missing) -> Diagnostic {
    let name = source.name();
    let error = |message: String| {
        Diagnostic::error(Rule::MissingImport, name.span(), message).about(Topic::Import(place.clone()))
    };
    // What lies on a server is there when the service is deployed, so its absence here is no fault of the service.
    let elsewhere = |message: String, help: &str| error(message).help(help).tolerated_if(true);
    match place {
        Missing::File(wanted) if matches!(source, ImportSource::Parent(_)) => {
            let message = format!("the parent `{name}` is missing, so what this service takes from it is not checked");
            lookalike(model, importer, wanted, error(message).tolerated_if(true))
        }
        Missing::File(wanted) => lookalike(
            model,
            importer,
            wanted,
            error(format!("the imported file `{name}` is missing")),
        ),
        Missing::Profile(_) => error(format!("the profile `{name}` is missing")),
        Missing::Url(url) => elsewhere(
            format!("`{url}` is not fetched, so what it defines is not checked"),
            "a file of the same name in the project stands in for it",
        ),
        Missing::Archive(archive) => elsewhere(
            format!("the archive `{archive}` is not at hand, so what it defines is not checked"),
            "a file with that `template_name` in the project stands in for it",
        ),
    }
}

/// A path that works on Windows or macOS may fail where the service is deployed.
fn lookalike(model: SemanticModel, importer: &File, wanted: &str, diagnostic: Diagnostic) -> Diagnostic {
    let wanted = path::join(
        if wanted.starts_with('/') { "/" } else { "" },
        &wanted.replace('\\', "/"),
    );
    let Some(file) = model
        .types
        .scope
        .project
        .files()
        .find(|file| path::is_alike(&file.path, &wanted))
    else {
        return diagnostic;
    };
    let meant = path::relative(&importer.path, &file.path);
    let help = format!("did you mean `{meant}`? Letter case counts in a path, and `/` separates its parts");
    diagnostic.help(help).remedy(Remedy::respell(&meant, false))
}

fn unknown_repository(file: &File, name: &Name) -> Diagnostic {
    let known = file.document().repositories.iter().map(|(name, _)| name.as_str());
    Diagnostic::error(
        Rule::UnknownRepository,
        name.span(),
        format!("there is no repository `{name}`"),
    )
    .choices(name, known)
}

fn other_version(written: &Name, wanted: &ArchiveId, found: &File) -> Option<Diagnostic> {
    let at_hand = found
        .document()
        .archive
        .as_ref()
        .filter(|at_hand| wanted.version.is_some() && *at_hand != wanted)?;
    let message = format!("`{wanted}` is not at hand, so `{at_hand}` stands in for it");
    Some(Diagnostic::warning(Rule::MissingImport, written.span(), message))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::rules::testing::{assert_problems, assert_problems_in};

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
}
