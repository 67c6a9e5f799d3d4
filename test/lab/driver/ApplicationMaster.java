import java.security.PrivilegedExceptionAction;
import java.util.List;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.protocolrecords.FinishApplicationMasterRequest;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterRequest;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.ApplicationMasterService;

/** A registered ApplicationMaster's side of the conversation with the ResourceManager. */
final class ApplicationMaster {
  private final ApplicationMasterService service;
  private final UserGroupInformation identity;
  private int responseId;

  ApplicationMaster(Manager manager, ApplicationAttemptId attempt) throws Exception {
    service = manager.getApplicationMasterService();
    identity = UserGroupInformation.createRemoteUser(attempt.toString());
    identity.addTokenIdentifier(manager.getRMContext().getAMRMTokenSecretManager().createAndGetAMRMToken(attempt).decodeIdentifier());
    call(() -> service.registerApplicationMaster(RegisterApplicationMasterRequest.newInstance("localhost", 0, "")));
  }

  AllocateResponse allocate(List<ResourceRequest> asks, List<ContainerId> releases) throws Exception {
    AllocateResponse response = call(() -> service.allocate(AllocateRequest.newInstance(responseId, 0f, asks, releases, null)));
    responseId = response.getResponseId();
    return response;
  }

  void finish(FinalApplicationStatus status, String diagnostics) throws Exception {
    call(() -> service.finishApplicationMaster(FinishApplicationMasterRequest.newInstance(status, diagnostics, "")));
  }

  private <T> T call(PrivilegedExceptionAction<T> action) throws Exception {
    return identity.doAs(action);
  }
}
