//! The fingerprint of a service's text together with the positions of its nodes.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};
use tela_diagram::Positions;
use tela_text::{Fingerprint, Source};

type Hashing = Box<dyn FnOnce() -> Fingerprint + Send>;

/// The hash is worked out when it is first stored or compared, so that a large service is drawn without waiting for it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Fingerprint", into = "Fingerprint")]
pub(crate) struct LayoutFingerprint(Arc<LazyLock<Fingerprint, Hashing>>);

impl LayoutFingerprint {
    pub(super) fn of(source: Option<Source>, positions: Option<Positions>) -> Self {
        Self::lazy(Box::new(move || {
            let text = source.as_ref().map_or("", Source::text);
            let positions = serde_json::to_string(&positions).unwrap_or_default();
            Fingerprint::of([text, &positions].concat().as_bytes())
        }))
    }

    fn lazy(hashing: Hashing) -> Self {
        Self(Arc::new(LazyLock::new(hashing)))
    }
}

impl From<Fingerprint> for LayoutFingerprint {
    fn from(fingerprint: Fingerprint) -> Self {
        Self::lazy(Box::new(|| fingerprint))
    }
}

impl From<LayoutFingerprint> for Fingerprint {
    fn from(layout: LayoutFingerprint) -> Self {
        Self::clone(&layout.0)
    }
}

impl PartialEq for LayoutFingerprint {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || **self.0 == **other.0
    }
}

impl Eq for LayoutFingerprint {}
