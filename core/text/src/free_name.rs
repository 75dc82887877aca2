//! Chooses a name that is not in use yet.

/// Returns the first of the `candidates` that is not taken.
///
/// If all are taken, the last one gets a number: `server_2`, `server_3` and so on.
pub fn free_name<const N: usize>(candidates: [String; N], is_taken: impl Fn(&str) -> bool) -> String {
    let last = candidates.last().cloned().unwrap_or_default();
    let numbered = (2..).map(|number| format!("{last}_{number}"));
    let mut names = candidates.into_iter().chain(numbered);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}
