//! The names of classes, members and source files, which other records give by number.

use hashbrown::HashMap;

use super::format::{ID_SIZE, Put, Record};

#[derive(Default)]
pub(super) struct Names {
    ids: HashMap<String, u64>,
    pub(super) records: Vec<u8>,
}

impl Names {
    pub(super) fn id(&mut self, name: &str) -> u64 {
        let next = self.ids.len() as u64 + 1;
        *self.ids.entry_ref(name).or_insert_with(|| {
            self.records.record(Record::Name, ID_SIZE + name.len()).u64(next).slice(name.as_bytes());
            next
        })
    }
}
