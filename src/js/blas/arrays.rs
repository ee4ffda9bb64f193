//! Checks each array against the problem's sizes, and makes the view that the routine works on.

use super::parse::{Given, Parsed};
use crate::array::View;
use crate::blas::call::Problem;
use crate::blas::routine::{Kind, Param, Routine};
use crate::error::Result;
use crate::gpu::Work;
use crate::js::argument::{Class, check_overlap, number_text};
use crate::js::context::Context;
use crate::kernels::Factor;

impl Given<'_> {
    fn shape(&self, problem: &Problem) -> (u32, u32) {
        (self.declared.shape)(problem)
    }

    /// How many lines a matrix has in memory, and how long they are.
    fn lines(&self, problem: &Problem) -> (u32, u32) {
        let (rows, cols) = self.shape(problem);
        if self.column_major && self.declared.has_lines() { (cols, rows) } else { (rows, cols) }
    }

    fn check_leading_dimension(&self, routine: &Routine, problem: &Problem) -> Result {
        let (name, ld, inner) = (self.declared.name, self.declared.step, self.lines(problem).1);
        let side = if self.column_major { "rows" } else { "cols" };
        let has_side = matches!(routine.params, [Param::Side, ..]);
        let least = || match (routine.level(), name) {
            _ if self.declared.kind == Kind::Band => "the number of diagonals".into(),
            (2, _) if self.column_major && problem.m != problem.n => "n in row-major and >= m in column-major".into(),
            (3, "A") if has_side && !problem.right_side => "m".into(),
            (3, "A") if has_side => "n".into(),
            (3, "C") if matches!(routine.params, [Param::Uplo, Param::Trans("trans", _), ..]) => "n".into(),
            (2, _) => "n".into(),
            _ => format!("{side} of {name} as stored"),
        };
        ensure!(
            self.step >= inner.into(),
            "{ld} must be >= {}: it is {}, not {inner} or more",
            least(),
            number_text(self.step)
        );
        Ok(())
    }

    fn check_gpu_matrix(&self, problem: &Problem) -> Result {
        let Some(whole) = self.gpu.as_ref().filter(|_| self.declared.is_matrix()) else { return Ok(()) };
        let (name, ld, (rows, cols)) = (self.declared.name, self.declared.step, self.shape(problem));
        ensure!(self.step == self.value.step, "{ld} must match {name}.lda, which is {}", number_text(self.value.step));
        ensure!(
            whole.rows >= rows && whole.cols >= cols,
            "{name} is too small for the given sizes: it is {} × {}, and {rows} × {cols} is needed",
            whole.rows,
            whole.cols
        );
        Ok(())
    }

    /// The elements of a host array or GPU vector from the first used to the last.
    fn extent(&self, problem: &Problem) -> Result<u64> {
        let needed = match self.lines(problem) {
            (0, _) | (_, 0) => 0.0,
            (outer, inner) => {
                let one = f64::from(outer - 1) * self.step.abs() + f64::from(inner);
                one + f64::from(problem.batch.unwrap_or(1) - 1) * self.stride
            }
        };
        let (name, length) = (self.declared.name, self.value.first as u32);
        ensure!(
            needed <= length.into(),
            "{name} does not have enough elements for the given sizes and {}: it has {length}, and needs {}",
            self.declared.step,
            number_text(needed)
        );
        Ok(needed as u64)
    }

    /// `line` is a vector that holds the array's elements.
    fn arrange(&self, line: &View, problem: &Problem) -> View {
        let (outer, inner) = self.lines(problem);
        // With a single line the step may be anything.
        let step = if outer > 1 && inner > 0 { self.step.abs() as i64 } else { inner.into() };
        let mut view = line.arranged((outer, inner), (step * line.row_stride, line.row_stride));
        if let Some(count @ 2..) = problem.batch {
            view.layers = (count, (self.stride as i64).wrapping_mul(line.row_stride));
        }
        match self.declared.has_lines() {
            false if self.step < 0.0 => view.upside_down(),
            true if self.column_major => view.transposed(),
            _ => view,
        }
    }
}

/// Whether the problem has no elements. Level 2 has its matrix checked even then.
pub fn is_empty(routine: &Routine, parsed: &Parsed) -> Result<bool> {
    let problem = &parsed.call.problem;
    let empty = problem.m == 0 || problem.n == 0 || problem.batch == Some(0);
    if empty && routine.level() == 2 {
        let is_gemv = matches!(routine.params, [Param::Trans(..), ..]);
        for given in parsed.arrays.iter().filter(|given| given.declared.has_lines()) {
            if !is_gemv {
                given.check_leading_dimension(routine, problem)?;
            }
            given.check_gpu_matrix(problem)?;
        }
    }
    Ok(empty)
}

impl Context {
    /// A view of each array. Those of host arrays are of buffers that have yet to be filled.
    pub(super) fn locate(&self, work: &mut Work, routine: &Routine, parsed: &Parsed) -> Result<Vec<View>> {
        let (problem, dtype) = (&parsed.call.problem, parsed.call.dtype);
        let mut extents = Vec::with_capacity(parsed.arrays.len());
        for given in &parsed.arrays {
            if given.declared.has_lines() {
                given.check_leading_dimension(routine, problem)?;
                given.check_gpu_matrix(problem)?;
            }
            extents.push(if given.value.class == Class::Matrix { 0 } else { given.extent(problem)? });
        }
        for (given, extent) in parsed.arrays.iter().zip(&extents).filter(|(given, _)| given.gpu.is_none()) {
            self.check_size(given.declared.name, extent * dtype.bytes())?;
        }
        let mut views = Vec::with_capacity(parsed.arrays.len() + 1);
        for (given, extent) in parsed.arrays.iter().zip(extents) {
            let (rows, cols) = given.shape(problem);
            let view = match &given.gpu {
                Some(whole) if !given.declared.is_matrix() => given.arrange(whole, problem),
                Some(whole) => whole.block(0, 0, rows, cols),
                None => given.arrange(&View::new(work.parcel(extent * dtype.bytes())?, dtype, 1, 1), problem),
            };
            ensure!(
                !given.declared.written || !view.has_overlapping_layers(),
                "strideC must keep the matrices of C apart: with {}, two of them share an element",
                number_text(given.stride)
            );
            let window = view.window();
            self.check_size(given.declared.name, window.end - window.start)?;
            views.push(view);
        }
        check_call_overlap(routine, parsed, &views)?;
        Ok(views)
    }
}

fn check_call_overlap(routine: &Routine, parsed: &Parsed, views: &[View]) -> Result {
    let names = routine
        .params
        .iter()
        .filter_map(|param| if let Param::Scalar(name) | Param::RealScalar(name) = param { Some(*name) } else { None });
    let scalars = names.zip(&parsed.call.scalars).filter_map(|(name, factor)| match factor {
        Factor::OnGpu(view) => Some((name, view, false)),
        Factor::Known(..) => None,
    });
    let arrays =
        parsed.arrays.iter().zip(views).map(|(given, view)| (given.declared.name, view, given.declared.written));
    let out = parsed.answer.iter().filter_map(|answer| Some(("out", answer.out.as_ref()?, true)));
    check_overlap(&scalars.chain(arrays).chain(out).collect::<Vec<_>>(), false)
}
