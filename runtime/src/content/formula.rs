//! Compiles a formula: arithmetic over names.

use std::ops::Range;

use prowess_files::pack::{Node, Quoted};

use super::reader::Reader;
use crate::attribute::Attribute;
use crate::effect::formula::{Function, Op, evaluate};
use crate::effect::{Magnitude, Origin, of_item, of_source, of_target};
use crate::id::declaration::Declaration;
use crate::tuning::row;

const MAX_BYTES: usize = 4096;
const MAX_DEPTH: usize = 64;

/// Each function's name, and how many arguments it takes. `min` and `max` also take more.
const FUNCTIONS: [(&str, Function, usize); 9] = [
    ("min", Function::Min, 2),
    ("max", Function::Max, 2),
    ("clamp", Function::Clamp, 3),
    ("abs", Function::Abs, 1),
    ("floor", Function::Floor, 1),
    ("ceil", Function::Ceil, 1),
    ("round", Function::Round, 1),
    ("sqrt", Function::Sqrt, 1),
    ("pow", Function::Power, 2),
];

/// What a formula may name.
pub(super) enum Scope {
    /// An effect's or an ability's. A field that is no number has no magnitude.
    Fields(Vec<(String, Option<Magnitude>)>),
    /// A derived attribute's. The `n`th of the `inputs` so far is read as the `n`th field.
    Derived { set: &'static Declaration, inputs: Vec<Attribute> },
}

impl Default for Scope {
    fn default() -> Self {
        Self::Fields(Vec::new())
    }
}

fn is_letter(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Whether a formula can name it.
pub(super) fn is_word(text: &str) -> bool {
    text.chars().all(is_letter) && text.starts_with(|first: char| !first.is_numeric())
}

/// Each run of letters and digits.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !is_letter(character)).filter(|word| is_word(word))
}

/// A text as a magnitude. One that a macro could also say is the same as the macro's.
pub(super) fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Magnitude> {
    use Function::{Multiply, Negate};
    use Op::{Call, Number, Read};
    let ops = compile(reader, node)?;
    Some(match ops[..] {
        [Number(value)] => Magnitude::constant(value),
        [Read(input)] => input,
        [Read(input), Call(Negate)] => input.times(-1.0),
        [Read(input), Number(factor), Call(Multiply)]
        | [Number(factor), Read(input), Call(Multiply)] => input.times(factor),
        _ => Magnitude::new(Origin::Formula(Box::leak(ops.into_boxed_slice()))),
    })
}

pub(super) fn compile(reader: &mut Reader<'_>, node: &Node) -> Option<Vec<Op>> {
    let text = reader.text(node, "a formula")?;
    if text.len() > MAX_BYTES {
        return reader.fail(node.span, format!("a formula may have {MAX_BYTES} bytes at most"));
    }
    let mark = reader.mark();
    let mut parser = Parser { reader, node, text, at: 0, depth: 0, ops: Vec::new() };
    parser.sum()?;
    if !parser.rest().is_empty() {
        return parser.unexpected("an operator such as `+` or `*`");
    }
    parser.reader.is_clean_since(mark).then_some(parser.ops)
}

/// It stops at a mistake in the syntax, and goes on past an unknown name.
struct Parser<'a, 'r> {
    reader: &'a mut Reader<'r>,
    node: &'a Node,
    text: &'a str,
    at: usize,
    depth: usize,
    ops: Vec<Op>,
}

impl<'a> Parser<'a, '_> {
    /// Skips spaces.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }

    fn take(&mut self, sign: char) -> bool {
        let is_next = self.rest().starts_with(sign);
        self.at += usize::from(is_next);
        is_next
    }

