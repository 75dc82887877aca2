//! The list of what could fill a place that a node leaves open, with the reason for each.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::view::{Candidate, Control, Field, Fit};
use tela_core::{Edit, Given, Subject};

use crate::platform::files::file_name;
use crate::state::State;
use crate::widgets::{Glyph, Prose, keyed};

pub(super) fn candidates(state: State, field: Memo<Field>) -> AnyView {
    let all = move || {
        if let Control::Candidates(all) = field.get().control {
            all
        } else {
            Vec::new()
        }
    };
    let is_contested = Memo::new(move |_| all().iter().filter(|candidate| candidate.fit <= Fit::Undecided).count() > 1);
    let note = move || {
        let text = field.with(|field| {
            if all().is_empty() {
                field.placeholder.clone()
            } else {
                field.description.clone()
            }
        });
        (!text.is_empty()).then(|| view! { <p>{text}</p> })
    };
    view! {
        <div class="candidates" role="list" aria-label="Candidates">
            {keyed(all, |candidate| (candidate.file.clone(), candidate.node.clone()), move |candidate| row(state, field, candidate, is_contested))}
            {note}
        </div>
    }
    .into_any()
}

fn row(state: State, field: Memo<Field>, candidate: Memo<Candidate>, is_contested: Memo<bool>) -> AnyView {
    let Candidate { file, node, .. } = candidate.get_untracked();
    let name = node.clone().unwrap_or_else(|| file_name(&file).to_owned());
    let elsewhere = match node {
        Some(_) => (file != untrack(|| state.entry())).then(|| file_name(&file).to_owned()),
        None => file.rsplit('/').nth(1).map(str::to_owned),
    };
    let fit = move || {
        let (icon, class, meaning) = match candidate.read().fit {
            Fit::Matches => (lucide::LuCircleCheck, "fit fine", "Matches"),
            Fit::Undecided => (lucide::LuCircleDashed, "fit warning", "May match"),
            _ => (lucide::LuX, "fit", "Does not match"),
        };
        view! {
            <span class=class role="img" title=meaning aria-label=meaning>
                <Glyph icon />
            </span>
        }
    };
    let is_chosen = Memo::new(move |_| candidate.read().is_chosen);
    // A node that is the only one to match is still not wired up until it is chosen.
    let can_be_chosen = Memo::new(move |_| {
        candidate.with(|candidate| {
            candidate.is_chosen || (candidate.fit <= Fit::Undecided && (is_contested.get() || candidate.node.is_some()))
        })
    });
    let choose = move |_| {
        let (
            slot,
            Candidate {
                file, node, is_chosen, ..
            },
        ) = (field.get_untracked().slot, candidate.get_untracked());
        state.edit(if is_chosen {
            Edit::Unset(slot)
        } else {
            Edit::Set(slot, Given::Candidate { file, node })
        });
    };
    let open = move |_| match (candidate.get_untracked(), untrack(|| state.selected_abstract())) {
        (
            Candidate {
                file, node: Some(node), ..
            },
            _,
        ) => {
            state.open_file(file);
            state.when_settled(async move { state.reveal(Subject::Node(node)) });
        }
        (Candidate { file, fit, .. }, Some(node)) if fit != Fit::OtherType => state.enter(node, file),
        (Candidate { file, .. }, _) => state.open_file(file),
    };
    view! {
        <div
            class="candidate"
            class:taken=move || candidate.read().is_taken
            class:out=move || { candidate.read().fit > Fit::Undecided }
            role="listitem"
            aria-label=name.clone()
        >
            {fit}
            <span class="label" title=file>
                {name.clone()}
                <span class="detail">{elsewhere}</span>
            </span>
            <button
                class="button"
                hidden=move || !can_be_chosen.get()
                aria-label=format!("Choose {name}")
                aria-pressed=move || is_chosen.get().to_string()
                on:click=choose
            >
                {move || if is_chosen.get() { "Chosen" } else { "Choose" }}
            </button>
            <button class="button" title="Open" aria-label=format!("Open {name}") on:click=open>
                <Glyph icon=lucide::LuArrowRight />
            </button>
            <p>{move || view! { <Prose text=candidate.get().reason /> }}</p>
        </div>
    }
    .into_any()
}
