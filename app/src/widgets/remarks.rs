//! Shows what a rewrite has to say: its verdict, and its remarks about places in the files.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::Remark;

use super::glyph::Glyph;
use super::text::{More, Prose};
use crate::wording::{counted, file_and_line};

const MAX_REMARKS: usize = 200;

/// The sentence that sums up a rewrite, with an icon that says whether its result can be used as it is.
pub fn verdict(is_fine: bool, sentence: String) -> impl IntoView {
    view! {
        <p class="rewrite-verdict" class:differs=!is_fine>
            <Glyph icon=if is_fine { lucide::LuCircleCheck } else { lucide::LuTriangleAlert } />
            {sentence}
        </p>
    }
}

/// A list that folds, under a heading such as "2 changes of meaning".
pub fn remarks(noun: &'static str, rest_of_heading: &'static str, remarks: Vec<Remark>) -> Option<impl IntoView> {
    let count = remarks.len();
    let row = |remark: Remark| {
        view! {
            <li>
                <span class="detail">{file_and_line(&remark.region)}</span>
                <span class="message">
                    <Prose text=remark.message />
                </span>
            </li>
        }
    };
    (count > 0).then(|| {
        view! {
            <details class="remarks" open>
                <summary>{format!("{} {rest_of_heading}", counted(count, noun))}</summary>
                <ul tabindex="0">{remarks.into_iter().take(MAX_REMARKS).map(row).collect_view()}</ul>
                <More count=count.saturating_sub(MAX_REMARKS) />
            </details>
        }
    })
}
