//! Makes the types, functions and repositories of the implementations available in the result, without name clashes.
//!
//! 1. The definitions in an implementation's own file are copied into the result.
//! 2. Its imports become imports of the result ([`imports`]). If the names of an import would clash, a file is copied
//!    instead, and a profile goes into a namespace.
//! 3. A copy that equals a definition which the result has already is dropped. One that has only the same name is
//!    renamed: a second `Server`, from `small.yaml`, becomes `small.Server`.
//! 4. Each reference to a renamed definition, and each relative path, gets a new spelling ([`references`]).

mod imports;
mod references;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use tela_text::collections::IndexMap;
use tela_text::{FileId, Span, path};
use tela_tosca::ast::TypeKind;
use tela_tosca::project::{File, TypeId};
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Entry, Name, Node, Path, Step, Value};

/// What the result does about imports of the project's own files.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum ProjectImports {
    /// The result imports the files.
    #[default]
    Keep,
    /// The result has a copy of their definitions.
    Inline,
}

/// The definitions and imports of the result, and the new spelling of each name that refers to them.
#[derive(Default)]
pub(super) struct DefinitionTable {
    pub project_imports: ProjectImports,
    /// The path of the entry file. All paths in the result are relative to its folder.
    entry_path: String,

    /// Everything that the result imports.
    imports: Vec<imports::ResultImport>,
    /// The items that are appended to the `imports` of the entry file.
    added_imports: Vec<Value>,
    /// The positions of the items that are removed from those `imports`, since their definitions are copied.
    dropped_imports: Vec<usize>,

    /// The definitions that the result can name without a namespace.
    visible: HashMap<DefinitionKey, Node>,
    /// The definitions that are added to the entry file.
    copies: Vec<(DefinitionKey, Value)>,
    /// The files whose definitions the result contains, including the entry file.
    copied_files: IndexMap<FileId, Arc<File>>,
    /// The places of the names of the definitions in `copies`. A duplicate that was dropped is not among them.
    copied_names: HashSet<Span>,
    /// The result's name for each definition that was copied or went into a namespace, by the place of its old name.
    new_names: HashMap<Span, String>,

    /// The new text of each scalar that names a type, a function, a repository or a local file.
    spellings: HashMap<Span, String>,
    /// The definition that each name of a template, a group or the like refers to. The key is the entry file of the
    /// service and the place of the name.
    template_references: HashMap<(FileId, Span), Span>,
}

/// Identifies a definition in a file, such as `node_types` and `Server`.
#[derive(PartialEq, Eq, Hash)]
struct DefinitionKey {
    section: &'static str,
    name: String,
}

/// A type, a function or a repository, as it is written in a file.
#[derive(Clone, Copy)]
struct WrittenDefinition<'a> {
    section: &'static str,
    entry: &'a Entry,
}

impl<'a> WrittenDefinition<'a> {
    fn name(self) -> &'a str {
        self.entry.key.text().unwrap_or_default()
    }

    fn name_span(self) -> Span {
        self.entry.key.span()
    }

    fn key(self) -> DefinitionKey {
        DefinitionKey {
            section: self.section,
            name: self.name().to_owned(),
        }
    }
}

