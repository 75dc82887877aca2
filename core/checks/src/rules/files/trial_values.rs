//! The file with the trial values for the inputs is not a map.

use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::topology::SemanticModel;

use crate::Report;

pub(crate) fn check(model: SemanticModel, report: &mut Report) {
    if let Some(file) = &model.types.scope.trial
        && let Some(root) = &file.document().root
        && !root.is_null()
        && root.as_map().is_none()
    {
        let message = "the values of inputs must be a map from name to value";
        report.push(Diagnostic::error(Rule::WrongShape, root.span(), message));
    }
}

#[cfg(test)]
mod tests {
    use tela_tosca::project::ProjectFiles;

    use crate::testing::problem_messages;

    #[test]
    fn trial_values_are_a_map() {
        let mut project = ProjectFiles::new();
        project.insert("main.yaml", "tosca_definitions_version: tosca_simple_yaml_1_3");
        project.set_trial_values("values.yaml", "[1, 2]");
        assert_eq!(
            problem_messages(&project),
            ["the values of inputs must be a map from name to value"]
        );
    }
}
