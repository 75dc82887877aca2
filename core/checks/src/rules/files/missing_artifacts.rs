//! The file of an artifact is missing.
//!
//! This can only be known if the project lists all its files, including those that are not read.

use tela_text::path;
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::SemanticModel;
use tela_yaml::Name;

use crate::Report;

pub(crate) fn check_files(model: SemanticModel, artifact_files: &[Name], report: &mut Report) {
    let project = &model.types.scope.project;
    let Some(binaries) = &project.binaries else { return };
    let is_folder = |folder: &str| {
        let mut all_paths = project.files().map(|file| &file.path).chain(binaries.keys());
        all_paths.any(|file| path::is_within(file, folder))
    };

    for written in artifact_files {
        let is_project_file = path::looks_like_file(written) && !written.starts_with('/');
        if is_project_file
            && let Some((artifact_path, _)) = model.locate_artifact_file(written.node())
            && !project.contains(&artifact_path)
            && !is_folder(&artifact_path)
        {
            let message = format!("the file `{written}` is missing");
            report.push(Diagnostic::warning(Rule::MissingArtifact, written.span(), message));
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;
    use tela_tosca::project::{Binaries, ProjectFiles};

    use crate::testing::problem_messages;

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
        project.set_binaries(Some(Binaries::from([("etc/conf.d/logo.png".to_owned(), None)])));
        assert_eq!(
            problem_messages(&project),
            [
                "the file `site.zip` is missing",
                "the file `files/site.custom` is missing"
            ]
        );
    }
}
