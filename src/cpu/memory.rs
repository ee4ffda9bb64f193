//! Allocates what may be too large, so that running out of memory is an error and not the end of the wasm.

use std::alloc::{Layout, alloc, alloc_zeroed};
use std::cell::Cell;

use crate::error::{Code, Error, Result};

/// What stays free for small allocations, and those of faer and RustFFT, none of which can fail gracefully.
const HEADROOM: usize = 16 << 20;

/// The headroom is checked each time that so many bytes have been allocated.
const CHECKED_EVERY: usize = HEADROOM / 16;
/// An allocation counts as at least this, for the small ones that come with it.
const LEAST_COUNTED: usize = 4096;

thread_local! {
    static UNCHECKED: Cell<usize> = const { Cell::new(0) };
}

/// Wide enough for the alignment of any element.
pub type Words = Box<[Cell<u128>]>;

pub fn out_of_memory(bytes: u64) -> Error {
    let message = format!(
        "could not allocate {bytes} bytes: the processor has 4 GiB at most for all arrays. Free some, with scope or destroy"
    );
    Error::new(Code::OutOfMemory, message)
}

fn has_room(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let has_room = probe.try_reserve_exact(bytes).is_ok();
    // Or the compiler would leave the allocation out.
    std::hint::black_box(probe);
    has_room
}

/// After an allocation of so many bytes.
#[inline(never)]
fn has_headroom(bytes: usize) -> bool {
    let unchecked = UNCHECKED.get().saturating_add(bytes.max(LEAST_COUNTED));
    let has_headroom = unchecked < CHECKED_EVERY || has_room(HEADROOM);
    UNCHECKED.set(if unchecked >= CHECKED_EVERY && has_headroom { 0 } else { unchecked });
    has_headroom
}

/// For a library that is about to allocate so much.
pub fn check_room(bytes: u64) -> Result {
    let fits = usize::try_from(bytes + HEADROOM as u64).is_ok_and(has_room);
    if fits { Ok(()) } else { Err(out_of_memory(bytes)) }
}

pub fn filled<T: Clone>(count: usize, value: T) -> Result<Vec<T>> {
    let mut list = Vec::new();
    if list.try_reserve_exact(count).is_err() || !has_headroom(count * size_of::<T>()) {
        return Err(out_of_memory(count as u64 * size_of::<T>() as u64));
    }
    list.resize(count, value);
    Ok(list)
}

/// Zeros, unless the caller `overwrites` all before it reads any.
pub fn words(bytes: u64, overwrites: bool) -> Result<Words> {
    let count = bytes.div_ceil(size_of::<u128>() as u64).max(1) as usize;
    let layout = Layout::array::<u128>(count).map_err(|_| out_of_memory(bytes))?;
    // SAFETY: the layout is not empty, it is that of the box, and any bits make a u128.
    let words = unsafe {
        let start = if overwrites { alloc(layout) } else { alloc_zeroed(layout) };
        (!start.is_null()).then(|| Box::from_raw(std::ptr::slice_from_raw_parts_mut(start.cast(), count)))
    };
    words.filter(|_| has_headroom(layout.size())).ok_or_else(|| out_of_memory(bytes))
}
