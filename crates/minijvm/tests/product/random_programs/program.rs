//! A program's outline: fields and arrays of every type, a small class hierarchy, lazily initialized classes, and
//! methods. It terminates because loops are counted, and a method that loops or calls spends from a fixed fuel.

use std::fmt::Write;

use fastrand::Rng;

use super::expression::{PRIMITIVES, Type};

pub const ARRAY_LENGTH: usize = 8;
pub const HOLDERS: usize = 3;
const LEAVES: usize = 6;
const METHODS: usize = 5;

#[derive(Clone)]
pub struct Local {
    pub name: String,
    pub ty: Type,
    /// Loop counters are only read.
    pub is_writable: bool,
}

#[derive(Clone)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Type>,
    pub result: Type,
}

pub struct Generator {
    pub rng: Rng,
    text: String,
    names: usize,
    /// What the code being written can see.
    pub locals: Vec<Local>,
    pub callable: Vec<Signature>,
    pub loop_labels: Vec<String>,
    pub result: Option<Type>,
}

pub fn generate(seed: u64) -> String {
    let (text, names, locals, callable, loop_labels, result) = Default::default();
    let mut generator = Generator { rng: Rng::with_seed(seed), text, names, locals, callable, loop_labels, result };
    generator.line(format!("public class P{seed} implements Runnable {{ static int fuel = 60;"));
    generator.data();
    (0..LEAVES).for_each(|_| generator.leaf());
    (0..METHODS).for_each(|_| generator.method());
    (0..HOLDERS).for_each(|index| generator.holder(index));
    generator.entry_point();
    generator.text + "}\n"
}

impl Generator {
    pub fn line(&mut self, line: impl AsRef<str>) {
        writeln!(self.text, "{}", line.as_ref()).unwrap();
    }

    pub fn fresh_name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    pub fn one_in(&mut self, chances: u32) -> bool {
        self.rng.u32(..chances) == 0
    }

    fn data(&mut self) {
        self.line("interface Shape { int measure(int x); default long twice(long x) { return x * 2 + measure(1); } }");
        self.line("static class Node implements Shape { Node next; Node() {} Node(Node next, int x) { this.next = next; _int = x; }");
        self.line("public int measure(int x) { return x + _int; } Node following() { return next; }");
        for ty in PRIMITIVES {
            let (volatile, value) = (if self.one_in(6) { "volatile" } else { "" }, self.literal(ty));
            self.line(format!("{volatile} {ty} _{ty} = {value}; {ty} get_{ty}() {{ return _{ty}; }} void set_{ty}({ty} x) {{ _{ty} = x; }}"));
        }
        self.line("} static class Odd extends Node { public int measure(int x) { return super.measure(x) / (x | 1); } int get_int() { return ~_int; } }");
        self.line(
            "static final class Locked extends Node { public synchronized int measure(int x) { return _int ^= x; } }",
        );
        self.line("static Node s_Node = new Node(new Odd(), 3);");
        self.line("static int summary(Node node) { return node == null ? -1 : node.get_int(); }");
        self.line("static Node[] a_Node = { s_Node, new Odd(), new Locked(), new Node(), s_Node, new Locked(), new Odd(), null };");
        for ty in PRIMITIVES {
            let values: Vec<_> = (0..ARRAY_LENGTH).map(|_| self.literal(ty)).collect();
            self.line(format!(
                "static {ty} s_{ty} = {}; static {ty}[] a_{ty} = {{ {} }};",
                values[0],
                values.join(", ")
            ));
            // Final, but no compile-time constant: the VM may fold it only once it is set.
            self.line(format!("static final {ty} k_{ty} = a_{ty}[1];"));
        }
    }

    /// Writes a method's header, and brings its parameters into scope.
    fn begin_method(&mut self, prefix: &str, most_parameters: usize) -> Signature {
        let parameters = (0..self.rng.usize(..=most_parameters)).map(|_| self.any_type()).collect();
        let signature = Signature { name: self.fresh_name(prefix), parameters, result: self.any_type() };
        self.locals.clear();
        let declared: Vec<_> =
            signature.parameters.iter().map(|&ty| format!("{ty} {}", self.declare(ty, true))).collect();
        let lock = if self.one_in(8) { "synchronized" } else { "" };
        self.line(format!("static {lock} {} {}({}) {{", signature.result, signature.name, declared.join(", ")));
        signature
    }

    /// A method that is small enough to inline.
    fn leaf(&mut self) {
        let signature = self.begin_method("leaf", 3);
        let depth = self.rng.u32(..3);
        let value = self.expression(signature.result, depth);
        self.line(format!("return {value}; }}"));
        self.callable.push(signature);
    }

    fn method(&mut self) {
        let signature = self.begin_method("method", 6);
        let spent = self.literal(signature.result);
        self.line(format!("if (--fuel < 0) return {spent};"));
        self.callable.push(signature.clone());
        self.result = Some(signature.result);
        (0..4).for_each(|_| self.declaration());
        (0..self.rng.usize(3..8)).for_each(|_| self.guarded(|generator| generator.statement(3)));
        self.locals.clone().iter().for_each(|local| self.mix(local.ty, &local.name));
        let value = self.expression(signature.result, 2);
        self.line(format!("return {value}; }}"));
    }

    /// A class whose initializer runs at some first use, may meet a cycle, and may fail.
    fn holder(&mut self, index: usize) {
        self.locals.clear();
        self.result = None;
        let parent = if index > 0 && self.one_in(3) { format!("extends Holder{}", index - 1) } else { String::new() };
        self.line(format!("static class Holder{index} {parent} {{ static {{ Main.mix({index}); }}"));
        for ty in [Type::Int, Type::Long, Type::Double] {
            let value = self.expression(ty, 1);
            self.line(format!("static {ty} h_{ty} = {value};"));
        }
        self.line("static {");
        self.guarded(|generator| generator.block(1));
        self.line("} }");
    }

    fn entry_point(&mut self) {
        self.line("public void run() { for (int round = 0; round < 3; round++) {");
        self.locals = vec![Local { name: "round".into(), ty: Type::Int, is_writable: false }];
        for signature in self.callable.clone() {
            let call = self.call(&signature, 1);
            self.line("try { fuel = 6; s_Node = new Node(a_Node[round], round);");
            self.mix(signature.result, &call);
            self.line("} catch (Throwable thrown) { Main.caught(thrown); }");
        }
        for ty in PRIMITIVES {
            self.line(format!("for ({ty} element : a_{ty})"));
            self.mix(ty, "element");
            self.mix(ty, &format!("s_{ty}"));
        }
        self.line("} }");
    }
}
