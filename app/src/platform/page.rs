//! The page's address, the clipboard, and the focus.

use leptos::prelude::{document, window};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, Event, HtmlElement, HtmlTextAreaElement, UrlSearchParams};

pub fn address() -> String {
    window().location().href().unwrap_or_default()
}

/// The address without its fragment.
pub fn base_address() -> String {
    address().split('#').next().unwrap_or_default().to_owned()
}

/// The parameters in the address's fragment.
pub fn fragment() -> Vec<(String, String)> {
    let hash = window().location().hash().unwrap_or_default();
    let entries = UrlSearchParams::new_with_str(hash.trim_start_matches('#')).map(|parameters| parameters.entries());
    let pair = |entry: JsValue| {
        let entry = js_sys::Array::from(&entry);
        entry.get(0).as_string().zip(entry.get(1).as_string())
    };
    entries.into_iter().flatten().flatten().filter_map(pair).collect()
}

/// Keys and values as the text of a fragment.
pub fn parameters(pairs: &[(&str, String)]) -> String {
    let Ok(parameters) = UrlSearchParams::new() else {
        return String::new();
    };
    pairs.iter().for_each(|(key, value)| parameters.append(key, value));
    parameters.to_string().into()
}

/// A time in milliseconds since 1970, as the user writes it.
pub fn local_time(time: f64) -> String {
    let style = js_sys::JSON::parse(r#"{"dateStyle": "medium", "timeStyle": "short"}"#).unwrap_or_default();
    js_sys::Date::new(&time.into())
        .to_locale_string("default", &style)
        .into()
}

/// Takes a link's fragment out of the address bar, so that a reload does not open it a second time.
pub fn clear_fragment() {
    _ = window()
        .history()
        .and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", Some(&base_address())));
}

/// Whether the browser allowed it.
pub async fn copy(text: &str) -> bool {
    // Without a secure context there is no clipboard object to call.
    window().is_secure_context()
        && JsFuture::from(window().navigator().clipboard().write_text(text))
            .await
            .is_ok()
}

/// The clipboard's text, if the browser allows that.
pub async fn pasted() -> Option<String> {
    let clipboard = window().is_secure_context().then(|| window().navigator().clipboard())?;
    JsFuture::from(clipboard.read_text()).await.ok()?.as_string()
}

pub fn has_selected_text() -> bool {
    window()
        .get_selection()
        .ok()
        .flatten()
        .is_some_and(|selection| !selection.is_collapsed())
}

/// The query whose answer changes with the theme.
pub fn darkness() -> Option<web_sys::MediaQueryList> {
    window().match_media("(prefers-color-scheme: dark)").ok()?
}

pub async fn pause(milliseconds: i32) {
    let wait = &mut |done: js_sys::Function, _| {
        _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&done, milliseconds)
    };
    _ = JsFuture::from(js_sys::Promise::new(wait)).await;
}

pub fn is_apple() -> bool {
    window()
        .navigator()
        .platform()
        .is_ok_and(|platform| platform.starts_with("Mac") || platform.starts_with("iP"))
}

pub fn width() -> f64 {
    window()
        .inner_width()
        .ok()
        .and_then(|width| width.as_f64())
        .unwrap_or_default()
}

/// The event's target or its nearest ancestor that matches a selector.
pub fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

pub fn focus(selector: &str) {
    if let Some(element) = document().query_selector(selector).ok().flatten() {
        _ = element.unchecked_into::<HtmlElement>().focus();
    }
}

/// Gives the focus to a text box, with all its text selected.
pub fn select_text(selector: &str) {
    focus(selector);
    if let Some(area) = focused_text_box() {
        area.select();
    }
}

fn focused_text_box() -> Option<HtmlTextAreaElement> {
    document().active_element()?.dyn_into().ok()
}

/// Whether the text box that has the focus holds typing that it has not handed in.
pub fn has_unsent_text() -> bool {
    focused_text_box().is_some_and(|area| area.default_value().is_ok_and(|committed| committed != area.value()))
}

/// Makes a text box hand in what has been typed into it, without its losing the focus.
pub fn commit_field() {
    // A page that is closing gets no `blur` from the browser.
    if let Some((area, event)) = focused_text_box().zip(Event::new("blur").ok()) {
        _ = area.dispatch_event(&event);
    }
}

/// Scrolls as little as it takes to show the first element that a selector matches.
pub fn scroll_to(selector: &str) {
    let options = web_sys::ScrollIntoViewOptions::new();
    options.set_block(web_sys::ScrollLogicalPosition::Nearest);
    if let Some(element) = document().query_selector(selector).ok().flatten() {
        element.scroll_into_view_with_scroll_into_view_options(&options);
    }
}

/// Of the elements that a selector matches, focuses and clicks the one some places on from that which has the focus.
pub fn press_neighbour(selector: &str, by: i32) -> Option<()> {
    let (all, focused) = (
        document().query_selector_all(selector).ok()?,
        document().active_element()?,
    );
    let own = (0..all.length()).find(|&index| focused.is_same_node(all.get(index).as_ref()))?;
    let next: web_sys::HtmlElement = all.get(own.checked_add_signed(by)?)?.unchecked_into();
    next.click();
    next.focus().ok()
}
