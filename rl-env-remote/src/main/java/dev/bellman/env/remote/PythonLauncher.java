package dev.bellman.env.remote;

import dev.bellman.api.BellmanException;
import dev.bellman.api.InvalidInputException;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Map;

/** Starts the Python worker, which Python imports straight from this module's jar. */
final class PythonLauncher {
    private static final String VARIABLE = "BELLMAN_PYTHON";
    private static final String PROGRAM =
            "import sys; sys.path.insert(0, sys.argv.pop()); import bellman_gym_worker; bellman_gym_worker.main()";

    /** Copies run side by side and must repeat their episodes, so each has one thread and fixed hashes, unless the user says otherwise. */
    private static final Map<String, String> DEFAULTS = Map.of(
            "OMP_NUM_THREADS", "1",
            "PYTHONHASHSEED", "0",
            "PYTHONUNBUFFERED", "1",
            "PYGAME_HIDE_SUPPORT_PROMPT", "1",
            "SDL_AUDIODRIVER", "dummy");

    private PythonLauncher() {}

    static String interpreter() {
        String named = System.getenv().getOrDefault(VARIABLE, "");
        return named.isBlank() ? "python3" : named;
    }

    static Connection start(String interpreter) {
        try {
            Path jar = Path.of(
                    PythonLauncher.class
                                    .getResource("/bellman_gym_worker.py")
                                    .toURI()
                                    .toString()
                                    .startsWith("jar:")
                            ? PythonLauncher.class
                                    .getProtectionDomain()
                                    .getCodeSource()
                                    .getLocation()
                                    .toURI()
                            : PythonLauncher.class
                                    .getResource("/bellman_gym_worker.py")
                                    .toURI()
                                    .resolve("."));
            ProcessBuilder builder = new ProcessBuilder(interpreter, "-c", PROGRAM, jar.toString());
            DEFAULTS.forEach(builder.environment()::putIfAbsent);
            return new ProcessConnection(builder);
        } catch (IOException e) {
            throw new InvalidInputException(
                    "gym needs Python, and cannot run " + interpreter + ". Set " + VARIABLE
                            + " to an interpreter that has gymnasium and pyarrow.",
                    e);
        } catch (URISyntaxException e) {
            throw new BellmanException("Cannot find the Python worker in rl-env-remote's jar", e);
        }
    }
}
