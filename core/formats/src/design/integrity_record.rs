//! What a design remembers of the checksums and signatures that came with its package.

use serde::{Deserialize, Serialize};
use tela_text::Fingerprint;

/// Records that a file came with a checksum or a signature, and what the file's content was then.
///
/// Comparing that with the present content tells whether the user has changed the file since.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct IntegrityRecord {
    /// The path of the file that the checksum or the signature is for.
    pub file: String,
    /// The fingerprint of that file when the package was opened.
    pub content: Fingerprint,
    /// The path of the file that has the checksum or the signature, such as a manifest.
    #[serde(rename = "by")]
    pub recorded_in: String,
    /// Whether it is a signature, which Tela cannot renew, as opposed to a checksum.
    pub is_signature: bool,
}
