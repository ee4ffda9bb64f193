//! How every kernel reaches the elements of a view, whatever their type, strides, folds and structure.

use std::cell::Cell;

use bytemuck::Pod;
use half::{bf16, f16};
use numerics::{MatMut, MatRef};

use super::scalar::{C64, Complex, Scalar};
use super::tiles::{Run, Tile, each, run_of};
use super::{Factor, quantised};
use crate::array::{Dtype, View};
use crate::cpu::{Work, filled, recast};
use crate::engine::Writes;
use crate::error::Result;

#[derive(Clone, Copy)]
pub struct Elements<'a> {
    pub view: &'a View,
    memory: Run<'a, u128>,
    /// Whether its two strides are all that it takes to find and read an element.
    is_plain: bool,
}

/// A kernel asks for its inputs before its outputs, since they may share memory that is yet to be zeroed.
impl View {
    fn elements(&self, work: &mut Work, reads: bool, writes: Writes) -> Result<Elements<'_>> {
        let memory = if self.has_memory() {
            work.touch(&self.buffer, reads, writes);
            self.buffer.elements(writes == Writes::Whole)?
        } else {
            &[]
        };
        let is_special = self.structure.is_special() || self.structure.is_counter || self.dtype.has_blocks();
        Ok(Elements { view: self, memory, is_plain: !is_special && self.folds().is_empty() })
    }

    pub fn to_read(&self, work: &mut Work) -> Result<Elements<'_>> {
        self.elements(work, true, Writes::Nothing)
    }

    /// For a kernel that writes every element.
    pub fn to_replace(&self, work: &mut Work) -> Result<Elements<'_>> {
        self.elements(work, false, if self.covers_buffer() { Writes::Whole } else { Writes::Part })
    }

    /// For one that writes only some.
    pub fn to_write(&self, work: &mut Work) -> Result<Elements<'_>> {
        self.elements(work, false, Writes::Part)
    }

    pub fn to_update(&self, work: &mut Work) -> Result<Elements<'_>> {
        self.elements(work, true, Writes::Part)
    }
}

impl Factor {
    pub fn value(&self, work: &mut Work) -> Result<C64> {
        match self {
            Self::OnGpu(view) => Ok(view.to_read(work)?.at(0, 0, 0)),
            Self::Known(Dtype::U32, [word, ..]) => Ok(f64::from(*word).into()),
            Self::Known(..) => Ok(self.known().map_or(C64::ZERO, |(re, im)| C64::new(re, im))),
        }
    }
}

/// Where the elements of a tile, or of a stretch of one, are in memory.
#[derive(Clone, Copy)]
struct Places {
    first: isize,
    row_stride: isize,
    col_stride: isize,
    cols: usize,
}

impl Places {
    /// Gives `visit` each row of `tile` with the place of its first element.
    #[inline(always)]
    fn rows<T>(self, tile: Run<T>, visit: impl Fn(Run<T>, isize)) {
        let mut first = self.first;
        for row in tile.chunks_exact(self.cols) {
            visit(row, first);
            first = first.wrapping_add(self.row_stride);
        }
    }

    #[inline(always)]
    fn load<S: Pod, T: Copy>(self, memory: Run<u128>, tile: Run<T>, convert: impl Fn(S) -> T) {
        let memory = recast::<_, S>(memory);
        self.rows(tile, |row, mut at| {
            for element in row {
                element.set(convert(memory[at as usize].get()));
                at = at.wrapping_add(self.col_stride);
            }
        });
    }

    #[inline(always)]
    fn store<S: Pod, T: Copy>(self, memory: Run<u128>, tile: Run<T>, convert: impl Fn(T) -> S) {
        let memory = recast::<_, S>(memory);
        self.rows(tile, |row, mut at| {
            for element in row {
                memory[at as usize].set(convert(element.get()));
                at = at.wrapping_add(self.col_stride);
            }
        });
    }

    /// Whether a row is long enough for SIMD to pay, and has no gaps.
    fn has_long_runs(self) -> bool {
        const LONG: usize = 8;
        self.col_stride == 1 && self.cols >= LONG
    }
}

