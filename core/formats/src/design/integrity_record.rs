//! What a design remembers of the checksums and signatures that came with its package.

use serde::{Deserialize, Serialize};
use tela_text::Fingerprint;

/// A checksum or a signature that came with a package, and the content that it was made for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct IntegrityRecord {
    pub file: String,
    pub content: Fingerprint,
    /// The file that holds the checksum or the signature.
    pub by: String,
    pub is_signature: bool,
}
