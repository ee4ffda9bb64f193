//! Rules for shapes, in terms of named sizes. The first argument that has a size gives it its value, and later
//! ones must agree: with a declared as m × k and b as k × n, a sets k, and b's rows are checked against that.

use super::{Array, Call, Kind, Value};
use crate::error::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    M,
    N,
    K,
    L,
    /// The diagonals of a band below the main one, and above it.
    Below,
    Above,
    BatchCount,
    /// The length of a head of attention.
    Head,
    /// 1 if the call's `Rows` arguments are vectors, else 0. They must agree on that as on any size.
    RowsAreVectors,
}

/// An option that shapes depend on.
#[derive(Clone, Copy)]
pub enum Switch {
    TransA,
    TransB,
    RightSide,
    Upper,
    Columns,
}

/// The length of one side: a size, or another if a switch is on.
#[derive(Clone, Copy)]
pub struct Extent(Size, Option<(Switch, Size)>);

/// Which classes of array an argument may be.
#[derive(Clone, Copy, PartialEq)]
pub enum Classes {
    Vector,
    Matrix,
    Either,
}

/// From all the call's values and an array's place in its list: the dimensions that it must have, and what
/// decides them, for "to match …".
pub type CustomRule = fn(&[Value], usize) -> (Dimensions, &'static str);

#[derive(Clone, Copy)]
pub enum Shape {
    Vector(Extent),
    Matrix(Extent, Extent),
    /// A matrix, or a vector, which counts as one row whatever the switches say.
    Rows(Extent, Extent),
    /// A vector of one element, and what that is, for "to match …".
    Single(&'static str),
    /// For what sizes cannot say.
    Custom(Classes, CustomRule),
}

pub const fn vector(length: Size) -> Shape {
    Shape::Vector(Extent(length, None))
}

pub const fn matrix(rows: Size, cols: Size) -> Shape {
    Shape::Matrix(Extent(rows, None), Extent(cols, None))
}

pub const fn rows(count: Size, length: Size) -> Shape {
    Shape::Rows(Extent(count, None), Extent(length, None))
}

/// Rows, or columns if the option `axis` says so.
pub const fn lines(count: Size, length: Size) -> Shape {
    Shape::Rows(count.or_if(Switch::Columns, length), length.or_if(Switch::Columns, count))
}

impl Size {
    /// This size, or `other` if the switch is on.
    pub const fn or_if(self, switch: Switch, other: Self) -> Extent {
        Extent(self, Some((switch, other)))
    }
}

impl Shape {
    /// A matrix that is `rows` × `cols` once it has been transposed, if the switch says to.
    pub const fn after(switch: Switch, rows: Size, cols: Size) -> Self {
        Self::Matrix(rows.or_if(switch, cols), cols.or_if(switch, rows))
    }

    pub fn classes(self) -> Classes {
        match self {
            Self::Vector(_) | Self::Single(_) => Classes::Vector,
            Self::Matrix(..) => Classes::Matrix,
            Self::Rows(..) => Classes::Either,
            Self::Custom(classes, _) => classes,
        }
    }
}

/// The shape of an actual array.
#[derive(Clone, Copy, PartialEq)]
pub enum Dimensions {
    Vector(u32),
    Matrix(u32, u32),
}

impl Dimensions {
    /// With a vector as one column.
    pub fn rows_and_cols(self) -> (u32, u32) {
        match self {
            Self::Vector(length) => (length, 1),
            Self::Matrix(rows, cols) => (rows, cols),
        }
    }

    pub fn describe(self) -> String {
        match self {
            Self::Vector(length) => format!("a GpuVector of {length}"),
            Self::Matrix(rows, cols) => format!("a {rows} × {cols} GpuMatrix"),
        }
    }
}

/// The sizes and switches of one call, as far as they are known.
#[derive(Default)]
pub struct Sizes {
    /// Each with the place of the parameter that set it.
    values: [Option<(u32, usize)>; Size::RowsAreVectors as usize + 1],
    switches: u8,
}

impl Sizes {
    pub fn get(&self, size: Size) -> Option<u32> {
        self.values[size as usize].map(|(value, _)| value)
    }

    /// Gives a size its value, unless it has one already.
    pub fn set(&mut self, size: Size, value: u32, param: usize) {
        self.values[size as usize].get_or_insert((value, param));
    }

    pub fn is_on(&self, switch: Switch) -> bool {
        self.switches >> switch as u8 & 1 != 0
    }

    pub fn turn_on(&mut self, switch: Switch) {
        self.switches |= 1 << switch as u8;
    }

    /// The sizes that an array's rows and columns have. For a vector there is only the second.
    fn names(&self, shape: Shape) -> (Option<Size>, Option<Size>) {
        let name =
            |Extent(size, other)| Some(other.filter(|(switch, _)| self.is_on(*switch)).map_or(size, |other| other.1));
        match shape {
            Shape::Rows(_, Extent(length, _)) if self.get(Size::RowsAreVectors) == Some(1) => (None, Some(length)),
            Shape::Matrix(rows, cols) | Shape::Rows(rows, cols) => (name(rows), name(cols)),
            Shape::Vector(length) => (None, name(length)),
            Shape::Single(_) | Shape::Custom(..) => (None, None),
        }
    }

    /// What a rule comes to, once its sizes are set.
    pub fn dimensions(&self, shape: Shape) -> Dimensions {
        let (rows, cols) = self.names(shape);
        let (rows, cols) = (rows.and_then(|size| self.get(size)), cols.and_then(|size| self.get(size)));
        rows.map_or(Dimensions::Vector(cols.unwrap_or(1)), |rows| Dimensions::Matrix(rows, cols.unwrap_or(1)))
    }

    /// Takes from an array the sizes of its rule that have no value yet.
    fn learn(&mut self, shape: Shape, array: &Array, param: usize) {
        let (rows, cols) = if array.is_vector { (1, array.view.rows) } else { array.dimensions().rows_and_cols() };
        if let Shape::Rows(Extent(count, _), _) = shape {
            self.set(Size::RowsAreVectors, array.is_vector.into(), param);
            if array.is_vector {
                self.set(count, 1, param);
            }
        }
        let names = self.names(shape);
        for (size, value) in [(names.0, rows), (names.1, cols)] {
            size.into_iter().for_each(|size| self.set(size, value, param));
        }
    }

    /// Whether this parameter set a size of the rule.
    fn was_set_by(&self, shape: Shape, param: usize) -> bool {
        let (rows, cols) = self.names(shape);
        [rows, cols].into_iter().flatten().any(|size| self.values[size as usize].is_some_and(|(_, by)| by == param))
    }
}

impl Call<'_> {
    /// The dimensions that an array must have. `item` is its place in its list.
    pub fn wanted(&self, shape: Shape, item: usize) -> Dimensions {
        match shape {
            Shape::Custom(_, rule) => rule(&self.values, item).0,
            _ => self.sizes.dimensions(shape),
        }
    }

    /// What decides those, in words.
    fn basis(&self, shape: Shape, at: usize, item: usize) -> String {
        let params = self.export.params().iter().enumerate();
        let setters = params.filter(|(other, _)| *other != at && self.sizes.was_set_by(shape, *other));
        match shape {
            Shape::Custom(_, rule) => rule(&self.values, item).1.into(),
            Shape::Single(what) => what.into(),
            _ => super::listing(&setters.map(|(_, param)| param.name).collect::<Vec<_>>(), "and"),
        }
    }

    /// Checks the arrays of the parameter at `at`.
    pub(super) fn check_shape(&mut self, at: usize) -> Result {
        let param = &self.export.params()[at];
        let Kind::Array(shape) = param.kind else { return Ok(()) };
        let arrays = self.values[at].arrays();
        for (item, array) in arrays.iter().enumerate() {
            self.sizes.learn(shape, array, at);
            let (wanted, found) = (self.wanted(shape, item), array.dimensions());
            if found != wanted {
                // Lists go together, so if any has several items, all are numbered.
                let is_numbered = param.listed && self.values.iter().any(|value| value.arrays().len() > 1);
                let number = if is_numbered { format!("[{item}]") } else { String::new() };
                let (name, basis) = (param.name, self.basis(shape, at, item));
                fail!("{name}{number} must be {}, to match {basis}; received {}", wanted.describe(), found.describe());
            }
        }
        Ok(())
    }
}
