//! Lists what opening a folder has left out, and why.

use leptos::prelude::*;
use tela_core::{LeftOut, LeftOutReason};

use super::sheet::Sheet;
use crate::widgets::More;

const MAX_ROWS: usize = 500;

#[component]
pub fn LeftOutDialog(files: Vec<LeftOut>, on_close: Callback<()>) -> impl IntoView {
    let count = files.len();
    let row = |file: LeftOut| {
        let LeftOut {
            path,
            reason,
            is_partial,
            ..
        } = file;
        let why = match reason {
            LeftOutReason::Unreadable(cause) => format!("not readable: {cause}"),
            _ if is_partial => format!("{reason}, but for what the service names"),
            _ => reason.to_string(),
        };
        view! {
            <li>
                <code>{path}</code>
                <span class="detail">{why}</span>
            </li>
        }
    };
    view! {
        <Sheet title="Left out of the project" on_close>
            <p>"These stay on your disk. No link or export carries them, and Save does not touch them."</p>
            <ul class="left-out" tabindex="0" aria-label="Files that were left out">
                {files.into_iter().take(MAX_ROWS).map(row).collect_view()}
            </ul>
            <More count=count.saturating_sub(MAX_ROWS) />
            <p class="note">"To take one in after all, use “Add files…” in the Files tab."</p>
        </Sheet>
    }
}
