//! The Tela designer, a Leptos page. `docs/architecture.md` follows a keystroke and an edit through it.
//!
//! Each group of modules below uses only the groups before it.

// Plain data and functions.
mod changed_paths;
mod edit_request;
mod file_kind;
mod gesture;
mod icons;
mod menu_item;
mod starters;
mod viewpoint;
mod wording;

// The browser, and building blocks that know nothing of the page's state.
mod event;
mod job_queue;
mod platform;
mod widgets;

// What the page knows, and the flows that change it.
mod services;
mod stores;

// What the user sees.
mod actions;
mod dialogs;
mod panes;
mod pickers;

// The only module that sees all stores and services.
mod shell;

#[cfg(test)]
mod testing;

fn main() {
    platform::crash::install_panic_hook();
    leptos::mount::mount_to_body(shell::Shell);
}
