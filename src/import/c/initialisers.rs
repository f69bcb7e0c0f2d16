//! Resolves an initialiser's braces and designators, which libclang gives as they were written.

use clang_sys as sys;

use super::Reader;
use super::cursor::{Constant, Cursor};
use crate::import::tree::{Entry, Expr, ExprKind, Initialiser, Kind, Place, TypeId};

/// A part of the variable being initialised.
#[derive(Clone, Copy)]
struct Slot {
    ty: TypeId,
    bit_offset: i64,
    width: Option<i64>,
}

/// The aggregates that are open, outermost first, each with the position of its next member.
type Path = Vec<(Slot, usize)>;

impl<'u> Reader<'u> {
    pub(super) fn initialiser(&mut self, ty: TypeId, value: Cursor<'u>) -> Initialiser {
        let (whole, mut result) = (Slot { ty, bit_offset: 0, width: None }, Initialiser::default());
        let done = match value.kind() {
            sys::CXCursor_InitListExpr => self.list(whole, value, &mut result),
            _ => {
                let value = self.expr(value);
                self.set(whole, value, &mut result)
            }
        };
        if done.is_none() {
            let kind = ExprKind::Unsupported("this initialiser".into());
            let value = Expr { kind, ty, at: self.place(value.location()) };
            result.entries = vec![Entry { bit_offset: 0, width: None, value }];
        }
        result
    }

    fn list(&mut self, whole: Slot, list: Cursor<'u>, result: &mut Initialiser) -> Option<()> {
        // Braces set all of their slot, even what an earlier designator set.
        let end = whole.bit_offset + whole.width.unwrap_or(8 * self.unit.types[whole.ty].size);
        if result.entries.last().is_some_and(|last| last.bit_offset >= whole.bit_offset) {
            result.entries.retain(|entry| !(whole.bit_offset..end).contains(&entry.bit_offset));
        }
        let mut path: Path = vec![(whole, 0)];
        for mut item in list.operands() {
            if item.kind() == sys::CXCursor_UnexposedExpr && item.ty().kind() == sys::CXType_Void {
                let mut designators = item.children();
                let [start, _] = item.extent();
                item = designators.pop()?;
                let lead =
                    Place { text: (start.offset, item.extent()[0].offset), ..self.place(start) };
                (!self.unit.written(lead).contains("...")).then_some(())?;
                path = self.designated(whole, &designators, result)?;
            }
            if item.kind() == sys::CXCursor_InitListExpr {
                let Some(slot) = self.next(&mut path, result) else { continue };
                crate::deep(|| self.list(slot, item, result))?;
                continue;
            }
            let value = self.expr(item);
            if path.len() == 1 && path[0].1 == 0 && self.takes_whole(whole, &value) {
                path[0].1 = usize::MAX;
                self.set(whole, value, result)?;
                continue;
            }
            // Without its braces, an aggregate takes as many of the following values as it needs.
            while let Some(slot) = self.next(&mut path, result) {
                if self.takes_whole(slot, &value) {
                    self.set(slot, value, result)?;
                    break;
                }
                path.push((slot, 0));
            }
        }
        Some(())
    }

    fn designated(
        &mut self,
        whole: Slot,
        designators: &[Cursor<'u>],
        result: &mut Initialiser,
    ) -> Option<Path> {
        let mut path: Path = vec![(whole, 0)];
        for (at, designator) in designators.iter().enumerate() {
            if at > 0 {
                let slot = self.next(&mut path, result)?;
                path.push((slot, 0));
            }
            let (outer, _) = *path.last()?;
            let positions = match (designator.kind(), designator.constant()) {
                (sys::CXCursor_MemberRef, _) => self
                    .path_to(outer.ty, designator.referenced())?
                    .into_iter()
                    .map(|it| it.1)
                    .collect(),
                (_, Some(Constant::Int(position))) => vec![usize::try_from(position).ok()?],
                _ => return None,
            };
            for (step, position) in positions.into_iter().enumerate() {
                if step > 0 {
                    let slot = self.next(&mut path, result)?;
                    path.push((slot, 0));
                }
                path.last_mut()?.1 = position;
            }
        }
        Some(path)
    }

    /// The next member, closing the aggregates that are full.
    fn next(&self, path: &mut Path, result: &mut Initialiser) -> Option<Slot> {
        loop {
            let (outer, position) = path.last_mut()?;
            let (at, base) = (*position, outer.bit_offset);
            *position = at.saturating_add(1);
            match *self.unit.kind(outer.ty) {
                Kind::Array(ty, Some(length)) if at < length as usize => {
                    let bit_offset = base + 8 * at as i64 * self.unit.types[ty].size;
                    return Some(Slot { ty, bit_offset, width: None });
                }
                Kind::Record(record) if at < self.unit.records[record].fields.len() => {
                    if self.unit.records[record].is_union {
                        *position = usize::MAX;
                        result.members.push((record, at));
                    }
                    let field = &self.unit.records[record].fields[at];
                    return Some(Slot {
                        ty: field.ty,
                        bit_offset: base + field.bit_offset,
                        width: field.width,
                    });
                }
                _ if path.len() == 1 => return None,
                _ => _ = path.pop(),
            }
        }
    }

    fn takes_whole(&self, slot: Slot, value: &Expr) -> bool {
        match (self.unit.kind(slot.ty), self.unit.kind(value.ty)) {
            (Kind::Record(own), Kind::Record(other)) => own == other,
            (Kind::Record(_), _) => false,
            (Kind::Array(element, _), _) => {
                self.unit.types[*element].size == 1
                    && matches!(self.unit.kind(*element), Kind::Int(_))
                    && matches!(value.unconverted().kind, ExprKind::Text(_))
            }
            _ => true,
        }
    }

    fn set(&mut self, slot: Slot, value: Expr, result: &mut Initialiser) -> Option<()> {
        let Slot { ty, bit_offset, width } = slot;
        let Kind::Array(element, length) = *self.unit.kind(ty) else {
            result.entries.push(Entry { bit_offset, width, value: self.converted(value, ty) });
            return Some(());
        };
        let ExprKind::Text(bytes) = &value.unconverted().kind else { return None };
        let Kind::Int(int) = *self.unit.kind(element) else { return None };
        for (at, &byte) in (0..length?).zip(bytes) {
            let number = if int.signed { i128::from(byte as i8) } else { byte.into() };
            let value = Expr {
                kind: ExprKind::Int(number),
                ty: element,
                at: Place { text: (0, 0), ..value.at },
            };
            result.entries.push(Entry { bit_offset: bit_offset + 8 * at, width: None, value });
        }
        Some(())
    }
}
