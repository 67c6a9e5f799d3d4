import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;

/** One request of an application. Each has a priority of its own, so that no two are merged. */
final class Ask {
  final long runMillis;
  int outstanding;
  /** Whether the ResourceManager has yet to be told the outstanding number. */
  boolean unsent = true;
  private final Priority priority;
  private final Resource size;
  private final String label;

  Ask(int priority, Fields command) {
    this.priority = Priority.newInstance(priority);
    this.size = command.amounts();
    this.label = command.text("label").isEmpty() ? null : command.text("label");
    this.runMillis = command.number("runs");
    this.outstanding = (int) command.number("count");
  }

  ResourceRequest request() {
    return ResourceRequest.newInstance(priority, ResourceRequest.ANY, size, outstanding, true, label);
  }
}
