//! Reading at once what will never change: `static final` fields, and some fields of the objects in them.
//!
//! That is what turns a call of a constant method handle or `VarHandle` into the plain code that it stands for.

use std::sync::atomic::Ordering::Acquire;

use minijvm_classfile::bytecode::{self, Instruction as Bytecode};
use minijvm_heap::{Address, Root};
use minijvm_interpreter::optimizing::{Operation, Operation::*, Premise, finals_hold, is_constant};
use minijvm_loader::{Class, Field, Method};

use super::Builder;
use super::walk::Walk;
use crate::graph::{Node, Value, type_from};
use crate::meaning::{Family, Memory, field_at};

const STABLE: &str = "Ljdk/internal/vm/annotation/Stable;";

/// Where the JDK relies on its VM to trust `final`. Elsewhere reflection may change such a field.
const TRUSTED_PACKAGES: [&str; 4] = ["java/lang/invoke", "sun/invoke", "java/lang/foreign", "jdk/internal/foreign"];
const BOXES: [&str; 8] = ["Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"];

fn is_trusted_final(field: Field) -> bool {
    let class = field.class();
    let is_record = || class.superclass().is_some_and(|superclass| superclass.name() == "java/lang/Record");
    let is_listed = || {
        TRUSTED_PACKAGES.iter().any(|package| class.name().starts_with(package)) && !class.name().ends_with("CallSite")
            || class.name().strip_prefix("java/lang/").is_some_and(|name| BOXES.contains(&name))
    };
    // The classes of bound method handles are generated, and so are not the image's own.
    let is_boot = class.loader().is_boot();
    field.is_final() && (is_boot && is_listed() || (class.is_hidden() || is_record()) && finals_hold(class))
}

/// The names of the statics that `class` stores to outside its initializer.
fn late_stores(class: Class) -> Vec<String> {
    const PUT_STATIC: u8 = 179;
    let mut names = Vec::new();
    for method in class.methods() {
        let code = method.code().filter(|code| code.bytecode.contains(&PUT_STATIC) && method.name() != "<clinit>");
        for (_, instruction) in code.iter().flat_map(|code| bytecode::instructions(code.bytecode)) {
            if let Bytecode::PutStatic(index) = instruction {
                names.extend(method.file().pool().member(index).map(|field| field.name.to_owned()));
            }
        }
    }
    names
}

