import java.awt.image.BufferedImage;
import java.io.*;
import java.nio.file.*;
import java.security.*;
import java.text.*;
import java.time.*;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;
import javax.xml.xpath.XPathFactory;
import org.xml.sax.InputSource;

/** One use each of the parts of the JDK that have natives, providers or data of their own. */
public class Main {
    public static void main(String[] args) throws Exception {
        byte[] text = "minijvm".repeat(50).getBytes();
        System.out.println(HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text)));
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"), new GCMParameterSpec(128, new byte[12]));
        System.out.println(Base64.getEncoder().encodeToString(cipher.doFinal(text, 0, 8)));
        System.out.println(UUID.randomUUID().version());

        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(text);
        }
        System.out.println(Arrays.equals(text, new GZIPInputStream(new ByteArrayInputStream(zipped.toByteArray())).readAllBytes()));
        try (var zip = FileSystems.newFileSystem(Path.of("a.zip"), Map.of("create", "true"))) {
            Files.write(zip.getPath("entry"), text);
        }
        try (ZipFile zip = new ZipFile("a.zip")) {
            System.out.println(zip.getEntry("entry").getCrc());
        }

        System.out.println(Instant.EPOCH.atZone(ZoneId.of("Asia/Tokyo")) + " " + NumberFormat.getInstance(Locale.GERMANY).format(1234.5));
        System.out.println(Arrays.toString("\u65e5\u672c".getBytes("EUC-JP")));
        System.out.println(XPathFactory.newInstance().newXPath().evaluate("sum(//b)", new InputSource(new StringReader("<a><b>2</b><b>3</b></a>"))));
        System.out.println(java.util.logging.Logger.getLogger("a.b").getParent().getLevel() + " " + java.sql.Date.valueOf("2020-02-29"));
        System.out.println(Object.class.getResource("Object.class") + " " + Object.class.getResourceAsStream("Object.class").read());
        System.out.println(ProcessHandle.current().isAlive());

        BufferedImage image = new BufferedImage(2, 2, BufferedImage.TYPE_INT_RGB);
        image.setRGB(1, 1, 0x123456);
        javax.imageio.ImageIO.write(image, "png", new File("a.png"));
        System.out.println(Integer.toHexString(javax.imageio.ImageIO.read(new File("a.png")).getRGB(1, 1)));
    }
}
