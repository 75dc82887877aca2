//! An artifact names a repository that is not defined. The repository of an import is checked in `imports`.

use tela_tosca::project::Lookup;
use tela_tosca::topology::SemanticModel;
use tela_yaml::Name;

use crate::Report;
use crate::messages::unknown_repository;

pub(crate) fn check_names(model: SemanticModel, repositories: &[Name], report: &mut Report) {
    let scope = &model.types.scope;
    for name in repositories {
        let span = name.span();
        if matches!(scope.repository(span.file, name), Lookup::Undefined) {
            report.push(unknown_repository(scope.file(span.file), name).warning_if_lenient(model.language_at(span)));
        }
    }
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    #[test]
    fn an_artifact_names_a_defined_repository() {
        assert_problems(indoc! {"
            tosca_definitions_version: tosca_2_0
            repositories: { images: { url: 'https://example.com' } }
            artifact_types: { Image: {} }
            node_types: { Server: {} }
            service_template:
              node_templates:
                server:
                  type: Server
                  artifacts:
                    disk: { type: Image, file: disk.img, repository: imagse }  #! unknown-repository: there is no repository `imagse` | did you mean `images`?
        "});
    }
}
