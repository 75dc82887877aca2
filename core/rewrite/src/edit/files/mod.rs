//! Adds, removes and renames the files of a design. Each function returns a changed copy of the design.
//!
//! A rename also updates the paths that lead to or from the files that move. `file_move` finds those paths, and
//! `path_style` writes each new path in the style of the old one.

mod file_move;
mod path_style;

use tela_formats::design::Design;
use tela_text::path::is_within;
use tela_text::{FileId, Source, path};
use tela_tosca::ast::Document;
use tela_tosca::grammar::VERSION_KEYNAME;
use tela_tosca::project::Settings;

use self::file_move::FileMove;
use super::error::{EditResult, invalid};

/// Adds a file. A YAML file starts with the same TOSCA version as the open file.
pub fn add(design: &Design, new_path: &str) -> EditResult<Design> {
    check_new_path(design, new_path)?;
    let text = if path::file_name(new_path) == Settings::FILE_NAME {
        Settings::EMPTY.to_owned()
    } else if path::is_yaml(new_path) {
        version_line(design)
    } else {
        String::new()
    };
    let mut design = design.clone();
    design.contents.texts.insert(new_path.to_owned(), text.as_str().into());
    Ok(design)
}

/// The line that declares the TOSCA version of the open file, or 2.0 if that file declares none.
fn version_line(design: &Design) -> String {
    let text = design.contents.texts.get(&design.entry).map_or("", Source::text);
    let document = Document::read(FileId(0), text);
    let version = document
        .root
        .as_ref()
        .and_then(|root| root.get(VERSION_KEYNAME)?.text());
    format!("{VERSION_KEYNAME}: {}\n", version.unwrap_or("tosca_2_0"))
}

/// Removes a file with its layout file, or a folder with all that is in it. Manifests no longer list the removed files,
/// but imports of them stay as they are.
pub fn remove(design: &Design, old_path: &str) -> EditResult<Design> {
    let layout_path = path::is_yaml(old_path).then(|| Design::layout_path(old_path));
    let is_removed = |path: &str| is_within(path, old_path) || layout_path.as_deref() == Some(path);

    let mut design = design.clone();
    design.revise_manifests(|manifest| manifest.without_files(is_removed));
    // A signature that covered the files is void without them. Its record is kept so that an export can say so.
    let integrity_records = std::mem::take(&mut design.contents.integrity_records);
    design.retain_files(|path| !is_removed(path));
    design.contents.integrity_records = integrity_records;

    if design.reopen_if_removed().is_none() {
        return invalid("a project keeps at least one YAML file");
    }
    Ok(design)
}

/// Moves a file with its layout file, or a folder with all that is in it. Each path that led to the moved files, or
/// from them to other files, is updated so that it still does.
pub fn rename(design: &Design, old_path: &str, new_path: &str) -> EditResult<Design> {
    check_new_path(design, new_path)?;
    let old_layout = Design::layout_path(old_path);
    let new_layout = Design::layout_path(new_path);
    let has_layout = design
        .services_with_layout_file()
        .iter()
        .any(|(service, _)| service == old_path);
    let moves_layout = has_layout && !design.contents.has(&new_layout);

    let path_after_move = |path: &str| match path.strip_prefix(old_path) {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("{new_path}{rest}"),
        _ if moves_layout && path == old_layout => new_layout.clone(),
        _ => path.to_owned(),
    };
    let mut design = FileMove::new(design, &path_after_move).apply()?;

    // A layout file also has the choices for its service, which name other files by their paths.
    for (service, layout_path) in design.services_with_layout_file() {
        if design.options.choices.has_any(&service) {
            design.contents.texts.insert(layout_path, design.layout_file(&service));
        }
    }
    Ok(design)
}

/// Refuses a path that is malformed, that leaves the project, or that collides with an existing file or folder.
fn check_new_path(design: &Design, new_path: &str) -> EditResult {
    let is_normalised = new_path == path::join("", new_path);
    let has_forbidden_character = new_path.contains(['\\', ':']) || new_path.contains(char::is_control);
    if new_path.is_empty() || !is_normalised || new_path.starts_with("..") || has_forbidden_character {
        return invalid("a path is made of names with `/` between them, and stays inside the project");
    }

    let mut paths = design.contents.texts.keys().chain(design.contents.binaries.keys());
    match paths.find(|existing| is_within(existing, new_path) || is_within(new_path, existing)) {
        Some(existing) if existing.len() > new_path.len() => invalid(format!(
            "`{new_path}` is a folder; end the path with the name of the file"
        )),
        Some(existing) => invalid(format!("there is a file `{existing}` already")),
        None => Ok(()),
    }
}
