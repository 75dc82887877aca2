//! Encodes what the page and the worker post to each other.
//!
//! A large file is not copied into a message. It stays with the browser, and is posted beside the encoded bytes as an
//! attachment. Serde has no way to pass a context to one field, so the list of attachments is in a thread-local variable
//! while a message is encoded or decoded.

use std::cell::RefCell;
use std::sync::Arc;

use bincode::Options;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::{ByteBuf, Bytes};
use tela_core::{Blob, ExternalBytes};

thread_local! {
    static ATTACHMENTS: RefCell<Vec<Arc<dyn ExternalBytes>>> = const { RefCell::new(Vec::new()) };
}

/// An encoded request or reply.
#[derive(Clone, Debug, Default)]
pub struct Message {
    pub bytes: Vec<u8>,
    pub attachments: Vec<Arc<dyn ExternalBytes>>,
}

impl Message {
    pub(crate) fn encode(value: &impl Serialize) -> bincode::Result<Self> {
        // `serialize` would go through the value twice, the first time to learn its size.
        let mut bytes = Vec::new();
        let result = encoding().serialize_into(&mut bytes, value);
        let attachments = ATTACHMENTS.take();
        result.map(|()| Self { bytes, attachments })
    }

    /// Decodes a value from the start of the message.
    pub(crate) fn decode<T: DeserializeOwned>(&self) -> bincode::Result<T> {
        ATTACHMENTS.set(self.attachments.clone());
        let result = encoding().deserialize(&self.bytes);
        ATTACHMENTS.take();
        result
    }

    /// The number of bytes, with those of the attachments.
    pub(crate) fn size(&self) -> u64 {
        let attached: u64 = self.attachments.iter().map(|attachment| attachment.size()).sum();
        self.bytes.len() as u64 + attached
    }
}

fn encoding() -> impl Options {
    bincode::options().allow_trailing_bytes()
}

/// The content of a file in a request or a reply.
#[derive(Clone, Debug)]
pub struct FileContent(pub Blob);

#[derive(Serialize, Deserialize)]
enum EncodedContent<B> {
    Inline(B),
    /// The position among the attachments of the message.
    Attached(usize),
}

impl Serialize for FileContent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let encoded = match &self.0 {
            Blob::InMemory(bytes) => EncodedContent::Inline(Bytes::new(bytes)),
            Blob::External(bytes) => ATTACHMENTS.with_borrow_mut(|attachments| {
                attachments.push(bytes.clone());
                EncodedContent::Attached(attachments.len() - 1)
            }),
        };
        encoded.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for FileContent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match EncodedContent::<ByteBuf>::deserialize(deserializer)? {
            EncodedContent::Inline(bytes) => Ok(Self(bytes.into_vec().into())),
            EncodedContent::Attached(position) => ATTACHMENTS
                .with_borrow(|attachments| attachments.get(position).cloned())
                .map(|bytes| Self(Blob::External(bytes)))
                .ok_or_else(|| D::Error::custom("an attachment is missing")),
        }
    }
}
