import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.protocolrecords.KillApplicationRequest;
import org.apache.hadoop.yarn.api.protocolrecords.MoveApplicationAcrossQueuesRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptEventType;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.RMAppAttemptState;

/** A scripted application, which keeps its own account of what it holds and what was taken from it. */
final class Application {
  private final Manager manager;
  private final Function<NodeId, Node> nodes;
  private final String name;
  private final RMApp app;
  /** Whether Hadoop decides what follows the loss of an AM. Otherwise the application is killed, as a scenario's is. */
  private final boolean retries;
  /** Whether a worker whose time is over exits. Otherwise the AM releases it. */
  private final boolean exits;
  private final List<Ask> asks = new ArrayList<>();
  private final Map<ContainerId, Holding> held = new LinkedHashMap<>();
  private final List<Fields> preempted = new ArrayList<>();
  private RMAppAttempt attempt;
  private Holding amContainer;
  /** Null until the application registers: at once, or with an AM container when it first has something to ask for. */
  private ApplicationMaster applicationMaster;
  private boolean workerExited;
  private boolean unregistered;
  private boolean ended;

  Application(Manager manager, Function<NodeId, Node> nodes, ApplicationId id, Fields command) throws Exception {
    this.manager = manager;
    this.nodes = nodes;
    name = command.text("application");
    retries = command.number("attempts") > 0;
    exits = command.flag("exits");
    app = Submission.submit(manager, id, command);
    followNextAttempt();
    if (ended) {
      throw new IllegalStateException(app.getDiagnostics().toString());
    }
  }

  /** Waits until the application has a new attempt, which asks for everything again, or has ended. */
  private void followNextAttempt() throws Exception {
    boolean unmanaged = app.getApplicationSubmissionContext().getUnmanagedAM();
    await(() -> hasEnded() || app.getCurrentAppAttempt() != attempt && isIn(app.getCurrentAppAttempt(), unmanaged ? "LAUNCHED" : "SCHEDULED|ALLOCATED.*"));
    attempt = app.getCurrentAppAttempt();
    ended = hasEnded();
    held.clear();
    amContainer = null;
    applicationMaster = unmanaged && !ended ? new ApplicationMaster(manager, attempt.getAppAttemptId()) : null;
    asks.forEach(Ask::restart);
  }

  private static boolean isIn(RMAppAttempt attempt, String states) {
    return attempt.getAppAttemptState().name().matches(states);
  }

  private boolean hasEnded() {
    return app.getFinishTime() != 0 && app.getState().name().matches("FINISHED|FAILED|KILLED");
  }

