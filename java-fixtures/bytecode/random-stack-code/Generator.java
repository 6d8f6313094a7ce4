import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Type.*;

import java.util.*;
import org.objectweb.asm.*;

/** Writes the class T, in a version that needs no stack maps, and follows the types on the stack of its method run. */
class Generator {
    static final Type STRING = getType(String.class);
    static final List<Type> TYPES = List.of(INT_TYPE, LONG_TYPE, FLOAT_TYPE, DOUBLE_TYPE, STRING);
    static final long[] NUMBERS = {0, 1, -1, 2, 3, 7, 31, 64, 1000, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 40 | 5};
    /** Each type has this many locals, of two slots each, and then one for an array. */
    static final int LOCALS = 2;
    /** An opcode, the words that it pops, and which of them it pushes. */
    static final int[][] SHUFFLES = {
        {POP, 1}, {POP2, 2}, {SWAP, 2, 1, 0}, {DUP, 1, 0, 0}, {DUP_X1, 2, 1, 0, 1}, {DUP_X2, 3, 2, 0, 1, 2},
        {DUP2, 2, 0, 1, 0, 1}, {DUP2_X1, 3, 1, 2, 0, 1, 2}, {DUP2_X2, 4, 2, 3, 0, 1, 2, 3},
    };

    final Random random;
    final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    final MethodVisitor code;
    List<Type> stack = new ArrayList<>();
    int callees;

    Generator(int seed) {
        random = new Random(seed * 0x9e3779b97f4a7c15L);
        writer.visit(V1_5, ACC_PUBLIC, "T", null, "java/lang/Object", null);
        code = writer.visitMethod(ACC_PUBLIC, "run", "()V", null, null);
    }

    byte[] generate() {
        MethodVisitor constructor = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
        constructor.visitVarInsn(ALOAD, 0);
        constructor.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
        constructor.visitInsn(RETURN);
        constructor.visitMaxs(0, 0);
        for (Type type : TYPES) {
            writer.visitField(0, "field", type.getDescriptor(), null, null);
            writer.visitField(ACC_STATIC, "shared", type.getDescriptor(), null, null);
            for (int number = 0; number < LOCALS; number++) {
                constant(type);
                code.visitVarInsn(pop().getOpcode(ISTORE), local(type, number));
            }
            code.visitInsn(ICONST_4);
            if (type == STRING) code.visitTypeInsn(ANEWARRAY, "java/lang/String");
            else code.visitIntInsn(NEWARRAY, new int[] {T_INT, T_LONG, T_FLOAT, T_DOUBLE}[TYPES.indexOf(type)]);
            code.visitVarInsn(ASTORE, local(type, LOCALS));
        }
        for (int part = 0; part < 3; part++) guarded(3);
        for (Type type : TYPES) for (int number = 0; number < LOCALS; number++) load(type, number);
        reach(List.of());
        code.visitInsn(RETURN);
        code.visitMaxs(0, 0);
        return writer.toByteArray();
    }

    int local(Type type, int number) { return 1 + 2 * (TYPES.indexOf(type) * (LOCALS + 1) + number); }
    Type anyType() { return TYPES.get(random.nextInt(TYPES.size())); }
    Type top(int depth) { return stack.size() > depth ? stack.get(stack.size() - 1 - depth) : null; }
    Type pop() { return stack.remove(stack.size() - 1); }
    int oneOf(int... choices) { return choices[random.nextInt(choices.length)]; }

    void steps(int depth) {
        for (int count = random.nextInt(12); count > 0; count--) step(depth);
    }

    void step(int depth) {
        if (stack.isEmpty()) value(anyType());
        if (stack.size() > 9) fold();
        switch (random.nextInt(depth > 0 ? 22 : 18)) {
            case 0, 1, 2 -> value(random.nextBoolean() ? top(0) : anyType());
            case 3, 4 -> code.visitVarInsn(top(0).getOpcode(ISTORE), local(pop(), random.nextInt(LOCALS)));
            case 5 -> code.visitIincInsn(local(INT_TYPE, random.nextInt(LOCALS)), oneOf(1, -1, 300));
            case 6, 7, 8, 9 -> shuffle();
            case 10, 11, 12 -> compute();
            case 13 -> convert();
            case 14 -> storeInHeap();
            case 15 -> call();
            case 16 -> fold();
            case 17 -> element();
            case 18 -> choice(depth - 1);
            case 19 -> loop(depth - 1);
            case 20 -> cases(depth - 1);
            default -> guarded(depth - 1);
        }
    }

    void value(Type type) {
        switch (random.nextInt(6)) {
            case 0, 1 -> constant(type);
            case 2 -> {
                boolean shared = random.nextBoolean();
                if (!shared) code.visitVarInsn(ALOAD, 0);
                code.visitFieldInsn(shared ? GETSTATIC : GETFIELD, "T", shared ? "shared" : "field", type.getDescriptor());
                stack.add(type);
            }
            default -> load(type, random.nextInt(LOCALS));
        }
    }

