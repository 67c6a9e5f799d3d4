import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerState;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceUtilization;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeHeartbeatRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.NodeHeartbeatResponse;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerResponse;
import org.apache.hadoop.yarn.server.api.protocolrecords.UnRegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.api.records.NodeAction;
import org.apache.hadoop.yarn.server.api.records.NodeHealthStatus;
import org.apache.hadoop.yarn.server.api.records.NodeStatus;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeEventType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.util.Records;
import org.apache.hadoop.yarn.util.YarnVersionInfo;

/** A scripted NodeManager. Its address is only a name: nothing listens there, and nothing dials it. */
final class Node {
  final String name;
  final NodeId id;
  private final Manager manager;
  private final Resource size;
  private final Set<ContainerId> running = new LinkedHashSet<>();
  private final List<ContainerStatus> finished = new ArrayList<>();
  private String state = "shutdown";
  /** Null while the node is lost or shut down. */
  private RegisterNodeManagerResponse registration;
  private int responseId;
  private String healthReport = "1/1 local-dirs are bad";

  Node(Manager manager, String name, int number, Resource size) {
    this.manager = manager;
    this.name = name;
    this.id = NodeId.newInstance("localhost", 20000 + number);
    this.size = size;
  }

  void relabel(String label) throws Exception {
    Set<String> labels = new HashSet<>();
    if (!label.isEmpty()) {
      labels.add(label);
    }
    manager.getRMContext().getNodeLabelManager().replaceLabelsOnNode(Collections.singletonMap(id, labels));
  }

  void mark(String next) throws Exception {
    if (next.equals(state)) {
      return;
    }
    boolean rejoins = registration == null;
    if (rejoins) {
      register();
    }
    state = next;
    if (next.equals("lost")) {
      manager.send(new RMNodeEvent(id, RMNodeEventType.EXPIRE));
      registration = null;
    } else if (next.equals("shutdown")) {
      manager.getResourceTrackerService().unRegisterNodeManager(UnRegisterNodeManagerRequest.newInstance(id));
      registration = null;
    } else if (next.equals("unhealthy") || !rejoins) {
      heartbeat();
    }
    running.clear();
  }

  void reportUnhealthy(String report) throws Exception {
    healthReport = report;
    mark("unhealthy");
  }

  private void register() throws Exception {
    RegisterNodeManagerRequest request = Records.newRecord(RegisterNodeManagerRequest.class);
    request.setNodeId(id);
    request.setHttpPort(1);
    request.setResource(size);
    request.setNMVersion(YarnVersionInfo.getVersion());
    RegisterNodeManagerResponse response = manager.getResourceTrackerService().registerNodeManager(request);
    if (response.getNodeAction() != NodeAction.NORMAL) {
      throw new IllegalStateException(response.getDiagnosticsMessage());
    }
    registration = response;
    responseId = 0;
    manager.drain();
  }

  void launch(ContainerId container) {
    running.add(container);
  }

  void finish(ContainerId container, int status, String diagnostics) {
    running.remove(container);
    finished.add(ContainerStatus.newInstance(container, ContainerState.COMPLETE, diagnostics, status));
  }

  void exit(ContainerId container, int status, String diagnostics) throws Exception {
    finish(container, status, diagnostics);
    heartbeat();
  }

  void heartbeat() throws Exception {
    if (registration == null) {
      return;
    }
    NodeHeartbeatRequest request = Records.newRecord(NodeHeartbeatRequest.class);
    request.setNodeStatus(status());
    request.setLastKnownContainerTokenMasterKey(registration.getContainerTokenMasterKey());
    request.setLastKnownNMTokenMasterKey(registration.getNMTokenMasterKey());
    NodeHeartbeatResponse response = manager.getResourceTrackerService().nodeHeartbeat(request);
    responseId = response.getResponseId();
    finished.clear();
    for (ContainerId container : response.getContainersToCleanup()) {
      if (running.remove(container)) {
        finished.add(ContainerStatus.newInstance(container, ContainerState.COMPLETE, "", 0));
      }
    }
  }

  private NodeStatus status() {
    List<ContainerStatus> containers = new ArrayList<>(finished);
    for (ContainerId container : running) {
      containers.add(ContainerStatus.newInstance(container, ContainerState.RUNNING, "", 0));
    }
    boolean healthy = state.equals("running");
    NodeStatus status = Records.newRecord(NodeStatus.class);
    status.setNodeId(id);
    status.setResponseId(responseId);
    status.setContainersStatuses(containers);
    status.setKeepAliveApplications(new ArrayList<>());
    // Without these two, /ws/v1/cluster/nodes fails.
    status.setNodeUtilization(ResourceUtilization.newInstance(2048, 4096, 1.5f));
    status.setContainersUtilization(ResourceUtilization.newInstance(1024, 2048, 0.5f));
    status.setNodeHealthStatus(
        NodeHealthStatus.newInstance(healthy, healthy ? "" : healthReport, System.currentTimeMillis()));
    return status;
  }

  /** Changes whenever the scheduler changes what the node holds or has reserved. */
  String fingerprint() {
    SchedulerNode node = ((AbstractYarnScheduler<?, ?>) manager.getResourceScheduler()).getSchedulerNode(id);
    if (node == null) {
      return "gone";
    }
    return node.getNumContainers() + " " + node.getAllocatedResource() + " " + running + " " + (node.getReservedContainer() != null);
  }
}
