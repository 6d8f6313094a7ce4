//! Expressions. Each is written for one type, and has exactly that type.

use std::fmt;

use Type::*;

use super::program::{ARRAY_LENGTH, Generator, HOLDERS, Signature};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Boolean,
    Byte,
    Char,
    Short,
    Int,
    Long,
    Float,
    Double,
    Node,
}

pub const PRIMITIVES: [Type; 8] = [Boolean, Byte, Char, Short, Int, Long, Float, Double];
const NUMBERS: [Type; 11] = [Byte, Char, Short, Int, Int, Int, Int, Long, Long, Float, Double];
const COMPARISONS: [&str; 6] = ["<", "<=", ">", ">=", "==", "!="];

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let name = format!("{self:?}");
        formatter.write_str(&if *self == Node { name } else { name.to_lowercase() })
    }
}

impl Generator {
    pub fn any_type(&mut self) -> Type {
        if self.one_in(5) { self.pick(&[Boolean, Node]) } else { self.pick(&NUMBERS) }
    }

    /// Favours the values at which encodings and arithmetic change behaviour.
    pub fn literal(&mut self, ty: Type) -> String {
        let whole = match self.rng.u8(..4) {
            0 => (self.pick(&[1_i64, -1]) << self.pick(&[7, 8, 15, 16, 31, 32, 63])).wrapping_add(self.rng.i64(-1..=1)),
            1 => self.rng.i64(..),
            _ => self.rng.i64(-3..40),
        };
        match ty {
            Boolean => self.rng.bool().to_string(),
            Node => "new Node()".into(),
            Long => format!("({whole}L)"),
            Float | Double if self.one_in(8) => format!(
                "(({ty}) {})",
                self.pick(&["(0.0 / 0)", "(1.0 / 0)", "(-1.0 / 0)", "-0.0", "1e-320", "1e-40", "1e38"])
            ),
            Float | Double => format!("(({ty}) {:e})", whole as f64 / self.pick(&[1.0, 2.0, 3.0, 1e3])),
            _ => format!("(({ty}) {})", whole as i32),
        }
    }

    pub fn expression(&mut self, ty: Type, depth: u32) -> String {
        if depth == 0 || self.one_in(6) {
            return self.operand(ty);
        }
        let depth = depth - 1;
        match self.rng.u8(..16) {
            0 => format!(
                "({} ? {} : {})",
                self.expression(Boolean, depth),
                self.expression(ty, depth),
                self.expression(ty, depth)
            ),
            1 | 2 => format!("({})", self.assignment(ty, depth)),
            3 | 4 => self.place(ty, depth),
            5 | 6 => {
                let candidates: Vec<_> = self.callable.iter().filter(|method| method.result == ty).cloned().collect();
                match self.rng.choice(candidates) {
                    Some(method) => self.call(&method, depth.min(1)),
                    None if ty == Node => format!("{}.following()", self.operand(Node)),
                    None => format!("{}.get_{ty}()", self.expression(Node, depth)),
                }
            }
            _ if ty == Boolean => self.condition(depth),
            _ if ty == Node => self.object(depth),
            _ => format!("(({ty}) ({}))", self.arithmetic(ty, depth)),
        }
    }

    pub fn call(&mut self, method: &Signature, depth: u32) -> String {
        let arguments: Vec<_> = method.parameters.iter().map(|&ty| self.expression(ty, depth)).collect();
        format!("{}({})", method.name, arguments.join(", "))
    }

    /// An assignment of any form, without parentheses.
    pub fn assignment(&mut self, ty: Type, depth: u32) -> String {
        let place = self.place(ty, depth);
        match self.rng.u8(..6) {
            _ if ty == Node => format!("{place} = {}", self.expression(ty, depth)),
            0 | 1 => format!("{place} = {}", self.expression(ty, depth)),
            _ if ty == Boolean => format!("{place} {}= {}", self.pick(&["&", "|", "^"]), self.expression(ty, depth)),
            2 => self.pick(&["{}++", "{}--", "++{}", "--{}"]).replace("{}", &place),
            _ => {
                let (operator, right) = self.operation(ty, depth);
                format!("{place} {operator}= {right}")
            }
        }
    }

    fn operand(&mut self, ty: Type) -> String {
        let locals: Vec<_> =
            self.locals.iter().filter(|local| local.ty == ty).map(|local| local.name.clone()).collect();
        match (self.rng.u8(..10), self.rng.choice(locals)) {
            (..6, Some(local)) => local,
            (0, _) if ty != Node => format!("k_{ty}"),
            (..3 | 6, _) => format!("s_{ty}"),
            _ => self.literal(ty),
        }
    }

