//! Points out a character that looks like a space, or like nothing, in the text of an error.
//!
//! Such a character leaves the YAML well-formed, but makes a key or a word differ from the one that the user sees.

use tela_text::Severity;
use tela_tosca::topology::SemanticModel;

use crate::Report;

/// Each character with the end of the sentence "this has …".
const INVISIBLE_CHARACTERS: [(char, &str); 4] = [
    ('\u{a0}', "a no-break space (U+00A0); replace it with an ordinary space"),
    (
        '\u{202f}',
        "a narrow no-break space (U+202F); replace it with an ordinary space",
    ),
    (
        '\u{3000}',
        "an ideographic space (U+3000); replace it with an ordinary space",
    ),
    ('\u{200b}', "a zero-width space (U+200B); remove it"),
];

/// Replaces the help of each error that has such a character in the first line of its span.
pub(crate) fn point_out(model: SemanticModel, report: &mut Report) {
    for diagnostic in report {
        if diagnostic.severity != Severity::Error {
            continue;
        }
        let text = model.types.scope.file(diagnostic.span.file).source.text();
        let first_line = text[diagnostic.span.range()].lines().next().unwrap_or_default();
        let found = INVISIBLE_CHARACTERS
            .iter()
            .find(|&&(character, _)| first_line.contains(character));
        if let Some((_, advice)) = found {
            diagnostic.help = Some(format!("this has {advice}"));
        }
    }
}
