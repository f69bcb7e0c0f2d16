//! Joins the values of branches.

use super::{Lowering, Value};
use crate::import::code::{Block, Code, Scalar, Stmt, StmtKind};

impl Lowering<'_, '_> {
    /// Runs the first arm whose test holds, or else the last, and gives the value of the one that
    /// ran. Records must have been copied to one place.
    pub(super) fn merge(&mut self, mut arms: Vec<(Code, Block, Value)>) -> Value {
        if let [(_, block, value)] = &mut arms[..] {
            self.frame.block.append(block);
            return value.clone();
        }
        let are_bare =
            arms.iter().all(|(_, block, value)| block.is_empty() && !matches!(value, Value::Void));
        let values = || arms.iter().map(|arm| &arm.2);
        let merged = match values().find(|value| !matches!(value, Value::Void)).cloned() {
            Some(Value::Number(_, scalar)) => {
                let codes = values().map(|value| {
                    if let Value::Number(code, _) = value { Some(code.clone()) } else { None }
                });
                let codes = codes.collect();
                let code = self.merge_codes(&mut arms, codes, scalar, are_bare);
                if are_bare {
                    return Value::Number(code, scalar);
                }
                Value::Number(code, scalar)
            }
            Some(Value::Pointer(_)) => {
                let pointers: Vec<_> = values()
                    .map(
                        |value| {
                            if let Value::Pointer(it) = value { Some(it.clone()) } else { None }
                        },
                    )
                    .collect();
                let [object, offset] =
                    [(Scalar::Object, 0), (Scalar::Whole, 1)].map(|(scalar, part)| {
                        let codes = pointers
                            .iter()
                            .map(|it| Some(it.as_ref()?.codes()[part].clone()))
                            .collect();
                        self.merge_codes(&mut arms, codes, scalar, false)
                    });
                let targets =
                    pointers.iter().flatten().flat_map(|pointer| pointer.targets.iter().copied());
                Value::Pointer(self.pointer(targets.collect(), object, offset))
            }
            other => other.unwrap_or(Value::Void),
        };
        let otherwise = arms.pop().map_or(Vec::new(), |(_, block, _)| block);
        let is_idle = |(test, block, _): &(Code, Block, Value)| {
            block.is_empty() && matches!(test, Code::Uncounted(_))
        };
        if !otherwise.is_empty() || !arms.iter().all(is_idle) {
            self.emit(StmtKind::If(
                arms.into_iter().map(|(test, block, _)| (test, block)).collect(),
                otherwise,
            ));
        }
        merged
    }

    /// One value for the arms: a choice if they have no statements, else a temporary that each sets.
    fn merge_codes(
        &mut self,
        arms: &mut [(Code, Block, Value)],
        codes: Vec<Option<Code>>,
        scalar: Scalar,
        are_bare: bool,
    ) -> Code {
        let given = || codes.iter().flatten();
        let first = given().next().cloned().unwrap_or(scalar.zero());
        if are_bare {
            let choice = |rest, (arm, code): (&(Code, Block, Value), &Code)| {
                Code::Choose([arm.0.clone(), code.clone(), rest].into(), scalar)
            };
            let mut pairs = arms.iter().zip(given()).collect::<Vec<_>>();
            let last = pairs.pop().map_or(first, |(_, code)| code.clone());
            return pairs.into_iter().rev().fold(last, choice);
        }
        if first.is_constant() && given().all(|code| *code == first) {
            return first;
        }
        let cell = self.temporary("value", scalar);
        for ((_, block, _), code) in arms.iter_mut().zip(codes) {
            block.extend(
                code.map(|code| Stmt {
                    kind: StmtKind::Assign(cell, None, code),
                    at: self.frame.at,
                }),
            );
        }
        Code::Read(cell, None)
    }
}
