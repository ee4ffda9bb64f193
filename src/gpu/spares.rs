//! Keeps the buffers of destroyed arrays for new arrays of the same size. A spare keeps its id too, so its bind groups
//! and the plans that use it serve again. By the same rules, it keeps the working memory of a call that needed more than its
//! pool may keep.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::buffer::LARGE;
use super::pool::MAX_IDLE_BYTES;
use super::raw::sleep;
use super::{Buffer, Gpu, Plan, Writes};

/// Past this, spares are kept only until much new memory is needed. So a loop reuses temporaries of any size,
/// and yet no program needs much more memory at its peak than it would without spares.
const MAX_BYTES: u64 = 288 << 20;
/// They are all freed when there would be more than this.
const MAX_COUNT: u32 = 1024;
/// Those of one size are freed when none has come or gone for this long.
const IDLE_MS: u32 = 1000;
/// Clearing a spare that the open submit uses means closing that. So a loop gets new buffers until it has this many
/// to take in turn, or this much memory, and then one submit serves a whole round of them.
const ROUND_COUNT: usize = 32;
const ROUND_BYTES: u64 = 8 << 20;

#[derive(Default)]
struct Shelf {
    /// Oldest first.
    buffers: VecDeque<Rc<Buffer>>,
    is_in_demand: bool,
}

#[derive(Default)]
pub struct Spares {
    /// By the exact size, since callers can see it in `array.buffer`.
    shelves: FxHashMap<u64, Shelf>,
    /// Of the latest such call. While it is held here, the pool finds it again.
    scratch: Shelf,
    bytes: u64,
    count: u32,
    /// The new memory that has been taken while they were over `MAX_BYTES`.
    added_bytes: u64,
    has_timer: bool,
}

impl Spares {
    /// Removes the shelves that are not in demand, or `all`, and returns their buffers.
    fn remove(&mut self, all: bool) -> Vec<Rc<Buffer>> {
        let mut removed = Vec::new();
        if !std::mem::take(&mut self.scratch.is_in_demand) || all {
            self.scratch.buffers.clear();
        }
        self.shelves.retain(|_, shelf| {
            let stays = std::mem::take(&mut shelf.is_in_demand) && !all;
            while let Some(buffer) = (!stays).then(|| shelf.buffers.pop_front()).flatten() {
                (self.bytes, self.count) = (self.bytes - buffer.size, self.count - 1);
                removed.push(buffer);
            }
            stays
        });
        removed
    }
}

impl Gpu {
    /// Takes back the buffer of an array that is no more.
    pub fn release(self: &Rc<Self>, buffer: Rc<Buffer>) {
        buffer.refusals.take();
        self.note_write(None, &buffer.mark, Writes::Whole);
        // Whoever else holds the buffer must find it destroyed, and not in use by another array.
        let is_held_elsewhere = buffer.is_shared() || buffer.is_recorded.get();
        if is_held_elsewhere {
            return self.destroy(buffer);
        }
        if self.spares.borrow().count == MAX_COUNT {
            self.free_spares(true);
        }
        let mut spares = self.spares.borrow_mut();
        (spares.bytes, spares.count) = (spares.bytes + buffer.size, spares.count + 1);
        let shelf = spares.shelves.entry(buffer.used).or_default();
        shelf.is_in_demand = true;
        shelf.buffers.push_back(buffer);
        self.start_timer(&mut spares);
    }

    pub(super) fn keep_scratch_of(self: &Rc<Self>, plan: &Plan) {
        let scratch = || plan.uses.iter().map(|used| &used.buffer).filter(|buffer| buffer.is_pooled());
        if scratch().map(|buffer| buffer.size).sum::<u64>() > MAX_IDLE_BYTES {
            let mut spares = self.spares.borrow_mut();
            spares.scratch = Shelf { buffers: scratch().cloned().collect(), is_in_demand: true };
            self.start_timer(&mut spares);
        }
    }

    fn start_timer(self: &Rc<Self>, spares: &mut Spares) {
        if !std::mem::replace(&mut spares.has_timer, true) {
            wasm_bindgen_futures::spawn_local(self.clone().free_idle_spares());
        }
    }

    fn free_spares(self: &Rc<Self>, all: bool) {
        let removed = self.spares.borrow_mut().remove(all);
        removed.into_iter().for_each(|buffer| self.destroy(buffer));
    }

    /// To be called before a new buffer is made.
    pub(super) fn make_room_for(self: &Rc<Self>, bytes: u64) {
        let mut spares = self.spares.borrow_mut();
        let are_many = spares.bytes > MAX_BYTES || !spares.scratch.buffers.is_empty();
        spares.added_bytes = if are_many { spares.added_bytes + bytes } else { 0 };
        if spares.added_bytes >= LARGE {
            drop(spares);
            self.free_spares(true);
        }
    }

    async fn free_idle_spares(self: Rc<Self>) {
        while self.spares.borrow().count > 0 || !self.spares.borrow().scratch.buffers.is_empty() {
            sleep(IDLE_MS).await;
            self.free_spares(false);
        }
        self.spares.borrow_mut().has_timer = false;
    }

    /// A spare for an array of exactly this size. It is cleared on first use, unless that overwrites it all.
    pub(super) fn take_spare(self: &Rc<Self>, bytes: u64) -> Option<Rc<Buffer>> {
        let mut spares = self.spares.borrow_mut();
        let Shelf { buffers, is_in_demand } = spares.shelves.get_mut(&bytes)?;
        *is_in_demand = true;
        let has_a_round = buffers.len() >= ROUND_COUNT || buffers.len() as u64 * bytes >= ROUND_BYTES;
        let buffer = (has_a_round || !self.is_open(buffers.front()?.last_use.get())).then(|| buffers.pop_front())??;
        (spares.bytes, spares.count) = (spares.bytes - buffer.size, spares.count - 1);
        buffer.is_stale.set(true);
        buffer.last_hidden_use.set(buffer.last_use.get());
        buffer.check().is_ok().then_some(buffer)
    }

    /// If this is the first use of a spare, makes it as good as new.
    pub(super) fn renew(self: &Rc<Self>, buffer: &Rc<Buffer>, will_be_overwritten: bool) {
        if buffer.is_stale.take() && !will_be_overwritten {
            self.clear(buffer);
        }
    }

    pub(super) fn renew_buffers_of(self: &Rc<Self>, plan: &Plan) {
        plan.uses.iter().for_each(|used| self.renew(&used.buffer, !used.reads && used.writes == Writes::Whole));
    }
}
