//! How serious a problem in a text is.

use serde::{Deserialize, Serialize};

/// How serious a problem is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The text is probably a mistake, or departs from the specification in a way that existing tools accept.
    Warning,
    /// Neither the specification nor the tools of the file's dialect allow the text.
    Error,
}
