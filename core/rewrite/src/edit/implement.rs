//! Starting the file of an implementation, and the file of the types that it shares with the entry file.

use std::sync::Arc;

use tela_text::{Source, line_start, path};
use tela_tosca::ast::{ImportSource, TypeKind};
use tela_tosca::grammar::CUSTOMARY_ORDER;
use tela_tosca::project::File;
use tela_tosca::substitution::is_abstract;
use tela_tosca::topology::SemanticModel;
use tela_yaml::{AnchoredComment, Draft, Path, Reach, Value};

use super::definitions::Definer;
use super::editor::{Done, Editor, invalid};
use super::nodes::snake_case;
use super::{EditError, mapped_parameter};

/// The files that an edit splits off the entry file, as data.
pub(super) struct Split {
    /// What stays, without the definitions that have moved.
    pub entry: Value,
    /// The path and the content of the new file of types, if there is one.
    pub types: Option<(String, Value)>,
    /// The start of an implementation: its version and its imports.
    pub implementation: Value,
    /// The comments that go to another path in the implementation than they have in the entry file.
    pub comments: Vec<AnchoredComment>,
}

impl Split {
    /// `types` is the path of the new file of types. With `moves`, all the entry file's own definitions go there.
    pub fn new(model: SemanticModel, mut entry: Value, types: Option<String>, moves: bool) -> Self {
        let shared =
            ["tosca_definitions_version", "repositories", "imports"].map(|key| Some((key, entry.get(key)?.clone())));
        let mut implementation = Value::map(shared.into_iter().flatten());
        // A dialect whose files see a repository of types with no import is told by their metadata.
        if let Some(metadata) = entry
            .get("metadata")
            .filter(|_| !model.entry().document().dialect.repository_files.is_empty())
        {
            implementation.put(&["metadata"], metadata.clone());
        }
        let types = types.map(|path| {
            let mut types = implementation.clone();
            let sections = TypeKind::ALL
                .map(TypeKind::keyname)
                .into_iter()
                .chain(["functions"])
                .filter(|_| moves);
            for (section, definitions) in
                sections.filter_map(|section| Some((section, entry.take(&Path::of(&[section]))?)))
            {
                types.put(&[section], definitions);
            }
            let mut indirect = if moves { hidden_imports(model) } else { Vec::new() };
            let mut implementations = Vec::new();
            for (position, (import, resolution)) in model.types.scope.imports(model.entry().id).enumerate() {
                let has_repository = matches!(
                    import.source,
                    Some(ImportSource::File {
                        repository: Some(_),
                        ..
                    })
                );
                let is_implementation = resolution
                    .files()
                    .iter()
                    .any(|file| file.document().substitution_mappings().is_some());
                match indirect.contains(&position) {
                    false if has_repository && import.prefix.is_none() => indirect.push(position),
                    false if is_implementation && model.language().imports_imply_substitution => {
                        implementations.push(position)
                    }
                    _ => {}
                }
            }
            indirect.sort_unstable();
            // In 1.x, to import an implementation is to make the nodes of its type abstract, wherever they are.
            for &position in implementations.iter().rev() {
                types.take(&Path::of(&["imports"]).join(position));
            }
            if types.get("imports").is_some_and(Value::is_hollow) {
                types.take(&Path::of(&["imports"]));
            }
            // The others get the repositories through their import of this file. A second definition would clash.
            for file in [&mut entry, &mut implementation] {
                file.take(&Path::of(&["repositories"]));
                for &position in indirect.iter().rev() {
                    file.take(&Path::of(&["imports"]).join(position));
                }
                file.push(&["imports"], Value::text(path::file_name(&path)));
            }
            (path, types)
        });
        Self {
            entry,
            types,
            implementation,
            comments: Vec::new(),
        }
    }
}

