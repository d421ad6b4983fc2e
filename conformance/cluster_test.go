//go:build conformance

package conformance

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

const (
	loopback     = "127.0.0.1"
	startTimeout = 3 * time.Minute
)

// The files in a cluster's directory.
const (
	urlFile        = "url"
	tokensFile     = "tokens.csv"
	certFile       = "serving.crt"
	keyFile        = "serving.key"
	signingKeyFile = "service-accounts.key"
)

// cluster is etcd and kube-apiserver, with no controller and no node. Its context ends when either program does.
type cluster struct {
	dir     string
	ctx     context.Context
	cancel  context.CancelCauseFunc
	running sync.WaitGroup
}

func newCluster(ctx context.Context, dir string) *cluster {
	c := &cluster{dir: dir}
	c.ctx, c.cancel = context.WithCancelCause(ctx)
	return c
}

// stop kills the programs, whose data is of no further use, and waits for them.
func (c *cluster) stop() {
	c.cancel(nil)
	c.running.Wait()
}

func (c *cluster) start() error {
	ports, err := freePorts(3)
	if err != nil {
		return err
	}
	etcd, peer, port := "http://"+loopback+":"+ports[0], "http://"+loopback+":"+ports[1], ports[2]
	url := "https://" + loopback + ":" + port
	if err := c.writeFiles(url); err != nil {
		return err
	}
	if err := c.run("etcd", "--data-dir=etcd", "--listen-client-urls="+etcd, "--advertise-client-urls="+etcd,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer); err != nil {
		return err
	}
	if err := c.run("kube-apiserver", "--etcd-servers="+etcd,
		"--bind-address="+loopback, "--secure-port="+port, "--advertise-address="+loopback, "--endpoint-reconciler-type=none",
		"--tls-cert-file="+certFile, "--tls-private-key-file="+keyFile, "--token-auth-file="+tokensFile, "--authorization-mode=RBAC",
		"--service-account-issuer="+url, "--service-account-key-file="+signingKeyFile, "--service-account-signing-key-file="+signingKeyFile,
		"--service-cluster-ip-range=10.96.0.0/16", "--allow-privileged",
		// These refuse a pod for the lack of another object, which says nothing about the pod.
		"--disable-admission-plugins=ServiceAccount,Priority,RuntimeClass"); err != nil {
		return err
	}
	return c.awaitReady()
}

func (c *cluster) writeFiles(url string) error {
	certificate, key, certErr := cert.GenerateSelfSignedCertKey(loopback, nil, nil)
	signingKey, keyErr := keyutil.MakeEllipticPrivateKeyPEM()
	write := func(name string, content []byte) error {
		return os.WriteFile(filepath.Join(c.dir, name), content, 0o600)
	}
	return errors.Join(certErr, keyErr, write(certFile, certificate), write(keyFile, key), write(signingKeyFile, signingKey),
		write(urlFile, []byte(url)), write(tokensFile, []byte(rand.Text()+",admin,admin,system:masters\n")))
}

func (c *cluster) run(program string, args ...string) error {
	var log bytes.Buffer
	cmd := exec.CommandContext(c.ctx, program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = c.dir, &log, &log, diesWithParent()
	cmd.Env = []string{} // etcd also takes its settings from variables.
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("these tests need etcd and kube-apiserver on PATH (conda-forge has etcd and kubernetes-server): %w", err)
	}
	c.running.Go(func() {
		_ = cmd.Wait() // ProcessState says the same, and also covers a clean exit.
		c.cancel(fmt.Errorf("%s stopped (%s); its log ends:\n%s", program, cmd.ProcessState, log.Bytes()[max(0, log.Len()-4096):]))
	})
	return nil
}

func (c *cluster) awaitReady() error {
	api, err := connect(c.dir)
	if err != nil {
		return err
	}
	err = wait.PollUntilContextTimeout(c.ctx, 100*time.Millisecond, startTimeout, true, func(ctx context.Context) (bool, error) {
		return api.serves(ctx, "/readyz") && api.serves(ctx, "/api/v1/namespaces/"+defaultNamespace), nil
	})
	if err != nil {
		return errors.Join(fmt.Errorf("waiting for kube-apiserver: %w", err), context.Cause(c.ctx))
	}
	return nil
}

// freePorts holds each port until it has them all, so that they differ.
func freePorts(count int) ([]string, error) {
	var ports []string
	for range count {
		listener, err := net.Listen("tcp", loopback+":0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports = append(ports, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}
