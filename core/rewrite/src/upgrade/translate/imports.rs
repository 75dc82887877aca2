//! Translates `imports`. A 2.0 processor finds a file only by its path or its URL, so an import by the name of an
//! archive, or by a path in a library, becomes a path from the importing file.

use tela_text::path;
use tela_tosca::ast::{Import, ImportSource};
use tela_tosca::dialect::Quirk;
use tela_tosca::grammar::sections::IMPORT;
use tela_tosca::project::ImportResolution;
use tela_yaml::{Node, Path, Value};

use super::{EntryAction, Translator, list_like};

impl Translator<'_> {
    pub(super) fn translate_imports(&mut self, list: &Node) -> EntryAction {
        let resolved = self.model.types.scope.imports(self.file.id);
        let mut items = Vec::new();
        for (item, (import, resolution)) in list.items().iter().zip(resolved) {
            items.extend(self.translate_import(item, import, resolution));
        }
        if items.is_empty() {
            EntryAction::Drop
        } else {
            EntryAction::Keep(list_like(list, items))
        }
    }

    /// Translates one item of `imports`. Returns `None` if the upgraded file does not need it.
    fn translate_import(&mut self, item: &Node, import: &Import, resolution: &ImportResolution) -> Option<Value> {
        let files = resolution.files();
        if files.iter().any(|file| self.types_to_copy.includes_file(file.id)) {
            return None;
        }

        let relative_path = files.first().map(|file| path::relative(&self.file.path, &file.path));
        let mut new_item = match (&import.source, resolution, relative_path) {
            // The archive of the normative types resolves to no file, and needs no import.
            (Some(ImportSource::Archive { .. }), ImportResolution::Found(_), None) => return None,
            (Some(ImportSource::Archive { .. }), _, Some(path)) => return Some(Value::Text(path)),
            (_, ImportResolution::InLibrary(..) | ImportResolution::BesideImporter(..), Some(path)) => {
                self.remark(
                    item,
                    format!("2.0 looks for a path in one place only, so this is now `{path}`"),
                );
                match import.prefix.as_deref() {
                    Some(prefix) => Value::map([("url", Value::Text(path)), ("namespace", Value::text(prefix))]),
                    None => Value::Text(path),
                }
            }
            _ => self.translate_section(&IMPORT, None, item),
        };
        // In such a dialect the names of imported types have no prefix, whatever the import says.
        if self.file.document().dialect.has(Quirk::OneNamespace) {
            new_item.take(&Path::of(&["namespace"]));
        }
        Some(new_item)
    }
}
