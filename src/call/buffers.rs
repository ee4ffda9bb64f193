//! The buffers that JavaScript's arrays refer to, by their ids.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::gpu::Buffer;

#[derive(Default)]
pub struct Buffers {
    by_id: RefCell<FxHashMap<u32, Rc<Buffer>>>,
    /// For tests: how many equal parts a buffer has, if each view of it is to be a batch over them.
    #[cfg(feature = "development")]
    pub batch_counts: RefCell<FxHashMap<u32, u32>>,
}

impl Buffers {
    pub fn get(&self, id: u32) -> Option<Rc<Buffer>> {
        self.by_id.borrow().get(&id).cloned()
    }

    pub fn add(&self, buffer: Rc<Buffer>) -> u32 {
        let id = buffer.id;
        self.by_id.borrow_mut().insert(id, buffer);
        id
    }

    pub fn remove(&self, id: u32) -> Option<Rc<Buffer>> {
        #[cfg(feature = "development")]
        self.batch_counts.borrow_mut().remove(&id);
        self.by_id.borrow_mut().remove(&id)
    }

    pub fn clear(&self) {
        self.by_id.take();
    }
}
