//! Asks whether to make an edit that could not keep the meaning of the service.

use std::sync::Arc;

use leptos::prelude::*;

use super::dialogs::{Answers, Sheet};
use crate::state::{HeldEdit, use_state};
use crate::widgets::{MeaningChanges, close};

#[component]
pub fn ChangedMeaning(held: Arc<HeldEdit>) -> impl IntoView {
    let state = use_state();
    let (changes, held) = (held.change.meaning_changes.clone(), StoredValue::new(held));
    let answer = move |cancels: bool| {
        if !cancels {
            state.accept_held(held.get_value());
        }
        close(state.screen);
    };
    view! {
        <Sheet title="This would change the service">
            <p>"The result would not mean quite what the service means now. Nothing has been changed yet."</p>
            <MeaningChanges changes />
            <Answers other="Do it anyway" usual="Cancel" answer />
        </Sheet>
    }
}
