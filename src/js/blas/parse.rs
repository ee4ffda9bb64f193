//! The checks that come before a quick return: types, options and signs.
//! Callers written for wgblas match phrases of these messages, so their wording is fixed.

use js_sys::Array as JsArray;
use wasm_bindgen::JsCast;

use crate::array::{Dtype, View};
use crate::blas::routine::{Array, Call, Kind, Op, Param, Problem, Routine};
use crate::error::Result;
use crate::js::argument::{Class, Described, listing};
use crate::js::context::Context;

pub const LAYOUTS: [&str; 2] = ["row-major", "column-major"];

pub fn trans_values() -> &'static [&'static str] {
    &["no-transpose", "transpose"]
}

/// An array argument.
pub struct Given {
    pub declared: &'static Array,
    pub value: Described,
    /// The whole array, if it is on the GPU.
    pub gpu: Option<View>,
    pub step: f64,
    pub column_major: bool,
}

pub struct Answer {
    pub key: &'static str,
    pub dtype: Dtype,
    pub out: Option<View>,
}

pub struct Parsed {
    /// Still without its arrays.
    pub call: Call,
    pub arrays: Vec<Given>,
    pub answer: Option<Answer>,
}

fn choice(name: &str, value: &Described, values: &[&str]) -> Result<usize> {
    let text = value.as_string().unwrap_or_default();
    match values.iter().position(|known| *known == text) {
        Some(index) => Ok(index),
        None => fail!("{name} must be '{}'; received {}", values.join("' or '"), value.summary()),
    }
}

fn size_names(routine: &Routine) -> Vec<&'static str> {
    routine.params.iter().filter_map(|param| if let Param::Size(name) = param { Some(*name) } else { None }).collect()
}

fn step_names(routine: &Routine, vectors: bool) -> Vec<&'static str> {
    routine.arrays().filter(|array| array.is_vector() == vectors).map(|array| array.step).collect()
}

fn integer(routine: &Routine, name: &str, value: &Described) -> Result<f64> {
    match value.as_f64() {
        Some(number) if number.fract() == 0.0 => Ok(number),
        _ => {
            let names = [size_names(routine), step_names(routine, true), step_names(routine, false)].concat();
            fail!("{} must be integers; {name} is {}", listing(&names, "and"), value.summary());
        }
    }
}

fn check_step(routine: &Routine, array: &Array, step: f64) -> Result {
    let names = || listing(&step_names(routine, array.is_vector()), "and");
    match array.kind {
        Kind::Vector => {
            ensure!(step != 0.0, "{} must be positive or negative", names());
        }
        Kind::ForwardVector => {
            ensure!(step > 0.0, "{} must be positive", names());
        }
        Kind::Matrix => {
            ensure!(
                step > 0.0 || routine.level() == 2 || !size_names(routine).contains(&"k"),
                "{} must be positive",
                names()
            );
        }
    }
    Ok(())
}

/// Explains a call that has some arrays on the host and some on the GPU.
fn mixture(arrays: &[Given], dtype: Dtype) -> String {
    let names = |wanted: &dyn Fn(&Array) -> bool| {
        arrays.iter().filter(|given| wanted(given.declared)).map(|given| given.declared.name).collect::<Vec<_>>()
    };
    let on_gpu = |name: &str| arrays.iter().any(|given| given.declared.name == name && given.gpu.is_some());
    let class = dtype.class();
    let (vectors, matrices) = (names(&Array::is_vector), names(&|array| !array.is_vector()));
    let inputs = names(&|array| !array.written);
    match (&vectors[..], &matrices[..]) {
        ([x, y], _) if on_gpu(x) != on_gpu(y) => {
            format!("x and y must be the same type: both {class} or both GpuVector")
        }
        ([_, _], [a]) if on_gpu(a) => format!("x and y must be GpuVectors when {a} is a GpuMatrix"),
        ([_, _], [a]) => format!("{a} must be a GpuMatrix when x and y are GpuVectors"),
        ([_], [a]) if on_gpu(a) => format!("x must be a GpuVector when {a} is a GpuMatrix"),
        ([_], [a]) => format!("{a} must be a GpuMatrix when x is a GpuVector"),
        (_, [_, "B"]) => format!("A and B must both be GpuMatrix or both be {class}"),
        _ if !on_gpu("C") => format!("C must be a GpuMatrix when {} is a GpuMatrix", listing(&inputs, "or")),
        _ if inputs.len() == 1 => "A must be a GpuMatrix when C is a GpuMatrix".into(),
        _ => "A and B must be GpuMatrix when C is a GpuMatrix".into(),
    }
}

