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
    fn add_result(this: &Values, key: &str, buffer: u32, dtype: u32, rank: usize, first: u32, second: u32, third: u32);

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
    pub class: Class,
    pub dtype: Dtype,
    /// A number, flag or word; a real part; the rows of an array; the length of a list.
    pub first: f64,
    /// An imaginary part; the columns of an array; where a list's items are.
    pub second: f64,
    origin: f64,
    /// A vector's stride or a matrix's leading dimension. A batch has no gaps, so here it has its count instead.
    pub step: f64,
    pub column_major: bool,
    /// The id of its buffer. Zero once an array is destroyed, and negative if it is on another device.
    buffer: f64,
}

impl<'a> Arguments<'a> {
    pub fn includes(self, class: Class) -> bool {
        self.numbers.as_chunks::<8>().0.iter().any(|numbers| numbers[0] == f64::from(class as u8))
    }

    /// Gives JavaScript a new row-major array of one to three sizes. It owns that from now on, and frees it if the
    /// call fails.
    pub fn hand_over(self, key: &str, buffer: &Rc<Buffer>, dtype: Dtype, sizes: &[u32]) {
        let size = |axis: usize| sizes.get(axis).copied().unwrap_or(1);
        let id = self.buffers.add(buffer.clone());
        self.values.add_result(key, id, dtype as u32, sizes.len(), size(0), size(1), size(2));
    }

    pub fn get(self, at: usize) -> Argument<'a> {
        let absent = [Class::Absent as u8 as f64, 0., 0., 0., 0., 0., 0., 0.];
        let [class, dtype, first, second, origin, step, column_major, buffer] =
            *self.numbers.as_chunks().0.get(at).unwrap_or(&absent);
        let (class, dtype) = (Class::ALL[class as usize], Dtype::ALL[dtype as usize]);
        Argument { all: self, at, class, dtype, first, second, origin, step, column_major: column_major != 0.0, buffer }
    }
}

impl<'a> Argument<'a> {
    pub fn number(&self) -> Option<f64> {
        (self.class == Class::Number).then_some(self.first)
    }

    /// The items of a list, or else itself.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let (start, count) =
            if self.class == Class::List { (self.second as usize, self.first as usize) } else { (self.at, 1) };
        (start..start + count).map(move |at| self.all.get(at))
    }

    /// For "received …".
    pub fn summary(&self) -> String {
        self.all.values.summary(self.at).unwrap_or_default()
    }

    /// The whole of a GPU array. `name` is for messages, here and below.
    pub fn view(&self, name: &str) -> Result<View> {
        ensure!(self.buffer >= 0.0, "{name} belongs to a different GPUDevice: arrays cannot be shared across devices");
        let Some(buffer) = self.all.buffers.get(self.buffer as u32) else {
            fail!(Destroyed, "{name} has been destroyed");
        };
        let mut view = View::new(buffer, self.dtype, self.first as u32, self.second as u32);
        view.origin = self.origin as i64;
        view.structure.bounds = self.dtype.has_blocks().then_some((0, view.buffer.used));
        let mut step = self.step as i64;
        if self.class == Class::Batch {
            view.batch = Batch::new(self.step as u32, view.len() as i64);
            step = (if self.column_major { view.rows } else { view.cols }).into();
        }
        (view.row_stride, view.col_stride) = if self.column_major { (1, step) } else { (step, 1) };
        #[cfg(feature = "development")]
        if let Some(&count) = self.all.buffers.batch_counts.borrow().get(&view.buffer.id) {
            view.batch = Batch::new(count, (view.buffer.used / self.dtype.bytes()) as i64 / i64::from(count));
        }
        Ok(view)
    }

    /// A batch as the vector of its elements, in the order of memory. Anything else stays as it is.
    pub fn as_vector(self) -> Self {
        let (class, first) = (Class::Vector, self.step * self.first * self.second);
        match self.class {
            Class::Batch => Self { class, first, second: 1.0, step: 1.0, column_major: false, ..self },
            _ => self,
        }
    }

    /// A row-major batch as the matrix of all its rows. Anything else stays as it is.
    pub fn as_rows(self) -> Self {
        match (self.class, self.column_major) {
            (Class::Batch, false) => {
                Self { class: Class::Matrix, first: self.step * self.first, step: self.second, ..self }
            }
            _ => self,
        }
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
