//! Reads specifiers and declarators as types, and gives enumerators their values.

use std::rc::Rc;

use tree_sitter::Node;

use super::index::Declared;
use super::lowering::Lowering;
use super::types::{Kind, Record, Scalar, Ty};
use super::unit::{children, declared_name, fields, holds, layers};
use super::value::Value;
use crate::diagnostic::Result;
use crate::language::model::{FloatType, IntType};

/// The most members in one variable.
pub(super) const MAX_EXTENT: usize = 100_000;
const MAX_LAYERS: usize = 12;

impl<'t> Lowering<'t, '_> {
    pub(super) fn declared_type(&mut self, declared: Declared<'t>) -> Result<Ty> {
        let base = self.specified(declared.declaration)?;
        self.derived(base, Some(declared.declarator))
    }

    /// The type of a cast, or of a parameter.
    pub(super) fn described_type(&mut self, descriptor: Node<'t>) -> Result<Ty> {
        let base = self.specified(descriptor)?;
        self.derived(base, descriptor.child_by_field_name("declarator"))
    }

    /// What the specifiers of a declaration say.
    pub(super) fn specified(&mut self, declaration: Node<'t>) -> Result<Ty> {
        let specifier = self.part(declaration, "type")?;
        let ty = self.nested(specifier, |this| this.specifier(specifier))?;
        Ok(self.qualified(self.qualified(ty, specifier), declaration))
    }

    fn qualified(&self, ty: Ty, holder: Node) -> Ty {
        let has = |word: &str| {
            let is_it = |part: &Node| part.kind() == "type_qualifier" && self.text(*part) == word;
            children(holder).iter().any(is_it)
        };
        let is_volatile = ty.is_volatile || has("volatile") || has("_Atomic");
        Ty { is_const: ty.is_const || has("const"), is_volatile, ..ty }
    }

    fn specifier(&mut self, specifier: Node<'t>) -> Result<Ty> {
        let text = self.text(specifier);
        if let Some(&typedef) = self.index.typedefs.get(text) {
            return self.at_file_scope(|this| this.declared_type(typedef));
        }
        let tag = specifier.child_by_field_name("name");
        let definition = match specifier.child_by_field_name("body") {
            Some(_) => Some(specifier),
            None => tag.and_then(|tag| self.index.tags.get(self.text(tag)).copied()),
        };
        let body = definition.and_then(|definition| definition.child_by_field_name("body"));
        Ok(Ty::from(match (specifier.kind(), definition.zip(body)) {
            ("union_specifier", _) => Kind::Other("a union"),
            ("struct_specifier", Some((_, body))) => {
                self.at_file_scope(|this| this.record(body))?
            }
            ("enum_specifier", Some((definition, _)))
                if holds(definition, &[":"]) && !holds(definition, &["?"]) =>
            {
                Kind::Other("an enum with a stated type")
            }
            ("enum_specifier", Some((_, body))) => Kind::Scalar(self.enumeration(body)?),
            ("struct_specifier" | "enum_specifier", None) => Kind::Other("an undefined type"),
            _ => match self.built_in_type(text) {
                Some(kind) => kind,
                None => return self.unknown(specifier, "type"),
            },
        }))
    }

    fn built_in_type(&self, text: &str) -> Option<Kind> {
        let words: Vec<&str> =
            text.split(' ').filter(|word| !matches!(*word, "const" | "volatile")).collect();
        let count = |word: &str| words.iter().filter(|own| **own == word).count();
        let is_integer = |word: &&str| {
            matches!(*word, "signed" | "unsigned" | "char" | "short" | "int" | "long")
        };
        Some(match words[..] {
            ["void"] => Kind::Void,
            ["_Bool" | "bool"] => Kind::Scalar(Scalar::Bool),
            ["float" | "double"] if self.machine.has_wide_floats => {
                Kind::Other("a float that this machine computes with extra precision")
            }
            ["float"] => Kind::Scalar(Scalar::Float(FloatType::F32)),
            ["double"] => Kind::Scalar(Scalar::Float(self.machine.double)),
            _ if count("double") > 0 => Kind::Other("`long double`"),
            _ if words.iter().all(is_integer) => {
                let bits = match (count("char"), count("short"), count("long")) {
                    (1.., _, _) => 8,
                    (_, 1.., _) => 16,
                    (_, _, 1) => self.machine.long_bits,
                    (_, _, 2..) => 64,
                    _ => self.machine.int.bits,
                };
                let signed =
                    count("unsigned") == 0 && (words != ["char"] || self.machine.is_char_signed);
                Kind::Scalar(Scalar::Int(IntType { signed, bits }))
            }
            _ => return None,
        })
    }

    fn record(&mut self, body: Node<'t>) -> Result<Kind> {
        let id = body.start_byte();
        if let Some(known) = self.records.get(&id) {
            return Ok(known.clone());
        }
        self.records.insert(id, Kind::Other("a struct that holds itself"));
        let mut members = Vec::new();
        for declaration in children(body) {
            let declarators = fields(declaration, "declarator");
            if declarators.is_empty() {
                members.push((String::new(), Kind::Other("a member without a name").into()));
            }
            for declarator in declarators {
                let name = declared_name(declarator).map_or("", |name| self.text(name));
                let ty = self.member_type(Declared { declaration, declarator })?;
                members.push((name.to_owned(), ty));
            }
        }
        let ty = self.within_limits(Kind::Struct(Rc::new(Record { id, fields: members })));
        self.records.insert(id, ty.clone());
        Ok(ty)
    }

    fn member_type(&mut self, member: Declared<'t>) -> Result<Ty> {
        if layers(member.declarator).any(|layer| layer.kind() == "pointer_declarator") {
            return Ok(Kind::Other("a pointer in a struct").into());
        }
        let ty = self.declared_type(member)?;
        let clause = member.declarator.next_named_sibling();
        let Some(clause) = clause.filter(|clause| clause.kind() == "bitfield_clause") else {
            return Ok(ty);
        };
        let width = self.whole_constant(self.only_part(clause)?)?;
        let kind = match ty.kind {
            Kind::Scalar(Scalar::Bool) => Kind::Scalar(Scalar::Bool),
            Kind::Scalar(Scalar::Int(int))
                if !int.signed
                    && (1..=int.bits.min(self.machine.int.bits).into()).contains(&width) =>
            {
                Kind::Bits(int, width as u8)
            }
            _ => Kind::Other("a signed or very wide bit-field"),
        };
        self.machine.has_natural_layout = false;
        Ok(Ty { kind, ..ty })
    }

    fn within_limits(&self, kind: Kind) -> Kind {
        match Ty::from(kind.clone()).extent() {
            ..=MAX_EXTENT => kind,
            _ => Kind::Other("a variable of more than 100,000 parts"),
        }
    }

    /// The type that gcc and clang give an enum.
    fn enumeration(&mut self, list: Node<'t>) -> Result<Scalar> {
        let values = self.enumerator_values(list)?;
        let signed = values.iter().any(|value| *value < 0);
        let fits =
            |int: &IntType| values.iter().all(|value| (int.min()..=int.max()).contains(value));
        let short = [8, 16].map(|bits| IntType { signed, bits }).into_iter().find(fits);
        let short = short.filter(|_| self.machine.has_short_enums);
        Ok(Scalar::Int(short.unwrap_or(IntType { signed, ..self.machine.int })))
    }

    fn enumerator_values(&mut self, list: Node<'t>) -> Result<Vec<i128>> {
        let mut values = Vec::<i128>::new();
        for enumerator in children(list) {
            let name = self.text(self.part(enumerator, "name")?);
            let value = match (self.enumerators.get(name), enumerator.child_by_field_name("value"))
            {
                (Some(&known), _) => known,
                (_, Some(value)) => self.at_file_scope(|this| this.whole_constant(value))?,
                _ => values.last().map_or(0, |last| last + 1),
            };
            if !(self.machine.int.min()..=self.machine.int.max()).contains(&value) {
                return self.refuse(enumerator, "an enumerator outside `int`", "make it a macro");
            }
            self.enumerators.insert(name, value);
            values.push(value);
        }
        Ok(values)
    }

    pub(super) fn enumerator(&mut self, name: &str) -> Result<Option<Value>> {
        let Some(&list) = self.index.enumerators.get(name) else { return Ok(None) };
        if !self.enumerators.contains_key(name) {
            self.enumerator_values(list)?;
        }
        let value = self.enumerators.get(name).map(|&value| Value::whole(value, self.machine.int));
        Ok(value.map(|value| self.named(name, value)))
    }

    /// Applies a declarator. That of a function's definition gives the type that it returns.
    pub(super) fn derived(&mut self, mut ty: Ty, declarator: Option<Node<'t>>) -> Result<Ty> {
        for (depth, layer) in declarator.into_iter().flat_map(layers).enumerate() {
            if depth > MAX_LAYERS {
                return self.refuse(layer, "so deep a declarator", "use fewer dimensions");
            }
            let wrapped = Rc::new(ty.clone());
            ty = match layer.kind().trim_start_matches("abstract_") {
                "pointer_declarator" => self.qualified(Kind::Pointer(wrapped).into(), layer),
                "function_declarator" => Kind::Other("a pointer to a function").into(),
                "array_declarator" => {
                    let size = layer.child_by_field_name("size");
                    let length = size.map(|size| self.whole_constant(size)).transpose()?;
                    let length = length.and_then(|length| usize::try_from(length).ok());
                    let kind = Kind::Array(wrapped, length.filter(|&length| length > 0));
                    Ty { kind: self.within_limits(kind), ..ty }
                }
                _ => ty,
            };
        }
        Ok(ty)
    }

    pub(super) fn whole_constant(&mut self, node: Node<'t>) -> Result<i128> {
        match self.value(node)?.as_whole() {
            Some(whole) => Ok(whole),
            None => {
                self.refuse(node, "a size or label that is not constant", "use a macro or an enum")
            }
        }
    }
}
