//! What an edit changes.

use serde::{Deserialize, Serialize};
use tela_text::{FileEdit, Source};
use tela_tosca::project::Choices;

use super::Subject;

/// The result of an edit. Nothing has happened until the caller applies it to its files.
///
/// `File` is how the change to one file is given. An edit returns [`FileEdit`]s, and a host that has the original
/// texts already needs only their [`TextEdit`](tela_text::TextEdit)s.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change<File = FileEdit> {
    /// The files that differ or are new, by path.
    pub files: Vec<(String, File)>,
    /// The trial values for the inputs, if they differ.
    pub trial: Option<Source>,
    /// The project's choices, if they differ.
    pub choices: Option<Choices>,
    /// The path of the implementation that the edit has started, which is among the files.
    pub implementation: Option<String>,
    /// What the edit made.
    pub created: Vec<Subject>,
    /// What else it did, in a sentence for the user.
    pub notice: Option<String>,
    /// What an edit that should keep the meaning could not keep. Show these to the user before storing the files.
    pub meaning_changes: Vec<tela_tosca::resolved::MeaningChange>,
    /// What a rename wrote besides the new name in order to keep the meaning, a sentence each. The notice has them too.
    pub remarks: Vec<String>,
}

/// A change that is still being worked out. It holds each file whole, since later steps of an edit read it again.
pub(super) type PendingChange = Change<Source>;

impl<File> Change<File> {
    /// Converts the change to each file, which is given with the path of the file.
    pub fn map_files<New>(self, convert: impl Fn(&str, File) -> New) -> Change<New> {
        let files = self.files.into_iter().map(|(path, file)| {
            let converted = convert(&path, file);
            (path, converted)
        });
        Change {
            files: files.collect(),
            trial: self.trial,
            choices: self.choices,
            implementation: self.implementation,
            created: self.created,
            notice: self.notice,
            meaning_changes: self.meaning_changes,
            remarks: self.remarks,
        }
    }
}

impl<File> Default for Change<File> {
    fn default() -> Self {
        Self {
            files: Vec::new(),
            trial: None,
            choices: None,
            implementation: None,
            created: Vec::new(),
            notice: None,
            meaning_changes: Vec::new(),
            remarks: Vec::new(),
        }
    }
}
