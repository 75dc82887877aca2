//! Adding, removing and renaming the files of a design.

use tela_formats::design::Design;
use tela_text::path::is_within;
use tela_text::{FileId, Source, path};
use tela_tosca::ast::Document;
use tela_tosca::grammar::VERSION;
use tela_tosca::project::Settings;

use super::EditError;
use super::editor::{Done, invalid};
use super::moved_paths::Move;

fn check_new_path(original: &Design, new: &str) -> Done {
    let taken = original
        .contents
        .texts
        .keys()
        .chain(original.contents.binaries.keys())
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

/// The design with a new file. A YAML file starts with the version of TOSCA that the open file has.
pub fn add(original: &Design, new: &str) -> Result<Design, EditError> {
    check_new_path(original, new)?;
    let open = Document::read(
        FileId(0),
        original.contents.texts.get(&original.entry).map_or("", Source::text),
    );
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
    let mut design = original.clone();
    design.contents.texts.insert(new.to_owned(), text.as_str().into());
    Ok(design)
}

/// The design without a file, or a folder and all in it. Manifests no longer list them. What imports them is left
/// as it is.
pub fn remove(original: &Design, old: &str) -> Result<Design, EditError> {
    let layout = path::is_yaml(old).then(|| Design::layout_path(old));
    let is_gone = |path: &str| is_within(path, old) || layout.as_deref() == Some(path);
    let mut design = original.clone();
    design.revise_manifests(|manifest| manifest.without_files(is_gone));
    // A signature that covered the files is void without them, and its record is kept so that an export can say so.
    let integrity_records = std::mem::take(&mut design.contents.integrity_records);
    design.retain_files(|path| !is_gone(path));
    design.contents.integrity_records = integrity_records;
    design
        .reopen()
        .map_or_else(|| invalid("a project keeps at least one YAML file"), |()| Ok(design))
}

/// The design with a file, or a folder and all in it, at another path. Each path that led to them, or from them to
/// other files, still does.
pub fn rename(original: &Design, old: &str, new: &str) -> Result<Design, EditError> {
    check_new_path(original, new)?;
    let (old_layout, new_layout) = (Design::layout_path(old), Design::layout_path(new));
    let has_layout =
        original.laid_out().iter().any(|(service, _)| service == old) && !original.contents.has(&new_layout);
    let place = |path: &str| match path.strip_prefix(old) {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("{new}{rest}"),
        _ if has_layout && path == old_layout => new_layout.clone(),
        _ => path.to_owned(),
    };
    let mut design = Move::new(original, &place).apply()?;
    for (service, layout) in design.laid_out() {
        if design.options.choices.has_any(&service) {
            design.contents.texts.insert(layout, design.layout_file(&service));
        }
    }
    Ok(design)
}
