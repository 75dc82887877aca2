//! Where the name at a place in the entry file is defined, and where else it stands.

use serde::{Deserialize, Serialize};
use tela_text::{Cursor, Position, Region, line_end, line_start};
use tela_tosca::topology::SemanticModel;
use tela_yaml::Name;

/// One place at which a name stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    /// The name.
    pub region: Region,
    /// The start of its line, without the indentation.
    pub line: String,
    /// Whether this is where it is first defined.
    pub is_definition: bool,
}

/// An import or an artifact leads to the start of its file, and a refinement to what it refines.
pub fn definition(model: SemanticModel, cursor: &Cursor) -> Option<Region> {
    let (scope, place) = (&model.types.scope, model.place(cursor)?);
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
    let defined = model.mention_at(place).map(|mention| {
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
            &model
                .script(model.topology.artifact_files.iter().find(|name| is_there(name))?.node())?
                .1?
                .path,
        ))
    };
    defined
        .map(|span| scope.file(span.file).region(span))
        .or_else(imported)
        .or_else(script)
}

pub fn usages(model: SemanticModel, cursor: &Cursor) -> Option<Vec<Usage>> {
    const LONGEST: usize = 120;
    let mention = model.mention_at(model.place(cursor)?)?;
    let all = model.places_of(&mention).into_iter().map(|(file, name)| {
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
