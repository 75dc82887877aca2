//! The hash algorithms of the checksums in manifests, and the ways in which a digest is written.

use std::io::{self, Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha224, Sha256, Sha384, Sha512, Sha512_224, Sha512_256};

/// A hash algorithm that a manifest may name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Algorithm {
    Md5,
    Sha1,
    Sha224,
    Sha256,
    Sha384,
    Sha512,
    Sha512To224,
    Sha512To256,
}

/// Each algorithm with its name in letters and digits alone, and the number of bytes in its digest.
const ALGORITHMS: [(Algorithm, &str, usize); 8] = [
    (Algorithm::Md5, "md5", 16),
    (Algorithm::Sha1, "sha1", 20),
    (Algorithm::Sha224, "sha224", 28),
    (Algorithm::Sha256, "sha256", 32),
    (Algorithm::Sha384, "sha384", 48),
    (Algorithm::Sha512, "sha512", 64),
    (Algorithm::Sha512To224, "sha512224", 28),
    (Algorithm::Sha512To256, "sha512256", 32),
];

impl Algorithm {
    /// Finds an algorithm by its name, ignoring case and punctuation: packages write `SHA-256`, `sha256` or `SHA_256`.
    pub fn named(name: &str) -> Option<Self> {
        let letters_and_digits = name.replace(|character: char| !character.is_ascii_alphanumeric(), "");
        ALGORITHMS
            .iter()
            .find(|(_, known, _)| known.eq_ignore_ascii_case(&letters_and_digits))
            .map(|&(algorithm, ..)| algorithm)
    }

    /// The usual algorithm for a digest of this many hexadecimal digits.
    pub fn guess_from_length(digest: &str) -> Option<Self> {
        ALGORITHMS
            .iter()
            .find(|(.., bytes)| 2 * bytes == digest.len())
            .map(|&(algorithm, ..)| algorithm)
    }

    /// The digest of some bytes, in lower-case hexadecimal. Returns `None` if they cannot be read.
    pub fn digest(self, content: &mut dyn Read) -> Option<String> {
        fn digest_with<D: Digest + Write>(content: &mut dyn Read) -> Option<String> {
            let mut hasher = D::new();
            io::copy(content, &mut hasher).ok()?;
            Some(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
        }

        match self {
            Self::Md5 => digest_with::<Md5>(content),
            Self::Sha1 => digest_with::<Sha1>(content),
            Self::Sha224 => digest_with::<Sha224>(content),
            Self::Sha256 => digest_with::<Sha256>(content),
            Self::Sha384 => digest_with::<Sha384>(content),
            Self::Sha512 => digest_with::<Sha512>(content),
            Self::Sha512To224 => digest_with::<Sha512_224>(content),
            Self::Sha512To256 => digest_with::<Sha512_256>(content),
        }
    }
}

/// Writes a lower-case hexadecimal digest in the notation of an `example`: in base64, in upper case or in lower case.
pub(super) fn format_like(digest: &str, example: &str) -> String {
    let is_hexadecimal = example.chars().all(|character| character.is_ascii_hexdigit());
    if is_hexadecimal {
        let is_upper_case = example.chars().any(|character| character.is_ascii_uppercase());
        return if is_upper_case {
            digest.to_ascii_uppercase()
        } else {
            digest.to_owned()
        };
    }

    let bytes = decode_hexadecimal(digest);
    let is_base64 = STANDARD
        .decode(example)
        .is_ok_and(|decoded| decoded.len() == bytes.len());
    if is_base64 {
        STANDARD.encode(bytes)
    } else {
        digest.to_owned()
    }
}

fn decode_hexadecimal(digits: &str) -> Vec<u8> {
    let pairs = (0..digits.len())
        .step_by(2)
        .filter_map(|start| digits.get(start..start + 2));
    pairs.filter_map(|pair| u8::from_str_radix(pair, 16).ok()).collect()
}
