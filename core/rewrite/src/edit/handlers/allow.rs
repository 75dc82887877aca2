//! Writes a `# tela: allow RULE` comment above the line of a problem.

use tela_checks::allow_comments::AllowComments;
use tela_text::{Region, TextEdit, leading_spaces, line_break, line_start};
use tela_tosca::topology::SemanticModel;
use tela_yaml::Value;

use crate::edit::change::PendingChange;
use crate::edit::error::{EditError, EditResult};

pub(crate) fn allow(model: SemanticModel, rule_id: &str, region: &Region) -> EditResult<PendingChange> {
    let file = model.types.scope.project.file(&region.file).ok_or(EditError::Stale)?;
    let text = file.source.text();
    let start = line_start(text, text.floor_char_boundary(region.start.offset));
    let line = [
        leading_spaces(&text[start..]),
        &AllowComments::comment_for(rule_id),
        line_break(text),
    ]
    .concat();
    let new_text = TextEdit::apply(text, vec![TextEdit::insert(start, line)]);

    // Inside a string of several lines, the comment would become part of the string.
    let data_of = |text: &str| tela_yaml::parse(file.id, text).map(|tree| Value::of(&tree.root)).ok();
    if data_of(&new_text) != data_of(text) {
        return Err(EditError::Distorted);
    }
    Ok(PendingChange {
        files: vec![(file.path.clone(), file.source.with_text(&new_text))],
        ..PendingChange::default()
    })
}
