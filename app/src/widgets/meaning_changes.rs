//! Lists the places at which a rewrite would change what the service means.

use leptos::prelude::*;
use tela_core::resolved::MeaningChange;

use super::text::{More, Prose};
use crate::wording::{counted, file_and_line, sentence};

const MAX_ROWS: usize = 200;

#[component]
pub fn MeaningChanges(changes: Vec<MeaningChange>) -> impl IntoView {
    let count = changes.len();
    let row = |change: &MeaningChange| {
        let text = sentence(&change.to_string());
        view! {
            <li>
                <span class="detail">{change.region.as_ref().map(file_and_line)}</span>
                <span class="message">
                    <Prose text />
                </span>
            </li>
        }
    };
    (count > 0).then(|| {
        view! {
            <details class="remarks meaning-changes" open>
                <summary>{format!("{} of meaning", counted(count, "change"))}</summary>
                <ul tabindex="0">{changes.iter().take(MAX_ROWS).map(row).collect_view()}</ul>
                <More count=count.saturating_sub(MAX_ROWS) />
            </details>
        }
    })
}
