//! Writes a path in the same style as the path that it replaces.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use tela_tosca::project::local_path;

/// The characters that the path of a URL cannot hold unescaped.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'%').add(b'#').add(b'?');

/// Whether a written path starts with `/`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PathForm {
    Rooted,
    Relative,
}

impl PathForm {
    /// The form of a path as it is written in a file, where it may start with `file:`.
    pub fn of(written: &str) -> Self {
        if local_path(written).is_some_and(|local| local.starts_with('/')) {
            Self::Rooted
        } else {
            Self::Relative
        }
    }
}

/// Writes `path` with the `file:`, the `./`, the percent escapes and the trailing slash that `old` has.
pub(super) fn written_like(old: &str, path: &str, form: PathForm) -> String {
    let old_local = local_path(old).unwrap_or(old);
    let scheme = match &old[..old.len() - old_local.len()] {
        // After two slashes, the first name of a relative path would be read as a host.
        "file://" if form == PathForm::Relative && old_local.starts_with('/') => "file:",
        scheme => scheme,
    };

    let prefix = if form == PathForm::Rooted {
        "/"
    } else if old_local.starts_with("./") && !path.starts_with("../") && path != "." {
        "./"
    } else {
        ""
    };

    let has_escapes = percent_decode_str(old_local).decode_utf8_lossy() != old_local;
    let is_strict_url = !scheme.is_empty() && !old_local.contains(' ');
    let path = if has_escapes || is_strict_url {
        utf8_percent_encode(path, ESCAPED).to_string()
    } else {
        path.to_owned()
    };

    let suffix = if old_local.ends_with('/') { "/" } else { "" };
    format!("{scheme}{prefix}{path}{suffix}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_path_keeps_the_style_of_the_old() {
        assert_eq!(written_like("./a.yaml", "b/a.yaml", PathForm::Relative), "./b/a.yaml");
        assert_eq!(
            written_like("file:a.yaml", "b c.yaml", PathForm::Relative),
            "file:b%20c.yaml"
        );
        assert_eq!(written_like("/types/", "lib", PathForm::Rooted), "/lib/");
    }

    #[test]
    fn a_relative_url_does_not_get_a_host() {
        assert_eq!(
            written_like("file:///a.yaml", "b.yaml", PathForm::Relative),
            "file:b.yaml"
        );
    }
}
