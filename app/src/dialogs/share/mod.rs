//! Gives a link to the design, and lets the user choose what else goes into it.

mod contents;

use std::sync::Arc;

use icondata_lu as lucide;
use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::{SharedLink, SharingExtras};
use web_sys::{FocusEvent, HtmlInputElement};

use super::sheet::Sheet;
use crate::platform::clipboard;
use crate::services::exporter::Exporter;
use crate::services::sharer::Sharer;
use crate::stores::popups::ShareSnapshot;
use crate::viewpoint::embedded_link;
use crate::widgets::{Glyph, Warning};
use crate::wording::list_at_most;

/// About where chat programs start to cut a message.
const MAX_SAFE_LENGTH: usize = 2000;
/// Firefox opens no longer address, and the sender cannot know which browser will open the link.
const MAX_LENGTH: usize = 1024 * 1024;
const MAX_NAMED_BINARIES: usize = 4;

#[component]
pub fn ShareDialog(
    snapshot: Arc<ShareSnapshot>,
    first_link: Arc<SharedLink>,
    sharer: &'static Sharer,
    exporter: &'static Exporter,
    on_close: Callback<()>,
) -> impl IntoView {
    let snapshot = StoredValue::new(snapshot);
    let extras = RwSignal::new(SharingExtras::default());
    let shared = RwSignal::new(first_link.clone());
    // While a new link is being made, the previous one must not be copied, since it may hold what was just unticked.
    let is_current = RwSignal::new(true);
    let make_new_link = move || {
        is_current.set(false);
        let (snapshot, wanted) = (snapshot.get_value(), extras.get_untracked());
        spawn_local(async move {
            if let Some(link) = sharer.make_link(&snapshot, wanted.clone()).await
                && extras.try_get_untracked() == Some(wanted)
            {
                shared.set(Arc::new(link));
                is_current.set(true);
            }
        });
    };

    let link = Signal::derive(move || is_current.get().then(|| shared.read().link.clone()));
    let iframe = Signal::derive(move || link.get().map(|link| iframe_html(&link)));
    let length = Memo::new(move |_| shared.read().link.len());
    let is_usable = move || length.get() <= MAX_LENGTH;
    let warnings = Memo::new(move |_| reasons_to_send_a_file(&shared.read()));
    let names_note =
        (!first_link.optional.is_empty()).then_some(" Of the files that are left out, it holds the names.");
    view! {
        <Sheet title="Share a link" on_close>
            <p>
                "The link itself holds the service, its layout and your view. Nothing is uploaded, and later changes are not in it."
                {names_note}
            </p>
            <div class="shared-files">
                {contents::needed_files(&first_link.needed)}
                {contents::optional_extras(&first_link, extras, make_new_link)}
            </div>
            {move || contents::possible_secrets(&shared.read().secrets)}
            <Show when=is_usable>
                {copy_box("Link", "Copy link", link)}
                <p class="note">
                    {move || String::from(js_sys::Number::from(length.get() as f64).to_locale_string("en"))}
                    " characters"
                </p>
            </Show>
            {move || warnings.get().into_iter().map(|text| view! { <Warning text /> }).collect_view()}
            <Show when=move || !warnings.read().is_empty()>
                <button
                    class="button outlined"
                    title="A CSAR of the files in the link and those that you ticked"
                    on:click=move |_| exporter.download_shared(snapshot.get_value(), extras.get_untracked())
                >
                    <Glyph icon=lucide::LuPackage />
                    "Download all of it as a file"
                </button>
            </Show>
            <Show when=is_usable>
                <details>
                    <summary>"Embed a read-only view in a wiki"</summary>
                    {copy_box("HTML to embed", "Copy HTML", iframe)}
                </details>
            </Show>
        </Sheet>
    }
}

fn iframe_html(link: &str) -> String {
    let source = embedded_link(link).replace('&', "&amp;");
    format!(r#"<iframe src="{source}" title="TOSCA topology" width="100%" height="480"></iframe>"#)
}

fn reasons_to_send_a_file(shared: &SharedLink) -> Vec<String> {
    let mut reasons = Vec::new();
    if !shared.binaries.is_empty() {
        let names = list_at_most(MAX_NAMED_BINARIES, &shared.binaries);
        reasons.push(format!("It leaves out what is no text: {names}."));
    }
    if shared.link.len() > MAX_LENGTH {
        reasons.push("It is over the limit of 1 MB that Firefox has for a link. Send a file.".to_owned());
    } else if shared.link.len() > MAX_SAFE_LENGTH {
        let advice = "Send it by mail or in a document, or send a file.";
        reasons.push(format!(
            "Chat programs may cut a link of over 2,000 characters. {advice}"
        ));
    }
    reasons
}

/// A read-only text with a button that copies it. The text is `None` while it is being worked out.
fn copy_box(name: &'static str, button: &'static str, text: Signal<Option<String>>) -> impl IntoView {
    // The text that the user last tried to copy, and whether the browser allowed that.
    let last_attempt = RwSignal::new(None::<(String, bool)>);
    let label = move || match &*last_attempt.read() {
        Some((copied, true)) if Some(copied) == text.read().as_ref() => "Copied",
        Some((_, false)) => "Copy it by hand",
        _ => button,
    };
    let copy = move |_| {
        let text = text.get_untracked().unwrap_or_default();
        spawn_local(async move {
            let is_copied = clipboard::write(&text).await;
            last_attempt.try_set(Some((text, is_copied)));
        });
    };
    let select_text = |event: FocusEvent| event_target::<HtmlInputElement>(&event).select();
    view! {
        <div class="share">
            <input
                readonly
                aria-label=name
                placeholder="Working…"
                prop:value=move || text.get().unwrap_or_default()
                on:focus=select_text
            />
            <button class="button primary" autofocus disabled=move || text.read().is_none() on:click=copy>
                <Glyph icon=lucide::LuLink />
                {label}
            </button>
        </div>
    }
}
