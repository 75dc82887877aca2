//! Completes the value of a keyname that takes one of a few words, such as `directives`, `profile` or `on_success`.

use tela_text::path;
use tela_tosca::ast::WorkflowStep;
use tela_tosca::grammar::{KeynameShape, VERSION_KEYNAME, Version};
use tela_tosca::topology::NodeId;
use tela_yaml::Name;

use super::Completer;
use super::item::{Completion, CompletionKind};
use super::marker::is_marker;

impl Completer<'_> {
    pub(super) fn complete_keyname_value(&self) -> Option<Vec<Completion>> {
        let model = self.model;
        let Some(keyname) = self.context.enclosing_keyname(self.version) else {
            return self.complete_capability_or_requirement();
        };

        let words: Vec<String> = match keyname.name {
            VERSION_KEYNAME => Version::ALL.iter().map(|version| version.alias().to_owned()).collect(),
            _ if keyname.shape == KeynameShape::Boolean => vec!["true".to_owned(), "false".to_owned()],
            "directives" => {
                let (substitute, select) = self.version.directives();
                vec![substitute.to_owned(), select.to_owned()]
            }
            "profile" => model.types.scope.profiles().map(|(name, _)| name.to_owned()).collect(),
            "repository" => model
                .entry()
                .document()
                .repositories
                .iter()
                .map(|(name, _)| name.to_string())
                .collect(),
            "imports" | "url" | "file" if self.is_in_imports() => self.importable_paths(),
            "call_operation" | "operation" => {
                let nodes: Vec<NodeId> = model.topology.node_ids().collect();
                model.operation_names(&nodes, false).into_iter().collect()
            }
            "on_success" | "on_failure" => self.steps_of_enclosing_workflow()?,
            _ => return self.complete_capability_or_requirement(),
        };
        Some(
            words
                .iter()
                .map(|word| Completion::new(word, CompletionKind::Value, ""))
                .collect(),
        )
    }

    fn is_in_imports(&self) -> bool {
        let root = self.model.entry().document().root.as_ref();
        let imports = root.and_then(|root| root.get("imports"));
        imports.is_some_and(|imports| imports.span().contains(self.marker_span()))
    }

    /// The paths of the other TOSCA files in the project, relative to this file.
    fn importable_paths(&self) -> Vec<String> {
        let importer = self.model.entry();
        let files = self.model.types.scope.project.files();
        files
            .filter(|file| file.id != importer.id && file.mentions_tosca())
            .map(|file| path::relative(&importer.path, &file.path))
            .collect()
    }

    fn steps_of_enclosing_workflow(&self) -> Option<Vec<String>> {
        let has_marker = |step: &WorkflowStep| step.on_success.iter().chain(&step.on_failure).any(is_marker);
        let workflows = &self.model.topology.service.workflows;
        let workflow = workflows
            .iter()
            .find(|workflow| workflow.steps.iter().any(has_marker))?;
        Some(
            workflow
                .steps
                .iter()
                .flat_map(|step| &step.name)
                .map(Name::to_string)
                .collect(),
        )
    }
}
