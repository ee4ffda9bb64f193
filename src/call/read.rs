//! Checks each argument against its parameter's kind and element type, and makes a `Value` of it.

use super::declaration::Range;
use super::shape::Classes;
use super::{
    Absent, Argument, Array, Call, Content, Kind, Operands, Overlap, Param, Value, Word, check_binding, check_number,
    check_size, listing, number_text,
};
use crate::array::{Dtype, Tensor, View};
use crate::error::Result;
use crate::kernels::Factor;

impl Call<'_> {
    /// Reads one argument for each parameter, and checks that they agree.
    pub fn read_all(&mut self) -> Result {
        let params = self.export.params();
        let mut given = self.args.get(0);
        for param in params {
            self.read_next(param, given)?;
            if let (Kind::Scalar(range), Some(number)) = (param.kind, given.number()) {
                // A scalar that may be anything is stored as it is, and any other is computed with.
                let stored = self.values[0].given().filter(|_| range == Range::Any);
                let dtype = stored.map_or(param.dtype(self.dtype), |first| first.dtype);
                check_number(number, dtype).map_err(|error| error.within(param.name))?;
            }
            given = given.following();
        }
        (0..params.len()).try_for_each(|at| self.check_element_type(at))?;
        self.export.body.apply_rule(&self.work, &mut self.values)?;
        (0..params.len()).try_for_each(|at| self.check_shape(at))?;
        self.check_recordable(self.values.iter().flat_map(Value::arrays).any(|array| array.host.is_some()))?;
        self.check_overlap(Overlap::Avoided)?;
        self.make_results()
    }

    /// Reads the argument of the next parameter.
    pub fn read_next(&mut self, param: &Param, given: Argument) -> Result {
        let value = match (given.content, param.absent) {
            (Content::Absent, Absent::Allowed | Absent::Returned(_) | Absent::Made) => Value::Absent,
            (Content::Absent, Absent::Default(&value)) => Value::Scalar(Factor::real(param.dtype(self.dtype), value)),
            (Content::Absent, Absent::First) => self.read(param, self.args.get(0))?,
            _ => self.read(param, given)?,
        };
        self.add_value(param, value);
        Ok(())
    }

    /// Adds the value of the next parameter, and notes what it says about the call's type and sizes.
    pub fn add_value(&mut self, param: &Param, value: Value) {
        match (&value, param.kind, param.switch) {
            (Value::Array(first), ..) if self.values.is_empty() => self.dtype = first.view.dtype.computed(),
            (Value::Size(value), Kind::Size(size), _) => self.sizes.set(size, *value, self.values.len()),
            (Value::Word(word), Kind::Word(words), Some(switch)) if *word != words[0] => self.sizes.turn_on(switch),
            (Value::Flag(true), _, Some(switch)) => self.sizes.turn_on(switch),
            _ => {}
        }
        self.values.push(value);
    }

    fn read(&mut self, param: &Param, given: Argument) -> Result<Value> {
        let (name, dtype) = (param.name, param.dtype(self.dtype));
        let refuse = |wanted: &str| fail!("{name} must be {wanted}; received {}", given.summary());
        let whole = given.number().filter(|&number| f64::from(number as u32) == number).map(|number| number as u32);
        match param.kind {
            Kind::Flag => match given.content {
                Content::Flag(flag) => Ok(Value::Flag(flag)),
                _ => refuse("true or false"),
            },
            Kind::Axis if param.switch.is_some() => Ok(Value::Flag(self.crossing_axis()?.is_some())),
            Kind::Axis if param.listed => given.axes(&self.values[0].shape()).map(Value::Sizes),
            Kind::Axis => Ok(Value::Sizes(vec![given.axis(&self.values[0].shape())? as u32])),
            Kind::Number(most) => match given.number().filter(|number| (0.0..=most).contains(number)) {
                Some(number) => Ok(Value::Number(number)),
                None if most.is_finite() => refuse(&format!("a number from 0 to {}", number_text(most))),
                None => refuse("a number that is not negative"),
            },
            // JavaScript has checked these four.
            Kind::Text => Ok(Value::Text(self.args.values.text(given.at))),
            Kind::Error => Ok(Value::Error(given.error())),
            Kind::Dtype => Ok(Value::Dtype(Dtype::ALL[whole.unwrap_or(0) as usize])),
            Kind::Size(_) if param.listed => {
                Ok(Value::Sizes(given.items().map(|size| size.number().unwrap_or(0.0) as u32).collect()))
            }
            Kind::Expression => Ok(Value::Operands(Box::new(Operands::read(self.work.engine, given)?))),
            Kind::Operand if param.listed => {
                let read = |(at, item)| self.read_tensor(param, &format!("{name}[{at}]"), &item).map(Array::from);
                given.items().enumerate().map(read).collect::<Result<_>>().map(Value::List)
            }
            Kind::Operand => Ok(Value::Array(self.read_tensor(param, name, &given)?.into())),
            Kind::Word(words) => given.word(name, words, dtype).map(Value::Word),
            Kind::Size(_) => whole.map_or_else(|| refuse(WHOLE), |size| Ok(Value::Size(size))),
            Kind::Scalar(_) if dtype == Dtype::U32 && given.number().is_some() && whole.is_none() => refuse(WHOLE),
            Kind::Scalar(range) => given.scalar(name, dtype, range).map(Value::Scalar),
            Kind::Numbers(count) => given.numbers(name, dtype, count).map(Value::Numbers),
            Kind::Array(shape) if param.listed => {
                let arrays = given.items().map(|item| self.read_array(param, shape.classes(), &item));
                arrays.collect::<Result<_>>().map(Value::List)
            }
            Kind::Array(shape) => self.read_array(param, shape.classes(), &given).map(Value::Array),
        }
    }

    fn read_tensor(&self, param: &Param, name: &str, given: &Argument) -> Result<Tensor> {
        let tensor = given.tensor(name)?;
        let is_read_only = tensor.dtype().has_blocks();
        ensure!(!is_read_only || !param.is_written(), "{name} must not be a QuantizedMatrix, which cannot be written");
        check_binding(self.work.engine, name, &tensor)?;
        Ok(tensor)
    }

    fn read_array(&mut self, param: &Param, classes: Classes, given: &Argument) -> Result<Array> {
        let (name, accepted) = (param.name, param.accepted(self.dtype));
        let host_length = given.host_length().filter(|_| param.may_be_on_host);
        let is_vector = given.vector_length().or(host_length).is_some();
        let (fits, class) = match classes {
            Classes::Vector => (is_vector, "GpuVector"),
            Classes::Matrix => (given.rank() > 1, "GpuMatrix"),
            Classes::Either => (is_vector || given.rank() > 1, "GpuVector or GpuMatrix"),
        };
        ensure!(
            fits && accepted.contains(given.dtype),
            "{name} must be a {}{class} of {}; received {}{}",
            if param.may_be_on_host { "host array or " } else { "" },
            listing(&accepted.iter().map(Dtype::name).collect::<Vec<_>>(), "or"),
            given.summary(),
            advice_on(given.dtype).filter(|_| fits && accepted.contains(Dtype::F32)).unwrap_or_default()
        );
        if let Some(length) = host_length {
            let view = self.room_for_host_array(name, given.dtype, length)?;
            return Ok(Array { host: Some(given.at), ..Array::new(view, true) });
        }
        let tensor = self.read_tensor(param, name, given)?;
        self.check_leading_axes(name, given)?;
        self.as_matrix(tensor)
    }

    /// An array that may be stored in several types must still compute in the one that its rule gives.
    fn check_element_type(&self, at: usize) -> Result {
        let params = self.export.params();
        for array in self.values[at].arrays().iter().filter(|_| matches!(params[at].kind, Kind::Array(_))) {
            ensure!(
                array.view.dtype.computed() == params[at].dtype(self.dtype),
                "{} must be of {}, to match {}; received one of {}",
                params[at].name,
                params[at].dtype(self.values[0].view().dtype).name(),
                params[0].name,
                array.view.dtype.name()
            );
        }
        Ok(())
    }

    /// A vector in a transfer buffer. It is filled only once the whole call is known to be good.
    pub fn room_for_host_array(&mut self, name: &str, dtype: Dtype, length: u32) -> Result<View> {
        let bytes = u64::from(length) * dtype.bytes();
        check_size(self.work.engine, name, bytes)?;
        Ok(View::new(self.work.transfer_buffer(bytes)?, dtype, length, 1))
    }
}

