//! The one bridge from views to shaders. A kernel names its operands; the binder decides how
//! their buffers are bound, writes the accessors that the kernel calls, and packs the parameters.
//!
//! For an operand `a`, a kernel may call `load_a(i, j)`, `store_a(i, j, value)`, and for `PACK`
//! elements of a row, `gap` apart, `load_pack_a(i, j, gap)` and `store_pack_a(i, j, gap, values)`.
//! It also has the types `Element_a` and `Pack_a`, and `WIDE_a` if a pack is a single access.
//! For its formula it calls `emit(i, j, value)` or `emit_pack(i, j, gap, values)`.

mod accessors;
mod bindings;
mod glue;
mod operand;
mod types;

use std::fmt::Write;

use self::bindings::{Joint, Slot};
pub use self::operand::Operand;
pub use self::types::{operation_cost, vocabulary};
use super::formula::{Arg, Factor, Formula};
use crate::array::{Band, Dtype, View};
use crate::error::Result;
use crate::gpu::{MAX_PARAMS, Shader, Source, Work, Writes, sources};

sources! {
    GRID = "grid.wgsl";
    STRUCTURE = "structure.wgsl";
    QUANTISED = "quantised.wgsl";
}

const ARG_NAMES: [&str; 12] =
    ["arg0", "arg1", "arg2", "arg3", "arg4", "arg5", "arg6", "arg7", "arg8", "arg9", "arg10", "arg11"];

#[derive(Clone, Copy)]
enum Constant {
    Count(u32),
    Flag(bool),
}

impl Constant {
    fn value(self) -> u32 {
        match self {
            Self::Count(count) => count,
            Self::Flag(flag) => flag.into(),
        }
    }
}

