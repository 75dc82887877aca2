//! A list whose rows stay in the page while their content changes, so that the focus and half-typed text survive.

use std::hash::Hash;

use indexmap::IndexMap;
use leptos::prelude::*;

/// Draws one row for each key. A row gets its item as a memo, which fires only when that item changes.
pub fn keyed<T, K>(
    items: impl Fn() -> Vec<T> + Send + Sync + 'static,
    key: fn(&T) -> K,
    row: impl Fn(Memo<T>) -> AnyView + Clone + Send + 'static,
) -> impl IntoView
where
    T: Clone + PartialEq + Send + Sync + 'static,
    K: Clone + Eq + Hash + Send + Sync + 'static,
{
    // Two maps are equal whatever their order, but the order matters here. So every new map counts as changed.
    let by_key: Memo<IndexMap<K, T>> = Memo::new_with_compare(
        move |_| items().into_iter().map(|item| (key(&item), item)).collect(),
        |_, _| true,
    );

    let row_for_key = move |row_key: K| {
        let first = by_key.read_untracked().get(&row_key).cloned()?;
        // A row whose item has gone keeps the last one until the row is removed.
        let item = Memo::new(move |last: Option<&T>| by_key.read().get(&row_key).or(last).unwrap_or(&first).clone());
        Some(row(item))
    };
    let keys = move || by_key.read().keys().cloned().collect::<Vec<K>>();
    view! { <For each=keys key=K::clone children=row_for_key /> }
}
