//! The one request that goes to another origin, when the user clicks for it.

use gloo_net::http::Request;
use tela_core::{DecodeError, Source};
use web_sys::{AbortSignal, ReferrerPolicy, RequestCredentials};

const PATIENCE_IN_MILLISECONDS: u32 = 30_000;

/// Sends no cookies, and does not say where the page is.
pub async fn fetch(url: &str) -> Result<Vec<u8>, String> {
    let request = Request::get(url)
        .credentials(RequestCredentials::Omit)
        .referrer_policy(ReferrerPolicy::NoReferrer)
        .abort_signal(Some(&AbortSignal::timeout_with_u32(PATIENCE_IN_MILLISECONDS)));
    let unreachable = "its server cannot be reached, or does not allow other sites to read it";
    let response = request.send().await.map_err(|_| unreachable)?;
    if !response.ok() {
        return Err(format!("its server answered with status {}", response.status()));
    }
    let body = web_sys::Response::from(response).blob().map_err(super::cause)?;
    let body: web_sys::Blob = wasm_bindgen_futures::JsFuture::from(body)
        .await
        .map_err(super::cause)?
        .into();
    if body.size() > Source::LIMIT as f64 {
        return Err(DecodeError::TooLarge.to_string());
    }
    super::files::read(&body).await
}
