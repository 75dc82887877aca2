//! The head of a form: the name, what can be done with its subject, and the way to its type.

use leptos::prelude::*;
use tela_core::view::Form;
use tela_core::{Edit, Subject};

use super::context::FormContext;
use crate::actions::{self, Action};
use crate::widgets::{ActionButton, Look, TextBox};

pub(super) fn heading(context: FormContext, subject: Subject, form: Memo<Form>) -> impl IntoView {
    let state = context.state;
    let text = move |of: fn(&Form) -> &String| move || of(&form.read()).clone();
    let is_own_type = untrack(|| state.selected_type()).is_some_and(|selected| selected.is_editable);
    let buttons: &[&Action] = match subject {
        Subject::Service => &[],
        Subject::Node(_) => &[&actions::FOCUS, &actions::DUPLICATE, &actions::DELETE],
        Subject::Type(..) if !is_own_type => &[&actions::DERIVE],
        Subject::Type(..) => &[&actions::DERIVE, &actions::DELETE],
        _ => &[&actions::DELETE],
    };
    let rename = move |new: String| {
        let (new, Some(Form { subject, .. })) = (new.trim().to_owned(), form.try_get_untracked()) else {
            return;
        };
        match (subject.named(), &subject) {
            (Some((kind, old)), _) => context.edit(Edit::Rename {
                kind,
                old: old.to_owned(),
                new,
            }),
            (_, Subject::Type(kind, old)) => context.edit(Edit::RenameType {
                kind: Some(*kind),
                old: old.clone(),
                new,
            }),
            _ => {}
        }
    };
    let title = match subject.named().is_some() || is_own_type {
        true => view! { <TextBox label="Name" class="name" value=Signal::derive(text(|form| &form.title)) on_commit=rename /> }.into_any(),
        false => view! { <h2>{text(|form| &form.title)}</h2> }.into_any(),
    };
    let of_type = Memo::new(move |_| form.read().of_type.clone());
    let type_name = move || {
        let name = view! { <code>{text(|form| &form.type_name)}</code> };
        match of_type.get() {
            Some(own) => view! {
                <button class="link" title="Show this type" on:click=move |_| state.reveal(own.clone())>
                    {name}
                </button>
            }
            .into_any(),
            None => name.into_any(),
        }
    };
    let (is_node, is_service) = (matches!(subject, Subject::Node(_)), subject == Subject::Service);
    view! {
        <header>
            <div class="title">
                {title} {buttons.iter().map(|&action| view! { <ActionButton action /> }).collect_view()}
            </div>
            <div class="type-name">
                {type_name} {is_node.then(|| view! { <ActionButton action=&actions::CHANGE_TYPE /> })}
                <Show when=move || is_service && actions::UPGRADE.applies(state)>
                    <ActionButton action=&actions::UPGRADE look=Look::Labelled />
                </Show>
            </div>
            <p class="description" title=text(|form| &form.description)>
                {text(|form| &form.description)}
            </p>
        </header>
    }
}
