//! Finds the references to definitions in one version of a project.

use std::ops::Range;

use tela_text::Span;
use tela_text::collections::{IndexMap, IndexSet};
use tela_tosca::project::ProjectFiles;
use tela_tosca::topology::{ServiceCatalog, ServiceData};
use tela_yaml::Name;

use super::location::KeyLocation;

/// A scalar that refers to a definition.
pub(super) struct LocatedReference {
    pub definition: KeyLocation,
    /// Where the scalar is written.
    pub location: KeyLocation,
    pub scalar: Name,
    /// The bytes of the scalar that name the definition. In `Standard.create`, that may be either word.
    pub range: Range<usize>,
}

/// Every reference to a definition that has one of `names`.
pub(super) fn references_to(project: &ProjectFiles, names: &IndexSet<String>) -> Vec<LocatedReference> {
    let files_by_id: IndexMap<_, _> = project.files().map(|file| (file.id, file)).collect();
    let locate = |span: Span| {
        let file = files_by_id.get(&span.file)?;
        let steps = file.document().root.as_ref()?.steps_around(span);
        let keys = steps.into_iter().filter_map(|(key, _)| key?.text()).map(str::to_owned);
        Some(KeyLocation {
            file: file.path.clone(),
            keys: keys.collect(),
        })
    };

    let catalog = ServiceCatalog::new(project);
    let words: Vec<&str> = names.iter().map(String::as_str).collect();
    let mut references = Vec::new();
    for file in project.files().filter(|file| file.mentions_tosca()) {
        // Resolving a file is costly, so skip those that cannot have a reference.
        if !words.iter().any(|word| file.source.text().contains(word)) {
            continue;
        }
        for mention in ServiceData::new(project, file)
            .model(&catalog)
            .mentions_containing(&words)
        {
            if let Some(definition) = locate(mention.origin)
                && definition.name().is_some_and(|name| names.contains(name))
                && let Some(mut location) = locate(mention.name.span())
            {
                // `host: server` and `host: { node: server }` count as the same location.
                location.keys.pop_if(|key| key == "node");
                references.push(LocatedReference {
                    definition,
                    location,
                    scalar: mention.name,
                    range: mention.part,
                });
            }
        }
    }
    references
}

/// The definitions with one of `names` that a side refers to from a location where the base does not.
pub(super) fn newly_referenced(base: &ProjectFiles, side: &ProjectFiles, names: &IndexSet<String>) -> Vec<KeyLocation> {
    let ends = |reference: LocatedReference| (reference.definition, reference.location);
    let in_base: IndexSet<_> = references_to(base, names).into_iter().map(ends).collect();
    references_to(side, names)
        .into_iter()
        .map(ends)
        .filter(|reference| !in_base.contains(reference))
        .map(|(definition, _)| definition)
        .collect()
}
