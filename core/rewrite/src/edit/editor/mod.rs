//! The [`Editor`]: one edit in progress, and the operations that several handlers need.
//!
//! This file opens and finishes an edit. The others add methods to the editor:
//!
//! - `lookups` finds nodes, relationships, mappings and types by name, or refuses the edit.
//! - `names` invents free names and checks the names that a user enters.
//! - `paths` says where things are written, and reads or removes what is there.
//! - `holders` and `assignments` have the `prepare_…` methods. They return the path to write at, after changing the
//!   draft so that the path exists, as by expanding a short notation.

mod assignments;
mod holders;
mod lookups;
mod names;
mod paths;

pub(super) use lookups::{editable_type, is_builtin_type};
use tela_tosca::project::{File, ProjectFiles, TypeId};
use tela_tosca::topology::SemanticModel;
use tela_yaml::{Draft, DraftError, Reach, Value};

use super::change::PendingChange;
use super::error::{EditError, EditResult, invalid};
use super::request::NameKind;

/// One edit in progress. A handler reads `model`, changes `draft`, and notes any other results in `change`.
pub(super) struct Editor<'a> {
    /// The service as it was before the edit. It does not follow the changes to the draft.
    pub model: SemanticModel<'a>,
    /// The file that is being edited, as it was before the edit. For most edits it is the entry file.
    pub file: &'a File,
    /// The text of `file` with the changes made so far.
    pub draft: Draft,
    /// What to do when a value is shared through an alias, a merge key or `copy`.
    reach: Reach,
    /// The results so far, without the draft, which [`Self::finish`] adds.
    pub change: PendingChange,
}

/// Opens a draft of a TOSCA file or of the settings. Fails if the file cannot be read.
pub(super) fn open_draft(file: &File, reach: Reach) -> EditResult<Draft> {
    if file.document().root.is_none() && !file.is_settings() {
        return Err(EditError::Unreadable);
    }
    Ok(file.draft(reach)?)
}

impl<'a> Editor<'a> {
    pub fn new(model: SemanticModel<'a>, file: &'a File, reach: Reach) -> EditResult<Self> {
        Ok(Self {
            model,
            file,
            draft: open_draft(file, reach)?,
            reach,
            change: PendingChange::default(),
        })
    }

    /// Ends the edit, and returns all that it has changed.
    pub fn finish(self) -> EditResult<PendingChange> {
        self.require_no_inherited_definition_replaced()?;
        let mut change = self.change;
        record_draft(&mut change, self.file, &self.draft);

        // The trial values are edited like a file, but they are no file of the project and are returned separately.
        if let Some(trial_file) = &self.model.types.scope.trial {
            for (_, values) in change.files.extract_if(.., |(path, _)| *path == trial_file.path) {
                change.trial_values = Some(values);
            }
        }
        Ok(change)
    }

    /// Refuses a draft that has begun to define a node or an input which the service inherits from a parent service.
    /// Even a partial definition would replace the inherited one as a whole.
    fn require_no_inherited_definition_replaced(&self) -> EditResult {
        if self.file.id != self.model.entry().id {
            return Ok(());
        }
        for kind in [NameKind::Node, NameKind::Input] {
            for name in kind.defined_names(self.model.topology) {
                let is_inherited = self.model.inherited_from(name).is_some();
                if is_inherited && self.is_in_draft(kind, name) {
                    self.require_not_inherited(name)?;
                }
            }
        }
        Ok(())
    }

    /// Sets the notice for the user, in place of any earlier one.
    pub fn set_notice(&mut self, notice: impl Into<String>) {
        self.change.notice = Some(notice.into());
    }

    /// Changes any file. A file other than [`Self::file`] can be changed only once in an edit.
    pub fn edit_file(&mut self, file: &File, edit: impl FnOnce(&mut Draft) -> Result<(), DraftError>) -> EditResult {
        if file.id == self.file.id {
            return Ok(edit(&mut self.draft)?);
        }
        let mut draft = open_draft(file, self.reach)?;
        edit(&mut draft)?;
        record_draft(&mut self.change, file, &draft);
        Ok(())
    }

    /// Changes the definition of a node type, in whichever file it is. `edit` gets the data of that whole file, and the
    /// keys that lead to the type.
    pub fn edit_node_type(&mut self, id: TypeId, edit: impl FnOnce(&mut Value, &[&str])) -> EditResult {
        let name = self.model.types.name(id);
        let file = self.model.types.scope.file(name.span().file);
        self.edit_file(file, |draft| draft.revise(|data| edit(data, &["node_types", name])))
    }

    /// A copy of `project` with the files as they would be if the edit ended here.
    pub fn applied_to(&self, project: &ProjectFiles) -> ProjectFiles {
        let mut project = project.clone();
        for (path, source) in &self.change.files {
            project.insert(path, source.clone());
        }
        project.insert(&self.file.path, self.draft.text());
        project
    }

    /// Parses a value that comes with an edit as YAML. A value of one line is written on one line again.
    pub fn parse_value(&self, yaml: &str) -> EditResult<Value> {
        let value = match tela_yaml::parse(self.model.entry().id, yaml) {
            Ok(tree) => Value::of(&tree.root),
            Err(error) => return invalid(error.message),
        };
        let is_block = yaml.contains('\n') || yaml.starts_with('-');
        Ok(if is_block { value } else { value.in_flow() })
    }
}

/// Adds the text of a draft to a change, unless it is the same as the text of its file.
fn record_draft(change: &mut PendingChange, file: &File, draft: &Draft) {
    if draft.text() != file.source.text() {
        change
            .files
            .push((file.path.clone(), file.source.with_text(draft.text())));
    }
}
