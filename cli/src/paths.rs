//! Converts between the paths that users write and the paths in a project.
//!
//! A project path is absolute and has forward slashes, so that one file never has two names.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const ENCODED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// The project path of a file or folder. It resolves `..` as imports do, without following links.
pub fn project_path(path: &Path) -> Result<String> {
    let mut normalised = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        match component {
            Component::ParentDir => _ = normalised.pop(),
            _ => normalised.push(component),
        }
    }
    normalised
        .to_str()
        .with_context(|| format!("the path {} is not Unicode", path.display()))?;
    Ok(with_slashes(&normalised))
}

/// Like [`project_path`], for an argument that must name something on the disk.
pub fn existing_project_path(path: &Path) -> Result<String> {
    if !path.exists() {
        bail!("{} does not exist", path.display());
    }
    project_path(path)
}

/// A project path as the user would write it: relative to the working directory, if it is inside that.
pub fn display(path: &str) -> String {
    let relative = std::env::current_dir()
        .ok()
        .and_then(|here| Path::new(path).strip_prefix(here).ok());
    relative.map_or(path.to_owned(), |relative| relative.display().to_string())
}

/// The project path of a file that is given relative to a folder.
pub fn join(folder: &str, relative: &str) -> String {
    format!("{}/{relative}", folder.trim_end_matches('/'))
}

/// The relative path from a folder to a project path. `folder` must end with a slash.
pub fn relative_to(mut folder: &str, path: &str) -> String {
    let mut steps_up = String::new();
    while !path.starts_with(folder) {
        let parent_length = folder.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1);
        folder = &folder[..parent_length];
        steps_up += "../";
    }
    steps_up + &path[folder.len()..]
}

/// A path as text with forward slashes. Bytes that are not Unicode are replaced.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// A path as a `file:` URI or, if it is relative, as a relative reference.
pub fn file_uri(path: &Path) -> String {
    let encoded = utf8_percent_encode(&with_slashes(path), ENCODED_IN_URI).to_string();
    if path.is_absolute() {
        format!("file:///{}", encoded.trim_start_matches('/'))
    } else {
        encoded
    }
}

/// Whether the name of a file or folder starts with a dot.
pub fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relative_path_climbs_to_the_shared_folder() {
        assert_eq!(relative_to("/shop/", "/shop/types/db.yaml"), "types/db.yaml");
        assert_eq!(relative_to("/shop/eu/", "/shop/types/db.yaml"), "../types/db.yaml");
        assert_eq!(relative_to("/shop/", "/shopping/db.yaml"), "../shopping/db.yaml");
    }
}
