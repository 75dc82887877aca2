//! Adding, removing and renaming the files of a design.

use super::EditError;
use super::editor::{Done, invalid};
use super::moved_paths::Move;
use crate::grammar::VERSION;
use crate::model::Document;
use crate::project::path::is_within;
use crate::project::{Design, Intake, Settings, path};
use crate::text::{FileId, Source};

impl Design {
    fn check_new_path(&self, new: &str) -> Done {
        let taken = self
            .files
            .keys()
            .chain(self.binaries.keys())
            .find(|other| is_within(other, new) || is_within(new, other));
        match taken {
            _ if new.is_empty()
                || new != path::join("", new)
                || new.starts_with("..")
                || new.contains(['\\', ':'])
                || new.contains(char::is_control) =>
            {
                invalid("a path is made of names with `/` between them, and stays inside the project")
            }
            Some(own) if own.len() > new.len() => {
                invalid(format!("`{new}` is a folder; end the path with the name of the file"))
            }
            Some(own) => invalid(format!("there is a file `{own}` already")),
            None => Ok(()),
        }
    }

    /// This design with a new file. A YAML file starts with the version of TOSCA that the open file has.
    pub fn added(&self, new: &str) -> Result<Self, EditError> {
        self.check_new_path(new)?;
        let open = Document::read(FileId(0), self.files.get(&self.entry).map_or("", Source::text));
        let version = open
            .root
            .as_ref()
            .and_then(|root| root.get(VERSION)?.text())
            .unwrap_or("tosca_2_0");
        let text = match new {
            _ if path::file_name(new) == Settings::FILE_NAME => Settings::EMPTY.to_owned(),
            _ if path::is_yaml(new) => format!("{VERSION}: {version}\n"),
            _ => String::new(),
        };
        let mut design = self.clone();
        design.files.insert(new.to_owned(), text.as_str().into());
        Ok(design)
    }

    /// This design without a file, or a folder and all in it. Manifests no longer list them. What imports them is left
    /// as it is.
    pub fn removed(&self, old: &str) -> Result<Self, EditError> {
        let layout = path::is_yaml(old).then(|| Self::layout_path(old));
        let is_gone = |path: &str| is_within(path, old) || layout.as_deref() == Some(path);
        let mut design = self.clone();
        design.revise_manifests(|manifest| manifest.without_files(is_gone));
        // A signature that covered the files is void without them, and its record is kept so that an export can say so.
        let integrity_records = std::mem::take(&mut design.integrity_records);
        design.retain_files(|path| !is_gone(path));
        design.integrity_records = integrity_records;
        design
            .reopen()
            .map_or_else(|| invalid("a project keeps at least one YAML file"), |()| Ok(design))
    }

    /// Opens another file if the open one is gone. None if there is no other.
    pub fn reopen(&mut self) -> Option<()> {
        let main = Some(self.main()).filter(|main| self.files.contains_key(main));
        if !self.files.contains_key(&self.entry) {
            self.entry = main.or_else(|| Intake::from_iter(self.files.clone()).entry())?;
        }
        Some(())
    }

    /// This design with a file, or a folder and all in it, at another path. Each path that led to them, or from them to
    /// other files, still does.
    pub fn moved(&self, old: &str, new: &str) -> Result<Self, EditError> {
        self.check_new_path(new)?;
        let (old_layout, new_layout) = (Self::layout_path(old), Self::layout_path(new));
        let has_layout = self.laid_out().iter().any(|(service, _)| service == old) && !self.has(&new_layout);
        let place = |path: &str| match path.strip_prefix(old) {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("{new}{rest}"),
            _ if has_layout && path == old_layout => new_layout.clone(),
            _ => path.to_owned(),
        };
        let mut design = Move::new(self, &place).apply()?;
        for (service, layout) in design.laid_out() {
            if design.choices.has_any(&service) {
                design.files.insert(layout, design.layout_file(&service));
            }
        }
        Ok(design)
    }
}
