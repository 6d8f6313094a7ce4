import java.lang.management.ManagementFactory;
import java.util.*;
import javax.management.*;

public class Main {
    static final MBeanServer SERVER = ManagementFactory.getPlatformMBeanServer();

    static String run(ObjectName bean, String command, String... arguments) throws Exception {
        return (String) SERVER.invoke(bean, command, new Object[] { arguments }, new String[] { String[].class.getName() });
    }

    public static void main(String[] args) throws Exception {
        ObjectName bean = new ObjectName("com.sun.management:type=DiagnosticCommand");
        System.out.println(run(bean, "threadPrint", "-l").contains("\tat Main.main(Main.java:14)"));
        System.out.println(run(bean, "gcClassHistogram").contains("java.lang.String"));
        System.out.println(((String) SERVER.invoke(bean, "vmSystemProperties", null, null)).contains("java.home="));
        try {
            run(bean, "threadPrint", "-wrong");
        } catch (RuntimeMBeanException e) {
            System.out.println(e.getCause());
        }

        Map<String, Descriptor> operations = new HashMap<>();
        for (MBeanOperationInfo operation : SERVER.getMBeanInfo(bean).getOperations()) operations.put(operation.getName(), operation.getDescriptor());
        System.out.println(operations.containsKey("gcRun") + " " + operations.containsKey("gcHeapDump"));
        for (String[] which : new String[][] { { "threadPrint", "-l" }, { "vmSetFlag", "string value" } }) {
            Descriptor argument = (Descriptor) ((Descriptor) operations.get(which[0]).getFieldValue("dcmd.arguments")).getFieldValue(which[1]);
            System.out.println(List.of(argument.getFieldValues("dcmd.arg.type", "dcmd.arg.isOption", "dcmd.arg.isMandatory", "dcmd.arg.position")));
        }
    }
}