    /// Something that can be assigned to.
    fn place(&mut self, ty: Type, depth: u32) -> String {
        let writable = self.locals.iter().filter(|local| local.ty == ty && local.is_writable);
        let locals: Vec<_> = writable.map(|local| local.name.clone()).collect();
        match (self.rng.u8(..12), self.rng.choice(locals)) {
            (..6, Some(local)) => local,
            (0 | 6, _) if matches!(ty, Int | Long | Double) => format!("Holder{}.h_{ty}", self.rng.usize(..HOLDERS)),
            (1 | 7 | 8, _) if ty == Node => format!("{}.next", self.expression(Node, depth)),
            (1 | 7 | 8, _) => format!("{}._{ty}", self.expression(Node, depth)),
            (..3 | 9, _) => format!("s_{ty}"),
            _ if self.one_in(12) => format!("a_{ty}[{}]", self.expression(Int, depth)),
            _ => format!("a_{ty}[{} & {}]", self.expression(Int, depth), ARRAY_LENGTH - 1),
        }
    }

    /// A binary operator and its right operand.
    fn operation(&mut self, ty: Type, depth: u32) -> (&'static str, String) {
        let is_whole = !matches!(ty, Float | Double);
        let operators = ["+", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"];
        let operator = self.pick(&operators[..if is_whole { 12 } else { 6 }]);
        let right_type = if self.one_in(4) { self.pick(&[Int, Long, Char]) } else { ty };
        let right = self.expression(right_type, depth);
        let avoids_zero = is_whole && matches!(operator, "/" | "%") && self.rng.bool();
        (operator, if avoids_zero { format!("({right} | 1)") } else { right })
    }

    fn arithmetic(&mut self, ty: Type, depth: u32) -> String {
        match self.rng.u8(..16) {
            0..3 => {
                let source = self.pick(&NUMBERS);
                self.expression(source, depth)
            }
            3 => format!(
                "{}{}",
                if matches!(ty, Float | Double) || self.rng.bool() { "- " } else { "~" },
                self.expression(ty, depth)
            ),
            4 => format!("{}.measure({})", self.expression(Node, depth), self.expression(Int, depth)),
            5 => format!("((Shape) {}).twice({})", self.expression(Node, depth), self.expression(Long, depth)),
            6 => format!(
                "Math.{}({}, {})",
                self.pick(&["min", "max"]),
                self.expression(ty, depth),
                self.expression(ty, depth)
            ),
            7 => {
                let functions = [
                    ("Math.abs", ty),
                    ("Math.sqrt", Double),
                    ("Math.floor", Double),
                    ("Math.round", Float),
                    ("Long.bitCount", Long),
                    ("Integer.numberOfLeadingZeros", Int),
                    ("Long.numberOfTrailingZeros", Long),
                    ("Integer.reverseBytes", Int),
                ];
                let (function, parameter) = self.pick(&functions);
                format!("{function}({})", self.expression(parameter, depth))
            }
            8 if self.one_in(3) => format!("new {ty}[{} % 9][2].length", self.expression(Int, depth)),
            _ => {
                let left = self.expression(ty, depth);
                let (operator, right) = self.operation(ty, depth);
                format!("{left} {operator} {right}")
            }
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        let (ty, operator) = match self.rng.u8(..12) {
            0 => return format!("(!{})", self.expression(Boolean, depth)),
            1 => {
                return format!(
                    "({} {})",
                    self.expression(Node, depth),
                    self.pick(&["instanceof Odd", "instanceof Shape", "== null", "!= null"])
                );
            }
            2 => (Node, self.pick(&["==", "!="])),
            3..6 => (Boolean, self.pick(&["&&", "||", "&&", "||", "^", "==", "&"])),
            _ => (self.pick(&NUMBERS), self.pick(&COMPARISONS)),
        };
        format!("({} {operator} {})", self.expression(ty, depth), self.expression(ty, depth))
    }

    fn object(&mut self, depth: u32) -> String {
        match self.rng.u8(..16) {
            0 => format!("((Node) (Odd) {})", self.expression(Node, depth)),
            1..7 => format!("((Node) new {}())", self.pick(&["Odd", "Locked"])),
            _ => format!("new Node({}, {})", self.expression(Node, depth), self.expression(Int, depth)),
        }
    }
}
