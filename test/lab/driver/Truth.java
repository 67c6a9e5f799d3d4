import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.Queue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplication;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;

/** Lists the scheduler's own nodes, containers and requests. Only the rows of kind booked are running totals. */
final class Truth {
  private final Manager manager;
  private final Map<ApplicationId, String> names;
  private final Map<NodeId, Node> nodes;
  /** The scheduler forgets a container when it ends. These have since the last reading. */
  private final BlockingQueue<RMContainer> ends = new LinkedBlockingQueue<>();

  Truth(Manager manager, Map<ApplicationId, String> names, Map<NodeId, Node> nodes) {
    this.manager = manager;
    this.names = names;
    this.nodes = nodes;
  }

  List<Fields> read() throws ReflectiveOperationException {
    List<Fields> rows = new ArrayList<>();
    nodes.values().forEach(node -> addNode(node, rows));
    Collection<? extends SchedulerApplication<?>> applications = scheduler().getSchedulerApplications().values();
    for (SchedulerApplication<?> application : applications) {
      if (application.getCurrentAppAttempt() != null) {
        addAttempt(application.getCurrentAppAttempt(), rows);
      }
    }
    if (scheduler() instanceof CapacityScheduler) {
      addBooks(((CapacityScheduler) scheduler()).getRootQueue(), rows);
    }
    manager.onContainerEnd = ends::add;
    for (RMContainer ended; (ended = ends.poll()) != null; ) {
      rows.add(container(ended.getContainerExitStatus() == ContainerExitStatus.PREEMPTED ? "preempted" : "released", ended)
          .with("finished", ended.getFinishTime()));
    }
    return rows;
  }

  void forget() {
    ends.clear();
  }

  private AbstractYarnScheduler<?, ?> scheduler() {
    return (AbstractYarnScheduler<?, ?>) manager.getResourceScheduler();
  }

  private void addNode(Node node, List<Fields> rows) {
    SchedulerNode scheduled = scheduler().getSchedulerNode(node.id);
    if (scheduled != null) {
      rows.add(new Fields().with("kind", "node").with("node", node.name).with("id", node.id).with("partition", scheduled.getPartition())
          .withAmounts(scheduled.getTotalResource()));
      scheduled.getCopiedListOfRunningContainers().forEach(placed -> rows.add(container("placed", placed)));
    }
  }

  private void addAttempt(SchedulerApplicationAttempt attempt, List<Fields> rows) throws ReflectiveOperationException {
    RMApp app = manager.getRMContext().getRMApps().get(attempt.getApplicationId());
    String name = names.get(attempt.getApplicationId());
    Queue queue = attempt.getQueue();
    // The class of a Capacity leaf differs between releases.
    boolean active = queue instanceof CSQueue ? ((Collection<?>) Manager.invoke(queue, "getApplications")).contains(attempt) : !attempt.isPending();
    rows.add(new Fields().with("kind", "application").with("application", name).with("id", attempt.getApplicationId())
        .with("queue", queue instanceof CSQueue ? ((CSQueue) queue).getQueuePath() : queue.getQueueName())
        .with("user", attempt.getUser()).with("state", app.getState()).with("active", active)
        .with("attempt", attempt.getApplicationAttemptId()));
    attempt.getLiveContainers().forEach(live -> rows.add(container("allocated", live)));
    attempt.getReservedContainers().forEach(reserved -> rows.add(container("reserved", reserved)));
    for (ResourceRequest request : attempt.getAppSchedulingInfo().getAllResourceRequests()) {
      int priority = request.getPriority().getPriority();
      if (request.getResourceName().equals(ResourceRequest.ANY) && request.getNumContainers() > 0) {
        rows.add(new Fields().with("kind", "pending").with("id", attempt.getApplicationAttemptId() + "/" + priority)
            .with("application", name).with("count", request.getNumContainers()).with("master", priority == 0)
            .with("label", Objects.toString(request.getNodeLabelExpression(), "")).withAmounts(request.getCapability()));
      }
    }
  }

  private void addBooks(CSQueue queue, List<Fields> rows) {
    List<String> partitions = new ArrayList<>(manager.getRMContext().getNodeLabelManager().getClusterNodeLabelNames());
    partitions.add("");
    for (String partition : partitions) {
      rows.add(new Fields().with("kind", "booked").with("id", queue.getQueuePath() + "/" + partition).with("count", 1)
          .with("queue", queue.getQueuePath()).with("label", partition).withAmounts(queue.getQueueResourceUsage().getUsed(partition)));
    }
    if (queue.getChildQueues() != null) {
      queue.getChildQueues().forEach(child -> addBooks(child, rows));
    }
  }

  private Fields container(String kind, RMContainer container) {
    return new Fields().with("kind", kind).with("id", container.getContainerId()).with("count", 1)
        .with("application", names.get(container.getApplicationAttemptId().getApplicationId()))
        .with("node", nodes.get(container.getContainer().getNodeId()).name)
        .with("master", container.getContainer().getPriority().getPriority() == 0)
        .with("created", container.getCreationTime()).withAmounts(container.getContainer().getResource());
  }
}
