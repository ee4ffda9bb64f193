//! Runs a map. Each formula that the declarations name has a function of the same name in formulas.rs or network.rs.
//!
//! All its arguments have the type that it computes in. In f32 a u32 is passed as its bits, since f32 cannot hold its value.

use std::cell::Cell;

use super::elements::Elements;
use super::formula::Input;
use super::map::Map;
use super::scalar::{Scalar, for_dtype};
use super::tiles::{Run, TILE, Tile};
use super::{Factor, Formula, formulas, network};
use crate::array::{Band, Dtype, View};
use crate::cpu::{Work, recast};
use crate::error::Result;

/// From the runs of its arguments to those of its results.
pub type Function<T> = fn(&[Run<T>], &[Run<T>]);

/// The body of a `Function`, given what it does for one element.
#[inline(always)]
pub fn apply<T: Copy, const INPUTS: usize, const OUTPUTS: usize>(
    inputs: &[Run<T>],
    outputs: &[Run<T>],
    function: impl Fn([T; INPUTS]) -> [T; OUTPUTS],
) {
    let length = outputs[0].len();
    let inputs: [_; INPUTS] = std::array::from_fn(|at| &inputs[at][..length]);
    let outputs: [_; OUTPUTS] = std::array::from_fn(|at| &outputs[at][..length]);
    for at in 0..length {
        let results = function(std::array::from_fn(|input| inputs[input][at].get()));
        outputs.iter().zip(results).for_each(|(output, result)| output[at].set(result));
    }
}

/// The floats that carry words of a size. Moving a float keeps every bit.
fn carrier(dtype: Dtype) -> Dtype {
    match dtype {
        Dtype::U32 | Dtype::I32 => Dtype::F32,
        Dtype::U32x2 => Dtype::F64,
        Dtype::U32x4 => Dtype::C64,
        other => other,
    }
}

/// The view as a formula in `T` takes it.
fn seen_by<T: Scalar>(view: &View) -> View {
    let mut seen = view.clone();
    if carrier(view.dtype) == T::DTYPE {
        seen.dtype = T::DTYPE;
    }
    seen
}

fn word<T: Scalar>(word: u32) -> T {
    if T::DTYPE == Dtype::F32 { bytemuck::pod_read_unaligned(&word.to_le_bytes()) } else { T::real(word.into()) }
}

pub fn word_of<T: Scalar>(argument: T) -> u32 {
    if T::DTYPE == Dtype::F32 {
        bytemuck::pod_read_unaligned(bytemuck::bytes_of(&argument))
    } else {
        argument.re() as u32
    }
}

enum Source<'a> {
    /// Its register holds it from the start.
    Constant,
    Row,
    Column,
    Elements(Elements<'a>),
}

/// The numbers that a scalar stands for: one, or a pair.
fn numbers_of<T: Scalar>(work: &mut Work, factor: &Factor) -> Result<Vec<T>> {
    let (Factor::Known(dtype, _) | Factor::OnGpu(View { dtype, .. })) = factor;
    Ok(match (factor, dtype) {
        (Factor::OnGpu(pair), Dtype::F32x2) => {
            let both = &pair.to_read(work)?.all::<f32>()[2 * pair.origin as usize..][..2];
            both.iter().map(|number| number.get().to()).collect()
        }
        (_, Dtype::U32) => vec![word(factor.value(work)?.re as u32)],
        _ => vec![T::of(factor.value(work)?)],
    })
}

fn tiles_of(out: &View, band: Band, crosses: bool, visit: &mut dyn FnMut(Tile)) {
    if band == Band::ALL {
        return (0..out.batch.count).flat_map(|matrix| Tile::whole(matrix, out).tiles(crosses)).for_each(visit);
    }
    let rows = out.all_rows().map(|(matrix, row)| Tile::of_row(matrix, row, band.columns(row, out.cols)));
    rows.flat_map(|row| row.tiles(false)).for_each(visit);
}

fn run<T: Scalar>(work: &mut Work, Map { scalar, band, .. }: Map, formula: &Formula) -> Result {
    let (out, name) = (&formula.output().view, formula.code.name());
    let shared = formulas::named::<T>(name).filter(|_| scalar != Dtype::U32);
    let of_f32 = if shared.is_none() && T::DTYPE == Dtype::F32 { network::named(name, scalar) } else { None };
    let views: Vec<_> = formula.operands().map(|operand| seen_by::<T>(&operand.view)).collect();
    let (mut read, written) = (views.iter(), &views[views.len() - formula.outputs.len()..]);
    let (size, mut sources, mut registers) = (out.len().min(TILE.into()) as usize, Vec::new(), Vec::new());
    let mut add = |source, value: T| {
        sources.push(source);
        registers.resize(registers.len() + size, Cell::new(value));
    };
    for input in &formula.inputs {
        match input {
            Input::Scalar(factor) => numbers_of(work, factor)?.into_iter().for_each(|one| add(Source::Constant, one)),
            Input::Row => add(Source::Row, T::zero()),
            Input::Column => add(Source::Column, T::zero()),
            _ => add(Source::Elements(read.next().expect("any other has a view").to_read(work)?), T::zero()),
        }
    }
    for view in written.iter().filter(|_| formula.updates) {
        add(Source::Elements(view.to_read(work)?), T::zero());
    }
    let target = if band == Band::ALL { View::to_replace } else { View::to_write };
    let outputs = written.iter().map(|view| target(view, work)).collect::<Result<Vec<_>>>()?;
    registers.resize(registers.len() + size * outputs.len(), Cell::new(T::zero()));

    let mut runs: Vec<Run<T>> = Vec::new();
    tiles_of(out, band, views.iter().any(View::crosses_rows), &mut |tile| {
        runs.clear();
        runs.extend(registers.chunks(size).map(|register| &register[..tile.len()]));
        for (source, run) in sources.iter().zip(&mut runs) {
            let index = |of: &dyn Fn(u32) -> u32| (0..).zip(*run).for_each(|(at, place)| place.set(word(of(at))));
            match source {
                Source::Constant => {}
                Source::Row => index(&|at| tile.row + at / tile.cols),
                Source::Column => index(&|at| tile.col + at % tile.cols),
                Source::Elements(elements) => *run = elements.get(tile, run),
            }
        }
        let (inputs, results) = runs.split_at(sources.len());
        match (shared, of_f32) {
            (Some(function), _) => function(inputs, results),
            (_, Some(function)) => {
                let runs: Vec<Run<f32>> = runs.iter().map(|run| recast(run)).collect();
                function(&runs[..inputs.len()], &runs[inputs.len()..]);
            }
            _ => unreachable!("the processor lacks the formula {name}"),
        }
        outputs.iter().zip(results).for_each(|(output, result)| output.store(tile, result));
    });
    Ok(())
}

impl Map {
    /// The formula's output runs along its rows.
    pub fn along_rows(self, work: &mut Work, formula: Formula) -> Result {
        if formula.output().view.is_empty() {
            return Ok(());
        }
        for_dtype!(carrier(self.scalar), run(work, self, &formula))
    }
}
