//! The checks that come before a quick return: types, options and signs.
//! Callers written for wgblas match phrases of these messages, so their wording is fixed.

use super::mixture::mixture;
use super::thrown;
use crate::array::{Band, Dtype, View};
use crate::blas::call::{Call, Op, Problem};
use crate::blas::routine::{ANY_OP, Array, Kind, Param, Routine};
use crate::error::Result;
use crate::js::argument::{Argument, Arguments, Class, WORDS, listing};
use crate::js::context::Context;
use crate::kernels::Factor;

/// An array argument.
pub struct Given<'a> {
    pub declared: &'static Array,
    pub value: Argument<'a>,
    /// The whole array, if it is on the GPU.
    pub gpu: Option<View>,
    pub step: f64,
    /// Between the matrices of a batch.
    pub stride: f64,
    pub column_major: bool,
}

pub struct Answer {
    pub key: &'static str,
    pub dtype: Dtype,
    pub out: Option<View>,
}

pub struct Parsed<'a> {
    /// Still without its arrays.
    pub call: Call,
    pub arrays: Vec<Given<'a>>,
    pub answer: Option<Answer>,
}

/// An option's name, and the places of its values in `WORDS`.
pub type Choice = (&'static str, &'static [usize]);

pub const LAYOUT: Choice = ("layout", &[9, 10]);

pub fn choice_of(param: &Param, dtype: Dtype) -> Option<Choice> {
    Some(match param {
        Param::Trans(name, ANY_OP) if dtype.is_complex() => (name, &[0, 1, 2]),
        Param::Trans(name, [_, Op::Adjoint]) => (name, &[0, 2]),
        Param::Trans(name, _) => (name, &[0, 1]),
        Param::Uplo => ("uplo", &[3, 4]),
        Param::Diag => ("diag", &[5, 6]),
        Param::Side => ("side", &[7, 8]),
        _ => return None,
    })
}

pub fn words((_, places): Choice) -> Vec<&'static str> {
    places.iter().map(|&place| WORDS[place]).collect()
}

fn choose(choice: Choice, value: &Argument) -> Result<&'static str> {
    match choice.1.iter().find(|&&place| value.class == Class::Word && value.first == place as f64) {
        Some(&place) => Ok(WORDS[place]),
        None => fail!("{} must be '{}'; received {}", choice.0, words(choice).join("' or '"), value.summary()),
    }
}

fn size_names(routine: &Routine) -> Vec<&'static str> {
    routine.params.iter().filter_map(|param| if let Param::Size(name) = param { Some(*name) } else { None }).collect()
}

fn step_names(routine: &Routine, wanted: fn(&Array) -> bool) -> Vec<&'static str> {
    routine.arrays().filter(|array| wanted(array)).map(|array| array.step).collect()
}

fn integer(routine: &Routine, name: &str, value: &Argument) -> Result<f64> {
    match value.number() {
        Some(number) if number.fract() == 0.0 => Ok(number),
        _ => {
            let names =
                [size_names(routine), step_names(routine, Array::is_vector), step_names(routine, Array::has_lines)]
                    .concat();
            fail!("{} must be integers; {name} is {}", listing(&names, "and"), value.summary());
        }
    }
}

fn check_step(routine: &Routine, array: &Array, step: f64) -> Result {
    let names = |wanted| listing(&step_names(routine, wanted), "and");
    if array.is_vector() {
        let forward = array.kind == Kind::ForwardVector;
        let either = if forward { "" } else { " or negative" };
        ensure!(step > 0.0 || (step < 0.0 && !forward), "{} must be positive{either}", names(Array::is_vector));
    } else {
        ensure!(
            step > 0.0 || routine.level() == 2 || !size_names(routine).contains(&"k"),
            "{} must be positive",
            names(Array::has_lines)
        );
    }
    Ok(())
}

/// rotm's matrix, column by column, or nothing for the identity.
fn rotation(args: Arguments, value: &Argument, dtype: Dtype) -> Result<Option<[f64; 4]>> {
    let fits = value.class == Class::Host && value.dtype == dtype && value.first == 5.0;
    ensure!(fits, "param must be a {} of length 5; received {}", dtype.class(), value.summary());
    let bytes = args.values.bytes(value.at, 5.0).map_err(thrown("param"))?.to_vec();
    let [flag, h11, h21, h12, h22] = std::array::from_fn(|at| match dtype {
        Dtype::F64 => bytes.as_chunks().0.get(at).map_or(f64::NAN, |bytes| f64::from_le_bytes(*bytes)),
        _ => bytes.as_chunks().0.get(at).map_or(f64::NAN, |bytes| f32::from_le_bytes(*bytes).into()),
    });
    match flag {
        -2.0 => Ok(None),
        -1.0 => Ok(Some([h11, h21, h12, h22])),
        0.0 => Ok(Some([1.0, h21, h12, 1.0])),
        1.0 => Ok(Some([h11, -1.0, 1.0, h22])),
        _ => fail!("param[0] (flag) must be one of -2, -1, 0, or 1"),
    }
}

