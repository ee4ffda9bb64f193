//! Groups a dispatch's operands into bindings. WebGPU refuses a buffer that is bound both
//! read-only and writable, or writable twice over the same bytes.

use std::fmt::Write;

use crate::array::{Dtype, View};
use crate::error::Result;
use crate::gpu::{Binding, Limits};

/// The element type of a binding, from the narrowest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cell {
    /// For writing half a word while another thread writes the other half.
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

/// How the elements of a pack lie in memory.
#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    Strided,
    /// All are one element.
    Repeated,
    /// Side by side and aligned: one wide access.
    Wide,
}

#[derive(Clone, Copy)]
pub struct Joint {
    /// Whether the parts lie side by side, or else one below the other.
    pub beside: bool,
    pub start: u32,
    /// Whether no pack crosses from one part into the next.
    pub whole_packs: bool,
}

/// An operand and its place in a dispatch.
pub struct Slot<'a> {
    pub name: &'static str,
    /// For a part of a stack: where it starts.
    pub joint: Option<Joint>,
    pub view: &'a View,
    pub reads: bool,
    pub writes: bool,
    pub packing: Packing,
    /// The widest cell that suits it.
    cell: Cell,
    /// Its binding and that binding's cell. An empty view has none, for a binding cannot be empty.
    pub place: Option<(usize, Cell)>,
}

impl<'a> Slot<'a> {
    pub fn new(name: &'static str, view: &'a View, reads: bool, writes: bool, adjacent_pack: Option<u32>) -> Self {
        let wide = adjacent_pack.filter(|&pack| pack > 1 && view.is_packed(pack));
        let packing = match wide {
            Some(_) => Packing::Wide,
            None if view.col_stride == 0 && view.structure.is_strided() => Packing::Repeated,
            None => Packing::Strided,
        };
        let bits = view.dtype.digit_bits().unwrap_or(8 * view.dtype.bytes() as u32);
        let cell = match bits * wide.unwrap_or(1) / 8 {
            2 if writes && view.dtype == Dtype::Bf16 => Cell::Atomic,
            ..=4 => Cell::Word,
            8 => Cell::Pair,
            _ => Cell::Quad,
        };
        Self { name, joint: None, view, reads, writes, packing, cell, place: None }
    }

    /// Whether it has a second parameter, for its structure and its place in a stack.
    pub fn has_form(&self) -> bool {
        self.joint.is_some() || self.view.structure.is_special()
    }

    /// Whether it is the transpose of quantised weights, whose blocks then run down its columns.
    pub fn has_blocks_in_columns(&self) -> bool {
        self.view.dtype.digit_bits().is_some() && self.view.col_stride != 1
    }

    pub fn key(&self) -> u32 {
        let place = self.place.map_or(0, |(binding, cell)| (binding as u8 + 1) << 2 | cell as u8);
        let joint = self.joint.map_or([false; 3], |joint| [true, joint.beside, joint.whole_packs]);
        let flags = [self.reads, self.writes, self.view.structure.is_special(), self.has_blocks_in_columns()];
        let flags = flags.iter().chain(&joint).fold(0, |flags, &set| flags << 1 | u8::from(set));
        u32::from_le_bytes([self.view.dtype as u8, self.packing as u8, flags, place])
    }

    /// The origin within the binding, and the strides. Negative numbers wrap, as they do in WGSL.
    pub fn push_params(&self, bindings: &[Binding], params: &mut Vec<u32>) {
        let view = self.view;
        let skipped = self.place.map_or(0, |(binding, _)| bindings[binding].offset / view.dtype.bytes());
        let origin = view.origin - skipped as i64;
        params.extend([origin as u32, view.row_stride as u32, view.col_stride as u32, view.layers.1 as u32]);
        if self.has_form() {
            let (curve, start) = (view.structure.curve, self.joint.map_or(0, |joint| joint.start));
            params.extend([curve.0 as u32, curve.1 as u32, view.structure.flags(), start]);
        }
    }
}

/// Gives each slot its place, and returns the bindings with their cells.
pub fn assign(slots: &mut [Slot], limits: &Limits) -> Result<(Vec<Binding>, Vec<Cell>)> {
    let limit = limits.max_storage_buffer_binding_size;
    // Binding a whole buffer lets all its views share a bind group.
    let window = |view: &View| if view.buffer.size <= limit { 0..view.buffer.size & !3 } else { view.window() };
    let mut bindings: Vec<Binding> = Vec::with_capacity(slots.len());
    let mut cells: Vec<Cell> = Vec::with_capacity(slots.len());
    let mut order: Vec<usize> = (0..slots.len()).filter(|&at| !slots[at].view.is_empty()).collect();
    // In order of address, a window can only meet the latest binding of its buffer.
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
        let index = bindings.iter().rposition(|binding| writable && meets(binding)).unwrap_or_else(|| {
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
    let most = limits.max_storage_buffers_per_shader_stage;
    ensure!(
        bindings.len() <= most as usize,
        TooLarge,
        "{} operands is too large for this device: maxStorageBuffersPerShaderStage is {most}",
        bindings.len()
    );
    Ok((bindings, cells))
}

pub fn declare(bindings: &[Binding], cells: &[Cell]) -> String {
    let mut text = String::new();
    for (index, (binding, cell)) in bindings.iter().zip(cells).enumerate() {
        let access = if binding.writable { "read_write" } else { "read" };
        _ = writeln!(
            text,
            "@group(0) @binding({}) var<storage, {access}> memory{index}: array<{}>;",
            index + 1,
            cell.name()
        );
    }
    text
}
