//! Integers that are accessed at another size than they are stored in, taken apart into bytes.

use super::access::{Access, Unset};
use super::pointers::Pointer;
use super::{Lowering, Result, Value};
use crate::import::code::{Code, Scalar, U8, U64};
use crate::import::memory::{ColumnId, ObjectId};
use crate::language::syntax::Binary;

/// Bits that two values have in common: their number, and their distance from each one's lowest bit.
#[derive(Clone, Copy)]
struct Overlap {
    width: i64,
    shifts: [i64; 2],
}

impl Overlap {
    /// Each value is given by its first bit in memory and its width.
    fn of(values: [(i64, i64); 2], is_big_endian: bool) -> Self {
        let [(a, a_width), (b, b_width)] = values;
        let (start, end) = (a.max(b), (a + a_width).min(b + b_width));
        let shifts =
            values.map(|(own, width)| if is_big_endian { own + width - end } else { start - own });
        Self { width: end - start, shifts }
    }

    fn mask(self) -> i128 {
        (1 << self.width) - 1
    }

    /// Those bits of one side's value, in their place in the other's.
    fn carry(self, value: Code, from: usize) -> Code {
        let bits =
            wide(Binary::BitAnd, wide(Binary::Shr, value, self.shifts[from].into()), self.mask());
        wide(Binary::Shl, bits, self.shifts[1 - from].into())
    }

    /// The value of one side, with those bits replaced by the other's.
    fn replace(self, own: Code, side: usize, other: Code) -> Code {
        let kept =
            wide(Binary::BitAnd, own, i128::from(u64::MAX) ^ (self.mask() << self.shifts[side]));
        kept.binary(Binary::BitOr, U64, self.carry(other, 1 - side))
    }
}

fn wide(operator: Binary, left: Code, right: i128) -> Code {
    left.binary(operator, U64, Code::int(right))
}

/// What a bit-field keeps of a value of its type.
pub(super) fn truncated(code: Code, access: Access) -> Code {
    let Scalar::Int(int) = access.scalar else { return code };
    if access.width >= int.bits.into() {
        return code;
    }
    let (mask, sign) =
        (Code::int((1i128 << access.width) - 1), Code::int(1i128 << (access.width - 1)));
    let bits = code.binary(Binary::BitAnd, access.scalar, mask);
    match int.signed {
        true => bits.binary(Binary::BitXor, access.scalar, sign.clone()).binary(
            Binary::Sub,
            access.scalar,
            sign,
        ),
        false => bits,
    }
}

fn bits_of(value: Value) -> Code {
    match value {
        Value::Number(code, scalar) => code.cast(scalar, U64),
        _ => Code::int(0),
    }
}

impl Lowering<'_, '_> {
    fn overlap(&self, values: [(i64, i64); 2]) -> Overlap {
        Overlap::of(values, self.unit.machine.is_big_endian)
    }

    /// An integer with the bits replaced that it shares with `other`. `places` has the first bit and
    /// the width of each.
    pub(super) fn with_bits(
        &self,
        own: Code,
        scalar: Scalar,
        places: [(i64, i64); 2],
        other: Value,
    ) -> Code {
        let bits = self.overlap(places).replace(own.cast(scalar, U64), 0, bits_of(other));
        truncated(bits.cast(U64, scalar), Access::of(scalar, places[0].1))
    }

    pub(super) fn load_bytes(&mut self, pointer: &Pointer, access: Access) -> Result<Value> {
        let mut bits = Code::int(0);
        for at in 0..access.size() {
            let byte = self.load(
                &self.shifted(pointer.clone(), at),
                Access { scalar: U8, start: 0, width: 8, ..access },
            )?;
            let overlap = self.overlap([(8 * at, 8), (access.start, access.width)]);
            bits = bits.binary(Binary::BitOr, U64, overlap.carry(bits_of(byte), 0));
        }
        Ok(Value::Number(truncated(bits.cast(U64, access.scalar), access), access.scalar))
    }

    pub(super) fn store_bytes(
        &mut self,
        pointer: &Pointer,
        access: Access,
        value: Value,
    ) -> Result<()> {
        let (bits, pointer) =
            (self.spill(bits_of(value), U64), self.spill_pointer(pointer.clone()));
        let byte = Access { scalar: U8, start: 0, width: 8, unset: Unset::IsIgnored, ..access };
        for at in 0..access.size() {
            let (place, overlap) = (
                self.shifted(pointer.clone(), at),
                self.overlap([(8 * at, 8), (access.start, access.width)]),
            );
            let new = match overlap.width {
                8 => overlap.carry(bits.clone(), 1),
                _ => overlap.replace(bits_of(self.load(&place, byte)?), 0, bits.clone()),
            };
            self.store(&place, byte, Value::Number(new.cast(U64, U8), U8))?;
        }
        Ok(())
    }

    /// The elements that have bits in a byte, each with its position and the access to all of it.
    fn sharers(
        &self,
        object: ObjectId,
        offset: i64,
        access: Access,
    ) -> Vec<(ColumnId, Option<Code>, Access, Overlap)> {
        let columns = self.memory.object(object).columns.iter().enumerate();
        let sharers = columns.filter_map(|(at, column)| {
            let (position, start) = column.element_at(8 * offset..8 * offset + 8)?;
            let whole =
                Access { scalar: column.scalar, start: start % 8, width: column.width, ..access };
            let overlap = self.overlap([(8 * offset, 8), (start, column.width)]);
            Some(((object, at), (column.count() > 1).then(|| Code::int(position)), whole, overlap))
        });
        sharers.collect()
    }

    /// Padding reads as zero.
    pub(super) fn read_byte(
        &mut self,
        object: ObjectId,
        offset: i64,
        access: Access,
    ) -> Result<Value> {
        let (mut bits, mut width) = (Code::int(0), 0);
        for (column, position, whole, overlap) in self.sharers(object, offset, access) {
            let value = bits_of(self.read(column, position, whole)?);
            bits = bits.binary(Binary::BitOr, U64, overlap.carry(value, 1));
            width += overlap.width;
        }
        if width < 8 && access.unset != Unset::IsIgnored {
            self.notes
                .presumptions
                .insert(format!("the padding of `{}` is zero", self.memory.object(object).name));
        }
        Ok(Value::Number(bits.cast(U64, access.scalar), access.scalar))
    }

    pub(super) fn write_byte(
        &mut self,
        object: ObjectId,
        offset: i64,
        access: Access,
        value: Value,
    ) -> Result<()> {
        let byte = bits_of(value);
        for (column, position, whole, overlap) in self.sharers(object, offset, access) {
            let new = match overlap.width == whole.width {
                true => overlap.carry(byte.clone(), 0),
                false => {
                    let old = self.read(
                        column,
                        position.clone(),
                        Access { unset: Unset::IsIgnored, is_volatile: false, ..whole },
                    )?;
                    overlap.replace(bits_of(old), 1, byte.clone())
                }
            };
            self.write(
                column,
                position,
                whole,
                Value::Number(new.cast(U64, whole.scalar), whole.scalar),
            )?;
        }
        Ok(())
    }
}
