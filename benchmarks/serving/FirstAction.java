import dev.bellman.runtime.PortablePolicy;
import java.nio.file.Path;

/** Takes one action, and prints the time of day in milliseconds. */
public final class FirstAction {
    private FirstAction() {}

    public static void main(String[] args) {
        PortablePolicy.load(Path.of(args[0]), float[].class, Integer.class).act(new float[4]);
        System.out.println(System.currentTimeMillis());
    }
}