    void load(Type type, int number) {
        code.visitVarInsn(type.getOpcode(ILOAD), local(type, number));
        stack.add(type);
    }

    void constant(Type type) {
        long number = NUMBERS[random.nextInt(NUMBERS.length)];
        double real = number == 31 ? Double.NaN : number / 2.0;
        Object[] constants = {(int) number, number, (float) real, real, "s" + number};
        if (type == STRING && number == 0) code.visitInsn(ACONST_NULL);
        else code.visitLdcInsn(constants[TYPES.indexOf(type)]);
        stack.add(type);
    }

    void fold() {
        code.visitMethodInsn(INVOKESTATIC, "Main", "fold", getMethodDescriptor(VOID_TYPE, pop()), false);
    }

    /** Makes the stack hold these types, keeping the values that already fit. */
    void reach(List<Type> types) {
        while (stack.size() > types.size() || !stack.equals(types.subList(0, stack.size()))) fold();
        while (stack.size() < types.size()) value(types.get(stack.size()));
    }

    /** Emits a shuffle unless it would split a long or a double, whose upper word is null here. */
    void shuffle() {
        int[] shuffle = SHUFFLES[random.nextInt(SHUFFLES.length)];
        List<Type> words = new ArrayList<>();
        for (Type type : stack) words.addAll(Arrays.asList(type, null).subList(0, type.getSize()));
        int bottom = words.size() - shuffle[1];
        if (bottom < 0 || words.get(bottom) == null || shuffle.length > 2 && words.get(bottom + shuffle[2]) == null) return;
        List<Type> after = new ArrayList<>(words.subList(0, bottom));
        for (int place = 2; place < shuffle.length; place++) after.add(words.get(bottom + shuffle[place]));
        after.removeIf(Objects::isNull);
        stack = after;
        code.visitInsn(shuffle[0]);
    }

    void compute() {
        Type type = top(0);
        boolean integral = type == INT_TYPE || type == LONG_TYPE;
        if (integral && random.nextInt(5) == 0) {
            value(INT_TYPE);
            code.visitInsn(type.getOpcode(oneOf(ISHL, ISHR, IUSHR)));
        } else {
            if (top(1) != type) value(type);
            if (type == STRING) code.visitMethodInsn(INVOKEVIRTUAL, "java/lang/String", "compareTo", "(Ljava/lang/String;)I", false);
            else code.visitInsn(type.getOpcode(integral ? oneOf(IADD, ISUB, IMUL, IDIV, IREM, IAND, IOR, IXOR) : oneOf(IADD, ISUB, IMUL, IDIV)));
        }
        pop();
        if (type == STRING) stack.set(stack.size() - 1, INT_TYPE);
    }

    void convert() {
        Type from = pop(), to = anyType();
        int source = TYPES.indexOf(from), target = TYPES.indexOf(to);
        if (from == STRING) {
            to = to == STRING ? STRING : INT_TYPE;
            code.visitTypeInsn(to == STRING ? CHECKCAST : INSTANCEOF, "java/lang/String");
        } else if (to == STRING) {
            code.visitMethodInsn(INVOKESTATIC, "Main", "text", getMethodDescriptor(STRING, from), false);
        } else if (from == to) {
            code.visitInsn(from == INT_TYPE ? oneOf(INEG, I2B, I2C, I2S) : from.getOpcode(INEG));
        } else {
            code.visitInsn(I2L + 3 * source + (target > source ? target - 1 : target));
        }
        stack.add(to);
    }

    /** Puts a word that was just pushed under the value on top. */
    void tuck() {
        code.visitInsn(top(0).getSize() == 1 ? DUP_X1 : DUP_X2);
        code.visitInsn(POP);
    }

    void storeInHeap() {
        String descriptor = top(0).getDescriptor();
        switch (random.nextInt(3)) {
            case 0 -> code.visitFieldInsn(PUTSTATIC, "T", "shared", descriptor);
            case 1 -> {
                code.visitVarInsn(ALOAD, 0);
                tuck();
                code.visitFieldInsn(PUTFIELD, "T", "field", descriptor);
            }
            default -> {
                code.visitVarInsn(ALOAD, local(top(0), LOCALS));
                tuck();
                code.visitIntInsn(BIPUSH, random.nextInt(9) / 2);
                tuck();
                code.visitInsn(top(0).getOpcode(IASTORE));
            }
        }
        pop();
    }

    void element() {
        if (top(0) != INT_TYPE) value(INT_TYPE);
        Type type = anyType();
        code.visitIntInsn(BIPUSH, oneOf(3, 3, 3, 7));
        code.visitInsn(IAND);
        code.visitVarInsn(ALOAD, local(type, LOCALS));
        code.visitInsn(SWAP);
        code.visitInsn(type.getOpcode(IALOAD));
        stack.set(stack.size() - 1, type);
    }

