//! The tree of types, which takes the place of the canvas.

use leptos::prelude::*;
use tela_core::view::TypeEntry;
use tela_core::{Subject, TypeKind};
use web_sys::KeyboardEvent;

use crate::actions::{Action, Actions};
use crate::icons::type_icon;
use crate::platform::{focus, page};
use crate::services::empty_states::EmptyStates;
use crate::stores::document::DocumentStore;
use crate::stores::findings::FindingStore;
use crate::stores::panes::{PaneStore, RightTab};
use crate::stores::selection::SelectionStore;
use crate::widgets::{Glyph, More, SearchBox, keyed, match_rank, severity_icon, severity_name};
use crate::wording::{capitalised, counted};

const MAX_ROWS: usize = 600;

#[component]
pub fn TypeTree(
    document: &'static DocumentStore,
    findings: &'static FindingStore,
    selection: &'static SelectionStore,
    panes: &'static PaneStore,
    empty_states: &'static EmptyStates,
    actions: Actions,
) -> impl IntoView {
    let query = RwSignal::new(String::new());
    let shows_all = RwSignal::new(false);
    let has_project_types = Memo::new(move |_| findings.types().iter().any(|entry| entry.is_editable));
    let selected = Memo::new(move |_| selection.single_type().map(|entry| subject_of(&entry)));

    let listed = Memo::new(move |_| {
        // Until the report comes, the types are those of the previous file.
        if !findings.has_report() {
            return Vec::new();
        }
        let (query, selected) = (query.read(), selected.get());
        let lists_all = shows_all.get() || !has_project_types.get();
        with_ancestors(&findings.types(), |entry| match query.trim() {
            "" => lists_all || entry.is_editable || selected == Some(subject_of(entry)),
            query => match_rank(query, &entry.name, &[&entry.summary]).is_some(),
        })
    });
    let on_select = move |subject: Subject| {
        selection.select(vec![subject]);
        panes.right.write().get_or_insert(RightTab::Inspector);
    };
    let section = move |&kind: &TypeKind| {
        let entries: Memo<Vec<TypeEntry>> = Memo::new(move |_| {
            let listed = listed.read();
            listed
                .iter()
                .take(MAX_ROWS)
                .filter(|entry| entry.kind == kind)
                .cloned()
                .collect()
        });
        let title = format!("{}s", capitalised(kind.noun()));
        let draw = move |entry| row(document, entry, selected, on_select);
        view! {
            <section aria-label=title.clone() hidden=move || entries.read().is_empty()>
                <h3>{title.clone()}</h3>
                {keyed(move || entries.get(), |entry| entry.name.clone(), draw)}
            </section>
        }
    };
    let why_empty = move || {
        if !findings.has_report() {
            empty_states.explain("the types")
        } else if query.read().is_empty() {
            "No types yet. Press New type to define the first.".to_owned()
        } else {
            "No type matches. Try a shorter word.".to_owned()
        }
    };

    Effect::new(move || {
        selected.track();
        request_animation_frame(|| page::scroll_to(".types [aria-current=true]"));
    });
    view! {
        <main class="types" aria-label="Tree of types">
            <header>
                <SearchBox label="Find a type" query />
                <label
                    hidden=move || !has_project_types.get()
                    title="Also show the types of profiles that none of yours derives from"
                >
                    "All in scope"
                    <input type="checkbox" role="switch" bind:checked=shows_all />
                </label>
                {actions.button(Action::NewType)}
            </header>
            <div class="scroll" on:keydown=move_with_arrow_keys>
                {TypeEntry::KINDS.iter().map(section).collect_view()}
                <More count=Signal::derive(move || listed.read().len().saturating_sub(MAX_ROWS)) />
                <p class="empty" hidden=move || !listed.read().is_empty()>
                    {why_empty}
                </p>
            </div>
        </main>
    }
}

fn subject_of(entry: &TypeEntry) -> Subject {
    Subject::Type(entry.kind, entry.name.clone())
}

/// The wanted entries of a tree, and those that they derive from. In `tree`, a type comes before its descendants.
fn with_ancestors(tree: &[TypeEntry], is_wanted: impl Fn(&TypeEntry) -> bool) -> Vec<TypeEntry> {
    let mut kept: Vec<TypeEntry> = Vec::new();
    for entry in tree.iter().rev() {
        let is_ancestor = kept.last().is_some_and(|next| entry.depth < next.depth);
        if is_ancestor || is_wanted(entry) {
            kept.push(entry.clone());
        }
    }
    kept.reverse();
    kept
}

fn move_with_arrow_keys(event: KeyboardEvent) {
    let offset = match event.key().as_str() {
        "ArrowDown" => 1,
        "ArrowUp" => -1,
        _ => return,
    };
    event.prevent_default();
    focus::click_neighbour(".types .item", offset);
}

fn row(
    document: &'static DocumentStore,
    entry: Memo<TypeEntry>,
    selected: Memo<Option<Subject>>,
    on_select: impl Fn(Subject) + 'static,
) -> AnyView {
    let subject = StoredValue::new(subject_of(&entry.read_untracked()));
    view! {
        <button
            class="item"
            style=("--depth", move || entry.read().depth.to_string())
            aria-current=move || (selected.read().as_ref() == Some(&subject.read_value())).to_string()
            on:click=move |_| on_select(subject.get_value())
        >
            {move || row_content(entry.get(), &document.entry())}
        </button>
    }
    .into_any()
}

fn row_content(entry: TypeEntry, open_file: &str) -> impl IntoView + use<> {
    let (icon, family) = match entry.kind {
        TypeKind::Node => entry.family.icon_and_class(),
        kind => (type_icon(kind), "other"),
    };
    let problem = entry.problem.map(|severity| {
        view! {
            <span class=severity_name(severity) role="img" aria-label=severity_name(severity)>
                <Glyph icon=severity_icon(severity) />
            </span>
        }
    });
    let is_in_open_file = entry.region.file == open_file;
    let uses = (entry.uses > 0).then(|| counted(entry.uses, "use"));
    view! {
        <span class=format!("family {family}")>
            <Glyph icon />
        </span>
        <span class="label" class:foreign=!entry.is_editable>
            {entry.name}
        </span>
        <span class="unseen">":"</span>
        {problem}
        <span class="detail">{entry.summary}</span>
        <span class="tag" hidden=is_in_open_file>
            {entry.origin}
        </span>
        <span class="uses">{uses}</span>
    }
}
