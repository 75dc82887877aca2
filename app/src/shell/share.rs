//! The dialog that gives a link, and says what it does not hold.

use icondata_lu as lucide;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{FocusEvent, HtmlInputElement};

use super::dialogs::Sheet;
use crate::platform::page;
use crate::state::{use_state, with_embedding};
use crate::widgets::{Glyph, Prose, counted};

/// About where chat programs start to cut a message.
const SAFE_LENGTH: usize = 2000;
/// Chromium opens no longer address.
const MOST_LENGTH: usize = 2 * 1024 * 1024;
const MOST_NAMES: usize = 4;

#[component]
pub fn Share(link: String) -> impl IntoView {
    let state = use_state();
    let design = state.design().get_untracked();
    let length = link.len();
    let names = Vec::from_iter(design.binaries.keys().take(MOST_NAMES).map(|path| format!("`{path}`"))).join(", ");
    let more =
        design.binaries.len().checked_sub(MOST_NAMES).filter(|&more| more > 0).map(|more| format!(" and {more} more"));
    let left_out =
        (!names.is_empty()).then(|| format!("It leaves out what is no text: {names}{}.", more.unwrap_or_default()));
    let too_long = match length {
        _ if length <= SAFE_LENGTH => None,
        ..=MOST_LENGTH => Some(
            "Chat programs may cut a link of over 2,000 characters. Send it by mail or in a document, or send a file.",
        ),
        _ => Some("It is over the limit of 2 MB that browsers have for a link. Send a file."),
    };
    let warnings = Vec::from_iter(left_out.into_iter().chain(too_long.map(str::to_owned)));
    let warning = |text: &String| {
        view! {
            <p class="mark warning">
                <Glyph icon=lucide::LuTriangleAlert />
                <span>
                    <Prose text=text.clone() />
                </span>
            </p>
        }
    };
    let file = (!warnings.is_empty()).then(|| {
        view! {
            <button class="button outlined" on:click=move |_| state.download_to_share()>
                <Glyph icon=lucide::LuPackage />
                "Download all of it as a file"
            </button>
        }
    });
    let frame = format!(
        r#"<iframe src="{}" title="TOSCA topology" width="100%" height="480"></iframe>"#,
        with_embedding(&link, true).replace('&', "&amp;")
    );
    let links = (length <= MOST_LENGTH).then(|| {
        view! {
            {copyable("Link", "Copy link", link)}
            <p class="note">{String::from(js_sys::Number::from(length as f64).to_locale_string("en"))} " characters"</p>
        }
    });
    let embedding = (length <= MOST_LENGTH).then(|| {
        view! {
            <details>
                <summary>"Embed a read-only view in a wiki"</summary>
                {copyable("HTML to embed", "Copy HTML", frame)}
            </details>
        }
    });
    view! {
        <Sheet title="Share a link">
            <p>
                "The link itself holds the project: " {counted(design.files.len(), "file")}
                ", the layout and your view. Nothing is uploaded, and later changes are not in it."
            </p>
            {links}
            {warnings.iter().map(warning).collect_view()}
            {file}
            {embedding}
        </Sheet>
    }
}

fn copyable(name: &'static str, verb: &'static str, text: String) -> impl IntoView {
    let (text, label) = (StoredValue::new(text), RwSignal::new(verb));
    let select = |event: FocusEvent| event_target::<HtmlInputElement>(&event).select();
    let copy = move |_| {
        spawn_local(async move {
            _ = label.try_set(if page::copy(&text.get_value()).await { "Copied" } else { "Copy it by hand" })
        })
    };
    view! {
        <div class="share">
            <input readonly aria-label=name prop:value=text.get_value() on:focus=select />
            <button class="button primary" autofocus on:click=copy>
                <Glyph icon=lucide::LuLink />
                {label}
            </button>
        </div>
    }
}
