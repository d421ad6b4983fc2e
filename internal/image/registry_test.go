package image

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/olmlint/olmlint/internal/image/imagetest"
)

const password = "open-sesame"

// front returns an unstarted server for a registry that holds widget:v1. The registry gets
// the requests for which intercept returns false.
func front(t *testing.T, intercept func(http.ResponseWriter, *http.Request) bool) *httptest.Server {
	t.Helper()
	host := imagetest.Serve(t)
	imagetest.Push(t, host+"/team/widget:v1", marked(t, "one"))
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: host})
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if intercept == nil || !intercept(w, r) {
			proxy.ServeHTTP(w, r)
		}
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	t.Cleanup(server.Close)
	return server
}

func widgetAt(listener net.Listener) string {
	return "docker://" + listener.Addr().String() + "/team/widget:v1"
}

func TestRegistry(t *testing.T) {
	isolate(t)
	host := imagetest.Serve(t)
	img := marked(t, "one")
	for _, tag := range []string{"latest", "v1.2.0", "v1.3.1"} {
		imagetest.Push(t, host+"/widget:"+tag, img)
	}
	digest, err := img.Digest()
	must(t, err)
	wantMark(t, "docker://"+host+"/widget", Options{}, "one")
	wantMark(t, "docker://"+host+"/widget@"+digest.String(), Options{}, "one")
	wantError(t, "docker://"+host+"/widget:1.3.1", Options{}, "nearest tags are: v1.3.1, v1.2.0, latest")
	wantError(t, "docker://"+host+"/gadget:v1", Options{}, "image not found")
	wantError(t, "docker://me:"+password+"@"+host+"/widget", Options{}, "not a valid image reference")
}

func TestFailingRegistry(t *testing.T) {
	isolate(t)
	manifest, err := marked(t, "one").Manifest()
	must(t, err)
	layer := manifest.Layers[0]
	for _, test := range []struct {
		name, path string
		timeout    time.Duration
		answer     http.HandlerFunc
		want       string
	}{
		{"never answers", "/v2/", 100 * time.Millisecond, func(_ http.ResponseWriter, r *http.Request) {
			<-r.Context().Done()
		}, "timed out"},
		{"stalls in a layer", layer.Digest.Hex, 300 * time.Millisecond, func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, "start")
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		}, "timed out"},
		{"sends another layer", layer.Digest.Hex, 0, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, strings.Repeat("\x00", int(layer.Size)))
		}, "checksum"},
		{"is down", "/v2/", 0, func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "<html>\n"+password, http.StatusServiceUnavailable)
		}, "answered 503"},
	} {
		t.Run(test.name, func(t *testing.T) {
			server := front(t, func(w http.ResponseWriter, r *http.Request) bool {
				matches := strings.HasSuffix(r.URL.Path, test.path)
				if matches {
					test.answer(w, r)
				}
				return matches
			})
			server.Start()
			wantError(t, widgetAt(server.Listener), Options{Timeout: test.timeout}, test.want)
		})
	}
}

func TestConnections(t *testing.T) {
	isolate(t)
	t.Run("closed", func(t *testing.T) {
		server := front(t, nil)
		server.Start()
		server.Close()
		wantError(t, widgetAt(server.Listener), Options{}, "cannot reach the registry")
	})
	t.Run("silent", func(t *testing.T) {
		wantError(t, widgetAt(front(t, nil).Listener), Options{Timeout: 50 * time.Millisecond}, "timed out")
	})
	t.Run("untrusted", func(t *testing.T) {
		server := front(t, nil)
		server.StartTLS()
		wantError(t, widgetAt(server.Listener), Options{}, "is not trusted")
	})
	t.Run("cancelled", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		server := front(t, func(_ http.ResponseWriter, r *http.Request) bool {
			cancel()
			<-r.Context().Done()
			return true
		})
		server.Start()
		if _, err := Open(ctx, widgetAt(server.Listener), Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("error = %v", err)
		}
	})
	t.Run("plain HTTP", func(t *testing.T) {
		// The library falls back to HTTP by itself for 127.0.0.1, but not for the rest of loopback.
		listener, err := net.Listen("tcp", "127.0.0.2:0")
		if err != nil {
			t.Skip(err)
		}
		server := front(t, nil)
		must(t, server.Listener.Close())
		server.Listener = listener
		server.Start()
		wantError(t, widgetAt(listener), Options{}, "--plain-http")
		wantMark(t, widgetAt(listener), Options{PlainHTTP: true}, "one")
	})
}

func TestCredentials(t *testing.T) {
	isolate(t)
	server := front(t, func(w http.ResponseWriter, r *http.Request) bool {
		_, given, _ := r.BasicAuth()
		if given != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			http.Error(w, "bad password "+given, http.StatusUnauthorized)
		}
		return given != password
	})
	server.Start()
	host := server.Listener.Addr().String()
	login := func(key, secret string) string {
		return fmt.Sprintf(`%q: {"auth": %q}`, key, base64.StdEncoding.EncodeToString([]byte("me:"+secret)))
	}
	auths := func(logins ...string) string { return `{"auths": {` + strings.Join(logins, ",") + `}}` }
	good, unrelated := auths(login(host, password)), auths(login("a.example", "x"))
	viaHelper := fmt.Sprintf(`{"credHelpers": {%q: "test"}}`, host)
	answer := fmt.Sprintf("#!/bin/sh\necho '{\"Username\": \"me\", \"Secret\": %q}'\n", password)
	const (
		docker  = "docker/config.json"
		session = "run/containers/auth.json"
		podman  = "config/containers/auth.json"
		helper  = "bin/docker-credential-test"
	)
	for _, test := range []struct {
		name    string
		files   files
		problem string
	}{
		{"docker", files{docker: good, session: unrelated}, ""},
		{"podman behind docker", files{docker: unrelated, session: good}, ""},
		{"podman's second file", files{docker: unrelated, session: unrelated, podman: good}, ""},
		{"override", files{docker: unrelated, "override.json": good}, ""},
		{"longest prefix", files{podman: auths(login(host, "x"), login(host+"/team", password))}, ""},
		{"docker helper", files{docker: viaHelper, helper: answer}, ""},
		{"podman helper", files{docker: unrelated, podman: viaHelper, helper: answer}, ""},
		{"failing helper", files{docker: viaHelper, helper: answer + "exit 1\n"}, "cannot read the saved"},
		{"broken file", files{podman: "{"}, "auth.json"},
		{"none", nil, "wants credentials (or has no such image): run `docker login " + host + "` or `podman login " + host + "`"},
		{"wrong", files{docker: auths(login(host, password+"!"))}, "refused the saved credentials"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if test.files[helper] != "" && runtime.GOOS == "windows" {
				t.Skip("the credential helper is a shell script")
			}
			home := isolate(t)
			t.Setenv("PATH", filepath.Join(home, "bin"))
			if test.files[session] != "" {
				t.Setenv("REGISTRY_AUTH_FILE", "") // It would replace the session's file.
			}
			for file, content := range test.files {
				writeFile(t, filepath.Join(home, file), []byte(content))
			}
			if test.problem != "" {
				wantError(t, widgetAt(server.Listener), Options{}, test.problem)
			} else {
				wantMark(t, widgetAt(server.Listener), Options{}, "one")
			}
		})
	}
}
