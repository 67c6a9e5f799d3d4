import java.lang.reflect.Field;
import java.util.Collection;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.ahs.RMApplicationHistoryWriter;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.AMLauncherEvent;
import org.apache.hadoop.yarn.server.resourcemanager.amlauncher.ApplicationMasterLauncher;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainerEventType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerUtils;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.ContainerExpiredSchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSSchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;

/** Hadoop's ResourceManager, changed in one way: it does not dial a node to launch an AM. */
final class Manager extends ResourceManager {
  /** An event can cause one for the scheduler, which can answer with one that causes another. */
  private static final int LONGEST_CHAIN = 3;

  volatile Consumer<RMContainer> onContainerEnd = container -> {};

  @Override
  protected ApplicationMasterLauncher createAMLauncher() {
    return new ApplicationMasterLauncher(getRMContext()) {
      @Override
      public void handle(AMLauncherEvent event) {}
    };
  }

  @Override
  protected RMApplicationHistoryWriter createRMApplicationHistoryWriter() {
    return new RMApplicationHistoryWriter() {
      @Override
      public void containerFinished(RMContainer container) {
        onContainerEnd.accept(container);
        super.containerFinished(container);
      }
    };
  }

  @SuppressWarnings({"unchecked", "rawtypes"})
  void send(Event event) {
    getRMContext().getDispatcher().getEventHandler().handle(event);
  }

  /** Waits until the events sent so far have taken effect, which makes a run repeatable on a busy machine. */
  void drain() throws InterruptedException {
    for (int i = 0; i < LONGEST_CHAIN; i++) {
      Marker marker = new Marker();
      send(marker);
      marker.reached.await();
    }
  }

  boolean isCapacityScheduler() {
    return getResourceScheduler().getClass().getSimpleName().equals("CapacityScheduler");
  }

  /** How long the scheduler's own threads may take to place a container. Hadoop 3.5 has such threads by default. */
  long placementMillis() {
    if (getResourceScheduler() instanceof FairScheduler) {
      return 3 * getConfig().getLong("yarn.scheduler.fair.update-interval-ms", 500);
    }
    boolean asynchronous = Thread.getAllStackTraces().keySet().stream().anyMatch(thread -> thread.getClass().getName().contains("AsyncSchedul"));
    return asynchronous ? 500 : 0;
  }

  /** How long preemption may take to act on a change. */
  long preemptionMillis() {
    if (!getConfig().getBoolean(YarnConfiguration.RM_SCHEDULER_ENABLE_MONITORS, false)) {
      return 0;
    }
    String prefix = "yarn.resourcemanager.monitor.capacity.preemption.";
    return 3 * getConfig().getLong(prefix + "monitoring_interval", 3000)
        + getConfig().getLong(prefix + "max_wait_before_kill", 15000);
  }

  /** Runs one round of preemption now, if it is enabled. Releases before 3.1 lack these methods, so they are called by name. */
  void preempt() throws ReflectiveOperationException {
    if (getResourceScheduler() instanceof FairScheduler) {
      killWhatFairHasChosen((FairScheduler) getResourceScheduler());
      return;
    }
    Object monitors = invoke(getResourceScheduler(), "getSchedulingMonitorManager");
    Object monitor = invoke(monitors, "getAvailableSchedulingMonitor");
    if (monitor != null) {
      invoke(monitor, "invokePolicy");
    }
  }

  /** Does now what Fair's own timer does once the containers' warning time has passed. */
  private static void killWhatFairHasChosen(FairScheduler scheduler) throws ReflectiveOperationException {
    Field chosen = FSSchedulerNode.class.getDeclaredField("containersForPreemption");
    chosen.setAccessible(true);
    for (FSSchedulerNode node : scheduler.getNodeTracker().getAllNodes()) {
      for (Object victim : ((Collection<?>) chosen.get(node)).toArray()) {
        RMContainer container = (RMContainer) victim;
        ContainerStatus status = SchedulerUtils.createPreemptedContainerStatus(container.getContainerId(), SchedulerUtils.PREEMPTED_CONTAINER);
        scheduler.completedContainer(container, status, RMContainerEventType.KILL);
      }
    }
  }

  static Object invoke(Object target, String method) throws ReflectiveOperationException {
    return target.getClass().getMethod(method).invoke(target);
  }

  /** The expiry of a container that never existed. It passes through both event queues, and every scheduler ignores it. */
  private static final class Marker extends ContainerExpiredSchedulerEvent {
    final CountDownLatch reached = new CountDownLatch(1);

    Marker() {
      super(ContainerId.newContainerId(ApplicationAttemptId.newInstance(ApplicationId.newInstance(0, 0), 0), 0));
    }

    @Override
    public ContainerId getContainerId() {
      reached.countDown();
      return super.getContainerId();
    }
  }
}