    /** Passes some of the stack to a new method, which folds its arguments and returns one of them. */
    void call() {
        List<Type> passed = stack.subList(random.nextInt(stack.size()), stack.size());
        int returned = random.nextInt(passed.size()), slot = 0, returnedSlot = 0;
        Type result = passed.get(returned);
        String name = "callee" + callees++, descriptor = getMethodDescriptor(result, passed.toArray(Type[]::new));
        MethodVisitor callee = writer.visitMethod(ACC_STATIC, name, descriptor, null, null);
        for (Type type : passed) {
            if (returned-- == 0) returnedSlot = slot;
            callee.visitVarInsn(type.getOpcode(ILOAD), slot);
            callee.visitMethodInsn(INVOKESTATIC, "Main", "fold", getMethodDescriptor(VOID_TYPE, type), false);
            slot += type.getSize();
        }
        callee.visitVarInsn(result.getOpcode(ILOAD), returnedSlot);
        callee.visitInsn(result.getOpcode(IRETURN));
        callee.visitMaxs(0, 0);
        code.visitMethodInsn(INVOKESTATIC, "T", name, descriptor, false);
        passed.clear();
        stack.add(result);
    }

    /** Pops two values, or perhaps one, and jumps if they pass some test. */
    void test(Label target, boolean two) {
        Type type = top(0);
        boolean single = !two && (type == INT_TYPE || type == STRING) && random.nextBoolean();
        if (!single && top(1) != type) value(type);
        if (!single) pop();
        pop();
        if (type == LONG_TYPE) code.visitInsn(LCMP);
        if (type == FLOAT_TYPE) code.visitInsn(oneOf(FCMPL, FCMPG));
        if (type == DOUBLE_TYPE) code.visitInsn(oneOf(DCMPL, DCMPG));
        if (type == STRING) code.visitJumpInsn(single ? oneOf(IFNULL, IFNONNULL) : oneOf(IF_ACMPEQ, IF_ACMPNE), target);
        else code.visitJumpInsn((type == INT_TYPE && !single ? IF_ICMPEQ : IFEQ) + random.nextInt(6), target);
    }

    /** Code at each label, starting from the present stack; all of it ends with the same types. */
    void alternatives(int depth, Label... starts) {
        List<Type> before = List.copyOf(stack), after = null;
        Label end = new Label();
        for (Label start : starts) {
            code.visitLabel(start);
            stack = new ArrayList<>(before);
            steps(depth);
            if (after == null) after = List.copyOf(stack);
            reach(after);
            code.visitJumpInsn(GOTO, end);
        }
        code.visitLabel(end);
    }

    void choice(int depth) {
        Label taken = new Label();
        test(taken, false);
        if (random.nextBoolean()) {
            alternatives(depth, new Label(), taken);
        } else {
            balanced(depth);
            code.visitLabel(taken);
        }
    }

    void cases(int depth) {
        if (top(0) != INT_TYPE) value(INT_TYPE);
        pop();
        Label[] labels = {new Label(), new Label(), new Label()};
        if (random.nextBoolean()) code.visitTableSwitchInsn(0, 2, labels[0], labels[1], labels[2], labels[1]);
        else code.visitLookupSwitchInsn(labels[0], new int[] {-1, 1, 7}, new Label[] {labels[1], labels[2], labels[1]});
        alternatives(depth, labels);
    }

    /** Steps that leave the stack's types as they were. */
    void balanced(int depth) {
        List<Type> before = List.copyOf(stack);
        steps(depth);
        reach(before);
    }

    /** A loop that tests at its end, and perhaps at its start. */
    void loop(int depth) {
        Label head = new Label(), end = new Label();
        code.visitLabel(head);
        if (random.nextBoolean()) {
            value(anyType());
            value(top(0));
            test(end, true);
        }
        balanced(depth);
        code.visitMethodInsn(INVOKESTATIC, "Main", "tick", "()I", false);
        code.visitJumpInsn(IFEQ, end);
        if (random.nextBoolean()) code.visitIincInsn(local(INT_TYPE, 0), 1);
        code.visitJumpInsn(GOTO, head);
        code.visitLabel(end);
    }

    /** Steps with a handler, which builds a stack of the same types as they leave. */
    void guarded(int depth) {
        Label start = new Label(), handler = new Label(), end = new Label();
        code.visitLabel(start);
        step(depth);
        steps(depth);
        steps(depth);
        code.visitJumpInsn(GOTO, end);
        code.visitLabel(handler);
        // Declared last, so that inner handlers come first in the table.
        code.visitTryCatchBlock(start, handler, handler, "java/lang/RuntimeException");
        List<Type> after = stack;
        stack = new ArrayList<>();
        code.visitInsn(POP);
        steps(0);
        reach(after);
        code.visitLabel(end);
    }
}
