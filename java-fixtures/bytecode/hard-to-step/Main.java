import static org.objectweb.asm.Opcodes.*;

/** Frames that hold values which the code never reads again. A trace shows those, so the collector must know of them. */
public class Main extends Assembler {
    static Object garbage;

    /** Moves every object, and fills the place where it was. */
    public static void collect() {
        System.gc();
        garbage = new long[1 << 16];
    }

    public static Object fresh() {
        return new StringBuilder("fre").append("sh").toString();
    }

    static Gen run(String name, int version, int maxStack, String code) {
        return new Gen(version, ACC_PUBLIC, name, OBJECT).method(PUBLIC_STATIC, "run()I", maxStack, 3, code);
    }

    public static void main(String[] args) {
        String fresh = "invokestatic Main fresh ()Ljava/lang/Object;; ", collect = "invokestatic Main collect ()V; ";
        String zero = "invokestatic Main zero ()I; ";
        show("dropped", run("odd/Dropped", VERSION, 2, fresh + collect + "pop; iconst_1; ireturn"));
        show("unusable", run("odd/Unusable", VERSION, 2, zero + "ifne join; " + fresh + "astore 0; join: frame; " + collect + "iconst_2; ireturn"));
        show("mixed", run("odd/Mixed", VERSION, 2, zero + "ifeq number; " + fresh + "goto join; number: frame; sipush 4096; "
                + "join: frame / top; " + collect + "iconst_3; ireturn"));
        show("subroutine", run("odd/Subroutine", V1_4, 2, "jsr body; iconst_4; ireturn; body: astore 1; " + collect + "ret 1"));
        show("halved", run("odd/Halved", VERSION, 2, "lconst_1; lstore 0; iconst_5; istore 1; iload 1; ireturn"));
        show("deep", run("odd/Deep", VERSION, 5000, "iconst_0; ".repeat(4999) + "bipush 6; ireturn"));
        show("wide", new Gen(VERSION, ACC_PUBLIC, "odd/Wide", OBJECT).method(PUBLIC_STATIC, "run()I", 1, 1025, "bipush 7; ireturn"));
    }

    public static int zero() {
        return 0;
    }
}
