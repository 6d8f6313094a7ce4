//! Instructions that use fields and methods, with the rules for constructors and protected members.

use minijvm_classfile::bytecode::{self, Instruction, Invocation};
use minijvm_classfile::{Access, ClassFile, Constant, Member};

use super::failure::{Result, invalid, invalid_because, require};
use super::method::{Algorithm, MethodVerifier};
use super::symbols::Symbol;
use super::types::{Name, Type};

/// The field or method that `file` declares with the symbol's name and descriptor.
fn declared<'f>(file: &'f ClassFile, symbol: &Symbol) -> Option<&'f Member> {
    let members = if symbol.descriptor.starts_with('(') { file.methods() } else { file.fields() };
    // Text that is ASCII has only one encoding, so it needs no decoding.
    let is = |index, text: &str| match text.is_ascii() {
        true => file.pool().utf8_bytes(index) == Some(text.as_bytes()),
        false => file.pool().utf8(index) == Some(text),
    };
    members.iter().find(|member| is(member.name_index, symbol.name) && is(member.descriptor_index, symbol.descriptor))
}

impl MethodVerifier<'_, '_> {
    pub fn access_field(&mut self, instruction: &Instruction, index: u16) -> Result<()> {
        let field = self.symbols.get(index, self.classes)?.clone();
        let is_store = matches!(instruction, Instruction::PutStatic(_) | Instruction::PutField(_));
        if is_store {
            self.pop(field.value)?;
        }
        if matches!(instruction, Instruction::GetField(_) | Instruction::PutField(_)) {
            require!(field.class.dimensions == 0, "Expecting reference to class at constant pool index {index}");
            let (this, holder) = (Type::from(self.classes.this), Type::Reference(field.class));
            let mut object = self.pop_any()?;
            // A constructor may set its class's own fields before it calls another.
            if is_store && object == Type::UninitializedThis && holder == this && declared(self.file, &field).is_some()
            {
                object = this;
            }
            self.check_operand(object, holder)?;
            self.check_protected(&field, index, object)?;
        }
        if is_store { Ok(()) } else { self.push(field.value) }
    }

    /// `invocation` is `None` for `invokedynamic`.
    pub fn invoke(&mut self, invocation: Option<Invocation>, index: u16) -> Result<()> {
        let method = self.symbols.get(index, self.classes)?.clone();
        let is_constructor = method.name == "<init>";
        let mut caller = self.classes.this;
        if invocation == Some(Invocation::Special) && !is_constructor {
            caller = self.check_special_target(&method, index)?;
        }
        for parameter in method.parameters.clone().rev() {
            self.pop(self.symbols.parameters[parameter])?;
        }
        match invocation {
            None | Some(Invocation::Static) => {}
            Some(Invocation::Special) if is_constructor => self.construct(&method, index)?,
            Some(Invocation::Special) => _ = self.pop(caller.into())?,
            Some(Invocation::Interface) => _ = self.pop(Type::Reference(method.class))?,
            Some(Invocation::Virtual) => {
                let receiver = self.pop(Type::Reference(method.class))?;
                // Arrays make `Object.clone` public.
                let is_array = matches!(receiver, Type::Reference(array) if array.dimensions > 0);
                if !(is_array && method.name == "clone") {
                    self.check_protected(&method, index, receiver)?;
                }
            }
        }
        if method.value == Type::Top { Ok(()) } else { self.push(method.value) }
    }

    fn is_direct_superclass(&self, class: Name) -> bool {
        self.file.super_name() == Some(self.classes.text(class))
    }

