//! Finds the imports and the artifacts of a file, each with what it leads to.

use tela_text::{Region, Span};
use tela_tosca::topology::SemanticModel;
use tela_yaml::Name;

/// A piece of text that names another file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// Where the name of the file is written.
    pub region: Region,
    /// The file.
    pub target: LinkTarget,
}

/// What a [`Link`] leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkTarget {
    /// The path of a file of the project, or of a built-in one.
    File(String),
    /// The address of a file on the web that the project has no copy of.
    Web(String),
}

/// The links in the entry file, from top to bottom. A name whose file does not exist is none.
pub fn links(model: SemanticModel) -> Vec<Link> {
    let scope = &model.types.scope;
    let entry = model.entry();
    let on_the_web = |name: &Name| {
        let is_address = name.starts_with("https://") || name.starts_with("http://");
        is_address.then(|| LinkTarget::Web(name.to_string()))
    };

    let mut found: Vec<(Span, LinkTarget)> = Vec::new();
    for (import, resolution) in scope.imports(entry.id) {
        let Some(name) = import.source.as_ref().map(|source| source.name()) else {
            continue;
        };
        let imported = resolution
            .files()
            .first()
            .map(|file| LinkTarget::File(file.path.clone()));
        found.extend(
            imported
                .or_else(|| on_the_web(name))
                .map(|target| (name.span(), target)),
        );
    }
    for name in model
        .topology
        .artifact_files
        .iter()
        .filter(|name| name.span().file == entry.id)
    {
        let mut candidates = model.artifact_path_candidates(name.node()).into_iter();
        let existing = candidates
            .find(|path| scope.project.contains(path))
            .map(LinkTarget::File);
        found.extend(
            existing
                .or_else(|| on_the_web(name))
                .map(|target| (name.span(), target)),
        );
    }
    found.sort_by_key(|(span, _)| *span);
    found.dedup_by_key(|(span, _)| *span);
    found
        .into_iter()
        .map(|(span, target)| Link {
            region: entry.region(span),
            target,
        })
        .collect()
}
