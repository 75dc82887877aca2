//! Lays out what comes from their file as our file is laid out: with our indents, and with brackets inside brackets.

use crate::merge::tree::{Content, Element, Layout};

/// How far a file indents its maps and its lists.
#[derive(Clone, Copy)]
pub(super) struct IndentStyle {
    map_indent: usize,
    /// It is 0 if the dashes of a list stand in the column of its key.
    list_indent: usize,
}

impl IndentStyle {
    /// The style of a file, as shown by its first nested map and its first list.
    pub fn of(file: &Element) -> Self {
        let first_indent_of = |is_list: bool| file.children().find_map(|child| first_indent(child, is_list));
        let map_indent = first_indent_of(false).unwrap_or(2).max(1);
        Self {
            map_indent,
            list_indent: first_indent_of(true).unwrap_or(map_indent),
        }
    }

    /// A copy of an element in this style, for a collection that has `parent_layout`.
    pub fn restyle<'t>(self, element: &Element<'t>, parent_layout: Layout) -> Element<'t> {
        let mut copy = element.clone();
        self.restyle_in_place(&mut copy, parent_layout);
        copy
    }

    fn restyle_in_place(self, element: &mut Element, parent_layout: Layout) {
        let layout = self.layout_for(element, parent_layout);
        let Content::Collection(collection) = &mut element.content else {
            return;
        };
        // The original text can stay only if it is on one line, where there is no indentation to change.
        if collection.layout != layout || !layout.is_on_one_line() {
            element.original_text = None;
            collection.layout = layout;
        }
        for child in collection.contents.iter_mut().flat_map(|child| child.elements_mut()) {
            self.restyle_in_place(child, layout);
        }
    }

    /// The layout for the value of an element, when the element is in a collection that has `parent_layout`.
    pub fn layout_for(self, element: &Element, parent_layout: Layout) -> Layout {
        let Some(collection) = element.collection() else {
            return parent_layout;
        };
        let flow_on_lines = Layout::FlowOnLines {
            indent: self.map_indent,
        };

        if parent_layout.is_block() {
            return match collection.layout {
                Layout::FlowOnOneLine { .. } => collection.layout,
                Layout::FlowOnLines { .. } if !element.in_flow => flow_on_lines,
                _ if element.key.is_none() => Layout::BlockAfterDash,
                _ if collection.is_list => Layout::Block {
                    indent: self.list_indent,
                },
                _ => Layout::Block {
                    indent: self.map_indent,
                },
            };
        }

        // A block cannot stand between brackets.
        match collection.layout {
            Layout::FlowOnOneLine { .. } | Layout::FlowPair => collection.layout,
            _ if matches!(parent_layout, Layout::FlowOnLines { .. }) => flow_on_lines,
            Layout::BlockAfterDash if collection.contents.len() == 1 && !collection.is_list => Layout::FlowPair,
            _ => Layout::FlowOnOneLine {
                is_padded: !collection.is_list,
            },
        }
    }
}

/// The indent of the first list, or of the first map, that is the value of a key at or below `element`.
fn first_indent(element: &Element, is_list: bool) -> Option<usize> {
    let collection = element.collection()?;
    match collection.layout {
        Layout::Block { indent } | Layout::FlowOnLines { indent }
            if element.key.is_some() && collection.is_list == is_list =>
        {
            Some(indent)
        }
        _ => element.children().find_map(|child| first_indent(child, is_list)),
    }
}
