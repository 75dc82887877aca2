//! Finds where the name at the cursor is defined, and where else it is used.

use serde::{Deserialize, Serialize};
use tela_text::{Cursor, Position, Region, Span, line_end, line_start};
use tela_tosca::project::File;
use tela_tosca::topology::SemanticModel;

/// The most characters of a line that are shown with an occurrence of a name.
const MAX_LINE_LENGTH: usize = 120;

/// One place at which a name is written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NameOccurrence {
    /// Where the name is.
    pub region: Region,
    /// The text of its line without the indentation, shortened if it is long.
    pub line: String,
    /// Whether this is the first definition of the name, as opposed to a use or a refinement.
    pub is_definition: bool,
}

/// A name whose definition is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NameAtCursor {
    /// Where it is, without its quotes.
    pub region: Region,
    /// The name.
    pub text: String,
    /// Whether it names a node template of the service.
    pub is_node: bool,
    /// Whether it names something that comes with Tela.
    pub is_built_in: bool,
}

/// The name that a rename at the cursor would change.
pub fn name_at(model: SemanticModel, cursor: &Cursor) -> Option<NameAtCursor> {
    let mention = model.mention_at(model.span_at_cursor(cursor)?)?;
    let scalar = mention.name.span();
    let opening_quote = usize::from(scalar.range().len() > mention.name.len());
    let start = scalar.start() + opening_quote + mention.part.start;
    let node = model.topology.node_id(mention.word());
    Some(NameAtCursor {
        region: model.region(Span::new(scalar.file, start..start + mention.part.len())),
        text: mention.word().to_owned(),
        is_node: node.is_some_and(|node| model.topology.name(node).span() == mention.origin),
        is_built_in: model.file_of(mention.origin).is_builtin(),
    })
}

/// Where the name at the cursor is defined.
///
/// A refinement leads to the first definition. An import or the file of an artifact leads to the start of that file.
pub fn definition(model: SemanticModel, cursor: &Cursor) -> Option<Region> {
    let place = model.span_at_cursor(cursor)?;
    if let Some(mention) = model.mention_at(place) {
        let is_on_definition = mention.definition.contains(place);
        return Some(model.region(if is_on_definition {
            mention.origin
        } else {
            mention.definition
        }));
    }

    let file = imported_file(model, place).or_else(|| artifact_file(model, place))?;
    let start = Position {
        line: 1,
        column: 1,
        ..Position::default()
    };
    Some(Region {
        file: file.path.clone(),
        start,
        end: start,
    })
}

fn imported_file(model: SemanticModel<'_>, place: Span) -> Option<&File> {
    model.types.scope.imports(place.file).find_map(|(import, resolution)| {
        let file = resolution.files().first()?;
        import
            .source
            .as_ref()?
            .name()
            .span()
            .contains(place)
            .then_some(file.as_ref())
    })
}

fn artifact_file(model: SemanticModel<'_>, place: Span) -> Option<&File> {
    let written = model
        .topology
        .artifact_files
        .iter()
        .find(|name| name.span().contains(place))?;
    let (_, file) = model.locate_artifact_file(written.node())?;
    Some(file?)
}

/// Every place in the project that refers to the same thing as the name at the cursor, with its definition.
pub fn usages(model: SemanticModel, cursor: &Cursor) -> Option<Vec<NameOccurrence>> {
    let mention = model.mention_at(model.span_at_cursor(cursor)?)?;
    let mut occurrences = Vec::new();
    for (file, name) in model.usages(&mention) {
        let text = file.source.text();
        let offset = name.span().start();
        let line = &text[line_start(text, offset)..line_end(text, offset)];
        occurrences.push(NameOccurrence {
            region: file.region(name.span()),
            line: line.trim().chars().take(MAX_LINE_LENGTH).collect(),
            is_definition: name.span() == mention.origin,
        });
    }
    Some(occurrences)
}
