import java.io.*;
import java.net.*;
import java.util.zip.*;

/** JDK 8's C libraries reach sockets and files through the VM. */
public class Main {
    public static void main(String[] args) throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket server = new ServerSocket(0, 1, loopback); Socket client = new Socket()) {
            server.setSoTimeout(50);
            try {
                server.accept();
            } catch (SocketTimeoutException e) {
                System.out.println("nobody came");
            }
            server.setSoTimeout(0);
            client.connect(server.getLocalSocketAddress(), 30_000);
            client.setTcpNoDelay(true);
            try (Socket served = server.accept()) {
                client.getOutputStream().write(new byte[] {1, 2, 3});
                client.shutdownOutput();
                InputStream in = served.getInputStream();
                System.out.println(in.read() + " " + in.available() + " " + in.skip(2) + " " + in.read());
                System.out.println(client.getTcpNoDelay() + " " + (served.getPort() == client.getLocalPort()));
            }
        }
        try (DatagramSocket socket = new DatagramSocket(0, loopback)) {
            socket.connect(socket.getLocalSocketAddress());
            socket.send(new DatagramPacket(new byte[] {7}, 1));
            DatagramPacket packet = new DatagramPacket(new byte[4], 4);
            socket.receive(packet);
            System.out.println(packet.getLength() + " " + packet.getData()[0]);
        }

        File file = new File("a.zip");
        try (ZipOutputStream zip = new ZipOutputStream(new FileOutputStream(file))) {
            zip.putNextEntry(new ZipEntry("text"));
            zip.write("packed\n".getBytes());
        }
        try (ZipFile zip = new ZipFile(file, ZipFile.OPEN_READ | ZipFile.OPEN_DELETE)) {
            System.out.println(new BufferedReader(new InputStreamReader(zip.getInputStream(zip.getEntry("text")))).readLine() + " " + file.exists());
        }
        try {
            new ZipFile(".");
        } catch (IOException e) {
            System.out.println(e);
        }
    }
}