/// The nearest f32 whose last bit is set, unless one is exact. Rounding that again is the same as rounding the number once.
fn to_odd_single(number: f64) -> f32 {
    let single = number as f32;
    if f64::from(single) == number || number.is_nan() {
        return single;
    }
    f32::from_bits((single.to_bits() - u32::from(f64::from(single).abs() > number.abs())) | 1)
}

impl<'a> Elements<'a> {
    /// All the elements of its buffer, which must be of this type.
    pub fn all<T: Pod>(self) -> Run<'a, T> {
        recast(self.memory)
    }

    /// Of an element that is stored on its own side of the diagonal.
    #[inline]
    fn place(self, matrix: u32, row: u32, col: u32) -> isize {
        let (view, [matrix, row, col]) = (self.view, [matrix, row, col].map(i64::from));
        let mut place = view.origin + matrix * view.batch.stride + row * view.row_stride + col * view.col_stride;
        if !self.is_plain {
            let (down, across) = view.structure.curve;
            place += row * (row - 1) / 2 * down + col * (col - 1) / 2 * across;
            for fold in view.folds() {
                place += if fold.is_of_columns { col } else { row } / i64::from(fold.period) * fold.jump;
            }
        }
        place as isize
    }

    /// Cuts a tile into stretches whose elements are evenly spaced. `visit` also gets where each starts in the tile.
    fn stretches(self, tile: Tile, visit: &mut dyn FnMut(Places, usize, usize)) {
        let (view, end) = (self.view, tile.col + tile.cols);
        let (row_stride, col_stride) = (view.row_stride as isize, view.col_stride as isize);
        if view.folds().is_empty() && view.structure.is_strided() {
            let first = self.place(tile.matrix, tile.row, tile.col);
            return visit(Places { first, row_stride, col_stride, cols: tile.cols as usize }, 0, tile.len());
        }
        let ((mirrors_below, mirrors_above), mut at) = (view.structure.mirror, 0);
        for row in tile.row..tile.row + tile.rows {
            let mut col = tile.col;
            while col < end {
                let is_mirrored = mirrors_below && col < row || mirrors_above && col > row;
                let (first, col_stride, growth) = match is_mirrored {
                    true => (self.place(tile.matrix, col, row), row_stride, view.structure.curve.0),
                    false => (self.place(tile.matrix, row, col), col_stride, view.structure.curve.1),
                };
                let folds = view.folds().iter().filter(|fold| fold.is_of_columns);
                let mut stop = folds.fold(end, |stop, fold| stop.min((col + 1).next_multiple_of(fold.period)));
                if growth != 0 {
                    stop = col + 1;
                } else if (mirrors_below || mirrors_above) && col <= row {
                    stop = stop.min(row.max(col + 1));
                }
                let cols = (stop - col) as usize;
                visit(Places { first, row_stride: 0, col_stride, cols }, at, cols);
                (col, at) = (stop, at + cols);
            }
        }
    }

    /// The memory of a tile, if that has its elements in this type and without gaps.
    #[inline]
    pub fn direct<T: Scalar>(self, tile: Tile) -> Option<Run<'a, T>> {
        let view = self.view;
        let has_no_gaps =
            (tile.cols == 1 || view.col_stride == 1) && (tile.rows == 1 || view.row_stride == i64::from(tile.cols));
        (self.is_plain && view.dtype == T::DTYPE && has_no_gaps)
            .then(|| &self.all()[self.place(tile.matrix, tile.row, tile.col) as usize..][..tile.len()])
    }

    /// That, or else a copy in `spare`.
    pub fn get<'b, T: Scalar>(self, tile: Tile, spare: Run<'b, T>) -> Run<'b, T>
    where
        'a: 'b,
    {
        self.direct(tile).unwrap_or_else(|| {
            self.load(tile, spare);
            &spare[..tile.len()]
        })
    }

    fn load_stretch<T: Scalar>(self, places: Places, out: Run<T>) {
        let memory = self.memory;
        let same = |row: Run<T>, first: isize| each(row, [&self.all()[first as usize..]], |[element]| element);
        let repeated = |row: Run<T>, first: isize| {
            let element = self.all()[first as usize].get();
            row.iter().for_each(|place| place.set(element));
        };
        match self.view.dtype {
            _ if self.view.structure.is_counter => places.rows(out, |row, first| {
                (0..).zip(row).for_each(|(col, place)| place.set(T::real((first + col * places.col_stride) as f64)));
            }),
            dtype if dtype == T::DTYPE && places.has_long_runs() => places.rows(out, same),
            dtype if dtype == T::DTYPE && places.col_stride == 0 => places.rows(out, repeated),
            dtype if dtype == T::DTYPE => places.load(memory, out, |element| element),
            Dtype::F32 => places.load(memory, out, f32::to),
            Dtype::F64 => places.load(memory, out, f64::to),
            Dtype::C32 => places.load(memory, out, Complex::<f32>::to),
            Dtype::C64 => places.load(memory, out, C64::to),
            Dtype::Bf16 => places.load(memory, out, |bits: u16| f32::from_bits(u32::from(bits) << u16::BITS).to()),
            Dtype::F16 => places.load(memory, out, |bits| f16::from_bits(bits).to_f32().to()),
            Dtype::U32 => places.load(memory, out, |whole: u32| T::real(whole.into())),
            Dtype::I32 => places.load(memory, out, |whole: i32| T::real(whole.into())),
            Dtype::I16 => places.load(memory, out, |whole: i16| T::real(whole.into())),
            _ => places.load(memory, out, |whole: u8| T::real(whole.into())),
        }
    }

    /// Integers are rounded to nearest even. Whatever is out of range gives the nearer end of it, and NaN gives 0.
    fn store_stretch<T: Scalar>(self, places: Places, values: Run<T>) {
        let (memory, whole) = (self.memory, |value: T| value.re().round_ties_even());
        let single = |value: T| to_odd_single(value.re());
        let same = |row: Run<T>, first: isize| each(&self.all()[first as usize..][..row.len()], [row], |[value]| value);
        match self.view.dtype {
            dtype if dtype == T::DTYPE && places.has_long_runs() => places.rows(values, same),
            dtype if dtype == T::DTYPE => places.store(memory, values, |value| value),
            Dtype::F32 => places.store(memory, values, T::to::<f32>),
            Dtype::F64 => places.store(memory, values, T::to::<f64>),
            Dtype::C32 => places.store(memory, values, T::to::<Complex<f32>>),
            Dtype::C64 => places.store(memory, values, T::to::<C64>),
            Dtype::Bf16 => places.store(memory, values, |value| bf16::from_f32(single(value)).to_bits()),
            Dtype::F16 => places.store(memory, values, |value| f16::from_f32(single(value)).to_bits()),
            Dtype::U32 => places.store(memory, values, |value| whole(value) as u32),
            Dtype::I32 => places.store(memory, values, |value| whole(value) as i32),
            Dtype::I16 => places.store(memory, values, |value| whole(value) as i16),
            _ => places.store(memory, values, |value| whole(value) as u8),
        }
    }

    /// Changes each element of a tile by its row and its column.
    fn revise<T: Copy>(tile: Tile, run: Run<T>, change: impl Fn(u32, u32, T) -> T) {
        for (row, elements) in (tile.row..).zip(run[..tile.len()].chunks_exact(tile.cols as usize)) {
            (tile.col..).zip(elements).for_each(|(col, element)| element.set(change(row, col, element.get())));
        }
    }

    #[inline(never)]
    pub fn load<T: Scalar>(self, tile: Tile, out: Run<T>) {
        if tile.len() == 0 {
            return;
        }
        if self.view.dtype.has_blocks() {
            return quantised::load(self, tile, &|at, weight| out[at].set(weight.to()));
        }
        self.stretches(tile, &mut |places, at, length| self.load_stretch(places, &out[at..][..length]));
        let form = self.view.structure;
        if form.conjugated || form.hermitian || form.unit {
            Self::revise(tile, out, |row, col, stored| match row == col {
                true if form.unit => T::one(),
                true if form.hermitian => T::real(stored.re()),
                _ => {
                    let is_mirrored = form.mirror.0 && col < row || form.mirror.1 && col > row;
                    if form.conjugated != (form.hermitian && is_mirrored) { stored.conjugate() } else { stored }
                }
            });
        }
    }

    /// It may change `values`.
    #[inline(never)]
    pub fn store<T: Scalar>(self, tile: Tile, values: Run<T>) {
        if tile.len() == 0 {
            return;
        }
        if self.view.structure.hermitian {
            Self::revise(tile, values, |row, col, value| if row == col { T::real(value.re()) } else { value });
        }
        self.stretches(tile, &mut |places, at, length| self.store_stretch(places, &values[at..][..length]));
    }

    #[inline]
    pub fn at<T: Scalar>(self, matrix: u32, row: u32, col: u32) -> T {
        self.get(Tile::of_row(matrix, row, col..col + 1), &[Cell::new(T::zero())])[0].get()
    }

    #[inline]
    pub fn set<T: Scalar>(self, matrix: u32, row: u32, col: u32, value: T) {
        let tile = Tile::of_row(matrix, row, col..col + 1);
        match self.direct(tile) {
            Some(place) => place[0].set(value),
            None => self.store(tile, &[Cell::new(value)]),
        }
    }

    /// The first elements of a row, as many as `out` has.
    pub fn load_row<T: Scalar>(self, (matrix, row): (u32, u32), out: &mut [T]) {
        self.load(Tile::of_row(matrix, row, 0..out.len() as u32), run_of(out));
    }

    pub fn store_row<T: Scalar>(self, (matrix, row): (u32, u32), values: &mut [T]) {
        self.store(Tile::of_row(matrix, row, 0..values.len() as u32), run_of(values));
    }

    /// Room for one of its rows.
    pub fn new_row<T: Scalar>(self) -> Result<Vec<T>> {
        filled(self.view.cols as usize, T::zero())
    }

    /// A copy of a whole matrix, row after row.
    pub fn to_vec<T: Scalar>(self, matrix: u32) -> Result<Vec<T>> {
        let tile = Tile::whole(matrix, self.view);
        let mut copy = filled(self.view.len().min(u32::MAX.into()) as usize, T::zero())?;
        self.load(tile, run_of(&mut copy));
        Ok(copy)
    }

    /// Whether faer can work on it where it is.
    pub fn suits_faer<T: Scalar>(self) -> bool {
        self.is_plain && self.view.dtype == T::DTYPE
    }

    /// The first element of a tile that is not empty, once its corners are known to be in the buffer.
    fn checked_start<T: Scalar>(self, Tile { matrix, row, col, rows, cols }: Tile) -> *mut T {
        let all = self.all::<T>();
        for (down, across) in [(0, 0), (rows - 1, 0), (0, cols - 1), (rows - 1, cols - 1)] {
            assert!(self.suits_faer::<T>() && (self.place(matrix, row + down, col + across) as usize) < all.len());
        }
        all.as_ptr().cast::<T>().cast_mut().wrapping_offset(self.place(matrix, row, col))
    }

    /// # Safety
    /// Nothing may write these elements while the result is in use.
    pub unsafe fn as_matrix<T: Scalar>(self, tile: Tile) -> MatRef<'a, T> {
        let (down, across) = (self.view.row_stride as isize, self.view.col_stride as isize);
        unsafe {
            MatRef::from_raw_parts(self.checked_start(tile), tile.rows as usize, tile.cols as usize, down, across)
        }
    }

    /// # Safety
    /// Nor may anything read them, and none may repeat.
    pub unsafe fn as_output<T: Scalar>(self, tile: Tile) -> MatMut<'a, T> {
        let (down, across) = (self.view.row_stride as isize, self.view.col_stride as isize);
        unsafe {
            MatMut::from_raw_parts_mut(self.checked_start(tile), tile.rows as usize, tile.cols as usize, down, across)
        }
    }
}
