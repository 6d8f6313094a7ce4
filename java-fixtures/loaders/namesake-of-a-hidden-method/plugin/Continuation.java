package jdk.internal.vm;

public class Continuation implements Runnable {
    @Override
    public void run() {
        doYield();
    }

    static void doYield() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            System.out.println(frame.getClassName() + "." + frame.getMethodName());
        }
    }
}
