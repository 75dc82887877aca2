//! Converts between URIs and the paths of a project.

use std::path::Path;

use anyhow::Result;
use lsp_types::Uri;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::paths::{file_uri, project_path};

/// A document that is no file, such as one that has never been saved, gets a path in this made-up folder.
const UNSAVED_FOLDER: &str = "/tela-unsaved/";

pub(super) fn to_path(uri: &Uri) -> Result<String> {
    if !uri.scheme().is_some_and(|scheme| scheme.eq_lowercase("file")) {
        return Ok(format!(
            "{UNSAVED_FOLDER}{}.yaml",
            utf8_percent_encode(uri.as_str(), NON_ALPHANUMERIC)
        ));
    }
    let mut path = percent_decode_str(uri.path().as_str()).decode_utf8()?.into_owned();
    match uri.authority().map(|authority| authority.as_str()) {
        None | Some("" | "localhost") if cfg!(windows) => {
            // Editors write the drive as `/c:` or as `/C:`, and one file must have one path.
            path = path.trim_start_matches('/').to_owned();
            path.get_mut(..1).map(str::make_ascii_uppercase);
        }
        None | Some("" | "localhost") => {}
        Some(host) => path = format!("//{host}{path}"),
    }
    project_path(Path::new(&path))
}

pub(super) fn from_path(path: &str) -> Result<Uri> {
    Ok(file_uri(Path::new(path)).parse()?)
}
