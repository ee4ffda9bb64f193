//! How one view takes part in a launch: its name in the shader, the way it is accessed, and its parameters.

use std::fmt;

use super::bindings::Cell;
use crate::array::{Fold, View};
use crate::gpu::Binding;

/// What the shader calls an operand.
#[derive(Clone, Copy, PartialEq)]
pub enum Name {
    /// By the kernel.
    Given(&'static str),
    /// The formula's, by their places.
    Input(usize),
    Output(usize),
    /// The inputs of a computed operand.
    Ingredient(usize),
    /// The words that make the GPU skip the launch; see src/kernels/gpu/status.rs.
    Status,
    Gate,
}

impl Name {
    /// A number for the pipeline's key. Those of places count down from the top, far above any address.
    pub fn key(self) -> u32 {
        match self {
            Self::Given(name) => name.as_ptr() as u32,
            Self::Input(at) => !(3 * at as u32),
            Self::Output(at) => !(3 * at as u32 + 1),
            Self::Ingredient(at) => !(3 * at as u32 + 2),
            Self::Status => 0,
            Self::Gate => 1,
        }
    }

    pub fn can_skip(self) -> bool {
        matches!(self, Self::Status | Self::Gate)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Given(name) => out.write_str(name),
            Self::Input(at) => write!(out, "input{at}"),
            Self::Output(at) => write!(out, "output{at}"),
            Self::Ingredient(at) => write!(out, "ingredient{at}"),
            Self::Status => out.write_str("status"),
            Self::Gate => out.write_str("gate"),
        }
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

/// Where a part lies in a stack; see `Operand`.
#[derive(Clone, Copy)]
pub struct Joint {
    /// Whether the parts lie side by side, or else one below the other.
    pub beside: bool,
    /// The row or column of the stack at which this part starts.
    pub start: u32,
    /// Whether no pack crosses from one part into the next.
    pub whole_packs: bool,
}

pub struct Slot<'a> {
    pub name: Name,
    pub joint: Option<Joint>,
    pub view: &'a View,
    pub reads: bool,
    pub writes: bool,
    pub packing: Packing,
    /// See `Launch::ragged`.
    pub is_ragged: bool,
    /// The widest cell that suits it.
    pub cell: Cell,
    /// Its binding and that binding's cell. An empty view has none, for a binding cannot be empty.
    pub place: Option<(usize, Cell)>,
}

impl<'a> Slot<'a> {
    /// `adjacent` is as for `Launch::input`.
    pub fn new(name: Name, view: &'a View, (reads, writes): (bool, bool), pack: u32, adjacent: bool) -> Self {
        let is_whole_words = (u64::from(pack) * view.dtype.bytes()).is_multiple_of(4);
        let wide = (adjacent && pack > 1 && is_whole_words && view.is_packed(pack)).then_some(pack);
        // Where a pack has only one element to load, knowing that it repeats would save nothing, and cost a pipeline.
        let repeats = pack > 1 && view.cols > 1 && view.col_stride == 0 && view.structure.is_strided();
        let repeats = repeats && view.has_unbroken_packs(if adjacent { pack } else { u32::MAX });
        let packing = match wide {
            Some(_) => Packing::Wide,
            None if repeats => Packing::Repeated,
            None => Packing::Strided,
        };
        let cell = match view.dtype.format().bits * wide.unwrap_or(1) {
            ..32 if writes => Cell::Atomic,
            ..=32 => Cell::Word,
            64 => Cell::Pair,
            _ => Cell::Quad,
        };
        Self { name, joint: None, view, reads, writes, packing, is_ragged: false, cell, place: None }
    }

    /// Whether it has a second parameter, for its structure and its place in a stack.
    pub fn has_form(&self) -> bool {
        self.joint.is_some() || self.view.structure.is_special()
    }

    /// Whether it is the transpose of quantised weights, whose blocks then run down its columns.
    pub fn has_blocks_in_columns(&self) -> bool {
        self.view.dtype.has_blocks() && self.view.col_stride != 1
    }

    /// In a stack, each part has its number added.
    pub fn name_as_part(&self, part: usize) -> String {
        if self.joint.is_some() { format!("{}_{part}", self.name) } else { self.name.to_string() }
    }

    /// All that its accessors depend on.
    pub fn key(&self) -> [u32; 2] {
        let place = self.place.map_or(0, |(binding, cell)| (binding as u8 + 1) << 2 | cell as u8);
        let joint = self.joint.map_or([false; 3], |joint| [true, joint.beside, joint.whole_packs]);
        let flags = [self.reads, self.writes, self.view.structure.is_special(), self.has_blocks_in_columns()];
        let flags = flags.iter().chain(&joint).fold(0, |flags, &set| flags << 1 | u8::from(set));
        let folds = self.view.folds().iter().fold(1, |sides, fold| sides << 1 | u32::from(fold.is_of_columns));
        let has_counts = u32::from(self.view.structure.is_counter && !self.view.is_empty());
        [u32::from_le_bytes([self.view.dtype as u8, self.packing as u8, flags, place]), folds << 1 | has_counts]
    }

    /// The origin within the binding, and the strides. Negative numbers wrap, as they do in WGSL.
    pub fn push_params(&self, bindings: &[Binding], params: &mut Vec<u32>) {
        let view = self.view;
        let skipped = self.place.map_or(0, |(binding, _)| bindings[binding].offset / view.dtype.bytes());
        let origin = view.origin - skipped as i64;
        params.extend([origin as u32, view.row_stride as u32, view.col_stride as u32, view.batch.stride as u32]);
        if self.has_form() {
            let (curve, start) = (view.structure.curve, self.joint.map_or(0, |joint| joint.start));
            params.extend([curve.0 as u32, curve.1 as u32, view.structure.flags(), start]);
        }
        if let folds @ [_, ..] = view.folds() {
            push_padded(params, &mut folds.iter().map(|fold| fold.jump as u32));
        }
    }
}

/// The parameters after a launch's own are vec4u, which WGSL aligns to 16 bytes.
pub fn push_padded(params: &mut Vec<u32>, words: &mut dyn Iterator<Item = u32>) {
    params.extend(words);
    params.resize(params.len().next_multiple_of(4), 0);
}

/// The folds whose periods all the launch's operands share.
pub fn folds_of<'a>(slots: &'a [Slot]) -> &'a [Fold] {
    slots.iter().map(|slot| slot.view.folds()).find(|folds| !folds.is_empty()).unwrap_or_default()
}
