//! Putting a class's metadata together from its class file and supertypes.

use minijvm_classfile::{Access, ClassFile, Kind};
use minijvm_heap::{Layout, Owner, Shape};

use super::contended::Contention;
use super::layout::InstanceLayout;
use super::supertypes::Supertypes;
use crate::model::{ClassData, FieldData, History, InterfaceTable, Late, MethodData, Origin, Traits, allocate};
use crate::module::package_of;
use crate::{Class, Edition, Loader, Registry, Type};

/// The opcode `return`.
const RETURN: u8 = 0xb1;
const MAGIC_ACCESSOR: &str = "jdk/internal/reflect/MagicAccessorImpl";

pub(super) struct Parts {
    pub(super) id: u64,
    pub(super) loader: Loader,
    pub(super) owner: Owner,
    pub(super) edition: Edition,
    pub(super) hidden_name: Option<String>,
    pub(super) origin: Origin,
    pub(super) traits: Traits,
    pub(super) supertypes: Supertypes,
}

/// A class or interface that has no mirror yet. From here on, its owner's death frees it.
pub(super) fn instance_class(registry: &Registry, parts: Parts) -> Class {
    let Parts { id, loader, owner, edition, hidden_name, origin, traits, supertypes } = parts;
    let superclass = supertypes.superclass;
    let class = Class(allocate(|place| {
        let class = Class(place);
        let (file, name) = (&*edition.file, edition.file.name());
        let jdk_name = (loader.is_boot() && hidden_name.is_none()).then_some(name);

        let injected = jdk_name.map(|name| registry.injected_into(name)).unwrap_or_default();
        let declared = (0..file.fields().len()).map(|slot| FieldData::declared(class, file, slot));
        let added = injected.iter().enumerate().map(|(slot, field)| FieldData::injected(class, slot, field));
        let fields: Box<[_]> = declared.chain(added).collect();
        let may_be_contended = traits.contains(Traits::PRIVILEGED) || registry.config().unrestricted_contended;
        let contention = if may_be_contended { Contention::of(file, loader.library()) } else { Contention::default() };
        let layout = InstanceLayout::of_instances(superclass, jdk_name, &fields, &contention);
        let is_mirror_class = jdk_name == Some("java/lang/Class");
        let for_heap = if is_mirror_class { Layout::Extended } else { layout.for_heap(superclass) };
        // SAFETY: it is the layout of these fields, and the type is installed below.
        let shape = unsafe { Shape::new(owner, for_heap) };

        let entry = registry.initial_entry();
        let methods = (0..).zip(file.methods()).map(|(slot, member)| MethodData::new(class, file, member, slot, entry));
        ClassData {
            id: id.into(),
            origin,
            loader,
            module: loader.module_of_class(package_of(hidden_name.as_deref().unwrap_or(name))),
            given_name: hidden_name.map(|name| format!("{name}+{id:#018x}").into()),
            owner,
            access: file.access(),
            traits: traits | traits_from_code(file, loader, jdk_name, superclass),
            kind: Kind::Reference,
            superclass,
            component: None,
            interfaces: InterfaceTable::new(&supertypes.interfaces, superclass),
            methods: methods.collect(),
            fields,
            injected,
            layout,
            shape,
            mirror: owner.root(None),
            late: Late::default(),
            history: History::starting_with(class, edition),
        }
    }));
    Type::install(class.shape(), class, superclass);
    registry.adopt(class);
    class
}

fn traits_from_code(file: &ClassFile, loader: Loader, jdk_name: Option<&str>, superclass: Option<Class>) -> Traits {
    let inherited = superclass.map_or(Traits::empty(), |superclass| superclass.data().traits);
    let mut traits = inherited & (Traits::FINALIZER | Traits::MAGIC);
    match jdk_name {
        Some(name) if name == loader.library().spelling(MAGIC_ACCESSOR) => traits |= Traits::MAGIC,
        Some("java/lang/invoke/MethodHandle" | "java/lang/invoke/VarHandle") => traits |= Traits::POLYMORPHIC,
        _ => {}
    }
    let is = |index, text: &[u8]| file.pool().utf8_bytes(index) == Some(text);
    let mut candidates = file.methods().iter().filter(|method| !method.access.contains(Access::STATIC));
    if let Some(finalize) = candidates.find(|m| is(m.name_index, b"finalize") && is(m.descriptor_index, b"()V")) {
        traits.set(Traits::FINALIZER, file.code(finalize).is_none_or(|code| code.bytecode != [RETURN]));
    }
    traits
}
