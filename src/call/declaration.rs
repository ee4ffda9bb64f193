//! How an export is declared. Its argument checks, its JavaScript function, its types and its page in the
//! reference all come from this one description.

use super::shape::{Shape, Size, Switch};
use super::{Value, Word};
use crate::array::{Dtype, Dtypes};
use crate::engine::Work;
use crate::error::Result;

/// Write one with `export!`.
pub struct Export {
    /// Its name; or, for a BLAS routine, its names for s, d, c and z arrays, where a dash stands for none.
    #[cfg(feature = "development")]
    pub names: &'static str,
    #[cfg(feature = "development")]
    pub doc: &'static str,
    pub body: &'static dyn Body,
}

/// Takes a doc comment, the names, the parameters, the plan, and perhaps a rule; see `Takes`. Only the build
/// that writes the JavaScript needs the first two, so the wasm goes without their text. That of a public export has the
/// tags of docs/contributing.md, and scripts/comments.js adds what the declaration itself can tell.
macro_rules! export {
    ($(#[doc = $doc:literal])+ $names:literal, $params:expr, $plan:expr $(, $rule:expr)?) => {
        $crate::call::Export {
            #[cfg(feature = "development")]
            names: $names,
            #[cfg(feature = "development")]
            doc: concat!($($doc, "\n"),+),
            body: &const { $crate::call::Takes { params: $params, plan: $plan, rule: export!(@rule $($rule)?) } },
        }
    };
    (@rule) => { None };
    (@rule $rule:expr) => { Some($rule) };
}

type Rule<const COUNT: usize> = fn(&Work, &mut [Value; COUNT]) -> Result;

/// The functions get a value for each parameter. Sharing `COUNT` makes it a compile error to name more or fewer.
pub struct Takes<const COUNT: usize> {
    /// Those after `device`.
    pub params: [Param; COUNT],
    /// For what the parameters cannot say: further checks, the shape and type of each result, and the form in which the
    /// plan needs each array. It plans nothing, and it runs before any declared shape is checked.
    pub rule: Option<Rule<COUNT>>,
    /// The processor runs it only when its turn comes, which is too late to refuse an argument.
    pub plan: fn(&mut Work, &[Value; COUNT]) -> Result,
}

/// Lets exports with different numbers of parameters stand in one table.
pub trait Body: Sync {
    fn params(&self) -> &[Param];
    fn apply_rule(&self, work: &Work, values: &mut [Value]) -> Result;
    fn plan(&self, work: &mut Work, values: &[Value]) -> Result;
}

const ALL_READ: &str = "every parameter has been read";

impl<const COUNT: usize> Body for Takes<COUNT> {
    fn params(&self) -> &[Param] {
        &self.params
    }

    fn apply_rule(&self, work: &Work, values: &mut [Value]) -> Result {
        self.rule.map_or(Ok(()), |rule| rule(work, values.first_chunk_mut().expect(ALL_READ)))
    }

    fn plan(&self, work: &mut Work, values: &[Value]) -> Result {
        (self.plan)(work, values.first_chunk().expect(ALL_READ))
    }
}

impl Export {
    pub fn params(&self) -> &'static [Param] {
        self.body.params()
    }
}