/// For an array where f32 is wanted. Plain numbers make f64, so that is the usual mistake.
fn advice_on(given: Dtype) -> Option<&'static str> {
    (given == Dtype::F64).then_some(". Make it with { dtype: Float32Array }, or use astype")
}

const WHOLE: &str = "an integer from 0 to 4294967295";

impl Argument<'_> {
    pub fn word(&self, name: &str, words: &'static [Word], dtype: Dtype) -> Result<Word> {
        let is_given = |word: &Word| matches!(self.content, Content::Word(Some(place)) if place == *word as u8);
        let Some(word) = Word::offered(words, dtype).find(is_given) else {
            let texts: Vec<_> = Word::offered(words, dtype).map(Word::text).collect();
            fail!("{name} must be '{}'; received {}", texts.join("' or '"), self.summary());
        };
        Ok(word)
    }

    /// A one-element GPU vector.
    pub fn element(&self, name: &str, dtype: Dtype) -> Result<View> {
        ensure!(
            self.vector_length() == Some(1) && self.dtype == dtype,
            "{name} must be a {}-backed GpuVector of length 1; received {}",
            dtype.name(),
            self.summary()
        );
        self.view(name)
    }

    /// A number, real or complex as `dtype` is, or a one-element GPU vector.
    fn scalar(&self, name: &str, dtype: Dtype, range: Range) -> Result<Factor> {
        let (re, im) = match (self.content, dtype.is_complex()) {
            (Content::Array(_), _) if self.rank() == 1 => return self.element(name, dtype).map(Factor::OnGpu),
            (Content::Number(number), false) => (number, 0.0),
            (Content::Complex { re, im }, true) if self.dtype == dtype => (re, im),
            (_, complex) => {
                let wanted = if complex { dtype.name().strip_suffix("Array").unwrap_or_default() } else { "number" };
                fail!("{name} must be a {wanted} or a one-element GpuVector; received {}", self.summary());
            }
        };
        let factor = Factor::Known(dtype, dtype.encode(re, im));
        if range == Range::Any {
            return Ok(factor);
        }
        ensure!(!re.is_nan() && !im.is_nan(), "{name} must not be NaN");
        ensure!(re.is_finite() && im.is_finite(), "{name} must be finite");
        // From here on it is the number that the GPU will get which counts.
        let (re, im) = factor.known().unwrap_or_default();
        let fits = re.is_finite() && im.is_finite();
        ensure!(fits, "{name} must be finite in single precision, which ends at 3.4e38; received {}", self.summary());
        ensure!(re >= 0.0 || range == Range::Finite, "{name} must not be negative");
        ensure!(re < 1.0 || range != Range::Fraction, "{name} must be less than 1");
        Ok(factor)
    }

    /// The elements of a `Float32Array` or `Float64Array` of this length.
    fn numbers(&self, name: &str, dtype: Dtype, count: u32) -> Result<Vec<f64>> {
        let fits = self.host_length() == Some(count) && self.dtype == dtype;
        ensure!(fits, "{name} must be a {} of length {count}; received {}", dtype.name(), self.summary());
        let bytes = self.bytes(name, count.into())?.to_vec();
        let number = |at: usize| match dtype {
            Dtype::F64 => bytes.as_chunks().0.get(at).map_or(f64::NAN, |bytes| f64::from_le_bytes(*bytes)),
            _ => bytes.as_chunks().0.get(at).map_or(f64::NAN, |bytes| f32::from_le_bytes(*bytes).into()),
        };
        Ok((0..count as usize).map(number).collect())
    }
}
