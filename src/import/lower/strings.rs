//! `memcpy` and its kin. They go by the members of the type where the size says that they can, since
//! a pointer has no bytes here, and otherwise byte by byte.

use super::access::{Access, Unset};
use super::aggregates::{Lvalue, MAX_UNROLLED};
use super::pointers::Pointer;
use super::{Failure, Jump, Lowering, Result, Value};
use crate::import::code::{Code, Scalar, StmtKind, U8, U64};
use crate::import::memory::NULL;
use crate::import::tree::{BYTE, Expr, TypeId};
use crate::language::syntax::Binary;

fn whole(operator: Binary, left: Code, right: Code) -> Code {
    left.binary(operator, Scalar::Whole, right)
}

impl<'u> Lowering<'_, 'u> {
    pub(super) fn string_call(
        &mut self,
        name: &str,
        call: &'u Expr,
        arguments: &'u [Expr],
    ) -> Result<Option<Value>> {
        let operands: Vec<&Expr> = arguments.iter().collect();
        let values = self.unordered(&operands, &mut |lowering, _, operand| {
            let value = lowering.value(operand)?;
            Ok(match lowering.spill_value(value) {
                Value::Pointer(pointer) => Value::Pointer(lowering.non_null(pointer)),
                Value::Number(code, scalar) => {
                    Value::Number(code.cast(scalar, Scalar::Whole), Scalar::Whole)
                }
                other => other,
            })
        })?;
        let result = match (name, &values[..]) {
            (
                "memcpy" | "memmove",
                [Value::Pointer(to), Value::Pointer(from), Value::Number(size, _)],
            ) => {
                self.copy_memory(
                    [to, from],
                    size,
                    self.element_type(arguments, size),
                    name == "memmove",
                )?;
                return Ok(Some(Value::Pointer(to.clone())));
            }
            ("memset", [Value::Pointer(to), Value::Number(byte, _), Value::Number(size, _)]) => {
                self.fill(
                    to,
                    &byte.clone().cast(Scalar::Whole, U8),
                    size,
                    self.element_type(arguments, size),
                )?;
                return Ok(Some(Value::Pointer(to.clone())));
            }
            (
                "memcmp" | "strncmp",
                [Value::Pointer(a), Value::Pointer(b), Value::Number(size, _)],
            ) => self.compare([a, b], Some(size), name == "strncmp")?,
            ("strcmp", [Value::Pointer(a), Value::Pointer(b)]) => {
                self.compare([a, b], None, true)?
            }
            ("strlen", [Value::Pointer(text)]) => self.length(text)?,
            _ => return self.refuse(format!("this call of `{name}`")),
        };
        self.convert(Value::Number(result, Scalar::Whole), call.ty).map(Some)
    }

    /// A type wider than a byte that an argument points to, and the number of them in `size`.
    fn element_type(&self, arguments: &[Expr], size: &Code) -> Option<(TypeId, i64)> {
        let size = i64::try_from(size.as_int()?).ok().filter(|&size| size > 0)?;
        let types =
            arguments.iter().filter_map(|argument| self.unit.element(argument.unconverted().ty));
        let mut sized = types.map(|ty| (ty, self.unit.types[ty].size));
        sized.find(|&(_, own)| own > 1 && size % own == 0).map(|(ty, own)| (ty, size / own))
    }

    fn view(&mut self, pointer: &Pointer, ty: TypeId, size: Option<i128>) -> Lvalue {
        let pointer = self.viewed(pointer.clone(), ty);
        for &target in &pointer.targets {
            self.memory.grow(target, size.unwrap_or(0).min(i32::MAX.into()) as i64);
        }
        self.at(pointer, ty)
    }

    /// Runs `body` for the addresses of each of `size` bytes behind `bases`, or until it leaves.
    fn for_each_byte<const N: usize>(
        &mut self,
        bases: [&Pointer; N],
        size: Option<&Code>,
        body: &mut impl FnMut(&mut Self, &Code, [Pointer; N]) -> Result<()>,
    ) -> Result<()> {
        let known = size.and_then(Code::as_int);
        let bases = bases.map(|base| self.view(base, BYTE, known).address);
        let mut visit = |lowering: &mut Self, at: &Code| {
            let places = bases.clone().map(|base| lowering.advanced(base, at.clone(), 1));
            body(lowering, at, places)
        };
        if let Some(size) = known.filter(|&size| size <= MAX_UNROLLED.into()) {
            return (0..size).try_for_each(|at| visit(self, &Code::int(at)));
        }
        // One more round than there is room for lets the access itself fail.
        let room = |base: &Pointer| {
            base.targets
                .iter()
                .map(|it| it.region.1 - if it.is_exact() { it.offset } else { it.region.0 })
                .max()
                .unwrap_or(0)
        };
        let (room, bounds) =
            (bases.iter().map(room).min().unwrap_or(0).max(0) as u64 + 1, self.memory.bounds);
        let usual = self.memory.request.unroll.unwrap_or(bounds.bytes as u64 + 1);
        let max = known.map_or(usual, |size| (size as u64).min(bounds.counted_rounds)).min(room);
        self.count_up(size.cloned().unwrap_or(Code::int(u64::MAX)), max, &mut visit)
    }

    fn byte_at(&mut self, place: &Pointer, unset: Unset) -> Result<Code> {
        Ok(match self.load(place, Access { unset, ..Access::of(U8, 8) })? {
            Value::Number(code, _) => code,
            _ => Code::int(0),
        })
    }

    fn copy_memory(
        &mut self,
        [to, from]: [&Pointer; 2],
        size: &Code,
        typed: Option<(TypeId, i64)>,
        may_overlap: bool,
    ) -> Result<()> {
        let mut is_ahead = Code::Bool(false);
        if to.objects().iter().any(|object| from.objects().contains(object)) {
            let (a, b) = (to.offset.code(), from.offset.code());
            let starts_before_end = |own: &Code, other: &Code| {
                whole(Binary::Lt, own.clone(), whole(Binary::Add, other.clone(), size.clone()))
            };
            let overlap = to
                .object
                .clone()
                .binary(Binary::Eq, Scalar::Object, from.object.clone())
                .and(starts_before_end(&a, &b))
                .and(starts_before_end(&b, &a));
            match may_overlap {
                true => is_ahead = overlap.and(whole(Binary::Gt, a, b)),
                false => self.require(
                    overlap.not(),
                    Failure::Fault("`memcpy` of overlapping memory".into()),
                ),
            }
        }
        let copy_byte = |lowering: &mut Self, [to, from]: [Pointer; 2]| {
            let byte = lowering.byte_at(&from, Unset::IsUnknown)?;
            lowering.store(&to, Access::of(U8, 8), Value::Number(byte, U8))
        };
        self.when(is_ahead.clone(), |lowering| {
            lowering.for_each_byte([to, from], Some(size), &mut |lowering, at, _| {
                let back =
                    whole(Binary::Sub, whole(Binary::Sub, size.clone(), at.clone()), Code::int(1));
                let places =
                    [to, from].map(|base| lowering.advanced(base.clone(), back.clone(), 1));
                copy_byte(lowering, places)
            })
        })?;
        self.when(is_ahead.not(), |lowering| match typed {
            Some((ty, count)) if !may_overlap => {
                let [to, from] = [to, from].map(|end| lowering.view(end, ty, size.as_int()));
                lowering.copy(&to, &from.address, count)
            }
            _ => lowering.for_each_byte([to, from], Some(size), &mut |lowering, _, places| {
                copy_byte(lowering, places)
            }),
        })
    }

    fn fill(
        &mut self,
        to: &Pointer,
        byte: &Code,
        size: &Code,
        typed: Option<(TypeId, i64)>,
    ) -> Result<()> {
        let Some(((ty, count), byte)) = typed.zip(byte.as_int()) else {
            return self.for_each_byte([to], Some(size), &mut |lowering, _, [place]| {
                lowering.store(&place, Access::of(U8, 8), Value::Number(byte.clone(), U8))
            });
        };
        let all = self.view(to, ty, size.as_int());
        self.for_each_scalar(&all, std::array::from_ref(&all.address), count, &mut |lowering, access, [place]| {
            let value = match access.scalar {
                Scalar::Object if byte == 0 => Value::Pointer(lowering.address(NULL)),
                scalar if byte == 0 => Value::Number(scalar.zero(), scalar),
                scalar @ Scalar::Int(_) if access.start == 0 && access.width % 8 == 0 => {
                    Value::Number(Code::int(byte * 0x0101_0101_0101_0101).cast(U64, scalar), scalar)
                }
                _ => {
                    lowering.fail(Failure::Unknown("`memset` fills a pointer, a float or a flag with bytes other than zero".into()));
                    return Ok(());
                }
            };
            lowering.store(place, access, value)
        })
    }

    /// -1, 0 or 1, as C fixes only the sign.
    fn compare(
        &mut self,
        sides: [&Pointer; 2],
        size: Option<&Code>,
        stops_at_zero: bool,
    ) -> Result<Code> {
        let result = self.temporary("order", Scalar::Whole);
        self.emit(StmtKind::Assign(result, None, Code::int(0)));
        // `memcmp` may read all its bytes, wherever the first difference is.
        if let Some(size) = size.filter(|_| !stops_at_zero) {
            self.when(whole(Binary::Gt, size.clone(), Code::int(0)), |lowering| {
                sides.into_iter().try_for_each(|side| {
                    let side = lowering.view(side, BYTE, None).address;
                    let last =
                        lowering.advanced(side, whole(Binary::Sub, size.clone(), Code::int(1)), 1);
                    lowering.byte_at(&last, Unset::Faults).map(drop)
                })
            })?;
        }
        self.scope(Jump::Break, |lowering| {
            lowering.for_each_byte(sides, size, &mut |lowering, _, [a, b]| {
                let (a, b) =
                    (lowering.byte_at(&a, Unset::Faults)?, lowering.byte_at(&b, Unset::Faults)?);
                let [a, b] = [a, b].map(|byte| lowering.repeatable(byte, U8));
                let test = |operator| a.clone().binary(operator, U8, b.clone());
                lowering.when(test(Binary::Ne), |lowering| {
                    lowering.emit(StmtKind::Assign(
                        result,
                        None,
                        test(Binary::Lt).select(Code::int(-1), Code::int(1), Scalar::Whole),
                    ));
                    lowering.jump(&Jump::Break)
                })?;
                let is_end =
                    Code::Bool(stops_at_zero).and(a.clone().binary(Binary::Eq, U8, Code::int(0)));
                lowering.when(is_end, |lowering| lowering.jump(&Jump::Break))
            })
        })?;
        Ok(Code::Read(result, None))
    }

    fn length(&mut self, text: &Pointer) -> Result<Code> {
        let result = self.temporary("length", Scalar::Whole);
        self.scope(Jump::Break, |lowering| {
            lowering.for_each_byte([text], None, &mut |lowering, at, [place]| {
                lowering.emit(StmtKind::Assign(result, None, at.clone()));
                let is_end =
                    lowering.byte_at(&place, Unset::Faults)?.binary(Binary::Eq, U8, Code::int(0));
                lowering.when(is_end, |lowering| lowering.jump(&Jump::Break))
            })
        })?;
        Ok(Code::Read(result, None))
    }
}
