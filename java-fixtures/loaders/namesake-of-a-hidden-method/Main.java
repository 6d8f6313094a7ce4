// Stack traces leave out the JDK's Continuation.doYield, but not a program's method of that class and name.
public class Main {
    public static void main(String[] args) throws Exception {
        ClassLoader loader = new LocalFirstLoader("namesake", Main.class.getClassLoader());
        ((Runnable) loader.loadClass("jdk.internal.vm.Continuation").getConstructor().newInstance()).run();
    }
}
