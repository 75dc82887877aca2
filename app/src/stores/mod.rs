//! What the page knows, in stores that have one job each.
//!
//! A store's logic is plain Rust with unit tests, and signals wrap it so that panes follow its changes. A store never
//! talks to the worker, the DOM or the browser's storage, and never changes another store. It may privately read the
//! stores that its constructor takes. A flow that changes several stores is a service.
//!
//! Getters track their signals. Jobs and event handlers run outside any reactive scope, so they can call getters
//! without `untrack`. A getter that returns a guard must not be held while the same store is changed, or across an
//! `.await`.
//!
//! Stores live as long as the tab, so each is leaked once and then passed around as a `&'static` reference.

pub mod canvas;
pub mod comparison;
pub mod conflicts;
pub mod diagram;
pub mod document;
pub mod edit_queue;
pub mod findings;
pub mod folder;
pub mod form;
pub mod inventory;
pub mod library;
pub mod mode;
pub mod notices;
pub mod panes;
pub mod popups;
pub mod profiles;
pub mod rehearsal;
pub mod selection;

use leptos::prelude::*;

fn leak<T>(store: T) -> &'static T {
    Box::leak(Box::new(store))
}

/// A memo of one part of a signal, so that its readers do not rerun when only other parts change.
fn part_of<S, T>(whole: RwSignal<S>, part: fn(&S) -> T) -> Memo<T>
where
    S: Send + Sync + 'static,
    T: PartialEq + Send + Sync + 'static,
{
    Memo::new(move |_| part(&whole.read()))
}
