//! A file in the course of an edit. Each change is spliced, parsed again, and kept only if it means what was asked.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};
use tela_text::{FileId, Span, TextEdit, line_end};

use crate::node::{Quoting, Style};
use crate::parse::Tree;
use crate::splicer::Splicer;
use crate::writer::{Writer, chosen_quoting, string};
use crate::{Node, Path, Step, Value, parse};

/// How far an edit reaches when the value is shared through an alias, a merge key or `copy`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    /// Refuse, so that the user can be asked.
    #[default]
    Ask,
    /// Change this place only, which then has a value of its own.
    Here,
    /// Change the value for all that share it.
    All,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DraftError {
    /// The file is not well-formed to begin with.
    Unreadable,
    /// The value is shared, and the reach is [`Reach::Ask`].
    Shared,
    /// The spliced text would mean something other than what was asked.
    Distorted,
}

/// Something to remove. Maps and lists that it leaves empty go too, if their path is longer than `keep`.
#[derive(Clone, Debug)]
pub struct Removal {
    pub path: Path,
    pub keep: usize,
}

pub struct Draft {
    file: FileId,
    text: String,
    pub(super) tree: Tree,
    /// The path of the part of the file that is edited. All other paths start there.
    base: Path,
    writer: Writer,
    pub reach: Reach,
    /// Whether the comments in text that goes stay behind.
    pub spares_comments: bool,
    /// Whether [`Self::remove`] nevertheless takes the comments on the lines of the very things that it is given.
    pub removes_own_comments: bool,
    /// The comments that have been copied to another place, and so need not be spared.
    pub(super) copied_comments: Vec<String>,
    /// Keys in their customary order, by which a new one finds its place.
    key_order: &'static [&'static str],
}

pub(super) type Changed = Result<(), DraftError>;

