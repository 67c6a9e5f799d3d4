package realcluster

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"text/template"
)

// Master is an application whose ApplicationMaster is a bash script, and so never registers. It needs no client's JVM.
type Master struct {
	// Queue is "default" by default, and Attempts 1.
	Queue, Script string
	Attempts      int
	// File is the URL of a file for the node to fetch, if any.
	File string
}

// MasterUser submits each Master.
const MasterUser = "alice"

const submission = `{
	"application-id": "{{.ID}}", "application-name": "script", "queue": "{{.Queue}}", "max-app-attempts": {{.Attempts}},
	"resource": {"memory": 256, "vCores": 1},
	"am-container-spec": {
		{{with .File}}"local-resources": {"entry": [{"key": "file", "value":
			{"resource": "{{.}}", "type": "FILE", "visibility": "APPLICATION", "size": 1, "timestamp": 1}}]},{{end}}
		"commands": {"command": "bash {{.Script}} 1><LOG_DIR>/stdout 2><LOG_DIR>/stderr"}
	}
}`

// SubmitMaster submits through the first ResourceManager's web services, and returns the application's ID.
func (c *Cluster) SubmitMaster(ctx context.Context, master Master) (id string, err error) {
	if master.Script, err = c.writeScript(master.Script); err != nil {
		return "", err
	}
	master.Queue, master.Attempts = cmp.Or(master.Queue, "default"), cmp.Or(master.Attempts, 1)
	answer, err := c.send(ctx, http.MethodPost, "/new-application", nil)
	if err != nil {
		return "", err
	}
	var issued struct {
		ID     string `json:"application-id"`
		Master `json:"-"`
	}
	if err := json.Unmarshal(answer, &issued); err != nil {
		return "", err
	}
	issued.Master = master
	var body bytes.Buffer
	if err := template.Must(template.New("").Parse(submission)).Execute(&body, issued); err != nil {
		return "", err
	}
	_, err = c.send(ctx, http.MethodPost, "", body.Bytes())
	return issued.ID, err
}

// KillMaster kills an application as MasterUser.
func (c *Cluster) KillMaster(ctx context.Context, id string) error {
	_, err := c.send(ctx, http.MethodPut, "/"+id+"/state", []byte(`{"state": "KILLED"}`))
	return err
}

func (c *Cluster) send(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, clientTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, c.URL()+"/ws/v1/cluster/apps"+path+"?user.name="+MasterUser, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s %s answered %s: %s", method, request.URL.Path, response.Status, answer)
	}
	return answer, err
}
