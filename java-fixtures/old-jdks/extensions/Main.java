import java.lang.management.*;
import java.math.BigInteger;
import java.security.*;
import java.util.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;
import javax.management.ObjectName;
import javax.script.*;

/** The parts of the library that JDK 8 keeps in lib/ext, or under other names. Nashorn leans on method handles. */
public class Main {
    public static void main(String[] args) throws Exception {
        ScriptEngine script = new ScriptEngineManager().getEngineByName("nashorn");
        System.out.println(script.eval("function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2) } [5, 20].map(fib).join('+') + new java.util.Date(7).time"));

        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"), new GCMParameterSpec(128, new byte[12]));
        System.out.println(new BigInteger(1, MessageDigest.getInstance("SHA-256").digest(cipher.doFinal(new byte[1000]))).toString(16));
        KeyPair keys = KeyPairGenerator.getInstance("EC").generateKeyPair();
        Signature signature = Signature.getInstance("SHA256withECDSA");
        signature.initSign(keys.getPrivate());
        byte[] signed = signature.sign();
        signature.initVerify(keys.getPublic());
        System.out.println(signature.verify(signed) + " " + String.format(Locale.GERMANY, "%,.1f", 1234.5));

        System.gc();
        System.out.println(ManagementFactory.getPlatformMXBean(com.sun.management.HotSpotDiagnosticMXBean.class).getVMOption("HeapDumpOnOutOfMemoryError").getValue());
        System.out.println(ManagementFactory.getPlatformMXBeans(com.sun.management.GarbageCollectorMXBean.class).stream().anyMatch(bean -> bean.getLastGcInfo() != null));
        System.out.println(Arrays.stream(ManagementFactory.getThreadMXBean().dumpAllThreads(true, true)).anyMatch(info -> info.getThreadName().equals("main")));
        System.out.println(((com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime() > 0);
        Object dump = ManagementFactory.getPlatformMBeanServer().invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"),
            "threadPrint", new Object[] {null}, new String[] {String[].class.getName()});
        System.out.println(dump.toString().contains("at Main.main("));
    }
}
