//! A table of values that several units share, each of which lives as long as it has a user.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::{Index, IndexMut};

/// Indices start at 1, so that 0 can stand for no value. They depend on the history of the table,
/// so nothing may depend on their order.
pub(super) struct Shared<K, V> {
    entries: Vec<Option<Entry<K, V>>>,
    indices: HashMap<K, u32>,
    free: Vec<u32>,
}

struct Entry<K, V> {
    key: K,
    value: V,
    users: u32,
}

impl<K, V> Default for Shared<K, V> {
    fn default() -> Self {
        Self { entries: vec![None], indices: HashMap::new(), free: Vec::new() }
    }
}

impl<K: Clone + Eq + Hash, V> Shared<K, V> {
    /// Adds a user to the value of a key, and makes that value first if there is none.
    pub fn acquire(&mut self, key: K, make: impl FnOnce() -> V) -> u32 {
        let index = *self.indices.entry(key).or_insert_with_key(|key| {
            let index = self.free.pop().unwrap_or(self.entries.len() as u32);
            self.entries.resize_with(self.entries.len().max(index as usize + 1), || None);
            self.entries[index as usize] =
                Some(Entry { key: key.clone(), value: make(), users: 0 });
            index
        });
        self.share(index)
    }

    /// Adds a user to a value.
    pub fn share(&mut self, index: u32) -> u32 {
        self.entries[index as usize].iter_mut().for_each(|entry| entry.users += 1);
        index
    }

    pub fn release(&mut self, index: u32) {
        let slot = &mut self.entries[index as usize];
        slot.iter_mut().for_each(|entry| entry.users -= 1);
        if let Some(entry) = slot.take_if(|entry| entry.users == 0) {
            self.indices.remove(&entry.key);
            self.free.push(index);
        }
    }

    pub fn find(&self, key: &K) -> Option<u32> {
        self.indices.get(key).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        self.entries.iter().flatten().map(|entry| (&entry.key, &entry.value))
    }

    pub fn entries_mut(&mut self) -> impl Iterator<Item = (&K, &mut V)> {
        self.entries.iter_mut().flatten().map(|entry| (&entry.key, &mut entry.value))
    }

    pub fn key(&self, index: u32) -> &K {
        &self.entry(index).key
    }

    pub fn users(&self, index: u32) -> u32 {
        self.entry(index).users
    }

    /// One more than the highest index.
    pub fn end(&self) -> usize {
        self.entries.len()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (u32, &mut V)> {
        (0..)
            .zip(&mut self.entries)
            .filter_map(|(index, entry)| Some((index, &mut entry.as_mut()?.value)))
    }
}

impl<K, V> Shared<K, V> {
    #[inline]
    fn entry(&self, index: u32) -> &Entry<K, V> {
        self.entries[index as usize].as_ref().expect("the value has a user")
    }
}

impl<K, V> Index<u32> for Shared<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, index: u32) -> &V {
        &self.entry(index).value
    }
}

impl<K, V> IndexMut<u32> for Shared<K, V> {
    fn index_mut(&mut self, index: u32) -> &mut V {
        &mut self.entries[index as usize].as_mut().expect("the value has a user").value
    }
}
