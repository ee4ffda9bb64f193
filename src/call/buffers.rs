//! The buffers that JavaScript's arrays refer to, by their ids.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::array::View;
use crate::engine::Buffer;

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

    /// The view itself, unless a test has made a batch of its buffer.
    pub fn as_tried(&self, view: View) -> View {
        #[cfg(feature = "development")]
        if let Some(&count) = self.batch_counts.borrow().get(&view.buffer.id) {
            let [_, rows, cols] = view.axes();
            return view.with_axes([
                (count, (view.buffer.used / view.dtype.bytes()) as i64 / i64::from(count)),
                rows,
                cols,
            ]);
        }
        view
    }

    pub fn clear(&self) {
        self.by_id.take();
    }
}
