//! Lists the house rules with the nodes that break each. `form` edits one of them in place of the list.

mod form;

use std::sync::Arc;

use form::rule_form;
use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::Subject;
use tela_core::settings::HouseRuleText;
use tela_core::view::{HouseRuleReport, HouseRules};
use tela_worker::FileOperation;

use super::sheet::{Sheet, row_button};
use crate::services::house_rule_editor::HouseRuleEditor;
use crate::services::revealer::Revealer;
use crate::widgets::{Glyph, Prose, Warning, severity_name};
use crate::wording::counted;

/// A longer list of nodes ends with their number.
const MAX_NODES: usize = 24;

/// What the list and the form share.
#[derive(Clone, Copy)]
struct RulesDialog {
    rules: StoredValue<Arc<HouseRules>>,
    /// The rule in the form, or `None` while the list shows. A new rule has an empty id.
    edited: RwSignal<Option<HouseRuleText>>,
    refusal: RwSignal<Option<String>>,
    editor: &'static HouseRuleEditor,
    revealer: &'static Revealer,
    on_close: Callback<()>,
}

#[component]
pub fn HouseRulesDialog(
    rules: Arc<HouseRules>,
    editor: &'static HouseRuleEditor,
    revealer: &'static Revealer,
    on_close: Callback<()>,
) -> impl IntoView {
    let dialog = RulesDialog {
        rules: StoredValue::new(rules),
        edited: RwSignal::default(),
        refusal: RwSignal::default(),
        editor,
        revealer,
        on_close,
    };
    let content = move || match dialog.edited.get() {
        Some(rule) => rule_form(dialog, rule),
        None => dialog.list(),
    };
    view! { <Sheet title="House rules" on_close>{content}</Sheet> }
}

impl RulesDialog {
    fn edit(self, rule: Option<HouseRuleText>) {
        self.refusal.set(None);
        self.edited.set(rule);
    }

    fn refusal(self) -> impl IntoView {
        move || {
            self.refusal
                .get()
                .map(|text| view! { <div role="alert"><Warning text /></div> })
        }
    }

    fn list(self) -> AnyView {
        let rows = self
            .rules
            .read_value()
            .rules
            .iter()
            .map(|rule| self.row(rule))
            .collect_view();
        let introduction = "Rules of your own, such as that every database has a backup. They are kept in `tela.yaml`, \
            so the command and the editor apply them too.";
        view! {
            <p class="note"><Prose text=introduction.to_owned() /></p>
            <ul class="listing house-rules">{rows}</ul>
            {self.refusal()}
            <button class="button outlined" autofocus on:click=move |_| self.edit(Some(HouseRuleText::default()))>
                <Glyph icon=lucide::LuPlus />
                <span class="label">"Add a rule"</span>
            </button>
        }
        .into_any()
    }

    fn row(self, rule: &HouseRuleReport) -> AnyView {
        let id = rule.text.id.clone();
        let (text, removal) = (rule.text.clone(), FileOperation::RemoveHouseRule(id.clone()));
        let edit = move || self.edit(Some(text.clone()));
        let remove = move || self.editor.change(removal.clone(), self.refusal);
        let mistakes = rule.mistakes.iter().map(|text| view! { <Warning text=text.clone() /> });
        let level = rule.severity.map_or("off", severity_name);
        view! {
            <li data-house-rule=id.clone()>
                <div class="heading">
                    <strong>{id.clone()}</strong>
                    <span class="label detail">{level} " · " {verdict(rule)}</span>
                    {row_button("Edit", Some(lucide::LuPencil), &id, edit)}
                    {row_button("Delete", Some(lucide::LuTrash2), &id, remove)}
                </div>
                {self.demands(&rule.text)}
                {mistakes.collect_view()}
                {self.nodes("Broken by", level, &rule.breaking)}
                {self.nodes("Excused", "note", &rule.excused)}
                {self.nodes("Not known yet", "note", &rule.undecided)}
            </li>
        }
        .into_any()
    }

    fn demands(self, rule: &HouseRuleText) -> AnyView {
        let rules = self.rules.read_value();
        let mut terms = Vec::new();
        for (field, (key, text)) in rules.fields.iter().zip(&rule.values) {
            if !text.is_empty() && key != "severity" {
                terms.push(view! { <dt>{field.label.clone()}</dt><dd>{text.clone()}</dd> });
            }
        }
        view! { <dl>{terms}</dl> }.into_any()
    }

    /// Links to some nodes, or nothing if there are none.
    fn nodes(self, label: &'static str, class: &'static str, names: &[String]) -> Option<AnyView> {
        let link = |name: &String| {
            let subject = Subject::Node(name.clone());
            let show = move |_| {
                self.on_close.run(());
                self.revealer.reveal(subject.clone());
            };
            view! { <button class="link" on:click=show>{name.clone()}</button> }
        };
        let links = names.iter().take(MAX_NODES).map(link).collect_view();
        let rest = (names.len() > MAX_NODES).then(|| format!("and {} more", names.len() - MAX_NODES));
        (!names.is_empty()).then(|| view! { <dl><dt class=class>{label}</dt><dd>{links}{rest}</dd></dl> }.into_any())
    }
}

fn verdict(rule: &HouseRuleReport) -> String {
    match rule.subject_count {
        0 if !rule.mistakes.is_empty() => "not applied".to_owned(),
        0 => "applies to nothing in this service".to_owned(),
        count => format!("{} checked", counted(count, "place")),
    }
}
