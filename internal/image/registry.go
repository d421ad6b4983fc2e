package image

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

const defaultTimeout = 30 * time.Second

// briefRetries rides out a hiccup and gives up within a second.
var briefRetries = remote.Backoff{Duration: 100 * time.Millisecond, Factor: 3, Steps: 3}

// pull is the download of one image.
type pull struct {
	ref     name.Reference
	login   authn.Authenticator
	timeout time.Duration
	puller  *remote.Puller
}

func openRegistry(ctx context.Context, reference string, opts Options) (*Image, error) {
	var parsing []name.Option
	if opts.PlainHTTP {
		parsing = append(parsing, name.Insecure)
	}
	ref, err := name.ParseReference(reference, parsing...)
	if err != nil {
		return nil, errMalformed
	}
	p := pull{ref: ref, timeout: cmp.Or(opts.Timeout, defaultTimeout)}
	if p.login, err = savedLogin(ctx, ref.Context()); err != nil {
		return nil, err
	}
	// The default transport has time-outs of its own, which the library would retry.
	connections := &http.Transport{Proxy: http.ProxyFromEnvironment}
	defer connections.CloseIdleConnections()
	p.puller, err = remote.NewPuller(remote.WithAuth(p.login), remote.WithUserAgent("olmlint"),
		remote.WithTransport(stallGuard{connections, p.timeout}), remote.WithRetryBackoff(briefRetries))
	if err != nil {
		return nil, err
	}

	found, err := p.puller.Get(ctx, ref)
	if refusal, ok := errors.AsType[*transport.Error](err); ok && refusal.StatusCode == http.StatusNotFound {
		return nil, p.notFound(ctx)
	}
	if err != nil {
		return nil, p.explain(err)
	}
	img, err := imageOf(found)
	if err != nil {
		return nil, p.explain(err)
	}
	result, err := unpack(ctx, img)
	return result, p.explain(err)
}

func imageOf(found *remote.Descriptor) (v1.Image, error) {
	if !found.MediaType.IsIndex() {
		return found.Image()
	}
	index, err := found.ImageIndex()
	if err != nil {
		return nil, err
	}
	manifest, err := index.IndexManifest()
	if err != nil {
		return nil, err
	}
	return bestImage(index, manifest.Manifests)
}

func (p pull) notFound(ctx context.Context) error {
	if tag, ok := p.ref.(name.Tag); ok {
		// The list is only a courtesy, and can run to any number of pages.
		ctx, cancel := context.WithTimeout(ctx, p.timeout)
		defer cancel()
		if tags, _ := p.puller.List(ctx, tag.Repository); len(tags) > 0 {
			return missingTag(tag.TagStr(), tags)
		}
	}
	return errors.New("image not found: the registry has no such repository, tag or digest")
}

// explain rewords a failure without the URLs and response bodies, which may hold tokens.
func (p pull) explain(err error) error {
	host := loginHost(p.ref.Context())
	// First, because the attempt over HTTP that follows a bad certificate adds a status of its own.
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("the certificate of the registry %s is not trusted: %w", host, untrusted.Err)
	}
	if refusal, ok := errors.AsType[*transport.Error](err); ok {
		return p.explainStatus(host, refusal.StatusCode)
	}
	if errors.Is(err, errStalled) {
		return fmt.Errorf("timed out: the registry %s sent nothing for %s", host, p.timeout)
	}
	if errors.Is(err, http.ErrSchemeMismatch) && p.ref.Context().Scheme() == "https" {
		return fmt.Errorf("the registry %s speaks only HTTP: pass --plain-http to allow that", host)
	}
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Errorf("cannot reach the registry %s: %w", host, network)
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("cannot reach the registry %s: %w", host, request.Err)
	}
	return err
}

func (p pull) explainStatus(host string, status int) error {
	if status != http.StatusUnauthorized && status != http.StatusForbidden {
		return fmt.Errorf("the registry %s answered %d %s", host, status, http.StatusText(status))
	}
	// Many registries give this answer for a repository that does not exist, too.
	cause := "refused the saved credentials"
	if p.login == authn.Anonymous {
		cause = "wants credentials"
	}
	return fmt.Errorf("the registry %s (or has no such image): run `docker login %s` or `podman login %[2]s`", cause, host)
}
