//! Moves the keyboard's focus, and looks at the text box that has it.

use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{Event, HtmlElement, HtmlTextAreaElement};

use super::page;

/// Focuses the first element that matches a CSS selector.
pub fn move_to(selector: &str) {
    if let Some(element) = page::find(selector) {
        _ = element.unchecked_into::<HtmlElement>().focus();
    }
}

/// Focuses a text box, and selects all its text.
pub fn select_text_in(selector: &str) {
    move_to(selector);
    if let Some(text_box) = focused_text_box() {
        text_box.select();
    }
}

/// Among the elements that match a selector, clicks and focuses the one that is `offset` places from the focused one.
pub fn click_neighbour(selector: &str, offset: i32) -> Option<()> {
    let elements = document().query_selector_all(selector).ok()?;
    let focused = document().active_element()?;
    let index = (0..elements.length()).find(|&index| focused.is_same_node(elements.get(index).as_ref()))?;
    let neighbour: HtmlElement = elements.get(index.checked_add_signed(offset)?)?.unchecked_into();
    neighbour.click();
    neighbour.focus().ok()
}

/// Replaces the text of the focused box, as if the user had typed it.
pub fn replace_text(text: &str) {
    if let Some(text_box) = focused_text_box() {
        text_box.set_value(text);
    }
}

fn focused_text_box() -> Option<HtmlTextAreaElement> {
    document().active_element()?.dyn_into().ok()
}

/// Whether the user has typed into a text box since it last committed. Its default value is the committed text.
pub fn is_uncommitted(text_box: &HtmlTextAreaElement) -> bool {
    text_box
        .default_value()
        .is_ok_and(|committed| committed != text_box.value())
}

/// Whether the focused text box holds typing that it has not committed.
pub fn has_uncommitted_text() -> bool {
    focused_text_box().is_some_and(|text_box| is_uncommitted(&text_box))
}

/// Makes the focused text box commit its text, without taking the focus from it.
pub fn commit_text_box() {
    // A page that is closing gets no `blur` from the browser.
    if let (Some(text_box), Ok(event)) = (focused_text_box(), Event::new("blur")) {
        _ = text_box.dispatch_event(&event);
    }
}