/// What sort of thing an argument is.
#[derive(Clone, Copy)]
pub enum Kind {
    /// An array whose shape and type the parameter states. The plan gets it as a matrix.
    Array(Shape),
    /// A GPU array of any rank and type, which the export's rule judges.
    Operand,
    /// The steps of an expression, and what its holes hold.
    Expression,
    /// A number, or a one-element `GpuVector`.
    Scalar(Range),
    /// A short typed array of this length, whose numbers the plan itself needs.
    Numbers(u32),
    /// An unsigned 32-bit integer, which gives a size its value.
    Size(Size),
    /// One of these strings.
    Word(&'static [Word]),
    Flag,
    /// An axis of the first argument, as NumPy counts them.
    Axis,
    /// A number from 0 up to this, which the plan itself needs.
    Number(f64),
    /// The code of an element type.
    Dtype,
    /// One of JavaScript's, with a `code`, for the plan to fail with.
    Error,
    /// An object whose `text` is a string. A bare string would be sent as a word, which does not tell one text from another.
    Text,
}

/// What a scalar may be. One that is on the GPU cannot be checked.
#[derive(Clone, Copy, PartialEq)]
pub enum Range {
    /// Anything that an element can hold, infinity and NaN included.
    Any,
    Finite,
    NotNegative,
    /// From 0 up to, but not including, 1.
    Fraction,
}

/// The type that an argument computes in, given that of the call.
#[derive(Clone, Copy, PartialEq)]
pub enum Element {
    Same,
    RealPart,
    Integers,
    Double,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Written,
    /// Written, and allowed to be exactly one of the inputs, since each element is read before it is written.
    WrittenInPlace,
    /// Written all over, and not read.
    Replaced,
    /// Both of the last two.
    ReplacedInPlace,
}

/// What happens if an argument is left out.
#[derive(Clone, Copy)]
pub enum Absent {
    Refused,
    /// The plan gets `Value::Absent`.
    Allowed,
    /// The first argument stands in.
    First,
    Default(&'static f64),
    /// It is a single number that the call writes, so the call returns it under this key instead.
    Returned(&'static str),
    /// It is a result, so a new array is made, with the shape and type that the rule gives.
    Made,
}

#[derive(Clone, Copy)]
pub struct Param {
    pub name: &'static str,
    pub kind: Kind,
    pub element: Element,
    /// The types that an array may be stored in. If there are none, it must be exactly that of `element`.
    pub stored: Dtypes,
    pub access: Access,
    /// Whether a typed array will do in place of a GPU array. If that is written, a new one is returned.
    pub may_be_on_host: bool,
    /// Whether it may be a list of arrays, of axes or of sizes.
    pub listed: bool,
    /// Whether it is in the trailing object of options.
    pub named: bool,
    pub absent: Absent,
    /// For a returned number that never tells anything new: whether a program may go without it.
    pub is_formality: bool,
    /// For an option that shapes depend on. It is on for `true`, for any axis but the last, and for any word but the first.
    pub switch: Option<Switch>,
}

const fn param(name: &'static str, kind: Kind) -> Param {
    Param {
        name,
        kind,
        element: Element::Same,
        stored: Dtypes::NONE,
        access: Access::Read,
        may_be_on_host: false,
        listed: false,
        named: false,
        absent: Absent::Refused,
        is_formality: false,
        switch: None,
    }
}

pub const fn array(name: &'static str, shape: Shape) -> Param {
    param(name, Kind::Array(shape))
}

pub const fn operand(name: &'static str) -> Param {
    param(name, Kind::Operand)
}

pub const fn result(name: &'static str) -> Param {
    Param { absent: Absent::Made, ..operand(name).replaced() }
}

pub const fn option(name: &'static str, kind: Kind) -> Param {
    param(name, kind).option()
}

pub const fn scalar_param(name: &'static str, range: Range) -> Param {
    param(name, Kind::Scalar(range))
}

pub const fn size(name: &'static str, size: Size) -> Param {
    param(name, Kind::Size(size))
}

pub const fn word(name: &'static str, words: &'static [Word]) -> Param {
    param(name, Kind::Word(words))
}

pub const fn flag(name: &'static str) -> Param {
    param(name, Kind::Flag).option()
}

pub const fn axis() -> Param {
    param("axis", Kind::Axis).option().sets(Switch::Columns)
}

impl Param {
    pub const EXPRESSION: Self = param("expression", Kind::Expression);

    pub const fn numbers(name: &'static str, count: u32) -> Self {
        param(name, Kind::Numbers(count))
    }

    pub const fn shaped(self, shape: Shape) -> Self {
        Self { kind: Kind::Array(shape), ..self }
    }

    pub const fn of(self, element: Element) -> Self {
        Self { element, ..self }
    }

    pub const fn stored(self, stored: Dtypes) -> Self {
        Self { stored, ..self }
    }

    pub const fn written(self) -> Self {
        Self { access: Access::Written, ..self }
    }

    pub const fn replaced(self) -> Self {
        Self { access: Access::Replaced, ..self }
    }

    pub const fn in_place(self) -> Self {
        let is_replaced = matches!(self.access, Access::Replaced);
        Self { access: if is_replaced { Access::ReplacedInPlace } else { Access::WrittenInPlace }, ..self }
    }

    pub const fn or_on_host(self) -> Self {
        Self { may_be_on_host: true, ..self }
    }

    pub const fn listed(self) -> Self {
        Self { listed: true, ..self }
    }

    pub const fn or_first(self) -> Self {
        Self { absent: Absent::First, ..self }
    }

    pub const fn or_returned(self, key: &'static str) -> Self {
        Self { absent: Absent::Returned(key), ..self.written() }
    }

    pub const fn option(self) -> Self {
        Self { named: true, absent: Absent::Allowed, ..self }
    }

    pub const fn option_or(self, default: &'static f64) -> Self {
        Self { named: true, absent: Absent::Default(default), ..self }
    }

    pub const fn sets(self, switch: Switch) -> Self {
        Self { switch: Some(switch), ..self }
    }

    pub fn is_written(&self) -> bool {
        self.access != Access::Read
    }

    pub fn is_replaced(&self) -> bool {
        matches!(self.access, Access::Replaced | Access::ReplacedInPlace)
    }

    pub fn may_be_an_input(&self) -> bool {
        matches!(self.access, Access::WrittenInPlace | Access::ReplacedInPlace)
    }

    /// The type that it computes in, in a call of type `dtype`.
    pub fn dtype(&self, dtype: Dtype) -> Dtype {
        match self.element {
            Element::Same => dtype,
            Element::RealPart => dtype.real(),
            Element::Integers => Dtype::U32,
            Element::Double => Dtype::F64,
        }
    }

    /// The types that it may be stored in.
    pub fn accepted(&self, dtype: Dtype) -> Dtypes {
        if self.stored == Dtypes::NONE { Dtypes::NONE.and(self.dtype(dtype)) } else { self.stored }
    }
}
