//! Variables, functions and enumerators.

use clang_sys as sys;

use super::cursor::{Constant, Cursor};
use super::{Body, PROBE, Reader};
use crate::import::tree::{Function, FunctionId, Kind, Place, Storage, Variable, VariableId};

impl<'u> Reader<'u> {
    pub(super) fn declarations(&mut self, parent: Cursor<'u>) {
        for cursor in parent.children() {
            match cursor.kind() {
                sys::CXCursor_VarDecl => match cursor.name().strip_prefix(PROBE) {
                    Some(name) => {
                        if let Some(Constant::Int(value)) = cursor.constant() {
                            self.unit.constants.insert(name.to_owned(), value);
                        }
                    }
                    None if cursor.is_in_system_header() && cursor.is_extern() => {}
                    None => _ = self.declare_variable(cursor),
                },
                sys::CXCursor_FunctionDecl if cursor.is_definition() => {
                    self.define_function(cursor)
                }
                sys::CXCursor_EnumDecl | sys::CXCursor_StructDecl => self.declarations(cursor),
                sys::CXCursor_EnumConstantDecl => {
                    self.unit.constants.insert(cursor.name(), cursor.enumerator().into());
                }
                _ => {}
            }
        }
    }

    /// The variable that a declaration names, which is added if it is new.
    pub(super) fn variable(&mut self, cursor: Cursor<'u>) -> VariableId {
        if let Some(&known) = self.variables.get(&cursor.identity()) {
            return known;
        }
        let (mut ty, mut length) = (self.ty(cursor.ty()), None);
        if cursor.kind() == sys::CXCursor_ParmDecl {
            if let Kind::Array(_, declared) = *self.unit.kind(ty) {
                length = declared;
            }
            ty = self.decayed(ty);
        }
        let storage = match &self.function {
            _ if cursor.has_external_linkage() => Storage::External,
            _ if cursor.has_linkage() => Storage::Static,
            Some(body) if cursor.has_global_storage() => Storage::StaticIn(body.id),
            _ => Storage::Automatic,
        };
        let (name, at) = (cursor.name(), self.place(cursor.location()));
        let variable =
            Variable { name, ty, storage, is_defined: false, initialiser: None, length, at };
        self.unit.variables.push(variable);
        self.variables.insert(cursor.identity(), self.unit.variables.len() - 1);
        self.unit.variables.len() - 1
    }

    /// Adds what this declaration says to what earlier ones said.
    pub(super) fn declare_variable(&mut self, cursor: Cursor<'u>) -> VariableId {
        let (id, ty) = (self.variable(cursor), self.ty(cursor.ty()));
        if self.unit.types[ty].size > 0 {
            self.unit.variables[id].ty = ty;
        }
        if let Some(value) = cursor.initialiser() {
            self.unit.variables[id].initialiser = Some(self.initialiser(ty, value));
        }
        if cursor.initialiser().is_some() || !cursor.is_extern() {
            self.unit.variables[id].is_defined = true;
            self.unit.variables[id].at = self.place(cursor.location());
        }
        id
    }

    pub(super) fn function(&mut self, cursor: Cursor<'u>) -> FunctionId {
        if let Some(&known) = self.functions.get(&cursor.identity()) {
            return known;
        }
        let ty = self.ty(cursor.ty());
        let never_returns = self.unit.types[ty].spelling.ends_with("((noreturn))")
            || !cursor.is_definition()
                && ["_Noreturn", "noreturn]]", "noreturn))"]
                    .iter()
                    .any(|mark| cursor.printed().contains(mark));
        self.unit.functions.push(Function {
            name: cursor.name(),
            ty,
            parameters: Vec::new(),
            body: None,
            never_returns,
            is_static: !cursor.has_external_linkage(),
            at: self.place(cursor.location()),
            end: self.place(cursor.location()),
        });
        self.functions.insert(cursor.identity(), self.unit.functions.len() - 1);
        self.unit.functions.len() - 1
    }

    fn define_function(&mut self, cursor: Cursor<'u>) {
        let id = self.function(cursor);
        self.function = Some(Body { id, cursor, for_parts: None });
        let parameters = cursor.parameters().into_iter().map(|it| self.variable(it)).collect();
        let body =
            cursor.children().into_iter().rfind(|it| it.kind() == sys::CXCursor_CompoundStmt);
        let body = body.map(|body| self.body(body));
        let [start, end] = cursor.extent();
        let at = Place { text: (start.offset, end.offset), ..self.place(cursor.location()) };
        let (ty, end) = (self.ty(cursor.ty()), self.place(end));
        let function = &mut self.unit.functions[id];
        function.end = end;
        (function.parameters, function.body, function.ty, function.at) = (parameters, body, ty, at);
        self.function = None;
    }
}
