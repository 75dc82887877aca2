//! The form of one house rule. The core names its fields.

use leptos::prelude::*;
use tela_core::settings::HouseRuleText;
use tela_core::view::HouseRuleField;
use tela_worker::FileOperation;
use web_sys::SubmitEvent;

use super::RulesDialog;
use crate::platform::focus;

pub(super) fn rule_form(dialog: RulesDialog, mut rule: HouseRuleText) -> AnyView {
    let fields = dialog.rules.read_value().fields.clone();
    let shown = (!rule.id.is_empty()).then(|| rule.clone());
    if shown.is_none() {
        rule.values = fields.iter().map(|field| (field.key.clone(), String::new())).collect();
    }
    let name_field = HouseRuleField {
        key: "id".to_owned(),
        label: "Name".to_owned(),
        hint: "such as backed-up".to_owned(),
        suggestions: Vec::new(),
    };
    let typed = StoredValue::new(rule.clone());

    let mut rows = vec![field_row(
        name_field,
        rule.id,
        Box::new(move |text| typed.write_value().id = text),
    )];
    for (position, (field, (_, text))) in fields.into_iter().zip(rule.values).enumerate() {
        rows.push(field_row(
            field,
            text,
            Box::new(move |text| typed.write_value().values[position].1 = text),
        ));
    }
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        let (shown, rule) = (shown.clone(), typed.get_value());
        dialog
            .editor
            .change(FileOperation::WriteHouseRule { shown, rule }, dialog.refusal);
    };
    request_animation_frame(|| focus::move_to(".house-rule input"));

    view! {
        <form class="house-rule" on:submit=save>
            {rows}
            {dialog.refusal()}
            <div class="answers">
                <button class="button" type="button" on:click=move |_| dialog.edit(None)>"Cancel"</button>
                <button class="button primary">"Save the rule"</button>
            </div>
        </form>
    }
    .into_any()
}

fn field_row(field: HouseRuleField, text: String, on_input: Box<dyn Fn(String)>) -> AnyView {
    let list_id = format!("house-rule-{}", field.key);
    let options = field
        .suggestions
        .into_iter()
        .map(|name| view! { <option value=name></option> });
    view! {
        <label>
            <span>{field.label}</span>
            <input
                class="text-box"
                spellcheck="false"
                autocomplete="off"
                list=list_id.clone()
                placeholder=field.hint
                value=text
                on:input=move |event| on_input(event_target_value(&event))
            />
        </label>
        <datalist id=list_id>{options.collect_view()}</datalist>
    }
    .into_any()
}
