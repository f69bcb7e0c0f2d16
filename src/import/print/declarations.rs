//! Declares the inputs and outputs, and what gives pointers and floats their first values.

use indexmap::IndexSet;

use super::Shared;
use super::interface::{self, Slot};
use super::text::{Text, repeated, type_name, zero};
use crate::import::Modelled;
use crate::import::code::{Code, Scalar};
use crate::import::memory::Part;
use crate::import::memory::shapes::{Element, Key};

impl Shared<'_> {
    pub(super) fn declare(&mut self, text: &mut Text, versions: &[Modelled]) {
        let floats: IndexSet<String> = self
            .interface
            .slots
            .values()
            .filter(|it| it.special.is_some())
            .map(|it| type_name(it.scalar))
            .collect();
        if !floats.is_empty() {
            text.line("enum Float { finite, nan, infinity, minus_infinity }");
        }
        text.line("");
        self.declare_inputs(text);
        let mut mentioned = IndexSet::new();
        for version in versions {
            version.walk_code(&mut |code| {
                if let Code::Read(cell, _) = code {
                    mentioned.insert(interface::key_of(version, *cell));
                }
            });
        }
        let mut start = Vec::new();
        for ((key, position), slot) in &self.interface.slots {
            let ty = repeated(type_name(slot.scalar), slot.length);
            let value = slot
                .input
                .as_ref()
                .filter(|_| slot.special.is_none())
                .map_or(String::new(), |input| format!(" = {input}"));
            let unknown = || format!(" = uncounted({})", repeated(zero(slot.scalar), slot.length));
            let value = if slot.is_start_unknown { unknown() } else { value };
            let is_written = versions.iter().any(|it| {
                it.flow().writes.keys().any(|&(cell, _)| interface::key_of(it, cell) == *key)
            });
            match &slot.output {
                Some(name) => text.line_from(&format!("output {name}: {ty}{value}"), &slot.origin),
                None if slot.input.as_ref() == Some(&slot.storage)
                    || !mentioned.contains(key) && !is_written =>
                {
                    continue;
                }
                None => text.line_from(&format!("var {}: {ty}", slot.storage), &slot.origin),
            }
            for at in (0..slot.length).filter(|_| slot.is_given) {
                let element = Element {
                    object: key.0.clone(),
                    path: key.1.clone(),
                    position: position.unwrap_or(at),
                };
                let index = if slot.length == 1 { String::new() } else { format!("[{at}]") };
                start.extend(
                    self.first_value(slot, key.2, &element, &index)
                        .map(|value| format!("{}{index} = uncounted({value})", slot.storage)),
                );
            }
        }
        text.gap();
        for ty in floats {
            text.line(&format!(
                "fn given_{ty}(number: {ty}, kind: Float) -> {ty} {{\n    let zero: {ty} = uncounted(0)"
            ));
            text.line("    return uncounted(uncounted(kind == Float.finite) ? number");
            text.line("        : uncounted(kind == Float.nan) ? zero / zero");
            text.line("        : uncounted(kind == Float.infinity) ? 1 / zero : -1 / zero)\n}\n");
        }
        self.has_start = !start.is_empty();
        if self.has_start {
            text.line(&format!("fn start() {{\n    {}\n}}\n", start.join("\n    ")));
        }
    }

    fn declare_inputs(&self, text: &mut Text) {
        let mut lines: Vec<(&[i64], String, &str)> = Vec::new();
        for (((object, ..), _), slot) in &self.interface.slots {
            let Some(name) = &slot.input else { continue };
            let range = match (slot.width, slot.scalar) {
                (Some(width), Scalar::Int(int)) if width < int.bits.into() => {
                    let low = if int.signed { -(1i128 << (width - 1)) } else { 0 };
                    format!(" in {low}..={}", low + (1 << width) - 1)
                }
                _ => String::new(),
            };
            // A stub changes nothing that a test does not ask it to.
            let is_optional = slot.is_only_kept
                || [" changes ", " sets global "].iter().any(|role| object.contains(role));
            let default = if is_optional {
                format!(" = {}", repeated(zero(slot.scalar), slot.length))
            } else {
                String::new()
            };
            lines.push((
                slot.rank(),
                format!(
                    "input {name}: {}{range}{default}",
                    repeated(type_name(slot.scalar), slot.length)
                ),
                &slot.origin,
            ));
            let [ty, finite] =
                ["Float", "Float.finite"].map(|word| repeated(word.into(), slot.length));
            lines.extend(slot.special.as_ref().map(|name| {
                (slot.rank(), format!("input {name}: {ty} = {finite}"), &*slot.origin)
            }));
        }
        for choices in self.interface.choices.values() {
            let steps =
                choices.steps.iter().map(|(name, most)| format!("input {name}: int in 0..={most}"));
            let null = choices.null.iter().map(|name| format!("input {name}: bool = false"));
            let aliases = choices.aliases.iter().map(|name| format!("input {name}: bool = false"));
            lines.extend(
                steps
                    .chain(null)
                    .chain(aliases)
                    .map(|line| (&choices.rank[..], line, &*choices.origin)),
            );
        }
        lines.sort_by_key(|(rank, ..)| *rank);
        lines.iter().for_each(|(_, line, origin)| text.line_from(line, origin));
        text.gap();
    }

    /// What an element of a slot starts as, where that takes more than its input.
    fn first_value(
        &self,
        slot: &Slot,
        part: Part,
        element: &Element,
        index: &str,
    ) -> Option<String> {
        if let Some((input, special)) = slot.input.as_ref().zip(slot.special.as_ref()) {
            return Some(format!(
                "given_{}({input}{index}, {special}{index})",
                type_name(slot.scalar)
            ));
        }
        let (choices, pointee) =
            (self.interface.choices.get(element)?, &self.shapes.pointees[element]);
        let place =
            |key: &Key, offset: String| if part == Part::Value { self.object(key) } else { offset };
        let own = match (&pointee.cursor_in, &choices.steps) {
            (Some((buffer, step)), Some((steps, _))) => place(buffer, format!("{steps} * {step}")),
            _ => place(&pointee.key, "0".into()),
        };
        let null = choices.null.iter().map(|input| (input, place(&"".into(), "0".into())));
        let aliases = choices
            .aliases
            .iter()
            .zip(&pointee.aliases)
            .map(|(input, (key, offset, _))| (input, place(key, offset.to_string())));
        Some(
            null.chain(aliases)
                .map(|(input, value)| format!("uncounted({input}) ? {value} : "))
                .collect::<String>()
                + &own,
        )
    }
}
