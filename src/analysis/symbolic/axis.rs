//! Maps the values of a type to positions on a number line, so that a set of values is a union of
//! intervals. Also picks a set's simplest member, for readable examples.

use std::sync::Arc;

use dashu_base::Abs;
use indexmap::IndexSet;

use super::{Cut, ValueSet};
use crate::calendar::DAYS;
use crate::language::model::{
    FloatType, Input, Number, Op, Type, Value, decimal_places, parse_number, power_of_ten,
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Axis {
    Bool,
    /// The multiples of a step.
    Grid(Number),
    Dense,
    /// A float's position is its rank, with 0.0 at 0 and -0.0 at -1.
    Floats(FloatType),
    /// The strings that a spec lists for an input. A string's position is its index in the list.
    Words(Arc<IndexSet<Arc<str>>>),
    /// Arbitrary strings. All have position 0, so a set of positions cannot tell them apart.
    Text,
}

/// Orders values, simplest first: fewer decimal places, then nearer to zero, then positive.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Simplicity {
    /// Twice the decimal places, less one if the last digit is a 5.
    pub fineness: usize,
    pub size: Number,
    negative: bool,
}

impl Simplicity {
    pub fn of(value: &Value) -> Self {
        let number = match value {
            Value::String(text) => {
                let odd = text.chars().filter(|c| !c.is_ascii_lowercase()).count();
                return Self { fineness: 0, size: (text.len() + odd).into(), negative: false };
            }
            Value::F32(_) | Value::F64(_) => parse_number(&value.text(&Type::Real)),
            _ => value.exact(),
        };
        let number = number.unwrap_or_default();
        let places = |number: &Number| decimal_places(number).unwrap_or(usize::MAX / 2);
        let fineness = places(&number) + places(&(&number * Number::from(2)));
        let negative = value.float().map_or(number < Number::ZERO, f64::is_sign_negative);
        Self { fineness, size: number.abs(), negative }
    }

    /// As [`Self::of`], but measures the size from `centre` if there is one.
    pub fn about(value: &Value, centre: Option<&Number>) -> Self {
        match centre.zip(value.exact()) {
            Some((centre, size)) => Self { size: (size - centre).abs(), ..Self::of(value) },
            None => Self::of(value),
        }
    }
}

impl Axis {
    pub fn of(ty: &Type) -> Self {
        match ty {
            Type::Bool => Self::Bool,
            Type::Float(float) => Self::Floats(*float),
            Type::String => Self::Text,
            _ => ty.step().map_or(Self::Dense, Self::Grid),
        }
    }

    pub fn of_input(input: &Input) -> Self {
        match &input.range.words[..] {
            [] => Self::of(&input.ty),
            words => Self::Words(Arc::new(words.iter().cloned().collect())),
        }
    }

    /// The positions that an input's type and range allow.
    pub fn span_of(&self, input: &Input) -> ValueSet {
        let first = |count: usize| (Some(0.into()), Some((count - 1).into()));
        let (least, most) = match (&input.ty, self) {
            (_, Self::Words(words)) => first(words.len()),
            (Type::Bool, _) => first(2),
            (Type::Enum(declared), _) => first(declared.members.len()),
            (Type::Date, _) => (Some((*DAYS.start()).into()), Some((*DAYS.end()).into())),
            (Type::Sized(int), _) => (Some(int.min().into()), Some(int.max().into())),
            (Type::Float(float), _) => {
                let max = if *float == FloatType::F32 { f32::MAX.into() } else { f64::MAX };
                (Value::F64(-max).exact(), Value::F64(max).exact())
            }
            _ => (None, None),
        };
        let range = &input.range;
        let lows = least.iter().chain(&range.low).map(|low| self.from(low, true));
        let highs = most.iter().map(|most| (most, false));
        let highs = highs.chain(range.high.iter().map(|high| (high, range.high_excluded)));
        lows.chain(highs.map(|(high, excluded)| self.from(high, excluded).complement()))
            .fold(ValueSet::all_or_none(true), |set, bound| set.intersection(&bound))
    }

