package nodemanager

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"regexp"
	"sync/atomic"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/kerberos"
)

// pollTimeout is a little more than the 10 s for which a NodeManager waits for nvidia-smi.
const pollTimeout = 15 * time.Second

// givenUp matches the messages of GpuDiscoverer and of GpuResourcePlugin.
var givenUp = regexp.MustCompile(`for \d+ times`)

// outcome is the result of one poll.
type outcome struct {
	state   cluster.GPUNodeState
	reading cluster.GPUReading
	err     error
	// counted is true for a failure that may have brought the NodeManager closer to giving up.
	counted bool
	// advice says what an operator can do. It is empty if all is well.
	advice string
}

// poll asks a NodeManager once, which makes it run nvidia-smi.
func poll(ctx context.Context, client *hadoophttp.Client) outcome {
	ctx, cancel := context.WithTimeout(ctx, pollTimeout)
	defer cancel()
	var sent atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { sent.Store(true) }})
	answer, err := hadoophttp.GetJSON(ctx, client, gpuPath, decodeReply)
	if err == nil {
		return outcome{state: cluster.GPUNodeAnswering, reading: answer.reading(), advice: answer.advice()}
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("no whole reply in %s (timeout): %w", pollTimeout, err)
	}
	return failure(err, sent.Load())
}

func (r *reply) advice() string {
	switch {
	case len(r.devices) == 0 && r.managed == 0:
		return "It shows no GPUs: add yarn.io/gpu to yarn.nodemanager.resource-plugins. " +
			"The pluggable device framework gives no readings"
	case len(r.devices) == 0:
		return "It does not run nvidia-smi: set yarn.nodemanager.resource-plugins.gpu.allowed-gpu-devices to auto"
	case r.managed == 0:
		return "It does not say who holds its GPUs: set yarn.nodemanager.container-executor.class to LinuxContainerExecutor"
	}
	return ""
}

func failure(err error, sent bool) outcome {
	result := outcome{state: cluster.GPUNodeFailing, err: err}
	status, _ := errors.AsType[*hadoophttp.StatusError](err)
	_, noTicket := errors.AsType[*kerberos.LoginError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case noTicket:
		result.advice = "Check the Kerberos credentials, and that the KDC has the principal HTTP/ with the node's host name"
	case untrusted:
		result.advice = "Its certificate must name its host, and be signed by a CA of the HTTP client's TLS configuration"
	case !sent:
		result.advice = "Check that its web port can be reached from here, and that the scheme follows its yarn.http.policy"
	case status == nil:
		result.counted = true
		result.advice = "Check that the NodeManager is healthy, and how long nvidia-smi -x -q takes there"
	case givenUp.MatchString(status.Remote.Message):
		result.state = cluster.GPUNodeGivenUp
		result.advice = "It has given up on nvidia-smi: make nvidia-smi -x -q work there, then restart the NodeManager"
	case status.Code == http.StatusUnauthorized || status.Code == http.StatusForbidden:
		result.advice = "Give Kerberos credentials or a user name. Passwords and tokens are never sent to a node"
	case status.Code < http.StatusInternalServerError:
		result.advice = "Check that this is the web port of a NodeManager of Hadoop 3.1 or later. No redirect is followed"
	default:
		result.counted = true
		result.advice = "Run nvidia-smi -x -q there. After ten failures the NodeManager gives up until it is restarted"
	}
	return result
}
