//! Where the node templates and the other sections of a service are in its text, and which of them an edit touches.

use std::ops::Range;
use std::sync::Arc;

use tela_text::collections::HashSet;
use tela_text::{TextEdit, line_end, line_start};
use tela_tosca::ast::Document;
use tela_tosca::topology::SemanticModel;
use tela_yaml::{CollectionStyle, Entry, Node};

const TEMPLATES: &str = "node_templates";
const INPUTS: &str = "inputs";

/// The sections whose text matters to a node template only through the names that it uses.
const EDITABLE_SECTIONS: [&str; 7] = [
    TEMPLATES,
    INPUTS,
    "outputs",
    "groups",
    "policies",
    "workflows",
    "description",
];

/// The layout of a well-formed service.
#[derive(Debug)]
pub(super) struct Outline {
    sections: Vec<Block>,
    templates: Vec<Block>,
    inputs: Vec<Block>,
    skeleton: Skeleton,
    anchored: Vec<Range<usize>>,
}

/// An entry of a block map. Its lines go on to the next key, so they include the comments below it.
#[derive(Debug)]
struct Block {
    name: Arc<str>,
    lines: Range<usize>,
}

/// All that an edit must leave as it is: the keys of the file and of the service, and the names of its groups and
/// workflows.
type Skeleton = Vec<String>;

impl Outline {
    /// Returns `None` unless the service and its node templates are plain block maps of the entry file.
    pub fn of(model: SemanticModel) -> Option<Self> {
        let (text, document) = (model.entry().source.text(), model.entry().document());
        let root = document.root.as_ref().filter(|_| document.envelope.is_empty())?;
        let service = document.service_node()?;
        let blocks_in = |parent: &[Block], name: &str, map: &Node| {
            let block = parent.iter().find(|block| *block.name == *name)?;
            blocks(text, map, block.lines.end)
        };

        let sections = blocks_in(
            &blocks(text, root, text.len())?,
            document.version.service_keyname(),
            service,
        )?;
        let templates = blocks_in(&sections, TEMPLATES, service.get(TEMPLATES)?)?;
        let inputs = service
            .get(INPUTS)
            .and_then(|inputs| blocks_in(&sections, INPUTS, inputs));
        let template_names = templates.iter().map(|template| &*template.name);
        if !template_names.eq(model.topology.nodes.keys().map(|name| name.as_str())) {
            return None;
        }
        Some(Self {
            sections,
            templates,
            inputs: inputs.unwrap_or_default(),
            skeleton: skeleton(document)?,
            anchored: document.anchored.iter().map(|span| span.range()).collect(),
        })
    }

    pub fn template_names(&self) -> impl ExactSizeIterator<Item = Arc<str>> {
        self.templates.iter().map(|template| template.name.clone())
    }

    /// The name of the node template that has an offset in its lines.
    pub fn template_at(&self, offset: usize) -> Option<&str> {
        Some(&self.templates[position_at(&self.templates, offset)?].name)
    }

    /// Finds what an edit of `text` touches. Returns `None` unless that is inside one of the editable sections.
    pub fn edited(&self, text: &str, edit: &TextEdit) -> Option<EditedOutline<'_>> {
        let range = &edit.range;
        // What is typed at the very end of a section counts as part of it.
        let section = &self.sections[position_at(&self.sections, range.start.checked_sub(1)?)?];
        let is_after_key = range.start > section.lines.start + text[section.lines.start..].find(':')?;
        if !EDITABLE_SECTIONS.contains(&&*section.name) || !is_after_key || range.end > section.lines.end {
            return None;
        }

        let blocks = match &*section.name {
            TEMPLATES => &self.templates[..],
            INPUTS if self.inputs.is_empty() => return None,
            INPUTS => &self.inputs[..],
            _ => &[],
        };
        // A block that loses its key becomes part of the one before.
        let first = blocks.partition_point(|block| line_end(text, block.lines.start) < range.start);
        let edited = first.saturating_sub(1)..blocks.partition_point(|block| block.lines.start <= range.end);
        let lines = match &blocks[edited.clone()] {
            [] => section.lines.start..blocks.first().map_or(section.lines.end, |first| first.lines.start),
            [first, ..] => first.lines.start.min(range.start)..blocks[edited.end - 1].lines.end,
        };
        if self.anchored.iter().any(|anchored| overlap(anchored, &lines)) {
            return None;
        }

        Some(EditedOutline {
            outline: self,
            edited_blocks: &blocks[edited],
            lines,
            growth: edit.text.len() as isize - range.len() as isize,
        })
    }
}

/// An outline, with an edit that changes some of its lines.
pub(super) struct EditedOutline<'a> {
    outline: &'a Outline,
    /// The templates or the inputs that the edit touches.
    edited_blocks: &'a [Block],
    /// The lines of the old text that have to be read again.
    lines: Range<usize>,
    /// How far the text after those lines has moved.
    growth: isize,
}

/// A node template that an edit does not touch.
pub(super) struct UneditedTemplate<'a> {
    /// Its position among the templates of the old text.
    pub position: usize,
    pub name: &'a Arc<str>,
    /// Its lines in the new text.
    pub lines: Range<usize>,
}

impl<'a> EditedOutline<'a> {
    /// The number of templates in the old text.
    pub fn template_count(&self) -> usize {
        self.outline.templates.len()
    }

