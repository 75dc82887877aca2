//! Paths within a project, which use `/` on every system.

use unicode_normalization::UnicodeNormalization;

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folder of a file, with its trailing slash, or nothing.
pub fn folder(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// The folder of a file and each one above that, as [`folder`] gives them.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    let named = path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]);
    named.chain((!path.starts_with('/')).then_some(""))
}

/// Whether a path is another one, or lies in that folder. The empty path is the folder of the whole project.
pub fn is_within(inner: &str, outer: &str) -> bool {
    let rest = inner.strip_prefix(outer.trim_end_matches('/'));
    outer.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Whether the name of a file, or of a folder above it, starts with a dot.
pub fn is_hidden(path: &str) -> bool {
    path.split('/').any(|name| name.starts_with('.') && name != "..")
}

/// A file's name without its ending.
pub fn stem(path: &str) -> &str {
    file_name(path)
        .rsplit_once('.')
        .map_or(file_name(path), |(stem, _)| stem)
}

pub fn has_ending(path: &str, endings: &[&str]) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, actual)| endings.iter().any(|ending| actual.eq_ignore_ascii_case(ending)))
}

/// Winery gives its YAML files the ending `.tosca`.
pub fn is_yaml(path: &str) -> bool {
    has_ending(path, &["yaml", "yml", "tosca"])
}

/// The endings by which a name with no folder is known to be that of a file.
const FILE_ENDINGS: &str = "ansible bash bat bin bpel bpmn bz2 cer cfg cmd conf crt csar csv deb ear env exe groovy gz hcl \
    html img ini iso j2 jar jpg js json key md mf msi ova ovf pem php pl png pp properties ps1 pub py qcow2 raw rb rpm sh \
    sql svg tar tf tgz tmpl toml tosca tpl ts txt vhd vhdx vmdk war wasm whl xml xz yaml yml zip";

/// An artifact may also name something in a registry, such as the role `acme.nginx` or the image `docker.io/nginx`.
pub fn names_a_file(name: &str) -> bool {
    let Some((_, ending)) = file_name(name).rsplit_once('.') else {
        return false;
    };
    name.contains('/') || FILE_ENDINGS.split(' ').any(|known| known.eq_ignore_ascii_case(ending))
}

/// False for what is plainly no path in the project: a command line, which some tools take as an implementation, or the
/// name of something in a registry.
pub fn may_be_local(name: &str) -> bool {
    const INTERPRETERS: [&str; 9] = [
        "sh", "bash", "python", "python3", "node", "ruby", "perl", "echo", "sudo",
    ];
    let is_command = name.split_once(' ').is_some_and(|(first, rest)| {
        INTERPRETERS.contains(&first)
            || rest.split(' ').any(|word| word.len() > 1 && word.starts_with('-'))
            || rest.contains(['|', '&', ';', '>', '$'])
            || !file_name(rest).contains('.')
    });
    let has_domain = name
        .split_once('/')
        .is_some_and(|(first, _)| first.trim_start_matches('.').contains('.'));
    !is_command && (names_a_file(name) || !has_domain)
}

/// The way from one file's folder to another file.
pub fn relative(from: &str, to: &str) -> String {
    let common = common_folder([from, to]).len();
    "../".repeat(from[common..].matches('/').count()) + &to[common..]
}

/// A relative path resolved in a folder. A `..` that has nothing to undo stays.
pub fn join(folder: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("{}{}", if folder.starts_with('/') { "/" } else { "" }, parts.join("/"))
}

/// The deepest folder that holds all the files.
pub fn common_folder<'a>(paths: impl IntoIterator<Item = &'a str>) -> &'a str {
    let shared = |mut common: &'a str, path: &'a str| {
        while !path.starts_with(common) {
            common = folder(&common[..common.len() - 1]);
        }
        common
    };
    paths.into_iter().map(folder).reduce(shared).unwrap_or_default()
}

/// Whether two paths are equal but for how accents are encoded. macOS stores them decomposed, and keyboards do not.
pub fn is_same(a: &str, b: &str) -> bool {
    a.nfd().eq(b.nfd())
}

/// Whether two paths would be the same file on Windows.
pub fn is_alike(a: &str, b: &str) -> bool {
    let folded = |path: &str| path.to_lowercase().replace('\\', "/");
    is_same(&folded(a), &folded(b))
}

/// How many trailing parts two paths have in common.
pub fn shared_tail(a: &str, b: &str) -> usize {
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
