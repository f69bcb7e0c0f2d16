//! Pointers: an object and an offset into it, with their arithmetic and comparisons.

use super::{Failure, Lowering, Result, Value};
use crate::import::code::{Code, Scalar};
use crate::import::memory::targets::Target;
use crate::import::memory::{BEYOND, NULL, NUMBER, ObjectId, Origin, Start};
use crate::import::tree::TypeId;
use crate::language::syntax::Binary;

/// A pointer that may be in more arrays than this stays in the array around them.
const MAX_REGIONS: usize = 64;

/// All its code can be repeated.
#[derive(Clone)]
pub(super) struct Pointer {
    pub targets: Vec<Target>,
    pub object: Code,
    pub offset: Offset,
}

/// A constant plus multiples of whole numbers, in bytes.
#[derive(Clone, Default)]
pub(super) struct Offset {
    pub constant: i64,
    pub terms: Vec<(Code, i64)>,
}

impl Offset {
    /// Of the offset less `origin`, in steps that are known to divide that.
    pub fn steps_from(&self, origin: i64, step: i64) -> Code {
        let constant = self.constant - origin;
        let divides =
            constant % step == 0 && self.terms.iter().all(|(_, factor)| factor % step == 0);
        let (now, later) = if divides { (step, 1) } else { (1, step) };
        let whole = |operator, left: Code, right: Code| left.binary(operator, Scalar::Whole, right);
        let terms = self
            .terms
            .iter()
            .map(|(code, factor)| whole(Binary::Mul, code.clone(), Code::int(factor / now)));
        let sum = terms.fold(Code::int(0), |sum, term| whole(Binary::Add, sum, term));
        let sum = whole(
            if constant < 0 { Binary::Sub } else { Binary::Add },
            sum,
            Code::int(constant.abs() / now),
        );
        whole(Binary::Div, sum, Code::int(later))
    }

    pub fn code(&self) -> Code {
        self.steps_from(0, 1)
    }
}

impl Pointer {
    pub fn codes(&self) -> [Code; 2] {
        [self.object.clone(), self.offset.code()]
    }

    pub fn objects(&self) -> Vec<ObjectId> {
        let mut objects: Vec<ObjectId> = self.targets.iter().map(|target| target.object).collect();
        objects.sort_unstable();
        objects.dedup();
        objects
    }

    pub fn is_only_null(&self) -> bool {
        self.targets.iter().all(|target| target.object == NULL)
    }

    pub fn is_null(&self) -> Code {
        match self.objects()[..] {
            [NULL, _, ..] => {
                self.object.clone().binary(Binary::Eq, Scalar::Object, Scalar::Object.zero())
            }
            _ => Code::Bool(self.is_only_null()),
        }
    }
}

/// The offset that a pointer with these targets is sure to have. That of null is 0.
pub(super) fn sure_offset(targets: &[Target]) -> Option<i64> {
    let offset = targets.first().map_or(0, |first| first.offset);
    targets.iter().all(|target| target.is_exact() && target.offset == offset).then_some(offset)
}

impl Lowering<'_, '_> {
    pub(super) fn member(&self, object: ObjectId) -> Code {
        Code::Member(Scalar::Object, self.memory.object(object).key.clone())
    }

    pub(super) fn address(&self, object: ObjectId) -> Pointer {
        Pointer {
            targets: vec![self.memory.start_of(object)],
            object: self.member(object),
            offset: Offset::default(),
        }
    }

    /// Takes constants for what the targets settle.
    pub(super) fn pointer(
        &mut self,
        mut targets: Vec<Target>,
        object: Code,
        offset: Code,
    ) -> Pointer {
        targets.sort_unstable();
        targets.dedup();
        let offset = match sure_offset(&targets) {
            Some(constant) => Offset { constant, terms: Vec::new() },
            None => {
                Offset { constant: 0, terms: vec![(self.repeatable(offset, Scalar::Whole), 1)] }
            }
        };
        let mut pointer = Pointer { targets, object, offset };
        pointer.object = match pointer.objects()[..] {
            [] => self.member(NULL),
            [only] => self.member(only),
            _ => self.repeatable(pointer.object, Scalar::Object),
        };
        pointer
    }

    pub(super) fn spill_pointer(&mut self, mut pointer: Pointer) -> Pointer {
        pointer.object = self.spill(pointer.object, Scalar::Object);
        for (code, _) in &mut pointer.offset.terms {
            *code = self.spill(code.clone(), Scalar::Whole);
        }
        pointer
    }

    /// That a pointer points into one of its objects.
    pub(super) fn is_in(&self, pointer: &Pointer, object: ObjectId) -> Code {
        pointer.object.clone().binary(Binary::Eq, Scalar::Object, self.member(object))
    }

    pub(super) fn without_null(&mut self, pointer: &Pointer) -> Pointer {
        let targets =
            pointer.targets.iter().copied().filter(|target| target.object != NULL).collect();
        let rest = self.pointer(targets, pointer.object.clone(), Code::int(0));
        if rest.offset.terms.is_empty() {
            rest
        } else {
            Pointer { offset: pointer.offset.clone(), ..rest }
        }
    }

