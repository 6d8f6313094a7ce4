//! The nine types that a field or an element can have.

use fastrand::Rng;

pub struct Type {
    /// As Java spells it.
    pub java: &'static str,
    /// As part of an identifier.
    pub name: &'static str,
    /// Two values that differ in every byte, so that a mixture of them is neither.
    pair: [&'static str; 2],
}

pub const TYPES: [Type; 9] = [
    Type { java: "boolean", name: "Boolean", pair: ["true", "false"] },
    Type { java: "byte", name: "Byte", pair: ["-1", "0"] },
    Type { java: "char", name: "Char", pair: ["0xFFFF", "0"] },
    Type { java: "short", name: "Short", pair: ["-1", "0"] },
    Type { java: "int", name: "Int", pair: ["-1", "0"] },
    Type { java: "float", name: "Float", pair: ["(float) Math.PI", "0"] },
    Type { java: "long", name: "Long", pair: ["-1", "0"] },
    Type { java: "double", name: "Double", pair: ["Math.PI", "0"] },
    Type { java: "String", name: "Ref", pair: ["\"text\"", "null"] },
];

impl Type {
    /// Puts this type in the place of `$type` and `$Name`, and its pair of values in that of `$first` and `$second`.
    pub fn fill_in(&self, template: &str) -> String {
        let [first, second] = self.pair;
        template
            .replace("$type", self.java)
            .replace("$Name", self.name)
            .replace("$first", first)
            .replace("$second", second)
    }

    pub fn literal(&self, random: &mut Rng) -> String {
        match self.java {
            "boolean" => random.bool().to_string(),
            "String" => format!("\"{}\"", "x".repeat(random.usize(1..60))),
            "long" => format!("{}L", random.i64(..)),
            "float" | "double" => format!("({}) {}.25", self.java, random.u16(..)),
            _ => format!("({}) {}", self.java, random.i32(..)),
        }
    }

    /// An integer expression that depends on `value`, which is of this type.
    pub fn as_integer(&self, value: &str) -> String {
        match self.java {
            "boolean" => format!("(({value}) ? 1 : 2)"),
            "String" => format!("(({value}) == null ? 0 : ({value}).length())"),
            "float" | "double" => format!("(long) (({value}) * 4)"),
            _ => format!("({value})"),
        }
    }
}

/// The template once for each type.
pub fn for_each_type(template: &str) -> String {
    TYPES.iter().map(|ty| ty.fill_in(template) + "\n").collect()
}
