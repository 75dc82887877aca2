//! A design in the fragment of a URL.
//!
//! The fragment is `design=` followed by the design's stored JSON, compressed with zlib and encoded in base64url. zlib
//! has a checksum, by which a link that was cut short is recognised.

use std::io::{self, Read, Write};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

use super::{Design, RestoreError};

const FRAGMENT_KEY: &str = "design=";
/// The limit on the size of the JSON in a link. A short link can decompress to gigabytes.
const MAX_JSON_BYTES: u64 = 512 * 1024 * 1024;

impl Design {
    /// A link to the designer at `base`, with everything that is in this design.
    ///
    /// What must not be shared has to be taken out first, which [`Self::link`] does.
    pub(crate) fn encode_as_link(&self, base: &str) -> String {
        // Writing to memory cannot fail.
        let compressed = compress(self.store().as_bytes()).unwrap_or_default();
        let address = base.split('#').next().unwrap_or(base);
        format!("{address}#{FRAGMENT_KEY}{}", URL_SAFE_NO_PAD.encode(compressed))
    }

    /// Opens the design in a link. Returns `None` if the URL is not a link to a design.
    pub fn from_link(link: &str) -> Option<Result<Self, RestoreError>> {
        let (_, fragment) = link.split_once('#')?;
        let payload = fragment.split('&').find_map(|part| part.strip_prefix(FRAGMENT_KEY))?;
        Some(decode(payload))
    }
}

fn compress(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    encoder.finish()
}

fn decode(payload: &str) -> Result<Design, RestoreError> {
    // A link that is pasted from a sentence may have brought its punctuation along.
    let payload = payload.trim_end_matches(|last: char| last.is_whitespace() || ".,;)>".contains(last));
    let compressed = URL_SAFE_NO_PAD.decode(payload).map_err(|_| RestoreError::Damaged)?;
    let decompress = || ZlibDecoder::new(compressed.as_slice()).take(MAX_JSON_BYTES + 1);

    // The first pass only counts the bytes, so that a link is refused before the memory is spent.
    let size = io::copy(&mut decompress(), &mut io::sink()).map_err(|_| RestoreError::Damaged)?;
    if size > MAX_JSON_BYTES {
        return Err(RestoreError::TooLarge);
    }

    let mut json = Vec::with_capacity(size as usize);
    decompress().read_to_end(&mut json).map_err(|_| RestoreError::Damaged)?;
    Design::restore(&json)
}
