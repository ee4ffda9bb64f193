//! The products of matrices in memory. Real ones have a kernel of their own, since faer's has no SIMD for small sizes, and for
//! large ones more sums than x86 has registers.

use std::arch::wasm32::{f32x4_add, f32x4_mul, f32x4_splat, f64x2_add, f64x2_mul, f64x2_splat, u64x2_splat, v128};
use std::cell::RefCell;

use bytemuck::{cast_slice, cast_slice_mut};
use numerics::{MatMut, MatRef};

use super::scalar::{C64, Real};

/// The kernel keeps the sums of this many rows in registers, and of this many SIMD *packs* of columns.
const ROWS: usize = 4;
const PACKS: usize = 2;
/// The largest pieces that are copied into the kernel's order, in whole blocks. Each then stays in a cache while it is used.
const DEPTH: usize = 256;
const HEIGHT: usize = 96;
const WIDTH: usize = 768;
/// The lines of a matrix that meet a vector together.
const TOGETHER: usize = 4;
/// The most elements of those lines that are taken at a time.
const LONG: usize = 2048;

thread_local! {
    static ROOM: RefCell<Vec<v128>> = RefCell::default();
}

pub trait Multiply: Sized {
    /// out ← factor · ab, or if it `adds`, out ← out + factor · ab
    fn multiply(out: MatMut<Self>, adds: bool, factor: Self, a: MatRef<Self>, b: MatRef<Self>);
}

impl Multiply for C64 {
    fn multiply(out: MatMut<Self>, adds: bool, factor: Self, a: MatRef<Self>, b: MatRef<Self>) {
        numerics::multiply_complex(out, adds, factor, a, b);
    }
}

trait Packed: Real {
    const LANES: usize = size_of::<v128>() / size_of::<Self>();

    fn repeated(self) -> v128;
    /// sum + a · b
    fn add_product(sum: v128, a: v128, b: v128) -> v128;
}

macro_rules! packed {
    ($real:ty, $splat:ident, $add:ident, $mul:ident) => {
        impl Packed for $real {
            fn repeated(self) -> v128 {
                $splat(self)
            }

            fn add_product(sum: v128, a: v128, b: v128) -> v128 {
                $add(sum, $mul(a, b))
            }
        }

        impl Multiply for $real {
            #[inline(never)]
            fn multiply(out: MatMut<Self>, adds: bool, factor: Self, a: MatRef<Self>, b: MatRef<Self>) {
                ROOM.with_borrow_mut(|room| multiply(Sink { out, adds, factor }, a, b, room));
            }
        }
    };
}

packed!(f32, f32x4_splat, f32x4_add, f32x4_mul);
packed!(f64, f64x2_splat, f64x2_add, f64x2_mul);

/// A row whose elements are side by side.
fn row_of<'a, T>(matrix: MatRef<'a, T>, row: usize) -> &'a [T] {
    matrix.row(row).try_as_row_major().expect("the columns are adjacent").as_slice()
}

/// Where the sums go.
struct Sink<'a, T> {
    out: MatMut<'a, T>,
    adds: bool,
    factor: T,
}

impl<T: Packed> Sink<'_, T> {
    /// Sums for a row, from a column on. Those past the end are dropped.
    #[inline(never)]
    fn take(&mut self, row: usize, col: usize, sums: &[T]) {
        for (place, &sum) in self.out.as_mut().get_mut(row, col..).iter_mut().zip(sums) {
            *place = if self.adds { *place + self.factor * sum } else { self.factor * sum };
        }
    }

    /// The same for the kernel's sums.
    #[inline(always)]
    fn take_block(&mut self, top: usize, col: usize, sums: &[[v128; PACKS]; ROWS]) {
        let (rows, cols) = self.out.shape();
        if self.out.col_stride() != 1 || top + ROWS > rows || col + PACKS * T::LANES > cols {
            return (top..rows).zip(sums).for_each(|(row, own)| self.take(row, col, cast_slice(own)));
        }
        // Adding to −0 changes no number.
        let (factor, nothing) = (self.factor.repeated(), T::neg_zero().repeated());
        for (row, own) in (top..).zip(sums) {
            let places = self.out.as_mut().ptr_at_mut(row, col).cast::<[v128; PACKS]>();
            // SAFETY: the block is within the matrix, whose rows have no gaps.
            let kept = if self.adds { unsafe { places.read_unaligned() } } else { [nothing; PACKS] };
            unsafe { places.write_unaligned(std::array::from_fn(|at| T::add_product(kept[at], factor, own[at]))) };
        }
    }
}

