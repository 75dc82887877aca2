//! One problem in the list. It leads to the node, the field and the text at fault, and to its other places.

use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::view::Problem;
use tela_core::{Missing, Region};

use crate::actions;
use crate::platform::files::file_name;
use crate::state::{FileKind, Mode, RightTab, State, address};
use crate::widgets::{ActionButton, FetchButton, Glyph, Look, Prose, severity_icon};

/// How many other places show until all are asked for.
const FEW_PLACES: usize = 3;
const MOST_PLACES: usize = 300;

/// A row that `is_alone` in its group has the group's button too.
pub fn row(state: State, problem: Problem, is_alone: Memo<bool>) -> impl IntoView {
    let Problem {
        rule,
        severity,
        region,
        message,
        help,
        fix,
        subject,
        mut related,
        repeats,
        can_turn_off,
        ..
    } = problem.clone();
    related.extend(repeats.into_iter().map(|region| (region, "Also at".to_owned())));
    let (icon, noun) = severity_icon(severity);
    let subject = subject.filter(|_| region.file == untrack(|| state.entry()));
    let is_read_only = untrack(|| state.is_read_only());
    let fix = fix.filter(|_| !is_read_only).map(|fix| {
        let title = fix.title.clone();
        view! {
            <button class="button" on:click=move |_| state.fix(fix.clone(), subject.clone())>
                <Glyph icon=lucide::LuSparkles />
                <span class="label">
                    <Prose text=title />
                </span>
            </button>
        }
    });
    let supply = (rule == "missing-import").then(|| supply_buttons(state, message.clone()));
    let help = help.map(|help| {
        view! {
            " "
            <span class="help">
                <Prose text=help />
            </span>
        }
    });
    let turned_off = rule.clone();
    view! {
        <li data-rule=rule.clone() data-severity=noun>
            <div class="problem-line">
                <button
                    class="problem"
                    title=format!("{}: {rule}", region.file)
                    on:click=move |_| go_to(state, problem.clone())
                >
                    <span class=noun role="img" aria-label=noun>
                        <Glyph icon />
                    </span>
                    <span class="place">{place(&region)}</span>
                    <span class="message">
                        <Prose text=message />
                        {help}
                    </span>
                </button>
                <Show when=move || can_turn_off && !is_read_only && is_alone.get()>
                    {turn_off_button(state, turned_off.clone(), Look::Icon)}
                </Show>
                {fix}
                {supply}
            </div>
            {(!related.is_empty()).then(|| other_places(state, related))}
        </li>
    }
}

pub fn turn_off_button(state: State, rule: String, look: Look) -> impl IntoView {
    const LABEL: &str = "Turn this rule off";
    view! {
        <button
            class="button turn-off"
            aria-label=LABEL
            title=format!("{LABEL}: writes {rule} into tela.yaml")
            on:click=move |_| state.turn_rule_off(rule.clone())
        >
            <Glyph icon=lucide::LuEyeOff />
            {(look == Look::Labelled).then(|| view! { <span class="label">{LABEL}</span> })}
        </button>
    }
}

fn place(region: &Region) -> String {
    format!(
        "{}:{}",
        file_name(&region.file).trim_start_matches("tela:"),
        region.start.line
    )
}

/// A label that repeats the one before it is left out.
fn other_places(state: State, related: Vec<(Region, String)>) -> impl IntoView {
    let count = related.len();
    let shows_all = RwSignal::new(count <= FEW_PLACES + 1);
    let links = move || {
        let shown = related
            .iter()
            .take(if shows_all.get() { MOST_PLACES } else { FEW_PLACES });
        let link = |(index, (region, label)): (usize, &(Region, String))| {
            let is_new = index.checked_sub(1).is_none_or(|before| related[before].1 != *label);
            let target = region.clone();
            view! {
                {is_new.then(|| view! { <span class="message"><Prose text=format!("{label}:") /></span> })}
                " "
                <button
                    class="link"
                    role="link"
                    title=region.file.clone()
                    on:click=move |_| state.show_place(target.clone())
                >
                    {place(region)}
                </button>
                " "
            }
        };
        shown.enumerate().map(link).collect_view()
    };
    view! {
        <p class="related">
            {links}
            <Show when=move || !shows_all.get()>
                <button class="link" on:click=move |_| shows_all.set(true)>
                    {format!("and {} more", count.saturating_sub(FEW_PLACES))}
                </button>
            </Show>
        </p>
    }
}

fn supply_buttons(state: State, message: String) -> impl IntoView {
    let is_named = move |missing: &&Missing| match missing {
        Missing::Url(url) => message.contains(&format!("`{url}`")),
        Missing::File(path) => message.contains(&format!("{}`", file_name(path))),
        _ => false,
    };
    let fetch = move || {
        let address = state
            .findings
            .missing
            .read()
            .iter()
            .find(is_named.clone())
            .and_then(address)?;
        Some(view! { <FetchButton address /> })
    };
    view! {
        {fetch}
        <ActionButton action=&actions::SUPPLY_FILES look=Look::Labelled />
        <ActionButton action=&actions::SUPPLY_FOLDER look=Look::Labelled />
    }
}

/// Opens the problem's file, and shows it in the inspector if a field there is marked with it, or else in the text.
fn go_to(
    state: State,
    Problem {
        region,
        subject,
        message,
        ..
    }: Problem,
) {
    state.set_mode(Mode::Design);
    if FileKind::of(&state.design().read_untracked(), &region.file) == FileKind::Settings {
        return state.show_text(region);
    }
    state.open_file(region.file.clone());
    state.when_settled(async move {
        let screen = state.screen;
        if let Some(subject) = subject {
            state.reveal(subject);
            if screen.right.get_untracked() != Some(RightTab::Yaml) && state.form_shows(&message).await {
                screen.right.set(Some(RightTab::Inspector));
                return screen.sought_field.set(Some(message));
            }
        }
        screen.show(RightTab::Yaml);
        screen.sought_text.set(Some(region));
    });
}