    /// Faults if it is null.
    pub(super) fn non_null(&mut self, pointer: Pointer) -> Pointer {
        let local = match pointer.object {
            Code::Read(cell, None) if self.is_private(cell) => Some(cell),
            _ => None,
        };
        if local.is_none_or(|cell| !self.frame.non_null.contains(&cell)) {
            self.require(pointer.is_null().not(), Failure::Fault("null pointer".into()));
            self.frame.non_null.extend(local.filter(|_| pointer.objects().contains(&NULL)));
        }
        self.without_null(&pointer)
    }

    /// Whether only plain assignments in this function can change a cell.
    fn is_private(&self, cell: usize) -> bool {
        let object = self.memory.object_of(cell);
        matches!(object.origin, Origin::Variable(id) if object.start == Start::Unset && !self.memory.version.source.may_escape(id))
    }

    /// The pointer as one to a value of this type, which it may then be read as.
    pub(super) fn viewed(&mut self, pointer: Pointer, ty: TypeId) -> Pointer {
        let pointer = self.non_null(pointer);
        pointer.targets.iter().for_each(|&target| self.memory.view_as(target, ty));
        pointer
    }

    /// To a member, this many bytes on.
    pub(super) fn shifted(&self, mut pointer: Pointer, bytes: i64) -> Pointer {
        for target in &mut pointer.targets {
            *target = target.shifted(bytes);
            // It is then a pointer to a struct that starts with its array, or has it as a member.
            if target.is_exact() && !(target.region.0..=target.region.1).contains(&target.offset) {
                target.region = self.memory.start_of(target.object).region;
            }
        }
        pointer.offset.constant = pointer.offset.constant.saturating_add(bytes);
        pointer
    }

    /// Adds `steps`, a `Whole`, times `stride` bytes.
    pub(super) fn advanced(&mut self, mut pointer: Pointer, steps: Code, stride: i64) -> Pointer {
        const FAR: i128 = 1 << 48;
        match steps.as_int() {
            Some(0) => return pointer,
            Some(steps) => {
                pointer =
                    self.shifted(pointer, (steps * i128::from(stride)).clamp(-FAR, FAR) as i64)
            }
            None => {
                pointer.offset.terms.push((self.repeatable(steps, Scalar::Whole), stride));
                pointer.targets.iter_mut().for_each(|target| *target = target.spread(stride));
            }
        }
        pointer.targets.iter_mut().for_each(|target| target.is_moved = true);
        pointer
    }

    /// As [`Self::advanced`], for a result that is kept, and so must stay in its object.
    pub(super) fn moved(&mut self, pointer: Pointer, steps: Code, pointee: TypeId) -> Pointer {
        let pointer = self.viewed(pointer, pointee);
        let pointer = self.advanced(pointer, steps, self.unit.types[pointee].size.max(1));
        self.keep_within(&pointer);
        pointer
    }

    pub(super) fn keep_within(&mut self, pointer: &Pointer) {
        let objects: Vec<_> =
            pointer.objects().into_iter().map(|id| self.memory.object(id)).collect();
        if objects
            .iter()
            .any(|it| matches!(it.origin, Origin::Fixed(_)) || it.key.as_ref() == "number")
        {
            return;
        }
        let (end, failure) = match objects.iter().find(|object| object.is_guessed) {
            Some(it) => {
                (i32::MAX.into(), Failure::Unknown(format!("a pointer leaves `{}`", it.name)))
            }
            None => (
                objects.iter().map(|it| it.size).max().unwrap_or(0),
                Failure::Fault("a pointer leaves its array".into()),
            ),
        };
        self.require(pointer.offset.code().within(0, end.into()), failure);
    }

    /// The address of an array of `size` bytes, as a pointer that stays in that array.
    pub(super) fn narrowed(&mut self, mut pointer: Pointer, size: i64) -> Pointer {
        let mut targets = Vec::new();
        for target in pointer.targets {
            self.memory.grow(target, size);
            let offsets = target.offsets(size);
            let fits = target.offset >= 0
                && target.offset + size <= self.memory.object(target.object).size;
            if size > 0
                && if target.is_exact() { fits } else { (2..=MAX_REGIONS).contains(&offsets.len()) }
            {
                targets.extend(offsets.map(|offset| Target {
                    region: (offset, offset + size),
                    offset,
                    step: 0,
                    is_moved: false,
                    ..target
                }));
            } else {
                targets.push(target);
            }
        }
        pointer.targets = targets;
        pointer
    }

