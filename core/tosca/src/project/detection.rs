//! Tells TOSCA files from other YAML, even if they are broken.

use tela_text::path;

use super::File;
use crate::grammar::VERSION_KEYNAME;

/// Whether a YAML file is plainly meant as TOSCA, however broken it is. The text is not parsed.
pub fn looks_like_tosca(path: &str, text: &str) -> bool {
    let first_line = text
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with(['#', '-']));
    path::has_extension(path, &["tosca"])
        // The prefix `tosca_def` also finds most misspellings of the keyname.
        || has_line_starting_with(text, &["tosca_def", "topology_template", "service_template:"])
        || first_line.is_some_and(|line| line.contains(VERSION_KEYNAME))
}

/// Whether a file is TOSCA. It is parsed only if its text leaves a doubt.
pub fn is_tosca(file: &File) -> bool {
    let text = file.source.text();
    if !path::is_yaml(&file.path) || file.is_settings() {
        return false;
    }
    if looks_like_tosca(&file.path, text) {
        return true;
    }
    if !text.contains(VERSION_KEYNAME) && !text.contains("_template") {
        return false;
    }

    // Other YAML may mention TOSCA in a comment or a string, so only the keys at the root decide.
    let document = file.document();
    let has_version = document
        .root
        .as_ref()
        .is_some_and(|root| root.get(VERSION_KEYNAME).is_some());
    has_version || document.service.is_some() || !document.envelope.is_empty()
}

/// Whether a TOSCA file has a service template, or seems to have one in a part that could not be read.
pub(super) fn has_service(file: &File) -> bool {
    let document = file.document();
    if document.service.is_some() {
        return true;
    }
    let text = file.source.text();
    let is_partly_unread = document.root.is_none() || document.is_incomplete;
    is_partly_unread && (text.contains("node_templates") || text.contains("topology_template"))
}

/// Whether any line starts with one of the prefixes, perhaps in quotes.
fn has_line_starting_with(text: &str, prefixes: &[&str]) -> bool {
    text.split(['\n', '\r'])
        .map(|line| line.trim_start_matches(['"', '\'']))
        .any(|line| prefixes.iter().any(|prefix| line.starts_with(prefix)))
}
