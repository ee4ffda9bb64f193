//! Groups a dispatch's operands into bindings. WebGPU refuses a buffer that is bound both
//! read-only and writable, or writable twice over the same bytes.

use super::slot::Slot;
use crate::array::View;
use crate::error::Result;
use crate::gpu::{Binding, Limits};

/// The WGSL element type of a binding, from the narrowest. Views that share a binding get the narrowest that any needs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cell {
    /// For writing part of a word while another thread writes the rest.
    Atomic,
    Word,
    Pair,
    Quad,
}

impl Cell {
    pub fn words(self) -> u32 {
        match self {
            Self::Atomic | Self::Word => 1,
            Self::Pair => 2,
            Self::Quad => 4,
        }
    }

    pub fn name(self) -> &'static str {
        ["atomic<u32>", "u32", "vec2u", "vec4u"][self as usize]
    }
}

/// Gives each slot its place, and returns the bindings with their cells. `last` has no slot and no cell.
pub fn assign(slots: &mut [Slot], last: Option<Binding>, limits: &Limits) -> Result<(Vec<Binding>, Vec<Cell>)> {
    let limit = limits.max_storage_buffer_binding_size;
    // Binding a whole buffer lets all its views share a bind group.
    let window = |view: &View| if view.buffer.size <= limit { 0..view.buffer.size & !3 } else { view.window() };
    let mut bindings: Vec<Binding> = Vec::with_capacity(slots.len());
    let mut cells: Vec<Cell> = Vec::with_capacity(slots.len());
    let mut order: Vec<usize> = Vec::with_capacity(slots.len());
    order.extend((0..slots.len()).filter(|&at| slots[at].view.has_memory()));
    let most = limits.max_storage_buffers_per_shader_stage;
    // Inputs get a binding each while there are enough, so that a pipeline does not depend on which share a buffer.
    let is_crowded = order.len() + usize::from(last.is_some()) > most as usize;
    // The views are sorted by address, so that each can overlap only the latest binding of its buffer.
    // The sort is written out because the standard one would add kilobytes of wasm.
    for next in 1..order.len() {
        let start = |at: usize| window(slots[at].view).start;
        let place = order[..next].partition_point(|&earlier| start(earlier) <= start(order[next]));
        order[place..=next].rotate_right(1);
    }
    for &at in &order {
        let Slot { view, cell, .. } = slots[at];
        let range = window(view);
        let writable = slots.iter().any(|other| other.writes && other.view.buffer.id == view.buffer.id);
        let meets =
            |binding: &Binding| binding.buffer.id == view.buffer.id && range.start < binding.offset + binding.size;
        let index =
            bindings.iter().rposition(|binding| (writable || is_crowded) && meets(binding)).unwrap_or_else(|| {
                bindings.push(Binding { buffer: view.buffer.clone(), offset: range.start, size: 0, writable });
                cells.push(cell);
                bindings.len() - 1
            });
        let binding = &mut bindings[index];
        binding.size = binding.size.max(range.end - binding.offset);
        ensure!(
            binding.size <= limit,
            TooLarge,
            "operands that span {} bytes of one buffer are too large for this device: maxStorageBufferBindingSize is {limit}",
            binding.size
        );
        cells[index] = cells[index].min(cell);
        slots[at].place = Some((index, cell));
    }
    for (index, cell) in slots.iter_mut().filter_map(|slot| slot.place.as_mut()) {
        *cell = cells[*index];
    }
    bindings.extend(last);
    ensure!(
        bindings.len() <= most as usize,
        TooLarge,
        "{} operands is too large for this device: maxStorageBuffersPerShaderStage is {most}",
        bindings.len()
    );
    Ok((bindings, cells))
}
