//! A design in the fragment of a URL: `design=`, then its stored form, deflated with a checksum, in base64url.

use std::io::{self, Read, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

use super::{Design, RestoreError};

const KEY: &str = "design=";
const MOST_BYTES: u64 = 512 * 1024 * 1024;

impl Design {
    /// A link with all that the design holds. [`Self::link`] first leaves out what is not to be shared.
    pub(crate) fn whole_link(&self, base: &str) -> String {
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::best());
        // Writing to memory cannot fail.
        let packed = encoder
            .write_all(self.store().as_bytes())
            .and_then(|()| encoder.finish())
            .unwrap_or_default();
        format!(
            "{}#{KEY}{}",
            base.split('#').next().unwrap_or(base),
            URL_SAFE_NO_PAD.encode(packed)
        )
    }

    /// The design that a link carries, or None if it is no link to a design.
    pub fn from_link(link: &str) -> Option<Result<Self, RestoreError>> {
        let (_, fragment) = link.split_once('#')?;
        fragment.split('&').find_map(|part| part.strip_prefix(KEY)).map(unpack)
    }
}

fn unpack(payload: &str) -> Result<Design, RestoreError> {
    // Punctuation from the sentence around a pasted link is no part of it.
    let payload = payload.trim_end_matches(|last: char| last.is_whitespace() || ".,;)>".contains(last));
    let packed = URL_SAFE_NO_PAD.decode(payload).map_err(|_| RestoreError::Damaged)?;
    let unpacked = || ZlibDecoder::new(packed.as_slice()).take(MOST_BYTES + 1);
    // The size is found first, so that the refusal comes before the memory is spent.
    let size = io::copy(&mut unpacked(), &mut io::sink()).map_err(|_| RestoreError::Damaged)?;
    if size > MOST_BYTES {
        return Err(RestoreError::TooLarge);
    }
    let mut stored = Vec::with_capacity(size as usize);
    unpacked().read_to_end(&mut stored).map_err(|_| RestoreError::Damaged)?;
    Design::restore(&stored)
}
