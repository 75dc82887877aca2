//! The logic of the document store, without signals.

use tela_core::resolved::MeaningChange;
use tela_core::{Design, Source, SubstitutionStep};

use super::history::{Direction, History, Run};

/// Counts the changes that make an analysis out of date. A reply about an earlier revision is stale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Revision(u64);

impl Revision {
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// What a change of the document has made out of date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Invalidated {
    /// Only things that the core does not analyse have changed, such as positions.
    Nothing,
    Analysis,
    /// Another file is open, so everything that is known of the previous one is out of date.
    OpenFile,
}

/// What the banner says of a flattened service that is shown in place of the design.
#[derive(Clone, Debug, Default)]
pub struct Preview {
    /// How many abstract nodes were replaced.
    pub substituted: usize,
    /// A sentence for each thing that could not be carried over as it was.
    pub notes: Vec<String>,
    pub meaning_changes: Vec<MeaningChange>,
}

pub(super) struct Document {
    /// During a preview, this is a temporary copy that has the flattened service open.
    pub design: Design,
    pub revision: Revision,
    /// The revision at which the open file was opened.
    pub opened_at: Revision,
    pub history: History<Design>,
    /// The abstract nodes through which the open file was entered, the outermost first.
    pub substitution_path: Vec<SubstitutionStep>,
    /// The preview that is showing, and the design to go back to.
    pub preview: Option<(Preview, Design)>,
}

impl Document {
    /// A document with one nameless, empty file, which stands in until a project is opened.
    pub fn empty() -> Self {
        Self {
            design: Design::new("", [(String::new(), Source::from(""))].into()),
            revision: Revision::default(),
            opened_at: Revision::default(),
            history: History::default(),
            substitution_path: Vec::new(),
            preview: None,
        }
    }

    pub fn open_project(&mut self, design: Design) {
        self.design = design;
        self.history = History::default();
        self.substitution_path.clear();
        self.preview = None;
        self.mark_file_opened();
    }

    /// Records the design as an undo step. Changes of a preview are not recorded.
    pub fn record_step(&mut self, run: Option<Run>, now: f64) {
        if self.preview.is_none() {
            self.history.record(&self.design, run, now);
        }
    }

    pub fn apply(&mut self, change: impl FnOnce(&mut Design)) -> Invalidated {
        let entry_before = self.design.entry.clone();
        let inputs_before = analysis_inputs(&self.design);
        change(&mut self.design);

        if self.design.entry != entry_before {
            self.shorten_substitution_path();
            self.mark_file_opened();
            Invalidated::OpenFile
        } else if analysis_inputs(&self.design) != inputs_before {
            self.revision = self.revision.next();
            Invalidated::Analysis
        } else {
            Invalidated::Nothing
        }
    }

    fn mark_file_opened(&mut self) {
        self.revision = self.revision.next();
        self.opened_at = self.revision;
    }

    /// Opens a file. This counts as opening even if it is open already, since an implementation may lead to itself.
    pub fn open_file(&mut self, path: String) {
        self.history.end_run();
        if self.apply(|design| design.entry = path) != Invalidated::OpenFile {
            self.mark_file_opened();
        }
    }

    pub fn enter_implementation(&mut self, node: String, implementation: String) {
        self.substitution_path.push(SubstitutionStep {
            file: self.design.entry.clone(),
            node,
            implementation: implementation.clone(),
        });
        self.open_file(implementation);
    }

    /// Goes back to the file at a depth of the substitution path. Returns the node through which that file was left.
    pub fn leave_to(&mut self, depth: usize) -> Option<String> {
        let step = self.substitution_path.get(depth)?.clone();
        self.substitution_path.truncate(depth);
        self.open_file(step.file);
        Some(step.node)
    }

    /// Takes a substitution path from a link or a bookmark, unless it names a file that the design lacks.
    pub fn restore_substitution_path(&mut self, substitution_path: Vec<SubstitutionStep>) {
        if substitution_path
            .iter()
            .all(|step| self.design.contents.texts.contains_key(&step.file))
        {
            self.substitution_path = substitution_path;
            self.shorten_substitution_path();
        }
    }

    /// Keeps as much of the substitution path as leads to the open file.
    fn shorten_substitution_path(&mut self) {
        let last_step = self
            .substitution_path
            .iter()
            .rposition(|step| step.implementation == self.design.entry);
        self.substitution_path.truncate(last_step.map_or(0, |index| index + 1));
    }

    /// Moves one step in the history, and returns the design that the caller is to restore.
    pub fn step_history(&mut self, direction: Direction) -> Option<Design> {
        let current = &self.design;
        // Undo and redo both open the file in which the step was made.
        let snapshot = |target: &Design| {
            let mut snapshot = current.clone();
            snapshot.entry.clone_from(&target.entry);
            snapshot
        };
        let mut target = self.history.step(direction, snapshot)?;

        // The name and the way in which the design is looked at are no part of a step.
        target.name.clone_from(&current.name);
        target.options.is_strict = current.options.is_strict;
        for (path, shown) in &current.canvas.nesting {
            let nesting = target
                .canvas
                .nesting
                .entry(path.clone())
                .or_insert_with(|| shown.clone());
            nesting.is_on = shown.is_on;
            nesting.folded.clone_from(&shown.folded);
        }
        Some(target)
    }

