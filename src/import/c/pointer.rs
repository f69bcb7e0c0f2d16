//! Pointers: parameters, and locals that are set once.
//!
//! Every place that a pointer may point to is known, and has a number. Where a pointer has several,
//! the spec picks one by an `uncounted` test, so aliases behave as they do in C.

use tree_sitter::Node;

use super::MOVE_AND_STUB;
use super::lowering::Lowering;
use super::object::{Home, NUMBER, Object, Path, Step};
use super::place::Place;
use super::types::{Kind, Scalar, Ty};
use super::unit::bare;
use super::value::{Rank, Value};
use crate::diagnostic::Result;

const MAX_TARGETS: usize = 256;
pub(super) const NULL_FAULT: &str = "assert false, \"null pointer\"";
const USE_AN_INDEX: &str = "pass the array itself, and keep the position in an integer";

#[derive(Clone)]
pub(super) struct Target<'t> {
    /// Its indices are constant.
    pub path: Path<'t>,
    /// Whether the path leads to an array, and the pointer to its first element.
    pub is_start: bool,
}

pub(super) struct Pointer {
    pub text: String,
    pub targets: Vec<usize>,
    /// `None` for null itself.
    pub pointee: Option<Ty>,
}

impl<'t> Lowering<'t, '_> {
    pub(super) fn is_pointer(&mut self, node: Node<'t>) -> Result<bool> {
        let ty = self.type_of(node)?;
        Ok(ty.is_some_and(|ty| matches!(ty.kind, Kind::Pointer(_) | Kind::Array(..))))
    }

    pub(super) fn pointer(&mut self, node: Node<'t>) -> Result<Pointer> {
        let node = bare(node);
        let null = Pointer { text: "0".to_owned(), targets: vec![0], pointee: None };
        self.nested(node, |this| match node.kind() {
            "null" => Ok(null),
            "number_literal" if this.text(node) == "0" => Ok(null),
            "cast_expression" => {
                let pointer = this.pointer(this.part(node, "value")?)?;
                let ty = this.described_type(this.part(node, "type")?)?;
                this.check_pointee(node, &pointer, &ty).map(|()| pointer)
            }
            "pointer_expression" if this.sign(node) == "&" => {
                let operand = bare(this.part(node, "argument")?);
                if operand.child_by_field_name("index").is_some_and(|at| this.text(at) == "0") {
                    return this.pointer(this.part(operand, "argument")?);
                }
                let place = this.place(operand)?;
                this.address(node, &place, false)
            }
            "identifier" | "field_expression" | "subscript_expression" | "pointer_expression" => {
                let place = this.place(node)?;
                match (&place.ty.kind, &place.choices[..]) {
                    (Kind::Array(_, Some(_)), _) => this.address(node, &place, true),
                    (Kind::Pointer(_), [(_, path)])
                        if path.object.is_local() && path.steps.is_empty() =>
                    {
                        Ok(this.pointer_in(&path.object))
                    }
                    (Kind::Pointer(_), _) => this.refuse(
                        node,
                        "a pointer that is kept in memory",
                        "pass it as a parameter",
                    ),
                    _ => this.unusable(node, &place.ty),
                }
            }
            "call_expression" => this.refuse(
                node,
                "the heap, or any pointer that a call returns",
                "use an array of fixed size, and its indices",
            ),
            "binary_expression" | "update_expression" => {
                this.refuse(node, "arithmetic on pointers", USE_AN_INDEX)
            }
            _ => this.refuse(node, "this pointer", MOVE_AND_STUB),
        })
    }

    pub(super) fn targets_of(&self, variable: &Object) -> Vec<usize> {
        let range = (variable.key.clone(), 0)..=(variable.key.clone(), usize::MAX);
        self.facts.points_to.range(range).map(|(_, target)| *target).collect()
    }

    /// Whether the spec needs the variable. A pointer with one target needs none.
    pub(super) fn is_kept(&self, variable: &Object) -> bool {
        !matches!(variable.ty.kind, Kind::Pointer(_))
            || self.targets_of(variable).len() > 1
            || self.facts.computed.contains(&variable.key)
    }

    fn pointer_in(&mut self, variable: &std::rc::Rc<Object<'t>>) -> Pointer {
        let targets = self.targets_of(variable);
        let text = match Path::of(variable).leaf().filter(|_| self.is_kept(variable)) {
            Some(leaf) => self.storage(&leaf),
            None => targets.first().unwrap_or(&0).to_string(),
        };
        Pointer { text, targets, pointee: variable.ty.element() }
    }

    fn check_pointee(&self, node: Node, pointer: &Pointer, ty: &Ty) -> Result<()> {
        match (&pointer.pointee, ty.element()) {
            (None, Some(_)) => Ok(()),
            (Some(own), Some(wanted)) if own.matches(&wanted) => Ok(()),
            _ => self.refuse(node, "a pointer that changes its type", "give both sides one type"),
        }
    }

    /// Notes what the variable may now point to, and gives its value.
    pub(super) fn bind(
        &mut self,
        node: Node,
        variable: &Object,
        pointer: Pointer,
    ) -> Result<Value> {
        self.check_pointee(node, &pointer, &variable.ty)?;
        let pairs = pointer.targets.iter().map(|&target| (variable.key.clone(), target));
        self.facts.points_to.extend(pairs);
        if can_fault(&pointer.text) {
            self.facts.computed.insert(variable.key.clone());
        }
        Ok(Value::new(pointer.text, Rank::Choice, Scalar::Int(NUMBER)))
    }

    pub(super) fn address(
        &mut self,
        node: Node,
        place: &Place<'t>,
        is_start: bool,
    ) -> Result<Pointer> {
        let (mut targets, mut texts) = (Vec::new(), Vec::new());
        for (_, path) in &place.choices {
            if !path.is_plain() {
                return self.refuse_busy_index(node);
            }
            if path.object.is_local() {
                self.facts.promoted.insert(path.object.key.clone());
            }
            let whole = Path::of(&path.object);
            let ty = path.object.ty.clone();
            let table = self.numbered(node, (whole, ty), &path.steps, is_start, &mut targets)?;
            texts.push(table + &path.subscripts());
        }
        if let ([target], [(_, path)]) = (&targets[..], &place.choices[..])
            && path.indices().all(|index| index.known.is_some())
        {
            texts = vec![target.to_string()];
        }
        let text = self.chosen(node, place, texts, Scalar::Int(NUMBER)).text;
        let pointee = if is_start { place.ty.element() } else { Some(place.ty.clone()) };
        Ok(Pointer { text, targets, pointee })
    }

    /// The numbers of the places that `steps` can lead to, as an array that its indices pick from.
    fn numbered(
        &mut self,
        node: Node,
        (path, ty): (Path<'t>, Ty),
        steps: &[Step],
        is_start: bool,
        targets: &mut Vec<usize>,
    ) -> Result<String> {
        match (steps, &ty.kind) {
            ([], _) if targets.len() < MAX_TARGETS => {
                let key =
                    format!("{} {}{} {is_start}", self.version, path.object.key, path.suffix());
                let entry = self.facts.targets.entry(key);
                targets.push(entry.index() + 1);
                entry.or_insert(Target { path, is_start });
                Ok(targets[targets.len() - 1].to_string())
            }
            ([field @ Step::Field(name), rest @ ..], _) => {
                let inner = (path.then(std::slice::from_ref(field)), ty.field(name).unwrap_or(ty));
                self.numbered(node, inner, rest, is_start, targets)
            }
            ([Step::Index { value, .. }, rest @ ..], Kind::Array(element, Some(length))) => {
                let only = value.as_whole().and_then(|at| usize::try_from(at).ok());
                let only = only.filter(|at| at < length);
                if only.is_none() && value.known.is_some() {
                    return self.refuse(node, "an address outside its array", USE_AN_INDEX);
                }
                let mut each = Vec::new();
                for at in only.map_or(0..*length, |at| at..at + 1) {
                    let inner = (path.then(&[Step::at(at)]), element.inside(&ty));
                    each.push(self.numbered(node, inner, rest, is_start, targets)?);
                }
                let repeat = only.map(|_| format!("; {length}")).unwrap_or_default();
                Ok(format!("[{}{repeat}]", each.join(", ")))
            }
            _ => self.refuse(node, "a pointer to one of more than 256 places", USE_AN_INDEX),
        }
    }

    /// `*node`, or `node[index]`.
    pub(super) fn pointee(&mut self, node: Node<'t>, index: Option<Step>) -> Result<Place<'t>> {
        let pointer = self.pointer(node)?;
        let Some(ty) = pointer.pointee else { return self.invalid(node, "this pointer is null") };
        let is_first =
            !matches!(&index, Some(Step::Index { value, .. }) if value.as_whole() != Some(0));
        let index = [index.unwrap_or(Step::at(0))];
        let mut choices = Vec::new();
        self.spend(node, pointer.targets.len())?;
        for &id in pointer.targets.iter().filter(|&&id| id > 0) {
            let Target { path, is_start } = &self.facts.targets[id - 1];
            if !is_start && !is_first {
                let length =
                    format!("say how many elements it has: --length {}=N", path.object.name);
                let is_argument = path.object.home == Home::Argument && path.steps.is_empty();
                let help = if is_argument { &length } else { USE_AN_INDEX };
                return self.refuse(node, "an index on a pointer to one value", help);
            }
            choices.push((id, if *is_start { path.then(&index) } else { path.clone() }));
        }
        let may_be_null = pointer.targets.contains(&0) || choices.is_empty();
        let can_fault = can_fault(&pointer.text);
        let pointer = (may_be_null || can_fault || choices.len() > 1).then_some(pointer.text);
        Ok(Place { choices, pointer, may_be_null, ty })
    }

    /// The one of `texts` that belongs to the choice which the place's pointer makes.
    pub(super) fn chosen(
        &mut self,
        node: Node,
        place: &Place,
        texts: Vec<String>,
        ty: Scalar,
    ) -> Value {
        let Some(pointer) = &place.pointer else {
            return Value::new(texts.concat(), Rank::Atom, ty);
        };
        let last = match texts.last().filter(|_| !place.may_be_null) {
            Some(last) => last.clone(),
            None => self.guard(node, "through_null", &format!("() -> {ty}"), &[NULL_FAULT]) + "()",
        };
        let tested = (place.choices.len() - usize::from(!place.may_be_null)).max(1);
        let arms = place.choices.iter().zip(&texts).take(tested);
        let arms = arms.map(|((id, _), text)| format!("{} ? {text} : ", points_at(pointer, *id)));
        Value::new(arms.collect::<String>() + &last, Rank::Choice, ty)
    }

    /// `node != NULL`, or `node == NULL`.
    pub(super) fn null_test(&mut self, node: Node<'t>, sign: &str) -> Result<Value> {
        let pointer = self.pointer(node)?;
        for target in
            pointer.targets.iter().filter_map(|id| self.facts.targets.get_index(id.checked_sub(1)?))
        {
            if target.1.path.object.home == Home::Argument && target.1.path.steps.is_empty() {
                self.facts.nullable.insert(target.1.path.object.key.clone());
            }
        }
        Ok(Value::new(
            format!("{} {sign} 0", operand(&pointer.text)),
            Rank::Comparison,
            Scalar::Bool,
        ))
    }
}

/// Whether the text of a pointer holds an index or a call.
fn can_fault(pointer: &str) -> bool {
    pointer.contains(['[', '('])
}

fn operand(pointer: &str) -> String {
    if pointer.contains('?') { format!("({pointer})") } else { pointer.to_owned() }
}

pub(super) fn points_at(pointer: &str, target: usize) -> String {
    format!("uncounted({} == {target})", operand(pointer))
}