impl Builder<'_> {
    pub(super) fn rooted(&mut self, root: u32) -> Value {
        // SAFETY: the root is one that live code names.
        self.graph.object(self.still.root(unsafe { Root::from_bits(root) }))
    }

    /// What `operation` would read at `offset` of `object`.
    ///
    /// # Safety
    /// The object has a field or an element of that operation's type there.
    unsafe fn read(&mut self, operation: Operation, object: Address, offset: usize) -> Value {
        // SAFETY: the caller's promise.
        let bits = unsafe {
            match operation {
                GetRef | GetStaticRef | LoadRef => return self.graph.object(object.load_ref(offset, Acquire)),
                GetByte | GetStaticByte | LoadByte => object.load::<i8>(offset, Acquire).into(),
                GetChar | GetStaticChar | LoadChar => object.load::<u16>(offset, Acquire).into(),
                GetShort | GetStaticShort | LoadShort => object.load::<i16>(offset, Acquire).into(),
                GetInt | GetStaticInt | LoadInt => object.load::<i32>(offset, Acquire).into(),
                _ => object.load::<i64>(offset, Acquire),
            }
        };
        self.graph.number(bits as u64)
    }

    /// A field's value, if it `is_final`, or is `@Stable` and has been set.
    fn settled(&mut self, field: Field, operation: Operation, holder: Address, is_final: bool) -> Option<Value> {
        let is_stable = field.class().is_from_jdk() && !field.is_injected() && field.has_vm_annotation(STABLE);
        // SAFETY: the holder has the field, which the operation was resolved to.
        let value = (is_final || is_stable).then(|| unsafe { self.read(operation, holder, field.offset()) })?;
        if is_stable && field.descriptor().starts_with('[') {
            self.stable_arrays.push(value);
        }
        Some(value).filter(|&value| is_final || self.graph.bits(value) != Some(0))
    }

    /// The translator gives up on the finals of an older class file. Most are never stored to all the same.
    fn is_constant_in_fact(&mut self, field: Field) -> bool {
        let class = field.class();
        let is_original = class.revision().is_some_and(|revision| revision.is_first());
        if !field.is_final() || !class.is_initialized() || finals_hold(class) || !is_original {
            return false;
        }
        let stored = self.late_stores.entry(class).or_insert_with(|| late_stores(class));
        !stored.iter().any(|name| name == field.name())
    }

    pub(super) fn constant_static(&mut self, walk: &Walk, index: usize, node: &Node) -> Option<Value> {
        let Bytecode::GetStatic(entry) = walk.code.bytecode(index) else { return None };
        let field = minijvm_linker::peek_field(walk.code.sources[0].declaration.revision, entry)?;
        let is_final = is_constant(field) || self.is_constant_in_fact(field);
        let mirror = self.still.root(field.class().mirror_root())?;
        let value = self.settled(field, node.operation()?, mirror, is_final)?;
        self.assume(Premise::Constants(field.class()));
        Some(value)
    }

    /// The result of a read through a constant object, or of the length of a new array.
    pub(super) fn constant_read(&mut self, node: &Node) -> Option<Value> {
        let (operation, base) = (node.operation()?, node.base()?);
        if operation == Length && self.graph[base].operation() == Some(NewArray) {
            return Some(self.graph[base].inputs[0]);
        }
        if self.graph[base].is_box && node.family() == Some(Family::Read) {
            return Some(self.graph[base].inputs[0]).filter(|_| self.is_value_of_box(base, node));
        }
        // In code that cannot be reached, the object may be of any class. So nothing is taken for granted here.
        let object = self.graph.constant_object(base)?;
        match node.memory() {
            None => object.array_length().map(|length| self.graph.number(length as u64)),
            Some(Memory::Field(offset)) if node.family() == Some(Family::Read) => {
                let field = field_at(Class::of(object), offset).filter(|&field| reads(operation, field))?;
                let value = self.settled(field, operation, object, is_trusted_final(field))?;
                self.assume(Premise::Constants(field.class()));
                Some(value)
            }
            Some(_) if operation == LoadRef && self.stable_arrays.contains(&base) => {
                let element = object.element(self.graph.bits(node.inputs[1])? as u32 as usize)??;
                let value = self.graph.object(Some(element));
                if element.array_length().is_some() {
                    self.stable_arrays.push(value);
                }
                Some(value)
            }
            Some(_) => None,
        }
    }

    /// If `read` takes the target of a constant call site: the one that it has now, and will likely keep.
    pub(super) fn present_target(&mut self, read: &Node) -> Option<Value> {
        let site = self.graph.constant_object(read.base().filter(|_| read.operation() == Some(GetRef))?)?;
        let field = field_at(Class::of(site), read.operands.x)?;
        let is_target = field.class().name() == "java/lang/invoke/CallSite" && field.name() == "target";
        // SAFETY: it has that field.
        (is_target && !self.is_cautious).then(|| unsafe { self.read(GetRef, site, field.offset()) })
    }

    fn is_value_of_box(&self, boxed: Value, read: &Node) -> bool {
        let field = field_at(self.graph[boxed].operands.method().class(), read.operands.x);
        field.zip(read.operation()).is_some_and(|(field, operation)| reads(operation, field))
    }

    /// Whether `write` sets what a new lambda has captured.
    pub(super) fn is_captured(&self, allocation: &Node, write: &Node) -> bool {
        let class = type_from(allocation.operands.x).class();
        class.is_hidden()
            && class.name().contains("$$Lambda")
            && field_at(class, write.operands.x).is_some_and(is_trusted_final)
    }

    /// The method that a constant `MemberName` stands for.
    pub(super) fn member_target(&mut self, member: Address) -> Option<Method> {
        Class::of(member).ancestry().find(|class| class.name() == "java/lang/invoke/MemberName")?;
        // SAFETY: it has that field, which holds a method that it keeps alive, or zero.
        let method = unsafe {
            let bits = member.load::<u64>(self.thread.runtime().member_layout().target, Acquire);
            (bits != 0).then(|| Method::from_bits(bits))?
        };
        Some(method).filter(|method| !method.is_signature_polymorphic())
    }

    /// The method that `invokeBasic` runs for a constant handle. The JDK may give the handle another that does the same.
    pub(super) fn lambda_form(&mut self, handle: Address) -> Option<Method> {
        Class::of(handle).ancestry().find(|class| class.name() == "java/lang/invoke/MethodHandle")?;
        let layout = self.thread.runtime().member_layout();
        // SAFETY: a handle and its form have those fields.
        let member = unsafe { handle.load_ref(layout.form, Acquire)?.load_ref(layout.vmentry, Acquire)? };
        self.member_target(member)
    }
}

/// Whether `operation` is one that reads a field such as this.
fn reads(operation: Operation, field: Field) -> bool {
    let is_reference = field.kind() == minijvm_classfile::Kind::Reference;
    match operation {
        GetRef => is_reference,
        GetByte => field.size() == 1,
        GetChar | GetShort => field.size() == 2,
        GetInt => field.size() == 4 && !is_reference,
        _ => field.size() == 8,
    }
}
