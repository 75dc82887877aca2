//! Sorts the files of a project by how the page shows them.

use tela_core::{Design, Package, Settings};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A file that opens on the canvas.
    Tosca,
    /// A `*.layout.yaml`. Tela writes it, and the user can only read it.
    Layout,
    /// A `tela.yaml`.
    Settings,
    /// Any other text, such as a script, a playbook or a manifest.
    Script,
    /// A file that is not text. A path that the design lacks also counts as one.
    Binary,
}

impl FileKind {
    pub fn of(design: &Design, path: &str) -> Self {
        match design.contents.texts.get(path).map(|source| source.text()) {
            None => Self::Binary,
            Some(_) if path == design.entry => Self::Tosca,
            Some(_) if path.ends_with(".layout.yaml") => Self::Layout,
            Some(text) if Settings::is_settings_file(path, text) => Self::Settings,
            Some(text) if Package::is_yaml(path) && Package::is_tosca(text) => Self::Tosca,
            Some(_) => Self::Script,
        }
    }
}