    /// The values above `bound`, and those at it if `included`.
    pub fn from(&self, bound: &Number, included: bool) -> ValueSet {
        let first_multiple = |step: &Number| {
            let steps = bound / step;
            Number::from(if included { steps.ceil() } else { steps.floor() + 1 }) * step
        };
        ValueSet::onward(match self {
            Self::Bool | Self::Words(_) => Cut::below(first_multiple(&Number::ONE)),
            Self::Grid(step) => Cut::below(first_multiple(step)),
            Self::Dense | Self::Text => Cut { at: bound.clone(), above: !included },
            Self::Floats(float) => {
                let inside = |rank: &i64| match float_at(*float, *rank) {
                    value if value.float() == Some(f64::INFINITY) => true,
                    value => {
                        value.exact().is_some_and(|at| at > *bound || included && at == *bound)
                    }
                };
                let near = rank_of(&float.nearest(bound));
                let infinity = rank_of(&float.nearest(&power_of_ten(400)));
                let mut around = (near - 1).max(-infinity)..=(near + 2).min(infinity);
                Cut::below(around.find(inside).unwrap_or(infinity).into())
            }
        })
    }

    /// The values of `x` for which `slope * x + offset` is `Eq`, `Lt` or `Le` to 0. The slope must
    /// not be 0.
    pub fn solve(&self, op: Op, slope: Number, offset: Number) -> ValueSet {
        let root = -offset / &slope;
        let from = |included| self.from(&root, included);
        match op {
            Op::Eq => from(true).intersection(&from(false).complement()),
            _ if slope < Number::ZERO => from(op == Op::Le),
            _ => from(op == Op::Lt).complement(),
        }
    }

    pub fn position(&self, value: &Value) -> Number {
        match (self, value) {
            (Self::Floats(_), _) => rank_of(value).into(),
            (Self::Words(words), Value::String(word)) => {
                words.get_index_of(word).map_or(Number::NEG_ONE, Number::from)
            }
            _ => value.exact().unwrap_or_default(),
        }
    }

    pub fn holds(&self, set: &ValueSet, value: &Value) -> bool {
        match value {
            Value::Number(number) => set.contains(number),
            Value::Bool(truth) => set.contains(&u8::from(*truth).into()),
            _ => set.contains(&self.position(value)),
        }
    }

    pub fn value_at(&self, position: &Number) -> Value {
        match self {
            Self::Bool => Value::Bool(!position.is_zero()),
            Self::Floats(float) => float_at(*float, position.numerator().try_into().unwrap_or(0)),
            Self::Words(words) => {
                let at = usize::try_from(position.floor()).unwrap_or(0);
                Value::String(words[at.min(words.len() - 1)].clone())
            }
            Self::Text => Value::String("".into()),
            Self::Grid(_) | Self::Dense => Value::Number(position.clone()),
        }
    }

    /// The value of this axis nearest to `number`.
    pub fn near(&self, number: &Number) -> Value {
        match self {
            Self::Floats(float) => float.nearest(number),
            Self::Grid(step) => Value::Number(Number::from((number / step).round()) * step),
            _ => self.value_at(number),
        }
    }

    /// The distance between neighbouring positions.
    pub fn step(&self) -> Option<Number> {
        match self {
            Self::Bool | Self::Floats(_) | Self::Words(_) => Some(Number::ONE),
            Self::Grid(step) => Some(step.clone()),
            Self::Dense | Self::Text => None,
        }
    }

    /// The set that holds only this value.
    pub fn only(&self, value: &Value) -> ValueSet {
        let at = self.position(value);
        let end = self.step().map_or_else(|| Cut::above(at.clone()), |step| Cut::below(&at + step));
        ValueSet::between(Some(&Cut::below(at)), Some(&end))
    }

    /// An interval's lower and upper bounds, each with whether it is inclusive.
    pub fn ends(&self, low: Option<&Cut>, high: Option<&Cut>) -> [Option<(Value, bool)>; 2] {
        let high = high.map(|cut| match self.step() {
            Some(step) => (self.value_at(&(&cut.at - step)), true),
            None => (self.value_at(&cut.at), cut.above),
        });
        [low.map(|cut| (self.value_at(&cut.at), !cut.above)), high]
    }

    /// Every member of a set, if it has at most `limit`.
    pub fn members(&self, set: &ValueSet, limit: usize) -> Option<Vec<Value>> {
        let mut members = Vec::new();
        for (low, high) in set.intervals() {
            let (low, high) = low.zip(high)?;
            let step = self.step().or((low.at == high.at).then_some(Number::ONE))?;
            if &high.at - &low.at > &step * Number::from(limit - members.len()) {
                return None;
            }
            let positions = std::iter::successors(Some(low.at.clone()), |at| Some(at + &step));
            let inside = positions.take_while(|at| (at, false) < (&high.at, high.above));
            members.extend(inside.map(|at| self.value_at(&at)));
            if members.len() > limit {
                return None;
            }
        }
        Some(members)
    }