/// One run of a kernel. Constants select a pipeline; parameters do not.
pub struct Launch<'a> {
    variant: &'static str,
    scalar: Dtype,
    pack: u32,
    sources: Vec<&'static Source>,
    constants: Vec<(&'static str, Constant)>,
    params: Vec<(&'static str, u32)>,
    known: Vec<(&'static str, Dtype, [u32; 4])>,
    slots: Vec<Slot<'a>>,
    formula: Option<(&'a Formula, Dtype)>,
    masked: bool,
}

impl<'a> Launch<'a> {
    /// `scalar` picks the vocabulary; `variant` labels the pipeline.
    pub fn new(variant: &'static str, scalar: Dtype, pack: u32, sources: &[&'static Source]) -> Self {
        let mut launch = Self {
            variant,
            scalar,
            pack,
            sources: Vec::with_capacity(12),
            constants: Vec::with_capacity(12),
            params: Vec::with_capacity(12),
            known: Vec::new(),
            slots: Vec::with_capacity(6),
            formula: None,
            masked: false,
        };
        launch.include(vocabulary(scalar)).include(&[&GRID]).include(sources).constant("PACK", pack);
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

    pub fn param(&mut self, name: &'static str, value: u32) -> &mut Self {
        self.params.push((name, value));
        self
    }

    /// The parameters of shaders/band.wgsl.
    pub fn region(&mut self, (rows, cols): (u32, u32), band: Band) -> &mut Self {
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

    /// Binds an input. `adjacent` promises packs that start at multiples of `PACK` with a gap of 1.
    pub fn input(&mut self, name: &'static str, operand: &'a Operand, adjacent: bool) -> &mut Self {
        self.bind_operand(name, operand, (true, false), adjacent)
    }

    pub fn read(&mut self, name: &'static str, view: &'a View, adjacent: bool) -> &mut Self {
        self.bind(name, view, (true, false), adjacent)
    }

    pub fn write(&mut self, name: &'static str, view: &'a View, adjacent: bool) -> &mut Self {
        self.bind(name, view, (false, true), adjacent)
    }

    pub fn update(&mut self, name: &'static str, view: &'a View, adjacent: bool) -> &mut Self {
        self.bind(name, view, (true, true), adjacent)
    }

    /// A kernel reads it with `load_name(0u, 0u)`.
    pub fn scalar(&mut self, name: &'static str, factor: &'a Factor) -> &mut Self {
        match factor {
            Factor::Known(dtype, bits) => self.known.push((name, *dtype, *bits)),
            Factor::OnGpu(view) => _ = self.read(name, view, false),
        }
        self
    }

    fn bind(&mut self, name: &'static str, view: &'a View, (reads, writes): (bool, bool), adjacent: bool) -> &mut Self {
        if view.structure.is_special() {
            self.include(&[&STRUCTURE]);
        } else if view.dtype.digit_bits().is_some() {
            self.include(&[&QUANTISED]);
        }
        self.slots.push(Slot::new(name, view, reads, writes, adjacent.then_some(self.pack)));
        self
    }

    fn bind_operand(
        &mut self,
        name: &'static str,
        operand: &'a Operand,
        access: (bool, bool),
        adjacent: bool,
    ) -> &mut Self {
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

    /// Binds a formula, to be given values of type `value`. `adjacent` also promises that only one
    /// thread writes to any aligned pack.
    pub fn formula(&mut self, formula: &'a Formula, value: Dtype, adjacent: bool) -> &mut Self {
        for (arg, name) in formula.args.iter().zip(ARG_NAMES) {
            if let Arg::Scalar(factor) = arg {
                self.scalar(name, factor);
            } else if let Some(operand) = arg.operand() {
                self.bind_operand(name, operand, (!matches!(arg, Arg::Write(_)), arg.is_output()), adjacent);
            }
        }
        self.formula = Some((formula, value));
        self.include(&[formula.source])
    }

    /// Plans `groups` workgroups of about `group_cost` f32 operations each.
    pub fn run(&mut self, work: &mut Work, groups: u64, group_cost: u64) -> Result {
        let Ok(groups) = u32::try_from(groups) else {
            fail!(TooLarge, "{groups} workgroups is too large for this device");
        };
        if groups == 0 {
            return Ok(());
        }
        let (bindings, cells) = bindings::assign(&mut self.slots, &work.gpu.limits)?;
        let pipeline =
            work.gpu.pipeline(self.key(), &bindings, &|| self.describe(&bindings::declare(&bindings, &cells)))?;

        let mut params = Vec::with_capacity(64);
        params.extend([0, 0]);
        params.extend(self.params.iter().map(|(_, value)| value));
        params.resize(params.len().next_multiple_of(4), 0);
        params.extend(self.known.iter().flat_map(|(.., bits)| bits));
        for slot in &self.slots {
            slot.push_params(&bindings, &mut params);
        }
        debug_assert!(size_of_val(&params[..]) as u64 <= MAX_PARAMS);

        for slot in self.slots.iter().filter(|slot| slot.reads && slot.place.is_some()) {
            work.touch(&slot.view.buffer, true, Writes::Nothing);
        }
        for slot in self.slots.iter().filter(|slot| slot.writes && slot.place.is_some()) {
            let whole = !self.masked && slot.view.covers_buffer();
            work.touch(&slot.view.buffer, false, if whole { Writes::Whole } else { Writes::Part });
        }
        work.dispatch(&pipeline, &bindings, params, groups, group_cost)
    }

    /// Everything that the shader's text depends on. Static strings stand in by their address.
    fn key(&self) -> Vec<u32> {
        let address = |name: &'static str| name.as_ptr() as u32;
        let mut key = Vec::with_capacity(64);
        key.extend([address(self.variant), self.scalar as u32]);
        key.extend(self.sources.iter().map(|source| std::ptr::from_ref(*source) as u32));
        key.extend(self.constants.iter().map(|(_, constant)| constant.value()));
        key.extend(self.known.iter().flat_map(|(name, dtype, _)| [address(name), *dtype as u32]));
        key.extend(self.slots.iter().flat_map(|slot| [address(slot.name), slot.key()]));
        if let Some((formula, value)) = self.formula {
            key.extend([address(formula.function), formula.function.len() as u32, value as u32]);
            key.extend(formula.args.iter().map(glue::key));
        }
        key
    }

    fn describe(&self, bindings: &str) -> (String, Shader) {
        let mut text = format!(
            "alias Scalar = {};\nalias Pack = {};\n",
            types::name(self.scalar),
            types::pack(self.scalar, self.pack)
        );
        for (name, constant) in &self.constants {
            _ = match constant {
                Constant::Count(count) => writeln!(text, "const {name} = {count}u;"),
                Constant::Flag(flag) => writeln!(text, "const {name} = {flag};"),
            };
        }
        text += "struct Params {\n  first_group: u32,\n  end_group: u32,\n";
        for (name, _) in &self.params {
            _ = writeln!(text, "  {name}: u32,");
        }
        for (name, ..) in &self.known {
            _ = writeln!(text, "  {name}: vec4u,");
        }
        let operands = || self.slots.chunk_by(|a, b| a.name == b.name);
        for (part, slot) in operands().flat_map(|parts| parts.iter().enumerate()) {
            let name = accessors::name_of(slot, part);
            _ = writeln!(text, "  {name}: vec4u,");
            if slot.has_form() {
                _ = writeln!(text, "  {name}_form: vec4u,");
            }
        }
        text += "}\n@group(0) @binding(0) var<uniform> params: Params;\n";
        text += bindings;
        for (name, dtype, _) in &self.known {
            text += &accessors::known(name, *dtype);
        }
        for parts in operands() {
            text += &accessors::of(parts, self.pack);
        }
        let mut label = format!("{} {}", self.variant, self.scalar.class());
        if let Some((formula, value)) = self.formula {
            text += &glue::emitters(formula, value, self.pack);
            _ = write!(label, " {}", formula.function);
        }

        let constants = |name: &str| self.constants.iter().find(|known| known.0 == name).map(|known| known.1.value());
        let mut shader = Shader::default();
        shader.append("(generated accessors)", &text, &constants);
        for source in &self.sources {
            shader.append(source.path, source.text, &constants);
        }
        (label, shader)
    }
}
