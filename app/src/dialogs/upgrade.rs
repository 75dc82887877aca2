//! The preview of an upgrade to TOSCA 2.0: what changes in each file, and whether the meaning does.

use std::sync::Arc;

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::Remark;
use tela_worker::{DiffLine, Proposal};

use super::dialogs::{Answers, Sheet};
use crate::platform::files::file_name;
use crate::state::use_state;
use crate::widgets::{Glyph, More, Prose, close, counted, select};

const MOST_REMARKS: usize = 200;

#[component]
pub fn Upgrade(proposal: Arc<Proposal>, revision: u64) -> impl IntoView {
    let state = use_state();
    let (upgrade, stored, shown) = (proposal.upgrade.clone(), StoredValue::new(proposal), RwSignal::new(0));
    let paths = Vec::from_iter(upgrade.files.iter().map(|(path, _)| path.clone()));
    let count = paths.len();
    let outcome = match upgrade.errors.len() {
        0 => "The result has no errors.".to_owned(),
        errors => format!("The result has {}.", counted(errors, "error")),
    };
    let keeps_meaning = upgrade.keeps_meaning();
    let verdict = match (upgrade.changes.len(), keeps_meaning) {
        (0, true) => "Each service was compared before and after, and means the same.",
        (0, false) => "2.0 does not allow all that this project does.",
        _ => "As 2.0, this project would not mean the same.",
    };
    let icon = if keeps_meaning {
        lucide::LuCircleCheck
    } else {
        lucide::LuTriangleAlert
    };
    let lines = move || {
        stored
            .read_value()
            .changes
            .get(shown.get())
            .into_iter()
            .flatten()
            .map(line)
            .collect_view()
    };
    let answer = move |accepts: bool| {
        if accepts && count > 0 {
            state.upgrade(stored.get_value(), revision);
        }
        close(state.screen);
    };
    // Enter must not accept a change of meaning.
    let answers = match keeps_meaning {
        true => view! { <Answers other="Cancel" usual="Upgrade" answer /> }.into_any(),
        false => {
            let answer = move |cancels: bool| answer(!cancels);
            view! { <Answers other="Upgrade anyway" usual="Cancel" answer /> }.into_any()
        }
    };
    let class = if keeps_meaning {
        "upgrade-verdict"
    } else {
        "upgrade-verdict differs"
    };
    view! {
        <Sheet title="Upgrade to TOSCA 2.0">
            <p>{format!("This rewrites {}, with comments and positions kept. {outcome}", counted(count, "file"))}</p>
            <p class=class>
                <Glyph icon />
                {verdict}
            </p>
            {remarks("change", "of meaning", upgrade.changes)}
            {remarks("error", "to mend afterwards", upgrade.errors)}
            {remarks("note", "on what is written in another way", upgrade.remarks)}
            <div class="choice" hidden=count < 2>
                {select("File".to_owned(), move || (paths.clone(), shown.get()), move |index| shown.set(index))}
            </div>
            <div class="text-diff" role="region" aria-label="Changed lines" tabindex="0">
                {lines}
            </div>
            {answers}
        </Sheet>
    }
}

fn remarks(noun: &'static str, about: &'static str, all: Vec<Remark>) -> impl IntoView {
    let count = all.len();
    let row = |Remark { region, message, .. }: Remark| {
        view! {
            <li>
                <span class="detail">{format!("{}:{}", file_name(&region.file), region.start.line)}</span>
                <span class="message">
                    <Prose text=message />
                </span>
            </li>
        }
    };
    (count > 0).then(|| {
        view! {
            <details class="remarks" open>
                <summary>{format!("{} {about}", counted(count, noun))}</summary>
                <ul tabindex="0">{all.into_iter().take(MOST_REMARKS).map(row).collect_view()}</ul>
                <More count=count.saturating_sub(MOST_REMARKS) />
            </details>
        }
    })
}

fn line(line: &DiffLine) -> AnyView {
    match line.clone() {
        DiffLine::Same(number, text) => view! { <div data-line=number>{text}</div> }.into_any(),
        DiffLine::Removed(number, text) => view! { <del data-line=number>{text}</del> }.into_any(),
        DiffLine::Added(_, text) => view! { <ins>{text}</ins> }.into_any(),
        DiffLine::Gap => view! { <hr /> }.into_any(),
    }
}
