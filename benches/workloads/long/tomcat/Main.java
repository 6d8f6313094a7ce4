import jakarta.servlet.http.*;
import java.io.IOException;
import java.net.*;
import java.util.logging.*;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** Serves requests to a client in the same process, over the loopback interface. */
public class Main {
    static final int REQUESTS = 7_000;

    public static void main(String[] args) throws Exception {
        LogManager.getLogManager().reset();
        Tomcat tomcat = new Tomcat();
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "table", new HttpServlet() {
            protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
                int n = Integer.parseInt(request.getParameter("n"));
                response.setContentType("text/html;charset=UTF-8");
                for (int row = 0; row < 20; row++) {
                    response.getWriter().append("<tr><td>" + row + "</td><td>" + n * row + "</td></tr>\n");
                }
            }
        });
        context.addServletMappingDecoded("/table", "table");
        tomcat.start();
        long bytes = 0;
        for (int n = 0; n < REQUESTS; n++) {
            URI page = URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/table?n=" + n);
            try (var body = page.toURL().openStream()) {
                bytes += body.readAllBytes().length;
            }
        }
        System.out.println(bytes);
        System.exit(0);
    }
}
