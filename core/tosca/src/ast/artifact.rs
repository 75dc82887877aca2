//! Artifact definitions (1.3 section 3.6.7, 2.0 section 12.2).

use std::sync::Arc;

use tela_yaml::{Name, Node, ScalarKind};

use super::reader::{Fields, Reader};
use super::{Assignments, Call};
use crate::grammar::sections;

#[derive(Clone, Debug)]
pub struct ArtifactDefinition {
    /// For an artifact with no name of its own, that of its operation.
    pub name: Name,
    pub type_name: Option<Name>,
    pub body: Node,
    pub file: Option<Name>,
    /// The function that gives the file, in place of a path.
    pub computed_file: Option<Node>,
    pub repository: Option<Name>,
    pub assignments: Arc<Assignments>,
    /// The mandatory keynames that it leaves out. Whether that is a mistake depends on what it refines.
    pub omitted: Vec<&'static str>,
}

impl Reader {
    /// The artifacts of a type or a template.
    pub(super) fn artifacts(&mut self, fields: &Fields) -> Vec<ArtifactDefinition> {
        let mut artifacts = self.each(fields.entries("artifacts"), Self::artifact);
        for item in self.listed_things(fields.items("artifacts"), "an artifact") {
            let mut artifact = self.artifact(item.name, &item.body);
            if let Some(file) = item.beside_name {
                artifact.file = Some(file);
                artifact.omitted.retain(|&keyname| keyname != "file");
            }
            artifacts.push(artifact);
        }
        artifacts
    }

    /// An artifact that an implementation defines, and that so refines none.
    pub(super) fn artifact_in_place(&mut self, owner: &Name, node: &Node) -> ArtifactDefinition {
        let artifact = self.artifact(owner.clone(), node);
        for keyname in &artifact.omitted {
            self.missing(owner.span(), &sections::ARTIFACT, keyname);
        }
        artifact
    }

    fn artifact(&mut self, name: Name, node: &Node) -> ArtifactDefinition {
        let is_short = node.text().is_some();
        let fields = if is_short {
            Fields::default()
        } else {
            self.fields(&sections::ARTIFACT, name.span(), node)
        };
        if fields.node("checksum").is_some() && fields.node("checksum_algorithm").is_none() && !fields.is_flawed {
            self.loose(
                name.span(),
                "an artifact with a `checksum` needs a `checksum_algorithm`".to_owned(),
            );
        }
        let is_omitted = |keyname: &&str| {
            !is_short && !fields.is_flawed && fields.node(keyname).is_none() && node.get(keyname).is_none()
        };
        ArtifactDefinition {
            name,
            type_name: fields.name("type"),
            body: node.clone(),
            file: fields.name("file").or(node.name()),
            computed_file: fields.node("file").and_then(|file| self.computed_file(file)),
            repository: fields.name("repository"),
            assignments: self.assignments(&fields),
            omitted: ["type", "file"].into_iter().filter(is_omitted).collect(),
        }
    }

    fn computed_file(&mut self, file: &Node) -> Option<Node> {
        if Call::of(file, self.version).is_none() {
            if file.text().is_none() {
                self.wrong_shape(file, "`file`", "a string");
            } else if !file.is(ScalarKind::String) {
                self.loose(file.span(), "`file` must be a string, so put this in quotes".to_owned());
            }
            return None;
        }
        if !self.version.is_2() && !self.declares_dialect {
            self.loose(
                file.span(),
                "in TOSCA 1.x, the `file` of an artifact is a string, and no function".to_owned(),
            );
        }
        Some(file.clone())
    }
}
