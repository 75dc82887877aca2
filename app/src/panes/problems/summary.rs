//! The bar above the problem list. It gives the verdict, and says what the verdict leaves out.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::Severity;
use tela_worker::FileOperation;

use super::dialect::DialectButton;
use super::target::TargetButton;
use crate::actions::{Action, Actions};
use crate::menu_item::MenuItem;
use crate::services::analyser::Analyser;
use crate::services::project_files::ProjectFiles;
use crate::services::unsent_files::UnsentFiles;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::inventory::InventoryStore;
use crate::stores::popups::PopupStore;
use crate::widgets::{Glyph, point_below_button, severity_count};
use crate::wording::counted;

#[component]
pub fn ProblemSummary(
    document: &'static DocumentStore,
    findings: &'static FindingStore,
    inventory: &'static InventoryStore,
    popups: &'static PopupStore,
    analyser: &'static Analyser,
    project_files: &'static ProjectFiles,
    unsent_files: &'static UnsentFiles,
    actions: Actions,
    is_expanded: RwSignal<bool>,
) -> impl IntoView {
    let has_unchecked_files = Memo::new(move |_| inventory.has_files_besides(&findings.checked_files()));
    let service_count = Memo::new(move |_| inventory.inventory().service_count());
    let offers_services =
        move || actions.is_enabled(Action::Services) && (has_unchecked_files.get() || service_count.get() > 1);
    let services_label = move || match service_count.get() {
        0 | 1 => "All files".to_owned(),
        count => format!("All {count} services"),
    };
    let house_rules_label = move || match findings.house_rule_count() {
        0 => "House rules".to_owned(),
        count => counted(count, "house rule"),
    };
    let rules_menu = move || {
        let turn_on = findings
            .rules_off()
            .into_iter()
            .map(|rule| turn_on_item(rule, project_files));
        vec![turn_on.collect(), actions.menu_items(&[Action::EditSettings])]
    };
    view! {
        <header>
            {verdict(findings, has_unchecked_files, is_expanded)}
            <Show when=move || !findings.rules_off().is_empty()>
                <button
                    class="button"
                    aria-haspopup="menu"
                    title=move || findings.rules_off().join(", ")
                    disabled=move || document.is_read_only()
                    on:click=move |event| popups.open_menu(point_below_button(&event), rules_menu())
                >
                    <Glyph icon=lucide::LuEyeOff />
                    <span class="label">{move || counted(findings.rules_off().len(), "rule") + " off"}</span>
                </button>
            </Show>
            <Show when=offers_services>
                <button class="button" aria-haspopup="dialog" on:click=move |_| actions.run(Action::Services)>
                    <Glyph icon=Action::Services.icon() />
                    <span class="label">{services_label}</span>
                </button>
            </Show>
            {unsent_files_button(unsent_files)}
            <button
                class="button"
                aria-haspopup="dialog"
                title="The rules that this project sets itself"
                hidden=move || !actions.is_enabled(Action::HouseRules)
                on:click=move |_| actions.run(Action::HouseRules)
            >
                <Glyph icon=Action::HouseRules.icon() />
                <span class="label">{house_rules_label}</span>
            </button>
            <DialectButton document findings popups project_files />
            <TargetButton document findings popups project_files />
            <label class="strict" title="Also report what is valid but poor style">
                "Strict"
                <input
                    type="checkbox"
                    role="switch"
                    prop:checked=move || document.design().options.is_strict
                    on:change=move |_| analyser.toggle_strict()
                />
            </label>
        </header>
    }
}

/// The counts of errors and warnings, or why there are none. A click folds or unfolds the list.
fn verdict(
    findings: &'static FindingStore,
    has_unchecked_files: Memo<bool>,
    is_expanded: RwSignal<bool>,
) -> impl IntoView {
    let has_verdict = Memo::new(move |_| findings.has_verdict());
    let has_failed = Memo::new(move |_| findings.failure().is_some());
    let has_no_problems = move || findings.problems().is_empty();
    let count_of = move |severity: Severity| {
        let count = findings
            .problems()
            .iter()
            .filter(|problem| problem.severity == severity)
            .count();
        severity_count(severity, count)
    };
    view! {
        <button
            class="summary"
            aria-expanded=move || is_expanded.get().to_string()
            disabled=has_no_problems
            on:click=move |_| is_expanded.set(!is_expanded.get())
        >
            <Show when=move || has_failed.get()>
                <span class="tally error">
                    <Glyph icon=lucide::LuCircleAlert />
                    "Not checked"
                </span>
            </Show>
            <Show when=move || !has_failed.get() && !has_verdict.get()>
                <span class="scope">"Checking…"</span>
            </Show>
            <Show when=move || has_no_problems() && has_verdict.get()>
                <span class="tally fine">
                    <Glyph icon=lucide::LuCircleCheck />
                    "No problems"
                </span>
            </Show>
            {move || count_of(Severity::Error)}
            {move || count_of(Severity::Warning)}
            <Show when=move || has_failed.get() && !has_no_problems()>
                <span class="scope">"at the last check"</span>
            </Show>
            <Show when=move || has_unchecked_files.get() && has_verdict.get()>
                <span class="scope">"in this file and those it uses"</span>
            </Show>
            <Show when=move || findings.excused_count() != 0>
                <span class="scope">{move || findings.excused_count()} " excused by comments"</span>
            </Show>
            <span class="fold">
                <Glyph icon=lucide::LuChevronDown />
            </span>
        </button>
    }
}

fn turn_on_item(rule: String, project_files: &'static ProjectFiles) -> MenuItem {
    let label = format!("Turn {rule} on again");
    MenuItem::new(label, move || {
        project_files.apply(FileOperation::TurnRuleOn(rule.clone()))
    })
    .icon(lucide::LuEye)
}

/// Says that the sender of the project's link kept some files back, which therefore were not checked.
fn unsent_files_button(unsent_files: &'static UnsentFiles) -> impl IntoView {
    let count = Memo::new(move |_| unsent_files.paths().len());
    view! {
        <Show when=move || count.get() != 0>
            <button class="button" title="The sender kept these files back" on:click=move |_| unsent_files.show()>
                <Glyph icon=lucide::LuFileMinus />
                <span class="label">{count} " not sent"</span>
            </button>
        </Show>
    }
}
