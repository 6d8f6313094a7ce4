import java.util.*;
import org.bouncycastle.crypto.*;
import org.bouncycastle.crypto.digests.*;
import org.bouncycastle.crypto.engines.*;
import org.bouncycastle.crypto.macs.*;
import org.bouncycastle.crypto.params.*;

/** Bits of ints and longs, and tables: digests and ciphers that are written in Java. */
public class Main {
    public static void main(String[] args) {
        byte[] data = new byte[300_000], out = new byte[data.length];
        new Random(1).nextBytes(data);
        for (Digest digest : List.of(new SHA1Digest(), new SHA512Digest(), new SHA3Digest(), new Blake2bDigest(), new TigerDigest(), new SM3Digest())) {
            digest.update(data, 0, data.length);
            digest.doFinal(data, 0);
        }
        KeyParameter key = new KeyParameter(data, 0, 16);
        for (BlockCipher cipher : List.of(new AESEngine(), new BlowfishEngine(), new XTEAEngine(), new TwofishEngine(), new IDEAEngine())) {
            cipher.init(true, key);
            for (int at = 0; at < data.length; at += cipher.getBlockSize()) cipher.processBlock(data, at, out, at);
        }
        StreamCipher stream = new RC4Engine();
        stream.init(true, key);
        stream.processBytes(out, 0, out.length, data, 0);
        Mac mac = new SipHash();
        mac.init(key);
        mac.update(data, 0, data.length);
        mac.doFinal(out, 0);
        System.out.println(Arrays.hashCode(out));
    }
}
