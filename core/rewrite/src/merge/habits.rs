//! Lays out what comes from their file as our file is laid out.

use super::tree::{Body, Layout, Member};

/// How far a file indents, from the first example of each.
#[derive(Clone, Copy)]
pub(super) struct Habits {
    map_indent: usize,
    list_indent: usize,
}

impl Habits {
    pub fn of(file: &Member) -> Self {
        let first = |is_list: bool| file.children().find_map(|child| first_indent(child, is_list));
        let map_indent = first(false).unwrap_or(2).max(1);
        Self {
            map_indent,
            list_indent: first(true).unwrap_or(map_indent),
        }
    }

    /// A copy of a member for a collection that has the layout `parent`.
    pub fn adapted<'t>(self, member: &Member<'t>, parent: Layout) -> Member<'t> {
        let mut copy = member.clone();
        self.adapt(&mut copy, parent);
        copy
    }

    fn adapt(self, member: &mut Member, parent: Layout) {
        let layout = self.layout(member, parent);
        let Body::Collection(collection) = &mut member.body else {
            return;
        };
        if collection.layout != layout || !matches!(layout, Layout::OneLine { .. } | Layout::Pair) {
            (member.written, collection.layout) = (None, layout);
        }
        for slot in &mut collection.slots {
            for child in slot.members_mut() {
                self.adapt(child, layout);
            }
        }
    }

    /// The layout for the value of a member, in a collection that has the layout `parent`.
    pub fn layout(self, member: &Member, parent: Layout) -> Layout {
        let Some(collection) = member.collection() else {
            return parent;
        };
        let block = match (&member.key, collection.is_list) {
            (None, _) => Layout::Compact,
            (_, true) => Layout::Block {
                indent: self.list_indent,
            },
            (_, false) => Layout::Block {
                indent: self.map_indent,
            },
        };
        match (parent, collection.layout) {
            (Layout::Block { .. } | Layout::Compact, Layout::Lines { .. }) if !member.in_flow => Layout::Lines {
                indent: self.map_indent,
            },
            (_, layout @ Layout::OneLine { .. }) => layout,
            (Layout::Block { .. } | Layout::Compact, _) => block,
            (_, Layout::Pair) => Layout::Pair,
            (Layout::Lines { .. }, _) => Layout::Lines {
                indent: self.map_indent,
            },
            (_, Layout::Compact) if member.slots().len() == 1 && !collection.is_list => Layout::Pair,
            _ => Layout::OneLine {
                is_padded: !collection.is_list,
            },
        }
    }
}

fn first_indent(member: &Member, is_list: bool) -> Option<usize> {
    let collection = member.collection()?;
    match collection.layout {
        Layout::Block { indent } | Layout::Lines { indent }
            if member.key.is_some() && collection.is_list == is_list =>
        {
            Some(indent)
        }
        _ => member.children().find_map(|child| first_indent(child, is_list)),
    }
}
