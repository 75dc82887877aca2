//! The dialog that gives a link, lists what goes into it, and lets more be ticked.

use std::sync::Arc;

use icondata_lu as lucide;
use leptos::prelude::*;
use leptos::task::spawn_local;
use tela_core::{Extras, PossibleSecret, SharedLink};
use web_sys::{FocusEvent, HtmlInputElement};

use super::dialogs::Sheet;
use crate::platform::page;
use crate::state::{Snapshot, use_state, with_embedding};
use crate::widgets::{Glyph, More, Prose, counted};

/// About where chat programs start to cut a message.
const SAFE_LENGTH: usize = 2000;
/// Chromium opens no longer address.
const MOST_LENGTH: usize = 2 * 1024 * 1024;
const MOST_NAMES: usize = 4;
const MOST_ROWS: usize = 500;

#[component]
pub fn Share(snapshot: Arc<Snapshot>, first: Arc<SharedLink>) -> impl IntoView {
    let state = use_state();
    let (snapshot, extras, shared) = (
        StoredValue::new(snapshot),
        RwSignal::new(Extras::default()),
        RwSignal::new(first.clone()),
    );
    // While the link is made anew, the one before may hold what was just unticked.
    let is_current = RwSignal::new(true);
    let change = move |change: &dyn Fn(&mut Extras)| {
        extras.update(change);
        is_current.set(false);
        let (snapshot, asked) = (snapshot.get_value(), extras.get_untracked());
        spawn_local(async move {
            let answer = state.link_to(&snapshot, asked.clone()).await;
            if let Some(answer) = answer.filter(|_| extras.try_get_untracked() == Some(asked)) {
                shared.set(Arc::new(answer));
                is_current.set(true);
            }
        });
    };
    let length = Memo::new(move |_| shared.read().link.len());
    let link = Signal::derive(move || {
        if is_current.get() {
            shared.read().link.clone()
        } else {
            String::new()
        }
    });
    let frame = Signal::derive(move || {
        let source = with_embedding(&link.read(), true).replace('&', "&amp;");
        let frame = format!(r#"<iframe src="{source}" title="TOSCA topology" width="100%" height="480"></iframe>"#);
        if is_current.get() { frame } else { String::new() }
    });
    let warnings = Memo::new(move |_| warnings(&shared.read()));
    let tick_file = move |path: &String| {
        let label = view! { <code>{path.clone()}</code> }.into_any();
        let path = path.clone();
        tick(label, move |is_ticked| {
            change(&|extras| {
                _ = if is_ticked {
                    extras.files.insert(path.clone())
                } else {
                    extras.files.remove(&path)
                }
            })
        })
    };
    let tick_trial_values = first.has_trial_values.then(|| {
        tick("Trial values".into_any(), move |is_ticked| {
            change(&|extras| extras.trial_values = is_ticked)
        })
    });
    let optional = (first.has_trial_values || !first.optional.is_empty()).then(|| {
        view! {
            <section>
                <h3>"Left out unless ticked"</h3>
                <ul class="paths" aria-label="Left out unless ticked">
                    {tick_trial_values}
                    {first.optional.iter().take(MOST_ROWS).map(tick_file).collect_view()}
                </ul>
                <More count=first.optional.len().saturating_sub(MOST_ROWS) />
            </section>
        }
    });
    let needed = first
        .needed
        .iter()
        .take(MOST_ROWS)
        .map(|path| view! { <li><code>{path.clone()}</code></li> });
    let (needed, needed_count) = (needed.collect_view(), first.needed.len());
    let download = move |_| state.download_to_share(snapshot.get_value(), extras.get_untracked());
    let names_note = (!first.optional.is_empty()).then_some(" Of the files that are left out, it holds the names.");
    view! {
        <Sheet title="Share a link">
            <p>
                "The link itself holds the service, its layout and your view. Nothing is uploaded, and later changes are not in it."
                {names_note}
            </p>
            <div class="shared-files">
                <section>
                    <h3>"In the link: " {counted(needed_count, "file")}</h3>
                    <ul class="paths" tabindex="0" aria-label="In the link">
                        {needed}
                    </ul>
                    <More count=needed_count.saturating_sub(MOST_ROWS) />
                </section>
                {optional}
            </div>
            {move || secrets(&shared.read().secrets)}
            <Show when=move || length.get() <= MOST_LENGTH>
                {copyable("Link", "Copy link", link)}
                <p class="note">
                    {move || String::from(js_sys::Number::from(length.get() as f64).to_locale_string("en"))}
                    " characters"
                </p>
            </Show>
            {move || warnings.get().into_iter().map(warning).collect_view()}
            <Show when=move || !warnings.read().is_empty()>
                <button class="button outlined" title="A CSAR of the files in the link and those that you ticked" on:click=download>
                    <Glyph icon=lucide::LuPackage />
                    "Download all of it as a file"
                </button>
            </Show>
            <Show when=move || length.get() <= MOST_LENGTH>
                <details>
                    <summary>"Embed a read-only view in a wiki"</summary>
                    {copyable("HTML to embed", "Copy HTML", frame)}
                </details>
            </Show>
        </Sheet>
    }
}

/// The reasons to send a file instead.
fn warnings(shared: &SharedLink) -> Vec<String> {
    let mut warnings = Vec::new();
    if !shared.binaries.is_empty() {
        let names = Vec::from_iter(shared.binaries.iter().take(MOST_NAMES).map(|path| format!("`{path}`"))).join(", ");
        let more = shared.binaries.len().saturating_sub(MOST_NAMES);
        let more = if more > 0 {
            format!(" and {more} more")
        } else {
            String::new()
        };
        warnings.push(format!("It leaves out what is no text: {names}{more}."));
    }
    let too_long = match shared.link.len() {
        ..=SAFE_LENGTH => None,
        length if length <= MOST_LENGTH => Some(
            "Chat programs may cut a link of over 2,000 characters. Send it by mail or in a document, or send a file.",
        ),
        _ => Some("It is over the limit of 2 MB that browsers have for a link. Send a file."),
    };
    warnings.extend(too_long.map(str::to_owned));
    warnings
}

fn warning(text: String) -> AnyView {
    view! {
        <p class="mark warning">
            <Glyph icon=lucide::LuTriangleAlert />
            <span>
                <Prose text />
            </span>
        </p>
    }
    .into_any()
}

fn secrets(secrets: &[PossibleSecret]) -> Option<AnyView> {
    let row = |PossibleSecret {
                   file,
                   line,
                   kind,
                   is_trial_value,
                   ..
               }: &PossibleSecret| {
        let place = if *is_trial_value {
            format!("Trial values of `{file}`")
        } else {
            format!("`{file}:{line}`")
        };
        view! {
            <li>
                <Prose text=format!("{place}, {kind}") />
            </li>
        }
    };
    let heading = match secrets.len() {
        0 => return None,
        1 => "This looks like a password or a key, and anyone with the link can read it:",
        _ => "These look like passwords or keys, and anyone with the link can read them:",
    };
    let view = view! {
        <section class="secrets" role="alert">
            {warning(heading.to_owned())}
            <ul class="paths" tabindex="0" aria-label="Possible secrets">
                {secrets.iter().take(MOST_ROWS).map(row).collect_view()}
            </ul>
            <More count=secrets.len().saturating_sub(MOST_ROWS) />
        </section>
    };
    Some(view.into_any())
}

fn tick(label: AnyView, on_change: impl Fn(bool) + 'static) -> AnyView {
    view! {
        <li>
            <label>
                <input type="checkbox" on:change=move |event| on_change(event_target_checked(&event)) />
                {label}
            </label>
        </li>
    }
    .into_any()
}

fn copyable(name: &'static str, verb: &'static str, text: Signal<String>) -> impl IntoView {
    // What was last copied, and whether that worked.
    let copied = RwSignal::new(None::<(String, bool)>);
    let label = move || match &*copied.read() {
        Some((earlier, true)) if *earlier == *text.read() => "Copied",
        Some((_, false)) => "Copy it by hand",
        _ => verb,
    };
    let select = |event: FocusEvent| event_target::<HtmlInputElement>(&event).select();
    let copy = move |_| {
        let text = text.get_untracked();
        spawn_local(async move {
            let is_copied = page::copy(&text).await;
            _ = copied.try_set(Some((text, is_copied)));
        })
    };
    view! {
        <div class="share">
            <input readonly aria-label=name placeholder="Working…" prop:value=text on:focus=select />
            <button class="button primary" autofocus disabled=move || text.read().is_empty() on:click=copy>
                <Glyph icon=lucide::LuLink />
                {label}
            </button>
        </div>
    }
}
