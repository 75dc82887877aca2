//! A file as a tree that has all of its text: each entry and item with its comments and its layout.
//!
//! A scalar in short notation is held as the map that it stands for, so that the two notations compare as equal.

use std::hash::{DefaultHasher, Hash, Hasher};

use tela_yaml::{Node, ScalarKind};

use super::Side;
use super::place::Place;

/// An entry of a map, an item of a list, or the whole file.
#[derive(Clone, Debug)]
pub(super) struct Member<'t> {
    pub place: Place,
    pub above: Vec<Line<'t>>,
    pub key: Option<Key<'t>>,
    /// The spaces after its colon or its dash.
    pub gap: &'t str,
    /// The anchor and the tag of its value.
    pub properties: &'t str,
    /// For a scalar or a bracket that starts on a later line: the lines in between, and the indent of that line.
    pub break_before_value: Option<(Vec<Line<'t>>, usize)>,
    pub body: Body<'t>,
    /// The end of its first line: spaces, and perhaps a comment.
    pub first_comment: &'t str,
    /// The same of its last line, if its value is a scalar or in brackets, and has several lines.
    pub last_comment: &'t str,
    /// The comments after it that are indented as part of it.
    pub below: Vec<Line<'t>>,
    /// Its text from its key or its dash to the end of its value, as long as none of that has changed.
    pub written: Option<Text<'t>>,
    /// Whether it was read between brackets.
    pub in_flow: bool,
}

/// A line that is blank or has only a comment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'t> {
    /// From the column of the member that it belongs to.
    pub indent: isize,
    pub text: &'t str,
}

#[derive(Clone, Debug)]
pub(super) struct Key<'t> {
    pub name: String,
    /// None for the keyname that a short notation leaves out.
    pub written: Option<&'t str>,
}

/// Text whose further lines are indented for a member at `column`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Text<'t> {
    pub text: &'t str,
    pub column: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Body<'t> {
    Scalar(Scalar<'t>),
    Collection(Collection<'t>),
}

/// A scalar or an alias.
#[derive(Clone, Debug)]
pub(super) struct Scalar<'t> {
    pub node: Node,
    /// The `|` or `>` of a block scalar, with its indicators. The rest of such a scalar starts with a line break.
    pub header: &'t str,
    pub rest: Text<'t>,
    pub in_flow: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Collection<'t> {
    pub is_list: bool,
    pub layout: Layout,
    /// Whether it is written as a lone scalar, for as long as that says all of it.
    pub is_short: bool,
    pub slots: Vec<Slot<'t>>,
}

/// Each indent counts from the column of the member whose value the collection is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layout {
    Block {
        indent: usize,
    },
    /// A block that starts on the line of a dash.
    Compact,
    /// Between brackets, which may have spaces inside.
    OneLine {
        is_padded: bool,
    },
    /// Between brackets, with a line for each member.
    Lines {
        indent: usize,
    },
    /// One entry without braces, in a list between brackets.
    Pair,
}

#[derive(Clone, Debug)]
pub(super) enum Slot<'t> {
    Settled(Box<Member<'t>>),
    /// What each side has here.
    Conflict([Vec<Member<'t>>; 2]),
}

impl<'t> From<Member<'t>> for Slot<'t> {
    fn from(member: Member<'t>) -> Self {
        Self::Settled(Box::new(member))
    }
}

impl Line<'_> {
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

impl Layout {
    pub fn is_flow(self) -> bool {
        !matches!(self, Self::Block { .. } | Self::Compact)
    }
}

impl<'t> Slot<'t> {
    pub fn settled(&self) -> Option<&Member<'t>> {
        if let Self::Settled(member) = self {
            Some(member)
        } else {
            None
        }
    }

    pub fn members_mut(&mut self) -> Vec<&mut Member<'t>> {
        match self {
            Self::Settled(member) => vec![member],
            Self::Conflict(sides) => sides.iter_mut().flatten().collect(),
        }
    }
}

impl<'t> Member<'t> {
    pub fn key_name(&self) -> Option<&str> {
        self.key.as_ref().map(|key| key.name.as_str())
    }

    pub fn collection(&self) -> Option<&Collection<'t>> {
        if let Body::Collection(collection) = &self.body {
            Some(collection)
        } else {
            None
        }
    }

    pub fn slots(&self) -> &[Slot<'t>] {
        self.collection().map_or(&[], |collection| &collection.slots)
    }

    pub fn children(&self) -> impl Iterator<Item = &Member<'t>> {
        self.slots().iter().filter_map(Slot::settled)
    }

    /// Whether its value is null, or a map or a list with nothing in it.
    pub fn is_empty(&self) -> bool {
        match &self.body {
            Body::Scalar(scalar) => scalar.node.is_null() && !scalar.node.is_alias(),
            Body::Collection(collection) => collection.slots.is_empty(),
        }
    }

    /// Whether it says nothing at all, as `requirements: []` does.
    pub fn is_empty_container(&self) -> bool {
        self.place.is_container() && self.is_empty()
    }

    pub fn is_call(&self) -> bool {
        self.children().any(|child| child.place.is_arguments())
    }

    pub fn has_conflict(&self) -> bool {
        self.slots()
            .iter()
            .any(|slot| slot.settled().is_none_or(Self::has_conflict))
    }

    /// What is left if each conflict in it goes to one side.
    pub fn resolved(mut self, side: Side) -> Self {
        if let Body::Collection(collection) = &mut self.body {
            for slot in std::mem::take(&mut collection.slots) {
                match slot {
                    Slot::Settled(member) => collection.slots.push(member.resolved(side).into()),
                    Slot::Conflict(mut sides) => {
                        collection.slots.extend(sides[side as usize].drain(..).map(Slot::from));
                    }
                }
            }
        }
        self
    }

    /// The same member with nothing in its map or list.
    pub fn emptied(&self) -> Self {
        let mut emptied = Self {
            written: None,
            ..self.clone()
        };
        if let Body::Collection(collection) = &mut emptied.body {
            collection.slots.clear();
        }
        emptied
    }

    /// Its comments and those of all that is in it.
    pub fn comments(&self) -> Vec<&'t str> {
        let between = self.break_before_value.iter().flat_map(|(lines, _)| lines);
        let lines = self
            .above
            .iter()
            .chain(between)
            .chain(&self.below)
            .map(|line| line.text);
        let texts = lines.chain([self.first_comment, self.last_comment]).map(str::trim);
        texts
            .filter(|text| !text.is_empty())
            .chain(self.children().flat_map(Self::comments))
            .collect()
    }

    /// A hash of what its value says. Layout, quoting, notation and the order of a map do not count. An alias counts by
    /// its name, so that a change to its anchor is a change in one place only.
    pub fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        let children = self.children().filter(|child| !child.is_empty_container());
        match &self.body {
            _ if self.is_empty_container() => {}
            Body::Scalar(Scalar { node, rest, .. }) if node.is_alias() => ('*', rest.text).hash(&mut hasher),
            Body::Scalar(Scalar { node, .. }) => (node.text(), node.is(ScalarKind::String)).hash(&mut hasher),
            Body::Collection(collection) => {
                let mut parts = Vec::from_iter(children.map(|child| (child.key_name(), child.full_digest())));
                if !collection.is_list {
                    parts.sort_unstable();
                }
                (collection.is_list, parts).hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    /// The [digest](Self::digest) with its anchor and its tag.
    pub fn full_digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.properties, self.digest()).hash(&mut hasher);
        hasher.finish()
    }
}
