//! Walks through a routine's arguments, among which each array is followed by its increment or leading
//! dimension. These are the checks that come before a quick return: types, options and signs.

use super::arrays::{Form, Given};
use super::params::LAYOUT;
use super::routine::Quirks;
use crate::call::{Absent, Argument, Array, Call, Content, Kind, Param, Value, Word, listing};
use crate::error::Result;

struct Parser<'a, 'b> {
    quirks: &'static Quirks,
    call: &'b mut Call<'a>,
    upcoming: Argument<'a>,
}

/// Gives the call a value for each parameter. Those of the arrays that it returns are still `Absent`.
pub fn parse<'a>(quirks: &'static Quirks, call: &mut Call<'a>) -> Result<Vec<Given<'a>>> {
    let mut parser = Parser { quirks, upcoming: call.args.get(0), call };
    let mut arrays = Vec::with_capacity(3);
    for param in parser.call.export.params() {
        let argument = parser.next_for(param);
        match (param.kind, Form::of(param, quirks)) {
            (_, Some(form)) if parser.is_left_out(param) => {
                if form.has_step() {
                    parser.next();
                }
                parser.call.add_value(param, Value::Absent);
            }
            (_, Some(form)) => arrays.push(parser.array(param, form, argument)?),
            (Kind::Size(_), _) => {
                let size = parser.size(param, &argument)?;
                parser.call.add_value(param, Value::Size(size));
            }
            _ => parser.other(param, argument)?,
        }
    }
    let layout = parser.next();
    let has_layout = quirks.takes_layout && !layout.is_absent();
    let column_major = has_layout && layout.word("layout", LAYOUT, call.dtype)? == Word::ColumnMajor;
    for given in &mut arrays {
        // A GpuMatrix knows its own layout, and so does a GpuBatch that stands for its matrices.
        let knows_layout = given.argument.is_matrix() || given.is_batch;
        given.column_major |= column_major && !knows_layout;
        if let Kind::Array(shape) = given.param.kind {
            given.shape = call.wanted(shape, 0).rows_and_cols();
        }
        given.stored = given.stored_shape(&call.sizes);
    }
    Ok(arrays)
}

fn all_of(names: &[String]) -> String {
    listing(&names.iter().map(String::as_str).collect::<Vec<_>>(), "and")
}

