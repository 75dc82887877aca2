//! Resolves artifacts, and the implementations that are made of them.

use tela_text::collections::IndexSet;
use tela_text::path;
use tela_yaml::{Name, Node};

use super::assignments::Defaults;
use super::positions::PathPosition;
use super::{ExpressionContext, ServiceResolver, SubstitutionRole};
use crate::ast::{ArtifactDefinition, Assignments, TypeKind, implementation_parts, is_single_artifact};
use crate::resolved::{Artifact, Expression, Implementation, Named, Values};

/// The keynames of an artifact that are read here. Any others are extensions.
const ARTIFACT_KEYNAMES: &[&str] = &["file", "repository"];

impl<'a> ServiceResolver<'a> {
    /// The artifacts of the node that is `SELF`, including those of its type.
    pub(super) fn node_artifacts(&self, context: &ExpressionContext<'a>) -> Named<Artifact> {
        let names: IndexSet<&Name> = self
            .artifact_definitions(context)
            .map(|artifact| &artifact.name)
            .collect();
        let mut artifacts = self.artifacts_named(names, context);
        // An artifact without a file is only a placeholder that a template may fill.
        artifacts.retain(|_, artifact| artifact.file != Expression::Null);
        artifacts
    }

    /// Some artifacts of the node or node type that is `SELF`.
    pub(super) fn artifacts_named<'n>(
        &self,
        names: impl IntoIterator<Item = &'n Name>,
        context: &ExpressionContext<'a>,
    ) -> Named<Artifact> {
        let owner = context.this.as_ref().and_then(|this| this.node().type_id);
        let resolve = |name: &Name| Some((self.artifact_name(owner, name), self.named_artifact(name, context)?));
        names.into_iter().filter_map(resolve).collect()
    }

    /// The artifact definitions of `SELF`: first those of its template, then those of its type and of each ancestor.
    fn artifact_definitions(
        &self,
        context: &ExpressionContext<'a>,
    ) -> impl Iterator<Item = &'a ArtifactDefinition> + use<'a> {
        let model = self.model;
        let node = context.this.as_ref().map(PathPosition::node).unwrap_or_default();
        let in_template = node
            .template
            .into_iter()
            .flat_map(move |id| &model.topology[id].template.artifacts);
        let ancestors = node.type_id.into_iter().flat_map(move |id| model.types.ancestry(id));
        in_template.chain(ancestors.flat_map(move |id| &model.types.scope.definition(id).artifacts))
    }

    /// An artifact of `SELF`. If its definition has no type or no file, it inherits that from the definition it
    /// refines.
    fn named_artifact(&self, name: &str, context: &ExpressionContext<'a>) -> Option<Artifact> {
        let definitions: Vec<&ArtifactDefinition> = self
            .artifact_definitions(context)
            .filter(|artifact| artifact.name.as_str() == name)
            .collect();
        let nearest = definitions.first()?;
        let type_name = definitions.iter().find_map(|artifact| artifact.type_name.as_ref());
        let file = definitions
            .iter()
            .find_map(|artifact| artifact.body.get("file").or(artifact.file.as_ref().map(Name::node)));
        Some(self.artifact(&nearest.body, type_name, file, &nearest.assignments, context))
    }

    fn artifact(
        &self,
        body: &Node,
        type_name: Option<&Name>,
        file: Option<&Node>,
        assignments: &Assignments,
        context: &ExpressionContext<'a>,
    ) -> Artifact {
        let type_id = type_name.and_then(|name| self.model.types.lookup(name, TypeKind::Artifact).found());
        let mut values = self.values(self.members_of(type_id), assignments, Defaults::Apply, context);
        values.type_name = self.type_name_or_written(type_id, type_name);
        self.add_other_keynames(&mut values, body, ARTIFACT_KEYNAMES, context);

        // Some dialects write the file as the value of the artifact's name. That entry is not an extension.
        if let Some(file) = file {
            let has_file = |key: &str| body.get(key).is_some_and(|value| value.span() == file.span());
            values.extensions.retain(|key, _| !has_file(key));
        }
        // 1.3 section 3.6.7 has `artifact_version` in its table, but `version` in its grammar.
        let version = body.get("artifact_version").or(body.get("version"));
        if let Some(version) = version.and_then(Node::text).map(Expression::string) {
            values.extensions.remove("version");
            values.extensions.insert("artifact_version".to_owned(), version);
        }

        let repository = body.get("repository").and_then(Node::name);
        let file = match file {
            Some(file) if repository.is_none() && self.as_call(file).is_none() => self.file_path(file),
            Some(file) => self.untyped_value(file, context),
            None => Expression::Null,
        };
        Artifact {
            file,
            repository: repository.map(|name| self.repository_url(&name)),
            values,
        }
    }

    /// The URL of a repository, or its name if no URL is found.
    fn repository_url(&self, name: &Name) -> String {
        let scope = &self.model.types.scope;
        let url = scope.repository(name.span().file, name).found().and_then(|definition| {
            let repositories = &scope.file(definition.span().file).document().repositories;
            let (_, url) = repositories.iter().find(|(name, _)| name == definition)?;
            url.as_ref()
        });
        url.unwrap_or(name).to_string()
    }

    /// The path of a file, relative to the folder of the service. A URL, an absolute path or a command stays as it is.
    fn file_path(&self, written: &Node) -> Expression {
        let text = match self.untyped_value(written, &ExpressionContext::default()) {
            Expression::String(text) => text,
            _ => written.text().unwrap_or_default().to_owned(),
        };
        if text.starts_with(['/', '$']) {
            return Expression::String(text);
        }

        let candidates = self.model.artifact_path_candidates(written);
        let existing = candidates
            .iter()
            .find(|path| self.model.types.scope.project.contains(path));
        let Some(path) = existing.or(candidates.first().filter(|_| self.looks_like_path(&text))) else {
            return Expression::String(text);
        };
        let base = self.options.base.as_ref().unwrap_or(&self.model.entry().path);
        Expression::String(path::relative(base, path))
    }

    /// Whether to treat a text as a path, although the project has no such file.
    fn looks_like_path(&self, text: &str) -> bool {
        // Substitution joins services from different folders, where the same word may mean different files.
        if self.options.role != SubstitutionRole::None {
            return path::may_be_local_path(text);
        }
        let extension = text.rsplit_once('.').map(|(_, extension)| extension);
        extension.is_some_and(|extension| extension.chars().all(char::is_alphanumeric)) && path::looks_like_file(text)
    }

    /// Resolves the implementation of an operation or a workflow. Returns `None` if it is empty.
    pub(super) fn implementation(&self, written: &Node, context: &ExpressionContext<'a>) -> Option<Implementation> {
        let is_single = is_single_artifact(written);
        let has_primary = is_single || written.get("primary").is_some();
        let mut parts = implementation_parts(written).map(|part| self.implementation_part(part, context));
        let primary = if has_primary { parts.next() } else { None };
        let dependencies: Vec<Artifact> = parts.collect();

        let mut extensions = Named::new();
        if !is_single {
            extensions = self.extensions(written, &["primary", "dependencies"], context);
            // Winery writes a timeout of zero to say that there is none.
            extensions.retain(|keyname, value| keyname != "timeout" || *value != Expression::Integer(0));
        }

        let is_empty = primary.is_none() && dependencies.is_empty() && extensions.is_empty();
        (!is_empty).then_some(Implementation {
            primary,
            dependencies,
            extensions,
        })
    }

    /// A part of an implementation is the name of an artifact of the node, a file, or an inline artifact definition.
    fn implementation_part(&self, part: &Node, context: &ExpressionContext<'a>) -> Artifact {
        if let Some(name_or_file) = part.text() {
            return self.named_artifact(name_or_file, context).unwrap_or_else(|| Artifact {
                file: self.file_path(part),
                repository: None,
                values: Values::default(),
            });
        }

        let entries = part.get("properties").map_or(&[][..], Node::entries);
        let properties = entries
            .iter()
            .filter_map(|entry| Some((entry.key.name()?, entry.value.clone())));
        let assignments = Assignments {
            properties: Vec::from_iter(properties).into(),
            ..Assignments::default()
        };
        let type_name = part.get("type").and_then(Node::name);
        self.artifact(part, type_name.as_ref(), part.get("file"), &assignments, context)
    }
}
