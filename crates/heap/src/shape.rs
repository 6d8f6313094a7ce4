//! What the collector knows of a class: how large its objects are, and where they hold references.

use std::cell::UnsafeCell;
use std::num::NonZeroU32;

use crate::metadata::{BLOCK_SIZE, STORE};
use crate::object::{ALIGNMENT, Slot, array_size};
use crate::{ELEMENTS_OFFSET, HEADER_SIZE, Owner, REFERENCE_SIZE, Ref, SECOND_SHAPE_OFFSET};

/// The bytes in each shape that belong to whoever made it.
pub const CLIENT_SIZE: usize = 96;

/// How firmly a `java.lang.ref.Reference` holds its referent, strongest first.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Strength {
    Soft,
    Weak,
    Final,
    Phantom,
}

/// The description that a shape is made from. Sizes include the header; offsets count from the object's start.
#[derive(Clone, Debug)]
pub enum Layout {
    Instance {
        size: usize,
        references: Vec<usize>,
    },
    /// A `java.lang.ref.Reference`. `references` lists its reference fields, with or without `referent`.
    Reference {
        size: usize,
        references: Vec<usize>,
        strength: Strength,
        referent: usize,
        discovered: usize,
        next: usize,
    },
    PrimitiveArray {
        element_size: usize,
    },
    ReferenceArray,
    /// An object with a layout of its own, such as a mirror with its class's statics. The `u32` at
    /// [`SECOND_SHAPE_OFFSET`] is an `Instance` shape that gives its size, references and owner.
    Extended,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Form {
    Instance,
    Reference(Strength),
    PrimitiveArray,
    ReferenceArray,
    Extended,
}

#[repr(C)]
pub(crate) struct Description {
    /// First, so that the client's hot fields are reached at the shape's own address.
    client: UnsafeCell<[u64; CLIENT_SIZE / 8]>,
    pub(crate) size: u32,
    pub(crate) form: Form,
    element_size: u8,
    pub(crate) referent: u16,
    pub(crate) discovered: u16,
    pub(crate) next: u16,
    pub(crate) owner: Owner,
    /// The strong references.
    references: Box<[u32]>,
}

const _: () = assert!(size_of::<Description>() == BLOCK_SIZE);

impl Description {
    fn new(owner: Owner, layout: Layout) -> Description {
        let blank = |form, element_size: usize| Description {
            client: UnsafeCell::default(),
            size: 0,
            form,
            element_size: element_size as u8,
            referent: 0,
            discovered: 0,
            next: 0,
            owner,
            references: Box::default(),
        };
        let with_fields = |form, size: usize, references: Vec<usize>| Description {
            size: size.next_multiple_of(ALIGNMENT) as u32,
            references: references.into_iter().map(|offset| offset as u32).collect(),
            ..blank(form, 0)
        };
        match layout {
            Layout::Instance { size, references } => with_fields(Form::Instance, size, references),
            Layout::Reference { size, mut references, strength, referent, discovered, next } => {
                references.retain(|&offset| offset != referent);
                let [referent, discovered, next] = [referent, discovered, next].map(|offset| offset as u16);
                Description { referent, discovered, next, ..with_fields(Form::Reference(strength), size, references) }
            }
            Layout::PrimitiveArray { element_size } => blank(Form::PrimitiveArray, element_size),
            Layout::ReferenceArray => blank(Form::ReferenceArray, REFERENCE_SIZE),
            Layout::Extended => blank(Form::Extended, 0),
        }
    }

    /// The size of `object`, which this describes.
    #[inline(always)]
    pub(crate) fn size_of(&self, object: Ref) -> usize {
        if self.size != 0 {
            self.size as usize
        } else if self.form == Form::Extended {
            object.stored_second_shape().size()
        } else {
            array_size(self.element_size.into(), object.stored_length())
        }
    }

