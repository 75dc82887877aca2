//! Works out the entries that a map really has: without duplicate keys, and with what the merge key `<<` brings in.

use std::borrow::Cow;
use std::collections::hash_map;

use tela_text::Span;
use tela_text::collections::HashMap;

use super::{YamlError, YamlErrorKind};
use crate::{Entry, Node, Value};

/// Up to this many entries, comparing each pair of keys is quicker than building a hash map.
const MAX_PAIRWISE_ENTRIES: usize = 8;

/// What makes two keys of a map the same.
#[derive(PartialEq, Eq, Hash)]
struct KeyIdentity<'a> {
    /// The text of a scalar. A null, a list or a map may be a key too, and is written on one line here.
    text: Cow<'a, str>,
    /// Tells the string `'[a]'` from the list `[a]`.
    is_scalar: bool,
}

impl<'a> KeyIdentity<'a> {
    fn of(key: &'a Node) -> Self {
        match key.text() {
            Some(text) => Self {
                text: Cow::Borrowed(text),
                is_scalar: true,
            },
            None => Self {
                text: Cow::Owned(Value::of(key).to_string()),
                is_scalar: false,
            },
        }
    }
}

/// Returns the effective entries of a map, or `None` if they are just the written ones.
///
/// The first of two equal keys counts, and a written entry overrides a merged one. Mistakes are added to `errors`.
pub(super) fn effective_entries(written: &[Entry], errors: &mut Vec<YamlError>) -> Option<Box<[Entry]>> {
    if written.len() <= MAX_PAIRWISE_ENTRIES && !may_have_merge_or_duplicate(written) {
        return None;
    }

    let mut key_spans: HashMap<KeyIdentity, Span> =
        HashMap::with_capacity_and_hasher(written.len(), Default::default());
    let mut effective: Vec<&Entry> = Vec::with_capacity(written.len());
    for entry in written.iter().filter(|entry| !entry.is_merge()) {
        match key_spans.entry(KeyIdentity::of(&entry.key)) {
            hash_map::Entry::Occupied(first) => {
                let message = format!("the key `{}` appears twice in this map", first.key().text);
                let error = YamlError::new(YamlErrorKind::DuplicateKey, entry.key.span(), message);
                errors.push(error.related(*first.get(), "it first appears here"));
            }
            hash_map::Entry::Vacant(vacant) => {
                vacant.insert(entry.key.span());
                effective.push(entry);
            }
        }
    }
    if effective.len() == written.len() {
        return None;
    }

    for source in written.iter().flat_map(Entry::merge_sources) {
        if source.as_map().is_none() {
            let message = format!("`<<` merges maps, but this is {}", source.describe());
            errors.push(YamlError::new(
                YamlErrorKind::InvalidMergeSource,
                source.span(),
                message,
            ));
        }
        for entry in source.entries() {
            if key_spans
                .insert(KeyIdentity::of(&entry.key), entry.key.span())
                .is_none()
            {
                effective.push(entry);
            }
        }
    }
    Some(effective.into_iter().cloned().collect())
}

fn may_have_merge_or_duplicate(written: &[Entry]) -> bool {
    written.iter().enumerate().any(|(index, entry)| {
        entry.is_merge()
            || written[..index]
                .iter()
                .any(|earlier| earlier.key.text() == entry.key.text())
    })
}
