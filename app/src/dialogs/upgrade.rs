//! Previews an upgrade to TOSCA 2.0. It shows what changes in each file, and whether the meaning does.

use std::sync::Arc;

use leptos::prelude::*;
use tela_core::Upgrade;
use tela_worker::{DiffLine, UpgradePreview};

use super::sheet::{Answers, Sheet};
use crate::services::upgrader::Upgrader;
use crate::stores::document::Revision;
use crate::widgets::{Options, remarks, select, verdict};
use crate::wording::counted;

#[component]
pub fn UpgradeDialog(
    preview: Arc<UpgradePreview>,
    proposed_at: Revision,
    upgrader: &'static Upgrader,
    on_close: Callback<()>,
) -> impl IntoView {
    let upgrade = preview.upgrade.clone();
    let preview = StoredValue::new(preview);
    let file_count = upgrade.files.len();

    let shown_file = RwSignal::new(0);
    let paths: Vec<String> = upgrade.files.iter().map(|(path, _)| path.clone()).collect();
    let file_options = move || Options {
        labels: paths.clone(),
        chosen: shown_file.get(),
    };
    let diff = move || {
        let lines = preview
            .read_value()
            .diffs
            .get(shown_file.get())
            .cloned()
            .unwrap_or_default();
        lines.into_iter().map(diff_line).collect_view()
    };

    // Enter must not accept a change of meaning.
    let (primary, secondary) = if upgrade.keeps_meaning() {
        (("Upgrade", true), ("Cancel", false))
    } else {
        (("Cancel", false), ("Upgrade anyway", true))
    };
    let on_answer = move |is_accepted: bool| {
        if is_accepted && file_count > 0 {
            upgrader.accept(preview.get_value(), proposed_at);
        }
        on_close.run(());
    };
    view! {
        <Sheet title="Upgrade to TOSCA 2.0" on_close>
            {summary(&upgrade)}
            {remarks("change", "of meaning", upgrade.meaning_changes)}
            {remarks("error", "to fix afterwards", upgrade.errors)}
            {remarks("note", "on what is written in another way", upgrade.remarks)}
            <div class="choice" hidden=file_count < 2>
                {select("File".to_owned(), file_options, move |index| shown_file.set(index))}
            </div>
            <div class="text-diff" role="region" aria-label="Changed lines" tabindex="0">
                {diff}
            </div>
            <Answers secondary primary on_answer />
        </Sheet>
    }
}

fn summary(upgrade: &Upgrade) -> impl IntoView + use<> {
    let files = counted(upgrade.files.len(), "file");
    let errors = match upgrade.errors.len() {
        0 => "no errors".to_owned(),
        count => counted(count, "error"),
    };
    let keeps_meaning = upgrade.keeps_meaning();
    let sentence = if !upgrade.meaning_changes.is_empty() {
        "As 2.0, this project would not mean the same."
    } else if keeps_meaning {
        "Each service was compared before and after, and means the same."
    } else {
        "2.0 does not allow all that this project does."
    };
    view! {
        <p>{format!("This rewrites {files}, with comments and positions kept. The result has {errors}.")}</p>
        {verdict(keeps_meaning, sentence.to_owned())}
    }
}

fn diff_line(line: DiffLine) -> AnyView {
    match line {
        DiffLine::Same(number, text) => view! { <div data-line=number>{text}</div> }.into_any(),
        DiffLine::Removed(number, text) => view! { <del data-line=number>{text}</del> }.into_any(),
        DiffLine::Added(_, text) => view! { <ins>{text}</ins> }.into_any(),
        DiffLine::Gap => view! { <hr /> }.into_any(),
    }
}