    fn take_while(&mut self, test: impl FnMut(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let length = rest.len() - rest.trim_start_matches(test).len();
        self.at += length;
        &rest[..length]
    }

    fn fail<T>(&mut self, bytes: Range<usize>, cause: impl Into<String>) -> Option<T> {
        self.reader.fail(self.reader.document.part(self.node, bytes), cause)
    }

    fn unexpected<T>(&mut self, what: &str) -> Option<T> {
        match self.rest().chars().next().map(|next| self.at..self.at + next.len_utf8()) {
            Some(bytes) => {
                let cause =
                    format!("expected {what}, but found {}", Quoted(&self.text[bytes.clone()]));
                self.fail(bytes, cause)
            }
            None => {
                self.reader.fail(self.node.span, format!("the formula ends where it needs {what}"))
            }
        }
    }

    /// Adds a call of the part that began at `start`, and works it out if it has only numbers.
    fn call(&mut self, function: Function, arity: usize, start: usize) -> Option<()> {
        if function == Function::Divide && matches!(self.ops.last(), Some(&Op::Number(0.0))) {
            return self.fail(start..self.at, "this divides by zero");
        }
        let first = self.ops.len() - arity;
        let is_constant = self.ops[first..].iter().all(|op| matches!(op, Op::Number(_)));
        self.ops.push(Op::Call(function));
        if is_constant {
            let Ok(value) = evaluate(&self.ops.split_off(first), |_| Ok(0.0)) else {
                return self.fail(start..self.at, "this comes to no finite number");
            };
            self.ops.push(Op::Number(value));
        }
        Some(())
    }

    fn chain(
        &mut self,
        signs: [(char, Function); 2],
        operand: fn(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.rest();
        let start = self.at;
        operand(self)?;
        while let Some((_, function)) = signs.into_iter().find(|&(sign, _)| self.take(sign)) {
            operand(self)?;
            self.call(function, 2, start)?;
        }
        Some(())
    }

    fn sum(&mut self) -> Option<()> {
        self.chain([('+', Function::Add), ('-', Function::Subtract)], Self::product)
    }

    fn product(&mut self) -> Option<()> {
        self.chain([('*', Function::Multiply), ('/', Function::Divide)], Self::factor)
    }

    /// A sign binds less tightly than `^`, as on paper.
    fn factor(&mut self) -> Option<()> {
        self.rest();
        let start = self.at;
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return self
                .reader
                .fail(self.node.span, format!("a formula may nest {MAX_DEPTH} deep at most"));
        } else if self.take('-') {
            self.factor()?;
            self.call(Function::Negate, 1, start)?;
        } else if self.take('+') {
            self.factor()?;
        } else {
            self.atom()?;
            if self.take('^') {
                self.factor()?;
                self.call(Function::Power, 2, start)?;
            }
        }
        self.depth -= 1;
        Some(())
    }

    fn close(&mut self) -> Option<()> {
        if self.take(')') { Some(()) } else { self.unexpected("`)`") }
    }

    fn atom(&mut self) -> Option<()> {
        if self.take('(') {
            return self.sum().and_then(|()| self.close());
        }
        let (start, is_number) =
            (self.at, self.rest().starts_with(|it: char| it.is_ascii_digit() || it == '.'));
        let mut last = ' ';
        let word = self.take_while(|next| {
            let is_exponent = is_number
                && "eE".contains(std::mem::replace(&mut last, next))
                && "+-".contains(next);
            is_letter(next) || next == '.' || is_exponent
        });
        let bytes = start..self.at;
        if word.is_empty() {
            return self.unexpected("a number, a name or `(`");
        } else if is_number {
            let Some(number) = word.replace('_', "").parse().ok().filter(|it: &f32| it.is_finite())
            else {
                let cause = "is not a number; a formula has no units, and `*` between its factors";
                return self.fail(bytes, format!("{} {cause}", Quoted(word)));
            };
            self.ops.push(Op::Number(number));
        } else if self.take('(') {
            self.function(word, bytes)?;
        } else {
            // The level stands in for an unknown name, so that nothing is worked out from it.
            let input = self.name(word, bytes).unwrap_or(Magnitude::new(Origin::Level));
            self.ops.push(Op::Read(input));
        }
        Some(())
    }

    fn function(&mut self, name: &str, bytes: Range<usize>) -> Option<()> {
        if name == "row" {
            return self.row(bytes);
        }
        let Some(&(_, function, arity)) =
            FUNCTIONS.iter().find(|it| it.0.eq_ignore_ascii_case(name))
        else {
            let known: Vec<_> = FUNCTIONS.iter().map(|it| it.0).chain(["row"]).collect();
            self.reader.unknown_word(
                "function",
                name,
                self.reader.document.part(self.node, bytes),
                &known,
            );
            return None;
        };
        let (takes_more, mut count) = (matches!(function, Function::Min | Function::Max), 0);
        while count == 0 || self.take(',') {
            self.sum()?;
            count += 1;
        }
        self.close()?;
        if count < arity || count > arity && !takes_more {
            return self
                .fail(bytes.start..self.at, format!("`{name}` takes {arity}, but has {count}"));
        }
        (arity..=count).try_for_each(|_| self.call(function, arity, bytes.start))
    }

    /// The row's name needs quotes only if it holds a `)`.
    fn row(&mut self, bytes: Range<usize>) -> Option<()> {
        let quote = ['\'', '"'].into_iter().find(|&quote| self.take(quote));
        let name = self.take_while(|next| next != quote.unwrap_or(')')).trim();
        quote.into_iter().for_each(|quote| _ = self.take(quote));
        self.close()?;
        let bytes = bytes.start..self.at;
        if name.is_empty() {
            return self.fail(bytes, "name a row of the tuning, as in `row(Fireball.Damage)`");
        } else if let Scope::Derived { .. } = self.reader.scope {
            return self.fail(bytes, "an attribute can be derived only from other attributes");
        }
        self.ops.push(Op::Read(Magnitude::tuned(row(Box::leak(name.into())))));
        Some(())
    }

    fn name(&mut self, name: &str, bytes: Range<usize>) -> Option<Magnitude> {
        let span = self.reader.document.part(self.node, bytes);
        let side = name.split_once('.').and_then(|(side, attribute)| {
            let sides =
                [("source", of_source as fn(_) -> _), ("target", of_target), ("item", of_item)];
            sides.into_iter().find(|it| it.0 == side).map(|(_, read)| (read, attribute))
        });
        let fields = match (&self.reader.scope, side) {
            (Scope::Derived { .. }, Some((_, own))) => {
                return self.reader.fail(
                    span,
                    format!("an attribute reads its own actor's; write {}", Quoted(own)),
                );
            }
            (&Scope::Derived { set, .. }, None) => {
                let input = match name.contains('.') {
                    true => self.reader.attribute(name, span)?,
                    false => self.reader.member(set, name, span)?,
                };
                let Scope::Derived { inputs, .. } = &mut self.reader.scope else { return None };
                inputs.extend((!inputs.contains(&input)).then_some(input));
                return inputs.iter().position(|&it| it == input).map(Magnitude::__field);
            }
            (Scope::Fields(_), Some((read, attribute))) => {
                let part = attribute.rsplit_once('.').filter(|(rest, _)| rest.contains('.'));
                return Some(match part {
                    Some((attribute, "base")) => {
                        read(self.reader.attribute(attribute, span)?).base()
                    }
                    Some((attribute, "bonus")) => {
                        read(self.reader.attribute(attribute, span)?).bonus()
                    }
                    _ => read(self.reader.attribute(attribute, span)?),
                });
            }
            (Scope::Fields(fields), None) => fields,
        };
        let cause = match fields.iter().find(|(field, _)| field == name) {
            _ if name == "level" && fields.iter().all(|it| it.0 != name) => {
                return Some(Magnitude::new(Origin::Level));
            }
            Some(&(_, Some(magnitude))) => return Some(magnitude),
            Some(_) => format!("the field {} is not a number", Quoted(name)),
            None if name.contains('.') => {
                "say whose attribute this is: begin it with `source.`, `target.` or `item.`".into()
            }
            None => {
                let known: Vec<_> = fields.iter().map(|it| it.0.clone()).collect();
                let hint =
                    self.reader.hint(name, known.iter().map(String::as_str).chain(["level"]));
                format!("there is no field {}{hint}", Quoted(name))
            }
        };
        self.reader.fail(span, cause)
    }
}