    /// Shows a flattened service as one more file of a copy of the design, so that every pane can show it unchanged.
    pub fn start_preview(&mut self, preview: Preview, path: String, source: Source) {
        let original = self.design.clone();
        self.design.contents.texts.insert(path.clone(), source);
        self.design.canvas.layout.remove(&path);
        self.design.canvas.drawings.remove(&path);
        if let Some(values) = original.options.trial_values.get(&original.entry) {
            self.design.options.trial_values.insert(path.clone(), values.clone());
        }
        self.design.entry = path;
        self.preview = Some((preview, original));
        self.mark_file_opened();
    }

    pub fn end_preview(&mut self) {
        if let Some((_, original)) = self.preview.take() {
            self.design = original;
            self.mark_file_opened();
        }
    }
}

/// A copy of the parts of a design that an analysis depends on, besides the path of the open file.
fn analysis_inputs(design: &Design) -> impl PartialEq + use<> {
    (
        design.contents.texts.clone(),
        design.options.trial_values.clone(),
        design.options.choices.clone(),
        design.options.is_strict,
        design.contents.binaries.clone(),
        design.contents.left_out.clone(),
        design.card_values(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::design;

    fn document() -> Document {
        let mut document = Document::empty();
        document.open_project(design(&[("a.yaml", "a"), ("b.yaml", "b"), ("c.yaml", "c")]));
        document
    }

    fn edit(document: &mut Document, text: &str) -> Invalidated {
        document.record_step(None, 0.0);
        document.apply(|design| {
            design.contents.texts.insert(design.entry.clone(), text.into());
        })
    }

    fn entered_nodes(document: &Document) -> Vec<&str> {
        document
            .substitution_path
            .iter()
            .map(|step| step.node.as_str())
            .collect()
    }

    #[test]
    fn text_raises_the_revision_and_positions_do_not() {
        let mut document = document();
        let opened = document.revision;
        let moved = document.apply(|design| {
            design.positions_mut().insert("web".to_owned(), (1, 2));
        });
        assert_eq!((moved, document.revision), (Invalidated::Nothing, opened));
        assert_eq!(edit(&mut document, "a"), Invalidated::Nothing);
        assert_eq!(edit(&mut document, "new"), Invalidated::Analysis);
        assert_eq!((document.revision, document.opened_at), (opened.next(), opened));
    }

    #[test]
    fn undo_and_redo_open_the_file_of_the_step() {
        let mut document = document();
        edit(&mut document, "new");
        document.open_file("b.yaml".to_owned());

        let undone = document.step_history(Direction::Undo).unwrap();
        assert_eq!(
            (undone.entry.as_str(), undone.contents.texts["a.yaml"].text()),
            ("a.yaml", "a")
        );
        let redone = document.step_history(Direction::Redo).unwrap();
        assert_eq!(
            (redone.entry.as_str(), redone.contents.texts["a.yaml"].text()),
            ("a.yaml", "new")
        );
    }

    #[test]
    fn undo_keeps_the_name_and_the_view() {
        let mut document = document();
        edit(&mut document, "new");
        document.apply(|design| {
            design.name = "renamed".to_owned();
            design.options.is_strict = true;
            design.canvas.nesting.entry("a.yaml".to_owned()).or_default().is_on = true;
        });
        let undone = document.step_history(Direction::Undo).unwrap();
        assert_eq!(undone.name, "renamed");
        assert!(undone.options.is_strict && undone.folded().is_some());
    }

    #[test]
    fn leaving_returns_the_node_that_was_entered() {
        let mut document = document();
        document.enter_implementation("outer".to_owned(), "b.yaml".to_owned());
        document.enter_implementation("inner".to_owned(), "c.yaml".to_owned());
        assert_eq!(entered_nodes(&document), ["outer", "inner"]);

        assert_eq!(document.leave_to(1).as_deref(), Some("inner"));
        assert_eq!(
            (document.design.entry.as_str(), entered_nodes(&document)),
            ("b.yaml", vec!["outer"])
        );
        assert_eq!(document.leave_to(1), None);
    }

    #[test]
    fn opening_a_file_keeps_only_the_steps_that_lead_to_it() {
        let mut document = document();
        document.enter_implementation("outer".to_owned(), "b.yaml".to_owned());
        document.enter_implementation("inner".to_owned(), "c.yaml".to_owned());
        document.open_file("b.yaml".to_owned());
        assert_eq!(entered_nodes(&document), ["outer"]);
        document.open_file("a.yaml".to_owned());
        assert!(document.substitution_path.is_empty());
    }

    #[test]
    fn an_implementation_that_leads_to_itself_is_opened_again() {
        let mut document = document();
        let before = document.opened_at;
        document.enter_implementation("again".to_owned(), "a.yaml".to_owned());
        assert!(document.opened_at > before);
        assert_eq!(entered_nodes(&document), ["again"]);
    }

    #[test]
    fn a_preview_leaves_neither_a_file_nor_a_step() {
        let mut document = document();
        let original = document.design.clone();
        document.start_preview(Preview::default(), "flat.yaml".to_owned(), "flat".into());
        assert_eq!(document.design.entry, "flat.yaml");
        edit(&mut document, "changed");

        document.end_preview();
        assert_eq!(document.design, original);
        assert!(!document.history.can_step(Direction::Undo));
    }
}
