//! The list of what opening a folder has left out, and why.

use leptos::prelude::*;
use tela_core::{LeftOut, LeftOutReason};

use super::dialogs::Sheet;
use crate::widgets::More;

const MOST_ROWS: usize = 500;

#[component]
pub fn LeftOutFiles(files: Vec<LeftOut>) -> impl IntoView {
    let count = files.len();
    let row = |LeftOut {
                   path,
                   reason,
                   is_partial,
                   ..
               }: LeftOut| {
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
        <Sheet title="Left out of the project">
            <p>"These stay on your disk. No link or export carries them, and Save does not touch them."</p>
            <ul class="left-out" tabindex="0" aria-label="Files that were left out">
                {files.into_iter().take(MOST_ROWS).map(row).collect_view()}
            </ul>
            <More count=count.saturating_sub(MOST_ROWS) />
            <p class="note">"To take one in after all, use “Add files…” in the Files tab."</p>
        </Sheet>
    }
}
