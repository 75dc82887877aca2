//! Resolves artifacts, and the implementations that are made of them.

use tela_text::collections::IndexSet;
use tela_text::path;
use tela_yaml::{Name, Node};

use super::nodes::Defaults;
use super::{Context, Resolver, Role};
use crate::ast::{ArtifactDefinition, Assignments, TypeKind, implementation_parts};
use crate::project::TypeId;
use crate::resolved::{Artifact, Expression, Implementation, MemberKind, Named, Values};

const ARTIFACT: &[&str] = &["file", "repository"];

impl<'a> Resolver<'a> {
    /// The artifacts of the node that `SELF` is.
    pub(super) fn node_artifacts(&self, context: &Context<'a>) -> Named<Artifact> {
        let names: IndexSet<&Name> = self
            .artifact_definitions(context)
            .map(|artifact| &artifact.name)
            .collect();
        let mut artifacts = self.artifacts_named(names, context);
        // One with no file is only a place for a template to fill.
        artifacts.retain(|_, artifact| artifact.file != Expression::Null);
        artifacts
    }

    pub(super) fn artifacts_named<'n>(
        &self,
        names: impl IntoIterator<Item = &'n Name>,
        context: &Context<'a>,
    ) -> Named<Artifact> {
        let holder = context.this.as_ref().and_then(|this| this.node().type_id);
        let resolve = |name: &Name| Some((self.artifact_name(holder, name), self.named_artifact(name, context)?));
        names.into_iter().filter_map(resolve).collect()
    }

    /// An artifact that a type lacks is its template's.
    pub(super) fn artifact_name(&self, holder: Option<TypeId>, name: &Name) -> String {
        match holder.is_some_and(|id| self.model.types[id].artifacts.contains(name)) {
            true => self.member_name(MemberKind::Artifact, holder, name),
            false => self.undecided(name.node()).to_owned(),
        }
    }

    /// Those of the template first, and then those of its type and of each ancestor.
    fn artifact_definitions(&self, context: &Context<'a>) -> impl Iterator<Item = &'a ArtifactDefinition> + use<'a> {
        let (model, node) = (
            self.model,
            context.this.as_ref().map(|this| this.node()).unwrap_or_default(),
        );
        let of_template = node
            .template
            .into_iter()
            .flat_map(move |id| &model.topology[id].template.artifacts);
        let ancestors = node.type_id.into_iter().flat_map(move |id| model.types.ancestry(id));
        of_template.chain(ancestors.flat_map(move |id| &model.types.scope.definition(id).artifacts))
    }

    /// A definition takes the type and the file that it leaves out from the one that it refines.
    fn named_artifact(&self, name: &str, context: &Context<'a>) -> Option<Artifact> {
        let refinements: Vec<&ArtifactDefinition> = self
            .artifact_definitions(context)
            .filter(|artifact| artifact.name.as_str() == name)
            .collect();
        let last = refinements.first()?;
        let type_name = refinements.iter().find_map(|artifact| artifact.type_name.as_ref());
        let file = refinements
            .iter()
            .find_map(|artifact| artifact.body.get("file").or(artifact.file.as_ref().map(Name::node)));
        Some(self.artifact(&last.body, type_name, file, &last.assignments, context))
    }

    fn artifact(
        &self,
        body: &Node,
        type_name: Option<&Name>,
        file: Option<&Node>,
        assignments: &Assignments,
        context: &Context<'a>,
    ) -> Artifact {
        let type_id = type_name.and_then(|name| self.model.types.lookup(name, TypeKind::Artifact).found());
        let members = type_id.map(|id| &*self.model.types[id].members);
        let mut values = self.values(members, assignments, Defaults::Apply, context);
        values.type_name = self.type_or_written(type_id, type_name);
        self.add_other_keynames(&mut values, body, ARTIFACT, context);
        // A dialect writes the file beside the name of the artifact.
        values.extensions.retain(|key, _| {
            body.get(key)
                .zip(file)
                .is_none_or(|(value, file)| value.span() != file.span())
        });
        // The table of 1.3 section 3.6.7 has one name for this, and its grammar another.
        if let Some(version) = body
            .get("artifact_version")
            .or(body.get("version"))
            .and_then(Node::text)
        {
            values.extensions.remove("version");
            values
                .extensions
                .insert("artifact_version".to_owned(), Expression::string(version));
        }
        let repository = body
            .get("repository")
            .and_then(Node::name)
            .map(|name| self.repository_url(&name));
        let file = match file {
            Some(file) if repository.is_none() && self.call_in(file).is_none() => self.file(file),
            Some(file) => self.untyped(file, context),
            None => Expression::Null,
        };
        Artifact {
            file,
            repository,
            values,
        }
    }

    fn repository_url(&self, name: &Name) -> String {
        let scope = &self.model.types.scope;
        let url = scope.repository(name.span().file, name).found().and_then(|definition| {
            let repositories = &scope.file(definition.span().file).document().repositories;
            repositories.iter().find(|(other, _)| other == definition)?.1.as_ref()
        });
        url.unwrap_or(name).to_string()
    }

    /// The path of a file from the folder of the service. A URL, an absolute path or a command stays as it is.
    fn file(&self, written: &Node) -> Expression {
        let text = match self.untyped(written, &Context::default()) {
            Expression::String(text) => text,
            _ => written.text().unwrap_or_default().to_owned(),
        };
        let places = self.model.places(written);
        let has_ending = text
            .rsplit_once('.')
            .is_some_and(|(_, ending)| ending.chars().all(char::is_alphanumeric))
            && path::names_a_file(&text);
        let found = places.iter().find(|place| self.model.types.scope.project.has(place));
        // Between services in different folders, any word that may be a path has to be told apart by its folder.
        let is_path = if self.options.role == Role::None {
            has_ending
        } else {
            path::may_be_local(&text)
        };
        match found
            .or(places.first().filter(|_| is_path))
            .filter(|_| !text.starts_with(['/', '$']))
        {
            Some(place) => Expression::String(path::relative(
                self.options.base.as_ref().unwrap_or(&self.model.entry().path),
                place,
            )),
            None => Expression::String(text),
        }
    }

    pub(super) fn implementation(&self, written: &Node, context: &Context<'a>) -> Option<Implementation> {
        let mut parts = implementation_parts(written).map(|part| self.implementation_part(part, context));
        let is_one_artifact = written.text().is_some() || written.get("file").is_some();
        let primary = if is_one_artifact || written.get("primary").is_some() {
            parts.next()
        } else {
            None
        };
        let dependencies: Vec<Artifact> = parts.collect();
        let extensions = if is_one_artifact {
            Named::new()
        } else {
            let mut extensions = self.extensions(written, &["primary", "dependencies"], context);
            // A timeout of zero is how Winery writes that there is none.
            extensions.retain(|keyname, value| keyname != "timeout" || *value != Expression::Integer(0));
            extensions
        };
        let is_empty = written.is_null() || (primary.is_none() && dependencies.is_empty() && extensions.is_empty());
        (!is_empty).then_some(Implementation {
            primary,
            dependencies,
            extensions,
        })
    }

    /// One word is the name of an artifact of the node, or else a file.
    fn implementation_part(&self, part: &Node, context: &Context<'a>) -> Artifact {
        if let Some(word) = part.text() {
            let of_file = || Artifact {
                file: self.file(part),
                repository: None,
                values: Values::default(),
            };
            return self.named_artifact(word, context).unwrap_or_else(of_file);
        }
        let entries = part.get("properties").map_or(&[][..], Node::entries);
        let properties = entries
            .iter()
            .filter_map(|entry| Some((entry.key.name()?, entry.value.clone())))
            .collect();
        let (type_name, assignments) = (
            part.get("type").and_then(Node::name),
            Assignments {
                properties,
                ..Assignments::default()
            },
        );
        self.artifact(part, type_name.as_ref(), part.get("file"), &assignments, context)
    }
}
