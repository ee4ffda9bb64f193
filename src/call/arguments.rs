//! Decodes the arguments that pkg-template/arguments.js sends. They come as one list of numbers: for each,
//! its class, how many numbers describe it, and those. The elements of host arrays stay outside wasm memory, and are reached through `Values`.

use std::rc::Rc;

use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

use super::Buffers;
use crate::array::{Axis, Dtype, Tensor, View, shape};
use crate::engine::{Buffer, Engine};
use crate::error::{Code, Error, Result, message_of};

#[wasm_bindgen]
extern "C" {
    /// The class `Arguments` of arguments.js, which describes these methods.
    #[wasm_bindgen(typescript_type = "object")]
    pub type Values;
    #[wasm_bindgen(method)]
    pub fn value(this: &Values, at: usize) -> JsValue;
    #[wasm_bindgen(method, catch)]
    fn summary(this: &Values, at: usize) -> std::result::Result<String, JsValue>;
    #[wasm_bindgen(method, catch)]
    fn bytes(this: &Values, at: usize, count: f64) -> std::result::Result<Uint8Array, JsValue>;
    #[wasm_bindgen(method, catch, js_name = arrayReader)]
    fn array_reader(this: &Values, at: usize, count: f64) -> std::result::Result<Function, JsValue>;
    #[wasm_bindgen(method, js_name = numberReader)]
    pub fn number_reader(this: &Values, dtype: u32) -> Function;
    #[wasm_bindgen(method, js_name = errorCode)]
    fn error_code(this: &Values, at: usize) -> String;
    #[wasm_bindgen(method)]
    pub fn text(this: &Values, at: usize) -> String;
    #[wasm_bindgen(method, js_name = takeSpare)]
    fn take_spare(this: &Values, bytes: f64) -> u32;
    #[wasm_bindgen(method, js_name = addResult)]
    fn add_result(this: &Values, buffer: u32, dtype: u32, shape: &[u32]);

    /// As JavaScript prints it.
    #[wasm_bindgen(js_name = String)]
    pub fn number_text(number: f64) -> String;
}

macro_rules! classes {
    ($($variant:ident),+) => {
        /// What sort of JavaScript value an argument is. The build writes JavaScript's `Kind` from this.
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Class { $($variant),+ }

        impl Class {
            pub const ALL: &[Self] = &[$(Self::$variant),+];
        }
    };
}

classes!(Other, Absent, Number, Flag, Word, Complex, Host, Array, List, Steps);

#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    pub values: &'a Values,
    pub numbers: &'a [f64],
    pub buffers: &'a Buffers,
}

#[derive(Clone, Copy)]
pub struct Argument<'a> {
    all: Arguments<'a>,
    pub at: usize,
    /// Where the numbers of the next argument start.
    end: usize,
    /// The element type of an array or of a complex number.
    pub dtype: Dtype,
    pub content: Content<'a>,
}

/// What is known of an argument of each `Class`.
#[derive(Clone, Copy)]
pub enum Content<'a> {
    Other,
    Absent,
    Number(f64),
    Flag(bool),
    /// A string, with its place in `Word::TEXTS` if it is one of those.
    Word(Option<u8>),
    Complex {
        re: f64,
        im: f64,
    },
    Host {
        length: u32,
    },
    Array(Placed<'a>),
    /// Those of an expression; see operands.rs.
    Steps(&'a [[f64; 2]]),
    /// Its items follow the call's own arguments, from the place `first`.
    List {
        first: usize,
        length: usize,
    },
}

/// Where a GPU array's elements are.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    /// The id of its buffer. Zero once the array is destroyed, and negative if it is on another device.
    buffer: i64,
    origin: i64,
    /// Each size and stride.
    axes: &'a [[f64; 2]],
    /// Its `lda` and its `layout`, by which BLAS checks a matrix.
    pub leading: u32,
    pub is_column_major: bool,
    /// Whether it stands for the vector of its elements, in the order of memory.
    is_flattened: bool,
}

