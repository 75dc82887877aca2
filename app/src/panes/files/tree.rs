//! A set of paths as the rows of a tree.

use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Row {
    pub path: String,
    /// A folder that holds only another folder shares its row with it.
    pub label: String,
    pub depth: usize,
    /// For a folder, whether its content is showing.
    pub is_open: Option<bool>,
}

/// In each folder, the files come before the folders.
pub(super) fn rows(paths: &[String], is_open: &impl Fn(&str) -> bool) -> Vec<Row> {
    let mut rows = Vec::new();
    add(&mut rows, paths.iter().map(String::as_str).collect(), 0, 0, is_open);
    rows
}

/// All the paths start with one folder, whose path and slash take `start` bytes.
fn add(rows: &mut Vec<Row>, mut paths: Vec<&str>, start: usize, depth: usize, is_open: &impl Fn(&str) -> bool) {
    /// Deeper folders show as a part of their files' names.
    const MOST_DEPTH: usize = 32;
    paths.sort_by_cached_key(|path| path[start..].to_lowercase());
    let mut folders: BTreeMap<(String, &str), Vec<&str>> = BTreeMap::new();
    for path in paths {
        match path[start..].split_once('/').filter(|_| depth < MOST_DEPTH) {
            Some((name, _)) => folders.entry((name.to_lowercase(), name)).or_default().push(path),
            None => rows.push(Row {
                path: path.to_owned(),
                label: path[start..].to_owned(),
                depth,
                is_open: None,
            }),
        }
    }
    for inside in folders.into_values() {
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
            is_open: Some(is_open(path)),
        });
        if is_open(path) {
            add(rows, inside, path.len() + 1, depth + 1, is_open);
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