impl Context {
    pub(super) fn parse<'a>(&self, routine: &'static Routine, dtype: Dtype, args: Arguments<'a>) -> Result<Parsed<'a>> {
        let mut taken = 0;
        let mut next = || {
            taken += 1;
            args.get(taken - 1)
        };
        let level = routine.level();
        let (mut problem, mut m, mut diagonals) = (Problem::default(), None, (0, 0));
        let (mut scalars, mut arrays, mut answer) = (Vec::with_capacity(2), Vec::with_capacity(3), None);
        for param in routine.params {
            let value = next();
            let word = choice_of(param, dtype).map_or(Ok(""), |choice| choose(choice, &value))?;
            match param {
                Param::Trans("transB", _) => problem.trans_b = ANY_OP[value.first as usize],
                Param::Trans(..) => problem.trans = ANY_OP[value.first as usize],
                Param::Uplo => problem.band = if word == "lower" { Band::LOWER } else { Band::UPPER },
                Param::Diag => problem.unit = word == "unit",
                Param::Side => problem.right_side = word == "right",
                Param::Size(name) => {
                    let size = integer(routine, name, &value)?;
                    ensure!(size >= 0.0 || level == 1, "{} must be non-negative", listing(&size_names(routine), "and"));
                    // Saturates. No array is that long, so the checks of length refuse it.
                    let size = size as u32;
                    match *name {
                        "m" => m = Some(size),
                        "n" => problem.n = size,
                        "batchCount" => problem.batch = Some(size),
                        "kl" => diagonals.0 = size,
                        "ku" => diagonals.1 = size,
                        _ => {
                            (problem.k, diagonals) = (size, if problem.band.is_lower() { (size, 0) } else { (0, size) })
                        }
                    }
                }
                Param::Scalar(name) => scalars.push(self.factor(name, &value, dtype)?),
                Param::RealScalar(name) => scalars.push(self.factor(name, &value, dtype.real())?),
                Param::Rotation => match rotation(args, &value, dtype)? {
                    Some(matrix) => scalars.extend(matrix.map(|h| Factor::real(dtype, h))),
                    None => problem.n = 0,
                },
                Param::Array(declared) => {
                    let step =
                        if declared.kind == Kind::Packed { 1.0 } else { integer(routine, declared.step, &next())? };
                    check_step(routine, declared, step)?;
                    let mut given = self.given(declared, value, step, dtype)?;
                    if let Kind::Batch(name) = declared.kind {
                        let value = next();
                        given.stride = value.number().filter(|stride| stride.fract() == 0.0).unwrap_or(-1.0);
                        ensure!(
                            given.stride >= 0.0,
                            "{name} must be a non-negative integer; received {}",
                            value.summary()
                        );
                    }
                    arrays.push(given);
                }
                Param::Answer(key, type_of) => {
                    let dtype = type_of(dtype);
                    let out = (value.class != Class::Absent).then(|| self.element("out", &value, dtype)).transpose()?;
                    answer = Some(Answer { key, dtype, out });
                }
            }
        }
        problem.m = m.unwrap_or(problem.n);

        let layout = next();
        if level > 1 && layout.class != Class::Absent && choose(LAYOUT, &layout)? == "column-major" {
            arrays
                .iter_mut()
                .filter(|given| given.value.class != Class::Matrix)
                .for_each(|given| given.column_major = true);
        }
        if let Some(matrix) = arrays.iter().find(|given| !given.declared.is_vector()) {
            (problem.storage, problem.column_major) = (matrix.declared.kind, matrix.column_major);
        }
        if problem.storage == Kind::Band {
            problem.band = Band::around(diagonals.0, diagonals.1);
        }
        let on_gpu = arrays.iter().filter(|given| given.gpu.is_some()).count();
        ensure!(on_gpu == 0 || on_gpu == arrays.len(), "{}", mixture(&arrays, dtype));
        Ok(Parsed { call: Call { dtype, problem, scalars, arrays: Vec::new() }, arrays, answer })
    }

    fn given<'a>(&self, declared: &'static Array, value: Argument<'a>, step: f64, dtype: Dtype) -> Result<Given<'a>> {
        let (name, host) = (declared.name, dtype.class());
        let (class, gpu_class) =
            if declared.is_matrix() { (Class::Matrix, "GpuMatrix") } else { (Class::Vector, "GpuVector") };
        if value.class != class {
            let fits = value.class == Class::Host && value.dtype == dtype;
            ensure!(fits, "{name} must be a {host} or {gpu_class}; received {}", value.summary());
            return Ok(Given { declared, value, gpu: None, step, stride: 0.0, column_major: false });
        }
        let view = self.view(name, &value)?;
        ensure!(view.dtype == dtype, "{name} must be a {host}-backed {gpu_class}; received {}", value.summary());
        Ok(Given { declared, column_major: value.column_major, value, gpu: Some(view), step, stride: 0.0 })
    }
}
