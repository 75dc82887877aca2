//! The files of the project, and those that it is missing.

use icondata_lu as lucide;
use indexmap::IndexMap;
use leptos::prelude::*;
use tela_core::Missing;

use crate::actions;
use crate::platform::files::{file_name, is_script};
use crate::state::{State, use_state};
use crate::widgets::{ActionButton, Glyph, Look, severity_icon};

#[component]
pub fn Files() -> impl IntoView {
    let state = use_state();
    let paths = Memo::new(move |_| state.design().read().files.keys().cloned().collect::<Vec<String>>());
    let folders = move || {
        let mut folders: IndexMap<String, Vec<String>> = IndexMap::from([(String::new(), Vec::new())]);
        for path in paths.get() {
            folders.entry(path.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned()).or_default().push(path);
        }
        let folder = |(folder, paths): (String, Vec<String>)| {
            view! {
                {(!folder.is_empty()).then(|| view! { <h3 title=folder.clone()>{folder.clone()}</h3> })}
                {paths.into_iter().map(|path| row(state, path)).collect_view()}
            }
        };
        folders.into_iter().map(folder).collect_view()
    };
    let missing = |missing: Missing| match missing {
        Missing::File(name) | Missing::Profile(name) | Missing::Url(name) => Some(view! { <li>{name}</li> }),
        _ => None,
    };
    view! {
        <div class="files scroll">
            {folders}
            <Show when=move || !state.findings.missing.read().is_empty()>
                <section class="missing" aria-label="Missing">
                    <h3>"Missing"</h3>
                    <ul>{move || state.findings.missing.get().into_iter().map(missing).collect_view()}</ul>
                    <ActionButton action=&actions::SUPPLY_FILES look=Look::Labelled />
                    <ActionButton action=&actions::SUPPLY_FOLDER look=Look::Labelled />
                </section>
            </Show>
        </div>
        <footer>
            <ActionButton action=&actions::ADD_FILES look=Look::Labelled />
            <ActionButton action=&actions::ADD_FOLDER look=Look::Labelled />
        </footer>
    }
}

fn row(state: State, path: String) -> impl IntoView {
    let name = file_name(&path).to_owned();
    let is_script = is_script(&path);
    let open = move |path: String| if is_script { state.open_script(path) } else { state.open_file(path) };
    let path = StoredValue::new(path);
    let worst = Memo::new(move |_| {
        let problems = state.findings.problems.read();
        problems
            .iter()
            .filter(|problem| problem.region.file == *path.read_value())
            .map(|problem| problem.severity)
            .max()
    });
    view! {
        <button
            class="item"
            title=path.get_value()
            aria-current=move || (state.design().read().entry == *path.read_value()).to_string()
            on:click=move |_| open(path.get_value())
        >
            <Glyph icon=if is_script { lucide::LuFileTerminal } else { lucide::LuFileText } />
            <span class="label">{name}</span>
            {move || {
                worst
                    .get()
                    .map(severity_icon)
                    .map(|(icon, class)| {
                        view! {
                            <span class=class>
                                <Glyph icon />
                            </span>
                        }
                    })
            }}
        </button>
    }
}
