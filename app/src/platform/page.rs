//! The page's address, and what the browser tells of the window and the user's system.

use leptos::prelude::{document, window};
use tela_core::diagram::Point;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Event, KeyboardEvent, MediaQueryList, UrlSearchParams};

pub fn address() -> String {
    window().location().href().unwrap_or_default()
}

/// The address without its fragment.
pub fn base_address() -> String {
    address().split('#').next().unwrap_or_default().to_owned()
}

/// The keys and values in the address's fragment, as in `#node=web&show=yaml`.
pub fn fragment_parameters() -> Vec<(String, String)> {
    let hash = window().location().hash().unwrap_or_default();
    let Ok(parameters) = UrlSearchParams::new_with_str(hash.trim_start_matches('#')) else {
        return Vec::new();
    };
    let key_and_value = |entry: JsValue| {
        let entry = js_sys::Array::from(&entry);
        entry.get(0).as_string().zip(entry.get(1).as_string())
    };
    parameters
        .entries()
        .into_iter()
        .flatten()
        .filter_map(key_and_value)
        .collect()
}

/// Writes keys and values as [`fragment_parameters`] reads them.
pub fn encode_parameters(pairs: &[(&str, String)]) -> String {
    let Ok(parameters) = UrlSearchParams::new() else {
        return String::new();
    };
    for (key, value) in pairs {
        parameters.append(key, value);
    }
    parameters.to_string().into()
}

/// Takes a link's fragment out of the address bar, so that a reload does not open the link a second time.
pub fn clear_fragment() {
    if let Ok(history) = window().history() {
        _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&base_address()));
    }
}

/// Formats milliseconds since 1970 in the user's locale and time zone.
pub fn format_time(time: f64) -> String {
    let style = js_sys::JSON::parse(r#"{"dateStyle": "medium", "timeStyle": "short"}"#).unwrap_or_default();
    js_sys::Date::new(&time.into())
        .to_locale_string("default", &style)
        .into()
}

/// The media query that matches while the dark theme is on.
pub fn dark_theme_query() -> Option<MediaQueryList> {
    window().match_media("(prefers-color-scheme: dark)").ok()?
}

pub fn is_apple() -> bool {
    let platform = window().navigator().platform().unwrap_or_default();
    platform.starts_with("Mac") || platform.starts_with("iP")
}

/// The width of the window in CSS pixels.
pub fn width() -> f64 {
    window()
        .inner_width()
        .ok()
        .and_then(|width| width.as_f64())
        .unwrap_or_default()
}

pub fn has_selected_text() -> bool {
    matches!(window().get_selection(), Ok(Some(selection)) if !selection.is_collapsed())
}

pub fn clear_selected_text() {
    if let Ok(Some(selection)) = window().get_selection() {
        _ = selection.remove_all_ranges();
    }
}

/// The first element that matches a CSS selector.
pub fn find(selector: &str) -> Option<Element> {
    document().query_selector(selector).ok()?
}

/// The event's target, or its nearest ancestor, that matches a CSS selector.
pub fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// Scrolls as little as it takes to show the first element that matches a CSS selector.
pub fn scroll_to(selector: &str) {
    let options = web_sys::ScrollIntoViewOptions::new();
    options.set_block(web_sys::ScrollLogicalPosition::Nearest);
    if let Some(element) = find(selector) {
        element.scroll_into_view_with_scroll_into_view_options(&options);
    }
}

/// Whether little of Tela has been downloaded yet, and nothing is drawn. `app/site/start.ts` keeps this mark.
pub fn is_loading_first_visit() -> bool {
    document()
        .document_element()
        .is_some_and(|root| root.has_attribute("data-first-visit"))
}

/// Whether the page shows its dark theme.
pub fn is_dark() -> bool {
    dark_theme_query().is_some_and(|query| query.matches())
}

/// The unit vector of an arrow key that is pressed without Ctrl or Cmd.
pub fn arrow_direction(event: &KeyboardEvent) -> Option<Point> {
    if event.ctrl_key() || event.meta_key() {
        return None;
    }
    match event.key().as_str() {
        "ArrowLeft" => Some(Point::new(-1.0, 0.0)),
        "ArrowRight" => Some(Point::new(1.0, 0.0)),
        "ArrowUp" => Some(Point::new(0.0, -1.0)),
        "ArrowDown" => Some(Point::new(0.0, 1.0)),
        _ => None,
    }
}
