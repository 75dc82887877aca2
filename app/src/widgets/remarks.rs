//! Lists what a rewrite has to say about places in the files.

use leptos::prelude::*;
use tela_core::Remark;

use super::text::{More, Prose};
use crate::wording::{counted, file_and_line};

const MAX_REMARKS: usize = 200;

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
