//! Every operation of the register form, declared once.
//!
//! A row gives the name, the [`Role`](super::Role) of operands `a`, `b` and `c`, the [`Form`](super::Form), and the
//! meaning as a method of the machine. Decoding, printing, reference maps and dispatch all derive from it.

/// Calls the macro `$consumer` with all rows.
macro_rules! operations {
    ($consumer:ident) => {
        $consumer! {
            // a = c
            Move(Out, No, In) Constant => copy::<i64>();
            MoveDouble(OutDouble, No, InDouble) Constant => copy::<f64>();
            MoveRef(OutRef, No, InRef) Constant => copy::<Object>();
            // a = the object in root x
            LoadRoot(OutRef, No, No) Plain => load_root();

            // a = b op c
            AddInt(Out, In, In) Constant => binary(i32::wrapping_add);
            SubInt(Out, In, In) Plain => binary(i32::wrapping_sub);
            MulInt(Out, In, In) Constant => binary(i32::wrapping_mul);
            DivInt(Out, In, In) Plain => divide(i32::wrapping_div);
            RemInt(Out, In, In) Plain => divide(i32::wrapping_rem);
            AndInt(Out, In, In) Constant => binary(|b: i32, c: i32| b & c);
            OrInt(Out, In, In) Constant => binary(|b: i32, c: i32| b | c);
            XorInt(Out, In, In) Constant => binary(|b: i32, c: i32| b ^ c);
            ShlInt(Out, In, In) Constant => binary(i32::wrapping_shl);
            ShrInt(Out, In, In) Constant => binary(i32::wrapping_shr);
            UshrInt(Out, In, In) Constant => binary(u32::wrapping_shr);
            MinInt(Out, In, In) Constant => binary(i32::min);
            MaxInt(Out, In, In) Constant => binary(i32::max);
            AddLong(Out, In, In) Constant => binary(i64::wrapping_add);
            SubLong(Out, In, In) Plain => binary(i64::wrapping_sub);
            MulLong(Out, In, In) Constant => binary(i64::wrapping_mul);
            DivLong(Out, In, In) Constant => divide(i64::wrapping_div);
            RemLong(Out, In, In) Constant => divide(i64::wrapping_rem);
            AndLong(Out, In, In) Constant => binary(|b: i64, c: i64| b & c);
            OrLong(Out, In, In) Constant => binary(|b: i64, c: i64| b | c);
            XorLong(Out, In, In) Constant => binary(|b: i64, c: i64| b ^ c);
            ShlLong(Out, In, In) Constant => binary(i64::wrapping_shl);
            ShrLong(Out, In, In) Constant => binary(i64::wrapping_shr);
            UshrLong(Out, In, In) Constant => binary(u64::wrapping_shr);
            AddFloat(Out, In, In) Constant => binary(|b: f32, c: f32| b + c);
            SubFloat(Out, In, In) Constant => binary(|b: f32, c: f32| b - c);
            MulFloat(Out, In, In) Constant => binary(|b: f32, c: f32| b * c);
            DivFloat(Out, In, In) Constant => binary(|b: f32, c: f32| b / c);
            RemFloat(Out, In, In) Plain => binary(|b: f32, c: f32| b % c);
            AddDouble(OutDouble, InDouble, InDouble) Constant => binary(|b: f64, c: f64| b + c);
            SubDouble(OutDouble, InDouble, InDouble) Constant => binary(|b: f64, c: f64| b - c);
            MulDouble(OutDouble, InDouble, InDouble) Constant => binary(|b: f64, c: f64| b * c);
            DivDouble(OutDouble, InDouble, InDouble) Constant => binary(|b: f64, c: f64| b / c);
            RemDouble(OutDouble, InDouble, InDouble) Plain => binary(minijvm_sys::math::remainder);
            // a = b op y, for a constant y above 1, by multiplying with its reciprocal: x shifted right by c
            DivIntBy(Out, In, No) Plain => divide_by_constant(|_, quotient, _| quotient);
            RemIntBy(Out, In, No) Plain => divide_by_constant(|b, quotient, y| b.wrapping_sub(quotient.wrapping_mul(y)));

            // a = -1, 0 or 1 as b is below, at or above c; y if they are unordered
            CompareLong(Out, In, In) Plain => compare::<i64>();
            CompareFloat(Out, In, In) Plain => compare::<f32>();
            CompareDouble(Out, InDouble, InDouble) Plain => compare::<f64>();

            // a = op b. Rust's `as` saturates and maps NaN to 0, as JVMS 2.8.3 asks
            NegInt(Out, In, No) Plain => unary(i32::wrapping_neg);
            NegLong(Out, In, No) Plain => unary(i64::wrapping_neg);
            NegFloat(Out, In, No) Plain => unary(|b: f32| -b);
            NegDouble(OutDouble, InDouble, No) Plain => unary(|b: f64| -b);
            SquareRoot(OutDouble, InDouble, No) Plain => unary(f64::sqrt);
            IntToByte(Out, In, No) Plain => unary(|b: i32| b as i8);
            IntToChar(Out, In, No) Plain => unary(|b: i32| b as u16);
            IntToShort(Out, In, No) Plain => unary(|b: i32| b as i16);
            IntToLong(Out, In, No) Plain => unary(|b: i32| i64::from(b));
            IntToFloat(Out, In, No) Plain => unary(|b: i32| b as f32);
            IntToDouble(OutDouble, In, No) Plain => unary(|b: i32| f64::from(b));
            LongToFloat(Out, In, No) Plain => unary(|b: i64| b as f32);
            LongToDouble(OutDouble, In, No) Plain => unary(|b: i64| b as f64);
            FloatToInt(Out, In, No) Plain => unary(|b: f32| b as i32);
            FloatToLong(Out, In, No) Plain => unary(|b: f32| b as i64);
            FloatToDouble(OutDouble, In, No) Plain => unary(|b: f32| f64::from(b));
            DoubleToInt(Out, InDouble, No) Plain => unary(|b: f64| b as i32);
            DoubleToLong(Out, InDouble, No) Plain => unary(|b: f64| b as i64);
            DoubleToFloat(Out, InDouble, No) Plain => unary(|b: f64| b as f32);

            // go x bytes further if b op c
            Jump(No, No, No) Jump => jump();
            IfEqInt(No, In, In) Branch => branch(i32::eq);
            IfNeInt(No, In, In) Branch => branch(i32::ne);
            IfLtInt(No, In, In) Branch => branch(i32::lt);
            IfGeInt(No, In, In) Branch => branch(i32::ge);
            IfGtInt(No, In, In) Branch => branch(i32::gt);
            IfLeInt(No, In, In) Branch => branch(i32::le);
            IfEqLong(No, In, In) Branch => branch(i64::eq);
            IfNeLong(No, In, In) Branch => branch(i64::ne);
            IfLtLong(No, In, In) Branch => branch(i64::lt);
            IfGeLong(No, In, In) Branch => branch(i64::ge);
            IfGtLong(No, In, In) Branch => branch(i64::gt);
            IfLeLong(No, In, In) Branch => branch(i64::le);
            IfEqDouble(No, InDouble, InDouble) Branch => branch(f64::eq);
            IfNeDouble(No, InDouble, InDouble) Branch => branch(f64::ne);
            IfLtDouble(No, InDouble, InDouble) Branch => branch(f64::lt);
            IfLeDouble(No, InDouble, InDouble) Branch => branch(f64::le);
            IfNotLtDouble(No, InDouble, InDouble) Branch => branch(|b: &f64, c: &f64| !b.lt(c));
            IfNotLeDouble(No, InDouble, InDouble) Branch => branch(|b: &f64, c: &f64| !b.le(c));
            IfEqRef(No, InRef, InRef) Branch => branch(Object::eq);
            IfNeRef(No, InRef, InRef) Branch => branch(Object::ne);
            // go x bytes further if b is, or is not, an object of the very type y
            IfType(No, InRef, No) Branch => branch_on_type(true);
            IfNotType(No, InRef, No) Branch => branch_on_type(false);
            // go where the y cases that follow send b; a table's first key is x
            TableSwitch(No, In, No) TableSwitch => table_switch();
            LookupSwitch(No, In, No) LookupSwitch => lookup_switch();
            // What a switch goes on as, to take the case that the mode counts from this one
            TakeCase(No, No, No) Case => take_case(0);
            TakeLaterCase(No, No, No) Case => take_case(Mode::COUNT);

            // a = b[c]
            LoadByte(Out, InRef, In) Constant => load_element::<i8>();
            LoadChar(Out, InRef, In) Constant => load_element::<u16>();
            LoadShort(Out, InRef, In) Constant => load_element::<i16>();
            LoadInt(Out, InRef, In) Constant => load_element::<i32>();
            LoadLong(Out, InRef, In) Constant => load_element::<i64>();
            LoadDouble(OutDouble, InRef, In) Constant => load_element::<f64>();
            LoadRef(OutRef, InRef, In) Constant => load_element::<Object>();
            // b[a] = c
            StoreByte(In, InRef, In) Constant => store_element::<i8>();
            StoreByteOrBoolean(In, InRef, In) Constant => store_byte_or_boolean();
            StoreShort(In, InRef, In) Constant => store_element::<i16>();
            StoreInt(In, InRef, In) Constant => store_element::<i32>();
            StoreLong(In, InRef, In) Constant => store_element::<i64>();
            StoreDouble(In, InRef, InDouble) Constant => store_element::<f64>();
            StoreRef(In, InRef, InRef) Constant => store_reference(false);
            // a = b.length
            Length(Out, InRef, No) Plain => length();
            // a = b.getClass()
            ClassOf(OutRef, InRef, No) Plain => class_of();

            // a = the field at offset x of b
            GetByte(Out, InRef, No) Plain => get_field::<i8>(Relaxed);
            GetChar(Out, InRef, No) Plain => get_field::<u16>(Relaxed);
            GetShort(Out, InRef, No) Plain => get_field::<i16>(Relaxed);
            GetInt(Out, InRef, No) Plain => get_field::<i32>(Relaxed);
            GetLong(Out, InRef, No) Plain => get_field::<i64>(Relaxed);
            GetDouble(OutDouble, InRef, No) Plain => get_field::<f64>(Relaxed);
            GetRef(OutRef, InRef, No) Plain => get_field::<Object>(Relaxed);
            // the field at offset x of b = c
            PutBoolean(No, InRef, In) Store => put_field::<bool>(Relaxed);
            PutByte(No, InRef, In) Store => put_field::<i8>(Relaxed);
            PutShort(No, InRef, In) Store => put_field::<i16>(Relaxed);
            PutInt(No, InRef, In) Store => put_field::<i32>(Relaxed);
            PutLong(No, InRef, In) Store => put_field::<i64>(Relaxed);
            PutDouble(No, InRef, InDouble) Store => put_field::<f64>(Relaxed);
            PutRef(No, InRef, InRef) Store => put_field::<Object>(Relaxed);
            // the same for a volatile field (JLS 17.4.4)
            GetVolatileByte(Out, InRef, No) Plain => get_field::<i8>(SeqCst);
            GetVolatileChar(Out, InRef, No) Plain => get_field::<u16>(SeqCst);
            GetVolatileShort(Out, InRef, No) Plain => get_field::<i16>(SeqCst);
            GetVolatileInt(Out, InRef, No) Plain => get_field::<i32>(SeqCst);
            GetVolatileLong(Out, InRef, No) Plain => get_field::<i64>(SeqCst);
            GetVolatileDouble(OutDouble, InRef, No) Plain => get_field::<f64>(SeqCst);
            GetVolatileRef(OutRef, InRef, No) Plain => get_field::<Object>(SeqCst);
            PutVolatileBoolean(No, InRef, In) Store => put_field::<bool>(SeqCst);
            PutVolatileByte(No, InRef, In) Store => put_field::<i8>(SeqCst);
            PutVolatileShort(No, InRef, In) Store => put_field::<i16>(SeqCst);
            PutVolatileInt(No, InRef, In) Store => put_field::<i32>(SeqCst);
            PutVolatileLong(No, InRef, In) Store => put_field::<i64>(SeqCst);
            PutVolatileDouble(No, InRef, InDouble) Store => put_field::<f64>(SeqCst);
            PutVolatileRef(No, InRef, InRef) Store => put_field::<Object>(SeqCst);

            // a = the static at offset y of the mirror in root x
            GetStaticByte(Out, No, No) Plain => get_static::<i8>(Relaxed);
            GetStaticChar(Out, No, No) Plain => get_static::<u16>(Relaxed);
            GetStaticShort(Out, No, No) Plain => get_static::<i16>(Relaxed);
            GetStaticInt(Out, No, No) Plain => get_static::<i32>(Relaxed);
            GetStaticLong(Out, No, No) Plain => get_static::<i64>(Relaxed);
            GetStaticDouble(OutDouble, No, No) Plain => get_static::<f64>(Relaxed);
            GetStaticRef(OutRef, No, No) Plain => get_static::<Object>(Relaxed);
            // that static = b
            PutStaticBoolean(No, In, No) Plain => put_static::<bool>(Relaxed);
            PutStaticByte(No, In, No) Plain => put_static::<i8>(Relaxed);
            PutStaticShort(No, In, No) Plain => put_static::<i16>(Relaxed);
            PutStaticInt(No, In, No) Plain => put_static::<i32>(Relaxed);
            PutStaticLong(No, In, No) Plain => put_static::<i64>(Relaxed);
            PutStaticRef(No, InRef, No) Plain => put_static::<Object>(Relaxed);
            // the same for a volatile static
            GetVolatileStaticByte(Out, No, No) Plain => get_static::<i8>(SeqCst);
            GetVolatileStaticChar(Out, No, No) Plain => get_static::<u16>(SeqCst);
            GetVolatileStaticShort(Out, No, No) Plain => get_static::<i16>(SeqCst);
            GetVolatileStaticInt(Out, No, No) Plain => get_static::<i32>(SeqCst);
            GetVolatileStaticLong(Out, No, No) Plain => get_static::<i64>(SeqCst);
            GetVolatileStaticDouble(OutDouble, No, No) Plain => get_static::<f64>(SeqCst);
            GetVolatileStaticRef(OutRef, No, No) Plain => get_static::<Object>(SeqCst);
            PutVolatileStaticBoolean(No, In, No) Plain => put_static::<bool>(SeqCst);
            PutVolatileStaticByte(No, In, No) Plain => put_static::<i8>(SeqCst);
            PutVolatileStaticShort(No, In, No) Plain => put_static::<i16>(SeqCst);
            PutVolatileStaticInt(No, In, No) Plain => put_static::<i32>(SeqCst);
            PutVolatileStaticLong(No, In, No) Plain => put_static::<i64>(SeqCst);
            PutVolatileStaticRef(No, InRef, No) Plain => put_static::<Object>(SeqCst);

            // a = a new object of type x and size y
            New(OutRef, No, No) Plain => new_object();
            // a = a new array of type x, with b elements
            NewArray(OutRef, In, No) Plain => new_array();
            // a = a new array whose dimensions are this call's arguments
            NewMultiArray(Result, No, No) Call => leave(Exit::NewMultiArray);
            // throw unless b is null or of type x; a = whether b is of type x
            CheckCast(No, InRef, No) Plain => check_cast(false);
            InstanceOf(Out, InRef, No) Plain => instance_of(false);
            // What these and `StoreRef` go on as, if the test of the type takes a search
            CheckCastThoroughly(No, InRef, No) Plain => check_cast(true);
            InstanceOfThoroughly(Out, InRef, No) Plain => instance_of(true);
            StoreRefThoroughly(In, InRef, InRef) Constant => store_reference(true);
            // enter and exit b's monitor
            Lock(No, InRef, No) Plain => lock();
            Unlock(No, InRef, No) Plain => unlock();
            // the same, keeping a list of what the frame holds; throw unless that list is empty
            LockListed(No, InRef, No) Plain => leave(Exit::Listed);
            UnlockListed(No, InRef, No) Plain => leave(Exit::Listed);
            CheckUnlocked(No, No, No) Plain => leave(Exit::Listed);

            // a = the result of a call whose frame starts at slot b. The next cell lists the arguments.
            // Calls the method xy: always, if the receiver is not null, is of the guard's very type, or implements it
            CallStatic(Result, No, No) Call => call_direct(Receiver::Absent);
            CallSpecial(Result, No, No) Call => call_direct(Receiver::NonNull);
            CallCached(Result, No, No) Call => call_direct(Receiver::Guarded);
            CallChecked(Result, No, No) Call => call_direct(Receiver::Implementing);
            // The same, with the guard's root as argument c
            CallAppended(Result, No, No) Call => call_with_appendix(Receiver::Absent);
            CallAppendedSpecial(Result, No, No) Call => call_with_appendix(Receiver::NonNull);
            // Calls entry c of the receiver's vtable, or of its itable for the guard or, if that is checked, for x
            CallVirtual(Result, No, No) Call => call_virtual(Receiver::NonNull);
            CallVirtualChecked(Result, No, No) Call => call_virtual(Receiver::Implementing);
            CallInterface(Result, No, No) Call => call_interface(Receiver::NonNull);
            CallInterfaceChecked(Result, No, No) Call => call_interface(Receiver::Implementing);
            // Calls a method handle's lambda form, or the member that is argument c
            CallHandle(Result, No, No) Call => call_handle();
            CallMember(Result, No, No) Call => call_member(false);
            CallMemberVirtual(Result, No, No) Call => call_member(true);
            // Runs the intrinsic of the method xy, with no frame unless it declines
            CallLeaf(Result, No, No) Call => call_leaf(Receiver::Absent);
            CallLeafSpecial(Result, No, No) Call => call_leaf(Receiver::NonNull);
            // Do what a trivial callee would, with no frame; x is its field's offset
            InlineConstructor(Result, No, No) Call => inline_constructor();
            InlineSquareRoot(Result, No, No) Call => inline_square_root();
            InlineGetByte(Result, No, No) Call => inline_getter::<i8>(Receiver::NonNull, Relaxed);
            InlineGetInt(Result, No, No) Call => inline_getter::<i32>(Receiver::NonNull, Relaxed);
            InlineGetLong(Result, No, No) Call => inline_getter::<i64>(Receiver::NonNull, Relaxed);
            InlineGetRef(Result, No, No) Call => inline_getter::<Object>(Receiver::NonNull, Relaxed);
            InlineGetVolatileByte(Result, No, No) Call => inline_getter::<i8>(Receiver::NonNull, SeqCst);
            InlineGetVolatileInt(Result, No, No) Call => inline_getter::<i32>(Receiver::NonNull, SeqCst);
            InlineGetVolatileLong(Result, No, No) Call => inline_getter::<i64>(Receiver::NonNull, SeqCst);
            InlineGetVolatileRef(Result, No, No) Call => inline_getter::<Object>(Receiver::NonNull, SeqCst);
            CachedGetByte(Result, No, No) Call => inline_getter::<i8>(Receiver::Guarded, Relaxed);
            CachedGetInt(Result, No, No) Call => inline_getter::<i32>(Receiver::Guarded, Relaxed);
            CachedGetLong(Result, No, No) Call => inline_getter::<i64>(Receiver::Guarded, Relaxed);
            CachedGetRef(Result, No, No) Call => inline_getter::<Object>(Receiver::Guarded, Relaxed);

            // leave the method with c
            Return(No, No, In) Return => return_value(|c: i64| c);
            ReturnBoolean(No, No, In) Return => return_value(|c: i64| c & 1);
            ReturnRef(No, No, InRef) Return => return_value(|c: Object| c);
            ReturnVoid(No, No, No) End => return_void();
            // throw b
            Throw(No, InRef, No) End => leave(Exit::Throw);

            // Count y down at a method's or a loop's start; stand in for an instruction that the optimizer watches
            Count(No, No, No) Plain => count();
            Watch(No, No, No) End => leave(Exit::Watch);
            // Leave optimized code: if b is null, unless b is of the very type x, unless 0 <= b < c
            GuardNonNull(No, InRef, No) Plain => guard_non_null();
            GuardType(No, InRef, No) Plain => guard_type();
            GuardIndex(No, In, In) Plain => guard_index();
            // Leave it in any case; leave it because it has become wrong during the call before this
            Trap(No, No, No) End => leave(Exit::Trap);
            Abandon(No, No, No) End => leave(Exit::Abandon);

            // Stand in for an instruction that is not resolved, or only for its class's initializer, as opcode c
            Unresolved(No, No, No) End => leave(Exit::Resolve);
            Guarded(No, No, No) End => guarded();
            // Start a method: check room for a large frame, tell the observer, queue a finalizable receiver
            CheckStack(No, No, No) Plain => leave(Exit::CheckStack);
            Observe(No, No, No) Plain => leave(Exit::Observe);
            RegisterFinalizer(No, InRef, No) Plain => register_finalizer();
            // Show the observer the frame before a bytecode, whose operand stack is number y of the code's steps
            Step(No, No, No) Plain => leave(Exit::Step);
            // Stand in for a method's code: not yet translated, native, the intrinsic xy, the code behind that, `invokeBasic`
            EnterNew(No, No, No) End => leave(Exit::Prepare);
            EnterNative(No, No, No) End => leave(Exit::Native);
            EnterLeaf(No, No, No) Plain => enter_leaf();
            EnterBody(No, No, No) End => enter_body();
            EnterHandle(No, No, No) End => enter_handle();
            // Return to the Rust code that called into Java
            Finish(No, No, No) End => leave(Exit::Finish);
        }
    };
}

pub(crate) use operations;
