//! The dialog that asks which files of the project some added ones replace.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::{Design, Namesakes};

use super::dialogs::{Answers, Sheet};
use crate::state::{Arrival, use_state};
use crate::widgets::{close, select};

/// Each place that an added file or folder may take, with what choosing it does.
fn options(design: &Design, Namesakes { added, places, .. }: &Namesakes) -> Vec<(String, String)> {
    let describe = |place: &String| match place.as_str() {
        "" => "Update the whole project".to_owned(),
        folder if folder.ends_with('/') => format!("Update {folder}"),
        file if design.paths().any(|path| path == file) => format!("Replace {file}"),
        file => format!("Add as {file}, which is missing"),
    };
    let mut options = Vec::from_iter(places.iter().map(|place| (place.clone(), describe(place))));
    if !places.contains(added) {
        options.push((added.clone(), format!("Add as {added}, and replace nothing")));
    }
    options
}

#[component]
pub fn ArrivalPlaces(arrival: Arc<Arrival>) -> impl IntoView {
    let state = use_state();
    let design = state.design().get_untracked();
    let chosen = StoredValue::new(Vec::new());
    let row = |(position, namesakes): (usize, &Namesakes)| {
        let (places, labels): (Vec<String>, Vec<String>) = options(&design, namesakes).into_iter().unzip();
        chosen.write_value().push(places[0].clone());
        let choose = move |index: usize| chosen.write_value()[position].clone_from(&places[index]);
        view! {
            <li>
                <code>{namesakes.added.clone()}</code>
                <span class="choice">
                    {select(format!("Place of {}", namesakes.added), move || (labels.clone(), 0), choose)}
                </span>
            </li>
        }
    };
    let rows = arrival.namesakes.iter().enumerate().map(row).collect_view();
    let (may_be_project, arrival) = (arrival.may_be_project, StoredValue::new(arrival));
    let answer = move |adds: bool| {
        let (arrival, places) = (arrival.get_value(), chosen.get_value());
        close(state.screen);
        if adds {
            state.settle_arrival(arrival, places);
        } else if may_be_project {
            state.open_arrival(arrival);
        }
    };
    view! {
        <Sheet title="Replace files of the project?">
            <p>"The project has files of the same names. Undo brings back what is replaced."</p>
            <ul class="places">{rows}</ul>
            <Answers
                other=if may_be_project { "Open as a new project" } else { "Cancel" }
                usual="Add to this project"
                answer
            />
        </Sheet>
    }
}