impl DefinitionTable {
    /// Builds the table for the outermost service, `root`, and all implementations below it.
    pub fn new<'a>(
        root: SemanticModel,
        implementations: impl Iterator<Item = SemanticModel<'a>>,
        project_imports: ProjectImports,
    ) -> Self {
        let entry = root.entry();
        let mut table = Self {
            project_imports,
            entry_path: entry.path.clone(),
            visible: definitions_in(entry)
                .map(|definition| (definition.key(), definition.entry.value.clone()))
                .collect(),
            ..Self::default()
        };
        table.copied_files.insert(entry.id, root.types.scope.entry().clone());
        table.add_imports_of_entry_file(root);
        table.update_spellings(root, entry, &[]);

        let mut seen = HashSet::new();
        for model in implementations {
            if seen.insert(model.entry().id) {
                table.copy_file(model, model.entry());
                table.index_template_references(model);
            }
        }
        table.index_template_references(root);
        table
    }

    /// The data of the entry file, with the result's imports and copied definitions. Its service is not flattened yet.
    pub fn write_into_entry_file(&self, root: SemanticModel) -> Value {
        let mut file = match &root.entry().document().root {
            Some(node) => self.with_new_spellings(node),
            None => Value::Null,
        };

        let imports = Path::of(&["imports"]);
        for &position in self.dropped_imports.iter().rev() {
            file.take(&imports.join(position));
        }
        for import in &self.added_imports {
            file.push(&["imports"], import.clone());
        }
        if !self.dropped_imports.is_empty() && file.get("imports").is_some_and(Value::is_null_or_empty) {
            file.take(&imports);
        }

        for (key, definition) in &self.copies {
            file.set_at_keys(&[key.section, &key.name], definition.clone());
        }
        file
    }

    /// The result's name for a definition, if it was copied or went into a namespace.
    pub fn new_name(&self, definition: &Name) -> Option<&str> {
        self.new_names.get(&definition.span()).map(String::as_str)
    }

    /// The result's name for the type `id` of the service `model`.
    pub fn type_name(&self, root: SemanticModel, model: SemanticModel, id: TypeId) -> String {
        let name = model.types.name(id);
        if let Some(new_name) = self.new_name(name) {
            return new_name.to_owned();
        }

        let kind = model.types.scope.definition(id).kind;
        let name_in = |service: SemanticModel| {
            let counterpart = service.types.scope.counterpart(&model.types.scope, id)?;
            service.visible_types(kind).swap_remove(&counterpart)
        };
        name_in(root)
            .or_else(|| name_in(model))
            .unwrap_or_else(|| name.to_string())
    }

    /// The files whose definitions the result contains, including the entry file.
    pub fn copied_files(&self) -> impl Iterator<Item = &Arc<File>> {
        self.copied_files.values()
    }

    /// Translates a path that leads into a definition of `file` to the path in the result's copy of that definition.
    /// Returns `None` if the definition was not copied.
    pub fn path_in_copy(&self, file: &File, path: &Path) -> Option<Path> {
        let [Step::Key(section), Step::Key(name), rest @ ..] = &path.0[..] else {
            return None;
        };
        let name_span = file.document().root.as_ref()?.get(section)?.entry(name)?.key.span();
        if !self.copied_names.contains(&name_span) {
            return None;
        }
        let new_name = self.new_names.get(&name_span)?;
        Some(Path::of(&[section, new_name]).concat(&Path(rest.to_vec())))
    }

    /// Copies the definitions of a file into the result, so that the names in them keep their meanings.
    fn copy_file(&mut self, model: SemanticModel, file: &File) {
        let scope = &model.types.scope;
        if self.copied_files.insert(file.id, scope.file(file.id).clone()).is_some() {
            return;
        }

        let mut namespaces = Vec::new();
        for (import, resolution) in scope.imports(file.id) {
            namespaces.extend(self.add_import(model, import, resolution));
        }

        // A definition duplicates one of the result only if the definitions that it refers to are duplicates too. So
        // start by taking all for duplicates, and rename those that differ until no more do.
        let mut duplicates: Vec<WrittenDefinition> = definitions_in(file).collect();
        let mut distinct = Vec::new();
        loop {
            self.update_spellings(model, file, &namespaces);
            let differing: Vec<WrittenDefinition> = duplicates
                .extract_if(.., |definition| !self.is_duplicate(*definition))
                .collect();
            if differing.is_empty() {
                break;
            }
            for &definition in &differing {
                let name = self.name_for_copy(model, file, definition);
                let key = DefinitionKey {
                    section: definition.section,
                    name: name.clone(),
                };
                self.visible.insert(key, definition.entry.value.clone());
                self.new_names.insert(definition.name_span(), name);
            }
            distinct.extend(differing);
        }

        for definition in duplicates {
            self.new_names
                .insert(definition.name_span(), definition.name().to_owned());
        }
        for definition in distinct {
            let name = self.new_names[&definition.name_span()].clone();
            let key = DefinitionKey {
                section: definition.section,
                name,
            };
            self.copied_names.insert(definition.name_span());
            self.copies
                .push((key, self.with_new_spellings(&definition.entry.value)));
        }
    }

    /// Whether the result has an equal definition under the same name.
    fn is_duplicate(&self, definition: WrittenDefinition) -> bool {
        self.visible.get(&definition.key()).is_some_and(|existing| {
            self.with_new_spellings(existing) == self.with_new_spellings(&definition.entry.value)
        })
    }

    /// The first unused name among `Server`, `small.Server`, `small.Server2` and so on, for `Server` in `small.yaml`.
    fn name_for_copy(&self, model: SemanticModel, file: &File, definition: WrittenDefinition) -> String {
        let section = definition.section;
        let kind = TypeKind::ALL.into_iter().find(|kind| kind.keyname() == section);
        let is_free = |name: &String| {
            // In 1.x, a type named `Compute` would hide `tosca.nodes.Compute` from the other services.
            let hides_normative_type = kind.is_some_and(|kind| model.types.scope.full_name(kind, name).is_some());
            !hides_normative_type
                && !self.visible.contains_key(&DefinitionKey {
                    section,
                    name: name.clone(),
                })
        };

        let name = definition.name();
        let qualified = format!("{}.{name}", path::stem(&file.path));
        let numbered = (2..).map(|number| format!("{qualified}{number}"));
        let mut candidates = [name.to_owned(), qualified.clone()].into_iter().chain(numbered);
        candidates.find(is_free).unwrap_or_default()
    }
}

/// The types, functions and repositories that a file defines.
fn definitions_in(file: &File) -> impl Iterator<Item = WrittenDefinition<'_>> {
    let document = file.document();
    let top_level = TypeKind::ALL
        .into_iter()
        .map(TypeKind::keyname)
        .chain(["functions", "repositories"])
        .flat_map(move |section| definitions_in_section(document.root.as_ref(), section));
    top_level.chain(definitions_in_section(document.service_node(), "functions"))
}

fn definitions_in_section<'a>(
    parent: Option<&'a Node>,
    section: &'static str,
) -> impl Iterator<Item = WrittenDefinition<'a>> {
    let entries = parent
        .and_then(|parent| parent.get(section))
        .map_or(&[][..], Node::entries);
    entries.iter().map(move |entry| WrittenDefinition { section, entry })
}