impl Context {
    pub(super) fn parse(&self, routine: &'static Routine, dtype: Dtype, args: &JsArray) -> Result<Parsed> {
        let mut taken = 0;
        let mut next = || -> Described {
            taken += 1;
            args.get(taken - 1).unchecked_into()
        };
        let level = routine.level();
        let (mut problem, mut m) = (Problem::default(), None);
        let (mut scalars, mut arrays, mut answer) = (Vec::new(), Vec::new(), None);
        for param in routine.params {
            let value = next();
            match param {
                Param::Trans(name) => {
                    let op = [Op::None, Op::Transpose][choice(name, &value, trans_values())?];
                    *if *name == "transB" { &mut problem.trans_b } else { &mut problem.trans } = op;
                }
                Param::Size(name) => {
                    let size = integer(routine, name, &value)?;
                    ensure!(size >= 0.0 || level == 1, "{} must be non-negative", listing(&size_names(routine), "and"));
                    // Saturates. No array is that long, so the checks of length refuse it.
                    let size = size as u32;
                    match *name {
                        "m" => m = Some(size),
                        "n" => problem.n = size,
                        _ => problem.k = size,
                    }
                }
                Param::Scalar(name) => scalars.push(self.factor(name, &value, dtype)?),
                Param::Array(declared) => {
                    let step = integer(routine, declared.step, &next())?;
                    check_step(routine, declared, step)?;
                    arrays.push(self.given(declared, value, step, dtype)?);
                }
                Param::Answer(key) => {
                    let out = (!value.is_undefined()).then(|| self.element("out", &value, dtype)).transpose()?;
                    answer = Some(Answer { key, dtype, out });
                }
            }
        }
        problem.m = m.unwrap_or(problem.n);

        let layout = next();
        if level > 1 && !layout.is_undefined() && choice("layout", &layout, &LAYOUTS)? == 1 {
            arrays.iter_mut().filter(|given| given.gpu.is_none()).for_each(|given| given.column_major = true);
        }
        let on_gpu = arrays.iter().filter(|given| given.gpu.is_some()).count();
        ensure!(on_gpu == 0 || on_gpu == arrays.len(), "{}", mixture(&arrays, dtype));
        Ok(Parsed { call: Call { dtype, problem, scalars, arrays: Vec::new() }, arrays, answer })
    }

    fn given(&self, declared: &'static Array, value: Described, step: f64, dtype: Dtype) -> Result<Given> {
        let (name, host) = (declared.name, dtype.class());
        let (class, gpu_class) =
            if declared.is_vector() { (Class::Vector, "GpuVector") } else { (Class::Matrix, "GpuMatrix") };
        let found = value.class();
        if found != class {
            ensure!(
                found == Class::Host && value.dtype() == dtype,
                "{name} must be a {host} or {gpu_class}; received {}",
                value.summary()
            );
            return Ok(Given { declared, value, gpu: None, step, column_major: false });
        }
        let view = self.view(name, &value)?;
        ensure!(view.dtype == dtype, "{name} must be a {host}-backed {gpu_class}; received {}", value.summary());
        Ok(Given { declared, column_major: value.column_major(), value, gpu: Some(view), step })
    }
}
