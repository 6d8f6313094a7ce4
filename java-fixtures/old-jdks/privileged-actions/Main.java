import java.io.IOException;
import java.security.*;

/** Where a permission check stops on the stack, and what doPrivileged does with exceptions. */
public class Main {
    static boolean mayRead() {
        try {
            System.getProperty("user.home");
            return true;
        } catch (SecurityException e) {
            return false;
        }
    }

    static <T> T inPlugin(String name) throws Exception {
        @SuppressWarnings("unchecked")
        T made = (T) new DirLoader("plugin", Main.class.getClassLoader()).loadClass(name).getConstructor().newInstance();
        return made;
    }

    public static boolean asHost() {
        return AccessController.doPrivileged((PrivilegedAction<Boolean>) Main::mayRead);
    }

    public static boolean asCaller() {
        return mayRead();
    }

    public static void main(String[] args) throws Exception {
        try {
            AccessController.doPrivileged((PrivilegedExceptionAction<Void>) () -> { throw new IOException("checked"); });
        } catch (PrivilegedActionException e) {
            System.out.println("wrapped " + e.getException());
        }
        try {
            AccessController.doPrivileged((PrivilegedExceptionAction<Void>) () -> { throw new IllegalStateException("unchecked"); });
        } catch (IllegalStateException e) {
            System.out.println("as it is " + e);
        }

        Runnable plugin = inPlugin("Plugin");
        ProtectionDomain own = Main.class.getProtectionDomain();
        Policy.setPolicy(new Policy() {
            @Override public boolean implies(ProtectionDomain domain, Permission permission) {
                return domain == own;
            }
        });
        System.setSecurityManager(new SecurityManager());
        System.out.println("host " + mayRead());
        plugin.run();
        AccessControlContext none = new AccessControlContext(new ProtectionDomain[] {new ProtectionDomain(null, null)});
        System.out.println("host in a context " + AccessController.doPrivileged((PrivilegedAction<Boolean>) Main::mayRead, none));
    }
}
