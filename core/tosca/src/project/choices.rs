//! What the user has chosen where several implementations or nodes match. None of it is written to a TOSCA file.

use serde::{Deserialize, Serialize};

/// The choices of a whole project. A choice that no longer matches anything is ignored, but kept.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choices(Vec<Choice>);

/// The user's choice for one thing that a node leaves open.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    /// The path of the service that has the node.
    pub file: String,
    /// The name of the node template.
    pub node: String,
    /// What the node leaves open.
    pub need: ChoiceKind,
    /// The candidate that was chosen.
    pub chosen: CandidateId,
}

/// What a node leaves open.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChoiceKind {
    /// The service that substitutes an abstract node.
    Implementation,
    /// The existing node that is selected for a selectable node.
    Selection,
    /// The target of the dangling requirement of this name.
    Target(String),
}

/// Identifies something that can be chosen: a service, or a node of a service.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CandidateId {
    /// The path of the service.
    pub file: String,
    /// The name of the node template, unless the whole service is meant.
    pub node: Option<String>,
}

impl Choices {
    /// The candidate that was chosen for a node of the service in `file`.
    pub fn get(&self, file: &str, node: &str, kind: &ChoiceKind) -> Option<&CandidateId> {
        self.0
            .iter()
            .find(|choice| choice.is_for(file, node, kind))
            .map(|choice| &choice.chosen)
    }

    /// Records a choice, or forgets it if `chosen` is `None`.
    pub fn set(&mut self, file: &str, node: &str, kind: ChoiceKind, chosen: Option<CandidateId>) {
        self.0.retain(|choice| !choice.is_for(file, node, &kind));
        if let Some(chosen) = chosen {
            self.0.push(Choice {
                file: file.to_owned(),
                node: node.to_owned(),
                need: kind,
                chosen,
            });
        }
    }

    /// Chooses the implementation of a node of the service in `file`.
    ///
    /// A node inside an implementation may also be named from the outermost service, by the name that flattening gives
    /// it.
    pub fn set_implementation(&mut self, file: &str, node: &str, implementation: &str) {
        let chosen = CandidateId {
            file: implementation.to_owned(),
            node: None,
        };
        self.set(file, node, ChoiceKind::Implementation, Some(chosen));
    }

    /// The choices for the nodes of one service.
    pub fn in_service(&self, file: &str) -> impl Iterator<Item = &Choice> {
        self.0.iter().filter(move |choice| choice.file == file)
    }

    /// Whether there is a choice for any node of a service.
    pub fn has_any(&self, file: &str) -> bool {
        self.in_service(file).next().is_some()
    }

    /// Updates the choices after a node of `file` has been renamed.
    pub fn rename_node(&mut self, file: &str, old: &str, new: &str) {
        for choice in &mut self.0 {
            if choice.file == file && choice.node == old {
                choice.node = new.to_owned();
            }
            if choice.chosen.file == file && choice.chosen.node.as_deref() == Some(old) {
                choice.chosen.node = Some(new.to_owned());
            }
        }
    }

    /// Updates the choices after a requirement of a node has been renamed.
    pub fn rename_requirement(&mut self, file: &str, node: &str, old: &str, new: &str) {
        let old_kind = ChoiceKind::Target(old.to_owned());
        for choice in self.0.iter_mut().filter(|choice| choice.is_for(file, node, &old_kind)) {
            choice.need = ChoiceKind::Target(new.to_owned());
        }
    }

    /// Forgets each choice that involves a file for which `is_kept` is false.
    pub fn retain_files(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.0
            .retain(|choice| is_kept(&choice.file) && is_kept(&choice.chosen.file));
    }

    /// Updates the choices after files have been moved.
    pub fn move_files(&mut self, new_path: impl Fn(&str) -> String) {
        for choice in &mut self.0 {
            choice.file = new_path(&choice.file);
            choice.chosen.file = new_path(&choice.chosen.file);
        }
    }
}

impl Choice {
    fn is_for(&self, file: &str, node: &str, kind: &ChoiceKind) -> bool {
        self.file == file && self.node == node && self.need == *kind
    }
}
