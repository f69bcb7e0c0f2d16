//! Where a pointer may point: the abstract value of a flow-insensitive points-to analysis.

use dashu_base::Gcd;

use super::ObjectId;

/// More exact offsets into one array than this are held as a congruence class.
const MAX_EXACT: usize = 64;

/// An exact offset into an object, or each offset of a congruence class within `region`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::import) struct Target {
    pub object: ObjectId,
    /// The bytes of the array that arithmetic keeps the pointer in.
    pub region: (i64, i64),
    pub offset: i64,
    /// The modulus, or 0 if the offset is exact.
    pub step: i64,
    /// Whether arithmetic made it. A loop of such steps must not add one offset in each pass.
    pub is_moved: bool,
}

impl Target {
    pub fn is_exact(self) -> bool {
        self.step == 0
    }

    /// Also at any multiple of `stride` from where it is.
    pub fn spread(self, stride: i64) -> Self {
        if stride == 0 {
            return self;
        }
        let step = self.step.unsigned_abs().gcd(stride.unsigned_abs()) as i64;
        Self { step, offset: self.offset.rem_euclid(step), ..self }
    }

    pub fn shifted(self, bytes: i64) -> Self {
        Self { offset: self.offset.saturating_add(bytes), ..self }.spread(self.step)
    }

    /// Those at which `size` bytes lie within its region, or the one that it is known to have.
    pub fn offsets(self, size: i64) -> impl ExactSizeIterator<Item = i64> {
        let (start, end) = self.region;
        let (first, count) = match self.step {
            0 => (self.offset, 1),
            step => {
                let first = start + (self.offset - start).rem_euclid(step);
                (first, ((end - size - first).div_euclid(step) + 1).max(0))
            }
        };
        (0..count as usize).map(move |at| first + at as i64 * self.step)
    }

    fn includes(self, other: Self) -> bool {
        let is_inside = other.step != 0
            || (self.region.0..=self.region.1).contains(&other.offset)
            || other.is_moved;
        match self.step {
            0 => other.step == 0 && self.offset == other.offset,
            step => is_inside && other.step % step == 0 && (other.offset - self.offset) % step == 0,
        }
    }
}

/// Adds `new` to a set, widening where needed so that sets cannot grow for ever. Says whether the
/// set changed.
pub(in crate::import) fn join(set: &mut Vec<Target>, new: Target) -> bool {
    let is_beside = |own: &Target| (own.object, own.region) == (new.object, new.region);
    if set.iter().any(|own| is_beside(own) && own.includes(new)) {
        return false;
    }
    let mut joined = Target { is_moved: false, ..new };
    if new.is_moved || set.iter().filter(|own| is_beside(own)).count() >= MAX_EXACT {
        for own in set.extract_if(.., |own| is_beside(own)) {
            joined = joined.spread(own.step);
            joined = joined.spread(own.offset - joined.offset);
        }
    }
    set.push(joined);
    set.sort_unstable();
    true
}
