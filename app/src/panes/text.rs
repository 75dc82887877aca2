//! The text pane, which follows the design and is followed by it. It shows the open file, a script, or a built-in file.

use js_sys::Promise;
use leptos::html;
use leptos::prelude::*;
use tela_core::view::Problem;
use tela_core::{Cursor, Package, Source};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::actions;
use crate::platform::editor::Editor;
use crate::platform::page;
use crate::platform::storage::ProjectId;
use crate::state::{FileKind, RightTab, State, use_state};
use crate::widgets::Glyph;

#[component]
pub fn Code() -> impl IntoView {
    let state = use_state();
    let element = NodeRef::<html::Div>::new();
    let owner = Owner::current().unwrap_or_default();
    element.on_load(move |parent| {
        // What the editor has handed over need not be handed back.
        let typed = StoredValue::new(None);
        let on_type = Closure::<dyn Fn(String)>::new(move |text: String| {
            state.type_text(&text);
            typed.set_value(Some(untrack(|| state.shown_text()).1));
        });
        let on_cursor = Closure::<dyn Fn(usize)>::new(move |line| {
            if untrack(|| state.script()).is_none() {
                state.select_line(line);
            }
        });
        let on_fix = Closure::<dyn Fn(String)>::new(move |fix: String| {
            serde_json::from_str(&fix)
                .into_iter()
                .for_each(|fix| state.fix(fix, None))
        });
        let on_ask = Closure::<dyn Fn(String, usize, usize) -> Promise>::new(move |question: String, line, utf16| {
            future_to_promise(async move { Ok(answer(state, &question, Cursor::new(line, utf16)).await.into()) })
        });
        let editor = Editor::new(
            &parent,
            on_type.into_js_value(),
            on_cursor.into_js_value(),
            on_fix.into_js_value(),
            on_ask.into_js_value(),
        );
        owner.with(|| follow(state, StoredValue::new_local(editor), typed));
    });
    let heading = move |path: String| {
        view! {
            <header class="script">
                <Glyph icon=icondata_lu::LuFileTerminal />
                <h2 class="label">
                    {path.strip_prefix("tela:").map_or(path.clone(), |name| format!("{name}, built in"))}
                </h2>
                <button class="button" on:click=move |_| state.screen.show(RightTab::Yaml)>
                    <Glyph icon=icondata_lu::LuX />
                    "Close"
                </button>
            </header>
        }
    };
    let script = Memo::new(move |_| state.script());
    view! {
        {move || script.get().map(heading)}
        <div class="code" node_ref=element></div>
    }
}

/// What the editor's `Question` is answered with, as JSON.
async fn answer(state: State, question: &str, cursor: Cursor) -> String {
    match question {
        _ if untrack(|| state.script()).is_some() => {}
        "completions" => return json(&state.completions(cursor).await),
        "hover" => return json(&state.hover(cursor).await),
        "definition" => state.seek_definition(cursor),
        "usages" => state.when_settled(actions::pick_usage(state, cursor)),
        "rename" if !untrack(|| state.is_read_only()) => state.when_settled(actions::ask_new_name(state, cursor)),
        _ => {}
    }
    json(&())
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

fn follow(state: State, editor: StoredValue<Editor, LocalStorage>, typed: StoredValue<Option<Source>>) {
    let file = Memo::new(move |_| (state.library.open.get(), state.shown_text().0, state.is_read_only()));
    let source = Memo::new(move |_| state.shown_text().1);
    let is_script = Memo::new(move |_| state.script().is_some());
    let is_showing = Memo::new(move |_| state.screen.right.get() == Some(RightTab::Yaml));
    Effect::new(move |shown: Option<(ProjectId, String, bool)>| {
        let (file, source) = (file.get(), source.get());
        if shown.as_ref() == Some(&file) {
            if typed.write_value().take().as_ref() != Some(&source) {
                editor.read_value().update(source.text());
            }
        } else {
            // A built-in file is no text of the design.
            let is_fixed = matches!(
                FileKind::of(&state.design().read_untracked(), &file.1),
                FileKind::Layout | FileKind::Binary
            );
            editor.read_value().open(
                source.text(),
                file.2 || is_fixed,
                !is_script.get() || Package::is_yaml(&file.1),
            )
        }
        file
    });
    Effect::new(move || {
        if is_script.get() {
            request_animation_frame(|| page::focus(".cm-content"));
        }
    });
    Effect::new(move || {
        if !is_showing.get() {
            state.screen.script.set(None);
        }
    });
    // Places in an older text would be wrong in this one. Until the analysis comes, the editor moves its marks itself.
    Effect::new(move || {
        if state.is_checked() {
            let (problems, (_, path, _)) = (state.findings.problems.read(), file.get());
            editor.read_value().underline(&json(&at_each_place(&problems, &path)));
        }
    });
    Effect::new(move || {
        if !state.is_analysed() || !is_showing.get() {
            return;
        }
        let regions = if state.findings.is_readable.get() && !is_script.get() {
            state.selected_regions()
        } else {
            Vec::new()
        };
        editor.read_value().highlight(&json(&regions));
        if let Some(region) = state.screen.sought_text.get() {
            state.screen.sought_text.update_untracked(|sought| *sought = None);
            // The pane may have been hidden until now, and what is hidden cannot take the focus.
            request_animation_frame(move || editor.read_value().select(&json(&region)));
        }
    });
}

/// The problems that show in a file, each once for every place of its cause there.
fn at_each_place(problems: &[Problem], path: &str) -> Vec<Problem> {
    let mut placed = Vec::new();
    for mut problem in problems.iter().cloned() {
        let places = std::iter::once(problem.region.clone()).chain(std::mem::take(&mut problem.repeats));
        for place in places.filter(|place| place.file == path) {
            problem.region = place;
            placed.push(problem.clone());
        }
    }
    placed
}
