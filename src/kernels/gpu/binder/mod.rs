//! The one bridge from views to shaders. A kernel describes a `Launch` by naming its operands. The binder
//! then decides how their buffers are bound, writes the *accessors* through which the shader reaches
//! them, and packs the parameters.
//!
//! A *pack* is the `PACK` elements of a row that one thread handles together. For an operand `a`, a shader
//! may call `load_a(i, j)` and `store_a(i, j, value)`, and for a pack whose elements are `gap` apart,
//! `load_pack_a(i, j, gap)` and `store_pack_a(i, j, gap, values)`. It also has the types `Element_a` and
//! `Pack_a`, and `WIDE_a` if a pack is a single access.
//! For its formula it calls `emit(i, j, value)` or `emit_pack(i, j, gap, values)`.

mod accessors;
mod bindings;
mod dispatch;
mod emitters;
mod memory;
mod module;
mod slot;
mod types;

use self::bindings::Cell;
pub use self::dispatch::Bound;
use self::slot::{Joint, Name, Slot};
pub use self::types::operation_cost;
use super::Operand;
use super::formula::{Code, Input, Writer};
use super::{Factor, Formula};
use crate::array::{Band, Dtype, Storage, View};
use crate::gpu::{Explain, Guest, Hole};
use crate::shaders::{self, Source};

#[derive(Clone, Copy)]
enum Constant {
    Count(u32),
    Flag(bool),
    /// See `Launch::bound_of_loop`.
    Bound(u32),
}

impl Constant {
    fn value(self) -> u32 {
        match self {
            Self::Count(count) | Self::Bound(count) => count,
            Self::Flag(flag) => flag.into(),
        }
    }
}