/// Copies a matrix in strips of `width` columns, each row after row, and the last padded with zeros.
#[inline(always)]
fn arrange<T: Packed>(matrix: MatRef<T>, width: usize, room: &mut [T]) {
    let (rows, cols) = matrix.shape();
    for (first, strip) in (0..cols).step_by(width).zip(room.chunks_exact_mut(rows * width)) {
        let places = strip.chunks_exact_mut(width).enumerate();
        if first + width <= cols {
            // Each element is a step on from the last, or the compiler would multiply by both strides for each.
            for (row, own) in places {
                let mut source = matrix.ptr_at(row, first);
                for place in own {
                    // SAFETY: the strip is within the matrix.
                    *place = unsafe { *source };
                    source = source.wrapping_offset(matrix.col_stride());
                }
            }
        } else {
            let padded = |row, col| if first + col < cols { matrix[(row, first + col)] } else { T::zero() };
            places.for_each(|(row, own)| own.iter_mut().enumerate().for_each(|(col, place)| *place = padded(row, col)));
        }
    }
}

#[inline(never)]
fn kernel<T: Packed>(left: &[T], right: &[v128]) -> [[v128; PACKS]; ROWS] {
    let mut sums = [[u64x2_splat(0); PACKS]; ROWS];
    for (column, row) in left.as_chunks::<ROWS>().0.iter().zip(right.as_chunks::<PACKS>().0) {
        for (own, element) in sums.iter_mut().zip(column) {
            *own = std::array::from_fn(|pack| T::add_product(own[pack], element.repeated(), row[pack]));
        }
    }
    sums
}

fn in_blocks<T: Packed>(sink: &mut Sink<T>, a: MatRef<T>, b: MatRef<T>, room: &mut Vec<v128>) {
    let ((rows, depth), cols, width) = (a.shape(), b.ncols(), PACKS * T::LANES);
    let for_right = cols.min(WIDTH).div_ceil(width) * PACKS * depth;
    let [right, left] =
        parts_of(room, [for_right, (rows.min(HEIGHT).next_multiple_of(ROWS) * depth).div_ceil(T::LANES)]);
    for first in (0..cols).step_by(WIDTH) {
        let end = cols.min(first + WIDTH);
        arrange(b.get(.., first..end), width, cast_slice_mut(right));
        for top in (0..rows).step_by(HEIGHT) {
            let bottom = rows.min(top + HEIGHT);
            arrange(a.get(top..bottom, ..).transpose(), ROWS, cast_slice_mut(left));
            for (col, across) in (first..end).step_by(width).zip(right.chunks_exact(PACKS * depth)) {
                for (row, down) in (top..bottom).step_by(ROWS).zip(cast_slice(left).chunks_exact(ROWS * depth)) {
                    sink.take_block(row, col, &kernel::<T>(down, across));
                }
            }
        }
    }
}

/// Two parts of the room, of so many packs each.
fn parts_of(room: &mut Vec<v128>, [first, second]: [usize; 2]) -> [&mut [v128]; 2] {
    room.resize(room.len().max(first + second), u64x2_splat(0));
    room[..first + second].split_at_mut(first).into()
}

