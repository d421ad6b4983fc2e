//go:build conformance

package conformance

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/cert"
)

const (
	defaultNamespace = "default"
	dryRunQuery      = "?dryRun=All"
)

var clusterScoped = []string{
	"ClusterRole", "ClusterRoleBinding", "CustomResourceDefinition", "MutatingWebhookConfiguration",
	"Namespace", "PriorityClass", "ValidatingWebhookConfiguration",
}

// object is a typed or unstructured object with its apiVersion and kind set.
type object interface {
	runtime.Object
	metav1.Object
}

// refusal is the server's reasons not to accept an object, and is empty if it did.
type refusal []string

func (r refusal) String() string { return strings.Join(r, "; ") }

// client has none of client-go's checks of names, rate limits or retries: every answer is the server's.
type client struct {
	url, token string
	http       *http.Client
}

func connect(dir string) (*client, error) {
	url, urlErr := os.ReadFile(filepath.Join(dir, urlFile))
	tokens, tokensErr := os.ReadFile(filepath.Join(dir, tokensFile))
	roots, rootsErr := cert.NewPool(filepath.Join(dir, certFile))
	token, _, _ := strings.Cut(string(tokens), ",")
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, MaxIdleConnsPerHost: 16}
	return &client{string(url), token, &http.Client{Transport: transport, Timeout: time.Minute}}, errors.Join(urlErr, tokensErr, rootsErr)
}

// dryRun asks whether the server would create obj.
func (c *client) dryRun(t *testing.T, obj object) refusal {
	t.Helper()
	refused := c.submit(t, http.MethodPost, collection(obj)+dryRunQuery, obj, nil)
	if refused == nil && obj.GetObjectKind().GroupVersionKind().Kind == "Service" { // A dry run lets any nodePort pass, even -1.
		return c.createAndDelete(t, obj)
	}
	return refused
}

func (c *client) createAndDelete(t *testing.T, obj object) refusal {
	t.Helper()
	refused := c.submit(t, http.MethodPost, collection(obj), obj, nil)
	if refused == nil {
		c.delete(t, obj)
	}
	return refused
}

// dryRunUpdate asks whether the server would replace the stored object with obj.
func (c *client) dryRunUpdate(t *testing.T, obj object) refusal {
	t.Helper()
	return c.submit(t, http.MethodPut, location(obj)+dryRunQuery, obj, nil)
}

// create stores obj until the test ends, and returns its resourceVersion.
func (c *client) create(t *testing.T, obj object) string {
	t.Helper()
	var stored metav1.PartialObjectMetadata
	if refused := c.submit(t, http.MethodPost, collection(obj), obj, &stored); refused != nil {
		t.Fatalf("creating %s: %s", location(obj), refused)
	}
	t.Cleanup(func() { c.delete(t, obj) })
	return stored.ResourceVersion
}

func (c *client) delete(t *testing.T, obj object) {
	t.Helper()
	// The test's own context has ended by the time of its cleanup.
	if code, body, err := c.send(context.Background(), http.MethodDelete, location(obj), nil); code != http.StatusOK {
		t.Errorf("deleting %s: %v %s", location(obj), err, body)
	}
}

func (c *client) serves(ctx context.Context, path string) bool {
	code, _, _ := c.send(ctx, http.MethodGet, path, nil)
	return code == http.StatusOK
}

// submit ends the test on any answer that is not a verdict on obj.
func (c *client) submit(t *testing.T, method, path string, obj object, stored *metav1.PartialObjectMetadata) refusal {
	t.Helper()
	code, body, err := c.send(t.Context(), method, path, encode(t, obj))
	must(t, err)
	switch code {
	case http.StatusOK, http.StatusCreated:
		if stored != nil {
			must(t, json.Unmarshal(body, stored))
		}
	case http.StatusBadRequest, http.StatusForbidden, http.StatusUnprocessableEntity:
		var status metav1.Status
		must(t, json.Unmarshal(body, &status))
		return reasons(status)
	default:
		t.Fatalf("%s %s: %d %s\n%s", method, path, code, body, encode(t, obj))
	}
	return nil
}

func (c *client) send(ctx context.Context, method, path string, body []byte) (code int, answer []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, method, c.url+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(response.Body)
	return response.StatusCode, answer, err
}

func reasons(status metav1.Status) refusal {
	if status.Details == nil || len(status.Details.Causes) == 0 {
		return refusal{status.Message}
	}
	var refused refusal
	for _, cause := range status.Details.Causes {
		refused = append(refused, cause.Field+": "+cause.Message)
	}
	return refused
}

func collection(obj object) string {
	kind := obj.GetObjectKind().GroupVersionKind()
	prefix := path.Join("/apis", kind.Group, kind.Version)
	if kind.Group == "" {
		prefix = path.Join("/api", kind.Version)
	}
	if !slices.Contains(clusterScoped, kind.Kind) {
		prefix = path.Join(prefix, "namespaces", cmp.Or(obj.GetNamespace(), defaultNamespace))
	}
	plural, _ := meta.UnsafeGuessKindToResource(kind)
	return path.Join(prefix, plural.Resource)
}

func location(obj object) string { return path.Join(collection(obj), obj.GetName()) }

func encode[T any](t *testing.T, value T) []byte {
	t.Helper()
	text, err := json.Marshal(value)
	must(t, err)
	return text
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
