//! The picker that replaces a value by a function. It lists what the value could read, and the other ways to write it.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::view::{Control, Field, ReadableValue};
use tela_core::{Edit, FormValue};
use web_sys::MouseEvent;

use super::context::FormContext;
use crate::menu_item::MenuItem;
use crate::widgets::point_below_button;

/// Opens the picker under the button that was pressed. `as_yaml` is whether the field is being edited as YAML.
pub(super) fn offer_functions(context: FormContext, field: Memo<Field>, as_yaml: RwSignal<bool>, event: &MouseEvent) {
    let at = point_below_button(event);
    context.analyser.when_settled(async move {
        let Some(field) = field.try_get_untracked() else { return };
        if let Some(readable) = context.assistance.references(field.slot.clone()).await {
            let placeholder = format!("The value of {}", field.label);
            context
                .popups
                .open_picker(Some(at), placeholder, items(context, field, readable, as_yaml));
        }
    });
}

fn items(context: FormContext, field: Field, readable: Vec<ReadableValue>, as_yaml: RwSignal<bool>) -> Vec<MenuItem> {
    let edit_item = |label: &str, edit: Edit| {
        MenuItem::new(label, move || {
            as_yaml.try_set(false);
            context.edit(edit.clone());
        })
    };
    let set_item = |label: &str, value: FormValue| edit_item(label, Edit::Set(field.slot.clone(), value));

    let mut items = Vec::new();
    let current = field.yaml.map(FormValue::Yaml);
    for function in field.functions.into_iter().flatten() {
        if Some(&function.form_value) != current.as_ref() {
            items.push(set_item(&function.label, function.form_value).icon(lucide::LuSquareFunction));
        }
    }

    items.push(notation_item(as_yaml));
    if field.control == Control::Function {
        items.push(edit_item("A plain value", Edit::Unset(field.slot.clone())).icon(lucide::LuPencil));
    }

    for value in readable {
        let item = set_item(&value.label, value.form_value);
        items.push(match value.caveat {
            Some(caveat) => item.icon(lucide::LuTriangleAlert).warning(caveat),
            None if value.is_attribute => item.icon(lucide::LuActivity).detail("attribute"),
            None => item.icon(lucide::LuTag).detail("property"),
        });
    }
    items
}

/// Switches between the field's own control and a box for YAML.
fn notation_item(as_yaml: RwSignal<bool>) -> MenuItem {
    if as_yaml.try_get_untracked() == Some(true) {
        MenuItem::new("Back to the form", move || _ = as_yaml.try_set(false)).icon(lucide::LuSlidersHorizontal)
    } else {
        MenuItem::new("Write a function or YAML", move || _ = as_yaml.try_set(true)).icon(lucide::LuCode)
    }
}
