//! The only request that goes to another origin. It is made when the user clicks **Fetch**.

use gloo_net::http::Request;
use tela_core::{DecodeError, Source};
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, Blob, ReferrerPolicy, RequestCredentials, Response};

use super::{blob, error_message};

const TIMEOUT_MILLISECONDS: u32 = 30_000;

/// Downloads a file. The request has no cookies, and does not say which page made it.
pub async fn fetch(url: &str) -> Result<Vec<u8>, String> {
    let request = Request::get(url)
        .credentials(RequestCredentials::Omit)
        .referrer_policy(ReferrerPolicy::NoReferrer)
        .abort_signal(Some(&AbortSignal::timeout_with_u32(TIMEOUT_MILLISECONDS)));
    let unreachable = "its server cannot be reached, or does not allow other sites to read it";
    let response = request.send().await.map_err(|_| unreachable)?;
    if !response.ok() {
        return Err(format!("its server answered with status {}", response.status()));
    }

    let promise = Response::from(response).blob().map_err(error_message)?;
    let body: Blob = JsFuture::from(promise).await.map_err(error_message)?.into();
    if body.size() > Source::MAX_BYTES as f64 {
        return Err(DecodeError::TooLarge.to_string());
    }
    blob::read(&body).await
}
