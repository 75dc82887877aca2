//! The merge of one file: on the model if all its versions are TOSCA, and else by lines.

use tela_text::{FileId, Resolution, Source, line_start};
use tela_tosca::ast::Document;
use tela_tosca::dialect::{Dialect, Specimen};
use tela_yaml::parse;

use super::names::FileNames;
use super::place::Place;
use super::tree::Member;
use super::{Side, anchors, lines, merger, printer, reader};

/// Whether a node, given by its name, can have only one requirement of some name.
pub(super) type IsSingle<'a> = &'a dyn Fn(&str, &str) -> bool;

/// A base that is blank stands for a file that both sides have added.
pub(super) fn merge(base: &Source, ours: &Source, theirs: &Source, names: &FileNames, is_single: IsSingle) -> Source {
    let texts = [base, ours, theirs].map(with_line_feeds);
    let merged = match texts.each_ref().map(|text| is_tosca(text)) {
        [is_base_tosca, true, true] if is_base_tosca || texts[0].trim().is_empty() => merge_tosca(
            &texts.each_ref().map(|text| lines::with_last_break(text)),
            names,
            is_single,
        ),
        _ => return ours.retyped(&lines::merge(&texts[0], &texts[1], &texts[2])),
    };
    let our_last_line = &texts[1][line_start(&texts[1], texts[1].len())..];
    let unterminated = merged
        .strip_suffix('\n')
        .filter(|text| !our_last_line.is_empty() && text.ends_with(our_last_line));
    ours.retyped(unterminated.unwrap_or(&merged))
}

pub(super) fn with_line_feeds(source: &Source) -> String {
    source.text().replace("\r\n", "\n").replace('\r', "\n")
}

fn is_tosca(text: &str) -> bool {
    Document::read(FileId(0), text).root.is_some()
}

pub(super) fn read(text: &str) -> Option<Member<'_>> {
    let tree = parse(FileId(0), text).ok()?;
    let root = tree.root.clone();
    let document = Document::of_tree(FileId(0), Ok(tree), |root| {
        Dialect::of(Specimen { path: "", text, root })
    });
    reader::read(text, &root, Place::root(&document))
}

fn merge_tosca(texts: &[String; 3], names: &FileNames, is_single: IsSingle) -> String {
    merge_on_model(texts, names, is_single).unwrap_or_else(|| {
        let by_lines = lines::merge(&texts[0], &texts[1], &texts[2]);
        let is_well_formed = |side: Side| parse(FileId(0), resolved(&by_lines, side).text()).is_ok();
        match is_well_formed(Side::Ours) && is_well_formed(Side::Theirs) {
            true => by_lines,
            false => lines::conflict(&texts[1], &texts[2]),
        }
    })
}

/// Aliases stay as they are written if they can. Otherwise those that lose their anchors are written out, or else all.
fn merge_on_model(texts: &[String; 3], names: &FileNames, is_single: IsSingle) -> Option<String> {
    let merge_versions = |(base, [ours, theirs]): &Versions| {
        checked_text(&merger::merge(base.as_ref(), [ours, theirs], names, is_single)?)
    };
    let versions @ (base, [ours, theirs]) = &read_versions(texts)?;
    let clashing = anchors::clashing(base.as_ref(), [ours, theirs]);
    let texts = [
        texts[0].clone(),
        texts[1].clone(),
        anchors::renamed(&texts[2], &clashing, &texts[1]),
    ];
    let without = |is_unwanted: &dyn Fn(&str) -> bool| {
        merge_versions(&read_versions(
            &texts.each_ref().map(|text| anchors::written_out(text, is_unwanted)),
        )?)
    };
    let as_written = if clashing.is_empty() {
        merge_versions(versions)
    } else {
        merge_versions(&read_versions(&texts)?)
    };
    let removed = anchors::removed(base.as_ref(), [ours, theirs]);
    as_written
        .or_else(|| without(&|name| removed.contains(name)))
        .or_else(|| without(&|_| true))
}

/// The base, unless it is blank, and the two sides.
type Versions<'t> = (Option<Member<'t>>, [Member<'t>; 2]);

fn read_versions([base, ours, theirs]: &[String; 3]) -> Option<Versions<'_>> {
    let base = if base.trim().is_empty() {
        None
    } else {
        Some(read(base)?)
    };
    Some((base, [read(ours)?, read(theirs)?]))
}

/// The text of a tree, if it reads back as that tree whichever side of its conflicts is taken.
pub(super) fn checked_text(tree: &Member) -> Option<String> {
    let text = printer::print(tree);
    let sides = if tree.has_conflict() {
        &[Side::Ours, Side::Theirs][..]
    } else {
        &[Side::Ours]
    };
    let is_faithful = |&side: &Side| {
        let intended = tree.clone().resolved(side).digest();
        read(resolved(&text, side).text()).is_some_and(|reread| reread.digest() == intended)
    };
    sides.iter().all(is_faithful).then_some(text)
}

fn resolved(text: &str, side: Side) -> Source {
    Source::from(text).resolved(|_| {
        Some(if side == Side::Ours {
            Resolution::Ours
        } else {
            Resolution::Theirs
        })
    })
}
