//! The threads in a trace, and their frames of traced methods.
//!
//! A slot doesn't say what kind of value it holds. The translator knows that of the operand stack. For the locals it
//! follows from the method's descriptor and from the stores that the frame has run.

use hashbrown::HashMap;
use minijvm_classfile::bytecode::{self, Instruction};
use minijvm_classfile::{Kind, descriptor};
use minijvm_explain::vm::objects::{THREAD, field, thread_name};
use minijvm_interpreter::{Frame, Step, Thread, Value};

use super::classes::Seen;

#[derive(Default)]
pub(super) struct Threads {
    numbers: HashMap<Identity, usize>,
    /// How many threads have each name.
    namesakes: HashMap<String, usize>,
    /// Each thread's, outermost first.
    frames: Vec<Vec<TracedFrame>>,
}

/// The VM's id, which is used again and which a virtual thread lacks, and Java's, which a thread lacks at first.
pub(super) type Identity = (u32, Option<u64>);

pub(super) struct TracedFrame {
    height: usize,
    /// `Void` is a return address.
    locals: Vec<Option<Kind>>,
    aftermath: Aftermath,
}

/// Which statics a frame's last step may have changed.
#[derive(Default)]
pub(super) enum Aftermath {
    #[default]
    Nothing,
    /// The one at `index` in the pool.
    Static { index: u16, name: String, stored: Seen },
    /// Any, because code that is not traced may have run.
    Unknown,
}

pub(super) fn identity(thread: &Thread) -> Identity {
    let vm_id = if thread.is_carrying() { 0 } else { thread.id() };
    let java_id = thread.object().and_then(|object| field(thread, object, THREAD, "tid"));
    (vm_id, java_id.map(Value::bits))
}

impl Threads {
    /// Its place among the `names`, to which a new thread is added.
    pub(super) fn number(&mut self, thread: &Thread, names: &mut Vec<String>) -> usize {
        *self.numbers.entry(identity(thread)).or_insert_with(|| {
            let mut name = thread_name(thread, thread.view());
            while let Some(count) = self.namesakes.get_mut(&name) {
                *count += 1;
                name = format!("{name} ({count})");
            }
            self.namesakes.insert(name.clone(), 1);
            names.push(name);
            self.frames.push(Vec::new());
            names.len() - 1
        })
    }

    pub(super) fn frames(&self, thread: usize) -> &[TracedFrame] {
        &self.frames[thread]
    }

    /// What is known of the thread's innermost frame, which has this [`Thread::height`], if that has made a step.
    pub(super) fn frame_for(&mut self, thread: usize, height: usize) -> Option<&mut TracedFrame> {
        self.frames[thread].last_mut().filter(|traced| traced.height == height)
    }

    /// The same for a frame that makes a step, which may be its first.
    pub(super) fn enter(&mut self, thread: usize, height: usize, frame: Frame) -> &mut TracedFrame {
        if self.frame_for(thread, height).is_none() {
            self.frames[thread].push(TracedFrame::new(height, frame));
        }
        self.frames[thread].last_mut().expect("it is there by now")
    }

    pub(super) fn leave(&mut self, thread: usize, height: usize) {
        self.frames[thread].pop_if(|traced| traced.height == height);
    }

    /// Whether a thread other than this one stands at a `putstatic` of a field of this name.
    pub(super) fn is_another_storing(&self, thread: &Thread, name: &str) -> bool {
        let own = self.numbers.get(&identity(thread));
        let others = self.frames.iter().enumerate().filter(|(number, _)| Some(number) != own);
        let mut innermost = others.filter_map(|(_, frames)| frames.last());
        innermost.any(|frame| matches!(&frame.aftermath, Aftermath::Static { name: other, .. } if other == name))
    }
}

impl TracedFrame {
    fn new(height: usize, frame: Frame) -> TracedFrame {
        let (declaration, method) = (frame.declaration(), frame.method());
        let receiver = (!method.is_static()).then_some(Kind::Reference);
        let mut locals = Vec::new();
        for kind in receiver.into_iter().chain(descriptor::parameters(method.descriptor()).map(Kind::of)) {
            locals.push(Some(kind));
            if kind.slots() == 2 {
                locals.push(None);
            }
        }
        locals.resize(declaration.code().map_or(0, |code| code.max_locals.into()), None);
        TracedFrame { height, locals, aftermath: Aftermath::Nothing }
    }

    pub(super) fn take_aftermath(&mut self) -> Aftermath {
        std::mem::take(&mut self.aftermath)
    }

    pub(super) fn locals<'t>(&self, step: Step<'t>) -> impl Iterator<Item = Option<Value<'t>>> {
        (0..=u16::MAX).zip(&self.locals).map(move |(local, &kind)| step.local(local, kind?))
    }

    /// Takes note of the bytecode that is about to run on `stack`. Tells whether it ends the frame.
    pub(super) fn follow(&mut self, frame: Frame, stack: &[Value]) -> bool {
        let declaration = frame.declaration();
        let decoded =
            declaration.code().zip(frame.bci()).map(|(code, bci)| bytecode::decode(code.bytecode, bci.into()));
        let Some(Ok((instruction, _))) = decoded else { return false };
        match instruction {
            Instruction::Store(_, local) if matches!(stack.last(), Some(Value::Void)) => self.store(local, Kind::Void),
            Instruction::Store(kind, local) => self.store(local, kind),
            Instruction::PutStatic(index) => {
                let stored = Seen::of(stack.last().copied().unwrap_or(Value::Void));
                let name = declaration.revision.pool().member(index).map(|member| member.name.to_owned());
                self.aftermath = Aftermath::Static { index, name: name.unwrap_or_default(), stored };
            }
            Instruction::Invoke(..) | Instruction::InvokeDynamic(_) => self.aftermath = Aftermath::Unknown,
            _ => {}
        }
        matches!(instruction, Instruction::Return(_))
    }

    /// A long or a double takes two locals, and is lost if either is overwritten.
    fn store(&mut self, local: u16, kind: Kind) {
        let local = usize::from(local);
        if let Some(before) = local.checked_sub(1).and_then(|before| self.locals.get_mut(before)) {
            before.take_if(|kind| kind.slots() == 2);
        }
        if let Some(first) = self.locals.get_mut(local) {
            *first = Some(kind);
        }
        if kind.slots() == 2
            && let Some(second) = self.locals.get_mut(local + 1)
        {
            *second = None;
        }
    }
}
