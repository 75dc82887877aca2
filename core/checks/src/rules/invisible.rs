//! Points out the characters that look like a space, or like nothing, in the text that an error is about.

use tela_text::Severity;

use super::{Report, SemanticModel};

const LOOKALIKES: [(char, &str); 4] = [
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

/// Such a character leaves the YAML well-formed, but makes a key or a word other than the one that it seems to be.
pub(super) fn explain(model: SemanticModel, report: &mut Report) {
    for diagnostic in report
        .iter_mut()
        .filter(|diagnostic| diagnostic.severity == Severity::Error)
    {
        let text = model.types.scope.file(diagnostic.span.file).source.text();
        let first_line = text[diagnostic.span.range()].lines().next().unwrap_or_default();
        if let Some((_, advice)) = LOOKALIKES
            .iter()
            .find(|&&(character, _)| first_line.contains(character))
        {
            diagnostic.help = Some(format!("this has {advice}"));
        }
    }
}
