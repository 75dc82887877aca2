//! Lets a store tell of a change without knowing who reacts to it. `shell/wiring.rs` has all the listeners.

use std::sync::Arc;

use leptos::prelude::*;

type Listener<E> = Arc<dyn Fn(E) + Send + Sync>;

/// Calls its listeners at once and in order. A Leptos effect would run only later, after other jobs had been queued.
pub struct Emitter<E: 'static> {
    listeners: StoredValue<Vec<Listener<E>>>,
}

impl<E: Clone> Emitter<E> {
    pub fn new() -> Self {
        Self {
            listeners: StoredValue::new(Vec::new()),
        }
    }

    pub fn subscribe(&self, listener: impl Fn(E) + Send + Sync + 'static) {
        self.listeners.write_value().push(Arc::new(listener));
    }

    pub fn emit(&self, event: E) {
        for listener in self.listeners.get_value() {
            listener(event.clone());
        }
    }
}
