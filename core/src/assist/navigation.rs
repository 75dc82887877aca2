//! Where the name at a place in the entry file is defined, and where else it stands.

use serde::{Deserialize, Serialize};

use crate::text::{Cursor, Position, Region, line_end, line_start};
use crate::topology::Facts;
use crate::yaml::Name;

/// One place at which a name stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Usage {
    /// The name.
    pub region: Region,
    /// The start of its line, without the indentation.
    pub line: String,
    /// Whether this is where it is first defined.
    pub is_definition: bool,
}

/// An import or an artifact leads to the start of its file, and a refinement to what it refines.
pub(crate) fn definition(facts: Facts, cursor: Cursor) -> Option<Region> {
    let (scope, place) = (&facts.types.scope, facts.place(cursor)?);
    let is_there = |name: &Name| name.span().contains(place);
    let start_of = |path: &str| {
        let start = Position {
            line: 1,
            column: 1,
            ..Position::default()
        };
        Region {
            file: path.to_owned(),
            start,
            end: start,
        }
    };
    let defined = facts.mention_at(place).map(|mention| {
        if mention.definition.contains(place) {
            mention.origin
        } else {
            mention.definition
        }
    });
    let imported = || {
        scope.imports(place.file).find_map(
            |(import, resolution)| match (import.source.as_ref()?, resolution.files()) {
                (source, [file, ..]) if is_there(source.name()) => Some(start_of(&file.path)),
                _ => None,
            },
        )
    };
    let script = || {
        Some(start_of(
            &facts
                .script(facts.topology.artifact_files.iter().find(|name| is_there(name))?.node())?
                .1?
                .path,
        ))
    };
    defined
        .map(|span| scope.file(span.file).region(span))
        .or_else(imported)
        .or_else(script)
}

pub(crate) fn usages(facts: Facts, cursor: Cursor) -> Option<Vec<Usage>> {
    const LONGEST: usize = 120;
    let mention = facts.mention_at(facts.place(cursor)?)?;
    let all = facts.places_of(&mention).into_iter().map(|(file, name)| {
        let (text, at) = (file.source.text(), name.span().start());
        let line = text[line_start(text, at)..line_end(text, at)]
            .trim()
            .chars()
            .take(LONGEST)
            .collect();
        Usage {
            region: file.region(name.span()),
            line,
            is_definition: name.span() == mention.origin,
        }
    });
    Some(all.collect())
}
