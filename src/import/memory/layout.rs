//! An object's type as a list of columns: one for each scalar member, with the arrays around that
//! member as its dimensions. An array of structs is thus held as an array for each field.

use rustc_hash::FxHashMap;

use crate::import::code::{Scalar, U8};
use crate::import::tree::{Kind, RecordId, TypeId, Unit};

/// The members of each union that the code uses, in the order first used.
pub(in crate::import) type Unions = FxHashMap<RecordId, Vec<usize>>;

#[derive(Clone)]
pub(in crate::import) struct Column {
    /// The way to it in C, with `[#]` for each dimension. Raw bytes end in `@`.
    pub path: String,
    /// Of its first element, in bits.
    pub start: i64,
    /// In bits.
    pub width: i64,
    pub is_bit_field: bool,
    pub is_const: bool,
    pub scalar: Scalar,
    /// For a pointer, what it points to.
    pub pointee: Option<TypeId>,
    /// Each dimension's length and its stride in bytes, outermost first.
    pub dimensions: Vec<(i64, i64)>,
}

impl Column {
    /// A single value that is no part of a C type. It is given eight bytes.
    pub fn of(scalar: Scalar) -> Self {
        Self {
            path: String::new(),
            start: 0,
            width: 64,
            is_bit_field: false,
            is_const: false,
            scalar,
            pointee: None,
            dimensions: Vec::new(),
        }
    }

    pub fn repeated(mut self, count: i64, stride: i64) -> Self {
        self.path.insert_str(0, "[#]");
        self.dimensions.insert(0, (count, stride));
        self
    }

    pub fn count(&self) -> i64 {
        self.dimensions.iter().fold(1, |all, (count, _)| all.saturating_mul(*count))
    }

    /// What is added to an object's name to name it, as in `_speed_max`.
    pub fn suffix(&self) -> String {
        self.path.replace("[#]", "").replace('.', "_").replace('@', "")
    }

    /// The first bit of the element at a position.
    pub fn start_of(&self, mut position: i64) -> i64 {
        let mut start = self.start;
        for (count, stride) in self.dimensions.iter().rev() {
            start += 8 * stride * (position % count);
            position /= count;
        }
        start
    }

    /// The position and the first bit of the element that overlaps `bits`, if one does.
    pub fn element_at(&self, bits: std::ops::Range<i64>) -> Option<(i64, i64)> {
        let (mut position, mut start) = (0, self.start);
        for (count, stride) in &self.dimensions {
            let steps = ((bits.end - 1 - start).div_euclid(8 * stride)).clamp(0, count - 1);
            (position, start) = (position * count + steps, start + 8 * stride * steps);
        }
        (start < bits.end && bits.start < start + self.width).then_some((position, start))
    }

    fn end(&self) -> i64 {
        self.start_of(self.count() - 1) + self.width
    }
}

pub(in crate::import) fn scalar_of(unit: &Unit, ty: TypeId) -> Option<Scalar> {
    Some(match *unit.kind(ty) {
        Kind::Bool => Scalar::Bool,
        Kind::Int(int) => Scalar::Int(int),
        Kind::Float(float) => Scalar::Float(float),
        Kind::Pointer(_) => Scalar::Object,
        _ => return None,
    })
}

/// The columns of `count` values of a type, in a row.
pub(in crate::import) fn columns(
    unit: &Unit,
    unions: &Unions,
    ty: TypeId,
    count: i64,
) -> Vec<Column> {
    let own = crate::deep(|| columns_of_one(unit, unions, ty));
    let repeat = |column: Column| column.repeated(count, unit.types[ty].size);
    if count == 1 { own } else { own.into_iter().map(repeat).collect() }
}

fn columns_of_one(unit: &Unit, unions: &Unions, ty: TypeId) -> Vec<Column> {
    let size = unit.types[ty].size;
    let mut all = match (unit.kind(ty), scalar_of(unit, ty)) {
        (_, Some(scalar)) => {
            vec![Column { width: 8 * size, pointee: unit.element(ty), ..Column::of(scalar) }]
        }
        _ if size == 0 => Vec::new(),
        (&Kind::Array(element, length), _) => {
            let repeat =
                |column: Column| column.repeated(length.unwrap_or(1), unit.types[element].size);
            columns(unit, unions, element, 1).into_iter().map(repeat).collect()
        }
        (&Kind::Record(record), _) if unit.records[record].is_union => {
            of_union(unit, unions, record, size)
        }
        (&Kind::Record(record), _) => {
            let fields = 0..unit.records[record].fields.len();
            fields.flat_map(|field| of_field(unit, unions, record, field)).collect()
        }
        (Kind::Unsupported, _) => vec![bytes(size)],
        _ => Vec::new(),
    };
    all.iter_mut().for_each(|column| column.is_const |= unit.types[ty].is_const);
    all
}

fn of_field(unit: &Unit, unions: &Unions, record: RecordId, field: usize) -> Vec<Column> {
    let field = &unit.records[record].fields[field];
    let step = if field.name.is_empty() { String::new() } else { format!(".{}", field.name) };
    let place = |column: Column| Column {
        path: format!("{step}{}", column.path),
        start: column.start + field.bit_offset,
        width: field.width.unwrap_or(column.width),
        is_bit_field: column.is_bit_field || field.width.is_some(),
        ..column
    };
    columns(unit, unions, field.ty, 1).into_iter().map(place).collect()
}

/// Integers that overlap are held as bytes. Otherwise the member that is used first has the place,
/// and what is read there as another kind of value is not known.
fn of_union(unit: &Unit, unions: &Unions, record: RecordId, size: i64) -> Vec<Column> {
    let fields = &unit.records[record].fields;
    let largest = (0..fields.len()).rev().max_by_key(|&at| unit.types[fields[at].ty].size);
    let members = unions.get(&record).into_iter().flatten().copied().chain(largest);
    let (mut kept, mut has_overlap) = (Vec::<Column>::new(), false);
    for member in members {
        let earlier = kept.len();
        for column in of_field(unit, unions, record, member) {
            let overlaps = |own: &Column| own.start < column.end() && column.start < own.end();
            let is_same = |own: &Column| {
                (own.start, own.width, &own.dimensions)
                    == (column.start, column.width, &column.dimensions)
            };
            match kept[..earlier].iter().find(|own| overlaps(own)) {
                Some(own) => has_overlap |= !is_same(own),
                None => kept.push(column),
            }
        }
    }
    let is_integer = |column: &Column| matches!(column.scalar, Scalar::Int(_) | Scalar::Bool);
    if has_overlap && kept.iter().all(is_integer) { vec![bytes(size)] } else { kept }
}

fn bytes(size: i64) -> Column {
    Column { path: "@".into(), width: 8, dimensions: vec![(size, 1)], ..Column::of(U8) }
}
