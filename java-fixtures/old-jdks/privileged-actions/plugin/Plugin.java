import java.security.*;

/** It has no permission at all. */
public class Plugin implements Runnable {
    public void run() {
        System.out.println("for the plugin " + Main.asCaller());
        System.out.println("privileged host " + Main.asHost());
        System.out.println("privileged plugin " + AccessController.doPrivileged((PrivilegedAction<Boolean>) Main::asCaller));
        AccessControlContext own = new AccessControlContext(new ProtectionDomain[] {null});
        System.out.println("in its own context " + AccessController.doPrivileged((PrivilegedAction<Boolean>) Main::asCaller, own));
        System.out.println("host within that " + AccessController.doPrivileged((PrivilegedAction<Boolean>) Main::asHost, own));
    }
}
