//! Decodes the arguments that pkg-template/arguments.js sends. They come as one list of numbers, eight for
//! each. The elements of host arrays stay outside wasm memory, and are reached through `Values`.

use std::rc::Rc;

use js_sys::{Function, Uint8Array};
use wasm_bindgen::prelude::*;

use super::Buffers;
use crate::array::{Batch, Dtype, View};
use crate::error::{Code, Error, Result};
use crate::gpu::{Buffer, message_of};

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
    #[wasm_bindgen(method, js_name = addResult)]
    fn add_result(this: &Values, buffer: u32, dtype: u32, rank: usize, first: u32, second: u32, third: u32);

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

classes!(Other, Absent, Number, Flag, Word, Complex, Host, Vector, Matrix, Batch, List);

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
    /// The element type of an array or of a complex number.
    pub dtype: Dtype,
    pub content: Content,
}

/// What is known of an argument of each `Class`.
#[derive(Clone, Copy)]
pub enum Content {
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
    Vector {
        start: Start,
        length: u32,
        stride: i64,
    },
    /// `leading` is the distance from one row to the next, or from column to column if it is column-major.
    Matrix {
        start: Start,
        rows: u32,
        cols: u32,
        column_major: bool,
        leading: u32,
    },
    /// Matrices that lie end to end, without gaps.
    Batch {
        start: Start,
        rows: u32,
        cols: u32,
        column_major: bool,
        count: u32,
    },
    /// Its items follow the call's own arguments, from the place `first`.
    List {
        first: usize,
        length: usize,
    },
}

/// Where a GPU array's first element is.
#[derive(Clone, Copy)]
pub struct Start {
    /// The id of its buffer. Zero once the array is destroyed, and negative if it is on another device.
    buffer: i64,
    origin: i64,
}

/// The numbers that describe one argument.
const NUMBERS_EACH: usize = 8;

impl Content {
    fn decode([class, _, first, second, origin, step, column_major, buffer]: [f64; NUMBERS_EACH]) -> Self {
        let start = Start { buffer: buffer as i64, origin: origin as i64 };
        let (rows, cols, column_major) = (first as u32, second as u32, column_major != 0.0);
        match Class::ALL[class as usize] {
            Class::Other => Self::Other,
            Class::Absent => Self::Absent,
            Class::Number => Self::Number(first),
            Class::Flag => Self::Flag(first != 0.0),
            Class::Word => Self::Word((first >= 0.0).then_some(first as u8)),
            Class::Complex => Self::Complex { re: first, im: second },
            Class::Host => Self::Host { length: rows },
            Class::Vector => Self::Vector { start, length: rows, stride: step as i64 },
            Class::Matrix => Self::Matrix { start, rows, cols, column_major, leading: step as u32 },
            Class::Batch => Self::Batch { start, rows, cols, column_major, count: step as u32 },
            Class::List => Self::List { first: second as usize, length: first as usize },
        }
    }
}

impl<'a> Arguments<'a> {
    pub fn includes(self, class: Class) -> bool {
        self.numbers.as_chunks::<NUMBERS_EACH>().0.iter().any(|numbers| numbers[0] == f64::from(class as u8))
    }

    /// Gives JavaScript a new row-major array of one to three sizes. It owns that from now on, and frees it if the
    /// call fails.
    pub fn hand_over(self, buffer: &Rc<Buffer>, dtype: Dtype, sizes: &[u32]) {
        let size = |axis: usize| sizes.get(axis).copied().unwrap_or(1);
        let id = self.buffers.add(buffer.clone());
        self.values.add_result(id, dtype as u32, sizes.len(), size(0), size(1), size(2));
    }

    /// Past the last argument, it is absent.
    pub fn get(self, at: usize) -> Argument<'a> {
        let (dtype, content) = match self.numbers.as_chunks::<NUMBERS_EACH>().0.get(at) {
            Some(&numbers @ [_, dtype, ..]) => (dtype as usize, Content::decode(numbers)),
            None => (0, Content::Absent),
        };
        Argument { all: self, at, dtype: Dtype::ALL[dtype], content }
    }
}

impl<'a> Argument<'a> {
    pub fn is_absent(&self) -> bool {
        matches!(self.content, Content::Absent)
    }

    pub fn is_matrix(&self) -> bool {
        matches!(self.content, Content::Matrix { .. })
    }

    pub fn number(&self) -> Option<f64> {
        if let Content::Number(number) = self.content { Some(number) } else { None }
    }

    /// The length of a `GpuVector`, if it is one.
    pub fn vector_length(&self) -> Option<u32> {
        if let Content::Vector { length, .. } = self.content { Some(length) } else { None }
    }

    /// The length of a host array, if it is one.
    pub fn host_length(&self) -> Option<u32> {
        if let Content::Host { length } = self.content { Some(length) } else { None }
    }

    pub fn is_column_major(&self) -> bool {
        matches!(self.content, Content::Matrix { column_major: true, .. } | Content::Batch { column_major: true, .. })
    }

    /// The items of a list, or else itself.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let (first, length) =
            if let Content::List { first, length } = self.content { (first, length) } else { (self.at, 1) };
        (first..first + length).map(move |at| self.all.get(at))
    }

    /// For "received …".
    pub fn summary(&self) -> String {
        self.all.values.summary(self.at).unwrap_or_default()
    }

    /// The whole of a GPU array. `name` is for messages, here and below.
    pub fn view(&self, name: &str) -> Result<View> {
        let (Start { buffer, origin }, (rows, cols), step, count) = match self.content {
            Content::Vector { start, length, stride } => (start, (length, 1), stride, None),
            Content::Matrix { start, rows, cols, leading, .. } => (start, (rows, cols), leading.into(), None),
            Content::Batch { start, rows, cols, column_major, count } => {
                (start, (rows, cols), (if column_major { rows } else { cols }).into(), Some(count))
            }
            _ => fail!("{name} must be a GPU array; received {}", self.summary()),
        };
        ensure!(buffer >= 0, "{name} belongs to a different GPUDevice: arrays cannot be shared across devices");
        let Some(buffer) = self.all.buffers.get(buffer as u32) else {
            fail!(Destroyed, "{name} has been destroyed");
        };
        let mut view = View::new(buffer, self.dtype, rows, cols);
        view.origin = origin;
        view.structure.bounds = self.dtype.has_blocks().then_some((0, view.buffer.used));
        if let Some(count) = count {
            view.batch = Batch::new(count, view.len() as i64);
        }
        (view.row_stride, view.col_stride) = if self.is_column_major() { (1, step) } else { (step, 1) };
        #[cfg(feature = "development")]
        if let Some(&count) = self.all.buffers.batch_counts.borrow().get(&view.buffer.id) {
            view.batch = Batch::new(count, (view.buffer.used / self.dtype.bytes()) as i64 / i64::from(count));
        }
        Ok(view)
    }

    /// A batch as the vector of its elements, in the order of memory. Anything else stays as it is.
    pub fn as_vector(self) -> Self {
        let Content::Batch { start, rows, cols, count, .. } = self.content else { return self };
        let length = count.saturating_mul(rows).saturating_mul(cols);
        Self { content: Content::Vector { start, length, stride: 1 }, ..self }
    }

    /// A row-major batch as the matrix of all its rows. Anything else stays as it is.
    pub fn as_rows(self) -> Self {
        let Content::Batch { start, rows, cols, count, column_major: false } = self.content else { return self };
        let rows = count.saturating_mul(rows);
        Self { content: Content::Matrix { start, rows, cols, column_major: false, leading: cols }, ..self }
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
