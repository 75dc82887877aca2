//! The Tela designer. `docs/architecture.md` says how its layers fit together.

mod actions;
mod canvas;
mod changes;
mod code;
mod conflicts;
mod files;
mod gesture;
mod inspector;
mod palette;
mod platform;
mod problems;
mod rehearsal;
mod shell;
mod state;
mod types;
mod widgets;

fn main() {
    platform::crash::catch_panics();
    leptos::mount::mount_to_body(shell::Shell);
}
