import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.ha.HAServiceProtocol.HAServiceState;
import org.apache.hadoop.ha.HAServiceProtocol.RequestSource;
import org.apache.hadoop.ha.HAServiceProtocol.StateChangeRequestInfo;
import org.apache.hadoop.yarn.api.protocolrecords.GetNewApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.server.api.protocolrecords.RefreshQueuesRequest;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** Carries out commands on a ResourceManager and its scripted nodes and applications. */
final class Cluster {
  private final Manager manager;
  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final Map<NodeId, Node> nodesById = new LinkedHashMap<>();
  private final Map<String, Application> applications = new LinkedHashMap<>();
  /** Has the applications that were rejected too. */
  private final Map<String, ApplicationId> ids = new HashMap<>();
  private final Map<ApplicationId, String> names = new HashMap<>();
  private final Truth truth;

  Cluster(Manager manager) {
    this.manager = manager;
    truth = new Truth(manager, names, nodesById);
  }

  List<Fields> run(Fields command) throws Exception {
    switch (command.text("do")) {
      case "types":
        return types();
      case "scheduler":
        return Collections.singletonList(new Fields().with("capacity", manager.isCapacityScheduler())
            .with("placement", manager.placementMillis()).with("preemption", manager.preemptionMillis()));
      case "heartbeat":
        return Collections.singletonList(heartbeat());
      case "truth":
        return truth.read();
      case "id":
        return Collections.singletonList(new Fields().with("id", find(ids, command, "application")));
      case "containers":
        List<Fields> rows = new ArrayList<>();
        applications.values().forEach(application -> rows.addAll(application.account()));
        return rows;
      default:
        change(command);
        if (manager.getRMContext().getHAServiceState() != HAServiceState.STANDBY) {
          manager.drain();
        }
        return Collections.emptyList();
    }
  }

  private void change(Fields command) throws Exception {
    StateChangeRequestInfo byUser = new StateChangeRequestInfo(RequestSource.REQUEST_BY_USER);
    switch (command.text("do")) {
      case "label":
        NodeLabel label = NodeLabel.newInstance(command.text("label"), command.flag("exclusive"));
        manager.getRMContext().getNodeLabelManager().addToCluserNodeLabels(Collections.singleton(label));
        break;
      case "join":
        join(command);
        break;
      case "relabel":
        find(nodes, command, "node").relabel(command.text("label"));
        break;
      case "mark":
        find(nodes, command, "node").mark(command.text("state"));
        break;
      case "sicken":
        find(nodes, command, "node").reportUnhealthy(command.text("report"));
        break;
      case "submit":
        submit(command);
        break;
      case "request":
        find(applications, command, "application").ask(command);
        break;
      case "release":
        find(applications, command, "application").releaseOldest(command.number("count"));
        break;
      case "move":
        find(applications, command, "application").move(command.text("queue"));
        break;
      case "kill":
        find(applications, command, "application").kill(command.text("user"));
        break;
      case "launch":
        find(applications, command, "application").launch();
        break;
      case "unregister":
        find(applications, command, "application").unregister(FinalApplicationStatus.valueOf(command.text("status")), command.text("diagnostics"));
        break;
      case "exit":
        find(applications, command, "application").exitAM((int) command.number("status"), command.text("diagnostics"));
        break;
      case "expire":
        find(applications, command, "application").expireAM();
        break;
      case "poll":
        heartbeatApplications();
        break;
      case "offer":
        exitWorkers(find(nodes, command, "node"));
        find(nodes, command, "node").heartbeat();
        break;
      case "preempt":
        manager.preempt();
        break;
      case "refresh":
        manager.getRMContext().getRMAdminService().refreshQueues(RefreshQueuesRequest.newInstance());
        break;
      case "active":
        manager.getRMContext().getRMAdminService().transitionToActive(byUser);
        break;
      case "standby":
        manager.getRMContext().getRMAdminService().transitionToStandby(byUser);
        nodes.clear();
        truth.forget();
        nodesById.clear();
        applications.clear();
        break;
      default:
        throw new IllegalArgumentException("unknown command " + command.text("do"));
    }
  }

  private static <T> T find(Map<String, T> known, Fields command, String kind) {
    T found = known.get(command.text(kind));
    if (found == null) {
      throw new IllegalArgumentException("there is no " + kind + " named " + command.text(kind));
    }
    return found;
  }

  private void join(Fields command) throws Exception {
    Node node = new Node(manager, command.text("node"), nodes.size(), command.amounts());
    if (!command.text("label").isEmpty()) {
      node.relabel(command.text("label"));
    }
    node.mark("running");
    nodes.put(node.name, node);
    nodesById.put(node.id, node);
  }

  private void submit(Fields command) throws Exception {
    ApplicationId id = manager.getClientRMService().getNewApplication(GetNewApplicationRequest.newInstance()).getApplicationId();
    ids.put(command.text("application"), id);
    names.put(id, command.text("application"));
    applications.put(command.text("application"), new Application(manager, nodesById::get, id, command));
  }

  private void exitWorkers(Node node) {
    applications.values().forEach(application -> application.exitWorkers(node));
  }

  private void heartbeatApplications() throws Exception {
    for (Application application : applications.values()) {
      application.heartbeat();
    }
  }

  private static List<Fields> types() {
    List<Fields> rows = new ArrayList<>();
    for (ResourceInformation type : ResourceUtils.getResourceTypesArray()) {
      rows.add(new Fields().with("name", type.getName()).with("unit", type.getUnits()));
    }
    return rows;
  }

  /** Every node reports in the order in which they joined, and then every application. */
  private Fields heartbeat() throws Exception {
    StringBuilder state = new StringBuilder();
    if (!nodes.isEmpty()) {
      nodes.values().forEach(this::exitWorkers);
      for (Node node : nodes.values()) {
        node.heartbeat();
      }
      manager.drain();
      heartbeatApplications();
      manager.drain();
      nodes.values().forEach(node -> state.append(node.fingerprint()).append('\n'));
    }
    return new Fields().with("fingerprint", state.toString().hashCode());
  }
}
