//! The one printer: from the structured code of all versions to the text of a spec.

mod declarations;
mod expressions;
mod harness;
mod interface;
mod names;
mod routines;
mod stubs;
mod tags;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};

use super::code::{self, CellId, Code, Scalar};
use super::memory::shapes::{Key, Shapes};
use super::{Modelled, Request};
use crate::diagnostic::Result;
use crate::language::syntax::words;
use interface::Interface;
pub(super) use names::Names;
use text::Text;

pub(crate) const BANNER: &str = "# Written by `pdt import`";

/// What the versions share.
struct Shared<'s> {
    interface: Interface,
    shapes: &'s Shapes,
    /// The values of `Object` and of `Event`: each one's name, by its key.
    objects: IndexMap<Key, String>,
    events: IndexMap<Key, String>,
    /// Macros and enumerators, each with its name in the spec and its value in the last version.
    constants: BTreeMap<Rc<str>, (String, i128)>,
    /// Whether there is a function `start`, which gives pointers and floats their first values.
    has_start: bool,
}

pub(super) fn print(
    versions: &mut [Modelled],
    shapes: &Shapes,
    request: &Request,
    presumptions: &BTreeSet<String>,
) -> Result<String> {
    let interface = Interface::new(versions, shapes)?;
    for version in versions.iter_mut() {
        for ((object, ..), _) in interface.slots.keys() {
            version.memory.find(object);
        }
        routines::prepare(version);
    }
    let mut shared = Shared::new(interface, shapes, versions, request);
    let mut declarations = Text::default();
    shared.declare(&mut declarations, versions);
    let mut text = Text::default();
    text.line(&format!("{BANNER}, and replaced by the next import."));
    text.line("# Keep categories and assumptions in a file that includes this one.\n");
    text.line(&format!("spec {}\nmcdc short_circuit\n", Names::default().fresh(&request.function)));
    for (key, (name, value)) in &shared.constants {
        text.line_from(&format!("const {name} = {value}"), &first_use(versions, key));
    }
    text.gap();
    for (name, members) in [("Object", &shared.objects), ("Event", &shared.events)]
        .into_iter()
        .filter(|it| !it.1.is_empty())
    {
        text.line(&format!(
            "enum {name} {{ {} }}",
            members.values().cloned().collect::<Vec<_>>().join(", ")
        ));
    }
    text.done += &declarations.done;
    request.assumptions.iter().for_each(|test| text.line(&format!("assume {test}")));
    presumptions.iter().for_each(|what| text.line(&format!("presume {what:?}")));
    for version in versions.iter() {
        text.gap();
        routines::print_version(&shared, version, &mut text);
    }
    for version in versions.iter() {
        text.line(&format!("\nharness {} {{", label(&version.memory.version.name)));
        for (key, value) in harness::entries(&shared, version) {
            text.line(&format!("    {key} {value:?}"));
        }
        text.line("}");
    }
    Ok(text.done)
}

/// Where the last version that has a named constant first uses it.
fn first_use(versions: &[Modelled], name: &str) -> String {
    let mut place = None;
    for version in versions.iter().rev() {
        for routine in &version.lowered.routines {
            code::walk(&routine.body, &mut |stmt| {
                stmt.codes().iter().for_each(|code| {
                    code.walk(&mut |part| {
                        if place.is_none()
                            && matches!(part, Code::Int(_, Some(own)) if **own == *name)
                        {
                            place = Some(version.memory.unit.locate(stmt.at));
                        }
                    })
                });
            });
        }
    }
    place.unwrap_or_default()
}

/// A version's name, in quotes unless it can do without.
fn label(name: &str) -> String {
    let is_word = |part: &str| {
        !part.is_empty() && part.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
    };
    if name.split(['-', '.']).all(is_word) { name.to_owned() } else { format!("{name:?}") }
}

