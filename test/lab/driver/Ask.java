import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;

/** One request of an application. Each has a priority of its own, so that no two are merged. */
final class Ask {
  final long runMillis;
  int outstanding;
  /** Whether the ResourceManager has yet to be told the outstanding number. */
  boolean unsent;
  private final int count;
  private final Priority priority;
  private final Resource size;
  private final String label;
  /** The only host or rack on which the containers may start, or empty. */
  private final String location;

  Ask(int priority, Fields command) {
    this.priority = Priority.newInstance(priority);
    this.size = command.amounts();
    this.label = command.text("label").isEmpty() ? null : command.text("label");
    this.location = command.text("location");
    this.runMillis = command.number("runs");
    this.count = (int) command.number("count");
    restart();
  }

  void restart() {
    outstanding = count;
    unsent = true;
  }

  /** Strict locality is asked for as AMRMClient does: each level above the location does not relax it. */
  List<ResourceRequest> requests() {
    List<ResourceRequest> requests = new ArrayList<>();
    if (!location.isEmpty()) {
      requests.add(ResourceRequest.newInstance(priority, location, size, outstanding, true));
    }
    if (!location.isEmpty() && !location.startsWith("/")) {
      requests.add(ResourceRequest.newInstance(priority, "/default-rack", size, outstanding, false));
    }
    requests.add(request());
    return requests;
  }

  private ResourceRequest request() {
    return ResourceRequest.newInstance(priority, ResourceRequest.ANY, size, outstanding, location.isEmpty(), label);
  }
}
