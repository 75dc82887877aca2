//! Maps and sets that keep the order of insertion.
//!
//! They hash with foldhash, because names are looked up so often that the standard hasher slows an analysis down.

/// A map that iterates in the order in which its keys were inserted.
pub type IndexMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;

/// A set that iterates in the order in which its values were inserted.
pub type IndexSet<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;
