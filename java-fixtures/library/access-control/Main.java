import java.io.FilePermission;
import java.security.*;

/** Permission checks see the protection domains on the stack, and the context given to doPrivileged. */
@SuppressWarnings("removal")
public class Main {
    public static void main(String[] args) {
        // From JDK 24 every check fails.
        boolean inspectsStack = Runtime.version().feature() < 24;
        Permission ownFolder = new FilePermission(Main.class.getProtectionDomain().getCodeSource().getLocation().getPath() + "Main.class", "read");
        AccessControlContext nothing = new AccessControlContext(new ProtectionDomain[] {new ProtectionDomain(null, null)});
        PrivilegedAction<Boolean> restricted = () -> {
            System.gc();
            return allowed(ownFolder);
        };
        System.out.println((allowed(ownFolder) == inspectsStack) + " " + allowed(new AllPermission()) + " " + AccessController.doPrivileged(restricted, nothing));
    }

    static boolean allowed(Permission permission) {
        try {
            AccessController.checkPermission(permission);
            return true;
        } catch (AccessControlException e) {
            return false;
        }
    }
}