  /** Waits for the state store, whose thread {@link Manager#drain} does not cover. */
  private void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(1);
    }
    manager.drain();
  }

  void ask(Fields command) throws Exception {
    if (!ended && !unregistered) {
      asks.add(new Ask(asks.size() + 1, command));
      sendAsks();
    }
  }

  private void sendAsks() throws Exception {
    for (Ask ask : asks) {
      if (applicationMaster != null && ask.unsent) {
        ask.unsent = false;
        try {
          note(applicationMaster.allocate(ask.requests(), new ArrayList<>()));
        } catch (Exception refused) {
          ask.outstanding = 0;
          throw refused;
        }
      }
    }
  }

  void releaseOldest(long count) throws Exception {
    if (!unregistered) {
      release(held.values().stream().limit(count));
    }
  }

  private boolean release(Stream<Holding> holdings) throws Exception {
    List<ContainerId> ids = holdings.map(holding -> holding.container.getId()).collect(Collectors.toList());
    if (!ids.isEmpty()) {
      held.keySet().removeAll(ids);
      note(applicationMaster.allocate(new ArrayList<>(), ids));
    }
    return !ids.isEmpty();
  }

  void move(String queue) throws Exception {
    if (!ended) {
      manager.getClientRMService().moveApplicationAcrossQueues(MoveApplicationAcrossQueuesRequest.newInstance(app.getApplicationId(), queue));
    }
  }

  /** An empty user is the one who runs the ResourceManager. */
  void kill(String user) throws Exception {
    if (unregistered) {
      expireAM(); // Hadoop ignores a kill from here on.
    } else if (!ended) {
      PrivilegedExceptionAction<?> kill = () -> manager.getClientRMService().forceKillApplication(KillApplicationRequest.newInstance(app.getApplicationId()));
      (user.isEmpty() ? UserGroupInformation.getCurrentUser() : UserGroupInformation.createRemoteUser(user)).doAs(kill);
      awaitEnd();
    }
  }

  /** An AM with a container then lingers: the ResourceManager waits for the container to exit, or for the AM to fall silent. */
  void unregister(FinalApplicationStatus status, String diagnostics) throws Exception {
    launch();
    applicationMaster.finish(status, diagnostics);
    unregistered = true;
    if (amContainer == null) {
      awaitEnd();
    } else {
      await(() -> isIn(attempt, "FINISHING") && app.getState() == RMAppState.FINISHING);
    }
  }

  void launch() throws Exception {
    if (applicationMaster == null && (ended || !startAM(true))) {
      throw new IllegalStateException(name + " has no running ApplicationMaster");
    }
  }

  void exitAM(int status, String diagnostics) throws Exception {
    launch();
    if (amContainer == null) {
      throw new IllegalStateException(name + " has an unmanaged ApplicationMaster");
    }
    amContainer.node.exit(amContainer.container.getId(), status, diagnostics);
    followNextAttempt();
  }

  void expireAM() throws Exception {
    if (!ended) {
      launch();
      manager.send(new RMAppAttemptEvent(attempt.getAppAttemptId(), RMAppAttemptEventType.EXPIRE));
      followNextAttempt();
    }
  }

  private void awaitEnd() throws Exception {
    await(this::hasEnded);
    followNextAttempt();
  }

  /** Ends the workers on a node whose time is over. The node reports it in its next heartbeat. */
  void exitWorkers(Node node) {
    for (Holding worker : new ArrayList<>(held.values())) {
      if (exits && worker.node == node && worker.isDone()) {
        held.remove(worker.container.getId());
        worker.node.finish(worker.container.getId(), 0, "");
        workerExited = true;
      }
    }
  }

  void heartbeat() throws Exception {
    boolean lostAM = amContainer != null && manager.getResourceScheduler().getRMContainer(amContainer.container.getId()) == null;
    if (!ended && (lostAM || isIn(attempt, "FINAL_SAVING|FINISHED|FAILED|KILLED"))) {
      if (retries || unregistered) {
        followNextAttempt();
      } else {
        kill("");
      }
    }
    if (ended || unregistered || applicationMaster == null && !startAM(false)) {
      return;
    }
    note(applicationMaster.allocate(new ArrayList<>(), new ArrayList<>()));
    sendAsks();
    boolean completed = exits ? workerExited : release(held.values().stream().filter(Holding::isDone));
    if (completed && held.isEmpty() && asks.stream().allMatch(ask -> ask.outstanding == 0)) {
      unregister(FinalApplicationStatus.SUCCEEDED, "");
      expireAM();
    }
  }

  private boolean startAM(boolean evenIdle) throws Exception {
    await(() -> attempt.getAppAttemptState() != RMAppAttemptState.ALLOCATED_SAVING);
    if (attempt.getAppAttemptState() != RMAppAttemptState.ALLOCATED) {
      return false;
    }
    if (amContainer == null) {
      amContainer = new Holding(attempt.getMasterContainer(), nodes.apply(attempt.getMasterContainer().getNodeId()), null);
    }
    if (asks.isEmpty() && !evenIdle) {
      return false;
    }
    manager.send(new RMAppAttemptEvent(attempt.getAppAttemptId(), RMAppAttemptEventType.LAUNCHED, System.currentTimeMillis()));
    manager.drain();
    applicationMaster = new ApplicationMaster(manager, attempt.getAppAttemptId());
    return true;
  }

  private void note(AllocateResponse response) {
    for (Container container : response.getAllocatedContainers()) {
      Ask ask = asks.get(container.getPriority().getPriority() - 1);
      ask.outstanding--;
      held.put(container.getId(), new Holding(container, nodes.apply(container.getNodeId()), ask));
    }
    for (ContainerStatus status : response.getCompletedContainersStatuses()) {
      Holding lost = held.remove(status.getContainerId());
      if (lost != null && status.getExitStatus() == ContainerExitStatus.PREEMPTED) {
        preempted.add(lost.describe().with("preempted", true));
      }
      if (lost != null && lost.ask.runMillis > 0) {
        lost.ask.outstanding++;
        lost.ask.unsent = true;
      }
    }
  }

  List<Fields> account() {
    List<Fields> rows = new ArrayList<>();
    if (amContainer != null) {
      rows.add(amContainer.describe());
    }
    held.values().forEach(holding -> rows.add(holding.describe()));
    rows.addAll(preempted);
    rows.forEach(row -> row.with("application", name));
    return rows;
  }
}
