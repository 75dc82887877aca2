//! An artifact's file is missing. That is known only of a project that holds all its files.

use tela_text::path;
use tela_tosca::diagnostic::{Diagnostic, Rule};

use super::{Report, SemanticModel};

pub(super) fn check(model: SemanticModel, report: &mut Report) {
    let project = &model.types.scope.project;
    // An artifact may be a whole folder.
    let is_missing = |artifact: &str| {
        let texts = project.files().map(|file| &file.path);
        let mut paths = texts.chain(project.binaries.iter().flat_map(|binaries| binaries.keys()));
        !project.has(artifact) && !paths.any(|file| path::is_within(file, artifact))
    };
    for name in model
        .topology
        .artifact_files
        .iter()
        .filter(|_| project.binaries.is_some())
    {
        let is_local = path::names_a_file(name) && !name.starts_with('/');
        if is_local && model.script(name.node()).is_some_and(|(path, _)| is_missing(&path)) {
            report.push(Diagnostic::warning(
                Rule::MissingArtifact,
                name.span(),
                format!("the file `{name}` is missing"),
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;
    use tela_tosca::project::{Binaries, ProjectFiles};

    use crate::rules::testing::messages;

    #[test]
    fn only_what_is_plainly_a_file_can_be_missing() {
        let service = indoc! {"
            tosca_definitions_version: tosca_simple_yaml_1_3
            topology_template:
              node_templates:
                vm:
                  type: Compute
                  artifacts:
                    role: { type: tosca.artifacts.Root, file: acme.nginx }
                    image: { type: tosca.artifacts.Root, file: docker.io/nginx }
                    folder: { type: tosca.artifacts.Root, file: etc/conf.d }
                    bare: { type: tosca.artifacts.Root, file: site.zip }
                    nested: { type: tosca.artifacts.Root, file: files/site.custom }
        "};
        let mut project = ProjectFiles::rooted("");
        project.insert("main.yaml", service);
        project.hold(Some(Binaries::from([("etc/conf.d/logo.png".to_owned(), None)])));
        assert_eq!(
            messages(&project),
            [
                "the file `site.zip` is missing",
                "the file `files/site.custom` is missing"
            ]
        );
    }
}
