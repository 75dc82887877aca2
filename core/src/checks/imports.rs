//! Imports that lead nowhere.

use super::{Facts, Report};
use crate::diagnostic::{Diagnostic, Rule};
use crate::model::ImportSource;
use crate::project::{Missing, Resolution};
use crate::yaml::Name;

pub(super) fn check(facts: Facts, report: &mut Report) {
    let scope = &facts.types.scope;
    for file in scope.files() {
        for (import, resolution) in scope.imports(file.id) {
            report.extend(match (&import.source, resolution) {
                (
                    Some(ImportSource::File { url: name, .. } | ImportSource::Profile(name)),
                    Resolution::Missing(places),
                ) => places.last().map(|place| missing(name, place)),
                (Some(ImportSource::File { repository: Some(name), .. }), Resolution::UnknownRepository) => {
                    let known = file.document().repositories.iter().map(|(name, _)| name.as_str());
                    Some(
                        Diagnostic::error(
                            Rule::UnknownRepository,
                            name.span(),
                            format!("there is no repository `{name}`"),
                        )
                        .choices(name, known),
                    )
                }
                _ => None,
            });
        }
    }
}

fn missing(name: &Name, place: &Missing) -> Diagnostic {
    let error = |message: String| Diagnostic::error(Rule::MissingImport, name.span(), message);
    match place {
        Missing::File(_) => error(format!("the imported file `{name}` is missing")),
        Missing::Profile(_) => error(format!("the profile `{name}` is missing")),
        Missing::Url(url) => error(format!("`{url}` is not fetched, so what it defines is not checked"))
            .help("a file of the same name in the project stands in for it")
            .tolerated_if(true),
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::checks::testing::{assert_problems, assert_problems_in};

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
            ("anywhere.yaml", "tosca_definitions_version: tosca_2_0\nprofile: p\nnode_types: { Server: {} }"),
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
