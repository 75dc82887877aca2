//! Merges one file: by its structure if all its versions are TOSCA, and else by lines.

use tela_text::{FileId, Source, line_start};
use tela_tosca::ast::Document;
use tela_yaml::parse;

use super::anchors;
use super::lines::{self, resolve_conflicts, with_final_line_feed, with_line_feeds};
use super::names::NameChanges;
use super::structural::{AllowsOnlyOne, merge_trees};
use super::tree::{self, Element};
use super::versions::{Side, Sides, ThreeWay};

/// Merges three versions of a file. If both sides have added the file, the base is blank.
///
/// The result has our kind of line breaks.
pub(super) fn merge_sources(
    sources: ThreeWay<&Source>,
    name_changes: &NameChanges,
    allows_only_one: AllowsOnlyOne,
) -> Source {
    let texts = sources.map(with_line_feeds);
    let are_all_tosca =
        is_tosca(&texts.ours) && is_tosca(&texts.theirs) && (is_blank(&texts.base) || is_tosca(&texts.base));
    if !are_all_tosca {
        return sources.ours.with_typed_text(&lines::merge(&texts));
    }

    let complete_texts = texts.as_ref().map(|text| with_final_line_feed(text));
    let merged = merge_by_structure(&complete_texts, name_changes, allows_only_one)
        .unwrap_or_else(|| merge_yaml_by_lines(&complete_texts));
    sources.ours.with_typed_text(ending_like(&texts.ours, &merged))
}

fn is_tosca(text: &str) -> bool {
    Document::read(FileId(0), text).root.is_some()
}

fn is_blank(text: &str) -> bool {
    text.trim().is_empty()
}

/// Removes the final line break of `merged` if our text has none, and our last line is still the last.
fn ending_like<'m>(our_text: &str, merged: &'m str) -> &'m str {
    let our_last_line = &our_text[line_start(our_text, our_text.len())..];
    match merged.strip_suffix('\n') {
        Some(stripped) if !our_last_line.is_empty() && stripped.ends_with(our_last_line) => stripped,
        _ => merged,
    }
}

/// Merges the trees of the texts. Returns `None` if that gives no text which reads back correctly.
///
/// Aliases stay as they are written if possible. Otherwise those that lose their anchors are expanded, and as a last
/// resort all of them.
fn merge_by_structure(
    texts: &ThreeWay<String>,
    name_changes: &NameChanges,
    allows_only_one: AllowsOnlyOne,
) -> Option<String> {
    let merge = |trees: &Trees| {
        let merged = merge_trees(trees.base.as_ref(), trees.sides.as_ref(), name_changes, allows_only_one)?;
        tree::print_verified(&merged)
    };

    let trees = Trees::read(texts)?;
    let clashing = anchors::clashing(trees.base.as_ref(), trees.sides.as_ref());
    let distinct_texts = ThreeWay {
        base: texts.base.clone(),
        ours: texts.ours.clone(),
        theirs: anchors::rename(&texts.theirs, &clashing, &texts.ours),
    };
    let with_all_aliases = if clashing.is_empty() {
        merge(&trees)
    } else {
        merge(&Trees::read(&distinct_texts)?)
    };

    let merge_expanding = |should_expand: &dyn Fn(&str) -> bool| {
        let expanded_texts = distinct_texts
            .as_ref()
            .map(|text| anchors::expand_aliases(text, should_expand));
        merge(&Trees::read(&expanded_texts)?)
    };
    let removed = anchors::removed(trees.base.as_ref(), trees.sides.as_ref());
    with_all_aliases
        .or_else(|| merge_expanding(&|name| removed.contains(name)))
        .or_else(|| merge_expanding(&|_| true))
}

/// The trees of the three versions of a file.
struct Trees<'t> {
    /// `None` if the base is blank.
    base: Option<Element<'t>>,
    sides: Sides<Element<'t>>,
}

impl<'t> Trees<'t> {
    fn read(texts: &'t ThreeWay<String>) -> Option<Self> {
        let base = if is_blank(&texts.base) {
            None
        } else {
            Some(tree::read(&texts.base)?)
        };
        let sides = Sides {
            ours: tree::read(&texts.ours)?,
            theirs: tree::read(&texts.theirs)?,
        };
        Some(Self { base, sides })
    }
}

/// Merges by lines, if either side of the conflicts gives well-formed YAML. If not, the whole file is one conflict.
fn merge_yaml_by_lines(texts: &ThreeWay<String>) -> String {
    let merged = lines::merge(texts);
    let is_well_formed = |side: Side| parse(FileId(0), resolve_conflicts(&merged, side).text()).is_ok();
    if Side::BOTH.into_iter().all(is_well_formed) {
        merged
    } else {
        lines::conflict(&texts.ours, &texts.theirs)
    }
}