/// The products of a vector with each of the rows of `lines`, which run along the memory.
fn dots<T: Packed>(sink: &mut Sink<T>, vector: &[T], lines: MatRef<T>) {
    let whole = vector.len() / T::LANES * T::LANES;
    let pack =
        |run: &[T], at: usize| bytemuck::pod_read_unaligned::<v128>(cast_slice(&run[at * T::LANES..][..T::LANES]));
    for first in (0..lines.nrows()).step_by(TOGETHER) {
        let own: [_; TOGETHER] =
            std::array::from_fn(|at| &row_of(lines, (first + at).min(lines.nrows() - 1))[..vector.len()]);
        let mut sums = [u64x2_splat(0); TOGETHER];
        for at in 0..vector.len() / T::LANES {
            sums = std::array::from_fn(|line| T::add_product(sums[line], pack(own[line], at), pack(vector, at)));
        }
        let total = |line: usize| {
            let packed = cast_slice::<_, T>(&sums[line..=line]).iter().fold(T::zero(), |sum, &lane| sum + lane);
            own[line][whole..].iter().zip(&vector[whole..]).fold(packed, |sum, (&a, &b)| sum + a * b)
        };
        sink.take(0, first, &std::array::from_fn::<_, TOGETHER, _>(total));
    }
}

/// The sum of the rows of `lines`, which run along the memory, each times its weight.
fn combine<T: Packed>(weights: &[T], lines: MatRef<T>, sums: &mut [T]) {
    let (groups, rest) = weights.as_chunks::<TOGETHER>();
    sums.fill(T::zero());
    for (first, group) in (0..).step_by(TOGETHER).zip(groups) {
        let own: [_; TOGETHER] = std::array::from_fn(|at| &row_of(lines, first + at)[..sums.len()]);
        for (col, sum) in sums.iter_mut().enumerate() {
            *sum += (1..TOGETHER).fold(group[0] * own[0][col], |sum, at| sum + group[at] * own[at][col]);
        }
    }
    for (row, &weight) in (weights.len() - rest.len()..).zip(rest) {
        sums.iter_mut().zip(row_of(lines, row)).for_each(|(sum, &element)| *sum += weight * element);
    }
}

/// `a` is one row.
fn with_vector<T: Packed>(sink: &mut Sink<T>, a: MatRef<T>, b: MatRef<T>, room: &mut Vec<v128>) {
    let (depth, cols) = b.shape();
    let [vector, sums] =
        parts_of(room, [depth, cols.min(LONG)].map(|length| length.div_ceil(T::LANES))).map(cast_slice_mut);
    vector.iter_mut().zip(a.row(0).iter()).for_each(|(place, &element): (&mut T, _)| *place = element);
    if b.row_stride() == 1 {
        return dots(sink, &vector[..depth], b.transpose());
    }
    for first in (0..cols).step_by(LONG) {
        let sums = &mut sums[..LONG.min(cols - first)];
        combine(&vector[..depth], b.subcols(first, sums.len()), sums);
        sink.take(0, first, sums);
    }
}

fn multiply<'a, T: Packed>(mut sink: Sink<T>, mut a: MatRef<'a, T>, mut b: MatRef<'a, T>, room: &mut Vec<v128>) {
    let ((rows, cols), depth) = (sink.out.shape(), a.ncols());
    if rows == 0 || cols == 0 || depth == 0 {
        return (0..rows)
            .filter(|_| !sink.adds)
            .for_each(|row| sink.out.as_mut().row_mut(row).iter_mut().for_each(|place| *place = T::zero()));
    }
    // The kernel wants the long side across, and if both are long, the one that runs along the memory.
    let turns = if rows.min(cols) < PACKS * T::LANES { rows > cols } else { sink.out.col_stride() != 1 };
    if turns {
        (sink.out, a, b) = (sink.out.transpose_mut(), b.transpose(), a.transpose());
    }
    let has_vector = a.nrows() == 1 && (b.row_stride() == 1 || b.col_stride() == 1);
    let most = if has_vector && b.row_stride() == 1 { LONG } else { DEPTH };
    for first in (0..depth).step_by(most) {
        let (a, b) = (a.subcols(first, most.min(depth - first)), b.subrows(first, most.min(depth - first)));
        if has_vector {
            with_vector(&mut sink, a, b, room)
        } else {
            in_blocks(&mut sink, a, b, room)
        }
        sink.adds = true;
    }
}
