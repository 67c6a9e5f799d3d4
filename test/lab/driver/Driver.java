import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.UndeclaredThrowableException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * Runs a ResourceManager and takes a command a line from standard input.
 * It answers its own start and each command with any number of rows, and then a line that has "end".
 */
public final class Driver {
  private Driver() {}

  public static void main(String[] arguments) throws Exception {
    PrintStream replies = System.out;
    System.setOut(System.err);
    BlockingQueue<String> commands = new LinkedBlockingQueue<>();
    new Thread(() -> readUntilParentEnds(commands), "commands").start();

    Cluster cluster = null;
    try {
      Manager manager = new Manager();
      manager.init(new YarnConfiguration());
      manager.start();
      cluster = new Cluster(manager);
      end(replies, "");
    } catch (Throwable refusal) {
      end(replies, describe(refusal));
      Runtime.getRuntime().halt(1);
    }
    while (true) {
      try {
        for (Fields row : cluster.run(Fields.decode(commands.take()))) {
          replies.println(row.encode());
        }
        end(replies, "");
      } catch (Throwable refusal) {
        end(replies, describe(refusal));
      }
    }
  }

  /** Has a thread of its own, so that the JVM ends with its parent even in the middle of a command. */
  private static void readUntilParentEnds(BlockingQueue<String> commands) {
    try (BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
      input.lines().forEach(commands::add);
    } catch (IOException broken) {
      broken.printStackTrace();
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  private static void end(PrintStream replies, String error) throws IOException {
    replies.println(new Fields().with("end", error).encode());
    replies.flush();
  }

  /** Joins the messages of a failure and its causes, of which Hadoop's wrappers repeat many. */
  private static String describe(Throwable failure) {
    failure.printStackTrace();
    String description = "";
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (!(cause instanceof UndeclaredThrowableException) && !description.contains(cause.toString())) {
        description += (description.isEmpty() ? "" : ": ") + cause;
      }
    }
    return description;
  }
}
