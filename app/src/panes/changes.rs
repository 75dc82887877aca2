//! Lists what differs between the project and another version.

use leptos::prelude::*;
use tela_core::diff::{Detail, DiffItem, Difference};
use tela_core::view::Problem;

use crate::actions::{Action, Actions};
use crate::icons::status_icon;
use crate::platform::focus;
use crate::services::comparer::Comparer;
use crate::services::locator::Locator;
use crate::stores::comparison::{ComparisonStore, OurSide};
use crate::stores::document::DocumentStore;
use crate::stores::popups::PopupStore;
use crate::stores::selection::SelectionStore;
use crate::widgets::{Glyph, MenuButton, More, Prose};
use crate::wording::counted;

const MAX_ROWS: usize = 300;
const MAX_DETAILS: usize = 40;

const BASELINE_MENU: &[&[Action]] = &[
    &[Action::CompareWithOpened, Action::Versions],
    &[
        Action::CompareWithFiles,
        Action::CompareWithFolder,
        Action::CompareWithLink,
    ],
];

#[component]
pub fn Changes(
    document: &'static DocumentStore,
    selection: &'static SelectionStore,
    comparison: &'static ComparisonStore,
    popups: &'static PopupStore,
    locator: &'static Locator,
    comparer: &'static Comparer,
    actions: Actions,
) -> impl IntoView {
    let rows = Rows {
        document,
        selection,
        comparison,
        locator,
        comparer,
    };
    let count = Memo::new(move |_| comparison.diff().differences.len());
    let heading = move || match count.get() {
        0 => "No differences".to_owned(),
        count => counted(count, "difference"),
    };
    let files = move || {
        let diff = comparison.diff();
        let shown = &diff.differences[..diff.differences.len().min(MAX_ROWS)];
        let by_file = shown.chunk_by(|left, right| left.file() == right.file());
        by_file.map(|differences| rows.of_file(differences)).collect_view()
    };
    view! {
        <div class="changes scroll" tabindex="-1">
            <section>
                <h2>{heading}</h2>
                {sides(comparison, actions)}
                <p class="note">"All files count. Formatting, comments and positions do not."</p>
                {move || comparison.parse_error().map(parse_error)}
                <MenuButton
                    label="Compare with…"
                    icon=icondata_lu::LuGitCompare
                    on_open=move |at| popups.open_menu(at, actions.menu_groups(BASELINE_MENU))
                />
                {actions.button(Action::RehearseEdits)}
            </section>
            {files}
            <More count=Signal::derive(move || count.get().saturating_sub(MAX_ROWS)) />
        </div>
    }
}

/// Says which version is the older one.
fn sides(comparison: &'static ComparisonStore, actions: Actions) -> impl IntoView {
    let title = move |side: OurSide| {
        let baseline = comparison.baseline_title().filter(|_| comparison.our_side() != side);
        baseline.unwrap_or_else(|| "this project as it is now".to_owned())
    };
    view! {
        <div class="sides">
            <dl>
                <dt>"Older"</dt>
                <dd>{move || title(OurSide::Older)}</dd>
                <dt>"Newer"</dt>
                <dd>{move || title(OurSide::Newer)}</dd>
            </dl>
            {actions.icon_button(Action::SwapCompared)}
        </div>
    }
}

fn parse_error(problem: Problem) -> impl IntoView {
    let line = problem.region.start.line;
    let text = format!("Line {line} of the other version of this file: {}.", problem.message);
    view! {
        <p class="mark error">
            <span>
                <Prose text />
            </span>
        </p>
    }
}

/// Draws the differences.
#[derive(Clone, Copy)]
struct Rows {
    document: &'static DocumentStore,
    selection: &'static SelectionStore,
    comparison: &'static ComparisonStore,
    locator: &'static Locator,
    comparer: &'static Comparer,
}

impl Rows {
    /// A file that differs only as a whole needs no heading above its one row.
    fn of_file(self, differences: &[Difference]) -> impl IntoView + use<> {
        let first = differences.first();
        let path = first.map(|difference| difference.file().to_owned()).unwrap_or_default();
        let has_heading = first.is_some_and(|difference| difference.item != DiffItem::File);
        view! {
            <div class="file">
                {has_heading.then(|| view! { <h3 title=path.clone()>{path.clone()}</h3> })}
                <ul aria-label=format!("Differences in {path}")>
                    {differences.iter().map(|difference| self.row(difference)).collect_view()}
                </ul>
            </div>
        }
    }

    fn row(self, difference: &Difference) -> impl IntoView + use<> {
        let Difference {
            item,
            name,
            status,
            details,
            ..
        } = difference;
        let (title, kind) = title_and_kind(difference);
        let label = format!("{} {} {name}", status.word(), item.noun());
        let stored = StoredValue::new(difference.clone());
        let show = move |_| {
            self.locator
                .show_difference(&stored.read_value(), self.comparison.our_side())
        };
        let take = move |_| {
            self.comparer.take_difference(stored.get_value());
            // The row is about to go, so the keyboard goes on from the top of the list.
            focus::move_to(".changes");
        };
        view! {
            <li aria-label=label.trim_end().to_owned()>
                <button
                    class="item"
                    aria-current=move || self.is_selected(&stored.read_value()).to_string()
                    on:click=show
                >
                    <span class=status.word()>
                        <Glyph icon=status_icon(*status) />
                    </span>
                    <span class="label" title=title.clone()>
                        {title.clone()}
                    </span>
                    <span class="detail">{kind}</span>
                </button>
                <button
                    class="button outlined take"
                    title="Make this as the other version has it"
                    hidden=move || self.document.is_read_only()
                    on:click=take
                >
                    "Take this"
                </button>
                <dl>{details.iter().take(MAX_DETAILS).cloned().map(detail_row).collect_view()}</dl>
                <More count=details.len().saturating_sub(MAX_DETAILS) />
            </li>
        }
    }

    /// Whether a difference is in the node that is selected on the canvas.
    fn is_selected(self, difference: &Difference) -> bool {
        let side = self.comparison.our_side();
        let is_in_open_file = side.file(difference) == Some(&self.document.entry());
        let selected = self.selection.single_node();
        is_in_open_file && selected.is_some() && side.node(difference) == selected.as_deref()
    }
}

fn title_and_kind(
    Difference {
        item, name, old_name, ..
    }: &Difference,
) -> (String, &'static str) {
    match (item, old_name) {
        (DiffItem::Header, _) => ("Imports and metadata".to_owned(), ""),
        (_, Some(old_name)) => (format!("{old_name} → {name}"), item.noun()),
        _ if name.is_empty() => ("Substitution mappings".to_owned(), ""),
        _ => (name.clone(), item.noun()),
    }
}

fn detail_row(Detail { label, old, new, .. }: Detail) -> impl IntoView {
    view! {
        <dt>{label}</dt>
        <dd>{old.map(|old| view! { <del>{old}</del> })} {new.map(|new| view! { <ins>{new}</ins> })}</dd>
    }
}
