//! Turns SVG into PNG.

use gloo_file::ObjectUrl;
use js_sys::Promise;
use leptos::prelude::document;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, CanvasRenderingContext2d, HtmlCanvasElement, HtmlImageElement};

/// Browsers have no larger canvas.
const MOST_SIDE: f64 = 16_000.0;
const MOST_PIXELS: f64 = 64e6;

/// At twice the size, or as large as a browser can make it.
pub async fn png(svg: &str) -> Result<Blob, String> {
    let draw = async {
        let (url, image) = (
            ObjectUrl::from(gloo_file::Blob::new_with_options(svg, Some("image/svg+xml"))),
            HtmlImageElement::new()?,
        );
        image.set_src(&url);
        JsFuture::from(image.decode()).await?;
        let [width, height] = [image.natural_width(), image.natural_height()].map(f64::from);
        let scale = (MOST_SIDE / width.max(height))
            .min((MOST_PIXELS / (width * height)).sqrt())
            .min(2.0);
        let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
        canvas.set_width((width * scale) as u32);
        canvas.set_height((height * scale) as u32);
        let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
        context.draw_image_with_html_image_element_and_dw_and_dh(&image, 0.0, 0.0, width * scale, height * scale)?;
        JsFuture::from(Promise::new(&mut |done, _| _ = canvas.to_blob(&done)))
            .await?
            .dyn_into()
    };
    draw.await.map_err(super::cause)
}
