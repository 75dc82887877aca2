//! Shows the outermost file, and then each abstract node that the user has entered. All but the last lead back.

use icondata_lu as lucide;
use leptos::prelude::*;

use crate::services::navigator::Navigator;
use crate::stores::document::DocumentStore;
use crate::stores::panes::{LeftTab, PaneStore};
use crate::widgets::Glyph;
use crate::wording::file_name;

#[derive(Clone, PartialEq)]
struct Breadcrumb {
    label: String,
    /// The path of the file that it stands for.
    path: String,
}

#[component]
pub fn Breadcrumbs(
    document: &'static DocumentStore,
    panes: &'static PaneStore,
    navigator: &'static Navigator,
    /// Whether the page has a list of files, which the last breadcrumb then opens.
    #[prop(optional)]
    lists_files: bool,
) -> impl IntoView {
    let breadcrumbs = Memo::new(move |_| breadcrumbs_of(document));
    let button = move |(depth, Breadcrumb { label, path }): (usize, Breadcrumb)| {
        let is_open_file = depth + 1 == breadcrumbs.read().len();
        let on_click = move |_| {
            if !is_open_file {
                navigator.leave_to(depth);
            } else if lists_files {
                panes.left.set(Some(LeftTab::Files));
            }
        };
        let implementation = (depth > 0 && is_open_file).then(|| file_name(&path).to_owned());
        view! {
            {(depth > 0).then(|| view! { <Glyph icon=lucide::LuChevronRight /> })}
            <button
                class="button file"
                class:outer=!is_open_file
                title=path
                aria-current=is_open_file.then_some("page")
                on:click=on_click
            >
                <span class="name">{label}</span>
                {implementation.map(|name| view! { <span class="detail">{name}</span> })}
            </button>
        }
    };
    move || breadcrumbs.get().into_iter().enumerate().map(button).collect_view()
}

fn breadcrumbs_of(document: &DocumentStore) -> Vec<Breadcrumb> {
    let steps = document.substitution_path();
    let outermost = steps.first().map_or_else(|| document.entry(), |step| step.file.clone());
    let mut breadcrumbs = vec![Breadcrumb {
        label: file_name(&outermost).to_owned(),
        path: outermost,
    }];
    for step in steps {
        breadcrumbs.push(Breadcrumb {
            label: step.node,
            path: step.implementation,
        });
    }
    breadcrumbs
}