impl Draft {
    pub fn new(file: FileId, text: &str, reach: Reach, key_order: &'static [&'static str]) -> Result<Self, DraftError> {
        let tree = parse(file, text).map_err(|_| DraftError::Unreadable)?;
        let writer = Writer::imitating(text, &tree.root);
        Ok(Self {
            file,
            text: text.to_owned(),
            writer,
            tree,
            base: Path::default(),
            reach,
            spares_comments: false,
            removes_own_comments: false,
            copied_comments: Vec::new(),
            key_order,
        })
    }

    /// A draft of the part of the file below some keys.
    pub fn below(self, keys: &[&str]) -> Self {
        Self {
            base: Path::of(keys),
            ..self
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn root(&self) -> &Node {
        self.tree.root.at(&self.base).unwrap_or(&self.tree.root)
    }

    pub fn get(&self, path: &Path) -> Option<&Node> {
        self.root().at(path)
    }

    /// Puts a value at a path, making the maps and lists that are missing on the way.
    pub fn set(&mut self, path: &Path, value: Value) -> Changed {
        if self.get(path).is_some_and(|old| Value::of(old) == value) {
            return Ok(());
        }
        self.unshare(path, true)?;
        self.splice_in(path, &value).or_else(|_| {
            // A block scalar takes in a comment that is indented below it.
            self.writer.uses_blocks = false;
            let quoted = self.splice_in(path, &value);
            self.writer.uses_blocks = true;
            quoted
        })
    }

    fn splice_in(&mut self, path: &Path, value: &Value) -> Changed {
        let mut expected = Value::of(self.root());
        expected.set(&path.0, value.clone());
        let splices = self.splices_to_set(path, value).ok_or(DraftError::Distorted)?;
        match self.reach {
            Reach::All => self.commit(splices, |root| {
                root.at(path).is_some_and(|new| Value::of(new) == *value)
            }),
            _ => self.commit(splices, |root| Value::of(root) == expected),
        }
    }

    /// Like [`Self::set`], but a map or a list of several lines is changed part by part, so that it keeps its layout and
    /// its comments their places.
    pub fn update(&mut self, path: &Path, value: Value) -> Changed {
        let has_layout = self.get(path).is_some_and(|old| {
            old.scalar().is_none() && (!old.is_flow() || line_end(&self.text, old.span().start()) < old.span().end())
        });
        // Revising does not ask how far a change should reach.
        match has_layout && value.as_text().is_none() && self.tree.aliases.is_empty() {
            true => self.revise(|data| data.set(&path.0, value)),
            false => self.set(path, value),
        }
    }

    /// Adds an item to the list at a path, and gives its index.
    pub fn append(&mut self, list: &Path, value: Value) -> Result<usize, DraftError> {
        let index = self.get(list).map_or(0, |list| list.items().len());
        self.set(&list.join(index), value).map(|()| index)
    }

    fn splices_to_set(&self, path: &Path, value: &Value) -> Option<Vec<TextEdit>> {
        let (mut parent, mut node, mut rest) = (None, self.root(), path.0.as_slice());
        while let Some((step, deeper)) = rest.split_first() {
            let Some(child) = node.step(step) else { break };
            if let (Step::Key(key), true) = (step, self.reach != Reach::All && is_merged(node, child)) {
                let mut own = Value::of(child);
                own.set(deeper, value.clone());
                return Some(vec![self.insert(node.target(), key, &own)]);
            }
            (parent, node, rest) = (Some(self.written_parent(child)?), child, deeper);
        }
        let inside = node.target();
        let has_children = inside.written_children().next().is_some() && inside.style() != Some(Style::Pair);
        Some(match rest {
            [Step::Key(key), deeper @ ..] if has_children && inside.as_map().is_some() => {
                vec![self.insert(inside, key, &value.clone().nested(deeper))]
            }
            [Step::Index(_), deeper @ ..] if has_children && inside.as_list().is_some() => {
                vec![self.splicer().append(inside, &value.clone().nested(deeper))]
            }
            _ => {
                let mut new = if inside.style() == Some(Style::Pair) {
                    Value::of(inside)
                } else {
                    Value::Null
                };
                new.set(rest, value.clone());
                match self.written_parent(inside).filter(|_| self.reach == Reach::All) {
                    Some(parent) => self.splicer().replace(parent, inside, &new),
                    None => self.splicer().replace_in(parent, node, &new),
                }
            }
        })
    }

    fn insert(&self, map: &Node, key: &str, value: &Value) -> TextEdit {
        let position = self.customary_position(map, Some(key)).unwrap_or(usize::MAX);
        self.splicer().insert(map, position, &Value::text(key), value)
    }

    /// Where a key belongs among the written entries of a map, if it and they all have a customary order.
    pub(super) fn customary_position(&self, map: &Node, key: Option<&str>) -> Option<usize> {
        let rank = |key: Option<&str>| self.key_order.iter().position(|&known| Some(known) == key);
        let own = rank(key)?;
        let ranks: Vec<usize> = map
            .written_entries()
            .iter()
            .map(|entry| rank(entry.key.text()))
            .collect::<Option<_>>()?;
        Some(
            ranks
                .iter()
                .rposition(|&rank| rank < own)
                .map_or(0, |before| before + 1),
        )
    }

    /// Removes several values at once. Paths that lead nowhere are passed over.
    pub fn remove(&mut self, removals: Vec<Removal>) -> Changed {
        let removals: Vec<Removal> = removals
            .into_iter()
            .filter(|removal| self.get(&removal.path).is_some())
            .collect();
        if !self.tree.aliases.is_empty() {
            for removal in &removals {
                self.unshare(&removal.path, false)?;
            }
        }
        let removed = removals.iter().filter(|_| self.removes_own_comments);
        let own_lines = Vec::from_iter(removed.filter_map(|removal| self.own_text(&removal.path)));
        let groups = self.group_by_parent(removals);
        let mut expected = Value::of(self.root());
        let mut splices = Vec::new();
        for (path, positions) in groups.iter().rev() {
            expected.remove(&path.0, positions);
            splices.extend(self.splices_to_remove(path, positions).ok_or(DraftError::Distorted)?);
        }
        let reach = self.reach;
        self.commit_dropping(splices, &own_lines, |root| {
            reach == Reach::All || Value::of(root) == expected
        })
    }

    /// The text of an entry or an item, with the rest of its last line unless that is also its parent's.
    fn own_text(&self, path: &Path) -> Option<Range<usize>> {
        let value = self.get(path)?;
        let parent = self.written_parent(value)?;
        let entry = parent
            .written_entries()
            .iter()
            .find(|entry| entry.value.span() == value.span());
        let span = entry.map_or(value.span(), |entry| entry.span());
        let end = line_end(&self.text, span.end());
        let ends_line = parent.style() == Some(Style::Block) || end < parent.span().end();
        Some(span.start()..if ends_line { end } else { span.end() })
    }

    /// The positions to remove in each collection, with emptied collections taken from their parents instead.
    fn group_by_parent(&self, removals: Vec<Removal>) -> BTreeMap<Path, Vec<usize>> {
        let mut pending: BTreeMap<Path, (Vec<usize>, usize)> = BTreeMap::new();
        let enter = |pending: &mut BTreeMap<Path, (Vec<usize>, usize)>, Removal { mut path, keep }: Removal| {
            let position = path.0.pop().and_then(|step| self.get(&path)?.position(&step));
            let group = pending.entry(path).or_default();
            group.0.extend(position);
            group.1 = group.1.max(keep);
        };
        let removed: HashSet<Path> = removals.iter().map(|removal| removal.path.clone()).collect();
        for removal in removals {
            if !(0..removal.path.len()).any(|length| removed.contains(&removal.path.prefix(length))) {
                enter(&mut pending, removal);
            }
        }
        let mut groups = BTreeMap::new();
        // A path sorts after its prefixes, so a collection is settled before its parent.
        while let Some((path, (mut positions, keep))) = pending.pop_last() {
            positions.sort_unstable();
            positions.dedup();
            let children = self
                .get(&path)
                .map_or(0, |node| node.items().len() + node.entries().len());
            if positions.len() == children && path.len() > keep {
                enter(&mut pending, Removal { path, keep });
            } else {
                groups.insert(path, positions);
            }
        }
        groups
    }

    fn splices_to_remove(&self, path: &Path, positions: &[usize]) -> Option<Vec<TextEdit>> {
        let collection = self.get(path)?;
        let mut by_parent: BTreeMap<Span, (&Node, Vec<usize>)> = BTreeMap::new();
        for &position in positions {
            let child = collection.step(&Step::Index(position))?;
            // A merged entry is written in another map.
            let parent = if is_merged(collection, child) {
                self.written_parent(child)?
            } else {
                collection.target()
            };
            let entries = parent.written_entries();
            let written = entries
                .binary_search_by_key(&child.span(), |entry| entry.value.span())
                .unwrap_or(position);
            by_parent
                .entry(parent.span())
                .or_insert((parent, Vec::new()))
                .1
                .push(written);
        }
        let mut splices = Vec::new();
        for (parent, positions) in by_parent.into_values() {
            splices.extend(
                if positions.len() < parent.items().len() + parent.written_entries().len() {
                    self.splicer().remove(parent, &positions)
                } else {
                    let empty = if parent.as_list().is_some() {
                        Value::names([])
                    } else {
                        Value::map([])
                    };
                    self.splicer().replace_in(self.written_parent(parent), parent, &empty)
                },
            );
        }
        Some(splices)
    }

    /// Copies the entry at a path to a new key of the same map.
    pub fn copy(&mut self, map: &Path, key: &str, new_key: &str) -> Changed {
        let parent = self.get(map).ok_or(DraftError::Distorted)?;
        let entry = parent.entry(key).ok_or(DraftError::Distorted)?;
        let value = Value::of(&entry.value);
        // Copying the text of an anchor would define it twice, which some readers refuse.
        if !self.tree.aliases.is_empty() && self.text[entry.span().range()].contains('&')
            || is_merged(parent, &entry.value)
        {
            return self.set(&map.join(new_key), value);
        }
        let splice = self.splicer().copy(parent.target(), &entry.key, &entry.value, new_key);
        let mut expected = Value::of(self.root());
        expected.set(&map.join(new_key).0, value);
        self.commit(vec![splice], |root| Value::of(root) == expected)
    }

    /// Gives some scalars, keys or values, a new text. Each keeps its quoting.
    pub fn rename(&mut self, scalars: &[Node], new: &str) -> Changed {
        self.rename_each(&Vec::from_iter(
            scalars.iter().map(|scalar| (scalar.clone(), new.to_owned())),
        ))
    }

    pub fn rename_each(&mut self, scalars: &[(Node, String)]) -> Changed {
        let new: HashMap<Span, &String> = scalars.iter().map(|(node, new)| (node.span(), new)).collect();
        let write = |node: &Node, text: &str| {
            let in_flow = self.written_parent(node).and_then(Node::style) != Some(Style::Block);
            TextEdit::replace(
                node.span().range(),
                string(text, chosen_quoting(node, in_flow), in_flow),
            )
        };
        let follows_anchor = |node: &Node| node.is_alias() && new.contains_key(&node.target().span());
        let renamed = scalars
            .iter()
            .filter(|(node, _)| !follows_anchor(node))
            .map(|(node, new)| write(node, new));
        // An alias that is not among the scalars keeps the old text.
        let others = self
            .tree
            .aliases
            .iter()
            .filter(|alias| follows_anchor(alias) && !new.contains_key(&alias.span()));
        let splices = renamed
            .chain(others.map(|alias| write(alias, alias.text().unwrap_or_default())))
            .collect();
        let expected = Value::substituted(self.root(), &|node| new.get(&node.span()).map(|new| Value::text(new)));
        self.commit(splices, |root| Value::of(root) == expected)
    }

    /// Corrects a scalar, for its aliases too.
    pub fn respell(&mut self, scalar: &Node, new: &str) -> Changed {
        self.respell_each(&[(scalar.clone(), new.to_owned())])
    }

    pub fn respell_each(&mut self, scalars: &[(Node, String)]) -> Changed {
        let anchored: BTreeMap<Span, &(Node, String)> = scalars
            .iter()
            .map(|spelling| (spelling.0.target().span(), spelling))
            .collect();
        let mut all = Vec::from_iter(
            anchored
                .values()
                .map(|(scalar, new)| (scalar.target().clone(), new.clone())),
        );
        for alias in &self.tree.aliases {
            all.extend(
                anchored
                    .get(&alias.target().span())
                    .map(|(_, new)| (alias.clone(), new.clone())),
            );
        }
        self.rename_each(&all)
    }

    /// Writes out the aliases that would carry a change at `path` to other places, or lose their anchor by it.
    fn unshare(&mut self, path: &Path, may_override: bool) -> Changed {
        loop {
            let trail: Vec<&Node> = (0..=path.len())
                .map_while(|length| self.get(&path.prefix(length)))
                .collect();
            let changed = trail
                .get(path.len())
                .filter(|node| !node.is_alias())
                .map(|node| node.span());
            let merge = trail.windows(2).position(|pair| is_merged(pair[0], pair[1]));
            let own = &trail[..merge.map_or(trail.len(), |at| at + 1)];
            let loses_anchor = |alias: &Node| {
                let inside = |span: Span| span.contains(alias.target().span()) && !span.contains(alias.span());
                changed.is_some_and(|span| inside(span) && (!may_override || span != alias.target().span()))
            };
            let shares = |alias: &Node| {
                let is_crossed = own.iter().take(path.len()).any(|node| node.span() == alias.span());
                let is_merge = merge.is_some_and(|at| {
                    !may_override
                        && own[at].span().contains(alias.span())
                        && alias.target().span().contains(trail[at + 1].span())
                });
                is_crossed || is_merge || own.iter().any(|node| node.span() == alias.target().span())
            };
            let replaces_alias = may_override && trail.get(path.len()).is_some_and(|node| node.is_alias());
            let is_shared = merge.is_some()
                || replaces_alias
                || self
                    .tree
                    .aliases
                    .iter()
                    .any(|alias| shares(alias) && !loses_anchor(alias));
            if is_shared && self.reach == Reach::Ask {
                return Err(DraftError::Shared);
            }
            let aliases = self.tree.aliases.iter();
            let disturbed = aliases.filter(|alias| loses_anchor(alias) || (self.reach == Reach::Here && shares(alias)));
            if !self.write_out(&disturbed.cloned().collect::<Vec<Node>>())? {
                return Ok(());
            }
        }
    }

    /// The aliases that bring what is written at some places to other places, directly or through other aliases.
    pub fn aliases_carrying(&self, places: &[Span]) -> Vec<Node> {
        let mut carried = BTreeSet::from_iter(places.iter().copied());
        let mut found = Vec::new();
        // An anchor comes before its aliases.
        for alias in &self.tree.aliases {
            let anchor = alias.target().span();
            let start = Span::new(anchor.file, anchor.start()..anchor.start());
            if carried
                .range(start..)
                .next()
                .is_some_and(|&place| anchor.contains(place))
            {
                carried.insert(alias.span());
                found.push(alias.clone());
            }
        }
        found
    }

    /// Puts the data of some aliases in their places, and says whether the text changed.
    pub fn write_out(&mut self, aliases: &[Node]) -> Result<bool, DraftError> {
        let expand = |alias: &Node| {
            Some(
                self.splicer()
                    .replace(self.written_parent(alias)?, alias, &Value::of(alias)),
            )
        };
        let splices: Vec<TextEdit> = aliases.iter().filter_map(expand).flatten().collect();
        if splices.is_empty() {
            return Ok(false);
        }
        let expected = Value::of(self.root());
        self.commit(splices, |root| Value::of(root) == expected).map(|()| true)
    }

    /// The collection that a node is written in.
    fn written_parent(&self, node: &Node) -> Option<&Node> {
        let mut parent = self.root();
        loop {
            let child = parent.written_child_around(node.span())?;
            if child.span() == node.span() {
                return Some(parent);
            }
            parent = child;
        }
    }

    pub(super) fn splicer(&self) -> Splicer<'_> {
        Splicer {
            text: &self.text,
            writer: self.writer,
        }
    }

    pub(super) fn commit(&mut self, splices: Vec<TextEdit>, is_intended: impl FnOnce(&Node) -> bool) -> Changed {
        self.commit_dropping(splices, &[], is_intended)
    }

    /// The comments in the ranges of `unwanted` are not spared.
    fn commit_dropping(
        &mut self,
        splices: Vec<TextEdit>,
        unwanted: &[Range<usize>],
        is_intended: impl FnOnce(&Node) -> bool,
    ) -> Changed {
        let splices = if self.spares_comments {
            self.sparing_comments(splices, unwanted)
        } else {
            splices
        };
        let mut text = TextEdit::apply(&self.text, splices);
        let tree = parse(self.file, &text).map_err(|_| DraftError::Distorted)?;
        let is_right = tree.root.at(&self.base).is_some_and(is_intended) && self.keeps_the_rest(&tree.root);
        if tree.errors.len() > self.tree.errors.len() || !is_right {
            return Err(DraftError::Distorted);
        }
        let last_block = unterminated_block(&text, &tree.root);
        if last_block.is_some() && last_block != unterminated_block(&self.text, &self.tree.root) {
            text += self.writer.line_break;
        }
        (self.text, self.tree) = (text, tree);
        Ok(())
    }

    /// Whether a new tree has the same data outside the part that is edited.
    fn keeps_the_rest(&self, new: &Node) -> bool {
        let rest = |root: &Node| {
            let mut data = Value::of(root);
            data.set(&self.base.0, Value::Null);
            data
        };
        self.base.0.is_empty() || rest(new) == rest(&self.tree.root)
    }
}

/// The string of a block scalar that ends with a line break which the file lacks. Readers disagree on whether it has it.
fn unterminated_block<'n>(text: &str, root: &'n Node) -> Option<&'n str> {
    let last_byte = Span::new(root.span().file, text.len().checked_sub(1)?..text.len());
    let last = std::iter::successors(Some(root), |node| node.written_child_around(last_byte)).last()?;
    last.text()
        .filter(|string| last.quoting() == Some(Quoting::Block) && string.ends_with('\n'))
}

/// Whether a value of a map comes from a merge key.
pub(super) fn is_merged(map: &Node, value: &Node) -> bool {
    map.as_map().is_some()
        && map
            .target()
            .written_child_around(value.span())
            .is_none_or(|child| child.span() != value.span())
}
