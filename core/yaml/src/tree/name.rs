//! A scalar that is used as a name: it compares as a string, and still knows where it is written.

use std::borrow::Borrow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use tela_text::Span;

use super::Node;

/// A scalar that names something. Names compare and hash by their text, wherever they are written.
#[derive(Clone, Debug)]
pub struct Name(Node);

impl Node {
    /// The node as a name, if it is a scalar other than null.
    pub fn name(&self) -> Option<Name> {
        self.text().map(|_| Name(self.clone()))
    }
}

impl Name {
    /// The text of the name, without quotes.
    pub fn as_str(&self) -> &str {
        self.0.text().unwrap_or_default()
    }

    /// The scalar that has the name, or the alias of that scalar.
    pub fn node(&self) -> &Node {
        &self.0
    }

    /// Where the name is written, including any quotes.
    pub fn span(&self) -> Span {
        self.0.span()
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

/// This is several times as fast as `to_string`, which goes through a formatter.
impl From<&Name> for String {
    fn from(name: &Name) -> Self {
        name.as_str().to_owned()
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        self
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self)
    }
}