    /// Whether objects of this shape can point to none.
    #[inline(always)]
    pub(crate) fn is_leaf(&self) -> bool {
        self.references.is_empty() && matches!(self.form, Form::Instance | Form::PrimitiveArray)
    }

    /// Visits the slots of `object`, but for a reference object's referent.
    #[inline(always)]
    pub(crate) fn for_each_strong_slot(&self, object: Ref, mut visit: impl FnMut(Slot)) {
        if self.form == Form::ReferenceArray {
            for index in 0..object.stored_length() {
                visit(object.slot(ELEMENTS_OFFSET + index * REFERENCE_SIZE));
            }
        } else {
            let fields = if self.form == Form::Extended { object.stored_second_shape().description() } else { self };
            for &offset in &fields.references {
                visit(object.slot(offset as usize));
            }
        }
    }
}

/// The 32-bit address of a description. It is freed with its owner.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[repr(transparent)]
pub struct Shape(NonZeroU32);

impl Shape {
    /// # Safety
    /// The offsets in `layout` are those of references in the object. Whatever the VM expects in the
    /// [`client`](Shape::client) area is there before an object has this shape.
    pub unsafe fn new(owner: Owner, layout: Layout) -> Shape {
        let description = Description::new(owner, layout);
        let fields = HEADER_SIZE as u32..description.size;
        assert!(description.references.iter().all(|offset| fields.contains(offset) && offset.is_multiple_of(4)));
        let mut store = STORE.lock();
        let block = store.new_shape_block(owner);
        // SAFETY: the block is ours, and has the size and alignment of a description.
        unsafe {
            (block as *mut Description).write(description);
            Shape::from_bits(block as u32)
        }
    }

    /// # Safety
    /// `bits` came from [`Shape::bits`], and the shape's owner is alive.
    #[inline(always)]
    pub unsafe fn from_bits(bits: u32) -> Shape {
        // SAFETY: no shape lies at address zero.
        Shape(unsafe { NonZeroU32::new_unchecked(bits) })
    }

    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0.get()
    }

    /// [`CLIENT_SIZE`] bytes that start zeroed, aligned to a cache line.
    #[inline(always)]
    pub fn client(self) -> *mut u8 {
        self.bits() as usize as *mut u8
    }

    #[inline(always)]
    pub(crate) fn description(self) -> &'static Description {
        // SAFETY: a shape is used only while its owner is alive.
        unsafe { &*self.client().cast() }
    }

    /// The size of an instance, padding included. Zero for arrays and extended objects.
    #[inline(always)]
    pub fn size(self) -> usize {
        self.description().size as usize
    }

    /// The size of an array's element. Zero for other objects.
    #[inline(always)]
    pub fn element_size(self) -> usize {
        self.description().element_size.into()
    }

    #[inline(always)]
    pub(crate) fn form(self) -> Form {
        self.description().form
    }

    pub fn owner(self) -> Owner {
        self.description().owner
    }
}

impl Ref<'_> {
    /// The bytes that this object takes.
    #[inline]
    pub fn size(self) -> usize {
        self.shape().description().size_of(self)
    }

    /// The shape that gives an extended object its layout.
    #[inline(always)]
    pub fn second_shape(self) -> Option<Shape> {
        (self.shape().form() == Form::Extended).then(|| self.stored_second_shape())
    }

    #[inline(always)]
    pub(crate) fn stored_second_shape(self) -> Shape {
        // SAFETY: `new_extended` stored it, and the object keeps its owner alive.
        unsafe { Shape::from_bits(self.read(SECOND_SHAPE_OFFSET)) }
    }

    /// Visits every slot, a referent too.
    #[inline(always)]
    pub(crate) fn for_each_slot(self, mut visit: impl FnMut(Slot)) {
        let description = self.shape().description();
        description.for_each_strong_slot(self, &mut visit);
        if let Form::Reference(_) = description.form {
            visit(self.slot(description.referent.into()));
        }
    }
}
