//! The number that pairs a reply with its request.

use serde::{Deserialize, Serialize};

/// Identifies a request. A page never uses an id twice, even after it has restarted the worker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RequestId(u64);

impl RequestId {
    pub(crate) fn next(self) -> Self {
        Self(self.0 + 1)
    }
}
