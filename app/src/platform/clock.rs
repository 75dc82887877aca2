//! The time, and waiting. Native tests get a clock that moves only when they move it.

#[cfg(not(test))]
pub use browser::{now, sleep};
#[cfg(test)]
pub use simulated::{advance, now, sleep};

#[cfg(not(test))]
mod browser {
    use leptos::prelude::window;
    use wasm_bindgen_futures::JsFuture;

    /// Milliseconds since 1970.
    pub fn now() -> f64 {
        js_sys::Date::now()
    }

    pub async fn sleep(milliseconds: i32) {
        let timer = js_sys::Promise::new(&mut |resolve, _| {
            _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, milliseconds);
        });
        _ = JsFuture::from(timer).await;
    }
}

#[cfg(test)]
mod simulated {
    use std::cell::{Cell, RefCell};

    use futures::channel::oneshot;

    thread_local! {
        static NOW: Cell<f64> = const { Cell::new(0.0) };
        /// The time at which each sleeper is due. Dropping the sender wakes it.
        static SLEEPERS: RefCell<Vec<(f64, oneshot::Sender<()>)>> = const { RefCell::new(Vec::new()) };
    }

    pub fn now() -> f64 {
        NOW.get()
    }

    pub async fn sleep(milliseconds: i32) {
        let (sender, receiver) = oneshot::channel();
        SLEEPERS.with_borrow_mut(|sleepers| sleepers.push((now() + f64::from(milliseconds), sender)));
        _ = receiver.await;
    }

    pub fn advance(milliseconds: i32) {
        NOW.set(now() + f64::from(milliseconds));
        SLEEPERS.with_borrow_mut(|sleepers| sleepers.retain(|(due, _)| *due > now()));
    }
}
