//! Which file is the main service of a design. It is the entry file of an exported CSAR, and need not be the open file.

use tela_tosca::project::{ENTRY_DEFINITIONS, META_PATHS, MetaFile};

use super::{Contents, Design};

impl Design {
    /// The path of the main service.
    ///
    /// It is the file that `TOSCA.meta` names, even if that is missing. Otherwise it is the file that was chosen, or else
    /// the open file.
    pub fn main_service(&self) -> String {
        let chosen = || {
            self.contents
                .main
                .clone()
                .filter(|path| self.contents.texts.contains_key(path))
        };
        self.contents
            .entry_in_meta()
            .or_else(chosen)
            .unwrap_or_else(|| self.entry.clone())
    }

    /// Makes a file the main service, also in `TOSCA.meta` if there is one.
    pub fn set_main_service(&mut self, path: &str) {
        self.contents.main = Some(path.to_owned());
        self.contents.set_entry_in_meta(path);
    }
}

impl Contents {
    /// The path that `Entry-Definitions` gives in `TOSCA.meta`.
    fn entry_in_meta(&self) -> Option<String> {
        META_PATHS.iter().find_map(|&meta_path| {
            let meta = MetaFile::read(self.texts.get(meta_path)?.text());
            Some(meta.get(ENTRY_DEFINITIONS)?.path())
        })
    }

    /// Replaces the value of `Entry-Definitions` in `TOSCA.meta`, and leaves the rest of its text.
    fn set_entry_in_meta(&mut self, entry: &str) {
        for meta_path in META_PATHS {
            let Some(source) = self.texts.get_mut(meta_path) else {
                continue;
            };
            let mut text = source.text().to_owned();
            // Going from the end keeps the ranges of the earlier values valid.
            for pair in MetaFile::read(source.text()).0.iter().rev() {
                if pair.key.eq_ignore_ascii_case(ENTRY_DEFINITIONS) {
                    text.replace_range(pair.range.clone(), entry);
                }
            }
            if text != source.text() {
                *source = source.with_text(&text);
            }
        }
    }
}
