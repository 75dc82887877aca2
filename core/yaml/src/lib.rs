//! A YAML tree with exact spans, and edits that change the text without touching its comments or its formatting.
//!
//! The crate knows nothing of TOSCA, and does no I/O. An edit never prints the whole tree again. It *splices* the text:
//! it replaces as few bytes as it can, parses the result, and keeps it only if the data is what was asked for.
//!
//! ```
//! use tela_text::FileId;
//! use tela_yaml::{Draft, Path, Reach, Value};
//!
//! let text = "web:\n    port: 80  # behind the proxy\n";
//! let mut draft = Draft::new(FileId(0), text, Reach::Ask, &[]).unwrap();
//! draft.set(&Path::of(&["web", "port"]), Value::literal(8080)).unwrap();
//! draft.set(&Path::of(&["web", "public"]), Value::text("yes")).unwrap();
//!
//! assert_eq!(draft.text(), "web:\n    port: 8080  # behind the proxy\n    public: 'yes'\n");
//! ```
//!
//! Each module uses only those above it in this table.
//!
//! | Module | Job |
//! |---|---|
//! | `tree` | [`Node`], which knows where it is written, and the [`Path`] to a node |
//! | `trivia` | Finds what the tree leaves out: comments, tags and anchors |
//! | `value` | [`Value`], which is data without a place in a file |
//! | `writer` | Writes a value as new text, in the style of the file that it goes into |
//! | `parse` | Builds a [`Tree`] from text, also after a syntax error ([`recover`]) or from a part of it ([`TextExcerpt`]) |
//! | `splicer` | Works out the text edits that replace, insert or remove one node |
//! | `draft` | [`Draft`], which applies those edits and verifies them |

#![warn(missing_docs)]

mod draft;
mod parse;
mod splicer;
mod tree;
mod trivia;
mod value;
mod writer;

pub use draft::{AttachedComment, Draft, DraftError, ItemInsertion, Reach, Removal, attached_comments};
pub use parse::{Recovery, SkippedEntry, TextExcerpt, Tree, YamlError, YamlErrorKind, parse, recover};
pub use tree::{
    CollectionStyle, Entry, Name, Node, Path, PositionalPath, ScalarKind, Step, parse_number, portable_number,
};
pub use trivia::{
    comments_in, first_custom_tag, first_tag_or_anchor, skip_tag_and_anchor, skip_trivia, start_of_comments_above,
};
pub use value::Value;
