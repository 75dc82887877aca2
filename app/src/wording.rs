//! Builds the sentences that the page shows. In all of them, names stand in backticks.

use tela_core::Region;

/// How many names [`list_names`] spells out.
const MAX_NAMES: usize = 3;

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    let first = characters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(characters).collect()
}

/// Turns a clause, such as a message of the core, into a sentence.
pub fn sentence(clause: &str) -> String {
    capitalised(clause) + "."
}

/// "1 file" or "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few names, and how many more there are.
pub fn list_names(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    list_at_most(MAX_NAMES, names)
}

/// The first `limit` names, and how many more there are.
pub fn list_at_most(limit: usize, names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let quoted: Vec<String> = names
        .by_ref()
        .take(limit)
        .map(|name| format!("`{}`", name.as_ref()))
        .collect();
    match names.count() {
        0 => quoted.join(", "),
        more => format!("{} and {more} more", quoted.join(", ")),
    }
}

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The start of a region, as in `main.yaml:31`.
pub fn file_and_line(region: &Region) -> String {
    format!("{}:{}", file_name(&region.file), region.start.line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_says_how_many_names_it_leaves_out() {
        assert_eq!(list_names(["a", "b", "c"]), "`a`, `b`, `c`");
        assert_eq!(list_names(["a", "b", "c", "d"]), "`a`, `b`, `c` and 1 more");
    }

    #[test]
    fn a_clause_becomes_a_sentence() {
        assert_eq!(sentence("état is not `x`"), "État is not `x`.");
    }
}
