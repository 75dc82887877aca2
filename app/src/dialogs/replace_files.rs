//! Asks which files of the project some added files of the same names replace.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::{Design, PossibleDestinations};

use super::sheet::{Answers, Sheet};
use crate::services::uploads::Uploads;
use crate::stores::document::DocumentStore;
use crate::stores::popups::AmbiguousUpload;
use crate::widgets::{Options, select};

#[derive(Clone, Copy)]
enum Answer {
    Add,
    OpenAsProject,
    Cancel,
}

#[component]
pub fn ReplaceFilesDialog(
    upload: Arc<AmbiguousUpload>,
    document: &'static DocumentStore,
    uploads: &'static Uploads,
    on_close: Callback<()>,
) -> impl IntoView {
    let design = untrack(|| document.snapshot());
    // The chosen destination for each of `upload.name_matches`.
    let chosen = StoredValue::new(Vec::new());
    let mut rows = Vec::new();
    for (row, name_match) in upload.name_matches.iter().enumerate() {
        let (paths, labels): (Vec<String>, Vec<String>) = destinations(&design, name_match).into_iter().unzip();
        chosen.write_value().push(paths[0].clone());
        let options = move || Options {
            labels: labels.clone(),
            chosen: 0,
        };
        let on_choose = move |index: usize| chosen.write_value()[row].clone_from(&paths[index]);
        rows.push(view! {
            <li>
                <code>{name_match.added.clone()}</code>
                <span class="choice">{select(format!("Place of {}", name_match.added), options, on_choose)}</span>
            </li>
        });
    }

    let secondary = if upload.may_be_project {
        ("Open as a new project", Answer::OpenAsProject)
    } else {
        ("Cancel", Answer::Cancel)
    };
    let upload = StoredValue::new(upload);
    let on_answer = move |answer: Answer| {
        let (upload, chosen) = (upload.get_value(), chosen.get_value());
        on_close.run(());
        match answer {
            Answer::Add => uploads.add_at_places(&upload, &chosen),
            Answer::OpenAsProject => uploads.open_as_project(upload.files.clone()),
            Answer::Cancel => {}
        }
    };
    view! {
        <Sheet title="Replace files of the project?" on_close>
            <p>"The project has files of the same names. Undo brings back what is replaced."</p>
            <ul class="places">{rows}</ul>
            <Answers secondary primary=("Add to this project", Answer::Add) on_answer />
        </Sheet>
    }
}

/// Each path that an added file or folder may take, with a label that says what choosing it does. There is at least one.
fn destinations(
    design: &Design,
    PossibleDestinations { added, places, .. }: &PossibleDestinations,
) -> Vec<(String, String)> {
    let label = |path: &str| match path {
        "" => "Update the whole project".to_owned(),
        folder if folder.ends_with('/') => format!("Update {folder}"),
        file if design.contents.has(file) => format!("Replace {file}"),
        file => format!("Add as {file}, which is missing"),
    };
    let mut destinations: Vec<(String, String)> = places.iter().map(|path| (path.clone(), label(path))).collect();
    if !places.contains(added) {
        destinations.push((added.clone(), format!("Add as {added}, and replace nothing")));
    }
    destinations
}
