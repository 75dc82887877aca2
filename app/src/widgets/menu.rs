//! A menu at a point.

use leptos::prelude::*;
use tela_core::picture::Point;
use web_sys::KeyboardEvent;

use super::dialog::choose;
use super::{Dialog, Glyph};
use crate::platform::page;
use crate::state::{Item, use_state};

#[component]
pub fn Menu(at: Point, groups: Vec<Vec<Item>>) -> impl IntoView {
    let screen = use_state().screen;
    let count = groups.iter().flatten().count().max(1);
    let current = StoredValue::new(0);
    let on_key = move |event: KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowDown" => 1,
            "ArrowUp" => count - 1,
            _ => return,
        };
        event.prevent_default();
        page::focus(&format!(
            "[role=menuitem][data-index='{}']",
            (current.get_value() + step) % count
        ));
    };
    let numbered = groups
        .into_iter()
        .flat_map(|group| group.into_iter().enumerate())
        .enumerate();
    let rows = numbered.map(|(index, (place_in_group, item))| {
        let Item {
            label, detail, icon, ..
        } = item.clone();
        view! {
            {(place_in_group == 0 && index > 0).then(|| view! { <hr /> })}
            <button
                class="item"
                role="menuitem"
                data-index=index

                on:focus=move |_| current.set_value(index)
                on:click=move |_| choose(screen, &item)
            >
                {icon.map(|icon| view! { <Glyph icon /> })}
                <span class="label">{label}</span>
                <kbd>{detail}</kbd>
            </button>
        }
    });
    let rows = rows.collect_view();
    view! {
        <Dialog label="Menu" class="menu" at=Some(at)>
            <div role="menu" on:keydown=on_key>
                {rows}
            </div>
        </Dialog>
    }
}
