//! One problem in the list. It leads to the node, the field or the text at fault, and offers the fix.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::view::Problem;
use tela_core::{Edit, Fix, MissingImport, Region, Subject, Topic};
use tela_worker::FileOperation;

use crate::actions::{Action, Actions, ButtonKind};
use crate::services::editor::Editor;
use crate::services::importer::{Importer, fetch_url};
use crate::services::locator::Locator;
use crate::services::project_files::ProjectFiles;
use crate::stores::document::DocumentStore;
use crate::widgets::{FetchButton, Glyph, Prose, severity_icon, severity_name};
use crate::wording::file_and_line;

/// How many related regions are shown until the user asks for all.
const FOLDED_REGIONS: usize = 3;
const MAX_REGIONS: usize = 300;

/// Draws the rows of the list.
#[derive(Clone, Copy)]
pub(super) struct Rows {
    pub document: &'static DocumentStore,
    pub locator: &'static Locator,
    pub editor: &'static Editor,
    pub project_files: &'static ProjectFiles,
    pub importer: &'static Importer,
    pub actions: Actions,
}

impl Rows {
    /// A row that `is_alone` in its group also has the button that a group has in its heading.
    pub fn row(self, problem: Problem, is_alone: Memo<bool>) -> impl IntoView {
        let Problem {
            rule,
            severity,
            region,
            message,
            help,
            fix,
            subject,
            topic,
            mut related,
            repeats,
            can_turn_off,
            ..
        } = problem.clone();
        related.extend(repeats.into_iter().map(|region| (region, "Also at".to_owned())));
        let (can_edit, open_file) = untrack(|| (!self.document.is_read_only(), self.document.entry()));

        let subject = subject.filter(|_| region.file == open_file);
        let fix_button = fix.filter(|_| can_edit).map(|fix| self.fix_button(fix, subject));
        let import_buttons = match topic {
            Some(Topic::Import(missing)) => Some(self.import_buttons(&missing)),
            _ => None,
        };
        let help = help.map(|text| {
            view! {
                " "
                <span class="help">
                    <Prose text />
                </span>
            }
        });
        let allow_button = (can_turn_off && can_edit).then(|| self.allow_button(rule.clone(), region.clone()));
        let rule = StoredValue::new(rule);
        view! {
            <li data-rule=rule.get_value() data-severity=severity_name(severity)>
                <div class="problem-line">
                    <button
                        class="problem"
                        title=format!("{}: {}", region.file, rule.get_value())
                        on:click=move |_| self.locator.show_problem(problem.clone())
                    >
                        <span class=severity_name(severity) role="img" aria-label=severity_name(severity)>
                            <Glyph icon=severity_icon(severity) />
                        </span>
                        <span class="place">{file_and_line(&region)}</span>
                        <span class="message">
                            <Prose text=message />
                            {help}
                        </span>
                    </button>
                    {allow_button}
                    <Show when=move || can_turn_off && can_edit && is_alone.get()>
                        {self.turn_off_button(rule.get_value(), ButtonKind::IconOnly)}
                    </Show>
                    {fix_button}
                    {import_buttons}
                </div>
                {(!related.is_empty()).then(|| self.related_links(related))}
            </li>
        }
    }

    fn fix_button(self, fix: Fix, subject: Option<Subject>) -> impl IntoView {
        let text = fix.title.clone();
        view! {
            <button class="button" on:click=move |_| self.editor.fix(fix.clone(), subject.clone())>
                <Glyph icon=lucide::LuSparkles />
                <span class="label">
                    <Prose text />
                </span>
            </button>
        }
    }

    fn allow_button(self, rule: String, region: Region) -> impl IntoView {
        const LABEL: &str = "Allow this here";
        let title = format!("{LABEL}: writes a comment that excuses this place from {rule}");
        let edit = Edit::Allow { rule, region };
        view! {
            <button class="button turn-off" aria-label=LABEL title=title on:click=move |_| self.editor.edit(edit.clone())>
                <Glyph icon=lucide::LuMessageSquareOff />
            </button>
        }
    }

    pub fn turn_off_button(self, rule: String, kind: ButtonKind) -> impl IntoView {
        const LABEL: &str = "Turn this rule off";
        view! {
            <button
                class="button turn-off"
                aria-label=LABEL
                title=format!("{LABEL}: writes {rule} into tela.yaml")
                on:click=move |_| self.project_files.apply(FileOperation::TurnRuleOff(rule.clone()))
            >
                <Glyph icon=lucide::LuEyeOff />
                {(kind == ButtonKind::Labelled).then(|| view! { <span class="label">{LABEL}</span> })}
            </button>
        }
    }

    /// The ways to add a missing import to the project.
    fn import_buttons(self, missing: &MissingImport) -> impl IntoView + use<> {
        let on_fetch = move |url| self.importer.fetch(url);
        view! {
            {fetch_url(missing).map(|url| view! { <FetchButton url on_fetch /> })}
            {self.actions.button(Action::FindInFiles)}
            {self.actions.button(Action::FindInFolder)}
        }
    }

    /// Links to the other regions of a problem. A label that repeats the one before it is left out.
    fn related_links(self, related: Vec<(Region, String)>) -> impl IntoView {
        let count = related.len();
        let shows_all = RwSignal::new(count <= FOLDED_REGIONS + 1);
        let links = move || {
            let limit = if shows_all.get() { MAX_REGIONS } else { FOLDED_REGIONS };
            let mut links = Vec::new();
            let mut previous_label = None;
            for (region, label) in related.iter().take(limit) {
                let new_label = (previous_label != Some(label)).then(|| format!("{label}:"));
                links.push(self.related_link(region.clone(), new_label));
                previous_label = Some(label);
            }
            links
        };
        view! {
            <p class="related">
                {links}
                <Show when=move || !shows_all.get()>
                    <button class="link" on:click=move |_| shows_all.set(true)>
                        {format!("and {} more", count.saturating_sub(FOLDED_REGIONS))}
                    </button>
                </Show>
            </p>
        }
    }

    fn related_link(self, region: Region, label: Option<String>) -> impl IntoView {
        let (title, text) = (region.file.clone(), file_and_line(&region));
        view! {
            {label.map(|text| view! { <span class="message"><Prose text /></span> })}
            " "
            <button class="link" role="link" title=title on:click=move |_| self.locator.show_any_region(region.clone())>
                {text}
            </button>
            " "
        }
    }
}