impl Editor<'_> {
    pub fn implement(&mut self, node: &str) -> Done {
        let (model, id, version) = (self.model, self.own_node(node)?, self.model.entry_version());
        let typed = &model.topology[id];
        let Some((type_id, type_name)) = typed.type_id.zip(typed.template.type_name.as_ref()) else {
            return invalid(format!("the type of `{node}` is not known"));
        };
        if !is_abstract(model, id) {
            self.set_directive(node, version.directives().0, true)?;
        }
        let (entry, project) = (model.entry(), &model.catalog.project);
        let moves = model.types.name(type_id).span().file == entry.id;
        let types = moves.then(|| project.free_path(&entry.path, &format!("{}-types", path::stem(&entry.path))));
        let mut split = Split::new(model, Value::of(self.draft.root()), types, moves);

        let mut service = Value::map([(
            "substitution_mappings",
            Value::map([("node_type", Value::text(type_name))]),
        )]);
        let definer = Definer::new(model, entry.id);
        for (name, property) in &model.types[type_id].members.properties {
            service.put(
                &["substitution_mappings", "properties", name],
                mapped_parameter(name, version),
            );
            service.put(&["inputs", name], definer.validated(&[&property.schema])?);
            if !property.is_required {
                service.put(&["inputs", name, "required"], Value::literal(false));
            }
        }
        service.put(&["node_templates"], Value::map([]));
        split.implementation.put(&[version.service_keyname()], service);
        let stem = snake_case(type_name.rsplit([':', '.']).next().unwrap_or(type_name));
        let path = project.free_path(&entry.path, &file_stem(&stem));
        let moved = split.types.as_ref().map_or(String::new(), |(types, _)| {
            format!(
                " The types have moved to `{}`, which both files import.",
                path::file_name(types)
            )
        });
        self.change.notice = Some(format!("Started `{}`.{moved}", path::file_name(&path)));
        self.write_split(split, path, false)
    }

    /// With `takes_text`, the implementation is cut from the entry file's text, so that its nodes keep their comments.
    pub fn write_split(
        &mut self,
        Split {
            entry,
            types,
            implementation,
            comments,
        }: Split,
        path: String,
        takes_text: bool,
    ) -> Done {
        let (file, text, root) = (self.model.entry(), self.draft.text(), self.draft.root());
        // The comment at the head of the file is about the file, and stays with it.
        let first = root
            .entries()
            .first()
            .map_or(0, |first| line_start(text, first.key.span().start()));
        let cut = |data: Value, keeps_service: bool, comments: &[AnchoredComment]| -> Done<Source> {
            let mut draft = Draft::new(file.id, &text[first..], Reach::Here, CUSTOMARY_ORDER)?;
            if !keeps_service {
                draft.revise(|old| _ = old.take(&Path::of(&[self.model.entry_version().service_keyname()])))?;
            }
            draft.revise(|old| *old = data.ordered(CUSTOMARY_ORDER))?;
            draft.add_comments(comments);
            Ok(file.source.edited(draft.text()))
        };
        let types = types
            .map(|(path, data)| Ok::<_, EditError>((path, cut(data, false, &[])?)))
            .transpose()?;
        let implementation = cut(implementation, takes_text, &comments)?;
        self.change
            .files
            .extend(types.into_iter().chain([(path.clone(), implementation)]));
        self.change.implementation = Some(path);
        Ok(self.draft.revise(|old| *old = entry)?)
    }
}

/// The positions of the imports that bring a type which one of the entry file's own hides. Once those have moved, these
/// may come only through the same file.
fn hidden_imports(model: SemanticModel) -> Vec<usize> {
    let (scope, entry) = (&model.types.scope, model.entry());
    let is_hidden = |file: &&Arc<File>| {
        entry.document().types.iter().any(|definition| {
            file.document()
                .type_position(definition.kind, &definition.name)
                .is_some()
        })
    };
    let imports = scope
        .imports(entry.id)
        .enumerate()
        .filter(|(_, (import, _))| import.prefix.is_none());
    imports
        .filter(|(_, (_, resolution))| scope.merged(resolution.files()).iter().any(is_hidden))
        .map(|(position, _)| position)
        .collect()
}

/// A name as part of a file's name.
pub(super) fn file_stem(name: &str) -> String {
    name.chars()
        .map(|character| {
            if character.is_alphanumeric() || character == '_' {
                character
            } else {
                '-'
            }
        })
        .collect()
}
