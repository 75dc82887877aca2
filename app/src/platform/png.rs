//! Turns SVG into PNG.

use gloo_file::ObjectUrl;
use js_sys::Promise;
use leptos::prelude::document;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, CanvasRenderingContext2d, HtmlCanvasElement, HtmlImageElement};

use super::error_message;

// Safari on iOS has the smallest limit on the area of a canvas, and gives an empty picture past it.
const MAX_SIDE: f64 = 16_000.0;
const MAX_PIXELS: f64 = 4096.0 * 4096.0;

/// Renders at twice the size, or as large as every browser can.
pub async fn from_svg(svg: &str) -> Result<Blob, String> {
    render(svg).await.map_err(error_message)
}

async fn render(svg: &str) -> Result<Blob, JsValue> {
    let url = ObjectUrl::from(gloo_file::Blob::new_with_options(svg, Some("image/svg+xml")));
    let image = HtmlImageElement::new()?;
    image.set_src(&url);
    JsFuture::from(image.decode()).await?;

    let width = f64::from(image.natural_width());
    let height = f64::from(image.natural_height());
    let scale = (MAX_SIDE / width.max(height))
        .min((MAX_PIXELS / (width * height)).sqrt())
        .min(2.0);

    let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
    canvas.set_width((width * scale) as u32);
    canvas.set_height((height * scale) as u32);
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width * scale, height * scale)?;

    let encoded = Promise::new(&mut |resolve, _| {
        _ = canvas.to_blob(&resolve);
    });
    JsFuture::from(encoded).await?.dyn_into()
}
