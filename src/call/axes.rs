//! Reads the option `axis`, and sees an array of any rank as the matrix that a declared shape speaks of. That is the
//! matrix of all its rows, unless `axis` says that its lines run another way.

use super::{Argument, Array, Call, Kind};
use crate::array::{Tensor, shape};
use crate::error::Result;

impl Argument<'_> {
    /// The axis that this names. Negative ones count from the end.
    pub(super) fn axis(&self, shape: &[u32]) -> Result<usize> {
        let rank = shape.len() as i32;
        let Some(axis) = (-rank..rank).find(|&axis| self.number() == Some(axis.into())) else {
            let (last, shape) = (rank - 1, shape::shown(shape));
            fail!("axis must be an integer from -{rank} to {last}, for shape {shape}; received {}", self.summary());
        };
        Ok(axis.rem_euclid(rank) as usize)
    }

    /// Those of a list, in which none may come twice.
    pub(super) fn axes(self, shape: &[u32]) -> Result<Vec<u32>> {
        let mut axes = Vec::new();
        for item in self.items() {
            let axis = item.axis(shape)? as u32;
            ensure!(!axes.contains(&axis), "axis names axis {axis} twice, for shape {}", shape::shown(shape));
            axes.push(axis);
        }
        Ok(axes)
    }
}

impl Call<'_> {
    /// The axis of the first argument that the call's lines run along, unless that is the last. A vector is one row.
    pub(super) fn crossing_axis(&self) -> Result<Option<usize>> {
        let place = self.export.params().iter().position(|param| matches!(param.kind, Kind::Axis));
        let Some(given) = place.map(|at| self.args.get(at)).filter(|given| !given.is_absent()) else { return Ok(None) };
        let mut shape = self.args.get(0).shape();
        while shape.len() < 2 {
            shape.insert(0, 1);
        }
        Ok(Some(given.axis(&shape)?).filter(|axis| axis + 1 < shape.len()))
    }

    /// As matrices of all their rows, arrays of 2 × 3 and of 3 × 2 rows would pass for the same.
    pub(super) fn check_leading_axes(&self, name: &str, given: &Argument) -> Result {
        if given.rank() < 2 || given.is_matrix() && self.args.get(0).rank() < 3 {
            return Ok(());
        }
        let (first_name, first, own) = (self.export.params()[0].name, self.args.get(0), given.shape());
        ensure!(
            self.crossing_axis()?.is_none() || own == first.shape(),
            "{name} must have the shape of {first_name}, which is {}; received {}",
            first.summary(),
            given.summary()
        );
        let rows = &own[..own.len() - 1];
        for (param, value) in self.params().filter(|_| rows.len() > 1) {
            for other in value.arrays().iter().map(|array| array.tensor.shape()) {
                let other_rows = &other[..other.len() - 1];
                ensure!(
                    other_rows.len() < 2 || other_rows == rows || shape::count(other_rows) != shape::count(rows),
                    "{name} must have the leading axes of {}, whose shape is {}; received {}",
                    param.name,
                    shape::shown(&other),
                    given.summary()
                );
            }
        }
        Ok(())
    }

    pub(super) fn as_matrix(&self, tensor: Tensor) -> Result<Array> {
        let rank = tensor.rank();
        let crossing = if rank > 2 { self.crossing_axis()? } else { None };
        let cuts = crossing.map_or([0, (rank - 1).max(1)], |axis| [axis, axis + 1]);
        // One that cannot be cut so will get a stand-in. Until then only the sizes of its view count.
        let dense = || Tensor::dense(&tensor.start, &tensor.shape()).grouped(cuts).expect("it can be cut anywhere");
        let (is_cut, view) = match tensor.grouped(cuts) {
            Some(view) => (true, view),
            None => (false, dense()),
        };
        let side_by_side = view.batch.count;
        let mut array = Array::seen_as(self.args.buffers.as_tried(view), rank == 1, tensor);
        (array.need.cuts, array.is_cut, array.side_by_side) = (Some(cuts), is_cut, side_by_side);
        Ok(array)
    }
}
