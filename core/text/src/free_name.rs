//! Choosing a name that nothing has yet.

/// The first of some names that is not taken, or else the last of them with a number.
pub fn free_name<const N: usize>(wishes: [String; N], is_taken: impl Fn(&str) -> bool) -> String {
    let last = wishes.last().cloned().unwrap_or_default();
    let mut names = wishes.into_iter().chain((2..).map(|number| format!("{last}_{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}
