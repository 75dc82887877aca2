//! Reads artifact definitions, and the implementations that define artifacts inline.

use tela_yaml::{Name, Node, ScalarKind};

use super::Reader;
use super::fields::Fields;
use crate::ast::{ArtifactDefinition, Call};
use crate::grammar::sections;

impl Reader {
    /// Reads the `artifacts` of a type or a template. They are a map, or in some dialects a list.
    pub(super) fn artifacts(&mut self, fields: &Fields) -> Vec<ArtifactDefinition> {
        let mut artifacts = self.read_each(fields.entries("artifacts"), Self::artifact);
        for item in self.named_items(fields.items("artifacts"), "an artifact") {
            let mut artifact = self.artifact(item.name, &item.body);
            if let Some(file) = item.inline_value {
                artifact.file = Some(file);
                artifact.omitted_keynames.retain(|&keyname| keyname != "file");
            }
            artifacts.push(artifact);
        }
        artifacts
    }

    /// Checks the `implementation` among the fields of `owner`, and returns the artifacts that it defines inline.
    pub(super) fn implementation_artifacts(&mut self, owner: &Name, fields: &Fields) -> Vec<ArtifactDefinition> {
        let is_collection = |node: &&Node| node.scalar().is_none();
        let Some(implementation) = fields.get("implementation").filter(is_collection) else {
            return Vec::new();
        };
        let parts = self.fields(&sections::OPERATION_IMPLEMENTATION, owner.span(), implementation);
        if parts.has("file") {
            return vec![self.inline_artifact(owner, implementation)];
        }
        let artifacts = parts.get("primary").into_iter().chain(parts.items("dependencies"));
        artifacts
            .filter(is_collection)
            .map(|node| self.inline_artifact(owner, node))
            .collect()
    }

    /// An inline artifact refines no other, so it must have every mandatory keyname itself.
    fn inline_artifact(&mut self, owner: &Name, node: &Node) -> ArtifactDefinition {
        let artifact = self.artifact(owner.clone(), node);
        for keyname in &artifact.omitted_keynames {
            self.report_missing(owner.span(), &sections::ARTIFACT, keyname);
        }
        artifact
    }

    fn artifact(&mut self, name: Name, node: &Node) -> ArtifactDefinition {
        let (file, fields) = self.name_or_fields(&sections::ARTIFACT, &name, node, "file");
        if fields.has("checksum") && !fields.has("checksum_algorithm") && !fields.is_incomplete {
            let message = "an artifact with a `checksum` needs a `checksum_algorithm`";
            self.report_nonstandard(name.span(), message);
        }

        let is_short = node.text().is_some();
        let is_omitted =
            |keyname: &&str| !is_short && !fields.is_incomplete && !fields.has(keyname) && node.get(keyname).is_none();
        ArtifactDefinition {
            name,
            type_name: fields.name("type"),
            body: node.clone(),
            file,
            computed_file: fields.get("file").and_then(|file| self.computed_file(file)),
            repository: fields.name("repository"),
            assignments: self.assignments(&fields),
            omitted_keynames: ["type", "file"].into_iter().filter(is_omitted).collect(),
        }
    }

    /// Checks the value of `file`, and returns it if it is a function call.
    fn computed_file(&mut self, file: &Node) -> Option<Node> {
        if Call::from_node(file, self.version).is_some() {
            if !self.version.is_2() && !self.declares_dialect {
                let message = "in TOSCA 1.x, the `file` of an artifact is a string, and no function";
                self.report_nonstandard(file.span(), message);
            }
            return Some(file.clone());
        }
        if file.text().is_none() {
            self.report_wrong_shape(file, "`file`", "a string");
        } else if !file.is(ScalarKind::String) {
            self.report_nonstandard(file.span(), "`file` must be a string, so put this in quotes");
        }
        None
    }
}
