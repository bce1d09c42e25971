package dev.bellman.env.remote;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Two ends of a socket prove to each other that they hold the run's secret, without sending it. It needs the JDK alone, as it runs in Spark's JVMs too. */
public final class Handshake {
    /** The trainer sends this to have a worker started, and the executor sends it back once that is done. */
    public static final int START = 1;

    private static final int BYTES = 32;
    private static final int TIMEOUT_MILLIS = 30_000;
    private static final String ALGORITHM = "HmacSHA256";
    private static final SecureRandom RANDOM = new SecureRandom();

    private Handshake() {}

    static byte[] randomBytes() {
        byte[] bytes = new byte[BYTES];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    /** Throws if the other end does not hold the secret. The trainer proves nothing to one that does not. */
    public static void perform(Socket socket, byte[] secret, boolean trainer) throws IOException {
        socket.setTcpNoDelay(true);
        socket.setKeepAlive(true);
        socket.setSoTimeout(TIMEOUT_MILLIS);
        InputStream input = socket.getInputStream();
        OutputStream output = socket.getOutputStream();
        byte[] own = randomBytes();
        output.write(own);
        byte[] other = input.readNBytes(BYTES);
        if (!trainer) {
            output.write(proof(secret, false, other, own));
        }
        if (!MessageDigest.isEqual(input.readNBytes(BYTES), proof(secret, !trainer, own, other))) {
            throw new IOException("The other end does not hold the run's secret");
        }
        if (trainer) {
            output.write(proof(secret, true, other, own));
        }
        socket.setSoTimeout(0);
    }

    private static byte[] proof(byte[] secret, boolean byTrainer, byte[] challenge, byte[] own) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(secret, ALGORITHM));
            mac.update((byte) (byTrainer ? 1 : 0));
            mac.update(challenge);
            return mac.doFinal(own);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has " + ALGORITHM, e);
        }
    }
}