    pub(super) fn equal(&mut self, left: &Pointer, right: &Pointer) -> Code {
        for (pointer, other) in [(left, right), (right, left)] {
            if other.is_only_null() {
                if !other.targets.is_empty() {
                    self.memory.allow_null(&pointer.targets);
                }
                return pointer.is_null();
            }
        }
        for (&a, &b) in pairs(left, right) {
            self.memory.allow_alias(a, b);
            self.notes.compared.insert((a.object, b.object));
        }
        if left.objects().contains(&BEYOND) && right.objects().contains(&BEYOND) {
            let both = self.is_in(left, BEYOND).and(self.is_in(right, BEYOND));
            self.require(both.not(), self.past(BEYOND));
        }
        let ([a, a_offset], [b, b_offset]) = (left.codes(), right.codes());
        a.binary(Binary::Eq, Scalar::Object, b).and(a_offset.binary(
            Binary::Eq,
            Scalar::Whole,
            b_offset,
        ))
    }

    /// The offsets of two pointers into one object.
    pub(super) fn offsets_in_one(
        &mut self,
        left: Pointer,
        right: Pointer,
        stride: i64,
    ) -> [Code; 2] {
        let is_fixed = |it: &Target| {
            it.object == NUMBER || matches!(self.memory.object(it.object).origin, Origin::Fixed(_))
        };
        if left.targets.iter().chain(&right.targets).all(is_fixed) {
            return [left, right].map(|pointer| self.number_of(&pointer));
        }
        let (left, right) = (self.non_null(left), self.non_null(right));
        let cursors = left
            .targets
            .iter()
            .chain(&right.targets)
            .filter_map(|&it| self.memory.take_as_cursor(it));
        if cursors.count() == 0
            && left.objects().iter().all(|object| !right.objects().contains(object))
        {
            pairs(&left, &right).take(1).for_each(|(&a, &b)| self.memory.merge(a, b, stride));
        }
        let what = "pointers to two objects are compared".to_owned();
        let is_input = |it: &Target| {
            self.memory.object(it.object).start == Start::Input || it.object == BEYOND
        };
        let failure = if left.targets.iter().any(is_input) {
            Failure::Unknown(what)
        } else {
            Failure::Fault(what)
        };
        self.require(
            left.object.clone().binary(Binary::Eq, Scalar::Object, right.object.clone()),
            failure,
        );
        [left.offset.code(), right.offset.code()]
    }

    /// A pointer as a `Whole`, which is known only if it was made from a number.
    pub(super) fn number_of(&mut self, pointer: &Pointer) -> Code {
        let mut base = Code::int(0);
        let mut is_known = Code::Bool(false);
        for object in pointer.objects() {
            if let Origin::Fixed(address) = self.memory.object(object).origin {
                base = self.is_in(pointer, object).select(Code::int(address), base, Scalar::Whole);
            } else if object != NULL && object != NUMBER {
                continue;
            }
            is_known = is_known.or(self.is_in(pointer, object));
        }
        self.require(is_known, Failure::Unknown("an address is used as a number".into()));
        base.binary(Binary::Add, Scalar::Whole, pointer.offset.code())
    }

    /// `number` is unsigned, and as wide as a pointer.
    pub(super) fn pointer_from(
        &mut self,
        number: Code,
        scalar: Scalar,
        pointee: TypeId,
    ) -> Result<Value> {
        Ok(Value::Pointer(match number.as_int() {
            Some(0) => self.address(NULL),
            Some(address) => {
                let object = self.memory.fixed(address, pointee);
                self.address(object)
            }
            None => {
                let number = self.repeatable(number, scalar);
                let is_zero = number.clone().binary(Binary::Eq, scalar, Code::int(0));
                let object = is_zero.select(self.member(NULL), self.member(NUMBER), Scalar::Object);
                let targets =
                    vec![self.memory.start_of(NULL), self.memory.start_of(NUMBER).spread(1)];
                self.pointer(targets, object, number.cast(scalar, Scalar::Whole))
            }
        }))
    }

    /// What happens at an access outside an object.
    pub(super) fn past(&self, id: ObjectId) -> Failure {
        let object = self.memory.object(id);
        let has_open_end = || {
            let Some(&crate::import::tree::Kind::Record(record)) =
                object.element.map(|ty| self.unit.kind(ty))
            else {
                return false;
            };
            self.unit.records[record]
                .fields
                .last()
                .is_some_and(|last| self.unit.types[last.ty].size == 0)
        };
        match id {
            BEYOND => {
                Failure::Unknown("a pointer leads past the objects that the import made".into())
            }
            NUMBER => Failure::Unknown("a computed address is used".into()),
            _ if object.is_guessed || has_open_end() => {
                let (name, length) =
                    (&object.name, crate::diagnostic::counted(object.count as usize, "element"));
                Failure::Unknown(format!("`{name}` is used past its {length}"))
            }
            _ => Failure::Fault("index out of range".into()),
        }
    }
}

fn pairs<'p>(
    left: &'p Pointer,
    right: &'p Pointer,
) -> impl Iterator<Item = (&'p Target, &'p Target)> {
    let all = left.targets.iter().flat_map(|a| right.targets.iter().map(move |b| (a, b)));
    all.filter(|(a, b)| a.object != b.object && a.object != NULL && b.object != NULL)
}