impl Modelled<'_> {
    /// Whether some statement sets this element, or with no position any, to a constant zero.
    fn clears(&self, cell: CellId, position: Option<i64>) -> bool {
        let mut found = false;
        for routine in &self.lowered.routines {
            code::walk(&routine.body, &mut |stmt| {
                let code::StmtKind::Assign(own, at, value) = &stmt.kind else { return };
                let value = if let Code::Fill(element) = value { element } else { value };
                let at = at.as_ref().and_then(Code::as_int).zip(position);
                found |= *own == cell
                    && at.is_none_or(|(at, position)| at == position.into())
                    && matches!(value, Code::Int(0, _) | Code::Bool(false) | Code::Float(0.0, _));
            });
        }
        found
    }

    /// Calls `visit` on each part of its code, and of its constant data.
    fn walk_code(&self, visit: &mut dyn FnMut(&Code)) {
        let mut cells = IndexSet::new();
        for routine in &self.lowered.routines {
            code::walk(&routine.body, &mut |stmt| {
                if let code::StmtKind::Assign(cell, ..) = stmt.kind {
                    cells.insert(cell);
                }
                stmt.codes().iter().for_each(|code| {
                    code.walk(&mut |part| {
                        if let Code::Read(cell, _) = part {
                            cells.insert(*cell);
                        }
                        visit(part);
                    })
                });
            });
        }
        cells
            .iter()
            .filter_map(|cell| self.memory.facts.initial.get(cell))
            .flatten()
            .for_each(|code| code.walk(visit));
    }
}

impl<'s> Shared<'s> {
    fn new(
        mut interface: Interface,
        shapes: &'s Shapes,
        versions: &[Modelled],
        request: &Request,
    ) -> Self {
        let (mut objects, mut events, mut values) =
            (IndexSet::<Key>::new(), IndexSet::<Key>::new(), BTreeMap::new());
        for version in versions.iter().rev() {
            version.walk_code(&mut |code| match code {
                Code::Member(Scalar::Object, key) => _ = objects.insert(key.clone()),
                Code::Member(_, key) => _ = events.insert(key.clone()),
                Code::Int(value, Some(name)) => _ = values.entry(name.clone()).or_insert(*value),
                _ => {}
            });
            let named = request.assumptions.iter().flat_map(|test| words(test));
            for (name, value) in
                named.filter_map(|word| version.memory.unit.constants.get_key_value(word))
            {
                values.entry(name.as_str().into()).or_insert(*value);
            }
        }
        for pointee in interface.choices.keys().map(|element| &shapes.pointees[element]) {
            objects.insert(
                pointee.cursor_in.as_ref().map_or(&pointee.key, |(buffer, _)| buffer).clone(),
            );
            objects.extend(pointee.aliases.iter().map(|(key, ..)| key.clone()));
        }
        let has_pointers = versions.iter().any(|it| {
            (0..it.memory.facts.cells.len()).any(|cell| it.memory.scalar(cell) == Scalar::Object)
        });
        let name_of = |key: &Key| {
            versions
                .iter()
                .rev()
                .find_map(|it| it.memory.facts.objects.get(key))
                .map_or("other", |it| &it.name)
        };
        let (mut object_names, mut event_names) = (Names::default(), Names::default());
        let objects =
            (has_pointers || !objects.is_empty()).then(|| Key::from("")).into_iter().chain(objects);
        let events = (!events.is_empty()).then(|| Key::from("")).into_iter().chain(events);
        Self {
            objects: objects
                .map(|key| (key.clone(), object_names.get(&key, name_of(&key))))
                .collect(),
            events: events
                .map(|key| {
                    (
                        key.clone(),
                        event_names.get(&key, key.rsplit_once('\n').map_or("none", |it| it.1)),
                    )
                })
                .collect(),
            constants: values
                .into_iter()
                .map(|(name, value)| (name.clone(), (interface.names.fresh(&name), value)))
                .collect(),
            interface,
            shapes,
            has_start: false,
        }
    }

    fn object(&self, key: &Key) -> String {
        format!("Object.{}", self.objects[key])
    }
}
