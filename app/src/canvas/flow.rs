//! Draws who reads what.

use leptos::prelude::*;
use tela_core::picture::{Arrow, FlowPicture};

use super::cards::tag;

pub(super) fn arrows(flow: &FlowPicture) -> impl IntoView + use<> {
    let arrow = |Arrow { meaning, label, tag: rect, curve, points_right, is_early, .. }: &Arrow| {
        let (end, back) = (curve.end(), if *points_right { -7 } else { 7 });
        view! {
            <g class="arrow" class:warning=*is_early role="img" aria-label=meaning.clone()>
                <title>{meaning.clone()}</title>
                <path class="way" d=curve.to_string() />
                <path class="head" d=format!("M {} {} l {back} -4 v 8 z", end.x.round(), end.y.round()) />
                <g class="tab">{tag(*rect, label)}</g>
            </g>
        }
    };
    flow.arrows.iter().map(arrow).collect_view()
}
