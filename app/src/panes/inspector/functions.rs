//! The function builder: a list of what a value could read, and of the other ways to write it.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::view::{Choice, Control, Field, Reference};
use tela_core::{Edit, Given};
use web_sys::MouseEvent;

use super::context::FormContext;
use crate::state::{Item, Popup};
use crate::widgets::below;

pub(super) fn offer_functions(context: FormContext, field: Memo<Field>, as_yaml: RwSignal<bool>, event: &MouseEvent) {
    let (state, at) = (context.state, Some(below(event)));
    state.when_settled(async move {
        let Some(field) = field.try_get_untracked() else { return };
        let references = state.references(field.slot.clone()).await;
        let prompt = format!("The value of {}", field.label);
        state.screen.popup.set(Some(Popup::Picker {
            at,
            prompt,
            items: items(context, field, references, as_yaml),
        }));
    });
}

fn items(context: FormContext, field: Field, references: Vec<Reference>, as_yaml: RwSignal<bool>) -> Vec<Item> {
    let Field {
        slot,
        functions,
        control,
        yaml,
        ..
    } = field;
    let edit_item = |label: &str, edit: Edit| {
        Item::new(label, move || {
            as_yaml.try_set(false);
            context.edit(edit.clone());
        })
    };
    let function = |Choice { label, given, .. }: Choice| {
        edit_item(&label, Edit::Set(slot.clone(), given)).with(lucide::LuSquareFunction, "")
    };
    let reference = |Reference {
                         label,
                         given,
                         is_attribute,
                         caveat,
                         ..
                     }: Reference| {
        let item = Item {
            is_doubtful: caveat.is_some(),
            ..edit_item(&label, Edit::Set(slot.clone(), given))
        };
        match caveat {
            Some(caveat) => item.with(lucide::LuTriangleAlert, caveat),
            None if is_attribute => item.with(lucide::LuActivity, "attribute"),
            None => item.with(lucide::LuTag, "property"),
        }
    };
    let present = yaml.map(Given::Yaml);
    let others = functions
        .into_iter()
        .flatten()
        .filter(|choice| Some(&choice.given) != present.as_ref());
    let notation = match as_yaml.try_get_untracked() {
        Some(true) => {
            Item::new("Back to the form", move || _ = as_yaml.try_set(false)).with(lucide::LuSlidersHorizontal, "")
        }
        _ => Item::new("Write a function or YAML", move || _ = as_yaml.try_set(true)).with(lucide::LuCode, ""),
    };
    let plain = (control == Control::Function)
        .then(|| edit_item("A plain value", Edit::Unset(slot.clone())).with(lucide::LuPencil, ""));
    others
        .map(function)
        .chain([notation])
        .chain(plain)
        .chain(references.into_iter().map(reference))
        .collect()
}
