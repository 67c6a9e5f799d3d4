import java.security.PrivilegedExceptionAction;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.SubmitApplicationRequest;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ApplicationTimeoutType;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.util.Records;

/** A client's side of a submission. */
final class Submission {
  private Submission() {}

  static RMApp submit(Manager manager, ApplicationId id, Fields command) throws Exception {
    ApplicationSubmissionContext context = Records.newRecord(ApplicationSubmissionContext.class);
    context.setApplicationId(id);
    context.setApplicationName(command.text("name"));
    context.setApplicationType(command.text("type"));
    context.setQueue(command.text("queue"));
    context.setPriority(Priority.newInstance(0));
    context.setUnmanagedAM(!command.flag("managed"));
    context.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class));
    context.setResource(command.flag("managed") ? command.amounts() : Resource.newInstance(1024, 1));
    if (!command.text("tags").isEmpty()) {
      context.setApplicationTags(new HashSet<>(Arrays.asList(command.text("tags").split("\0"))));
    }
    if (!command.text("label").isEmpty()) {
      context.setNodeLabelExpression(command.text("label"));
    }
    if (command.number("attempts") > 0) {
      context.setMaxAppAttempts((int) command.number("attempts"));
    }
    if (command.number("lifetime") > 0) {
      context.setApplicationTimeouts(Collections.singletonMap(ApplicationTimeoutType.LIFETIME, command.number("lifetime")));
    }
    PrivilegedExceptionAction<?> submit = () -> manager.getClientRMService().submitApplication(SubmitApplicationRequest.newInstance(context));
    UserGroupInformation.createRemoteUser(command.text("user")).doAs(submit);
    return manager.getRMContext().getRMApps().get(id);
  }
}
