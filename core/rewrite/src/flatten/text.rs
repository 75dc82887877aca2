//! Produces the text of the result from its data, and loads that text as a service in order to check it.

use tela_text::collections::IndexSet;
use tela_text::path;
use tela_tosca::grammar::CUSTOMARY_ORDER;
use tela_tosca::substitution::ROOT_INSTANCE;
use tela_tosca::topology::{SemanticModel, ServiceData};
use tela_yaml::{Draft, Reach, Value};

use super::comments::comments_to_add;
use super::definitions::ProjectImports;
use super::local_files::local_files;
use super::{FlattenError, FlattenResult, Flattened, Flattener};

impl Flattener<'_> {
    /// Writes the result, and compares it with the original.
    pub(super) fn run(mut self) -> FlattenResult<Flattened> {
        let model = self.tree.model(ROOT_INSTANCE);
        let entry = model.entry();

        let data = self.result_data()?;
        let source = entry.source.with_text(self.splice_into_entry_file(data)?.text());

        let mut project = model.catalog.project.clone();
        let path = project.unused_path(&entry.path, &format!("{}-flat", path::stem(&entry.path)));
        project.insert(&path, source.clone());
        let service = ServiceData::new(&project, project.file(&path).ok_or_else(FlattenError::unreadable)?);
        let result_model = service.model(model.catalog);

        Ok(Flattened {
            path,
            source,
            substitutions: self.substitutions(),
            needed_files: needed_files(result_model),
            meaning_changes: self.meaning_changes(result_model),
            notes: self.notes.into_iter().collect(),
        })
    }

    /// The name of each abstract node, with the path of its implementation.
    fn substitutions(&self) -> Vec<(String, String)> {
        let tree = self.tree;
        let mut substitutions = Vec::new();
        for instance in tree.instances() {
            if let Some(abstract_node) = tree.parent(instance) {
                let path = tree.model(instance).entry().path.clone();
                substitutions.push((tree.flat_node_name(abstract_node).to_owned(), path));
            }
        }
        substitutions
    }

    /// The whole new file as data.
    fn result_data(&mut self) -> FlattenResult<Value> {
        let model = self.tree.model(ROOT_INSTANCE);
        let has_abstract_nodes = self.tree.inner_models().next().is_some();
        if !has_abstract_nodes {
            return match self.definitions.project_imports {
                ProjectImports::Inline => Ok(self
                    .definitions
                    .write_into_entry_file(model)
                    .with_key_order(CUSTOMARY_ORDER)),
                ProjectImports::Keep => {
                    let root = model.entry().document().root.as_ref();
                    root.map(Value::of).ok_or_else(FlattenError::unreadable)
                }
            };
        }

        let first_pass = self.write_file()?;
        if self.renamed_workflow_inputs.is_empty() {
            return Ok(first_pass);
        }
        // The first pass has found workflow inputs that need new names. The second pass also uses those names where
        // the inputs are read and passed.
        self.write_file()
    }

    /// Edits the text of the entry file until it says `data`, so that its comments and formatting survive.
    fn splice_into_entry_file(&mut self, data: Value) -> FlattenResult<Draft> {
        let entry = self.tree.model(ROOT_INSTANCE).entry();
        let mut draft = entry.draft(Reach::Here).map_err(|_| FlattenError::unreadable())?;

        // If the text cannot be spliced, writing the data from scratch is still correct. Only the comments are lost.
        if draft.revise(|old| *old = data.clone()).is_err() {
            draft = Draft::new(entry.id, "", Reach::Here, CUSTOMARY_ORDER).map_err(|_| FlattenError::unreadable())?;
            draft
                .revise(|old| *old = data)
                .map_err(|_| FlattenError::new("the result cannot be written as YAML"))?;
            self.note("the comments and the formatting of the file could not be kept".to_owned());
        }

        draft.add_comments(&comments_to_add(self.tree, &self.definitions, draft.root()));
        Ok(draft)
    }
}

/// The paths of the files that a service imports, followed by those of the project's scripts that it names.
fn needed_files(model: SemanticModel) -> Vec<String> {
    let scope = &model.types.scope;
    let imported = scope.files().skip(1).map(|file| file.path.clone());
    let scripts = scope
        .files()
        .flat_map(|file| local_files(model, file))
        .map(|local_file| local_file.path)
        .filter(|path| scope.project.contains(path));

    let paths: IndexSet<String> = imported.chain(scripts).collect();
    paths.into_iter().collect()
}
