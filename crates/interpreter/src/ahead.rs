//! Translates methods before their first call, on a thread that the VM knows nothing of.
//!
//! The code waits beside its method until that call, which uses it only if it is still right.

use minijvm_loader::Method;

use crate::code::Code;
use crate::{Runtime, method_state, translate};

impl Runtime {
    /// Tells whether it did. A method that has code already is left alone.
    ///
    /// # Safety
    /// Its class is never unloaded.
    pub unsafe fn translate_ahead(&self, method: Method) -> bool {
        let state = method_state::of(&method);
        let is_wanted = || !state.versions.has_any() && state.ahead.lock().is_none();
        if !is_wanted() {
            return false;
        }
        let Ok(code) = translate::translate(None, method, self.counting()) else { return false };
        self.patcher.prepare(code.view());
        // Its first call may have come meanwhile.
        if !is_wanted() {
            return false;
        }
        state.ahead.lock().replace(Box::new(code)).is_none()
    }
}

/// The code that was made ahead, unless the method has been redefined since or must tell the observer of its calls.
pub(crate) fn take(runtime: &Runtime, method: Method) -> Option<Code> {
    let code = method_state::of(&method).ahead.lock().take()?;
    let is_right = code.position(0).0.declaration == method.declaration() && !runtime.observer.watches_calls(method);
    is_right.then_some(*code)
}
