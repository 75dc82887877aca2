//! Finds the comments `# tela: allow RULE`, each of which excuses one entry of a file from some rules.
//!
//! A comment is for the entry on its own line or, if it stands alone, for the next one. That includes the lines that are
//! indented under the entry. The comments are found in the text and not in the tree, which has none.

use std::ops::Range;

use tela_text::collections::HashMap;
use tela_text::{FileId, Span, leading_spaces, line_end, line_start, next_line};
use tela_tosca::diagnostic::{Diagnostic, Rule};
use tela_tosca::project::File;
use tela_tosca::topology::SemanticModel;

use crate::findings::is_adjustable;

const MARKER: &str = "tela:";

/// The comments of a service's files. A file is searched when its first diagnostic is asked about.
pub struct AllowComments<'a> {
    model: SemanticModel<'a>,
    by_file: HashMap<FileId, HashMap<&'a str, Excused>>,
}

/// The lines that one file excuses from one rule.
#[derive(Default)]
struct Excused {
    /// Each range of lines with the offset of its comment, in the order of the text.
    entries: Vec<(Range<usize>, usize)>,
}

impl<'a> AllowComments<'a> {
    /// No file is searched yet.
    pub fn new(model: SemanticModel<'a>) -> Self {
        Self {
            model,
            by_file: HashMap::default(),
        }
    }

    /// The comment that excuses an entry from a rule, without a line break.
    pub fn comment_for(rule_id: &str) -> String {
        format!("# {MARKER} allow {rule_id}")
    }

    /// Whether a comment excuses the place of a diagnostic from its rule.
    pub fn excuse(&mut self, diagnostic: &Diagnostic) -> bool {
        let file = self.model.types.scope.file(diagnostic.span.file);
        let by_rule = self
            .by_file
            .entry(file.id)
            .or_insert_with(|| find_comments(file.source.text()));
        let Some(excused) = by_rule.get(diagnostic.rule_id()) else {
            return false;
        };
        let offset = diagnostic.span.start();
        let earlier = &excused.entries[..excused.entries.partition_point(|(lines, _)| lines.start <= offset)];
        let mut covering = earlier.iter().rev().filter(|(lines, _)| offset <= lines.end);
        is_adjustable(self.model, diagnostic) && covering.any(|&(_, comment)| !is_in_scalar(file, comment))
    }
}

fn find_comments(text: &str) -> HashMap<&str, Excused> {
    let mut by_rule: HashMap<&str, Excused> = HashMap::default();
    // This is far quicker than the search below, and most files have no such comment.
    if !text.contains(MARKER) {
        return by_rule;
    }
    let mut entry = 0..0;
    let mut next = Some(0);
    while let Some(start) = next {
        next = next_line(text, start);
        let Some((column, rule_ids)) = comment_in(&text[start..line_end(text, start)]) else {
            continue;
        };
        // Several comments in a row are for the same entry.
        if start >= entry.start {
            entry = entry_lines(text, start);
        }
        for id in rule_ids {
            by_rule
                .entry(id)
                .or_default()
                .entries
                .push((entry.clone(), start + column));
        }
    }
    by_rule
}

/// The offset of the comment in a line, and the ids after `allow`. Commas separate them, and a reason may follow the last.
fn comment_in(line: &str) -> Option<(usize, Vec<&str>)> {
    let (before, after) = line.split_once(MARKER)?;
    let code = before.trim_end().strip_suffix('#')?;
    let mut ids = Vec::new();
    for item in after.trim_start().strip_prefix("allow ")?.split(',').map(str::trim) {
        let rest = item.trim_start_matches(Rule::is_id_character);
        ids.push(item[..item.len() - rest.len()].trim_end_matches('.'));
        if !rest.is_empty() {
            break;
        }
    }
    Some((code.len(), ids))
}

/// The first line at or after an offset that is neither blank nor a comment, with the lines that are nested under it.
fn entry_lines(text: &str, offset: usize) -> Range<usize> {
    let starts = std::iter::successors(Some(line_start(text, offset)), |&start| next_line(text, start));
    let mut lines = starts
        .map(|start| (start, &text[start..line_end(text, start)]))
        .filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let Some((start, first)) = lines.next() else {
        return text.len()..text.len();
    };

    let depth = leading_spaces(first).len();
    let is_item = |line: &str| line.trim_start().starts_with("- ");
    // The items of a list may be indented as far as its key.
    let is_nested = |line: &str| {
        let line_depth = leading_spaces(line).len();
        line_depth > depth || (line_depth == depth && is_item(line) && !is_item(first))
    };
    let (last_start, last) = lines
        .take_while(|(_, line)| is_nested(line))
        .last()
        .unwrap_or((start, first));
    start..last_start + last.len()
}

/// Whether what looks like a comment is part of a string.
fn is_in_scalar(file: &File, offset: usize) -> bool {
    let Some(root) = &file.document().root else {
        return false;
    };
    let steps = root.steps_around(Span::new(file.id, offset..offset + 1));
    steps
        .last()
        .is_some_and(|(_, node)| node.scalar().is_some() && node.span().range().contains(&offset))
}

#[cfg(test)]
mod tests {
    use indoc::indoc;

    use crate::testing::assert_problems;

    const SERVICE: &str = indoc! {"
        tosca_definitions_version: tosca_simple_yaml_1_3
        topology_template:
          node_templates:
            beside:
              type: Compute
              properties:
                a: 1  # tela: allow unknown-property
                b: 1  #! unknown-property: `tosca.nodes.Compute` has no property `b`
            above:
              type: Compute
              properties:
                # tela: allow unknown-type, unknown-property since our fork reads it
                # Another comment.

                c: 1
            whole:  #tela: allow unknown-property
              type: Compute
              properties: { d: 1, e: 1 }
            other_rule:  # tela: allow unknown-type
              type: Compute
              properties: { f: 1 }  #! unknown-property: `tosca.nodes.Compute` has no property `f`
            in_string:
              type: Compute
              properties: { g: 'x # tela: allow unknown-property' }  #! unknown-property: `tosca.nodes.Compute` has no property `g`
    "};

    #[test]
    fn a_comment_excuses_its_own_entry_from_the_rules_that_it_names() {
        assert_problems(SERVICE);
        assert_problems(&SERVICE.replace('\n', "\r\n"));
    }
}
