//! The top of a form: the name of its subject, the buttons that act on that, and a link to its type.

use leptos::prelude::*;
use tela_core::Subject;
use tela_core::view::Form;

use super::context::FormContext;
use crate::actions::{Action, Actions};
use crate::edit_request::rename_edit;
use crate::widgets::TextBox;

pub(super) fn heading(context: FormContext, form: Memo<Form>, actions: Actions) -> impl IntoView {
    let subject = form.read_untracked().subject.clone();
    let is_editable_type = untrack(|| context.selection.single_type()).is_some_and(|entry| entry.is_editable);
    let buttons: &[Action] = match subject {
        Subject::Service => &[],
        Subject::Node(_) => &[Action::Focus, Action::AnotherLike, Action::Delete],
        Subject::Workflow(_) => &[Action::DeleteWorkflow],
        Subject::Step { .. } => &[Action::MoveStepEarlier, Action::MoveStepLater, Action::Delete],
        Subject::Policy(_) => &[Action::Duplicate, Action::Delete],
        Subject::Type(..) if is_editable_type => &[Action::DeriveType, Action::Delete],
        Subject::Type(..) => &[Action::DeriveType],
        _ => &[Action::Delete],
    };
    let can_rename = subject.kind_and_name().is_some()
        || is_editable_type
        || matches!(subject, Subject::Workflow(_) | Subject::Step { .. });
    let is_node = matches!(subject, Subject::Node(_));
    let is_service = subject == Subject::Service;
    let offer = move |action| move || (is_service && actions.is_enabled(action)).then(|| actions.button(action));
    let description = move || form.read().description.clone();
    view! {
        <header>
            <div class="title">
                {title(context, form, can_rename)}
                {buttons.iter().map(|&action| actions.icon_button(action)).collect_view()}
            </div>
            <div class="type-name">
                {type_name(context, form)}
                {is_node.then(|| [Action::ChooseCardValues, Action::ChangeType].map(|action| actions.icon_button(action)))}
                {[Action::Upgrade, Action::CompleteTopology].map(offer)}
            </div>
            <p class="description" title=description>
                {description}
            </p>
        </header>
    }
}

fn title(context: FormContext, form: Memo<Form>, can_rename: bool) -> AnyView {
    let value = Signal::derive(move || form.read().title.clone());
    if !can_rename {
        return view! { <h2>{value}</h2> }.into_any();
    }
    let on_commit = move |new: String| {
        if let Some(edit) = form
            .try_get_untracked()
            .and_then(|form| rename_edit(form.subject, new.trim().to_owned()))
        {
            context.edit(edit);
        }
    };
    view! { <TextBox label="Name" class="name" value refusals=context.refusals() on_commit /> }.into_any()
}

/// The name is a link if the type has a form of its own.
fn type_name(context: FormContext, form: Memo<Form>) -> impl IntoView {
    let type_subject = Memo::new(move |_| form.read().type_subject.clone());
    move || {
        let name = view! { <code>{move || form.read().type_name.clone()}</code> };
        let Some(subject) = type_subject.get() else {
            return name.into_any();
        };
        view! {
            <button class="link" title="Show this type" on:click=move |_| context.revealer.reveal(subject.clone())>
                {name}
            </button>
        }
        .into_any()
    }
}