/// One run of a kernel. Each set of constants is compiled into a pipeline of its own; parameters are only data.
pub struct Launch<'a> {
    variant: &'static str,
    scalar: Dtype,
    pack: u32,
    sources: Vec<&'static Source>,
    constants: Vec<(&'static str, Constant)>,
    params: Vec<(&'static str, u32)>,
    /// The scalars whose values go with the parameters.
    known: Vec<(Name, Dtype, [u32; 4])>,
    /// Those of them that come straight from the call. Their words are counted from the first of `known`.
    holes: Vec<Hole>,
    slots: Vec<Slot<'a>>,
    /// With the type of the values that the kernel gives it.
    formula: Option<(&'a Formula, Dtype)>,
    /// An operand that is never stored: its name, the formula for an element, and the type of that.
    computed: Option<(&'static str, &'a Formula, Dtype)>,
    guest: Option<Guest>,
    explain: Option<Explain>,
    masked: bool,
    teamed: bool,
    is_lean: bool,
    is_scaled: bool,
    is_one_of_many: bool,
    is_ragged: bool,
    has_band: bool,
}

impl<'a> Launch<'a> {
    /// `scalar` is the type that the shader computes in, and `variant` labels the pipeline.
    pub fn new(variant: &'static str, scalar: Dtype, pack: u32, sources: &[&'static Source]) -> Self {
        let mut launch = Self {
            variant,
            scalar,
            pack,
            sources: Vec::with_capacity(16),
            constants: Vec::with_capacity(16),
            params: Vec::with_capacity(16),
            known: Vec::new(),
            holes: Vec::new(),
            slots: Vec::with_capacity(6),
            formula: None,
            computed: None,
            guest: None,
            explain: None,
            masked: false,
            teamed: false,
            is_lean: false,
            is_scaled: false,
            is_one_of_many: false,
            is_ragged: false,
            has_band: false,
        };
        launch.include(types::arithmetic(scalar)).include(&[&shaders::GRID]).include(sources).constant("PACK", pack);
        launch
    }

    pub fn include(&mut self, sources: &[&'static Source]) -> &mut Self {
        for source in sources {
            if !self.sources.iter().any(|known| std::ptr::eq(*known, *source)) {
                self.sources.push(source);
            }
        }
        self
    }

    pub fn constant(&mut self, name: &'static str, value: u32) -> &mut Self {
        self.constants.push((name, Constant::Count(value)));
        self
    }

    pub fn flag(&mut self, name: &'static str, value: bool) -> &mut Self {
        self.constants.push((name, Constant::Flag(value)));
        self
    }

    /// Says what a variable holds that bounds an unrolled loop. If it is given several times, those are its values in the
    /// rounds of the outermost loop.
    pub fn bound_of_loop(&mut self, name: &'static str, value: u32) -> &mut Self {
        self.constants.push((name, Constant::Bound(value)));
        self
    }

    pub fn param(&mut self, name: &'static str, value: u32) -> &mut Self {
        self.params.push((name, value));
        self
    }

    /// The parameters of shaders/band.wgsl.
    pub fn region(&mut self, (rows, cols): (u32, u32), band: Band) -> &mut Self {
        self.has_band = band != Band::ALL;
        let clamp = |diagonal: i64| diagonal.clamp(-i64::from(rows), cols.into()) as u32;
        self.param("rows", rows)
            .param("cols", cols)
            .param("lowest", clamp(band.lowest))
            .param("highest", clamp(band.highest))
    }

    /// Declares that the kernel writes only some elements of its outputs.
    pub fn masked(&mut self, masked: bool) -> &mut Self {
        self.masked = masked;
        self
    }

    /// Gives the kernel the function `report`, of shaders/report.wgsl, which takes one binding. Without `explain` it
    /// does nothing.
    pub fn reporting(&mut self, explain: Option<Explain>) -> &mut Self {
        self.include(&[if explain.is_some() { &shaders::REPORT } else { &shaders::NO_REPORT }]);
        self.explain = explain;
        self
    }

    /// Declares that the workgroups are for the whole batch, and that the kernel shares the matrices out itself.
    pub fn teamed(&mut self) -> &mut Self {
        self.teamed = true;
        self
    }

    /// By default one pipeline serves with or without a batch or a band, which leaves fewer to compile. The code for those
    /// takes a few registers, and a kernel that would be slower for that is *lean*: it gets each only when it needs it.
    pub fn lean(&mut self, is_lean: bool) -> &mut Self {
        self.is_lean = is_lean;
        self
    }

    /// Declares that there is no end to the pipelines of its kind, so that they are dropped when they have long been unused.
    pub fn one_of_many(&mut self) -> &mut Self {
        self.is_one_of_many = true;
        self
    }

    /// Declares that its numbers have been scaled to about 1, so that f64 needs no `WHOLE_RANGE`; see shaders/scalar/f64.wgsl.
    pub fn scaled(&mut self) -> &mut Self {
        self.is_scaled = true;
        self
    }

    /// Binds an input. `adjacent` promises packs that start at multiples of `PACK` with a gap of 1.
    pub fn input(&mut self, name: &'static str, operand: &'a Operand, adjacent: bool) -> &mut Self {
        self.bind_operand(Name::Given(name), operand, (true, false), adjacent)
    }

    pub fn read(&mut self, name: &'static str, view: &'a View, adjacent: bool) -> &mut Self {
        self.bind(Name::Given(name), view, (true, false), adjacent)
    }

    pub fn write(&mut self, name: &'static str, view: &'a View, adjacent: bool) -> &mut Self {
        self.bind(Name::Given(name), view, (false, true), adjacent)
    }

    pub fn update(&mut self, name: &'static str, view: &'a View, adjacent: bool) -> &mut Self {
        self.bind(Name::Given(name), view, (true, true), adjacent)
    }

    /// Words that many threads change. `add_to_name(i, j, value)` and `raise_name(i, j, value)` do so atomically, and
    /// give what was there before.
    pub fn tallied(&mut self, name: &'static str, view: &'a View) -> &mut Self {
        if let Some(slot) = self.update(name, view, false).slots.last_mut() {
            slot.cell = Cell::Atomic;
        }
        self
    }

    /// Binds an input whose elements are computed as they are loaded, by a formula that has no outputs.
    pub fn computed(&mut self, name: &'static str, formula: &'a Formula, dtype: Dtype) -> &mut Self {
        self.computed = Some((name, formula, dtype));
        self.bind_inputs(formula, Name::Ingredient, true)
    }

    /// Adds a user's own code. Its bridge knows the scalars as `ingredient0` and so on, and the arrays as `input0` and `output0`.
    pub fn guest(&mut self, guest: Guest, scalars: &'a [Factor], [inputs, outputs]: [&'a [View]; 2]) -> &mut Self {
        self.one_of_many().guest = Some(guest);
        for (at, factor) in scalars.iter().enumerate() {
            self.bind_scalar(Name::Ingredient(at), factor);
        }
        for (views, name, writes) in [(inputs, Name::Input as fn(usize) -> Name, false), (outputs, Name::Output, true)]
        {
            for (at, view) in views.iter().enumerate() {
                self.bind(name(at), view, (true, writes), false);
            }
        }
        self
    }

    /// Lets the packs of the operands that are bound after this reach past `params.cols`. The pack's first element then stands
    /// in for those that are not there, so it may be loaded and stored twice. None of the operands may be `adjacent`.
    pub fn ragged(&mut self, is_ragged: bool) -> &mut Self {
        self.is_ragged = is_ragged;
        self.flag("RAGGED", is_ragged)
    }

    /// Gives the kernel the parameter that `opaque` in shaders/expressions/f32.wgsl needs. The compiler cannot know that it
    /// is zero.
    pub fn with_hidden_zero(&mut self) -> &mut Self {
        self.param("zero", 0)
    }

    /// A kernel reads it with `load_name(0u, 0u)`.
    pub fn scalar(&mut self, name: &'static str, factor: &'a Factor) -> &mut Self {
        self.bind_scalar(Name::Given(name), factor)
    }

    fn bind_scalar(&mut self, name: Name, factor: &'a Factor) -> &mut Self {
        match factor {
            Factor::Known(dtype, bits) => self.known.push((name, *dtype, *bits)),
            Factor::OnGpu(view) => _ = self.bind(name, view, (true, false), false),
        }
        self
    }

    fn bind(&mut self, name: Name, view: &'a View, (reads, writes): (bool, bool), adjacent: bool) -> &mut Self {
        if view.structure.is_special() {
            self.include(&[&shaders::STRUCTURE]);
        }
        match view.dtype.format().storage {
            Storage::Narrow { decode, .. } => _ = self.include(&[decode.0.source]),
            Storage::Blocks { scale, decode, .. } => _ = self.include(&[decode.0.source, scale.0.source]),
            Storage::Words | Storage::Internal => {}
        }
        self.slots
            .push(Slot { is_ragged: self.is_ragged, ..Slot::new(name, view, (reads, writes), self.pack, adjacent) });
        self
    }

    fn bind_operand(&mut self, name: Name, operand: &'a Operand, access: (bool, bool), adjacent: bool) -> &mut Self {
        if operand.rest.is_empty() {
            return self.bind(name, &operand.view, access, adjacent);
        }
        let beside = operand.beside;
        let whole_packs = !beside || adjacent && operand.parts().all(|part| part.cols % self.pack == 0);
        let mut start = 0;
        for part in operand.parts() {
            if let Some(slot) = self.bind(name, part, access, adjacent && whole_packs).slots.last_mut() {
                slot.joint = Some(Joint { beside, start, whole_packs });
            }
            start += if beside { part.cols } else { part.rows };
        }
        self
    }

    fn bind_inputs(&mut self, formula: &'a Formula, name: fn(usize) -> Name, adjacent: bool) -> &mut Self {
        for (at, input) in formula.inputs.iter().enumerate() {
            match input {
                Input::Scalar(factor) => _ = self.bind_scalar(name(at), factor),
                &Input::Hole(place, dtype, bits) => {
                    self.holes.push(Hole { place, word: bits.len() * self.known.len(), is_double: dtype.is_double() });
                    self.known.push((name(at), dtype, bits));
                }
                Input::Read(operand) => _ = self.bind_operand(name(at), operand, (true, false), adjacent),
                Input::Value | Input::Held | Input::Row | Input::Column => {}
            }
        }
        self
    }

    /// The formula whose text is written at run time, if there is one.
    fn generated(&self) -> Option<(&[u32], Writer)> {
        let formulas = [self.formula.map(|(formula, _)| formula), self.computed.map(|(_, formula, _)| formula)];
        formulas.into_iter().flatten().find_map(|formula| match &formula.code {
            Code::Generated { recipe, write } => Some((&recipe[..], *write)),
            Code::File(_) => None,
        })
    }

    /// Binds a formula, to be given values of type `value`. `adjacent` also promises that only one
    /// thread writes to any aligned pack.
    pub fn formula(&mut self, formula: &'a Formula, value: Dtype, adjacent: bool) -> &mut Self {
        self.bind_inputs(formula, Name::Input, adjacent);
        for (at, output) in formula.outputs.iter().enumerate() {
            self.bind_operand(Name::Output(at), output, (formula.updates, true), adjacent);
        }
        if let Code::File(definition) = formula.code {
            self.include(&[definition.source]);
        }
        if formula.explain.is_some() {
            self.reporting(formula.explain.clone()).include(&[&shaders::INDICES]);
        }
        self.formula = Some((formula, value));
        self
    }
}
