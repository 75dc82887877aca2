//! Maps and sets that hash with foldhash. Names are looked up so often that the standard hasher slows an analysis down.

/// A map that iterates in the order in which its keys were inserted.
pub type IndexMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;

/// A set that iterates in the order in which its values were inserted.
pub type IndexSet<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;

/// A map that iterates in no particular order.
pub type HashMap<K, V> = std::collections::HashMap<K, V, foldhash::fast::RandomState>;

/// A set that iterates in no particular order.
pub type HashSet<T> = std::collections::HashSet<T, foldhash::fast::RandomState>;
