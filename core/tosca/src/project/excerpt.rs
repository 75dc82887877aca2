//! A service without most of its node templates, which is all that has to be checked after a small edit.

use std::ops::Range;
use std::sync::Arc;

use tela_text::collections::HashSet;
use tela_yaml::TextExcerpt;

/// Says which node templates of a file are read, and which of those are checked. Everything else in the file is both.
#[derive(Debug)]
pub struct Excerpt {
    /// The text that is read.
    pub text: TextExcerpt,
    /// The node templates that are not read, in the order of the file.
    pub omitted: Vec<OmittedTemplate>,
    /// The names of the node templates that are read only because others refer to them. What they refer to themselves
    /// may be omitted, so to check them would give false errors.
    pub unchecked: HashSet<Arc<str>>,
}

/// A node template that an [`Excerpt`] leaves out.
#[derive(Debug)]
pub struct OmittedTemplate {
    /// Its name.
    pub name: Arc<str>,
    /// Its lines in the text of the file.
    pub lines: Range<usize>,
}
