//! Clang's types, with the sizes and offsets that it gives them for the target.

use clang_sys as sys;

use super::{Reader, cursor};
use crate::import::tree::{Field, Kind, Record, Signature, Type, TypeId};
use crate::language::model::{FloatType, IntType};

pub(super) fn byte() -> Type {
    plain(Kind::Int(IntType { signed: false, bits: 8 }), 1, "unsigned char".into())
}

fn plain(kind: Kind, size: i64, spelling: String) -> Type {
    Type { kind, size, spelling, is_const: false, is_volatile: false, is_restrict: false }
}

impl<'u> Reader<'u> {
    pub(super) fn ty(&mut self, ty: cursor::Type<'u>) -> TypeId {
        if let Some(&known) = self.types.get(&ty.identity()) {
            return known;
        }
        let [is_const, is_volatile, is_restrict] = ty.qualifiers();
        // It is listed before its parts are read, as a struct can point to itself.
        let id = self.add(Type {
            is_const,
            is_volatile,
            is_restrict,
            ..plain(Kind::Unsupported, ty.size(), ty.spelling())
        });
        self.types.insert(ty.identity(), id);
        self.unit.types[id].kind = crate::deep(|| self.kind(ty));
        id
    }

    fn add(&mut self, ty: Type) -> TypeId {
        self.unit.types.push(ty);
        self.unit.types.len() - 1
    }

    /// Libclang reports a parameter that is declared as an array or a function, and the expressions
    /// that use it, by the declared type. This gives the pointer that it really is.
    pub(super) fn decayed(&mut self, ty: TypeId) -> TypeId {
        let pointee = match *self.unit.kind(ty) {
            Kind::Array(element, _) => element,
            Kind::Function(_) => ty,
            _ => return ty,
        };
        let spelling = format!("__typeof__({}) *", self.unit.types[pointee].spelling);
        self.add(plain(Kind::Pointer(pointee), self.unit.machine.pointer_size, spelling))
    }

    fn kind(&mut self, ty: cursor::Type<'u>) -> Kind {
        let int = |signed| match ty.size() {
            size @ (1 | 2 | 4 | 8) => Kind::Int(IntType { signed, bits: 8 * size as u8 }),
            _ => Kind::Unsupported,
        };
        match ty.kind() {
            sys::CXType_Void => Kind::Void,
            sys::CXType_Bool => Kind::Bool,
            sys::CXType_Char_U..=sys::CXType_ULongLong => int(false),
            sys::CXType_Char_S..=sys::CXType_LongLong => int(true),
            sys::CXType_Enum => self.kind(ty.declaration().enum_type()),
            sys::CXType_Float..=sys::CXType_LongDouble if self.has_exact_floats => {
                match ty.size() {
                    4 => Kind::Float(FloatType::F32),
                    8 => Kind::Float(FloatType::F64),
                    _ => Kind::Unsupported,
                }
            }
            sys::CXType_Pointer => Kind::Pointer(self.ty(ty.pointee())),
            sys::CXType_ConstantArray | sys::CXType_IncompleteArray => {
                let (element, length) = ty.element();
                let mut element = self.ty(element);
                // A canonical array carries its elements' qualifiers.
                if let [is_const, is_volatile, _] = ty.qualifiers()
                    && (is_const || is_volatile)
                {
                    element = self.add(Type {
                        is_const,
                        is_volatile,
                        ..self.unit.types[element].clone()
                    });
                }
                Kind::Array(element, length)
            }
            sys::CXType_Record => self.record(ty),
            sys::CXType_FunctionProto | sys::CXType_FunctionNoProto => {
                let (returns, parameters, is_variadic) = ty.signature();
                let parameters = parameters.into_iter().map(|ty| self.ty(ty)).collect();
                Kind::Function(Signature { returns: self.ty(returns), parameters, is_variadic })
            }
            _ => Kind::Unsupported,
        }
    }

    fn record(&mut self, ty: cursor::Type<'u>) -> Kind {
        let declaration = ty.declaration();
        if let Some(&known) = self.records.get(&declaration.identity()) {
            return Kind::Record(known);
        }
        let id = self.unit.records.len();
        self.records.insert(declaration.identity(), id);
        let is_union = declaration.kind() == sys::CXCursor_UnionDecl;
        self.unit.records.push(Record { is_union, fields: Vec::new() });
        for field in ty.fields() {
            let name = Some(field.name()).filter(|name| !name.contains('(')).unwrap_or_default();
            let width = field.bit_width();
            // A bit-field without a name is only padding.
            if width.is_none() || !name.is_empty() {
                let own =
                    Field { name, ty: self.ty(field.ty()), bit_offset: field.bit_offset(), width };
                self.fields.insert(field.identity(), (id, self.unit.records[id].fields.len()));
                self.unit.records[id].fields.push(own);
            }
        }
        Kind::Record(id)
    }
}
