//! Icons, and the icons and words for the severities of problems.

use icondata_core::Icon;
use icondata_lu as lucide;
use leptos::prelude::*;
use tela_core::Severity;

use crate::wording::counted;

#[component]
pub fn Glyph(icon: Icon) -> impl IntoView {
    // The markup comes from the icon set, and never from the user.
    view! { <svg class="glyph" viewBox="0 0 24 24" width="16" height="16" aria-hidden="true" inner_html=icon.data></svg> }
}

pub fn severity_icon(severity: Severity) -> Icon {
    if severity == Severity::Error {
        lucide::LuCircleAlert
    } else {
        lucide::LuTriangleAlert
    }
}

/// The noun for a severity, which is also its CSS class.
pub fn severity_name(severity: Severity) -> &'static str {
    if severity == Severity::Error {
        "error"
    } else {
        "warning"
    }
}

/// The icon of a severity, in its colour.
pub fn severity_glyph(severity: Severity) -> impl IntoView {
    view! {
        <span class=severity_name(severity)>
            <Glyph icon=severity_icon(severity) />
        </span>
    }
}

/// "3 errors" with its icon, or nothing if the count is zero.
pub fn severity_count(severity: Severity, count: usize) -> Option<impl IntoView> {
    let name = severity_name(severity);
    (count > 0).then(|| {
        view! {
            <span class=format!("tally {name}")>
                <Glyph icon=severity_icon(severity) />
                {counted(count, name)}
            </span>
        }
    })
}
