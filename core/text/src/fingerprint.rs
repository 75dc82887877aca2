//! A hash that identifies the content of a file.

use std::io::{self, Read, Write};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The SHA-256 of some bytes, in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fingerprint(String);

impl Fingerprint {
    /// Hashes some bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Self(format!("{:x}", Sha256::digest(bytes)))
    }

    /// Copies all that a reader has to a writer, and hashes it on the way.
    pub fn while_copying(from: &mut dyn Read, to: &mut dyn Write) -> io::Result<Self> {
        let mut hasher = Sha256::new();
        let mut buffer = vec![0; 64 * 1024];
        while let count @ 1.. = from.read(&mut buffer)? {
            hasher.update(&buffer[..count]);
            to.write_all(&buffer[..count])?;
        }
        Ok(Self(format!("{:x}", hasher.finalize())))
    }

    /// The 64 hexadecimal digits, in lower case.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}
