// Nominal descriptors, first reached through a primitive type. On JDK 25 that enters a cycle of the JDK's initializers.
import java.lang.constant.*;
import java.util.function.Function;

public class Main {
    public static void main(String[] args) {
        Function<String, ClassDesc> parse = ClassDesc::ofDescriptor;
        System.out.println(parse.apply("I").displayName());
        System.out.println(MethodTypeDesc.of(ConstantDescs.CD_void, parse.apply("[J")).displayDescriptor());
    }
}
