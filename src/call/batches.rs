//! How `nn` takes a `GpuBatch`: as the matrix of all its rows, unless the option `axis` says that its lines run another way.

use super::{Argument, Array, Call, Content, Kind};
use crate::error::Result;

/// Which way the lines of a call's arrays run.
#[derive(Clone, Copy, PartialEq)]
pub enum Lines {
    Rows,
    /// Down each matrix.
    Columns,
    /// From each matrix of a batch to the next.
    AcrossMatrices,
}

impl Argument<'_> {
    fn batch_shape(&self) -> Option<[u32; 3]> {
        if let Content::Batch { count, rows, cols, .. } = self.content { Some([count, rows, cols]) } else { None }
    }
}

impl Call<'_> {
    /// Reads the option `axis`, which counts the axes of the first argument as NumPy does.
    pub(super) fn lines(&self) -> Result<Lines> {
        let place = self.export.params().iter().position(|param| matches!(param.kind, Kind::Axis));
        let Some(given) = place.map(|at| self.args.get(at)).filter(|given| !given.is_absent()) else {
            return Ok(Lines::Rows);
        };
        let rank: i32 = if self.args.get(0).batch_shape().is_some() { 3 } else { 2 };
        let Some(axis) = (-rank..rank).find(|&axis| given.number() == Some(axis.into())) else {
            fail!("axis must be an integer from -{rank} to {}; received {}", rank - 1, given.summary());
        };
        Ok([Lines::Rows, Lines::Columns, Lines::AcrossMatrices][(rank - 1 - axis.rem_euclid(rank)) as usize])
    }

    /// As matrices of all their rows, batches of 2 × 3 and of 3 × 2 rows would pass for the same.
    pub(super) fn check_batches(&self) -> Result {
        let lines = self.lines()?;
        let mut earlier: Vec<(&str, Argument, [u32; 3])> = Vec::new();
        for (at, param) in self.export.params().iter().enumerate() {
            for given in self.args.get(at).items() {
                let (name, first) = (param.name, self.args.get(0));
                ensure!(
                    lines == Lines::Rows
                        || !given.is_matrix() && given.batch_shape().is_none()
                        || given.batch_shape() == first.batch_shape(),
                    "{name} must have the shape of {}, which is {}; received {}",
                    self.export.params()[0].name,
                    first.summary(),
                    given.summary()
                );
                let Some(shape @ [count, rows, _]) = given.batch_shape() else { continue };
                ensure!(
                    !given.is_column_major(),
                    "{name} must not be a column-major or transposed GpuBatch. For a copy that is not, use astype({name}, {name}.dtype)"
                );
                for (other_name, other, [other_count, other_rows, _]) in &earlier {
                    ensure!(
                        count == *other_count
                            || u64::from(count) * u64::from(rows) != u64::from(*other_count) * u64::from(*other_rows),
                        "{name} must have as many matrices as {other_name}, which is {}; received {}",
                        other.summary(),
                        given.summary()
                    );
                }
                earlier.push((name, given, shape));
            }
        }
        Ok(())
    }

    /// Rearranges what `as_rows` made of a batch, so that the call's lines are its rows or its columns.
    pub(super) fn arrange(&self, array: Array, given: &Argument) -> Result<Array> {
        let Some([count, rows, cols]) = given.batch_shape() else { return Ok(array) };
        let (row, matrix) = (i64::from(cols), i64::from(rows) * i64::from(cols));
        Ok(match self.lines()? {
            Lines::Rows => array,
            Lines::Columns => Array {
                view: array.view.with_axes([(count, matrix), (rows, row), (cols, 1)]),
                side_by_side: count,
                ..array
            },
            Lines::AcrossMatrices => Array { view: array.view.arranged((count, matrix as u32), (matrix, 1)), ..array },
        })
    }
}
