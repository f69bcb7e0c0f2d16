//! The stubs of a test in C. They do what `lower/stubs.rs` has the spec do.

use super::harness::Harness;
use crate::import::lower::{CALL_ORDER, part_key};
use crate::import::memory::{Object, ObjectId, Origin};
use crate::import::tree::{Kind, Signature};

impl Harness<'_> {
    /// False for what only the spec can see: volatile writes, and what a stub cannot read.
    pub(super) fn can_check(&self, object: &Object) -> bool {
        let is_unset = self.shared.shapes.stubs.iter().any(|(stub, model)| {
            model.arguments.iter().any(|(&at, argument)| {
                let mut unset = argument.parts.iter().filter(|(_, (_, part))| part.may_be_unset);
                unset.any(|(&(distance, size), _)| {
                    *object.key == format!("{stub} {}", part_key(at, distance, size, false))
                })
            })
        });
        !is_unset && !object.key.starts_with("write_order") && !object.key.contains(" extra ")
    }

    /// The array of a record, by the keys of its log and of itself.
    fn record(&self, log: &str, key: &str) -> Option<&String> {
        self.names[self.memory.facts.objects.get_index_of(&*format!("{log} {key}"))?].as_ref()
    }

    pub(super) fn define_stubs(&mut self) {
        let unit = self.memory.unit;
        for (id, object) in self.memory.facts.objects.values().enumerate() {
            let function = match object.origin {
                Origin::Function(function) if unit.functions[function].body.is_none() => {
                    Some(&unit.functions[function])
                }
                Origin::Callback => None,
                _ => continue,
            };
            let (Some(name), Some(signature)) =
                (self.names[id].clone(), object.element.and_then(|ty| unit.signature(ty)))
            else {
                continue;
            };
            // The source calls the stub by another name, so that the real function stays in reach.
            self.entries
                .extend(function.map(|it| ("before", format!("#define {} {name}", it.name))));
            let parameters = signature
                .parameters
                .iter()
                .enumerate()
                .map(|(at, &ty)| format!("{} pdt_{at}", self.type_of(ty)));
            let parameters =
                match (parameters.collect::<Vec<_>>().join(", "), signature.is_variadic) {
                    (none, false) if none.is_empty() => "void".into(),
                    (some, true) if !some.is_empty() => some + ", ...",
                    (all, _) => all,
                };
            let mut body = self.stub_body(id, signature);
            if function.is_some_and(|it| it.never_returns) && !body.is_empty() {
                body.push(format!("PDT_END(\"{} is called\");", object.name));
            } else if !matches!(unit.kind(signature.returns), Kind::Void) {
                let buffer =
                    self.shared.shapes.stubs.get(&object.key).and_then(|it| it.returns_into);
                body.push(
                    match (
                        self.record(&object.key, "result"),
                        buffer.zip(self.record(&object.key, "result at")),
                    ) {
                        (_, Some((at, steps))) => format!(
                            "return ({})(pdt_{at} + {steps}[pdt_call]);",
                            self.type_of(signature.returns)
                        ),
                        (Some(results), _) => format!("return {results}[pdt_call];"),
                        _ => format!("return ({}){{0}};", self.type_of(signature.returns)),
                    },
                );
            }
            self.add("code", format!("{} {name}({parameters})", self.type_of(signature.returns)));
            self.add("code", "{");
            body.into_iter().for_each(|line| self.add("code", format!("    {line}")));
            self.add("code", "}");
        }
    }

    fn stub_body(&self, id: ObjectId, signature: &Signature) -> Vec<String> {
        let (object, shapes) = (self.memory.object(id), self.shared.shapes);
        let record =
            |key: &str| self.record(&object.key, key).map(|array| format!("{array}[pdt_call]"));
        let last = |log: &str| shapes.capacities.get(log).map_or(0, |(capacity, _)| capacity - 1);
        let Some(count) = self
            .record(&object.key, "count")
            .filter(|_| self.version.lowered.notes.stubs.contains_key(&id))
        else {
            return Vec::new();
        };
        let mut lines = vec![
            format!("long long pdt_call = {count}[0] < {0} ? {count}[0] : {0};", last(&object.key)),
            format!("{count}[0]++;"),
        ];
        let event = self.shared.events.get_index_of(&*format!("{}\n{}", object.key, object.name));
        if let (Some(count), Some(order), Some(event)) =
            (self.record(CALL_ORDER, "count"), self.record(CALL_ORDER, "order"), event)
        {
            lines.push(format!(
                "if ({count}[0] <= {}) {order}[{count}[0]++] = {event};",
                last(CALL_ORDER)
            ));
        }
        for at in 0..signature.parameters.len() {
            lines.extend(
                record(&format!("argument {at}")).map(|entry| {
                    format!("pdt_copy((void *)&{entry}, &pdt_{at}, sizeof pdt_{at});")
                }),
            );
        }
        let model = &shapes.stubs[&object.key];
        for is_set in [false, true] {
            for (&at, argument) in &model.arguments {
                let changes =
                    record(&format!("changes {at}")).filter(|_| is_set && !argument.can_be_local);
                let test =
                    changes.map_or(format!("pdt_{at}"), |changes| format!("pdt_{at} && {changes}"));
                for &(distance, size) in argument
                    .parts
                    .keys()
                    .filter(|(distance, size)| distance + size <= argument.room)
                {
                    let Some(entry) = record(&part_key(at, distance, size, is_set)) else {
                        continue;
                    };
                    let mut ends = [format!("&{entry}"), format!("(char *)pdt_{at} + {distance}")];
                    ends.rotate_left(is_set.into());
                    lines.push(format!("if ({test}) pdt_copy({}, {size});", ends.join(", ")));
                }
            }
            for (at, element) in model.globals[usize::from(!is_set)].iter().enumerate() {
                let column = self.column(&element.object, &element.path);
                let Some(global) =
                    column.and_then(|it| self.lvalue(it, &element.position.to_string()))
                else {
                    continue;
                };
                let entry = |verb: &str| record(&format!("{verb} global {at}"));
                lines.extend(match is_set {
                    true => entry("changes")
                        .zip(entry("sets"))
                        .map(|(changes, value)| format!("if ({changes}) {global} = {value};")),
                    false => entry("sees").map(|entry| format!("{entry} = {global};")),
                });
            }
        }
        lines
    }
}
