package dev.bellman.cli;

import dev.bellman.api.InvalidInputException;
import dev.bellman.core.event.RunInterruptedException;
import dev.bellman.core.run.Libraries;
import dev.bellman.core.run.Version;
import dev.bellman.store.Failures;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point: picks the command, and turns what goes wrong into one message and an exit status. */
@Command(
        name = "rl",
        description = "Reinforcement learning for the JVM.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Release.class,
        sortOptions = false,
        usageHelpWidth = 100)
public final class Main {
    static final int FAILED = 1;
    static final int BAD_INPUT = 2;
    static final int INTERRUPTED = 130;

    private static final List<Class<?>> COMMANDS = List.of(
            TrainCommand.class,
            ResumeCommand.class,
            EvalCommand.class,
            ExportCommand.class,
            ReportCommand.class,
            SweepCommand.class,
            ListCommand.class,
            DescribeCommand.class,
            NewCommand.class,
            CheckCommand.class,
            RomsCommand.class,
            DoctorCommand.class,
            ServeCommand.class,
            CommandLine.HelpCommand.class);

    @Option(names = "--debug", scope = ScopeType.INHERIT, description = "Print the stack trace of a failure.")
    private boolean debug;

    public static void main(String[] args) {
        if (args.length > 0
                && List.of("train", "resume", "eval", "sweep", "export").contains(args[0])) {
            Libraries.startEarly();
        }
        PrintWriter out = StandardOutput.reserve();
        PrintWriter err = new PrintWriter(System.err, true, System.err.charset());
        Interruption.exitWith(err, () -> run(out, err, args));
    }

    /** Runs one command, and returns its exit status. */
    static int run(PrintWriter out, PrintWriter err, String... args) {
        Main main = new Main();
        CommandLine command = new CommandLine(main);
        commandsFor(args).forEach(command::addSubcommand);
        command.setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler(Main::misuse)
                .setExecutionExceptionHandler((failure, _, _) -> main.fail(failure, err));
        try {
            return command.execute(args);
        } catch (OutOfMemoryError | LinkageError | StackOverflowError e) {
            return main.fail(e, err);
        } finally {
            out.flush();
            err.flush();
        }
    }

    /** Reading a command's options takes time, so only the one that is named is read. */
    private static List<Class<?>> commandsFor(String[] args) {
        return COMMANDS.stream()
                .filter(type -> args.length > 0
                        && type != CommandLine.HelpCommand.class
                        && type.getAnnotation(Command.class).name().equals(args[0]))
                .findFirst()
                .<List<Class<?>>>map(List::of)
                .orElse(COMMANDS);
    }

    private static int misuse(CommandLine.ParameterException failure, String[] args) {
        CommandLine command = failure.getCommandLine();
        if (args.length == 0) {
            command.usage(command.getErr());
            return BAD_INPUT;
        }
        command.getErr().println("rl: " + failure.getMessage());
        CommandLine.UnmatchedArgumentException.printSuggestions(failure, command.getErr());
        command.getErr().println("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
        return BAD_INPUT;
    }

    private int fail(Throwable failure, PrintWriter err) {
        err.println("rl: " + Failures.describe(failure));
        if (debug) {
            failure.printStackTrace(err);
        }
        return switch (failure) {
            case InvalidInputException _ -> BAD_INPUT;
            case RunInterruptedException _ -> INTERRUPTED;
            default -> FAILED;
        };
    }

    static final class Release implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Bellman " + Version.current()};
        }
    }
}
