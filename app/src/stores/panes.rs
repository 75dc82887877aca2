//! Which panes are open, and which file the text pane shows.

use leptos::prelude::*;
use tela_core::{Region, Source};

use super::document::DocumentStore;
use super::leak;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeftTab {
    Palette,
    Files,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RightTab {
    Inspector,
    Yaml,
}

/// A file that the text pane shows.
#[derive(Clone)]
pub struct TextFile {
    pub path: String,
    pub source: Source,
}

pub struct PaneStore {
    document: &'static DocumentStore,
    /// The tab of the left pane, or `None` while that is folded.
    pub left: RwSignal<Option<LeftTab>>,
    /// The tab of the right pane, or `None` while that is folded.
    pub right: RwSignal<Option<RightTab>>,
    pub shows_problems: RwSignal<bool>,
    /// Whether the tree of types takes the place of the canvas.
    pub shows_types: RwSignal<bool>,
    /// Whether the table of nodes does, unless the tree of types is shown.
    pub shows_table: RwSignal<bool>,
    pub shows_welcome: RwSignal<bool>,
    /// The text pane selects this region and then clears it.
    pub region_to_select: RwSignal<Option<Region>>,
    /// The path of a file that the text pane shows in place of the open file, such as a script.
    side_file: RwSignal<Option<String>>,
    /// The built-in file that was last shown. The design does not have its text.
    built_in_file: RwSignal<Option<TextFile>>,
}

impl PaneStore {
    /// Without `starts_open`, the side panes and the problem list start folded.
    pub fn new(document: &'static DocumentStore, starts_open: bool) -> &'static Self {
        leak(Self {
            document,
            left: RwSignal::new(starts_open.then_some(LeftTab::Palette)),
            right: RwSignal::new(starts_open.then_some(RightTab::Inspector)),
            shows_problems: RwSignal::new(starts_open),
            shows_types: RwSignal::default(),
            shows_table: RwSignal::default(),
            shows_welcome: RwSignal::default(),
            region_to_select: RwSignal::default(),
            side_file: RwSignal::default(),
            built_in_file: RwSignal::default(),
        })
    }

    /// The file that the text pane shows in place of the open file. It is `None` too if an undo has removed it.
    pub fn side_file(&self) -> Option<TextFile> {
        let path = self.side_file.get()?;
        let source = self.document.design().contents.texts.get(&path).cloned();
        match source {
            Some(source) => Some(TextFile { path, source }),
            None => self.built_in_file.get().filter(|file| file.path == path),
        }
    }

    /// The file that the text pane shows.
    pub fn shown_file(&self) -> TextFile {
        self.side_file().unwrap_or_else(|| TextFile {
            path: self.document.entry(),
            source: self.document.source(),
        })
    }

    /// Shows a tab of the right pane. The text pane goes back to the open file.
    pub fn show_right(&self, tab: RightTab) {
        self.close_side_file();
        self.right.set(Some(tab));
    }

    /// Shows the open file in the text pane, and selects a region of it.
    pub fn show_region(&self, region: Region) {
        self.show_right(RightTab::Yaml);
        self.region_to_select.set(Some(region));
    }

    pub fn show_side_file(&self, path: String) {
        self.side_file.set(Some(path));
        self.right.set(Some(RightTab::Yaml));
    }

    /// Makes the text of a built-in file available to [`Self::show_side_file`].
    pub fn set_built_in_file(&self, file: TextFile) {
        self.built_in_file.set(Some(file));
    }

    pub fn close_side_file(&self) {
        self.side_file.set(None);
    }
}