    /// The simplest member of a set, by [`Simplicity`].
    pub fn simplest(&self, set: &ValueSet) -> Option<Value> {
        if set.contains(&Number::ZERO) {
            return Some(self.value_at(&Number::ZERO));
        }
        if *self == Self::Bool {
            return set.contains(&Number::ONE).then_some(Value::Bool(true));
        }
        let mut each: Vec<Value> = self.simplest_around(set, &Number::ZERO).collect();
        if each.len() > 1 { each.into_iter().min_by_key(Simplicity::of) } else { each.pop() }
    }

    /// The member of a set nearest to `centre`, or a rounder member slightly further away.
    pub fn nearest(&self, set: &ValueSet, centre: &Value) -> Option<Value> {
        if self.holds(set, centre) {
            return Some(centre.clone());
        }
        let Some(size) = centre.exact().filter(|_| *self != Self::Bool) else {
            return self.simplest(set);
        };
        let distance = |value: &Value| (value.exact().unwrap_or_default() - &size).abs();
        self.simplest_around(set, &self.position(centre)).min_by_key(distance)
    }

    /// For each interval, a simple member near the end that is closer to `centre`. The set must not
    /// contain `centre`.
    fn simplest_around(&self, set: &ValueSet, centre: &Number) -> impl Iterator<Item = Value> {
        set.intervals().filter_map(move |(low, high)| {
            self.simplest_from_end(low, high, low.is_some_and(|low| low.at >= *centre))
        })
    }

    fn simplest_from_end(
        &self,
        low: Option<&Cut>,
        high: Option<&Cut>,
        from_low: bool,
    ) -> Option<Value> {
        let [first, last] = self.ends(low, high);
        let (inner, _) = if from_low { first } else { last }?;
        if matches!(self, Self::Words(_)) || *self == Self::Grid(Number::ONE) {
            return Some(inner);
        }
        let edge = inner.exact()?;
        let interval = ValueSet::between(low, high);
        let is_point = low.zip(high).is_some_and(|(low, high)| low.at == high.at);
        // A dense interval always holds a decimal, however many places that takes.
        let most_places = if *self == Self::Dense && !is_point { i32::MAX } else { 17 };
        let steps = (0..most_places)
            .flat_map(|places| [power_of_ten(-places), power_of_ten(-places) / Number::from(2)]);
        let inward = if from_low { Number::ONE } else { Number::NEG_ONE };
        let mut rounded = steps.flat_map(|step| {
            let steps = &edge / &step;
            let steps = Number::from(if from_low { steps.floor() } else { steps.ceil() });
            [self.near(&(&steps * &step)), self.near(&((steps + &inward) * step))]
        });
        rounded.find(|value| self.holds(&interval, value)).or(Some(inner))
    }
}

fn rank_of(value: &Value) -> i64 {
    let (bits, magnitude) = match value {
        Value::F32(float) => (i64::from(float.to_bits().cast_signed()), i64::from(i32::MAX)),
        _ => (value.float().unwrap_or_default().to_bits().cast_signed(), i64::MAX),
    };
    if bits < 0 { bits ^ magnitude } else { bits }
}

fn float_at(float: FloatType, rank: i64) -> Value {
    let bits = |magnitude: i64| if rank < 0 { rank ^ magnitude } else { rank };
    match float {
        FloatType::F32 => Value::F32(f32::from_bits(bits(i32::MAX.into()) as u32)),
        FloatType::F64 => Value::F64(f64::from_bits(bits(i64::MAX) as u64)),
    }
}

#[cfg(test)]
mod tests {
    use super::Axis;
    use crate::language::model::{FloatType, Number, Type, parse_number};

    #[test]
    fn the_plainest_value_is_one_a_person_would_choose() {
        let cents = Axis::of(&Type::Decimal(2));
        for (axis, low, high, simplest) in [
            (&Axis::Dense, "0", "1", "0.5"),
            (&Axis::Dense, "0", "7", "1"),
            (&Axis::Dense, "-7", "0", "-1"),
            (&Axis::Dense, "49.9", "1000", "50"),
            (&Axis::Dense, "1/3", "0.34", "0.335"),
            (&cents, "49.98", "50", "49.99"),
            (&Axis::Grid(Number::ONE), "619", "640", "620"),
            (&Axis::Floats(FloatType::F32), "0.1", "0.2", "0.15"),
            (&Axis::Floats(FloatType::F64), "-5", "0", "-1.0"),
        ] {
            let [low, high] = [low, high].map(|end| parse_number(end).unwrap());
            let open = axis.from(&(low + parse_number("1e-8").unwrap()), true);
            let open = open.intersection(&axis.from(&high, true).complement());
            assert_eq!(axis.simplest(&open).unwrap().text(&Type::Real), simplest);
        }
    }
}
