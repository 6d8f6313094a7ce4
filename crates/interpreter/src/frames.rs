//! Walking a thread's frames, for stack traces and for the collector.

use std::iter::successors;
use std::marker::PhantomData;

use minijvm_classfile::Kind;
use minijvm_heap::{Handle, Mutator, Visitor};
use minijvm_loader::{Declaration, Method};

use crate::code::{Code, Ip, Location, Source};
use crate::stack::{Fp, Stack};
use crate::value::Value;
use crate::{method_state, signature};

/// What a call has pushed on a stack that holds still for `'a`.
#[derive(Clone, Copy)]
pub(crate) struct Activation<'a> {
    pub method: Method,
    /// The code and the index in it, unless it is at a stub and so holds only its arguments.
    pub place: Option<(&'a Code, usize)>,
    pub fp: Fp,
    /// Its instruction is a call whose callee is running. Otherwise the instruction has not begun.
    in_call: bool,
}

/// A running method, as Java sees it. An activation has one for its own method, and one for each inlined call it is in.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    activation: Activation<'a>,
    position: Option<(&'a Source, u16)>,
}

/// Frames that hold still for `'a`: those of the caller's own thread or of a stopped one, or a copy.
#[derive(Clone, Copy)]
pub struct CallStack<'a> {
    top: (Ip, Fp),
    /// The frame at which they end, if that is not the bottom.
    floor: Option<Fp>,
    stack: PhantomData<&'a Stack>,
}

impl<'a> CallStack<'a> {
    /// # Safety
    /// The frames from `top` down are linked, and none of them moves on during `'a`.
    #[inline]
    pub(crate) unsafe fn new(top: (Ip, Fp), floor: Option<Fp>) -> Self {
        CallStack { top, floor, stack: PhantomData }
    }

    /// Innermost first.
    #[inline]
    pub(crate) fn activations(self) -> impl Iterator<Item = Activation<'a>> {
        let (mut ip, mut fp) = self.top;
        let mut in_call = false;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                while Some(fp) != self.floor && !fp.is_bottom() {
                    // SAFETY: this frame stands at `ip`, and cannot move on.
                    let place = |method| unsafe { method_state::place(method, ip) };
                    let activation = fp.method().map(|method| Activation { method, place: place(method), fp, in_call });
                    (ip, fp, in_call) = (fp.call_site(), fp.caller(), activation.is_some());
                    if activation.is_some() {
                        return activation;
                    }
                }
                None
            },
        )
    }

    /// The frames of Java and native methods, innermost first.
    #[inline]
    pub fn frames(self) -> impl Iterator<Item = Frame<'a>> {
        Frames { activations: self.activations(), latest: None }
    }

    /// Gives `update` the slots that may hold young objects, which it tells apart. Frames that haven't run since they
    /// were found to hold none are left out.
    pub(crate) fn update_young(self, update: &mut dyn FnMut(*mut u64) -> bool) {
        let mut lowest_with_young = self.top.1;
        for activation @ Activation { fp, .. } in self.activations() {
            activation.reference_slots(|slot| {
                if update(fp.slot(slot)) {
                    lowest_with_young = fp;
                }
            });
            if fp.is_settled() {
                break;
            }
        }
        // The bottom is its own caller, so this ends there at the latest.
        let from_there_down = successors(Some(lowest_with_young), |fp| Some(fp.caller()));
        from_there_down.take_while(|fp| !fp.is_settled()).for_each(Fp::settle);
    }
}

struct Frames<'a, A> {
    activations: A,
    latest: Option<Frame<'a>>,
}

impl<'a, A: Iterator<Item = Activation<'a>>> Iterator for Frames<'a, A> {
    type Item = Frame<'a>;

    // Every exception walks the stack, and copying a frame out of a call costs more than finding it.
    #[inline(always)]
    fn next(&mut self) -> Option<Frame<'a>> {
        if let Some(Frame { activation: Activation { place: Some((code, _)), .. }, position: Some(position) }) =
            &mut self.latest
            && let Some(caller) = code.caller_of(position.0)
        {
            *position = caller;
        } else {
            self.latest = Some(self.activations.next()?.innermost_frame());
        }
        self.latest
    }
}

