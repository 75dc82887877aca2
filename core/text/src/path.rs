//! Paths within a project. They are plain strings that use `/` on every system.
//!
//! The path of a folder ends with `/`, and the folder of the whole project is the empty path.

use unicode_normalization::UnicodeNormalization;

/// The extensions by which a name without a folder is recognised as the name of a file.
const FILE_EXTENSIONS: &str = "ansible bash bat bin bpel bpmn bz2 cer cfg cmd conf crt csar csv deb ear env exe \
    groovy gz hcl html img ini iso j2 jar jpg js json key md mf msi ova ovf pem php pl png pp properties ps1 pub py \
    qcow2 raw rb rpm sh sql svg tar tf tgz tmpl toml tosca tpl ts txt vhd vhdx vmdk war wasm whl xml xz yaml yml zip";

/// The programs by which a string is recognised as a command line, if it starts with one of them.
const COMMANDS: [&str; 9] = [
    "sh", "bash", "python", "python3", "node", "ruby", "perl", "echo", "sudo",
];

/// The last part of a path: `c.yaml` for `a/b/c.yaml`.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folder of a file: `a/b/` for `a/b/c.yaml`, and the empty path for `c.yaml`.
pub fn folder(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// The folders that contain a file, the innermost first: `a/b/`, `a/` and the empty path for `a/b/c.yaml`.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    let named_folders = path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]);
    let project_folder = (!path.starts_with('/')).then_some("");
    named_folders.chain(project_folder)
}

/// Whether `inner` is the same path as `outer`, or lies in the folder `outer`. The slash after `outer` is optional.
pub fn is_within(inner: &str, outer: &str) -> bool {
    let rest = inner.strip_prefix(outer.trim_end_matches('/'));
    outer.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether the name of a file, or of a folder above it, starts with a dot.
pub fn is_hidden(path: &str) -> bool {
    path.split('/').any(|name| name.starts_with('.') && name != "..")
}

/// A file's name without its last extension: `c` for `a/b/c.yaml`.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Whether a path has one of the extensions, in upper or lower case. The extensions are given without a dot.
pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, actual)| {
        extensions
            .iter()
            .any(|extension| actual.eq_ignore_ascii_case(extension))
    })
}

/// Whether a path has the extension of a YAML file. That includes `.tosca`, which Winery gives its YAML files.
pub fn is_yaml(path: &str) -> bool {
    has_extension(path, &["yaml", "yml", "tosca"])
}

/// Whether the name of an artifact is recognisably that of a file, such as `create.sh` or `scripts/setup.x`.
///
/// An artifact may also name something in a registry, such as the role `acme.nginx` or the image `docker.io/nginx`.
pub fn looks_like_file(name: &str) -> bool {
    let Some((_, extension)) = file_name(name).rsplit_once('.') else {
        return false;
    };
    name.contains('/')
        || FILE_EXTENSIONS
            .split(' ')
            .any(|known| known.eq_ignore_ascii_case(extension))
}

/// Whether the name of an artifact may be a path in the project.
///
/// Two kinds of name are clearly not: a command line, which some tools accept as an implementation, and the name of
/// something in a registry, such as `docker.io/nginx`.
pub fn may_be_local_path(name: &str) -> bool {
    let starts_with_domain = name
        .split_once('/')
        .is_some_and(|(first, _)| first.trim_start_matches('.').contains('.'));
    !is_command_line(name) && (looks_like_file(name) || !starts_with_domain)
}

/// Whether a string is a command such as `bash run.sh`, as opposed to a path with a space such as `my scripts/run.sh`.
fn is_command_line(text: &str) -> bool {
    let Some((program, arguments)) = text.split_once(' ') else {
        return false;
    };
    let has_option = arguments.split(' ').any(|word| word.len() > 1 && word.starts_with('-'));
    let has_shell_syntax = arguments.contains(['|', '&', ';', '>', '$']);
    let ends_with_file = file_name(arguments).contains('.');
    COMMANDS.contains(&program) || has_option || has_shell_syntax || !ends_with_file
}

/// The path that the file `from` must write to refer to the file `to`: `../c/d.yaml` from `a/b.yaml` to `c/d.yaml`.
pub fn relative(from: &str, to: &str) -> String {
    let common_length = common_folder([from, to]).len();
    let levels_up = from[common_length..].matches('/').count();
    "../".repeat(levels_up) + &to[common_length..]
}

/// Resolves a relative path in a folder, and removes `.` and `..` from the result.
///
/// A `..` that leads above the start of `folder` stays, so the result may lie outside the project.
pub fn join(folder: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    let root = if folder.starts_with('/') { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

/// The deepest folder that contains all the files.
pub fn common_folder<'a>(paths: impl IntoIterator<Item = &'a str>) -> &'a str {
    let mut folders = paths.into_iter().map(folder);
    let mut common = folders.next().unwrap_or_default();
    for next in folders {
        while !next.starts_with(common) {
            common = folder(&common[..common.len() - 1]);
        }
    }
    common
}

/// Whether two paths are equal after Unicode normalisation.
///
/// macOS stores `é` in a file name as `e` and an accent, while a keyboard types it as one character.
pub fn eq_normalised(a: &str, b: &str) -> bool {
    a.nfd().eq(b.nfd())
}

/// Whether two paths would be the same file on Windows, which ignores case and accepts `\` for `/`.
pub fn eq_on_windows(a: &str, b: &str) -> bool {
    let fold = |path: &str| path.to_lowercase().replace('\\', "/");
    eq_normalised(&fold(a), &fold(b))
}

/// How many parts two paths have in common at their ends: 2 for `a/types/db.yaml` and `b/types/db.yaml`.
pub fn common_suffix_length(a: &str, b: &str) -> usize {
    a.rsplit('/').zip(b.rsplit('/')).take_while(|(a, b)| a == b).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_and_finds_common_folders() {
        assert_eq!(join("a/b/", "../c/./d.yaml"), "a/c/d.yaml");
        assert_eq!(join("", "../../d.yaml"), "../../d.yaml");
        assert_eq!(join("/a/", "d.yaml"), "/a/d.yaml");
        assert_eq!(common_folder(["/a/bc/x", "/a/b/y"]), "/a/");
        assert_eq!(common_folder(["a/x", "b/y"]), "");
    }
}
