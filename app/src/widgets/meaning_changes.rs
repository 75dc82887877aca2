//! The list of what a rewrite would mean otherwise, each with its place.

use leptos::prelude::*;
use tela_core::resolved::MeaningChange;

use super::{More, Prose, counted};
use crate::platform::files::file_name;
use crate::state::capitalised;

const MOST_SHOWN: usize = 200;

#[component]
pub fn MeaningChanges(changes: Vec<MeaningChange>) -> impl IntoView {
    let count = changes.len();
    let row = |change: &MeaningChange| {
        let place = change
            .region
            .as_ref()
            .map(|region| format!("{}:{}", file_name(&region.file), region.start.line));
        let text = capitalised(&format!("{change}."));
        view! {
            <li>
                <span class="detail">{place}</span>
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
                <ul tabindex="0">{changes.iter().take(MOST_SHOWN).map(row).collect_view()}</ul>
                <More count=count.saturating_sub(MOST_SHOWN) />
            </details>
        }
    })
}
