//! What the user has chosen where several implementations or nodes match. None of it is written to a TOSCA file.

use serde::{Deserialize, Serialize};

/// The choices of a whole project. One whose subject no longer matches is passed over, and kept.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choices(Vec<Choice>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub file: String,
    pub node: String,
    pub need: Need,
    pub chosen: Pick,
}

/// What a node leaves open.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Need {
    /// The service that substitutes for it.
    Implementation,
    /// The existing node that it stands for.
    Selection,
    /// The target of a dangling requirement.
    Target(String),
}

/// A service, or a node of one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pick {
    pub file: String,
    pub node: Option<String>,
}

impl Choices {
    /// Chooses the implementation of a node of the service in `file`. A node inside an implementation may also be
    /// named from the outermost service, by the name that flattening gives it.
    pub fn implement(&mut self, file: &str, node: &str, implementation: &str) {
        self.set(
            file,
            node,
            Need::Implementation,
            Some(Pick {
                file: implementation.to_owned(),
                node: None,
            }),
        );
    }

    /// Follows a node through a change of its name.
    pub fn rename_node(&mut self, file: &str, old: &str, new: &str) {
        for Choice {
            file: own_file,
            node,
            chosen,
            ..
        } in &mut self.0
        {
            let ends = [(&*own_file, Some(node)), (&chosen.file, chosen.node.as_mut())];
            for name in ends
                .into_iter()
                .filter(|(end_file, _)| *end_file == file)
                .filter_map(|(_, name)| name)
            {
                if name == old {
                    new.clone_into(name);
                }
            }
        }
    }

    /// Follows a requirement of a node through a change of its name.
    pub fn rename_requirement(&mut self, file: &str, node: &str, old: &str, new: &str) {
        let need = Need::Target(old.to_owned());
        for choice in self.0.iter_mut().filter(|choice| choice.is_for(file, node, &need)) {
            choice.need = Need::Target(new.to_owned());
        }
    }

    pub fn of(&self, file: &str) -> impl Iterator<Item = &Choice> {
        self.0.iter().filter(move |choice| choice.file == file)
    }

    pub fn has_any(&self, file: &str) -> bool {
        self.of(file).next().is_some()
    }

    pub fn retain_files(&mut self, is_kept: impl Fn(&str) -> bool) {
        self.0
            .retain(|choice| is_kept(&choice.file) && is_kept(&choice.chosen.file));
    }

    pub fn move_files(&mut self, place: impl Fn(&str) -> String) {
        self.0
            .iter_mut()
            .for_each(|choice| (choice.file, choice.chosen.file) = (place(&choice.file), place(&choice.chosen.file)));
    }

    pub fn get(&self, file: &str, node: &str, need: &Need) -> Option<&Pick> {
        self.0
            .iter()
            .find(|choice| choice.is_for(file, node, need))
            .map(|choice| &choice.chosen)
    }

    pub fn set(&mut self, file: &str, node: &str, need: Need, chosen: Option<Pick>) {
        self.0.retain(|choice| !choice.is_for(file, node, &need));
        self.0.extend(chosen.map(|chosen| Choice {
            file: file.to_owned(),
            node: node.to_owned(),
            need,
            chosen,
        }));
    }
}

impl Choice {
    fn is_for(&self, file: &str, node: &str, need: &Need) -> bool {
        self.file == file && self.node == node && self.need == *need
    }
}