    /// `invokespecial` may name this class, a superclass or a direct superinterface (JVMS 4.9.2). An anonymous class
    /// may also name its host or one of the host's. It gives the class that the receiver must be of.
    fn check_special_target(&mut self, method: &Symbol, index: u16) -> Result<Name> {
        let not_ours = || invalid("Bad invokespecial instruction: current class isn't assignable to reference class.");
        let (this, class) = (self.classes.this, method.class.class().ok_or_else(not_ours)?);
        if class == this || self.is_direct_superclass(class) {
            return Ok(this);
        }
        let is_direct_interface = self.file.interface_names().any(|name| name == self.classes.text(class));
        if let Some(host) = self.classes.hierarchy.host()
            && !is_direct_interface
            && self.classes.names_superclass(class) == Some(false)
        {
            let host = self.classes.identify(host);
            return if self.classes.is_assignable(host.into(), class.into())? { Ok(host) } else { Err(not_ours()) };
        }
        if self.algorithm == Algorithm::Inference {
            require!(self.classes.names_superclass(class) != Some(false), "Illegal use of nonvirtual function call");
        } else if is_direct_interface {
            return Ok(this);
        }
        if !self.classes.is_assignable(this.into(), class.into())? {
            return Err(not_ours());
        }
        require!(
            !matches!(self.file.pool().get(index), Some(Constant::InterfaceMethod { .. })),
            "Bad invokespecial instruction: interface method reference is in an indirect superinterface."
        );
        Ok(this)
    }

    /// Calls a constructor, which initializes every copy of its receiver in the frame.
    fn construct(&mut self, constructor: &Symbol, index: u16) -> Result<()> {
        let receiver = self.pop_any()?;
        let (class, is_right_class) = match receiver {
            Type::UninitializedThis => {
                self.frame.this_uninitialized = false;
                let this = self.classes.this;
                (this.into(), constructor.class.class().is_some_and(|c| c == this || self.is_direct_superclass(c)))
            }
            Type::Uninitialized(bci) => {
                let Ok((Instruction::New(made), _)) = bytecode::decode(self.code.bytecode, bci.into()) else {
                    return Err(invalid("Expecting new instruction"));
                };
                let class = self.class_operand(made)?;
                (Type::Reference(class), class == constructor.class)
            }
            _ => return Err(self.bad_operand(receiver, "an uninitialized object")),
        };
        if !is_right_class {
            let [named, made] = [Type::Reference(constructor.class), class].map(|ty| self.classes.describe(ty));
            let reason = format!("A constructor of {named} cannot initialize an object of {made}");
            return Err(invalid_because("Call to wrong <init> method", reason));
        }
        self.check_protected(constructor, index, class)?;
        self.spend(self.frame.locals.len() + self.frame.stack.len())?;
        self.frame.replace(|ty| if ty == receiver { class } else { ty });
        self.handlers_stale = true;
        Ok(())
    }

    /// A protected member of a superclass in another package may be used only on our own kind (JVMS 4.10.1.8).
    fn check_protected(&mut self, symbol: &Symbol, index: u16, object: Type) -> Result<()> {
        let this = Type::from(self.classes.this);
        if object == this || symbol.is_restricted == Some(false) {
            return Ok(());
        }
        let is_restricted = symbol.is_restricted.is_some() || self.is_restricted(symbol)?;
        self.symbols.get(index, self.classes)?.is_restricted = Some(is_restricted);
        // If the subject is an interface, a plain `Object` would count as one of its kind.
        if is_restricted && (object == Name::OBJECT.into() || !self.classes.is_assignable(object, this)?) {
            let place = format!("stack[{}]", self.frame.stack.len());
            return Err(self.mismatch("Bad access to protected data", object, place, &self.classes.describe(this)));
        }
        Ok(())
    }

    fn is_restricted(&mut self, symbol: &Symbol) -> Result<bool> {
        let Some(named) = symbol.class.class().filter(|&named| self.classes.names_superclass(named) == Some(true))
        else {
            return Ok(false);
        };
        let Some(class) = self.classes.load(named)? else { return Ok(false) };
        let hierarchy = &*self.classes.hierarchy;
        let found =
            self.classes.lineage(class).find_map(|holder| Some((holder, declared(hierarchy.file(holder), symbol)?)));
        Ok(found.is_some_and(|(holder, it)| it.access.contains(Access::PROTECTED) && !hierarchy.shares_package(holder)))
    }
}