impl<'a> Parser<'a, '_> {
    fn next(&mut self) -> Argument<'a> {
        let following = self.upcoming.following();
        std::mem::replace(&mut self.upcoming, following)
    }

    /// The layout may take the place of a number that is left to be returned.
    fn next_for(&mut self, param: &Param) -> Argument<'a> {
        let is_layout = self.quirks.takes_layout && matches!(self.upcoming.content, Content::Word(_));
        if is_layout && matches!(param.absent, Absent::Returned(_)) {
            self.call.args.get(usize::MAX)
        } else {
            self.next()
        }
    }

    /// An array that the options leave without elements is not looked at, so anything may stand for it.
    fn is_left_out(&self, param: &Param) -> bool {
        matches!((param.absent, param.kind), (Absent::Allowed, Kind::Array(shape)) if self.call.wanted(shape, 0).rows_and_cols() == (0, 0))
    }

    // wgblas's messages name every argument of a sort, and not only the one that is wrong.

    fn size_names(&self) -> Vec<String> {
        let sizes = self.call.export.params().iter().filter(|param| matches!(param.kind, Kind::Size(_)));
        sizes.map(|param| param.name.into()).collect()
    }

    fn step_names(&self, wanted: fn(Form) -> bool) -> Vec<String> {
        let name =
            |param: &Param| Some(Form::of(param, self.quirks).filter(|&form| wanted(form))?.step_name(param.name));
        self.call.export.params().iter().filter_map(name).collect()
    }

    fn integer(&self, name: &dyn Fn() -> String, argument: &Argument) -> Result<f64> {
        let Some(number) = argument.number().filter(|number| number.fract() == 0.0) else {
            let names =
                [self.size_names(), self.step_names(|form| form == Form::Vector), self.step_names(Form::has_lines)];
            fail!("{} must be integers; {} is {}", all_of(&names.concat()), name(), argument.summary());
        };
        Ok(number)
    }

    fn size(&self, param: &Param, argument: &Argument) -> Result<u32> {
        let size = self.integer(&|| param.name.into(), argument)?;
        ensure!(size >= 0.0 || self.quirks.allows_negative_n, "{} must be non-negative", all_of(&self.size_names()));
        // A size past 32 bits becomes the largest. No array is that long, so the checks of length refuse it.
        Ok(size as u32)
    }

    /// The increment or leading dimension that follows an array.
    fn step(&mut self, param: &Param, form: Form) -> Result<f64> {
        if !form.has_step() {
            return Ok(1.0);
        }
        let argument = self.next();
        let step = self.integer(&|| form.step_name(param.name), &argument)?;
        if form.has_lines() {
            ensure!(
                step > 0.0 || !self.quirks.needs_positive_ld,
                "{} must be positive",
                all_of(&self.step_names(Form::has_lines))
            );
        } else {
            let may_be_negative = self.quirks.allows_negative_increments;
            let either = if may_be_negative { " or negative" } else { "" };
            ensure!(
                step > 0.0 || step < 0.0 && may_be_negative,
                "{} must be positive{either}",
                all_of(&self.step_names(Form::is_vector))
            );
        }
        Ok(step)
    }

    fn array(&mut self, param: &'static Param, form: Form, argument: Argument<'a>) -> Result<Given<'a>> {
        let step = self.step(param, form)?;
        let is_batch = argument.rank() > 2 && form == Form::Batch;
        let column_major = argument.is_column_major() && (is_batch || argument.is_matrix());
        let (name, dtype, argument) = (param.name, param.dtype(self.call.dtype), argument.as_vector());
        ensure!(
            argument.rank() < 3 || form.is_gpu_matrix(),
            "{name} must have no gaps, and its leading axes in order; received {}. For a copy that does, use astype({name}, {name}.dtype)",
            argument.summary()
        );
        let (is_on_gpu, class_name) = match form.is_gpu_matrix() {
            true => (argument.is_matrix(), "GpuMatrix"),
            false => (argument.vector_length().is_some(), "GpuVector"),
        };
        let gpu = is_on_gpu.then(|| argument.view(name)).transpose()?;
        let fits =
            argument.dtype == dtype && (gpu.is_some() || argument.host_length().is_some() && param.may_be_on_host);
        let joint = if gpu.is_some() { "-backed" } else { " or" };
        ensure!(fits, "{name} must be a {}{joint} {class_name}; received {}", dtype.name(), argument.summary());
        let mut stride = 0.0;
        if form == Form::Batch {
            let argument = self.next();
            stride = argument.number().filter(|stride| stride.fract() == 0.0).unwrap_or(-1.0);
            ensure!(stride >= 0.0, "stride{name} must be a non-negative integer; received {}", argument.summary());
        }
        let at = self.call.values.len();
        self.call.add_value(param, Value::Absent);
        Ok(Given {
            param,
            at,
            form,
            column_major,
            is_batch,
            argument,
            gpu,
            step,
            stride,
            shape: (0, 0),
            stored: (0, 0),
        })
    }

    /// Options, scalars and `out` are read as in any call, but for two of wgblas's phrases.
    fn other(&mut self, param: &Param, argument: Argument) -> Result {
        if let (Some(subject), Kind::Scalar(_)) = (self.quirks.nan_subject, param.kind) {
            ensure!(!argument.number().is_some_and(f64::is_nan), "{subject} must not be NaN");
        }
        if matches!(param.absent, Absent::Returned(_)) && !argument.is_absent() {
            let out = argument.element(param.name, param.dtype(self.call.dtype))?;
            self.call.add_value(param, Value::Array(Array::new(out, true)));
            return Ok(());
        }
        self.call.read_next(param, argument)
    }
}
