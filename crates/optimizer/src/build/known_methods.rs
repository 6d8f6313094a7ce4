//! The JDK's methods whose meaning the optimizer knows.

use minijvm_classfile::descriptor;
use minijvm_interpreter::optimizing::{Operation::*, Premise};
use minijvm_loader::{Class, Method};
use smallvec::smallvec;

use super::Builder;
use super::calls::{Call, Outcomes};
use super::knowledge::Fact;
use super::paths::Path;
use crate::graph::{Node, Operands, Value};

/// Whether an intrinsic, and the method behind it, change nothing that a program could see.
fn only_reads(method: Method) -> bool {
    match method.class().name().strip_prefix("java/lang/") {
        Some("Math" | "StrictMath" | "Integer" | "Long" | "Float" | "Double" | "Character") => {
            descriptor::parameters(method.descriptor()).all(|parameter| parameter.len() == 1)
        }
        Some("String") => {
            let is_array = |parameter: &str| parameter.starts_with('[');
            matches!(descriptor::return_type(method.descriptor()), "I" | "C" | "Z")
                && !descriptor::parameters(method.descriptor()).any(is_array)
                && !method.descriptor().contains("CharSequence")
        }
        Some("Class") => method.name().starts_with("is") || matches!(method.name(), "cast" | "getSuperclass"),
        Some("Object") => method.name() == "hashCode",
        _ => false,
    }
}

impl Builder<'_> {
    /// A call of a method that has an intrinsic.
    pub(super) fn intrinsic(&mut self, call: &Call, mut path: Path, method: Method, arguments: &[Value]) -> Outcomes {
        if let Some(result) = self.expand(&mut path, method, arguments) {
            return smallvec![(path, result)];
        }
        let node = call.with(if method.is_static() { CallLeaf } else { CallLeafSpecial }, method, arguments);
        if !method.is_static() {
            path.known.learn(arguments[0], Fact::NonNull);
        }
        if !only_reads(method) {
            return self.keep_call(call, path, node);
        }
        let class = method.class();
        let is_box = method.name() == "valueOf" && matches!(class.name(), "java/lang/Integer" | "java/lang/Long");
        let result = self.append_checked(&path, Node { is_box, ..node });
        smallvec![(path, result)]
    }

    /// Does an intrinsic's work in operations, which cost less than its call and which the passes can see through.
    fn expand(&mut self, path: &mut Path, method: Method, arguments: &[Value]) -> Option<Value> {
        let node = |operation| Node::of(operation, &arguments[..2], Operands::default());
        let mirrored = |builder: &Self| {
            builder.graph.constant_object(arguments[0]).and_then(Class::mirrored_by).filter(|it| !it.is_primitive())
        };
        let class = method.class();
        Some(match (class.name(), method.name(), method.descriptor()) {
            ("java/util/Objects", "requireNonNull", _) => {
                self.require_non_null(path, arguments[0]);
                arguments[0]
            }
            ("java/util/Objects", "checkIndex", "(II)I")
            | ("jdk/internal/util/Preconditions", "checkIndex", "(IILjava/util/function/BiFunction;)I") => {
                self.once(path, node(GuardIndex), true);
                arguments[0]
            }
            ("java/lang/invoke/Invokers", "checkCustomized", _) => Value::ZERO,
            ("java/lang/Math", "min", "(II)I") => self.compute(path, node(MinInt)),
            ("java/lang/Math", "max", "(II)I") => self.compute(path, node(MaxInt)),
            ("java/lang/Float", "floatToRawIntBits" | "intBitsToFloat", _) => arguments[0],
            ("java/lang/Double", "doubleToRawLongBits" | "longBitsToDouble", _) => arguments[0],
            ("java/lang/Object", "getClass", _) => match self.exact_type(path, arguments[0]) {
                Some(exact) => self.graph.object(self.still.root(exact.class().mirror_root())),
                None => {
                    self.require_non_null(path, arguments[0]);
                    self.once(path, Node::of(ClassOf, arguments, Operands::default()), false)
                }
            },
            ("java/lang/Class", "cast", _) => {
                let wanted = mirrored(self)?;
                self.keep_loaded(wanted);
                self.cast(path, arguments[1], wanted.ty())
            }
            ("java/lang/Class", "isInstance", _) => {
                let wanted = mirrored(self)?;
                self.keep_loaded(wanted);
                self.test_type(path, arguments[1], wanted.ty())
            }
            _ => return None,
        })
    }

    /// A method with which the JDK tells its VM something, or asks it.
    pub(super) fn hint(&mut self, call: &Call, path: &mut Path, method: Method, arguments: &[Value]) -> Option<Value> {
        let class =
            Some(method.class()).filter(|class| class.is_from_jdk() && class.name().starts_with("java/lang/"))?;
        let result = match (class.name(), method.name()) {
            ("java/lang/invoke/MethodHandleImpl", "isCompileConstant") => {
                self.graph.number(self.graph[arguments[0]].is_constant().into())
            }
            // It counts the outcomes of a test, for a compiler that has no profile of its own.
            ("java/lang/invoke/MethodHandleImpl", "profileBoolean") => arguments[0],
            // It has no code, but a loop that calls it waits for another thread.
            ("java/lang/Thread", "onSpinWait") => {
                let (after, result) = self.keep_call(call, path.clone(), call.with(CallStatic, method, &[])).pop()?;
                *path = after;
                result
            }
            _ => return None,
        };
        self.assume(Premise::Behaviour(method));
        Some(result)
    }
}