impl<'a> Activation<'a> {
    #[inline]
    fn innermost_frame(self) -> Frame<'a> {
        Frame { activation: self, position: self.place.map(|(code, index)| code.position(index)) }
    }

    /// How many slots it may be using.
    pub(crate) fn size(&self) -> usize {
        self.place.map_or_else(|| self.method.argument_count(), |(code, _)| code.frame.size.into())
    }

    pub(crate) fn reference_slots(&self, mut visit: impl FnMut(usize)) {
        match self.place {
            Some((Code { derivation: Some(derived), .. }, index)) => {
                derived.references(index, self.in_call, &mut visit)
            }
            Some((code, index)) => code.references(index, self.in_call).for_each(visit),
            // Its descriptor says nothing of its arguments, and it only passes them on or throws.
            None if self.method.is_signature_polymorphic() => {}
            None => {
                let kinds = signature::argument_kinds(&self.method).enumerate();
                kinds.filter(|&(_, kind)| kind == Kind::Reference).for_each(|(slot, _)| visit(slot));
            }
        }
    }

    pub(crate) fn visit(&self, visitor: &mut dyn Visitor) {
        visitor.owner(self.method.class().owner());
        self.reference_slots(|slot| visitor.slot(self.fp.slot(slot)));
    }
}

impl Frame<'_> {
    #[inline]
    pub fn method(&self) -> Method {
        self.position.map_or(self.activation.method, |(source, _)| source.declaration.method)
    }

    /// The method as the frame runs it, which a redefinition doesn't change.
    #[inline]
    pub fn declaration(&self) -> Declaration {
        self.position.map_or_else(|| self.activation.method.declaration(), |(source, _)| source.declaration)
    }

    /// The offset of the bytecode that is running. A native method has none.
    #[inline]
    pub fn bci(&self) -> Option<u16> {
        match self.position {
            Some((_, bci)) => Some(bci),
            None => (!self.activation.method.is_native()).then_some(0),
        }
    }

    pub fn line(&self) -> Option<u16> {
        self.declaration().code()?.line_at(self.bci()?.into())
    }

    /// The objects in the slots that are `wanted`.
    fn objects<'t>(&self, viewer: &'t Mutator, wanted: impl Fn(usize) -> bool) -> Vec<Handle<'t>> {
        let mut objects = Vec::new();
        let object = |location| match location {
            // SAFETY: these slots hold references or null.
            Location::Slot(slot) => unsafe {
                Value::from_bits(viewer, Kind::Reference, self.activation.fp.get(slot)).object()
            },
            Location::Constant(root) => root.get(viewer),
        };
        let mut add = |slot, location| {
            if wanted(slot) {
                objects.extend(object(location));
            }
        };
        match (self.activation.place, self.position) {
            (Some((Code { derivation: Some(derived), sources, .. }, index)), Some((source, _))) => {
                let source = sources.element_offset(source).expect("it is the code's");
                derived.objects(index, self.activation.in_call, source, &mut add);
            }
            _ => self.activation.reference_slots(|slot| add(slot, Location::Slot(slot))),
        }
        objects
    }

    /// The objects that the frame holds, some perhaps twice.
    pub fn references<'t>(&self, viewer: &'t Mutator) -> Vec<Handle<'t>> {
        self.objects(viewer, |_| true)
    }

    /// The reference in the slot that argument `index` came in, if it holds one.
    pub fn object_parameter<'t>(&self, viewer: &'t Mutator, index: usize) -> Option<Handle<'t>> {
        self.objects(viewer, |slot| slot == index).pop()
    }
}
