//! Three-way merges: what two sides have made of one base, brought together.
//!
//! [`names`] first gives the three versions the same names. Each file is then [read](reader) into a [`tree`] that has all
//! its text, [merged](merger) entry by entry, and [printed](printer). The result is read again before it is trusted.

mod anchors;
mod comments;
mod design;
mod file;
mod graft;
mod habits;
mod lines;
mod matching;
mod merger;
mod names;
mod place;
mod printer;
mod reader;
mod sequence;
mod take;
mod tree;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

pub use design::{MergedDesign, merge_designs};
pub use take::take_difference;
use tela_text::Source;
use tela_tosca::project::ProjectFiles;
use tela_tosca::service::LoadedService;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Side {
    Ours,
    Theirs,
}

impl Side {
    fn other(self) -> Self {
        if self == Self::Ours { Self::Theirs } else { Self::Ours }
    }
}

/// This file with the changes that `theirs` has made to `base`. Where the two sides disagree, the result has
/// [conflicts](Source::conflicts).
///
/// A TOSCA file is merged on its model, without its imports. It keeps its formatting, and gets the comments of both
/// sides. Any other text is merged by lines.
pub fn merge_file(our_source: &Source, base: &Source, theirs: &Source) -> Source {
    // No import has this path, so the file never seems to import itself.
    const PATH: &str = "<merged>.yaml";
    let [base, ours, theirs] =
        [base, our_source, theirs].map(|source| Texts::from([(PATH.to_owned(), source.clone())]));
    merge_texts(&base, &ours, &theirs)
        .remove(PATH)
        .unwrap_or_else(|| our_source.clone())
}

type Texts = BTreeMap<String, Source>;

/// Merges whole projects, so that a rename in one file reaches the others.
fn merge_texts(base: &Texts, ours: &Texts, theirs: &Texts) -> Texts {
    let [mut base_project, mut our_project, mut their_project] = [base, ours, theirs].map(project_of);
    let mut names = names::align(&mut base_project, [&mut our_project, &mut their_project]);

    let (mut merged, blank) = (Texts::new(), Source::from(""));
    for path in ours.keys().chain(theirs.keys()).collect::<BTreeSet<&String>>() {
        let names = names.remove(path);
        let versions = [&base_project, &our_project, &their_project].map(|project| project.source(path));
        let are_same = |one: &Source, other: &Source| file::with_line_feeds(one) == file::with_line_feeds(other);
        let result = match versions {
            [None, Some(only), None] | [None, None, Some(only)] => only.clone(),
            [base, Some(ours), Some(theirs)] => {
                if are_same(ours, theirs) || (names.is_none() && base.is_some_and(|base| are_same(base, theirs))) {
                    ours.clone()
                } else {
                    let loaded = OnceCell::new();
                    let is_single = |node: &str, requirement: &str| {
                        is_single(
                            loaded.get_or_init(|| our_project.load_service(path)).as_ref(),
                            node,
                            requirement,
                        )
                    };
                    file::merge(
                        base.unwrap_or(&blank),
                        ours,
                        theirs,
                        &names.unwrap_or_default(),
                        &is_single,
                    )
                }
            }
            [Some(base), Some(kept), None] | [Some(base), None, Some(kept)] if are_same(base, kept) => continue,
            [_, None, None] => continue,
            [_, ours, theirs] => {
                let [our_text, their_text] = [ours, theirs].map(|side| file::with_line_feeds(side.unwrap_or(&blank)));
                ours.or(theirs)
                    .unwrap_or(&blank)
                    .retyped(&lines::conflict(&our_text, &their_text))
            }
        };
        merged.insert(path.clone(), result);
    }
    merged
}

fn project_of(texts: &Texts) -> ProjectFiles {
    let mut project = ProjectFiles::rooted("");
    for (path, source) in texts {
        project.insert(path, source.clone());
    }
    project
}

/// Whether a node can have only one requirement of some name. Without its type, that is known only of `host`.
fn is_single(loaded: Option<&LoadedService>, node: &str, requirement: &str) -> bool {
    let definition = loaded.map(LoadedService::model).and_then(|model| {
        let node_type = model.type_of(model.topology.node_id(node)?)?;
        node_type.requirements.get(requirement)
    });
    definition.map_or(requirement == "host", |definition| definition.count.max == Some(1))
}
