//! What a read or a store of a watched field adds to the journal.

use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_interpreter::{Thread, Value};
use minijvm_loader::Field;

use super::Recorder;
use crate::journal::{Author, Read, Write};
use crate::vm::{bytecode, frames, objects};

impl Recorder {
    pub(super) fn record_read(&self, thread: &Thread, field: Field, value: Value) {
        self.with_state(thread, |thread, state| {
            let (id, key) = (state.thread(thread), state.field(thread, field));
            // A compile-time constant has its value without a store, and an `assert` that runs early is meant to be
            // checked (JLS 14.10).
            if !state.journal.read(key) || value.bits() != 0 || field.name() == "$assertionsDisabled" {
                return;
            }
            let view = thread.view();
            let activation = frames::activation(view);
            if state.journal.knows_read(key, &activation) {
                return;
            }
            let reader = frames::from_user(view).next();
            let mut usage = reader.and_then(|it| bytecode::read_use(it.declaration(), it.bci()?)).unwrap_or_default();
            // A constructor cannot be updating a field that it may set only once.
            usage.is_copied |= field.is_final() && !field.is_static();
            usage.is_only_tested =
                field.kind() == Kind::Reference && bytecode::only_tests_null(frames::from_user(view));
            let mut callers = frames::from_user(view).take_while(|frame| frame.method().name() != "<clinit>");
            usage.computes = callers.find(|frame| frame.method().is_constructor()).and_then(bytecode::field_being_set);
            let read = Read {
                activation,
                usage,
                value: objects::describe_value(thread, field.kind(), value),
                at: frames::user_place(view),
                statement: frames::statement(view, field),
                origin: frames::origin(view, field),
            };
            state.journal.early_read(id, key, field.name(), read);
        });
    }

    /// `holder` is an instance or, for a static, its class's mirror.
    pub(super) fn record_write(&self, thread: &Thread, holder: Handle, field: Field, value: Value) {
        self.with_state(thread, |thread, state| {
            let (id, key, view) = (state.thread(thread), state.field(thread, field), thread.view());
            let author = if field.is_static() { frames::author(view, field.class()) } else { Author::Initializer };
            if matches!(author, Author::Initializer) && state.journal.is_settled(key) {
                return;
            }
            let object =
                if let Value::Ref(object) = value { object.filter(|_| state.journal.awaits_results()) } else { None };
            let write = Write {
                contents: object.map(|object| objects::describe_fields(thread, object)).unwrap_or_default(),
                activation: frames::activation(view),
                name: field.name().to_owned(),
                value: objects::describe_value(thread, field.kind(), value),
                at: frames::user_place(view),
                origin: frames::origin(view, field),
                is_default: value.bits() == 0,
                changes: value.bits() != thread.get_field(holder, field).bits(),
                author,
            };
            state.journal.write(id, key, write);
        });
    }
}
