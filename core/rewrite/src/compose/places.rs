//! Which entry of a Compose file is which entry of its TOSCA file. Each comment follows the entry that it is about.

use tela_text::FileId;
use tela_text::collections::HashMap;
use tela_yaml::{Draft, Node, Path, Reach, Step, Value, attached_comments};

/// The paths of one value in the two files.
#[derive(Clone, Debug, Default)]
pub(super) struct Place {
    pub compose: Path,
    pub tosca: Path,
}

impl Place {
    /// The place of a child that both files have under the same key or index.
    pub fn join(&self, step: impl Into<Step>) -> Self {
        let step = step.into();
        Self {
            compose: self.compose.join(step.clone()),
            tosca: self.tosca.join(step),
        }
    }

    /// The place of a child that the files have under different steps.
    pub fn join_each(&self, compose: impl Into<Step>, tosca: impl Into<Step>) -> Self {
        Self {
            compose: self.compose.join(compose),
            tosca: self.tosca.join(tosca),
        }
    }

    /// The same place in the Compose file, with one more key in the TOSCA file.
    pub fn under(&self, tosca_key: &str) -> Self {
        Self {
            compose: self.compose.clone(),
            tosca: self.tosca.join(tosca_key),
        }
    }

    /// The steps in the Compose file from the entry of the service, the network or the like.
    pub fn steps_in_node(&self) -> &[Step] {
        self.compose.0.get(2..).unwrap_or_default()
    }
}

/// The new paths of some entries of the file that is being translated. What is inside an entry moves with it.
#[derive(Default)]
pub(super) struct Moves(HashMap<Path, Path>);

impl Moves {
    pub fn add(&mut self, from: &Path, to: &Path) {
        self.0.insert(from.clone(), to.clone());
    }

    /// The new path of an entry. One that is in nothing that has moved goes to the top of the file.
    fn new_path(&self, old: &Path) -> Path {
        let moved = |length: usize| Some(self.0.get(&old.prefix(length))?.concat(&Path(old.0[length..].to_vec())));
        (1..=old.len()).rev().find_map(moved).unwrap_or_default()
    }

    /// Writes the new file, with the comments of the old one, and with empty lines between the entries of `sections`.
    pub fn write(&self, data: &Value, sections: &[Path], old_text: &str, old_root: &Node) -> String {
        let text = data.to_yaml();
        let Ok(mut draft) = Draft::new(FileId(0), &text, Reach::Here, &[]) else {
            // The data is past one of the parser's limits, which whoever reads the text reports.
            return text;
        };
        let first_key = old_root.entries().first().and_then(|entry| entry.key.text());
        let first_entry = Path::of(first_key.as_slice());
        let mut comments = attached_comments(old_text, old_root);
        for comment in &mut comments {
            let is_header = comment.path == first_entry && !comment.is_trailing;
            comment.path = if is_header {
                Path::default()
            } else {
                self.new_path(&comment.path)
            };
            comment.is_trailing &= !comment.path.is_empty();
        }
        draft.separate_entries(sections);
        draft.add_comments(&comments);
        draft.text().to_owned()
    }
}
