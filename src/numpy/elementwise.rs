//! Expressions, conversions and random numbers. The functions that make arrays from nothing are expressions too.

use super::call::{Call, Writes};
use super::tensor::{Shape, Tensor};
use crate::array::Dtype;
use crate::call::{Content, check_number};
use crate::error::Result;
use crate::kernels::Factor;
use crate::kernels::formula::{Input, read};
use crate::math::expression::{Expression, convert};
use crate::math::random::draw;

/// The steps that push a value. JavaScript sends each step as a code and a detail. The codes count through this list
/// and then through `OPERATIONS`. The detail is which hole, the number itself, or where an operation is in the text.
pub const LEAVES: [&str; 4] = ["hole", "number", "row", "col"];
const HOLE: usize = 0;
const NUMBER: usize = 1;
const ROW: usize = 2;
const COLUMN: usize = 3;

/// f32 holds every whole number up to this. An expression whose `row` or `col` goes further is computed in f64.
const F32_INTEGERS: u32 = 1 << 24;

/// What `${…}` holds.
enum Hole {
    Array(Tensor),
    Real(f64),
    Complex(f64, f64),
}

/// A number from a hole is a parameter and not part of the shader, since it may differ at the next call.
fn push_number(expression: &mut Expression, dtype: Dtype, re: f64, im: f64) -> Result {
    check_number(re, dtype).and(check_number(im, dtype))?;
    expression.push(Input::Scalar(Factor::Known(dtype, dtype.encode(re, im))), dtype);
    Ok(())
}

fn check_conversion(from: Dtype, to: Dtype) -> Result {
    ensure!(
        to.is_complex() || !from.is_complex(),
        "a {} cannot hold complex numbers: use re(), im() or abs() in an expression",
        to.name()
    );
    Ok(())
}

/// Takes the result's shape and type, which only the functions that make arrays give, then the count of holes and
/// each of them.
pub fn evaluate(call: &mut Call) -> Result {
    let (given_shape, given_dtype, hole_count) = (call.shape(), call.dtype(), call.count().unwrap_or(0));
    let mut shape = given_shape.unwrap_or(Shape::new(&[]));
    // Arrays from nothing are computed in f64, and rounded once.
    let mut scalar = if given_dtype.is_some() { Dtype::F64 } else { Dtype::F32 };
    let mut holes = Vec::with_capacity(hole_count as usize);
    for at in 1..=hole_count {
        let given = call.argument();
        holes.push(match given.content {
            Content::Number(number) => Hole::Real(number),
            Content::Flag(flag) => Hole::Real(u8::from(flag).into()),
            Content::Complex { re, im } => {
                scalar = scalar.widened(Dtype::C32);
                Hole::Complex(re, im)
            }
            _ => {
                let tensor =
                    call.input(&given, "the value").map_err(|error| error.within(&format!("${{…}} number {at}")))?;
                (shape, scalar) = (shape.broadcast(tensor.shape())?, scalar.widened(tensor.dtype()));
                Hole::Array(tensor)
            }
        });
    }
    let mut stored = given_dtype;
    match (given_shape, &call.out) {
        (Some(given), _) => {
            ensure!(shape == given, "the value must broadcast to shape {given}, but it makes {shape}");
        }
        (None, Some(out)) => {
            let (wanted, dtype) = (out.shape(), out.dtype());
            let fits = shape.broadcast(wanted).is_ok_and(|both| both == wanted);
            ensure!(fits, "the expression has shape {shape}, which does not broadcast to that of out, {wanted}");
            (shape, stored) = (wanted, Some(dtype));
            // Only f64 holds every u32.
            if dtype.is_double() || dtype == Dtype::U32 {
                scalar = scalar.widened(Dtype::F64);
            }
        }
        _ => {}
    }
    call.check_result(shape, stored.unwrap_or(scalar.real()))?;

    let [count, rows, cols] = shape.sizes;
    let uses = |leaf: usize| call.steps.iter().step_by(2).any(|&code| code as usize == leaf);
    let rounds_indices =
        !scalar.is_double() && (uses(ROW) && rows > F32_INTEGERS || uses(COLUMN) && cols > F32_INTEGERS);
    if rounds_indices {
        scalar = scalar.widened(Dtype::F64);
    }
    let mut expression = Expression::new(scalar, count, (rows, cols));
    for &[code, detail] in call.steps.as_chunks().0 {
        match code as usize {
            HOLE => match &holes[detail as usize] {
                Hole::Array(tensor) => expression.push(read(&tensor.spread_over(shape)), tensor.dtype().computed()),
                Hole::Real(number) => push_number(&mut expression, scalar.real(), *number, 0.0)?,
                Hole::Complex(re, im) => push_number(&mut expression, scalar, *re, *im)?,
            },
            NUMBER => check_number(detail, scalar).map(|()| expression.push_constant(detail))?,
            ROW => expression.push(Input::Row, Dtype::U32),
            COLUMN => expression.push(Input::Column, Dtype::U32),
            code => expression
                .apply(&mut call.work, code - LEAVES.len())
                .map_err(|error| error.within(&format!("at character {}", detail as u32 + 1)))?,
        }
    }
    let single = if expression.dtype(0).is_complex() { Dtype::C32 } else { Dtype::F32 };
    let dtype = stored.unwrap_or(if rounds_indices { single } else { expression.dtype(0) });
    check_conversion(expression.dtype(0), dtype)?;
    let Some(out) = call.result(shape, dtype, Writes::InPlace)? else { return Ok(()) };
    expression.store(&mut call.work, 0, &out.view)
}

pub fn astype(call: &mut Call) -> Result {
    let (x, dtype) = (call.tensor("x")?, call.dtype().unwrap_or(Dtype::F32));
    check_conversion(x.dtype(), dtype)?;
    let Some(out) = call.result(x.shape(), dtype, Writes::InPlace)? else { return Ok(()) };
    convert(&mut call.work, &x.view, &out.view)
}

pub fn random(call: &mut Call, is_normal: bool) -> Result {
    let (shape, dtype) = (call.shape().unwrap_or(Shape::new(&[])), call.dtype().unwrap_or(Dtype::F32));
    let is_float = matches!(dtype, Dtype::F32 | Dtype::F64);
    ensure!(is_float, "dtype must be Float32Array or Float64Array; received {}", dtype.name());
    let (given, word) = (call.argument(), |bits: i64| Factor::Known(Dtype::U32, [bits as u32, 0, 0, 0]));
    let seed = match given.number() {
        Some(number) => {
            let is_whole = number.fract() == 0.0 && number.abs() < (1u64 << 53) as f64;
            ensure!(is_whole, "seed must be a safe integer or a GpuVector; received {}", given.summary());
            [word(number as i64), word(number as i64 >> 32)]
        }
        None => {
            let seed = given.element("seed", Dtype::U32)?;
            call.input(&given, "seed")?;
            [Factor::OnGpu(seed), word(0)]
        }
    };
    let Some(out) = call.result(shape, dtype, Writes::Dense)? else { return Ok(()) };
    draw(&mut call.work, is_normal, &seed, &Tensor::dense(&out.view, Shape::new(&[shape.len() as u32])).view)
}
