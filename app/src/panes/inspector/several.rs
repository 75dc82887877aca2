//! The inspector for several things: what can be done with all of them, and the fields that all the nodes have.

use leptos::prelude::*;
use tela_core::view::{Field, MAX_NODES_IN_FORM};

use super::context::FormContext;
use super::filter::filtered_sections;
use crate::actions::{Action, Actions};
use crate::icons::ALIGNMENTS;
use crate::services::mover::Mover;
use crate::widgets::Glyph;
use crate::wording::counted;

const ACTIONS: [Action; 5] = [
    Action::ArrangeSelection,
    Action::Group,
    Action::Extract,
    Action::Duplicate,
    Action::Delete,
];

pub(super) fn several_selected(context: FormContext, count: usize, mover: &'static Mover, actions: Actions) -> AnyView {
    let align_button = move |(alignment, label, icon)| {
        view! {
            <button
                class="button"
                title=label
                aria-label=label
                disabled=move || !actions.is_enabled(Action::Align)
                on:click=move |_| mover.align_selection(alignment)
            >
                <Glyph icon />
            </button>
        }
    };
    // Fields that were made for an earlier selection must not show, since they would edit its nodes.
    let selection_id = Memo::new(move |_| {
        context.selection.track();
        context.selection.id()
    });
    let fields = move || {
        let id = selection_id.get();
        let sections = Memo::new(move |last: Option<&Vec<Field>>| {
            context
                .form_store
                .common_fields(id)
                .or(last.cloned())
                .unwrap_or_default()
        });
        untrack(|| filtered_sections(context, sections))
    };
    view! {
        <div class="several">
            <h2>{counted(count, "thing")} " selected"</h2>
            <div role="toolbar" aria-label="Align">
                {ALIGNMENTS.map(align_button)}
            </div>
            {ACTIONS.map(|action| actions.button(action))}
            {(count > MAX_NODES_IN_FORM).then(|| view! {
                <p class="note">{format!("Select at most {MAX_NODES_IN_FORM} nodes to edit their values together.")}</p>
            })}
        </div>
        {fields}
    }
    .into_any()
}
