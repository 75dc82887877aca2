//! Lists the implementations or the nodes that could be chosen for a node or a requirement, and why each matches or not.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::view::{CandidateRow, Control, Field, MatchLevel};
use tela_core::{Edit, FormValue};

use super::context::FormContext;
use crate::widgets::{Glyph, Prose, keyed};
use crate::wording::file_name;

pub(super) fn candidates(context: FormContext, field: Memo<Field>) -> AnyView {
    let all = move || match field.get().control {
        Control::Candidates(all) => all,
        _ => Vec::new(),
    };
    let has_several_matches = Memo::new(move |_| all().into_iter().filter(may_match).count() > 1);
    let note = move || {
        let Field {
            placeholder,
            description,
            ..
        } = field.get();
        let text = if all().is_empty() { placeholder } else { description };
        (!text.is_empty()).then(|| view! { <p>{text}</p> })
    };
    let rows = keyed(
        all,
        |candidate| (candidate.file.clone(), candidate.node.clone()),
        move |candidate| row(context, field, candidate, has_several_matches),
    );
    view! {
        <div class="candidates" role="list" aria-label="Candidates">
            {rows}
            {note}
        </div>
    }
    .into_any()
}

fn may_match(candidate: &CandidateRow) -> bool {
    candidate.fit <= MatchLevel::Undecided
}

fn row(
    context: FormContext,
    field: Memo<Field>,
    candidate: Memo<CandidateRow>,
    has_several_matches: Memo<bool>,
) -> AnyView {
    let CandidateRow { file, node, .. } = candidate.get_untracked();
    // A node of another file is told apart by that file, and an implementation by its folder.
    let (name, location) = match node {
        Some(node) => (node, (file != context.file.read_value().path).then(|| file_name(&file))),
        None => (file_name(&file).to_owned(), file.rsplit('/').nth(1)),
    };
    let location = location.map(str::to_owned);

    let is_chosen = Memo::new(move |_| candidate.read().is_chosen);
    let can_be_chosen = Memo::new(move |_| {
        let candidate = candidate.read();
        // The only implementation that matches is used anyway, but the only node is not connected until it is chosen.
        let needs_choice = has_several_matches.get() || candidate.node.is_some();
        candidate.is_chosen || (may_match(&candidate) && needs_choice)
    });
    let toggle_choice = move |_| {
        let slot = field.get_untracked().slot;
        let CandidateRow {
            file, node, is_chosen, ..
        } = candidate.get_untracked();
        context.editor.edit(if is_chosen {
            Edit::Unset(slot)
        } else {
            Edit::Set(slot, FormValue::Candidate { file, node })
        });
    };
    view! {
        <div
            class="candidate"
            class:taken=move || candidate.read().is_in_effect
            class:out=move || !may_match(&candidate.read())
            role="listitem"
            aria-label=name.clone()
        >
            {move || match_icon(candidate.read().fit)}
            <span class="label" title=file>
                {name.clone()}
                <span class="detail">{location}</span>
            </span>
            <button
                class="button"
                hidden=move || !can_be_chosen.get()
                aria-label=format!("Choose {name}")
                aria-pressed=move || is_chosen.get().to_string()
                on:click=toggle_choice
            >
                {move || if is_chosen.get() { "Chosen" } else { "Choose" }}
            </button>
            <button
                class="button"
                title="Open"
                aria-label=format!("Open {name}")
                on:click=move |_| open(context, candidate.get_untracked())
            >
                <Glyph icon=lucide::LuArrowRight />
            </button>
            <p>{move || view! { <Prose text=candidate.get().reason /> }}</p>
        </div>
    }
    .into_any()
}

fn match_icon(level: MatchLevel) -> impl IntoView {
    let (icon, class, meaning) = match level {
        MatchLevel::Matches => (lucide::LuCircleCheck, "fit fine", "Matches"),
        MatchLevel::Undecided => (lucide::LuCircleDashed, "fit warning", "May match"),
        _ => (lucide::LuX, "fit", "Does not match"),
    };
    view! {
        <span class=class role="img" title=meaning aria-label=meaning>
            <Glyph icon />
        </span>
    }
}

/// An implementation of the right type is entered, so that it gets the values of the selected node.
fn open(context: FormContext, CandidateRow { file, node, fit, .. }: CandidateRow) {
    match (node, context.selection.abstract_node()) {
        (Some(node), _) => context.locator.show_node(file, node),
        (None, Some(abstract_node)) if fit != MatchLevel::OtherType => context.navigator.enter(abstract_node, file),
        (None, _) => context.navigator.open_file(file),
    }
}
