//! Turns a set of paths into the rows of a tree.

use std::collections::BTreeMap;

/// Folders that lie deeper than this are shown as a part of the names of their files.
const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Row {
    pub path: String,
    /// A folder that holds only another folder shares its row with it.
    pub label: String,
    pub depth: usize,
    /// Whether the content of a folder is shown. It is `None` for a file.
    pub is_unfolded: Option<bool>,
}

/// In each folder, the files come before the folders.
pub(super) fn rows(paths: &[String], is_unfolded: &impl Fn(&str) -> bool) -> Vec<Row> {
    let mut rows = Vec::new();
    add_rows(&mut rows, paths.iter().map(String::as_str).collect(), 0, 0, is_unfolded);
    rows
}

/// Whether a path is that of a file or folder itself, or of something in that folder.
pub(super) fn is_within(path: &str, file_or_folder: &str) -> bool {
    path.strip_prefix(file_or_folder)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Adds the rows of one folder. Its path and the slash after it are the first `start` bytes of each of the `paths`.
fn add_rows(
    rows: &mut Vec<Row>,
    mut paths: Vec<&str>,
    start: usize,
    depth: usize,
    is_unfolded: &impl Fn(&str) -> bool,
) {
    paths.sort_by_cached_key(|path| path[start..].to_lowercase());
    let mut folders: BTreeMap<(String, &str), Vec<&str>> = BTreeMap::new();
    for path in paths {
        match path[start..].split_once('/').filter(|_| depth < MAX_DEPTH) {
            Some((name, _)) => folders.entry((name.to_lowercase(), name)).or_default().push(path),
            None => rows.push(Row {
                path: path.to_owned(),
                label: path[start..].to_owned(),
                depth,
                is_unfolded: None,
            }),
        }
    }
    for inside in folders.into_values() {
        // The row is for the deepest folder that holds all these paths.
        let first = inside[0];
        let ends = first.match_indices('/').map(|(end, _)| end).filter(|&end| end >= start);
        let shared = ends
            .take_while(|&end| inside.iter().all(|path| path.starts_with(&first[..=end])))
            .last();
        let path = &first[..shared.unwrap_or(start)];
        rows.push(Row {
            path: path.to_owned(),
            label: path[start..].to_owned(),
            depth,
            is_unfolded: Some(is_unfolded(path)),
        });
        if is_unfolded(path) {
            add_rows(rows, inside, path.len() + 1, depth + 1, is_unfolded);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_nest_fold_and_share_rows() {
        let paths = ["a/b/c/x", "a/b/y", "shut/z", "Z", "m"].map(String::from);
        let shown = rows(&paths, &|path| path != "shut")
            .into_iter()
            .map(|row| format!("{}{}", " ".repeat(row.depth), row.label));
        assert_eq!(Vec::from_iter(shown), ["m", "Z", "a/b", " y", " c", "  x", "shut"]);
    }
}
