//! Values of any type at an address: scalars, and structs and arrays member by member.

use super::access::{Access, Unset};
use super::pointers::Pointer;
use super::{Lowering, Result, Value};
use crate::import::code::{Code, Scalar, StmtKind};
use crate::import::memory::layout::{self, Column, scalar_of};
use crate::import::memory::{Object, Origin, Start};
use crate::import::tree::{Kind, TypeId};
use crate::language::syntax::Binary;

/// Longer arrays are gone through in a loop.
pub(super) const MAX_UNROLLED: i64 = 64;

#[derive(Clone)]
pub(super) struct Lvalue {
    pub address: Pointer,
    pub ty: TypeId,
    /// For a bit-field, its first bit within the byte and its width.
    pub bits: Option<(i64, i64)>,
    pub is_volatile: bool,
}

impl Lowering<'_, '_> {
    pub(super) fn at(&self, address: Pointer, ty: TypeId) -> Lvalue {
        Lvalue { address, ty, bits: None, is_volatile: self.unit.types[ty].is_volatile }
    }

    /// The member of type `ty` that starts this many bits into `whole`.
    pub(super) fn part_of(
        &self,
        whole: Lvalue,
        ty: TypeId,
        start: i64,
        width: Option<i64>,
    ) -> Lvalue {
        Lvalue {
            address: self.shifted(whole.address, start / 8),
            ty,
            bits: width.map(|width| (start % 8, width)),
            is_volatile: whole.is_volatile || self.unit.types[ty].is_volatile,
        }
    }

    pub(super) fn scalar(&self, ty: TypeId) -> Result<Scalar> {
        scalar_of(self.unit, ty)
            .map_or_else(|| self.refuse(format!("the type `{}`", self.unit.types[ty].spelling)), Ok)
    }

    pub(super) fn access(&self, lvalue: &Lvalue) -> Result<Access> {
        let (start, width) = lvalue.bits.unwrap_or((0, 8 * self.unit.types[lvalue.ty].size));
        Ok(Access {
            start,
            is_volatile: lvalue.is_volatile,
            ..Access::of(self.scalar(lvalue.ty)?, width)
        })
    }

    /// The value that an lvalue stands for in an expression.
    pub(super) fn get(&mut self, lvalue: Lvalue) -> Result<Value> {
        Ok(match self.unit.kind(lvalue.ty) {
            Kind::Void => Value::Void,
            Kind::Record(_) => Value::Record(lvalue.address),
            Kind::Function(_) => Value::Pointer(lvalue.address),
            Kind::Array(..) => {
                Value::Pointer(self.narrowed(lvalue.address, self.unit.types[lvalue.ty].size))
            }
            _ => self.load(&lvalue.address, self.access(&lvalue)?)?,
        })
    }

    /// `value` is already of the lvalue's type.
    pub(super) fn set(&mut self, lvalue: &Lvalue, value: Value) -> Result<()> {
        match value {
            Value::Record(from) => self.copy(lvalue, &from, 1),
            Value::Void => Ok(()),
            value => self.store(&lvalue.address, self.access(lvalue)?, value),
        }
    }

    /// Copies `count` values of the type of `to`.
    pub(super) fn copy(&mut self, to: &Lvalue, from: &Pointer, count: i64) -> Result<()> {
        let ends = [to.address.clone(), from.clone()].map(|end| self.spill_pointer(end));
        self.for_each_scalar(to, &ends, count, &mut |lowering, access, [to, from]| {
            let value = lowering
                .load(from, Access { is_volatile: false, unset: Unset::IsUnknown, ..access })?;
            lowering.store(to, access, value)
        })
    }

    /// Calls `visit` for each scalar of `count` values of the type of `like`, with its address behind
    /// each of `bases`.
    pub(super) fn for_each_scalar<const N: usize>(
        &mut self,
        like: &Lvalue,
        bases: &[Pointer; N],
        count: i64,
        visit: &mut impl FnMut(&mut Self, Access, &[Pointer; N]) -> Result<()>,
    ) -> Result<()> {
        for Column { start, width, scalar, dimensions, .. } in
            layout::columns(self.unit, &self.memory.unions, like.ty, count)
        {
            let access = Access {
                start: start % 8,
                is_volatile: like.is_volatile,
                ..Access::of(scalar, width)
            };
            let firsts = bases.clone().map(|base| self.shifted(base, start / 8));
            self.for_each_element(&firsts, &dimensions, &mut |lowering, places| {
                visit(lowering, access, places)
            })?;
        }
        Ok(())
    }

    fn for_each_element<const N: usize>(
        &mut self,
        firsts: &[Pointer; N],
        dimensions: &[(i64, i64)],
        visit: &mut dyn FnMut(&mut Self, &[Pointer; N]) -> Result<()>,
    ) -> Result<()> {
        let Some((&(count, stride), inner)) = dimensions.split_first() else {
            return visit(self, firsts);
        };
        if dimensions.iter().fold(1i64, |all, it| all.saturating_mul(it.0)) <= MAX_UNROLLED {
            return (0..count).try_for_each(|at| {
                let places = firsts.clone().map(|first| self.shifted(first, at * stride));
                self.for_each_element(&places, inner, visit)
            });
        }
        self.count_up(Code::int(count), count as u64, &mut |lowering, at| {
            let places = firsts.clone().map(|first| lowering.advanced(first, at.clone(), stride));
            lowering.for_each_element(&places, inner, visit)
        })
    }

    /// A loop of the import's own, from 0 up to `end`, which is a `Whole` that the body leaves alone.
    pub(super) fn count_up(
        &mut self,
        end: Code,
        max: u64,
        body: &mut dyn FnMut(&mut Self, &Code) -> Result<()>,
    ) -> Result<()> {
        let counter = self.temporary("at", Scalar::Whole);
        let at = Code::Read(counter, None);
        self.emit(StmtKind::Assign(counter, None, Code::int(0)));
        self.frame.non_null.clear();
        let (block, ()) = self.block(|lowering| {
            body(lowering, &at)?;
            lowering.emit(StmtKind::Assign(
                counter,
                None,
                at.clone().binary(Binary::Add, Scalar::Whole, Code::int(1)),
            ));
            Ok(())
        })?;
        self.emit(StmtKind::While(
            at.binary(Binary::Lt, Scalar::Whole, end).uncounted(),
            max,
            block,
        ));
        Ok(())
    }

    /// Storage for a value that C keeps in no variable. The same key gives the same storage.
    pub(super) fn hidden(
        &mut self,
        key: &str,
        name: &str,
        ty: TypeId,
        owner: crate::import::memory::shapes::Key,
    ) -> Lvalue {
        let object = self.memory.get_or_add(key, |memory| {
            memory.typed(
                Object {
                    owner: Some(owner),
                    ..Object::new(key, name, Origin::Hidden, Start::Unset)
                },
                ty,
                1,
            )
        });
        Lvalue { is_volatile: false, ..self.at(self.address(object), ty) }
    }
}