    /// The names that the edited lines had.
    pub fn edited_names(&self) -> impl Iterator<Item = &'a str> {
        self.edited_blocks.iter().map(|block| &*block.name)
    }

    /// The templates that an excerpt needs in order to be parsed as the whole text is: the first, the last, and the one
    /// after the edit, at which the parser notices what is left open.
    pub fn names_to_read(&self) -> impl Iterator<Item = &'a str> {
        let templates = &self.outline.templates;
        let next = position_at(templates, self.lines.end).map(|position| &templates[position]);
        let needed = [templates.first(), templates.last(), next];
        needed.into_iter().flatten().map(|template| &*template.name)
    }

    pub fn unedited_templates(&self) -> impl Iterator<Item = UneditedTemplate<'a>> {
        self.outline
            .templates
            .iter()
            .enumerate()
            .filter_map(|(position, template)| {
                Some(UneditedTemplate {
                    position,
                    name: &template.name,
                    lines: self.moved(&template.lines)?,
                })
            })
    }

    /// Where some lines are in the new text. Returns `None` if they are edited.
    fn moved(&self, lines: &Range<usize>) -> Option<Range<usize>> {
        if lines.end <= self.lines.start {
            Some(lines.clone())
        } else if lines.start >= self.lines.end {
            Some(lines.start.checked_add_signed(self.growth)?..lines.end.checked_add_signed(self.growth)?)
        } else {
            None
        }
    }

    /// The names of the templates and the inputs that the edited lines now have, according to the model of an excerpt.
    ///
    /// Returns `None` if the edit has changed how any other line is read, as when it opens a quote.
    pub fn new_names<'m>(&self, model: SemanticModel<'m>) -> Option<Vec<&'m str>> {
        let (text, document) = (model.entry().source.text(), model.entry().document());
        let omitted = &model.entry().excerpt.as_ref()?.omitted;
        let new_lines = self.lines.start..self.lines.end.checked_add_signed(self.growth)?;
        let is_new = |entry: &&Entry| new_lines.contains(&entry.key.span().start());

        // An entry is skipped below the service and one of its sections, or else it may have been a section itself.
        let skips_only_new_lines = document.skipped.iter().all(|entry| {
            entry.ancestors.len() >= 2 && new_lines.start <= entry.span.start() && entry.span.end() <= new_lines.end
        });
        let has_new_anchor = document.anchored.iter().any(|span| overlap(&span.range(), &new_lines));
        if skeleton(document)? != self.outline.skeleton || !skips_only_new_lines || has_new_anchor {
            return None;
        }

        let service = document.service_node()?;
        let starts_of_old = |entries: &'m [Entry]| {
            let old = entries.iter().filter(move |entry| !is_new(entry));
            old.map(|entry| line_start(text, entry.key.span().start()))
        };
        let templates = plain_entries(service.get(TEMPLATES)?)?;
        let mut omitted_starts = omitted.iter().map(|template| template.lines.start).peekable();
        let expected_starts = self.unedited_templates().map(|template| template.lines.start);
        let expected_starts = expected_starts.filter(|start| omitted_starts.next_if_eq(start).is_none());
        if !starts_of_old(templates).eq(expected_starts) {
            return None;
        }

        let inputs = service.get(INPUTS).map_or(&[][..], Node::entries);
        let expected_starts = self
            .outline
            .inputs
            .iter()
            .filter_map(|input| Some(self.moved(&input.lines)?.start));
        if !self.outline.inputs.is_empty() && !starts_of_old(inputs).eq(expected_starts) {
            return None;
        }

        let new_entries = templates.iter().chain(inputs).filter(is_new);
        let names: Vec<&str> = new_entries.map(|entry| entry.key.text()).collect::<Option<_>>()?;
        let distinct: HashSet<&str> = names.iter().copied().collect();
        let repeats_omitted_name = omitted.iter().any(|template| distinct.contains(&*template.name));
        (!repeats_omitted_name).then_some(names)
    }
}

/// The entries of a block map that has neither merge keys nor duplicate keys.
fn plain_entries(map: &Node) -> Option<&[Entry]> {
    let is_plain = map.style() == Some(CollectionStyle::Block) && std::ptr::eq(map.entries(), map.written_entries());
    map.as_map().filter(|_| is_plain)
}

/// Divides the lines of a plain block map, which go on to `end`. Returns `None` unless each key starts its line.
fn blocks(text: &str, map: &Node, end: usize) -> Option<Vec<Block>> {
    let mut blocks: Vec<Block> = Vec::new();
    for entry in plain_entries(map)? {
        let key_start = entry.key.span().start();
        let start = line_start(text, key_start);
        if !text[start..key_start].bytes().all(|byte| byte == b' ') {
            return None;
        }
        if let Some(previous) = blocks.last_mut() {
            previous.lines.end = start;
        }
        blocks.push(Block {
            name: entry.key.text()?.into(),
            lines: start..end,
        });
    }
    Some(blocks)
}

fn skeleton(document: &Document) -> Option<Skeleton> {
    let service = document.service_node()?;
    let named_sections = ["groups", "workflows"]
        .into_iter()
        .filter_map(|keyname| service.get(keyname));
    let mut keys = Vec::new();
    for map in [document.root.as_ref()?, service].into_iter().chain(named_sections) {
        keys.extend(
            map.written_entries()
                .iter()
                .map(|entry| entry.key.text().unwrap_or_default().to_owned()),
        );
        // This tells where the keys of one map end.
        keys.push(map.entries().len().to_string());
    }
    Some(keys)
}

/// The position of the block that has an offset in its lines.
fn position_at(blocks: &[Block], offset: usize) -> Option<usize> {
    let position = blocks.partition_point(|block| block.lines.end <= offset);
    blocks.get(position)?.lines.contains(&offset).then_some(position)
}

fn overlap(first: &Range<usize>, second: &Range<usize>) -> bool {
    first.start < second.end && second.start <= first.end
}
