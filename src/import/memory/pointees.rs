//! Lazy initialisation: the objects behind pointers that are inputs, with the types, lengths and
//! aliases that the code turns out to need.

use super::shapes::{Element, Pointee};
use super::targets::Target;
use super::{BEYOND, ColumnId, Memory, NULL, Object, ObjectId, Origin, Start};
use crate::import::tree::{BYTE, Kind, TypeId};

/// A constant offset grows a guessed object to at most this many elements.
const MAX_GUESSED: i64 = 256;
const MAX_ALIASES: usize = 2;

impl Memory<'_> {
    /// Gives an object its type and length: as stated, or else as far as they are known.
    pub(super) fn guessed(&self, object: Object, declared: TypeId, length: Option<i64>) -> Object {
        let element = self.types.get(&object.key).copied().unwrap_or(declared);
        let stated = self.request.lengths.iter().rfind(|(name, _)| *name == object.name);
        let stated = stated.map(|(_, length)| *length as i64).or(length);
        let bytes = self.shapes.sizes.get(&object.key).copied().unwrap_or(0);
        let count =
            (bytes as u64).div_ceil(self.unit.types[element].size.max(1) as u64).max(1) as i64;
        self.typed(
            Object { is_guessed: stated.is_none(), ..object },
            element,
            stated.unwrap_or(count),
        )
    }

    pub fn fixed(&mut self, address: i128, ty: TypeId) -> ObjectId {
        let key = format!("address {address:#x}");
        self.get_or_add(&key, |memory| {
            let object = Object::new(
                &*key,
                format!("at_{address:#x}"),
                Origin::Fixed(address),
                Start::Input,
            );
            memory.guessed(Object { rank: vec![2, address as i64], ..object }, ty, None)
        })
    }

    /// Notes that the code needs what this element of a column of pointers starts as.
    pub fn want_pointee(&mut self, column: ColumnId, position: i64) {
        let (owner, layout) = (self.object(column.0), self.column(column));
        let element = Element { object: owner.key.clone(), path: layout.path.clone(), position };
        if self.shapes.pointees.contains_key(&element) {
            return;
        }
        let is_code = layout.pointee.is_some_and(|ty| self.unit.signature(ty).is_some());
        let is_data = |it: &&Object| matches!(it.origin, Origin::Pointee(_));
        let depth = if let Origin::Pointee(depth) = owner.origin { depth } else { 0 };
        let has_room = owner.origin == Origin::Harness && owner.rank[0] == 0
            || depth < self.bounds.depth
                && self.facts.objects.values().filter(is_data).count() < self.bounds.objects;
        let key = match is_code || has_room {
            true => format!("{}{} {position} *", owner.key, layout.path).into(),
            false => self.object(BEYOND).key.clone(),
        };
        let number = if layout.count() > 1 { format!("_{position}") } else { String::new() };
        let name = format!("{}{}{number}", owner.name, layout.suffix());
        let pointee =
            Pointee { key, name, can_be_null: false, aliases: Vec::new(), cursor_in: None };
        self.shapes.pointees.insert(element, pointee);
        self.shapes.has_changed = true;
        self.add_pointee(self.shapes.pointees.len() - 1);
    }

    /// Makes the pointees that any version needs, and lets their owners point to them.
    pub fn add_pointees(&mut self) {
        for at in 0..self.shapes.pointees.len() {
            self.add_pointee(at);
        }
    }

    pub fn column_of(&mut self, element: &Element) -> Option<ColumnId> {
        let object = self.find(&element.object)?;
        let is_it = |it: &super::Column| it.path == element.path && element.position < it.count();
        Some((object, self.object(object).columns.iter().position(is_it)?))
    }

    fn add_pointee(&mut self, at: usize) -> Option<()> {
        let (element, pointee) = self.shapes.pointees.get_index(at)?;
        let (element, pointee) = (element.clone(), pointee.clone());
        let column =
            self.column_of(&element).filter(|it| self.object(it.0).start == Start::Input)?;
        let declared = self.column(column).pointee?;
        let mut targets = Vec::from_iter(pointee.can_be_null.then(|| self.start_of(NULL)));
        for (key, offset, _) in &pointee.aliases {
            targets.extend(self.find(key).map(|other| self.start_of(other).shifted(*offset)));
        }
        let own = match &pointee.cursor_in {
            Some((buffer, step)) => {
                self.find(buffer).map(|buffer| self.start_of(buffer).spread(*step))
            }
            None => {
                let own = self.get_or_add(&pointee.key, |memory| {
                    memory.pointee(&pointee, column, element.position, declared)
                });
                Some(self.start_of(own))
            }
        };
        targets.extend(own);
        self.join(column, &targets);
        Some(())
    }

    fn pointee(
        &self,
        pointee: &Pointee,
        column: ColumnId,
        position: i64,
        declared: TypeId,
    ) -> Object {
        let owner = self.object(column.0);
        let depth = if let Origin::Pointee(depth) = owner.origin { depth + 1 } else { 1 };
        let object = Object {
            rank: [&owner.rank[..], &[column.1 as i64, position]].concat(),
            at: owner.at,
            ..Object::new(pointee.key.clone(), &pointee.name, Origin::Pointee(depth), Start::Input)
        };
        if matches!(self.unit.kind(declared), Kind::Function(_)) {
            return Object {
                origin: Origin::Callback,
                element: Some(declared),
                is_fixed: true,
                ..object
            };
        }
        let parameter = owner.key.strip_prefix("argument ").and_then(|at| at.parse().ok());
        let length =
            parameter.filter(|_| self.column(column).path.is_empty()).and_then(|at: usize| {
                self.unit.variables[*self.unit.functions[self.version.entry].parameters.get(at)?]
                    .length
            });
        self.guessed(object, declared, length)
    }

    /// Notes that the code takes a target for a value of this type. An object that has no type yet
    /// takes it, and so does one that is only a smaller view of the same struct.
    pub fn view_as(&mut self, target: Target, ty: TypeId) {
        let object = self.object(target.object);
        let (Origin::Pointee(_) | Origin::Fixed(_), Some(own)) = (&object.origin, object.element)
        else {
            return;
        };
        let [own_size, size] = [own, ty].map(|ty| self.unit.types[ty].size);
        let is_record = |ty| matches!(self.unit.kind(ty), Kind::Record(_));
        let is_at_start = target.offset == 0 && target.step % size.max(1) == 0;
        let was_untyped = self.types.get(&object.key) == Some(&BYTE);
        let ty = match own_size {
            0 if size > 0 => {
                if is_at_start {
                    ty
                } else {
                    BYTE
                }
            }
            _ if is_at_start
                && is_record(ty)
                && size > own_size
                && (is_record(own) || was_untyped) =>
            {
                ty
            }
            _ => return,
        };
        let key = object.key.clone();
        let known = self.types.entry(key).or_insert(ty);
        if self.unit.types[*known].size < self.unit.types[ty].size {
            *known = ty;
        }
        self.shapes.is_stale = true;
    }

    /// Lengthens a guessed object so that `size` bytes can be had at a target.
    pub fn grow(&mut self, target: Target, size: i64) {
        let object = self.object(target.object);
        let Some(element) = object.element.filter(|_| object.is_guessed) else { return };
        let stride = self.unit.types[element].size;
        let usual = match self.unit.kind(element) {
            Kind::Record(_) | Kind::Array(..) | Kind::Pointer(_) => self.bounds.records,
            _ if stride == 1 => self.bounds.bytes,
            _ => self.bounds.elements,
        };
        let wanted = match target.step {
            _ if stride == 0 => return,
            0 => target.offset.saturating_add(size),
            step if step % stride == 0 && target.region == (0, object.size) => usual * stride,
            _ => return,
        };
        let most = if usual == self.bounds.records { usual } else { MAX_GUESSED };
        if wanted > object.size && wanted <= most * stride {
            let known = self.shapes.sizes.entry(object.key.clone()).or_default();
            *known = wanted.max(*known);
            self.shapes.is_stale = true;
        }
    }

    /// Notes that the code tests whether a pointer with these targets is null.
    pub fn allow_null(&mut self, targets: &[Target]) {
        for target in targets {
            let key = &self.facts.objects[target.object].key;
            for pointee in self.shapes.pointees.values_mut().filter(|it| it.key == *key) {
                self.shapes.has_changed |= !std::mem::replace(&mut pointee.can_be_null, true);
            }
        }
    }

    /// The position of the pointee whose own object a target is in.
    fn pointee_at(&self, target: Target) -> Option<usize> {
        let object = self.object(target.object);
        let is_own = |pointee: &Pointee| pointee.key == object.key && pointee.cursor_in.is_none();
        self.shapes.pointees.values().position(is_own).filter(|_| target.object != BEYOND)
    }

    /// Lets the pointer to one of two places point to the other, if inputs say so.
    pub fn allow_alias(&mut self, first: Target, second: Target) {
        let ordered = if self.pointee_at(first) > self.pointee_at(second) {
            [[first, second], [second, first]]
        } else {
            [[second, first], [first, second]]
        };
        let can_move = |[own, other]: &[Target; 2]| {
            let place = self.object(other.object);
            let is_code =
                |object: &Object| matches!(object.origin, Origin::Function(_) | Origin::Callback);
            own.offset == 0
                && own.is_exact()
                && other.is_exact()
                && own.object != other.object
                && self.pointee_at(*own).is_some()
                && is_code(place) == is_code(self.object(own.object))
                && (place.start == Start::Input
                    || is_code(place)
                    || place.key.starts_with("global "))
        };
        let Some(&[own, other]) = ordered.iter().find(|pair| can_move(pair)) else { return };
        let (place, at) = (self.object(other.object), self.pointee_at(own).unwrap_or(0));
        let name = match other.offset {
            0 => place.name.clone(),
            offset => format!("{}_at_{offset}", place.name),
        };
        let alias = (place.key.clone(), other.offset, name);
        let aliases = &mut self.shapes.pointees[at].aliases;
        if aliases.len() < MAX_ALIASES && !aliases.contains(&alias) {
            aliases.push(alias);
            self.shapes.has_changed = true;
        }
    }

    /// Notes that the code orders or subtracts a pointer. If a stub returned it, and takes a pointer
    /// of the same type, it then points into that argument. Gives `None` otherwise.
    pub fn take_as_cursor(&mut self, target: Target) -> Option<()> {
        let (key, _) = self.object(target.object).key.rsplit_once(" result")?;
        let (key, stub) = self.facts.objects.get_key_value(key)?;
        let signature = self.unit.signature(stub.element?)?;
        let pointee = |ty| Some(&self.unit.types[self.unit.element(ty)?].spelling);
        let position = signature
            .parameters
            .iter()
            .position(|&ty| pointee(ty).is_some() && pointee(ty) == pointee(signature.returns))?;
        self.shapes.stubs.get_mut(key)?.returns_into = Some(position);
        self.shapes.is_stale = true;
        Some(())
    }

    /// Notes that the code orders or subtracts pointers to two objects, which are then one buffer.
    pub fn merge(&mut self, first: Target, second: Target, stride: i64) {
        let (Some(a), Some(b)) = (self.pointee_at(first), self.pointee_at(second)) else { return };
        let is_whole = |it: Target| it.region == (0, self.object(it.object).size);
        let is_plain = |it: Target| {
            self.object(it.object).element.is_some_and(|ty| self.unit.types[ty].size <= stride)
        };
        let key = self.shapes.pointees[a.max(b)].key.clone();
        let is_needed = self.shapes.pointees.iter().any(|(element, it)| {
            element.object == key || it.cursor_in.as_ref().is_some_and(|(buffer, _)| *buffer == key)
        });
        if a != b
            && [first, second].into_iter().all(|it| is_whole(it) && is_plain(it))
            && !is_needed
        {
            let buffer = if a < b { first } else { second };
            self.shapes.pointees[a.max(b)].cursor_in =
                Some((self.object(buffer.object).key.clone(), stride));
            self.grow(buffer.spread(stride), stride);
            self.shapes.is_stale = true;
        }
    }
}
