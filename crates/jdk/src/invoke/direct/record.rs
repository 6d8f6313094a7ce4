//! A record's `equals`, `hashCode` and `toString` (`ObjectMethods.bootstrap`).

use minijvm_classfile::{Access, Kind, MemberRef};
use minijvm_interpreter::{Linked, Result, Thread};

use super::LOOKUP_AND_NAME;
use super::assembler::{Assembler, op};
use super::class_writer::{ClassWriter, entry_of};
use super::concat::{self, STRING};
use crate::boxing::wrapper_name;
use crate::fields::methods;
use crate::invoke::general::Dynamic;
use crate::invoke::reference_kind::GET_FIELD;
use crate::jdk;

methods! { "java/lang/Class" { SIMPLE_NAME = "getSimpleName" "()Ljava/lang/String;" } }

const OBJECTS: &str = "java/util/Objects";
/// A recipe must fit a constant pool entry, where a character may take twice the bytes that it does here.
const MAX_RECIPE: usize = 32_000;

/// A component's field: its pool index in the generated class, and its descriptor.
type Component<'c> = (u16, &'c str);

pub(super) fn link<'t>(thread: &'t Thread, site: &Dynamic) -> Result<Option<Linked<'t>>> {
    let record = site.caller;
    let Some((names, fields)) = read(site) else { return Ok(None) };
    if !record.is_from_jdk() {
        for field in &fields {
            record.load_descriptor(thread, field.descriptor)?;
        }
    }
    let mut class = ClassWriter::beside(record, "$$Record");
    let holder = class.class(record.name());
    let components: Vec<Component> =
        fields.iter().map(|field| (class.field_ref(holder, field.name, field.descriptor), field.descriptor)).collect();

    match (site.name, site.descriptor.strip_prefix(&format!("({}", record.descriptor()))) {
        ("equals", Some("Ljava/lang/Object;)Z")) => {
            class.method(Access::STATIC, site.name, site.descriptor, |code| equals(code, holder, &components));
        }
        ("hashCode", Some(")I")) => {
            class.method(Access::STATIC, site.name, site.descriptor, |code| hash_code(code, &components));
        }
        ("toString", Some(")Ljava/lang/String;")) => {
            let simple_name = SIMPLE_NAME.call(thread, &[record.mirror(thread.mutator()).into()])?;
            let simple_name = thread.string(thread.non_null(simple_name.object())?);
            let Some(recipe) = recipe(&simple_name, names, components.len()) else { return Ok(None) };
            class.method(Access::STATIC, site.name, site.descriptor, |code| to_string(code, &recipe, &components));
        }
        _ => return Ok(None),
    }
    Ok(entry_of(class.define(thread, record)?, None))
}

/// The component names and fields, if the site describes its own class by its own fields.
fn read<'c>(site: &Dynamic<'c>) -> Option<(&'c str, Vec<MemberRef<'c>>)> {
    let record = site.caller;
    let (&[class, names], getters) = site.bootstrap.arguments.split_first_chunk()?;
    let field = |&getter: &u16| {
        let (kind, _, reference) = site.method_handle(getter)?;
        let field = record.declared_field(reference.name)?;
        let is_own =
            reference.class == record.name() && field.descriptor() == reference.descriptor && !field.is_static();
        (kind == GET_FIELD && is_own).then_some(reference)
    };
    let fields: Vec<_> = getters.iter().map(field).collect::<Option<_>>()?;
    let slots: usize = fields.iter().map(|field| Kind::of(field.descriptor).slots()).sum();
    let is_plain = !record.is_hidden() && site.pool.class_name(class)? == record.name() && slots <= concat::MAX_SLOTS;
    is_plain.then_some((site.pool.utf8(site.string(names)?)?, fields))
}

/// The JDK compares the last component first.
fn equals(code: &mut Assembler, record: u16, components: &[Component]) {
    code.load(0);
    code.load(1);
    let not_same = code.branch(op::IF_ACMPNE);
    code.return_int(1);
    code.land(not_same);
    code.load(1);
    code.emit_with(op::INSTANCEOF, record);
    let mut differences = vec![code.branch(op::IFEQ)];
    for &(field, descriptor) in components.iter().rev() {
        for argument in [0, 1] {
            code.load(argument);
            code.emit_with(op::GETFIELD, field);
        }
        let test = match Kind::of(descriptor) {
            Kind::Reference => {
                code.call(op::INVOKESTATIC, OBJECTS, "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z");
                op::IFEQ
            }
            kind @ (Kind::Float | Kind::Double) => {
                code.call(op::INVOKESTATIC, wrapper_name(kind), "compare", &format!("({descriptor}{descriptor})I"));
                op::IFNE
            }
            Kind::Long => {
                code.emit(op::LCMP);
                op::IFNE
            }
            _ => op::IF_ICMPNE,
        };
        differences.push(code.branch(test));
    }
    code.return_int(1);
    differences.into_iter().for_each(|branch| code.land(branch));
    code.return_int(0);
}

fn hash_code(code: &mut Assembler, components: &[Component]) {
    if components.is_empty() {
        code.push_int(0);
    }
    for (index, &(field, descriptor)) in components.iter().enumerate() {
        if index > 0 {
            code.push_int(31);
            code.emit(op::IMUL);
        }
        code.load(0);
        code.emit_with(op::GETFIELD, field);
        match Kind::of(descriptor) {
            Kind::Byte | Kind::Char | Kind::Short | Kind::Int => {}
            Kind::Reference => code.call(op::INVOKESTATIC, OBJECTS, "hashCode", "(Ljava/lang/Object;)I"),
            kind => code.call(op::INVOKESTATIC, wrapper_name(kind), "hashCode", &format!("({descriptor})I")),
        }
        if index > 0 {
            code.emit(op::IADD);
        }
    }
    code.return_result();
}

fn recipe(simple_name: &str, names: &str, count: usize) -> Option<String> {
    let labels: Vec<_> = names.split_terminator(';').map(|name| format!("{name}={}", concat::OPERAND)).collect();
    let recipe = format!("{simple_name}[{}]", labels.join(", "));
    // JDK 17 uses the names in a format string.
    let has_markup = recipe.matches([concat::OPERAND, concat::CONSTANT, '%']).count() != count;
    (labels.len() == count && !has_markup && recipe.len() <= MAX_RECIPE).then_some(recipe)
}

/// Hands the components to a concatenation, which is linked directly in its turn.
fn to_string(code: &mut Assembler, recipe: &str, components: &[Component]) {
    let mut operands = String::new();
    for &(field, descriptor) in components {
        code.load(0);
        code.emit_with(op::GETFIELD, field);
        let mut operand = concat::erase(descriptor);
        if jdk().capabilities.records_call_objects_to_string && operand == Kind::Reference.descriptor() {
            code.call(op::INVOKESTATIC, OBJECTS, "toString", &format!("({operand}){STRING}"));
            operand = STRING;
        }
        operands += operand;
    }
    let (class, descriptor) = (&mut *code.class, format!("({operands}){STRING}"));
    let factory = class.class(concat::FACTORY);
    let bootstrap =
        class.method_ref(factory, concat::BOOTSTRAP_NAME, &[LOOKUP_AND_NAME, concat::BOOTSTRAP_REST].concat(), false);
    let recipe = class.string(recipe);
    let call_site = class.call_site(bootstrap, recipe, "concat", &descriptor);
    code.invoke(op::INVOKEDYNAMIC, call_site, &descriptor);
    code.return_result();
}
