//! Where the name at a place in the entry file is defined.

use crate::model::ImportSource;
use crate::project::Resolution;
use crate::text::{Position, Region};
use crate::topology::Facts;
use crate::types::Meaning;
use crate::yaml::Name;

/// An import or an artifact leads to the start of its file.
pub(crate) fn definition(facts: Facts, line: usize, utf16: usize) -> Option<Region> {
    let (scope, entry) = (&facts.types.scope, facts.entry());
    let is_there = |name: &Name| {
        let place = |position: Position| (position.line, position.utf16);
        name.span().file == entry.id && {
            let Region { start, end, .. } = entry.region(name.span());
            (place(start)..=place(end)).contains(&(line, utf16))
        }
    };
    let start_of = |path: &str| {
        let start = Position { line: 1, column: 1, ..Position::default() };
        Region { file: path.to_owned(), start, end: start }
    };
    let defined = facts.index.references.iter().find_map(|reference| match reference.meaning {
        Meaning::Defined(span) if is_there(&reference.name) => Some(scope.file(span.file).region(span)),
        _ => None,
    });
    let imported = || {
        scope.imports(entry.id).find_map(|(import, resolution)| match (import.source.as_ref()?, resolution) {
            (ImportSource::File { url: name, .. } | ImportSource::Profile(name), Resolution::Found(files))
                if is_there(name) =>
            {
                Some(start_of(&files.first()?.path))
            }
            _ => None,
        })
    };
    let script = || {
        Some(start_of(&facts.script(facts.topology.artifact_files.iter().find(|name| is_there(name))?.node())?.1?.path))
    };
    defined.or_else(imported).or_else(script)
}
