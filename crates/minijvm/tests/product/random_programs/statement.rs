//! Statements. A jump always stands under an `if`, so that `javac` finds no code unreachable.

use std::collections::BTreeSet;

use super::expression::{PRIMITIVES, Type};
use super::program::{Generator, Local};

impl Generator {
    /// Brings a new local into scope, and returns its name.
    pub fn declare(&mut self, ty: Type, is_writable: bool) -> String {
        let name = self.fresh_name("v");
        self.locals.push(Local { name: name.clone(), ty, is_writable });
        name
    }

    /// Adds a value to the checksum.
    pub fn mix(&mut self, ty: Type, value: &str) {
        self.line(match ty {
            Type::Boolean => format!("Main.mix({value} ? 1 : 2);"),
            Type::Float | Type::Double => format!("Main.mix(Double.doubleToLongBits({value}));"),
            Type::Node => format!("Main.mix(summary({value}));"),
            _ => format!("Main.mix({value});"),
        });
    }

    pub fn declaration(&mut self) {
        let ty = self.any_type();
        let value = self.expression(ty, 1);
        let name = self.declare(ty, true);
        self.line(format!("{ty} {name} = {value};"));
    }

    /// Writes `body` in a scope of its own, and usually so that an exception ends only that part.
    pub fn guarded(&mut self, body: impl FnOnce(&mut Self)) {
        let (catches, in_scope) = (!self.one_in(4), self.locals.len());
        self.line(if catches { "try {" } else { "{" });
        body(self);
        self.locals.truncate(in_scope);
        self.line(if catches { "} catch (RuntimeException | LinkageError e) { Main.caught(e); }" } else { "}" });
    }

    pub fn block(&mut self, depth: u32) {
        let in_scope = self.locals.len();
        self.line("{");
        (0..self.rng.usize(1..4)).for_each(|_| self.statement(depth));
        self.line("}");
        self.locals.truncate(in_scope);
    }

    pub fn statement(&mut self, depth: u32) {
        match self.rng.u8(..if depth == 0 { 10 } else { 20 }) {
            0 | 1 => self.declaration(),
            2..5 => {
                let ty = self.any_type();
                let assignment = self.assignment(ty, 2);
                self.line(assignment + ";");
            }
            5..8 => {
                let ty = self.any_type();
                let value = self.expression(ty, 3);
                self.mix(ty, &value);
            }
            8 => self.jump(),
            9 => {
                let ty = self.pick(&PRIMITIVES);
                let setter = format!("{}.set_{ty}({});", self.expression(Type::Node, 1), self.expression(ty, 1));
                self.line(setter);
            }
            10 | 11 => {
                self.header("if", Type::Boolean);
                self.block(depth - 1);
                if self.rng.bool() {
                    self.line("else");
                    self.block(depth - 1);
                }
            }
            12..16 => self.counted_loop(depth - 1),
            16 => self.switch(depth - 1),
            17 if self.one_in(2) => {
                self.header("synchronized", Type::Node);
                self.block(depth - 1);
            }
            _ => self.try_statement(depth - 1),
        }
    }

    fn header(&mut self, keyword: &str, ty: Type) {
        let value = self.expression(ty, 2);
        self.line(format!("{keyword} ({value})"));
    }

    fn jump(&mut self) {
        self.header("if", Type::Boolean);
        let jump = match (self.rng.u8(..6), self.rng.choice(self.loop_labels.clone()), self.result) {
            (..4, Some(label), _) => format!("{} {label};", self.pick(&["break", "continue"])),
            (0 | 4, _, Some(ty)) => format!("return {};", self.expression(ty, 2)),
            _ => format!("throw new IllegalStateException(String.valueOf({}));", self.expression(Type::Int, 1)),
        };
        self.line(jump);
    }

    fn counted_loop(&mut self, depth: u32) {
        let ty = self.pick(&[Type::Int, Type::Int, Type::Int, Type::Long, Type::Short, Type::Double]);
        let (count, step, array) = (self.rng.u8(..6), self.rng.u8(1..4), self.pick(&PRIMITIVES));
        let variable_limit = format!("({} & 3)", self.expression(Type::Int, 0));
        let (label, i, limit) = (self.fresh_name("loop"), self.declare(ty, false), self.fresh_name("limit"));
        self.line(format!("{{ int {limit} = {variable_limit};"));
        let (start, end) = match self.rng.u8(..8) {
            0 => (format!("{label}: for ({ty} {i} = 0; {i} < {count}; {i}++)"), String::new()),
            1 => (format!("{label}: for ({ty} {i} = -1; {i} <= {limit}; {i} += {step})"), String::new()),
            2 => (format!("{label}: for ({ty} {i} = {count}; {i} >= 0; {i} -= {step})"), String::new()),
            3 => (format!("{label}: for ({ty} {i} = 0; {i} < a_{array}.length; {i} += {step})"), String::new()),
            4 => (format!("{label}: for ({ty} {i} = 0; {i} != {limit}; ++{i})"), String::new()),
            5 => (format!("{ty} {i} = {count}; {label}: while ({i}-- > 0)"), String::new()),
            6 => (format!("{ty} {i} = 0; {label}: do"), format!("while (++{i} < {limit});")),
            _ => (format!("{label}: for ({ty} {i} = 0; {limit} > {i}; {i}++)"), String::new()),
        };
        self.line(start);
        self.loop_labels.push(label);
        self.block(depth);
        self.loop_labels.pop();
        self.locals.pop();
        self.line(end + "}");
    }

    /// Close keys make a `tableswitch`, and far ones a `lookupswitch`.
    fn switch(&mut self, depth: u32) {
        let (base, spacing) = (self.pick(&[0, -2, i32::MIN, i32::MAX - 3]), self.pick(&[1, 1, 1000]));
        let keys: BTreeSet<_> = (0..4).map(|_| base.wrapping_add(self.rng.i32(-1..5) * spacing)).collect();
        let selector = self.expression(Type::Int, 2);
        self.line(format!("switch ({selector} % 5 * {spacing} + {base}) {{"));
        let mut labels: Vec<_> = keys.iter().map(|key| format!("case {key}:")).collect();
        labels.extend(self.rng.bool().then(|| "default:".into()));
        self.rng.shuffle(&mut labels);
        for label in labels {
            self.line(label);
            self.block(depth.saturating_sub(1));
            if !self.one_in(3) {
                self.line("break;");
            }
        }
        self.line("}");
    }

    fn try_statement(&mut self, depth: u32) {
        self.line("try");
        self.block(depth);
        let has_finally = self.rng.bool();
        let types = ["ArithmeticException", "IndexOutOfBoundsException | NullPointerException", "RuntimeException"];
        for caught in &types[self.rng.usize(..3 + usize::from(has_finally))..] {
            let name = self.fresh_name("e");
            self.line(format!("catch ({caught} {name}) {{ Main.caught({name});"));
            self.block(0);
            self.line("}");
        }
        if has_finally {
            self.line("finally");
            self.block(depth.saturating_sub(1));
        }
    }
}