fn decode(class: f64, details: &[f64]) -> (Dtype, Content<'_>) {
    let typed = |code: f64, content| (Dtype::ALL[code as usize], content);
    let plain = |content| (Dtype::F32, content);
    match (Class::ALL[class as usize], details) {
        (Class::Absent, _) => plain(Content::Absent),
        (Class::Number, &[number]) => plain(Content::Number(number)),
        (Class::Flag, &[flag]) => plain(Content::Flag(flag != 0.0)),
        (Class::Word, &[place]) => plain(Content::Word((place >= 0.0).then_some(place as u8))),
        (Class::Complex, &[code, re, im]) => typed(code, Content::Complex { re, im }),
        (Class::Host, &[code, length]) => typed(code, Content::Host { length: length as u32 }),
        (Class::Array, &[code, buffer, origin, leading, column_major, ref axes @ ..]) => {
            let (buffer, origin, leading, axes) = (buffer as i64, origin as i64, leading as u32, axes.as_chunks().0);
            let is_column_major = column_major != 0.0;
            typed(code, Content::Array(Placed { buffer, origin, axes, leading, is_column_major, is_flattened: false }))
        }
        (Class::List, &[first, length]) => plain(Content::List { first: first as usize, length: length as usize }),
        (Class::Steps, steps) => plain(Content::Steps(steps.as_chunks().0)),
        _ => plain(Content::Other),
    }
}

impl Buffers {
    /// The array that is a call's only argument.
    pub fn only_array(&self, values: &Values, numbers: &[f64]) -> Result<Tensor> {
        Arguments { values, numbers, buffers: self }.get(0).tensor("the array")
    }
}

impl<'a> Arguments<'a> {
    /// Where the numbers of the argument after the one that starts here do.
    fn next_start(self, start: usize) -> usize {
        start + 2 + self.numbers[start + 1] as usize
    }

    fn starting_at(self, start: usize, at: usize) -> Argument<'a> {
        let Some(&class) = self.numbers.get(start) else {
            return Argument { all: self, at, end: start, dtype: Dtype::F32, content: Content::Absent };
        };
        let end = self.next_start(start);
        let (dtype, content) = decode(class, &self.numbers[start + 2..end]);
        Argument { all: self, at, end, dtype, content }
    }

    pub fn includes(self, wanted: Class) -> bool {
        let mut start = 0;
        while start < self.numbers.len() && self.numbers[start] != f64::from(wanted as u8) {
            start = self.next_start(start);
        }
        start < self.numbers.len()
    }

    /// Allocates a row-major array. JavaScript owns that from now on, and frees it if the call fails.
    pub fn new_result(self, engine: &Rc<Engine>, shape: &[u32], dtype: Dtype) -> Result<Rc<Buffer>> {
        let bytes = shape::count(shape) * dtype.bytes();
        let spare = engine.is_recording().then(|| self.buffers.get(self.values.take_spare(bytes as f64))).flatten();
        let buffer = spare.map_or_else(|| engine.allocate(bytes), Ok)?;
        self.values.add_result(self.buffers.add(buffer.clone()), dtype as u32, shape);
        Ok(buffer)
    }

    /// Past the last argument, it is absent.
    pub fn get(self, at: usize) -> Argument<'a> {
        let (mut start, mut skipped) = (0, 0);
        while skipped < at && start < self.numbers.len() {
            (start, skipped) = (self.next_start(start), skipped + 1);
        }
        self.starting_at(start, at)
    }
}

