//! Lists what a link holds, what can be added to it, and what in it looks like a secret.

use leptos::prelude::*;
use tela_core::{PossibleSecret, SharedLink, SharingExtras};

use crate::dialogs::sheet::path_item;
use crate::widgets::{More, Prose, Warning};
use crate::wording::counted;

const MAX_ROWS: usize = 500;

/// The files that the service needs. They are always in the link.
pub(super) fn needed_files(paths: &[String]) -> impl IntoView + use<> {
    view! {
        <section>
            <h3>"In the link: " {counted(paths.len(), "file")}</h3>
            <ul class="paths" tabindex="0" aria-label="In the link">
                {paths.iter().take(MAX_ROWS).map(path_item).collect_view()}
            </ul>
            <More count=paths.len().saturating_sub(MAX_ROWS) />
        </section>
    }
}

/// A checkbox for each thing that the user may add. `on_change` is called after `extras` has changed.
pub(super) fn optional_extras<F: Fn() + Copy + 'static>(
    link: &SharedLink,
    extras: RwSignal<SharingExtras>,
    on_change: F,
) -> Option<AnyView> {
    if !link.has_trial_values && link.optional.is_empty() {
        return None;
    }
    let set_trial_values = move |is_ticked| {
        extras.write().trial_values = is_ticked;
        on_change();
    };
    let file_checkbox = |path: &String| {
        let label = view! { <code>{path.clone()}</code> }.into_any();
        let path = path.clone();
        checkbox(label, move |is_ticked| {
            if is_ticked {
                extras.write().files.insert(path.clone());
            } else {
                extras.write().files.remove(&path);
            }
            on_change();
        })
    };
    let section = view! {
        <section>
            <h3>"Left out unless ticked"</h3>
            <ul class="paths" aria-label="Left out unless ticked">
                {link.has_trial_values.then(|| checkbox("Trial values".into_any(), set_trial_values))}
                {link.optional.iter().take(MAX_ROWS).map(file_checkbox).collect_view()}
            </ul>
            <More count=link.optional.len().saturating_sub(MAX_ROWS) />
        </section>
    };
    Some(section.into_any())
}

fn checkbox(label: AnyView, on_change: impl Fn(bool) + 'static) -> AnyView {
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

pub(super) fn possible_secrets(secrets: &[PossibleSecret]) -> Option<AnyView> {
    let heading = match secrets.len() {
        0 => return None,
        1 => "This looks like a password or a key, and anyone with the link can read it:",
        _ => "These look like passwords or keys, and anyone with the link can read them:",
    };
    let section = view! {
        <section class="secrets" role="alert">
            <Warning text=heading.to_owned() />
            <ul class="paths" tabindex="0" aria-label="Possible secrets">
                {secrets.iter().take(MAX_ROWS).map(secret_item).collect_view()}
            </ul>
            <More count=secrets.len().saturating_sub(MAX_ROWS) />
        </section>
    };
    Some(section.into_any())
}

fn secret_item(secret: &PossibleSecret) -> impl IntoView + use<> {
    let PossibleSecret { file, line, kind, .. } = secret;
    let text = if secret.is_trial_value {
        format!("Trial values of `{file}`, {kind}")
    } else {
        format!("`{file}:{line}`, {kind}")
    };
    view! {
        <li>
            <Prose text />
        </li>
    }
}
