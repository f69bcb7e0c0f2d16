//! Builds declarations and types.

use super::reader::{Pair, Reader, children};
use super::{
    Block, Category, Choice, Constant, Declaration, Field, Function, Global, Group, Harness,
    Members, Name, Record, Rule, TypeName, Version,
};
use crate::diagnostic::Result;

const TYPES: &[Rule] = &[Rule::named_type, Rule::array_type];

impl Reader<'_> {
    pub(super) fn declaration(&self, pair: Pair) -> Result<Declaration> {
        Ok(match pair.as_rule() {
            Rule::title => Declaration::Title(self.first_name(&pair)?),
            Rule::include => Declaration::Include(self.first_name(&pair)?),
            Rule::flavour => Declaration::Flavour(self.first_name(&pair)?),
            Rule::constant => Declaration::Constant(Constant {
                name: self.first_name(&pair)?,
                ty: self.optional_type(&pair)?,
                value: self.value(&pair)?,
                span: self.trimmed_span(&pair),
            }),
            Rule::enumeration => {
                let mut names = self.names(&pair)?;
                Declaration::Enum(names.remove(0), names)
            }
            Rule::input => Declaration::Input(self.global(&pair)?),
            Rule::output => Declaration::Output(self.global(&pair)?),
            Rule::variable => Declaration::Var(self.global(&pair)?),
            Rule::assumption => Declaration::Assume(self.value(&pair)?),
            Rule::category => Declaration::Category(self.category(&pair)?),
            Rule::function => Declaration::Function(self.function(&pair)?),
            Rule::version => Declaration::Version(self.version(&pair)?),
            Rule::record => Declaration::Record(self.record(&pair)?),
            Rule::presumption => Declaration::Presume(self.first_name(&pair)?),
            Rule::grouping => {
                let labels = children(&pair, &[Rule::label, Rule::string]).map(|it| self.name(it));
                let mut categories = labels.collect::<Result<Vec<_>>>()?;
                let (name, strength) = (categories.remove(0), self.optional_value(&pair)?);
                Declaration::Group(Group { name, strength, categories })
            }
            Rule::harness => Declaration::Harness(self.harness(&pair)?),
            _ => return Err(self.unreadable(self.trimmed_span(&pair))),
        })
    }

    fn names(&self, pair: &Pair) -> Result<Vec<Name>> {
        children(pair, &[Rule::name]).map(|name| self.name(name)).collect()
    }

    fn global(&self, pair: &Pair) -> Result<Global> {
        let typical = children(pair, &[Rule::typical]).next();
        Ok(Global {
            names: self.names(pair)?,
            ty: self.type_in(pair)?,
            within: self.within(pair)?,
            value: self.optional_value(pair)?,
            typical: typical.map(|typical| self.value(&typical)).transpose()?,
            was: children(pair, &[Rule::was])
                .last()
                .map(|was| self.first_name(&was))
                .transpose()?,
            span: self.trimmed_span(pair),
        })
    }

    fn within(&self, pair: &Pair) -> Result<Option<Members>> {
        let members = children(pair, &[Rule::set, Rule::member]).next();
        members.map(|members| self.members(members)).transpose()
    }

    fn record(&self, pair: &Pair) -> Result<Record> {
        let fields = children(pair, &[Rule::field]).map(|field| {
            Ok(Field {
                name: self.first_name(&field)?,
                ty: self.type_in(&field)?,
                within: self.within(&field)?,
            })
        });
        Ok(Record { name: self.first_name(pair)?, fields: fields.collect::<Result<_>>()? })
    }

    fn harness(&self, pair: &Pair) -> Result<Harness> {
        let entries = children(pair, &[Rule::entry]).map(|entry| {
            Ok((self.first_name(&entry)?, self.name(self.child(&entry, &[Rule::string])?)?))
        });
        Ok(Harness { version: self.first_name(pair)?, entries: entries.collect::<Result<_>>()? })
    }

    fn category(&self, pair: &Pair) -> Result<Category> {
        let choices = children(pair, &[Rule::choice]).map(|choice| {
            let weight = children(&choice, &[Rule::weight]).next();
            Ok(Choice {
                name: self.name(self.sure(choice.clone().into_inner().next())?)?,
                test: self.optional_value(&choice)?,
                weight: weight.map(|weight| self.value(&weight)).transpose()?,
                is_invalid: children(&choice, &[Rule::kw_invalid]).next().is_some(),
                is_once: children(&choice, &[Rule::kw_once]).next().is_some(),
            })
        });
        Ok(Category {
            name: self.first_name(pair)?,
            when: self.optional_value(pair)?,
            choices: choices.collect::<Result<_>>()?,
        })
    }

    fn function(&self, pair: &Pair) -> Result<Function> {
        let parameters = children(pair, &[Rule::parameter])
            .map(|parameter| Ok((self.first_name(&parameter)?, self.type_in(&parameter)?)));
        Ok(Function {
            name: self.first_name(pair)?,
            parameters: parameters.collect::<Result<_>>()?,
            returns: self.optional_type(pair)?,
            body: self.block(self.child(pair, &[Rule::block])?)?,
            span: self.span(pair),
        })
    }

    fn version(&self, pair: &Pair) -> Result<Version> {
        let like = children(pair, &[Rule::like]).next();
        let mut version = Version {
            name: self.first_name(pair)?,
            like: like.map(|like| self.first_name(&like)).transpose()?,
            declarations: Vec::new(),
            body: Block { statements: Vec::new(), span: self.trimmed_span(pair) },
        };
        for part in children(pair, &[Rule::body]).flat_map(Pair::into_inner) {
            match part.as_rule() {
                Rule::function | Rule::constant | Rule::variable => {
                    version.declarations.push(self.declaration(part)?);
                }
                _ => self.push_statement(&mut version.body.statements, part)?,
            }
        }
        Ok(version)
    }

    pub(super) fn optional_type(&self, pair: &Pair) -> Result<Option<TypeName>> {
        children(pair, TYPES).next().map(|_| self.type_in(pair)).transpose()
    }

    pub(super) fn type_in(&self, pair: &Pair) -> Result<TypeName> {
        let written = self.child(pair, TYPES)?;
        let ty = self.type_name(&written)?;
        Ok(match children(pair, &[Rule::maybe]).next() {
            Some(mark) => TypeName::Optional(ty.into(), self.span(&written).to(self.span(&mark))),
            None => ty,
        })
    }

    fn type_name(&self, pair: &Pair) -> Result<TypeName> {
        if pair.as_rule() != Rule::array_type {
            let places = self.optional_value(pair)?.map(Box::new);
            return Ok(TypeName::Named(self.first_name(pair)?, places));
        }
        let (element, span) = (self.type_in(pair)?.into(), self.span(pair));
        Ok(match children(pair, &[Rule::member]).next() {
            Some(lengths) => TypeName::List(element, self.member(lengths)?.into(), span),
            None => TypeName::Array(element, self.value(pair)?.into(), span),
        })
    }
}