impl<'a> Argument<'a> {
    /// The argument after this one.
    pub fn following(&self) -> Self {
        self.all.starting_at(self.end, self.at + 1)
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.content, Content::Absent)
    }

    /// That of a GPU array. Anything else has none.
    pub fn shape(&self) -> Vec<u32> {
        let Content::Array(Placed { axes, is_flattened, .. }) = self.content else { return Vec::new() };
        let sizes = axes.iter().map(|[size, _]| *size as u32);
        if is_flattened { vec![sizes.product()] } else { sizes.collect() }
    }

    pub fn rank(&self) -> usize {
        match self.content {
            Content::Array(Placed { is_flattened: true, .. }) => 1,
            Content::Array(Placed { axes, .. }) => axes.len(),
            _ => 0,
        }
    }

    pub fn is_matrix(&self) -> bool {
        self.rank() == 2
    }

    pub fn number(&self) -> Option<f64> {
        if let Content::Number(number) = self.content { Some(number) } else { None }
    }

    /// The length of a `GpuVector`, if it is one.
    pub fn vector_length(&self) -> Option<u32> {
        (self.rank() == 1).then(|| self.axis_at(0).0)
    }

    /// The length of a host array, if it is one.
    pub fn host_length(&self) -> Option<u32> {
        if let Content::Host { length } = self.content { Some(length) } else { None }
    }

    pub fn is_column_major(&self) -> bool {
        matches!(self.content, Content::Array(Placed { is_column_major: true, .. }))
    }

    /// The items of a list, or else itself.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let (first, length) =
            if let Content::List { first, length } = self.content { (first, length) } else { (self.at, 1) };
        std::iter::successors(Some(self.all.get(first)), |item| Some(item.following())).take(length)
    }

    pub fn error(&self) -> Error {
        let (values, at) = (self.all.values, self.at);
        Error::new(Code::named(&values.error_code(at)), message_of(&values.value(at)))
    }

    /// For "received …".
    pub fn summary(&self) -> String {
        self.all.values.summary(self.at).unwrap_or_default()
    }

    /// Where a GPU array starts. `name` is for messages, here and below.
    fn start(&self, name: &str) -> Result<View> {
        let Content::Array(Placed { buffer, origin, .. }) = self.content else {
            let is_data = matches!(self.content, Content::List { .. } | Content::Host { .. });
            fail!(
                "{name} must be a GPU array; received {}{}",
                self.summary(),
                if is_data { ". Use array(…)" } else { "" }
            );
        };
        ensure!(buffer >= 0, "{name} belongs to a different GPUDevice: arrays cannot be shared across devices");
        let Some(buffer) = self.all.buffers.get(buffer as u32) else {
            fail!(Destroyed, "{name} has been destroyed");
        };
        let mut start = View::new(buffer, self.dtype, 0, 0);
        start.origin = origin;
        start.structure.bounds = self.dtype.has_blocks().then_some((0, start.buffer.used));
        Ok(start)
    }

    /// One of a GPU array's `rank` axes.
    fn axis_at(&self, at: usize) -> Axis {
        match self.content {
            Content::Array(Placed { axes, is_flattened: false, .. }) => (axes[at][0] as u32, axes[at][1] as i64),
            _ => (self.shape()[0], 1),
        }
    }

    pub fn tensor(&self, name: &str) -> Result<Tensor> {
        Ok(Tensor { start: self.start(name)?, axes: (0..self.rank()).map(|at| self.axis_at(at)).collect() })
    }

    /// A `GpuVector` as one column, or a `GpuMatrix`.
    pub fn view(&self, name: &str) -> Result<View> {
        let mut view = self.start(name)?;
        (view.rows, view.row_stride) = self.axis_at(0);
        (view.cols, view.col_stride) = if self.is_matrix() { self.axis_at(1) } else { (1, 1) };
        Ok(self.all.buffers.as_tried(view))
    }

    /// An array of three or more axes, if it has no gaps, as the vector of its elements. Anything else stays as it is.
    pub fn as_vector(self) -> Self {
        let Content::Array(placed @ Placed { axes: [leading @ .., rows, cols], .. }) = self.content else {
            return self;
        };
        let (inner, outer) = if placed.is_column_major { (rows, cols) } else { (cols, rows) };
        let mut step = 1.0;
        let is_dense = [inner, outer].into_iter().chain(leading.iter().rev()).all(|&[size, stride]| {
            let is_next = size <= 1.0 || step == 0.0 || stride == step;
            step *= size;
            is_next
        });
        let is_flattened = is_dense && !leading.is_empty();
        Self { content: Content::Array(Placed { is_flattened, ..placed }), ..self }
    }

    /// The first `count` elements of a host array.
    pub fn bytes(&self, name: &str, count: u64) -> Result<Uint8Array> {
        self.all.values.bytes(self.at, count as f64).map_err(|thrown| refusal(name, &thrown))
    }

    /// A function from new bytes for those elements to a new host array.
    pub fn array_reader(&self, name: &str, count: u64) -> Result<Function> {
        self.all.values.array_reader(self.at, count as f64).map_err(|thrown| refusal(name, &thrown))
    }
}

fn refusal(name: &str, thrown: &JsValue) -> Error {
    Error::new(Code::InvalidArgument, message_of(thrown)).within(name)
}

/// "x", "x and y", "m, n, and k".
pub fn listing(names: &[&str], conjunction: &str) -> String {
    match names {
        [] => String::new(),
        [only] => (*only).into(),
        [first, last] => format!("{first} {conjunction} {last}"),
        [rest @ .., last] => format!("{}, {conjunction} {last}", rest.join(", ")),
    }
}
