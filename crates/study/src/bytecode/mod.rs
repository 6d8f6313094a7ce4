//! Bytecode in words.

pub mod constants;
mod meaning;

pub use meaning::meaning;
use minijvm_classfile::bytecode::{self, Instruction};
use minijvm_classfile::{ClassFile, Constant, descriptor};
use minijvm_loader::Method;

const WIDE: u8 = 0xc4;

/// That of the instruction that `bytes` start with, or of the one that it widens.
pub fn mnemonic(bytes: &[u8]) -> &'static str {
    bytecode::mnemonic(if bytes[0] == WIDE { bytes[1] } else { bytes[0] })
}

/// The mnemonic and operands of the instruction that `bytes` start with.
pub fn spell(file: &ClassFile, bytes: &[u8], instruction: Instruction<'_>) -> String {
    use Instruction::*;
    let mnemonic = mnemonic(bytes);
    let operands = match (instruction, pool_index(instruction)) {
        // `iconst_1` and `aload_0` have their operand in their name.
        (Int(_) | Load(..) | Store(..), _) if mnemonic.contains('_') => return mnemonic.into(),
        (Int(value), _) => value.to_string(),
        (Load(_, local) | Store(_, local) | Ret(local), _) => local.to_string(),
        (Increment(local, step), _) => format!("{local}, {step}"),
        (NewArray(kind), _) => kind.name().into(),
        (NewMultiArray(index, dimensions), _) => format!("#{index} {}, {dimensions}", brief(file, index)),
        (_, Some(index)) => format!("#{index} {}", brief(file, index)),
        (TableSwitch(switch) | LookupSwitch(switch), _) => {
            let cases: String = switch.cases().map(|(key, target)| format!("{key}: {target}, ")).collect();
            format!("{cases}default: {}", switch.default())
        }
        _ => instruction.targets().map(|target| target.to_string()).collect(),
    };
    format!("{mnemonic} {operands}").trim_end().into()
}

pub fn pool_index(instruction: Instruction<'_>) -> Option<u16> {
    use Instruction::*;
    match instruction {
        Ldc(index) | Ldc2(index) | GetStatic(index) | PutStatic(index) | GetField(index) | PutField(index) => {
            Some(index)
        }
        Invoke(_, index) | InvokeDynamic(index) | CheckCast(index) | InstanceOf(index) => Some(index),
        New(index) | NewReferenceArray(index) | NewMultiArray(index, _) => Some(index),
        _ => None,
    }
}

/// Enough to recognize a pool entry by: `Main.area`.
pub fn brief(file: &ClassFile, index: u16) -> String {
    let pool = file.pool();
    match (pool.member(index), pool.dynamic(index), pool.class_name(index)) {
        (Some(member), ..) => format!("{}.{}", short_class(member.class), member.name),
        (_, Some(dynamic), _) => dynamic.name.into(),
        (.., Some(class)) => short_class(class),
        _ => constants::entry(pool, index),
    }
}

/// What a pool entry leads to: `Main.area(int, int)`, or `run by LambdaMetafactory.metafactory for Main.lambda$0()`.
pub fn target(file: &ClassFile, index: u16) -> String {
    let pool = file.pool();
    if let Some(member) = pool.member(index).filter(|member| member.descriptor.starts_with('(')) {
        return call_name(member.class, member.name, member.descriptor);
    }
    let Some(bootstrap) = pool.dynamic(index).and_then(|it| file.bootstrap_method(it.bootstrap)) else {
        return brief(file, index);
    };
    let referent = |&handle: &u16| match pool.get(handle)? {
        Constant::MethodHandle { reference, .. } => Some(reference),
        _ => None,
    };
    let linker = referent(&bootstrap.method_handle).map(|it| format!(" by {}", brief(file, it)));
    let handles: Vec<_> = bootstrap.arguments.iter().filter_map(referent).collect();
    let body = if let [only] = handles[..] { format!(" for {}", target(file, only)) } else { String::new() };
    format!("{}{}{body}", brief(file, index), linker.unwrap_or_default())
}

/// `Main.area(int, int)`, from internal names.
pub fn call_name(class: &str, method: &str, method_descriptor: &str) -> String {
    format!("{}.{method}({})", short_class(class), parameter_list(method_descriptor))
}

/// The same with the class's package.
pub fn full_call_name(method: Method) -> String {
    format!("{}.{}({})", method.class().java_name(), method.name(), parameter_list(method.descriptor()))
}

fn parameter_list(method_descriptor: &str) -> String {
    Vec::from_iter(descriptor::parameters(method_descriptor).map(short_type)).join(", ")
}

/// `String[]`, from a descriptor.
pub fn short_type(type_descriptor: &str) -> String {
    descriptor::java_name(type_descriptor).rsplit('.').next().unwrap_or_default().into()
}

/// The same from an internal name.
pub fn short_class(name: &str) -> String {
    if name.starts_with('[') { short_type(name) } else { name.rsplit('/').next().unwrap_or_default().into() }
}
