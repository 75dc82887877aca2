//! A list whose rows stay in the page while their content changes, so that the focus and half-typed text survive.

use std::hash::Hash;

use indexmap::IndexMap;
use leptos::prelude::*;

/// Draws one row for each key. A row is given its item as a signal, which fires only when that item differs.
pub fn keyed<T, K>(
    items: impl Fn() -> Vec<T> + Send + Sync + 'static,
    key: fn(&T) -> K,
    row: impl Fn(Memo<T>) -> AnyView + Clone + Send + 'static,
) -> impl IntoView
where
    T: Clone + PartialEq + Send + Sync + 'static,
    K: Clone + Eq + Hash + Send + Sync + 'static,
{
    // Equality of maps ignores their order, which matters here.
    let table: Memo<IndexMap<K, T>> = Memo::new_with_compare(
        move |_| items().into_iter().map(|item| (key(&item), item)).collect(),
        |_, _| true,
    );
    let child = move |row_key: K| {
        let first = table.read_untracked().get(&row_key).cloned()?;
        let item = Memo::new(move |last: Option<&T>| table.read().get(&row_key).or(last).unwrap_or(&first).clone());
        Some(row(item))
    };
    let keys = move || table.read().keys().cloned().collect::<Vec<K>>();
    view! { <For each=keys key=K::clone children=child /> }
}
