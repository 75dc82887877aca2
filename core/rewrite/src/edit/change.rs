//! The result of an edit: the changes to the files, and what to tell the user about them.

use serde::{Deserialize, Serialize};
use tela_text::{FileEdit, Source};
use tela_tosca::project::Choices;
use tela_tosca::resolved::MeaningChange;

use super::request::Subject;

/// The result of an edit. Nothing has happened until the caller applies it to its files.
///
/// `File` is the form in which the change to one file is given. An edit returns [`FileEdit`]s. A host that already has
/// the original texts needs only their [`TextEdit`](tela_text::TextEdit)s, and gets them with [`Self::map_files`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change<File = FileEdit> {
    /// The files that are changed or new, each with its path.
    pub files: Vec<(String, File)>,
    /// The new trial values for the inputs, if the edit changed them.
    pub trial_values: Option<Source>,
    /// The project's new choices of implementations and targets, if the edit changed them.
    pub choices: Option<Choices>,
    /// The path of the implementation that the edit created, if any. The file itself is among [`Self::files`].
    pub implementation: Option<String>,
    /// The things that the edit created, for the designer to select.
    pub created: Vec<Subject>,
    /// Sentences that tell the user what the edit did besides the obvious.
    pub notice: Option<String>,
    /// Where an extraction could not keep the meaning. Show these to the user before storing the files.
    pub meaning_changes: Vec<MeaningChange>,
    /// One sentence for each thing that a rename had to write, besides the new name, to keep the meaning. The notice
    /// contains these sentences too.
    pub remarks: Vec<String>,
}

/// A change that is still being worked out. It holds each file whole, since later steps of an edit read it again.
pub(super) type PendingChange = Change<Source>;

impl<File> Change<File> {
    /// Converts the change of each file to another form. `convert` gets the path of the file and its change.
    pub fn map_files<New>(self, convert: impl Fn(&str, File) -> New) -> Change<New> {
        let files = self.files.into_iter().map(|(path, file)| {
            let converted = convert(&path, file);
            (path, converted)
        });
        Change {
            files: files.collect(),
            trial_values: self.trial_values,
            choices: self.choices,
            implementation: self.implementation,
            created: self.created,
            notice: self.notice,
            meaning_changes: self.meaning_changes,
            remarks: self.remarks,
        }
    }
}

// Deriving this would require `File: Default`.
impl<File> Default for Change<File> {
    fn default() -> Self {
        Self {
            files: Vec::new(),
            trial_values: None,
            choices: None,
            implementation: None,
            created: Vec::new(),
            notice: None,
            meaning_changes: Vec::new(),
            remarks: Vec::new(),
        }
    }
}
